"""Answers that are not the key, but that a teacher might well accept. None of them is offered as a distractor."""

from collections import Counter
from collections.abc import Iterator
from fractions import Fraction
from functools import partial

from misstep.engine.rules.number.estimating import about, estimate
from misstep.engine.tree import result_of
from misstep.maths import number
from misstep.maths.terms import Dec, Num, as_decimal
from misstep.maths.values import round_half_up
from misstep.problems import Problem
from misstep.reading.clues import Clues
from misstep.reading.conditions import Condition, statement_of

FAIR_ESTIMATE = Fraction(1, 10)
"""An estimate within this share of the exact result is a good one, however it was reached."""


def other_answers(found: Problem, clues: Clues) -> Iterator[Condition]:
    """Tests of an option's value. One that passes any of them may be right."""
    written = found.marker.bare(found.marker.key.term)
    if (key := number(written)) is None:
        return
    asks_about_it = any(reading.reader == "vocabulary" for reading in found.readings)  # such as a class's midpoint
    if not asks_about_it and (satisfies := statement_of(clues, key)):
        yield satisfies
    if clues.has("square_root") or (key < 0 and any(token.text == "difference" for token in clues.tokens)):
        yield lambda amount: amount == -key
    if clues.has("sine|cosine|tangent") and not found.readings:  # other angles have the same ratio
        yield lambda amount: (amount - key) % 180 == 0 or (amount + key) % 180 == 0
    given = [amount for each in clues.numbers if not each.spare and (amount := number(each.term))]
    if clues.has("either_way") or (clues.has("unknown") and any(token.text == "difference" for token in clues.tokens)):
        yield lambda amount: (amount + key) / 2 in given
    if clues.has("highest_common_factor|lowest_common_multiple") and not found.is_trusted:  # asked backwards
        yield lambda amount: bool(amount) and any(amount % each == 0 or each % amount == 0 for each in given)
    if clues.has("mode"):
        counts = Counter(number(each.term) for each in clues.numbers if not each.spare)
        yield lambda amount: counts[amount] == counts[key] > 1
    for reading in found.readings:
        if reading.term.head == estimate.name:
            yield partial(_is_near, number(reading.term.parts[0]) or key)
        elif reading.term.head == about.name:
            task = reading.term.parts[0]  # in an `expression`, it may be a bare number
            yield partial(_is_as_near, number((task.parts or [task])[0]) or key, key)
        elif isinstance(written, Dec) and not clues.has("round|places|figures"):
            result = result_of(reading.term)
            if result is not None and (exact := number(result)) and not isinstance(as_decimal(exact), Num):
                yield partial(_is_rounded_from, exact)


def _is_near(exact: Fraction, amount: Fraction) -> bool:
    return abs(amount - exact) <= FAIR_ESTIMATE * abs(exact)


def _is_as_near(exact: Fraction, key: Fraction, amount: Fraction) -> bool:
    return _is_near(exact, amount) or abs(amount - exact) <= 2 * abs(key - exact)


def _is_rounded_from(exact: Fraction, amount: Fraction) -> bool:
    shown = as_decimal(amount)
    return isinstance(shown, Dec) and round_half_up(exact, Fraction(1, 10**shown.places)) == amount
