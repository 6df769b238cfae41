"""After marking, each student who missed a question gets a slip, and the teacher gets groups."""

import csv
import re
from dataclasses import replace
from fractions import Fraction

import pytest
from pypdf import PdfReader

import misstep
from misstep.quizzes.writing.practice import practice_after

QUESTIONS = {"Work out 2/3 + 1/4": "11/12", "Solve 3x + 4 = 19": "5", "What is 704 - 268?": "436"}
ANSWERS = {
    "Ava #1": ["3/7", "23/3", "436"],
    "Ben": ["11/12", "23/3", "436"],
    "Cy": ["3/7", "23/3", "436"],
    "Dee": ["11/12", "5", "436"],
    "Eli": ["11/12", "5", "90817"],
    "Flo": ["11/12", "", "436"],
    "Gus": ["", "", ""],
}
ADDS_TOPS_AND_BOTTOMS = {"Ava #1"}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("class")
    homework = [
        {
            "student": student,
            "question": f"Work out 1/{a} + 1/{b}",
            "answer": f"{a + b}/{a * b}",
            "response": f"2/{a + b}" if student in ADDS_TOPS_AND_BOTTOMS else f"{a + b}/{a * b}",
        }
        for student in ANSWERS
        for a, b in ((2, 3), (3, 4), (2, 5), (4, 5))
    ]
    questions = [misstep.Question(stem, key) for stem, key in QUESTIONS.items()]
    misstep.generate(questions, responses=homework, out=folder)
    handout = misstep.export(folder, format="xlsx", out=folder / "quiz.xlsx").handout
    with (folder / "answers.csv").open("w", newline="", encoding="utf-8") as file:
        rows = ([seat.student, seat.sheet, *ANSWERS[seat.name]] for seat in handout.seats)
        csv.writer(file).writerows([["student", "sheet", "Q1", "Q2", "Q3"], *rows])
    return misstep.mark(folder, folder / "answers.csv", slips=True, title="Week *3*")


def text_of(file):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(file).pages).split())


def test_a_diagnosed_mistake_decides_the_group_and_otherwise_the_commonest_one_does(marked):
    groups = [
        (group.misconception and group.misconception.id, [member.result.seat.name for member in group.members])
        for group in marked.reteaching.groups
    ]
    assert groups == [
        ("adds_tops_and_bottoms", ["Ava #1"]),
        ("moves_a_term_without_changing_its_sign", ["Ben", "Cy"]),
        (None, ["Eli", "Flo"]),
    ]
    assert [result.seat.name for result in marked.reteaching.missed_nothing] == ["Dee"]
    assert "Ava #1 · Q1; persisting" in (marked.folder / "marks.html").read_text(encoding="utf-8")


def test_each_slip_has_its_own_students_mistake_and_no_diagnosis(marked):
    _, *parts = re.split(r"(Ava #1|Ben|Cy|Dee|Eli|Flo|Gus) ?Week \*3\*", text_of(marked.folder / "slips.pdf"))
    slips = dict(zip(parts[::2], parts[1::2], strict=True))
    assert list(slips) == ["Ava #1", "Ben", "Cy", "Eli", "Flo"]
    assert all("A way that works" in slip and "(a)" in slip and "(b)" in slip for slip in slips.values())
    assert [name for name, slip in slips.items() if "size of the" in slip] == ["Ava #1"]
    assert [name for name, slip in slips.items() if "its opposite" in slip] == ["Ben", "Cy"]
    assert [name for name, slip in slips.items() if "Also look again" in slip] == ["Ava #1", "Cy"]
    assert "may have" not in slips["Eli"]
    assert "You gave no answer" in slips["Flo"]
    assert not re.search("persisting|suspected|guess", " ".join(slips.values()))


def test_the_teachers_sheet_has_the_answers_to_the_practice_questions(marked):
    sheet = text_of(marked.folder / "groups.pdf").replace("−", "-")
    sums = re.findall(r"What is (\d+) ?- ?(\d+) ?\? ?(\d+)", sheet)
    assert len(sums) == 2
    assert all(int(first) - int(second) == int(answer) for first, second, answer in sums)


def test_marking_again_removes_slips_that_may_be_out_of_date(marked):
    assert [file.name for file in marked.printed] == ["slips.pdf", "groups.pdf"]
    assert not misstep.mark(marked.folder.parent, void=[1]).printed
    assert not any(file.exists() for file in marked.printed)


@pytest.mark.parametrize("seed", range(5))
def test_practice_questions_are_new_and_right_and_catch_the_same_mistake(seed):
    missed = misstep.Question("Work out 2/3 + 1/4", "11/12")
    practice = practice_after(missed, "adds_tops_and_bottoms", frozenset([missed.stem]), seed)
    assert len({missed.stem, *(question.stem for question in practice)}) == 3
    for question in practice:
        a, b, c, d = map(int, re.findall(r"\d+", question.stem))
        assert Fraction(question.key) == Fraction(a, b) + Fraction(c, d) != Fraction(a + c, b + d)


def test_a_question_with_no_numbers_to_change_has_no_practice():
    assert practice_after(misstep.Question("Name the capital of Peru.", "Lima"), "", frozenset(), 0) == ()


def test_a_students_questions_are_listed_in_order_whichever_is_on_their_slip(marked):
    (ava,) = marked.reteaching.groups[0].members
    assert replace(ava, misses=ava.misses[::-1], shown=2).evidence == "Q1, Q2; persisting"
