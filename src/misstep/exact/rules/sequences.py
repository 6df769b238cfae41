"""Sequences."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import pairwise

from misstep.exact.handbook import Number, method, misconception
from misstep.exact.polynomials import coefficients, polynomial
from misstep.exact.rules.families import ADDITIVE, CONFUSED_TERMS, OFF_BY_ONE, REVERSED, SIGNS, STOPS_EARLY
from misstep.exact.rules.functions import substitute
from misstep.maths import MathsError, value
from misstep.maths.terms import Items, Sym, Term, as_decimal, is_number, letters

N = Sym("n")


def _gaps(terms: Sequence[Fraction]) -> list[Fraction]:
    return [second - first for first, second in pairwise(terms)]


def _difference(terms: Sequence[Term]) -> Fraction:
    gaps = _gaps([value(term) for term in terms])
    if len(gaps) < 2 or len(set(gaps)) > 1:
        raise MathsError("the sequence is not linear")
    return gaps[0]


def _moved(term: Term, step: Fraction) -> Term:
    return term + as_decimal(step) if step >= 0 else term - as_decimal(-step)


@method(concept="continuing a sequence", cues="sequence|next next?")
def next_term(*terms: Number) -> Term | None:
    """Find the rule from one term to the next, and use it again."""
    values = [value(term) for term in terms]
    gaps = _gaps(values)
    if len(set(gaps)) == 1:
        return _moved(terms[-1], gaps[-1])
    if all(values) and len({b / a for a, b in pairwise(values)}) == 1 < len(gaps):
        return terms[-1] * as_decimal(values[1] / values[0])
    if len(set(_gaps(gaps))) == 1 < len(gaps) - 1:
        return _moved(terms[-1], 2 * gaps[-1] - gaps[-2])
    return terms[-1] + terms[-2] if len(gaps) > 2 and gaps[1:] == values[:-2] else None


@misconception(next_term, ("What is the next term of the sequence 3, 6, 12, 24", "36"), odds=0.7, family=ADDITIVE)
def repeats_the_last_difference(*terms: Number) -> Term:
    """Continues every sequence by its last difference.

    Reteach: write all the differences, and see whether they stay the same.
    """
    return _moved(terms[-1], value(terms[-1] - terms[-2]))


@misconception(next_term, ("What is the next term of the sequence 20, 17, 14", "17"), odds=0.15, family=REVERSED)
def steps_the_wrong_way(*terms: Number) -> Term:
    """Adds the difference where the sequence falls, or subtracts it where it rises.

    Reteach: say first whether the terms are going up or down.
    """
    return _moved(terms[-1], -_difference(terms))


@misconception(next_term, ("What is the next term of the sequence 20, 17, 14", "-3"), odds=0.25, family=STOPS_EARLY)
def gives_the_difference(*terms: Number) -> Iterator[Term]:
    """Gives the difference between terms instead of the next term.

    Reteach: write the answer at the end of the sequence, and read it through.
    """
    yield from (as_decimal(_difference(terms)), as_decimal(abs(_difference(terms))))


@method(concept="the nth term", cues="nth sequence?")
def nth_term(*terms: Number) -> Term:
    """Multiply n by the difference, and adjust to fit the first term."""
    return polynomial(N, as_decimal(_difference(terms)), _moved(terms[0], -_difference(terms)))


_NTH = "Find the nth term of the sequence 5, 8, 11, 14"


@misconception(nth_term, (_NTH, "3n + 5"), odds=0.6, family=OFF_BY_ONE)
def uses_the_first_term_as_the_constant(*terms: Number) -> Term:
    """Adds the first term, rather than the term before it.

    Reteach: test the rule with n = 1.
    """
    return polynomial(N, as_decimal(_difference(terms)), terms[0])


@misconception(nth_term, (_NTH, "n + 3"), odds=0.45)
def gives_the_term_to_term_rule(*terms: Number) -> Term:
    """Writes the step between terms as "n + difference".

    Reteach: n is the position. Make a table of position against term.
    """
    return polynomial(N, 1, as_decimal(_difference(terms)))


@misconception(nth_term, (_NTH, "3n"), odds=0.3, family=STOPS_EARLY)
def gives_only_the_times_table(*terms: Number) -> Term:
    """Multiplies n by the difference, and stops.

    Reteach: write that times table under the sequence, and compare.
    """
    return polynomial(N, as_decimal(_difference(terms)), 0)


@misconception(nth_term, (_NTH, "2n + 3"), odds=0.2, family=REVERSED)
def swaps_the_difference_and_the_constant(*terms: Number) -> Term:
    """Swaps the difference and the constant.

    Reteach: the difference is added once for every position, so it multiplies n.
    """
    return polynomial(N, as_decimal(value(terms[0]) - _difference(terms)), as_decimal(_difference(terms)))


@misconception(nth_term, ("Find the nth term of the sequence 20, 17, 14", "3n + 17"), odds=0.4, family=SIGNS)
def takes_a_falling_difference_as_positive(*terms: Number) -> Term:
    """Uses a positive difference for a falling sequence.

    Reteach: test the rule with n = 2.
    """
    step = abs(_difference(terms))
    return polynomial(N, as_decimal(step), _moved(terms[0], -step))


@method(concept="the nth term", cues="sequence")
def term_from_rule(position: int, first: Number, difference: Number) -> Term | None:
    """Add the difference once for each step after the first term."""
    return first + difference * (position - 1) if position > 2 else None


@method(concept="the nth term", cues="sequence down")
def term_counting_down(position: int, first: Number, down: Number) -> Term:
    """Counting down adds a negative difference."""
    return term_from_rule(position, first, -down)


@method(concept="the nth term", cues="sequence")
def later_term(position: int, *terms: Number) -> Term | None:
    """Find the first term and the difference."""
    return term_from_rule(position, terms[0], as_decimal(_difference(terms))) if position > len(terms) else None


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


@method(concept="continuing a sequence", cues="sequence|missing")
def missing_term(*terms: Term) -> Term | None:
    """Find the difference from the terms that are given, and step to the gap."""
    known = [(place, term) for place, term in enumerate(terms) if is_number(term)]
    steps = {value(b - a) / (n - m) for (m, a), (n, b) in pairwise(known)}
    gaps = [place for place, term in enumerate(terms) if isinstance(term, Sym)]
    if len(steps) != 1 or not gaps:
        return None
    place, nearest = min(known, key=lambda each: abs(each[0] - gaps[0]))
    return _moved(nearest, steps.pop() * (gaps[0] - place))


@method(concept="geometric sequences", cues="sequence product")
def geometric_term(position: int, first: Number, product: Number) -> Term | None:
    """Multiply once for each step after the first term."""
    return first * product ** (position - 1) if 2 < position < 30 else None


_DOUBLING = "A sequence starts at 3, and the rule is multiply by 2. What is the 5th term?"


@misconception(geometric_term, (_DOUBLING, "96"), key="48", odds=0.7, family=OFF_BY_ONE)
def multiplies_once_too_often(position: int, first: Number, factor: Number) -> Term:
    """Multiplies once for every position, the first included.

    Reteach: write the terms out with their positions above them.
    """
    return first * factor**position


@method(concept="the nth term", cues="nth sequence?")
def quadratic_nth_term(*terms: Number) -> Term | None:
    """Halve the second difference for the n² term, and find the rule of what is left."""
    gaps = _gaps([value(term) for term in terms])
    return _with_square(terms, _gaps(gaps)[0] / 2) if len(set(_gaps(gaps))) == 1 < len(gaps) - 1 else None


def _with_square(terms: Sequence[Term], square: Fraction) -> Term:
    first, second = value(terms[0]) - square, value(terms[1]) - 4 * square
    return polynomial(N, *map(as_decimal, (square, second - first, 2 * first - second)))


@misconception(
    quadratic_nth_term,
    ("Find the nth term of the sequence 2, 5, 10, 17, 26", "2n²"),
    key="n² + 1",
    odds=1.0,
    family=STOPS_EARLY,
)
def misuses_the_second_difference(*terms: Number) -> Iterator[Term]:
    """Takes the second difference as the coefficient of n², or treats the sequence as linear.

    Reteach: write the square numbers underneath, and find their second difference.
    """
    second = _gaps(_gaps([value(term) for term in terms]))[0]
    yield polynomial(N, as_decimal(second), 0, as_decimal(value(terms[0]) - second))
    yield from (_with_square(terms, Fraction(0)), polynomial(N, as_decimal(second / 2), 0, terms[0]))


@method(concept="continuing a sequence", cues="common sequence?", loose=True)
def common_step(*terms: Number) -> Term | None:
    """Find what each term does to the one before: a difference, a factor, or a difference of differences."""
    values = [value(term) for term in terms]
    ratios = [b / a for a, b in pairwise(values)] if all(values) else []
    return next(
        (
            as_decimal(each[0])
            for each in (_gaps(values), ratios, _gaps(_gaps(values)))
            if len(set(each)) == 1 < len(each)
        ),
        None,
    )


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
    yield from (terms[0], as_decimal(second - first), as_decimal(first - second), as_decimal(first / second))


@method(concept="the nth term", cues="sequence", quoting=True, loose=True)
def first_terms(rule: Term, many: int) -> Term | None:
    """Put in 1, 2, 3 and so on."""
    return _terms_from(rule, 1, many) if letters(rule) == (N,) and 1 < many <= 8 else None


def _terms_from(rule: Term, start: int, many: int) -> Term:
    return Items(*(substitute(rule, N, position) for position in range(start, start + many)))


@misconception(
    first_terms,
    ("Write the first 3 terms of the sequence with nth term 3n - 1", "-1, 2, 5"),
    key="2, 5, 8",
    odds=0.8,
    family=OFF_BY_ONE,
)
def starts_a_sequence_in_the_wrong_place(rule: Term, many: int) -> Iterator[Term]:
    """Starts from n = 0, or takes the coefficient as the first term and the constant as the step.

    Reteach: head a table with the positions 1, 2, 3.
    """
    yield _terms_from(rule, 0, many)
    step, constant = coefficients(rule, N, 1)
    yield Items(*(as_decimal(step + constant * place) for place in range(many)))


@method(concept="continuing a sequence", cues="fibonacci", loose=True)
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
    return _moved(terms[-1], value(terms[1] - terms[0]))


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


@method(concept="geometric sequences", cues="nth sequence?")
def geometric_nth_term(*terms: int) -> Term | None:
    """The terms are the powers of the first."""
    return terms[0] ** N if len(terms) > 2 and all(each == terms[0] ** n for n, each in enumerate(terms, 1)) else None


@misconception(
    geometric_nth_term, ("Find the nth term of 2, 4, 8, 16", "2n"), key="2^n", odds=1.3, family=CONFUSED_TERMS
)
def writes_a_power_rule_as_another_kind(*terms: int) -> Iterator[Term]:
    """Writes a rule that multiplies, adds or squares, for a sequence of powers.

    Reteach: test the rule on the third and fourth terms, not only the first two.
    """
    yield from (terms[0] * N, N ** terms[0], N + terms[0])
