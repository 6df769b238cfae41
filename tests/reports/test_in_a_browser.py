import shutil
from io import BytesIO

import pytest
from made_up_class import made_up_run
from playwright.sync_api import expect, sync_playwright
from pypdf import PdfReader

from misstep.quizzes.handout import LayoutSettings
from misstep.quizzes.layout import lay_out
from misstep.reports import class_report, slides

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    file = tmp_path_factory.mktemp("pages") / "page.html"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)

        def open_page(markup, width=1280):
            file.write_text(markup, encoding="utf-8")
            page = browser.new_page(viewport={"width": width, "height": 720})
            page.goto(file.as_uri())
            return page

        yield open_page


def test_on_a_phone_the_report_fits_and_a_name_opens_its_students_page_by_keyboard(opened):
    page = opened(class_report.render(made_up_run(30, 2)), width=360)
    expect(page.locator("#student-6")).to_be_hidden()
    page.get_by_role("link", name="Student 06").first.press("Enter")
    expect(page.locator("#student-6")).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_in_print_each_student_has_an_open_page_of_their_own(opened):
    printed = PdfReader(BytesIO(opened(class_report.render(made_up_run(3, 2))).pdf()))
    assert [page.extract_text().count("Answered") for page in printed.pages[-3:]] == [2, 2, 2]


def test_a_clicker_moves_one_slide_at_a_time(opened):
    page = opened(slides.render(lay_out(made_up_run(), LayoutSettings(versions=1)), title="Quiz"))
    for key, place in (("PageDown", 720), ("ArrowDown", 1440), ("Space", 2160), ("PageUp", 1440)):
        page.keyboard.press(key)
        page.wait_for_function(f"() => scrollY === {place}", timeout=10_000)
    expect(page.get_by_text("go wrong?").first).to_be_in_viewport()
