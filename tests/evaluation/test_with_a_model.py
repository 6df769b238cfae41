"""A scripted model tests plumbing, never accuracy. So does the real one here, which is far too small to be right."""

import json
import os
import shutil

import pytest
from made_up_log import SUMS, log
from model_server import ModelServer, Raw

import misstep
from misstep.evaluation.methods import BASELINES

ROWS = log(timed=True, habits=["adds across"] * 10, sums=SUMS[:3])
STEP = {"work": "1 + 1 over 2 + 3", "result": "2/5"}
REPLIES = {
    "concepts": {"concepts": ["adding fractions"]},
    "expand": {"correct": {"work": "add", "result": "5/6", "final": True}, "wrong": [STEP | {"final": True}]},
    "rollout": {"steps": []},
    "plan": "There are no plans in this reply.",
    "rate": {"plausibility": 8},
    "summarise": {"misconception": "Adds across."},
    "predict": {"mistake": "adds across", "steps": [{"work": "(1 + 2)/(4 + 5)", "result": "3/9"}]},
    "io": {"steps": [STEP]},
    "cot": {"thinking": "They added across.", "steps": [STEP]},
    "direct": {"questions": [{"number": 1, "distractors": ["1/7", "3/9", "2/20"]}]},
    "judge": {"plausibility": 4, "coherence": 3},
}


@pytest.fixture
def server():
    with ModelServer(lambda request: REPLIES[request.role]) as server:
        yield server


def evaluate(server, rows=ROWS, *, model=None, **options):
    model = misstep.ModelSettings(name="scripted", base_url=server.url, retries=0, **model or {})
    return misstep.evaluate(rows, model=model, iterations=2, **options)


def test_each_baseline_tells_the_model_only_its_own_part(server, tmp_path):
    evaluation = evaluate(server, methods=["paper", *BASELINES], out=tmp_path)
    assert {name: score.measures["top1"].value for name, score in evaluation.methods.items()} == dict.fromkeys(
        ["paper", *BASELINES], 100
    )
    saved = [json.loads(line) for line in (tmp_path / "exchanges.jsonl").read_text().splitlines()]
    told = {
        exchange["method"]: json.loads(exchange["prompt"])["student"]
        for exchange in saved
        if exchange["role"] == "predict"
    }
    assert {name: " ".join(facts) for name, facts in told.items()} == {
        **dict.fromkeys(["paper", "io", "cot"], "misconceptions"),
        **dict.fromkeys(["random", "similarity"], "past"),
        **dict.fromkeys(["level_random", "level_similarity"], "level past"),
        "level": "level",
        "mastery": "mastery",
    }
    assert told["mastery"] == {"mastery": {"adding fractions": "0 of 2 right"}}
    assert told["level"]["level"].startswith("1,")
    assert {exchange["role"] for exchange in saved if exchange["method"] == "cot"} == {
        "cot",
        "concepts",
        "summarise",
        "predict",
    }
    assert evaluation.methods["cot"].models == ("scripted-1",)
    assert evaluation.sent.model_calls == len(server.requests)
    assert not any("Student" in json.dumps(request.facts) for request in server.requests)


def test_other_hidden_answers_ask_nothing_new_of_the_model_or_the_judge(server):
    options = {"methods": ["main", "baselines", "controls", "ablations"], "judge": "judge", "base_url": server.url}
    first = evaluate(server, **options)
    second = evaluate(
        server, [row | {"response": "7/2"} if row["question_id"] == "q2" else row for row in ROWS], **options
    )
    assert (first.methods["paper"].measures["top1"].value, second.methods["paper"].measures["top1"].value) == (100, 0)
    assert second.sent.model_calls == 0  # every prompt and cache key is as it was
    assert second.methods["paper"].usage == first.methods["paper"].usage
    assert [second.methods["auto"].measures[name].value for name in ("plausibility", "coherence")] == [4, 3]


def test_a_failed_call_is_a_miss_and_is_reported(server):
    server.answer = lambda request: Raw(status=500) if request.role == "predict" else REPLIES[request.role]
    evaluation = evaluate(server, methods=["level"], judge="judge", base_url=server.url)
    score = evaluation.methods["level"]
    assert (evaluation.split.records, score.unanswered, score.measures["top1"].value) == (10, 10, 0)
    assert score.measures["plausibility"].value == 1
    assert "predict call was lost" in score.failures[0].reason


def test_one_cap_covers_all_methods_and_a_second_run_carries_on(server):
    cut = evaluate(server, methods=["paper", "cot"], model={"max_calls": 3})
    assert (cut.partial, len(server.requests)) == (True, 3)
    whole = evaluate(server, methods=["paper", "cot"])
    resumed = len(server.requests)
    evaluate(server, methods=["paper", "cot"], model={"repeat": 1})
    assert not whole.partial
    assert len(server.requests) == 2 * resumed


def test_repeats_are_independent_and_averaged(server):
    answers = iter(["3/9", "1/7"])
    server.answer = lambda request: {"steps": [{"work": "", "result": next(answers)}]}
    evaluation = evaluate(server, methods=["level"], repeats=2, model={"temperature": 0.7})
    assert evaluation.methods["level"].measures["top1"].value == 50
    assert [request.body["temperature"] for request in server.requests] == [0.7, 0.7]


def test_the_estimate_comes_before_any_call_and_can_be_declined(server, tmp_path):
    planned = evaluate(server, methods=["level"], repeats=2, out=tmp_path / "out", go_ahead=lambda planned: False)
    assert (planned.estimate.model_calls, planned.methods, server.requests) == (20, {}, [])
    assert not (tmp_path / "out").exists()


def test_recall_by_the_papers_method_takes_the_commonest_of_the_simulated_students(server):
    bank = [{"question": "2/4 + 1/5", "answer": "7/10", "distractor_1": "1/3", "distractor_2": "1/10"}]
    assert evaluate(server, questions=bank, methods=["paper"]).methods["paper"].measures["recall"].value == 50


@pytest.mark.skipif(
    not shutil.which("llama-server") and not os.environ.get("CI"), reason="needs llama.cpp's llama-server on PATH"
)
def test_every_baseline_and_ablation_runs_against_a_real_server():
    from small_model import llama_server

    rows = [row for row in ROWS if row["question_id"] != "q1"]
    with llama_server() as url:
        model = misstep.ModelSettings(name="small", base_url=url, timeout=600)
        evaluation = misstep.evaluate(
            rows, methods=["baselines", "ablations"], records=2, iterations=1, model=model, judge=model
        )
    assert len(evaluation.methods) == 1 + 9 + 5
    for score in evaluation.methods.values():
        assert score.usage.output_tokens > 0
        assert all("cut off" in notice.reason or "malformed" in notice.reason for notice in score.failures)
