"""Tables that Misstep writes as CSV, and reads back."""

import polars as pl

from misstep.formats.results.hand_marks import hand_mark_column
from misstep.records.history import History


def as_csv(table: pl.DataFrame) -> bytes:
    """An apostrophe keeps a spreadsheet from running a cell as a formula. Misstep's readers take it off again."""
    guarded = pl.all().cast(pl.String).str.replace(r"^([=+@]|-[^0-9.]|-[0-9.]+[^0-9.])", "'$1")
    return table.select(guarded).write_csv(include_bom=True).encode()


def as_table(history: History, rows: pl.DataFrame, *extra: str) -> pl.DataFrame:
    """Some of a history's responses as a table that Misstep reads back, with any `extra` columns of theirs."""
    questions = history.questions
    about: dict[str, list[str | None]] = {
        "question_id": [each.id for each in questions],
        "question": [each.stem for each in questions],
        "answer": [each.key for each in questions],
        "concept": [each.concept or None for each in questions],
        "expression": [each.expression or None for each in questions],
    }
    for n in range(max((len(each.distractors) for each in questions), default=0)):
        about[f"distractor_{n + 1}"] = [next(iter(each.distractors[n:]), None) for each in questions]
    asked = pl.DataFrame(about, dict.fromkeys(about, pl.String))[rows["question"]]
    who = history.students.select("student")[rows["student"]]
    table = who.hstack(asked).hstack(rows.select("response", "time", pl.col("options").alias("option_count"), *extra))
    hand_marks = hand_mark_column(questions, rows)
    return table.with_columns(hand_marks) if hand_marks.count() else table
