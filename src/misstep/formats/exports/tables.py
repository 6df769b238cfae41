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
        "question_id": [question.id for question in questions],
        "question": [question.stem for question in questions],
        "answer": [question.key for question in questions],
        "concept": [question.concept or None for question in questions],
        "expression": [question.expression or None for question in questions],
    }
    if any(question.plan for question in questions):
        about["plan"] = [question.plan or None for question in questions]
    if any(question.tolerance for question in questions):
        about["tolerance"] = [question.tolerance or None for question in questions]
    for place in range(max((len(question.distractors) for question in questions), default=0)):
        about[f"distractor_{place + 1}"] = [next(iter(question.distractors[place:]), None) for question in questions]
    asked = pl.DataFrame(about, dict.fromkeys(about, pl.String))[rows["question"]]
    who = history.students.select("student")[rows["student"]]
    table = who.hstack(asked).hstack(rows.select("response", "time", pl.col("options").alias("option_count"), *extra))
    hand_marks = hand_mark_column(questions, rows)
    return table.with_columns(hand_marks) if hand_marks.count() else table
