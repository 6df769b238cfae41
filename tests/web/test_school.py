"""How long answers are kept, and ending a school year. All students are made up."""

import re
from dataclasses import replace
from datetime import date, datetime, time, timedelta
from random import Random

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import select
from web_client import hidden, options, said, signed_in

from misstep.store import classes, retention, schema
from misstep.store.history import history_of
from misstep.web.app import create_app
from misstep.web.backups import BackupFolder
from misstep.web.nightly import Nightly

TODAY = date.today()
NOW = datetime.now()
HEADER = "student,question,answer,response,time\n"


def night(days):
    return datetime.combine(TODAY + timedelta(days=days), time(2, 5))


def id_of(address):
    return address.rpartition("/")[2]


def responses(site, group):
    with site.database.reading() as tx:
        return sorted(history_of(tx, classes.find(tx, id_of(group))).responses["response"])


def everything(site):
    with site.database.reading() as tx:
        return "".join(repr(tx.execute(table.select()).all()) for table in schema.metadata.sorted_tables)


def hand_in(client, link, written):
    letter = options(client.get(link), 1)["None of the above"]
    client.post(link, data={"q1": letter, "own1": written, "do": "hand-in"}).raise_for_status()


def end_year(teacher, name="2026–27", made_by=TODAY):
    return teacher.post("/school/years", name=name, made__by=str(made_by), sure="on")


@pytest.mark.parametrize(
    ("months", "today", "first_kept"),
    [(1, "2027-03-31", "2027-02-28"), (12, "2028-02-29", "2027-02-28"), (18, "2027-01-04", "2025-07-04")],
)
def test_a_period_is_counted_in_calendar_months(months, today, first_kept):
    assert retention.cutoff(months, date.fromisoformat(today)) == datetime.fromisoformat(first_kept)


def test_answers_are_deleted_only_once_a_period_is_confirmed_and_the_night_has_come(database_url, teacher, site):
    old, recent = TODAY - timedelta(days=400), TODAY - timedelta(days=300)
    group = teacher.new_class(homework=f"{HEADER}Ann,Count 3 + 4 yaks,7,4321,{old}\nAnn,5 + 4,9,20,{recent}")
    demo = teacher.post("/demo").url.path
    in_demo = responses(site, demo)
    site.nightly.do_what_is_due(night(1000))
    assert "this would delete 1 answer given before" in said(teacher.post("/school/retention", months="12"))
    assert "Nothing is saved yet" in said(teacher.post("/school/retention", months="1", confirmed="12"))
    site.nightly.do_what_is_due(night(1))
    assert "kept for 12 months" in said(teacher.post("/school/retention", months="12", confirmed="12"))
    Nightly(site.database, None).do_what_is_due(datetime.now())
    assert responses(site, group) == ["20", "4321"]

    site.nightly.do_what_is_due(night(1))
    assert responses(site, group) == ["20"]
    assert not re.search("'4321'|yaks", everything(site))
    assert "until somebody deletes them" in said(teacher.post("/school/retention", months=""))
    site.nightly.do_what_is_due(night(1000))
    assert responses(site, group) == ["20"]
    teacher.post("/school/retention", months="240")
    site.nightly.do_what_is_due(night(8000))
    assert (responses(site, group), responses(site, demo)) == ([], in_demo)
    assert "Ann" in said(teacher.get(f"{group}/students"))


def test_real_answers_expire_even_in_the_demo_class(teacher, stranger, site):
    demo = teacher.post("/demo").url.path
    made_up = responses(site, demo)
    teacher.add(demo, {"real.csv": f"{HEADER}Quillon,5 + 4,9,4321,"})
    hand_in(stranger, teacher.publish(teacher.new_quiz(demo, "2/3 + 1/4"))["Quillon"], "8765")
    with site.database.reading() as tx:
        assert retention.count_expired(tx, night(1)) == 2
    retention.delete_expired(site.database, night(1))
    assert responses(site, demo) == made_up


def test_the_response_in_a_finished_job_goes_after_a_week_though_no_other_job_is_added(platform, site):
    job = platform.post("/api/jobs", json={"kind": "explain", "question": "5 + 4", "response": "4321"}).json()
    while platform.get(f"/api/jobs/{job['id']}").json()["state"] != "done":
        pass
    site.nightly.do_what_is_due(night(6))
    assert "'4321'" in everything(site)
    site.nightly.do_what_is_due(night(9))
    assert "'4321'" not in everything(site)


@pytest.mark.parametrize("months", ["0", "241", "-1", "1.5", "a year"])
def test_a_period_that_is_no_number_of_months_is_refused(teacher, months):
    assert teacher.post("/school/retention", months=months, confirmed=months).status_code == 422
    assert "until somebody deletes them" in said(teacher.get("/school"))


