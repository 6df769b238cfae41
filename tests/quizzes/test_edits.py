from dataclasses import replace

import pytest
from stored_class import ANSWERS

from misstep import pipeline
from misstep.formats.history import read_history
from misstep.quizzes.edits import edited, vetoes, with_edit
from misstep.quizzes.handout import LayoutSettings
from misstep.quizzes.layout import lay_out
from misstep.records import InputError, Question, Settings, Source
from misstep.records.decisions import Edit

ASKED = Question("2/3 + 1/4", "11/12", "Q1")


@pytest.fixture(scope="module")
def run():
    return pipeline.run([ASKED], read_history([ANSWERS]), Settings())


def sheets(run, *edits, versions=None):
    handout = lay_out(edited(run, {"Q1": edits}), LayoutSettings(versions=versions))
    return [{option.text: option for option in sheet.options[0]} for sheet in handout.sheets.values()]


@pytest.mark.parametrize("versions", [None, 1, 2])
def test_added_options_are_on_every_sheet_beside_the_likeliest(run, versions):
    for sheet in sheets(run, Edit("", "77/78"), Edit("", "88/89"), versions=versions):
        assert len(sheet) == 4
        assert (sheet["77/78"].source, sheet["88/89"].source) == (Source.TEACHER, Source.TEACHER)
    assert "3/7" in sheets(run, Edit("", "77/78"), Edit("", "88/89"), versions=versions)[0]


def test_rewording_keeps_the_working_only_while_it_leads_there(run):
    same, other = sheets(run, Edit("3/7", r"\(\frac{3}{7}\)"))[0], sheets(run, Edit("3/7", "77/78"))[0]
    assert "3/7" not in {*same, *other}
    assert same[r"\(\frac{3}{7}\)"].misconceptions == ("adds_tops_and_bottoms",)
    assert (other["77/78"].misconceptions, other["77/78"].steps) == ((), ())


def test_an_added_option_that_equals_another_is_shown_once(run):
    sheet = sheets(run, Edit("", "6/14"))[0]
    assert "6/14" in sheet
    assert "3/7" not in sheet


@pytest.mark.parametrize(
    ("edits", "edit", "after"),
    [
        ([Edit("3/7", "4/7")], Edit("4/7", "5/7"), [Edit("3/7", "5/7")]),
        ([Edit("3/7", "4/7")], Edit("4/7", "3/7"), []),
        ([Edit("3/7", "4/7")], Edit("4/7", ""), [Edit("3/7", "")]),
        ([Edit("", "4/7")], Edit("4/7", ""), []),
        ([Edit("3/7", "")], Edit("", "3/7"), [Edit("", "3/7")]),
        ([Edit("", "4/7")], Edit("", "4/7"), [Edit("", "4/7")]),
    ],
)
def test_the_teachers_latest_word_stands(run, edits, edit, after):
    assert list(with_edit(edits, edit, run.outcomes[0])) == after


@pytest.mark.parametrize(
    ("edits", "text", "message"),
    [
        ([], "22/24", "is a right answer"),
        ([], "None of these", "commits to no answer"),
        ([], "9" * 201, "limited to 200"),
        ([Edit("", text) for text in "1234"], "5", "room for 4"),
    ],
)
def test_an_option_that_cannot_stand_is_refused(run, edits, text, message):
    with pytest.raises(InputError, match=message):
        with_edit(edits, Edit("", text), run.outcomes[0])


def test_an_option_that_cannot_be_judged_is_the_teachers_to_add(run):
    edits = with_edit([], Edit("", "banana"), run.outcomes[0])
    assert all("banana" in sheet for sheet in sheets(run, *edits))


def test_options_that_speak_of_each_other_cannot_change(run):
    closed = replace(run.outcomes[0], question=replace(ASKED, distractors=("3/7", "All of the above")))
    with pytest.raises(InputError, match="must stay as they are"):
        with_edit([], Edit("3/7", ""), closed)


@pytest.mark.parametrize("question", [Question("2/3 + 1/4", "3/7"), Question("Name the shape.", "")])
def test_no_option_is_added_to_a_question_without_a_sound_key(run, question):
    with pytest.raises(InputError, match="sound key"):
        with_edit([], Edit("", "11/12"), replace(run.outcomes[0], question=question))


def test_only_vetoes_are_left_out_of_ranking():
    assert vetoes({"Q1": [Edit("1", ""), Edit("2", "3"), Edit("", "4")]}) == {("Q1", "1")}
