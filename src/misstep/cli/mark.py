"""`misstep mark`."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import misstep
from misstep.cli import parameters as shared
from misstep.cli.signatures import Argument, Option
from misstep.cli.terminal import progress_bars, say, show_notices, show_receipts, show_table
from misstep.records import InputError, Notice

if TYPE_CHECKING:
    from misstep.api.mark import Marked
    from misstep.quizzes.answer_groups import AnswerGroup
    from misstep.quizzes.answer_references import ReviewList
    from misstep.quizzes.scanned_scripts import ScanStatus

MOST_SCORES = 60
MOST_MISCONCEPTIONS = 8
MOST_ANSWERS = 30
CELL_WIDTH = 36

_ANSWERS = (
    "Scans or photos of the papers, the answer sheet with its letters, or a platform's results. "
    "With none, earlier answers are marked again."
)
_SLIPS = "Also write a feedback slip for each student who missed a question, and groups for reteaching, to print."
_RIGHT = "Mark by hand: 3=18 is everyone who answered 18 to question 3, and 3@ID is one student."


def mark(
    *,
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder that the quiz was exported from.")],
    answers: Annotated[list[Path] | None, Argument(help=_ANSWERS)] = None,
    roster: shared.Roster = None,
    files: shared.Files,
    sheet: Annotated[str, Option(metavar="CODE", help="Any sheet code of the quiz, if there are several.")] = "",
    void: Annotated[list[str] | None, Option(metavar="N", help="A question that counts for nothing.")] = None,
    key: Annotated[list[str] | None, Option(metavar="N=ANSWER", help="A corrected key. It also undoes --void.")] = None,
    right: Annotated[list[str] | None, Option(metavar="N=ANSWER", help=_RIGHT)] = None,
    wrong: Annotated[list[str] | None, Option(metavar="N=ANSWER", help="As --right, but mark it wrong.")] = None,
    automatic: Annotated[list[str] | None, Option(metavar="N=ANSWER", help="Undo --right or --wrong.")] = None,
    date: Annotated[datetime | None, Option(metavar="YYYY-MM-DD", help="When the quiz was sat.")] = None,
    slips: Annotated[bool, Option("--slips", help=_SLIPS)] = False,
    title: Annotated[str, Option(metavar="TEXT", help="The heading of the slips.")] = "Quiz",
    paper: Annotated[Literal["a4", "letter"], Option(help="The paper size of the slips.")] = "a4",
) -> None:
    """Mark each student against their own sheet, and write their responses for the next `generate`."""
    if malformed := [text for text in key or () if "=" not in text]:
        raise InputError(f"--key is {malformed[0]!r}. Write the question's number and its answer, as in 3=11/12.")
    keys = {label.strip(): answer for label, _, answer in (text.partition("=") for text in key or ())}
    with progress_bars() as progress:
        marked = misstep.mark(
            folder,
            answers,
            roster=roster,
            reading=files.reading(),
            sheet=sheet,
            void=void or (),
            keys=keys,
            right=right or (),
            wrong=wrong or (),
            automatic=automatic or (),
            date=date,
            slips=slips,
            title=title,
            paper=paper,
            progress=progress,
        )
    show_receipts(marked.receipts)
    show_notices(marked.notices, "")
    _show_scores(marked)
    _show_misconceptions(marked)
    for review in marked.review:
        _show_review(review)
    if marked.scans:
        _show_scans(marked.scans, marked.folder, marked.review[0].command)
    say(f"\nOpen {marked.folder / 'marks.html'}")
    for path, purpose in marked.printed.items():
        say(f"Wrote {path}: {purpose}.")
    if marked.reteaching.groups and not slips:
        say(f"To print feedback slips and groups for reteaching: {marked.review[0].command} --slips")
    say(f"Next time, add to generate: --responses {marked.folder / 'responses.csv'}")


def _show_scores(marked: "Marked") -> None:
    say("\nScores:")
    for result in marked.results[:MOST_SCORES]:
        provisional = f" (provisional: {result.unsure} unsure)" if result.unsure else ""
        say(f"  {result.score:>3}/{result.out_of:<3} {result.seat.name}{provisional}")
    if len(marked.results) > MOST_SCORES:
        say(f"  … and {len(marked.results) - MOST_SCORES:,} more.")


def _show_misconceptions(marked: "Marked") -> None:
    from misstep.quizzes.evidence import class_findings
    from misstep.reports.plain import plain

    if findings := class_findings(marked.results)[:MOST_MISCONCEPTIONS]:
        say("\nMisconceptions:")
    for finding in findings:
        counts = ", ".join(f"{len(students)} {status}" for status, students in finding.students.items() if students)
        say(f"  {plain(finding.misconception.name)}\n      {counts}")


def _show_scans(status: "ScanStatus", folder: Path, command: str) -> None:
    from misstep.formats.exports.handout_store import DOUBTS_PAGE, DOUBTS_TABLE
    from misstep.reports.wording import count, question_numbers

    if status.missing:
        say(f"\nNo paper yet: {', '.join(seat.name for seat in status.missing[:MOST_SCORES])}")
        if len(status.missing) > MOST_SCORES:
            say(f"  … and {len(status.missing) - MOST_SCORES:,} more.")
    if status.incomplete:
        say(f"\nPages are missing. Scan them, or type their letters into {folder / DOUBTS_TABLE}:")
        show_notices(Notice(seat.name, question_numbers(numbers)) for seat, numbers in status.incomplete)
    if status.doubts:
        say(f"\n{count(len(status.doubts), 'mark')} could not be read for certain, and will not count until settled:")
        show_notices(
            Notice(f"{pending.seat.name}, question {pending.place + 1}", pending.doubt.reason.sentence)
            for pending in status.doubts
        )
        say(f"Look at {folder / DOUBTS_PAGE}, type the letters into {folder / DOUBTS_TABLE}, then run:\n  {command}")


def _show_review(review: "ReviewList") -> None:
    if review.hand_marked:
        say("\nMarked by hand:")
        _show_groups(review.hand_marked)
        say(f"\nTo undo one: {review.command} --automatic {next(iter(review.hand_marked))}")
    if review.unsure:
        first = next(iter(review.unsure))
        say("\nMisstep is unsure of these answers. They count neither way until you mark them:")
        _show_groups(review.unsure)
        say("\nMark each one by its reference. Repeat --right and --wrong to mark several at once:")
        say(f"  {review.command} --right {first}\n  {review.command} --wrong {first}")


def _show_groups(groups: dict[str, "AnswerGroup"]) -> None:
    from misstep.reports.plain import plain

    rows: list[tuple[str, ...]] = [("Reference", "Question", "Key", "Answer", "Students", "Mark")]
    for reference, group in list(groups.items())[:MOST_ANSWERS]:
        question, students = group.question, f"{len(group.names)}: {', '.join(group.names.values())}"
        texts = plain(question.stem), plain(question.key), plain(group.responses[0]) or "(blank)", students
        earlier_key = f", when the key was {_cell(plain(group.earlier_key))}" if group.earlier_key else ""
        rows.append((reference, *map(_cell, texts), f"{group.verdict}{earlier_key}"))
    show_table(rows)
    if len(groups) > MOST_ANSWERS:
        say(f"… and {len(groups) - MOST_ANSWERS:,} more, which marks.html lists.")


def _cell(text: str) -> str:
    line = " ".join(text.split())
    return line if len(line) <= CELL_WIDTH else f"{line[: CELL_WIDTH - 1]}…"
