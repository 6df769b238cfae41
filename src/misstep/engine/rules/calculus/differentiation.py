"""Differentiating: powers, standard functions, and the chain rule."""

from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import partial, reduce
from typing import NamedTuple

from misstep.engine.exact import depends_on, factors, tidied
from misstep.engine.polynomials import ONE, ZERO, addends, is_negative, total
from misstep.engine.registry import method, misconception
from misstep.engine.rules.algebra.exact_answers import tidy_up
from misstep.engine.rules.families import BORROWED_PROCEDURE, ONE_PART_ONLY, REVERSED, SIGNS
from misstep.engine.tree import result_of
from misstep.maths import MathsError, value
from misstep.maths.terms import Add, Call, E, Frac, Mul, Root, Sub, Sym, Term, is_number

_DERIVATIVES: dict[str, Callable[[Term], Term]] = {
    "sin": lambda u: Call("cos", u),
    "cos": lambda u: -Call("sin", u),
    "tan": lambda u: Call("sec", u) ** 2,
    "sec": lambda u: Call("sec", u) * Call("tan", u),
    "csc": lambda u: -(Call("csc", u) * Call("cot", u)),
    "cot": lambda u: -(Call("csc", u) ** 2),
    "arcsin": lambda u: Frac(1, Root(1 - u**2, 2)),
    "arccos": lambda u: Frac(-1, Root(1 - u**2, 2)),
    "arctan": lambda u: Frac(1, 1 + u**2),
    "sinh": lambda u: Call("cosh", u),
    "cosh": lambda u: Call("sinh", u),
    "tanh": lambda u: Frac(1, Call("cosh", u) ** 2),
    "ln": lambda u: Frac(1, u),
}


def single_power(expression: Term, x: Sym) -> tuple[Term, Fraction]:
    """The coefficient and the exponent of a term such as 3x², 5/x or √x. Raises `MathsError` for any other."""
    match factors(expression, x):
        case coefficient, ():
            return coefficient, Fraction(0)
        case coefficient, [(base, exponent)] if base == x and is_number(exponent):
            return coefficient, value(exponent)
    raise MathsError("it is not a single power")


def product_of(powers: Iterable[tuple[Term, Term]], coefficient: Term = ONE) -> Term:
    return tidied(reduce(Mul, (base**exponent for base, exponent in powers), coefficient))


def term_by_term(task: Callable[[Term], Term], expression: Term, x: Sym) -> Term | None:
    """A task done to each term of a sum, or of a multiple of a sum. It is None for any other expression."""
    if isinstance(expression, Add | Sub):
        first, *others = addends(expression)
        return reduce(
            lambda sum_, term: sum_ - task(-term) if is_negative(term) else sum_ + task(term), others, task(first)
        )
    match factors(expression, x):
        case coefficient, [(Add() | Sub() as bracket, exponent)] if exponent == ONE:
            return total(task(tidied(coefficient * term)) for term in addends(bracket))
    return None


def derivative_of(expression: Term, x: Sym) -> Term:
    """The derivative, found at once and without mistakes."""
    if (derivative := result_of(tidy_up(differentiate(expression, x)))) is None:
        raise MathsError("it cannot be differentiated")
    return derivative


@method(concept="differentiation", written=partial(Call, "derivative"))
def differentiate(expression: Term, x: Sym) -> Term | None:
    """Differentiate term by term."""
    return term_by_term(lambda term: differentiate(term, x), expression, x)


@method("differentiate", concept="differentiating powers")
def differentiate_a_constant(expression: Term, x: Sym) -> Term | None:
    """A constant does not change, so its derivative is zero."""
    return None if factors(expression, x).powers else ZERO


_CUBIC = "Differentiate y = 4x³ - 5x + 2 with respect to x."
_CUBIC_KEY = "12x² - 5"


@misconception(differentiate_a_constant, (_CUBIC, "12x² - 3"), key=_CUBIC_KEY, odds=0.25, family=ONE_PART_ONLY)
def keeps_the_constant_when_differentiating(expression: Term, x: Sym) -> Term:
    """Leaves a constant term as it is when differentiating.

    Reteach: sketch y = 2, and ask for its gradient.
    """
    return expression


