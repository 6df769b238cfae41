"""What a story's calculation may be built from: its numbers, some other forms of them, and everyday constants."""

from collections.abc import Iterator
from typing import NamedTuple

from misstep.engine.rules.number.units_and_time import convert
from misstep.engine.tree import result_of
from misstep.language.files import section
from misstep.maths import Term, number
from misstep.maths import terms as t
from misstep.maths.units import Unit
from misstep.reading.clues import Clues
from misstep.reading.mentions import Quantity

MOST_NUMBERS = 12
"""A story with more numbers than this is not searched."""
SMALLEST, LARGEST = 1e-12, 1e15
"""The search is in floating point, which no product of such amounts can overflow."""
CONSTANTS = (2, 3, 4, 5, 7, 12, 24, 30, 52, 60, 100, 365, 1000)
"""Numbers that a story may need without stating them, such as the days in a week."""


class Operand(NamedTuple):
    """`form` says how it comes from its `quantity`. Operands with the same `source` come from the same words."""

    term: Term
    amount: float
    source: int
    form: str
    quantity: Quantity | None = None


def operands_of(clues: Clues, key_unit: Unit | None) -> list[Operand]:
    """The stem's own operands in order, then the constants. There are none if it has too many numbers."""
    quantities = [quantity for quantity in dict.fromkeys(clues.quantities) if _is_usable(quantity, clues)]
    units = [unit for unit in dict.fromkeys([key_unit, *(token.unit for token in reversed(clues.tokens))]) if unit]
    operands: list[Operand] = []
    source, end = -1, -1
    for quantity in quantities:
        # "Three quarters" offers 3 and 3/4, of which a calculation uses one.
        source += quantity.places.start >= end or quantity.member > 0
        end = max(end, quantity.places.stop)
        operands += [Operand(*form[:2], source, form[2], quantity) for form in _forms(quantity, units, clues)]
    if not 0 <= source < MOST_NUMBERS or len(operands) > 3 * MOST_NUMBERS:
        return []
    return operands + [Operand(t.Whole(size), size, source + n, "constant") for n, size in enumerate(CONSTANTS, 1)]


def _is_usable(quantity: Quantity, clues: Clues) -> bool:
    amount = None if t.letters(quantity.term) else number(quantity.term)
    words = [token.text for token in clues.tokens[quantity.places.start : quantity.places.stop]]
    is_an_implied_one = quantity.spare and amount == 1 and set(words).isdisjoint(section("numbers")["1"])
    return amount is not None and SMALLEST < abs(amount) < LARGEST and not is_an_implied_one


def _forms(quantity: Quantity, units: list[Unit], clues: Clues) -> Iterator[tuple[Term, float, str]]:
    term, amount, unit = quantity.term, float(number(quantity.term) or 0), quantity.unit
    yield term, amount, "plain"
    is_a_share = isinstance(term, t.Frac | t.Percent)
    if is_a_share and 0 < amount < 1:
        yield t.Sub(1, term), 1 - amount, "rest"
    following = clues.tokens[quantity.places.start : quantity.places.stop + 1]
    if is_a_share or any(token.text in section("words")["multiplying"] for token in following):
        yield t.Add(1, term), 1 + amount, "with the whole"
    others = [other for other in units if unit and other.kind == unit.kind and other.size != unit.size]
    if unit and others:
        converted = convert(term, t.Word(unit.name), t.Word(others[0].name))
        if (result := result_of(converted)) is not None:
            yield converted, float(number(result) or 0), "converted"
