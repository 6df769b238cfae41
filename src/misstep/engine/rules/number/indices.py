"""Index laws and prime factors."""

from collections import Counter
from collections.abc import Iterator
from functools import reduce

from misstep.engine.notes import noted
from misstep.engine.registry import Op, as_given, method, misconception
from misstep.engine.rules.families import (
    BORROWED_PROCEDURE,
    CONFUSED_TERMS,
    OFF_BY_ONE,
    REVERSED,
    STOPS_EARLY,
    WRONG_OPERATION,
)
from misstep.engine.rules.number.factors_and_multiples import prime_factors_of
from misstep.maths.terms import Div, Frac, Index, Mul, Pow, Root, Term, Whole, as_term, is_number


@method(concept="index laws", minor=True, quoting=True, written=as_given)
def single_power(calculation: Term) -> Term:
    """Keep each power as a power."""
    match calculation:
        case Pow(base, exponent):
            return Index(base, exponent) if is_number(base) or not base.parts else single_power(base) ** exponent
        case Mul(left, right) | Div(left, right) | Frac(left, right):
            return (Mul if isinstance(calculation, Mul) else Div)(single_power(left), single_power(right))
        case Root(radicand, degree):
            return single_power(radicand) ** Frac(1, degree)
    return Index(calculation, 1)


@method(Mul, Div, concept="index laws")
def combine_powers(op: Op, a: Index, b: Index) -> Term | None:
    """Add the exponents to multiply, and subtract them to divide."""
    if a.left != b.left:
        return _as_negative_power(op, a, b)
    if isinstance(op(a, b), Mul):
        return noted(Index(a.left, a.right + b.right), "To multiply, keep the base and add the powers")
    return noted(Index(a.left, a.right - b.right), "To divide, keep the base and subtract the powers")


def _as_negative_power(op: Op, a: Index, b: Index) -> Term | None:
    return Index(b.left, -b.right) if a.left == Whole(1) and isinstance(op(a, b), Div) else None


@misconception(combine_powers, ("Write 5^6 × 5^2 as a single power", "5^12"), odds=0.6, family=WRONG_OPERATION)
def applies_the_operation_to_the_exponents(op: Op, a: Index, b: Index) -> Term:
    """Multiplies or divides the exponents.

    Reteach: write the factors out, and count them.
    """
    return Index(a.left, op(a.right, b.right))


@misconception(combine_powers, ("Write 5^6 × 5^2 as a single power", "25^8"), odds=0.45, family=BORROWED_PROCEDURE)
def combines_the_bases_too(op: Op, a: Index, b: Index) -> Iterator[Term]:
    """Multiplies or divides the bases as well.

    Reteach: the factors are still fives. Only their number changes.
    """
    yield Index(op(a.left, b.left), a.right + b.right if isinstance(op(a, b), Mul) else a.right - b.right)
    yield Index(op(a.left, b.left), op(a.right, b.right))


@misconception(combine_powers, ("Write 5^6 ÷ 5^2 as a single power", "5^8"), odds=0.15, family=REVERSED)
def swaps_the_index_laws(op: Op, a: Index, b: Index) -> Term:
    """Adds the exponents to divide, or subtracts them to multiply.

    Reteach: write it as a fraction, and cancel factors.
    """
    return Index(a.left, a.right - b.right if isinstance(op(a, b), Mul) else a.right + b.right)


@method(Pow, concept="index laws")
def power_of_a_power(inner: Index, exponent: Term) -> Term:
    """Multiply the exponents."""
    return Index(inner.left, inner.right * exponent)


@misconception(power_of_a_power, ("Write (5^4)^3 as a single power", "5^7"), odds=0.7, family=BORROWED_PROCEDURE)
def adds_exponents_for_a_power_of_a_power(inner: Index, exponent: Term) -> Term:
    """Adds the exponents for a power of a power.

    Reteach: write the bracket out that many times.
    """
    return Index(inner.left, inner.right + exponent)


@misconception(power_of_a_power, ("Write (5^4)^3 as a single power", "5^64"), odds=0.25)
def raises_the_exponent_to_the_power(inner: Index, exponent: int) -> Iterator[Term]:
    """Raises the exponent, or the base as well, to the outer power.

    Reteach: three lots of four factors are twelve factors.
    """
    yield from (Index(inner.left, inner.right**exponent), Index(inner.left**exponent, inner.right * exponent))


def _factorised(factors: list[int]) -> Term:
    """The product of these factors in index form, which is not worked out any further."""
    powers: list[Term] = [Index(factor, count) for factor, count in sorted(Counter(factors).items())]
    return reduce(Mul, powers)


@method(concept="prime factors", written=as_given)
def prime_factors(number: int) -> Term | None:
    """Divide by primes until 1 is left."""
    if number <= 3:
        return None
    primes = prime_factors_of(number)
    return noted(_factorised(primes), by=reduce(Mul, map(as_term, primes)))


@misconception(prime_factors, ("Write 72 as a product of prime factors", "2^3 × 9"), odds=0.6, family=STOPS_EARLY)
def leaves_a_composite_factor(number: int) -> Iterator[Term]:
    """Stops while a factor can still be split.

    Reteach: ring a branch of the factor tree only when it is prime.
    """
    primes = prime_factors_of(number)
    if len(primes) > 2:
        yield from (
            _factorised([*primes[:-2], primes[-2] * primes[-1]]),
            _factorised([primes[0] * primes[1], *primes[2:]]),
        )


@misconception(prime_factors, ("Write 72 as a product of prime factors", "2 × 3"), odds=0.3, family=OFF_BY_ONE)
def lists_each_prime_once(number: int) -> Term:
    """Leaves out the repeats of a prime.

    Reteach: multiply the factors back together to check.
    """
    return _factorised(list(set(prime_factors_of(number))))


def _factors_in(product: Term) -> list[Term]:
    return [node for node in product.walk() if not node.parts]


@method(concept="index notation", quoting=True, written=as_given)
def count_the_factors(product: Mul) -> Term:
    """The exponent says how many times the base is written."""
    return Index(_factors_in(product)[0], len(_factors_in(product)))


@misconception(
    count_the_factors, ("Write 7 × 7 × 7 × 7 × 7 in index form", "5^7"), key="7^5", odds=1.5, family=CONFUSED_TERMS
)
def misreads_index_notation(product: Mul) -> Iterator[Term]:
    """Swaps the base with the exponent, multiplies them, or counts the signs.

    Reteach: say it aloud: five sevens, multiplied together.
    """
    base, many = _factors_in(product)[0], len(_factors_in(product))
    yield from (Index(many, base), base * many, Index(base, many - 1))
