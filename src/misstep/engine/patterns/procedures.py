"""Following a changed procedure through a question, and searching for the procedures that reach each wrong answer."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from operator import itemgetter
from typing import Generic, NamedTuple, TypeAlias, TypeVar

from misstep.engine.paths import listing_of
from misstep.engine.patterns.edits import ANSWER_EDITS, CALCULATION_EDITS, edited_answer, edited_calculation
from misstep.engine.polynomials import tidy
from misstep.engine.registry import RULES, Place, Rule, next_fork
from misstep.engine.tree import Move, State, held_rule_at, replaced, worked_on
from misstep.maths import MathsError, Term
from misstep.maths.terms import Frac, Num
from misstep.maths.values import roughly
from misstep.problems import Problem
from misstep.records import InputError

MOST_KNOWN_PROCEDURES = 10
"""Changes are made to this many of a question's likeliest procedures, the right one among them."""
MOST_TRIED = 800
"""How many changed procedures are tried on one question."""
MOST_MOVES = 60
"""A longer path is not changed, and a change that makes it longer is abandoned."""

T = TypeVar("T")
_Site: TypeAlias = tuple[str, int, bool]
"""Where a change is made: the fields of a `Change` after its edit."""
_ANSWER: _Site = ("", 0, False)
_Tried: TypeAlias = tuple[tuple[str, ...], str, _Site]
"""The rules, the edit and the site of a procedure. Few of those that are tried are ever needed as a `Procedure`."""
# A change can hand a user's own rule operands that it was never meant for, and that must not stop the run.
_REFUSALS = (MathsError, InputError)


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
    result: Term
    sites: dict[_Site, list[State]]


class _Made(NamedTuple):
    """A change that puts `changed` at `place` in the term that a path had `before`."""

    before: State
    place: Place
    changed: Term

    @property
    def term(self) -> Term:
        return replaced(self.before.term, self.place, self.changed)


class _Sized(Generic[T]):
    """Items, each with the rough value of the answer that it gives."""

    def __init__(self, pairs: Sequence[tuple[float, T]]) -> None:
        self.items = [item for _, item in pairs]
        self._unknown = [index for index, (size, _) in enumerate(pairs) if math.isnan(size)]
        self._by_size = sorted((size, index) for index, (size, _) in enumerate(pairs) if not math.isnan(size))

    def of_size(self, size: float) -> list[T]:
        """Those that may have this size, in their order. An unknown size rules nothing out."""
        if not math.isfinite(size):
            return self.items
        tolerance = 1e-9 * abs(size)
        start = bisect_left(self._by_size, size - tolerance, key=itemgetter(0))
        stop = bisect_right(self._by_size, size + tolerance, key=itemgetter(0))
        near = (index for _, index in self._by_size[start:stop])
        return [self.items[index] for index in sorted([*self._unknown, *near])]


class _Neighbourhood(NamedTuple):
    """The procedures that are tried on a question, likeliest first, and the answers that need no procedure.

    Each comes with the size of its result, as `_size` gives it. Marking takes far longer, so it is left for the few
    results that are of a response's size.
    """

    procedures: _Sized[_Tried]
    catalogued: _Sized[Term]


def procedures_reaching(problem: Problem, response: str) -> Iterator[Procedure]:
    """The changed procedures that reach a wrong response. Those from likelier paths come first.

    An answer that one of the catalogue's misconceptions gives by itself has none, as they would only restate it.
    """
    marker, neighbourhood = problem.marker, _neighbourhood(problem)
    identity, answer = marker.identity(response), marker.read(response)
    is_plain = not answer.unit and not math.isnan(roughly(marker.key.term))
    size = roughly(answer.term) if is_plain else math.nan
    if any(_identity(problem, term) == identity for term in neighbourhood.catalogued.of_size(size)):
        return
    for procedure in map(_procedure, neighbourhood.procedures.of_size(size)):
        if (followed := follow(problem, procedure)) and followed.identity == identity:
            yield procedure


def procedures_for(problem: Problem) -> list[Procedure]:
    """The changed procedures that are tried on a question."""
    return [_procedure(tried) for tried in _neighbourhood(problem).procedures.items]


@lru_cache(maxsize=1 << 13)
def follow(problem: Problem, procedure: Procedure) -> Followed | None:
    """None unless the change alters the answer, and to one that is shown to be wrong."""
    with suppress(*_REFUSALS):
        unchanged, change = _unchanged(problem.readings[0].term, procedure.rules), procedure.change
        site = change.step, change.part, change.is_in_a_fraction
        if not unchanged.end.answered or not (made := _first_made(change.edit, site, unchanged)):
            return None
        end = _worked_on(State(made.term, held=made.before.held))[-1]
        if end.answered and (identity := _identity(problem, end.term)) != _identity(problem, unchanged.end.term):
            return Followed(*made, end, identity) if problem.is_safe_to_offer(identity) else None
    return None


