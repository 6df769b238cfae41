"""Whole runs against a loopback server with a scripted model. They test plumbing, never accuracy."""

import json
import signal
import subprocess
import sys
import threading
from base64 import b64encode
from dataclasses import replace

import polars as pl
import pytest
from click.testing import CliRunner
from model_server import ModelServer, Raw, completion
from scripted_class import UNREADABLE, WORDED, WRITTEN, ScriptedClass

import misstep
from misstep.cli import app
from misstep.engine.plans.shapes import shape_code
from misstep.records import Picture

METHODS = pytest.mark.parametrize("method", ["auto", "paper"])


@pytest.fixture
def made():
    made = ScriptedClass(UNREADABLE[:1], students=3, past=2, new=1)
    for row in made.responses[2:]:  # Only a search finds this mistake.
        row["response"] = row["distractor_2"]
    return made


@pytest.fixture
def server(made):
    with ModelServer(made.answer) as server:
        yield server


@pytest.fixture
def command(made, server, tmp_path):
    pl.DataFrame(made.questions).write_csv(tmp_path / "new.csv")
    pl.DataFrame(made.responses).write_csv(tmp_path / "past.csv")
    files = [str(tmp_path / "new.csv"), "--responses", str(tmp_path / "past.csv"), "--out", str(tmp_path / "out")]
    return ["generate", *files, "--model", "small", "--base-url", server.url]


def generate(made, server, **options):
    return misstep.generate(made.questions, made.responses, model="small", base_url=server.url, **options)


def firsts(run):
    return [own[0]["text"] for own in run.personal["distractors"].to_list()]


def test_one_call_plans_ten_shapes_and_new_numbers_then_cost_nothing(server):
    made = shapes(10, questions=20)
    server.answer = made.answer
    halves = made.questions[:10], made.questions[10:]
    runs = [misstep.generate(half, model="small", base_url=server.url) for half in halves]
    assert [run.usage.model_calls for run in runs] == [1, 0]
    assert all(outcome.understood and outcome.reader == "plan" for run in runs for outcome in run.outcomes)


def test_a_past_question_that_the_rules_explain_gets_no_plan(server):
    made = ScriptedClass(WRITTEN[:2], students=2, past=1, new=1)
    server.answer = made.answer
    generate(made, server)
    (request,) = server.requests
    assert made.questions[0]["question"] in request.prompt and made.responses[0]["question"] not in request.prompt


def test_the_search_finds_a_turn_without_being_told_the_answer_and_keeps_it(server):
    made = ScriptedClass(UNREADABLE[:1], students=3, past=3, new=1)
    server.answer = made.answer
    for row in made.responses:
        row["response"] = row["distractor_2"]
    run = generate(made, server)
    assert [request.role for request in server.requests] == ["plan", "turns"]
    assert not any(f'"{row["response"]}"' in request.prompt for row in made.responses for request in server.requests)
    assert firsts(run) == [str(3 * 13)] * 3  # 7 women and 6 men
    assert "10% answer = 3 * (#1 + #2)" in run.plans


def test_a_plan_that_disagrees_with_the_key_is_shown_and_never_asked_for_again(made, server):
    made.questions[0]["answer"] = "164"
    for _ in range(2):
        (outcome,) = misstep.generate(made.questions, model="small", base_url=server.url).outcomes
        assert (outcome.understood, len(server.requests)) == (False, 1)
        assert "Its plan comes to 165, but its key is 164" in outcome.check[0]
        assert "165" not in [distractor.text for distractor in outcome.offered]


def test_a_reply_that_is_cut_short_gets_one_follow_up_for_what_it_lacks(server):
    made = ScriptedClass(UNREADABLE, students=0, past=0, new=3)

    def cut_short_once(request):
        text = made.answer(request)
        return completion(request, text[: text.rindex("answer = 2^(#1 + #2) - 1") + 20], "length")

    server.answer = lambda request: cut_short_once(request) if len(server.requests) == 1 else made.answer(request)
    run = misstep.generate(made.questions, model="small", base_url=server.url)
    assert [request.prompt.count(" key: ") for request in server.requests] == [3, 1]
    assert all(outcome.understood for outcome in run.outcomes)


