"""Decides which of a planned question's numbers may change, and which relations between them must hold.

A plan was checked on one set of numbers. It may rely on a pattern in them that it does not state, as when it finds a
sequence's next term from only two terms. So a number stays wherever there is doubt, and every pattern is kept.
"""

import math
import re
from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from fractions import Fraction
from itertools import combinations, pairwise

from misstep.maths import Term, value
from misstep.maths import terms as t
from misstep.maths.stem_numbers import StemNumber, figures_in, numbers_in
from misstep.quizzes.writing.slots import NO_NUMBER, CannotVaryError, Slot, slot_of
from misstep.quizzes.writing.term_numbers import sizes_in

MOST_NUMBERS = 16
_FIRST_MARKER = 987_654_001
_TAKE_AN_INSTRUCTION = {"round", "trunc", "sig", "digit", "root"}
"""The second operand of each says what to do, as in "to 2 decimal places"."""
_WHOLES = (1, 100, 180, 360)
_TIME_OR_PRECISION = re.compile(r"\b\d\d?:\d\d\b|nearest\W*[\d.,]+")
_LIST_SEPARATOR = re.compile(r"[^\w]*(?:[a-z]{1,2}\W*)?[,;&](?:\W|\band\b|\\q?quad)*|\s+(?:and\s+)?")


def markers(stem: str) -> list[str]:
    """A number that no plan would write for each of the stem's. A plan that is bound to them shows where each goes."""
    return [str(_FIRST_MARKER + position) for position in range(len(figures_in(stem)))]


def plan_slots(stem: str, formula: Term) -> tuple[Slot, ...]:
    """The numbers that may change. `formula` is the plan as one calculation on the stem's `markers`.

    Equal numbers change together, since a plan could have taken one for the other.
    """
    amounts = [Fraction(text) for text in figures_in(stem)]
    if len(amounts) > MOST_NUMBERS:
        raise CannotVaryError(f"it has more than {MOST_NUMBERS} numbers")
    amount_of = dict(zip(map(Fraction, markers(stem)), amounts, strict=True))
    in_formula = set(sizes_in(formula))
    unused = {amount for marker, amount in amount_of.items() if marker not in in_formula}
    instructions = {amount_of.get(size) for part in _instructions(formula) for size in sizes_in(part)}
    # A constant that equals one of the stem's numbers may be that number, copied.
    fixed = {0, 1, *unused, *instructions, *constants_in(formula), *_in_lists_with(unused, stem)}

    occurrences: dict[Fraction, list[StemNumber]] = defaultdict(list)
    for occurrence in numbers_in(stem):
        occurrences[value(occurrence.number)].append(occurrence)
    slots = (
        slot_of(stem, equal, ())
        for amount, equal in occurrences.items()
        if amount not in fixed
        and len(equal) == amounts.count(amount)
        and all(occurrence.number == equal[0].number and not _is_wording(occurrence, stem) for occurrence in equal)
    )
    if not (usable := tuple(filter(None, slots))):
        raise CannotVaryError(NO_NUMBER)
    return usable


def constants_in(formula: Term) -> set[Fraction]:
    """The numbers that a plan brings in itself, apart from 0, 1, and the exponents of squares and cubes."""
    return {
        size
        for size in sizes_in(formula.rewrite(_without_square_or_cube))
        if not 0 <= size - _FIRST_MARKER < MOST_NUMBERS
    } - {0, 1}


def order_of(stem: str) -> list[tuple[bool, bool]]:
    """For each pair of a stem's numbers, whether the first is smaller and whether they are equal."""
    return [(a < b, a == b) for a, b in combinations(map(Fraction, figures_in(stem)), 2)]


def patterns_in(stem: str, constants: set[Fraction]) -> set[Hashable]:
    """The patterns among a stem's numbers, each with its positions: sequences, sums, products and right triangles.

    A plan may have worked out one of its `constants` from the stem, so each short way to reach one is a pattern too.
    """
    amounts = [Fraction(text) for text in figures_in(stem)]
    patterns: set[Hashable] = {("total", sum(amounts))} if sum(amounts) in _WHOLES else set()
    gaps = [b - a for a, b in pairwise(amounts)]
    sequences = {"terms": amounts, "gaps": gaps}
    for name, terms in sequences.items():
        for start, (a, b, c) in enumerate(zip(terms, terms[1:], terms[2:], strict=False)):
            holds = {"linear": b - a == c - b, "geometric": b * b == a * c}
            patterns |= {(kind, name, start) for kind in holds if holds[kind]}
    for positions in combinations(range(len(amounts)), 3):
        a, b, c = sorted(amounts[position] for position in positions)
        holds = {"sum": a + b == c, "product": a * b == c, "right triangle": a * a + b * b == c * c}
        patterns |= {(kind, positions) for kind in holds if holds[kind]}
    return patterns | {(way, amount) for way, amount in _short_results(amounts) if amount in constants}


def _short_results(amounts: Sequence[Fraction]) -> Iterator[tuple[Hashable, Fraction]]:
    """What someone would work out from some numbers in their head, each with a name for how."""
    yield "total", sum(amounts, Fraction(0))
    for position, a in enumerate(amounts):
        for way, result in enumerate((a - 1, a + 1, 2 * a, a / 2, a * a, 100 - a, a / 100)):
            yield (way, position), result
    for (first, a), (second, b) in combinations(enumerate(amounts), 2):
        results = [a + b, a + b - 1, abs(a - b), a * b, max(a, b) / (min(a, b) or 1)]
        if a.denominator == b.denominator == 1:
            results += [Fraction(math.gcd(int(a), int(b))), Fraction(math.lcm(int(a), int(b)))]
        for way, result in enumerate(results):
            yield (way, first, second), result


def _instructions(formula: Term) -> Iterator[Term]:
    for node in formula.walk():
        if isinstance(node, t.Root) or (isinstance(node, t.Call) and node.head in _TAKE_AN_INSTRUCTION):
            yield from node.parts[1:]


def _without_square_or_cube(node: Term) -> Term:
    is_square_or_cube = isinstance(node, t.Pow | t.Root) and node.parts[1] in (t.Whole(2), t.Whole(3))
    return node.parts[0] if is_square_or_cube else node


def _in_lists_with(unused: set[Fraction], stem: str) -> set[Fraction]:
    """The numbers of each list of three or more that has an unused one. Changing only some would spoil the list."""
    lists: list[list[StemNumber]] = []
    for occurrence in numbers_in(stem):
        if lists and _LIST_SEPARATOR.fullmatch(stem[lists[-1][-1].span[1] : occurrence.span[0]]):
            lists[-1].append(occurrence)
        else:
            lists.append([occurrence])
    amounts = [{value(item.number) for item in items} for items in lists if len(items) > 2]
    return {amount for listed in amounts if listed & unused for amount in listed}


def _is_wording(occurrence: StemNumber, stem: str) -> bool:
    """Whether a number is a square or a cube, part of a time of day, or the precision that is asked for."""
    is_in_phrase = any(match.start() <= occurrence.span[0] < match.end() for match in _TIME_OR_PRECISION.finditer(stem))
    return is_in_phrase or (occurrence.in_exponent and occurrence.number.digits <= 3)
