"""Records what was left out of a file and why, for the file's receipt."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import polars as pl

from misstep.formats.sources import is_utf_8
from misstep.records import Notice, Receipt

MAX_ROWS_NAMED = 50
"""A notice names this many rows, and counts the rest."""


def quoted(text: str) -> str:
    """A user's text for a message: in quotation marks, on one line, and cut to 60 characters."""
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


class ImportLog:
    """The notices about one file. Rows that are left out for the same reason share one notice.

    In its methods, `where` is a place within the file, such as `row 3`, or "" for the whole file.
    """

    def __init__(self, file: str) -> None:
        self.file = file
        self._rows: dict[str, set[int]] = defaultdict(set)
        self._counts: Counter[str] = Counter()
        self._left_out: list[Notice] = []
        self._notes: list[Notice] = []

    def place(self, where: str) -> str:
        """The file's name, followed by a place within it."""
        return f"{self.file}, {where}" if where else self.file

    def leave_out(self, where: str, reason: str) -> None:
        """Records that something other than a row, such as a bank's question, was left out."""
        self._left_out.append(Notice(self.place(where), reason))

    def leave_out_sheet(self, name: str, reason: str) -> None:
        """Records that another sheet of the same file was left out. `name` includes the file's name."""
        self._left_out.append(Notice(name, reason))

    def leave_out_rows(self, rows: Iterable[int], reason: str) -> None:
        """Records that rows were left out. Give a row once for each of its responses that the reason applies to."""
        numbers = rows if isinstance(rows, pl.Series) else pl.Series(list(rows), dtype=pl.UInt32)
        if len(numbers):
            self._rows[reason].update(numbers.unique().bottom_k(MAX_ROWS_NAMED + 1))
            self._counts[reason] += len(numbers)

    def note(self, where: str, reason: str) -> None:
        """Records something that the user should know, although nothing was left out."""
        self._notes.append(Notice(self.place(where), reason))

    def note_encoding(self, encoding: str) -> None:
        """Records any encoding but UTF-8, since the others are guessed."""
        if not is_utf_8(encoding):
            advice = "If letters or signs look wrong, save it as UTF-8, or name its --encoding."
            self.note("", f"its text was read as {encoding}. {advice}")

    def receipt(self, layout: str, *, students: int = 0, questions: int = 0, responses: int = 0) -> Receipt:
        """The file's receipt, with these counts and all the notices so far."""
        rows = [Notice(self._places(reason), reason, self._counts[reason]) for reason in sorted(self._rows)]
        notes = tuple(dict.fromkeys(self._notes))
        return Receipt(self.file, layout, students, questions, responses, (*self._left_out, *rows), notes)

    def _places(self, reason: str) -> str:
        rows = sorted(self._rows[reason])
        named = ", ".join(map(str, rows[:MAX_ROWS_NAMED])) + (" and others" if len(rows) > MAX_ROWS_NAMED else "")
        return self.place(f"rows {named}" if len(rows) > 1 else f"row {named}")
