"""When the form of an answer matters: 6/8 is a right answer to 1/4 + 1/2, and a wrong one to "Simplify 6/8".

Each form is a set of flaws that it rules out. A response may have no flaw that the key is free of, so a form which
the key itself does not have asks nothing.
"""

import math
from collections.abc import Callable, Collection, Iterator
from functools import reduce
from itertools import combinations

from misstep.maths import Term, fingerprint, number
from misstep.maths import terms as t
from misstep.maths.functions import FUNCTIONS
from misstep.maths.values import is_rational
from misstep.maths.whole_numbers import gcd
from misstep.problems.instruction import Form

LARGEST_TRIAL_FACTOR = 1_000

Check = Callable[[Term, Term], bool]
"""Given a response and the key, which are equal in value, says whether the response is in the form asked for."""


def is_in_form(response: Term, key: Term, forms: Collection[Form]) -> bool:
    if isinstance(key, t.Items | t.Either | t.Set | t.Point):  # Only the kinds of number in a list can matter.
        return Form.EXACT not in forms or _is_exact(response) >= _is_exact(key)
    return all(check(response, key) for form in forms for check in _CHECKS.get(form, ()))


def is_worked_out(term: Term) -> bool:
    """Whether a term is a number as one would give it, with no arithmetic left to do."""
    if isinstance(term, t.Neg | t.Percent):
        return is_worked_out(term.parts[0])
    if isinstance(term, t.Frac | t.Mixed):
        return all(isinstance(part, t.Num) or t.is_number(part) for part in term.parts)
    return isinstance(term, t.Num | t.Remainder) or term.head == "recurring" or power_of_ten(term) is not None


def is_a_product(term: Term) -> bool:
    """Whether a term is factorised, at least in part."""
    return not isinstance(term, t.Add | t.Sub | t.Frac) and _has_brackets(term)


def _free_of(flaw: Callable[[Term], bool]) -> Check:
    return lambda response, key: flaw(key) or not flaw(response)


def _no_more(count: Callable[[Term], object]) -> Check:
    return lambda response, key: count(response) <= count(key)  # type: ignore[operator]


def _addends(term: Term) -> list[Term]:
    return [*_addends(term.left), *_addends(term.right)] if isinstance(term, t.Add | t.Sub) else [term]


def _factors(term: Term) -> list[Term]:
    if isinstance(term, t.Neg):
        return _factors(term.operand)
    return [*_factors(term.left), *_factors(term.right)] if isinstance(term, t.Mul) else [term]


def _sides(term: Term) -> Iterator[Term]:
    """The parts of a statement or a ratio that are each an expression."""
    if isinstance(term, t.Rel | t.Both):
        for part in term.parts:
            yield from _sides(part)
    else:
        yield term


def _has_a_common_factor(term: Term) -> bool:
    """Whether a fraction or a ratio in the term can be cancelled by a number."""
    for node in term.walk():
        if isinstance(node, t.Frac | t.Ratio | t.Div):
            contents = [_content(part) for part in node.parts]
            if gcd(*contents) > 1 or (not isinstance(node, t.Ratio) and node.parts[1] == t.Whole(1)):
                return True
            if any(not isinstance(part, t.Whole) and is_rational(part) for part in node.parts):
                return True
    return False


def _has_an_improper_part(term: Term) -> bool:
    """Whether a mixed number's fraction still holds a whole, as in 6 11/6."""
    return any(isinstance(node, t.Mixed) and (number(node.fraction) or 0) >= 1 for node in term.walk())


def _content(term: Term) -> int:
    """The largest whole number that is written as a factor of every addend."""
    return reduce(
        gcd,
        (math.prod(abs(f.digits) for f in _factors(addend) if isinstance(f, t.Whole)) for addend in _addends(term)),
    )


def _has_like_terms(term: Term) -> bool:
    return any(
        _is_a_simple_multiple(first, second)
        for node in term.walk()
        if isinstance(node, t.Add | t.Sub)
        for first, second in combinations(_addends(node)[:20], 2)
    )


