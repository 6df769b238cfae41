"""Reading one picture. The marks and the pictures are simulated, so these tests say nothing of real handwriting."""

from dataclasses import replace
from io import BytesIO

import cv2
import numpy as np
import pytest
import simulated_marks as marks
import simulated_pictures as devices
from made_up_class import made_up_run, run_of
from PIL import Image
from scanned_class import PEN, Papers, as_file

from misstep.formats.exports import Style, pack
from misstep.formats.sources import Upload
from misstep.quizzes.doubts import Doubt, DoubtReason
from misstep.quizzes.handout import LayoutSettings
from misstep.quizzes.layout import lay_out
from misstep.quizzes.scanned_pages import ScannedPage
from misstep.records import Question
from misstep.scanning import Pile

MM = marks.PIXELS_PER_MM


def read_all(papers, picture):
    file = Upload("page", picture) if isinstance(picture, bytes) else as_file("page.jpg", picture)
    (results,) = Pile([file]).read([papers.handout])
    return results


def read(papers, picture):
    (result,) = read_all(papers, picture)
    return result


def draw(papers, picture, style, option, *, hand=PEN, shift=(0, 0)):
    """Add a stroke at one of the first question's options."""
    random = np.random.default_rng(1)
    hand.draw(picture, random, style(random), np.add(papers.pages["s01", 1][0].areas[0].bubbles[option], shift))
    return picture


@pytest.mark.parametrize("style", marks.USUAL.choosing, ids=lambda style: style.__name__)
@pytest.mark.parametrize("device", [devices.copier, devices.phone], ids=["copier", "phone"])
def test_each_style_of_mark_is_read_from_a_scan_or_a_photo(papers, style, device):
    picture = papers.marked("s01", letters={2: ""}, hand=replace(PEN, choose=style))
    assert read(papers, device(picture, np.random.default_rng(len(style.__name__)))).answers == papers.keys("s01") | {
        2: ""
    }


@pytest.mark.parametrize("seed", range(4))
def test_whatever_a_student_does_the_answer_is_right_or_in_doubt(papers, seed):
    random, (page, picture) = np.random.default_rng(seed), papers.pages["s02", 1]
    hand, picture = marks.Hand.drawn(random, marks.USUAL), picture.copy()
    truths = [hand.answer(picture, random, area, kind) for area, kind in zip(page.areas, marks.KINDS, strict=True)]
    scanned = read(papers, devices.phone(picture, random))
    assert scanned.page.seat.student == "s02"
    for truth, answer in zip(truths, scanned.answers.values(), strict=True):
        assert isinstance(answer, Doubt) or answer == truth.meant


@pytest.mark.parametrize("quarter_turns", range(4))
def test_students_who_share_a_sheet_are_told_apart_any_way_up(papers, quarter_turns):
    student = f"s0{quarter_turns % 2 + 1}"
    scanned = read(papers, np.rot90(papers.marked(student), quarter_turns))
    assert (scanned.page.seat.student, scanned.answers) == (student, papers.keys(student))


@pytest.mark.parametrize("lost", [np.s_[: 26 * MM, -40 * MM :], np.s_[: 20 * MM, : 16 * MM]], ids=["code", "mark"])
def test_a_page_with_a_torn_corner_is_read(papers, lost):
    picture = papers.marked("s01")
    picture[lost] = 1
    assert read(papers, picture).answers == papers.keys("s01")


def test_a4_that_lost_its_foot_on_letter_paper_is_read(papers):
    assert read(papers, papers.marked("s01")[: 275 * MM]).answers == papers.keys("s01")


def test_two_pages_side_by_side_are_both_read(papers):
    results = read_all(
        papers, np.hstack([papers.marked("s01", letters={0: "A"}), papers.marked("s02", letters={0: "B"})])
    )
    assert {page.page.seat.student: page.answers[0] for page in results} == {"s01": "A", "s02": "B"}


@pytest.mark.parametrize(("across", "down"), [(0, 24), (0, 42), (-40, -26), (5, 28), (0, 26), (-43, 0)])
@pytest.mark.parametrize("codes_on_top", [True, False])
def test_a_page_that_peeps_out_of_a_pile_is_not_given_the_marks_on_top(papers, across, down, codes_on_top):
    under, top = papers.marked("s01"), papers.marked("s02")
    if not codes_on_top:
        top[: 23 * MM, -34 * MM : -16 * MM] = top[-23 * MM :, 16 * MM : 34 * MM] = 1
    pile = np.pad(under, 45 * MM, constant_values=0.5)
    y, x = (45 + down) * MM, (45 + across) * MM
    pile[y : y + top.shape[0], x : x + top.shape[1]] = top
    students = [result.page.seat.student for result in read_all(papers, pile) if isinstance(result, ScannedPage)]
    assert students == ["s02"] * codes_on_top


