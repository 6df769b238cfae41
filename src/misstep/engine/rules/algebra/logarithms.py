"""Logarithms: their values and their laws."""

from collections.abc import Callable
from fractions import Fraction
from functools import reduce
from typing import NamedTuple

from misstep.engine.exact import real_value, tidied
from misstep.engine.notes import noted
from misstep.engine.polynomials import ONE, addends, is_negative, total
from misstep.engine.registry import as_given, method, misconception
from misstep.engine.rules.families import CONFUSED_TERMS, INVERTING, ONE_PART_ONLY, REVERSED, SIGNS, WRONG_OPERATION
from misstep.maths import MathsError
from misstep.maths.terms import Call, Div, E, Frac, Mul, Neg, Pow, Rel, Root, Term, Whole, is_number

TEN = Whole(10)
CONCEPT = "laws of logarithms"


def is_logarithm(term: Term) -> bool:
    return (term.head, len(term.parts)) in (("ln", 1), ("log", 1), ("log", 2))


def argument_and_base(term: Term) -> tuple[Term, Term]:
    """Raises `MathsError` for a term that is no logarithm."""
    if not is_logarithm(term):
        raise MathsError("it is not a logarithm")
    argument, *base = term.parts
    return argument, base[0] if base else E if term.head == "ln" else TEN


def logarithm(argument: Term, base: Term) -> Term:
    """A logarithm as it is usually written: ln for base e, and with no base for ten."""
    return Call("ln", argument) if base == E else Call("log", argument) if base == TEN else Call("log", argument, base)


def _of(log: Term, argument: Term) -> Term:
    """The same kind of logarithm, of another argument."""
    return log.with_parts(argument, *log.parts[1:])


@method(concept="evaluating logarithms", written=as_given)
def evaluate_logarithm(log: Call) -> Term | None:
    """Find the power of the base that gives the number."""
    argument, base = argument_and_base(log)
    exponent = tidied(logarithm(argument, base))
    if not is_number(exponent):
        return None
    return noted(
        exponent, "Find the power of {} that gives {}. Here {}", base, argument, Rel(base**exponent, "=", argument)
    )


_VALUE = "Evaluate log₂ 32."


@misconception(evaluate_logarithm, (_VALUE, "16"), key="5", odds=0.5, family=WRONG_OPERATION)
def divides_by_the_base_for_a_logarithm(log: Call) -> Term:
    """Divides the number by the base to find its logarithm.

    Reteach: read log₂ 32 as "2 to what power is 32?"
    """
    return noted(tidied(Frac(*argument_and_base(log))), by=Div(*argument_and_base(log)))


@misconception(evaluate_logarithm, (_VALUE, "1/5"), key="5", odds=0.3, family=REVERSED)
def swaps_the_base_and_the_number(log: Call) -> Term:
    """Finds the power of the number that gives the base.

    Reteach: the base of the logarithm is the base of the power.
    """
    return tidied(Frac(1, log))


@misconception(evaluate_logarithm, (_VALUE, "32"), key="5", odds=0.15, family=CONFUSED_TERMS)
def gives_the_power_for_its_exponent(log: Call) -> Term:
    """Gives the number itself, and not the exponent that produces it.

    Reteach: a logarithm is an exponent.
    """
    return tidied(log.parts[0])


@misconception(evaluate_logarithm, ("Evaluate log₃(1/9).", "2"), key="-2", odds=0.5, family=SIGNS)
def loses_the_sign_of_a_logarithm(log: Call) -> Fraction:
    """Gives a positive logarithm for a number below one.

    Reteach: carry the powers of the base down past 1, and watch the exponent pass 0.
    """
    return abs(real_value(log))


@method(concept=CONCEPT, quoting=True, written=as_given)
def expand_logarithm(log: Call) -> Term | None:
    """The logarithm of a product is the sum of the logarithms."""
    product = argument_and_base(log)[0]
    return _expanded(log, product.left) + _expanded(log, product.right) if isinstance(product, Mul) else None


@method("expand_logarithm", concept=CONCEPT)
def expand_a_quotient(log: Call) -> Term | None:
    """The logarithm of a quotient is the difference of the logarithms."""
    quotient = argument_and_base(log)[0]
    if not isinstance(quotient, Frac | Div):
        return None
    return _expanded(log, quotient.parts[0]) - _expanded(log, quotient.parts[1])


