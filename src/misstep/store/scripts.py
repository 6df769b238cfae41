"""What each student answered on a quiz, through their link or on paper. Verdicts are worked out from these rows."""

import time
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, case, func, select

from misstep.quizzes.handout import Handout, Option, OptionRole
from misstep.quizzes.marks import MarkedScript, Script, mark_scripts
from misstep.store import classes, doubts, hand_marks, quizzes
from misstep.store import schema as s
from misstep.store.cache import latest
from misstep.store.database import ConflictError, MissingError, upsert
from misstep.store.quizzes import StoredQuiz

# While a quiz is closed, whatever was begun online counts as handed in. Reopening it undoes that.
_HANDED_IN = func.coalesce(s.scripts.c.handed_in, case((s.scripts.c.online, s.quizzes.c.closed)))
_SITTINGS = select(
    *s.scripts.c["quiz_id", "student_id", "class_id", "link", "handout", "sheet", "online"], _HANDED_IN
).join_from(s.scripts, s.quizzes, s.quizzes.c.id == s.scripts.c.quiz_id)


class SavedAnswer(NamedTuple):
    """The chosen option's text, what was written, or both. Students can write beside "None of the above"."""

    chosen: str = ""
    written: str = ""

    def response(self, options: Iterable[Option]) -> str:
        """What is marked. Where "None of the above" is the key, choosing it is right whatever was written."""
        is_key = any(option.text == self.chosen and option.role is OptionRole.KEY for option in options)
        return self.chosen if is_key else self.written or self.chosen


class PaperEntry(NamedTuple):
    """Some of the responses on a student's paper, by their question's place. An empty one makes its question blank."""

    student: str
    sheet: str
    responses: Mapping[int, str]
    time: datetime | None = None


@dataclass(frozen=True, slots=True)
class Sitting:
    """One student's place at one quiz. It is `online` once they have answered through their link."""

    quiz_id: str
    student_id: str
    class_id: str
    link: str
    handout: int
    sheet: str
    online: bool
    handed_in: datetime | None


def by_link(tx: Connection, link: str) -> tuple[Sitting, Handout]:
    """The sitting that a link leads to, with its layout. The link may have been typed in capitals or in groups."""
    spellings = {link, "".join(filter(str.isalnum, link)).lower()}
    query = _SITTINGS.add_columns(s.handouts.c.digest).join_from(s.scripts, s.handouts)
    if (row := tx.execute(query.where(s.scripts.c.link.in_(spellings))).first()) is None:
        raise MissingError("This link does not lead to a quiz. Check that it is whole, or ask your teacher for it.")
    sitting = _sitting(row)
    return sitting, quizzes.layout(tx, sitting.class_id, sitting.quiz_id, sitting.handout, row.digest)


def sittings_of(tx: Connection, quiz_id: str) -> dict[str, Sitting]:
    """A quiz's sittings, by student."""
    return {row.student_id: _sitting(row) for row in tx.execute(_SITTINGS.where(s.scripts.c.quiz_id == quiz_id))}


def turnout(tx: Connection, quiz_id: str) -> tuple[int, int]:
    """How many students have handed a quiz in, and how many were given it."""
    counts = _SITTINGS.with_only_columns(func.count(_HANDED_IN), func.count()).where(s.scripts.c.quiz_id == quiz_id)
    handed_in, given = tx.execute(counts).one()
    return handed_in, given


def answers_of(tx: Connection, quiz_id: str, **only: str) -> dict[str, dict[int, SavedAnswer]]:
    """A quiz's answers by student, then by the question's place. Pass `student_id` for one student's only."""
    answers: dict[str, dict[int, SavedAnswer]] = defaultdict(dict)
    for row in tx.execute(select(s.answers).filter_by(quiz_id=quiz_id, **only)):
        answers[row.student_id][row.place] = SavedAnswer(row.chosen, row.written)
    return answers


def clock() -> int:
    """The time that orders online answers, in milliseconds since 1970."""
    return time.time_ns() // 1_000_000


