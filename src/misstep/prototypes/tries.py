"""How much each response weighs. No student's weights depend on another's, so a log can be split by student."""

from typing import NamedTuple

import numpy as np
import polars as pl

from misstep.prototypes.arrays import Floats, Ints, order_by, starts_of_runs, sum_by_index
from misstep.prototypes.lessons import lessons_of

EARLIER_TRY = 0.25
"""A try at a question weighs this much, beside a try in the next lesson that asked the student the same question."""

# Weights are whole multiples of this, so that their sums are exact, and the same in any order.
_WEIGHT_UNIT = 2.0**-20


class Tries(NamedTuple):
    """Some students' responses, by student and then by time. Each array has an entry for each response."""

    row: Ints  # in the table that they came from
    lesson: Ints
    weight: Floats  # all of a student's tries at one question together weigh 1
    weight_in_lesson: Floats  # their tries at one question in one lesson together weigh 1
    equal_share: Floats  # a third for each of their three tries at one question

    @classmethod
    def of(cls, responses: pl.DataFrame, *, fading: bool) -> "Tries":
        """From all the responses of some students. With `fading`, later tries have more of the weight.

        The table has each one's `student`, `time` and any batch, and the `first_copy` of its question.
        """
        row, lesson = lessons_of(responses)
        weight, weight_in_lesson, equal_share = np.ones((3, len(row)))
        student, question = (responses[name].to_numpy().astype(np.intp) for name in ("student", "first_copy"))
        by_question = order_by(student, question)
        if not starts_of_runs(student[by_question], question[by_question]).all():
            student, question = student[row], question[row]
            order = order_by(student, question)
            weight[order], weight_in_lesson[order], equal_share[order] = _shares(
                student[order], question[order], lesson[order], EARLIER_TRY if fading else 1.0
            )
        return cls(row, lesson, weight, weight_in_lesson, equal_share)


def _shares(student: Ints, question: Ints, lesson: Ints, earlier_try: float) -> tuple[Floats, Floats, Floats]:
    """The three weights of `Tries`, for responses that are sorted by student, question and lesson."""
    # A series is one student's tries at one question, and a sitting is the part of a series that is in one lesson.
    series, sitting = (np.cumsum(starts_of_runs(key, question)) - 1 for key in (student, lesson))
    tries = np.bincount(series)
    later_sittings = sitting[np.cumsum(tries) - 1][series] - sitting
    share = _rounded_up(earlier_try**later_sittings)
    return (
        _rounded_up(share / sum_by_index(series, share, len(tries))[series]),
        _rounded_up(1 / np.bincount(sitting)[sitting]),
        _rounded_up(1 / tries[series]),
    )


def _rounded_up(weight: Floats) -> Floats:
    units: Floats = np.maximum(np.ceil(weight / _WEIGHT_UNIT), 1)
    return units * _WEIGHT_UNIT
