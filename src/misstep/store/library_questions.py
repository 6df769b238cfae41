"""The questions of the library's quizzes, each with its plan and its teacher's decisions. There may be any number."""

import random
import unicodedata
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Self

from sqlalchemy import Connection, Row, Select, func, select

from misstep.formats.question_json import question_from_json, question_to_json
from misstep.parallel import in_batches
from misstep.records import InputError, Question
from misstep.records.decisions import Edit
from misstep.reports.plain import plain
from misstep.store import library
from misstep.store import schema as s
from misstep.store.database import Database, MissingError
from misstep.store.question_ids import content_id

MOST_WORDS = 10
"""The words of a search that count."""
_ROWS_AT_ONCE = 1000
_TABLE = s.library_questions
_IN_ORDER = _TABLE.c.library_id, _TABLE.c.place


@dataclass(frozen=True, slots=True)
class LibraryQuestion:
    """A question, which carries its plan, and the edits to its options."""

    question: Question
    edits: tuple[Edit, ...] = ()

    @property
    def id(self) -> str:
        return content_id(self.question)

    @classmethod
    def of(cls, row: Row[*tuple[Any, ...]]) -> Self:
        return cls(question_from_json(row.content), tuple(Edit(*edit) for edit in row.edits))


@dataclass(frozen=True, slots=True)
class QuestionSearch:
    """The questions that have all of some `words`, in every quiz that is open to a teacher or in only one of them."""

    teacher_id: str
    words: str = ""
    library_id: str = ""

    def count(self, tx: Connection) -> int:
        return tx.execute(select(func.count()).select_from(self._matches().subquery())).scalar_one()

    def page(self, tx: Connection, start: int, size: int) -> list[tuple[str, LibraryQuestion]]:
        """Some of the matches in order, each with its quiz's id."""
        return _read(tx, self._matches().order_by(*_IN_ORDER).offset(start).limit(size))

    def at_random(self, tx: Connection, count: int, *, excluding: Container[str]) -> list[LibraryQuestion]:
        """So many different matches, or all if there are fewer. `excluding` has ids of questions."""
        quiz_of = {id_: library_id for library_id, id_ in tx.execute(self._matches()) if id_ not in excluding}
        return [find(tx, quiz_of[id_], id_) for id_ in random.sample(list(quiz_of), min(count, len(quiz_of)))]

    def _matches(self) -> Select[str, str]:
        quizzes = select(s.library.c.id).where(library.is_open_to(self.teacher_id))
        quizzes = quizzes.filter_by(id=self.library_id) if self.library_id else quizzes
        has_words = (_TABLE.c.words.contains(word, autoescape=True) for word in _words(self.words)[:MOST_WORDS])
        return select(_TABLE.c.library_id, _TABLE.c.id).where(_TABLE.c.library_id.in_(quizzes), *has_words)


def of_quiz(tx: Connection, library_id: str) -> list[LibraryQuestion]:
    return [*map(LibraryQuestion.of, tx.execute(select(_TABLE).filter_by(library_id=library_id).order_by("place")))]


def ids_in(tx: Connection, library_id: str) -> set[str]:
    return set(tx.scalars(select(_TABLE.c.id).filter_by(library_id=library_id)))


def find(tx: Connection, library_id: str, id_: str) -> LibraryQuestion:
    return LibraryQuestion.of(_stored(tx, library_id, id_))


def number_of(tx: Connection, library_id: str, id_: str) -> int:
    """A question's number in its quiz, from 1."""
    up_to = _TABLE.c.library_id == library_id, _TABLE.c.place <= _stored(tx, library_id, id_).place
    return tx.execute(select(func.count()).where(*up_to)).scalar_one()


def add(tx: Connection, library_id: str, entries: Iterable[LibraryQuestion]) -> int:
    """Add questions at the end, and return how many were not there already."""
    return _insert(tx, library_id, [*map(_columns, entries)])


