"""The grammar of instructions: patterns over a stem's words, written in each language file's `[grammar]` section.

| Notation | Matches |
|---|---|
| `word`, `simplif~` | that word; any word that begins so |
| `#`, `@`, `□` | a number or other mathematics; the name of a unit; a blank |
| `_`, `...` | any one word; any words up to the end of the sentence |
| `( a | b )`, `a?`, `a*` | either; an optional part; a part that may repeat |
| `!( a )` | nothing, provided that `a` does not come next |
| `^`, `$` | the start and the end of a sentence |
| `<name>` | another rule |

A full stop, a comma and a colon stand for themselves. A rule matches if its pattern in any language does.
"""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from misstep.language.files import languages

MATHEMATICS, UNIT, BLANK = "#", "@", "□"

_SYMBOLS = {
    "(": "(?:",
    "!(": "(?!",
    ")": ")",
    "|": "|",
    "?": "?",
    "*": "*",
    "_": r"(?:[^ .?!。]+ )",
    "...": r"(?:[^ .?!。]+ ){0,40}?",
    # Line breaks are lost by now, so mathematics may be the last thing on the line before.
    "^": r"(?:^|(?<=[.?!。:)#] ))",
    "$": r"(?=$|[.?!。…] )",
}
_PATTERN_TOKEN = re.compile(r"!\(|\.\.\.|<\w+>|[()|?*^$]|[^\s()|?*]+")


class Sentences:
    """A stem's words, ready to be matched. Mathematics, units and blanks are given as their symbols."""

    def __init__(self, words: Sequence[str]) -> None:
        self._text = "".join(f"{word} " for word in words)

    def has(self, rule: str) -> bool:
        return bool(_matches(rule, self._text))

    def matches(self, rule: str) -> Sequence[range]:
        """The places of the words in each match of a rule, from the left."""
        return _matches(rule, self._text)


@lru_cache(maxsize=1 << 12)
def _matches(rule: str, text: str) -> tuple[range, ...]:
    """They are remembered because the variants of a question have the same words."""
    starts = ((text.count(" ", 0, match.start()), match[0]) for match in _compiled(rule).finditer(text))
    return tuple(range(start, start + words.count(" ")) for start, words in starts)


@cache
def _compiled(rule: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![^ ]){_expression(rule)}")


@cache
def _expression(rule: str) -> str:
    patterns = [language["grammar"][rule] for language in languages() if rule in language["grammar"]]
    assert patterns, f"no language has the rule {rule}"
    return "(?:" + "|".join("".join(map(_translated, _PATTERN_TOKEN.findall(text))) for text in patterns) + ")"


def _translated(token: str) -> str:
    if token in _SYMBOLS:
        return _SYMBOLS[token]
    if token.startswith("<"):
        return _expression(token[1:-1])
    return f"(?:{re.escape(token[:-1])}[^ ]* )" if token.endswith("~") else f"(?:{re.escape(token)} )"
