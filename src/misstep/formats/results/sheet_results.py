"""The record that every layout of results is read into."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import polars as pl

from misstep.formats.import_log import ImportLog
from misstep.formats.raw_question import RawQuestion

REPLACEMENTS = pl.Schema({"question": pl.UInt32, "text": pl.UInt32, "replacement": pl.String})
"""Each row says what one response to one question should be replaced with. A null means that it is left out."""
Stripping = Literal["tags", "moodle"] | None
"""What a platform has stripped from its text: HTML tags, or those and anything else that Moodle takes for a tag."""


@dataclass(frozen=True, slots=True)
class SheetResults:
    """One sheet's responses. Students, questions and texts are stored apart from the rows, which refer to them.

    `students` has the columns `id`, `name`, `alias` and `class`. Any missing text is "". `rows` has these columns:

    - `row` is the row's number in the file.
    - `student`, `question` and `text` are indices into `students`, `questions` and `texts`.
    - `time` is when the response was given, or null.
    - `right` is present if the platform says whether a response earned full marks.
    - `options` and `hand_mark` are present if the file has those columns.
    - `import_number` is present for stored responses, and counts a class's imports from the earliest.
    """

    layout: str
    import_log: ImportLog
    students: pl.DataFrame
    questions: Sequence[RawQuestion]
    texts: pl.Series
    rows: pl.DataFrame
    header: Sequence[str] = ()
    separator: str = ""
    stripping: Stripping = None
    numbers: pl.DataFrame | None = None
    """The `row` and `text` of each cell that a workbook holds as a number."""
    may_have_lost_zeros: bool = False
    """Whether any cell may once have been a number, as in a CSV file that a spreadsheet saved."""

    def without(self, unwanted: pl.Expr, reason: str) -> "SheetResults":
        """The results without some rows, which are listed on the receipt with the reason."""
        mask = self.rows.select(unwanted.fill_null(False)).to_series()
        if not mask.any():
            return self
        self.import_log.leave_out_rows(self.rows["row"].filter(mask), reason)
        return replace(self, rows=self.rows.filter(~mask))

    def with_replacements(self, replacements: pl.DataFrame, reason: str) -> "SheetResults":
        """The results with some `REPLACEMENTS` made. Rows whose replacement is null are left out for this reason.

        If they also have the column `right`, each applies only to the rows with that mark.
        """
        if replacements.is_empty():
            return self
        texts = pl.concat([self.texts, replacements["replacement"]])
        new_indices = replacements.drop("replacement").with_row_index("new_text", offset=len(self.texts))
        rows = self.rows.join(new_indices, on=replacements.drop("replacement").columns, how="left")
        rows = rows.with_columns(text=pl.coalesce("new_text", "text")).drop("new_text")
        return replace(self, texts=texts.fill_null(""), rows=rows).without(among("text", texts.is_null()), reason)


def among(column: str, chosen: pl.Series | Sequence[bool]) -> pl.Expr:
    """Whether a row's `student`, `question` or `text` is chosen. `chosen` has a flag for each of those, by index."""
    mask = pl.Series(chosen, dtype=pl.Boolean)
    return pl.lit(mask).gather(pl.col(column)) if mask.any() else pl.lit(False)
