"""The baseline that asks a model directly. The model is scripted, so this tests plumbing and never accuracy."""

import json

import pytest
from made_up_log import SUMS, log
from model_server import ModelServer

import misstep

BANK = [
    {"question": f"{n} + 100", "answer": f"{n + 100}", "distractor_1": f"{n + 5000}", "distractor_2": f"{n + 7000}"}
    for n in range(1, 13)
]


def evaluate(reply, *responses, **options):
    with ModelServer(lambda request: {"questions": reply(request.facts["questions"])}) as server:
        model = misstep.ModelSettings(name="scripted", base_url=server.url, retries=0)
        return misstep.evaluate(*responses, model=model, methods=["direct"], **options), server.requests


def offering(*gaps):
    """A model whose distractors are the key plus each gap. It answers the questions in reverse order."""
    return lambda questions: [
        {"number": question["number"], "distractors": [str(int(question["key"]) + gap) for gap in gaps]}
        for question in reversed(questions)
    ]


def test_a_bank_is_asked_ten_questions_to_a_call_without_its_distractors():
    evaluation, requests = evaluate(offering(4900, 1, 2), questions=BANK)
    assert evaluation.methods["direct"].measures["recall"].value == 50
    assert sorted(len(request.facts["questions"]) for request in requests) == [2, 10]
    assert evaluation.estimate.model_calls == 2
    shown = {field for request in requests for question in request.facts["questions"] for field in question}
    assert shown == {"number", "question", "key"}


@pytest.mark.parametrize("first_three", [(0, 1, 2), (1, 1, 2)], ids=["the key", "a repeat"])
def test_a_wasted_option_is_not_replaced_by_a_fourth(first_three):
    evaluation, _ = evaluate(offering(*first_three, 4900), questions=BANK)
    assert evaluation.methods["direct"].measures["recall"].value == 0


def test_a_question_that_the_reply_skips_is_a_miss():
    evaluation, _ = evaluate(lambda questions: offering(4900, 6900)(questions[1:]), questions=BANK[:4])
    score = evaluation.methods["direct"]
    assert (score.measures["recall"].value, score.unanswered) == (75, 1)


def test_a_student_is_shown_by_their_past_answers_alone():
    rows = log(timed=True, habits=["adds across"] * 10, sums=SUMS[:3])
    evaluation, requests = evaluate(lambda questions: [{"number": 1, "distractors": ["1/7", "3/9"]}], rows)
    measures = evaluation.methods["direct"].measures
    assert (measures["top1"].value, measures["top3"].value) == (0, 100)
    (request,) = requests  # The ten students have the same past, so they share a call.
    assert [past["response"] for past in request.facts["past"]] == [row["response"] for row in rows[:2]]
    assert "Student" not in json.dumps(request.facts)
