"""What platforms do to a question's markup when they export results, so that a bank can be matched to them."""

import re
import unicodedata

from misstep.formats.markup import parse_html
from misstep.formats.results.sheet_results import Flattening

DAMAGED = "the export seems to have lost part of its mathematics. Pass the questions with --bank."
_SIGNS_OF_LOSS = re.compile(
    r"(?<![A-Za-z])[a-z]\d|\)\d|\d ?[cmk]m\d"  # a power on the line: x5
    r"|(?i:work out|find|calculate|what is) \d+ of [£$€]?\d"  # a fraction without its bar: 34 of 8
)
_UNSEEN = re.compile(r"\\[()\[\]]|\$\$|[\s_]")


def forms(text: str, markup: str, flattening: Flattening) -> set[str]:
    """The ways in which a bank's text may appear in a results file."""
    found = {text}
    if flattening:
        found.add("".join(parse_html(markup).itertext()) if markup else text)
    if flattening == "moodle":
        found |= {_cut(form) for form in found}
    return found


def _cut(text: str) -> str:
    """Moodle strips tags again after unescaping, so it takes any `<` with no space after it for one."""
    kept, depth = [], 0
    for place, character in enumerate(text):
        if character == "<" and text[place + 1 : place + 2].strip():
            depth += 1
        elif character == ">" and depth:
            depth -= 1
        elif not depth:
            kept.append(character)
    return "".join(kept)


def loose(text: str) -> str:
    """Text without what platforms change freely: case (bold becomes capitals), spaces, dashes and delimiters."""
    text = re.sub(r"(?<=\d)\s+(?=\d)", "~", unicodedata.normalize("NFC", text))  # 1 1/4 is not 11/4
    return re.sub(r"(?<=\d),(?=\d)(?!\d{3}\b)", ".", re.sub("[−–—]", "-", _UNSEEN.sub("", text))).casefold()


def looks_damaged(text: str) -> bool:
    """Whether text bears the marks of lost markup: open LaTeX, or a power or a fraction run into the line."""
    outside = re.sub(r"\\\((?:(?!\\\().)*?\\\)|\$\$[^$]*\$\$", " ", text, flags=re.DOTALL)
    return r"\(" in outside or bool(_SIGNS_OF_LOSS.search(outside))


def without_italics(text: str) -> str:
    """Moodle writes an italic `a` as `_a_`."""
    return re.sub(r"(?<![_A-Za-z}])_([A-Za-z]+)_(?!_)", r"\1", text)
