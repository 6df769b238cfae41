"""The reasoning tree of a term: every way of working it out, one rewrite at a time."""

import heapq
import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple, TypeAlias, cast

from misstep.engine.habits import holding, offer_at
from misstep.engine.notes import without_notes
from misstep.engine.polynomials import tidy
from misstep.engine.registry import RULES, Fork, Place, Rule, next_fork
from misstep.maths import number
from misstep.maths.caching import term_cache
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


class Move(NamedTuple):
    """One rewrite: the node at `place` became `result`. `rule` is None for a correct move."""

    place: Place
    fork: Fork
    rule: Rule | None
    result: Term


class State(NamedTuple):
    """A node of the tree: the term as it now stands, and the moves that led to it.

    `held` are the rules that the student holds, and `declined` are their habits of declining, as `habits` explains.

    `weight` is the chance of the path so far. `odds` is roughly that weight as a share of the correct path's, and
    depends only on the rules that were taken, so that a rare path can be ruled out without trying any others.
    """

    term: Term
    weight: float = 1.0
    odds: float = 1.0
    choices: tuple[Choice, ...] = ()
    held: frozenset[Rule] = frozenset()
    declined: int = 0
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
        if not self.finished:
            return False
        stuck = stuck_heads(self.term)
        return not stuck or (
            stuck <= EXACT_NOTATIONS and any(move.fork.term.head in _FINAL_STEPS for move in self.moves)
        )


def stuck_heads(term: Term) -> set[str]:
    """The operations in a finished term that could not be done."""
    return set() if is_number(term) else {node.head for node in term.walk() if _is_stuck(node)}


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
    index = place[0]
    return term.with_part(index, replaced(term[index], place[1:], new))


def held_rule_at(fork: Fork, held: frozenset[Rule]) -> Rule | None:
    """The rule that a student takes at a fork without a choice, if they hold one that applies there."""
    return next((rule for rule in fork.rules if rule in held and fork[rule]), None) if held else None


def odds_of(fork: Fork, rule: Rule, index: int, *, is_held: bool) -> float:
    """What one of a rule's results multiplies a path's odds by. It is below 1 for any new mistake, however common."""
    if is_held:
        return 1 / len(fork[rule]) if index else 1.0
    odds = rule.misconception.odds
    return odds / (1 + odds) / len(fork[rule])


class _Branching:
    """What is on offer at a state's next fork."""

    __slots__ = ("_declined", "_ids", "_place", "_state", "_weight", "fork", "held_rule", "offered")

    def __init__(self, state: State, place: Place, fork: Fork) -> None:
        self._state, self._place, self.fork = state, place, fork
        self.held_rule = held_rule_at(fork, state.held)
        self.offered, declined = ([], 0) if self.held_rule else offer_at(fork, state.declined)
        self._weight, self._declined = state.weight, state.declined | declined
        self._ids: tuple[str, ...] = ()
        if self.offered:
            self._weight /= 1 + sum([rule.misconception.odds for rule in self.offered])
            self._ids = tuple([rule.misconception.id for rule in self.offered])

    def child(self, rule: Rule | None, index: int = 0) -> State:
        """The state after one of a rule's results, or after the correct move if `rule` is None."""
        state, fork, weight, odds = self._state, self.fork, self._weight, self._state.odds
        result, choices = fork.right, state.choices
        if rule:
            result, is_held = fork[rule][index], rule is self.held_rule
            weight *= (1 if is_held else rule.misconception.odds) / len(fork[rule])
            odds *= odds_of(fork, rule, index, is_held=is_held)
        if self._ids:
            choices = (*choices, Choice(fork.context, self._ids, rule.id if rule else CORRECT))
        term, moves = replaced(state.term, self._place, result), (*state.moves, Move(self._place, fork, rule, result))
        held = state.held | {rule} if rule and holding(rule) else state.held
        return State(term, weight, odds, choices, held, self._declined, moves)


