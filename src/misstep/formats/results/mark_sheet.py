"""A teacher's own sheet: a row for each student, a column for each question, and a row for the key."""

import re
from collections.abc import Mapping, Sequence

from misstep.formats.grid import GridRow
from misstep.formats.headers import STUDENT_ROLES, fold
from misstep.formats.import_log import quoted
from misstep.formats.raw_question import RawQuestion, quiz_keyed, without_label
from misstep.formats.results.attempts import Answer, Attempt, Sheet, full_marks
from misstep.formats.results.sheet_results import SheetResults

_LABELLED_ROWS = {
    "key": r"(the)?(answerkey|key|keys|(correct|right|model)?answers?|correct|markscheme|solutions?)",
    "stem": r"(questions?|questiontext|stem)",
    "concept": r"(topics?|concepts?|skills?)",
    "summary": r"(class|overall)?(totals?|average|mean|median|max(imum)?(marks?)?|outof"
    r"|marks(available)?|points|(number|no)correct)",
}
_NUMBERED = re.compile(r"(?:q|qu|qn|question|item|problem|#)?\s*\.?\s*(\d{1,3})\s*(\(?[a-z]\)?)?[.):]?", re.IGNORECASE)
_MATHEMATICAL = re.compile(r"[\w)²³%]\s*[+×÷*=<>^]\s*[-−(\w]|\d\s*[-−–/x:]\s*[-−(\d]|\\\(|[√¼-¾]|^\D*\d.*\?$")
_NOT_A_QUESTION = re.compile(r"(total|score|marks?|grade|percent(age)?|comments?|remarks?|notes?|feedback)(outof)?\d*|")
_ABSENT = ("abs", "absent", "-", "–", "—", "n/a", "blank")


def read(sheet: Sheet) -> SheetResults | None:
    """The log, if the sheet has a key row, or has names and columns that are plainly questions."""
    identity = sheet.identity()
    named = bool(identity.keys() & set(STUDENT_ROLES))
    plain = [
        place for place, cell in enumerate(sheet.header) if _NUMBERED.fullmatch(cell) or _MATHEMATICAL.search(cell)
    ]
    if "question" in sheet.table.roles and sheet.table.roles["question"] != 0:
        return None
    if not named:  # the corner cell is often blank
        first = next(
            (place for place in range(len(sheet.header)) if place not in plain and _has_key_row(sheet, place)), None
        )
        if first is None or not plain:
            return None
        identity["name"] = first
    rows = list(sheet.rows())
    above = [
        row._replace(cells=row.cells + [""] * len(sheet.header))
        for row in sheet.table.grid.top
        if row.number < sheet.table.header_row
    ]
    labelled = {kind: [row for row in (*above, *rows) if _label(row, identity) == kind] for kind in _LABELLED_ROWS}
    if not (labelled["key"] or plain):
        return None
    items = _items(sheet, identity, labelled, plain)
    if not items:
        return None
    sheet.ledger.leave_out_rows((row.number for row in labelled["summary"]), "a summary, not a student.")

    def attempt(row: GridRow) -> Attempt:
        earned, _, possible = sheet.cell(row, "score").partition(" / ")  # a form's linked sheet has only the total
        texts = {place: "" if row.cells[place].casefold() in _ABSENT else row.cells[place] for place in items}
        answers = [Answer(item, texts[place], full_marks(earned, possible) or None) for place, item in items.items()]
        return Attempt(row, answers, sheet.table.cell(row, "time"))

    students = (row for row in rows if not _label(row, identity))
    return sheet.log("mark sheet", map(attempt, students), identity=identity)


def _has_key_row(sheet: Sheet, place: int) -> bool:
    rows = sheet.table.rows() if place < 3 and len(sheet.header) > 2 else []
    return any(_label(row, {"name": place}) == "key" for row in rows)


def _label(row: GridRow, identity: Mapping[str, int]) -> str:
    """The kind of a row that is not a student's. A student whose surname is Key has another name or an id too."""
    label = fold("".join(dict.fromkeys(row.cells[place] for role, place in identity.items() if role != "class")))
    return next((kind for kind, pattern in _LABELLED_ROWS.items() if re.fullmatch(pattern, label)), "")


def _items(
    sheet: Sheet, identity: Mapping[str, int], labelled: Mapping[str, Sequence[GridRow]], plain: Sequence[int]
) -> dict[int, RawQuestion]:
    def cells(kind: str, place: int) -> list[str]:
        return sorted({row.cells[place] for row in labelled[kind]} - {""})

    places = []
    for place, cell in enumerate(sheet.header):
        if place in identity.values() or place == sheet.table.roles.get("time"):
            continue
        words = len(cell.split())
        keyed = cells("key", place) and (words != 1 or not plain or cells("stem", place) or any(map(str.isdigit, cell)))
        wordy = not labelled["key"] and words > 2
        if (place in plain or keyed or wordy) and not (cell and _NOT_A_QUESTION.fullmatch(fold(cell))):
            places.append(place)
        elif cell:
            sheet.ledger.note(f"column {quoted(cell)}", "not read, since it does not seem to be a question.")
    quiz = quiz_keyed(key for place in places for key in cells("key", place))
    labels = [_NUMBERED.fullmatch(sheet.header[place]) for place in places]
    counted = all(label and not label[2] for label in labels) and len({label[1] for label in labels if label}) == len(
        labels
    )
    items = {}
    for number, (place, label) in enumerate(zip(places, labels, strict=True), 1):
        keys = cells("key", place)
        items[place] = RawQuestion(
            stem=max(cells("stem", place), default="" if label else without_label(sheet.header[place])),
            key=max(keys, default=""),
            concept=max(cells("concept", place), default=""),
            quiz=quiz,
            number=int(label[1]) if label and counted else number,
            hidden_options="timestamp" in sheet.folded,
            fault="the key rows disagree. Put each version on a sheet of its own." * (len(keys) > 1),
        )
    return items
