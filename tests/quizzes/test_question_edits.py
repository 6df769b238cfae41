"""A key is never left over from a question's earlier text."""

import pytest

from misstep.quizzes.question_edits import with_stem, with_stem_and_key
from misstep.records import Feedback, Question

COAT = "A coat costs £60. It is reduced by 25%. What is the sale price?"
SNAIL = "A snail climbs 5 m each day and slips 2 m each night. How high is it after 4 nights?"
SNAILS_PLAN = "gain = #1 - #2\nanswer = gain * #3"


@pytest.mark.parametrize(
    ("question", "old", "new", "key"),
    [
        (Question(COAT, "£45"), "£60", "£80", "£60"),
        (Question("Ann and Bo share £60 in the ratio 1:2. How much does Bo get?", "£40"), "£60", "£90", "£60"),
        (Question("Work out 2/3 + 1/4", "11/12"), "1/4", "1/5", "13/15"),
        (Question("Work out 2/3 + 1/4", "11/12"), "+", "-", "5/12"),
        (Question(SNAIL, "12 m", plan=SNAILS_PLAN), "4 nights", "6 nights", "18 m"),
    ],
)
def test_a_key_is_worked_out_again_as_the_old_one_was(question, old, new, key):
    assert with_stem(question, question.stem.replace(old, new)).key == key


@pytest.mark.parametrize(
    ("question", "old", "new"),
    [
        (Question(COAT, "£45"), "reduced", "increased"),
        (Question(COAT, "£44"), "£60", "£80"),
        (Question("Ana's puzzle uses 7, 6 and 4. What does she get?", "38"), "7", "8"),
        (Question(SNAIL, "12 m", plan=SNAILS_PLAN), "slips", "climbs"),
        (Question("What is the capital of France?", "Paris"), "France", "Spain"),
        (Question("Find the shaded area, if AB is 4.", "12", expression="3 * 4"), "4", "5"),
    ],
)
def test_a_key_that_cannot_be_worked_out_is_left_to_the_teacher(question, old, new):
    assert with_stem(question, question.stem.replace(old, new)) is None


@pytest.mark.parametrize(
    ("question", "stem"),
    [
        (Question("Find the shaded area", "12", expression="3 * 4"), "find the  shaded area?"),
        (Question(SNAIL, "12 m", plan=SNAILS_PLAN), SNAIL.replace("?", ".")),
        (Question("2/3 + 1/4", "22/24"), "Work out 2/3 + 1/4"),
        (Question("2/3 + 1/4", ""), "2/3 + 1/5"),
    ],
)
def test_a_key_that_still_fits_stays_with_its_expression_and_plan(question, stem):
    edited = with_stem(question, stem)
    assert (edited.key, edited.expression, edited.plan) == (question.key, question.expression, question.plan)


def test_the_feedback_for_the_right_answer_goes_to_a_new_key():
    feedback = Feedback(by_answer=(("17", "Well done."), ("32", "No."), ("12", "Add the 5.")))
    edited = with_stem_and_key(Question("5 + 3 × 4", "17", feedback=feedback), "(5 + 3) × 4", "32")
    assert dict(edited.feedback.by_answer) == {"32": "Well done.", "12": "Add the 5."}