def children(state: State, floor: float = 0.0) -> list[State]:
    """The states one move on: first the one that makes no new mistake, then those whose odds are `floor` or more."""
    if (located := next_fork(state.term)) is None or len(state.moves) >= MAX_MOVES:
        return []
    branching = _Branching(state, *located)
    fork, held_rule = branching.fork, branching.held_rule
    states = [branching.child(held_rule)]
    for rule in [held_rule] if held_rule else branching.offered:
        is_held = rule is held_rule
        for index in range(1 if is_held else 0, len(fork[rule])):  # A held rule's first result is already there.
            if state.odds * odds_of(fork, rule, index, is_held=is_held) < floor:
                break
            states.append(branching.child(rule, index))
    return states


def finish(state: State) -> State:
    """Work on to the end, making no new mistake."""
    while following := children(state, math.inf):
        state = following[0]
    return state


def worked_on(state: State) -> Iterator[State]:
    """This state and each one after it on the way that `finish` takes, but with no weights or choices.

    It is several times quicker, because it tries only the rules that are held.
    """
    yield state
    while (located := next_fork(state.term)) and len(state.moves) < MAX_MOVES:
        place, fork = located
        rule = held_rule_at(fork, state.held)
        move = Move(place, fork, rule, fork[rule][0] if rule else fork.right)
        yield (state := State(replaced(state.term, place, move.result), held=state.held, moves=(*state.moves, move)))


def worked_rightly(term: Term) -> State:
    """The end of a term's correct path, with its moves but with no weight or choices."""
    *_, end = worked_on(State(term))
    return end


RouteMove: TypeAlias = tuple[str, int] | None
"""A move in brief. A correct move is None, and a wrong one is the id of its rule and the index of its result."""
Route: TypeAlias = tuple[RouteMove, ...]


def moved(state: State, place: Place, fork: Fork, wrong_move: RouteMove) -> State:
    """The state after one move of a route."""
    branching = _Branching(state, place, fork)
    return branching.child(RULES[wrong_move[0]], wrong_move[1]) if wrong_move else branching.child(None)


def retraced(term: Term, routes: Iterable[Route]) -> Iterator[State]:
    """The end of each route, with its weight and its choices. Routes share the states on their common beginnings."""
    states: dict[Route, State] = {(): State(term)}
    for route in routes:
        done = next(length for length in range(len(route), -1, -1) if route[:length] in states)
        state = states[route[:done]]
        for length, wrong_move in enumerate(route[done:], start=done + 1):
            state = moved(state, *cast("tuple[Place, Fork]", next_fork(state.term)), wrong_move)
            states[route[:length]] = state
        yield state


@term_cache(1 << 14)
def result_of(term: Term) -> Term | None:
    """What a term comes to when no mistake is made, or None if it comes to no answer."""
    with without_notes():  # A rule may call this, and the notes of the rules that run here are not its own.
        end = worked_rightly(term)
    return end.result if end.answered else None


@dataclass(frozen=True, slots=True)
class PackedMoves:
    """A path's moves in a form that can be pickled. Iterating replays them from `start`."""

    start: Term
    packed: Route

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
    """The ends of a tree's paths. It is `complete` if the budget was enough for every path above the floor."""

    ends: list[State]
    complete: bool


def list_paths(
    term: Term, *, floor: float, budget: int, compound_floor: float = 0.0, most_compound: float = math.inf
) -> Listing:
    """The paths whose odds are at least `floor`, likeliest first, as far as `budget` moves go.

    A path with several mistakes must also reach `compound_floor`, and be among the likeliest `most_compound` of them.
    """
    tie_breaker = count()
    waiting = [(-1.0, next(tie_breaker), False, State(term))]
    ends = []
    while waiting and budget > 0:
        _, _, is_compound, state = heapq.heappop(waiting)
        if is_compound and most_compound == 0:
            continue
        most_compound -= is_compound
        has_erred = state.odds < 1
        least_odds = max(floor, compound_floor if most_compound else math.inf) if has_erred else floor
        while branches := children(state, least_odds):
            state = branches[0]
            budget -= 1
            for branch in branches[1:]:
                heapq.heappush(waiting, (-branch.weight, next(tie_breaker), has_erred, branch))
        if state.answered:
            ends.append(state)
    return Listing(ends, complete=not waiting)
