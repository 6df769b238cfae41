"""Mathematical words. A task whose cues are in the stem is tried on the stem's quantities.

Nothing here knows any one task: each declares its cues, and its parameters are named after the words for them.
"""

import heapq
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby, islice, pairwise, permutations

from misstep.engine.registry import QUOTING, Method, tasks
from misstep.engine.rules.general.working_backwards import UNKNOWN, in_algebra, work_backwards
from misstep.engine.tree import result_of
from misstep.maths import fingerprint
from misstep.maths.terms import Add, Point, Sub, Sym, Term, Word, is_blank, is_number, letters
from misstep.maths.units import UNITS
from misstep.problems import Problem, Reading
from misstep.reading.clues import Clues
from misstep.reading.mentions import NEAR, Quantity, cell_term
from misstep.reading.readers.measures import in_one_unit
from misstep.reading.readers.reading import UNUSED, confidence_in_words

MOST_QUANTITIES = 8
MOST_TRIED = 24
"""Ways of filling one task's parameters that are checked against the key."""

NAMED = 4.0
IN_ORDER = 1.5
IMPLIED = 0.1
"""What a reading's weight is multiplied by: for an operand that stands beside its parameter's name, for operands in
the stem's order, and for an angle that the stem only implies."""


def task_readings(clues: Clues, problem: Problem) -> Iterator[Reading]:
    in_units = in_one_unit(clues, problem)
    plain = in_units[0] if problem.key.unit or len(in_units) == 1 else None  # else the answer's unit is in doubt
    lone_letters = clues.lone_letters(problem.key.term)
    for task in _cued(clues):
        for quantities in in_units:
            offered = (
                sorted([*quantities, *lone_letters], key=lambda each: each.places.start)
                if _takes_letters(task)
                else quantities
            )
            fillings = [(_fit(task, used, clues), used) for used in _fillings(task, offered, clues)]
            best = heapq.nlargest(MOST_TRIED, fillings, key=lambda each: each[0] * _order(each[1]))
            # Order alone never settles a reading: "5 less than 12" is not 5 − 12.
            closest = max((fit for fit, _ in best), default=0) if quantities is plain else None
            yield from (_reading(task, used, fit, clues, best=fit == closest) for fit, used in best)


def backward_readings(clues: Clues, problem: Problem) -> Iterator[Reading]:
    """Formulae that give one of the stem's quantities when the key is put into them."""
    key = Quantity(problem.key.value, None, range(-1, 0), spare=True)
    quantities = in_one_unit(clues, problem)[0]
    for task in filter(_is_formula, _cued(clues)) if is_number(key.term) else ():
        for used in (each for each in _fillings(task, [key, *quantities], clues) if key in each):
            result = result_of(task(*(each.term for each in used)))
            for given in (each for each in quantities if not each.spare and each not in used):
                if result is not None and fingerprint(result) == fingerprint(_done(given, task)):
                    formula = task(*(UNKNOWN if each is key else each.term for each in used))
                    confidence = 0.4 if _left_out([*used, given], clues) else 0.9
                    fit = _fit(task, [*used, given], clues)
                    yield Reading(work_backwards(formula, given.term), "vocabulary", fit, confidence)


def _cued(clues: Clues) -> list[Method]:
    return [each for each in tasks() if each.cues and clues.has(each.cues)]


@cache
def _takes_letters(task: Method) -> bool:
    """Whether a task asks for a letter somewhere, as opposed to taking just anything."""
    return task.apply.accepts_anywhere(UNKNOWN) and not task.apply.accepts_anywhere(Word(""))


@cache
def _is_formula(task: Method) -> bool:
    """Whether a task takes amounts, which may be algebra."""
    return _takes_letters(task) and task.apply.accepts_anywhere(UNKNOWN + 1)


