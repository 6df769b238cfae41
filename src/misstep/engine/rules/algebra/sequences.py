"""Continuing a sequence, and counting along it."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from misstep.engine.notes import calculated, noted
from misstep.engine.registry import Number, as_listed, method, misconception
from misstep.engine.rules.families import ADDITIVE, CONFUSED_TERMS, OFF_BY_ONE, REVERSED, STOPS_EARLY
from misstep.maths import MathsError, value
from misstep.maths.terms import Items, Sym, Term, as_decimal, is_number


def differences(terms: Sequence[Fraction]) -> list[Fraction]:
    return [second - first for first, second in pairwise(terms)]


def is_constant(steps: Sequence[Fraction]) -> bool:
    """Whether there are at least two steps, and they are all equal."""
    return len(steps) > 1 and len(set(steps)) == 1


def _ratios(terms: Sequence[Fraction]) -> list[Fraction]:
    """Each term divided by the one before. A sequence with a zero in it has no ratios."""
    return [second / first for first, second in pairwise(terms)] if all(terms) else []


def common_difference(terms: Sequence[Term]) -> Fraction:
    gaps = differences([value(term) for term in terms])
    if not is_constant(gaps):
        raise MathsError("the sequence is not linear")
    return gaps[0]


def moved_by(term: Term, step: Fraction) -> Term:
    return term + as_decimal(step) if step >= 0 else term - as_decimal(-step)


@method(concept="continuing a sequence")
def next_term(*terms: Number) -> Term | None:
    """Find the rule from one term to the next, and use it again."""
    values = [value(term) for term in terms]
    gaps = differences(values)
    if len(set(gaps)) == 1:
        way = "up" if gaps[-1] >= 0 else "down"
        return noted(moved_by(terms[-1], gaps[-1]), "The terms go {} by {} each time", way, as_decimal(abs(gaps[-1])))
    if is_constant(_ratios(values)):
        ratio = as_decimal(values[1] / values[0])
        return noted(terms[-1] * ratio, "Each term is {} times the one before", ratio)
    if is_constant(differences(gaps)):
        gap, so_far = 2 * gaps[-1] - gaps[-2], Items(*map(as_decimal, gaps))
        return noted(moved_by(terms[-1], gap), "The gaps go {}, so the next gap is {}", so_far, as_decimal(gap))
    is_fibonacci = len(gaps) > 2 and gaps[1:] == values[:-2]
    return noted(terms[-1] + terms[-2], "Each term is the two before it added together") if is_fibonacci else None


@misconception(next_term, ("What is the next term of the sequence 3, 6, 12, 24", "36"), odds=0.7, family=ADDITIVE)
def repeats_the_last_difference(*terms: Number) -> Term:
    """Continues every sequence by its last difference.

    Reteach: write all the differences, and see whether they stay the same.
    """
    return moved_by(terms[-1], value(terms[-1] - terms[-2]))


@misconception(next_term, ("What is the next term of the sequence 20, 17, 14", "17"), odds=0.15, family=REVERSED)
def steps_the_wrong_way(*terms: Number) -> Term:
    """Adds the difference where the sequence falls, or subtracts it where it rises.

    Reteach: say first whether the terms are going up or down.
    """
    return moved_by(terms[-1], -common_difference(terms))


@misconception(next_term, ("What is the next term of the sequence 20, 17, 14", "-3"), odds=0.25, family=STOPS_EARLY)
def gives_the_difference(*terms: Number) -> Iterator[Term]:
    """Gives the difference between terms instead of the next term.

    Reteach: write the answer at the end of the sequence, and read it through.
    """
    gap = terms[-1] - terms[-2]
    is_rising = common_difference(terms) > 0
    yield calculated(gap)
    yield calculated(gap if is_rising else terms[-2] - terms[-1])


@method(concept="the nth term")
def term_from_rule(position: int, first: Number, difference: Number) -> Term | None:
    """Add the difference once for each step after the first term."""
    sentence = "Term {} is {} steps after the first term, so add the difference that many times"
    return noted(first + difference * (position - 1), sentence, position, position - 1) if position > 2 else None


@method(concept="the nth term")
def term_counting_down(position: int, first: Number, down: Number) -> Term:
    """Counting down adds a negative difference."""
    return term_from_rule(position, first, -down)


@method(concept="the nth term")
def later_term(position: int, *terms: Number) -> Term | None:
    """Find the difference between the terms."""
    if position <= len(terms):
        return None
    difference = noted(as_decimal(common_difference(terms)), by=terms[1] - terms[0])
    return term_from_rule(position, terms[0], difference)


@misconception(
    term_from_rule, ("Find the 10th term of the sequence 5, 8, 11", "35"), key="32", odds=0.6, family=OFF_BY_ONE
)
def adds_one_difference_too_many(position: int, first: Number, difference: Number) -> Term:
    """Adds the difference once for every position, the first included.

    Reteach: the second term is only one step from the first.
    """
    return first + difference * position


@misconception(
    term_from_rule, ("Find the 10th term of the sequence 5, 8, 11", "30"), key="32", odds=0.35, family=STOPS_EARLY
)
def takes_the_sequence_as_a_times_table(position: int, first: Number, difference: Number) -> Iterator[Term]:
    """Multiplies the position by the difference, or by the first term.

    Reteach: check the shortcut on a term that you can see.
    """
    yield from (difference * position, first * position)


@method(concept="continuing a sequence", written=as_listed)
def missing_term(*terms: Term) -> Term | None:
    """Find the difference from the terms that are given, and step to the gap."""
    known = [(place, term) for place, term in enumerate(terms) if is_number(term)]
    steps = {value(b - a) / (n - m) for (m, a), (n, b) in pairwise(known)}
    blank = next((place for place, term in enumerate(terms) if isinstance(term, Sym)), None)
    if len(steps) != 1 or blank is None:
        return None
    nearest = min((place for place, _ in known), key=lambda place: abs(place - blank))
    return moved_by(terms[nearest], steps.pop() * (blank - nearest))


@method(concept="geometric sequences")
def geometric_term(position: int, first: Number, product: Number) -> Term | None:
    """Multiply once for each step after the first term."""
    return first * product ** (position - 1) if 2 < position < 30 else None


_DOUBLING = "A geometric sequence has first term 3 and common ratio 2. What is the 5th term?"


@misconception(geometric_term, (_DOUBLING, "96"), key="48", odds=0.7, family=OFF_BY_ONE)
def multiplies_once_too_often(position: int, first: Number, factor: Number) -> Term:
    """Multiplies once for every position, the first included.

    Reteach: write the terms out with their positions above them.
    """
    return first * factor**position


@method(concept="continuing a sequence", written=as_listed)
def common_step(*terms: Number) -> Term | None:
    """Find what each term does to the one before: a difference, a factor, or a difference of differences."""
    values = [value(term) for term in terms]
    for steps, sentence in (
        (differences(values), "Take each term from the next"),
        (_ratios(values), "Divide each term by the one before"),
        (differences(differences(values)), "Find the gaps between the terms, and then the gaps between those"),
    ):
        if is_constant(steps):
            return noted(as_decimal(steps[0]), sentence)
    return None


@misconception(
    common_step,
    ("What is the common ratio of the sequence 2, 10, 50, 250?", "8"),
    key="5",
    odds=1.2,
    family=CONFUSED_TERMS,
)
def gives_another_feature_of_the_sequence(*terms: Number) -> Iterator[Term]:
    """Gives the first term, the first gap, or the step taken backwards, for a sequence's common difference or ratio.

    Reteach: test the rule on every pair of terms.
    """
    first, second = value(terms[0]), value(terms[1])
    yield from (terms[0], as_decimal(second - first), as_decimal(first - second))
    if second:
        yield as_decimal(first / second)


@method(concept="continuing a sequence")
def fibonacci_term(first: Number, second: Number, position: int) -> Term | None:
    """Add the last two terms, again and again."""
    return _fibonacci(first, second, position) if 2 < position < 20 else None


def _fibonacci(first: Term, second: Term, position: int) -> Term:
    return _fibonacci(second, as_decimal(value(first + second)), position - 1) if position > 1 else first


@misconception(
    fibonacci_term,
    ("A Fibonacci sequence starts 3, 7. What is the 5th term?", "44"),
    key="27",
    odds=1.2,
    family=OFF_BY_ONE,
)
def loses_count_in_a_fibonacci_sequence(first: Number, second: Number, position: int) -> Iterator[Term]:
    """Stops a term early or late, or continues a Fibonacci sequence by a constant difference.

    Reteach: number the terms as they are written down.
    """
    yield from (_fibonacci(first, second, position + step) for step in (1, -1))
    yield first + (second - first) * (position - 1)


@misconception(next_term, ("What is the next term of 3, 6, 12, 24?", "27"), key="48", odds=0.12, family=ADDITIVE)
def repeats_the_first_difference(*terms: Number) -> Term:
    """Finds the gap between the first two terms, and assumes that it never changes.

    Reteach: write the gap between every pair of terms.
    """
    return moved_by(terms[-1], value(terms[1] - terms[0]))


@misconception(
    term_from_rule,
    ("A sequence starts at 20 and goes up by 3 each time. What is the 5th term?", "8"),
    key="32",
    odds=0.15,
    family=REVERSED,
)
def counts_along_the_wrong_way(position: int, first: Number, difference: Number) -> Term:
    """Counts down a rising sequence, or up a falling one.

    Reteach: write out the first few terms, and check that they go the right way.
    """
    return first - difference * (position - 1)
