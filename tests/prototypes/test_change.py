"""Simulated students who change between lessons. They test the model's behaviour, and say nothing of its accuracy."""

from datetime import date, timedelta
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_responses import HABITS, NEW, TOPS_AND_BOTTOMS, UNSCALED, as_choices, first, offered, run, sums

from misstep import pipeline
from misstep.formats.history import read_history
from misstep.records import Settings

RULE, OTHER_RULE = "adds_tops_and_bottoms", "changes_only_the_denominator"
PAIRS = [(a, b, c, d) for c, d in [(2, 7), (3, 11), (4, 13), (2, 17)] for a, b in [(2, 3), (3, 4), (3, 5), (5, 8)]]
START = date(2026, 3, 2)


def weeks(student, *habits, size=4):
    """A student's responses to different sums each week."""
    return [
        row
        for week, habit in enumerate(habits)
        for row in sums(student, habit, PAIRS[size * week : size * (week + 1)], time=str(START + timedelta(weeks=week)))
    ]


def account(result, student="A", rule=RULE):
    return next(
        (each for each in result.profiles.filter(student=student)["misconceptions"][0] if each["id"] == rule), None
    )


def diagnosed(result):
    return {student for student, own in result.profiles.iter_rows() if any(each["probability"] >= 0.8 for each in own)}


@pytest.fixture(params=["written", "chosen"])
def layout(request):
    return (lambda rows: rows) if request.param == "written" else (lambda rows: as_choices(rows, PAIRS))


@pytest.mark.parametrize(
    ("habits", "statuses"),
    [
        (["tops and bottoms"] * 2, ["new", "persisting"]),
        (["tops and bottoms", "right"], ["new", "cleared"]),
        (["right", "tops and bottoms"], ["suspected", "new"]),
        (["tops and bottoms", "right", "tops and bottoms"], ["new", "cleared", "new"]),
        (["tops and bottoms", "right", "right"], ["new", "cleared", "cleared"]),
    ],
)
def test_the_status_follows_the_latest_lessons(layout, habits, statuses):
    found = account(run(layout(weeks("A", *habits))))
    assert [lesson["status"] for lesson in found["lessons"]] == statuses
    assert (found["status"], found["last_tested"]) == (statuses[-1], START + timedelta(weeks=len(habits) - 1))


def test_each_lesson_counts_its_right_and_wrong_answers():
    later = {"time": "2026-03-09"}
    rows = weeks("A", "tops and bottoms") + sums("A", "right", PAIRS[4:6], **later)
    found = account(run(rows + sums("A", "unscaled", PAIRS[6:7], **later)))
    lessons = [(lesson["date"], lesson["shown"], lesson["right"], lesson["other"]) for lesson in found["lessons"]]
    assert lessons == [(START, 4, 0, 0), (date(2026, 3, 9), 0, 2, 1)]
    assert {past["date"] for past in found["evidence"]} == {START}


def test_one_right_answer_is_only_an_improvement():
    rows = weeks("A", "tops and bottoms") + sums("A", "right", PAIRS[4:5], time="2026-03-09")
    assert account(run(rows))["status"] == "improving"


def test_the_same_questions_answered_rightly_later_clear_a_student():
    rows = weeks("A", "tops and bottoms") + sums("A", "right", PAIRS[:4], time="2026-03-09")
    assert account(run(rows))["status"] == "cleared"


def test_a_new_mistake_is_diagnosed_and_offered_before_the_classs(layout):
    classmates = [row for n in range(10) for row in weeks(f"B{n}", "tops and bottoms", "tops and bottoms")]
    own = sums("A", "right", PAIRS[:6], time=str(START)) + sums("A", "unscaled", PAIRS[6:10], time="2026-03-09")
    result = run(layout(classmates + own))
    assert account(result, rule=OTHER_RULE)["status"] == "new"
    assert (first(result, "A"), first(result, "B0")) == (UNSCALED, TOPS_AND_BOTTOMS)


def test_a_cleared_mistake_is_no_longer_the_students_own():
    assert "student" not in {each["source"] for each in offered(run(weeks("A", "tops and bottoms", "right")), "A")}


@pytest.mark.parametrize("response", ["right", "nonsense"])
def test_months_of_other_topics_change_nothing(response):
    others = [
        {
            "student": "A",
            "question": f"Round {n}7{n} to the nearest ten",
            "answer": f"{round(int(f'{n}7{n}') + 0.1, -1):.0f}",
        }
        for n in range(1, 10)
    ]
    others = [
        row | {"response": row["answer"] if response == "right" else "13", "time": str(START + timedelta(days=10 * n))}
        for n, row in enumerate(others, 1)
    ]
    rows = weeks("A", "tops and bottoms")
    assert account(run(rows + others)) == account(run(rows))
    assert offered(run(rows + others), "A")[0]["text"] == TOPS_AND_BOTTOMS


