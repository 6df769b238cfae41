"""A student is a record, in Chromium. `test_students.py` has the finer cases. All names are made up."""

from zipfile import ZipFile

import pytest
from browsing import DESK, follow, look, needs_a_browser, press
from playwright.sync_api import expect

pytestmark = needs_a_browser

MOODLE = (
    "Last name,First name,Email address,State,Started on,Completed,Time taken,Grade/1.00,"
    "Question 1,Response 1,Right answer 1\n"
    "Smith,Jon,js@school.example,Finished,14 September 2026 2:00 PM,14 September 2026 2:05 PM,5 mins,0.00,"
    "1/4 + 1/5,2/9,9/20"
)


@pytest.fixture
def page(window, server, teacher):
    page = window(DESK)
    page.goto(server.invitation)
    page.goto(server.url + teacher.new_class())
    return page


def sheet(*rows, columns="Name"):
    return "\n".join([f"{columns},1/2 + 1/3", f"Key{',' * columns.count(',')},5/6", *rows])


def drop(page, name, text):
    follow(page, "Add results")
    page.wait_for_load_state()
    page.locator("#files").set_input_files({"name": name, "mimeType": "text/csv", "buffer": text.encode()})
    expect(page.get_by_role("heading", name="Check what was read")).to_be_visible()


def add(page, choice=None):
    if choice:
        page.get_by_role("radio", name=choice).check()
    press(page, "Add to 7B")
    expect(page.get_by_text("Added to the class.")).to_be_visible()


def students(page):
    """Each student's name, with their number of answers."""
    follow(page, "Students")
    expect(page.get_by_role("heading", name="Add students")).to_be_visible()
    rows = page.locator("tbody tr").all()
    return [(row.get_by_role("link").inner_text(), int(row.locator(".number").inner_text())) for row in rows]


def test_a_likely_match_is_offered_and_students_are_split_merged_and_renamed(page):
    drop(page, "homework.csv", sheet("Jonathan Smith,2/5"))
    add(page)
    drop(page, "moodle.csv", MOODLE)
    look(page, "60-who-is-who")
    add(page, "Jonathan Smith")
    assert students(page) == [("Jonathan Smith", 2)]

    follow(page, "Jonathan Smith")
    follow(page, "Rename, merge or split")
    page.get_by_role("checkbox", name="moodle.csv").check()
    look(page, "61-record")
    press(page, "Split off")
    expect(page.get_by_text("who was split off")).to_be_visible()
    assert students(page) == [("Jon Smith", 1), ("Jonathan Smith", 1)]

    follow(page, "Jon Smith")
    follow(page, "Rename, merge or split")
    page.get_by_label("The same child is also listed as").select_option("Jonathan Smith")
    press(page, "Compare and merge")
    expect(page.get_by_role("heading", name="Merge two students")).to_be_visible()
    look(page, "62-merge")
    press(page, "Merge")
    page.get_by_label("Name", exact=True).fill("Jonny Smith-Rao")
    page.keyboard.press("Enter")
    expect(page.get_by_text("has been renamed")).to_be_visible()

    follow(page, "7B")
    drop(page, "later.csv", sheet("J S Rao,js@school.example,1/6", columns="Name,Email"))
    add(page, "Both count")
    assert students(page) == [("Jonny Smith-Rao", 3)]


def test_namesakes_are_kept_apart(page):
    rows = "Sam Young,sy1@school.example,2/5", "Grace Lewis,,5/6", "Lewis Grace,,1/6"
    drop(page, "a.csv", sheet(*rows, columns="Name,Email"))
    add(page)
    drop(page, "b.csv", sheet("Sam Young,sy2@school.example,5/6", columns="Name,Email"))
    expect(page.get_by_role("radio", name="A new student")).to_be_checked()
    add(page)
    follow(page, "Students")
    page.get_by_label("A name on each line").fill("Grace Lewis")
    press(page, "Add students")
    expect(page.get_by_text("2 students are called Grace Lewis")).to_be_visible()
    look(page, "63-namesakes")
    assert students(page) == [("Grace Lewis", 1), ("Grace Lewis", 0), ("Lewis Grace", 1), *[("Sam Young", 1)] * 2]


def test_a_corrected_copy_is_asked_about_and_removing_it_leaves_all_as_it_was(page):
    drop(page, "first.csv", sheet("Ann Lee,2/5", "Bo Rao,1/6"))
    add(page)
    drop(page, "second.csv", sheet("Ann Lee,5/6", "Bo Rao,1 / 6", "Cy Ng,1/5").replace(" + ", "+"))
    expect(page.get_by_text("Beside first.csv, it changes 1 answer")).to_be_visible()
    look(page, "64-corrected-copy")
    add(page, "This file is the correction")
    assert students(page) == [("Ann Lee", 1), ("Bo Rao", 1), ("Cy Ng", 1)]
    follow(page, "Add results")
    page.get_by_text("Remove second.csv").click()
    press(page, "Yes, remove 3 answers and 1 student")
    expect(page.get_by_text("The file has been removed")).to_be_visible()
    assert students(page) == [("Ann Lee", 1), ("Bo Rao", 1)]


def test_a_deleted_students_name_goes_from_a_files_name_and_the_export(page):
    drop(page, "Zebedee Quill resit.csv", sheet("Zebedee Quill,2/5", "Bo Rao,5/6"))
    add(page)
    follow(page, "Students")
    follow(page, "Zebedee Quill")
    page.get_by_text("Delete this student", exact=True).click()
    page.get_by_label("Yes, delete").check()
    press(page, "Delete student")
    expect(page.get_by_text("has been deleted")).to_be_visible()
    follow(page, "Add results")
    expect(page.get_by_text("[deleted] resit.csv").first).to_be_visible()
    follow(page, "Settings")
    with page.expect_download() as download:
        page.locator('a[href$="/export"]').click()
    with ZipFile(download.value.path()) as archive:
        assert b"Quill" not in b"".join(map(archive.read, archive.namelist()))


def test_signing_in_from_a_students_page_comes_back_to_it(window, server, teacher, tmp_path):
    group, page = teacher.new_class(), window(DESK)
    teacher.post(f"{group}/students", names="Zoë O'Neil & Co")
    page.goto(f"{server.url}{group}/student?id=Zoë+O'Neil %26 Co")
    for secret in ("a wrong guess", (tmp_path / "data/teacher-secret").read_text()):
        page.get_by_label("Teacher’s secret").fill(secret)
        with page.expect_navigation():
            press(page, "Sign in")
    expect(page.get_by_role("heading", level=1)).to_have_text("Zoë O'Neil & Co")
    page.goto(f"{server.url}{group}/student")
    expect(page.get_by_text("Part of this address is missing")).to_be_visible()
    look(page, "65-refusal")
