"""Complex numbers. Brackets are expanded with i as a letter, so they inherit the mistakes of algebra."""

from collections.abc import Iterator

from misstep.engine.polynomials import ONE, monomials, total
from misstep.engine.radicals import in_complex_form, in_radical_form, noted_conjugate, radicals
from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.algebra.quadratics import quadratic_in
from misstep.engine.rules.algebra.radical_expressions import has_a_root
from misstep.engine.rules.algebra.simplifying import simplify
from misstep.engine.rules.families import (
    OFF_BY_ONE,
    ONE_PART_ONLY,
    SEPARATE_PARTS,
    SIGNS,
    STOPS_EARLY,
)
from misstep.maths import MathsError, number, value
from misstep.maths.terms import Add, Div, Either, Frac, I, Mul, Pow, Root, Sub, Term, Whole, as_term, letters


def _real_and_imaginary(term: Term) -> tuple[Term, Term]:
    if set(letters(term)) - {I}:
        raise MathsError("it has an unknown in it")
    written = in_complex_form(term)
    real = in_radical_form(written.rewrite(lambda node: Whole(0) if node == I else node))
    return real, in_radical_form((written - real) / I)


def _is_a_negative_root(node: Term) -> bool:
    return isinstance(node, Root) and node.degree == Whole(2) and (number(node.radicand) or 0) < 0


def has_a_negative_root(term: Term) -> bool:
    return any(map(_is_a_negative_root, term.walk()))


@method(concept="complex numbers", minor=True, quoting=True, written=as_given)
def simplify_complex(expression: Term) -> Term:
    """Choose by the outermost operation."""
    if has_a_negative_root(expression):
        return write_roots_with_i(expression)
    match expression:
        case _ if I not in letters(expression):
            return in_complex_form(expression)
        case Pow(base, exponent) if base == I:
            return power_of_i(exponent)
        case Frac(top, bottom) | Div(top, bottom) if letters(bottom):
            return divide_complex(simplify_complex(top), simplify_complex(bottom))
    quotients = [node for node in expression.walk() if isinstance(node, Frac | Div) and letters(node.parts[1])]
    if quotients and isinstance(expression, Add | Sub):
        return replace_i_squared(expression.with_parts(*map(simplify_complex, expression.parts)))
    return replace_i_squared(expression if quotients or has_a_root(expression) else simplify(expression))


@method(concept="complex numbers", quoting=True, written=as_given)
def write_roots_with_i(expression: Term) -> Term:
    """Write the root of each negative number with i first."""
    return simplify_complex(
        expression.rewrite(lambda node: in_complex_form(node) if _is_a_negative_root(node) else node)
    )


@misconception(write_roots_with_i, ("Multiply √(-49) × √(-4)", "14"), key="-14", odds=0.7, family=SIGNS)
def takes_a_negative_root_as_real(expression: Term) -> Iterator[Term]:
    """Ignores the minus sign under a square root, or brings it out in front.

    Reteach: no real number squares to a negative. Write √(−a) as i√a before anything else.
    """
    for sign in (1, -1):
        yield in_complex_form(
            expression.rewrite(
                lambda node, sign=sign: Mul(sign, Root(-node.parts[0], 2)) if _is_a_negative_root(node) else node  # type: ignore[misc]
            )
        )


@misconception(write_roots_with_i, ("Simplify √(-16)", "16i"), key="4i", odds=0.3, family=STOPS_EARLY)
def swaps_the_root_sign_for_i(expression: Term) -> Term:
    """Writes i for the root of a negative number, and does not take the root of its size.

    Reteach: split it into √(−1) and the root of a positive number.
    """
    return in_complex_form(expression.rewrite(lambda node: -node.parts[0] * I if _is_a_negative_root(node) else node))


@method("replace_i_squared", concept="complex numbers", minor=True, written=as_given)
def write_real_part_first(expression: Term) -> Term | None:
    """Write the real part first."""
    return None if any(simple.degree > 1 for simple in monomials(expression)) else in_complex_form(expression)


@method(concept="complex numbers", written=as_given)
def replace_i_squared(expression: Term) -> Term:
    """Write −1 for i², and collect the real and the imaginary parts."""
    return in_complex_form(expression)


@misconception(replace_i_squared, ("Multiply (2 + 3i)(4 - i)", "5 + 10i"), key="11 + 10i", odds=0.7, family=SIGNS)
def takes_i_squared_as_one(expression: Term) -> Term:
    """Takes i² to be 1.

    Reteach: i is defined by i² = −1. Write that in as a step of its own.
    """
    return in_complex_form(total(simple.coefficient * I ** (simple.degree % 2) for simple in monomials(expression)))


@method(concept="complex numbers", written=lambda exponent: I**exponent)
def power_of_i(exponent: int) -> Term:
    """The powers of i repeat in fours, so use the remainder on dividing by 4."""
    return in_complex_form(I ** (exponent % 4))


@misconception(power_of_i, ("Simplify i^35", "i"), key="-i", odds=1.0, family=OFF_BY_ONE)
def loses_its_place_in_the_powers_of_i(exponent: int) -> Iterator[Term]:
    """Lands on the wrong place in the cycle i, −1, −i, 1.

    Reteach: write out i, i², i³ and i⁴, and take out as many fours as possible.
    """
    return (in_complex_form(I ** ((exponent + step) % 4)) for step in (2, 1, 3))


@method(concept="complex numbers", written=Frac)
def divide_complex(top: Term, bottom: Term) -> Term:
    """Multiply the top and the bottom by the conjugate of the bottom."""
    return noted_conjugate(in_complex_form(top / bottom), top, bottom, in_complex_form)


_QUOTIENT = "Divide (2 + 3i)/(1 - 2i)"


