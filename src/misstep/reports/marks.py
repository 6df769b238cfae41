"""The page of a marked quiz: the answers to settle, where students now stand, and each student's marks."""

from collections.abc import Sequence
from functools import partial

from misstep.quizzes.answer_references import ReviewList
from misstep.quizzes.evidence import class_findings
from misstep.quizzes.handout import Handout
from misstep.quizzes.marks import MarkedScript
from misstep.quizzes.reteaching import Reteaching
from misstep.quizzes.scanned_scripts import ScanStatus
from misstep.records import Notice, Picture, Receipt
from misstep.reports.pages import environment
from misstep.reports.wording import NOT_FOR_COMPARING


def render(
    quizzes: Sequence[tuple[Handout, Sequence[MarkedScript]]],
    reteaching: Reteaching,
    review_lists: Sequence[ReviewList],
    receipts: Sequence[Receipt],
    notices: Sequence[Notice],
    scans: ScanStatus | None = None,
) -> str:
    """One page that needs no network, for the results of one or more handouts."""
    results = [result for _, scripts in quizzes for result in scripts]
    template = environment().get_template("marks.html")
    return template.render(
        quizzes=quizzes,
        results=results,
        reteaching=reteaching,
        review_lists=review_lists,
        class_findings=class_findings(results),
        receipts=receipts,
        notices=notices,
        scans=scans,
        caution=NOT_FOR_COMPARING if any(handout.option_sets > 1 for handout, _ in quizzes) else "",
    )


def render_doubts(status: ScanStatus, *, table: str, command: str) -> str:
    """A page with the picture of each doubt. They are settled in the file called `table`, and then by `command`."""
    template = environment().get_template("doubts.html")
    return template.render(status=status, table=table, command=command, jpeg=partial(Picture, "image/jpeg"))
