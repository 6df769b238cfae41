"""Following a changed procedure through a question, and searching for the procedures that reach each wrong answer."""

from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from misstep.engine.paths import listing_of
from misstep.engine.patterns.edits import ANSWER_EDITS, OF_A_CALCULATION, edited_answer
from misstep.engine.polynomials import tidy
from misstep.engine.registry import RULES, Place
from misstep.engine.tree import Move, State, part_at, replaced, worked_on
from misstep.maths import MathsError, Term
from misstep.maths.terms import Frac
from misstep.problems import Problem
from misstep.records import InputError

MOST_KNOWN_PROCEDURES = 10
"""Changes are made to this many of a question's likeliest procedures, the right one among them."""
MOST_TRIED = 800
"""How many changed procedures are tried on one question."""
MOST_MOVES = 60
"""A longer path is not changed, and a change that makes it longer is abandoned."""


class Change(NamedTuple):
    """An edit to what one step sets up, or to the answer if there is no `step`."""

    edit: str
    step: str = ""  # the name of a method, or the id of one of the procedure's rules
    part: int = 0  # 0 for all that the step sets up, or else the index of one operand
    is_in_a_fraction: bool = False


class Procedure(NamedTuple):
    """Taking some of the catalogue's misconceptions wherever they apply, and making one change where it first can."""

    rules: tuple[str, ...]
    change: Change


class Followed(NamedTuple):
    """A procedure's way through one question. The change puts `changed` at `place` in the term that it had `before`."""

    before: State
    place: Place
    changed: Term
    end: State
    identity: Hashable


class _Unchanged(NamedTuple):
    """The way through a term with some rules held. `sites` has the states just after each part that can be changed."""

    term: Term
    end: State
    sites: dict[Change, list[State]]


@lru_cache(maxsize=1 << 10)
def procedures_by_answer(problem: Problem) -> dict[Hashable, list[Procedure]]:
    """The changed procedures that reach each wrong answer, by its identity. Those from likelier paths come first.

    An answer that one of the catalogue's misconceptions gives by itself has none, as they would only restate it.
    """
    ends = listing_of(problem.readings[0]).ends
    known = {_identity(problem, end.term) for end in ends if len(end.held) == 1 and not _has_a_slip(end)}
    found: dict[Hashable, list[Procedure]] = {}
    for procedure in islice(_neighbours(problem.readings[0].term, ends), MOST_TRIED):
        if (followed := _follow(problem, procedure)) and followed.identity not in known:
            found.setdefault(followed.identity, []).append(procedure)
    return found


@lru_cache(maxsize=1 << 13)
def follow(problem: Problem, procedure: Procedure) -> Followed | None:
    """None unless the change alters the answer, and to one that is shown to be wrong."""
    return _follow(problem, procedure)


def _follow(problem: Problem, procedure: Procedure) -> Followed | None:
    # A change can hand a user's own rule operands that it was never meant for, and that must not stop the run.
    with suppress(MathsError, InputError):
        unchanged = _unchanged(problem.readings[0].term, procedure.rules)
        if not unchanged.end.answered or not (made := _first_made(procedure.change, unchanged)):
            return None
        before, place, changed = made
        start = State(replaced(before.term, place, changed), held=before.held)
        end = _worked_on(start)[-1]
        if end.answered and (identity := _identity(problem, end.term)) != _identity(problem, unchanged.end.term):
            return Followed(before, place, changed, end, identity) if problem.is_safe_to_offer(identity) else None
    return None


@lru_cache(maxsize=1 << 10)
def _identity(problem: Problem, answer: Term) -> Hashable:
    return problem.marker.identity(problem.notation.shaped(tidy(answer)))


def _has_a_slip(end: State) -> bool:
    return any(move.rule and move.rule.misconception.slip for move in end.moves)


@lru_cache(maxsize=1 << 10)
def _unchanged(term: Term, rules: tuple[str, ...]) -> _Unchanged:
    states = _worked_on(State(term, held=frozenset(RULES[id_] for id_ in rules)))
    sites: dict[Change, list[State]] = {}
    for state in states[1:]:
        for site in _sites(state.moves[-1]):
            sites.setdefault(site, []).append(state)
    return _Unchanged(term, states[-1], sites)


def _worked_on(state: State) -> list[State]:
    return [*islice(worked_on(state), MOST_MOVES + 1)]


def _first_made(change: Change, unchanged: _Unchanged) -> tuple[State, Place, Term] | None:
    """The first state of a path at which a change can be made, its place there, and what stands there afterwards."""
    if not change.step:
        changed = edited_answer(change.edit, unchanged.end.result, asked=unchanged.term)
        return None if changed is None else (unchanged.end, (), changed)
    for state in unchanged.sites.get(change._replace(edit=""), ()):
        move = state.moves[-1]
        place = (*move.place, change.part) if change.part else move.place
        node = part_at(state.term, place)
        if (changed := OF_A_CALCULATION[change.edit](node)) not in (None, node):
            return state, place, changed
    return None


def _sites(move: Move) -> Iterator[Change]:
    """The parts of a move that can be changed, each as a change with no edit. Routine arithmetic has none."""
    step = move.rule.id if move.rule else move.fork.method.name
    if move.result.parts and not (move.fork.method.minor and move.place):
        yield Change("", step)
        for part, operand in enumerate(move.result.parts[:2], start=1):
            if operand.parts:
                yield Change("", step, part, isinstance(move.result, Frac))


def _neighbours(term: Term, ends: list[State]) -> Iterator[Procedure]:
    """Each change to each of the likeliest procedures for a term, given the `ends` of its paths."""
    ends = sorted(ends, key=lambda end: -end.weight)
    known = dict.fromkeys([(), *(tuple(sorted(rule.id for rule in end.held)) for end in ends)])
    for rules in [*known][:MOST_KNOWN_PROCEDURES]:
        sites = _unchanged(term, rules).sites
        yield from (Procedure(rules, Change(edit)) for edit in ANSWER_EDITS)
        yield from (Procedure(rules, site._replace(edit=edit)) for site in sites for edit in OF_A_CALCULATION)
