"""Unsure responses and abstentions. The classes are made up, and the model is scripted."""

import json

import polars as pl
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from made_up_responses import NEW, PAIRS, offered, run, sums
from model_server import ModelServer
from scripted_class import UNREADABLE, ScriptedClass

import misstep
from misstep.cli import app
from misstep.records import Question

CLASS = sums("A", "tops and bottoms", time="2026-01-05") + sums("B", "unscaled", PAIRS[:3], time="2026-01-05")
ASKED = [Question(row["question"], row["answer"]) for row in CLASS[:2]]


def answer(student, response, question=NEW, **more):
    return {"student": student, "question": question.stem, "answer": question.key, "response": response, **more}


@settings(max_examples=12)
@given(
    st.lists(
        st.builds(
            answer,
            st.sampled_from("AB"),
            st.sampled_from(["banana", "ask my dad", "I don't know", "None of the above"]),
            st.sampled_from([NEW, *ASKED]),
            time=st.sampled_from(["2025-11-01", "2026-01-05", "2026-09-01"]),
        ),
        min_size=1,
        max_size=6,
    )
)
def test_they_change_no_distractor_and_no_profile(extra):
    with_them, without = (run(rows, [NEW, ASKED[0]]) for rows in (CLASS + extra, CLASS))
    assert with_them.personal.rows() == without.personal.rows()
    assert with_them.profiles.rows() == without.profiles.rows()
    assert with_them.outcomes == without.outcomes


def test_an_unsure_answer_that_many_classmates_chose_is_not_offered():
    options = {"distractor_1": "banana", "distractor_2": "5/11"}
    result = run([answer(f"M{n}", "banana", **options) for n in range(12)] + [answer("Z", NEW.key, **options)])
    assert "banana" not in [distractor["text"] for distractor in offered(result, "Z")]


def test_a_log_with_nothing_but_unsure_answers_still_gets_distractors():
    result = run([answer("A", "banana")])
    assert (len(offered(result, "A")), result.responses_read) == (3, 1)
    assert result.notices[0].reason.startswith('1 answer could not be marked, and is not used as evidence: "banana".')


def test_the_teacher_is_told_in_the_terminal_the_folder_and_the_report(tmp_path):
    texts = ["pear", "pear", "banana", "<b>plum</b>", "quince", "I don't know", "5/11"]
    pl.DataFrame(answer(f"S{n}", text, question_id=f"{n % 2 + 1}a") for n, text in enumerate(texts)).write_csv(
        tmp_path / "past.csv"
    )
    (tmp_path / "new.csv").write_text("question\n1/2 + 1/3\n")
    command = ["generate", tmp_path / "new.csv", "--responses", tmp_path / "past.csv", "--out", tmp_path / "out"]
    printed = CliRunner().invoke(app, [*map(str, command)]).output

    (notice,) = json.loads((tmp_path / "out/run.json").read_text(encoding="utf-8"))["notices"]
    assert notice["place"] == 'past question 1a, "2/7 + 3/4"'
    assert notice["reason"].startswith("5 answers could not be marked")
    assert '"pear", "<b>plum</b>", "banana" and others.' in notice["reason"]
    assert f"Check {notice['place']}: {notice['reason']}" in printed
    report = (tmp_path / "out/report.html").read_text(encoding="utf-8")
    assert ("5 answers could not be marked" in report, "<b>plum" in report) == (True, False)


@pytest.mark.parametrize("method", ["auto", "paper"])
def test_a_model_is_not_asked_about_them(method):
    made = ScriptedClass(UNREADABLE[:1], students=3, past=2, new=1)
    unsure = [row | {"response": "banana", "student": f"{row['student']}b"} for row in made.responses]

    def calls(rows):
        with ModelServer(made.answer) as server:
            result = misstep.generate(
                made.questions, rows, method=method, model="small", base_url=server.url, cache=False
            )
        return result.usage.model_calls, len(result.notices), result.responses_read

    expected_calls, _, _ = calls(made.responses)
    assert calls(made.responses + unsure) == (expected_calls, 2, 12)
