"""Notices that a file may be a corrected copy of one that a class already has."""

from dataclasses import dataclass

import polars as pl

from misstep.records import Question
from misstep.store.imported_responses import ImportedResponses, ImportHeader

MOST_SHOWN = 8
_COPY_SHARE = 0.7
"""A file may be a copy of an import if what they have in common is this share of each."""


@dataclass(frozen=True, slots=True)
class Difference:
    """What two files say that a student answered. The new question and response are None if the new file has none."""

    student: str
    question: Question
    response: str
    new_question: Question | None
    new_response: str | None


@dataclass(frozen=True, slots=True)
class Overlap:
    """How a file differs from the class's answers.

    `changed` counts the answers for which it has another response or key. `copy_of` is the import that it mostly
    repeats, if it also lacks some of that import's answers, and `missing` counts those.
    """

    changed: int
    missing: int
    earlier: tuple[ImportHeader, ...]
    copy_of: ImportHeader | None
    examples: tuple[Difference, ...]


def overlap_of_last(responses: ImportedResponses) -> Overlap | None:
    """None if the last import only adds to the earlier ones or repeats them."""
    rows = responses.beside_the_last()
    changed = rows.filter(~pl.col("agrees"))
    size = responses.rows.filter(import_number=len(responses.imports) - 1).height
    counts = rows.group_by("import_number").agg(pl.len(), shared=pl.col("agrees").count()).sort("import_number")
    copied = counts.filter(
        pl.col("shared") >= _COPY_SHARE * pl.max_horizontal("len", size), pl.col("shared") < pl.col("len")
    )["import_number"].tail(1)
    missing = rows.filter(pl.col("import_number").is_in(copied.implode()), pl.col("agrees").is_null())
    differing = pl.concat([changed, missing])
    if differing.is_empty():
        return None
    examples = tuple(
        Difference(
            responses.students["name"][row["student"]],
            responses.questions[row["question"]],
            row["response"],
            None if row["question_new"] is None else responses.questions[row["question_new"]],
            row["response_new"],
        )
        for row in differing.head(MOST_SHOWN).iter_rows(named=True)
    )
    earlier = tuple(responses.imports[number] for number in differing["import_number"].unique().sort())
    return Overlap(
        changed.height, missing.height, earlier, responses.imports[copied[0]] if len(copied) else None, examples
    )
