"""`misstep mark`."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import misstep
from misstep.cli import parameters as shared
from misstep.cli.terminal import say, show_notices, show_receipts
from misstep.records import InputError

if TYPE_CHECKING:
    from misstep.api.mark import Marked

MOST_SCORES = 60
MOST_MISCONCEPTIONS = 8


@shared.grouped
def mark(
    *,
    folder: Annotated[Path, Argument(metavar="DIR", help="The folder that the quiz was exported from.")],
    answers: Annotated[list[Path], Argument(help="The answer sheet with its letters, or a platform's results.")],
    roster: shared.Roster = None,
    files: shared.Files,
    sheet: Annotated[str, Option(metavar="CODE", help="Any sheet code of the quiz, if there are several.")] = "",
    void: Annotated[list[str] | None, Option(metavar="N", help="A question that counts for nothing.")] = None,
    key: Annotated[list[str] | None, Option(metavar="N=ANSWER", help="A corrected key. It also undoes --void.")] = None,
    date: Annotated[datetime | None, Option(formats=["%Y-%m-%d"], help="When the quiz was sat.")] = None,
) -> None:
    """Mark each student against their own sheet, and write their responses for the next `generate`."""
    if malformed := [text for text in key or () if "=" not in text]:
        raise InputError(f"--key is {malformed[0]!r}. Write the question's number and its answer, as in 3=11/12.")
    keys = {label.strip(): answer for label, _, answer in (text.partition("=") for text in key or ())}
    marked = misstep.mark(
        folder, answers, roster=roster, reading=files.reading(), sheet=sheet, void=void or (), keys=keys, date=date
    )
    _sum_up(marked)


def _sum_up(marked: "Marked") -> None:
    from misstep.quizzes.evidence import class_findings
    from misstep.reports.plain import plain

    show_receipts(marked.receipts)
    show_notices(marked.notices, "")
    say("\nScores:")
    for result in marked.results[:MOST_SCORES]:
        say(f"  {result.score:>3}/{result.out_of:<3} {result.seat.name}")
    if len(marked.results) > MOST_SCORES:
        say(f"  … and {len(marked.results) - MOST_SCORES:,} more.")
    for place, class_finding in enumerate(class_findings(marked.results)[:MOST_MISCONCEPTIONS]):
        counts = ", ".join(f"{len(found)} {status}" for status, found in class_finding.students.items() if found)
        say("\nMisconceptions:\n" * (not place) + f"  {plain(class_finding.misconception.name)}\n      {counts}")
    say(f"\nOpen {marked.folder / 'marks.html'}")
    say(f"Next time, add to generate: --responses {marked.folder / 'responses.csv'}")
