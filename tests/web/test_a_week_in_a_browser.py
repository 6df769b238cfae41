"""The whole week in Chromium: the teacher at a desk, and a student on a phone. Every page is checked with axe-core."""

import re

import pytest
from browsing import DESK, PHONE, follow, look, needs_a_browser, option, press
from playwright.sync_api import expect
from pypdf import PdfReader

from misstep.api.demo import DEMO

pytestmark = needs_a_browser

QUESTIONS = "Work out 2/3 + 1/4\nWork out 0.4 × 0.2\nWork out 5 + 3 × 4 | 17\nWork out 1/2 + 1/5 | 2/7"


def test_a_week(window, server, tmp_path):
    teacher = window(DESK)
    teacher.goto(server.invitation)
    look(teacher, "01-welcome")
    start_a_class(teacher, tmp_path)
    set_a_quiz(teacher)
    review(teacher)
    link = hand_out(teacher)
    answer_on_a_phone(window(PHONE, has_touch=True), link)
    enter_papers(teacher)
    see_results(teacher)
    follow_up(teacher)
    look_after_the_class(teacher)


@pytest.mark.parametrize("has_scripts", [True, False])
def test_plans_by_copy_and_paste(window, server, has_scripts):
    """The reply is written for this test."""
    page = window(DESK, java_script_enabled=has_scripts, permissions=["clipboard-read", "clipboard-write"])
    page.goto(server.invitation)
    page.get_by_label("Class name").fill("7B Maths")
    page.keyboard.press("Enter")
    follow(page, "Quizzes")
    follow(page, "New quiz")
    page.get_by_label("A question on each line").fill(
        "A club has 7 girls and 4 boys. How many different teams of three could it send? | 165\n"
        "Each of 7 friends shakes hands once with every other. How many handshakes are there? | 42\n"
        "A snail climbs 5 m each day and slips 2 m each night. How high is it after 4 nights? | 12 m\n"
        "Work out 2/3 + 1/4"
    )
    press(page, "Review the options")
    page.get_by_text("Get better options from any chatbot").click()
    message = page.get_by_label("Copy this message").input_value()
    if has_scripts:
        press(page, "Copy")
        expect(page.get_by_role("button", name="Copied")).to_be_visible()
        assert page.evaluate("navigator.clipboard.readText()") == message
        look(page, "40-copy-and-paste")
    teams, handshakes, snail, _ = re.findall(r"(?m)^\[\w+\]", message.partition("The questions:")[2])
    page.get_by_label("Paste its whole reply").fill(
        f"Here you are!\n{teams}\npeople = #1 + #2 // everyone in the club\nanswer = choose(people, 3)\n"
        "70% answer = 6 * choose(people, 3) // Counts ordered selections.\n"
        f"{handshakes}\nanswer = choose(#1, 2)\n{snail}\nanswer = gain * #3"
    )
    press(page, "Use these plans")
    expect(page.locator("#plans")).to_contain_text("checked for 1 of 4 questions")
    expect(page.locator("#q1 .option", has_text="Counts ordered selections")).to_contain_text("990")
    page.locator("#q3").get_by_text("Read or correct its plan").click()
    if has_scripts:
        look(page, "41-plans-receipt")
    page.locator("#q3").get_by_label("Plan").fill("gain = #1 - #2\nanswer = gain * #3")
    press(page.locator("#q3"), "Save plan")
    expect(page.locator("#plans")).to_contain_text("checked for 2 of 4 questions")


