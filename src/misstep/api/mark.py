"""`misstep.mark`: answers to an exported quiz, marked and made ready for the next `generate`."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

import polars as pl

from misstep.api.generate import several
from misstep.formats.exports.answers import AnswerFile, read_answers
from misstep.formats.exports.handout_store import MARKED, read_handouts, read_mark_book
from misstep.formats.exports.marks import scores_workbook
from misstep.formats.exports.stored import dump_mark_book
from misstep.formats.exports.tables import as_csv
from misstep.formats.folder import read_run
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.roster import read_roster
from misstep.formats.sources import InputSource
from misstep.formats.staging import write_files
from misstep.quizzes.evidence import responses_table
from misstep.quizzes.handout import Handout
from misstep.quizzes.mark_book import MarkBook
from misstep.quizzes.marks import MarkedScript, mark_scripts
from misstep.records import InputError, Notice, Receipt
from misstep.reports.marks import render


@dataclass(frozen=True, slots=True)
class Marked:
    """`results` are those of the quiz just marked, with any students marked on it before.

    `responses` holds every quiz marked in the folder, as does the file `responses.csv` in `folder`.
    """

    results: tuple[MarkedScript, ...]
    responses: pl.DataFrame
    receipts: tuple[Receipt, ...]
    notices: tuple[Notice, ...]
    folder: Path


def mark(
    folder: str | os.PathLike[str],
    answers: InputSource | Sequence[InputSource],
    *,
    roster: InputSource | None = None,
    sheet: str = "",
    void: Iterable[int | str] = (),
    keys: Mapping[int, str] | Mapping[str, str] | None = None,
    date: datetime | None = None,
    reading: ReadOptions = AUTOMATIC,
) -> Marked:
    """Mark letters or a platform's results, each student against their own sheet, and write to `folder`/marked.

    Answers add to those marked before, and replace a student's earlier ones for the same quiz. `void` and `keys` name
    questions by number or id, and are remembered. `sheet` is any code from the quiz, for answers that could belong to
    several. Answers that carry no time get `date`, or else the moment when they were first marked.
    """
    folder = Path(folder)
    current, handouts = [outcome.question for outcome in read_run(folder).outcomes], read_handouts(folder)
    candidates = _candidates(handouts, sheet, folder)
    listed = None if roster is None else read_roster(roster, options=reading)[0]
    returns = [read_answers(source, candidates, roster=listed, options=reading) for source in several(answers)]
    touched = _touched(handouts, returns)

    books = {handout.code: read_mark_book(folder, handout).following(handout, current) for handout in handouts}
    notices: list[Notice] = []
    for returned in returns:
        for code, scripts in returned.scripts.items():
            file = returned.receipt.file
            books[code], changes = books[code].with_scripts([replace(one, file=file) for one in scripts], date=date)
            notices += changes
    if decided := {str(label): key for label, key in (keys or {}).items()} | dict.fromkeys(map(str, void)):
        if len(touched) > 1:
            raise InputError("These answers belong to several quizzes. Pass --sheet to say which one to correct.")
        books[touched[0].code] = books[touched[0].code].with_keys(touched[0], decided)

    marked = {
        handout.code: mark_scripts(handout, book.scripts.values(), corrections=book.corrections(handout))
        for handout in handouts
        if (book := books[handout.code]).scripts
    }
    quizzes = [(handout, marked[handout.code]) for handout in touched]
    notices += [notice for handout in touched for notice in books[handout.code].notices(handout)]
    results = tuple(result for _, found in quizzes for result in found)
    responses = responses_table(result for found in marked.values() for result in found)
    receipts = tuple(returned.receipt for returned in returns)
    files = {
        **{f"{code}.json": dump_mark_book(book) for code, book in books.items() if book != MarkBook()},
        "responses.csv": as_csv(responses),
        "scores.xlsx": scores_workbook(results),
        "marks.html": render(quizzes, receipts, notices).encode(),
    }
    write_files(folder / MARKED, files)
    return Marked(results, responses, receipts, tuple(notices), folder / MARKED)


def _candidates(handouts: list[Handout], sheet: str, folder: Path) -> list[Handout]:
    if not handouts:
        raise InputError(f"{folder}: no quiz has been exported from this folder. Run `misstep export` first.")
    found = [handout for handout in handouts if not sheet or sheet.strip().upper() in handout.sheets]
    if not found:
        raise InputError(f"{folder}: no sheet from this folder has the code {sheet!r}. Check it against a paper.")
    return found


def _touched(handouts: list[Handout], returns: Sequence[AnswerFile]) -> list[Handout]:
    """The handouts that have been answered. A file with nothing to mark stops everything."""
    if not returns:
        raise InputError("There are no answers to mark. Name a file of letters, or a platform's results.")
    for returned in returns:
        if not returned.receipt.responses:
            reasons = sorted(returned.receipt.left_out, key=lambda notice: -notice.count)
            raise InputError(f"No answer can be marked. {reasons[0] if reasons else returned.receipt.file}")
    answered = {
        code
        for returned in returns
        for code, scripts in returned.scripts.items()
        if any(any(script.responses) for script in scripts)
    }
    return [handout for handout in handouts if handout.code in answered]
