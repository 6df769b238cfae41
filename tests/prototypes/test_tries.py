from datetime import datetime

import polars as pl
import pytest

from misstep.prototypes.tries import Tries


def tries_of(*rows, fading=True):
    """Each row is a student, a question and a day."""
    table = pl.DataFrame(
        [(student, question, datetime(2026, 3, day)) for student, question, day in rows],
        ["student", "first_copy", "time"],
        orient="row",
    )
    return Tries.of(table, fading=fading)


def test_responses_are_put_in_order_of_student_and_then_of_lesson():
    tries = tries_of((0, 0, 9), (0, 1, 2), (1, 0, 1))
    assert (tries.row.tolist(), tries.lesson.tolist(), tries.weight.tolist()) == ([1, 0, 2], [0, 1, 2], [1, 1, 1])


def test_a_later_lessons_try_weighs_four_times_as_much_and_no_one_elses_changes():
    tries = tries_of((0, 7, 9), (0, 7, 2), (0, 7, 2), (1, 7, 2))
    assert tries.weight == pytest.approx([1 / 6, 1 / 6, 4 / 6, 1], abs=1e-6)
    assert tries.weight_in_lesson == pytest.approx([1 / 2, 1 / 2, 1, 1])
    assert tries.equal_share == pytest.approx([1 / 3, 1 / 3, 1 / 3, 1], abs=1e-6)


def test_without_fading_all_tries_weigh_the_same():
    assert tries_of((0, 7, 9), (0, 7, 2), fading=False).weight.tolist() == [0.5, 0.5]
