"""The reasoning tree of a term: every way of working it out, one rewrite at a time."""

import heapq
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count
from operator import attrgetter
from typing import NamedTuple, cast

from misstep.engine.notes import taking_notes
from misstep.engine.polynomials import tidy
from misstep.engine.registry import RULES, Fork, Place, Rule, next_fork
from misstep.maths import number
from misstep.maths.functions import FUNCTIONS
from misstep.maths.terms import Add, Call, Div, Matrix, Point, Sub, Term, is_number, letters
from misstep.records import CORRECT, Choice

MAX_MOVES = 400
"""The longest path. A longer one comes from a rule that undoes another, and is abandoned."""

NOTATIONS = ("clock", "recurring")
"""Calls that are ways of writing a value, and not tasks to be done. Each has two operands."""
EXACT_NOTATIONS = {*FUNCTIONS, "abs", "degrees", "union"}
"""Calls that an answer may keep, as ln 2 does, once one of the final steps has found that they go no further."""
_FINAL_STEPS = ("tidy_up", "restate_a_power", "take_roots_with_bars", "as_intervals")

_id_of = attrgetter("id")
# A listing makes millions of named tuples, and this builds one twice as quickly as calling its class does.
_new = tuple.__new__


class Move(NamedTuple):
    """One rewrite: the node at `place` became `result`. `rule` is None for a correct move."""

    place: Place
    fork: Fork
    rule: Rule | None
    result: Term


