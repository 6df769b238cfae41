"""Factorising by grouping, with cubes, with two letters, and with higher powers."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from itertools import combinations

from misstep.engine.polynomials import monomials, product, total
from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.algebra.simplifying import simplified
from misstep.engine.rules.families import BORROWED_PROCEDURE, ONE_PART_ONLY, SIGNS, STOPS_EARLY
from misstep.engine.symbolic import factorised, polynomial_factors
from misstep.maths import MathsError, value
from misstep.maths.terms import Mul, Term

TOPIC = "factorising"


def _brackets(expression: Term) -> tuple[Fraction, list[Term]]:
    """The constant factor, and the brackets, each as often as it occurs."""
    constant, factors = polynomial_factors(expression)
    brackets = [factor for factor, power in factors for _ in range(power)]
    if len(brackets) < 2:
        raise MathsError("it does not factorise")
    return constant, brackets


def _product(constant: Fraction, brackets: list[Term]) -> Term:
    return reduce(
        Mul, [bracket ** brackets.count(bracket) for bracket in dict.fromkeys(brackets)], product(constant, ())
    )


def _scaled(bracket: Term, place: int, factor: int) -> Term:
    """The bracket with one of its terms multiplied by a number."""
    terms = monomials(bracket)
    terms[place] = terms[place]._replace(coefficient=product(value(terms[place].coefficient) * factor, ()))
    return total(simple.term for simple in terms)


def _is_two_cubes(expression: Term) -> bool:
    lengths = [len(monomials(bracket)) for bracket, _ in polynomial_factors(expression)[1]]
    return len(monomials(expression)) == 2 and lengths == [2, 3]


@method("factorise_further", concept="factorising", written=as_given)
def factorise_cubes(expression: Term) -> Term | None:
    """Use a³ + b³ = (a + b)(a² − ab + b²), or the same with the sign of b changed."""
    return factorised(expression) if _is_two_cubes(expression) else None


@method(concept="factorising", written=as_given)
def factorise_further(expression: Term) -> Term:
    """Look for a difference of squares, a trinomial, or pairs of terms with a common bracket."""
    return factorised(expression)


_CUBES = "Factorise x³ - 27"


@misconception(factorise_cubes, (_CUBES, "(x - 3)(x² - 3x + 9)"), odds=0.7, family=SIGNS)
def mixes_up_the_signs_for_cubes(expression: Term) -> Iterator[Term]:
    """Puts a wrong sign into the pattern for a sum or a difference of cubes.

    Reteach: the signs are the same, the opposite, and always plus. Expand to check.
    """
    constant, (first, second) = _brackets(expression)
    yield _product(constant, [first, _scaled(second, 1, -1)])
    yield _product(constant, [_scaled(first, 1, -1), _scaled(second, 1, -1)])


@misconception(factorise_cubes, (_CUBES, "(x - 3)³"), odds=0.5, family=BORROWED_PROCEDURE)
def takes_cubes_for_a_power_of_a_bracket(expression: Term) -> Iterator[Term]:
    """Takes a³ − b³ for (a − b)³, or doubles the middle term as in a perfect square.

    Reteach: expand the answer. The middle terms must all cancel.
    """
    constant, (first, second) = _brackets(expression)
    yield from (_product(constant, [first] * 3), _product(constant, [first, _scaled(second, 1, 2)]))


@misconception(factorise_further, ("Factorise x² + 5xy + 6y²", "(x + 2y)(x - 3y)"), odds=0.8, family=SIGNS)
def gives_a_factor_the_wrong_sign(expression: Term) -> Iterator[Term]:
    """Finds the right terms for the brackets, and gives one or all of them the wrong sign.

    Reteach: expand the answer, and check every term's sign.
    """
    constant, brackets = _brackets(expression)
    changed = [_scaled(bracket, -1, -1) for bracket in brackets]
    yield from (_product(constant, [*brackets[:n], changed[n], *brackets[n + 1 :]]) for n in range(len(brackets)))
    yield _product(constant, changed)


@misconception(factorise_further, ("Factorise fully x^4 - 81", "(x² - 9)(x² + 9)"), odds=0.6, family=STOPS_EARLY)
def leaves_a_bracket_that_factorises(expression: Term) -> Iterator[Term]:
    """Factorises once, and does not see that one of the brackets is a difference of squares.

    Reteach: treat each bracket as a new question.
    """
    constant, brackets = _brackets(expression)
    for first, second in combinations(brackets, 2) if len(brackets) > 2 else ():
        if len(terms := monomials(simplified(first * second))) == 2:
            others = [bracket for bracket in brackets if bracket not in (first, second)]
            if len(others) == len(brackets) - 2:
                yield _product(constant, [total(simple.term for simple in terms), *others])


@misconception(factorise_further, ("Factorise x² + 5xy + 6y²", "(x + 2)(x + 3)"), odds=0.25, family=ONE_PART_ONLY)
def leaves_a_letter_out_of_the_brackets(expression: Term) -> Term | None:
    """Factorises the numbers of a trinomial, and leaves out its second letter or the higher power.

    Reteach: the first terms must multiply to the first term, and the last terms to the last.
    """
    constant, brackets = _brackets(expression)
    pairs = list(map(monomials, brackets))
    if len(pairs) != 2 or any(len(pair) != 2 for pair in pairs) or len(monomials(expression)) > 3:
        return None
    return _product(
        constant, [product(a.coefficient, a.powers[:1] and [(a.powers[0][0], 1)]) + b.coefficient for a, b in pairs]
    )
