"""Papers through the web app. The marks on them are simulated."""

import json
import re
from base64 import b64decode
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
import zxingcpp
from PIL import Image
from scanned_class import as_file, printed_in_the_app
from sqlalchemy import select

from misstep.formats.sources import Upload
from misstep.store import classes, quizzes, schema, scripts, student_changes
from misstep.store.class_archive import restore_archive, write_archive
from misstep.store.erasure import erase_student
from misstep.store.teachers import FIRST_ADMINISTRATOR

JPEG = b"\xff\xd8\xff\xe0\x00\x10JFIF"


@pytest.fixture
def papers(teacher, group, draft, links):
    return printed_in_the_app(teacher, group, draft)


@pytest.fixture
def scan(teacher, draft):
    def send(*pictures, name="pile.pdf"):
        return teacher.post(f"{draft}/scans", files={"scans": (name, as_file(name, *pictures).data)})

    return send


@pytest.fixture
def scores(site, draft):
    def now():
        with site.database.reading() as tx:
            results = scripts.results_of(tx, quizzes.find(tx, draft.rpartition("/")[2]))
        return {result.seat.name: (result.score, result.out_of) for result in results}

    return now


@pytest.fixture
def doubt(papers, scan):
    """Student 02 has marked two letters for question 2. Gives the fields of the form that settles it."""
    scan(papers.marked("Student 02", letters={1: "AB"}), name="photo.jpg")
    return {"student": "Student 02", "sheet": papers.pages["Student 02", 1][0].seat.sheet, "place": 1}


def holds_a_picture(folder):
    return any(JPEG in file.read_bytes() for file in (folder / "data").glob("misstep.sqlite*"))


def test_a_pile_is_marked_and_the_missing_are_named(papers, scan, scores):
    first = papers.marked("Student 01")
    page = scan(np.rot90(first, 2), np.ones_like(first), papers.marked("Student 02", letters={0: ""}), first).text
    assert scores() == {"Student 01": (2, 2), "Student 02": (1, 2)}
    assert "No paper yet:</b> Student 03." in page
    assert "pile.pdf, page 2: It is blank." in page


def test_progress_comes_as_a_line_for_each_picture(teacher, draft, papers):
    pile = as_file("pile.pdf", papers.marked("Student 01", letters={0: "AB"}), papers.marked("Student 03")[220:-220])
    sent = {"data": {"csrf": teacher.csrf}, "headers": {"Accept": "application/x-ndjson"}}
    reply = teacher.client.post(f"{draft}/scans", files={"scans": (pile.name, pile.data)}, **sent)
    first, second = map(json.loads, reply.text.splitlines())
    assert (first["done"], first["total"]) == (1, 2)
    assert first["pages"][0]["text"] == "Read page 1 of Student 01, with 1 mark to check."
    assert second["pages"][0]["kind"] == "skipped"
    refused = teacher.client.post(f"{draft}/scans", files={"scans": ("notes.pdf", b"notes")}, **sent)
    assert (refused.status_code, "not a picture" in refused.json()["detail"]) == (422, True)


def test_a_doubt_counts_neither_way_and_its_picture_goes_when_it_is_settled(
    teacher, draft, papers, doubt, scores, tmp_path
):
    assert scores() == {"Student 02": (1, 1)}
    assert f'href="{draft}/scans#doubts"' in teacher.get(f"{draft}/results").text
    assert "data:image/jpeg" in teacher.get(f"{draft}/scans").text
    assert holds_a_picture(tmp_path)
    page = teacher.post(f"{draft}/scans/settle", letter=papers.keys("Student 02")[1], **doubt)
    assert (scores(), "data:image/jpeg" in page.text, holds_a_picture(tmp_path)) == (
        {"Student 02": (2, 2)},
        False,
        False,
    )
    teacher.post(f"{draft}/scans/settle", letter="-", **doubt)
    assert scores() == {"Student 02": (1, 2)}


