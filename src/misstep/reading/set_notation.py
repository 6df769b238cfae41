"""One spelling for each operation on sets, in a stem that names a set. Elsewhere the same marks mean other things."""

import re

from misstep.compiled import lazy_regex

COMPLEMENT = "c"
"""A complement is spelt as a power with this exponent."""
LONGEST_RUN = 100

_NAMES_A_SET = lazy_regex(r"(?:[A-Zξεℰ]|\\xi|\\mathcal\{E\}) ?(?:\\\()?= ?(?:\\\) ?)?(?:\\left)?\\?\{")


def _run_written_out(run: re.Match[str]) -> str:
    first, second, last = int(run[1]), int(run[2]), int(run[3])
    members = range(first, last + 1, second - first) if second > first else range(0)
    return ", ".join(map(str, members)) if 0 < len(members) <= LONGEST_RUN and members[-1] == last else run[0]


_SPELLINGS = [
    (r"[ξεℰ]|\\xi|\\mathcal\{E\}", "U"),
    (r"(?<=[A-Z)])(?:['′’](?![a-z])|ᶜ|\^\{?\\prime\}?|\^C|\^\{C\})", f"^{COMPLEMENT} "),
    (r"\\(?:overline|bar) ?\{([^{}]*)\}", rf"(\1)^{COMPLEMENT} "),
    (r"(?<=[A-Z)c]) *(?:\\backslash|\\(?![a-z(){}])) *(?=[A-Z(])", " ∖ "),
    (r"(?<=[A-Z)c]) *(?:[Δ△∆]|\\(?:triangle|Delta|oplus|ominus)) *(?=[A-Z(])", " ⊕ "),
    (r"(?<=[A-Z)]) [Uu] (?=[A-Z]\b|\()", " ∪ "),
]
_RUN = lazy_regex(r"(?<=\{) ?(\d{1,6}), ?(\d{1,6}),(?: ?\d+,)* ?(?:\.\.\.|…|\\[lc]?dots) ?,? ?(\d{1,6})(?!\d)")


def with_set_notation(stem: str) -> str:
    if not _NAMES_A_SET.search(stem):
        return stem
    for pattern, replacement in _SPELLINGS:
        stem = re.sub(pattern, replacement, stem)
    return _RUN.sub(_run_written_out, stem)