def add_in_parts(database: Database, library_id: str, entries: Sequence[LibraryQuestion]) -> int:
    """`add`, for a whole bank. It takes many short transactions, so that students' answers are saved meanwhile."""
    added = 0
    for batch in in_batches(entries, _ROWS_AT_ONCE):
        rows = [*map(_columns, batch)]
        with database.writing() as tx:
            added += _insert(tx, library_id, rows)
    return added


def replace_all(tx: Connection, library_id: str, entries: Iterable[LibraryQuestion]) -> None:
    library.update(tx, library_id)
    tx.execute(_TABLE.delete().filter_by(library_id=library_id))
    add(tx, library_id, entries)


def change(tx: Connection, library_id: str, id_: str, entry: LibraryQuestion) -> None:
    library.update(tx, library_id)
    _stored(tx, library_id, id_)
    if entry.id != id_ and tx.execute(select(_TABLE.c.id).filter_by(library_id=library_id, id=entry.id)).first():
        raise InputError("The quiz already has that question. Change this one, or remove it.")
    tx.execute(_TABLE.update().filter_by(library_id=library_id, id=id_).values(_columns(entry)))


def move(tx: Connection, library_id: str, id_: str, number: int) -> None:
    """Make a question the one with this number."""
    library.update(tx, library_id)
    old, places = _stored(tx, library_id, id_).place, _TABLE.c.place
    in_order = select(places).filter_by(library_id=library_id).order_by(places)
    if number < 1 or (new := tx.scalar(in_order.offset(number - 1).limit(1))) is None:
        raise InputError(f"Type a number from 1 to {library.find(tx, library_id).size:,}.")
    between = _TABLE.update().filter_by(library_id=library_id).where(places.between(min(old, new), max(old, new)))
    tx.execute(between.values(place=places + (1 if new < old else -1)))
    tx.execute(_TABLE.update().filter_by(library_id=library_id, id=id_).values(place=new))


def remove(tx: Connection, library_id: str, id_: str) -> None:
    library.update(tx, library_id)
    tx.execute(_TABLE.delete().filter_by(library_id=library_id, id=id_))


def _insert(tx: Connection, library_id: str, rows: Sequence[dict[str, object]]) -> int:
    library.update(tx, library_id)
    last = tx.scalar(select(func.max(_TABLE.c.place)).filter_by(library_id=library_id)) or 0
    repeated = select(_TABLE.c.id).filter_by(library_id=library_id).where(_TABLE.c.id.in_([row["id"] for row in rows]))
    seen = set(tx.scalars(repeated))
    new: list[dict[str, object]] = []
    for row in rows:
        if row["id"] not in seen:
            seen.add(row["id"])
            new.append({"library_id": library_id, "place": last + len(new) + 1, **row})
    if new:
        tx.execute(_TABLE.insert(), new)
    return len(new)


def _stored(tx: Connection, library_id: str, id_: str) -> Row[*tuple[Any, ...]]:
    if (row := tx.execute(select(_TABLE).filter_by(library_id=library_id, id=id_)).first()) is None:
        raise MissingError("This question has been changed or removed in the library. Reload the page before this one.")
    return row


def _read(tx: Connection, keys: Select[str, str]) -> list[tuple[str, LibraryQuestion]]:
    # The keys are found first, so that the database sorts no pictures.
    chosen = keys.subquery()
    query = select(_TABLE).join(chosen, (_TABLE.c.library_id == chosen.c.library_id) & (_TABLE.c.id == chosen.c.id))
    return [(row.library_id, LibraryQuestion.of(row)) for row in tx.execute(query.order_by(*_IN_ORDER))]


def _columns(entry: LibraryQuestion) -> dict[str, object]:
    question = entry.question
    own_id = "" if question.id == entry.id else question.id  # An id that is a hash would match searches for numbers.
    texts = plain(question.stem), question.concept, own_id, *(picture.description for picture in question.pictures)
    words = " ".join(_words(" ".join(texts)))
    return {"id": entry.id, "words": words, "edits": entry.edits, "content": question_to_json(question)}


def _words(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).casefold().split()
