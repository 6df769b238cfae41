"""A published quiz has one state: every page and file follows a corrected key, and answers stay on their own sheets."""

import re
from html import unescape
from io import BytesIO

import pytest
from pypdf import PdfReader
from web_client import hidden, options, said

from misstep.formats.grid import read_grids
from misstep.formats.questions import read_questions
from misstep.formats.read_options import AUTOMATIC
from misstep.formats.sources import Upload
from misstep.store import quizzes

STEMS = ["Work out 2/3 + 1/4", "Work out 5 + 3 × 4", "Work out 0.4 × 0.2", "Work out 7 × 8"]


def scores(teacher, quiz):
    return dict(re.findall(r"Student (\d+) (\d /\d)", said(teacher.get(f"{quiz}/results"))))


def file_of(teacher, quiz, format, number=0):
    return teacher.get(f"{teacher.post(f'{quiz}/files', format=format).url.path}?file={number}")


def layouts(site, quiz):
    with site.database.reading() as tx:
        return quizzes.handouts_of(tx, quiz.removeprefix("/quizzes/"))


def tick_everyone(teacher, quiz):
    page = teacher.get(f"{quiz}/enter").text
    fields = dict(re.findall(r'<select name="([\w-]+)".*?<option value="([^"]*)"[^>]* selected', page, re.DOTALL))
    fields |= dict(re.findall(r'name="((?:student|sheet|was|shown)-\d+)" value="([^"]*)"', page))
    fields |= dict.fromkeys(re.findall(r'name="(marked-\d+)"', page), "on")
    teacher.post(unescape(re.search(r'action="([^"]*/enter[^"]*)"', page)[1]), **fields)


@pytest.fixture
def corrected(teacher, group):
    """Question 2's key is now 32, which is on every sheet. Question 3 is void. Question 4's 1000 is on none."""
    quiz = teacher.new_quiz(group, *STEMS)
    teacher.publish(quiz)
    teacher.post(f"{quiz}/correct", number="2", key__2="32")
    teacher.post(f"{quiz}/correct", number="3", do="void")
    teacher.post(f"{quiz}/correct", number="4", key__4="1000")
    return quiz


def test_a_latecomer_with_no_mistakes_gets_full_marks_on_the_grid(teacher, corrected):
    tick_everyone(teacher, corrected)
    assert scores(teacher, corrected) == dict.fromkeys(["01", "02", "03"], "3 /3")


def test_the_review_and_the_students_page_follow(teacher, stranger, corrected):
    review = said(teacher.get(corrected))
    assert re.findall(r"Key (\d+)", review)[1:] == ["32", "1000"]
    assert "It is void" in review
    assert "“None of the above” is right" in review
    assert said(stranger.get(teacher.links(corrected)["Student 01"])).count("does not count") == 1


def test_the_printed_key_and_the_workbook_follow(teacher, stranger, corrected):
    page = stranger.get(teacher.links(corrected)["Student 01"])
    letters = [options(page, 1)["11/12"], options(page, 2)["32"], "-", options(page, 4)["None of the above"]]
    key = " ".join(PdfReader(BytesIO(file_of(teacher, corrected, "pdf", 1).content)).pages[0].extract_text().split())
    assert "".join(letters) in key.partition("Student 01")[2].partition("Student 02")[0].replace(" ", "")
    assert ("Void" in key, "1000" in key) == (True, True)
    grids = read_grids(Upload("quiz.xlsx", file_of(teacher, corrected, "xlsx").content), AUTOMATIC)
    (who_gets_which,) = (grid for grid in grids if grid.name.endswith("Who gets which"))
    assert who_gets_which.top[1].cells[-1].split() == letters


@pytest.mark.parametrize(("format", "name"), [("moodle", "quiz.xml"), ("gift", "quiz.gift"), ("qti", "quiz.zip")])
def test_a_platforms_bank_has_the_new_keys_and_no_void_question(teacher, corrected, format, name):
    questions, _ = read_questions(Upload(name, file_of(teacher, corrected, format).content))
    assert [question.key for question in questions] == ["11/12", "32", "1000"]


def test_slides_that_were_shown_keep_their_letters_and_say_what_has_changed(teacher, site, group):
    quiz = teacher.new_quiz(group, *STEMS)
    teacher.post(f"{quiz}/settings", title="Quiz")  # with no "None of the above"
    teacher.publish(quiz)
    file_of(teacher, quiz, "slides")
    before = layouts(site, quiz)
    teacher.post(f"{quiz}/correct", number="4", key__4="1000")
    assert "The answer is 1000, which is not among the options" in said(file_of(teacher, quiz, "slides"))
    assert "Q4" not in file_of(teacher, quiz, "forms").text
    assert [layout.sheets for layout in layouts(site, quiz).values()] == [layout.sheets for layout in before.values()]


