"""Integrating: powers, standard functions, substitution and parts, with a constant or between limits."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from misstep.engine.exact import at, depends_on, expanded, factors, single_fraction, tidied
from misstep.engine.polynomials import ONE, addends
from misstep.engine.registry import method, misconception
from misstep.engine.rules.algebra.exact_answers import tidy_up
from misstep.engine.rules.calculus.differentiation import derivative_of, product_of, single_power, term_by_term
from misstep.engine.rules.families import (
    BORROWED_PROCEDURE,
    ONE_PART_ONLY,
    REVERSED,
    SIGNS,
    STOPS_EARLY,
    WRONG_OPERATION,
)
from misstep.maths import MathsError
from misstep.maths.terms import Call, E, Sym, Term, Whole

_ANTIDERIVATIVES = {("sin", 1): ("cos", -1), ("cos", 1): ("sin", 1), ("sec", 2): ("tan", 1), ("csc", 2): ("cot", -1)}
"""For a function and its power, the function that it is the derivative of, and that function's sign."""


@method(concept="integration", written=partial(Call, "integral"))
def integrate(expression: Term, x: Sym) -> Term | None:
    """Integrate term by term."""
    return term_by_term(lambda term: integrate(term, x), expression, x)


@method("integrate", concept="integrating powers")
def integrate_a_power(expression: Term, x: Sym) -> Term:
    """Add one to the power, then divide by the new power."""
    return tidied(expression * x / (single_power(expression, x)[1] + 1))


_QUADRATIC, _QUADRATIC_KEY = "Find ∫ (6x² + 5) dx.", "2x³ + 5x + C"


@misconception(integrate_a_power, (_QUADRATIC, "6x³ + 5x + C"), key=_QUADRATIC_KEY, odds=0.35, family=ONE_PART_ONLY)
def does_not_divide_by_the_new_power(expression: Term, x: Sym) -> Term:
    """Adds one to the power, but does not divide by the new power.

    Reteach: differentiate the answer to check it.
    """
    return tidied(expression * x)


@misconception(integrate_a_power, (_QUADRATIC, "3x³ + 5x + C"), key=_QUADRATIC_KEY, odds=0.2, family=REVERSED)
def divides_by_the_old_power(expression: Term, x: Sym) -> Term:
    """Divides by the power before adding one to it.

    Reteach: raise the power first, and divide by what is then written.
    """
    return tidied(expression * x / single_power(expression, x)[1])


@misconception(integrate_a_power, (_QUADRATIC, "12x + C"), key=_QUADRATIC_KEY, odds=0.25, family=REVERSED)
def differentiates_instead_of_integrating(expression: Term, x: Sym) -> Term:
    """Multiplies by the power and lowers it, as if differentiating.

    Reteach: ask what would differentiate to give this.
    """
    return derivative_of(expression, x)


@misconception(integrate_a_power, ("Find ∫ 8/x³ dx.", "-2/x⁴ + C"), key="-4/x² + C", odds=0.4, family=SIGNS)
def raises_a_negative_power_away_from_zero(expression: Term, x: Sym) -> Term | None:
    """Adds one to a negative power by moving it away from zero.

    Reteach: find -3 + 1 on a number line.
    """
    power = single_power(expression, x)[1]
    return tidied(expression / x / (power - 1)) if power < 0 else None


class Substitution(NamedTuple):
    """An integrand as `multiple` × `outer` × the derivative of `inner`. `integral` is that of `outer` by `inner`."""

    multiple: Term
    outer: Term
    inner: Term
    integral: Term


def _standard_integrals(base: Term, exponent: Term, x: Sym) -> Iterator[tuple[Term, Term]]:
    """Each inner function that a factor is a standard function of, with the integral of that function."""
    if not depends_on(base, x):
        yield exponent, base**exponent / Call("ln", base)
    elif not depends_on(exponent, x):
        if isinstance(exponent, Whole) and (known := _ANTIDERIVATIVES.get((base.head, exponent.digits))):
            yield base.parts[0], known[1] * Call(known[0], base.parts[0])
        yield base, Call("ln", Call("abs", base)) if exponent == -ONE else base ** (exponent + 1) / (exponent + 1)


def _substitution(expression: Term, x: Sym) -> Substitution:
    for base, exponent in factors(expression, x).powers:
        for inner, integral in _standard_integrals(base, exponent, x):
            multiple = single_fraction(tidied(expression / base**exponent) / derivative_of(inner, x))
            if not depends_on(multiple, x):
                return Substitution(multiple, base**exponent, inner, integral)
    raise MathsError("no substitution fits it")


