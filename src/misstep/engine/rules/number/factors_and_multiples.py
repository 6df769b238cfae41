"""Factors, multiples and primes, and the operations that have names of their own."""

import math
from collections.abc import Iterator
from functools import reduce
from itertools import count

from misstep.engine.notes import calculated_fraction, is_taking_notes, note_a_step, noted
from misstep.engine.registry import Number, Op, as_given, as_listed, head_of, method, misconception
from misstep.engine.rules.digits import digits_of
from misstep.engine.rules.families import CONFUSED_TERMS, OFF_BY_ONE, PLACE_VALUE, REMAINDERS, SIGNS, STOPS_EARLY
from misstep.engine.rules.number.order_of_operations import work_out
from misstep.maths import TooLarge, value
from misstep.maths.terms import Dec, Frac, Items, Mul, Num, Sub, Term, Whole, as_term
from misstep.maths.whole_numbers import gcd, lcm

MAX_FACTORISED = 10**10
MOST_LISTED = 500
"""Working lists the factors of numbers up to this size."""


def prime_factors_of(number: int) -> list[int]:
    """The prime factors with their repeats, smallest first."""
    if number > MAX_FACTORISED:
        raise TooLarge(f"it asks for the factors of a number past {MAX_FACTORISED:,}")
    primes, divisor = [], 2
    while divisor * divisor <= number:
        if number % divisor:
            divisor += 1
        else:
            primes.append(divisor)
            number //= divisor
    return [*primes, number] if number > 1 else primes


def factors_of(number: int) -> list[int]:
    """The positive factors, smallest first."""
    factors = {1}
    for prime in prime_factors_of(abs(int(number))):
        factors |= {factor * prime for factor in factors}
    return sorted(factors)


@method(concept="common factors and multiples", written=as_listed)
def highest_common_factor(*numbers: int) -> int | None:
    """Take the largest number that is a factor of each."""
    if len(numbers) < 2:
        return None
    for number in numbers if is_taking_notes() and 0 < min(numbers) <= max(numbers) <= MOST_LISTED else ():
        note_a_step(Items(*factors_of(number)), "List the factors of {}", number)
    return gcd(*numbers)


