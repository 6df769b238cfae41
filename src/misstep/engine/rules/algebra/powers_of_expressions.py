"""Raising a term or a bracket to a power."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce

from misstep.engine.notes import noted
from misstep.engine.polynomials import ONE, Powers, monomials, product, total
from misstep.engine.registry import method, misconception
from misstep.engine.rules.algebra.expanding import bracket_terms, single_term, times
from misstep.engine.rules.families import BORROWED_PROCEDURE, CONFUSED_TERMS, ONE_PART_ONLY, WRONG_OPERATION
from misstep.maths import value
from misstep.maths.terms import Pow, Sym, Term

TOPIC = "simplifying"


def _raised(powers: Powers, exponent: Fraction) -> list[tuple[Sym, Fraction]]:
    return [(letter, power * exponent) for letter, power in powers]


@method(concept="powers of expressions", written=Pow)
def raise_to(base: Term, exponent: Fraction) -> Term | None:
    """Write the bracket out that many times."""
    if len(terms := monomials(base)) == 1:
        coefficient, powers = terms[0]
        raised = product(coefficient**exponent if coefficient != ONE else 1, _raised(powers, exponent))
        sentence = (
            "Put the power on each part, multiplying any powers that are there" if powers else "Work out the power"
        )
        return noted(raised, sentence)
    return reduce(times, [base] * int(exponent)) if exponent in (1, 2, 3, 4) else None


@misconception(raise_to, ("Expand (x + 3)²", "x² + 9"), odds=0.7, family=ONE_PART_ONLY)
def raises_each_term_separately(base: Term, exponent: int) -> Iterator[Term]:
    """Raises each term of a bracket to the power on its own.

    Reteach: try it with numbers: (1 + 2)² is not 1 + 4.
    """
    first, *rest = (raise_to(inside.term, exponent) for inside in bracket_terms(base))
    yield total([first, *rest])
    if value(bracket_terms(base)[-1].coefficient) < 0 and exponent == 2:
        yield noted(
            total([first, *(times(-1, inside) for inside in rest)]),
            "Squared each term, and kept the minus between them",
        )


@misconception(raise_to, ("Simplify (3x²)³", "3x^6"), odds=0.45, family=ONE_PART_ONLY)
def leaves_the_coefficient_unraised(base: Term, exponent: Fraction) -> Term:
    """Raises the letters to the power, but not the number.

    Reteach: write the bracket out that many times.
    """
    coefficient, powers = single_term(base)
    return product(coefficient, _raised(powers, exponent))


@misconception(raise_to, ("Simplify (x^4)^3", "x^7"), odds=0.5, family=BORROWED_PROCEDURE)
def adds_the_outer_exponent(base: Term, exponent: int) -> Term:
    """Adds the exponents for a power of a power of a letter.

    Reteach: three lots of four factors are twelve factors.
    """
    coefficient, powers = single_term(base)
    return product(
        coefficient**exponent if coefficient != ONE else 1,
        [(letter, power + exponent if power > 1 else exponent) for letter, power in powers],
    )


@misconception(raise_to, ("Simplify (3x²)³", "27x²"), odds=0.15, family=ONE_PART_ONLY)
def raises_only_the_coefficient(base: Term, exponent: Fraction) -> Term | None:
    """Applies a power or a root to the coefficient, and leaves the letters as they were.

    Reteach: write the bracket out as a repeated multiplication.
    """
    coefficient, powers = single_term(base)
    return product(coefficient**exponent, powers) if coefficient != ONE else None


@misconception(raise_to, ("Simplify (3n + 1)²", "6n + 2"), odds=0.12, family=CONFUSED_TERMS)
def multiplies_a_bracket_by_its_exponent(base: Term, exponent: int) -> Term:
    """Multiplies an expression by the exponent, in place of raising it.

    Reteach: write the bracket out as many times as the exponent says.
    """
    return times(exponent, base)


@misconception(raise_to, ("Simplify (n³)²", "n^9"), odds=0.1, family=WRONG_OPERATION)
def raises_the_inner_exponent(base: Term, exponent: int) -> Term | None:
    """Applies the outer power to the inner exponent, or only to the last letter.

    Reteach: write the bracket out as a repeated multiplication.
    """
    coefficient, powers = single_term(base)
    if not powers:
        return None
    *others, (letter, power) = powers
    if others:
        return product(coefficient, [*others, (letter, power * exponent)])
    return (
        product(value(coefficient**exponent), [(letter, power**exponent)]) if power > 1 and 1 < exponent < 6 else None
    )
