"""A calculation that is given as a command, such as "Subtract 5 from -2"."""

from collections.abc import Callable, Iterator

from misstep.engine.rules.number.order_of_operations import work_out
from misstep.maths import Term
from misstep.maths import terms as t
from misstep.problems import Reading
from misstep.reading.clues import Clues

_CALCULATIONS: dict[str, Callable[[Term, Term], Term]] = {
    "add": t.Add,
    "subtract_from": lambda taken, start: t.Sub(start, taken),
    "multiply": t.Mul,
    "divide": t.Div,
}


def command_readings(clues: Clues) -> Iterator[Reading]:
    """The calculation, where the command is the whole stem and its operands are plain numbers."""
    wording = clues.wording
    length = sum(word.text != "." for word in wording.words)
    for rule, calculation in _CALCULATIONS.items():
        for places in wording.matches(rule):
            operands = wording.operands(places)
            has_units = any(word.unit for word in wording.words)
            if len(places) == length and len(operands) == 2 and all(map(t.is_number, operands)) and not has_units:
                yield Reading(work_out(calculation(*operands)), "mathematics", literal=True)
