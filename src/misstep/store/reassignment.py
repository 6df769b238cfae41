"""Moving stored rows and seats from one student to another. The caller has given the class a new revision."""

from collections.abc import Callable, Collection
from dataclasses import replace

from sqlalchemy import Connection, Table, select

from misstep.formats.roster import RosterStudent
from misstep.quizzes.handout import Seat
from misstep.store import quizzes
from misstep.store import schema as s
from misstep.store.database import upsert

_ABOUT_A_SITTING = [table for table in s.metadata.sorted_tables if {"quiz_id", "student_id"} <= set(table.c.keys())]
"""The tables with rows about one student at one quiz. Each comes after those that it refers to."""


def move_everything(tx: Connection, class_id: str, giver: str, taker: RosterStudent) -> None:
    """Give all that one student has to another, and delete the first. The taker's sitting stays if both have one."""
    taken = set(quizzes_given_to(tx, class_id, taker.id))
    for quiz_id in quizzes_given_to(tx, class_id, giver):
        if quiz_id in taken:
            drop_sitting(tx, quiz_id, giver, taker)
        else:
            move_sitting(tx, quiz_id, giver, taker)
    for table in (s.appearances, s.responses, s.hand_marks):
        tx.execute(table.update().filter_by(class_id=class_id, student_id=giver).values(student_id=taker.id))
    upsert(tx, s.rejections, _copies(tx, s.rejections, taker.id, class_id=class_id, student_id=giver))
    tx.execute(s.students.delete().filter_by(class_id=class_id, id=giver))


def move_appearances(tx: Connection, class_id: str, numbers: Collection[int], giver: str, taker: str) -> None:
    """Move some appearances with their responses. Hand marks are copied, since each holds only for its response."""
    for table, number in ((s.appearances, s.appearances.c.number), (s.responses, s.responses.c.appearance)):
        chosen = table.update().filter_by(class_id=class_id, student_id=giver).where(number.in_(numbers))
        tx.execute(chosen.values(student_id=taker))
    marks = _copies(tx, s.hand_marks, taker, class_id=class_id, student_id=giver, quiz_id=None)
    upsert(tx, s.hand_marks, [{name: value for name, value in mark.items() if name != "id"} for mark in marks])


def move_sitting(tx: Connection, quiz_id: str, giver: str, taker: RosterStudent) -> None:
    """Give a student's link, sheet and answers to another, in place of any that the other has."""
    copies = [_copies(tx, table, taker.id, quiz_id=quiz_id, student_id=giver) for table in _ABOUT_A_SITTING]
    for student in (giver, taker.id):
        _delete_sitting(tx, quiz_id, student)
    for table, rows in zip(_ABOUT_A_SITTING, copies, strict=True):
        upsert(tx, table, rows)
    _join_seats(tx, quiz_id, [giver, taker.id], taker)


def drop_sitting(tx: Connection, quiz_id: str, giver: str, taker: RosterStudent) -> None:
    """Delete the link and answers of a student who is being merged into one who has their own."""
    _delete_sitting(tx, quiz_id, giver)
    _join_seats(tx, quiz_id, [taker.id, giver], taker)


def relabel_seats(tx: Connection, class_id: str, students: Collection[RosterStudent]) -> None:
    """Put these students' present names and groups on their seats in every stored layout."""
    by_id = {student.id: student for student in students}
    for quiz in quizzes.listed(tx, class_id) if students else ():
        _change_seats(tx, quiz.id, lambda seats: tuple(_seat_of(by_id.get(seat.student), seat) for seat in seats))


def forget_merged_papers(tx: Connection, class_id: str, student: str) -> None:
    """Stop reading the papers that a student took over in a merge. After a split, they may be another child's."""

    def forgotten(seats: tuple[Seat, ...]) -> tuple[Seat, ...]:
        return tuple(replace(seat, merged_papers=()) if seat.student == student else seat for seat in seats)

    for quiz_id in quizzes_given_to(tx, class_id, student):
        _change_seats(tx, quiz_id, forgotten)


def quizzes_given_to(tx: Connection, class_id: str, student: str) -> list[str]:
    return list(tx.scalars(select(s.scripts.c.quiz_id).filter_by(class_id=class_id, student_id=student)))


def _copies(tx: Connection, table: Table, taker: str, **only: str | None) -> list[dict[str, object]]:
    """Some of a table's rows, as they would be if they were the taker's. This waits for answers being saved."""
    rows = tx.execute(select(table).filter_by(**only).order_by(*table.primary_key).with_for_update())
    return [{**row, "student_id": taker} for row in rows.mappings()]


def _delete_sitting(tx: Connection, quiz_id: str, student: str) -> None:
    for table in reversed(_ABOUT_A_SITTING):
        tx.execute(table.delete().filter_by(quiz_id=quiz_id, student_id=student))


def _join_seats(tx: Connection, quiz_id: str, preferred: list[str], taker: RosterStudent) -> None:
    """In each layout, give the taker the seat of the first of two students who has one, and remove the other seat.

    The student may have written on either paper, so the seat that stays takes over the other's.
    """

    def joined(seats: tuple[Seat, ...]) -> tuple[Seat, ...]:
        theirs = [seat for student in preferred for seat in seats if seat.student == student]
        if not theirs:
            return seats
        _, *others = (paper for seat in theirs for paper in seat.papers)
        printed = tuple((sheet, paper) for sheet, paper in others if paper)
        kept = replace(_seat_of(taker, theirs[0]), merged_papers=printed)
        return tuple(kept if seat is theirs[0] else seat for seat in seats if seat not in theirs[1:])

    _change_seats(tx, quiz_id, joined)


def _seat_of(student: RosterStudent | None, seat: Seat) -> Seat:
    return replace(seat, student=student.id, name=student.name, group=student.group) if student else seat


def _change_seats(tx: Connection, quiz_id: str, change: Callable[[tuple[Seat, ...]], tuple[Seat, ...]]) -> None:
    for handout in quizzes.handouts_of(tx, quiz_id).values():
        if (seats := change(handout.seats)) != handout.seats:
            quizzes.write_layout(tx, quiz_id, replace(handout, seats=seats))
    quizzes.update(tx, quiz_id)
