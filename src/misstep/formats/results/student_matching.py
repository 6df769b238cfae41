"""Gives each student one id, however many files and spellings they appear under."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from misstep.formats.import_log import quoted
from misstep.formats.results.sheet_results import SheetResults, among
from misstep.formats.results.student_columns import Identity, identities
from misstep.formats.roster import Roster, RosterStudent
from misstep.records.history import STUDENTS

_MAX_NAMES_LISTED = 30


def match_students(
    all_results: Sequence[SheetResults], roster: Roster | None
) -> tuple[pl.DataFrame, list[SheetResults]]:
    """A frame of `STUDENTS`, and the results with each student's final `id`.

    A row is left out if all it gives is a name that several students share.
    """
    if roster is None and all(map(_has_only_ids, all_results)):
        frames = [results.students.select(pl.col("id").alias("student"), "name", "class") for results in all_results]
        return _one_row_each(pl.concat([STUDENTS.to_frame(), *frames])), list(all_results)
    listed = roster or Roster([])
    rosters = [listed, _roster_from_results(all_results, listed)]
    spellings: dict[str, str] = {}
    for name in sorted({name for results in all_results for name in results.students["name"]}):
        spellings.setdefault(_name_key(name), name)
    student_rows = [(student.id, student.name, student.group) for student in listed.students.values()]
    matched_results = []
    for results in all_results:
        in_file = identities(results.students)
        matches = _without_namesakes({identity: _find(identity, rosters) for identity in set(in_file)})
        ids = {}
        for identity, candidates in matches.items():
            id_, name = _id_and_name(identity, candidates, spellings)
            ids[identity] = id_
            if id_ not in listed.students:
                student_rows.append((id_, name, identity.group))
        students = results.students.with_columns(id=pl.Series([ids[identity] for identity in in_file], dtype=pl.String))
        results = replace(results, students=students)
        for name in sorted({identity.name for identity, candidates in matches.items() if len(candidates) > 1}):
            is_ambiguous = (students["id"] == "") & (students["name"] == name)
            reason = f"several students are called {quoted(name)}. Use their ids."
            results = results.without(among("student", is_ambiguous), reason)
        if roster:
            _note_unlisted(results, ids, roster)
        matched_results.append(results)
    return _one_row_each(pl.DataFrame(student_rows, STUDENTS, orient="row")), matched_results


def _has_only_ids(results: SheetResults) -> bool:
    """Whether a sheet gives each student an id and nothing else, as a platform's log does. It needs no matching."""
    return bool(results.students.select(((pl.col("id") == pl.col("name")) & (pl.col("alias") == "")).all()).item())


def _name_key(name: str) -> str:
    return " ".join(name.casefold().split())


def _id_and_name(
    identity: Identity, candidates: Sequence[RosterStudent], spellings: Mapping[str, str]
) -> tuple[str, str]:
    """The id and the name that a student gets in the history. The id is "" if they could be any of several."""
    if candidates:
        return candidates[0].id if len(candidates) == 1 else "", candidates[0].name
    if own_id := identity.id or identity.alias:
        return own_id, identity.name
    name = spellings[_name_key(identity.name)]
    return name, name


def _note_unlisted(results: SheetResults, ids: Mapping[Identity, str], roster: Roster) -> None:
    unlisted = sorted({identity.name or id_ for identity, id_ in ids.items() if id_ and id_ not in roster.students})
    if unlisted:
        names = ", ".join(map(quoted, unlisted[:_MAX_NAMES_LISTED]))
        if len(unlisted) > _MAX_NAMES_LISTED:
            names += " and others"
        note = f"not on the roster, and kept under their own names: {names}. Add them or their spellings."
        results.import_log.note("", note)


def _one_row_each(rows: pl.DataFrame) -> pl.DataFrame:
    """One row for each student, sorted by id. Of several names or classes, the first in sorted order is kept."""
    name = pl.col("name").filter((pl.col("name") != "") & (pl.col("name") != pl.col("student"))).min()
    group = pl.col("class").filter(pl.col("class") != "").min()
    students = rows.filter(pl.col("student") != "").group_by("student").agg(name, group).sort("student")
    return students.with_columns(pl.col("name").fill_null(pl.col("student")), pl.col("class").fill_null(""))


def _roster_from_results(all_results: Sequence[SheetResults], listed: Roster) -> Roster:
    """The students who are not on the roster, but who have an id or an email address in the results."""
    with_ids = sorted(
        {identity for results in all_results for identity in identities(results.students) if identity.has_id}
    )
    ids_by_alias = {identity.alias.casefold(): identity.id for identity in with_ids if identity.id and identity.alias}
    students: dict[str, RosterStudent] = {}
    for identity in with_ids:
        if len(_find(identity, [listed])) == 1:
            continue
        id_ = identity.id or ids_by_alias.setdefault(identity.alias.casefold(), identity.alias)
        earlier = students.get(id_, RosterStudent(id_, identity.name, identity.group))
        aliases = (*earlier.aliases, identity.name, identity.alias)
        students[id_] = replace(earlier, name=earlier.name or identity.name, aliases=aliases)
    return Roster(students.values())


def _find(identity: Identity, rosters: Sequence[Roster]) -> list[RosterStudent]:
    """The students that an identity could be. Its id and its alias are looked up before its name.

    An identity with an id of its own is never matched to several students, so it is never left out as ambiguous.
    """
    for roster in rosters:
        for spelling in filter(None, (identity.id, identity.alias, identity.name)):
            candidates = roster.find(spelling, group=identity.group)
            if len(candidates) == 1 or (candidates and not identity.has_id):
                return candidates
    return []


def _without_namesakes(matches: dict[Identity, list[RosterStudent]]) -> dict[Identity, list[RosterStudent]]:
    """Drops the matches by name alone, wherever two ids in one file have matched the same student.

    Two ids in one file are two students, so only an id or an email address can show which is the one on the roster.
    """
    ids_matched_to = defaultdict(set)
    for identity, candidates in matches.items():
        if len(candidates) == 1 and identity.has_id:
            ids_matched_to[candidates[0].id].add(identity.id or identity.alias.casefold())

    def may_be_namesake(identity: Identity, student: RosterStudent) -> bool:
        if len(ids_matched_to[student.id]) < 2 or not identity.has_id:
            return False
        known = {spelling.casefold() for spelling in (student.id, *student.aliases) if spelling}
        return known.isdisjoint({identity.id.casefold(), identity.alias.casefold()})

    return {
        identity: [student for student in candidates if not may_be_namesake(identity, student)]
        for identity, candidates in matches.items()
    }
