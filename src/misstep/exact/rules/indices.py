"""Index laws, prime factors and standard form."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import reduce

from misstep.exact.handbook import Op, as_given, method, misconception
from misstep.exact.rules.factors_and_multiples import prime_factors_of
from misstep.exact.rules.families import (
    BORROWED_PROCEDURE,
    CONFUSED_TERMS,
    OFF_BY_ONE,
    PLACE_VALUE,
    REVERSED,
    SEPARATE_PARTS,
    SIGNS,
    STOPS_EARLY,
    WRONG_OPERATION,
)
from misstep.exact.rules.rounding import TEN, magnitude
from misstep.maths import value
from misstep.maths.terms import Div, Frac, Index, Mul, Num, Operand, Pow, Root, Term, Whole, as_decimal, is_number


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
        return _over_one(op, a, b)
    return Index(a.left, a.right + b.right if isinstance(op(a, b), Mul) else a.right - b.right)


def _over_one(op: Op, a: Index, b: Index) -> Term | None:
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


def _factorised(factors: list[int], *, swapped: bool = False) -> Term:
    """A product that stays as it is written."""
    powers: list[Term] = [
        Index(*pair[:: -1 if swapped and pair[1] > 1 else 1]) for pair in sorted(Counter(factors).items())
    ]
    return reduce(Mul, powers)


@method(concept="prime factors", cues="prime_factors")
def prime_factors(number: int) -> Term | None:
    """Divide by primes until 1 is left."""
    return _factorised(prime_factors_of(number)) if number > 3 else None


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


def is_standard_form(term: Term) -> bool:
    """Whether a term is a number times a power of ten."""
    match term:
        case Mul(Num(), Pow(Whole(10), Whole()) | Index(Whole(10), Whole())):
            return True
    return False


def _scientific(digits: Operand, exponent: Operand) -> Term:
    return Mul(as_decimal(digits) if isinstance(digits, Fraction) else digits, Index(10, exponent))


@method(concept="standard form", cues="standard_form", quoting=True, written=as_given)
def standard_form(number: Fraction) -> Term:
    """Put the point after the first significant digit, and count the places that it moved."""
    return _scientific(number / TEN ** magnitude(number), magnitude(number))


@misconception(standard_form, ("Write 0.0042 in standard form", "4.2 × 10^3"), odds=0.45, family=SIGNS)
def gives_the_exponent_the_wrong_sign(number: Fraction) -> Term:
    """Gives the power of ten the wrong sign.

    Reteach: a number less than one has a negative exponent.
    """
    return _scientific(number / TEN ** magnitude(number), -magnitude(number))


@misconception(standard_form, ("Write 42000 in standard form", "4.2 × 10^3"), odds=0.6, family=OFF_BY_ONE)
def counts_zeros_for_the_exponent(number: Fraction) -> Iterator[Term]:
    """Counts the zeros, or all the digits, instead of the places moved.

    Reteach: multiply back to check.
    """
    shown, power = as_decimal(number), magnitude(number)
    if isinstance(shown, Num):
        digits = str(abs(shown.digits))
        counts = (len(digits) - len(digits.rstrip("0")), power + 1) if power > 0 else (power + 1, -shown.places)
        yield from (_scientific(number / TEN**power, count) for count in counts if count)


@misconception(standard_form, ("Write 42000 in standard form", "42 × 10^3"), odds=0.3, family=STOPS_EARLY)
def leaves_the_first_part_too_large(number: Fraction) -> Term:
    """Leaves the first part outside the range from 1 to 10.

    Reteach: standard form has exactly one digit before the point.
    """
    return _scientific(number / TEN ** (magnitude(number) - 1), magnitude(number) - 1)


@method(concept="standard form", cues="ordinary", quoting=True, written=as_given)
def ordinary_number(number: Mul) -> Term | None:
    """Move the digits as many places as the exponent says."""
    return as_decimal(value(number)) if is_standard_form(number) else None


@misconception(ordinary_number, ("Write 4.2 × 10^3 as an ordinary number", "42000"), odds=0.7, family=PLACE_VALUE)
def writes_as_many_zeros_as_the_exponent(number: Mul) -> Iterator[Term]:
    """Writes in as many zeros as the exponent says.

    Reteach: the exponent counts places moved, and some of them already hold digits.
    """
    places = number.left.places if isinstance(number.left, Num) else 0
    large = value(number.right) > 1
    yield from (as_decimal(value(number) * scale) for scale in (TEN**places if large and places else 1 / TEN, TEN))


@misconception(ordinary_number, ("Write 4.2 × 10^-3 as an ordinary number", "4200"), odds=0.25, family=SIGNS)
def moves_the_point_the_wrong_way(number: Mul) -> Term:
    """Moves the digits the wrong way for the exponent's sign.

    Reteach: decide first whether the number is large or small.
    """
    return as_decimal(value(number.left / number.right))


@method(concept="standard form", minor=True, quoting=True)
def calculate_in_standard_form(calculation: Term) -> Term:
    """Calculate, and write the result in standard form."""
    return standard_form(as_decimal(value(calculation)))


@misconception(
    calculate_in_standard_form,
    ("Work out (2 × 10^3) × (4 × 10^5) in standard form", "8 × 10^15"),
    odds=0.6,
    family=WRONG_OPERATION,
)
def treats_exponents_like_the_first_parts(calculation: Term) -> Term | None:
    """Does the same operation to the exponents as to the first parts.

    Reteach: deal with the powers of ten on their own, by the index laws.
    """
    if len(calculation.parts) != 2 or not all(map(is_standard_form, calculation.parts)):
        return None
    (a, first), (b, second) = (part.parts for part in calculation.parts)
    digits, exponent = (value(calculation.with_parts(*pair)) for pair in ((a, b), (first.parts[1], second.parts[1])))
    return _scientific(digits, exponent) if exponent.denominator == 1 else None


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


@misconception(standard_form, ("Write 704000 in standard form", "704 × 10^3"), odds=0.25, family=STOPS_EARLY)
def only_strips_the_zeros(number: Fraction) -> Term | None:
    """Writes all the digits as a whole number, times a power of ten.

    Reteach: the first part must be at least 1 and less than 10.
    """
    shown = as_decimal(number)
    digits = int(str(shown.digits).rstrip("0")) if isinstance(shown, Num) else 0
    return _scientific(digits, magnitude(number / digits)) if abs(digits) > 9 else None


@misconception(standard_form, ("Write 340 × 10^5 in standard form", "3.4 × 10^3"), odds=0.6, family=REVERSED)
def adjusts_the_exponent_the_wrong_way(number: Mul) -> Iterator[Term]:
    """Moves the point, and then changes the exponent the wrong way or not at all.

    Reteach: if one factor gets ten times smaller, the other must get ten times larger.
    """
    moved, exponent = magnitude(value(number.left)), magnitude(value(number.right))
    yield from (_scientific(value(number.left) / TEN**moved, each) for each in (exponent - moved, exponent))


@misconception(
    calculate_in_standard_form,
    ("Work out (4 × 10^5) + (3 × 10^4) in standard form", "7 × 10^5"),
    odds=0.4,
    family=SEPARATE_PARTS,
)
def works_the_two_halves_separately(calculation: Term) -> Iterator[Term]:
    """Combines the first parts, and then keeps one power, uses the wrong index law or does not adjust.

    Reteach: write each number out in full to check.
    """
    if len(calculation.parts) == 2 and all(map(is_standard_form, calculation.parts)):
        (a, first), (b, second) = (part.parts for part in calculation.parts)
        m, n = magnitude(value(first)), magnitude(value(second))
        digits = value(calculation.with_parts(a, b))
        yield from (
            _scientific(digits, each)
            for each in ((m + n, m - n) if isinstance(calculation, Mul | Div | Frac) else (max(m, n),))
        )