def test_a_newcomer_is_offered_the_new_key_and_follows_its_undoing(teacher, stranger, group, corrected):
    teacher.post(f"{group}/students", names="Student 04")
    teacher.post(f"{corrected}/links", do="newcomers")
    link = teacher.links(corrected)["Student 04"]
    stranger.post(link, data={"q4": options(stranger.get(link), 4)["1000"], "do": "hand-in"})
    assert scores(teacher, corrected) == {"04": "1 /3"}
    teacher.post(f"{corrected}/correct", number="4", key__4="56")
    assert scores(teacher, corrected) == {"04": "0 /3"}


def test_going_back_to_the_draft_keeps_a_corrected_key(teacher, corrected):
    assert 'name="key-2" value="32"' in teacher.post(f"{corrected}/links", do="withdraw").text


def test_papers_stay_those_of_the_links_whatever_a_later_quiz_changes(teacher, site, group, draft, links):
    later = teacher.new_quiz(group, "2/3 + 1/4")
    question = hidden(teacher.get(later), "question")
    teacher.post(f"{later}/plan", question=question, plan__1="answer = #1 / #2 + #3 / #4").raise_for_status()
    teacher.post(f"{later}/options", question=question, field="add-1", add__1="77/78")
    (published,) = layouts(site, draft).values()
    teacher.post(f"{draft}/files", format="xlsx")
    assert [layout.sheets for layout in layouts(site, draft).values()] == [published.sheets]


def test_students_who_join_an_empty_class_get_sheets_of_their_own(teacher, site):
    group = teacher.new_class()
    quiz = teacher.new_quiz(group, *STEMS)
    teacher.publish(quiz)
    teacher.post(f"{group}/students", names="Student 01\nStudent 02")
    teacher.post(f"{quiz}/links", do="newcomers")
    tick_everyone(teacher, quiz)
    assert scores(teacher, quiz) == {"01": "4 /4", "02": "4 /4"}
    assert [len(layout.sheets) for layout in layouts(site, quiz).values()] == [1, 2]


def upload(teacher, address, *rows):
    return teacher.post(address, {"file": ("letters.csv", "\n".join(["student,1,2", *rows]))})


def test_an_upload_adds_to_a_students_answers(teacher, stranger, draft, links):
    page = stranger.get(links["Student 01"])
    upload(teacher, f"{draft}/answers", f"Student 01,{options(page, 1)['11/12']},")
    upload(teacher, f"{draft}/answers", f"Student 01,,{options(page, 2)['17']}")
    assert scores(teacher, draft) == {"01": "2 /2"}


def test_uploaded_letters_are_those_of_the_slides_and_clearing_them_restores_the_link(teacher, stranger, draft, links):
    page = stranger.get(links["Student 01"]).text
    keys = ",".join(re.findall(r'<li class="key"><span class="letter">(\w)', file_of(teacher, draft, "slides").text))
    upload(teacher, f"{draft}/answers", *(f"{student},{keys}" for student in links))
    assert set(scores(teacher, draft).values()) == {"2 /2"}
    for student in links:
        teacher.post(f"{draft}/links", clear=student)
    assert stranger.get(links["Student 01"]).text == page

    teacher.post(f"{draft}/files", format="xlsx")
    assert "choose above what the students answered from" in said(
        upload(teacher, f"{draft}/answers", f"Student 01,{keys}")
    )
    upload(teacher, f"{draft}/answers?layout=2", f"Student 01,{keys}")
    assert scores(teacher, draft) == {"01": "2 /2"}


def test_equal_answers_are_listed_as_one(teacher, stranger, draft, links):
    for link, typed in zip(links.values(), ("5/7", "5 / 7", "5/7"), strict=True):
        stranger.post(link, data={"q1": "E", "own1": typed, "do": "hand-in"})
    assert re.findall(r"by [1-9]", said(teacher.get(f"{draft}/results"))) == ["by 3"]
    marks = teacher.get(f"{draft}/marks").text
    question = teacher.get(unescape(re.search(r'href="([^"]*question=[^"]*)"', marks)[1]))
    assert ("by 3 students" in said(question), "Also written" in question.text) == (True, False)
