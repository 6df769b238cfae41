"""One id for each student, however many files and spellings they appear under."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from misstep.formats.import_log import quoted
from misstep.formats.results.sheet_results import SheetResults, among
from misstep.formats.roster import Roster, RosterStudent
from misstep.records.history import STUDENTS

_Person = tuple[str, str, str, str]
_NAMED = 30


def identify(logs: Sequence[SheetResults], roster: Roster | None) -> tuple[pl.DataFrame, list[SheetResults]]:
    """`STUDENTS`, and the logs with each person's `id` settled. A name that namesakes share is left out."""
    if roster is None and all(log.people.select(_is_plain()).item() for log in logs):
        people = pl.concat(
            [STUDENTS.to_frame(), *(log.people.select(student="id", name="name", **{"class": "class"}) for log in logs)]
        )
        return _students(people), list(logs)
    listed = roster or Roster([])
    rosters = [listed, _implied(logs, listed)]
    typed: dict[str, str] = {}
    for name in sorted({name for log in logs for name in log.people["name"]}):
        typed.setdefault(" ".join(name.casefold().split()), name)
    settled, rows = [], [(student.id, student.name, student.group) for student in listed.students.values()]
    for log in logs:
        matches = {person: _match(person, rosters) for person in set(log.people.rows())}
        found = _without_namesakes(matches)
        ids = {}
        for person, students in found.items():
            number, name, alias, group = person
            own = number or alias or typed[" ".join(name.casefold().split())]
            ids[person] = students[0].id if len(students) == 1 else "" if students else own
            if ids[person] not in listed.students:
                rows.append(
                    (ids[person], students[0].name if students else own if own != (number or alias) else name, group)
                )
        people = log.people.with_columns(id=pl.Series([ids[person] for person in log.people.rows()], dtype=pl.String))
        log = replace(log, people=people)
        for name in sorted({person[1] for person, students in found.items() if len(students) > 1}):
            shared = (people["id"] == "") & (people["name"] == name)
            log = log.without(among("person", shared), f"several students are called {quoted(name)}. Use their ids.")
        if roster and (
            unknown := sorted({person[1] or own for person, own in ids.items() if own and own not in listed.students})
        ):
            names = ", ".join(map(quoted, unknown[:_NAMED])) + " and others" * (len(unknown) > _NAMED)
            log.ledger.note(
                "", f"not on the roster, and kept under their own names: {names}. Add them or their spellings."
            )
        settled.append(log)
    return _students(pl.DataFrame(rows, STUDENTS, orient="row")), settled


def _is_plain() -> pl.Expr:
    """Whether a file knows people by an id and nothing else, as a log does. Then there is nothing to match."""
    return ((pl.col("id") == pl.col("name")) & (pl.col("alias") == "")).all()


def _students(people: pl.DataFrame) -> pl.DataFrame:
    named = pl.col("name").filter((pl.col("name") != "") & (pl.col("name") != pl.col("student"))).min()
    group = pl.col("class").filter(pl.col("class") != "").min()
    students = people.filter(pl.col("student") != "").group_by("student").agg(named, group).sort("student")
    return students.with_columns(pl.col("name").fill_null(pl.col("student")), pl.col("class").fill_null(""))


def _implied(logs: Sequence[SheetResults], listed: Roster) -> Roster:
    """The students that the files themselves give an id or an address, and that the roster lacks."""
    people = sorted({person for log in logs for person in log.people.rows() if _has_id(person)})
    students: dict[str, RosterStudent] = {}
    owners = {alias.casefold(): number for number, _, alias, _ in people if number and alias}
    for number, name, alias, group in people:
        if len(_match((number, name, alias, group), [listed])) != 1:
            own = number or owners.setdefault(alias.casefold(), alias)
            earlier = students.get(own, RosterStudent(own, name, group))
            students[own] = RosterStudent(own, earlier.name or name, earlier.group, (*earlier.aliases, name, alias))
    return Roster(students.values())


def _has_id(person: _Person) -> bool:
    number, name, alias, _ = person
    return bool(alias) or number not in ("", name)


def _match(person: _Person, rosters: Sequence[Roster]) -> list[RosterStudent]:
    """Ids and addresses come before names. Someone with an id is never lost to a namesake."""
    number, name, alias, group = person
    for roster in rosters:
        for spelling in filter(None, (number, alias, name)):
            found = roster.find(spelling, group=group)
            if len(found) == 1 or (found and not _has_id(person)):
                return found
    return []


def _without_namesakes(matches: dict[_Person, list[RosterStudent]]) -> dict[_Person, list[RosterStudent]]:
    """Two ids in one file are two students, so only an id or an address can make either one the roster's."""
    claims = defaultdict(set)
    for person, students in matches.items():
        if len(students) == 1 and _has_id(person):
            claims[students[0].id].add(person[0] or person[2].casefold())

    def by_name_alone(person: _Person, student: RosterStudent) -> bool:
        known = {spelling.casefold() for spelling in (student.id, *student.aliases) if spelling}
        return _has_id(person) and not known & {person[0].casefold(), person[2].casefold()}

    return {
        person: [one for one in students if len(claims[one.id]) < 2 or not by_name_alone(person, one)]
        for person, students in matches.items()
    }
