"""The library, the view across classes and the administrator's page, by keyboard alone. All students are made up."""

import re
from datetime import date, timedelta

from browsing import DESK, look, needs_a_browser
from playwright.sync_api import expect

from misstep.web.pages import department

pytestmark = needs_a_browser

BANK = "question,answer,concept\n" + "\n".join(f"Work out 1/{n} + 1/{n + 1},,Adding fractions" for n in range(2, 72))


def reach(page, role, name):
    """Press Tab until a control has the focus."""
    control = page.locator("summary", has_text=name) if role == "summary" else page.get_by_role(role, name=name)
    page.wait_for_load_state()
    control.first.evaluate("target => { window.target = target }")
    for _ in range(150):
        if page.evaluate("document.activeElement === window.target"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab does not reach {name}")


def enter(page, role, name, text=None):
    """Reach a control, type over what it holds, and press Enter for a new page."""
    reach(page, role, name)
    if text is not None:
        page.keyboard.press("Control+A")
        page.keyboard.type(text)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def space(page, role, name):
    reach(page, role, name)
    page.keyboard.press("Space")


def test_a_quiz_is_picked_from_a_bank_and_given_to_two_classes(server, window, teacher, group):
    teacher.new_class("8C")
    page = window(DESK)
    page.goto(server.invitation)
    enter(page, "link", "Library")
    look(page, "library-empty")
    enter(page, "textbox", "Title", "Fractions bank")
    look(page, "library-new")
    reach(page, "radio", "Type or paste")
    page.keyboard.press("ArrowRight")
    page.locator("#file").set_input_files({"name": "bank.csv", "mimeType": "text/csv", "buffer": BANK.encode()})
    enter(page, "button", "Add questions")
    look(page, "library-bank")

    enter(page, "link", "Pick questions")
    enter(page, "searchbox", "Words", "1/7")
    space(page, "checkbox", re.compile("Work out"))
    with page.expect_navigation():
        page.keyboard.press("Enter")
    enter(page, "textbox", "How many", "2")
    expect(page.get_by_text("which has 3 questions")).to_be_visible()
    look(page, "library-picking")

    enter(page, "link", "Done: open the quiz")
    space(page, "checkbox", "7B")
    space(page, "checkbox", "8C")
    enter(page, "button", "Give the quiz")
    enter(page, "button", "Share with the department")
    look(page, "library-quiz")
    enter(page, "link", "7B")
    space(page, "summary", "Add your own option to question 1")
    enter(page, "textbox", "A wrong answer to show everyone", "41/43")
    look(page, "library-review")
    enter(page, "button", "Update it in the library")
    enter(page, "link", "Open question 1")
    expect(page.get_by_role("button", name="Undo decision 1")).to_be_visible()
    look(page, "library-question")
    enter(page, "link", "Library")
    look(page, "library")


def test_an_administrator_looks_across_classes_sets_a_period_and_ends_the_year(server, window, teacher, monkeypatch):
    day = date.today() - timedelta(days=90)
    answers = [("1/2 + 1/3", "5/6", "2/5"), ("2/5 + 1/3", "11/15", "3/8"), ("1/4 + 1/5", "9/20", "2/9")]
    answers += [("2 + 4 × 3", "14", "18"), ("5 + 2 × 3", "11", "21")]
    for size, name in enumerate(("7A", "7B", "8 Upper set, Mondays and Thursdays"), 1):
        rows = [
            f"S{n},{stem},{key},{key if n > size else wrong},{day}" for n in range(9) for stem, key, wrong in answers
        ]
        teacher.new_class(name, homework="\n".join(["student,question,answer,response,time", *rows]))
    monkeypatch.setattr(department, "PATIENCE", 0)
    page = window(DESK)
    page.goto(server.invitation)
    enter(page, "link", "See misconceptions across your classes")
    expect(page.get_by_text("Every class has now been worked out")).to_be_visible()
    enter(page, "link", "Reload the page")
    expect(page.get_by_text("9 diagnosed").first).to_be_visible()
    look(page, "department")

    enter(page, "link", "School")
    enter(page, "textbox", "Months", "2")
    look(page, "school-confirm")
    enter(page, "button", "Keep answers for 2 months")
    space(page, "checkbox", "Yes, close every open quiz")
    enter(page, "textbox", "The year’s name", "Last year")
    enter(page, "link", "Classes")
    space(page, "summary", "3 classes of Last year")
    look(page, "classes-ended")
    enter(page, "link", "7A")
    look(page, "class-ended")
    enter(page, "button", "Carry on with this class")
    enter(page, "link", "School")
    space(page, "summary", "Delete the classes of Last year")
    look(page, "school-ended")
    enter(page, "textbox", "Type the year’s name", "Last year")
    expect(page.get_by_text("the one class that is still going")).to_be_visible()
