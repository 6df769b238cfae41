"""A key that nearly the whole class disagrees with. The classes are made up, and the model is scripted."""

import pytest
from made_up_responses import run
from model_server import ModelServer
from scripted_class import UNREADABLE, ScriptedClass

import misstep
from misstep import pipeline
from misstep.formats.history import read_history
from misstep.maths import parse
from misstep.reading import read_problem
from misstep.records import Question, Settings

APPLES = Question("Sam has 12 apples and eats 5. How many are left?", "17")


def answers(responses, question=APPLES, **more):
    return [
        {"student": f"S{n:02}", "question": question.stem, "answer": question.key, "response": response, **more}
        for n, response in enumerate(responses)
    ]


def is_doubted(rows):
    return any("Check the key" in notice.reason for notice in run(rows, ()).notices)


def texts(outcome):
    return {distractor.text for distractor in outcome.offered}


def test_a_reading_that_only_happens_to_reach_the_key_does_not_save_it():
    assert [reading.term.parts for reading in read_problem(APPLES).readings] == [(parse("12 + 5"),)]
    result = run(answers(["7"] * 10), [APPLES])
    (notice,), (outcome,) = result.notices, result.outcomes
    reason = 'Its key is "17", but 10 of 10 students answered "7". Check the key.'
    assert str(notice) == f'past question "{APPLES.stem}": {reason} Its answers are not used as evidence.'
    assert (outcome.understood, outcome.check[0], "7" in texts(outcome)) == (False, reason, False)


@pytest.mark.parametrize(
    ("responses", "expected"),
    [
        (["7"] * 8, True),
        (["7"] * 7, False),
        (["7"] * 8 + ["17", "60"], True),
        (["7"] * 7 + ["17"] * 3, False),
        (["7"] * 5 + ["60"] * 5, False),
        (["7", "7.0", "7 apples", "seven"] * 2, True),
        (["7"] * 8 + ["I don't know"] * 8, True),
        (["7"] * 7 + ["I don't know"], False),
        (["banana"] * 10, False),
    ],
)
def test_it_takes_eight_students_and_four_in_five_of_them(responses, expected):
    assert is_doubted(answers(responses)) is expected


def test_students_are_counted_once_however_often_they_tried_and_however_long_ago():
    assert not is_doubted([row for day in range(1, 9) for row in answers(["7"] * 3, time=f"2026-03-0{day}")])
    recent = answers(["4"] * 8, Question("2 + 2", "4"), time="2026-09-01")
    assert is_doubted(answers(["7"] * 8, time="2025-09-01") + recent)


def test_copies_under_two_ids_are_counted_together():
    rows = [row | {"question_id": "ab"[n % 2]} for n, row in enumerate(answers(["7"] * 8))]
    assert len(run(rows, ()).notices) == 1


def test_a_popular_mistake_on_a_confirmed_key_is_evidence():
    product = Question("3/5 × 1/5", "3/25")
    result = run(answers(["3/5"] * 30, product), [product])
    (outcome,) = result.outcomes
    assert (result.notices, outcome.understood, outcome.group[0].text) == ((), True, "3/5")


def test_a_teacher_who_marks_the_answer_wrong_has_checked_the_key():
    assert not is_doubted(answers(["7"] * 10, hand_mark="wrong"))


def test_a_doubted_bubble_sheet_item_moves_no_students_habits():
    def item(number, letters):
        return answers(letters, Question(f"Item {number}", "A"), question_id=str(number))

    sheet, new = item(1, "ABCDABCDAB") + item(2, "AACCDDBBAA"), [Question("Item 2", "A", "2", ("B", "C", "D"))]
    assert run(sheet + item(3, "DDDDDDDDDA"), new).personal.equals(run(sheet, new).personal)
    assert not run(sheet + item(3, "DDDDDDAAAA"), new).personal.equals(run(sheet, new).personal)


@pytest.mark.parametrize("key", ["17", "17.0"])
@pytest.mark.parametrize(("students", "is_offered"), [(7, True), (8, False)])
def test_the_classs_answer_is_withheld_even_if_the_teacher_listed_it(key, students, is_offered):
    new = Question(APPLES.stem, key, "mine", ("7", "60", "12"))
    classroom = pipeline.prepare([new], read_history([answers(["7"] * students)]), Settings(distractors=5))
    options = [float(distractor.text) for distractor in classroom.distractors("S00", "mine")]
    assert (len(options), 7 in options) == (5, is_offered)


@pytest.mark.parametrize(
    "new", [Question(APPLES.stem, "7", "a"), Question(APPLES.stem, "17", "a", expression="12 + 5")]
)
def test_a_corrected_key_or_a_confirming_expression_ends_the_doubt_for_the_new_question(new):
    (outcome,) = run(answers(["7"] * 10, question_id="a"), [new]).outcomes
    assert outcome.check == misstep.generate([new]).outcomes[0].check


def test_the_papers_method_with_a_model_doubts_the_key_too():
    made = ScriptedClass(UNREADABLE[:1], students=1, past=1, new=0)
    (row,) = made.responses
    rows = [row | {"student": f"S{n}", "response": row["distractor_1"]} for n in range(8)]
    asked = {name: value for name, value in row.items() if name not in ("student", "response")}
    with ModelServer(made.answer) as server:
        result = misstep.generate([asked], rows, method="paper", model="small", base_url=server.url)
    (outcome,) = result.outcomes
    assert "Check the key" in outcome.check[0] and "Check the key" in result.notices[0].reason
    assert row["distractor_1"] not in texts(outcome)
    assert not any(result.profiles["misconceptions"].list.len())