def _base_and_exponent(power: Term) -> tuple[Term, Term]:
    if not isinstance(power, Pow | Root):
        raise MathsError("it is not a power")
    return power.parts[0], Frac(1, power.degree) if isinstance(power, Root) else power.right


@method("expand_logarithm", concept=CONCEPT)
def expand_a_power(log: Call) -> Term:
    """The exponent comes to the front as a multiplier."""
    base, exponent = _base_and_exponent(argument_and_base(log)[0])
    return exponent * _expanded(log, base)


def _expanded(log: Term, argument: Term) -> Term:
    can_go_further = isinstance(argument, Mul | Frac | Div | Pow | Root)
    return expand_logarithm(_of(log, argument)) if can_go_further else _of(log, argument)


_EXPAND, _EXPAND_KEY = "Expand ln(5x³).", "ln 5 + 3 ln x"


@misconception(
    (expand_logarithm, expand_a_quotient), (_EXPAND, "3 ln(5) ln(x)"), key=_EXPAND_KEY, odds=0.5, family=WRONG_OPERATION
)
def keeps_the_operation_between_logarithms(log: Call) -> Term:
    """Multiplies the logarithms for a product, or divides them for a quotient.

    Reteach: test it on log(10 × 100).
    """
    return log.parts[0].with_parts(*(_expanded(log, part) for part in log.parts[0].parts))


@misconception(
    (expand_logarithm, expand_a_quotient), (_EXPAND, "ln 5 - 3 ln x"), key=_EXPAND_KEY, odds=0.2, family=SIGNS
)
def swaps_the_product_and_quotient_laws(log: Call) -> Term:
    """Subtracts logarithms for a product, or adds them for a quotient.

    Reteach: logarithms are exponents, and follow the laws of indices.
    """
    first, second = (_expanded(log, part) for part in log.parts[0].parts)
    return first - second if isinstance(log.parts[0], Mul) else first + second


@misconception(expand_logarithm, (_EXPAND, "3 ln 5 + 3 ln x"), key=_EXPAND_KEY, odds=0.35, family=ONE_PART_ONLY)
def takes_one_factors_exponent_for_all(log: Call) -> Term:
    """Brings one factor's exponent to the front of the whole logarithm.

    Reteach: split the product first, and only then move each exponent.
    """
    first, last = log.parts[0].parts
    base, exponent = _base_and_exponent(last)
    return exponent * _expanded(log, first * base)


@misconception(expand_logarithm, ("Expand log(7x).", "7 log x"), key="log 7 + log x", odds=0.2, family=CONFUSED_TERMS)
def brings_a_factor_to_the_front(log: Call) -> Term | None:
    """Brings a factor to the front of a logarithm, as if it were an exponent.

    Reteach: compare log(2 × 100) with 2 log 100.
    """
    factor, rest = log.parts[0].parts
    return factor * _expanded(log, rest) if is_number(factor) else None


@misconception(expand_a_quotient, ("Expand ln(x/y).", "ln y - ln x"), key="ln x - ln y", odds=0.2, family=REVERSED)
def subtracts_logarithms_the_wrong_way(log: Call) -> Term:
    """Takes the logarithm of the top from the logarithm of the bottom.

    Reteach: test it on log(1000/10).
    """
    top, bottom = log.parts[0].parts
    return _expanded(log, bottom) - _expanded(log, top)


@misconception(expand_a_power, (_EXPAND, "ln 5 + (ln x)³"), key=_EXPAND_KEY, odds=0.35, family=CONFUSED_TERMS)
def raises_the_logarithm_to_the_power(log: Call) -> Term:
    """Moves the exponent from the number onto its logarithm.

    Reteach: write x³ as x × x × x, and use the product law.
    """
    base, exponent = _base_and_exponent(log.parts[0])
    return _expanded(log, base) ** exponent


@misconception(expand_a_power, (_EXPAND, "ln 5 + ln(x)/3"), key=_EXPAND_KEY, odds=0.15, family=INVERTING)
def divides_by_the_exponent_of_a_logarithm(log: Call) -> Term:
    """Divides a logarithm by the exponent, and so confuses a power with a root.

    Reteach: write any root as a fractional power first.
    """
    base, exponent = _base_and_exponent(log.parts[0])
    return Frac(_expanded(log, base), exponent)


