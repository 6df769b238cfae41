"""The layouts of a published quiz. All have the published questions, and a sheet never changes once it is stored."""

from dataclasses import replace

from sqlalchemy import Connection

from misstep.quizzes.handout import Handout, LayoutSettings
from misstep.quizzes.layout import as_published, lay_out, with_newcomers
from misstep.records.run import Run
from misstep.store import quizzes
from misstep.store.quizzes import StoredQuiz
from misstep.web.request_context import RequestContext


def seat_newcomers(context: RequestContext, quiz: StoredQuiz) -> None:
    """Give a link, and a seat on every layout, to each student who joined the class after publishing."""
    run = context.snapshot(quiz.class_id, quiz.current_questions).run()
    with context.site.database.writing() as tx:
        _seat_everyone(tx, quizzes.locked_published(tx, quiz.id), run)


def layout_for(context: RequestContext, quiz: StoredQuiz, versions: int | None, format: str) -> Handout:
    """The stored layout with so many versions, which is made if there is none. It records the `format`."""
    run = context.snapshot(quiz.class_id, quiz.current_questions).run()
    with context.site.database.writing() as tx:
        quiz = quizzes.locked_published(tx, quiz.id)
        _seat_everyone(tx, quiz, run)
        handout = _found_or_made(tx, quiz, run, versions)
        handout = replace(handout, formats=tuple(dict.fromkeys((*handout.formats, format))))
        quizzes.publish(tx, quiz.id, handout)
    return handout


def _found_or_made(tx: Connection, quiz: StoredQuiz, run: Run, versions: int | None) -> Handout:
    settings = LayoutSettings(versions=versions, none_of_the_above=quiz.none_of_the_above)
    if run.students.is_empty():
        settings = replace(settings, versions=1)
    stored = list(quizzes.handouts_of(tx, quiz.id).values())
    if found := [handout for handout in stored if handout.settings.versions == settings.versions]:
        return found[0]
    made = lay_out(_run_for(quiz, stored[0], run), settings, earlier=stored, fresh=True)
    return replace(made, left_out=stored[0].left_out)


def _seat_everyone(tx: Connection, quiz: StoredQuiz, run: Run) -> None:
    if run.students.is_empty():
        return
    stored = quizzes.handouts_of(tx, quiz.id)
    personal = _found_or_made(tx, quiz, run, None)  # A quiz that was published to an empty class has none yet.
    for handout in quizzes.linked_first((stored | {personal.number: personal}).values()):
        seated = with_newcomers(handout, _run_for(quiz, handout, run), earlier=list(stored.values()))
        if seated != stored.get(handout.number):
            quizzes.publish(tx, quiz.id, seated)
            stored[handout.number] = seated


def _run_for(quiz: StoredQuiz, handout: Handout, run: Run) -> Run:
    """New sheets offer each question's present key."""
    corrections = quiz.corrected(handout)
    questions = tuple(corrections.get(place) or printed for place, printed in enumerate(handout.questions))
    return as_published(run, replace(handout, questions=questions))
