"""Logs as one history, in an order that depends on nothing but their content."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import timedelta
from itertools import accumulate

import polars as pl

from misstep.formats.raw_question import RawQuestion
from misstep.formats.results.hand_marks import HAND_MARKS, with_hand_marks
from misstep.formats.results.sheet_results import SheetResults
from misstep.records import Question, Receipt
from misstep.records.history import RESPONSES

_NAMES = {"id": pl.String, "stem": pl.String}
SITTING = timedelta(hours=12)
"""Within this time, a student's repeated response to a question is one piece of evidence."""


def merge(
    logs: Sequence[SheetResults], students: pl.Series
) -> tuple[tuple[Question, ...], pl.DataFrame, list[Receipt]]:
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
                pl.col("^hand_mark$"),  # only where the log has it
                log=pl.lit(number, pl.UInt16),
                student=pl.lit(students.search_sorted(log.people["id"])).gather(pl.col("person")),
                question=pl.lit(place).gather(pl.col("item")),
                text=pl.lit(texts.search_sorted(log.texts)).gather(pl.col("text")),
                options=pl.coalesce("options", options) if "options" in log.rows.columns else options,
            )
        )
    rows, repeats = _each_once(pl.concat(frames, how="diagonal", rechunk=True), len(questions))
    receipts = []
    for number, log in enumerate(logs):
        log.ledger.leave_out_rows(repeats.filter(log=number)["row"], "repeats a response that is already counted.")
        own = rows.filter(log=number) if len(logs) > 1 else rows
        counts = {"students": own["student"].n_unique(), "questions": own["question"].n_unique()}
        receipts.append(log.ledger.receipt(log.layout, responses=own.height, **counts))
    responses = rows.with_columns(response=texts.gather(rows["text"])).select(RESPONSES.names())
    if "hand_mark" in rows.columns:
        # A hand mark holds even if its row was left out as a repeat.
        marked = pl.concat([rows, repeats.select(rows.columns)]).filter(pl.col("hand_mark").is_in(HAND_MARKS))
        if marked.height:
            marked = marked.with_columns(response=texts.gather(marked["text"])).sort("time", "hand_mark")
            questions, responses = with_hand_marks(questions, responses, marked)
    return questions, responses, receipts


def _each_once(rows: pl.DataFrame, questions: int) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows that count, sorted by student, question, response and time, and those that repeat them.

    Sorting one number is several times faster than sorting by many columns, so only its ties are sorted in full.
    """
    keys = rows.select(key=pl.col("student").cast(pl.UInt64) * questions + pl.col("question")).to_series()
    order = keys.arg_sort()
    keys = keys.gather(order)
    again = (keys == keys.shift()).fill_null(False)
    if not again.any():
        return rows[order], rows.clear()
    tied = (again | again.shift(-1, fill_value=False)).arg_true()
    rivals = rows[order.gather(tied)].with_columns(key=keys.gather(tied), source=order.gather(tied))
    rivals = rivals.sort("key", "text", "time", ~pl.col("options"), "log", "row", nulls_last=True)
    same = pl.all_horizontal(pl.col("key", "text") == pl.col("key", "text").shift())
    repeated = rivals.select((same & (pl.col("time").diff() < SITTING).fill_null(True)).fill_null(False)).to_series()
    order = order.scatter(tied, rivals["source"].set(repeated, None))
    return rows[order.drop_nulls()], rivals.filter(repeated)


def _questions(logs: Sequence[SheetResults]) -> tuple[tuple[Question, ...], list[pl.Series]]:
    """Each distinct question once, and for each log the place of each of its items among them."""
    answered = [log.rows["item"].unique() for log in logs]
    items = [item for log, used in zip(logs, answered, strict=True) for item in _told_apart(log, used)]
    names = pl.DataFrame({"id": [item.id for item in items], "stem": [item.stem for item in items]}, _NAMES)
    shared = names.with_row_index().filter(names.is_duplicated()).group_by("id", "stem").agg("index")["index"]
    for places in shared.to_list():
        for place, item in zip(places, _reconciled([items[place] for place in places]), strict=True):
            items[place] = item
    made = [item.question() for item in items]
    content = names.with_columns(id=pl.Series([question.id for question in made], dtype=pl.String), rest=pl.lit(""))
    twins = content.is_duplicated().arg_true()
    content = content.with_columns(content["rest"].scatter(twins, [repr(made[place]) for place in twins]))
    ranks = content.select(pl.struct(pl.all()).rank("dense") - 1).to_series()
    firsts = ranks.arg_unique()
    questions = tuple(made[place] for place in firsts.gather(ranks.gather(firsts).arg_sort()).to_list())
    ends = accumulate(map(len, answered))
    return questions, [
        pl.zeros(len(log.items), pl.UInt32, eager=True).scatter(used, ranks[end - len(used) : end])
        for log, used, end in zip(logs, answered, ends, strict=True)
    ]


def _told_apart(log: SheetResults, used: pl.Series) -> Iterator[RawQuestion]:
    """Gives a stem to a question that has none, and an id to each of several columns that read the same."""
    twins = Counter((item.stem, item.key) for item in log.items if item.number and not item.id)
    stems: dict[str, set[str]] = defaultdict(set)
    if not all(item.stem for item in log.items):
        for item in log.items:
            stems[item.id] |= {item.stem} if item.id and item.stem else set()
    for item in map(log.items.__getitem__, used.to_list()):
        if not item.stem and len(stems[item.id]) == 1:  # it was typed on one row only
            item = item._replace(stem=min(stems[item.id]))
        if not item.stem and not item.pictures:
            name = f"Question {item.number}" + f" of {item.quiz}" * bool(item.quiz)
            yield item._replace(stem=f"Item {item.id}" if item.id else name)
        elif item.number and twins[item.stem, item.key] > 1:
            yield item._replace(id=f"{item.question().id}-{item.number}")
        else:
            yield item


def _reconciled(alike: Sequence[RawQuestion]) -> list[RawQuestion]:
    """Items with one id and stem become the same item, unless their keys, options or pictures differ.

    So a key that only one export gives serves the others too, and the order of the options does not matter.
    """
    keys = {item.key for item in alike if item.key}
    only_key = keys.pop() if len(keys) == 1 else ""
    groups, kinds = defaultdict(list), []
    for item in alike:
        key = item.key or only_key
        kinds.append((key, frozenset(item.options) - {key, ""}, item.expression, item.pictures))
        groups[kinds[-1]].append(item)
    chosen = {
        kind: min(group, key=lambda item: (not item.key, item.options, not item.ordered))._replace(
            key=kind[0], concept=max(item.concept for item in group)
        )
        for kind, group in groups.items()
    }
    return [chosen[kind] for kind in kinds]
