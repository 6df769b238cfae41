"""Both methods against llama.cpp with a 135M model. It is far too small to be right, so this tests the protocol."""

import os
import shutil

import pytest

import misstep
from misstep.reading import read_problem

pytestmark = pytest.mark.skipif(
    not shutil.which("llama-server") and not os.environ.get("CI"), reason="needs llama.cpp's llama-server on PATH"
)

QUESTIONS = [
    {"question": "2/3 + 1/4", "answer": "11/12"},
    {"question": "Wie viele Kanten hat ein vollständiger Graph mit 5 Knoten?", "answer": "10"},
]
RESPONSES = [{"student": "Student 01", "question": "1/2 + 1/3", "answer": "5/6", "response": "2/5"}]


@pytest.fixture(scope="module")
def url():
    from small_model import llama_server

    with llama_server() as url:
        yield url


@pytest.mark.parametrize("method", ["auto", "paper"])
def test_a_real_server_is_understood_and_spoils_nothing(url, method):
    options = {
        "method": method,
        "model": misstep.ModelSettings(name="small", base_url=url, timeout=600),
        "iterations": 1,
    }
    run = misstep.generate(QUESTIONS, RESPONSES, **options)
    assert min(run.usage.model_calls, run.usage.input_tokens, run.usage.output_tokens) > 0
    if method == "paper":  # The server holds its replies to their schemas. It cannot write a plan.
        assert len(run.notices) < run.usage.model_calls
    assert all("cut off" in notice.reason or "malformed" in notice.reason for notice in run.notices)
    for outcome in run.outcomes:
        assert not any(read_problem(outcome.question).marker.is_right(each.text) for each in outcome.offered)
    if method == "auto":
        assert run.outcomes[0] == misstep.generate(QUESTIONS, RESPONSES).outcomes[0]
    assert misstep.generate(QUESTIONS, RESPONSES, **options).usage.model_calls == 0