def _reading(task: Method, used: Sequence[Quantity], fit: float, clues: Clues, *, best: bool) -> Reading:
    left_out = _left_out(used, clues)
    # A parameter's name that stands far from its operand may be what is asked for, as in "Find its height".
    named = [name for name, each in zip(task.apply.names, used, strict=False) if clues.distance(each, name) <= NEAR]
    whole = clues.accounted_for(used, " ".join([task.cues, *named])) and clues.has("unknown") <= (
        "unknown" in task.cues
    )
    # In "1/2 of 10 + 2" or "101 + 11 in binary", the words may not mean the sum that was read.
    has_sum = any(isinstance(each.term, Add | Sub) and not letters(each.term) for each in used)
    # Two known terms of a sequence do not settle its rule, and two gaps do not say which is asked for.
    gaps = sum(not each.term.parts and bool(letters(each.term)) for each in used) if task.apply.repeats else 0
    literal = best and whole and not left_out and not has_sum and (not gaps or gaps == 1 < len(used) - 2)
    is_loose = task.loose or (clues.has_a_twist and "unknown" not in task.cues)
    term = task(*(each.term for each in used))
    if _is_formula(task):
        # In "A circle has area 49. Find its diameter", the formula is wanted backwards.
        result = task.cues.split()[0]
        literal &= all(name in named or not clues.has(name) for name in task.apply.names)
        literal &= (
            task.apply.repeats or result in task.apply.names or all(clues.distance(each, result) > 2 for each in used)
        )
        term = in_algebra(term) if letters(term) else term
    return Reading(term, "vocabulary", fit * _order(used), confidence_in_words(left_out), literal, is_loose)


def _fillings(task: Method, quantities: Sequence[Quantity], clues: Clues) -> Iterator[tuple[Quantity, ...]]:
    fixed = len(task.apply.names) - task.apply.repeats
    for listed in _lists(quantities, clues) if task.apply.repeats else [()]:
        others = [each for each in quantities if each not in listed and task.apply.accepts_anywhere(_done(each, task))]
        others = sorted(others, key=lambda each: each.spare)[:MOST_QUANTITIES]
        for chosen in islice(permutations(others, fixed), 400):
            used = (*chosen, *listed)
            if _overlap(chosen) or _subtracts_backwards(task, chosen, clues):
                continue
            if task.apply(task(*(_done(each, task) for each in used))):
                yield used


def _done(quantity: Quantity, task: Method) -> Term:
    """A quantity as the task will meet it."""
    return quantity.term if task.name in QUOTING else result_of(quantity.term) or quantity.term


def _lists(quantities: Sequence[Quantity], clues: Clues) -> list[tuple[Quantity, ...]]:
    """What a task of any number of operands may take: a run of numbers, all of them, or the rows of a table."""
    numbers = [
        each
        for each in quantities
        if (not each.spare or isinstance(each.term, Sym))
        and (is_number(each.term) or each.term.parts or letters(each.term))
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
            found += [_unplaced(row) for row in rows] + [_unplaced([Point(*row) for row in rows if len(row) == 2])]
    return [each for each in dict.fromkeys(found) if each]


def _unplaced(terms: Sequence[Term]) -> tuple[Quantity, ...]:
    return tuple(Quantity(term, None, range(-place - 1, -place), spare=True) for place, term in enumerate(terms))


def _overlap(chosen: Sequence[Quantity]) -> bool:
    """Whether one word is being used twice, as "third" might be for 3 and for 1/3."""
    places = [place for each in chosen if each.spare for place in each.places]
    return len(set(places)) < len(places)


def _subtracts_backwards(task: Method, chosen: Sequence[Quantity], clues: Clues) -> bool:
    """Whether a subtraction would start from the A of "subtract A from B"."""
    if "difference" not in task.cues.split() or len(chosen) != 2 or not clues.has("taking"):
        return False
    start, taken = (quantity.places.start for quantity in chosen)
    return any(start < places.start < taken <= places.stop + NEAR for places in clues.cues.get("taken_from", ()))


def _left_out(used: Sequence[Quantity], clues: Clues) -> int:
    taken = {(place, each.member) for each in used for place in each.places}
    return sum(not each.spare and (each.places.start, each.member) not in taken for each in clues.quantities)


def _fit(task: Method, used: Sequence[Quantity], clues: Clues) -> float:
    fit = 2.0 ** sum(clues.has(cue.rstrip("?")) for cue in task.cues.split()) * UNUSED ** _left_out(used, clues)
    for name, quantity in zip(task.apply.names, used, strict=False):
        if (distance := clues.distance(quantity, name)) <= NEAR:
            fit *= 1 + NAMED / (1 + distance)
        fit *= IMPLIED if quantity.spare and quantity.unit == UNITS["°"] else 1
        fit *= 1 + len(quantity.places) / 100  # "ten thousand" before "thousand"
    return fit


def _order(used: Sequence[Quantity]) -> float:
    starts = [each.places.start for each in used]
    return IN_ORDER if starts == sorted(starts) else 1