@method("integrate", concept="standard integrals")
def integrate_a_standard_function(expression: Term, x: Sym) -> Term | None:
    """Recall the function that has this derivative."""
    multiple, _, inner, integral = _substitution(expression, x)
    return tidied(multiple * integral) if inner == x else None


@method("integrate", concept="integration by substitution")
def reverse_the_chain_rule(expression: Term, x: Sym) -> Term:
    """Integrate the outer function, and divide by the derivative of the inner one."""
    multiple, _, _, integral = _substitution(expression, x)
    return tidied(multiple * integral)


_FUNCTION_RULES = (integrate_a_standard_function, reverse_the_chain_rule)
_COSINE, _COSINE_KEY = "Find ∫ 6 cos(3x) dx.", "2 sin(3x) + C"


@misconception(reverse_the_chain_rule, (_COSINE, "6 sin(3x) + C"), key=_COSINE_KEY, odds=0.6, family=ONE_PART_ONLY)
def does_not_divide_by_the_inner_derivative(expression: Term, x: Sym) -> Term:
    """Integrates the outer function, and does not allow for the derivative of the inner one.

    Reteach: differentiate the answer by the chain rule, and see what extra factor appears.
    """
    multiple, _, inner, integral = _substitution(expression, x)
    return tidied(multiple * derivative_of(inner, x) * integral)


@misconception(
    reverse_the_chain_rule, (_COSINE, "18 sin(3x) + C"), key=_COSINE_KEY, odds=0.3, family=BORROWED_PROCEDURE
)
def multiplies_by_the_inner_derivative(expression: Term, x: Sym) -> Term | None:
    """Multiplies by the derivative of the inner function, as if differentiating.

    Reteach: integrating undoes the chain rule, so it divides.
    """
    multiple, _, inner, integral = _substitution(expression, x)
    slope = derivative_of(inner, x)
    return None if depends_on(slope, x) else tidied(multiple * slope**2 * integral)


@misconception(_FUNCTION_RULES, (_COSINE, "-18 sin(3x) + C"), key=_COSINE_KEY, odds=0.2, family=REVERSED)
def gives_the_derivative_for_the_integral(expression: Term, x: Sym) -> Term:
    """Differentiates a function that was to be integrated.

    Reteach: read the table of derivatives from right to left.
    """
    return derivative_of(expression, x)


@misconception(_FUNCTION_RULES, (_COSINE, "-2 sin(3x) + C"), key=_COSINE_KEY, odds=0.45, family=SIGNS)
def gives_a_trigonometric_integral_the_wrong_sign(expression: Term, x: Sym) -> Term | None:
    """Takes the sign of a trigonometric integral from the derivative.

    Reteach: differentiate the answer to check its sign.
    """
    multiple, _, _, integral = _substitution(expression, x)
    return tidied(-(multiple * integral)) if any(node.head in ("sin", "cos") for node in integral.walk()) else None


@misconception(
    _FUNCTION_RULES, ("Find ∫ 4e^x dx.", "4e^(x + 1)/(x + 1) + C"), key="4e^x + C", odds=0.25, family=BORROWED_PROCEDURE
)
def integrates_an_exponential_as_a_power(expression: Term, x: Sym) -> Term | None:
    """Adds one to the exponent of an exponential and divides by it, as if the base were the variable.

    Reteach: ask where the x is. The power rule needs it in the base.
    """
    match factors(expression, x):
        case coefficient, [(base, exponent)] if depends_on(exponent, x):
            return tidied(coefficient * base ** (exponent + 1) / (exponent + 1))
    return None


@method("integrate", concept="integration")
def multiply_out_to_integrate(expression: Term, x: Sym) -> Term | None:
    """Write it as a sum of separate terms first."""
    terms = expanded(expression)
    return integrate(terms, x) if len(addends(terms)) > 1 else None


def _parts(expression: Term, x: Sym) -> tuple[Term, Term]:
    """The factor to differentiate, and the factor to integrate."""
    coefficient, powers = factors(expression, x)
    logarithms = [(base, power) for base, power in powers if base.head == "ln" and power == ONE]
    small_powers = [(base, power) for base, power in powers if base == x and power in (ONE, Whole(2), Whole(3))]
    others = [power for power in powers if power not in (logarithms or small_powers)]
    is_standard = all(base == x if logarithms else base == E or base.head in ("sin", "cos") for base, _ in others)
    if len(powers) - len(others) != 1 or len(others) > 1 or not is_standard:
        raise MathsError("it is not integrated by parts")
    return product_of(logarithms or small_powers, coefficient), product_of(others)


