"""Habits of form and kindred misconceptions, on made-up students. They say nothing of accuracy."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from made_up_responses import first, held, offered, run, sums

from misstep.engine.registry import RULES
from misstep.prototypes.forms import FACETS, FORM_COUNT, NO_FORMS, forms_of
from misstep.prototypes.kindred import KINDRED
from misstep.records import Decisions, Question

PRODUCTS = [(12, 14), (23, 13), (31, 12), (16, 21), (42, 11), (13, 15)]


def products(student, places, pairs=PRODUCTS):
    """Responses to products such as 1.2 × 1.4, with the right digits and this many decimal places."""
    return [
        {
            "student": student,
            "question": f"{a / 10} × {b / 10}",
            "answer": f"{a * b / 100}",
            "response": f"{a * b / 10**places}",
        }
        for a, b in pairs
    ]


def chance_of(text, result, student):
    return next((each["probability"] for each in offered(result, student) if each["text"] == text), 0)


def test_a_habit_of_form_is_learnt_from_right_answers():
    """Both students are always right, but classmates who met A's questions mostly gave other numbers of places."""
    rows = products("A", 2) + [row for n in range(8) for row in products(f"B{n}", 1)]
    question = Question("0.32 × 2.1", "0.672", "new")
    assert chance_of("6.72", run(rows, [question]), "A") > chance_of("6.72", run(rows, [question], forms=False), "A")


def test_a_habit_of_form_is_learnt_from_wrong_answers_that_nothing_explains():
    strays = [
        row | {"response": str(whole)}
        for row, whole in zip(products("A", 2), (731, 588, 907, 119, 846, 653), strict=True)
    ]
    rows, question = strays + products("B", 1), Question("2.4 × 1.2", "2.88", "new")
    assert chance_of("288", run(rows, [question]), "A") > chance_of("288", run(rows, [question], forms=False), "A")


def test_being_wrong_where_classmates_are_right_is_no_habit_of_form():
    rows = sums("A", "tops and bottoms") + [row for n in range(8) for row in sums(f"B{n}", "right")]
    assert offered(run(rows), "A") == offered(run(rows, forms=False), "A")


def test_the_form_of_decimals_says_nothing_of_fractions():
    rows = products("A", 0) + products("B", 2)
    assert offered(run(rows), "A") == offered(run(rows, forms=False), "A")


@pytest.mark.parametrize(
    ("one", "other"),
    [("0.50", ".5"), (r"\( \frac{3}{4} \)", "3/4"), ("£1,250.50", "1250.5"), ("12 cm", "47"), ("1½", "1 1/2")],
)
def test_answers_that_look_alike_have_the_same_forms(one, other):
    assert forms_of(one, "7/8") == forms_of(other, "7/8") != NO_FORMS


@given(st.text("0123456789./ -,x", max_size=60), st.sampled_from(["3/4", "0.25", "yes", "1/0"]))
def test_any_text_has_a_form_in_each_facet(text, key):
    forms = forms_of(text, key)
    assert len(forms) == len(FACETS)
    assert all(0 <= form < FORM_COUNT for form in forms)


ALGEBRA = Question("Simplify 2/x + 3/y", "(3x + 2y)/(xy)", "new")


def test_a_mistake_with_numbers_is_expected_in_algebra_but_not_diagnosed_there():
    result = run(sums("A", "tops and bottoms") + sums("B", "unscaled"), [ALGEBRA])
    assert (first(result, "A"), first(result, "B")) == ("5/(x + y)", "5/(xy)")
    assert offered(result, "A")[0]["source"] == "student"
    assert list(held(result, "A")) == ["adds_tops_and_bottoms"]


def test_a_mistake_in_algebra_is_expected_with_numbers():
    rows = [
        {
            "student": "A",
            "question": f"Simplify {a}/x + {b}/y",
            "answer": f"({b}x + {a}y)/(xy)",
            "response": f"{a + b}/(xy)",
        }
        for a, b in [(2, 3), (4, 5), (3, 7), (5, 2)]
    ]
    assert first(run(rows), "A") == "5/28" != first(run(rows, families=False), "A")


def test_a_rejected_diagnosis_says_nothing_of_its_kin():
    result = run(
        sums("A", "unscaled"), [ALGEBRA], Decisions(rejected=frozenset({("A", "changes_only_the_denominator")}))
    )
    assert "student" not in {each["source"] for each in offered(result, "A")}


def test_kindred_misconceptions_are_in_the_catalogue_and_in_one_group_each():
    ids = " ".join(KINDRED.values()).split()
    assert len(ids) == len(set(ids))
    assert set(ids) <= set(RULES)
