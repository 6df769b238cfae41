import json
import sys
from contextlib import contextmanager

import polars as pl
import pytest
from made_up_log import log

import misstep
from misstep import InputError, cli
from misstep.engine.paths import reason
from misstep.evaluation import runner
from misstep.evaluation.predictions import RecipeResult

BANK = [
    {"question": "1/2 + 1/3", "answer": "5/6", "distractor_1": "2/5", "distractor_2": "99", "distractor_3": "98"},
    {"question": "Which of these is prime?", "answer": "7", "distractor_1": "9"},
]


def top1(evaluation):
    return {name: score.measures["top1"].value for name, score in evaluation.methods.items()}


def test_fixed_habits_are_predicted_and_controls_show_the_personal_part():
    evaluation = misstep.evaluate(log(), methods=["auto", "class", "other_student"])
    assert (evaluation.split.kind, evaluation.split.students, evaluation.split.records) == ("question", 6, 42)
    assert top1(evaluation)["auto"] == 100
    assert top1(evaluation)["class"] == pytest.approx(100 * 4 / 6, abs=0.01)
    assert top1(evaluation)["other_student"] < top1(evaluation)["class"]
    assert evaluation.methods["class"].differences["top1"].value == pytest.approx(-100 * 2 / 6, abs=0.01)


def test_with_no_model_it_runs_the_search_ablations_and_sweeps_and_names_the_rest(tmp_path):
    misstep.evaluate(log(timed=True), out=tmp_path)
    results = json.loads((tmp_path / "results.json").read_text())
    assert results["split"]["kind"] == "time"
    assert results["methods"]["auto"]["top1"] == 100
    assert {"paper", "no_terminals", "no_plausibility", "no_personal", "no_fading"} <= results["methods"].keys()
    swept = {score["point"][0] for score in results["methods"].values() if score["point"]}
    assert swept == {"iterations", "depth", "breadth", "alpha", "history"}
    assert {results["left_out"][name] for name in ("cot", "mastery", "no_summaries")} == {"it needs a model."}
    page = (tmp_path / "report.html").read_text()
    assert "Without terminal nodes" in page
    assert "Student 0" not in page


def test_searches_in_another_process_score_as_they_do_in_this_one(monkeypatch):
    methods = ["auto", "paper", "iterations=1"]
    here = misstep.evaluate(log(), methods=methods)
    monkeypatch.setattr(runner, "WORTH_A_PROCESS", 1)
    apart = misstep.evaluate(log(), methods=methods)
    assert list(apart.methods) == methods
    assert all(apart.methods[name].measures == here.methods[name].measures for name in methods)


def test_searches_from_a_process_with_other_rules_are_done_again(monkeypatch):
    @contextmanager
    def with_other_rules(work):
        yield lambda: ("other rules", [RecipeResult()])

    expected = top1(misstep.evaluate(log(), methods=["auto", "paper"]))
    monkeypatch.setattr(runner, "WORTH_A_PROCESS", 1)
    monkeypatch.setattr(runner, "in_background", with_other_rules)
    assert top1(misstep.evaluate(log(), methods=["auto", "paper"])) == expected


def test_predictions_are_those_of_generate():
    rows = log()
    rows[7]["response"] = rows[8]["response"] = "1/7"
    hits = 0
    for id_ in {row["question_id"] for row in rows}:
        hidden = [row for row in rows if row["question_id"] == id_]
        question = {name: hidden[0][name] for name in ("question", "answer")}
        run = misstep.generate([question], [row for row in rows if row not in hidden])
        first = {student: own[0]["text"] for student, _, own in run.personal.iter_rows()}
        hits += sum(first[row["student"]] == row["response"] for row in hidden)
    assert top1(misstep.evaluate(rows, methods="auto"))["auto"] == pytest.approx(100 * hits / 42, abs=0.01)


def test_each_question_is_reasoned_about_once_however_many_folds_hold_it(monkeypatch):
    asked = []
    monkeypatch.setattr(
        "misstep.reasoner.reason",
        lambda problem, *rest, **options: asked.append(problem) or reason(problem, *rest, **options),
    )
    misstep.evaluate(log(), methods=["auto", "prototype"])
    assert len(asked) == 7


