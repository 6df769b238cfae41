"""Exact algebra on expressions with roots, powers, e, logarithms and trigonometric functions.

SymPy only puts terms into a standard form here. Its solvers are not used, because they can run for ever.
"""

import operator
from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache, reduce
from typing import Any, NamedTuple

from misstep.engine.polynomials import ONE, tidy, total
from misstep.maths import MathsError, TooLarge, value
from misstep.maths import terms as t
from misstep.maths.functions import FUNCTIONS
from misstep.maths.terms import Sym, Term, letters
from misstep.maths.values import EULERS_NUMBER, numeric_value, simplest

MAX_NODES = 300
MAX_NUMBER = 10**12
MAX_EXPONENT = 200
MAX_EXPANDED_TERMS = 200
MAX_DEGREE = 6

# SymPy would rewrite these, since it knows only natural logarithms and allows complex numbers.
_LEFT_AS_WRITTEN = ("ln", "log", "abs")
_SYMPY_NAMES = {name.replace("arc", "a"): name for name in FUNCTIONS if name not in _LEFT_AS_WRITTEN}


class Factors(NamedTuple):
    """A product, as the part that is free of some letter, and the base and exponent of each other factor."""

    coefficient: Term
    powers: tuple[tuple[Term, Term], ...]


def depends_on(term: Term, letter: Sym) -> bool:
    return letter in letters(term)


def variables(term: Term) -> list[Sym]:
    """A term's letters, apart from Euler's number."""
    return [letter for letter in letters(term) if letter != t.E]


def at(term: Term, letter: Sym, amount: Term) -> Term:
    """The term with an amount in place of a letter. Nothing is worked out."""
    return term.rewrite(lambda node: amount if node == letter else node)


def real_value(term: Term) -> Fraction:
    """The value of a term with no variables. Raises `MathsError` if it has none."""
    return simplest(value(term, {t.E.name: EULERS_NUMBER}))


@lru_cache(maxsize=1 << 12)
def tidied(term: Term) -> Term:
    """An expression with its like terms and factors combined. A sum is multiplied out if that makes it no longer."""
    return _term(_expression(term).replace(lambda node: node.is_Add, _expanded_if_shorter))


@lru_cache(maxsize=1 << 10)
def expanded(term: Term) -> Term:
    """An expression with its brackets multiplied out."""
    return _term(_expanded(_expression(term)))


@lru_cache(maxsize=1 << 10)
def single_fraction(term: Term) -> Term:
    """An expression over one denominator, with the common factors cancelled."""
    from sympy import factor_terms

    top, bottom = (_expanded(part) for part in _expression(term).as_numer_denom())
    if all(map(_is_a_small_polynomial, (top, bottom))):
        top, bottom = (top / bottom).cancel().as_numer_denom()
        return _term(top / bottom) if bottom.is_number else t.Frac(_term(top), _term(bottom))
    return _term(factor_terms(top) / factor_terms(bottom))


@lru_cache(maxsize=1 << 12)
def factors(term: Term, letter: Sym) -> Factors:
    coefficient, rest = _expression(term).as_independent(_expression(letter), as_Add=False)
    powers = (factor.as_base_exp() for factor in rest.as_ordered_factors() if factor != 1)
    return Factors(_term(coefficient), tuple((_term(base), _term(exponent)) for base, exponent in powers))


def top_and_bottom(term: Term) -> tuple[Term, Term]:
    """The numerator and the denominator of an expression, with nothing cancelled that is not written alike."""
    top, bottom = _expression(term).as_numer_denom()
    return _term(top), _term(bottom)


@lru_cache(maxsize=1 << 10)
def real_roots(term: Term, letter: Sym) -> tuple[Term, ...]:
    """Where an expression's numerator is zero, in order. Raises `MathsError` unless school methods find every root."""
    from sympy import Mul, exp, factor_terms, sqrt

    unknown, roots = _expression(letter), set()
    numerator = factor_terms(_expanded(_expression(term).as_numer_denom()[0]))
    numerator = _expanded(Mul(*(factor for factor in Mul.make_args(numerator) if factor.func != exp)))
    polynomial = numerator.as_poly(unknown)
    if polynomial is None or not 0 <= polynomial.degree() <= MAX_DEGREE:
        raise MathsError("it is not a polynomial of low degree")
    is_rational = all(coefficient.is_Rational for coefficient in polynomial.coeffs())
    for factor, _ in polynomial.factor_list()[1] if is_rational else [(polynomial, 1)]:
        match factor.all_coeffs():
            case [a, b]:
                roots.add(-b / a)
            case [a, b, c] if (discriminant := real_value(_term(b**2 - 4 * a * c))) >= 0:
                roots |= {
                    (-b + sign * sqrt(b**2 - 4 * a * c)) / (2 * a) for sign in (1, -1) if discriminant or sign > 0
                }
            case [_, _, _, _, *_]:
                raise MathsError("it has a factor of degree three or more")
    return tuple(sorted(map(_term, roots), key=lambda root: (numeric_value(root) or 0, repr(root))))


def _is_a_small_polynomial(expression: Any) -> bool:
    symbols = expression.free_symbols
    polynomial = expression.as_poly(*symbols) if symbols else None
    return bool(expression.is_Rational or (polynomial is not None and polynomial.total_degree() <= 2 * MAX_DEGREE))


def _expanded(expression: Any) -> Any:
    if _most_terms(expression) > MAX_EXPANDED_TERMS:
        raise TooLarge("it is too long to multiply out")
    return expression.expand(power_exp=False, log=False)


