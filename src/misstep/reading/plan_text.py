"""A plan that was written beside one question: in a table's cell, a form's field or a record."""

import re

from misstep.engine.plans.shapes import shape_code
from misstep.engine.plans.texts import read_plans
from misstep.records import Question

_SIGN_OF_A_PLAN = re.compile(r"(?m)^ *answer ?=|^[^=\n]*=.*#\d|^open *(?:$|//)")


def plan_for(question: Question, text: str) -> str:
    """The lines of `text` that belong to a plan, with the numbers that it was written for. Empty if it has none."""
    code = shape_code(question)
    return read_plans(f"[{code}]\n{text}", [question]).get(code, "")


def stray_lines(question: Question, text: str) -> list[str]:
    """The lines with words in them that `plan_for` would pass over, apart from remarks and the plan's heading."""
    lines = (line.strip() for line in text.splitlines() if re.search(r"\w", line.partition("//")[0]))
    return [line for line in lines if shape_code(question) not in line and not plan_for(question, line)]


def looks_like_a_plan(text: str) -> bool:
    """Whether a text was meant as a plan, even a malformed one. A column headed "Plan" may hold lesson notes."""
    return bool(_SIGN_OF_A_PLAN.search(text))
