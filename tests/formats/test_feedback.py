"""A bank's own feedback is read with its questions, and goes out again with them."""

import pytest

import misstep
from misstep.formats.exports import pack
from misstep.formats.question_json import question_from_json, question_to_json
from misstep.formats.questions import read_questions
from misstep.formats.sources import Upload
from misstep.quizzes.feedback import teachers_feedback
from misstep.quizzes.handout import LayoutSettings
from misstep.quizzes.layout import lay_out
from misstep.records import Feedback, Question

MOODLE = """<?xml version="1.0"?><quiz><question type="multichoice">
<questiontext format="html"><text>Work out 2/3 + 1/4</text></questiontext>
<generalfeedback format="html"><text>&lt;p&gt;See page 12.&lt;/p&gt;</text></generalfeedback>
<answer fraction="100"><text>11/12</text><feedback><text>Well done.</text></feedback></answer>
<answer fraction="0"><text>3/7</text><feedback><text>Use twelfths.</text></feedback></answer>
<answer fraction="0"><text>1/6</text><feedback><text></text></feedback></answer>
</question></quiz>"""
CANVAS = """<?xml version="1.0"?><questestinterop><item ident="i"><presentation>
<material><mattext>Work out 2/3 + 1/4</mattext></material><response_lid ident="r"><render_choice>
<response_label ident="1"><material><mattext>11/12</mattext></material></response_label>
<response_label ident="2"><material><mattext>3/7</mattext></material></response_label>
<response_label ident="3"><material><mattext>1/6</mattext></material></response_label>
</render_choice></response_lid></presentation><resprocessing>
<respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback linkrefid="all"/></respcondition>
<respcondition continue="Yes"><conditionvar><varequal>2</varequal></conditionvar><displayfeedback linkrefid="two"/>
</respcondition>
<respcondition continue="No"><conditionvar><varequal>1</varequal></conditionvar><setvar>100</setvar>
<displayfeedback linkrefid="right"/></respcondition>
<respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback linkrefid="wrong"/></respcondition>
</resprocessing>
<itemfeedback ident="all"><material><mattext>See page 12.</mattext></material></itemfeedback>
<itemfeedback ident="two"><material><mattext>Use twelfths.</mattext></material></itemfeedback>
<itemfeedback ident="right"><material><mattext>Well done.</mattext></material></itemfeedback>
<itemfeedback ident="wrong"><material><mattext>Try again.</mattext></material></itemfeedback>
</item></questestinterop>"""
QTI_2 = """<?xml version="1.0"?><assessmentItem identifier="i">
<responseDeclaration identifier="R"><correctResponse><value>A</value></correctResponse></responseDeclaration>
<itemBody><choiceInteraction responseIdentifier="R"><prompt>Work out 2/3 + 1/4</prompt>
<simpleChoice identifier="A">11/12</simpleChoice><simpleChoice identifier="C">1/6</simpleChoice>
<simpleChoice identifier="B">3/7<feedbackInline identifier="B">Use twelfths.</feedbackInline></simpleChoice>
</choiceInteraction></itemBody><modalFeedback identifier="correct">Well done.</modalFeedback>
<modalFeedback identifier="GENERAL_FEEDBACK">See page 12.</modalFeedback></assessmentItem>"""
BANKS = {
    "moodle.xml": MOODLE,
    "canvas.xml": CANVAS,
    "item.xml": QTI_2,
    "bank.gift": "Work out 2/3 + 1/4 {=11/12#Well done. ~3/7#Use twelfths. ~1/6 ####See page 12.}",
    "numbered.csv": "question,answer,distractor_1,distractor_2,feedback_2,Correct feedback,Feedback\n"
    "Work out 2/3 + 1/4,11/12,1/6,3/7,Use twelfths.,Well done.,See page 12.",
    "lettered.csv": "Question,Option A,Option B,Key,Feedback A,Feedback for option B,Explanation\n"
    "Work out 2/3 + 1/4,3/7,11/12,B,Use twelfths.,Well done.,See page 12.",
}
FEEDBACK = Feedback("See page 12.", "Try again.", (("11/12", "Well done."), ("3/7", "Use twelfths.")))
QUESTION = Question("Work out 2/3 + 1/4", "11/12", distractors=("3/7", "1/6"), feedback=FEEDBACK)


def read(name, text):
    (question,), _ = read_questions(Upload(name, text if isinstance(text, bytes) else text.encode()))
    return question


@pytest.mark.parametrize("name", BANKS)
def test_feedback_is_read_with_its_option(name):
    question = read(name, BANKS[name])
    assert (question.stem, question.feedback.general) == ("Work out 2/3 + 1/4", "See page 12.")
    assert dict(question.feedback.by_answer) == {"11/12": "Well done.", "3/7": "Use twelfths."}
    assert question.feedback.if_wrong == ("Try again." if name == "canvas.xml" else "")


def test_gift_gives_a_true_or_false_question_its_feedback_for_wrong_first():
    feedback = read("bank.gift", "7 is prime. {T#It has no other factors.#Yes.}").feedback
    assert feedback == Feedback(if_wrong="It has no other factors.", by_answer=(("True", "Yes."),))


def test_a_student_gets_the_feedback_for_their_answer_in_any_spelling():
    assert teachers_feedback(QUESTION, "3 / 7", is_right=False) == ["Use twelfths.", "Try again."]
    assert teachers_feedback(QUESTION, "5", is_right=False) == ["Try again."]
    assert teachers_feedback(QUESTION, "22/24", is_right=True) == ["Well done."]


def test_feedback_is_stored_only_where_there_is_some():
    assert question_from_json(question_to_json(QUESTION)) == QUESTION
    assert "feedback" not in question_to_json(Question("1 + 1", "2"))


@pytest.mark.parametrize("format", ["moodle", "gift", "qti", "forms"])
def test_feedback_goes_out_to_each_platform(format):
    document = pack(lay_out(misstep.generate([QUESTION]), LayoutSettings()), format).documents[0]
    if format == "forms":
        assert all(text in document.data.decode() for text in ("See page 12.", "Use twelfths.", "Try again."))
        return
    feedback = read(f"quiz{document.ending}", document.data).feedback
    by_answer = dict(feedback.by_answer)
    assert (feedback.general, by_answer["11/12"]) == ("See page 12.", "Well done.")
    assert by_answer["3/7"].startswith("Use twelfths.\nTry again.\nOne way to get this answer")