class State(NamedTuple):
    """A node of the tree: the term as it now stands, and the moves that led to it.

    A student who holds a misconception applies it throughout a path. So a rule that was taken is `held`, and is taken
    again without a choice. A rule that was passed over is `declined`, and is not offered again for the same operation.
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
        if next_fork(term) is not None:
            return False
        stuck = set() if is_number(term) else {node.head for node in term.walk() if _is_stuck(node)}
        return not stuck or (
            stuck <= EXACT_NOTATIONS and any(move.fork.term.head in _FINAL_STEPS for move in self.moves)
        )


def _is_stuck(node: Term) -> bool:
    if isinstance(node, Div):
        return not letters(node) and number(node) is None
    if isinstance(node, Add | Sub):
        return any(isinstance(part, Matrix | Point) for part in node.parts)
    return isinstance(node, Call) and (node.head not in NOTATIONS or len(node.parts) != 2)


def part_at(term: Term, place: Place) -> Term:
    """The node at a place in a term."""
    for index in place:
        term = term[index]
    return term


def replaced(term: Term, place: Place, new: Term) -> Term:
    """The term with `new` in place of one of its nodes."""
    if not place:
        return new
    node, index = list(term), place[0]
    node[index] = replaced(term[index], place[1:], new) if len(place) > 1 else new
    return _new(type(term), node)


def children(state: State, floor: float = 0.0, *, approximate: bool = False) -> list[State]:
    """The states one move on: first the one that makes no new mistake, then those of weight `floor` or more.

    An `approximate` expansion does not try the rules that are too rare to reach the floor, and records no choices. It
    is quicker, but its weights are a little too high, because those rules take no share of them.
    """
    if (located := next_fork(state.term)) is None or len(state.moves) >= MAX_MOVES:
        return []
    fork, weight, held, declined = located[1], state.weight, state.held, state.declined
    operation = fork.term[0]
    least_odds = floor / weight if approximate else 0.0
    offered, total_odds = [], 0.0
    for rule in fork.rules:
        if rule in held:
            if results := fork[rule]:
                weight /= len(results)
                return _states_after(
                    state, located, rule, results if weight >= floor else results[:1], weight, declined
                )
        elif rule.misconception.odds >= least_odds and (rule, operation) not in declined and fork[rule]:
            offered.append(rule)
            total_odds += rule.misconception.odds
    weight /= 1 + total_odds
    for rule in offered:
        if not rule.misconception.slip:
            declined |= {(rule, operation)}
    offer = (fork.context, tuple(map(_id_of, offered))) if offered and not approximate else None
    states = _states_after(state, located, None, (fork.right,), weight, declined, offer)
    for rule in offered:
        if (share := weight * rule.misconception.odds / len(fork[rule])) >= floor:
            states += _states_after(state, located, rule, fork[rule], share, declined, offer)
    return states


def _states_after(
    state: State,
    located: tuple[Place, Fork],
    rule: Rule | None,
    results: Sequence[Term],
    weight: float,
    declined: frozenset[tuple[Rule, str]],
    offer: tuple[tuple[str, str], tuple[str, ...]] | None = None,
) -> list[State]:
    """A state for each result of taking `rule` at a fork, or of the correct move if `rule` is None.

    `offer` is the fork's context and the ids of the rules on offer. If it is given, the move is recorded as a choice.
    """
    choices = (*state.choices, Choice(*offer, rule.id if rule else CORRECT)) if offer else state.choices
    held = state.held | {rule} if rule and not rule.misconception.slip else state.held
    place, fork = located
    states = []
    for result in results:
        moves = (*state.moves, _new(Move, (place, fork, rule, result)))
        states.append(_new(State, (replaced(state.term, place, result), weight, choices, held, declined, moves)))
    return states


def finish(state: State, *, approximate: bool = False) -> State:
    """Work on to the end, making no new mistake."""
    while following := children(state, math.inf, approximate=approximate):
        state = following[0]
    return state


@lru_cache(maxsize=1 << 14)
def result_of(term: Term) -> Term | None:
    """What a term comes to when no mistake is made, or None if it comes to no answer."""
    with taking_notes():  # A rule may call this, and the notes of the rules that run here are not its own.
        end = finish(State(term), approximate=True)
    return end.result if end.answered else None


@dataclass(frozen=True, slots=True)
class PackedMoves:
    """A path's moves in a form that can be pickled. Iterating replays them from `start`.

    A correct move is packed as None, and a wrong one as the id of its rule and the index of its result.
    """

    start: Term
    packed: tuple[tuple[str, int] | None, ...]

    @classmethod
    def of(cls, start: Term, moves: Iterable[Move]) -> "PackedMoves":
        packed = ((rule.id, fork[rule].index(result)) if rule else None for _, fork, rule, result in moves)
        return cls(start, tuple(packed))

    def __iter__(self) -> Iterator[Move]:
        term = self.start
        for wrong_move in self.packed:
            place, fork = cast("tuple[Place, Fork]", next_fork(term))
            rule, result = None, fork.right
            if wrong_move:
                rule_id, index = wrong_move
                rule = RULES[rule_id]
                result = fork[rule][index]
            yield Move(place, fork, rule, result)
            term = replaced(term, place, result)


class Listing(NamedTuple):
    """The ends of a tree's paths. It is `complete` if the budget was enough for every path that weighs `floor`."""

    ends: list[State]
    complete: bool
    floor: float


def list_paths(term: Term, *, floor: float, budget: int, approximate: bool = False) -> Listing:
    """The paths that weigh at least `floor` times the correct one, likeliest first, as far as `budget` moves go.

    An `approximate` listing costs far less, and has all the same ends with a few more. `retraced` makes one exact.
    """
    tie_breaker = count()
    waiting = [(-1.0, next(tie_breaker), State(term))]
    floor *= finish(State(term)).weight
    ends = []
    while waiting and budget > 0:
        state = heapq.heappop(waiting)[2]
        while branches := children(state, floor, approximate=approximate):
            state = branches[0]
            budget -= 1
            for branch in branches[1:]:
                heapq.heappush(waiting, (-branch.weight, next(tie_breaker), branch))
        if state.answered:
            ends.append(state)
    return Listing(ends, complete=not waiting, floor=floor)


def retraced(term: Term, moves: Sequence[Move], floor: float) -> State | None:
    """The end of an approximate path with its true weight and choices, or None if an exact listing leaves it out."""
    state = State(term)
    for move in moves:
        for child in children(state, floor if move.rule else math.inf):
            if child.moves[-1].rule is move.rule and child.moves[-1].result == move.result:
                state = child
                break
        else:
            return None
    return state
