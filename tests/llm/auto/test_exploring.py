import pytest

from misstep.llm.auto.exploring import enact, explore
from misstep.llm.model_misconceptions import STOPS_EARLY
from misstep.records import Question, Settings

QUESTION = Question("Zwei Mengen haben 2 und 3 Elemente. Wie viele Relationen gibt es?", "64")


def lines(*texts):
    return [dict(zip(("work", "result"), text.split(" = "), strict=True)) for text in texts]


def wrong(mistake, *texts, likely=7):
    return {"mistake": mistake, "steps": lines(*texts), "likely": likely}


REPLIES = {
    (): {
        "concept": "Relations",
        "right": lines("2 × 3 = 6", "2^6 = 64"),
        "wrong": [
            wrong("counts functions", "3^2 = 9"),
            wrong("adds the sizes", "2 + 3 = 5", "2^5 = 32"),
            wrong("subtracts the sizes", "3 - 2 = 1", "2^1 = 2", likely=1),
        ],
    },
    ("6",): {
        "concept": "",
        "right": lines("2^6 = 64"),
        "wrong": [wrong("squares", "6^2 = 36"), wrong("same", "8 × 8 = 64")],
    },
    ("5",): {"concept": "", "right": lines("2^5 = 32"), "wrong": [wrong("squares", "5^2 = 25")]},
}


@pytest.fixture
def model(scripted):
    return scripted(branch=lambda facts: REPLIES[tuple(line["result"] for line in facts["steps"])])


def survey(model, *responses, question=QUESTION, options=0):
    return model.run(lambda client: explore(client, question, responses, Settings(), options=options))


def mistakes(found):
    return {route.answer: route.mistakes for route in found.routes}


def test_one_call_explains_every_answer_that_it_reaches(model):
    found = survey(model, "9", "32", "6")
    assert len(model.calls) == 1
    assert (
        mistakes(found).items() >= {"9": ("counts functions",), "32": ("adds the sizes",), "6": (STOPS_EARLY,)}.items()
    )
    assert found.concept == "relations"


def test_the_search_goes_deeper_only_while_an_answer_is_unexplained(model):
    assert mistakes(survey(model, "36"))["36"] == ("squares",)
    assert len(model.calls) == 2


def test_mistakes_compound_and_the_unbelievable_and_the_right_are_left_out(model):
    found = survey(model, "1000", "2", "2000")
    assert mistakes(found)["25"] == ("adds the sizes", "squares")
    assert not {"2", "64"} & set(mistakes(found))
    assert len(model.calls) == 3


def test_the_model_sees_neither_the_key_nor_the_responses(model):
    survey(model, "1000")
    assert "1000" not in str(model.calls)
    assert "64" not in str(model.calls)


def test_a_model_that_cannot_reach_the_key_is_not_believed(model):
    found = survey(model, "9", question=Question(QUESTION.stem, "65"))
    assert (found.routes, found.right, len(model.calls)) == ([], (), 1)


def test_a_batch_of_mistakes_is_acted_out_in_one_call(model):
    model.roles["enact"] = lambda facts: {
        "wrong": [
            {"number": 2, "steps": lines("2 × 6 = 13")},
            {"number": 1, "steps": lines("2^6 = 64")},
            {"number": 9, "steps": lines("1 + 6 = 7")},
        ]
    }
    found = survey(model, options=1)
    model.run(lambda client: enact(client, found, ["Rounds up.", "Doubles instead of raising to a power."]))
    assert mistakes(found)["12"] == ("Doubles instead of raising to a power.",)
    assert not {"7", "13", "64"} & set(mistakes(found))
