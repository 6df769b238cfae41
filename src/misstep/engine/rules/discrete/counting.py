"""Permutations, combinations, the pigeonhole principle and number bases."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import reduce

from misstep.engine.notes import calculated, noted
from misstep.engine.registry import Op, as_given, head_of, method, misconception
from misstep.engine.rules.families import (
    CONFUSED_TERMS,
    OFF_BY_ONE,
    PLACE_VALUE,
    REVERSED,
    STOPS_EARLY,
    WRONG_OPERATION,
)
from misstep.maths import MathsError, value
from misstep.maths.terms import Call, Frac, Mul, Pow, Term, Whole, Word, as_term
from misstep.maths.values import MAX_FACTORIAL

_DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"


@method("factorial", concept="factorials", minor=True)
def factorial(n: int) -> int:
    """Multiply all the numbers up to it."""
    return int(value(Call("factorial", n)))


@misconception(factorial, ("Work out 5!", "15"), odds=0.2, family=WRONG_OPERATION)
def adds_instead_of_a_factorial(n: int) -> int:
    """Adds the numbers up to n instead of multiplying them.

    Reteach: each choice goes with every one of the next.
    """
    return n * (n + 1) // 2


@method(concept="permutations")
def arrangements(n: int) -> Term:
    """Each place has one choice fewer than the last."""
    return factorial(n)


@misconception(arrangements, ("In how many ways can 5 books be arranged?", "25"), key="120", odds=0.5)
def does_not_use_things_up(n: int) -> Iterator[Term]:
    """Allows every place the full number of choices.

    Reteach: fill the places one at a time, crossing off what is used.
    """
    yield from (Mul(n, n), Pow(n, n))


def _repeats(word: str) -> list[int]:
    return [count for count in Counter(word).values() if count > 1]


def _orders_over(word: str, divisors: list[Term]) -> Term:
    return factorial(len(word)) / reduce(Mul, divisors) if divisors else factorial(len(word))


@method(concept="permutations")
def arrange_letters(word: str) -> Term | None:
    """Arrange all the letters, and divide by the orders of each letter that is repeated."""
    return _orders_over(word, list(map(factorial, _repeats(word)))) if word.isalpha() else None


_BANANA = "How many arrangements are there of the letters of BANANA?"


@misconception(arrange_letters, (_BANANA, "720"), key="60", odds=0.7, family=STOPS_EARLY)
def takes_repeated_letters_as_different(word: str) -> Iterator[Term]:
    """Does not divide for the repeated letters, or divides for only one of them.

    Reteach: list the arrangements of AAB. Swapping the two As changes nothing.
    """
    yield factorial(len(word))
    if len(repeats := _repeats(word)) > 1:
        yield _orders_over(word, [factorial(max(repeats))])


@misconception(arrange_letters, (_BANANA, "120"), key="60", odds=0.5, family=WRONG_OPERATION)
def allows_for_repeated_letters_wrongly(word: str) -> Iterator[Term]:
    """Divides by the numbers of repeats or by the factorial of their total, or counts each letter only once.

    Reteach: three As can be swapped among themselves in 3! ways, whatever the other letters do.
    """
    if repeats := _repeats(word):
        if max(repeats) > 2:
            yield _orders_over(word, list(map(Whole, repeats)))
        if len(repeats) > 1:
            yield _orders_over(word, [factorial(sum(repeats))])
        yield factorial(len(set(word)))


def _check_choice(n: int, r: int) -> None:
    if not 0 <= r <= n <= MAX_FACTORIAL:
        raise MathsError("there are too few to choose from")


def _falling(n: int, r: int) -> Term:
    """The product of r numbers that count down from n, written out if it is short."""
    return reduce(Mul, map(as_term, range(n, n - r, -1))) if 0 < r <= 8 else factorial(n) / factorial(n - r)


@method(concept="permutations")
def permutations(n: int, r: int) -> int:
    """Multiply the choices for each place."""
    _check_choice(n, r)
    return noted(math.perm(n, r), by=_falling(n, r))


@method(concept="combinations")
def combinations(n: int, r: int) -> Term:
    """Count the ordered choices, and divide by the orders of each."""
    _check_choice(n, r)
    return noted(Whole(math.comb(n, r)), by=Frac(_falling(n, r), _falling(r, r)))


@method(concept="counting with repetition")
def strings(symbols: int, length: int) -> Term:
    """Every place has all the choices."""
    return Pow(symbols, length)


_COMMITTEE = "In how many ways can 3 people be chosen from 7?"


@misconception((permutations, combinations), (_COMMITTEE, "210"), key="35", odds=0.8, family=CONFUSED_TERMS)
def mistakes_whether_order_matters(n: int, r: int) -> Iterator[int]:
    """Confuses permutations with combinations.

    Reteach: ask whether swapping two of those chosen makes a different result.
    """
    yield noted(math.perm(n, r), "Counted each order separately", by=_falling(n, r))
    yield noted(math.comb(n, r), "Counted all the orders as one", by=Frac(_falling(n, r), _falling(r, r)))


@misconception((permutations, combinations, strings), (_COMMITTEE, "343"), key="35", odds=0.3, family=CONFUSED_TERMS)
def mistakes_whether_repeats_are_allowed(op: Op, n: int, r: int) -> Term | None:
    """Allows repeats where there are none, or the reverse.

    Reteach: ask whether the same thing can be picked again.
    """
    if head_of(op) != strings.name:
        return Pow(n, r)
    return Whole(math.perm(n, r)) if 0 < r <= n <= MAX_FACTORIAL else None


@misconception((permutations, combinations), (_COMMITTEE, "21"), key="35", odds=0.35, family=WRONG_OPERATION)
def multiplies_the_two_numbers(n: int, r: int) -> int:
    """Multiplies the number of things by the number chosen.

    Reteach: list a small case in full.
    """
    return noted(n * r, by=Mul(n, r))


@method(concept="the pigeonhole principle")
def enough_to_force(holes: int, wanted: int) -> Term | None:
    """Fill every hole to one short, then add one more."""
    return Mul(holes, wanted - 1) + 1 if min(holes, wanted) > 1 else None


@method(concept="the pigeonhole principle")
def fullest_hole(things: int, holes: int) -> Term | None:
    """Share as evenly as possible, and round up."""
    return Call("groups_needed", things, holes) if things > holes > 1 else None


_SOCKS = "A drawer has socks of 4 colours. How many must you take to be sure of 3 of one colour?"


@misconception(enough_to_force, (_SOCKS, "12"), key="9", odds=0.6, family=OFF_BY_ONE)
def fills_every_hole(holes: int, wanted: int) -> Iterator[Term]:
    """Fills every hole to the number wanted.

    Reteach: picture the worst luck. One hole reaching the number is enough.
    """
    return map(calculated, (Mul(holes, wanted), Mul(holes, wanted) + 1))


def _numeral(digits: str) -> Term:
    return Whole(int(digits)) if digits.isdigit() else Word(digits)


def _digits_in_base(number: int, base: int) -> str:
    if not (2 <= base <= len(_DIGITS) and 0 < number < 2**256):
        raise MathsError("it is not a number and a base")
    digits = ""
    while number:
        number, digit = divmod(number, base)
        digits = _DIGITS[digit] + digits
    return digits


@method(concept="number bases", written=as_given)
def to_base(number: int, number_base: int) -> Term | None:
    """Divide by the base again and again, and read the remainders from last to first."""
    return _numeral(_digits_in_base(number, number_base)) if number_base != 10 else None


@misconception(to_base, ("Write 13 in binary", "1011"), odds=0.6, family=REVERSED)
def reads_the_remainders_in_order(number: int, base: int) -> Term:
    """Writes the remainders in the order that they were found.

    Reteach: the first remainder is the ones digit.
    """
    return _numeral(_digits_in_base(number, base)[::-1])


@misconception(to_base, ("Write 43 in hexadecimal", "211"), key="2B", odds=0.4, family=PLACE_VALUE)
def writes_a_large_digit_in_denary(number: int, base: int) -> Term:
    """Writes a digit above nine as two digits.

    Reteach: each place holds one symbol, so eleven is B.
    """
    return _numeral("".join(str(_DIGITS.index(digit)) for digit in _digits_in_base(number, base)))


@misconception(to_base, ("Write 43 in hexadecimal", "2C"), key="2B", odds=0.3, family=OFF_BY_ONE)
def miscounts_the_last_digit(number: int, base: int) -> Iterator[Term]:
    """Is one out in the last digit.

    Reteach: convert back to check. In hexadecimal, A is ten.
    """
    return (_numeral(_digits_in_base(number + step, base)) for step in (1, -1))


def _value_in_base(digits: str, base: int) -> int:
    if not 2 <= base <= len(_DIGITS) or base == 10 or not digits or not set(digits) <= set(_DIGITS[:base]):
        raise MathsError("it is not a numeral in that base")
    return int(digits, base)


@method(concept="number bases")
def from_base(numeral: Whole | Word, number_base: int) -> int:
    """Multiply each digit by its power of the base, and add."""
    return _value_in_base(str(numeral[1]), number_base)


_FROM_BINARY = "Convert the binary number 1101 to decimal"


@misconception(from_base, (_FROM_BINARY, "11"), key="13", odds=0.4, family=REVERSED)
def gives_the_first_digit_the_least_value(numeral: Whole | Word, base: int) -> int:
    """Reads the place values from the wrong end.

    Reteach: head the columns from the right, starting with 1.
    """
    return _value_in_base(str(numeral[1])[::-1], base)


@misconception(from_base, (_FROM_BINARY, "26"), key="13", odds=0.4, family=OFF_BY_ONE)
def starts_the_powers_at_one(numeral: Whole | Word, base: int) -> int:
    """Starts the place values at the base instead of at 1.

    Reteach: the last column is the ones in every base.
    """
    return _value_in_base(str(numeral[1]), base) * base
