"""Numerical questions, whose right answers are all the numbers within a tolerance of the key."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from misstep.formats.banks.html_question import HtmlAnswer, HtmlQuestion, as_html, number_in
from misstep.formats.cells import cell_text


class NumericalAnswer(NamedTuple):
    """An answer that earns full marks, and how far from it a response may be."""

    key: str
    tolerance: float = 0

    @classmethod
    def between(cls, low: float, high: float) -> "NumericalAnswer":
        """The answer for a range. Its key is the middle, as it is in Moodle."""
        return cls(cell_text((low + high) / 2), abs(high - low) / 2)


def with_numerical_answers(question: HtmlQuestion, answers: Sequence[NumericalAnswer]) -> HtmlQuestion:
    """The question with the widest of its answers as the key. Any that reach outside it count as further keys."""
    if not any(answer.tolerance for answer in answers):
        return question
    widest = max(answers, key=lambda answer: abs(answer.tolerance))
    reach = abs(widest.tolerance) * (1 + 1e-9)
    outside = [
        answer for answer in answers if abs(number_in(answer.key) - number_in(widest.key)) + answer.tolerance > reach
    ]
    feedback = next((answer.feedback for answer in question.answers if answer.credit >= 1), "")
    keys = [HtmlAnswer(as_html(answer.key), 1, feedback) for answer in (widest, *outside)]
    others = [answer for answer in question.answers if answer.credit < 1]
    return replace(question, answers=keys + others, tolerance=cell_text(float(f"{abs(widest.tolerance):.9g}")))