def _is_a_simple_multiple(first: Term, second: Term) -> bool:
    quotient = fingerprint(first / second)
    return getattr(quotient, "denominator", math.inf) < 10**9


def _has_an_undone_product(term: Term) -> bool:
    """Whether two numbers, two roots or two powers of one letter are still to be multiplied, or a power to be taken."""
    for node in term.walk():
        if isinstance(node, t.Mul) and power_of_ten(node) is None:
            bases = [_base_of(factor) for factor in _factors(node)]
            if any(bases.count(base) > 1 for base in bases if not isinstance(base, t.Add | t.Sub)):
                return True
        if isinstance(node, t.Pow) and isinstance(node.left, t.Pow | t.Mul | t.Root):
            return True
    return False


def _base_of(factor: Term) -> object:
    if isinstance(factor, t.Root) and not t.letters(factor):
        return "root"
    return "number" if t.is_number(factor) else factor.left if isinstance(factor, t.Pow | t.Index) else factor


def _has_a_square_under_a_root(term: Term) -> bool:
    return any(
        node.radicand.digits % factor**2 == 0
        for node in term.walk()
        if isinstance(node, t.Root) and isinstance(node.radicand, t.Whole) and node.degree == t.Whole(2)
        for factor in range(2, min(math.isqrt(abs(node.radicand.digits)), LARGEST_TRIAL_FACTOR) + 1)
    )


def _has_a_root_below(term: Term) -> bool:
    denominators = (node.parts[1] for node in term.walk() if isinstance(node, t.Frac | t.Div))
    return any(isinstance(node, t.Root) or node == t.I for bottom in denominators for node in bottom.walk())


def _has_brackets(term: Term) -> bool:
    return any(
        isinstance(node, t.Mul | t.Pow | t.Neg)
        and any(isinstance(part, t.Add | t.Sub) for part in node.parts[: 1 if isinstance(node, t.Pow) else 2])
        for node in term.walk()
    )


def _has_brackets_in_a_sum(term: Term) -> bool:
    return any(isinstance(side, t.Add | t.Sub) and _has_brackets(side) for side in _sides(term))


def _has_a_negative_power(term: Term) -> bool:
    return any(isinstance(node, t.Pow | t.Index) and (number(node.right) or 0) < 0 for node in term.walk())


def _degree(term: Term) -> float:
    match term:
        case t.Sym():
            return len(t.letters(term))
        case t.Mul(left, right):
            return _degree(left) + _degree(right)
        case t.Pow(base, t.Whole(power)):
            return _degree(base) * abs(power)
    return max(map(_degree, term.parts), default=0)


def _degree_below(term: Term) -> float:
    """How much of its letters stands in a term's denominators. Cancelling a common factor lowers it."""
    inverses = (node for node in term.walk() if isinstance(node, t.Pow) and (number(node.right) or 0) < 0)
    bottoms = (node.parts[1] for node in term.walk() if isinstance(node, t.Frac | t.Div))
    return max(map(_degree, [*bottoms, *inverses]), default=0)


def _function_count(term: Term) -> int:
    return sum(node.head in FUNCTIONS for node in term.walk())


def _is_exact(term: Term) -> bool:
    return not any(isinstance(node, t.Dec) for node in term.walk())


def power_of_ten(term: Term) -> Term | None:
    """The exponent of a number such as 4.5 × 10³, or of a bare power of ten."""
    match term:
        case t.Mul(t.Num(), t.Pow(t.Whole(10), t.Whole() as exponent) | t.Index(t.Whole(10), t.Whole() as exponent)):
            return exponent
        case t.Pow(t.Whole(10), t.Whole() as exponent):
            return exponent
    return None


def _is_the_same_kind(response: Term, key: Term) -> bool:
    def kind(term: Term) -> str:
        if isinstance(term, t.Neg):
            return kind(term.operand)
        return "decimal" if isinstance(term, t.Num) or term.head == "recurring" else term.head

    return kind(response) == kind(key) or not is_worked_out(key)


