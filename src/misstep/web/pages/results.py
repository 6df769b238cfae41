"""What a quiz showed, and corrections to its keys."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self
from urllib.parse import urlencode

from fastapi import APIRouter, Response

from misstep.formats.exports.documents import Style
from misstep.formats.exports.feedback_slips import write as write_slips
from misstep.formats.exports.marks import scores_workbook
from misstep.quizzes.answer_groups import commonest_wrong
from misstep.quizzes.corrections import with_key
from misstep.quizzes.evidence import class_findings, with_findings
from misstep.quizzes.handout import Handout
from misstep.quizzes.marks import Mark, MarkedScript
from misstep.quizzes.reteaching import reteaching
from misstep.records import InputError, Question, Verdict
from misstep.reports.wording import NOT_FOR_COMPARING
from misstep.store import quizzes, scripts
from misstep.store.database import ConflictError
from misstep.web.http_responses import download
from misstep.web.limits import LONGEST_ANSWER
from misstep.web.pages.hand_out import Paper
from misstep.web.request_context import RequestContext, Teacher, redirect

router = APIRouter(prefix="/quizzes/{quiz_id}")

COMMONEST = 3


@dataclass(frozen=True, slots=True)
class QuestionSummary:
    """The marks on one question. `out_of` omits void and unsure answers. `wrong` counts the commonest wrong ones."""

    question: Question
    right: int
    out_of: int
    unsure: int
    hand_marked: int
    wrong: list[tuple[str, int]]

    @classmethod
    def of(cls, question: Question, marks: Sequence[Mark]) -> Self:
        verdicts = Counter(mark.verdict for mark in marks)
        return cls(
            question,
            right=verdicts[Verdict.RIGHT],
            out_of=len(marks) - verdicts[Verdict.VOID] - verdicts[Verdict.UNSURE],
            unsure=sum(mark.verdict is Verdict.UNSURE for mark in marks if mark.response),  # A doubt has none.
            hand_marked=sum(mark.hand_mark is not None for mark in marks),
            wrong=commonest_wrong(marks)[:COMMONEST],
        )


@router.get("/results")
def results(quiz_id: str, context: Teacher) -> Response:
    with context.site.database.reading() as tx:
        quiz = quizzes.find(tx, quiz_id)
        if not quiz.published:
            return redirect(f"/quizzes/{quiz_id}")
        marked, everyone = scripts.marked(tx, quiz), scripts.results_of(tx, quiz)
        questions = quizzes.published_layout(tx, quiz_id).questions
        _, seated = scripts.turnout(tx, quiz_id)
    marks = [mark for result in everyone for mark in result.marks]
    by_question = [
        QuestionSummary.of(question, [mark for mark in marks if mark.question.id == question.id])
        for question in questions
    ]
    quizzes_marked = _with_findings(marked, quiz.class_id, context)
    return context.page(
        "results.html",
        school_class=context.school_class(quiz.class_id),
        quiz=quiz,
        marked=marked,
        results=everyone,
        seated=seated,
        by_question=by_question,
        class_findings=class_findings(result for _, own in quizzes_marked for result in own),
        reteaching=reteaching(quizzes_marked, seed=context.site.settings.seed),
        marks_page=lambda student: f"/quizzes/{quiz_id}/marks?{urlencode({'student': student})}",
        caution=NOT_FOR_COMPARING if any(handout.option_sets > 1 for handout, _ in marked) else "",
    )


@router.get("/scores.xlsx")
def scores(quiz_id: str, context: Teacher) -> Response:
    with context.site.database.reading() as tx:
        quiz = quizzes.find(tx, quiz_id)
        everyone = scripts.results_of(tx, quiz)
    workbook = scores_workbook(with_findings(everyone, context.snapshot(quiz.class_id).run()))
    return download(f"{context.file_stem(quiz)} scores.xlsx", workbook)


@router.get("/feedback.pdf")
def feedback_slips(
    quiz_id: str, context: Teacher, part: Literal["slips", "groups"] = "slips", paper: Paper = "a4"
) -> Response:
    """The students' feedback slips, or the teacher's groups for reteaching."""
    with context.site.database.reading() as tx:
        quiz = quizzes.find(tx, quiz_id)
        marked = scripts.marked(tx, quiz)
    seed = context.site.settings.seed
    groups = reteaching(_with_findings(marked, quiz.class_id, context), seed=seed)
    if not groups.groups:
        raise ConflictError("Nobody has missed a question, so there is nothing to print. Go back to Results.")
    slips, sheet = write_slips(groups, Style(title=quiz.title, paper=paper), seed=seed).documents
    document = slips if part == "slips" else sheet
    return download(f"{context.file_stem(quiz)} {document.ending}", document.data, document.media_type)


@router.post("/correct")
def correct(quiz_id: str, context: Teacher) -> Response:
    """Give a question another key, or void it. Marks and diagnoses follow."""
    form, number = context.form, context.form.number("number")
    try:
        with context.site.database.writing() as tx:
            quizzes.locked_published(tx, quiz_id)
            handout = quizzes.published_layout(tx, quiz_id)
            if not 1 <= number <= len(handout.questions) or not handout.sheets:
                raise ConflictError("The quiz has no such question. Reload the page.")
            key = None if form["do"] == "void" else form[f"key-{number}"]
            if key is not None and not 0 < len(key) <= LONGEST_ANSWER:
                raise InputError(f"Type the right answer in up to {LONGEST_ANSWER} characters, or void the question.")
            key = key and with_key(handout, number - 1, key).key
            quizzes.correct(tx, quiz_id, handout.questions[number - 1].id, key)
    except ConflictError:
        raise
    except InputError as error:
        return results(quiz_id, context.with_error(f"key-{number}", error))
    return redirect(f"/quizzes/{quiz_id}/results#q{number}")


def _with_findings(
    marked: Sequence[tuple[Handout, Sequence[MarkedScript]]], class_id: str, context: RequestContext
) -> list[tuple[Handout, list[MarkedScript]]]:
    run = context.snapshot(class_id).run()
    return [(handout, with_findings(own, run)) for handout, own in marked]
