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
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise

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
    spaced = f" {text}"
    if not any(cue in spaced for cue in _cues(rule)):
        return ()
    starts = ((text.count(" ", 0, match.start()), match[0]) for match in _compiled(rule).finditer(text))
    return tuple(range(start, start + words.count(" ")) for start, words in starts)


@cache
def _compiled(rule: str) -> re.Pattern[str]:
    pairs = pairwise((*_tokens(rule), ""))
    return re.compile("(?<![^ ])" + "".join(_translated(token, following) for token, following in pairs))


@cache
def _tokens(rule: str) -> tuple[str, ...]:
    """A rule's patterns in every language as one choice in brackets, with the rules that it names written out."""
    patterns = [language["grammar"][rule] for language in languages() if rule in language["grammar"]]
    assert patterns, f"no language has the rule {rule}"
    tokens: list[str] = []
    for token in _PATTERN_TOKEN.findall(f"( {' | '.join(patterns)} )"):
        tokens += _tokens(token[1:-1]) if token.startswith("<") else [token]
    return tuple(tokens)


def _translated(token: str, following: str) -> str:
    if token in _SYMBOLS:
        return _SYMBOLS[token]
    word = f"{re.escape(token[:-1])}[^ ]* " if token.endswith("~") else f"{re.escape(token)} "
    return f"(?:{word})" if following in ("?", "*") else word


@cache
def _cues(rule: str) -> frozenset[str]:
    """Texts of which every match of a rule contains one. Most rules are ruled out by these, and never compiled."""
    return frozenset(_cues_in_brackets(iter(_tokens(rule))))


def _cues_in_brackets(tokens: Iterator[str]) -> set[str]:
    """The cues of the tokens up to a closing bracket. A part that needs no particular word has the empty cue."""
    alternatives: list[list[set[str]]] = [[]]
    while (token := next(tokens, ")")) != ")":
        if token == "|":
            alternatives.append([])
        elif token in ("?", "*"):
            alternatives[-1][-1] = {""}
        elif token in ("(", "!("):
            inside = _cues_in_brackets(tokens)
            alternatives[-1].append(inside if token == "(" else {""})
        elif token in _SYMBOLS:
            alternatives[-1].append({""})
        else:
            alternatives[-1].append({f" {token[:-1]}" if token.endswith("~") else f" {token} "})
    # Any part of a sequence would do. The one whose shortest cue is longest is likely to be the rarest.
    rarest = (max(parts, key=lambda cues: min(map(len, cues)), default={""}) for parts in alternatives)
    return set().union(*rarest)
