"""Gathers what was left out of a file, and why, for its receipt."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import polars as pl

from misstep.records import Notice, Receipt

ROWS_NAMED = 50
"""A notice names this many rows, and counts the rest."""


def quoted(text: str) -> str:
    """Enough of a user's text, on one line, to find it by."""
    text = " ".join(text.split())
    return f'"{text}"' if len(text) <= 60 else f'"{text[:57]}..."'


class ImportLog:
    """One file's notices. Rows that share a reason share a notice."""

    def __init__(self, file: str) -> None:
        self.file = file
        self._rows: dict[str, set[int]] = defaultdict(set)
        self._counts: Counter[str] = Counter()
        self._left_out: list[Notice] = []
        self._notes: list[Notice] = []

    def place(self, where: str) -> str:
        """A place in the file, such as `row 3`, with the file's name."""
        return f"{self.file}, {where}" if where else self.file

    def leave_out(self, where: str, reason: str) -> None:
        """Lists something that is not a row, such as a bank's question."""
        self._left_out.append(Notice(self.place(where), reason))

    def leave_out_part(self, name: str, reason: str) -> None:
        """Lists another sheet of the same file, by its full name."""
        self._left_out.append(Notice(name, reason))

    def leave_out_rows(self, rows: Iterable[int], reason: str) -> None:
        """Lists rows. A row comes once for each of its responses that the reason applies to."""
        numbers = rows if isinstance(rows, pl.Series) else pl.Series(list(rows), dtype=pl.UInt32)
        if len(numbers):
            self._rows[reason].update(numbers.unique().bottom_k(ROWS_NAMED + 1))
            self._counts[reason] += len(numbers)

    def note(self, where: str, reason: str) -> None:
        """Says something about what was read."""
        self._notes.append(Notice(self.place(where), reason))

    def receipt(self, layout: str, *, students: int = 0, questions: int = 0, responses: int = 0) -> Receipt:
        """The finished account."""
        rows = [Notice(self._places(reason), reason, self._counts[reason]) for reason in sorted(self._rows)]
        notes = tuple(dict.fromkeys(self._notes))
        return Receipt(self.file, layout, students, questions, responses, (*self._left_out, *rows), notes)

    def _places(self, reason: str) -> str:
        rows = sorted(self._rows[reason])
        named = ", ".join(map(str, rows[:ROWS_NAMED])) + (" and others" if len(rows) > ROWS_NAMED else "")
        return self.place(f"row{'s' * (len(rows) > 1)} {named}")
