"""What a pile of scans left open, as files: a table in which the teacher settles it, and a list for programs."""

import json
from collections.abc import Sequence
from typing import NamedTuple

import polars as pl

from misstep.formats.exports.tables import as_csv
from misstep.formats.grid import read_grids
from misstep.formats.headers import fold
from misstep.formats.import_log import quoted
from misstep.formats.read_options import ReadOptions
from misstep.formats.sources import File
from misstep.formats.table import HeadedTable, find_tables
from misstep.quizzes.handout import NO_LETTER, Handout
from misstep.quizzes.scanned_pages import Skipped
from misstep.quizzes.scanned_scripts import OpenDoubt, ScanStatus
from misstep.records import InputError

_COLUMNS = ("Name", "Question", "Letter", "Why", "Seen", "Reference")
_DASHES = ("-", "--", "–", "—", "BLANK", "NONE")


class TypedLetter(NamedTuple):
    """A row of the table that has been filled in. `row` is what a message calls it."""

    row: str
    handout: Handout
    student: str
    place: int
    letter: str


def doubts_table(status: ScanStatus) -> bytes:
    """A row for each doubt, then for each question on a missing page. The `Letter` column is left empty."""
    rows = [
        (
            pending.seat.name,
            str(pending.place + 1),
            None,
            pending.doubt.reason.sentence,
            pending.doubt.letters or None,
            _reference(pending),
        )
        for pending in (*status.doubts, *status.unscanned)
    ]
    return as_csv(pl.DataFrame(rows, dict.fromkeys(_COLUMNS, pl.String), orient="row"))


def read_doubts_table(file: File, handouts: Sequence[Handout], options: ReadOptions) -> list[TypedLetter] | None:
    """The letters that have been typed into a table of doubts, or None if the file is not one."""
    grids = read_grids(file, options)
    tables = find_tables(grids, options, lambda table: {"letter", "reference"} <= set(map(fold, table.header)))
    return [letter for table in tables for letter in _typed_letters(table, handouts)] if tables else None


def scans_json(status: ScanStatus, skipped: Sequence[Skipped]) -> bytes:
    """`skipped` are the pictures of this batch that gave no answers."""
    summary = {
        "papers": [seat.student for seat in status.papers],
        "missing": [seat.student for seat in status.missing],
        "incomplete": [{"student": seat.student, "questions": numbers} for seat, numbers in status.incomplete],
        "doubts": [
            {
                "student": pending.seat.student,
                "name": pending.seat.name,
                "question": pending.place + 1,
                "reason": pending.doubt.reason,
                "letters": list(pending.doubt.letters),
                "source": pending.doubt.source,
            }
            for pending in status.doubts
        ],
        "skipped": [{"source": picture.source, "reason": picture.reason} for picture in skipped],
    }
    return json.dumps(summary, indent=2).encode() + b"\n"


def _reference(doubt: OpenDoubt) -> str:
    """A spreadsheet would turn an id such as 007 into a number, so the paper's code says whose answer it is."""
    return f"{doubt.sheet}-{doubt.seat.paper}-{doubt.place + 1}"


def _typed_letters(table: HeadedTable, handouts: Sequence[Handout]) -> list[TypedLetter]:
    header = [fold(cell) for cell in table.header]
    papers = {f"{seat.sheet}-{seat.paper}": (handout, seat) for handout in handouts for seat in handout.seats}
    typed = []
    for number, cells in table.rows():
        row, reference = f"{table.name}, row {number}", cells[header.index("reference")]
        if not (letter := cells[header.index("letter")].upper().lstrip("'")):
            continue
        paper, _, question = reference.rpartition("-")
        if paper not in papers or question not in map(str, range(1, len(papers[paper][0].questions) + 1)):
            raise InputError(f"{row}: the reference {quoted(reference)} is not from this folder. Delete that row.")
        handout, seat = papers[paper]
        typed.append(
            TypedLetter(row, handout, seat.student, int(question) - 1, NO_LETTER if letter in _DASHES else letter)
        )
    return typed