def shapes(count, questions=None):
    topics = [replace(WORDED[0], stem=f"{WORDED[0].stem} Teil {'X' * number}.") for number in range(1, count + 1)]
    return ScriptedClass(topics, students=0, past=0, new=questions or count)


def test_a_call_that_is_too_long_for_a_local_server_is_split(server):
    made, too_long = shapes(10), Raw({"error": {"code": 400, "type": "exceed_context_size_error"}}, status=400)
    server.answer = lambda request: too_long if request.prompt.count(" key: ") > 5 else made.answer(request)
    run = misstep.generate(made.questions, model="small", base_url=server.url)
    assert ([request.prompt.count(" key: ") for request in server.requests], run.notices) == ([10, 5, 5], ())
    assert all(outcome.understood for outcome in run.outcomes)


def test_a_model_that_cannot_write_plans_is_soon_asked_no_more(server):
    server.answer = lambda request: "I like bottles."
    model = misstep.ModelSettings(name="small", base_url=server.url, concurrency=1)
    run = misstep.generate(shapes(50).questions, model=model)
    assert len(server.requests) == 3
    assert any("first replies were all malformed" in notice.reason for notice in run.notices)


def test_a_picture_is_sent_and_the_teacher_is_asked_to_check_what_was_read_in_it(server):
    question = misstep.Question("Find the area of the triangle.", "20", pictures=(Picture("image/png", b"a picture"),))
    plan = "seen base = 8, height = 5\nanswer = base * height / 2\n70% answer = base * height // Does not halve."
    server.answer = lambda request: f"[{shape_code(question)}]\n{plan}"
    (outcome,) = misstep.generate([question], model="small", base_url=server.url).outcomes
    assert b64encode(b"a picture").decode() in json.dumps(server.requests[0].body)
    assert (outcome.group[0].text, "base = 8, height = 5 from the picture" in outcome.check[0]) == ("40", True)


def test_a_model_that_takes_no_pictures_loses_that_question_alone(made, server):
    pictured = misstep.Question("Find the area.", "20", pictures=(Picture("image/png", b"a picture"),))
    plain = misstep.Question(made.questions[0]["question"], made.questions[0]["answer"])
    server.answer = lambda request: Raw(status=400) if "image_url" in repr(request.body) else made.answer(request)
    run = misstep.generate([pictured, plain], model="small", base_url=server.url)
    assert [outcome.understood for outcome in run.outcomes] == [False, True]
    assert "does not take that picture" in run.notices[0].reason


@METHODS
def test_students_with_different_mistakes_get_their_own_first_distractors(server, method):
    made = ScriptedClass(UNREADABLE[:1], students=2, past=4, new=1)
    for row in made.responses:
        row["response"] = row["distractor_1" if row["student"] == "Student 000" else "distractor_2"]
    server.answer = made.answer
    run = generate(made, server, method=method)
    assert firsts(run) == [str(15 * 14 * 13), str(3 * 15)]  # 8 women and 7 men
    assert "ordered selections" in run.profiles["misconceptions"][0][0]["name"]


def test_more_students_cost_auto_no_more_calls(server):
    calls = []
    for students in (30, 300):
        made = ScriptedClass(UNREADABLE, students, past=2, new=1)
        server.answer = made.answer
        calls.append(generate(made, server, cache=False).usage.model_calls)
    assert calls[0] == calls[1] > 0


@METHODS
def test_no_student_is_named_on_the_wire_and_a_repeat_is_free(made, server, method):
    roster = [{"student": f"Student {n:03}", "name": f"Pupil Zed{n}", "class": "Class 7Q"} for n in range(3)]
    first = generate(made, server, method=method, roster=roster)
    assert first.usage.model_calls == len(server.requests) > 0
    assert not any(word in repr(server.requests) for word in ("Student 0", "Zed", "7Q"))
    again = generate(made, server, method=method, roster=roster)
    assert (again.usage.model_calls, again.personal.equals(first.personal)) == (0, True)