def test_a_choice_that_fits_no_answer_is_refused(teacher, draft, doubt, scores):
    for wrong in ({"letter": "Z"}, {"letter": ""}, {"place": 9}, {"sheet": "BBBBB"}, {"student": "Student 01"}):
        assert teacher.post(f"{draft}/scans/settle", **doubt | {"letter": "A"} | wrong).status_code in (409, 422)
    assert scores() == {"Student 02": (1, 1)}


def test_clearing_a_student_deletes_their_pictures(teacher, site, draft, doubt, scores, tmp_path):
    teacher.post(f"{draft}/links", clear="Student 02")
    assert not holds_a_picture(tmp_path)
    with site.database.reading() as tx:
        assert (tx.execute(select(schema.doubts)).all(), scores()) == ([], {})


def test_deleting_a_student_deletes_their_pictures_and_their_paper_is_then_nobodys(
    site, group, papers, scan, doubt, scores, tmp_path
):
    erase_student(site.database, group.rpartition("/")[2], "Student 02")
    assert not holds_a_picture(tmp_path)
    assert "has been deleted" in scan(papers.marked("Student 02")).text
    assert scores() == {}


def test_the_grid_tells_a_doubt_from_a_blank_and_can_settle_it_as_one(teacher, draft, papers, doubt, scores, tmp_path):
    assert teacher.get(f"{draft}/enter").text.count('class="unread" selected') == 1
    first = papers.keys("Student 02")[0]
    row = {"student-0": "Student 02", "sheet-0": doubt["sheet"], "shown-0": f"{first} ?", "was-0": "1", "marked-0": "1"}
    address = f"{draft}/enter?layout={papers.handout.number}"
    teacher.post(address, **row, **{"cell-0-0": "-", "cell-0-1": "?"})
    assert (scores(), holds_a_picture(tmp_path)) == ({"Student 02": (0, 1)}, True)
    teacher.post(address, **row, **{"cell-0-0": first, "cell-0-1": "-"})
    assert (scores(), holds_a_picture(tmp_path)) == ({"Student 02": (0, 2)}, False)


@pytest.mark.usefixtures("database_url")
def test_a_picture_is_stored_until_its_doubt_is_settled_or_its_student_deleted(
    site, teacher, group, draft, papers, scan, doubt, scores
):
    def pictures():
        with site.database.reading() as tx:
            return {row.student_id: row.picture[: len(JPEG)] for row in tx.execute(select(schema.doubts))}

    scan(*[papers.marked("Student 03", letters={0: "AB"})] * 2)
    assert pictures() == {"Student 02": JPEG, "Student 03": JPEG}
    assert teacher.get(f"{draft}/scans").text.count("data:image/jpeg") == 2
    teacher.post(f"{draft}/scans/settle", letter="-", **doubt)
    assert pictures() == {"Student 03": JPEG}
    erase_student(site.database, group.rpartition("/")[2], "Student 03")
    assert (pictures(), scores()) == ({}, {"Student 02": (1, 2)})


def test_a_deleted_students_name_goes_from_the_name_of_a_classmates_scan(teacher, group, papers, scan):
    teacher.post(f"{group}/student/rename?id=Student 03", name="Zebedee Quill")
    scan(papers.marked("Student 02", letters={1: "AB"}), name="with Quill.jpg")
    teacher.post(f"{group}/erase", student="Zebedee Quill", sure="on").raise_for_status()
    rows = ZipFile(BytesIO(teacher.get(f"{group}/export").content)).read("class.json")
    assert (b"with [deleted].jpg" in rows, b"Quill" in rows) == (True, False)


def test_a_paper_is_still_read_after_its_student_is_renamed_or_merged(teacher, group, papers, scan, scores):
    teacher.post(f"{group}/student/rename?id=Student 01", name="Ann Lee")
    teacher.post(f"{group}/students", names="Bo Rao")
    teacher.post(f"{group}/student/merge?id=Bo Rao&other=Student 02")
    scan(papers.marked("Student 01"), papers.marked("Student 02"))
    assert set(scores()) == {"Ann Lee", "Bo Rao"}


