"""Editing and publishing a draft loses nothing that the teacher has done, and no click counts twice."""

from io import BytesIO

import pytest
from browsing import DESK, PHONE, follow, look, needs_a_browser, option, press
from playwright.sync_api import expect
from pypdf import PdfReader

pytestmark = needs_a_browser


@pytest.fixture
def page(window, server, group):
    page = window(DESK)
    page.goto(server.invitation)
    page.goto(f"{server.url}{group}/compose")
    return page


def compose(page, *questions):
    page.get_by_label("A question on each line").fill("\n".join(questions))
    press(page, "eview")
    expect(page.locator("#q1")).to_be_visible()


def edit(page, number, stem):
    question = page.locator(f"#q{number}")
    question.get_by_text("Edit the question").click()
    question.get_by_label("Question", exact=True).fill(stem)
    with page.expect_navigation():
        press(question, "Save question")
    return question


def open_link(page, window):
    phone = window(PHONE)
    phone.goto(page.get_by_role("link", name="Open the quiz of Student 01").get_attribute("href"))
    return phone


def test_decisions_follow_an_edit_and_the_old_text_can_be_added_again(page, teacher):
    compose(page, "Work out 2/3 + 1/4")
    about = {"question": page.locator("[name=question]").first.input_value(), "field": "text"}
    for decision in ({"before": "3/7", "do": "veto"}, {"before": "3/12", "text": "5/7"}, {"text": "77/78"}):
        teacher.post(f"{page.url}/options", **about, **decision).raise_for_status()
    page.reload()
    question = edit(page, 1, "Work out 2/3 + 1/4?")
    expect(question.locator(".decided")).to_have_count(3)
    offered = {field.input_value() for field in question.locator(".option [name=before]").all()}
    assert offered & {"3/7", "3/12", "5/7", "77/78"} == {"5/7", "77/78"}

    follow(page, "Add questions")
    compose(page, "Work out 2/3 + 1/4", "Work out 2/3 + 1/4?")
    expect(page.get_by_text("already in the quiz")).to_be_visible()
    assert [field.input_value() for field in page.locator("[name^=stem-]").all()] == [
        "Work out 2/3 + 1/4?",
        "Work out 2/3 + 1/4",
    ]
    expect(edit(page, 2, "Work out 2/3 + 1/4?").get_by_role("alert")).to_contain_text("already has that question")


def test_new_numbers_get_a_new_key_or_the_teacher_is_asked(page, teacher):
    coat = "A coat costs £60. It is reduced by 25%. What is the sale price?"
    wages = "Jo has £60. She saves for 3 weeks, then buys the usual ticket. What is left?"
    compose(page, f"{coat} | £45", f"{wages} | £17")
    about = {"question": page.locator("[name=question]").first.input_value(), "field": "text"}
    teacher.post(f"{page.url}/options", **about, text="£60").raise_for_status()
    page.reload()
    page.locator("[name=wrong-1]").evaluate("(field) => (field.value = '£60.00')")
    question = edit(page, 1, coat.replace("£60", "£80"))
    expect(question.get_by_role("status")).to_contain_text("worked out again")
    expect(question.locator("b.right")).to_have_text("£60")
    expect(question.locator(".decided")).to_contain_text("now a right answer")
    expect(question.locator(".option > summary > b", has_text="£60")).to_have_count(0)

    question = edit(page, 2, wages.replace("£60", "£80"))
    expect(question.get_by_role("alert")).to_contain_text("cannot work out its key")
    expect(question.locator(".stem")).to_contain_text("£60")
    look(page, "60-confirm-the-key")
    question.get_by_label("This key is still right").check()
    press(question, "Save question")
    expect(question.locator(".stem")).to_contain_text("£80")


