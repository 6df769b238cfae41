"""What a student reads about a wrong answer."""

from misstep.quizzes.feedback import feedback_on, mistake_behind
from misstep.quizzes.handout import Option, OptionRole
from misstep.quizzes.marks import Mark
from misstep.records import Misconception, Question, Step, Verdict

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
    assert "compare" in feedback.prompt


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