def test_unsure_answers_are_settled_by_keyboard(window, server, tmp_path):
    page = window(DESK)
    page.goto(server.invitation)
    page.get_by_label("Class name").fill("7B Maths")
    page.keyboard.press("Enter")
    answers = {"Ann": "2/5", "Bo": "kiwi", "Cy": "banana", "Di": "Banana", "Ed": "5/6"}
    rows = [f"{name},Work out 1/2 + 1/3,5/6,{response}" for name, response in answers.items()]
    (tmp_path / "homework.csv").write_text("\n".join(["student,question,answer,response", *rows]))
    page.locator("[type=file]").set_input_files(tmp_path / "homework.csv")
    press(page, "Add to 7B Maths")
    expect(page.get_by_text("3 answers in imported results need your mark")).to_be_visible()
    look(page, "30-class-with-unsure")
    page.get_by_role("link", name="Mark them").click()
    look(page, "31-imported-marks")
    for key in ("w", "r", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("No imported answer is waiting")).to_be_visible()

    follow(page, "Quizzes")
    follow(page, "New quiz")
    page.get_by_label("A question on each line").fill("Work out 2/3 + 1/4\nWork out 5 + 3 × 4")
    press(page, "Review the options")
    press(page, "Publish")
    typed = {"Ann": ("banana", "17"), "Bo": ("banana", "kiwi"), "Cy": ("Banana", "32"), "Di": ("11/12", "a lot")}
    phone = window(PHONE, has_touch=True)
    for name, responses in typed.items():
        phone.goto(page.get_by_role("link", name=f"Open the quiz of {name}").get_attribute("href"))
        for question, response in zip(phone.locator(".ask").all(), responses, strict=True):
            option(question, "None of the above").tap()
            question.get_by_label("What did you get?").fill(response)
        press(phone, "Hand in")
        expect(phone.get_by_role("status")).to_contain_text("so far")
    look(phone, "32-feedback-unsure")

    follow(page, "Results")
    look(page, "33-results-provisional")
    page.get_by_role("link", name="Mark them").click()
    expect(page.get_by_role("radiogroup")).to_have_count(3)
    expect(page.get_by_role("radiogroup").first).to_contain_text("by 3 students")
    for key in ("w", "r", "w", "Shift+Tab", "a"):  # "a lot" is marked right, and "kiwi" is left as it was.
        page.keyboard.press(key)
    expect(page.locator("#unsaved")).to_have_text("2 not saved yet")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Misstep is unsure of 1 answer")).to_be_visible()
    look(page, "34-marks")
    phone.reload()
    expect(phone.get_by_role("status")).to_contain_text("2 out of 2")

    follow(page, "Ann")
    expect(page.get_by_role("heading", name="The answers of Ann")).to_be_visible()
    page.wait_for_load_state()
    for key in ("ArrowDown", "ArrowUp", "r", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_text("Your marks are saved")).to_be_visible()
    look(page, "35-marks-of-a-student")
    follow(page, "Question 1")
    look(page, "36-marks-of-a-question")
    follow(page, "Results")
    scores = page.locator(".marks tbody td:nth-child(2)")
    expect(scores).to_have_text(["2/2", "0/1 +1 unsure", "0/2", "2/2"], use_inner_text=True)
    look(page, "37-results-settled")


def start_a_class(page, folder):
    page.get_by_label("Class name").fill("7B Maths")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="7B Maths")).to_be_visible()
    look(page, "02-empty-class")

    results = (DEMO / "simulated_responses.csv").read_text(encoding="utf-8").replace("response,", "Wrote,", 1)
    (folder / "homework.csv").write_text(results + "Student 01,Work out 1 + 1,2,,2026-09-14\n", encoding="utf-8")
    page.locator("[type=file]").set_input_files(folder / "homework.csv")
    expect(page.get_by_role("alert")).to_contain_text("choose it under Columns")
    look(page, "03-columns")
    page.get_by_label("Student’s answer").select_option("Wrote")
    press(page, "Read again")
    expect(page.locator(".receipt")).to_contain_text("blank, which is no evidence")
    look(page, "04-receipt")
    press(page, "Add to 7B Maths")
    expect(page.locator(".reteach").first).to_contain_text("denominator")
    look(page, "05-misconceptions")


def set_a_quiz(page):
    follow(page, "New quiz")
    look(page, "06-new-quiz")
    page.get_by_label("Title").fill("Fractions and decimals")
    page.get_by_label("A question on each line").fill(QUESTIONS)
    expect(page.locator("#preview .card")).to_have_count(4)
    expect(page.locator("#preview .card").last.locator(".check")).to_contain_text("but its key is")
    look(page, "07-preview")
    press(page, "Review the options")


def review(page):
    first, third, fourth = (page.locator(f"#q{n}") for n in (1, 3, 4))
    expect(fourth).to_contain_text("this question will be left out")
    fourth.get_by_text("Edit the question").click()
    fourth.get_by_label("Key").fill("7/10")
    press(fourth, "Save question")
    expect(fourth.locator(".option").first).to_be_visible()

    third.get_by_text("Add your own option").click()
    third.get_by_label("A wrong answer to show everyone").fill("17.0")
    page.keyboard.press("Enter")
    expect(third.get_by_role("alert")).to_contain_text("is a right answer")
    expect(third.get_by_label("A wrong answer to show everyone")).to_have_value("17.0")
    first.locator(".option summary").first.click()
    look(page, "08-review")
    third.get_by_label("A wrong answer to show everyone").fill("534")
    page.keyboard.press("Enter")
    expect(third.locator(".option").filter(has_text="534")).to_contain_text("24 students")

    last = first.locator(".option").last
    last.locator("summary").click()
    vetoed = last.get_by_label("Show it as").input_value()
    press(last, "Veto")
    expect(first).to_contain_text("You vetoed")
    expect(first.locator(f".option [name=before][value='{vetoed}']")).to_have_count(0)

    first.locator(".option summary").first.click()
    press(first, "Reject this diagnosis")
    expect(page.get_by_role("status")).to_contain_text("rejected")
    press(page, "Publish")


