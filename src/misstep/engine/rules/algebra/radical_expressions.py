"""Radicals with letters or of a higher degree."""

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from functools import reduce

from misstep.engine.notes import is_taking_notes, noted
from misstep.engine.polynomials import ONE, addends, tidy, total
from misstep.engine.radicals import in_radical_form, noted_conjugate, outside_and_inside, product_of, single_term
from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.families import (
    BORROWED_PROCEDURE,
    ONE_PART_ONLY,
    SIGNS,
    STOPS_EARLY,
    WRONG_OPERATION,
)
from misstep.maths import MathsError, value
from misstep.maths.terms import Add, Call, Div, Frac, Mul, Neg, Pow, Root, Sub, Term


def has_a_root(term: Term) -> bool:
    return any(isinstance(node, Root) for node in term.walk())


def _root_and_factor(term: Term) -> tuple[Root, Term]:
    """The one root in a product such as 3x√(2x), and what multiplies it."""
    match term:
        case Root():
            return term, ONE
        case Neg(operand):
            root, factor = _root_and_factor(operand)
            return root, -factor
        case Mul(left, right) if has_a_root(left) != has_a_root(right):
            root, factor = _root_and_factor(left if has_a_root(left) else right)
            other = right if has_a_root(left) else left
            return root, other if factor == ONE else factor * other
    raise MathsError("it is not a multiple of one root")


def _is_simplified(term: Term) -> bool:
    return tidy(term) == tidy(in_radical_form(term))


@method(concept="radicals", minor=True, quoting=True, written=as_given)
def simplify_radicals(expression: Term) -> Term:
    """Choose by the outermost operation."""
    match expression:
        case _ if not has_a_root(expression):
            return in_radical_form(expression)
        case Add() | Sub():
            return add_radicals(
                total(term if _is_simplified(term) else simplify_radicals(term) for term in addends(expression))
            )
        case Div(top, bottom) | Frac(top, bottom):
            is_a_sum = isinstance(bottom, Add | Sub) and has_a_root(bottom)
            return (use_the_conjugate if is_a_sum else divide_radicals)(top, bottom)
        case Root(Frac(top, bottom), degree):
            return divide_radicals(Root(top, degree), Root(bottom, degree))
    is_one_root = sum(isinstance(node, Root | Add | Sub) for node in expression.walk()) == 1
    return (take_roots if is_one_root and not isinstance(expression, Pow) else multiply_radicals)(expression)


@method(concept="radicals", quoting=True, written=as_given)
def take_roots(radical: Term) -> Term:
    """Take the root of each factor that is a perfect power, and leave the rest under the sign."""
    simplest = in_radical_form(radical)
    if is_taking_notes() and isinstance(radical, Root):
        with suppress(MathsError):
            powers, coefficient = single_term(radical)
            outside, inside, degree = outside_and_inside(powers)
            if degree == value(radical.degree) or degree == 1:
                perfect = product_of(coefficient, outside) ** radical.degree
                return noted(simplest, by=Root(perfect * inside if degree > 1 else perfect, radical.degree))
    return simplest


@method(concept="radicals", quoting=True, written=as_given)
def take_roots_with_bars(radical: Term) -> Term:
    """Take the root of each perfect power. A root like this is never negative, but a letter might be, so use bars."""
    powers, coefficient = single_term(radical)
    outside, inside, degree = outside_and_inside(powers)
    barred = [Call("abs", product_of(1, {base: power})) for base, power in outside.items() if power % 2]
    plain = product_of(coefficient, {base: power for base, power in outside.items() if power % 2 == 0})
    return reduce(Mul, [plain, *barred, *([Root(inside, degree)] if degree > 1 else [])])


_ROOTS = (take_roots, take_roots_with_bars)


def _parts_of_a_radical(radical: Term) -> tuple[Term, Fraction, dict[Term, Fraction], Term]:
    """What multiplies the root, the number and the powers under it, and its degree."""
    root, factor = _root_and_factor(radical)
    powers, number = single_term(root.radicand)
    return factor, number, dict(powers), root.degree


@misconception(
    take_roots_with_bars, ("Simplify √(25x²), where x may be negative", "5x"), key="5|x|", odds=0.8, family=SIGNS
)
def leaves_out_the_absolute_value(radical: Term) -> Term:
    """Takes an even root of a power of a letter as if the letter could not be negative.

    Reteach: try a negative value for the letter. A square root is never negative.
    """
    return in_radical_form(radical)


@misconception(_ROOTS, ("Simplify √(25x^6)", "25x³"), odds=0.4, family=ONE_PART_ONLY)
def takes_the_root_of_one_factor(radical: Term) -> Iterator[Term]:
    """Takes the root of the number or of the letters, and brings the other out unchanged.

    Reteach: split it into one root for each factor.
    """
    factor, number, powers, degree = _parts_of_a_radical(radical)
    if powers and number != 1:
        yield in_radical_form(factor * number * Root(product_of(1, powers), degree))
        yield in_radical_form(factor * Root(number, degree) * product_of(1, powers))


