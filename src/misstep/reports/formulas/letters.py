"""Which runs of letters are algebra, units, functions or words.

Several texts are decided together, so that a name has one font in all of them. One option's `\\mathrm{m}` makes the m
of another's `5m` a unit, and one option's `2y` makes the y of another's "Divide by y" a variable.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from misstep.maths.latex.commands import FUNCTIONS
from misstep.maths.units import known_unit
from misstep.reports.formulas.parts import (
    CLOSINGS,
    MINUS,
    NOTHING,
    OPENINGS,
    SLASH,
    Part,
    at,
    is_operand,
    is_sign,
    nearest,
    neighbours,
    rewritten,
    rows_in,
    walk,
)

_FUNCTIONS = frozenset((*FUNCTIONS, "abs", "lim", "det", "gcd", "mod"))
_UNIT_LETTERS = frozenset("mglshpLNJWVAKCF")
_OTHER_UNITS = frozenset(("mph", "kph", "Hz", "Pa", "kN", "kJ", "kW", "kWh", "mL", "mol", "rad", "in"))
_NEVER_ALGEBRA = frozenset(("mm", "cm", "km", "kg", "ml", "min", "mph", "kph"))
_JOINING_WORDS = frozenset(("or", "and", "to", "of"))
_LOOKS_LIKE_A_WORD = re.compile(
    r"(?=.*[aeiouy])[A-Za-z]{4,}|[A-Za-z][aeiou][a-z]|[eiou][a-z]{2}|[a-z]{2}[eo]|[A-Z][a-z]{2}|[A-Z][aeiou]|a(nd|dd|ll|ny)"
)


class Names(NamedTuple):
    """The runs of letters that are units, and the single letters that are variables, in some texts."""

    units: frozenset[str]
    variables: frozenset[str]


def names_in(trees: Sequence[Part]) -> Names:
    """What the letters are in some flat formulas."""
    runs = [(parts, place) for parts in rows_in(*trees) for place, part in enumerate(parts) if _is_run(part)]
    units = _units(runs, has_pounds=Part("sign", "£") in walk(*trees)) if runs else set()
    algebra = [parts[place].text for parts, place in runs if _is_algebra(parts, place)]
    for tree in trees:  # with no word beside it, the a of "(a, b)" is a variable
        names = [part.text for part in walk(tree) if _is_run(part) or part.kind == "text"]
        names = [name for name in names if name not in _FUNCTIONS]
        algebra += names if all(len(name) == 1 and name.islower() for name in names) else []
    variables = {letter for name in algebra if name not in units for letter in name}
    return Names(frozenset(units), frozenset(variables))


def with_letters_named(tree: Part, names: Names) -> Part:
    """A flat formula in which each run of letters is algebra, a unit, a function or text, and no hyphen is left."""

    def named(parts: Sequence[Part]) -> Iterator[Part]:
        decided = [_named(parts, place, names) if _is_run(part) else part for place, part in enumerate(parts)]
        for place, part in enumerate(decided):
            if part.kind == "hyphen":
                yield Part("text", part.text) if _is_dash(decided, place) else MINUS
            else:
                yield part

    return rewritten(tree, named)


def _is_run(part: Part) -> bool:
    return part.kind in ("letters", "letter", "word") and part.text.isascii()


def _named(parts: Sequence[Part], place: int, names: Names) -> Part:
    name = parts[place].text
    if _is_function(parts, place):
        return Part("function", name)
    if name in names.units and _follows_quantity(parts, place):
        return Part("unit", parts=(Part("word", name),))
    if _is_algebra(parts, place) or _is_known_variable(parts, place, names):
        return Part("letter", name)
    return Part("text", name)


def _is_function(parts: Sequence[Part], place: int) -> bool:
    """A function's name is followed by something to work on, which tells `sec x` from `5 sec`."""
    if parts[place].text not in _FUNCTIONS:
        return False
    following = neighbours(parts, place)[1]
    if _is_run(following):
        return not _is_wordlike(following) and following.text not in _JOINING_WORDS
    return is_operand(following) or following.kind.endswith("script") or is_sign(following, "([{|^_√")


def _is_wordlike(part: Part) -> bool:
    if not _is_run(part):
        return part.kind == "text"
    is_name = part.text in _FUNCTIONS or (len(part.text) < 4 and known_unit(part.text) and part.text != "day")
    return not is_name and bool(_LOOKS_LIKE_A_WORD.fullmatch(part.text))