def test_publishing_saves_the_settings_and_asks_before_leaving_a_question_out(page, window):
    compose(page, "Work out 2/3 + 1/4", "Explain why the sky is blue.")
    page.get_by_label("Title").fill("First try")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="First try Draft")).to_be_visible()
    page.get_by_label("Title").fill("Fractions")
    page.get_by_label("None of the above").uncheck()
    press(page, "Publish")
    expect(page.get_by_role("alert")).to_contain_text("Question 2: Explain why")
    look(page, "61-leave-out")
    press(page, "Publish without it")
    phone = open_link(page, window)
    expect(phone.get_by_role("heading", name="Fractions")).to_be_visible()
    expect(phone.get_by_role("radio")).to_have_count(4)
    follow(page, "Quizzes")
    expect(page.locator("a.card")).to_contain_text("1 question ·")


def test_publishing_asks_about_an_edit_that_is_not_saved(page):
    compose(page, "Work out 2/3 + 1/4")
    address, page = page.url, page.context.new_page()  # This tab declines every question that it is asked.
    page.goto(address)
    page.get_by_text("Edit the question").click()
    page.get_by_label("Question", exact=True).fill("Work out 2/3 + 1/5")
    press(page, "Publish")
    expect(page.get_by_label("Question", exact=True)).to_be_focused()
    assert page.url == address

    page.get_by_label("Question", exact=True).fill("")
    press(page, "Save question")
    expect(page.get_by_role("alert")).to_contain_text("Type the question")
    page.wait_for_load_state()
    press(page, "Publish")
    expect(page.get_by_label("Question", exact=True)).to_be_focused()


def test_an_older_tab_overwrites_no_edit_and_no_setting(page):
    compose(page, "Work out 2/3 + 1/4")
    older, oldest = page.context.new_page(), page.context.new_page()
    for tab in (older, oldest):
        tab.goto(page.url)
    edit(page, 1, "Work out 2/3 + 1/5")
    page.get_by_label("Title").fill("Fractions")
    press(page, "Save settings")
    expect(page.get_by_role("heading", name="Fractions")).to_be_visible()
    edit(older, 1, "Work out 2/3 + 1/7")
    expect(older.get_by_text("changed or moved on another page")).to_be_visible()
    oldest.get_by_label("None of the above").uncheck()
    press(oldest, "Save settings")
    expect(oldest.get_by_role("heading", name="Fractions")).to_be_visible()
    expect(oldest.locator("[name=stem-1]")).to_have_value("Work out 2/3 + 1/5")


def test_a_banks_feedback_options_and_table_reach_the_student(page, window, teacher):
    table = "<table><tr><td>a</td><td>b</td></tr><tr><td>2/3</td><td>1/4</td></tr></table>"
    bank = f"[html]{table}Add them. {{=11/12#Well done. ~1/9#Use twelfths. ~2/9 ~4/9 ####See page 12.}}"
    page.get_by_label("Upload").check()
    page.locator("[type=file]").set_input_files(
        {"name": "bank.gift", "mimeType": "text/plain", "buffer": bank.encode()}
    )
    press(page, "Review the options")
    page.get_by_text("Edit the question").click()
    page.get_by_label("Feedback for 1/9").fill("Use twelfths, not ninths.")
    look(page, "62-feedback-editor")
    press(page, "Save question")
    expect(page.locator(".option", has_text="not ninths")).to_have_count(1)
    press(page, "Publish")
    phone = open_link(page, window)
    expect(phone.get_by_role("cell")).to_have_count(4)
    for text in ("2/9", "4/9", "1/9"):
        option(phone, text).check()
    look(phone, "63-table")
    press(phone, "Hand in")
    expect(phone.locator(".example")).to_contain_text(["Use twelfths, not ninths.See page 12."])
    look(phone, "64-teachers-feedback")

    files = teacher.post(page.url.replace("/hand-out", "/files"), format="pdf").url.path
    paper = PdfReader(BytesIO(teacher.get(f"{files}?file=0").content)).pages[0].extract_text()
    assert ("Add them" in paper, "|" in paper) == (True, False)


