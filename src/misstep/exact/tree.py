"""The reasoning tree of a term: every way of working it out, one rewrite at a time."""

import heapq
from collections.abc import Iterator
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from misstep.exact.handbook import QUOTING, Fork, Rule, fork_at
from misstep.exact.polynomials import tidy
from misstep.maths import number
from misstep.maths.terms import Atom, Call, Div, Term, letters
from misstep.records import CORRECT, Choice

MAX_MOVES = 400
"""The longest path. A longer one comes from a rule that undoes another, and is abandoned."""

Place = tuple[int, ...]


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
        return self.finished and not any(map(_is_stuck, self.term.walk()))


def _is_stuck(node: Term) -> bool:
    if isinstance(node, Div):
        return not letters(node) and number(node) is None
    return isinstance(node, Call) and node.head not in ("clock", "recurring")


@lru_cache(maxsize=1 << 16)
def next_fork(term: Term) -> tuple[Place, Fork] | None:
    """The first node, innermost and leftmost, that is still to be worked out."""
    if isinstance(term, Atom):
        return None
    if term[0] not in QUOTING:
        for place in range(1, len(term)):
            if not isinstance(term[place], Atom) and (inner := next_fork(term[place])):
                return (place, *inner[0]), inner[1]
    fork = fork_at(term)
    return ((), fork) if fork else None


def replaced(term: Term, place: Place, new: Term) -> Term:
    if not place:
        return new
    first = place[0]
    return tuple.__new__(type(term), (*term[:first], replaced(term[first], place[1:], new), *term[first + 1 :]))


def children(state: State, floor: float = 0.0) -> Iterator[State]:
    """The states one move on: first the one that makes no new mistake, then those of weight `floor` or more."""
    found = next_fork(state.term)
    if found is None or len(state.moves) >= MAX_MOVES:
        return
    place, fork = found
    operation, choices, held, declined = fork.context[0], state.choices, state.held, state.declined

    def after(rule: Rule | None, result: Term, weight: float, *choice: Choice) -> State:
        moves = (*state.moves, Move(place, fork, rule, result))
        holding = held | {rule} if choice and rule and not rule.misconception.slip else held
        return State(replaced(state.term, place, result), weight, choices + choice, holding, declined, moves)

    for rule, results in fork.wrong:
        if rule in state.held:
            weight = state.weight / len(results)
            yield from (after(rule, result, weight) for result in results[: None if weight >= floor else 1])
            return
    offered = [each for each in fork.wrong if (each[0], operation) not in state.declined]
    if not offered:
        yield after(None, fork.right, state.weight)
        return
    ids = tuple(rule.id for rule, _ in offered)
    share = state.weight / (1 + sum(rule.misconception.odds for rule, _ in offered))
    declined = state.declined.union((rule, operation) for rule, _ in offered if not rule.misconception.slip)
    yield after(None, fork.right, share, Choice(fork.context, ids, CORRECT))
    for rule, results in offered:
        if (weight := share * rule.misconception.odds / len(results)) >= floor:
            yield from (after(rule, result, weight, Choice(fork.context, ids, rule.id)) for result in results)


def finish(state: State) -> State:
    """Work on to the end, making no new mistake."""
    while following := next(children(state, floor=2.0), None):
        state = following
    return state


@lru_cache(maxsize=1 << 14)
def result_of(term: Term) -> Term | None:
    """What a term comes to when no mistake is made."""
    end = finish(State(term))
    return end.result if end.answered else None


class Listing(NamedTuple):
    """The ends of a tree's paths. It is not `complete` if the budget ran out before the weight floor was reached."""

    ends: list[State]
    complete: bool


def list_paths(term: Term, *, floor: float, budget: int) -> Listing:
    """The paths that weigh at least `floor` times the correct one, likeliest first, as far as `budget` moves go."""
    order = count()
    waiting = [(-1.0, next(order), State(term))]
    floor *= finish(State(term)).weight
    ends = []
    while waiting and budget > 0:
        state = heapq.heappop(waiting)[2]
        while branches := list(children(state, floor)):
            state = branches[0]
            budget -= 1
            for branch in branches[1:]:
                heapq.heappush(waiting, (-branch.weight, next(order), branch))
        if state.answered:
            ends.append(state)
    return Listing(ends, not waiting)