@method(concept="common factors and multiples", written=as_listed)
def lowest_common_multiple(*numbers: int) -> int | None:
    """Take the smallest number that is a multiple of each."""
    if len(numbers) < 2:
        return None
    lowest = lcm(*numbers)
    for number in numbers if is_taking_notes() and 0 < lowest <= 15 * min(numbers) else ():
        note_a_step(_times_table(number, 1, max(lowest // number, 3)), "List the multiples of {}", number)
    return lowest


_COMMON = (highest_common_factor, lowest_common_multiple)


@misconception(_COMMON, ("Find the highest common factor of 12 and 18", "36"), odds=0.5, family=CONFUSED_TERMS)
def swaps_factors_and_multiples(*numbers: int) -> Iterator[int]:
    """Confuses factors with multiples.

    Reteach: factors fit inside a number, and multiples are its times table.
    """
    yield noted(gcd(*numbers), "Found the highest common factor instead")
    yield noted(lcm(*numbers), "Found the lowest common multiple instead")


@misconception(
    highest_common_factor, ("Find the highest common factor of 12 and 18", "3"), odds=0.6, family=STOPS_EARLY
)
def gives_a_lower_common_factor(*numbers: int) -> list[int]:
    """Stops at a common factor that is not the highest.

    Reteach: list the factors in pairs, so that none is missed.
    """
    smaller = factors_of(gcd(*numbers))[1:-1]
    return smaller[-1:] + smaller[:1]


@misconception(lowest_common_multiple, ("Find the lowest common multiple of 4 and 6", "24"), odds=0.7)
def multiplies_for_a_common_multiple(*numbers: int) -> int:
    """Takes the product as the lowest common multiple.

    Reteach: list the multiples of the larger number until the smaller divides one.
    """
    return noted(math.prod(numbers), by=reduce(Mul, map(as_term, numbers)))


@method(concept="factors")
def count_factors(number: int) -> int | None:
    """List the factors in pairs, and count them."""
    return noted(len(factors_of(number)), by=Items(*factors_of(number))) if number > 1 else None


@method(concept="factors", written=as_given)
def list_factors(number: int) -> Term | None:
    """List the factors in pairs."""
    return Items(*factors_of(number)) if number > 1 else None


@misconception(
    (count_factors, list_factors), ("How many factors does 12 have?", "4"), key="6", odds=0.6, family=OFF_BY_ONE
)
def forgets_one_and_the_number(op: Op, number: int) -> Iterator[Term]:
    """Leaves out 1, the number itself, or both.

    Reteach: every list of factor pairs starts with 1 and the number.
    """
    factors = factors_of(number)
    for kept in filter(None, (factors[1:-1], factors[1:], factors[:-1])):
        yield noted(as_term(len(kept)), by=Items(*kept)) if head_of(op) == count_factors.name else Items(*kept)


@method(concept="primes")
def next_prime(number: int) -> int:
    """Try each number in turn for a factor."""
    return next(candidate for candidate in count(max(number, 1) + 1) if len(prime_factors_of(candidate)) == 1)


@misconception(next_prime, ("What is the next prime after 23?", "25"), odds=0.8, family=CONFUSED_TERMS)
def takes_odd_numbers_as_prime(number: int) -> Iterator[int]:
    """Takes an odd number to be prime.

    Reteach: test for 3, 5 and 7 as well as for 2.
    """
    first = number + 1 + number % 2
    yield from (first, first + 2)


@method("modulo", concept="modular arithmetic")
def modulo(number: int, modulus: int) -> int | None:
    """Find what is left above the multiple below."""
    if modulus <= 0:
        return None
    return noted(
        number % modulus, "Take away the multiple of {} below it", modulus, by=Sub(number, number - number % modulus)
    )


@method(concept="modular arithmetic", quoting=True)
def remainder_of(division: Term) -> Term | None:
    """Divide, and keep what is left."""
    return modulo(*division.parts) if division.head in ("÷", "/") else None


@method(concept="modular arithmetic")
def remainder_when(number: int, modulus: int) -> Term:
    """Divide, and keep what is left."""
    return modulo(number, modulus)


@misconception(modulo, ("Work out 23 mod 5", "4"), odds=0.4, family=REMAINDERS)
def gives_the_quotient(number: int, modulus: int) -> int:
    """Gives the quotient instead of the remainder.

    Reteach: go round a clock with that many hours, and see where you stop.
    """
    return abs(number) // modulus


@misconception(modulo, ("Work out 23 mod 5", "2"), odds=0.25, family=SIGNS)
def counts_to_the_next_multiple(number: int, modulus: int) -> int:
    """Counts up to the next multiple instead of from the last, or ignores a minus sign.

    Reteach: write the number as a multiple plus something.
    """
    return -number % modulus


@method(concept="reciprocals", written=as_given)
def reciprocal(number: Number) -> Term:
    """Find what multiplies it to make 1."""
    return calculated_fraction(1 / number, "Divide 1 by the number")


@misconception(reciprocal, ("What is the reciprocal of 4?", "-4"), odds=0.4, family=CONFUSED_TERMS)
def takes_the_opposite_for_the_reciprocal(number: Number) -> Term:
    """Changes the sign instead of inverting.

    Reteach: a number times its reciprocal is 1.
    """
    return -number


@misconception(reciprocal, ("What is the reciprocal of 4?", "-1/4"), odds=0.5, family=SIGNS)
def negates_the_reciprocal(number: Number) -> Term:
    """Inverts, and changes the sign as well.

    Reteach: a number times its reciprocal is positive 1, so their signs match.
    """
    return as_term(-1 / value(number))


@method(concept="multiples")
def nth_multiple(position: int, multiple: int) -> Term:
    """Count that far along the times table."""
    return work_out(as_term(position) * multiple)


@method(concept="common factors and multiples")
def lowest_common_denominator(*fractions: Frac) -> Term:
    """Find the lowest common multiple of the denominators."""
    return lowest_common_multiple(*(fraction.bottom for fraction in fractions))


@misconception(reciprocal, ("What is the reciprocal of 0.2?", "1/2"), key="5", odds=0.3, family=PLACE_VALUE)
def moves_the_point_for_a_reciprocal(number: Num) -> Iterator[Term]:
    """Moves the digits across the point, or writes them under 1 without their point.

    Reteach: a number times its reciprocal must be 1.
    """
    if number.places:
        yield from (Whole(number.digits), Frac(1, number.digits))
    else:
        yield Dec(number.digits, len(digits_of(number)))


@method(concept="multiples")
def first_multiples(many: int, multiple: int) -> Term | None:
    """Count up in steps of the number, starting from the number."""
    return _times_table(multiple, 1, many) if 1 < many < 11 else None


def _times_table(number: int, start: int, many: int) -> Term:
    return Items(*(number * times for times in range(start, start + many)))


@misconception(
    first_multiples,
    ("What are the first 4 multiples of 6?", "12, 18, 24, 30"),
    key="6, 12, 18, 24",
    odds=0.7,
    family=OFF_BY_ONE,
)
def leaves_a_number_out_of_its_multiples(many: int, multiple: int) -> Term:
    """Starts a list of multiples from twice the number.

    Reteach: the multiples are the times table, which starts at one times.
    """
    return _times_table(multiple, 2, many)


@misconception(
    (first_multiples, list_factors),
    ("List the factors of 18", "18, 36, 54, 72"),
    key="1, 2, 3, 6, 9, 18",
    odds=0.6,
    family=CONFUSED_TERMS,
)
def lists_multiples_for_factors(*numbers: int) -> Iterator[Term]:
    """Lists a number's multiples when its factors are asked for, or the other way about.

    Reteach: factors are few and no larger. Multiples go on for ever.
    """
    yield Items(*factors_of(numbers[-1])) if len(numbers) > 1 else _times_table(numbers[-1], 1, 4)


@method(concept="factors")
def sum_of_factors(number: int) -> Term:
    """List the factors, and add them."""
    return add_up(list_factors(number))


@method(concept="factors", minor=True)
def add_up(listed: Items) -> int:
    """Add them."""
    return sum(int(value(item)) for item in listed.parts)
