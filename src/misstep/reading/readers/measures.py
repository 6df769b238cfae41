"""Units and clock times in a stem."""

from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations

from misstep.engine.rules.number.clock_and_calendar import on_the_other_clock, time_after, time_before, time_between
from misstep.engine.rules.number.units_and_time import convert, in_two_units
from misstep.engine.tree import result_of
from misstep.maths import number, value
from misstep.maths.terms import Call, Ratio, Term, Whole, Word, is_blank, is_number, letters
from misstep.maths.units import UNITS, Unit, known_unit
from misstep.problems import Problem, Reading
from misstep.problems.key import Kind
from misstep.reading.clues import Clues
from misstep.reading.mentions import Quantity


def in_unit(quantity: Quantity, unit: Unit) -> Quantity:
    """A quantity, with its conversion still to be done if it is of the same kind as `unit`."""
    if quantity.unit is None or quantity.unit == unit or quantity.unit.kind != unit.kind:
        return quantity
    return quantity._replace(term=convert(quantity.term, Word(quantity.unit.name), Word(unit.name)), unit=unit)


def _units(clues: Clues, problem: Problem) -> list[Unit]:
    """The units that an answer might be in: the key's, or else those of the stem, the last mentioned first."""
    if problem.key.unit and (unit := known_unit(problem.key.unit.name)):
        return list(dict.fromkeys([unit, known_unit(unit.name.partition("^")[0]) or unit]))
    mentioned = (token.unit or known_unit(token.text) for token in reversed(clues.tokens))
    return list(dict.fromkeys(unit for unit in mentioned if unit))


def _joined(quantities: Sequence[Quantity], unit: Unit, clues: Clues) -> list[Quantity]:
    """Quantities in one unit, with "3 hours 20 minutes" as one."""
    joined = [in_unit(quantity, unit) for quantity in quantities]
    for place, (first, second) in reversed(list(enumerate(pairwise(quantities)))):
        if not (first.unit and second.unit and first.unit.kind == second.unit.kind == unit.kind):
            continue
        if first.unit.size > second.unit.size and {
            token.text for token in clues.tokens[first.places.stop : second.places.start]
        } <= {"and"}:
            total = joined[place].term + joined.pop(place + 1).term
            joined[place] = Quantity(total, unit, range(first.places.start, second.places.stop))
    return joined


def in_one_unit(clues: Clues, problem: Problem) -> list[Sequence[Quantity]]:
    """The stem's quantities, once for each unit that they might have to be brought to."""
    units = _units(clues, problem)[:2] + [UNITS["hour"]] * clues.has("speed")
    converted = [_joined(clues.quantities, unit, clues) for unit in units]
    changed = [pool for pool in converted if pool != list(clues.quantities)]
    return [*changed, clues.quantities]


def measure_readings(clues: Clues, problem: Problem) -> Iterator[Reading]:
    """A single measure in another unit, and sums with clock times."""
    written = [given for given in clues.quantities if not given.spare and number(given.term) is not None]
    # In "3 × 1 hour 20 minutes", the calculation belongs to more than the number beside it.
    are_plain = len(written) == 1 or all(is_number(given.term) and value(given.term) >= 0 for given in written)
    named = {token.unit for token in clues.tokens if token.unit and (token.term is None or letters(token.term))}
    for unit in _units(clues, problem):
        measures = [measure for measure in _joined(written, unit, clues) if measure not in written]
        for measure in measures:
            alone = len(_joined(written, unit, clues)) == 1
            asked = problem.key.unit == unit or named == {unit}
            yield Reading(
                measure.term,
                "mathematics",
                1 if alone else 0.2,
                1 if alone else 0.6,
                asked and are_plain and clues.accounted_for([measure, *filter(is_blank, clues.terms)], "unit"),
            )
        if problem.key.larger_unit and not measures and len(written) == 1 and written[0].unit == unit:
            yield Reading(in_two_units(written[0].term, problem.key.larger_unit.size / unit.size), "mathematics")
    yield from _facts(clues, problem) if not written else ()
    yield from _clock_readings(clues, problem)


def _facts(clues: Clues, problem: Problem) -> Iterator[Reading]:
    """How many of one unit make another."""
    for small, large in permutations(
        {token.unit for token in clues.tokens if token.unit} | set(_units(clues, problem)), 2
    ):
        if small.kind == large.kind and small.size < large.size:
            yield Reading(convert(1, Word(large.name), Word(small.name)), "vocabulary", confidence=0.9)


def _clock_readings(clues: Clues, problem: Problem) -> Iterator[Reading]:
    times = [time for place in range(len(clues.tokens)) if (time := _clock_at(clues, place))]
    if clues.has("clock") and problem.key.kind is Kind.TIME:
        yield from (Reading(on_the_other_clock(time), "vocabulary", confidence=0.9) for time in times)
    for first, second in permutations(times[:3], 2):
        yield Reading(time_between(first, second), "vocabulary", confidence=0.9)
    for duration in _joined(clues.quantities, UNITS["minute"], clues) if problem.key.kind is Kind.TIME else ():
        if duration.unit == UNITS["minute"] and number(result_of(duration.term) or duration.term) != 24 * 60:
            yield from (
                Reading(task(time, duration.term), "vocabulary", confidence=0.9)
                for time in times
                for task in (time_after, time_before)
            )


def _clock_at(clues: Clues, place: int) -> Term | None:
    half = "".join(token.text for token in clues.tokens[place + 1 : place + 4]).replace(".", "")[:2]
    match clues.tokens[place].term:
        case Ratio() as time if len(time.parts) == 2 and all(isinstance(part, Whole) for part in time.parts):
            hours, minutes = (int(number(part) or 0) for part in time.parts)
        case Whole(hours) if half in ("am", "pm"):
            minutes = 0
        case _:
            return None
    if not (0 <= hours <= 24 and 0 <= minutes < 60):
        return None
    return Call("clock", hours % 12 + 12 * (half == "pm") if half in ("am", "pm") else hours, minutes)
