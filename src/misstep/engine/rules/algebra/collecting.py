"""Collecting like terms. Coefficients are left as calculations, so they inherit mistakes with signs."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import reduce
from operator import or_

from misstep.engine.polynomials import ONE, Powers, monomials, product, total
from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.families import BORROWED_PROCEDURE, ONE_PART_ONLY, SEPARATE_PARTS, SIGNS, WRONG_OPERATION
from misstep.engine.rules.number.negative_numbers import size
from misstep.maths import value
from misstep.maths.terms import Add, Sub, Term

TOPIC = "simplifying"


def _like_terms(expression: Term) -> dict[Powers, list[Term]]:
    """The coefficients of each group of like terms, highest degree first."""
    groups: dict[Powers, list[Term]] = {}
    for coefficient, powers in sorted(monomials(expression), key=lambda simple: -simple.degree):
        groups.setdefault(powers, []).append(coefficient)
    return groups


def _added(numbers: list[Term]) -> Term:
    """The sum as a student would write it, with each negative number taken away."""
    return reduce(lambda so_far, number: Sub(so_far, -number) if value(number) < 0 else Add(so_far, number), numbers)


@method(concept="collecting like terms", written=as_given)
def collect(expression: Term) -> Term:
    """Collect the like terms."""
    return total(product(_added(numbers), powers) for powers, numbers in _like_terms(expression).items())


@misconception(collect, ("Simplify 3x + 2y + 4x", "9xy"), odds=0.15, family=BORROWED_PROCEDURE)
def joins_unlike_terms(expression: Term) -> Term | None:
    """Adds unlike terms into a single term.

    Reteach: substitute numbers to show that the two expressions differ.
    """
    if len(_like_terms(expression)) < 2:
        return None
    terms = monomials(expression)
    highest_powers = reduce(or_, (Counter(dict(simple.powers)) for simple in terms))
    return product(value(total(simple.coefficient for simple in terms)), sorted(highest_powers.items()))


@misconception(collect, ("Simplify 3x + 2y + 4x", "7x² + 2y"), odds=0.1, family=BORROWED_PROCEDURE)
def adds_exponents_when_collecting(expression: Term) -> Term:
    """Raises the power when adding like terms.

    Reteach: three xs and four xs are seven xs, as with any other object.
    """
    return total(
        product(_added(numbers), [(letter, power * len(numbers)) for letter, power in powers])
        for powers, numbers in _like_terms(expression).items()
    )


@misconception(collect, ("Simplify 5x + 3y - 2x", "7x + 3y"), odds=0.3, family=SIGNS)
def leaves_signs_behind(expression: Term) -> Iterator[Term]:
    """Separates terms from their minus signs when collecting.

    Reteach: box each term together with the sign in front of it.
    """
    groups = _like_terms(expression)
    unsigned = {powers: list(map(size, numbers)) for powers, numbers in groups.items() if len(numbers) > 1}
    # The signs are lost in one group of like terms, or in all of them.
    for changed in [*({powers: numbers} for powers, numbers in unsigned.items()), unsigned]:
        yield total(product(_added(numbers), powers) for powers, numbers in (groups | changed).items())


@misconception(collect, ("Simplify 5x + 3y + x", "5x + 3y"), odds=0.12, family=ONE_PART_ONLY)
def counts_a_bare_letter_as_nothing(expression: Term) -> Term:
    """Does not count a letter that has no coefficient.

    Reteach: write in the hidden 1.
    """
    terms = []
    for powers, numbers in _like_terms(expression).items():
        counted = [number for number in numbers if size(number) != ONE or not powers]
        terms.append(product(_added(counted or numbers), powers))
    return total(terms)


@misconception(collect, ("Simplify y + y + y + y", "y^4"), odds=0.12, family=WRONG_OPERATION)
def multiplies_when_collecting(expression: Term) -> Iterator[Term]:
    """Multiplies like terms that are to be added.

    Reteach: put in a value for the letter, before and after.
    """
    terms = monomials(expression)
    if len(_like_terms(expression)) > 1 or any(value(simple.coefficient) < 0 for simple in terms):
        return
    powers = [(letter, power * len(terms)) for letter, power in terms[0].powers]
    coefficient = math.prod(value(simple.coefficient) for simple in terms)
    yield product(coefficient, powers)
    if coefficient > 1:
        yield product(coefficient, terms[0].powers)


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
