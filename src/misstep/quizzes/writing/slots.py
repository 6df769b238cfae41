"""Which of a question's numbers may change, and where each stands in its stem and in its reading."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from misstep.exact.handbook import METHODS
from misstep.exact.readers import Reading
from misstep.exact.tree import Place
from misstep.maths import Term, show
from misstep.maths import terms as t
from misstep.quizzes.writing.numerals import Numeral, numerals

_INSTRUCTIONS = {"places", "figures", "nearest", "number_base"}
"""The parameters of tasks that say what to do, rather than what to do it to."""

_LANDMARKS = {
    noun: marks
    for nouns, marks in {
        "seconds minutes min mins": (60,),
        "% percent": (100,),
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
    noun: str


def slots_of(stem: str, reading: Reading) -> tuple[Slot, ...]:
    """The numbers that may change, in reading order. Raises `Fixed` if it is not safe to change any.

    Equal numbers change together, unless the stem's own mathematics shows which is which, as it does in 2 + 2.
    """
    written: dict[tuple[t.Num, bool], list[Numeral]] = defaultdict(list)
    read: dict[tuple[t.Num, bool], list[_Leaf]] = defaultdict(list)
    for numeral in numerals(stem):
        written[numeral.number, numeral.raised].append(numeral)
    for leaf in _leaves(reading.term):
        read[leaf.number, leaf.raised].append(leaf)

    slots = []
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
            if not (any(leaf.structural for leaf in at) or (number.digits in landmarks and not number.places)):
                slots.append(Slot(number, tuple(spelt), tuple(leaf.place for leaf in at), landmarks))
    return tuple(sorted(slots, key=lambda slot: slot.numerals[0].span))


def _leaves(term: Term, place: Place = (), *, raised: bool = False) -> Iterator[_Leaf]:
    names = METHODS[term.head][0].apply.names if isinstance(term, t.Call) and term.head in METHODS else ()
    for index, part in enumerate(term.parts[:1] if isinstance(term, t.Root) else term.parts):
        above = raised or (isinstance(term, t.Pow | t.Index) and index == 1)
        if isinstance(part, t.Num):
            instructs = not _INSTRUCTIONS.isdisjoint(names[index : index + 1])
            number = t.point_at(abs(part.digits), part.places)
            noun = ("hours", "minutes")[index] if term.head == "clock" else ""
            yield _Leaf((*place, index + 1), number, above, instructs or _is_structural(number, term), noun)
        else:
            yield from _leaves(part, (*place, index + 1), raised=above)


def _is_structural(number: t.Num, parent: Term) -> bool:
    """0, 1 and powers of ten make a different kind of question from their neighbours, but for a plain 10 in a sum."""
    if number == t.Whole(10):
        return isinstance(parent, t.Mul | t.Div | t.Pow | t.Percent)
    return str(number.digits).rstrip("0") in ("", "1")
