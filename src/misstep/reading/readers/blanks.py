"""Keys that are one part of something: a coefficient, a coordinate, or the gap in an identity."""

from collections.abc import Iterable, Iterator

from misstep.engine import rules
from misstep.engine.polynomials import ONE, ZERO, is_negative, monomial
from misstep.engine.rules.algebra.equations import solve
from misstep.engine.rules.algebra.functions import INPUT, with_values
from misstep.engine.rules.algebra.simplifying import simplify
from misstep.engine.rules.general.multi_step import part_of, slots, term_of, terms_in
from misstep.engine.rules.general.working_backwards import in_algebra
from misstep.engine.rules.number.order_of_operations import work_out
from misstep.engine.tree import result_of, worked_rightly
from misstep.maths import fingerprint, value
from misstep.maths.terms import (
    Add,
    Binary,
    Call,
    Div,
    Items,
    Mul,
    Pow,
    Rel,
    Root,
    Sub,
    Term,
    Word,
    as_term,
    is_number,
    letters,
)
from misstep.problems import Problem, Reading
from misstep.reading.clues import Clues
from misstep.reading.readers.reading import GUESSED

MOST_FOLLOWED = 4


def part_readings(worked: Iterable[tuple[Reading, Term]], problem: Problem) -> Iterator[Reading]:
    """The key as one part of what a reading comes to."""
    key = problem.key.value
    for reading, result in (pair for pair in worked if not is_number(pair[1])):
        take, parts = (term_of, terms_in(result)) if letters(key) else (part_of, slots(result))
        for label, part in parts:
            task = take(reading.term, Word(label))
            if part != ZERO and fingerprint(part) == fingerprint(key):
                yield Reading(task, reading.reader, reading.weight, 0.6)
            elif part != ZERO and fingerprint(-part) == fingerprint(key) and not letters(key):
                yield Reading(-task, reading.reader, reading.weight / 10, 0.4)


def read_off_readings(clues: Clues, problem: Problem) -> Iterator[Reading]:
    """The key as one part of the stem's own mathematics."""
    sides = [side for term in clues.terms for side in (term.parts if isinstance(term, Rel) else [term])]
    for term in sides if clues.has("part|formula") and is_number(problem.key.value) else ():
        shown = Items(*term.parts) if is_number(term) else term
        yield from part_readings([(Reading(shown, "mathematics"), shown)], problem)


def identity_readings(clues: Clues, problem: Problem) -> Iterator[Reading]:
    """The letter or blank that makes two sides the same when the key is put in its place."""
    key = problem.key.value
    for statement in (term for term in clues.terms if term.head == "="):
        for unknown in letters(statement):
            filled = with_values(statement, {unknown: key})
            if fingerprint(filled.parts[0]) != fingerprint(filled.parts[1]):
                continue
            if letters(key):
                yield Reading(in_algebra(solve(statement, unknown)), "mathematics")
            elif any(isinstance(node, Pow) and unknown in letters(node.right) for node in statement.walk()):
                yield Reading(rules.identities.compare_powers(statement, unknown), "mathematics")
            elif letters(filled):
                yield Reading(rules.identities.compare_expansions(statement, unknown), "mathematics")


def step_readings(clues: Clues, problem: Problem) -> Iterator[Reading]:
    """The key as the stem's equation after one thing is done to both sides."""
    key, equations = problem.key.term, [term for term in clues.terms if isinstance(term, Rel) and letters(term)]
    if not isinstance(key, Rel) or problem.key.subject or len(equations) != 1 or key == (equation := equations[0]):
        return
    for kind, undo in ((Mul, Div), (Add, Sub)):
        change = result_of(simplify(undo(key.right, equation.right)))
        if change is not None and change not in (ZERO, ONE) and monomial(change):
            machine: Term = kind(INPUT, change)
            if kind is Mul and is_number(change) and abs(value(change)) < 1:
                machine = Div(INPUT, as_term(1 / value(change)))
            elif kind is Add and is_negative(change):
                machine = Sub(INPUT, -change)
            task = rules.balancing.do_to_both_sides(equation, machine)
            if (done := result_of(task)) is not None and fingerprint(done.parts[0]) == fingerprint(key.left):
                yield Reading(task, "mathematics")


def midway_readings(missed: Iterable[Reading], problem: Problem) -> Iterator[Reading]:
    """The key as a result on the way through a task that the stem sets, as when it asks about one line of working."""
    key = fingerprint(problem.key.value)
    for reading in sorted(missed, key=lambda reading: -reading.weight)[:MOST_FOLLOWED]:
        plans = [move.result for move in worked_rightly(reading.term).moves if not move.fork.method.minor][
            :MOST_FOLLOWED
        ]
        for node in (
            node for plan in (reading.term, *plans) for node in plan.walk() if isinstance(node, Binary | Root | Call)
        ):
            if not letters(node) and (result := result_of(node)) is not None and fingerprint(result) == key:
                yield Reading(node if isinstance(node, Call) else work_out(node), "quantities", reading.weight, GUESSED)