def test_a_date_far_in_the_future_leaves_the_other_answers_alone():
    stray = {"student": "A", "question": "7 + 5", "answer": "12", "response": "12", "time": "2062-03-02"}
    rows = weeks("A", "tops and bottoms")
    assert account(run([*rows, stray])) == account(run(rows))


def test_without_fading_the_order_of_lessons_does_not_matter():
    wrong_first = sums("A", "tops and bottoms", PAIRS[:4], time="2026-03-02") + sums(
        "A", "right", PAIRS[4:8], time="2026-03-09"
    )
    right_first = [row | {"time": "2026-03-16"} for row in wrong_first[:4]] + wrong_first[4:]
    assert (
        account(run(wrong_first, fading=False))["probability"] == account(run(right_first, fading=False))["probability"]
    )


@pytest.mark.parametrize(
    ("second_time", "lessons"),
    [("2026-03-02 09:00", 1), ("2026-03-02 09:10", 2), ("2026-03-02 14:00", 2)],
)
def test_two_papers_are_two_lessons_even_on_one_day(second_time, lessons):
    rows = sums("A", "tops and bottoms", PAIRS[:4], time="2026-03-02 09:00") + sums(
        "A", "right", PAIRS[4:8], time=second_time
    )
    assert len(account(run(rows))["lessons"]) == lessons


def test_answers_a_few_minutes_apart_are_one_lesson():
    rows = [row | {"time": f"2026-03-02 09:{3 * n:02}"} for n, row in enumerate(sums("A", "tops and bottoms", PAIRS))]
    assert [lesson["shown"] for lesson in account(run(rows))["lessons"]] == [len(PAIRS)]


@pytest.mark.parametrize("dated", ["neither", "wrong", "right"])
def test_undated_files_count_in_the_order_given(dated):
    wrong = sums("A", "tops and bottoms", PAIRS[:4], **({"time": "2026-03-02"} if dated == "wrong" else {}))
    right = sums("A", "right", PAIRS[4:8], **({"time": "2026-03-02"} if dated == "right" else {}))
    statuses = [
        account(pipeline.run([NEW], read_history(files), Settings()))["status"]
        for files in ([wrong, right], [right, wrong])
    ]
    assert statuses == ["cleared", "new"]


def test_dated_files_count_by_their_dates_in_any_order():
    rows = weeks("A", "tops and bottoms", "right")
    assert account(pipeline.run([NEW], read_history([rows[4:], rows[:4]]), Settings())) == account(run(rows))


@pytest.mark.parametrize(("count", "dated"), [(4, False), (8, False), (16, False), (16, True)])
def test_guessers_are_not_diagnosed_in_a_file_that_does_not_list_the_options(count, dated):
    random, rows = Random(count), []
    for student in range(60):
        for row, pair in zip(weeks(f"G{student}", *["right"] * 4)[:count], PAIRS, strict=False):
            options = [*(habit(*pair) for habit in HABITS.values()), f"{pair[0] + pair[2]}/{pair[3]}"]
            rows.append(row | {"response": random.choice(options), "time": row["time"] if dated else ""})
    assert len(diagnosed(run(rows, ()))) <= 3


def test_a_class_that_is_evenly_split_among_habits_is_not_taken_for_guessers(layout):
    rows = [row for habit in HABITS for n in range(10) for row in weeks(f"{habit} {n}", habit)]
    assert diagnosed(run(layout(rows), ())) == {
        f"{habit} {n}" for habit in HABITS if habit != "right" for n in range(10)
    }


@settings(max_examples=20, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(list(HABITS)), min_size=1, max_size=5), st.integers(1, 3))
def test_statuses_agree_with_the_probabilities(habits, size):
    for found in run(weeks("A", *habits, size=size), ()).profiles["misconceptions"][0]:
        *earlier, now = (lesson["probability"] for lesson in found["lessons"])
        if now >= 0.8:
            expected = "persisting" if earlier and earlier[-1] >= 0.8 else "new"
        elif max(earlier, default=0) >= 0.8:
            expected = "improving" if now >= 0.3 else "cleared"
        else:
            expected = "suspected"
        assert (found["probability"], found["status"]) == (now, expected)


@settings(max_examples=10, deadline=None, derandomize=True)
@given(st.lists(st.integers(1, 2000), min_size=3, max_size=3, unique=True))
def test_only_the_order_of_lessons_matters_and_not_the_time_between(days):
    rows, days = weeks("A", "tops and bottoms", "right", "unscaled", size=2), sorted(days)
    moved = [row | {"time": str(date(2020, 1, 1) + timedelta(days=days[n // 2]))} for n, row in enumerate(rows)]
    assert offered(run(moved), "A") == offered(run(rows), "A")