def save(
    tx: Connection, sitting: Sitting, answers: Mapping[int, SavedAnswer], given: Mapping[int, int] | None = None
) -> None:
    """Save a student's answers. It is safe to repeat.

    `given` has the `clock` of any that waited on a device. Such an answer replaces none that was given after it.
    """
    cleared, now = _lock_open(tx, sitting), clock()
    about = {"quiz_id": sitting.quiz_id, "student_id": sitting.student_id}
    stored = {row.place: row.given for row in tx.execute(select(s.answers).filter_by(**about))}
    rows = []
    for place, answer in answers.items():
        at = min((given or {}).get(place, now), now)
        if not _is_between(stored.get(place, cleared), at, now):
            rows.append({**about, "place": place, **answer._asdict(), "given": at})
    if rows:
        tx.execute(s.scripts.update().filter_by(link=sitting.link).values(online=True))
        upsert(tx, s.answers, rows, replacing=(*SavedAnswer._fields, "given"))


def hand_in(tx: Connection, sitting: Sitting, answers: Mapping[int, SavedAnswer], asked: int | None = None) -> None:
    """Save the last answers, and make them all evidence.

    `asked` is the `clock` of a request that waited on a device. It lapses if the script has been cleared since.
    """
    classes.new_revision(tx, sitting.class_id)
    if asked is not None and _is_between(_lock_open(tx, sitting), asked, clock()):
        return
    save(tx, sitting, answers)
    tx.execute(s.scripts.update().filter_by(link=sitting.link).values(online=True, handed_in=_now()))
    quizzes.update(tx, sitting.quiz_id)


def hand_back(tx: Connection, quiz_id: str, student: str) -> None:
    """Let a student who has handed in online carry on from the answers that they gave."""
    classes.new_revision(tx, quizzes.locked_published(tx, quiz_id).class_id)
    theirs = s.scripts.update().filter_by(quiz_id=quiz_id, student_id=student, online=True)
    tx.execute(theirs.values(handed_in=None))
    quizzes.update(tx, quiz_id)


def set_closed(tx: Connection, quiz_id: str, *, closed: bool) -> None:
    """Close a quiz's links, or open them again. While it is closed, whatever has been begun counts as handed in."""
    quiz = quizzes.locked_published(tx, quiz_id)
    classes.new_revision(tx, quiz.class_id)
    tx.execute(select(s.scripts.c.link).filter_by(quiz_id=quiz_id).with_for_update())  # Waits for answers being saved.
    quizzes.update(tx, quiz_id, closed=(quiz.closed or _now()) if closed else None)


def enter(tx: Connection, quiz_id: str, number: int, scripts: Iterable[Script]) -> list[str]:
    """`enter_responses`, for scripts from a file. Their blanks leave a student's earlier answers as they are."""
    entries = (
        PaperEntry(
            script.student,
            script.sheet,
            {place: text for place, text in enumerate(script.responses) if text},
            script.time,
        )
        for script in scripts
    )
    return enter_responses(tx, quiz_id, number, entries)


def enter_responses(tx: Connection, quiz_id: str, number: int, entries: Iterable[PaperEntry]) -> list[str]:
    """Add responses to students' scripts on layout `number`, and hand those in, even if they are wholly blank.

    Answers that a student gave through their link are never replaced. The ids of those students are returned.
    """
    classes.new_revision(tx, quizzes.locked_published(tx, quiz_id).class_id)
    sittings, handout, refused = sittings_of(tx, quiz_id), quizzes.handouts_of(tx, quiz_id)[number], []
    for entry in entries:
        if (sitting := sittings.get(entry.student)) is None:
            raise ConflictError(f"{entry.student} is not on this quiz. Add them to the class, then to the quiz.")
        on_paper = s.scripts.update().filter_by(link=sitting.link, online=False)
        handed_in = entry.time or sitting.handed_in or _now()
        if tx.execute(on_paper.values(handout=number, sheet=entry.sheet, handed_in=handed_in)).rowcount:
            _write_paper(tx, quiz_id, entry, handout)
        else:
            refused.append(entry.student)
    quizzes.update(tx, quiz_id)
    return refused


def clear(tx: Connection, quiz_id: str, student: str) -> None:
    """Delete a student's answers to a quiz, and the hand marks set for them alone, so that they can start again.

    Their link leads back to their own sheet, if they had been marked on another.
    """
    classes.new_revision(tx, quizzes.locked_published(tx, quiz_id).class_id)
    own_sheets = (
        {"handout": handout.number, "sheet": seat.sheet}
        for handout in quizzes.linked_first(quizzes.handouts_of(tx, quiz_id).values())
        for seat in handout.seats
        if seat.student == student
    )
    theirs = s.scripts.update().filter_by(quiz_id=quiz_id, student_id=student)
    tx.execute(theirs.values(online=False, handed_in=None, cleared=clock(), **next(own_sheets, {})))
    for table in (s.answers, s.doubts, s.hand_marks):
        tx.execute(table.delete().filter_by(quiz_id=quiz_id, student_id=student))
    quizzes.update(tx, quiz_id)