def test_two_marks_are_a_doubt_with_a_picture_of_that_question_alone(papers):
    scanned = read(papers, papers.marked("s01", letters={0: "AC"}))
    assert scanned.answers == papers.keys("s01") | {0: Doubt(DoubtReason.DOUBLE, "AC")}
    width, height = Image.open(BytesIO(scanned.pictures[0])).size
    assert height < width / 5


@pytest.mark.parametrize("cancel", marks.USUAL.cancelling, ids=lambda style: style.__name__)
@pytest.mark.parametrize("letters", ["B", "BD"])
def test_a_mark_that_is_crossed_out_is_a_doubt_with_or_without_another(papers, cancel, letters):
    picture = draw(papers, papers.marked("s01", letters={0: letters}), cancel, 1)
    assert read(papers, picture).answers[0] == Doubt(DoubtReason.ALTERED, letters)


def test_a_student_who_always_scribbles_is_read(papers):
    picture = papers.marked(
        "s01", hand=replace(PEN, choose=lambda random: [line * 1.7 for line in marks.spiral(np.random.default_rng(0))])
    )
    assert read(papers, picture).answers == papers.keys("s01")


def test_a_faint_mark_is_a_doubt_and_so_is_a_blank_beside_it(papers):
    picture = draw(
        papers, papers.marked("s01", letters={0: "", 1: ""}), marks.cross, 2, hand=replace(PEN, darkness=0.12)
    )
    answers = read(papers, picture).answers
    assert (answers[0], answers[1]) == (Doubt(DoubtReason.FAINT, "C"), Doubt(DoubtReason.FAINT))


def test_the_smudge_that_a_rubber_leaves_is_passed_over(papers):
    picture = draw(papers, papers.marked("s01", letters={0: "A"}), marks.fill, 2, hand=replace(PEN, darkness=0.1))
    assert read(papers, picture).answers[0] == "A"


def test_a_tick_beside_an_option_is_not_taken_for_a_blank(papers):
    picture = draw(papers, papers.marked("s01", letters={0: ""}), marks.tick, 1, shift=(18, 0))
    assert read(papers, picture).answers[0] == Doubt(DoubtReason.UNCLEAR)


@pytest.mark.parametrize("lightness", [1, 0.4], ids=["glare", "thumb"])
def test_a_covered_letter_is_a_doubt(papers, lightness):
    x, y = np.multiply(papers.pages["s01", 1][0].areas[2].bubbles[3], MM).astype(int)
    picture = cv2.circle(papers.marked("s01", letters={2: "D"}), (x, y), 10 * MM, lightness, -1)
    assert read(papers, picture).answers[2].reason is DoubtReason.HIDDEN


def test_a_streak_down_the_letters_marks_none_of_them(papers):
    picture = papers.marked("s01", letters={0: ""})
    x = round((papers.pages["s01", 1][0].areas[0].bubbles[1][0] + 1.5) * MM)
    picture[:, x : x + 3] *= 0.4
    assert read(papers, picture).answers == papers.keys("s01") | {0: ""}


@pytest.mark.parametrize("slope", [0.15, 0.6])
def test_a_narrow_band_of_shadow_marks_no_letter_and_hides_no_mark(papers, slope):
    picture = papers.marked("s01", letters={0: "D", 1: "B"}, hand=replace(PEN, choose=marks.cross))
    shadow, reach = np.zeros_like(picture), np.array([slope, 1]) * 60
    for area in papers.pages["s01", 1][0].areas[:2]:
        start, end = (((area.bubbles[1] + way * reach) * MM).astype(int) for way in (-1, 1))
        cv2.line(shadow, start, end, 0.25, 4 * MM)
    picture *= 1 - cv2.GaussianBlur(shadow, (0, 0), MM)
    assert read(papers, picture).answers == papers.keys("s01") | {0: "D", 1: "B"}


@pytest.mark.parametrize("lightness", [0.8, 0.5, 0.3, 0.1])
def test_a_broad_stroke_over_a_whole_option_is_a_doubt(papers, lightness):
    picture = papers.marked("s01", letters={0: ""})
    x, y = np.multiply(papers.pages["s01", 1][0].areas[0].bubbles[1], MM).astype(int)
    picture[y - 2 * MM : y + 2 * MM, x - 3 * MM : x + 20 * MM] *= lightness
    assert isinstance(read(papers, picture).answers[0], Doubt)