def hand_out(page):
    link = page.get_by_role("link", name="Open the quiz of Student 02").get_attribute("href")
    look(page, "09-hand-out")
    follow(page, "Print slips with QR codes")
    look(page, "10-slips")
    page.go_back()
    press(page, "Prepare the files")
    with page.expect_download() as papers:
        follow(page, "Download Fractions and decimals, 7B Maths.pdf")
    assert "Student 01" in PdfReader(papers.value.path()).pages[0].extract_text()
    look(page, "11-downloads")
    return link


def answer_on_a_phone(page, link):
    page.goto(link)
    first, second, third, _ = (page.locator(".ask").nth(n) for n in range(4))
    option(first, "3/7").tap()
    expect(page.get_by_role("status")).to_have_text("1 of 4 answered · Saved")

    page.context.set_offline(True)
    option(second, "0.08").tap()
    expect(page.get_by_role("status")).to_contain_text("Not saved yet")
    page.context.set_offline(False)
    option(third, "None of the above").tap()
    third.get_by_label("What did you get?").fill("32")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("3 of 4 answered · Saved")

    page.reload()
    expect(page.locator(":checked")).to_have_count(3)
    expect(third.get_by_label("What did you get?")).to_have_value("32")
    look(page, "12-student-quiz")
    press(page, "Hand in")
    expect(page.get_by_role("status")).to_contain_text("1 out of 4")
    expect(first.locator(".errs")).to_contain_text("the tops and the bottoms")
    expect(third).to_contain_text("What you may have done")
    look(page, "13-student-feedback")


def enter_papers(page):
    follow(page, "Enter answers")
    expect(page.get_by_label("Student 02, question 1")).to_have_count(0)
    page.get_by_label("Student 01, question 1").focus()
    for key in ("1", "Space", "-", "=", "9", "/", "9", "Enter", "Space", "Enter", "ArrowRight", "2"):
        page.keyboard.press(key)
    expect(page.get_by_label("Student 04, question 3")).to_be_focused()
    look(page, "14-grid")
    press(page, "Save answers")


def see_results(page):
    expect(page.locator(".figures")).to_contain_text("4 of 24 handed in")
    assert page.locator(".marks tbody td:nth-child(2)").all_inner_texts() == ["1/4", "1/4", "4/4", "3/4"]
    look(page, "15-results")
    follow(page, "Quizzes")
    look(page, "16-quizzes")
    follow(page, "Progress")
    expect(page.get_by_role("columnheader", name="Week of")).to_have_count(3)
    look(page, "17-progress")


def follow_up(page):
    follow(page, "Misconceptions")
    follow(page, "Follow these up")
    preview = page.locator("#preview li .stem")
    expect(preview).to_have_count(8)
    first = preview.all_text_contents()
    press(page, "Other numbers")
    expect(preview).not_to_have_text(first)
    second = preview.all_text_contents()
    look(page, "17a-generate")
    press(page, "Review the options")
    expect(page.locator(".questions .stem")).to_have_text(second)
    follow(page, "7B Maths")


def look_after_the_class(page):
    follow(page, "Students")
    look(page, "18-students")
    follow(page, "Student 02")
    look(page, "19-student")
    page.get_by_text("Delete this student").click()
    page.get_by_label("Yes, delete Student 02").check()
    press(page, "Delete student")
    expect(page.locator("tbody tr")).to_have_count(23)
    for name, picture in (("Add results", "20-files"), ("Settings", "21-settings"), ("For platforms", "22-platforms")):
        follow(page, name)
        look(page, picture)
    follow(page, "Classes")
    press(page, "Open the demo")
    expect(page.get_by_text("This class is simulated.")).to_be_visible()
    follow(page, "Classes")
    look(page, "23-classes")
    press(page, "Sign out")
    expect(page.get_by_label("Teacher’s secret")).to_be_focused()
    look(page, "24-sign-in")
    page.goto(page.url.replace("/sign-in", "/q/nothing"))
    look(page, "25-bad-link")