@pytest.mark.parametrize("seed", range(3))
def test_exactly_the_counted_responses_go(database_url, teacher, site, seed):
    random = Random(seed)
    days = [random.choice([None, -200, *range(1, 60)]) for _ in range(40)]
    rows = [
        f"S{n % 7},{n} + 1,{n + 1},{n},{'' if ago is None else TODAY - timedelta(ago)}" for n, ago in enumerate(days)
    ]
    group = teacher.new_class(homework=HEADER + "\n".join(rows))
    # A response with no date, or with one in the future, is as old as its import.
    for ago in (50, 30, 10, -1):
        before, left = datetime.combine(TODAY - timedelta(ago), time()), responses(site, group)
        with site.database.reading() as tx:
            counted = retention.count_expired(tx, before)
        retention.delete_expired(site.database, before)
        expected = sorted(str(n) for n, age in enumerate(days) if max(age or 0, 0) <= ago)
        assert (responses(site, group), counted) == (expected, len(left) - len(expected))


def test_an_overruled_answer_does_not_come_back_when_the_one_that_stood_expires(teacher, site):
    group = teacher.new_class(first=f"{HEADER}Ann,5 + 4,9,9,")
    between = datetime.now()
    teacher.add(group, {"second.csv": f"{HEADER}Ann,5 + 4,9,20,\nAnn,6 + 4,10,24,"}, "The earlier")
    assert responses(site, group) == ["24", "9"]
    retention.delete_expired(site.database, between)
    assert responses(site, group) == ["24"]


def test_a_quiz_loses_each_script_as_it_expires_and_then_moves_to_the_library(database_url, teacher, stranger, site):
    group = teacher.new_class()
    teacher.post(f"{group}/students", names="Ann\nBo\nCy\nDee")
    draft, quiz = (teacher.new_quiz(group, "Work out 2/3 + 1/4") for _ in range(2))
    links = teacher.publish(quiz)
    hand_in(stranger, links["Ann"], "4321")
    hand_in(stranger, links["Bo"], "8765")
    stranger.post(f"{links['Cy']}/answers", data={"q1": "A"}).raise_for_status()
    with site.database.writing() as tx:
        tx.execute(schema.scripts.update().filter_by(student_id="Bo").values(handed_in=NOW + timedelta(days=9)))
        about = {"class_id": id_of(group), "misconception": "adds_tops_and_bottoms", "name": "Adds across."}
        tx.execute(schema.rejections.insert(), [about | {"student_id": name} for name in ("Ann", "Bo")])
        assert retention.count_expired(tx, NOW + timedelta(days=5)) == 2
    assert responses(site, group) == ["4321", "8765"]

    retention.delete_expired(site.database, NOW + timedelta(days=5))
    assert responses(site, group) == ["8765"]
    assert [stranger.get(link).status_code for link in links.values()] == [404, 200, 404, 200]
    with site.database.reading() as tx:
        assert b'"Ann"' not in tx.scalar(select(schema.handouts.c.layout))
        assert tx.scalars(select(schema.rejections.c.student_id)).all() == ["Bo"]
    assert {teacher.get(quiz + page).status_code for page in ("", "/hand-out", "/enter", "/marks", "/results")} == {200}

    retention.delete_expired(site.database, NOW + timedelta(days=10))
    assert (teacher.get(quiz).status_code, teacher.get(draft).status_code) == (404, 200)
    assert "'8765'" not in everything(site)
    assert "Quiz 1 question · yours" in said(teacher.get("/library"))


def test_ending_a_year_closes_quizzes_puts_classes_away_and_can_be_undone(database_url, teacher, staff, stranger, site):
    colleague = staff.add("colleague")
    group, next_years = colleague.new_class("Zebra set"), colleague.new_class("New set")
    colleague.post(f"{group}/students", names="Ann")
    link = colleague.publish(colleague.new_quiz(group, "2/3 + 1/4"))["Ann"]
    with site.database.writing() as tx:
        tx.execute(schema.classes.update().filter_by(id=id_of(group)).values(created=NOW - timedelta(days=300)))
    assert "Tick the box" in said(teacher.post("/school/years", name="2026–27", made__by=str(TODAY)))
    assert "Type a date" in said(end_year(teacher, made_by="July"))
    assert "No class that is still going" in said(end_year(teacher, made_by="2001-01-01"))

    page = end_year(teacher, made_by=TODAY - timedelta(days=1))
    assert ("2026–27 1 class with 1 student" in said(page), "Zebra" in page.text) == (True, False)
    assert stranger.post(f"{link}/answers", data={"q1": "A"}).status_code == 409
    assert "New set 0 students 1 class of 2026–27 Zebra set" in said(colleague.get("/"))
    assert ["ended with" in colleague.get(address).text for address in (group, next_years)] == [True, False]
    teacher.post("/school/years/undo", year="2026–27")
    assert "2026–27" not in colleague.get("/").text


