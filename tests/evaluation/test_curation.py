import json
from datetime import timedelta

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_log import MONDAY, log

import misstep
from misstep import InputError, Question
from misstep.reading import read_problem


def test_every_row_is_accounted_for_and_evaluate_finds_the_same_split(tmp_path):
    rows = log(timed=True)
    extra = [
        {"question_id": "old", "question": "1 + 1", "answer": "2", "time": "2025-11-01 09:00:00"},
        {"question_id": "open", "question": "Which of the following is correct?", "answer": "Tom"},
        {"question_id": "blank", "response": ""},
        {"question_id": "untimed", "time": ""},
    ]
    curated = misstep.curate([*rows, *(rows[0] | change for change in extra)], out=tmp_path)
    assert curated.reasons == {
        "the student has no later wrong answer to predict.": 14,
        "it has no time.": 1,
        "it is outside the student’s fullest 7 days.": 1,
        "the question needs its options: its stem picks among its options, or has many right answers.": 1,
    }
    figures = json.loads((tmp_path / "curation.json").read_text())["statistics"]
    assert [figures[name] for name in ("unreadable", "left_out", "past", "test", "students")] == [1, 17, 30, 12, 6]
    assert set(pl.read_csv(tmp_path / "test.csv")["question_id"]) == {"q5", "q6"}
    split = misstep.evaluate(tmp_path / "responses.csv", methods=["auto"]).split
    assert (split.kind, split.records) == ("time", 12)


@settings(max_examples=20)
@given(st.lists(st.integers(0, 12), min_size=7, max_size=7))
def test_the_window_is_the_fullest_week_and_the_test_comes_after_the_past(days):
    rows = log(habits=["adds across"])
    times = [MONDAY + timedelta(days=day, minutes=n) for n, day in enumerate(days)]
    curated = misstep.curate([row | {"time": time} for row, time in zip(rows, times, strict=True)], fewest_past=1)
    assert curated.responses.height == max(sum(a <= b < a + timedelta(days=7) for b in times) for a in times)
    assert curated.responses.height + curated.left_out.height == 7
    assert curated.past["time"].max() < curated.test["time"].min()


def test_the_eedi_layout_takes_its_stems_from_a_bank_and_its_times_from_the_metadata(tmp_path):
    lines = [f"{n},{who},{who}{n},0,2,{1 + n % 2 * 3}" for who in (7, 8) for n in range(1, 9)]
    (tmp_path / "train.csv").write_text(
        "\n".join(["QuestionId,UserId,AnswerId,IsCorrect,CorrectAnswer,AnswerValue", *lines])
    )
    lines = [f"{who}{n}.0,2020-03-01 10:0{9 - n}:00.000," for who in (7, 8) for n in range(1, 9)]
    (tmp_path / "answers.csv").write_text("\n".join(["AnswerId,DateAnswered,Confidence", *lines]))
    bank = [
        {"question_id": n, "question": f"{n} × 10", "answer": "B", "A": n, "B": 10 * n, "C": 100 * n, "D": n + 10}
        for n in range(1, 9)
    ]
    curated = misstep.curate(tmp_path / "train.csv", bank=bank, times=tmp_path / "answers.csv")
    assert curated.test.filter(student="7")["question", "answer", "response"].rows() == [
        ("2 × 10", "20", "2"),
        ("1 × 10", "10", "11"),
    ]
    bare = misstep.curate(tmp_path / "train.csv")
    assert (bare.receipts[0].layout, set(bare.responses["response"])) == ("Eedi challenge", {"A", "D"})
    assert ["--bank" in bare.notices[0].reason, "no window" in bare.notices[1].reason] == [True, True]


def test_a_log_of_which_nothing_is_left_says_why():
    with pytest.raises(InputError, match="under 50 past responses"):
        misstep.curate(log(timed=True), fewest_past=50)


@pytest.mark.parametrize(
    ("stem", "key", "others", "needed"),
    [
        ("Which of the following is correct?", "2 + 2 = 4", (), True),
        ("Tom says 5 and Katie says 6. Who is correct?", "Only Tom", (), True),
        ("Give a factor of 12", "4", ("5",), True),
        ("Work out 2 + 2", "None of the above", ("5",), True),
        ("Solve x² = 4", "2", ("-2", "Both A and B"), True),
        ("Work out 2 + 2", "4", ("5", "None of the above"), False),
        ("What is 3.14159 correct to 2 decimal places?", "3.14", (), False),
        ("What is the range of the following numbers? 3, 9, 4", "6", (), False),
        ("What is the mean of these numbers? 3, 9, 6", "6", (), False),
    ],
)
def test_a_question_needs_its_options_only_if_it_cannot_be_answered_without(stem, key, others, needed):
    assert bool(read_problem(Question(stem, key, distractors=others)).need_for_options) == needed


def test_a_folder_of_parquet_files_is_a_log_here_as_it_is_for_generate(tmp_path):
    rows = pl.DataFrame(log(timed=True))
    for number, part in enumerate(rows.partition_by("student")):
        part.write_parquet(tmp_path / f"{number}.parquet")
    assert misstep.curate(tmp_path).statistics["read"] == rows.height
