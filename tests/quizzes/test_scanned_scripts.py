from dataclasses import replace
from itertools import permutations

import pytest
from made_up_class import made_up_run

from misstep.quizzes.doubts import NOT_SCANNED, Doubt, DoubtReason
from misstep.quizzes.evidence import responses_table
from misstep.quizzes.handout import LayoutSettings, lettered
from misstep.quizzes.layout import lay_out
from misstep.quizzes.marks import mark_scripts
from misstep.quizzes.page_maps import PageMap
from misstep.quizzes.scanned_pages import PrintedPage, ScannedPage
from misstep.quizzes.scanned_scripts import scan_status, settled, with_page
from misstep.records import InputError

HANDOUT = lay_out(made_up_run(2, 4), LayoutSettings())
SEAT = HANDOUT.seats[0]
FAINT_B, DOUBLE, HIDDEN = Doubt(DoubtReason.FAINT, "B"), Doubt(DoubtReason.DOUBLE, "AB"), Doubt(DoubtReason.HIDDEN)


def page(*answers, number=1):
    """Each of the paper's two pages has two questions."""
    places = range(2 * number - 2, 2 * number)
    printed = PrintedPage(HANDOUT, SEAT, PageMap(SEAT.sheet, (210, 297), ((), ())), number)
    return ScannedPage(printed, "scan", dict(zip(places, answers, strict=True)), dict.fromkeys(places, b"picture"))


def shown(script):
    """Each answer as its letter, or as the reason for its doubt."""
    letters = [
        {one.text: letter for letter, one in lettered(options).items()}
        for options in HANDOUT.sheets[SEAT.sheet].options
    ]
    return [
        script.doubts[place].reason if place in script.doubts else letters[place].get(response, "")
        for place, response in enumerate(script.responses)
    ]


def test_pages_add_up_in_either_order():
    for first, second in permutations([page("A", ""), page("C", DOUBLE, number=2)]):
        assert shown(with_page(with_page(None, first), second)) == ["A", "", "C", "double"]


def test_doubts_and_missing_pages_are_neither_marks_nor_evidence():
    script = with_page(None, page(HANDOUT.sheets[SEAT.sheet].key_letters[0], DOUBLE))
    (result,) = mark_scripts(HANDOUT, [script])
    assert (result.score, result.out_of, result.unsure, responses_table([result]).height) == (1, 1, 3, 1)
    status = scan_status([(HANDOUT, {SEAT.student: script})])
    assert (status.papers, status.missing, status.incomplete) == ((SEAT,), HANDOUT.seats[1:], [(SEAT, [3, 4])])
    assert [(one.place, one.doubt.picture) for one in status.doubts] == [(1, b"picture")]


@pytest.mark.parametrize(
    ("one", "other", "result"),
    [
        ("B", "B", "B"),
        ("B", "C", "differs"),
        ("B", "", "differs"),
        ("B", FAINT_B, "B"),
        ("C", FAINT_B, "faint"),
        ("C", HIDDEN, "C"),
        ("A", DOUBLE, "double"),
        (HIDDEN, DOUBLE, "double"),
    ],
)
def test_two_copies_of_a_page_give_the_same_result_in_either_order(one, other, result):
    for first, second in permutations([page("A", one), page("A", other)]):
        assert shown(with_page(with_page(None, first), second, is_repeat=True))[:2] == ["A", result]


def test_a_spare_copy_with_no_marks_changes_nothing():
    for first, second in permutations([page("A", "B"), page("", "")]):
        assert shown(with_page(with_page(None, first), second, is_repeat=True))[:2] == ["A", "B"]


@pytest.mark.parametrize("letter", ["B", "-"])
def test_scanning_again_does_not_reopen_what_the_teacher_settled(letter):
    script = settled(with_page(None, page("", DOUBLE)), HANDOUT, 1, letter)
    assert script.doubts == {2: NOT_SCANNED, 3: NOT_SCANNED}
    assert with_page(script, page("", DOUBLE)) == script


def test_a_letter_that_the_question_lacks_is_refused():
    with pytest.raises(InputError, match="Question 2 takes a letter from A to D"):
        settled(with_page(None, page("A", DOUBLE)), HANDOUT, 1, "E")


def test_answers_on_another_sheet_are_never_mixed_in():
    with pytest.raises(InputError, match="another sheet"):
        with_page(replace(with_page(None, page("A", "B")), sheet=HANDOUT.seats[1].sheet), page("A", "B"))


def test_an_unmarked_page_of_another_sheet_gives_way_to_a_marked_one():
    spare = replace(with_page(None, page("", "")), sheet=HANDOUT.seats[1].sheet)
    assert with_page(spare, page("A", "B")) == with_page(None, page("A", "B"))
