"""A pile of papers, from export to the next `generate`. The marks are simulated."""

import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from scanned_class import Papers, as_file
from simulated_papers import print_quiz

import misstep
from misstep.cli import app
from misstep.formats.sources import Upload
from misstep.records import InputError

RELEASED = Path(__file__).parents[1] / "formats" / "released_folders" / "marked_quiz"


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    """Three students, with six questions on two pages."""
    folder = tmp_path_factory.mktemp("printed")
    return folder, Papers(*print_quiz(folder, students=3, questions=6, room_for_working=True))


@pytest.fixture
def papers(printed):
    return printed[1]


@pytest.fixture
def folder(printed, tmp_path):
    return shutil.copytree(printed[0], tmp_path / "week")


def scores(marked):
    return {result.seat.student: (result.score, result.out_of) for result in marked.results}


def listed(folder):
    return json.loads((folder / "marked" / "scans.json").read_bytes())


def type_letters(folder, *letters):
    table = folder / "marked" / "doubts.csv"
    with table.open(encoding="utf-8-sig", newline="") as stream:
        rows = list(csv.DictReader(stream))
    for row, letter in zip(rows, letters, strict=False):
        row["Letter"] = letter
    with table.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.DictWriter(stream, rows[0], delimiter=";")
        writer.writeheader()
        writer.writerows(rows)
    return table


def test_a_muddled_pile_is_marked_and_what_is_left_is_listed(folder, papers, tmp_path):
    first, doubtful = papers.marked("s001"), papers.marked("s002", letters={1: "AB"})
    pile = as_file("pile.pdf", np.rot90(papers.marked("s001", 2), 2), np.ones_like(first), doubtful, first, first)
    (tmp_path / pile.name).write_bytes(pile.data)
    said = CliRunner().invoke(app, ["mark", str(folder), str(tmp_path / pile.name)]).output
    for part in (
        "6/6   Pupil 001",
        "No paper yet: Pupil 003",
        "Pupil 002: questions 5 to 6",
        "1 blank page",
        "1 page came again",
    ):
        assert part in said
    assert "Pupil 002, question 2: More than one letter is marked." in said
    summary = listed(folder)
    assert (summary["papers"], summary["missing"]) == (["s001", "s002"], ["s003"])
    assert summary["incomplete"] == [{"student": "s002", "questions": [5, 6]}]
    assert [(one["student"], one["question"], one["letters"], one["source"]) for one in summary["doubts"]] == [
        ("s002", 2, ["A", "B"], "pile.pdf, page 3")
    ]
    assert (folder / "marked" / "doubts.html").read_text(encoding="utf-8").count("data:image/jpeg") == 1
    assert misstep.mark(folder).responses.height == 6 + 3


@pytest.mark.parametrize("names_the_table", [True, False])
def test_typed_letters_settle_doubts_and_their_pictures_go(folder, papers, names_the_table):
    photo = as_file("photo.jpg", papers.marked("s002", letters={1: "AB"}))
    misstep.mark(folder, photo)
    table = type_letters(folder, papers.keys("s002")[1].lower(), "-", papers.keys("s002", 2)[5])
    assert scores(misstep.mark(folder, table if names_the_table else None)) == {"s002": (5, 6)}
    assert not list((folder / "marked").glob("doubts*"))
    assert not any(b"/9j/" in file.read_bytes() for file in (folder / "marked").iterdir())  # a JPEG in base 64
    assert scores(misstep.mark(folder, photo)) == {"s002": (5, 6)}
    assert listed(folder)["doubts"] == []


def test_a_late_page_completes_a_paper_and_keeps_letters_already_typed(folder, papers):
    misstep.mark(folder, as_file("photo.jpg", papers.marked("s002", letters={1: "AB"})))
    type_letters(folder, papers.keys("s002")[1])
    assert scores(misstep.mark(folder, as_file("late.png", papers.marked("s002", 2)))) == {"s002": (6, 6)}


def test_a_refusal_loses_nothing(folder, papers):
    misstep.mark(folder, as_file("photo.jpg", papers.marked("s002", letters={1: "AB"})))
    type_letters(folder, "Z")
    before = {file: file.read_bytes() for file in (folder / "marked").iterdir()}
    with pytest.raises(InputError, match=r"doubts.csv, row 2: Question 2 takes a letter from A to D"):
        misstep.mark(folder)
    assert before == {file: file.read_bytes() for file in (folder / "marked").iterdir()}
    table = type_letters(folder, "A")
    before[table] = table.read_bytes()
    with pytest.raises(InputError, match=r"notes.pdf: this is not a picture"):
        misstep.mark(folder, [as_file("good.jpg", papers.marked("s001")), Upload("notes.pdf", b"notes")])
    assert before == {file: file.read_bytes() for file in (folder / "marked").iterdir()}


def test_an_absent_students_unused_paper_is_not_scored(folder, papers):
    marked = misstep.mark(folder, as_file("pile.pdf", *(papers.pages["s003", number][1] for number in (1, 2))))
    assert (marked.results, listed(folder)["missing"]) == ((), ["s001", "s002", "s003"])
    assert "no marks were found on the paper of Pupil 003" in str(marked.receipts[0].left_out[0])


def test_papers_are_still_read_after_the_quiz_is_printed_another_way(folder, papers):
    misstep.export(folder, format="pdf", out=folder / "again.pdf", paper="letter")
    assert scores(misstep.mark(folder, as_file("photo.jpg", papers.marked("s001")))) == {"s001": (4, 4)}


def test_typed_letters_replace_a_scan_with_its_doubts(folder, papers):
    misstep.mark(folder, as_file("photo.jpg", papers.marked("s002", letters={1: "AB"})))
    letters = "".join((papers.keys("s002") | papers.keys("s002", 2)).values())
    assert scores(misstep.mark(folder, [{"student": "s002", "answers": letters}])) == {"s002": (6, 6)}
    assert listed(folder)["doubts"] == []


def test_a_scan_of_a_paper_from_the_first_release_says_to_type_its_letters(tmp_path, papers):
    old_page = papers.marked("s001")[220:-220]  # Those papers have no codes in their margins.
    with pytest.raises(InputError, match=r"old.jpg: .*printed before Misstep could read scans, so type its letters"):
        misstep.mark(shutil.copytree(RELEASED, tmp_path / "old"), as_file("old.jpg", old_page))