def _expanded_if_shorter(expression: Any) -> Any:
    if _most_terms(expression) > MAX_EXPANDED_TERMS:
        return expression
    return min(_expanded(expression), expression, key=lambda form: form.count_ops())


def _most_terms(expression: Any) -> int:
    """An upper bound on how many terms multiplying out gives."""
    sizes = [_most_terms(part) for part in expression.args]
    if expression.is_Pow and expression.exp.is_Rational:
        return int(min(sizes[0], MAX_EXPANDED_TERMS + 1) ** max(abs(int(expression.exp)), 1))
    return sum(sizes) if expression.is_Add else reduce(int.__mul__, sizes, 1)


@lru_cache(maxsize=1 << 12)
def _expression(term: Term) -> Any:
    """A term for SymPy. Raises `MathsError` if it is not an expression, or if some part of it has no real value."""
    import sympy

    if sum(1 for _ in term.walk()) > MAX_NODES:
        raise TooLarge("it is too long to simplify")
    if not variables(term):
        amount = real_value(term)
        if abs(amount) > MAX_NUMBER:
            raise TooLarge("a number in it is too large to simplify")
        if amount.denominator <= MAX_NUMBER:
            return sympy.Rational(amount.numerator, amount.denominator)
    if isinstance(term, Sym):
        return {t.PI: sympy.pi, t.E: sympy.E}.get(term) or sympy.Symbol(term.name)
    parts = [_expression(part) for part in term.parts]
    if term.head in _LEFT_AS_WRITTEN and 0 < len(parts) <= 1 + (term.head == "log"):
        return sympy.Function(f"written_{term.head}")(*parts)
    if term.head in FUNCTIONS and len(parts) == 1:
        return getattr(sympy, term.head.replace("arc", "a"))(*parts)
    if term.head == "degrees" and len(parts) == 1:
        return parts[0] * sympy.pi / 180
    if isinstance(term, t.Neg):
        return -parts[0]
    if term.head not in _OPERATIONS or len(parts) != 2:
        raise MathsError(f"{term.head} is not part of an expression")
    return _OPERATIONS[term.head](*parts)


def _power(base: Any, exponent: Any) -> Any:
    numbers = [atom for atom in exponent.atoms() if atom.is_Rational]
    if any(abs(number) > MAX_EXPONENT or (exponent.is_Rational and number.q > MAX_EXPONENT) for number in numbers):
        raise TooLarge("a power in it is too large to simplify")
    # Letters stand for positive numbers, so √(x³) is x^(3/2). SymPy is not told so, because it would then try to
    # find the sign of every sum, which can take minutes.
    powers = [factor.as_base_exp() for factor in base.as_ordered_factors()]
    if all(inner.is_Symbol or (inner.is_number and inner.is_positive) for inner, _ in powers):
        return reduce(operator.mul, (inner ** (power * exponent) for inner, power in powers))
    return base**exponent


def _quotient(top: Any, bottom: Any) -> Any:
    if bottom == 0:
        raise MathsError("it divides by zero")
    return top / bottom


_OPERATIONS: dict[str, Callable[[Any, Any], Any]] = {
    t.Add.HEAD: operator.add,
    t.Sub.HEAD: operator.sub,
    t.Mul.HEAD: operator.mul,
    t.Div.HEAD: _quotient,
    t.Frac.HEAD: _quotient,
    t.Pow.HEAD: _power,
    t.Index.HEAD: _power,
    t.Root.HEAD: lambda radicand, degree: _power(radicand, _quotient(1, degree)),
}


def _term(expression: Any) -> Term:
    """One of SymPy's expressions, written as it would be in school."""
    import sympy

    if expression.is_Rational:
        return t.as_term(Fraction(int(expression.p), int(expression.q)))
    if expression.is_Symbol:
        return Sym(expression.name)
    if expression in (sympy.pi, sympy.E):
        return t.PI if expression == sympy.pi else t.E
    if expression.is_Add:
        addends = expression.as_ordered_terms()
        if len(addends) == 2:  # 4 - x reads better than -x + 4.
            addends.sort(key=lambda addend: addend.could_extract_minus_sign())
        return tidy(total(map(_term, addends)))
    if expression.is_Mul or expression.is_Pow or expression.func == sympy.exp:
        return _product(expression)
    name = expression.func.__name__
    if name not in _SYMPY_NAMES and not name.startswith("written_"):
        raise MathsError("it has no real value")
    return t.Call(_SYMPY_NAMES.get(name) or name.removeprefix("written_"), *map(_term, expression.args))


def _product(expression: Any) -> Term:
    coefficient, rest = expression.as_coeff_Mul()
    if not coefficient.is_Rational:
        raise MathsError("it has no real value")
    above: list[Term] = [t.Whole(abs(int(coefficient.p)))]
    below: list[Term] = [t.Whole(int(coefficient.q))]
    for factor in rest.as_ordered_factors():
        base, exponent = factor.args if factor.is_Pow else factor.as_base_exp()
        is_below = exponent.is_Rational and exponent < 0
        (below if is_below else above).append(_raised(_term(base), _term(-exponent if is_below else exponent)))
    top, bottom = (reduce(t.Mul, [part for part in side if part != ONE] or [ONE]) for side in (above, below))
    size = top if bottom == ONE else t.Frac(top, bottom)
    return -size if coefficient < 0 else size


def _raised(base: Term, exponent: Term) -> Term:
    if exponent in (t.Frac(1, 2), t.Frac(1, 3)) and base != t.E:
        return t.Root(base, exponent.parts[1])
    return base if exponent == ONE else base**exponent
