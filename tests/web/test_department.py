"""Misconceptions across classes. All students are made up."""

import re
import threading

import pytest
from sqlalchemy.exc import OperationalError
from web_client import said

from misstep.store import sharing
from misstep.web import class_summaries
from misstep.web.pages import department

SUMS = [("1/2 + 1/3", "2/5", "5/6"), ("2/5 + 1/3", "3/8", "11/15"), ("1/4 + 1/5", "2/9", "9/20")]


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    monkeypatch.setattr(department, "PATIENCE", 60)


def new_class(teacher, name, *, adding_across, right):
    rows = [
        f"Pupil {n},{stem},{key},{wrong if n < adding_across else key}"
        for n in range(adding_across + right)
        for stem, wrong, key in SUMS
    ]
    return teacher.new_class(name, homework="\n".join(["student,question,answer,response", *rows]))


def first_misconception(page):
    return re.search(r"asked about it\. 1 (.*?)(?: 2 [A-Z]|$)", said(page))[1]


def test_a_head_of_department_sees_the_classes_that_are_shared_with_them(teacher, staff, site):
    head, colleague = staff.add("head"), staff.add("Okafor")
    shared = [
        new_class(teacher, "7A", adding_across=1, right=4),
        new_class(colleague, "7B", adding_across=3, right=1),
        new_class(colleague, "8A", adding_across=0, right=2),
    ]
    new_class(colleague, "9Z", adding_across=5, right=0)
    head.post("/demo")
    with site.database.writing() as tx:
        for address in shared:
            sharing.share(tx, address.rpartition("/")[2], head.id)

    page = head.get("/department")
    assert "3 classes 11 students" in said(page)
    assert "4 diagnosed in 2 classes" in first_misconception(page)
    assert "7B, Okafor 3 of 4 7A, Administrator 1 of 5" in first_misconception(page)
    assert not re.search("9Z|Pupil|Demo", page.text)
    assert "2 classes 9 students" in said(head.get("/department?name=7"))
    assert "3 diagnosed in 1 class" in said(head.get(f"/department?teacher={colleague.id}"))

    with site.database.writing() as tx:
        sharing.stop_sharing(tx, shared[1].rpartition("/")[2], head.id)
    teacher.post(f"{shared[0]}/erase", student="Pupil 0", sure="on")
    assert "Nothing is diagnosed or suspected" in said(head.get("/department"))


def test_the_page_does_not_wait_for_classes_that_are_being_worked_out(teacher, monkeypatch):
    new_class(teacher, "7A", adding_across=1, right=1)
    may_go_on, count = threading.Event(), class_summaries.class_counts
    with monkeypatch.context() as slowed:
        slowed.setattr(class_summaries, "class_counts", lambda *given: may_go_on.wait(60) and count(*given))
        slowed.setattr(department, "PATIENCE", 0)
        pages = [said(teacher.get(address)) for address in ("/department", "/department/progress")]
        may_go_on.set()
    assert all("1 class is still being worked out" in page and "Nothing is diagnosed" not in page for page in pages)
    assert "7A 1 of 2" in said(teacher.get("/department"))
    assert "Every class has now been worked out" in said(teacher.get("/department/progress"))


def test_a_class_that_cannot_be_counted_is_named(teacher, monkeypatch):
    new_class(teacher, "7A", adding_across=1, right=1)
    monkeypatch.setattr(class_summaries, "class_counts", lambda *_: 1 / 0)
    assert "a fault of its own in 7A, which is left out" in said(teacher.get("/department"))


def test_a_class_is_counted_again_once_the_database_answers(teacher, monkeypatch):
    def unreachable(*_):
        raise OperationalError("SELECT", (), ConnectionError())

    new_class(teacher, "7A", adding_across=1, right=1)
    with monkeypatch.context() as patch:
        patch.setattr(class_summaries.ClassSnapshot, "of", unreachable)
        teacher.get("/department")
    assert "1 diagnosed" in said(teacher.get("/department"))


def test_a_deleted_classes_counts_do_not_pass_to_another_with_its_id(teacher, platform, staff, monkeypatch):
    platform.post("/api/classes", json={"name": "7B", "id": "7b"})
    rows = [{"student": "a", "question": stem, "answer": key, "response": wrong} for stem, wrong, key in SUMS]
    platform.post("/api/classes/7b/responses", json={"responses": rows})
    assert "1 diagnosed" in said(teacher.get("/department"))
    platform.delete("/api/classes/7b")
    other = staff.add("other")
    staff.platform(other).post("/api/classes", json={"name": "7B", "id": "7b"})
    monkeypatch.setattr(department, "PATIENCE", 0)
    assert "1 diagnosed" not in said(other.get("/department"))
