"""Which of a handout's students a row is about."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from misstep.formats.import_log import quoted
from misstep.formats.roster import Roster, RosterStudent
from misstep.quizzes.handout import Handout
from misstep.quizzes.marks import Script
from misstep.records import Receipt


@dataclass(frozen=True, slots=True)
class AnswerFile:
    """A file's scripts, by the code of their handout. A script with no response is a student's empty row."""

    scripts: Mapping[str, list[Script]]
    receipt: Receipt


class Seating:
    """A handout's students, found by id or by name."""

    def __init__(self, handout: Handout, roster: Roster | None) -> None:
        self.handout = handout
        self.sheet_of = {seat.student: seat.sheet for seat in handout.seats}
        students = {seat.student: RosterStudent(seat.student, seat.name, seat.group) for seat in handout.seats}
        self.roster = Roster(students.values())
        for listed in roster.students.values() if roster else ():
            spellings = (listed.id, listed.name, *listed.aliases)
            if not handout.seats:
                students[listed.id] = listed
            elif len(matches := self.find(spellings, listed.group)) == 1:
                students[matches[0].id] = replace(matches[0], aliases=spellings)
        self.roster = Roster(students.values())

    def find(self, spellings: Iterable[str], group: str) -> list[RosterStudent]:
        """The students who match the first spelling that matches anyone. There are several if they are namesakes."""
        return next(filter(None, (self.roster.find(spelling, group=group) for spelling in spellings if spelling)), [])


def not_on_quiz(name: str) -> str:
    """The reason for leaving out the row of a student who has no sheet."""
    return f"{quoted(name)} was not given this quiz. Correct the name, or give its spelling in a --roster."