@misconception(expand_a_power, (_EXPAND, "ln 5 + ln(3x)"), key=_EXPAND_KEY, odds=0.15, family=WRONG_OPERATION)
def brings_the_exponent_down_inside(log: Call) -> Term:
    """Brings the exponent down as a multiplier, but leaves it inside the logarithm.

    Reteach: test it on log(10³).
    """
    base, exponent = _base_and_exponent(log.parts[0])
    return _of(log, exponent * base)


class Multiple(NamedTuple):
    """One term of a sum of logarithms, such as -3 log x."""

    is_subtracted: bool
    size: Term
    log: Term


def _multiple(term: Term) -> Multiple:
    is_subtracted = is_negative(term)
    match -term if is_subtracted else term:
        case Mul(size, log) if is_logarithm(log):
            return Multiple(is_subtracted, size, log)
        case Frac(log, Whole() as divisor) if is_logarithm(log):
            return Multiple(is_subtracted, Frac(1, divisor), log)
        case log if is_logarithm(log):
            return Multiple(is_subtracted, ONE, log)
    raise MathsError("it is not a multiple of a logarithm")


def _multiples(expression: Term) -> list[Multiple]:
    multiples = [_multiple(term) for term in addends(expression)]
    if len({argument_and_base(multiple.log)[1] for multiple in multiples}) > 1:
        raise MathsError("its logarithms have different bases")
    return multiples


def _condensed(multiples: list[Multiple], with_size: Callable[[Term, Term], Term] = Pow) -> Term:
    argument: Term = ONE
    for is_subtracted, size, log in multiples:
        argument = (Frac if is_subtracted else Mul)(argument, with_size(log.parts[0], size))
    return _of(multiples[0].log, tidied(argument))


@method(concept=CONCEPT, quoting=True, written=as_given)
def condense_logarithms(expression: Term) -> Term:
    """Make each multiplier an exponent, then multiply for a sum and divide for a difference."""
    return _condensed(_multiples(expression))


_CONDENSE, _CONDENSE_KEY = "Write 2 ln x - ln 3 as a single logarithm.", "ln(x²/3)"


@misconception(condense_logarithms, (_CONDENSE, "ln(x² - 3)"), key=_CONDENSE_KEY, odds=0.5, family=WRONG_OPERATION)
def adds_inside_the_logarithm(expression: Term) -> Term:
    """Adds or subtracts the numbers when their logarithms are added or subtracted.

    Reteach: compare log 10 + log 100 with log 110.
    """
    multiples = _multiples(expression)
    powers = (Neg(log.parts[0] ** size) if minus else log.parts[0] ** size for minus, size, log in multiples)
    return _of(multiples[0].log, tidied(total(powers)))


@misconception(condense_logarithms, (_CONDENSE, "ln(2x/3)"), key=_CONDENSE_KEY, odds=0.4, family=WRONG_OPERATION)
def takes_the_multiplier_inside_as_a_factor(expression: Term) -> Term:
    """Takes a multiplier inside a logarithm as a factor, and not as an exponent.

    Reteach: write 2 log x as log x + log x.
    """
    return _condensed(_multiples(expression), Mul)


@misconception(condense_logarithms, (_CONDENSE, "ln(3x²)"), key=_CONDENSE_KEY, odds=0.2, family=SIGNS)
def multiplies_for_a_difference_of_logarithms(expression: Term) -> Term:
    """Multiplies the numbers when their logarithms are subtracted.

    Reteach: put every term that has a minus sign in the denominator.
    """
    return _condensed([multiple._replace(is_subtracted=False) for multiple in _multiples(expression)])


@misconception(condense_logarithms, (_CONDENSE, "ln(x²)/ln 3"), key=_CONDENSE_KEY, odds=0.25, family=CONFUSED_TERMS)
def multiplies_or_divides_the_logarithms(expression: Term) -> Term:
    """Multiplies or divides the logarithms themselves, and not the numbers inside them.

    Reteach: the result of combining is one logarithm, so "log" is written once.
    """
    first, *others = _multiples(expression)
    for_one = [(Frac if other.is_subtracted else Mul, other._replace(is_subtracted=False)) for other in others]
    return reduce(lambda result, pair: pair[0](result, _condensed([pair[1]])), for_one, _condensed([first]))
