"""Exact checks of the arithmetic in a model's working."""

from collections.abc import Sequence
from fractions import Fraction

from misstep.llm.roles import Line
from misstep.maths import Term, number, show
from misstep.maths import terms as t
from misstep.maths.answers import read_answer
from misstep.maths.values import is_rational


def checked(lines: Sequence[Line]) -> tuple[Line, ...] | None:
    """Working whose sums are all true, as far as they parse.

    A miscalculated last line is put right. After any earlier one the rest cannot be trusted, and the result is None.
    """
    *earlier, last = lines
    if any(_true_value(line) is not None for line in earlier):
        return None
    if (amount := _true_value(last)) is not None:
        term = t.as_term(amount) if "/" in last.result or "frac" in last.result else t.as_decimal(amount)
        if not is_rational(term):
            return None
        last = Line(work=_calculation(last), result=show(term))
    return (*earlier, last)


def _calculation(line: Line) -> str:
    """In `area = 3 × 4 = 12`, the last part that is still to be worked out."""
    parts = [part.strip() for part in line.work.split("=")]
    return next((part for part in reversed(parts) if _is_calculation(read_answer(part).term)), "")


def _is_calculation(term: Term) -> bool:
    return any(isinstance(node, t.Add | t.Sub | t.Mul | t.Div | t.Pow | t.Root) for node in term.walk()) or (
        isinstance(term, t.Frac) and all(isinstance(part, t.Num) for part in term.parts)
    )


def _true_value(line: Line) -> Fraction | None:
    """What a line's calculation comes to, if that is not the result that it gives."""
    given = read_answer(line.result.rpartition("=")[2].strip()).term
    amount, claimed = number(read_answer(_calculation(line)).term), number(given)
    if amount is None or claimed is None or isinstance(given, t.Remainder) or amount == claimed:
        return None
    if isinstance(given, t.Percent):
        return None if round(amount) == round(claimed * 100) or round(amount * 100) == round(claimed * 100) else amount
    rounded = isinstance(given, t.Dec) and abs(amount - claimed) * 2 <= Fraction(1, 10**given.places)
    return None if rounded else amount
