"""Moodle's Responses report."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence

from misstep.formats.grid import GridRow
from misstep.formats.raw_question import RawQuestion
from misstep.formats.results.attempts import Answer, Attempt, Sheet, full_marks
from misstep.formats.results.sheet_results import SheetResults
from misstep.formats.results.stripped_markup import DAMAGED, looks_damaged, without_italics

_NO_ANSWER = "-"


def read(sheet: Sheet) -> SheetResults | None:
    """The log, if the sheet has numbered responses and Moodle's own columns."""
    slots = [int(found[1]) for name in sheet.folded if (found := re.fullmatch(r"response(\d{1,4})", name))]
    grade = next((place for place, name in enumerate(sheet.folded) if re.fullmatch(r"grade\d+", name)), None)
    if not slots or (grade is None and sheet.place("state", "status") is None):
        return None
    rows = list(sheet.rows())
    columns = [_column(sheet, rows, slot) for slot in slots]

    def attempt(row: GridRow, cells: Sequence[tuple[RawQuestion, str]]) -> Attempt:
        perfect = grade is not None and full_marks(row.cells[grade], sheet.header[grade].rpartition("/")[2].strip())
        state = sheet.cell(row, "state", "status")
        return Attempt(
            row,
            [Answer(item, text, perfect or None) for item, text in cells],
            time=sheet.cell(row, "completed"),
            unusable="" if state.casefold() in ("", "finished", "submitted") else "the attempt was not finished.",
        )

    return sheet.log("Moodle", map(attempt, rows, zip(*columns, strict=True)), flattening="moodle")


def _column(sheet: Sheet, rows: Sequence[GridRow], slot: int) -> list[tuple[RawQuestion, str]]:
    """Each row's question and response in one slot. With random slots, the question differs from row to row."""
    cells = [[sheet.cell(row, f"{name}{slot}") for name in ("question", "rightanswer", "response")] for row in rows]
    cells = [["" if cell == _NO_ANSWER else without_italics(cell) for cell in three] for three in cells]
    seen = defaultdict(list)
    for place, (question, key, response) in enumerate(cells):
        stem, options = _split(question, key)
        seen[stem, key].append((place, options, response))
    items = {}
    for (stem, key), shown in seen.items():
        lists, responses = [options for _, options, _ in shown], {response for _, _, response in shown if response}
        for (place, _, _), item in zip(shown, _items(stem, key, lists, responses), strict=True):
            items[place] = item if stem else item._replace(number=slot)
    return [(items[place], response) for place, (_, _, response) in enumerate(cells)]


def _split(cell: str, key: str) -> tuple[str, str]:
    """A question's stem and its list of options, which follows a colon. Either may hold colons of its own."""
    if found := re.search(r"(?:\s\s|\n):(?: |$)", cell):
        return cell[: found.start()].strip(), cell[found.end() :]
    first, separator, _ = cell.partition("; ")
    colons = [found.start() for found in re.finditer(r"(?<! ): ", first)] if separator else []
    for colon in reversed(colons):
        if not key or _holds(cell[colon + 2 :], key):
            return cell[:colon], cell[colon + 2 :]
    return cell, ""


def _holds(options: str, answer: str) -> bool:
    return f"; {answer}; " in f"; {options}; "


def _items(stem: str, key: str, lists: Sequence[str], responses: set[str]) -> list[RawQuestion]:
    """The item that each list of options stands for. Every attempt shuffles them anew."""
    compound = sorted(answer for answer in {key, *responses} if "; " in answer)
    options = [_options(listed, compound) for listed in lists]
    texts = {stem, key, *(responses if any(lists) else ()), *(option for listed in options for option in listed)}
    cut = any("<" in text or ">" in text for text in texts) and len(set(options)) > 1
    fault = ""
    if cut or any(map(looks_damaged, texts)) or any(_lost_something(listed) for listed in options):
        fault = DAMAGED
    elif key and any(listed and not _holds(listed, key) for listed in lists):
        fault = "it has several right answers." if "; " in key else DAMAGED
    if fault:
        return [RawQuestion(stem=stem, key=key, fault=fault)] * len(lists)
    return [RawQuestion(stem=stem, key=key, options=listed) for listed in options]


def _options(listed: str, compound: Sequence[str]) -> tuple[str, ...]:
    """Options may hold the separator, so those that are known whole are taken out first."""
    pieces = Counter(piece.strip() for piece in re.split(r";(?: |$)", listed) if listed)
    whole = []
    for answer in compound:
        if _holds(listed, answer) and (parts := Counter(answer.split("; "))) <= pieces:
            pieces -= parts
            whole.append(answer)
    return tuple(sorted([*whole, *pieces.elements()]))


def _lost_something(options: Sequence[str]) -> bool:
    """Two options that read the same, or `a>c` beside a bare `a` that was once `a<c`."""
    texts = [option for option in options if option]
    stubs = {text.partition(">")[0] for text in texts if re.search(r"\S>\S", text)}
    return len(set(texts)) < len(texts) or bool(stubs & set(texts))
