"""`mark` and the next `generate` say the same of each made-up student."""

import json
import shutil
import subprocess
import sys
from datetime import date, datetime
from pathlib import Path

import polars as pl
import pytest
from made_up_responses import HABITS, PAIRS, sums

import misstep
from misstep.formats.read_options import ReadOptions
from misstep.records.diagnoses import diagnosis_table

RULE = "adds_tops_and_bottoms"
QUIZ = [(1, 2, 2, 7), (2, 3, 1, 5), (1, 4, 1, 3), (3, 5, 1, 4)]
QUESTIONS = [{"question": row["question"], "answer": row["answer"]} for row in sums("", "right", QUIZ)]
HOMEWORK = [row for name in ("Ann", "Bo", "Cy") for row in sums(name, "tops and bottoms")] + [
    row for name in ("Di", "Ed") for row in sums(name, "right")
]
WRONG, RIGHT = "tops and bottoms", "right"
ANSWERS = {
    "Ann": [WRONG] * 4,
    "Bo": [RIGHT] * 4,
    "Cy": [RIGHT],
    "Di": [WRONG] * 4,
    "Ed": [WRONG, RIGHT, RIGHT, RIGHT],
}
DAY = datetime(2026, 3, 9)


def letters(handout):
    rows = []
    for seat in handout.seats:
        for number, (habit, pair) in enumerate(zip(ANSWERS[seat.student], QUIZ, strict=False)):
            texts = [option.text for option in handout.sheets[seat.sheet].options[number]]
            letter = "ABCD"[texts.index(HABITS[habit](*pair))]
            rows.append({"student": seat.student, "question_id": handout.questions[number].id, "response": letter})
    return rows


@pytest.fixture
def marked(tmp_path):
    misstep.generate(QUESTIONS, HOMEWORK, out=tmp_path / "week1")
    handout = misstep.export(tmp_path / "week1", format="xlsx", out=tmp_path).handout
    return misstep.mark(tmp_path / "week1", letters(handout), date=DAY)


def findings(marked):
    return {
        (result.seat.student, found.misconception.id, found.status, found.probability, found.last_tested)
        for result in marked.results
        for found in result.findings
    }


def test_marking_gives_the_statuses_of_the_next_report(marked):
    run = misstep.generate(QUESTIONS[:1], [HOMEWORK, marked.folder / "responses.csv"])
    table = diagnosis_table(run, cleared=True).select("student", "id", "status", "probability", "last_tested")
    assert findings(marked) == set(table.collect().rows())
    statuses = {student: status for student, id_, status, *_ in findings(marked) if id_ == RULE}
    assert statuses == {"Ann": "persisting", "Bo": "cleared", "Cy": "improving", "Di": "new"}
    page = (marked.folder / "marks.html").read_text(encoding="utf-8")
    assert all(part in page for part in ("1 persisting", "Ann · 4 of 4", "1 cleared", "Last tested 9 Mar 2026"))


def test_a_quiz_that_the_folder_has_since_read_is_not_counted_twice(marked, tmp_path):
    misstep.generate(QUESTIONS, [HOMEWORK, marked.folder / "responses.csv"], out=tmp_path / "week1")
    assert findings(misstep.mark(tmp_path / "week1")) == findings(marked)
    voided = misstep.mark(tmp_path / "week1", void=[1])
    assert ("Cy", RULE, "new") in {found[:3] for found in findings(voided)}


def test_changing_the_options_keeps_the_past_answers(marked, tmp_path):
    misstep.options(tmp_path / "week1", 1, add="7/2")
    assert findings(misstep.mark(tmp_path / "week1")) == findings(marked)


def test_a_folder_from_the_first_release_is_marked_on_the_answers_that_it_quotes(tmp_path):
    folder = shutil.copytree(
        Path(__file__).parents[1] / "formats" / "released_folders" / "marked_quiz", tmp_path / "old"
    )
    assert "keeps only the few" in misstep.mark(folder).notices[-1].reason


def test_a_damaged_record_of_past_answers_is_refused_with_a_remedy(marked, tmp_path):
    past = tmp_path / "week1" / "past.json"
    past.write_text(past.read_text(encoding="utf-8").replace('"Ann"', '"Nobody"'), encoding="utf-8")
    with pytest.raises(misstep.InputError, match="Run `misstep generate` again"):
        misstep.mark(tmp_path / "week1")


@pytest.fixture
def files(tmp_path):
    pl.DataFrame(sums("Ann", WRONG, PAIRS[:4])).write_csv(tmp_path / "wrong.csv")
    pl.DataFrame(sums("Ann", RIGHT, QUIZ)).write_csv(tmp_path / "right.csv")
    return [tmp_path / "right.csv", tmp_path / "wrong.csv"]


def test_dates_given_to_files_overrule_their_order(files, tmp_path):
    pl.DataFrame(QUESTIONS[:1]).write_csv(tmp_path / "quiz.csv")
    arguments = "generate quiz.csv --responses right.csv --responses wrong.csv --out out"
    dated = "--dated right.csv=2026-03-09 --dated ./wrong.csv=2026-03-02"
    subprocess.run([sys.executable, "-m", "misstep", *arguments.split(), *dated.split()], cwd=tmp_path, check=True)
    (found,) = json.loads((tmp_path / "out" / "profiles.jsonl").read_text(encoding="utf-8"))["misconceptions"]
    assert (found["status"], found["last_tested"]) == ("cleared", "2026-03-09")


def test_a_date_for_a_file_that_is_not_read_is_refused(files):
    with pytest.raises(misstep.InputError, match=r"rihgt\.csv has been given a date"):
        misstep.generate(QUESTIONS, files, reading=ReadOptions(dates={"rihgt.csv": date(2026, 3, 9)}))
