"""What a student reads about a wrong answer."""

import re
from fractions import Fraction
from random import Random

import pytest

from misstep.maths import parse, value
from misstep.quizzes.feedback import feedback_on, mistake_behind
from misstep.quizzes.handout import Option, OptionRole
from misstep.quizzes.marks import Mark
from misstep.quizzes.story_working import story_working
from misstep.records import Misconception, Question, Source, Step, Verdict

SUM = Question("Work out 2/3 + 1/4", "11/12")


def feedback_for(question, response, verdict=Verdict.WRONG):
    return feedback_on(Mark(question=question, response=response, automatic=verdict), {})


def test_a_typed_answer_gets_its_mistake_in_the_second_person_and_the_reason():
    feedback = feedback_for(SUM, "3/7")
    assert feedback.mistake.steps[0].text.startswith("You worked out the tops and the bottoms separately: ")
    assert feedback.mistake.why.startswith("The bottom number only tells you the size of the pieces.")
    assert (feedback.solution[-1].result, feedback.prompt) == ("11/12", "")


def test_an_answer_that_nothing_explains_gets_no_invented_mistake():
    feedback = feedback_for(SUM, "9871")
    assert (feedback.mistake.steps, feedback.mistake.why) == ((), "")
    assert feedback.solution
    assert feedback.check.startswith("Work backwards")


def test_an_unsure_answer_gets_nothing_until_it_is_marked():
    feedback = feedback_for(SUM, "3/7", Verdict.UNSURE)
    assert (feedback.mistake.steps, feedback.solution, feedback.prompt) == ((), (), "")


def test_a_mistake_with_no_advice_is_named_once():
    named = {"model_1": Misconception("model_1", "Pays for one pen only.", "money")}
    bare = Option("3", OptionRole.FREQUENT, ("model_1",))
    worked = Option("3", OptionRole.FREQUENT, ("model_1",), (Step("Pays for one pen only: 3", "3", "model_1"),))
    assert [mistake_behind(SUM, option, named).why for option in (bare, worked)] == ["Pays for one pen only.", ""]


def test_a_story_that_may_be_misread_shows_a_student_no_working(monkeypatch):
    stem = "A crate holds 14 boxes of 6 jars. 9 jars break, and 5 more arrive. How many jars are there for {}?"
    monkeypatch.setattr("misstep.quizzes.feedback.LEAST_TRUST_IN_A_STORY", 0)
    assert feedback_for(Question(stem.format("sale"), "80"), "84").solution
    monkeypatch.setattr("misstep.quizzes.feedback.LEAST_TRUST_IN_A_STORY", 1.1)
    feedback = feedback_for(Question(stem.format("the shop"), "80"), "84")
    assert (feedback.mistake.steps, feedback.solution) == ((), ())


def plainly(text):
    return re.sub(r"\\[()]", "", text).replace(r"\times", "×").replace(r"\div", "÷").replace(r"\gt", ">")


@pytest.mark.parametrize(
    ("stem", "key", "response", "check"),
    [
        (
            "Work out 56 ÷ 7",
            "8",
            "71",
            "Work backwards from your answer: 71 × 7 makes 497. It should take you back to 56.",
        ),
        ("Solve 3x + 4 = 19", "5", "x = 41", "Put your answer back in: 3 × 41 + 4 makes 127, not 19."),
        ("Solve -3x > 12", "x < -4", "x > 41", "Your answer leaves out x = -5, but that makes 15 > 12, which is true."),
        ("Expand 4(3x + 2)", "12x + 8", "71x", "Try x = 2. Your answer gives 142, but it should give 32."),
        ("Simplify √50", "5√2", "71", "Your answer comes to 71, but it needs to come to about 7.071."),
        (
            "Simplify (5m - 10)/(m² + 3m - 10)",
            "5/(m + 5)",
            "m",
            "Try m = 3. Your answer gives 3, but it should give 0.625.",
        ),
        ("Work out 12 × 6 + 7", "79", "711", ""),
    ],
)
def test_an_unexplained_answer_gets_a_check_that_it_fails(stem, key, response, check):
    assert plainly(feedback_for(Question(stem, key), response).check) == check


def test_two_mistakes_at_once_are_shown_only_to_a_student_whose_past_suggests_them():
    both = ("adds_tops_and_bottoms", "slips_on_a_number_fact")
    named = {id_: Misconception(id_, "A mistake.", "fractions") for id_ in both}
    guessed, own = (
        Option("3/8", OptionRole.PERSONAL, both, source=source) for source in (Source.PRIOR, Source.STUDENT)
    )
    assert not mistake_behind(SUM, guessed, named).why
    assert mistake_behind(SUM, own, named).why.count("You ") == 2


def test_a_story_is_solved_a_line_at_a_time_in_its_own_words():
    stem = "A gym costs $25 to join and $15 a month. Nina has paid $175, and Jo has paid 40% less."
    assert [plainly(step.text) for step in story_working(stem, parse("(175 - 25) ÷ 15"))] == [
        "Take “$25 to join” from $175: 175 - 25 = 150",
        "Divide 150 by “$15 a month”: 150 ÷ 15 = 10",
    ]
    assert [step.result for step in story_working(stem, parse("175 × (1 - 40%)"))] == ["70", "105"]


@pytest.mark.parametrize("seed", range(20))
def test_a_storys_last_line_has_the_value_of_its_calculation(seed):
    random = Random(seed)
    text = str(random.randint(1, 30))
    for _ in range(4):
        operand = random.choice([str(random.randint(1, 30)), f"(1 + {random.randint(2, 5)})", "(1 - 1/3)", "2.5"])
        text = f"({text}) {random.choice('+-×÷')} {operand}"
    assert Fraction(story_working("", parse(text))[-1].result) == value(parse(text))
