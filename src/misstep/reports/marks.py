"""The page of a marked quiz: the answers to settle, which misconceptions were seen again, and each student's marks."""

from collections.abc import Sequence

from misstep.quizzes.answer_references import ReviewList
from misstep.quizzes.evidence import class_findings
from misstep.quizzes.handout import Handout
from misstep.quizzes.marks import MarkedScript, Status
from misstep.records import Notice, Receipt
from misstep.reports.pages import environment
from misstep.reports.wording import NOT_FOR_COMPARING


def render(
    quizzes: Sequence[tuple[Handout, Sequence[MarkedScript]]],
    review_lists: Sequence[ReviewList],
    receipts: Sequence[Receipt],
    notices: Sequence[Notice],
) -> str:
    """One page that needs no network, for the results of one or more handouts."""
    results = [result for _, scripts in quizzes for result in scripts]
    template = environment().get_template("marks.html")
    return template.render(
        quizzes=quizzes,
        results=results,
        review_lists=review_lists,
        class_findings=class_findings(results),
        statuses=list(Status),
        receipts=receipts,
        notices=notices,
        caution=NOT_FOR_COMPARING if any(len(handout.sheets) > 1 for handout, _ in quizzes) else "",
    )
