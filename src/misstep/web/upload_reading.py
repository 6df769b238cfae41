"""Reads an upload's files, without yet deciding who anybody in them is."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import polars as pl

from misstep.formats.history import nothing_usable, read_sheets
from misstep.formats.read_options import ReadOptions
from misstep.formats.results.merge import merge
from misstep.formats.results.sheet_results import SheetResults
from misstep.formats.results.student_matching import appearances_in
from misstep.formats.roster import read_roster
from misstep.formats.sources import Upload
from misstep.formats.student_index import Appearance
from misstep.records import InputError, Receipt
from misstep.records.history import History
from misstep.web.uploads import PendingUpload

MOST_RESPONSES = 200_000


@dataclass(frozen=True)
class ReadFile:
    """A results file or a class list. `sheets` has each sheet's distinct students.

    `history` has no students yet. The `student` of each of its responses counts through `sheets`, one after another.
    """

    name: str
    sheets: tuple[tuple[Appearance, ...], ...]
    history: History


def read_upload(upload: PendingUpload) -> tuple[list[ReadFile], list[Receipt]]:
    """The class lists and then the results files, and the receipts of any files of questions."""
    lists, results = upload.of_kind("roster"), upload.of_kind("results")
    if not lists and not results:
        raise InputError("None of these files is marked as students’ answers or a class list. Choose what each holds.")
    files = [_class_list(file, upload.options) for file in lists]
    by_file, banks = read_sheets(results, upload.of_kind("bank"), upload.options, has_roster=bool(lists))
    answers = [_results_file(file.name, sheets) for file, sheets in zip(results, by_file, strict=True)]
    count = sum(file.history.responses.height for file in answers)
    if answers and not count:
        raise nothing_usable(answers[0].history.receipts[0])
    if count > MOST_RESPONSES:
        raise InputError(f"These files hold more than {MOST_RESPONSES:,} responses. Add them in parts.")
    return [*files, *answers], banks


def _class_list(file: Upload, options: ReadOptions) -> ReadFile:
    roster, receipt = read_roster(file, options=options)
    listed = tuple(sorted(map(Appearance.listed, roster.students.values())))
    return ReadFile(file.name, (listed,), History(receipts=(receipt,)))


def _results_file(name: str, all_results: Sequence[SheetResults]) -> ReadFile:
    """Each distinct student of each sheet is given a number in place of an id, so that merging joins nobody."""
    sheets, numbered = [], []
    ids: list[str] = []
    for results in all_results:
        rows = appearances_in(results)
        sheets.append(tuple(sorted(set(filter(None, rows)))))
        id_of = {appearance: f"{number:09}" for number, appearance in enumerate(sheets[-1], len(ids))}
        ids += id_of.values()
        own_ids = pl.Series([id_of[row] if row else "" for row in rows], dtype=pl.String)
        numbered.append(replace(results, students=results.students.with_columns(id=own_ids)))
    questions, responses, receipts = merge(numbered, pl.Series(ids, dtype=pl.String))
    return ReadFile(name, tuple(sheets), History(questions=questions, responses=responses, receipts=tuple(receipts)))