@misconception(_ROOTS, ("Simplify √(36x^10)", "18x^5"), odds=0.25, family=BORROWED_PROCEDURE)
def divides_the_number_by_the_index(radical: Term) -> Term | None:
    """Divides the number under a root by the index, as is done with exponents.

    Reteach: raise the answer to the power, and compare with what was under the root.
    """
    factor, number, powers, degree = _parts_of_a_radical(radical)
    is_divisible = number % value(degree) == 0
    return in_radical_form(factor * number / degree * Root(product_of(1, powers), degree)) if is_divisible else None


@misconception(_ROOTS, ("Simplify √(x^16)", "x^4"), odds=0.35, family=WRONG_OPERATION)
def takes_the_root_of_the_exponent(radical: Term) -> Iterator[Term]:
    """Takes the root of an exponent, or takes the index from it, instead of dividing it by the index.

    Reteach: ask which power, raised to the index, gives the one under the root.
    """
    factor, number, powers, degree = _parts_of_a_radical(radical)
    for change in (Root, Sub):
        changed = {base: value(change(exponent, degree)) for base, exponent in powers.items()}
        if changed != powers and all(exponent > 0 and exponent.denominator == 1 for exponent in changed.values()):
            yield in_radical_form(factor * Root(number, degree) * product_of(1, changed))


@misconception(_ROOTS, ("Simplify √(75x^5)", "25x^4√(3x)"), key="5x²√(3x)", odds=0.35, family=STOPS_EARLY)
def brings_out_a_power_unrooted(radical: Term) -> Iterator[Term]:
    """Brings a perfect power out of a root without taking its root, or loses what should stay under the sign.

    Reteach: write the middle step, with one root for the perfect power and one for the rest.
    """
    root, factor = _root_and_factor(radical)
    powers, coefficient = single_term(root)
    outside, inside, _ = outside_and_inside(powers)
    front = product_of(coefficient, outside)
    yield in_radical_form(factor * front**root.degree * Root(inside, root.degree))
    if front != ONE:
        yield from (in_radical_form(factor * front * rest) for rest in (ONE, inside))


@misconception(_ROOTS, ("Simplify ∛(64x^6)", "8x³"), odds=0.3, family=BORROWED_PROCEDURE)
def takes_every_root_as_a_square_root(radical: Term) -> Term | None:
    """Overlooks the index, and takes a square root.

    Reteach: the index says how many equal factors make one outside.
    """
    root, factor = _root_and_factor(radical)
    return in_radical_form(factor * Root(root.radicand, 2)) if single_term(root.radicand)[1] > 0 else None


@method(concept="radicals", written=as_given)
def add_radicals(terms: Term) -> Term:
    """Add the coefficients of like radicals."""
    return in_radical_form(terms)


@misconception(add_radicals, ("Simplify 7√d + 2√d", "9√(2d)"), key="9√d", odds=0.5, family=BORROWED_PROCEDURE)
def adds_the_radicands_too(terms: Term) -> Term:
    """Adds what is under the root signs as well as the coefficients.

    Reteach: collect radicals as like terms. 7√d + 2√d is like 7x + 2x.
    """
    roots, factors = zip(*map(_root_and_factor, addends(terms)), strict=True)
    return Mul(
        in_radical_form(total(factors)), Root(in_radical_form(total(root.radicand for root in roots)), roots[0].degree)
    )


@misconception(add_radicals, ("Simplify 7√d + 2√d", "9d"), key="9√d", odds=0.3, family=WRONG_OPERATION)
def multiplies_part_of_a_sum_of_radicals(terms: Term) -> Iterator[Term]:
    """When adding radicals, multiplies the roots together, or the coefficients.

    Reteach: collect radicals as like terms. The root itself does not change.
    """
    roots, factors = zip(*map(_root_and_factor, addends(terms)), strict=True)
    if len(roots) == 2 and roots[0] == roots[1]:
        yield from (in_radical_form(total(factors) * Mul(*roots)), in_radical_form(Mul(*factors) * roots[0]))


@method(concept="radicals", quoting=True, written=as_given)
def multiply_radicals(product: Term) -> Term:
    """Multiply every term by every term, coefficient by coefficient and root by root, and simplify."""
    return in_radical_form(product)


def _two_factors(product: Term) -> tuple[Term, Term]:
    match product:
        case Pow(base, exponent) if value(exponent) == 2:
            return base, base
        case Mul(Mul(first, coefficient), Root() as root) if has_a_root(first) and not has_a_root(coefficient):
            return first, coefficient * root
        case Mul(first, second):
            return first, second
    raise MathsError("it is not a product of two factors")