def test_a_function_is_scored_beside_the_rest_and_its_errors_are_misses():
    def across(question, student, past):
        assert question.stem not in past["question"]
        if not past.filter(student=student)["correct"].any() and student == "Student 01":
            raise ZeroDivisionError("oops")
        a, b, c, d = map(int, question.stem.replace("+", "/").split("/"))
        return [(f"{2 * (a + c)}/{2 * (b + d)}", 0.9)]

    score = misstep.evaluate(log(), methods=["auto"], own={"mine": across}).methods["mine"]
    assert (score.measures["top1"].value, score.unanswered) == (50, 7)
    assert [(notice.reason, notice.count) for notice in score.failures] == [("ZeroDivisionError: oops", 7)]
    assert score.calibration.error.value == pytest.approx(0.9 - 21 / 35)


def test_recall_hides_the_teachers_options_and_classmates_answers_to_the_question():
    seen = []
    own = {"spy": lambda question, student, past: seen.append((question, student, past))}
    evaluation = misstep.evaluate(log(), questions=BANK, methods=["auto"], own=own)
    assert evaluation.recall.questions == 1
    assert evaluation.methods["auto"].measures["recall"].value == pytest.approx(100 / 3, abs=0.01)
    assert "stem picks among its options" in evaluation.notices[0].reason
    question, student, past = seen[-1]
    assert (question.distractors, student) == ((), "")
    assert past.height == 48
    assert "1/2 + 1/3" not in past["question"]


def test_letters_are_predicted_from_classmates_and_give_the_search_nothing_to_do():
    rows = [
        {"student": who, "question_id": n, "answer": "A", "response": "BCD"[n % 3]}
        for who in range(8)
        for n in range(3)
    ]
    evaluation = misstep.evaluate(rows, split="response", methods=["main"])
    assert top1(evaluation) == {"auto": 100}
    assert evaluation.left_out == {"paper": "the questions are only letters."}


def test_a_shortened_history_keeps_each_students_latest_responses():
    evaluation = misstep.evaluate(log(timed=True), methods=["auto"], sweeps={"history": [0, 1]})
    assert list(evaluation.methods) == ["auto", "history=0", "history=1"]
    assert top1(evaluation)["history=0"] < top1(evaluation)["history=1"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"responses": None}, "nothing to evaluate"),
        ({"responses": log()[:14]}, "too small.*At least 10 are needed, from 3 students"),
        ({"responses": log(habits=["is right"] * 5)}, "0 wrong answers"),
        ({"split": "time"}, "too small.*--split question"),
        ({"methods": ["best"]}, "no method 'best'"),
        ({"methods": ["cot"]}, "needs a model"),
        ({"sweeps": {"width": [1]}}, "no setting 'width'"),
        ({"sweeps": {"depth": [1.5]}}, "whole numbers"),
        ({"sweeps": {"breadth": [1]}}, "breadth is 1"),
        ({"own": {"auto": print}}, "belongs to one of"),
        ({"repeats": 0}, "repeats is 0"),
        ({"responses": None, "questions": BANK[1:]}, "No question can be scored"),
    ],
)
def test_what_cannot_be_evaluated_gets_a_message(arguments, message):
    with pytest.raises(InputError, match=message):
        misstep.evaluate(**{"responses": log(), **arguments})


def test_the_command_loads_a_method_from_a_file_and_keeps_its_text_as_text(tmp_path, monkeypatch, capsys):
    pl.DataFrame(log()).write_csv(tmp_path / "log.csv")
    (tmp_path / "mine.py").write_text("def odd(question, student, past):\n    return '<script>alert(1)</script>'\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        sys, "argv", ["misstep", "evaluate", "log.csv", "--out", "out", "--method", "auto,cot", "--own", "mine.py:odd"]
    )
    with pytest.raises(SystemExit, match="0"):
        cli.main()
    said = capsys.readouterr().out
    assert "Split by question: 42 wrong answers from 6 students" in said
    assert "-100.0 [-100.0, -100.0] on auto" in said
    assert "Left out, as it needs a model: cot." in said
    assert "<script>" not in (tmp_path / "out" / "report.html").read_text()
