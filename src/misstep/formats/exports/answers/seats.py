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
            elif len(found := self.find(spellings, listed.group)) == 1:
                students[found[0].id] = replace(found[0], aliases=spellings)
        self.roster = Roster(students.values())

    def find(self, spellings: Iterable[str], group: str) -> list[RosterStudent]:
        """Who the first spelling that anyone has could mean: one student, none, or namesakes."""
        return next(filter(None, (self.roster.find(spelling, group=group) for spelling in spellings if spelling)), [])


def unknown(name: str) -> str:
    """Why a stranger's row is left out."""
    return f"{quoted(name)} was not given this quiz. Correct the name, or give its spelling in a --roster."
