"""Gives each student one id, however many files and spellings they appear under."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import polars as pl

from misstep.formats.import_log import quoted
from misstep.formats.results.sheet_results import SheetResults, among
from misstep.formats.results.student_columns import identities
from misstep.formats.roster import Roster
from misstep.formats.student_index import Appearance, StudentIndex
from misstep.formats.student_matcher import MatchDoubt, StudentMatch, match_sheet
from misstep.records.history import STUDENTS

RENUMBERED = "its ids do not agree with its names, as happens when a list is sorted, so the names were used."
_MAX_NAMES_LISTED = 30


def match_students(
    all_results: Sequence[SheetResults], roster: Roster | None
) -> tuple[pl.DataFrame, list[SheetResults]]:
    """A frame of `STUDENTS`, and the results with each student's final `id`.

    A row is left out if all it gives is a name that several students share. Any other doubt gets a note.
    """
    if roster is None and all(map(_has_only_ids, all_results)):
        frames = [results.students.select(pl.col("id").alias("student"), "name", "class") for results in all_results]
        return _one_row_each(pl.concat([STUDENTS.to_frame(), *frames])), list(all_results)
    listed = roster.students if roster else {}
    index = StudentIndex({student.id: [Appearance.listed(student)] for student in listed.values()})
    student_rows = [(student.id, student.name, student.group) for student in listed.values()]
    in_sheets, matched_results = [*map(appearances_in, all_results)], list(all_results)
    for sheet in matching_order(in_sheets):
        matches = match_sheet(index, filter(None, in_sheets[sheet]))
        for appearance, match in matches.items():
            if match.student not in listed:
                student_rows.append((match.student, index.name_of(match.student), appearance.group))
        matched_results[sheet] = _with_matches(all_results[sheet], in_sheets[sheet], matches)
        _note_doubts(all_results[sheet], matches)
        if roster:
            _note_unlisted(all_results[sheet], matches, roster)
    return _one_row_each(pl.DataFrame(student_rows, STUDENTS, orient="row")), matched_results


def appearances_in(results: SheetResults) -> list[Appearance | None]:
    """How each row of `results.students` names its student, or None if it does not."""
    return [
        Appearance(results.layout, row.id, row.name, (row.alias,) if row.alias else (), row.group)
        if row.is_named
        else None
        for row in identities(results.students)
    ]


def matching_order(in_sheets: Sequence[Sequence[Appearance | None]]) -> list[int]:
    """The sheets' indices, ordered by content. Those with ids come first, so that a bare name finds its id."""

    def order(sheet: int) -> tuple[bool, bool, list[Appearance]]:
        rows = sorted(set(filter(None, in_sheets[sheet])))
        return not any(row.own_id for row in rows), not any(row.aliases for row in rows), rows

    return sorted(range(len(in_sheets)), key=order)


def _has_only_ids(results: SheetResults) -> bool:
    """Whether a sheet gives each student an id and nothing else, as a platform's log does. It needs no matching."""
    return bool(results.students.select(((pl.col("id") == pl.col("name")) & (pl.col("alias") == "")).all()).item())


def _with_matches(
    results: SheetResults, rows: Sequence[Appearance | None], matches: Mapping[Appearance, StudentMatch]
) -> SheetResults:
    ids = pl.Series([matches[row].student if row else "" for row in rows], dtype=pl.String)
    results = replace(results, students=results.students.with_columns(id=ids))
    for appearance in sorted(row for row, match in matches.items() if not match.student):
        reason = f"several students are called {quoted(appearance.label)}. Use their ids."
        results = results.without(among("student", [row == appearance for row in rows]), reason)
    return results


def _note_doubts(results: SheetResults, matches: Mapping[Appearance, StudentMatch]) -> None:
    if any(match.remembered != appearance for appearance, match in matches.items()):
        results.import_log.note("", RENUMBERED)
    doubted: dict[tuple[MatchDoubt, bool], set[str]] = defaultdict(set)
    for appearance, match in matches.items():
        if match.doubt and match.student:
            doubted[match.doubt, match.is_new].add(appearance.label)
    for (doubt, is_new), names in doubted.items():
        outcome = "They were kept apart. To join them," if is_new else "They were joined. To keep them apart,"
        each = "each of " if len(names) > 1 else ""
        note = f"{each}{_listed(names)} {doubt.value} {outcome} correct the file or the roster."
        results.import_log.note("", note)


def _note_unlisted(results: SheetResults, matches: Mapping[Appearance, StudentMatch], roster: Roster) -> None:
    if unlisted := {
        row.label for row, match in matches.items() if match.student and match.student not in roster.students
    }:
        note = f"not on the roster, and kept under their own names: {_listed(unlisted)}. Add them or their spellings."
        results.import_log.note("", note)


def _listed(names: set[str]) -> str:
    first_names = ", ".join(map(quoted, sorted(names)[:_MAX_NAMES_LISTED]))
    return f"{first_names} and others" if len(names) > _MAX_NAMES_LISTED else first_names


def _one_row_each(rows: pl.DataFrame) -> pl.DataFrame:
    """One row for each student, sorted by id. Of several names or classes, the first in sorted order is kept."""
    name = pl.col("name").filter((pl.col("name") != "") & (pl.col("name") != pl.col("student"))).min()
    group = pl.col("class").filter(pl.col("class") != "").min()
    students = rows.filter(pl.col("student") != "").group_by("student").agg(name, group).sort("student")
    return students.with_columns(pl.col("name").fill_null(pl.col("student")), pl.col("class").fill_null(""))