def renew_link(tx: Connection, quiz_id: str, student: str) -> None:
    """Replace a link that someone else has seen. The student's answers stay."""
    tx.execute(s.scripts.update().filter_by(quiz_id=quiz_id, student_id=student).values(link=quizzes.new_link()))


def script_of(sitting: Sitting, handout: Handout, answers: Mapping[int, SavedAnswer]) -> Script:
    items = enumerate(handout.sheets[sitting.sheet].options)
    responses = tuple(answers.get(place, SavedAnswer()).response(options) for place, options in items)
    return Script(sitting.student_id, sitting.sheet, responses, sitting.handed_in)


def mark(tx: Connection, quiz: StoredQuiz, handout: Handout, scripts: Iterable[Script]) -> list[MarkedScript]:
    """Mark scripts with the quiz's corrected keys and hand marks, and with what their scans left in doubt."""
    marks, in_doubt = hand_marks.read(tx, quiz.class_id, quiz.id), doubts.read(tx, quiz.id)
    scripts = (replace(script, doubts=in_doubt[script.student]) for script in scripts)
    return mark_scripts(handout, scripts, corrections=quiz.corrected(handout), hand_marks=marks)


def marked(tx: Connection, quiz: StoredQuiz) -> list[tuple[Handout, list[MarkedScript]]]:
    """Each layout that has scripts handed in, with their marks."""

    def mark_layouts() -> list[tuple[Handout, list[MarkedScript]]]:
        sittings, answers, layouts = sittings_of(tx, quiz.id).values(), answers_of(tx, quiz.id), []
        for number, handout in quizzes.handouts_of(tx, quiz.id).items():
            handed_in = [sitting for sitting in sittings if sitting.handout == number and sitting.handed_in]
            if scripts := [script_of(sitting, handout, answers[sitting.student_id]) for sitting in handed_in]:
                layouts.append((handout, mark(tx, quiz, handout, scripts)))
        return layouts

    return latest(quiz.class_id, ("marks", quiz.id), quiz.revision, mark_layouts)


def results_of(tx: Connection, quiz: StoredQuiz) -> list[MarkedScript]:
    """The marks of everyone who has handed the quiz in, on any layout."""
    return [result for _, results in marked(tx, quiz) for result in results]


def _sitting(row: Row[*tuple[Any, ...]]) -> Sitting:
    return Sitting(*row[: len(fields(Sitting))])


def _lock_open(tx: Connection, sitting: Sitting) -> int | None:
    """Lock a script that can still be answered, and return when it was last cleared."""
    script = tx.execute(select(s.scripts).filter_by(link=sitting.link).with_for_update()).first()
    if script is None or script.handed_in or tx.scalar(select(s.quizzes.c.closed).filter_by(id=sitting.quiz_id)):
        raise ConflictError("This quiz has been handed in or closed, so its answers can no longer change.")
    cleared: int | None = script.cleared
    return cleared


def _is_between(moment: int | None, start: int, now: int) -> bool:
    """Whether something happened since `start`. A moment in the future means that the clock has been set back."""
    return moment is not None and start < moment <= now


def _write_paper(tx: Connection, quiz_id: str, entry: PaperEntry, handout: Handout) -> None:
    about = {"quiz_id": quiz_id, "student_id": entry.student}
    tx.execute(s.answers.delete().filter_by(**about).where(s.answers.c.place.in_(list(entry.responses))))
    doubts.delete(tx, quiz_id, entry.student, entry.responses)
    rows = []
    for place, text in entry.responses.items():
        if text:
            is_option = any(option.text == text for option in handout.sheets[entry.sheet].options[place])
            answer = SavedAnswer(chosen=text) if is_option else SavedAnswer(written=text)
            rows.append({**about, "place": place, **answer._asdict()})
    upsert(tx, s.answers, rows)


def _now() -> datetime:
    return datetime.now().replace(microsecond=0)
