"""Multiplying terms, and expanding brackets."""

from collections.abc import Callable, Iterator
from functools import reduce

from misstep.engine.notes import noted
from misstep.engine.polynomials import ONE, Monomial, monomials, product, total
from misstep.engine.registry import method, misconception
from misstep.engine.rules.algebra.collecting import collect
from misstep.engine.rules.families import BORROWED_PROCEDURE, CONFUSED_TERMS, ONE_PART_ONLY, SIGNS, WRONG_OPERATION
from misstep.engine.rules.number.negative_numbers import size
from misstep.maths import MathsError, value
from misstep.maths.terms import Mul, Operand, Term, Whole

TOPIC = "simplifying"

MAX_TERMS = 64


def single_term(term: Term) -> Monomial:
    terms = monomials(term)
    if len(terms) > 1:
        raise MathsError("it has several terms")
    return terms[0]


def bracket_terms(term: Term) -> list[Monomial]:
    if not 1 < len(terms := monomials(term)) <= MAX_TERMS:
        raise MathsError("it is not a bracket")
    return terms


@method(concept="multiplying terms", minor=True, written=Mul)
def times(a: Term, b: Term) -> Term:
    """Multiply."""
    lengths = [len(monomials(factor)) for factor in (a, b)]
    if lengths == [1, 1]:
        return multiply_terms(a, b)
    if min(lengths) > 1:
        return expand_brackets(a, b)
    return expand_bracket(a, b) if lengths[0] == 1 else expand_bracket(b, a)


def _multiplied(a: Monomial, b: Monomial, coefficient: Operand, combine: Callable[[int, int], int]) -> Term:
    """a × b with the given coefficient. `combine` gives the exponent of a letter that is in both."""
    first, second = dict(a.powers), dict(b.powers)
    shared = {letter: combine(first[letter], second[letter]) for letter in first.keys() & second.keys()}
    return product(coefficient, sorted((first | second | shared).items()))


def _product_of(a: Monomial, b: Monomial) -> Term:
    """Two terms multiplied, with only their numbers left to do."""
    numbers = [factor.coefficient for factor in (a, b) if factor.coefficient != ONE]
    return _multiplied(a, b, reduce(Mul, numbers) if numbers else 1, int.__add__)


@method(concept="multiplying terms", written=Mul)
def multiply_terms(a: Term, b: Term) -> Term:
    """Multiply the numbers, and add the exponents of each letter."""
    x, y = single_term(a), single_term(b)
    shares_a_letter = dict(x.powers).keys() & dict(y.powers).keys()
    return (
        _product_of(x, y) if shares_a_letter else noted(_product_of(x, y), "Multiply the numbers, and keep the letters")
    )


@misconception(multiply_terms, ("Simplify 3a × 4b", "7ab"), odds=0.4, family=WRONG_OPERATION)
def adds_coefficients_when_multiplying(a: Term, b: Term) -> Term | None:
    """Adds the coefficients when multiplying terms.

    Reteach: write out every multiplication sign, and put the numbers together.
    """
    x, y = single_term(a), single_term(b)
    return (
        _multiplied(x, y, x.coefficient + y.coefficient, int.__add__)
        if ONE not in (x.coefficient, y.coefficient)
        else None
    )


@misconception(multiply_terms, ("Simplify x^4 × x^3", "x^12"), odds=0.45, family=WRONG_OPERATION)
def multiplies_exponents_when_multiplying(a: Term, b: Term) -> Term:
    """Multiplies the exponents when multiplying powers of a letter.

    Reteach: write the factors out, and count them.
    """
    x, y = single_term(a), single_term(b)
    return (
        _multiplied(x, y, value(x.coefficient * y.coefficient), int.__mul__)
        if dict(x.powers).keys() & dict(y.powers).keys()
        else _product_of(x, y)
    )