@METHODS
def test_a_model_that_talks_nonsense_leaves_the_teachers_options_and_a_list_of_losses(made, server, method):
    server.answer = lambda request: "\x1b[31mno"
    made.questions[0]["distractor_1"] = "7"
    run = generate(made, server, method=method)
    assert "7" in [each.text for each in run.outcomes[0].group]
    assert "model" not in {each.source for each in run.outcomes[0].group}
    assert all("malformed" in notice.reason for notice in run.notices) and run.notices


@METHODS
def test_a_mistyped_key_is_reported_and_never_shown_to_the_model(server, method):
    questions = [{"question": "2/3 + 1/4", "answer": "3/7"}]
    run = misstep.generate(questions, method=method, model="small", base_url=server.url)
    assert (run.outcomes[0].group, server.requests, "11/12" in run.notices[0].reason) == ((), [], True)


@METHODS
def test_the_cap_saves_a_partial_run(command, server, tmp_path, method):
    result = CliRunner().invoke(app, [*command, "--method", method, "--max-calls", "1"])
    summary = json.loads((tmp_path / "out" / "run.json").read_text())
    assert (result.exit_code, "partial" in result.output) == (0, True)
    assert (summary["partial"], summary["model_calls"], len(server.requests)) == (True, 1, 1)
    assert summary["input_tokens"] + summary["output_tokens"] == server.tokens


@METHODS
def test_a_dry_run_sends_and_writes_nothing(command, server, tmp_path, method):
    result = CliRunner().invoke(app, [*command, "--method", method, "--dry-run"])
    assert "model calls" in result.output
    assert (server.requests, (tmp_path / "out").exists()) == ([], False)


@METHODS
def test_the_estimate_is_near_the_cost(made, server, method):
    guess = misstep.estimate(made.questions, made.responses, method=method, model="openai:no-key-needed")
    assert 0.5 < guess.model_calls / generate(made, server, method=method).usage.model_calls < 2


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_killed_run_makes_no_finished_call_again(made, server, command, how):
    half_way, killed = threading.Event(), threading.Event()

    def stall(request):
        if len(server.requests) == 4:
            half_way.set()
            killed.wait()
        return made.answer(request)

    server.answer = stall
    command += ["--method", "paper"]  # It makes many calls.
    script = "import signal, misstep.cli; signal.signal(2, signal.default_int_handler); misstep.cli.main()"
    with subprocess.Popen([sys.executable, "-c", script, *command, "--concurrency", "1"]) as process:
        half_way.wait(120)
        process.send_signal(how)
        assert process.wait(60) != 0
    killed.set()
    assert CliRunner().invoke(app, command).exit_code == 0
    sent = [request.body for request in server.requests]
    assert [sent.count(body) for body in sent[:4]] == [1, 1, 1, 2]


@METHODS
def test_explain_asks_the_model_about_what_the_rules_cannot_read(made, server, method, tmp_path):
    row = made.responses[0]
    options = {"method": method, "model": "small", "base_url": server.url, "html": tmp_path / "tree.html"}
    explained = misstep.explain(row["question"], row["answer"], row["distractor_1"], **options)
    best, found_by = explained.explanations[0], "model plan" if method == "auto" else "model search"
    assert (best.found_by, best.misconceptions[0].name) == (found_by, "Counts ordered selections.")
    assert best.steps[0].misconception == best.misconceptions[0].id
    assert explained.tree.winning
    assert not misstep.explain(row["question"], row["answer"], "123456", **options).explanations


def test_an_address_without_a_model_is_refused(made, server):
    with pytest.raises(misstep.InputError, match="--model"):
        misstep.generate(made.questions, base_url=server.url)


@METHODS
@pytest.mark.parametrize(("stem", "key"), [("Which of these is a prime number?", "7"), ("Item 12", "B")])
def test_a_question_that_leans_on_its_options_gets_none_from_the_model(server, method, stem, key):
    questions = [{"question": stem, "answer": key, "distractor_1": "9"}]
    run = misstep.generate(questions, method=method, model="small", base_url=server.url)
    assert ([each.text for each in run.outcomes[0].group], server.requests) == (["9"], [])