def _units(runs: Sequence[tuple[Sequence[Part], int]], *, has_pounds: bool) -> set[str]:
    """A unit's symbol follows a quantity wherever it stands. A single letter needs more than that to be no variable."""
    sure, possible, algebraic = set(), set(), set()
    for parts, place in runs:
        kind, name, _ = parts[place]
        if not is_unit_symbol(name) or _is_function(parts, place):
            continue
        if not _follows_quantity(parts, place):
            algebraic |= {name} if _is_algebra(parts, place) else set()
            continue
        before, after = neighbours(parts, place)
        if name == "in" and (_is_run(after) or after.kind in ("number", "text")):  # "1 in 4"
            continue
        possible.add(name)
        is_typed_apart = kind == "letters" and at(parts, place - 1).kind == "gap"
        is_compound = SLASH in (before, after) and is_unit_symbol(at(parts, place + (2 if after == SLASH else -2)).text)
        if kind == "word" or name in _NEVER_ALGEBRA or is_typed_apart or is_compound or is_sign(before, "°"):
            sure.add(name)
    if sure or has_pounds:  # beside 5 cm, the m of 5m is a unit too
        sure |= {name for name in possible if known_unit(name)}
    return sure - algebraic


def is_unit_symbol(name: str) -> bool:
    """Whether a name could be a unit's symbol. A unit that is spelt out, such as "metres", is only a word."""
    if len(name) == 1:
        return name in _UNIT_LETTERS
    return name in _OTHER_UNITS or (len(name) < 4 and name.islower() and name != "day" and bool(known_unit(name)))


def _follows_quantity(parts: Sequence[Part], place: int) -> bool:
    """Whether a name stands where a unit would: after a number, or after a unit that does."""
    for earlier in reversed(range(max(place - 12, 0), place)):
        part = parts[earlier]
        if part.kind in ("number", "fraction", "root", "blank") or part.text in ("π", "°", ")"):
            return True
        is_between = part.kind in ("gap", "space", "superscript") or part == SLASH
        if not is_between and not (_is_run(part) and is_unit_symbol(part.text)):
            return False
    return False


def _is_algebra(parts: Sequence[Part], place: int) -> bool:
    """Whether a run of letters is algebra, judged by its own place alone."""
    part = parts[place]
    before, after = neighbours(parts, place)
    touching_before, touching_after = at(parts, place - 1), at(parts, place + 1)
    is_joining = part.text in _JOINING_WORDS and touching_before.kind in ("gap", "space")
    if is_joining or _is_function(parts, place):
        return False
    if part.kind == "letter":
        return not _is_wordlike(part) or (len(part.text) < 4 and not _is_wordlike(before) and not _is_wordlike(after))
    if _is_wordlike(part) or len(part.text) > 4 or (part.kind == "word" and len(part.text) > 1):
        return False
    if touching_before.kind in ("number", "fraction", "letter", "superscript") or is_sign(touching_before, ")^_√|"):
        return True
    if touching_after.kind in ("superscript", "subscript", "letter") or is_sign(touching_after, "(^_√|!'′"):
        return True
    if before.kind == "function" or (_is_run(before) and before.text in _FUNCTIONS):
        return True
    caller = at(parts, place - 2)
    if is_sign(touching_before, "(") and caller.kind not in ("gap", "row") and not _is_wordlike(caller):
        return True  # f(x), but not "apple(s)"
    operators = [_is_operator(parts, nearest(parts, place, step), step) for step in (-1, 1)]
    if len(part.text) == 1:
        return any(operators)
    ends = [side == NOTHING or is_sign(side, OPENINGS | CLOSINGS | {","}) for side in (before, after)]
    return any(operators) and all(operator or end for operator, end in zip(operators, ends, strict=True))


def _is_operator(parts: Sequence[Part], place: int, step: int) -> bool:
    """Whether the part at a place calculates, as the hyphen of "x-axis" and the colon of "Shape A: 5" do not."""
    part, beyond = at(parts, place), at(parts, nearest(parts, place, step))
    if part.kind == "hyphen" or part == SLASH:
        return not _is_wordlike(beyond)
    if part.text == ":":
        return (at(parts, place - 1).kind == "gap") == (at(parts, place + 1).kind == "gap")
    return part.kind == "operator"


def _is_known_variable(parts: Sequence[Part], place: int, names: Names) -> bool:
    part = parts[place]
    if not set(part.text) <= names.variables or _is_wordlike(part):
        return False
    before, after = neighbours(parts, place)
    if len(part.text) > 1:
        return part.text not in _JOINING_WORDS and not (_is_run(before) or _is_run(after))
    starts_phrase = (_is_run(after) or after.kind in ("text", "number")) and after.text not in (*_JOINING_WORDS, "is")
    return not (part.text in "aAI" and starts_phrase)


def _is_dash(parts: Sequence[Part], place: int) -> bool:
    """Whether a hyphen joins or parts words. One that touches only the number after it is a minus: "is -3"."""
    before, after = neighbours(parts, place)
    if is_sign(before, ").,"):
        before = neighbours(parts, nearest(parts, place, -1))[0]
    is_leading = at(parts, place - 1).kind == "gap" and at(parts, place + 1).kind != "gap"
    return after.kind == "text" or (before.kind == "text" and not is_leading)
