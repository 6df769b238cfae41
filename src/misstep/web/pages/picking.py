"""Searching the library's questions, and adding some to a quiz.

The quiz is named by `into`: `quiz:ID` for a class's draft, `class:ID` for a new draft, `library:ID` for one of the
teacher's library quizzes, and nothing for a new one.
"""

import re
from dataclasses import dataclass
from urllib.parse import urlencode

from fastapi import APIRouter, Response
from sqlalchemy import Connection

from misstep.records import InputError
from misstep.store import classes, library, library_questions, library_uses, quizzes
from misstep.store.library_questions import LibraryQuestion, QuestionSearch
from misstep.store.question_ids import content_id
from misstep.store.quizzes import MOST_QUESTIONS
from misstep.store.sharing import TeacherRole
from misstep.web.paging import Paging
from misstep.web.request_context import RequestContext, Teacher, redirect

ADDRESS = "/library/questions"
router = APIRouter(prefix=ADDRESS)

_TICK_BOX = re.compile(r"pick-(?P<library_id>\w+)-(?P<question_id>\w+)")


@dataclass(frozen=True, slots=True)
class Destination:
    """One that has no `address` is made when the first questions are added. `ids` are those of its questions."""

    kind: str
    id: str
    label: str
    address: str = ""
    ids: frozenset[str] = frozenset()


@router.get("")
def search(context: Teacher, words: str = "", bank: str = "", into: str = "") -> Response:
    wanted = QuestionSearch(context.teacher.id, words, bank)
    with context.site.database.reading() as tx:
        destination, count = _destination(tx, into, context), wanted.count(tx)
        pages = Paging.of(context, ADDRESS, count, words=words, bank=bank, into=into)
        return context.page(
            "picking.html",
            destination=destination,
            count=count,
            pages=pages,
            entries=wanted.page(tx, pages.start, pages.size),
            quizzes={quiz.id: quiz for quiz in library.listed(tx, context.teacher.id)},
        )


@router.post("")
def pick(context: Teacher, words: str = "", bank: str = "", into: str = "", page: str = "") -> Response:
    """Add the ticked questions, or some of the matches at random, and go back to the same search."""
    at_random = context.form["do"] == "random"
    try:
        with context.site.database.reading() as tx:
            known = _destination(tx, into, context).ids
            wanted = QuestionSearch(context.teacher.id, words, bank)
            entries = _drawn(tx, wanted, known, context) if at_random else _ticked(tx, context)
        with context.site.database.writing() as tx:
            into = _add(tx, _destination(tx, into, context), entries, context)
    except InputError as error:
        return search(context.with_error("count" if at_random else "picked", error), words, bank, into)
    if into.startswith("quiz:"):
        draft = context.quiz(into.removeprefix("quiz:"))
        context.site.worker.queue_for_model(draft.class_id, draft.questions)
    query = {"words": words, "bank": bank, "into": into, "page": page, "said": "question-added"}
    return redirect(f"{ADDRESS}?{urlencode(query)}")


def _destination(tx: Connection, into: str, context: RequestContext) -> Destination:
    kind, _, id_ = into.partition(":")
    if kind == "quiz":
        context.caller.check_quiz(tx, id_)
        draft = quizzes.find(tx, id_)
        label = f"{draft.title}, for {classes.find(tx, draft.class_id).name}"
        return Destination(kind, id_, label, f"/quizzes/{id_}", frozenset(map(content_id, draft.questions)))
    if kind == "class":
        context.caller.check_class(tx, id_)
        return Destination(kind, id_, f"a new quiz for {classes.find(tx, id_).name}")
    if kind == "library":
        if context.caller.check_library(tx, id_) is not TeacherRole.OWNER:
            raise InputError("Only its owner can add questions to that quiz. Make your own copy of it.")
        title, held = library.find(tx, id_).title, frozenset(library_questions.ids_in(tx, id_))
        return Destination(kind, id_, title, f"/library/{id_}", held)
    return Destination("", "", "a new quiz in your library")


def _ticked(tx: Connection, context: RequestContext) -> list[LibraryQuestion]:
    ticked = [match.groups() for match in map(_TICK_BOX.fullmatch, context.form.texts) if match]
    if not 0 < len(ticked) <= MOST_QUESTIONS:
        raise InputError(f"Tick from 1 to {MOST_QUESTIONS} questions.")
    for library_id, _ in ticked:
        context.caller.check_library(tx, library_id)
    return [library_questions.find(tx, library_id, id_) for library_id, id_ in ticked]


def _drawn(
    tx: Connection, wanted: QuestionSearch, known: frozenset[str], context: RequestContext
) -> list[LibraryQuestion]:
    if not 0 < (count := context.form.number("count")) <= MOST_QUESTIONS:
        raise InputError(f"Choose from 1 to {MOST_QUESTIONS} questions.")
    if not (entries := wanted.at_random(tx, count, excluding=known)):
        raise InputError("The quiz has every question that this search finds. Search for something else.")
    return entries


def _add(tx: Connection, destination: Destination, entries: list[LibraryQuestion], context: RequestContext) -> str:
    """Returns the `into` of the quiz that now has the questions."""
    if destination.kind == "quiz":
        return f"quiz:{library_uses.add_to_draft(tx, destination.id, entries).id}"
    if destination.kind == "class":
        title = f"Quiz {len(quizzes.listed(tx, destination.id)) + 1}"
        return f"quiz:{library_uses.new_draft(tx, destination.id, title, entries).id}"
    library_id = destination.id or library.create(tx, context.teacher.id, "Picked questions")
    library_questions.add(tx, library_id, entries)
    return f"library:{library_id}"