@method("differentiate", concept="differentiating powers")
def differentiate_a_power(expression: Term, x: Sym) -> Term:
    """Multiply by the power, then take one from the power."""
    coefficient, power = single_power(expression, x)
    return tidied(coefficient * power * x ** (power - 1))


@misconception(differentiate_a_power, (_CUBIC, "12x³ - 5x"), key=_CUBIC_KEY, odds=0.25, family=ONE_PART_ONLY)
def does_not_lower_the_power(expression: Term, x: Sym) -> Term:
    """Multiplies by the power, but does not take one from it.

    Reteach: say both steps aloud for every term: multiply, then lower.
    """
    return tidied(expression * single_power(expression, x)[1])


@misconception(differentiate_a_power, (_CUBIC, "4x² - 5"), key=_CUBIC_KEY, odds=0.25, family=ONE_PART_ONLY)
def does_not_multiply_by_the_power(expression: Term, x: Sym) -> Term:
    """Takes one from the power, but does not multiply by the old power.

    Reteach: check with y = x², whose gradient at x = 3 is 6 and not 3.
    """
    return tidied(expression / x)


@misconception(differentiate_a_power, (_CUBIC, "12x² - 5x"), key=_CUBIC_KEY, odds=0.5, family=ONE_PART_ONLY)
def keeps_the_letter_of_a_linear_term(expression: Term, x: Sym) -> Term | None:
    """Leaves a term such as 5x as it is when differentiating.

    Reteach: write 5x as 5x¹, and follow the same two steps.
    """
    return expression if single_power(expression, x)[1] == 1 else None


@misconception(differentiate_a_power, (_CUBIC, "x⁴ - 5x²/2"), key=_CUBIC_KEY, odds=0.12, family=REVERSED)
def integrates_instead_of_differentiating(expression: Term, x: Sym) -> Term:
    """Raises the power and divides by it, as if integrating.

    Reteach: a cubic's gradient is a quadratic, so differentiating lowers the power.
    """
    return tidied(expression * x / (single_power(expression, x)[1] + 1))


_RECIPROCAL = "Differentiate y = 5/x³."


@misconception(differentiate_a_power, (_RECIPROCAL, "-15/x²"), key="-15/x⁴", odds=0.5, family=SIGNS)
def lowers_a_negative_power_towards_zero(expression: Term, x: Sym) -> Term | None:
    """Takes one from a negative power by moving it towards zero.

    Reteach: find -3 - 1 on a number line.
    """
    power = single_power(expression, x)[1]
    return tidied(expression * power * x) if power < 0 else None


@misconception(differentiate_a_power, (_RECIPROCAL, "5/(3x²)"), key="-15/x⁴", odds=0.3, family=ONE_PART_ONLY)
def differentiates_the_denominator_where_it_stands(expression: Term, x: Sym) -> Term | None:
    """Differentiates a power in the denominator without first writing it as a negative power.

    Reteach: rewrite every term as a multiple of a power of x before starting.
    """
    power = single_power(expression, x)[1]
    return tidied(expression * x / -power) if power < 0 else None


class Composite(NamedTuple):
    """A multiple of a function of `inner`. `outer` is that function, and `slope` is its derivative at `inner`."""

    coefficient: Term
    outer: Term
    inner: Term
    slope: Term


def _composite(expression: Term, x: Sym) -> Composite:
    match factors(expression, x):
        case coefficient, [(base, exponent)] if not depends_on(base, x):
            power = base**exponent
            return Composite(coefficient, power, exponent, power if base == E else power * Call("ln", base))
        case coefficient, [(base, exponent)] if exponent != ONE and not depends_on(exponent, x):
            return Composite(coefficient, base**exponent, base, exponent * base ** (exponent - 1))
        case coefficient, [(Call(head=name, parts=(inner, *base)) as call, exponent)] if exponent == ONE:
            if name in ("ln", "log") and inner.head == "abs":
                inner = inner.parts[0]
            if name == "log":
                return Composite(coefficient, call, inner, Frac(1, inner * Call("ln", base[0] if base else 10)))
            if name in _DERIVATIVES:
                return Composite(coefficient, call, inner, _DERIVATIVES[name](inner))
    raise MathsError("it is not a function of a function")


