"""Google Forms and Microsoft Forms. Both head a question's column with its title, and ask for names as questions."""

import re
from collections import defaultdict
from collections.abc import Mapping

from misstep.formats.grid import GridRow
from misstep.formats.headers import fold
from misstep.formats.import_log import quoted
from misstep.formats.raw_question import RawQuestion, without_label
from misstep.formats.results.attempts import Answer, Attempt, Sheet, best_marks, full_marks, points
from misstep.formats.results.sheet_results import SheetResults


def read_google(sheet: Sheet) -> SheetResults | None:
    """The log, if each question has a column with its title and `[Score]`."""
    scores = _marked_columns(sheet, r"(.*)\[score\]")
    if not scores:
        return None
    rows, identity = list(sheet.rows()), sheet.identity()
    if "student_id" in identity and sheet.folded[identity["student_id"]] == "username":
        identity["email"] = identity.pop("student_id")
    marks = [{place: row.cells[score].partition("/")[::2] for place, score in scores.items()} for row in rows]
    attempts = _attempts(sheet, rows, marks, identity)
    return sheet.log(
        "Google Forms", (a._replace(time=sheet.cell(a.row, "timestamp")) for a in attempts), identity=identity
    )


def read_microsoft(sheet: Sheet) -> SheetResults | None:
    """The log, if each question has a column with its title and `Points - `."""
    scores = _marked_columns(sheet, r"points\b(.+)")
    if not scores:
        return None
    rows = list(sheet.rows())
    identity = _microsoft_identity(sheet, rows)
    most = {score: best_marks(rows, score, beside=place) for place, score in scores.items()}
    marks = [{place: (row.cells[score], most[score]) for place, score in scores.items()} for row in rows]
    attempts = (
        attempt._replace(
            time=sheet.cell(attempt.row, "completiontime"), order=points(sheet.cell(attempt.row, "id")) or 0
        )
        for attempt in _attempts(sheet, rows, marks, identity)
    )
    return sheet.log("Microsoft Forms", attempts, identity=identity)


def _marked_columns(sheet: Sheet, pattern: str) -> dict[int, int]:
    """The place of each question's marks, by its own. Titles may repeat, so marks go with the nearest such title."""
    titled = defaultdict(list)
    for place, name in enumerate(sheet.folded):
        titled[name].append(place)
    scores = {}
    for place, cell in enumerate(sheet.header):
        if (found := re.fullmatch(pattern, cell, re.IGNORECASE | re.DOTALL)) and fold(found[1]) in titled:
            scores[min((abs(other - place), other) for other in titled[fold(found[1])])[1]] = place
    return scores


def _microsoft_identity(sheet: Sheet, rows: list[GridRow]) -> dict[str, int]:
    """Its ID counts responses, not students. An anonymous form leaves Name empty, and may ask for `Name2`."""
    empty = {place for place in range(len(sheet.header)) if not any(row.cells[place] for row in rows)}
    header = [
        "" if place in empty or name == "id" else "name" if name in ("name1", "name2") else cell
        for place, (cell, name) in enumerate(zip(sheet.header, sheet.folded, strict=True))
    ]
    return sheet.identity(header)


def _attempts(
    sheet: Sheet, rows: list[GridRow], marks: list[dict[int, tuple[str, str]]], identity: Mapping[str, int]
) -> list[Attempt]:
    """`marks` has each row's earned and possible points, by the place of the question."""
    places = [place for place in (marks[0] if marks else ()) if place not in identity.values()]
    marked = [
        place
        for place in places
        if any(points(mark[place][0]) is not None and mark[place][1].strip() != "0" for mark in marks)
    ]
    for place in places:
        if marked and place not in marked:
            sheet.ledger.leave_out(
                f"column {quoted(sheet.header[place])}", "it carries no marks, so is not a question."
            )
    items = {
        place: RawQuestion(stem=without_label(sheet.header[place]), number=number, hidden_options=True)
        for number, place in enumerate(marked or places, 1)
    }
    return [
        Attempt(row, [Answer(item, row.cells[place], full_marks(*mark[place])) for place, item in items.items()])
        for row, mark in zip(rows, marks, strict=True)
    ]