def _is_no_decimal_for_a_fraction(response: Term, key: Term) -> bool:
    return not (isinstance(key, t.Frac | t.Mixed) and t.is_number(key) and isinstance(response, t.Dec | t.Percent))


def _has_the_same_powers(response: Term, key: Term) -> bool:
    def exponents(term: Term) -> list[object]:
        return sorted((fingerprint(node.right) for node in term.walk() if isinstance(node, t.Pow | t.Index)), key=repr)

    return exponents(response) == exponents(key) or bool(t.letters(key)) or not exponents(key)


def _is_in_standard_form(response: Term, key: Term) -> bool:
    return power_of_ten(response) == power_of_ten(key) or (power_of_ten(key) is None and not is_worked_out(key))


def _is_as_factorised(response: Term, key: Term) -> bool:
    return _factor_count(response) >= _factor_count(key) or not is_a_product(key)


def _factor_count(term: Term) -> tuple[int, int]:
    """How many factors with letters a product has, and the size of its coefficient."""
    count, coefficient = 0, 1
    for factor in _factors(term):
        base, power = (factor.left, number(factor.right)) if isinstance(factor, t.Pow | t.Index) else (factor, 1)
        count += int(power or 1) * bool(t.letters(base))
        coefficient *= abs(factor.digits) if isinstance(factor, t.Whole) else 1
    return count, coefficient


def _has_the_same_primes(response: Term, key: Term) -> bool:
    def bases(term: Term) -> set[Term]:
        return {factor.left if isinstance(factor, t.Pow | t.Index) else factor for factor in _factors(term)}

    return bases(response) == bases(key) or not isinstance(key, t.Mul | t.Pow | t.Index)


def _letter_count(term: Term) -> int:
    return sum(isinstance(node, t.Sym) for node in term.walk())


def _is_one_term(response: Term, key: Term) -> bool:
    return len(_addends(response)) == 1 or len(_addends(key)) > 1


def _has_as_many_places(response: Term, key: Term) -> bool:
    if isinstance(key, t.Percent) and isinstance(response, t.Percent):
        return _has_as_many_places(response.rate, key.rate)
    return not isinstance(key, t.Dec) or (isinstance(response, t.Num) and response.places >= key.places)


def _has_the_same_numbers(response: Term, key: Term) -> bool:
    is_pair = isinstance(key, t.Ratio | t.Frac)
    return not is_pair or list(map(fingerprint, response.parts)) == list(map(fingerprint, key.parts))


_CHECKS: dict[Form, tuple[Check, ...]] = {
    Form.SIMPLEST: (
        *map(_free_of, (_has_a_common_factor, _has_like_terms, _has_an_undone_product, _has_a_square_under_a_root)),
        *map(_free_of, (_has_a_root_below, _has_brackets_in_a_sum, _has_an_improper_part)),
        _no_more(_degree_below),
        _no_more(_function_count),
        _is_no_decimal_for_a_fraction,
    ),
    Form.KIND_OF_NUMBER: (_is_the_same_kind, _free_of(_has_an_improper_part)),
    Form.STANDARD_FORM: (_is_in_standard_form,),
    Form.INDEX_FORM: (_has_the_same_powers, _free_of(_has_a_negative_power), _free_of(_has_an_undone_product)),
    Form.FACTORISED: (_is_as_factorised,),
    Form.PRIME_FACTORS: (_has_the_same_primes,),
    Form.EXPANDED: (_free_of(_has_brackets), _free_of(_has_an_undone_product)),
    Form.COMPLETED_SQUARE: (_no_more(_letter_count),),
    Form.SINGLE_FRACTION: (_is_one_term, _no_more(_function_count)),
    Form.RATIONALISED: (_free_of(_has_a_root_below),),
    Form.ROUNDED: (_has_as_many_places,),
    Form.SUBJECT: (_free_of(lambda term: isinstance(term, t.Rel)),),
    Form.REMAINDER: (lambda response, key: isinstance(response, t.Remainder) >= isinstance(key, t.Remainder),),
    Form.SAME_NUMBERS: (_has_the_same_numbers,),
}
