"""A question that is not understood gets no working and has no say, and filler is never printed without a word."""

import json
from dataclasses import replace

import pytest
from click.testing import CliRunner
from made_up_class import made_up_run

import misstep
from misstep import Question
from misstep.api.generate import save
from misstep.cli import app
from misstep.engine.paths import reason
from misstep.quizzes.checks import check_notices
from misstep.quizzes.feedback import worked_solution
from misstep.reading import read_problem
from misstep.records import Source


def nonsense(a, b):
    """Only the key suggests that the numbers are to be multiplied."""
    return Question(f"A zorb has {a} flims and {b} blicks. Zog quaffles them. What is the snork?", str(a * b))


@pytest.mark.parametrize("method", ["auto", "paper"])
def test_explain_gives_no_working_and_says_what_to_do(tmp_path, method):
    explained = misstep.explain(nonsense(7, 3), response="10", method=method, html=tmp_path / "tree.html")
    assert (explained.verdict, explained.explanations, explained.tree) == ("wrong", (), None)
    assert explained.to_json()["understood"] is False
    page = (tmp_path / "tree.html").read_text(encoding="utf-8")
    assert all(word in explained.note and word in page for word in ("plan", "expression"))
    assert "guess or a slip" not in page
    assert worked_solution(nonsense(7, 3)) == ()


def test_the_remedies_work_in_the_terminal(tmp_path):
    def explain(*more):
        words = ["explain", nonsense(7, 3).stem, "--answer", "21", "--response", "10", "--json", *more]
        return json.loads(CliRunner().invoke(app, words, catch_exceptions=False).stdout)

    assert explain("--expression", "7 * 3")["explanations"]
    plan = f"question: {nonsense(7, 3).stem}\ngiven flims = #1, blicks = #2\nanswer = flims * blicks"
    (tmp_path / "plans.txt").write_text(plan, encoding="utf-8")
    assert explain("--plans", str(tmp_path / "plans.txt"))["understood"]


def test_no_reading_is_trusted_unless_the_best_one_is():
    problem = read_problem(Question("2/3 + 1/4", "11/12"))
    sure = problem.readings[0]
    assert not reason(replace(problem, readings=(sure._replace(confidence=0.3), sure))).trusted


def test_answers_to_such_questions_change_no_diagnosis():
    def row(question, response):
        return {"student": "ann", "question": question.stem, "answer": question.key, "response": str(response)}

    understood = [row(Question(f"{a} × {b}", str(a * b)), a + b) for a, b in [(6, 7), (8, 3), (9, 4)]]
    others = [row(nonsense(a, 3), a + 3 if a % 2 else a * 3) for a in range(7, 14)]
    quiz = [{"question": "7 × 8", "answer": "56"}]
    alone, mixed = (misstep.generate(quiz, history) for history in (understood, understood + others))
    assert alone.profiles["misconceptions"][0].len()
    assert mixed.profiles.equals(alone.profiles)
    assert mixed.personal.equals(alone.personal)
    assert misstep.generate(quiz, others).profiles["misconceptions"].to_list() == [[]]


def test_filler_is_named_once_and_after_the_doubts(tmp_path):
    run = made_up_run(0, 4)

    def with_filler(outcome):
        options = (*outcome.group[:2], replace(outcome.group[2], source=Source.NEAR_MISS, misconception=None, steps=()))
        return replace(outcome, group=options, offered=options, understood=True)

    first, second, third, fourth = map(with_filler, run.outcomes)
    short = replace(second, group=second.group[:2], offered=second.group[:2])
    run = replace(run, outcomes=(first, short, third, replace(fourth, understood=False, check=("A doubt.",))))
    save(run, tmp_path)
    for notices in (check_notices(run), misstep.export(tmp_path, format="gift", out=tmp_path).checks):
        doubt, too_few, filler = map(str, notices)
        assert doubt.startswith("question 4")
        assert f"A doubt. The option {fourth.group[2].text} is filler" in doubt
        assert "only 2 of the 3" in too_few
        assert filler.startswith("the filler in questions 1 and 3")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert (page.count("is filler"), page.count("only 2 of the 3"), page.count("A doubt.")) == (3, 1, 1)
