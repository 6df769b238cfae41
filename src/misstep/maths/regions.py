"""Sets of real numbers, however they are written: `x ≥ 4` and `[4, ∞)` are one region."""

import math
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from misstep.maths import terms as t
from misstep.maths.terms import Term
from misstep.maths.values import holds, number


class Region(NamedTuple):
    """The numbers at which a region starts or stops, in order, and what belongs to it.

    `contains` alternates between the stretches and the boundaries: below the first boundary, the first boundary
    itself, between the first and the second, and so on.
    """

    boundaries: tuple[Fraction, ...]
    contains: tuple[bool, ...]


def region_of(term: Term) -> Region | None:
    """The region that intervals, or inequalities solved for one letter, describe. It is None for any other term."""
    ends = _ends(term)
    if ends is None or len(t.letters(term)) > 1:
        return None
    boundaries = sorted(set(ends))
    outer = [boundaries[0] - 2, *boundaries, boundaries[-1] + 2] if boundaries else [Fraction(-1), Fraction(1)]
    stretches = [_contains(term, (low + high) / 2) for low, high in pairwise(outer)]
    kept, contains = [], stretches[:1]
    for boundary, above in zip(boundaries, stretches[1:], strict=True):
        at_boundary = _contains(term, boundary)
        if not contains[-1] == at_boundary == above:
            kept.append(boundary)
            contains += [at_boundary, above]
    return Region(tuple(kept), tuple(contains))


def have_the_same_integers(first: Term, second: Term) -> bool:
    """Whether two regions differ only between whole numbers, as n ≤ 13 and n < 14 do."""
    if region_of(first) is None or region_of(second) is None:
        return False
    ends = [*(_ends(first) or ()), *(_ends(second) or ())]
    nearby = {Fraction(math.floor(end) + step) for end in ends for step in (-1, 0, 1)}
    return all(_contains(first, integer) == _contains(second, integer) for integer in nearby)


def is_union(term: Term) -> bool:
    """Whether a term joins its parts with "or" or with ∪."""
    return isinstance(term, t.Either) or term.head == "union"


def _ends(term: Term) -> list[Fraction] | None:
    """The finite numbers that bound a region's parts, or None if the term is no region."""
    if isinstance(term, t.Interval):
        sides = list(term.parts)
    elif isinstance(term, t.Rel) and term.head != "=":
        sides = t.links(term)
        unknowns = [side for side in sides if isinstance(side, t.Sym) and t.letters(side)]
        if len(unknowns) != 1:
            return None
        sides.remove(unknowns[0])
    elif is_union(term) or isinstance(term, t.Both):
        parts = [_ends(part) for part in term.parts]
        return None if None in parts else [end for ends in parts for end in ends or ()]
    else:
        return None
    amounts = [number(side) for side in sides if not t.is_infinite(side)]
    return None if None in amounts else [amount for amount in amounts if amount is not None]


def _contains(term: Term, amount: Fraction) -> bool:
    if is_union(term):
        return any(_contains(part, amount) for part in term.parts)
    if isinstance(term, t.Both):
        return all(_contains(part, amount) for part in term.parts)
    statement = term.as_statement(t.Sym("x")) if isinstance(term, t.Interval) else term
    assert isinstance(statement, t.Rel)
    beyond = t.as_term(abs(amount) + 1)
    finite = statement.rewrite(lambda node: beyond if node == t.INFINITY else node)
    assert isinstance(finite, t.Rel)
    return holds(finite, {letter.name: amount for letter in t.letters(finite)})
