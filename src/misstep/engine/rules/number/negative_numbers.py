"""Negative numbers. The sign is settled first, and what is left is ordinary arithmetic."""

from collections.abc import Iterator

from misstep.engine.notes import is_taking_notes, noted
from misstep.engine.registry import Number, Op, head_of, method, misconception
from misstep.engine.rules.families import SIGNS, WRONG_OPERATION
from misstep.maths import value
from misstep.maths.terms import Add, Div, Mul, Neg, Sub, Term


def size(number: Term) -> Term:
    """A number without its sign."""
    return -number if value(number) < 0 else number


def _signs_case(a: Term, b: Term) -> str:
    return " and ".join("negative" if value(operand) < 0 else "positive" for operand in (a, b))


def _has_a_negative(a: Term, b: Term) -> bool:
    # This runs for every calculation, and comparing the numerator is much quicker than comparing the fraction.
    return value(a).numerator < 0 or value(b).numerator < 0


def _signed(amount: Term, *, negative: bool) -> Term:
    return Neg(amount) if negative else amount


def _added(op: Op, b: Term) -> Term:
    """What is added, once a subtraction is read as adding the opposite."""
    return b if head_of(op) == Add.HEAD else -b


def _gap(a: Term, b: Term) -> Term:
    larger, smaller = sorted((size(a), size(b)), key=value, reverse=True)
    return larger - smaller


@method(Neg, concept="negative numbers", minor=True)
def negate(operand: Number) -> Term:
    """Change the sign."""
    return -operand


@method("abs", concept="absolute value", minor=True)
def absolute_value(operand: Number) -> Term:
    """Take the distance from zero."""
    return size(operand)


@misconception(absolute_value, ("|-4| + 7", "3"), family=SIGNS)
def reads_absolute_value_as_brackets(operand: Number) -> Term:
    """Treats absolute value bars as brackets.

    Reteach: an absolute value is a distance from zero, so it is never negative.
    """
    return operand


@method(Add, Sub, concept="adding and subtracting negative numbers", shape=_signs_case, minor=True)
def add_signed(op: Op, a: Number, b: Number) -> Term | None:
    """Find the direction, then the distance."""
    if not _has_a_negative(a, b):
        return None
    b_added = _added(op, b)
    alike = (value(a) < 0) == (value(b_added) < 0)
    result = _signed(size(a) + size(b) if alike else _gap(a, b), negative=value(op(a, b)) < 0)
    if not is_taking_notes():
        return result
    way = "down" if value(b_added) < 0 else "up"
    reason = f"{'Adding' if head_of(op) == Add.HEAD else 'Taking away'} a negative moves you {way}. " * (value(b) < 0)
    return noted(result, reason + "Start at {}, and go {} {}", a, way, size(b))


@misconception(add_signed, ("-9 + 4", "-13"), odds=0.25, family=SIGNS)
def works_first_and_attaches_the_sign(op: Op, a: Number, b: Number) -> Term | None:
    """Ignores the first number's minus sign, calculates, and puts the sign back.

    Reteach: start at the first number on a number line, and move right to add or left to subtract.
    """
    return Neg(op(size(a), b)) if value(a) < 0 <= value(b) else None


@misconception(add_signed, ("-9 + 4", "13"), odds=0.12, family=SIGNS)
def ignores_minus_signs(op: Op, a: Number, b: Number) -> Term:
    """Calculates as if the numbers were positive.

    Reteach: use temperatures or debts, where the sign plainly changes the answer.
    """
    return op(size(a), size(b))


@misconception(add_signed, ("-9 + 4", "5"), odds=0.12, family=SIGNS)
def gives_the_distance_the_wrong_sign(op: Op, a: Number, b: Number) -> Term | None:
    """Finds the difference in size, and gives it the wrong sign.

    Reteach: ask first which side of zero the answer lands on.
    """
    return _signed(_gap(a, b), negative=value(op(a, b)) > 0) if (value(a) < 0) != (value(_added(op, b)) < 0) else None


@misconception(add_signed, ("-6 - 3", "9"), odds=0.15, family=SIGNS)
def two_minuses_make_a_plus_in_a_sum(op: Op, a: Number, b: Number) -> Term | None:
    """Uses "two negatives make a positive" when adding.

    Reteach: that saying is about multiplying. Two debts together are a larger debt.
    """
    return size(a) + size(b) if value(a) < 0 and value(_added(op, b)) < 0 else None


@misconception(add_signed, ("-6 + (-8)", "2"), odds=0.08, family=SIGNS)
def subtracts_whenever_there_is_a_minus(op: Op, a: Number, b: Number) -> Term | None:
    """Finds the difference of two negatives that should be put together.

    Reteach: owing 6 and owing 8 more is owing 14.
    """
    return _gap(a, b) if value(a) < 0 and value(_added(op, b)) < 0 else None


@misconception(add_signed, ("7 - (-2)", "5"), odds=0.3, family=SIGNS)
def reads_two_signs_as_one(op: Op, a: Number, b: Number) -> Term | None:
    """Ignores the sign of the number that is added or taken away.

    Reteach: continue the pattern 7 − 2, 7 − 1, 7 − 0, 7 − (−1).
    """
    return op(a, size(b)) if value(b) < 0 else None


@misconception(add_signed, ("-9 + 4", "-6"), odds=0.03, slip=True)
def counts_the_starting_number(op: Op, a: Number, b: Number) -> Term | None:
    """Counts the starting number as the first step along the number line.

    Reteach: count the jumps, not the marks.
    """
    return op(a, b - 1) if value(a) < 0 and 1 < value(b) <= 10 and value(b).denominator == 1 else None


@method(Mul, Div, concept="multiplying and dividing negative numbers", shape=_signs_case, minor=True)
def multiply_signed(op: Op, a: Number, b: Number) -> Term | None:
    """Like signs give a positive, and unlike signs a negative."""
    if not _has_a_negative(a, b):
        return None
    signs_differ = (value(a) < 0) != (value(b) < 0)
    sentence = "One negative makes the answer negative" if signs_differ else "Two negatives make the answer positive"
    return noted(_signed(op(size(a), size(b)), negative=signs_differ), sentence)


@misconception(multiply_signed, ("-3 × (-5)", "-15"), odds=0.35, family=SIGNS)
def two_negatives_give_a_negative(op: Op, a: Number, b: Number) -> Term | None:
    """Thinks that multiplying or dividing two negatives gives a negative.

    Reteach: continue the pattern 2 × −5, 1 × −5, 0 × −5, −1 × −5.
    """
    return Neg(op(size(a), size(b))) if value(a) < 0 and value(b) < 0 else None


@misconception(multiply_signed, ("4 × (-6)", "24"), odds=0.25, family=SIGNS)
def drops_the_sign_of_a_product(op: Op, a: Number, b: Number) -> Term | None:
    """Thinks that a positive and a negative multiply or divide to a positive.

    Reteach: 4 × −6 is four lots of −6.
    """
    return op(size(a), size(b)) if (value(a) < 0) != (value(b) < 0) else None


@misconception(multiply_signed, ("4 × (-6)", "-10"), odds=0.2, family=WRONG_OPERATION)
def adds_the_sizes_of_signed_factors(a: Number, b: Number) -> Iterator[Term]:
    """Attends to the signs of a product or a quotient, and then adds the numbers.

    Reteach: settle the sign first, write it down, and then look again at the operation.
    """
    yield from (Neg(size(a) + size(b)), size(a) + size(b))
