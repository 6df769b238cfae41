"""What every layout of results is read into."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import polars as pl

from misstep.formats.import_log import ImportLog
from misstep.formats.raw_question import RawQuestion

MEANINGS = pl.Schema({"item": pl.UInt32, "text": pl.UInt32, "meant": pl.String})
Flattening = Literal["tags", "moodle"] | None
"""What a platform has removed from its text: HTML tags, or those and whatever else Moodle takes for one."""
BLANK = "blank, which is no evidence."


@dataclass(frozen=True, slots=True)
class SheetResults:
    """One sheet's responses, with each person, item and text held once.

    `rows` has the file's `row`; `person`, `item` and `text`, which are places in `people`, `items` and `texts`; and
    `time`. It has `right` where the platform says whether a response got full marks, `options` where the file counts
    them, and `hand_mark` where it has that column. Missing text is "".
    """

    layout: str
    ledger: ImportLog
    people: pl.DataFrame
    items: Sequence[RawQuestion]
    texts: pl.Series
    rows: pl.DataFrame
    header: Sequence[str] = ()
    separator: str = ""
    flattening: Flattening = None

    def without(self, unwanted: pl.Expr, reason: str) -> "SheetResults":
        """The log less some rows, which go on its receipt."""
        mask = self.rows.select(unwanted.fill_null(False)).to_series()
        if not mask.any():
            return self
        self.ledger.leave_out_rows(self.rows["row"].filter(mask), reason)
        return replace(self, rows=self.rows.filter(~mask))

    def retold(self, meanings: pl.DataFrame, reason: str) -> "SheetResults":
        """The log with the `MEANINGS` of some responses to some items. Where one is null, rows are left out."""
        if meanings.is_empty():
            return self
        meanings = meanings.with_row_index("new", len(self.texts))
        rows = self.rows.join(meanings.drop("meant"), on=["item", "text"], how="left")
        texts = pl.concat([self.texts, meanings["meant"]])
        log = replace(
            self, texts=texts.fill_null(""), rows=rows.with_columns(text=pl.coalesce("new", "text")).drop("new")
        )
        return log.without(among("text", texts.is_null()), reason)


def among(column: str, chosen: pl.Series | Sequence[bool]) -> pl.Expr:
    """Whether a row's person, item or text is one of those for which `chosen` is true."""
    mask = pl.Series(chosen, dtype=pl.Boolean)
    return pl.lit(mask).gather(pl.col(column)) if mask.any() else pl.lit(False)
