"""The highest common factor and the lowest common multiple of algebraic terms."""

import math
from collections import Counter
from collections.abc import Iterator

from misstep.engine.polynomials import monomials, product
from misstep.engine.registry import Op, as_listed, head_of, method, misconception
from misstep.engine.rules.algebra.factorising import shared_factor
from misstep.engine.rules.families import CONFUSED_TERMS, ONE_PART_ONLY
from misstep.maths import value
from misstep.maths.terms import Call, Term, letters

TOPIC = "factorising"


def _highest_common_factor(first: Term, second: Term) -> Term | None:
    number, powers = shared_factor([*monomials(first), *monomials(second)])
    return product(number, sorted(powers.items())) if letters(first + second) else None


def _lowest_common_multiple(first: Term, second: Term) -> Term | None:
    """It is found only for two single terms with whole coefficients."""
    terms = [*monomials(first), *monomials(second)]
    numbers = [value(term.coefficient) for term in terms]
    if len(terms) > 2 or any(number.denominator > 1 for number in numbers):
        return None
    powers = Counter(dict(terms[0].powers)) | Counter(dict(terms[1].powers))
    return product(math.lcm(*map(int, numbers)), sorted(powers.items())) if powers else None


@method(concept="taking out a common factor", written=as_listed)
def common_factor_of(first: Term, second: Term) -> Term | None:
    """Take the highest common factor of the numbers, and the lower power of each letter."""
    return _highest_common_factor(first, second)


_TWO_TERMS = "What is the highest common factor of 6x² and 9x?"


@misconception(common_factor_of, (_TWO_TERMS, "3"), key="3x", odds=1.0, family=ONE_PART_ONLY)
def finds_part_of_a_common_factor(first: Term, second: Term) -> Iterator[Term]:
    """Finds the common number or the common letters but not both, or takes the higher power.

    Reteach: write each term as a product of primes and letters, and ring what they share.
    """
    number, powers = shared_factor(terms := [*monomials(first), *monomials(second)])
    highest = max(terms, key=lambda term: term.degree).powers
    yield from (product(number, ()), product(1, sorted(powers.items())), product(number, highest))


@method(concept="common factors and multiples", written=as_listed)
def common_multiple_of(first: Term, second: Term) -> Term | None:
    """Take the lowest common multiple of the numbers, and the higher power of each letter."""
    return _lowest_common_multiple(first, second)


@misconception(
    (common_factor_of, common_multiple_of),
    ("What is the lowest common multiple of 4a and 6a²?", "2a"),
    key="12a²",
    odds=0.6,
    family=CONFUSED_TERMS,
)
def swaps_algebraic_factors_and_multiples(op: Op, first: Term, second: Term) -> Iterator[Term]:
    """Finds a common factor for a common multiple or the reverse, or just multiplies the terms.

    Reteach: a factor goes into both. Both go into a multiple.
    """
    find_the_other = _lowest_common_multiple if head_of(op) == common_factor_of.name else _highest_common_factor
    if other := find_the_other(first, second):
        yield other
    yield Call("simplify", first * second)