@misconception(multiply_terms, ("Simplify 3a × 4b", "34ab"), odds=0.12, family=BORROWED_PROCEDURE)
def writes_the_coefficients_side_by_side(a: Term, b: Term) -> Term | None:
    """Drops the multiplication sign between the numbers, as between letters.

    Reteach: letters side by side are multiplied, but digits side by side are not.
    """
    x, y = single_term(a), single_term(b)
    match x.coefficient, y.coefficient:
        case Whole(first), Whole(second) if 1 < first < 10 and 1 < second < 10:
            return _multiplied(x, y, 10 * first + second, int.__add__)
    return None


@misconception(multiply_terms, ("Simplify x × x", "2x"), odds=0.2, family=BORROWED_PROCEDURE)
def doubles_instead_of_squaring(a: Term, b: Term) -> Term | None:
    """Writes a letter times itself as twice the letter.

    Reteach: try it with 5: five times five is not ten.
    """
    x, y = single_term(a), single_term(b)
    return product(x.coefficient + y.coefficient, x.powers) if x.powers and x.powers == y.powers else None


@method(concept="expanding a bracket", written=Mul)
def expand_bracket(factor: Term, bracket: Term) -> Term:
    """Multiply every term in the bracket."""
    return total(_product_of(single_term(factor), inside) for inside in bracket_terms(bracket))


@misconception(expand_bracket, ("Expand 4(3x + 2)", "12x + 2"), odds=0.5, family=ONE_PART_ONLY)
def multiplies_only_the_first_term(factor: Term, bracket: Term) -> Term:
    """Multiplies only the first term in the bracket.

    Reteach: use a grid, with a box for every term.
    """
    first, *rest = bracket_terms(bracket)
    return total([_product_of(single_term(factor), first), *(inside.term for inside in rest)])


@misconception(expand_bracket, ("Expand 4(3x + 2)", "7x + 6"), odds=0.3, family=WRONG_OPERATION)
def adds_instead_of_expanding(factor: Term, bracket: Term) -> Iterator[Term]:
    """Adds the number outside to the terms inside.

    Reteach: 4(3x + 2) is four copies of 3x + 2.
    """
    outside, (first, *rest) = single_term(factor), bracket_terms(bracket)
    if size(outside.coefficient) != ONE:
        added = [
            _multiplied(outside, inside, outside.coefficient + inside.coefficient, int.__add__)
            for inside in (first, *rest)
        ]
        yield from (total(added), total([_product_of(outside, first), *added[1:]]))


@misconception(expand_bracket, ("Expand -3(x - 2)", "-3x - 6"), odds=0.6, family=SIGNS)
def keeps_the_signs_in_the_bracket(factor: Term, bracket: Term) -> Term | None:
    """Applies a minus sign outside the bracket to the first term only.

    Reteach: the sign is part of the multiplier, and goes in the grid with it.
    """
    outside, (first, *rest) = single_term(factor), bracket_terms(bracket)
    unsigned = outside._replace(coefficient=size(outside.coefficient))
    return total([_product_of(outside, first), *(_product_of(unsigned, inside) for inside in rest)])


@misconception(expand_bracket, ("Expand -3(x - 2)", "3x - 6"), odds=0.25, family=SIGNS)
def ignores_the_minus_outside_the_bracket(factor: Term, bracket: Term) -> Term:
    """Expands as if the number outside the bracket were positive.

    Reteach: ring the multiplier together with its sign.
    """
    outside = single_term(factor)
    return total(
        _product_of(outside._replace(coefficient=size(outside.coefficient)), inside)
        for inside in bracket_terms(bracket)
    )


@method(concept="expanding two brackets", written=Mul)
def expand_brackets(first: Term, second: Term) -> Term:
    """Multiply every term of one bracket by every term of the other."""
    return collect(total(_product_of(a, b) for a in bracket_terms(first) for b in bracket_terms(second)))