def click_twice(page, name):
    """The second click comes while the first one's reply is on its way, as it does on a slow network."""
    with page.expect_navigation():
        page.get_by_role("button", name=name).first.evaluate(
            """async (button) => {
                const isMultipart = button.form.enctype.startsWith("multipart");
                const fields = new FormData(button.form, button);
                fetch(button.form.action, {method: "POST", body: isMultipart ? fields : new URLSearchParams(fields)});
                await new Promise((resolve) => setTimeout(resolve, 20));
                button.click();
            }"""
        )


def test_a_double_click_makes_one_class_one_import_and_one_quiz(window, server):
    page = window(DESK)
    page.goto(server.invitation)
    page.get_by_label("Class name").fill("8C")
    click_twice(page, "Create class")
    results = b"student,question,response\nAnn,1 + 1,3"
    page.locator("[type=file]").set_input_files({"name": "week.csv", "mimeType": "text/csv", "buffer": results})
    expect(page.locator(".receipt")).to_be_visible()
    click_twice(page, "Add to 8C")
    expect(page.get_by_text("Added to the class")).to_be_visible()
    for _ in range(2):  # The same quiz from a new page is meant.
        follow(page, "New quiz")
        page.get_by_label("Title").fill("Sums")
        page.get_by_label("A question on each line").fill("2/3 + 1/4")
        click_twice(page, "Review the options")
        follow(page, "Quizzes")
    expect(page.locator("a.card")).to_have_count(2)
    follow(page, "Classes")
    expect(page.locator(".tiles a")).to_have_count(1)


def test_long_names_and_answers_scroll_no_page_sideways(window, server, teacher):
    name, title, wrong = "Wolfeschlegelsteinhausenbergerdorff" * 5, "Fractions" * 20, "1234567890" * 19
    sums = [("1/2 + 1/3", "2/5"), ("2/5 + 1/3", "3/8"), ("1/4 + 1/5", "2/9"), ("1 + 1", wrong), ("1 + 2", "x" * 190)]
    rows = [f"{student},{stem},{response}" for student in (name, "Bo", f"{name} 2") for stem, response in sums]
    group = teacher.new_class(title, **{title: "\n".join(["student,question,response", *rows])})
    stems = ["2/3 + 1/4", f"Spell {title}.\nA. {title}\nB. {name}\nC. {wrong}\nANSWER: A"]
    quiz, draft = (teacher.new_quiz(group, f"{stems[0]}\nA. 11/12\nB. {wrong}\nANSWER: A", stems[1]) for _ in range(2))
    teacher.post(f"{quiz}/settings", title=title, none="on")
    links = teacher.publish(quiz)
    typed = {"q1": "E", "own1": wrong, "q2": "D", "own2": name}
    teacher.client.post(links[name], data=typed | {"do": "hand-in"})
    teacher.client.post(links["Bo"], data=typed)
    paths = ["/", draft, links[name], links["Bo"]]
    paths += [group + path for path in ("", "/quizzes", "/students", "/progress", "/marks", "/files", "/settings")]
    paths += [f"{group}/{path}" for path in ("compose", f"student?id={name}", f"marks?student={name}")]
    paths += [quiz + path for path in ("", "/hand-out", "/slips", "/close", "/scans", "/enter", "/marks", "/results")]
    paths += [f"{quiz}/marks?student={name}", teacher.post(f"{quiz}/files", format="gift").url.path]
    paths += [teacher.drop(group, {f"{title}.csv": f"student,question,response\n{name}x,1 + 1,{wrong}"}).url.path]
    page, too_wide = window(DESK), []
    page.goto(server.invitation)
    for path in paths:
        assert page.goto(server.url + path).ok, path
        page.evaluate("document.querySelectorAll('details').forEach((details) => details.open = true)")
        for size in (DESK, PHONE):
            page.set_viewport_size(size)
            if page.evaluate("document.documentElement.scrollWidth") > size["width"]:
                too_wide.append((path[:60], size["width"]))
    assert too_wide == []
