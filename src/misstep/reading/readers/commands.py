"""A calculation that is given as a command, such as "Subtract 5 from -2", or named, as "18 less than 53" is."""

from collections.abc import Callable, Iterator

from misstep.engine.rules.number.order_of_operations import work_out
from misstep.maths import Term, number
from misstep.maths import terms as t
from misstep.problems import Reading
from misstep.reading.clues import Clues


def _larger_less_smaller(first: Term, second: Term) -> Term:
    return t.Sub(*sorted((first, second), key=lambda operand: number(operand) or 0, reverse=True))


_CALCULATIONS: dict[str, Callable[[Term, Term], Term | None]] = {
    "add": t.Add,
    "subtract": t.Sub,
    "difference_between": _larger_less_smaller,
    "fraction_of": lambda fraction, amount: t.Mul(fraction, amount) if isinstance(fraction, t.Frac) else None,
    "subtract_from": lambda taken, start: t.Sub(start, taken),
    "multiply": t.Mul,
    "divide": t.Div,
}


def command_readings(clues: Clues) -> Iterator[Reading]:
    """The calculation, where the command is the whole stem and its operands are plain numbers."""
    wording = clues.wording
    length = sum(word.text not in (".", "?", "=") for word in wording.words)
    for rule, calculation in _CALCULATIONS.items():
        for places in wording.matches(rule):
            operands = wording.operands(places)
            has_units = any(word.unit for word in wording.words)
            is_plain = len(operands) == 2 and all(map(t.is_number, operands)) and not has_units
            if len(places) == length and is_plain and (term := calculation(*operands)):
                yield Reading(work_out(term), "mathematics", literal=True)