@misconception(expand_brackets, ("Expand (x + 3)(x + 5)", "x² + 15"), odds=0.35, family=ONE_PART_ONLY)
def multiplies_only_matching_terms(first: Term, second: Term) -> Term:
    """Multiplies first by first and last by last, and misses the other products.

    Reteach: draw the rectangle, which has four regions.
    """
    return total(_product_of(a, b) for a, b in zip(bracket_terms(first), bracket_terms(second), strict=False))


@misconception(expand_brackets, ("Expand (x + 3)(x + 5)", "x² + 8x + 8"), odds=0.35, family=WRONG_OPERATION)
def adds_the_last_terms(first: Term, second: Term) -> Term | None:
    """Adds the two numbers at the ends instead of multiplying them.

    Reteach: every box of the grid is a product.
    """
    *others, (a, b) = [(a, b) for a in bracket_terms(first) for b in bracket_terms(second)]
    if a.powers or b.powers:
        return None
    return collect(total([*(_product_of(*pair) for pair in others), value(a.coefficient + b.coefficient)]))


@misconception(expand_bracket, ("Expand 3y(y + 2)", "3y² + 6"), odds=0.12, family=ONE_PART_ONLY)
def carries_only_the_number_across(factor: Term, bracket: Term) -> Term:
    """Multiplies the later terms by the number outside the bracket, but not by its letter.

    Reteach: use a grid, with the whole outside term at the side.
    """
    outside, (first, *rest) = single_term(factor), bracket_terms(bracket)
    return total([_product_of(outside, first), *(_product_of(outside._replace(powers=()), inside) for inside in rest)])


@misconception(multiply_terms, ("Simplify 4c × 5d", "20cd²"), odds=0.05, family=BORROWED_PROCEDURE)
def puts_the_power_on_the_last_letter(a: Term, b: Term) -> Term | None:
    """Counts all the letters in a product, and writes the count on the last one.

    Reteach: write the product out in full, and count each letter.
    """
    x, y = single_term(a), single_term(b)
    all_letters = sorted({letter for letter, _ in x.powers + y.powers})
    if len(all_letters) < 2 or not x.powers or not y.powers:
        return None
    *others, last = all_letters
    degree = x.degree + y.degree
    power = degree - len(others) if degree > 2 else degree
    return product(value(x.coefficient * y.coefficient), [*((letter, 1) for letter in others), (last, power)])


def _unsquared(a: Monomial, b: Monomial, *, doubled: bool) -> Term:
    """A product in which x × x is taken as x, or as 2x."""
    if not a.powers or a.powers != b.powers:
        return _product_of(a, b)
    return product(value(a.coefficient + b.coefficient if doubled else a.coefficient * b.coefficient), a.powers)


@misconception((expand_bracket, expand_brackets), ("Expand x(x - 9y)", "2x - 9xy"), odds=0.12, family=CONFUSED_TERMS)
def loses_the_square_when_expanding(first: Term, second: Term) -> Iterator[Term]:
    """Takes x × x as 2x, or as x, when expanding.

    Reteach: draw the grid, and label the square's area.
    """
    for doubled in (True, False):
        terms = [_unsquared(a, b, doubled=doubled) for a in monomials(first) for b in bracket_terms(second)]
        if terms != [_product_of(a, b) for a in monomials(first) for b in bracket_terms(second)]:
            yield collect(total(terms))


@misconception(multiply_terms, ("Simplify a^(-3) × a^7", "a^10"), odds=0.25, family=SIGNS)
def adds_exponents_without_their_signs(a: Term, b: Term) -> Iterator[Term]:
    """Adds the sizes of the exponents, though one is negative.

    Reteach: write the sum of the exponents down, signs and all.
    """
    x, y = single_term(a), single_term(b)
    if any(power < 0 for _, power in x.powers + y.powers):
        coefficient = value(x.coefficient * y.coefficient)
        yield _multiplied(x, y, coefficient, lambda m, n: abs(m) + abs(n))
        yield _multiplied(x, y, coefficient, lambda m, n: -abs(m) - abs(n))
