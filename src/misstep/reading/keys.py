"""Working out the key of a question that has none."""

from misstep.maths import Term, number, show
from misstep.maths import terms as t
from misstep.maths.units import CURRENCIES, Unit
from misstep.problems import Problem
from misstep.problems.instruction import Subject
from misstep.reading.clues import Clues
from misstep.reading.readings import as_a_key, literal_reading, worked_readings

NO_KEY = "It has no key, and none could be worked out. Add its answer."


def worked_out_key(problem: Problem, clues: Clues) -> str | None:
    """The result of the one reading that accounts for the whole stem, if there is such a reading."""
    is_cut_short = problem.question.stem.count("(") > problem.question.stem.count(")")
    if problem.instruction.may_have_many_answers or clues.wording.has("yes_or_no") or is_cut_short:
        return None
    literal = literal_reading([pair for worked in worked_readings(problem, clues) for pair in worked])
    if literal is None:
        return None
    reading, result = literal
    is_an_awkward_estimate = Subject.ESTIMATE in problem.instruction.subjects and isinstance(result, t.Frac)
    if is_an_awkward_estimate or result in clues.terms:
        return None
    # The result of a calculation that carries a unit is in that unit.
    units = [
        token.unit for token in clues.tokens if token.unit and token.term in reading.term.parts and token.term.parts
    ]
    is_in_a_unit = reading.term.head == "work_out" and len(units) == 1
    return _with_unit(as_a_key(result), units[0]) if is_in_a_unit else show(as_a_key(result))


def worked_out_note(key: str) -> str:
    return f"It had no key, so {key} was worked out."


def _with_unit(result: Term, unit: Unit) -> str:
    amount = number(result)
    if amount is None or unit.name not in CURRENCIES:
        return show(result) + " " * (unit.name not in "p¢°") + unit.name
    pence = abs(amount) * 100
    size = t.Dec(int(pence), 2) if pence.denominator == 1 and pence % 100 else t.as_decimal(abs(amount))
    return "-" * (amount < 0) + unit.name + show(size)