@misconception(divide_complex, (_QUOTIENT, "2 - (3/2)i"), key="-4/5 + (7/5)i", odds=0.4, family=SEPARATE_PARTS)
def divides_complex_parts_separately(top: Term, bottom: Term) -> Term:
    """Divides real part by real part, and imaginary part by imaginary part.

    Reteach: multiply the answer by the denominator to check it.
    """
    (a, b), (c, d) = map(_real_and_imaginary, (top, bottom))
    return in_complex_form(a / c + b / d * I)


@misconception(divide_complex, (_QUOTIENT, "4/3 - (7/3)i"), key="-4/5 + (7/5)i", odds=0.5, family=SIGNS)
def subtracts_the_squares_in_the_denominator(top: Term, bottom: Term) -> Term:
    """Takes (c + di)(c − di) to be c² − d².

    Reteach: the last product is −d²i², and i² is −1.
    """
    c, d = _real_and_imaginary(bottom)
    return in_complex_form(top * (c - d * I) / (c**2 - d**2))


@misconception(divide_complex, (_QUOTIENT, "8/5 - (1/5)i"), key="-4/5 + (7/5)i", odds=0.35, family=ONE_PART_ONLY)
def uses_the_conjugate_below_only(top: Term, bottom: Term) -> Iterator[Term]:
    """Multiplies the denominator by its conjugate, and the numerator by something else or by nothing.

    Reteach: the top and the bottom must be multiplied by the same number.
    """
    c, d = _real_and_imaginary(bottom)
    return (in_complex_form(top * factor / (c**2 + d**2)) for factor in (bottom, ONE))


@method(concept="complex numbers")
def complex_conjugate(number: Term) -> Term:
    """Change the sign of the imaginary part."""
    real, imaginary = _real_and_imaginary(number)
    return in_complex_form(real - imaginary * I)


@misconception(complex_conjugate, ("Find the conjugate of 3 - 2i", "-3 + 2i"), key="3 + 2i", odds=1.0, family=SIGNS)
def changes_the_wrong_part_for_a_conjugate(number: Term) -> Iterator[Term]:
    """Changes the sign of the real part, or of both parts, or swaps the parts.

    Reteach: the conjugate is the reflection in the real axis.
    """
    a, b = _real_and_imaginary(number)
    return map(in_complex_form, (-a - b * I, -a + b * I, b + a * I))


@method(concept="complex numbers")
def complex_modulus(number: Term) -> Term:
    """Use Pythagoras' theorem on the real and the imaginary parts."""
    a, b = _real_and_imaginary(number)
    return in_radical_form(Root(value(a**2 + b**2), 2))


_MODULUS = "Find the modulus of 5 + 3i"


@misconception(complex_modulus, (_MODULUS, "4"), key="√34", odds=0.4, family=SIGNS)
def squares_i_in_a_modulus(number: Term) -> Term | None:
    """Squares i along with the imaginary part, and so subtracts the squares.

    Reteach: the modulus is a distance, and its two sides are real lengths.
    """
    a, b = _real_and_imaginary(number)
    return in_radical_form(Root(abs(value(a**2 - b**2)), 2))


@misconception(complex_modulus, (_MODULUS, "34"), key="√34", odds=0.6, family=STOPS_EARLY)
def takes_no_root_for_a_modulus(number: Term) -> Iterator[Term]:
    """Adds the squares of the two parts, or the parts themselves, and takes no root.

    Reteach: plot the number, and draw the right-angled triangle.
    """
    a, b = _real_and_imaginary(number)
    yield in_radical_form(a**2 + b**2)
    yield in_radical_form(Root(a**2, 2) + Root(b**2, 2))


def _by_the_formula(middle: Term, discriminant: Term, below: Term) -> Term:
    return Either(*(in_complex_form(sign(middle, Root(value(discriminant), 2)) / below) for sign in (Add, Sub)))


@method(concept="the quadratic formula", quoting=True)
def complex_roots(expression: Term) -> Term | None:
    """Use the quadratic formula, and write the root of the negative discriminant with i."""
    a, b, c = map(as_term, quadratic_in(expression)[1:])
    return _by_the_formula(-b, b**2 - 4 * a * c, 2 * a) if value(b**2 - 4 * a * c) < 0 else None


@misconception(complex_roots, ("Solve x² + 2x + 5 = 0", "1 or -3"), key="-1 ± 2i", odds=0.4, family=SIGNS)
def ignores_the_sign_of_the_discriminant(expression: Term) -> Term:
    """Takes the root of a negative discriminant as if it were positive.

    Reteach: a negative discriminant means that the roots have i in them.
    """
    a, b, c = map(as_term, quadratic_in(expression)[1:])
    return _by_the_formula(-b, 4 * a * c - b**2, 2 * a)


@misconception(
    (complex_roots, "solve_quadratic"), ("Solve x² + 2x + 5 = 0", "1 ± 2i"), key="-1 ± 2i", odds=0.7, family=SIGNS
)
def misremembers_the_quadratic_formula(expression: Term) -> Iterator[Term]:
    """Starts the formula with b for −b, divides by a for 2a, divides only one term, or adds 4ac.

    Reteach: write the formula out in letters first, with one long fraction bar.
    """
    a, b, c = map(as_term, quadratic_in(expression)[1:])
    discriminant = b**2 - 4 * a * c
    if any(radicals(Root(discriminant, 2))):  # Rational roots are found by factorising.
        yield from (_by_the_formula(b, discriminant, 2 * a), _by_the_formula(-b, discriminant, a))
        yield _by_the_formula(-b, discriminant * (2 * a) ** 2, 2 * a)
        yield _by_the_formula(-b, b**2 + 4 * a * c, 2 * a)
