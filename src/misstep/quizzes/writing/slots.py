"""Which of a question's numbers may change, and where each stands in its stem and in its reading."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from misstep.engine.registry import METHODS, Place
from misstep.maths import Term, respell, show, value
from misstep.maths import terms as t
from misstep.problems import Reading
from misstep.quizzes.writing.stem_numbers import Numeral, numerals

_INSTRUCTIONS = {"places", "figures", "nearest", "number_base"}
"""The parameters of tasks that say what to do, rather than what to do it to."""

_LANDMARKS = {
    noun: marks
    for nouns, marks in {
        "seconds minutes min mins": (60,),
        "% percent": (100,),
        "o'clock": (6, 12, 22),
        "hours": (24,),
        "days": (7, 365),
        "weeks": (52,),
        "months inches": (12,),
        "ounces": (16,),
        r"° degrees \circ \degree": (90, 180, 360),
    }.items()
    for noun in nouns.split()
}
"""Amounts that make up a larger unit. They are facts, so they stay, and no other number crosses one.
In such units, a multiple of five stays one."""

_ONE_UNIT_IS = re.compile(
    r"(?<![\d.])\b(?:1|[Oo]ne) +[^\W\d]{2,} *(?:[=≈]|is|equals)(?: about| approximately)? *[£$€]?$"
)


class Fixed(Exception):
    """A question's numbers cannot safely be changed. The message says why, to its teacher."""


class Slot(NamedTuple):
    """A number that may change: its numerals in the stem, its places in the reading, and landmarks of its unit."""

    number: t.Num
    numerals: tuple[Numeral, ...]
    places: tuple[Place, ...]
    landmarks: tuple[int, ...] = ()


class _Leaf(NamedTuple):
    place: Place
    number: t.Num
    raised: bool
    structural: bool
    round: bool
    noun: str


def slots_of(stem: str, reading: Reading) -> tuple[Slot, ...]:
    """The numbers that may change, in reading order. Raises `Fixed` if it is not safe to change any.

    A power of ten, as in 3.4 ÷ 100, changes only if nothing else can.
    """
    found = list(_slots(stem, reading))
    slots = [slot for slot, is_round in found if not is_round] or [slot for slot, _ in found]
    if not slots:
        raise Fixed("it has no number in figures that could change")
    return tuple(sorted(slots, key=lambda slot: slot.numerals[0].span))


def _slots(stem: str, reading: Reading) -> Iterator[tuple[Slot, bool]]:
    """Equal numbers change together, unless the stem's own mathematics shows which is which, as it does in 2 + 2."""
    written: dict[tuple[t.Num, bool], list[Numeral]] = defaultdict(list)
    read: dict[tuple[t.Num, bool], list[_Leaf]] = defaultdict(list)
    for numeral in numerals(stem):
        written[numeral.number, numeral.raised].append(numeral)
    for leaf in _leaves(reading.term):
        read[leaf.number, leaf.raised].append(leaf)
    about_indices = any(raised and number.digits > 3 for number, raised in written)

    for (number, raised), found in written.items():
        leaves = read[number, raised]
        if raised and not (about_indices and leaves) and number.digits <= 3:  # x² and cm³ are part of the wording
            continue
        if not leaves:
            raise Fixed(f"its {show(number)} plays no part in how it was read, and might not fit new numbers")
        if len(leaves) > len(found):  # a word stands for it too: "a hexagon of side 6"
            continue
        apart = len(leaves) == len(found) and reading.reader == "mathematics" and reading.confidence == 1
        groups = [([each], [leaf]) for each, leaf in zip(found, leaves, strict=True)] if apart else [(found, leaves)]
        for spelt, at in groups:
            nouns = [each.noun for each in spelt] + [leaf.noun for leaf in at]
            landmarks = tuple(mark for noun in nouns for mark in _LANDMARKS.get(noun, ()))
            is_fact = value(number) in landmarks or any(_is_a_fact(each, stem) for each in spelt)
            if not (is_fact or any(leaf.structural for leaf in at)):
                slot = Slot(number, tuple(spelt), tuple(leaf.place for leaf in at), landmarks)
                yield slot, any(leaf.round for leaf in at)


def _is_a_fact(numeral: Numeral, stem: str) -> bool:
    """The 0.6 of "1 km ≈ 0.6 miles", the 5 of "a £5 note", or a position that a table also shows."""
    if numeral.noun in ("note", "notes", "bill", "bills", "coin", "coins"):
        return True
    if numeral.noun in ("st", "nd", "rd", "th") and "tabular" in stem:
        return True
    return bool(_ONE_UNIT_IS.search(respell(stem[max(numeral.span[0] - 60, 0) : numeral.span[0]])))


def parameters(term: Term) -> tuple[str, ...]:
    """What a task calls its operands."""
    return METHODS[term.head][0].apply.names if isinstance(term, t.Call) and term.head in METHODS else ()


def _leaves(term: Term, place: Place = (), *, raised: bool = False, in_formula: bool = False) -> Iterator[_Leaf]:
    names = parameters(term)
    for index, part in enumerate(term.parts[:1] if isinstance(term, t.Root) else term.parts):
        above = raised or (isinstance(term, t.Pow | t.Index) and index == 1)
        if not isinstance(part, t.Num):
            is_formula = term.head == "substitute" and len(t.letters(part)) > 1  # the ½ of s = ut + ½at² is no choice
            yield from _leaves(part, (*place, index + 1), raised=above, in_formula=in_formula or is_formula)
            continue
        number = t.point_at(abs(part.digits), part.places)
        instructs = not _INSTRUCTIONS.isdisjoint(names[index : index + 1])
        structural = instructs or in_formula or number.digits == 0 or number == t.Whole(1)
        plain_ten = number == t.Whole(10) and not isinstance(term, t.Mul | t.Div | t.Pow | t.Percent)
        is_round = str(number.digits).rstrip("0") == "1" and not plain_ten
        noun = ("o'clock", "minutes")[index] if term.head == "clock" else ""
        yield _Leaf((*place, index + 1), number, above, structural, is_round, noun)
