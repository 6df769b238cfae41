"""Differentiating by the product rule and the quotient rule."""

from misstep.engine.exact import factors
from misstep.engine.polynomials import is_negative
from misstep.engine.registry import method, misconception
from misstep.engine.rules.calculus.differentiation import differentiate, product_of
from misstep.engine.rules.families import BORROWED_PROCEDURE, ONE_PART_ONLY, REVERSED, WRONG_OPERATION
from misstep.maths import MathsError
from misstep.maths.terms import Frac, Sym, Term, is_number

TOPIC = "differentiation"


def _top_and_bottom(expression: Term, x: Sym) -> tuple[Term, Term]:
    coefficient, powers = factors(expression, x)
    below = [(base, -exponent) for base, exponent in powers if is_number(exponent) and is_negative(exponent)]
    above = [(base, exponent) for base, exponent in powers if (base, -exponent) not in below]
    if not above or not below:
        raise MathsError("it is not a quotient")
    return product_of(above, coefficient), product_of(below)


@method("differentiate", concept="the quotient rule")
def quotient_rule(expression: Term, x: Sym) -> Term:
    """Use the quotient rule, (vu′ − uv′)/v²."""
    u, v = _top_and_bottom(expression, x)
    return Frac(v * differentiate(u, x) - u * differentiate(v, x), v**2)


_QUOTIENT, _QUOTIENT_KEY = "Differentiate y = (2x + 1)/(x + 3).", "5/(x + 3)²"


@misconception(quotient_rule, (_QUOTIENT, "-5/(x + 3)²"), key=_QUOTIENT_KEY, odds=0.5, family=REVERSED)
def reverses_the_quotient_rule(expression: Term, x: Sym) -> Term:
    """Subtracts the wrong way round in the quotient rule.

    Reteach: the top is differentiated first. Check the order on x/1.
    """
    u, v = _top_and_bottom(expression, x)
    return Frac(u * differentiate(v, x) - v * differentiate(u, x), v**2)


@misconception(quotient_rule, (_QUOTIENT, "(4x + 7)/(x + 3)²"), key=_QUOTIENT_KEY, odds=0.3, family=BORROWED_PROCEDURE)
def adds_in_the_quotient_rule(expression: Term, x: Sym) -> Term:
    """Adds the two products in the quotient rule, as in the product rule.

    Reteach: a growing denominator makes a fraction smaller, so its term is taken away.
    """
    u, v = _top_and_bottom(expression, x)
    return Frac(v * differentiate(u, x) + u * differentiate(v, x), v**2)


@misconception(quotient_rule, (_QUOTIENT, "2"), key=_QUOTIENT_KEY, odds=0.35, family=WRONG_OPERATION)
def divides_the_derivatives(expression: Term, x: Sym) -> Term:
    """Differentiates the top and the bottom of a fraction separately.

    Reteach: try it on x³/x, which is x².
    """
    u, v = _top_and_bottom(expression, x)
    return Frac(differentiate(u, x), differentiate(v, x))


def _two_factors(expression: Term, x: Sym) -> tuple[Term, Term]:
    coefficient, powers = factors(expression, x)
    if len(powers) < 2:
        raise MathsError("it is not a product")
    return product_of(powers[:1], coefficient), product_of(powers[1:])


@method("differentiate", concept="the product rule")
def product_rule(expression: Term, x: Sym) -> Term:
    """Use the product rule, u′v + uv′."""
    u, v = _two_factors(expression, x)
    return differentiate(u, x) * v + u * differentiate(v, x)


_PRODUCT, _PRODUCT_KEY = "Differentiate y = x² sin x.", "2x sin x + x² cos x"


@misconception(product_rule, (_PRODUCT, "2x cos x"), key=_PRODUCT_KEY, odds=0.7, family=WRONG_OPERATION)
def multiplies_the_derivatives(expression: Term, x: Sym) -> Term:
    """Differentiates each factor of a product, and multiplies the results.

    Reteach: try it on x × x, which is x².
    """
    u, v = _two_factors(expression, x)
    return differentiate(u, x) * differentiate(v, x)


@misconception(product_rule, (_PRODUCT, "2x sin x"), key=_PRODUCT_KEY, odds=0.3, family=ONE_PART_ONLY)
def differentiates_one_factor_only(expression: Term, x: Sym) -> tuple[Term, Term]:
    """Differentiates one factor of a product, and treats the other as a constant.

    Reteach: list u, v, u′ and v′ before using the rule.
    """
    u, v = _two_factors(expression, x)
    return differentiate(u, x) * v, u * differentiate(v, x)


@misconception(product_rule, (_PRODUCT, "2x sin x - x² cos x"), key=_PRODUCT_KEY, odds=0.2, family=BORROWED_PROCEDURE)
def subtracts_in_the_product_rule(expression: Term, x: Sym) -> Term:
    """Subtracts the two terms of the product rule, as in the quotient rule.

    Reteach: a rectangle's area grows by a strip along each side, and both are added.
    """
    u, v = _two_factors(expression, x)
    return differentiate(u, x) * v - u * differentiate(v, x)
