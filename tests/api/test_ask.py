"""Plans by copy and paste. `recorded_plans/` holds made-up questions, and a large model's real reply."""

from pathlib import Path

import polars as pl
import pytest
from click.testing import CliRunner
from model_server import ModelServer

import misstep
from misstep.cli import app

RECORDED = Path(__file__).with_name("recorded_plans")
QUESTIONS = RECORDED / "questions.csv"
REPLY = (RECORDED / "reply.txt").read_text(encoding="utf-8")


def pasted(text, questions=QUESTIONS, **options):
    return misstep.generate(questions, plans=misstep.Upload("reply.txt", text.encode()), **options)


def test_the_recorded_reply_gives_each_question_three_options_with_working():
    for outcome in pasted(REPLY).outcomes:
        assert outcome.understood and not outcome.check
        assert [bool(distractor.steps) for distractor in outcome.group] == [True] * 3


def test_a_pasted_reply_gives_what_the_same_reply_gives_through_the_api():
    with ModelServer(lambda request: REPLY) as server:
        by_api = misstep.generate(QUESTIONS, model="recorded", base_url=server.url)
    (request,) = server.requests
    assert misstep.ask(QUESTIONS).text == "\n".join(message["content"] for message in request.body["messages"])
    assert by_api.outcomes == pasted(REPLY).outcomes


@pytest.mark.parametrize(
    "as_a_chatbot_gives_it",
    [
        lambda text: f"Sure! Here are the plans:\n\n```text\n{text}\n```\n\nLet me know if you would like more.",
        lambda text: text.replace("\n", "\r\n"),
        lambda text: "\n".join(f"**{line}**" if line.startswith("[") else line for line in text.splitlines()),
        lambda text: "\n".join(f"### {line}" if line.startswith("[") else f"- `{line}`" for line in text.splitlines()),
        lambda text: text.replace("_", r"\_").replace("*", r"\*").replace("#", r"\#"),
        lambda text: text.replace(" * ", " × ").replace(" - ", " − ").replace(" / ", " ÷ ").replace("% ", "\u00a0% "),
    ],
    ids=["chatter", "line endings", "bold", "list", "escaped", "typographic"],
)
def test_a_reply_is_read_as_chatbots_give_it(as_a_chatbot_gives_it):
    def options(run):
        return [[distractor.text for distractor in outcome.group] for outcome in run.outcomes]

    assert options(pasted(as_a_chatbot_gives_it(REPLY))) == options(pasted(REPLY))


def test_the_follow_up_asks_only_for_what_is_malformed_or_missing(tmp_path):
    cut_short = REPLY[: REPLY.rindex("\n[")].replace("answer =", "answer = ) ", 1)
    (tmp_path / "reply.txt").write_text(cut_short, encoding="utf-8")
    follow_up = misstep.ask(QUESTIONS, plans=tmp_path / "reply.txt")
    first, *_, last = misstep.ask(QUESTIONS).questions
    assert [question.id for question in follow_up.questions] == [first.id, last.id]
    assert "an earlier plan could not be used" in follow_up.text

    command = ["generate", str(QUESTIONS), "--plans", str(tmp_path / "reply.txt"), "--out", str(tmp_path / "out")]
    assert "no usable plan for 2 questions" in CliRunner().invoke(app, command).output


def test_the_plans_that_a_run_keeps_give_the_same_run(tmp_path):
    first = pasted(REPLY, out=tmp_path)
    assert misstep.generate(QUESTIONS, plans=tmp_path / "plans.txt").outcomes == first.outcomes
    assert misstep.ask(QUESTIONS, plans=tmp_path / "plans.txt").questions == ()


def test_a_run_that_rewrites_its_file_of_plans_loses_none(tmp_path):
    first = pasted(REPLY, out=tmp_path)
    misstep.generate([{"question": "2 + 3"}], plans=tmp_path / "plans.txt", out=tmp_path)
    assert misstep.generate(QUESTIONS, plans=tmp_path / "plans.txt").outcomes == first.outcomes


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("I'm sorry, I can't help.", "no plans in it"),
        ("{\\rtf1 answer = #1\\par}", "plain text"),
        (None, "the message"),
    ],
)
def test_a_file_that_is_no_reply_is_refused(text, cause):
    with pytest.raises(misstep.InputError, match=cause):
        pasted(text or misstep.ask(QUESTIONS).text)


def test_the_message_holds_past_questions_but_nothing_about_students(tmp_path):
    row = {"student": "Student 41", "question": "Wie viele Ecken haben 6 Würfel?", "answer": "48", "response": "3617"}
    pl.DataFrame([row]).write_csv(tmp_path / "past.csv")
    message = CliRunner().invoke(app, ["ask", str(QUESTIONS), "--responses", str(tmp_path / "past.csv")]).stdout
    assert ("6 Würfel" in message, "Student 41" in message, "3617" in message) == (True, False, False)


def test_the_bank_gives_examples_but_never_the_question_or_its_variants():
    stem = "A train goes {} km in {} hours. Find its average speed{}."
    bank = [
        {"question": stem.format(120, 2, ""), "answer": "60", "distractor_1": "2401"},
        {"question": stem.format(90, 3, ""), "answer": "30", "distractor_1": "2701"},
        {"question": "A cyclist goes 45 km in 3 hours. What is her speed?", "answer": "15", "distractor_1": "1351"},
    ]
    text = misstep.ask([{"question": stem.format(120, 2, ""), "answer": "60"}], bank=bank).text
    assert ("1351" in text, "2401" in text, "2701" in text) == (True, False, False)
