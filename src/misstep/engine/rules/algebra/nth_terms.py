"""Rules that give a term from its position."""

from collections.abc import Iterator, Sequence
from fractions import Fraction

from misstep.engine.notes import noted
from misstep.engine.polynomials import coefficients, polynomial
from misstep.engine.registry import Number, as_listed, method, misconception
from misstep.engine.rules.algebra.functions import substitute
from misstep.engine.rules.algebra.sequences import common_difference, differences, is_constant, moved_by
from misstep.engine.rules.families import CONFUSED_TERMS, OFF_BY_ONE, REVERSED, SIGNS, STOPS_EARLY
from misstep.maths import value
from misstep.maths.terms import Items, Sym, Term, as_decimal, letters

TOPIC = "sequences"

N = Sym("n")


@method(concept="the nth term", written=as_listed)
def nth_term(*terms: Number) -> Term:
    """Multiply n by the difference, and adjust to fit the first term."""
    step = common_difference(terms)
    sentence = "The terms change by {} each time, so start with {}. Then adjust it to fit the first term"
    rule = polynomial(N, as_decimal(step), moved_by(terms[0], -step))
    return noted(rule, sentence, as_decimal(step), as_decimal(step) * N)


_NTH = "Find the nth term of the sequence 5, 8, 11, 14"


@misconception(nth_term, (_NTH, "3n + 5"), odds=0.6, family=OFF_BY_ONE)
def uses_the_first_term_as_the_constant(*terms: Number) -> Term:
    """Adds the first term, rather than the term before it.

    Reteach: test the rule with n = 1.
    """
    return polynomial(N, as_decimal(common_difference(terms)), terms[0])


@misconception(nth_term, (_NTH, "n + 3"), odds=0.45)
def gives_the_term_to_term_rule(*terms: Number) -> Term:
    """Writes the step between terms as "n + difference".

    Reteach: n is the position. Make a table of position against term.
    """
    return polynomial(N, 1, as_decimal(common_difference(terms)))


@misconception(nth_term, (_NTH, "3n"), odds=0.3, family=STOPS_EARLY)
def gives_only_the_times_table(*terms: Number) -> Term:
    """Multiplies n by the difference, and stops.

    Reteach: write that times table under the sequence, and compare.
    """
    return polynomial(N, as_decimal(common_difference(terms)), 0)


@misconception(nth_term, (_NTH, "2n + 3"), odds=0.2, family=REVERSED)
def swaps_the_difference_and_the_constant(*terms: Number) -> Term:
    """Swaps the difference and the constant.

    Reteach: the difference is added once for every position, so it multiplies n.
    """
    return polynomial(N, as_decimal(value(terms[0]) - common_difference(terms)), as_decimal(common_difference(terms)))


@misconception(nth_term, ("Find the nth term of the sequence 20, 17, 14", "3n + 17"), odds=0.4, family=SIGNS)
def takes_a_falling_difference_as_positive(*terms: Number) -> Term:
    """Uses a positive difference for a falling sequence.

    Reteach: test the rule with n = 2.
    """
    step = abs(common_difference(terms))
    return polynomial(N, as_decimal(step), moved_by(terms[0], -step))


@method(concept="the nth term", written=as_listed)
def quadratic_nth_term(*terms: Number) -> Term | None:
    """Halve the second difference for the n² term, and find the rule of what is left."""
    second_differences = differences(differences([value(term) for term in terms]))
    if not is_constant(second_differences):
        return None
    if second_differences[0] == 0:
        return noted(nth_term(*terms), "The terms change by equal steps, so the rule has no n²")
    return _with_square(terms, second_differences[0] / 2)


def _with_square(terms: Sequence[Term], square: Fraction) -> Term:
    """The quadratic with this coefficient of n² that fits the first two terms."""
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
    second = differences(differences([value(term) for term in terms]))[0]
    if second == 0:
        return
    yield polynomial(N, as_decimal(second), 0, as_decimal(value(terms[0]) - second))
    yield from (_with_square(terms, Fraction(0)), polynomial(N, as_decimal(second / 2), 0, terms[0]))


@method(concept="the nth term", quoting=True)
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


@method(concept="geometric sequences", written=as_listed)
def geometric_nth_term(*terms: int) -> Term | None:
    """The terms are the powers of the first."""
    are_powers = all(term == terms[0] ** position for position, term in enumerate(terms, start=1))
    return terms[0] ** N if len(terms) > 2 and are_powers else None


@misconception(
    geometric_nth_term, ("Find the nth term of 2, 4, 8, 16", "2n"), key="2^n", odds=1.3, family=CONFUSED_TERMS
)
def writes_a_power_rule_as_another_kind(*terms: int) -> Iterator[Term]:
    """Writes a rule that multiplies, adds or squares, for a sequence of powers.

    Reteach: test the rule on the third and fourth terms, not only the first two.
    """
    yield from (terms[0] * N, N ** terms[0], N + terms[0])
