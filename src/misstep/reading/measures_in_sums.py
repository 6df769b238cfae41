"""Calculations on measures, such as `£3 + 50p`, as one piece of mathematics in one unit."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from misstep.engine.rules.number.order_of_operations import grouped
from misstep.engine.rules.number.units_and_time import convert
from misstep.maths import Term
from misstep.maths import terms as t
from misstep.maths.answers import read_answer
from misstep.maths.units import CURRENCIES, Unit, known_unit

_NUMBER = r"\d+(?: \d+/\d+|/\d+|\.\d+)?"
_MEASURE = rf"{_NUMBER} ?(?:[A-Za-z]+(?:\^\{{?[23]\}}?)?|[¢€])"
_OPERAND = rf"(?:[{CURRENCIES}] ?{_NUMBER}|{_MEASURE}(?: {_MEASURE})??|{_NUMBER})"
_SIGN = re.compile(r" ?([-+×÷]) ?")
_CALCULATION = re.compile(
    rf"(?<![\w.^/(){CURRENCIES}+×÷-])(?<![-+×÷] ){_OPERAND}(?: ?[-+×÷] ?{_OPERAND})+(?![\w(^/%]|\.\d| ?[-+×÷])"
)
_OPERATIONS = {"+": t.Add, "-": t.Sub, "×": t.Mul, "÷": t.Div}


class MeasuredSum(NamedTuple):
    """A calculation and where it stands in its line. `term` is None if it adds unlike things."""

    start: int
    end: int
    term: Term | None
    unit: Unit | None


def measured_sums(line: str, letter_units: str, key_unit: Unit | None) -> Iterator[MeasuredSum]:
    """Each calculation in a line that has money or several measures in it."""
    for match in _CALCULATION.finditer(line):
        pieces = _SIGN.split(match[0])
        operands, signs = [read_answer(piece, letter_units) for piece in pieces[::2]], pieces[1::2]
        units = [operand.unit for operand in operands if operand.unit]
        is_plain = all(t.is_number(operand.term) for operand in operands) and not any(unit.is_noun for unit in units)
        if not is_plain or not (len(units) > 1 or any(unit.name in CURRENCIES for unit in units)):
            continue
        # Each addend must be a measure, times or divided by plain numbers. One measure may also be divided by another.
        addends = re.split(
            "[-+]",
            "".join("m" if operand.unit else "n" for operand in operands[:1])
            + "".join(sign + ("m" if operand.unit else "n") for sign, operand in zip(signs, operands[1:], strict=True)),
        )
        is_a_quotient = addends == ["m÷m"]
        if not is_a_quotient and not all(re.fullmatch("(n[×÷])*(?<!÷)m([×÷]n)*", addend) for addend in addends):
            if len(addends) > 1:
                yield MeasuredSum(*match.span(), None, None)
            continue
        if len({unit.kind for unit in units}) > 1:
            if not is_a_quotient:
                yield MeasuredSum(*match.span(), None, None)
            continue
        unit = _common_unit(units, line[match.end() :], key_unit)
        row: list[Term] = []
        for sign, operand in zip(["", *signs], operands, strict=True):
            row += [_OPERATIONS[sign](0, 0)] if sign else []
            is_converted = operand.unit is not None and operand.unit != unit
            row.append(
                convert(operand.term, t.Word(operand.unit.name), t.Word(unit.name))
                if is_converted and operand.unit
                else operand.term
            )
        yield MeasuredSum(*match.span(), grouped(row, ("×÷", "+-")), None if is_a_quotient else unit)


def _common_unit(units: list[Unit], rest_of_line: str, key_unit: Unit | None) -> Unit:
    """The key's unit, or one that is named afterwards. Failing those, the largest if it is decimal, or the smallest."""
    named = [key_unit, *map(known_unit, re.findall(r"[^\W\d_]+", rest_of_line))]
    if asked := next((unit for unit in named if unit and unit.kind == units[0].kind), None):
        return asked
    smallest, *_, largest = sorted(units * 2, key=lambda unit: unit.size)
    return largest if str(largest.size / smallest.size).rstrip("0") == "1" else smallest
