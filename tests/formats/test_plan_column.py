"""Plans travel with their questions, from a table to next week's responses."""

import json

import pytest

import misstep
from misstep import Question
from misstep.formats.history import read_history
from misstep.formats.questions import read_questions

STEM = "Ein Verein hat {} Frauen und {} Männer. Auf wie viele Arten kann er eine Dreiergruppe auswählen?"
PLAN = "answer = choose(#1 + #2, 3)\n60% answer = 6 * choose(#1 + #2, 3) // Counts ordered selections."
ROW = {"question": STEM.format(4, 2), "answer": "20"}


def test_a_plan_in_a_cell_notes_its_numbers_and_leaves_the_id_alone():
    (plain,), (planned,) = (read_questions([row])[0] for row in (ROW, ROW | {"Plan": PLAN}))
    assert (planned.plan, planned.id) == (f"numbers 4, 2\n{PLAN}", plain.id)


def test_a_record_keeps_its_plan():
    assert read_questions([Question(*ROW.values(), plan=PLAN)])[0][0].plan == PLAN


@pytest.mark.parametrize(
    "cell", ["lesson plan: week 3", "topic 4", "week = 3", "50% of the class", "Lesson #3", "Open"]
)
def test_a_column_of_lesson_notes_is_no_plan(cell):
    (outcome,) = misstep.generate([{"question": "3 + 4 × 2", "answer": "11", "Plan": cell}]).outcomes
    assert (outcome.question.plan, outcome.check) == ("", ())


def test_a_malformed_plan_in_a_cell_is_reported():
    (outcome,) = misstep.generate([ROW | {"plan": "total = #1 + #2"}]).outcomes
    assert any("Its plan cannot be used" in reason for reason in outcome.check)


def test_rows_with_and_without_the_plan_are_one_question():
    rows = [
        ROW | {"student": "a", "response": "120", "plan": PLAN},
        ROW | {"student": "b", "response": "20", "plan": ""},
    ]
    (question,) = read_history([rows]).questions
    assert PLAN in question.plan


def test_a_plan_is_written_only_where_there_is_one(tmp_path):
    misstep.generate([ROW | {"plan": PLAN}, {"question": "3 + 4 × 2", "answer": "11", "plan": ""}], out=tmp_path)
    lines = [json.loads(line) for line in (tmp_path / "questions.jsonl").read_text("utf-8").splitlines()]
    assert ["plan" in line for line in lines] == [True, False]


def test_marked_responses_are_diagnosed_through_the_plan_without_it_being_given_again(tmp_path):
    sizes = {(4, 2): 20, (5, 2): 35, (5, 3): 56}
    questions = [Question(STEM.format(*numbers), str(key), plan=PLAN) for numbers, key in sizes.items()]
    misstep.generate(questions, roster=[{"student": "ann"}, {"student": "bob"}], out=tmp_path)
    misstep.export(tmp_path, format="gift", out=tmp_path / "quiz.gift")
    answers = [
        {"student": student, "question": question.stem, "response": str(int(question.key) * factor)}
        for student, factor in (("ann", 6), ("bob", 1))
        for question in questions
    ]
    misstep.mark(tmp_path, answers)
    run = misstep.generate([Question(STEM.format(6, 4), "120")], tmp_path / "marked" / "responses.csv")
    assert run.profiles.filter(student="ann")["misconceptions"][0][0]["name"] == "Counts ordered selections."
    assert run.outcomes[0].group[0].text == "720"