def test_deleting_a_year_keeps_its_quizzes_and_nothing_of_its_students(database_url, teacher, staff, stranger, site):
    colleague = staff.add("colleague")
    for name in ("7A", "7B"):
        group = colleague.new_class(name, homework=f"{HEADER}Quillon Zebedee,5 + 4,9,4321,")
        quiz = colleague.new_quiz(group, "2/3 + 1/4")
        question = hidden(colleague.get(quiz), "question")
        colleague.post(f"{quiz}/options", question=question, field="typed", typed="41/43")
        colleague.post(f"{quiz}/settings", title="For Quillon Zebedee", none="on")
        hand_in(stranger, colleague.publish(quiz)["Quillon Zebedee"], "8765")
    end_year(teacher)
    assert teacher.post("/school/years/delete", year="2026–27", number="1", confirm__1="yes").status_code == 422
    assert "Quillon" in everything(site)

    teacher.post("/school/years/delete", year="2026–27", number="1", confirm__1="2026-27").raise_for_status()
    assert not re.search("Quillon|'4321'|'8765'|'7A'", everything(site))
    (kept,) = re.findall(r'class="card row" href="(/library/\w+)"', colleague.get("/library").text)
    assert "1 decision" in said(colleague.get(kept))
    assert teacher.get(kept).status_code == 404


def test_a_class_that_is_in_use_outlives_its_year(database_url, teacher):
    groups = {name: teacher.new_class(name) for name in ("carried on", "results", "quiz", "reopened", "finished")}
    quiz = teacher.new_quiz(groups["reopened"], "2/3 + 1/4")
    teacher.publish(quiz)
    end_year(teacher)
    teacher.post(f"{groups['carried on']}/carry-on")
    teacher.add(groups["results"], {"late.csv": f"{HEADER}Ann,5 + 4,9,20,"})
    teacher.new_quiz(groups["quiz"], "2/3 + 1/4")
    teacher.post(f"{quiz}/links", do="reopen")
    assert "3 classes have had results or a quiz since" in said(teacher.get("/school"))
    page = teacher.post("/school/years/delete", year="2026–27", number="1", confirm__1="2026–27")
    assert "the 4 classes that are still going" in said(page)
    assert "classes have been deleted, except any that were in use" in said(page)
    assert [name for name, group in groups.items() if teacher.get(group).status_code == 404] == ["finished"]


def test_the_page_says_how_backups_stand(teacher, site, tmp_path):
    assert "This server writes no backups" in said(teacher.get("/school"))
    folder = BackupFolder(tmp_path / "backups", tmp_path / "data", days_kept=30)
    app = create_app(replace(site, nightly=Nightly(site.database, folder)))
    teacher = signed_in(TestClient(app, base_url=site.url), tmp_path / "data")
    assert "None has been written yet" in said(teacher.get("/school"))
    assert "The latest was written on" in said(teacher.post("/school/backup"))
    (folder.path / ".unfinished").touch()
    assert "The latest backup failed" in said(teacher.post("/school/backup"))


def test_teachers_are_told_the_period_and_how_many_answers_of_a_file_are_too_old_for_it(teacher, staff):
    colleague = staff.add("colleague")
    group = colleague.new_class()
    days = (TODAY - timedelta(days=400), TODAY - timedelta(days=300), "")
    file = {"old.csv": HEADER + "\n".join(f"Ann,{n} + 4,{n + 4},20,{day}" for n, day in enumerate(days))}
    assert "keep answers" not in said(colleague.drop(group, file)) + said(colleague.get(f"{group}/settings"))
    teacher.post("/school/retention", months="12")
    assert "1 answer would be deleted tonight" in said(colleague.drop(group, file))
    assert "keep answers for 12 months" in said(colleague.get(f"{group}/settings"))


def test_last_years_class_is_told_from_this_years_of_the_same_name(teacher, staff):
    colleague = staff.add("colleague")
    colleague.new_class("7B")
    end_year(teacher)
    colleague.new_class("7B")
    for page in (colleague.get("/platforms"), teacher.get(f"/teachers/{colleague.id}")):
        assert sorted(re.findall(r">(7B[^<]*)</option>", page.text)) == ["7B", "7B (2026–27)"]
    assert 'href="/department"' in colleague.get("/").text
