"""Past responses from any number of files, as one history."""

from collections.abc import Sequence
from datetime import timedelta

import polars as pl

from misstep.formats.items import Item
from misstep.formats.options import AUTOMATIC, ReadOptions
from misstep.formats.results import cleaning, read_logs
from misstep.formats.results.letters import with_letters_read
from misstep.formats.results.log import Log
from misstep.formats.sources import Source
from misstep.records import InputError, Question
from misstep.records.history import RESPONSES, STUDENTS, History

SITTING = timedelta(hours=12)
"""Within this time, a student's repeated response to a question is one piece of evidence."""


def read_history(
    responses: Sequence[Source],
    *,
    banks: Sequence[Source] = (),
    roster: Source | None = None,
    options: ReadOptions = AUTOMATIC,
) -> History:
    """Who answered what, with a receipt for each file. The result does not depend on the order of any rows.

    A question's key is "" where nothing supplies it.
    """
    if banks or roster is not None:
        raise InputError("Banks and rosters are not supported. Put the stems and keys in the responses table.")
    logs = [_cleaned(log, options) for source in responses for log in read_logs(source, options)]
    if not logs:
        return History()
    people = pl.concat(log.people for log in logs).with_columns(
        student=pl.coalesce(pl.when(pl.col(c) != "").then(c) for c in ("id", "email", "name"))
    )
    students = people.drop_nulls("student").group_by("student").agg(pl.col("name", "class").max()).sort("student")
    students = students.with_columns(name=pl.when(pl.col("name") != "").then("name").otherwise("student")).cast(
        STUDENTS
    )
    places = people["student"].replace_strict(
        students["student"], range(students.height), default=None, return_dtype=pl.UInt32
    )
    asked = [{place: _question(log.items[place]) for place in log.rows["item"].unique()} for log in logs]
    questions = sorted({question for found in asked for question in found.values()}, key=_content)
    order = {question: place for place, question in enumerate(questions)}
    texts = pl.concat(log.texts for log in logs).unique().sort()
    frames, start = [], 0
    for number, (log, found) in enumerate(zip(logs, asked, strict=True)):
        question = pl.Series([order.get(found.get(place)) for place in range(len(log.items))], dtype=pl.UInt32)  # type: ignore[arg-type]
        shown = pl.Series([min(len(item.options), 255) for item in log.items], dtype=pl.UInt8).gather(log.rows["item"])
        frames.append(
            log.rows.select(
                "row",
                "time",
                log=pl.lit(number, pl.UInt32),
                student=places.slice(start, log.people.height).gather(log.rows["person"]),
                question=question.gather(log.rows["item"]),
                text=texts.search_sorted(log.texts).gather(log.rows["text"]),
                options=log.rows["options"].fill_null(shown) if "options" in log.rows.columns else shown,
            )
        )
        start += log.people.height
    rows = pl.concat(frames).sort("student", "question", "text", "time", "options", "log", nulls_last=True)
    same = pl.all_horizontal(pl.col(name) == pl.col(name).shift() for name in ("student", "question", "text"))
    repeated = rows.select((same & (pl.col("time").diff() < SITTING).fill_null(True)).fill_null(False)).to_series()
    repeats, rows = rows.filter(repeated), rows.filter(~repeated)
    receipts = []
    for number, log in enumerate(logs):
        log.ledger.leave_out_rows(repeats.filter(log=number)["row"], "repeats a response that is already counted.")
        own = rows.filter(log=number)
        counts = {"students": own["student"].n_unique(), "questions": own["question"].n_unique()}
        receipts.append(log.ledger.receipt(log.layout, responses=own.height, **counts))
    table = rows.with_columns(response=texts.gather(rows["text"])).select(RESPONSES.names())
    return History(students, tuple(questions), table, tuple(receipts))


def _cleaned(log: Log, options: ReadOptions) -> Log:
    log = cleaning.without_gaps(log)
    cleaning.refuse_marks(log)
    log = with_letters_read(cleaning.with_decimal_points(log, options))
    return cleaning.with_fractions_recovered(cleaning.without_faults(log))


def _question(item: Item) -> Question:
    return (item if item.stem else item._replace(stem=f"Item {item.id}")).question()


def _content(question: Question) -> tuple[object, ...]:
    return question.id, question.stem, question.key, question.distractors, question.concept, question.expression
