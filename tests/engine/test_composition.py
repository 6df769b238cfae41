import pytest

import misstep
from misstep.maths import same_answer


def explained_by(stem, key, response):
    return [[each.id for each in found.misconceptions] for found in misstep.explain(stem, key, response).explanations]


def first_distractor(history, stem, key):
    """For a simulated student with these answers, beside one who is always right."""
    rows = [
        {"student": student, "question": asked, "answer": right, "response": wrong if student == "one" else right}
        for asked, right, wrong in history
        for student in ("one", "other")
    ]
    return misstep.generate([{"question": stem, "answer": key}], rows).personal["distractors"][0][0]["text"]


@pytest.mark.parametrize(
    ("stem", "key", "response", "misconceptions"),
    [
        ("Find the mean of 47, 38, 20", "35", "95/3", ["forgets_to_carry"]),
        ("Solve x + 38 = 52", "14", "26", ["takes_smaller_digit_from_larger"]),
        ("Solve -2x + 3 > 9", "x < -3", "x > -3", ["does_not_reverse_the_inequality"]),
        ("Solve -2x + 3 > 9", "x < -3", "x < -6", ["moves_a_term_without_changing_its_sign"]),
        ("Expand -2(3x - 5)", "-6x + 10", "6x + 10", ["drops_the_sign_of_a_product"]),
    ],
)
def test_a_mistake_surfaces_inside_other_topics(stem, key, response, misconceptions):
    assert misconceptions in explained_by(stem, key, response)


@pytest.mark.parametrize(
    ("response", "misconception"), [("4", "leaves_out_the_outer_face"), ("3", "drops_the_two_from_eulers_formula")]
)
def test_eulers_formula(response, misconception):
    stem = "A connected planar graph has 6 vertices and 9 edges. How many faces has it?"
    assert explained_by(stem, "5", response)[0] == [misconception]


RELATIONS = "|A| = 2, |B| = 3; how many relations from A to B?"


@pytest.mark.parametrize("method", ["auto", "paper"])
def test_the_relations_count_is_explained(method):
    found = misstep.explain(RELATIONS, "64", "512", method=method, iterations=40, breadth=4).explanations
    assert [each.id for each in found[0].misconceptions] == ["counts_pairs_as_functions"]


@pytest.mark.parametrize(("response", "transferred"), [("9", "m^n"), ("6", "mn")])
@pytest.mark.parametrize(
    "stem",
    [
        "|A| = n and |B| = m. How many relations from A to B?",
        "Count the relations from a set of n elements to one of m elements.",
    ],
)
def test_a_mistake_with_numbers_transfers_to_letters(stem, response, transferred):
    assert same_answer(first_distractor([(RELATIONS, "64", response)], stem, "2^(mn)"), transferred)


def test_a_mistake_in_one_topic_is_predicted_in_another():
    history = [("63 - 27", "36", "44"), ("81 - 45", "36", "44"), ("Take away: 72 - 39", "33", "47")]
    assert first_distractor(history, "Find the range of 28, 40, 54", "26") == "34"
