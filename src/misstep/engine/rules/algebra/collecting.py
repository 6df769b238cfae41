"""Collecting like terms. Coefficients are left as calculations, so they inherit mistakes with signs."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import reduce

from misstep.engine.polynomials import ONE, Powers, monomials, product, total
from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.families import BORROWED_PROCEDURE, ONE_PART_ONLY, SEPARATE_PARTS, SIGNS, WRONG_OPERATION
from misstep.engine.rules.number.negative_numbers import size
from misstep.maths import value
from misstep.maths.terms import Add, Sub, Term

TOPIC = "simplifying"


def _like_terms(expression: Term) -> dict[Powers, list[Term]]:
    groups: dict[Powers, list[Term]] = {}
    for each in sorted(monomials(expression), key=lambda each: -each.degree):
        groups.setdefault(each.powers, []).append(each.coefficient)
    return groups


def _added(numbers: list[Term]) -> Term:
    return reduce(lambda sum_, each: Sub(sum_, -each) if value(each) < 0 else Add(sum_, each), numbers)


@method(concept="collecting like terms", written=as_given)
def collect(expression: Term) -> Term:
    """Add the coefficients of like terms."""
    return total(product(_added(numbers), powers) for powers, numbers in _like_terms(expression).items())


@misconception(collect, ("Simplify 3x + 2y + 4x", "9xy"), odds=0.15, family=BORROWED_PROCEDURE)
def joins_unlike_terms(expression: Term) -> Term | None:
    """Adds unlike terms into a single term.

    Reteach: substitute numbers to show that the two expressions differ.
    """
    terms = monomials(expression)
    powers = reduce(lambda a, b: a | b, (Counter(dict(each.powers)) for each in terms))
    return (
        product(value(total(each.coefficient for each in terms)), sorted(powers.items()))
        if len(_like_terms(expression)) > 1
        else None
    )


@misconception(collect, ("Simplify 3x + 2y + 4x", "7x² + 2y"), odds=0.1, family=BORROWED_PROCEDURE)
def adds_exponents_when_collecting(expression: Term) -> Term:
    """Raises the power when adding like terms.

    Reteach: three xs and four xs are seven xs, as with any other object.
    """
    groups = _like_terms(expression).items()
    return total(product(_added(numbers), [(x, n * len(numbers)) for x, n in powers]) for powers, numbers in groups)


@misconception(collect, ("Simplify 5x + 3y - 2x", "7x + 3y"), odds=0.3, family=SIGNS)
def leaves_signs_behind(expression: Term) -> Iterator[Term]:
    """Separates terms from their minus signs when collecting.

    Reteach: box each term together with the sign in front of it.
    """
    groups = _like_terms(expression)
    for careless in [*([powers] for powers in groups), list(groups)]:
        yield total(
            product(_added([size(n) for n in numbers] if powers in careless and len(numbers) > 1 else numbers), powers)
            for powers, numbers in groups.items()
        )


@misconception(collect, ("Simplify 5x + 3y + x", "5x + 3y"), odds=0.12, family=ONE_PART_ONLY)
def counts_a_bare_letter_as_nothing(expression: Term) -> Term:
    """Does not count a letter that has no coefficient.

    Reteach: write in the hidden 1.
    """
    groups = _like_terms(expression).items()
    return total(
        product(_added([n for n in ns if size(n) != ONE or not powers] or ns), powers) for powers, ns in groups
    )


@misconception(collect, ("Simplify y + y + y + y", "y^4"), odds=0.12, family=WRONG_OPERATION)
def multiplies_when_collecting(expression: Term) -> list[Term] | None:
    """Multiplies like terms that are to be added.

    Reteach: put in a value for the letter, before and after.
    """
    terms = monomials(expression)
    if len(_like_terms(expression)) > 1 or any(value(each.coefficient) < 0 for each in terms):
        return None
    powers = [(letter, power * len(terms)) for letter, power in terms[0].powers]
    coefficient = math.prod(value(each.coefficient) for each in terms)
    return [product(coefficient, powers), *[product(coefficient, terms[0].powers)] * (coefficient > 1)]


@misconception(collect, ("Simplify 7m - m", "7"), odds=0.25, family=SEPARATE_PARTS)
def takes_the_letter_away(expression: Term) -> Iterator[Term]:
    """Subtracts the letters as well as the numbers, so that the letter is gone.

    Reteach: seven bags less one bag is six bags.
    """
    match monomials(expression):
        case [first, second] if first.powers == second.powers and value(second.coefficient) < 0:
            yield first.coefficient - size(second.coefficient)
            if second.coefficient == -ONE:
                yield first.coefficient
