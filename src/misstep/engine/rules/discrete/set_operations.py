"""Union, intersection, difference, complement and product of sets."""

from collections.abc import Iterable, Iterator
from itertools import product

from misstep.engine.registry import Op, head_of, method, misconception
from misstep.engine.rules.families import CONFUSED_TERMS, REVERSED, STOPS_EARLY
from misstep.maths import number
from misstep.maths.terms import Point, Set, Term

TOPIC = "sets and relations"
MOST_PAIRS = 60


def _sorted_set(members: Iterable[Term]) -> Term:
    return Set(*sorted(set(members), key=lambda member: (number(member) or 0, repr(member))))


def _combined(a: Set, b: Set) -> dict[str, Term]:
    first, second = set(a.parts), set(b.parts)
    return {
        "union": _sorted_set(first | second),
        "intersection": _sorted_set(first & second),
        "without": _sorted_set(first - second),
        "symmetric_difference": _sorted_set(first ^ second),
    }


@method("union", "intersection", "without", "symmetric_difference", concept="set operations")
def combine_sets(op: Op, a: Set, b: Set) -> Term:
    """Keep the members that the operation asks for."""
    return _combined(a, b)[head_of(op)]


_SETS = "Find {1, 2, 3} ∩ {2, 3, 5}"


@misconception(combine_sets, (_SETS, "{1, 2, 3, 5}"), odds=0.8, family=CONFUSED_TERMS)
def confuses_the_set_operations(a: Set, b: Set) -> list[Term]:
    """Confuses union, intersection and difference.

    Reteach: shade each on a Venn diagram.
    """
    return [result for name, result in _combined(a, b).items() if name != "symmetric_difference"]


@misconception(combine_sets, (_SETS, "{1, 5}"), odds=0.35, family=REVERSED)
def takes_the_unshared_members(a: Set, b: Set) -> Iterator[Term]:
    """Takes the members that the sets do not share.

    Reteach: place every member on a Venn diagram, then shade.
    """
    yield from (_sorted_set(set(a.parts) ^ set(b.parts)), _sorted_set(set(b.parts) - set(a.parts)))


@method(concept="set operations")
def set_complement(members: Set, universe: Set) -> Term | None:
    """Take the members of the universal set that are not in it."""
    return _combined(universe, members)["without"] if set(members.parts) <= set(universe.parts) else None


@misconception(
    set_complement,
    ("U = {1, 2, 3, 4, 5} and A = {1, 2}. Find A'.", "{1, 2}"),
    key="{3, 4, 5}",
    odds=0.5,
    family=STOPS_EARLY,
)
def gives_the_set_for_its_complement(members: Set, universe: Set) -> Iterator[Term]:
    """Gives the set itself for its complement, or the whole universal set.

    Reteach: list the universal set, and cross out the members of the set.
    """
    yield from (members, universe)


@method(concept="ordered pairs")
def cartesian_product(a: Set, b: Set) -> Term | None:
    """Pair every member of the first set with every member of the second."""
    return _pairs(product(a.parts, b.parts)) if len(a.parts) * len(b.parts) <= MOST_PAIRS else None


def _pairs(pairs: Iterable[tuple[Term, Term]]) -> Term:
    return Set(*(Point(*pair) for pair in pairs))


@misconception(
    cartesian_product,
    ("A = {1, 2} and B = {3, 4}. Find A × B.", "{(1, 3), (2, 4)}"),
    key="{(1, 3), (1, 4), (2, 3), (2, 4)}",
    odds=0.8,
    family=REVERSED,
)
def pairs_the_members_wrongly(a: Set, b: Set) -> Iterator[Term]:
    """Pairs only the members in matching places, puts the second set first, or lists both orders.

    Reteach: draw a grid, with the first set down the side.
    """
    backwards = list(product(b.parts, a.parts))
    yield from map(_pairs, (zip(a.parts, b.parts, strict=False), backwards))
    yield _pairs(dict.fromkeys([*product(a.parts, b.parts), *backwards]))
