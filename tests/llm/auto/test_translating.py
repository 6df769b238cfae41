import pytest

from misstep.llm.auto.translating import translate
from misstep.records import Question

VANS = "A van holds 8 boxes, and there are 50 boxes. How many vans are needed?"


def translated(scripted, stem, key, expression):
    model = scripted(translate=lambda facts: {"expression": expression})
    return model.run(lambda client: translate(client, Question(stem, key))), model.asked("translate")[0]


@pytest.mark.parametrize(
    ("stem", "key", "written", "kept"),
    [
        ("Ana has 12 figs, shared among 4 plates.", "3", "12 / 4", "12 ÷ 4"),
        ("Ana walks 1/2 km and then 1/3 km.", "5/6", "1/2 + 1/3", "1/2 + 1/3"),
        ("A hat costs $8.99. What is it with 10% off?", "$8.09", "8.99 * 0.9", "8.99 × (1 - 10%)"),
        (VANS, "7", "50 / 8", "groups_needed(50, 8)"),
        (
            "Ana has 592 coins and spends 118. What is left, to the nearest hundred?",
            "500",
            "592 - 118",
            "round_to(592 - 118, 100)",
        ),
    ],
)
def test_a_translation_that_reaches_the_key_is_kept(scripted, stem, key, written, kept):
    assert translated(scripted, stem, key, written)[0].replace("−", "-") == kept


@pytest.mark.parametrize(
    "written", ["7", "50 - 43", "3 + 4", "50 * 8", "", "__import__('os')", "50^8^50^8", "50 / (8 - 8)"]
)
def test_any_other_is_refused(scripted, written):
    assert translated(scripted, VANS, "7", written)[0] is None


def test_the_model_is_shown_the_tasks_that_fit_and_not_the_key(scripted):
    kept, facts = translated(scripted, "Ana scores 3, 10 and 14. What is her mean score?", "9", "mean(3, 10, 14)")
    assert (kept, "mean(" in facts["tasks"], "9" in str(facts)) == ("mean(3, 10, 14)", True, False)
