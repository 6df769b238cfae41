"""Everything that a term can come to, found by working out each sub-calculation once and combining the results.

A term's parts are finished one after another, and then the term itself is rewritten. So the outcomes of `7 × 13` are
the same in every branch of a tree, and in every question, apart from what the student has already decided about the
rules that bear on them. Those decisions are the student's `habits`.

Outcomes have no weights, because those need every rule to be tried at every fork. `tree.retraced` finds them for the
few outcomes that are wanted.
"""

from functools import cache, lru_cache
from typing import NamedTuple, TypeAlias

from misstep.engine.habits import holding, offer_at
from misstep.engine.registry import CACHE_CLEARERS, QUOTING, RULES, Fork, Method, Rule, fork_at
from misstep.engine.tree import Route, odds_of
from misstep.maths.terms import Atom, Term

MOST_OUTCOMES = 1_000
LONGEST_ROUTE = 100
"""A larger tree is left to the listing that goes likeliest first, and to the search."""
MOST_REMEMBERED = 7
"""A sub-calculation is remembered for about this many sets of habits."""

_Way: TypeAlias = tuple[Term, float, int, Route]
"""A term that is reached, the odds of the new mistakes on the way, the habits that are formed, and the route."""


class _Known(NamedTuple):
    """A term's ways down to a `floor`, for a student who has just these `habits` among those that were `consulted`."""

    ways: list[_Way]
    floor: float
    consulted: int
    habits: int


class _TooLarge(Exception):
    pass


def outcomes_of(term: Term, floor: float) -> dict[Term, list[Route]] | None:
    """Each result, with its routes whose odds are at least `floor`. The first route of all is the correct one.

    It is None if the tree is too large.
    """
    try:
        ways = _ways(term, 0, floor, LONGEST_ROUTE).ways
    except _TooLarge:
        return None
    ways = [way for way in ways if way[1] >= min(floor, 1)]
    # Ways may have been remembered from a smaller tree, and the answer must not depend on that.
    if len(ways) > MOST_OUTCOMES or max([len(way[3]) for way in ways]) > LONGEST_ROUTE:
        return None
    outcomes: dict[Term, list[Route]] = {}
    for result, _, _, route in ways:
        outcomes.setdefault(result, []).append(route)
    return outcomes


def is_mistaken(route: Route) -> bool:
    """Whether a route takes a misconception, and not only slips."""
    return any(move and not RULES[move[0]].misconception.slip for move in route)


def route_order(route: Route) -> list[tuple[str, int]]:
    """A key that sorts routes alike however they were found. The correct route comes first."""
    return [move or ("", 0) for move in route]


@lru_cache(maxsize=1 << 14)
def _known_of(term: Term) -> list[_Known]:
    return []


@cache
def _bits_of_holding(methods: tuple[Method, ...]) -> int:
    return sum({holding(rule) for method in methods for rule in method.rules})


CACHE_CLEARERS.extend([_known_of.cache_clear, _bits_of_holding.cache_clear])


def _ways(term: Term, habits: int, floor: float, moves_left: int) -> _Known:
    """The ways to finish a term. There may be rarer ones than `floor` among them."""
    remembered = _known_of(term)
    for known in remembered:
        if known.floor <= floor and habits & known.consulted == known.habits:
            return known
    walk = _Walk(habits, floor, moves_left)
    walk.finish(term, 1.0, 0, ())
    known = _Known(walk.ways, floor if walk.consulted else 0.0, walk.consulted, habits & walk.consulted)
    remembered[:] = [known, *remembered[:MOST_REMEMBERED]]
    return known


class _Walk:
    """A depth-first walk through one term's tree, which takes each sub-calculation in a single stride."""

    def __init__(self, habits: int, floor: float, moves_left: int) -> None:
        self._habits, self._floor, self._moves_left = habits, floor, moves_left
        self.ways: list[_Way] = []
        self.consulted = 0

    def finish(self, term: Term, odds: float, formed: int, route: Route, first_part: int = 1) -> None:
        """Record every way on from a term that has been reached. Its parts before `first_part` are finished."""
        habits, floor, moves_left = self._habits | formed, self._floor / odds, self._moves_left - len(route)
        if moves_left < 0 or len(self.ways) > MOST_OUTCOMES:
            raise _TooLarge
        if isinstance(term, Atom):
            return self.ways.append((term, odds, formed, route))
        for index in range(first_part, len(term)) if term[0] not in QUOTING else ():
            if isinstance(term[index], Atom):
                continue
            ways, _, consulted, _ = _ways(term[index], habits, floor, moves_left)
            self.consulted |= consulted
            for part, more_odds, more_formed, moves in ways:
                if more_odds >= floor or more_odds == 1:
                    following = term.with_part(index, part) if moves else term
                    self.finish(following, odds * more_odds, formed | more_formed, route + moves, index + 1)
            return None
        if (fork := fork_at(term)) is None:
            return self.ways.append((term, odds, formed, route))
        ways, consulted = moves_at(fork, habits, floor)
        self.consulted |= consulted
        for result, more_odds, more_formed, moves in ways:
            self.finish(result, odds * more_odds, formed | more_formed, route + moves)
        return None


def moves_at(fork: Fork, habits: int, floor: float) -> tuple[list[_Way], int]:
    """The moves at a fork down to odds of `floor`, and the habits that decide them. The first makes no new mistake."""
    consulted = _bits_of_holding(fork.methods)
    if habits & consulted:
        for rule in fork.rules:
            if habits & holding(rule) and fork[rule]:
                return _taking(fork, rule, 0, floor, is_held=True), consulted

    offered, declined = offer_at(fork, habits, floor)
    moves: list[_Way] = [(fork.right, 1.0, declined, (None,))]
    for rule in offered:
        moves += _taking(fork, rule, declined | holding(rule), floor, is_held=False)
    return moves, consulted | declined


def _taking(fork: Fork, rule: Rule, formed: int, floor: float, *, is_held: bool) -> list[_Way]:
    return [
        (result, odds, formed, ((rule.id, index),))
        for index, result in enumerate(fork[rule])
        if (odds := odds_of(fork, rule, index, is_held=is_held)) >= min(floor, 1)
    ]
