"""`misstep.mark`: answers to an exported quiz, marked and made ready for the next `generate`."""

import os
import shlex
import subprocess
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Literal

import polars as pl

from misstep.api.inputs import Sources, as_list
from misstep.api.mark_scans import add_letters, add_scans, files_of_doubts, letters_typed_in, sort_sources, status_of
from misstep.api.reassess import WITHOUT_PAST, reassessed
from misstep.formats.exports.answers import AnswerFile, read_answers
from misstep.formats.exports.documents import Pack, Style
from misstep.formats.exports.doubts import scans_json
from misstep.formats.exports.handout_store import (
    MARKED,
    SCANS,
    read_handouts,
    read_mark_book,
    write_marked,
)
from misstep.formats.exports.marks import scores_workbook
from misstep.formats.exports.stored import dump_mark_book
from misstep.formats.exports.tables import as_csv
from misstep.formats.folder import read_run
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.roster import read_roster
from misstep.formats.sources import InputSource
from misstep.formats.staging import holding_lock
from misstep.quizzes.answer_references import ReviewList, review_list
from misstep.quizzes.evidence import responses_table, with_findings
from misstep.quizzes.handout import Handout
from misstep.quizzes.mark_book import MarkBook
from misstep.quizzes.marks import MarkedScript
from misstep.quizzes.reteaching import Reteaching, reteaching
from misstep.quizzes.scanned_scripts import ScanStatus
from misstep.records import InputError, Notice, Progress, Receipt, Verdict
from misstep.records.progress import silent
from misstep.reports.marks import render


@dataclass(frozen=True, slots=True)
class Marked:
    """`results` are those of the quiz just marked, with any students marked on it before.

    `responses` holds every quiz marked in the folder, as does the file `responses.csv` in `folder`. `review` has, for
    each quiz just marked, its answers that are unsure or have been marked by hand. If any of those quizzes has been
    scanned, `scans` says whose papers were read, who is missing, and what is in doubt.

    `reteaching` puts each student in a group. `printed` gives the purpose of each file that `slips` asked for.
    """

    results: tuple[MarkedScript, ...]
    responses: pl.DataFrame
    receipts: tuple[Receipt, ...]
    notices: tuple[Notice, ...]
    folder: Path
    review: tuple[ReviewList, ...]
    scans: ScanStatus | None = None
    reteaching: Reteaching = field(default_factory=Reteaching)
    printed: Mapping[Path, str] = field(default_factory=dict)