@lru_cache(maxsize=1 << 10)
def _neighbourhood(problem: Problem) -> _Neighbourhood:
    ends = listing_of(problem.readings[0]).ends
    procedures = []
    for rules, unchanged, site, edit in islice(_neighbours(problem.readings[0].term, ends), MOST_TRIED):
        try:
            if made := _first_made(edit, site, unchanged):
                procedures.append((_size(problem, _result_of(made.term, made.before.held)), (rules, edit, site)))
        except _REFUSALS:
            continue
    catalogued = (end.term for end in ends if len(end.held) == 1 and not _has_a_slip(end))
    return _Neighbourhood(_Sized(procedures), _Sized([(_size(problem, term), term) for term in catalogued]))


def _procedure(tried: _Tried) -> Procedure:
    rules, edit, site = tried
    return Procedure(rules, Change(edit, *site))


def _size(problem: Problem, result: Term) -> float:
    """The rough value of a result once it is written like the key, which may round a fraction. It may be NaN."""
    is_rounded = isinstance(result, Frac) and isinstance(problem.key.term, Num)
    return roughly(problem.notation.shaped(tidy(result)) if is_rounded else result)


@lru_cache(maxsize=1 << 10)
def _identity(problem: Problem, answer: Term) -> Hashable:
    return problem.marker.identity(problem.notation.shaped(tidy(answer)))


def _has_a_slip(end: State) -> bool:
    return any(move.rule and move.rule.misconception.slip for move in end.moves)


@lru_cache(maxsize=1 << 10)
def _unchanged(term: Term, rules: tuple[str, ...]) -> _Unchanged:
    states = _worked_on(State(term, held=frozenset(RULES[id_] for id_ in rules)))
    sites: dict[_Site, list[State]] = {}
    for state in states[1:]:
        for site in _sites(state.moves[-1]):
            sites.setdefault(site, []).append(state)
    return _Unchanged(term, states[-1], states[-1].result, sites)


@lru_cache(maxsize=1 << 13)
def _result_of(term: Term, held: frozenset[Rule]) -> Term:
    """The last term that `_worked_on` comes to, without the cost of recording the way there."""
    for _ in range(MOST_MOVES):
        if (located := next_fork(term)) is None:
            break
        place, fork = located
        rule = held_rule_at(fork, held)
        term = replaced(term, place, fork[rule][0] if rule else fork.right)
    return term


def _worked_on(state: State) -> list[State]:
    return [*islice(worked_on(state), MOST_MOVES + 1)]


def _first_made(edit: str, site: _Site, unchanged: _Unchanged) -> _Made | None:
    """An edit, made at the first state of a path at which it can be."""
    if site == _ANSWER:
        changed = edited_answer(edit, unchanged.result, asked=unchanged.term)
        return None if changed is None else _Made(unchanged.end, (), changed)
    _, part, _ = site
    for state in unchanged.sites.get(site, ()):
        move = state.moves[-1]
        node = move.result[part] if part else move.result
        if (changed := edited_calculation(edit, node)) not in (None, node):
            return _Made(state, (*move.place, part) if part else move.place, changed)
    return None


def _sites(move: Move) -> Iterator[_Site]:
    """The parts of a move that can be changed. Routine arithmetic has none."""
    step = move.rule.id if move.rule else move.fork.method.name
    if move.result.parts and not (move.fork.method.minor and move.place):
        yield step, 0, False
        for part, operand in enumerate(move.result.parts[:2], start=1):
            if operand.parts:
                yield step, part, isinstance(move.result, Frac)


def _neighbours(term: Term, ends: list[State]) -> Iterator[tuple[tuple[str, ...], _Unchanged, _Site, str]]:
    """Each edit at each site of the likeliest sets of rules for a term, given the `ends` of its paths."""
    ends = sorted(ends, key=lambda end: -end.weight)
    known = dict.fromkeys([(), *(tuple(sorted(rule.id for rule in end.held)) for end in ends)])
    for rules in [*known][:MOST_KNOWN_PROCEDURES]:
        unchanged = _unchanged(term, rules)
        yield from ((rules, unchanged, _ANSWER, edit) for edit in ANSWER_EDITS)
        yield from ((rules, unchanged, site, edit) for site in unchanged.sites for edit in CALCULATION_EDITS)
