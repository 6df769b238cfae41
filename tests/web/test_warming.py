"""Working classes out before their pages are opened. All students are made up."""

import pytest

from misstep import pipeline
from misstep.store.cache import forget
from misstep.web.warming import Warmer

RESULTS = "student,question,answer,response\nStudent 04,1/2 + 1/3,5/6,2/5"


@pytest.fixture
def runs(monkeypatch):
    """The number of students in each run of the pipeline."""
    sizes, run = [], pipeline.run

    def counted(questions, history, *rest):
        sizes.append(history.students.height)
        return run(questions, history, *rest)

    monkeypatch.setattr(pipeline, "run", counted)
    return sizes


def test_a_classes_pages_need_no_run_once_it_has_been_looked_at(teacher, group, site, runs):
    teacher.new_class("Empty")
    forget()
    runs.clear()
    Warmer(site).look()
    assert runs == [3]
    for page in (group, f"{group}/students", f"{group}/progress"):
        teacher.get(page).raise_for_status()
    assert runs == [3]


def test_a_class_is_worked_out_again_once_a_change_has_settled_or_it_has_been_forgotten(teacher, group, site, runs):
    warmer = Warmer(site)
    warmer.look()
    teacher.add(group, {"more.csv": RESULTS})
    forget()
    runs.clear()
    seen = []
    for _ in range(3):
        warmer.look()
        seen.append(len(runs))
    assert seen == [0, 1, 1]
    forget()
    warmer.look()
    assert runs == [4, 4]


def test_a_class_that_cannot_be_worked_out_is_logged_once(teacher, group, site, monkeypatch, caplog):
    forget()
    monkeypatch.setattr(pipeline, "run", lambda *_: 1 / 0)
    warmer = Warmer(site)
    warmer.look()
    warmer.look()
    assert caplog.text.count("could not be counted") == 1


def test_a_classes_newest_draft_is_ready_for_its_review(teacher, draft, site, runs):
    forget()
    runs.clear()
    Warmer(site).look()
    assert runs == [3, 3]
    teacher.get(draft).raise_for_status()
    assert runs == [3, 3]
