"""Mathematical words. A task whose cues are in the stem is tried on the stem's quantities.

Nothing here knows any one task: each declares its cues, and its parameters are named after the words for them.
"""

import heapq
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise, permutations

from misstep.exact.handbook import QUOTING, Method, tasks
from misstep.exact.readers.clues import NEAR, Clues, Quantity, cell_term, is_blank
from misstep.exact.readers.measures import in_one_unit
from misstep.exact.readers.reading import Reading
from misstep.exact.tree import result_of
from misstep.maths import Marker
from misstep.maths.terms import Add, Point, Sub, Term, is_number, letters

MOST_QUANTITIES = 8
MOST_TRIED = 24
"""Ways of filling one task's parameters that are checked against the key."""

UNUSED = 0.25
NAMED = 4.0
IN_ORDER = 1.5
"""What a reading's weight is multiplied by: for a written number that it leaves out, for an operand that stands beside
its parameter's name, and for operands in the stem's order."""


def task_readings(clues: Clues, marker: Marker) -> Iterator[Reading]:
    in_units = in_one_unit(clues, marker)
    plain = in_units[0] if marker.key.unit or len(in_units) == 1 else None  # else the answer's unit is in doubt
    for task in (each for each in tasks() if each.cues and clues.has(each.cues)):
        for quantities in in_units:
            fillings = [(_fit(task, used, clues), used) for used in _fillings(task, quantities, clues)]
            best = heapq.nlargest(MOST_TRIED, fillings, key=lambda each: each[0] * _order(each[1]))
            # Order alone never settles a reading: "5 less than 12" is not 5 − 12.
            closest = max((fit for fit, _ in best), default=0) if quantities is plain else None
            yield from (_reading(task, used, fit, clues, best=fit == closest) for fit, used in best)


def _reading(task: Method, used: Sequence[Quantity], fit: float, clues: Clues, *, best: bool) -> Reading:
    left_out = _left_out(used, clues)
    # A parameter's name that stands far from its operand may be what is asked for, as in "Find its height".
    named = [name for name, each in zip(task.apply.names, used, strict=False) if clues.distance(each, name) <= NEAR]
    whole = clues.accounted_for(used, " ".join([task.cues, *named])) and clues.has("unknown") <= (
        "unknown" in task.cues
    )
    # In "1/2 of 10 + 2" or "101 + 11 in binary", the words may not mean the sum that was read.
    has_sum = any(isinstance(each.term, Add | Sub) and not letters(each.term) for each in used)
    literal = best and whole and not left_out and not has_sum
    confidence = 0.9 if left_out < 2 else 0.4
    return Reading(task(*(each.term for each in used)), "vocabulary", fit * _order(used), confidence, literal)


def _fillings(task: Method, quantities: Sequence[Quantity], clues: Clues) -> Iterator[tuple[Quantity, ...]]:
    fixed = len(task.apply.names) - task.apply.repeats
    for listed in _lists(quantities, clues) if task.apply.repeats else [()]:
        others = [each for each in quantities if each not in listed and task.apply.accepts_anywhere(_done(each, task))]
        others = sorted(others, key=lambda each: each.spare)[:MOST_QUANTITIES]
        for chosen in islice(permutations(others, fixed), 400):
            used = (*chosen, *listed)
            if not _overlap(chosen) and task.apply(task(*(_done(each, task) for each in used))):
                yield used


def _done(quantity: Quantity, task: Method) -> Term:
    """A quantity as the task will meet it."""
    return quantity.term if task.name in QUOTING else result_of(quantity.term) or quantity.term


def _lists(quantities: Sequence[Quantity], clues: Clues) -> list[tuple[Quantity, ...]]:
    """What a task of any number of operands may take: a run of numbers, all of them, or the rows of a table."""
    numbers = [
        each
        for each in quantities
        if not each.spare and (is_number(each.term) or each.term.parts or is_blank(each.term))
    ]
    runs, run = [], 0
    for before, each in pairwise([*numbers[:1], *numbers]):
        run += each.places.start - before.places.stop > 2
        runs.append((run, each))
    found = [tuple(each for _, each in group) for _, group in groupby(runs, key=lambda pair: pair[0])]
    found += [tuple(each for each in run if not is_blank(each.term)) for run in found]
    found = [each for each in found if len(each) > 1] + [tuple(numbers), tuple(numbers[1:]), tuple(numbers[:-1])]
    for table in clues.tables:
        for lines in (table, list(zip(*table, strict=False))):
            rows = [[term for term in map(cell_term, line) if term is not None and is_number(term)] for line in lines]
            found += [_loose(row) for row in rows] + [_loose([Point(*row) for row in rows if len(row) == 2])]
    return [each for each in dict.fromkeys(found) if each]


def _loose(terms: Sequence[Term]) -> tuple[Quantity, ...]:
    return tuple(Quantity(term, None, range(-place - 1, -place), spare=True) for place, term in enumerate(terms))


def _overlap(chosen: Sequence[Quantity]) -> bool:
    """Whether one word is being used twice, as "third" might be for 3 and for 1/3."""
    places = [place for each in chosen if each.spare for place in each.places]
    return len(set(places)) < len(places)


def _left_out(used: Sequence[Quantity], clues: Clues) -> int:
    taken = {(place, each.member) for each in used for place in each.places}
    return sum(not each.spare and (each.places.start, each.member) not in taken for each in clues.quantities)


def _fit(task: Method, used: Sequence[Quantity], clues: Clues) -> float:
    fit = 2.0 ** sum(clues.has(cue.rstrip("?")) for cue in task.cues.split()) * UNUSED ** _left_out(used, clues)
    for name, quantity in zip(task.apply.names, used, strict=False):
        if (distance := clues.distance(quantity, name)) <= NEAR:
            fit *= 1 + NAMED / (1 + distance)
        fit *= 1 + len(quantity.places) / 100  # "ten thousand" before "thousand"
    return fit


def _order(used: Sequence[Quantity]) -> float:
    starts = [each.places.start for each in used]
    return IN_ORDER if starts == sorted(starts) else 1
