"""Decides which of a question's numbers may change, and finds each of them in the stem and in the reading."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from misstep.engine.registry import METHODS, Place
from misstep.maths import Term, show, value
from misstep.maths import terms as t
from misstep.maths.stem_numbers import StemNumber, numbers_in
from misstep.problems import Reading
from misstep.quizzes.writing.known_facts import is_a_fact
from misstep.reading.spellings import without_labels

NO_NUMBER = "it has no number in figures that could change"

_INSTRUCTION_PARAMETERS = {"places", "figures", "nearest", "number_base"}
"""These parameters of a task say what to do, as in "to 2 decimal places", so their numbers stay."""

_PRECISIONS = {"decimal", "significant"}
"""A number before one of these words says how to round, so it stays even if the reading does not use it."""

_UNIT_BOUNDARIES = {
    unit: boundaries
    for units, boundaries in {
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
    for unit in units.split()
}
"""The amounts of each unit that make up a larger unit. Such an amount is a fact, so it stays, and no other number
crosses it. In these units, a multiple of five stays a multiple of five."""


class CannotVaryError(Exception):
    """A question's numbers cannot safely be changed. The message tells the teacher why."""


class Slot(NamedTuple):
    """A number that may change, with its occurrences in the stem and its places in the reading's term."""

    number: t.Num
    occurrences: tuple[StemNumber, ...]
    places: tuple[Place, ...]
    unit_boundaries: tuple[int, ...]
    is_power_of_ten: bool


class _Leaf(NamedTuple):
    """An unsigned number in a reading's term. It `is_structural` if changing it would change the task itself."""

    place: Place
    number: t.Num
    in_exponent: bool
    is_structural: bool
    is_power_of_ten: bool
    unit: str


def slots_of(stem: str, reading: Reading) -> tuple[Slot, ...]:
    """The numbers that may change, from left to right. Raises `CannotVaryError` if none can safely change.

    A power of ten, as in 3.4 ÷ 100, changes only if nothing else can.
    """
    candidates = list(_candidate_slots(stem, reading))
    slots = [slot for slot in candidates if not slot.is_power_of_ten] or candidates
    if not slots:
        raise CannotVaryError(NO_NUMBER)
    return tuple(sorted(slots, key=lambda slot: slot.occurrences[0].span))


def quantities_in(stem: str) -> list[StemNumber]:
    """A stem's numbers, apart from its number on a worksheet and the marks that it carries."""
    question = without_labels(stem)
    start = stem.find(question)
    return [number for number in numbers_in(stem) if start <= number.span[0] < start + len(question)]


def parameter_names(term: Term) -> tuple[str, ...]:
    """The names that a task gives to its operands. A term that is not a task has none."""
    return METHODS[term.head][0].apply.names if isinstance(term, t.Call) and term.head in METHODS else ()


def _candidate_slots(stem: str, reading: Reading) -> Iterator[Slot]:
    """Pairs the stem's numbers with the reading's.

    Equal numbers share a slot and change together, unless the stem is plain mathematics such as 2 + 2, where their
    order shows which is which.
    """
    in_stem: dict[tuple[t.Num, bool], list[StemNumber]] = defaultdict(list)
    in_reading: dict[tuple[t.Num, bool], list[_Leaf]] = defaultdict(list)
    for occurrence in quantities_in(stem):
        in_stem[occurrence.number, occurrence.in_exponent].append(occurrence)
    for leaf in _leaves(reading.term):
        in_reading[leaf.number, leaf.in_exponent].append(leaf)
    is_about_indices = any(in_exponent and number.digits > 3 for number, in_exponent in in_stem)
    is_plain_mathematics = reading.reader == "mathematics" and reading.confidence == 1

    for (number, in_exponent), occurrences in in_stem.items():
        leaves = in_reading[number, in_exponent]
        is_square_or_cube = in_exponent and number.digits <= 3
        if is_square_or_cube and not (is_about_indices and leaves):  # The powers of x² and cm³ are part of the wording.
            continue
        if not leaves and all(occurrence.next_word in _PRECISIONS for occurrence in occurrences):
            continue
        if not leaves:
            raise CannotVaryError(f"its {show(number)} plays no part in how it was read, and might not fit new numbers")
        if len(leaves) > len(occurrences):  # A word stands for the number too, as in "a hexagon of side 6".
            continue
        if is_plain_mathematics and len(leaves) == len(occurrences):
            slots = [slot_of(stem, [occurrence], [leaf]) for occurrence, leaf in zip(occurrences, leaves, strict=True)]
        else:
            slots = [slot_of(stem, occurrences, leaves)]
        yield from filter(None, slots)


def slot_of(stem: str, occurrences: Sequence[StemNumber], leaves: Sequence[_Leaf]) -> Slot | None:
    """The slot for one number, or None if that number must stay."""
    number = occurrences[0].number
    units = [occurrence.next_word for occurrence in occurrences] + [leaf.unit for leaf in leaves]
    boundaries = tuple(boundary for unit in units for boundary in _UNIT_BOUNDARIES.get(unit, ()))
    is_fact = value(number) in boundaries or any(is_a_fact(occurrence, stem) for occurrence in occurrences)
    if is_fact or any(leaf.is_structural for leaf in leaves):
        return None
    return Slot(
        number,
        occurrences=tuple(occurrences),
        places=tuple(leaf.place for leaf in leaves),
        unit_boundaries=boundaries,
        is_power_of_ten=any(leaf.is_power_of_ten for leaf in leaves),
    )


def _leaves(term: Term, place: Place = (), *, in_exponent: bool = False, in_formula: bool = False) -> Iterator[_Leaf]:
    """The numbers in a term, apart from the degrees of roots."""
    names = parameter_names(term)
    for index, part in enumerate(term.parts[:1] if isinstance(term, t.Root) else term.parts):
        part_place = (*place, index + 1)
        part_in_exponent = in_exponent or (isinstance(term, t.Pow | t.Index) and index == 1)
        if not isinstance(part, t.Num):
            is_formula = term.head == "substitute" and len(t.letters(part)) > 1  # The ½ of s = ut + ½at² must stay.
            yield from _leaves(part, part_place, in_exponent=part_in_exponent, in_formula=in_formula or is_formula)
            continue
        number = t.point_at(abs(part.digits), part.places)
        is_instruction = index < len(names) and names[index] in _INSTRUCTION_PARAMETERS
        is_ordinary_ten = number == t.Whole(10) and not isinstance(term, t.Mul | t.Div | t.Pow | t.Percent)
        yield _Leaf(
            part_place,
            number,
            in_exponent=part_in_exponent,
            is_structural=is_instruction or in_formula or number.digits == 0 or number == t.Whole(1),
            is_power_of_ten=str(number.digits).rstrip("0") == "1" and not is_ordinary_ten,
            unit=("o'clock", "minutes")[index] if term.head == "clock" else "",
        )