@holding_lock
def mark(
    folder: str | os.PathLike[str],
    answers: Sources = None,
    *,
    roster: InputSource | None = None,
    sheet: str = "",
    void: Iterable[int | str] = (),
    keys: Mapping[int, str] | Mapping[str, str] | None = None,
    right: Iterable[str] = (),
    wrong: Iterable[str] = (),
    automatic: Iterable[str] = (),
    date: datetime | None = None,
    slips: bool = False,
    title: str = "Quiz",
    paper: Literal["a4", "letter"] = "a4",
    reading: ReadOptions = AUTOMATIC,
    progress: Progress = silent,
) -> Marked:
    """Mark scans, letters or a platform's results, each student against their own sheet, and write to `folder`/marked.

    Answers add to those marked before, and replace a student's earlier ones for the same quiz. With no `answers`, the
    earlier ones are marked again. Answers that carry no time get `date`, or else the moment when they were first
    marked. `sheet` is any code from the quiz, for a folder that has several.

    Scans and photos add page by page. What they leave in doubt is listed in marked/doubts.csv, and any letters that
    have been typed into that table are always taken.

    `void` and `keys` name questions by number or id. `right` and `wrong` set marks by hand, and `automatic` takes them
    back: `"3=18"` is everyone who answered 18 to question 3, and `"3@s07"` is one student. All are remembered.

    With `slips`, marked/slips.pdf has feedback and practice for each student who missed a question, and
    marked/groups.pdf has the teacher's groups, under a `title` and on a size of `paper`. Without, any earlier ones are
    removed, since the marks may have changed.
    """
    folder, style = Path(folder), Style(title=title, paper=paper)
    run, handouts = read_run(folder), read_handouts(folder)
    current = [outcome.question for outcome in run.outcomes]
    candidates = _handouts_with(sheet, handouts, folder)
    listed = None if roster is None else read_roster(roster, options=reading)[0]
    pictures, letters, others = sort_sources(as_list(answers), handouts, reading)
    files = [read_answers(source, candidates, roster=listed, options=reading) for source in others]
    stored = {handout.code: read_mark_book(folder, handout) for handout in handouts}
    books = {handout.code: stored[handout.code].with_later_keys(handout, current) for handout in handouts}
    add_letters(books, letters_typed_in(folder, handouts))
    answered = _answered_in(files)
    batch = add_scans(books, pictures, candidates, date=date, progress=progress)
    add_letters(books, letters)
    answered |= batch.handouts | {letter.handout.code for letter in letters}
    selected = [handout for handout in handouts if handout.code in answered] or _marked_before(candidates, books)

    notices: list[Notice] = []
    for file in files:
        for code, scripts in file.scripts.items():
            named = [replace(script, file=file.receipt.file) for script in scripts]
            books[code], changes = books[code].with_scripts(named, date=date)
            notices += changes
    new_keys = {str(label): key for label, key in (keys or {}).items()} | dict.fromkeys(map(str, void))
    verdicts = [
        (reference, verdict)
        for references, verdict in ((right, Verdict.RIGHT), (wrong, Verdict.WRONG), (automatic, None))
        for reference in ([references] if isinstance(references, str) else references)
    ]
    if new_keys or verdicts:
        handout = _only_one(selected)
        books[handout.code] = books[handout.code].with_keys(handout, new_keys).with_hand_marks(handout, verdicts)

    marked = {handout.code: books[handout.code].results(handout) for handout in handouts if books[handout.code].scripts}
    all_results = [result for scripts in marked.values() for result in scripts]
    all_books = [(handout, version[handout.code]) for handout in handouts for version in (stored, books)]
    now = reassessed(run, all_results, all_books)
    quizzes = [(handout, with_findings(marked.get(handout.code, []), now)) for handout in selected]
    notices += [notice for handout in selected for notice in books[handout.code].notices(handout)]
    notices += [WITHOUT_PAST] if run.history is None and run.responses_read else []
    results = tuple(result for _, scripts in quizzes for result in scripts)
    responses = responses_table(all_results)
    receipts = (*([batch.receipt()] if pictures else []), *(file.receipt for file in files))
    review = tuple(
        review_list(scripts, _command(folder, handout.code if len(handouts) > 1 else ""))
        for handout, scripts in quizzes
    )
    status = status_of(selected, books)
    scans = status if pictures or status.papers else None
    groups = reteaching(quizzes, seed=run.settings.seed)
    to_print = _slips(groups, style, run.settings.seed) if slips else Pack(())
    notices += to_print.notices
    outputs = {
        **{document.ending: document.data for document in to_print.documents},
        **{f"{code}.json": dump_mark_book(book) for code, book in books.items() if book != stored[code]},
        **({SCANS: scans_json(status, batch.skipped)} if scans or (folder / MARKED / SCANS).exists() else {}),
        **files_of_doubts(handouts, books, _command(folder, "")),
        "responses.csv": as_csv(responses),
        "scores.xlsx": scores_workbook(results),
        "marks.html": render(quizzes, groups, review, receipts, notices, scans).encode(),
    }
    write_marked(folder, outputs)
    printed = {folder / MARKED / document.ending: document.purpose for document in to_print.documents}
    return Marked(results, responses, receipts, tuple(notices), folder / MARKED, review, scans, groups, printed)


def _slips(groups: Reteaching, style: Style, seed: int) -> Pack:
    from misstep.formats.exports import feedback_slips  # Typst is slow to load, and only printing needs it.

    return feedback_slips.write(groups, style, seed=seed)


def _handouts_with(sheet: str, handouts: list[Handout], folder: Path) -> list[Handout]:
    """The handout that has a sheet with this code or, if no code is given, all of them."""
    if not handouts:
        raise InputError(f"{folder}: no quiz has been exported from this folder. Run `misstep export` first.")
    matching = [handout for handout in handouts if not sheet or sheet.strip().upper() in handout.sheets]
    if not matching:
        raise InputError(f"{folder}: no sheet from this folder has the code {sheet!r}. Check it against a paper.")
    return matching


def _answered_in(files: Sequence[AnswerFile]) -> set[str]:
    """The codes of the handouts that the files have answers to. A file with nothing to mark is refused."""
    for file in files:
        if not file.receipt.responses:
            reasons = sorted(file.receipt.left_out, key=lambda notice: -notice.count)
            raise InputError(f"No answer can be marked. {reasons[0] if reasons else file.receipt.file}")
    return {
        code
        for file in files
        for code, scripts in file.scripts.items()
        if any(any(script.responses) for script in scripts)
    }


def _marked_before(handouts: list[Handout], books: Mapping[str, MarkBook]) -> list[Handout]:
    marked = [handout for handout in handouts if books[handout.code].scripts]
    if not marked:
        raise InputError("There are no answers to mark. Name a scan, a file of letters, or a platform's results.")
    return marked


def _only_one(handouts: list[Handout]) -> Handout:
    if len(handouts) > 1:
        codes = ", ".join(handout.code for handout in handouts)
        raise InputError(f"These answers belong to several quizzes ({codes}). Pass --sheet to say which to correct.")
    return handouts[0]


def _command(folder: Path, sheet: str) -> str:
    """The command that marks a quiz again, quoted for this computer's shell."""
    words = ["misstep", "mark", str(folder), *(["--sheet", sheet] if sheet else [])]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)