@misconception(
    multiply_radicals, ("Simplify (2 + 5√m)²", "4 + 25m"), key="4 + 20√m + 25m", odds=0.6, family=ONE_PART_ONLY
)
def misses_products_of_radicals(product: Term) -> Iterator[Term]:
    """Multiplies first by first and last by last, and misses the other products.

    Reteach: use a grid, with a box for every pair of terms.
    """
    first, second = map(addends, _two_factors(product))
    if len(first) == len(second) == 2:
        yield in_radical_form(first[0] * second[0] + first[1] * second[1])
        yield in_radical_form(first[0] * second[0] + first[0] * second[1] + first[1] * second[1])
    elif len(first) == 1:
        yield in_radical_form(total([first[0] * second[0], *second[1:]]))


@misconception(multiply_radicals, ("Simplify √(2x) × √(6x)", "12x²"), key="2x√3", odds=0.35, family=STOPS_EARLY)
def drops_the_root_signs_of_a_product(product: Term) -> Term:
    """Drops the root signs whenever radicals are multiplied.

    Reteach: √a × √b is √(ab). The sign goes only when the root is taken.
    """
    return in_radical_form(product.rewrite(lambda node: node.radicand if isinstance(node, Root) else node))


@misconception(multiply_radicals, ("Simplify 3√(2x) × 5√(7x)", "8x√14"), key="15x√14", odds=0.3, family=WRONG_OPERATION)
def adds_part_of_a_product_of_radicals(product: Term) -> Iterator[Term]:
    """When multiplying radicals, adds the coefficients, or adds what is under the roots.

    Reteach: regroup the product: coefficients with coefficients, roots with roots.
    """
    (first, a), (second, b) = map(_root_and_factor, _two_factors(product))
    yield in_radical_form((a + b) * first * second)
    yield Mul(in_radical_form(a * b), Root(in_radical_form(first.radicand + second.radicand), first.degree))


@method(concept="radicals", quoting=True, written=Frac)
def divide_radicals(top: Term, bottom: Term) -> Term:
    """Divide under one root, simplify, and clear any root from the denominator."""
    has_one_degree = isinstance(top, Root) and isinstance(bottom, Root) and top.degree == bottom.degree
    if not has_one_degree:
        return noted(in_radical_form(top / bottom), "Simplify, and clear any root from the denominator")
    (above, degree), below = top.parts, bottom.parts[0]
    quotient = in_radical_form(top / bottom)
    with suppress(MathsError):
        if is_taking_notes():
            inside = noted(in_radical_form(above / below), by=Frac(above, below))
            return noted(quotient, "Divide under one root, then take the root", by=Root(inside, degree))
    return quotient


_QUOTIENT = "Simplify √(75r³)/√(3r)"


@misconception(divide_radicals, (_QUOTIENT, "25r²"), key="5r", odds=0.5, family=STOPS_EARLY)
def drops_a_root_sign_in_a_quotient(top: Term, bottom: Term) -> Iterator[Term]:
    """Cancels the root signs of a quotient, or drops the one in the denominator.

    Reteach: √a/√b is √(a/b). To clear a root, multiply the top as well as the bottom.
    """
    above, below = (
        side.rewrite(lambda node: node.radicand if isinstance(node, Root) else node) for side in (top, bottom)
    )
    yield from (in_radical_form(above / below), in_radical_form(top / below))


@misconception(divide_radicals, (_QUOTIENT, "15r²"), key="5r", odds=0.25, family=ONE_PART_ONLY)
def multiplies_only_the_top_by_the_root(top: Term, bottom: Term) -> Term:
    """Multiplies the numerator by the root in the denominator, and crosses that root out.

    Reteach: multiply the top and the bottom by the same root, which is to multiply by 1.
    """
    root, factor = _root_and_factor(bottom)
    return in_radical_form(top * root / factor)


def _over(top: Term, bottom: Term) -> Term:
    """A quotient, with each side simplified. They are divided if the denominator is a single term."""
    below = in_radical_form(bottom)
    return Frac(in_radical_form(top), below) if len(addends(below)) > 1 else in_radical_form(top / bottom)


def conjugate_of(binomial: Add | Sub) -> Term:
    return (Sub if isinstance(binomial, Add) else Add)(*binomial.parts)


@method(concept="radicals", quoting=True, written=Frac)
def use_the_conjugate(top: Term, bottom: Add | Sub) -> Term:
    """Multiply the top and the bottom by the conjugate of the bottom."""
    return noted_conjugate(
        _over(top * conjugate_of(bottom), bottom * conjugate_of(bottom)), top, bottom, in_radical_form
    )


@misconception(
    use_the_conjugate, ("Rationalise 3/(√x + 2)", "(3√x - 6)/(x + 4)"), key="(3√x - 6)/(x - 4)", odds=0.8, family=SIGNS
)
def misuses_the_conjugate(top: Term, bottom: Add | Sub) -> Iterator[Term]:
    """Gets a sign wrong in multiplying by the conjugate, or multiplies only the denominator by it.

    Reteach: write the conjugate above and below, and use (a + b)(a − b) = a² − b².
    """
    conjugate, (a, b) = conjugate_of(bottom), bottom.parts
    yield from (_over(top * conjugate, a**2 + b**2), _over(top * bottom, bottom * conjugate))
    yield _over(top, bottom * conjugate)