@method("integrate", concept="integration by parts")
def integrate_by_parts(expression: Term, x: Sym) -> Term:
    """Integrate by parts, as uv − ∫ v du."""
    u, rest = _parts(expression, x)
    return u * integrate(rest, x) - integrate(tidy_up(derivative_of(u, x) * integrate(rest, x)), x)


_PARTS, _PARTS_KEY = "Find ∫ x cos x dx.", "x sin x + cos x + C"


@misconception(integrate_by_parts, (_PARTS, "x sin x - cos x + C"), key=_PARTS_KEY, odds=0.4, family=SIGNS)
def adds_the_integral_in_parts(expression: Term, x: Sym) -> Term:
    """Adds the second integral when integrating by parts.

    Reteach: derive the formula by rearranging the product rule.
    """
    u, rest = _parts(expression, x)
    return u * integrate(rest, x) + integrate(tidy_up(derivative_of(u, x) * integrate(rest, x)), x)


@misconception(
    (integrate_by_parts, multiply_out_to_integrate),
    (_PARTS, "x² sin(x)/2 + C"),
    key=_PARTS_KEY,
    odds=0.4,
    family=WRONG_OPERATION,
)
def integrates_each_factor(expression: Term, x: Sym) -> Term | None:
    """Integrates the factors of a product separately, and multiplies the results.

    Reteach: try it on x × x, which is x².
    """
    coefficient, powers = factors(expression, x)
    if len(powers) != 2:
        return None
    return integrate(product_of(powers[:1], coefficient), x) * integrate(product_of(powers[1:]), x)


@method(concept="integration")
def with_a_constant(antiderivative: Term, constant: Sym) -> Term:
    """Add the constant of integration."""
    return antiderivative + constant


@misconception(with_a_constant, (_QUADRATIC, "2x³ + 5x"), key=_QUADRATIC_KEY, odds=0.2, family=STOPS_EARLY)
def forgets_the_constant_of_integration(antiderivative: Term, constant: Sym) -> Term:
    """Leaves out the constant of integration.

    Reteach: differentiate x² + 1 and x² + 7, and ask which one the integral should be.
    """
    return antiderivative


@method(concept="integration")
def curve_through(antiderivative: Term, x: Sym, place: Term, height: Term) -> Term:
    """Choose the constant of integration so that the curve passes through the point."""
    return antiderivative + tidied(height - at(antiderivative, x, place))


@misconception(
    curve_through,
    ("A curve has dy/dx = 6x and passes through (2, 5). Find its equation.", "y = 3x² + 5"),
    key="y = 3x² - 7",
    odds=0.7,
    family=STOPS_EARLY,
)
def does_not_solve_for_the_constant(antiderivative: Term, x: Sym, place: Term, height: Term) -> tuple[Term, Term]:
    """Takes the constant of integration to be the point's y-coordinate, or zero.

    Reteach: put both coordinates into the equation, and solve for the constant.
    """
    return antiderivative + height, antiderivative


@method(concept="definite integrals")
def between_limits(antiderivative: Term, x: Sym, low: Term, high: Term) -> Term:
    """Take the value at the lower limit from the value at the upper limit."""
    return tidied(at(antiderivative, x, high)) - tidied(at(antiderivative, x, low))


_DEFINITE = "Evaluate ∫₁³ 3x² dx."


@misconception(between_limits, (_DEFINITE, "27"), key="26", odds=0.35, family=ONE_PART_ONLY)
def ignores_the_lower_limit(antiderivative: Term, x: Sym, low: Term, high: Term) -> Term:
    """Substitutes only the upper limit.

    Reteach: write both brackets before working either out, even when a limit is zero.
    """
    return tidied(at(antiderivative, x, high))


@misconception(between_limits, (_DEFINITE, "-26"), key="26", odds=0.2, family=REVERSED)
def subtracts_the_limits_the_wrong_way(antiderivative: Term, x: Sym, low: Term, high: Term) -> Term:
    """Takes the value at the upper limit from the value at the lower limit.

    Reteach: the area under a curve that is above the axis must be positive.
    """
    return tidied(at(antiderivative, x, low)) - tidied(at(antiderivative, x, high))


@misconception(between_limits, (_DEFINITE, "28"), key="26", odds=0.2, family=WRONG_OPERATION)
def adds_the_values_at_the_limits(antiderivative: Term, x: Sym, low: Term, high: Term) -> Term:
    """Adds the values at the two limits.

    Reteach: shade the area up to each limit, and see which part is wanted.
    """
    return tidied(at(antiderivative, x, high)) + tidied(at(antiderivative, x, low))
