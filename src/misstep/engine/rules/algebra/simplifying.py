"""Simplifying an expression, by handing each part to the method for its kind."""

from misstep.engine.polynomials import addends, is_collected, monomial, total
from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.algebra.collecting import collect
from misstep.engine.rules.algebra.expanding import times
from misstep.engine.rules.algebra.powers_of_expressions import raise_to
from misstep.engine.rules.families import PRIORITY, STOPS_EARLY
from misstep.engine.tree import worked_rightly
from misstep.maths import value
from misstep.maths.terms import (
    Add,
    Call,
    Div,
    Frac,
    Mul,
    Neg,
    Pow,
    Root,
    Sub,
    Sym,
    Term,
    Whole,
    Word,
    is_number,
    letters,
)


def _is_a_sum_of_fractions(expression: Add | Sub) -> bool:
    """Whether one of the two operands is a fraction, and some term of the sum is a quotient with a letter in it."""
    unsigned = (addend.operand if isinstance(addend, Neg) else addend for addend in addends(expression))
    has_algebraic_quotient = any(isinstance(term, Frac | Div) and letters(term) for term in unsigned)
    is_a_longer_sum = any(
        isinstance(node, Frac) and letters(node.bottom) for node in expression.left.walk()
    ) and isinstance(expression.left, Add | Sub)
    return (
        has_algebraic_quotient
        and not is_a_longer_sum
        and any(isinstance(operand, Frac) for operand in expression.parts)
    )


@method(concept="simplifying expressions", minor=True, quoting=True, written=as_given)
def simplify(expression: Term) -> Term | None:
    """Simplify from the inside out."""
    if not any(isinstance(node, Sym) for node in expression.walk()) or monomial(expression):
        return expression
    match expression:
        case Add(left, right) | Sub(left, right) if _is_a_sum_of_fractions(expression):
            return Call("add_algebraic_fractions", left, right if isinstance(expression, Add) else -right)
        case Add() | Sub() if is_collected(expression):
            return expression
        case Add() | Sub():
            return collect(total(map(simplify, addends(expression))))
        case Neg(operand):
            return times(-1, simplify(operand))
        case Mul(Frac(a, b), Frac(c, d)) | Div(Frac(a, b), Frac(d, c)):
            return Call("multiply_algebraic_fractions", Frac(a, b), Frac(c, d))
        case Mul(left, right):
            return times(simplify(left), simplify(right))
        case Pow(base, exponent) if is_number(exponent):
            return raise_to(simplify(base), exponent)
        case Root(radicand, degree) if monomial(radicand):
            return raise_to(radicand, Frac(1, degree))
        case Div(top, bottom) | Frac(top, bottom):
            return Call("cancel", simplify(top), simplify(bottom))
    return None


def simplify_if_algebraic(expression: Term) -> Term:
    """The task of simplifying an expression that has letters. Arithmetic needs no such task, and is left as it is."""
    return simplify(expression) if letters(expression) else expression


def simplified(expression: Term) -> Term:
    """An expression simplified at once and without mistakes, for a rule that needs to see its coefficients."""
    return worked_rightly(simplify(expression)).term


@method(concept="simplifying expressions", minor=True, quoting=True, written=as_given)
def if_possible(task: Term) -> Term:
    """See that it can be done."""
    return task


@misconception(if_possible, ("Factorise, if possible: x² - 9", "Does not factorise"), odds=0.35, family=STOPS_EARLY)
def sees_nothing_to_do(task: Term) -> Term:
    """Does not recognise that the expression can be simplified or factorised.

    Reteach: go through a checklist, starting with common factors.
    """
    return Word("Does not factorise" if task.head == "factorise" else "Does not simplify")


@misconception(simplify, ("Expand and simplify 7 + 2(x + 3)", "9x + 27"), odds=0.3, family=PRIORITY)
def collects_before_expanding(expression: Add | Sub) -> Term | None:
    """Combines the numbers in front of a bracket before multiplying it out.

    Reteach: underline the bracket with its factor. They are one term.
    """
    match expression.parts:
        case Whole() as first, Mul(Whole() as factor, Add() | Sub() as bracket):
            return times(value(expression.with_parts(first, factor)), simplify(bracket))
    return None
