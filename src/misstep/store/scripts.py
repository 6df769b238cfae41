"""What each student answered on a quiz, through their link or on paper. Verdicts are worked out from these rows."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from misstep.quizzes.handout import Handout, Option, OptionRole
from misstep.quizzes.marks import MarkedScript, Script, mark_scripts
from misstep.store import classes, hand_marks, quizzes
from misstep.store import schema as s
from misstep.store.cache import SMALL
from misstep.store.database import ConflictError, MissingError, upsert
from misstep.store.quizzes import StoredQuiz


class SavedAnswer(NamedTuple):
    """The chosen option's text, what was written, or both. Students can write beside "None of the above"."""

    chosen: str = ""
    written: str = ""

    def response(self, options: Iterable[Option]) -> str:
        """What is marked. Where "None of the above" is the key, choosing it is right whatever was written."""
        is_key = any(option.text == self.chosen and option.role is OptionRole.KEY for option in options)
        return self.chosen if is_key else self.written or self.chosen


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
    query = select(s.scripts, s.handouts.c.digest).join(s.handouts).where(s.scripts.c.link == link)
    if (row := tx.execute(query).first()) is None:
        raise MissingError("This link does not lead to a quiz. Check that it is whole, or ask your teacher for it.")
    sitting = Sitting(*row[:-1])
    return sitting, quizzes.layout(tx, sitting.quiz_id, sitting.handout, row.digest)


def sittings_of(tx: Connection, quiz_id: str) -> dict[str, Sitting]:
    """A quiz's sittings, by student."""
    return {row.student_id: Sitting(*row) for row in tx.execute(select(s.scripts).filter_by(quiz_id=quiz_id))}


def turnout(tx: Connection, quiz_id: str) -> tuple[int, int]:
    """How many students have handed a quiz in, and how many were given it."""
    counts = select(func.count(s.scripts.c.handed_in), func.count()).filter_by(quiz_id=quiz_id)
    handed_in, given = tx.execute(counts).one()
    return handed_in, given


def answers_of(tx: Connection, quiz_id: str, **only: str) -> dict[str, dict[int, SavedAnswer]]:
    """A quiz's answers by student, then by the question's place. Pass `student_id` for one student's only."""
    answers: dict[str, dict[int, SavedAnswer]] = defaultdict(dict)
    for _, student, place, chosen, written in tx.execute(select(s.answers).filter_by(quiz_id=quiz_id, **only)):
        answers[student][place] = SavedAnswer(chosen, written)
    return answers


def save(tx: Connection, sitting: Sitting, answers: Mapping[int, SavedAnswer]) -> None:
    """Save a student's answers, replacing earlier ones to the same questions. It is safe to repeat."""
    is_open = select(s.quizzes.c.id).filter_by(id=sitting.quiz_id, closed=None).exists()
    begun = s.scripts.update().filter_by(link=sitting.link, handed_in=None).where(is_open).values(online=True)
    if not tx.execute(begun).rowcount:
        raise ConflictError("This quiz has been handed in or closed, so its answers can no longer change.")
    _write(tx, sitting, answers)


def hand_in(tx: Connection, sitting: Sitting, answers: Mapping[int, SavedAnswer]) -> None:
    """Save the last answers, and make them all evidence."""
    classes.new_revision(tx, sitting.class_id)
    save(tx, sitting, answers)
    tx.execute(s.scripts.update().filter_by(link=sitting.link).values(handed_in=_now()))
    quizzes.update(tx, sitting.quiz_id)


def set_closed(tx: Connection, quiz_id: str, *, closed: bool) -> None:
    """Close a quiz's links, or open them again. Closing hands in whatever has been begun."""
    classes.new_revision(tx, quizzes.locked(tx, quiz_id, draft=False).class_id)
    quizzes.update(tx, quiz_id, closed=_now() if closed else None)
    if closed:
        tx.execute(s.scripts.update().filter_by(quiz_id=quiz_id, online=True, handed_in=None).values(handed_in=_now()))


def enter(tx: Connection, quiz_id: str, number: int, scripts: Iterable[Script]) -> list[str]:
    """Save scripts that the teacher typed or uploaded, on layout `number`. An empty script deletes the answers.

    Answers that a student gave through their link are never replaced. The ids of those students are returned.
    """
    classes.new_revision(tx, quizzes.locked(tx, quiz_id, draft=False).class_id)
    sittings, handout, refused = sittings_of(tx, quiz_id), quizzes.handouts_of(tx, quiz_id)[number], []
    for script in scripts:
        if (sitting := sittings.get(script.student)) is None:
            raise ConflictError(f"{script.student} is not on this quiz. Add them to the class, then to the quiz.")
        time = (script.time or sitting.handed_in or _now()) if any(script.responses) else None
        on_paper = s.scripts.update().filter_by(link=sitting.link, online=False)
        if not tx.execute(on_paper.values(handout=number, sheet=script.sheet, handed_in=time)).rowcount:
            refused.append(script.student)
            continue
        tx.execute(s.answers.delete().filter_by(quiz_id=quiz_id, student_id=script.student))
        given = zip(script.responses, handout.sheets[script.sheet].options, strict=True)
        answers = {
            place: SavedAnswer(chosen=text)
            if any(option.text == text for option in options)
            else SavedAnswer(written=text)
            for place, (text, options) in enumerate(given)
            if text
        }
        _write(tx, sitting, answers)
    quizzes.update(tx, quiz_id)
    return refused


def clear(tx: Connection, quiz_id: str, student: str) -> None:
    """Delete a student's answers to a quiz, and the hand marks set for them alone, so that they can start again."""
    classes.new_revision(tx, quizzes.locked(tx, quiz_id, draft=False).class_id)
    tx.execute(s.scripts.update().filter_by(quiz_id=quiz_id, student_id=student).values(online=False, handed_in=None))
    for table in (s.answers, s.hand_marks):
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
    """Mark scripts with the quiz's corrected keys and hand marks."""
    marks = hand_marks.read(tx, quiz.class_id, quiz.id)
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

    return SMALL.get(("marks", quiz.revision), mark_layouts)


def results_of(tx: Connection, quiz: StoredQuiz) -> list[MarkedScript]:
    """The marks of everyone who has handed the quiz in, on any layout."""
    return [result for _, results in marked(tx, quiz) for result in results]


def _write(tx: Connection, sitting: Sitting, answers: Mapping[int, SavedAnswer]) -> None:
    about = {"quiz_id": sitting.quiz_id, "student_id": sitting.student_id}
    rows = [{**about, "place": place, **answer._asdict()} for place, answer in answers.items()]
    upsert(tx, s.answers, rows, replacing=SavedAnswer._fields)


def _now() -> datetime:
    return datetime.now().replace(microsecond=0)