def test_a_fill_that_touches_a_deep_shadow_is_read(papers):
    picture = papers.marked("s01", letters={0: "A"}, hand=replace(PEN, darkness=0.35))
    x = papers.pages["s01", 1][0].areas[0].bubbles[0][0]
    picture[:, : round((x - 2) * MM)] *= 0.5
    assert read(papers, picture).answers[0] == "A"


def test_specks_beside_a_blank_are_not_writing(papers):
    picture = papers.marked("s01", letters={0: ""})
    left, top, right, _ = np.multiply(papers.pages["s01", 1][0].areas[0].bounds, MM).astype(int)
    for x in range((left + right) // 2, right, 4 * MM):
        cv2.circle(picture, (x, top + 4 * MM), 2, 0.3, -1)
    assert read(papers, picture).answers[0] == ""


def test_a_tick_that_is_longer_than_the_others_is_read(papers):
    tick = np.array([(-1.7, 0), (-0.5, 1.5), (2.6, -2.8)])
    picture = papers.marked("s01", letters={0: ""}, hand=replace(PEN, choose=lambda _: [tick]))
    assert read(papers, draw(papers, picture, lambda _: [1.6 * tick], 1)).answers[0] == "B"


def test_the_edge_of_a_shadow_neither_marks_nor_hides_a_letter(papers):
    picture = cv2.GaussianBlur(papers.marked("s01", letters={0: ""}), (0, 0), 1.5)
    x = papers.pages["s01", 1][0].areas[0].bubbles[1][0] * MM
    picture *= np.interp(np.arange(picture.shape[1]), (x + MM, x + 3 * MM), (0.9, 0.45))
    assert read(papers, picture).answers == papers.keys("s01") | {0: ""}


def test_fills_that_run_over_their_circles_are_read_unless_crossed_out(papers):
    picture = draw(
        papers, papers.marked("s01", hand=replace(PEN, choose=marks.overfill), letters={0: "B"}), marks.large_cross, 1
    )
    assert read(papers, picture).answers == papers.keys("s01") | {0: Doubt(DoubtReason.ALTERED, "B")}


def test_a_blurred_photo_is_to_be_taken_again(papers):
    assert "Take it again" in read(papers, cv2.GaussianBlur(papers.marked("s01"), (0, 0), 6)).reason


def test_blank_backs_and_unrelated_pages_are_told_apart(papers):
    printed = papers.pages["s01", 1][1]
    assert read(papers, devices.copier(np.ones_like(printed), np.random.default_rng(0))).is_blank
    assert "no page code" in read(papers, printed[30 * MM : 200 * MM]).reason


def test_a_page_of_another_quiz_or_class_is_given_to_nobody(papers):
    picture, handout = papers.marked("s01"), papers.handout
    other_quiz = lay_out(made_up_run(2, 3), LayoutSettings())
    other_class = replace(handout, seats=tuple(replace(seat, name="Ada", paper="") for seat in handout.seats))
    for other, reason in (
        (other_quiz, "another quiz"),
        (other_class.printed(handout.page_maps), "not that of a student"),
    ):
        ((result,),) = Pile([as_file("page.jpg", picture)]).read([other])
        assert reason in result.reason


def test_long_options_on_letter_paper_with_room_for_working_are_read():
    wordy = [f"{shape} has two pairs of parallel sides, and so it is also a parallelogram " * 2 for shape in "WXYZ"]
    questions = (
        Question("A line.\n" * 50, "1", distractors=("2",)),
        Question("Which?", wordy[0], distractors=tuple(wordy[1:])),
    )
    handout = lay_out(run_of(*questions, students=1), LayoutSettings())
    packed = pack(handout, "pdf", Style(paper="letter", room_for_working=True, single_sided=True))
    papers = Papers(handout.printed(packed.page_maps), packed.documents[0].data)
    pages = [read(papers, papers.marked(*page, hand=replace(PEN, choose=marks.ring))) for page in papers.pages]
    assert [letter for page in pages for letter in page.answers.values()] == handout.sheets[handout.code].key_letters
    unmarked = [read(papers, picture) for _, picture in papers.pages.values()]
    assert [answer for page in unmarked for answer in page.answers.values()] == ["", ""]
