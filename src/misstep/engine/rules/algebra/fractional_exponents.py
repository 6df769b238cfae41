"""Products, quotients and powers of letters with fractional exponents."""

from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from misstep.engine.radicals import in_exponent_form, product_of, single_term
from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.families import (
    ONE_PART_ONLY,
    WRONG_OPERATION,
)
from misstep.maths import value
from misstep.maths.terms import Add, Div, Frac, Mul, Pow, Sub, Term, each_changed, letters

TOPIC = "radical expressions"


@method(concept="fractional exponents", quoting=True, written=as_given)
def combine_exponents(expression: Term) -> Term:
    """Add exponents to multiply, subtract them to divide, and multiply them to raise to a power."""
    return in_exponent_form(expression)


def _exponents(term: Term) -> tuple[Fraction, dict[Term, Fraction]]:
    powers, coefficient = single_term(term)
    return coefficient, dict(powers)


def _with_another_law(node: Term, place: int) -> Term | None:
    """A product, quotient or power of powers, with its exponents combined in one of two wrong ways."""
    if isinstance(node, Pow) and node.left.parts and letters(node.left):
        number, powers = _exponents(node.left)
        outer = value(node.right)
        raised = {base: exponent * outer if place else exponent + outer for base, exponent in powers.items()}
        return (Mul(number, outer) if place and number != 1 else Pow(number, outer)) * product_of(1, raised)
    if not isinstance(node, Mul | Div | Frac):
        return None
    (a, first), (b, second) = map(_exponents, node.parts)
    laws = (Mul, Sub) if isinstance(node, Mul) else (Div, Add)
    shared = {base: value(laws[place](first[base], second[base])) for base in first.keys() & second.keys()}
    rest = {base: exponent for base, exponent in second.items() if base not in shared}
    return node.with_parts(product_of(a, first | shared), product_of(b, rest)) if shared else None


@misconception(
    combine_exponents, ("Simplify (16x^(1/3))^(3/4)", "8x^(13/12)"), key="8x^(1/4)", odds=0.7, family=WRONG_OPERATION
)
def mixes_up_the_laws_of_fractional_exponents(expression: Term) -> Iterator[Term]:
    """Uses the wrong law of exponents, or multiplies a coefficient by the exponent.

    Reteach: try the same step with small whole exponents, written out as products.
    """
    for place in (0, 1):
        yield from map(in_exponent_form, each_changed(expression, partial(_with_another_law, place=place)))


@misconception(
    combine_exponents, ("Simplify (16x^(1/3))^(3/4)", "16x^(1/4)"), key="8x^(1/4)", odds=0.4, family=ONE_PART_ONLY
)
def raises_only_the_letters(expression: Term) -> Iterator[Term]:
    """Applies a fractional exponent to the letters in a bracket, and not to the number.

    Reteach: every factor in the bracket takes the exponent.
    """

    def unraised(node: Term) -> Term | None:
        if not isinstance(node, Pow) or not letters(node.left):
            return None
        number, powers = _exponents(node.left)
        return number * product_of(1, powers) ** node.right

    return map(in_exponent_form, each_changed(expression, unraised))
