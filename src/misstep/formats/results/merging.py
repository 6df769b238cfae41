"""Logs as one history, in an order that depends on nothing but their content."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from datetime import timedelta

import polars as pl

from misstep.formats.items import Item
from misstep.formats.results.log import Log
from misstep.records import Question, Receipt
from misstep.records.history import RESPONSES

SITTING = timedelta(hours=12)
"""Within this time, a student's repeated response to a question is one piece of evidence."""


def merge(logs: Sequence[Log], students: pl.Series) -> tuple[tuple[Question, ...], pl.DataFrame, list[Receipt]]:
    """The questions, the `RESPONSES` and each log's receipt. `students` is the sorted ids."""
    questions, places = _questions(logs)
    texts = pl.concat(log.texts for log in logs).unique().sort()
    frames = []
    for number, (log, place) in enumerate(zip(logs, places, strict=True)):
        shown = pl.Series([min(item.choices, 255) for item in log.items], dtype=pl.UInt8)
        options = pl.lit(shown).gather(pl.col("item"))
        frames.append(
            log.rows.select(
                "row",
                "time",
                log=pl.lit(number, pl.UInt16),
                student=pl.lit(students.search_sorted(log.people["id"])).gather(pl.col("person")),
                question=pl.lit(place).gather(pl.col("item")),
                text=pl.lit(texts.search_sorted(log.texts)).gather(pl.col("text")),
                options=pl.coalesce("options", options) if "options" in log.rows.columns else options,
            )
        )
    rows, repeats = _each_once(pl.concat(frames, rechunk=True), len(questions), len(texts))
    receipts = []
    for number, log in enumerate(logs):
        log.ledger.leave_out_rows(repeats.filter(log=number)["row"], "repeats a response that is already counted.")
        own = rows.filter(log=number) if len(logs) > 1 else rows
        counts = {"students": own["student"].n_unique(), "questions": own["question"].n_unique()}
        receipts.append(log.ledger.receipt(log.layout, responses=own.height, **counts))
    return questions, rows.with_columns(response=texts.gather(rows["text"])).select(RESPONSES.names()), receipts


def _each_once(rows: pl.DataFrame, questions: int, texts: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows that count, sorted by student, question, response and time, and those that repeat them."""
    if rows.is_empty():
        return rows, rows
    wide = (rows["student"].max() + 1) * questions * texts >= 2**64  # type: ignore[operator]
    packed = (pl.col("student").cast(pl.Int128 if wide else pl.UInt64) * questions + pl.col("question")) * texts
    keys = rows.select(key=packed + pl.col("text")).to_series()
    order = keys.arg_sort()  # one number sorts several times faster than five columns
    keys = keys.gather(order)
    again = (keys == keys.shift()).fill_null(False)
    if not again.any():
        return rows[order], rows.clear()
    tied = (again | again.shift(-1, fill_value=False)).arg_true()
    rivals = rows[order.gather(tied)].with_columns(key=keys.gather(tied), source=order.gather(tied), place=tied)
    rivals = rivals.sort(
        "key", "time", "options", "log", "row", nulls_last=True, descending=[False, False, True, False, False]
    )
    same = (pl.col("key") == pl.col("key").shift()) & (pl.col("time").diff() < SITTING).fill_null(True)
    repeated = rivals.select(same.fill_null(False)).to_series()
    order = order.scatter(tied, rivals["source"].set(repeated, None))
    return rows[order.drop_nulls()], rivals.filter(repeated)


def _questions(logs: Sequence[Log]) -> tuple[tuple[Question, ...], list[pl.Series]]:
    """Each distinct question once, and for each log the place of each of its items among them."""
    asked = [{place: log.items[place] for place in log.rows["item"].unique().to_list()} for log in logs]
    asked = [_told_apart(items) for items in asked]
    versions: dict[tuple[str, str], list[Item]] = defaultdict(list)
    for items in asked:
        for item in items.values():
            versions[item.id, item.stem].append(item)
    made: dict[int, Question] = {}
    for alike in versions.values():
        made |= {id(alike[0]): alike[0].question()} if len(alike) == 1 else _reconciled(alike)
    questions = sorted({id(question): question for question in made.values()}.values(), key=_content)
    order = {id(question): place for place, question in enumerate(questions)}
    places = [
        pl.Series([order[id(made[id(items[n])])] if n in items else 0 for n in range(len(log.items))], dtype=pl.UInt32)
        for log, items in zip(logs, asked, strict=True)
    ]
    return tuple(questions), places


def _told_apart(items: dict[int, Item]) -> dict[int, Item]:
    """Gives a stem to a question that has none, and an id to each of several columns that read the same."""
    twins = Counter((item.stem, item.key) for item in items.values() if item.number and not item.id)
    told = {}
    for place, item in items.items():
        if not item.stem and not item.pictures:
            name = f"Question {item.number}" + f" of {item.quiz}" * bool(item.quiz)
            item = item._replace(stem=f"Item {item.id}" if item.id else name)
        elif item.number and twins[item.stem, item.key] > 1:
            item = item._replace(id=f"{item.question().id}-{item.number}")
        told[place] = item
    return told


def _reconciled(alike: Sequence[Item]) -> dict[int, Question]:
    """Items with one id and stem are one question, unless their keys, options or pictures differ.

    So a key that only one export gives serves the others too, and the order of the options does not matter.
    """
    groups: dict[tuple[str, object], list[Item]] = defaultdict(list)
    keys = {item.key for item in alike if item.key}
    for item in alike:
        key = item.key or (min(keys) if len(keys) == 1 else "")
        groups[key, (frozenset(item.options) - {key, ""}, item.expression, item.pictures)].append(item)
    made: dict[int, Question] = {}
    for (key, _), group in groups.items():
        first = min(group, key=lambda item: (not item.key, item.options, not item.ordered))
        question = first._replace(key=key, concept=max(item.concept for item in group)).question()
        made |= dict.fromkeys(map(id, group), question)
    return made


def _content(question: Question) -> tuple[object, ...]:
    pictures = [picture.data for picture in question.pictures]
    return question.id, question.stem, question.key, question.distractors, question.expression, pictures
