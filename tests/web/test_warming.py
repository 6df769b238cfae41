"""Working classes out before their pages are opened. All students are made up."""

import gc
from datetime import datetime, timedelta
from types import FunctionType, ModuleType

import pytest

from misstep import pipeline
from misstep.records.run import Run
from misstep.store import retention
from misstep.store.cache import CACHES, forget
from misstep.web.warming import Warmer

RESULTS = "student,question,answer,response\nStudent 04,1/2 + 1/3,5/6,2/5"


def id_of(group):
    return group.rpartition("/")[2]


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
    forget(id_of(group))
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
    forget(id_of(group))
    runs.clear()
    seen = []
    for _ in range(3):
        warmer.look()
        seen.append(len(runs))
    assert seen == [0, 1, 1]
    forget(id_of(group))
    warmer.look()
    assert runs == [4, 4]


def test_a_class_that_cannot_be_worked_out_is_logged_once(teacher, group, site, monkeypatch, caplog):
    forget(id_of(group))
    monkeypatch.setattr(pipeline, "run", lambda *_: 1 / 0)
    warmer = Warmer(site)
    warmer.look()
    warmer.look()
    assert caplog.text.count("could not be counted") == 1


def test_a_classes_newest_draft_is_ready_for_its_review(teacher, group, draft, site, runs):
    forget(id_of(group))
    runs.clear()
    Warmer(site).look()
    assert runs == [3, 3]
    teacher.get(draft).raise_for_status()
    assert runs == [3, 3]


@pytest.mark.parametrize(
    ("deleted", "worked_out_again"), [("student", [1]), ("class", []), ("old answers", [2])], ids=str
)
def test_a_deletion_costs_only_its_own_class(deleted, worked_out_again, teacher, group, platform, site, runs):
    rows = ["Student 04,1/2 + 1/3,5/6,2/5,2020-01-06", f"Student 05,1/2 + 1/3,5/6,2/6,{datetime.now():%F}"]
    other = teacher.new_class("7C", homework="\n".join(["student,question,answer,response,date", *rows]))
    Warmer(site).look()
    runs.clear()
    if deleted == "old answers":
        retention.delete_expired(site.database, datetime.now() - timedelta(days=30))
    else:
        platform.delete(f"/api{other}" + "/students/Student 04" * (deleted == "student")).raise_for_status()
    Warmer(site).look()
    assert runs == worked_out_again


def test_a_draft_keeps_one_run_in_memory_however_often_its_class_changes(teacher, group, draft):
    def runs_in_memory():
        gc.collect()
        return sum(type(value) is Run for value in gc.get_objects())

    counts = []
    for number in range(3):
        teacher.add(group, {f"{number}.csv": RESULTS.replace("04", f"1{number}")})
        teacher.get(draft).raise_for_status()
        counts.append(runs_in_memory())
    assert counts[-1] <= counts[0]


def texts_in_caches():
    seen, waiting, texts = set(), list(CACHES), set()
    while waiting:
        value = waiting.pop()
        if isinstance(value, str):
            texts.add(value)
        elif id(value) not in seen and not isinstance(value, type | ModuleType | FunctionType):
            seen.add(id(value))
            waiting += gc.get_referents(value)
    return "\n".join(texts)


def test_no_cache_keeps_a_deleted_students_name_or_answer(teacher, group, draft, platform, site):
    name, answer = "Quillon Marsh", "70719/13"
    teacher.add(group, {"more.csv": f"student,question,answer,response\n{name},1/2 + 1/3,5/6,{answer}"})
    teacher.get(teacher.publish(draft)[name])
    Warmer(site).look()
    assert all(text in texts_in_caches() for text in (name, answer))
    platform.delete(f"/api{group}/students/{name}").raise_for_status()
    assert not any(text in texts_in_caches() for text in (name, answer))