def test_a_typed_letter_settles_a_doubt(teacher, draft, papers, doubt, scores, tmp_path):
    teacher.post(
        f"{draft}/answers", files={"file": ("late.csv", f"student,Q2\nStudent 02,{papers.keys('Student 02')[1]}")}
    )
    assert scores() == {"Student 02": (2, 2)}
    assert "Marks to check" not in teacher.get(f"{draft}/scans").text
    assert not holds_a_picture(tmp_path)


def test_papers_and_doubts_follow_a_student_who_is_renamed_or_merged(site, group, papers, scan, doubt, scores):
    class_id = group.rpartition("/")[2]
    with site.database.writing() as tx:
        student_changes.rename(tx, class_id, "Student 01", "Ada")
        student_changes.merge(tx, class_id, "Student 03", "Student 02", standing={})
    assert "data:image/jpeg" in scan(papers.marked("Student 01")).text
    assert scores() == {"Ada": (2, 2), "Student 03": (1, 1)}


@pytest.mark.parametrize(("written", "spare"), [("Student 01", "Student 02"), ("Student 02", "Student 01")])
def test_either_paper_of_a_merged_student_is_read(site, teacher, group, papers, scan, scores, written, spare):
    teacher.post(f"{group}/student/merge?id=Student 01&other=Student 02")
    erase_student(site.database, group.rpartition("/")[2], "Student 03")  # This drops the sheets that nobody holds.
    scan(papers.pages[spare, 1][1], papers.marked(written))
    assert scores() == {"Student 01": (2, 2)}
    assert "another sheet" in scan(papers.marked(spare, letters={0: ""})).text
    assert scores() == {"Student 01": (2, 2)}


def test_a_split_takes_back_the_paper_that_a_merge_gave(site, group, draft, papers, scan, scores):
    class_id, quiz_id = (path.rpartition("/")[2] for path in (group, draft))
    with site.database.writing() as tx:
        student_changes.merge(tx, class_id, "Student 01", "Student 02", standing={})
        student_changes.split(tx, class_id, "Student 01", numbers=(), quiz_ids=[quiz_id], name="Ada")
    assert "not that of a student" in scan(papers.marked("Student 02")).text
    assert scores() == {}


def test_a_scan_never_replaces_answers_given_online(stranger, links, papers, scan, scores):
    stranger.post(links["Student 01"], data={"q1": papers.keys("Student 01")[0]})
    assert "answered through their link" in scan(papers.marked("Student 01")).text
    assert scores() == {}


def test_an_archive_keeps_doubts_and_page_maps_but_no_pictures(site, group, papers, doubt, teacher):
    with site.database.writing() as tx:
        archive = write_archive(tx, classes.find(tx, group.rpartition("/")[2]))
        (quiz,) = quizzes.listed(tx, restore_archive(tx, Upload("class.zip", archive), owner=FIRST_ADMINISTRATOR).id)
    assert "Its picture was not kept" in teacher.get(f"/quizzes/{quiz.id}/scans").text
    photo = as_file("photo.jpg", papers.marked("Student 01"))
    assert (
        "Read page 1 of Student 01"
        in teacher.post(f"/quizzes/{quiz.id}/scans", files={"photo": (photo.name, photo.data)}).text
    )


def test_only_the_teacher_sees_or_sends_pictures(stranger, draft, links):
    for method, path in (("GET", ""), ("POST", ""), ("POST", "/settle"), ("POST", "/phone")):
        assert stranger.request(method, f"{draft}/scans{path}").url.path == "/sign-in"


def test_a_phone_is_signed_in_once_by_the_code_and_brought_to_the_page(teacher, stranger, draft, links):
    source = re.search(r'src="data:image/png;base64,([^"]+)"', teacher.post(f"{draft}/scans/phone").text)[1]
    code = Image.open(BytesIO(b64decode(source))).convert("L")
    address = zxingcpp.read_barcode(code.resize((code.width * 4, code.height * 4), Image.Resampling.NEAREST)).text
    assert stranger.get(address).url.path == f"{draft}/scans"
    stranger.cookies.clear()
    assert stranger.get(address).url.path == "/sign-in"
