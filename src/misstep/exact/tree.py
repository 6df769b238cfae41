"""The reasoning tree of a term: every way of working it out, one rewrite at a time."""

import heapq
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from typing import NamedTuple, cast

from misstep.exact.handbook import QUOTING, RULES, Fork, Rule, fork_at
from misstep.exact.polynomials import tidy
from misstep.maths import number
from misstep.maths.terms import Atom, Call, Div, Term, is_number, letters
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
        return self.finished and (is_number(self.term) or not any(map(_is_stuck, self.term.walk())))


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
    return None if fork is None else ((), fork)


def replaced(term: Term, place: Place, new: Term) -> Term:
    if not place:
        return new
    first = place[0]
    return tuple.__new__(type(term), (*term[:first], replaced(term[first], place[1:], new), *term[first + 1 :]))


def children(state: State, floor: float = 0.0, *, roughly: bool = False) -> Iterator[State]:
    """The states one move on: first the one that makes no new mistake, then those of weight `floor` or more.

    `roughly` leaves untried the rules too rare to be taken, so that weights come out high and choices incomplete.
    """
    term, weight, choices, held, declined, moves = state
    if (found := next_fork(term)) is None or len(moves) >= MAX_MOVES:
        return
    place, fork = found
    operation, least_odds, offered = fork.context[0], floor / weight if roughly else 0.0, []
    for rule in fork.rules:
        if rule in held:
            if results := fork[rule]:
                weight /= len(results)
                for result in results[: None if weight >= floor else 1]:
                    move = Move(place, fork, rule, result)
                    yield State(replaced(term, place, result), weight, choices, held, declined, (*moves, move))
                return
        elif rule.misconception.odds >= least_odds and (rule, operation) not in declined and fork[rule]:
            offered.append(rule)
    right, to_right = replaced(term, place, fork.right), (*moves, Move(place, fork, None, fork.right))
    if not offered:
        yield State(right, weight, choices, held, declined, to_right)
        return
    ids = tuple([rule.misconception.id for rule in offered])
    share = weight / (1 + sum([rule.misconception.odds for rule in offered]))
    declined = declined.union([(rule, operation) for rule in offered if not rule.misconception.slip])
    yield State(right, share, (*choices, Choice(fork.context, ids, CORRECT)), held, declined, to_right)
    for rule in offered:
        if (weight := share * rule.misconception.odds / len(fork[rule])) >= floor:
            chosen = (*choices, Choice(fork.context, ids, rule.id))
            holding = held if rule.misconception.slip else held | {rule}
            for result in fork[rule]:
                move = Move(place, fork, rule, result)
                yield State(replaced(term, place, result), weight, chosen, holding, declined, (*moves, move))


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
        while branches := list(children(state, floor, roughly=roughly)):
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
        for child in children(state, floor):
            if child.moves[-1].rule is move.rule and child.moves[-1].result == move.result:
                state = child
                break
        else:
            return None
    return state
