"""The reasoning tree of a term: every way of working it out, one rewrite at a time."""

import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from operator import attrgetter
from typing import NamedTuple, cast

from misstep.engine.polynomials import tidy
from misstep.engine.registry import RULES, Fork, Place, Rule, next_fork
from misstep.maths import number
from misstep.maths.terms import Call, Div, Term, is_number, letters
from misstep.records import CORRECT, Choice

MAX_MOVES = 400
"""The longest path. A longer one comes from a rule that undoes another, and is abandoned."""

_id_of = attrgetter("id")
_new = tuple.__new__  # twice as quick as calling a named tuple's class, and a listing makes millions


class Move(NamedTuple):
    """One rewrite: the node at `place` became `result`, by `rule`, or rightly if that is None."""

    place: Place
    fork: Fork
    rule: Rule | None
    result: Term


class State(NamedTuple):
    """A node of the tree: the term as it now stands, and how it came to.

    A student who holds a misconception applies it throughout a path, so `held` rules are taken again without a choice,
    and those `declined` are not offered again for the same operation.
    """

    term: Term
    weight: float = 1.0
    choices: tuple[Choice, ...] = ()
    held: frozenset[Rule] = frozenset()
    declined: frozenset[tuple[Rule, str]] = frozenset()
    moves: tuple[Move, ...] = ()

    @property
    def result(self) -> Term:
        """The term as it would be written down."""
        return tidy(self.term)

    @property
    def finished(self) -> bool:
        return next_fork(self.term) is None

    @property
    def answered(self) -> bool:
        """Whether the path came to an answer, rather than to a task that nothing can do."""
        term = self.term
        return next_fork(term) is None and (is_number(term) or not any(map(_is_stuck, term.walk())))


def _is_stuck(node: Term) -> bool:
    if isinstance(node, Div):
        return not letters(node) and number(node) is None
    return isinstance(node, Call) and node.head not in ("clock", "recurring")


def replaced(term: Term, place: Place, new: Term) -> Term:
    if not place:
        return new
    node, first = list(term), place[0]
    node[first] = replaced(term[first], place[1:], new) if len(place) > 1 else new
    return _new(type(term), node)


def children(state: State, floor: float = 0.0, *, roughly: bool = False) -> list[State]:
    """The states one move on: first the one that makes no new mistake, then those of weight `floor` or more.

    `roughly` leaves untried the rules too rare to be taken, so that weights come out high, and records no choices.
    """
    if (found := next_fork(state.term)) is None or len(state.moves) >= MAX_MOVES:
        return []
    fork, weight, held, declined = found[1], state.weight, state.held, state.declined
    operation, least_odds, offered, odds = fork.term[0], floor / weight if roughly else 0.0, [], 0.0
    for rule in fork.rules:
        if rule in held:
            if results := fork[rule]:
                weight /= len(results)
                return _onward(state, found, rule, results if weight >= floor else results[:1], weight, declined)
        elif rule.misconception.odds >= least_odds and (rule, operation) not in declined and fork[rule]:
            offered.append(rule)
            odds += rule.misconception.odds
    weight /= 1 + odds
    for rule in offered:
        if not rule.misconception.slip:
            declined |= {(rule, operation)}
    menu = (fork.context, tuple(map(_id_of, offered))) if offered and not roughly else None
    states = _onward(state, found, None, (fork.right,), weight, declined, menu)
    for rule in offered:
        if (share := weight * rule.misconception.odds / len(fork[rule])) >= floor:
            states += _onward(state, found, rule, fork[rule], share, declined, menu)
    return states


def _onward(
    state: State,
    at: tuple[Place, Fork],
    rule: Rule | None,
    results: Sequence[Term],
    weight: float,
    declined: frozenset[tuple[Rule, str]],
    menu: tuple[tuple[str, str], tuple[str, ...]] | None = None,
) -> list[State]:
    """A state for each result of one way through a fork. With a `menu`, that way is recorded as a choice."""
    choices = (*state.choices, Choice(*menu, rule.id if rule else CORRECT)) if menu else state.choices
    held = state.held | {rule} if rule and not rule.misconception.slip else state.held
    (place, fork), states = at, []
    for result in results:
        moves = (*state.moves, _new(Move, (place, fork, rule, result)))
        states.append(_new(State, (replaced(state.term, place, result), weight, choices, held, declined, moves)))
    return states


def finish(state: State, *, roughly: bool = False) -> State:
    """Work on to the end, making no new mistake."""
    while following := children(state, math.inf, roughly=roughly):
        state = following[0]
    return state


@lru_cache(maxsize=1 << 14)
def result_of(term: Term) -> Term | None:
    """What a term comes to when no mistake is made."""
    end = finish(State(term), roughly=True)
    return end.result if end.answered else None


@dataclass(frozen=True, slots=True)
class Trail:
    """A path in brief, to pass between processes: at each fork, the id of the rule taken and which of its results."""

    start: Term
    turns: tuple[tuple[str, int] | None, ...]

    @classmethod
    def of(cls, start: Term, moves: Iterable[Move]) -> "Trail":
        turns = ((rule.id, fork[rule].index(result)) if rule else None for _, fork, rule, result in moves)
        return cls(start, tuple(turns))

    def __iter__(self) -> Iterator[Move]:
        term = self.start
        for turn in self.turns:
            place, fork = cast("tuple[Place, Fork]", next_fork(term))
            rule, result = (RULES[turn[0]], fork[RULES[turn[0]]][turn[1]]) if turn else (None, fork.right)
            yield Move(place, fork, rule, result)
            term = replaced(term, place, result)


class Listing(NamedTuple):
    """The ends of a tree's paths. It is not `complete` if the budget ran out before the weight `floor` was reached."""

    ends: list[State]
    complete: bool
    floor: float


def list_paths(term: Term, *, floor: float, budget: int, roughly: bool = False) -> Listing:
    """The paths that weigh at least `floor` times the correct one, likeliest first, as far as `budget` moves go.

    A rough listing costs far less and has all the same ends, with a few more. `retraced` makes any of them exact.
    """
    order = count()
    waiting = [(-1.0, next(order), State(term))]
    floor *= finish(State(term)).weight
    ends = []
    while waiting and budget > 0:
        state = heapq.heappop(waiting)[2]
        while branches := children(state, floor, roughly=roughly):
            state = branches[0]
            budget -= 1
            for branch in branches[1:]:
                heapq.heappush(waiting, (-branch.weight, next(order), branch))
        if state.answered:
            ends.append(state)
    return Listing(ends, not waiting, floor)


def retraced(term: Term, moves: Sequence[Move], floor: float) -> State | None:
    """The end of a rough path with its true weight and choices, or None if an exact listing would not have it."""
    state = State(term)
    for move in moves:
        for child in children(state, floor if move.rule else math.inf):
            if child.moves[-1].rule is move.rule and child.moves[-1].result == move.result:
                state = child
                break
        else:
            return None
    return state