def _with_slope(composite: Composite, slope: Term, x: Sym) -> Term:
    """The chain rule, with this as the derivative of the outer function."""
    outer = tidied(composite.coefficient * slope)
    return outer if composite.inner == x else outer * differentiate(composite.inner, x)


@method("differentiate", concept="standard derivatives")
def differentiate_a_standard_function(expression: Term, x: Sym) -> Term | None:
    """Recall the standard derivative."""
    composite = _composite(expression, x)
    return _with_slope(composite, composite.slope, x) if composite.inner == x else None


@method("differentiate", concept="the chain rule")
def chain_rule(expression: Term, x: Sym) -> Term:
    """Differentiate the outer function, and multiply by the derivative of the inner one."""
    composite = _composite(expression, x)
    return _with_slope(composite, composite.slope, x)


_FUNCTION_RULES = (differentiate_a_standard_function, chain_rule)
_BRACKET, _BRACKET_KEY = "Differentiate y = (3x + 1)⁴.", "12(3x + 1)³"


@misconception(chain_rule, (_BRACKET, "4(3x + 1)³"), key=_BRACKET_KEY, odds=0.7, family=ONE_PART_ONLY)
def forgets_the_inner_derivative(expression: Term, x: Sym) -> Term:
    """Differentiates the outer function, and does not multiply by the derivative of the inner one.

    Reteach: name the inner function u, and write dy/du × du/dx.
    """
    composite = _composite(expression, x)
    return tidied(composite.coefficient * composite.slope)


@misconception(chain_rule, (_BRACKET, "4(3x + 1)³/3"), key=_BRACKET_KEY, odds=0.2, family=BORROWED_PROCEDURE)
def divides_by_the_inner_derivative(expression: Term, x: Sym) -> Term:
    """Divides by the derivative of the inner function, as if integrating.

    Reteach: an inner function that changes three times as fast makes the whole change three times as fast.
    """
    composite = _composite(expression, x)
    return Frac(tidied(composite.coefficient * composite.slope), differentiate(composite.inner, x))


@misconception(_FUNCTION_RULES, (_BRACKET, "3(3x + 1)⁴"), key=_BRACKET_KEY, odds=0.15, family=ONE_PART_ONLY)
def leaves_the_outer_function_as_it_is(expression: Term, x: Sym) -> Term:
    """Leaves the outer function unchanged, as if it were a power of e.

    Reteach: only a power of e is its own derivative.
    """
    composite = _composite(expression, x)
    return _with_slope(composite, composite.outer, x)


@misconception(_FUNCTION_RULES, ("Differentiate y = 3 cos x.", "3 sin x"), key="-3 sin x", odds=0.5, family=SIGNS)
def gives_a_trigonometric_derivative_the_wrong_sign(expression: Term, x: Sym) -> Term | None:
    """Puts the minus sign on the wrong one of the trigonometric derivatives.

    Reteach: sketch the curve, and see whether it rises or falls just after zero.
    """
    composite = _composite(expression, x)
    is_trigonometric = composite.outer.head in _DERIVATIVES and composite.outer.head != "ln"
    return _with_slope(composite, -composite.slope, x) if is_trigonometric else None


@misconception(
    _FUNCTION_RULES, ("Differentiate y = 5e^x.", "5xe^(x - 1)"), key="5e^x", odds=0.35, family=BORROWED_PROCEDURE
)
def uses_the_power_rule_on_an_exponential(expression: Term, x: Sym) -> Term | None:
    """Brings down the exponent of an exponential and lowers it, as if the base were the variable.

    Reteach: ask where the x is. The power rule needs it in the base.
    """
    match factors(expression, x):
        case coefficient, [(base, exponent)] if depends_on(exponent, x):
            return tidied(coefficient * exponent * base ** (exponent - 1))
    return None


@misconception(_FUNCTION_RULES, ("Differentiate y = 4 ln x.", "1/x"), key="4/x", odds=0.15, family=ONE_PART_ONLY)
def drops_the_constant_multiple(expression: Term, x: Sym) -> Term:
    """Loses the number in front of a function when differentiating it.

    Reteach: a curve that is four times as tall is four times as steep.
    """
    composite = _composite(expression, x)
    return _with_slope(composite._replace(coefficient=ONE), composite.slope, x)
