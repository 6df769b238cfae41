"""Finds the responses that came more than once: in overlapping exports, or from both a platform and a typed sheet."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from datetime import time, timedelta

import polars as pl

from misstep.records import Question
from misstep.records.history import BATCH
from misstep.records.receipt import own_id

SITTING = timedelta(hours=12)
"""If a student gives the same response to a question again within this time, it counts only once."""
_SYMBOLS = {"−": "-", "–": "-", "*": "×", r"\times": "×", r"\div": "÷", r"\(": "", r"\)": "", "²": "^2", "³": "^3"}


def as_compared(texts: pl.Series | Sequence[str]) -> pl.Series:
    """Stems, keys or responses without what differs between two typings of them. `1 1/2` stays apart from `11/2`."""
    plain = pl.Series(texts, dtype=pl.String).str.replace_all(r"\\[dt]?frac\{(\w+)\}\{(\w+)\}", " $1/$2")
    spaced = plain.str.replace_many(_SYMBOLS).str.replace_all(r"\s+", " ")
    return spaced.str.replace_all(r" ?([^\w ]) ?", "$1").str.strip_chars()


def stems_as_compared(questions: Sequence[Question]) -> pl.Series:
    return as_compared([question.stem for question in questions]).str.to_lowercase().str.strip_chars_end(".?=")


def in_one_sitting(first: pl.Expr, second: pl.Expr) -> pl.Expr:
    """Whether two times may be one sitting's. An unknown time may be any, and a bare date covers its whole day."""
    has_bare_date = (first.dt.time() == time()) | (second.dt.time() == time())
    return (((first - second).abs() < SITTING) | (has_bare_date & (first.dt.date() == second.dt.date()))).fill_null(
        True
    )


def equivalent_questions(questions: Sequence[Question], sheets: Sequence[tuple[str, pl.DataFrame]]) -> pl.Series:
    """For each question, the index of the first that is the same question typed another way or given another id.

    `sheets` has each sheet's layout and rows. Every layout has ids of its own, so two ids show that two questions
    differ only if one layout uses both. Two columns of one sheet are always two questions.
    """
    firsts = pl.int_range(len(questions), dtype=pl.UInt32, eager=True)
    stems = stems_as_compared(questions).alias("stem").to_frame().with_row_index()
    groups = stems.filter(pl.col("stem").is_duplicated()).group_by("stem").agg("index")["index"].to_list()
    if not groups:
        return firsts
    keys = as_compared([question.key for question in questions]).to_list()
    traits: list[Callable[[int], Hashable]] = [
        lambda index: keys[index],
        lambda index: questions[index].pictures,
        lambda index: questions[index].expression,
        lambda index: frozenset("".join(option.split()) for option in questions[index].distractors),
    ]
    for trait in traits:
        groups = [part for group in groups for part in _split(group, trait)]
    by_layout: dict[str, set[int]] = defaultdict(set)
    columns: list[set[int]] = []
    for layout, rows in sheets:
        by_layout[layout].update(rows["question"].unique())
        if layout != "table":
            files = rows.partition_by("import_number") if "import_number" in rows.columns else [rows]
            columns += (set(file["question"].unique()) for file in files)
    indices: list[int] = []
    first_indices: list[int] = []
    for group in groups:
        if any(len(in_sheet.intersection(group)) > 1 for in_sheet in columns):
            continue
        ids = {index: own_id(questions[index]) for index in group}
        has_two_ids = any(
            len({ids[index] for index in used.intersection(group)} - {""}) > 1 for used in by_layout.values()
        )
        for part in _split(group, ids.get) if has_two_ids else [group]:
            indices += part
            first_indices += [min(part)] * len(part)
    return firsts.scatter(indices, first_indices) if indices else firsts


def _split(group: list[int], trait: Callable[[int], Hashable]) -> list[list[int]]:
    """A group of questions split by a trait, unless all those that have the trait agree on it."""
    by_trait = defaultdict(list)
    for index in group:
        by_trait[trait(index) or None].append(index)
    return [group] if len(by_trait.keys() - {None}) < 2 else list(by_trait.values())


def split_off_repeats(
    rows: pl.DataFrame, questions: Sequence[Question], equivalents: pl.Series, texts: pl.Series
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The rows that count, sorted by student, question, response and time, and the rows that repeat them.

    Sorting by one number is several times faster than sorting by many columns. So each student and question are
    packed into one `pair`, and only rows that share a pair are sorted by the other columns.
    """
    pair = pl.col("student").cast(pl.UInt64) * len(questions) + pl.lit(equivalents).gather(pl.col("question"))
    pairs = rows.select(pair=pair).to_series()
    order = pairs.arg_sort()
    pairs = pairs.gather(order)
    equals_previous = (pairs == pairs.shift()).fill_null(False)
    repeats = rows.clear()
    if equals_previous.any():
        tied_positions = (equals_previous | equals_previous.shift(-1, fill_value=False)).arg_true()
        tied_indices = order.gather(tied_positions)
        tied = rows[tied_indices].with_columns(pair=pairs.gather(tied_positions), index=tied_indices)
        tied = _with_repeats_flagged(tied, questions, texts).sort("pair", "text", "time", nulls_last=True)
        rows = rows.with_columns(rows["time"].scatter(tied["index"], tied["time"]))
        order = order.scatter(tied_positions, tied["index"].set(tied["is_repeat"], None)).drop_nulls()
        repeats = tied.filter("is_repeat")
    if equivalents.n_unique() < len(equivalents):
        return rows[order].sort("student", "question", "text", "time", nulls_last=True), repeats
    return rows[order], repeats


def _with_repeats_flagged(rows: pl.DataFrame, questions: Sequence[Question], texts: pl.Series) -> pl.DataFrame:
    """The rows with `is_repeat` true for all but one of each response in a sitting, and with that sitting's time."""
    responses = as_compared(texts).rank("dense")
    rows = rows.with_columns(response=responses.gather(rows["text"])).sort("pair", "response", "time", nulls_last=True)
    same_response = pl.all_horizontal(pl.col("pair", "response") == pl.col("pair", "response").shift()).fill_null(False)
    rows = rows.with_columns(
        sitting=(~(same_response & in_one_sitting(pl.col("time"), pl.col("time").shift()))).cum_sum()
    )
    # The row that is kept is the one that says most: it has a key, a hand mark, an earlier time or more options.
    keyless = pl.Series([not question.key for question in questions])
    preferences = [pl.lit(keyless).gather(pl.col("question"))]
    if "hand_mark" in rows.columns:
        preferences.append(pl.col("hand_mark").fill_null("") == "")
    if "import_number" in rows.columns:  # A teacher may have marked the earlier import's spelling by hand.
        preferences.append(pl.col("import_number").min().over("sitting", "question", "text"))
    rows = rows.sort(
        "sitting", *preferences, "question", "text", "time", ~pl.col("options"), BATCH, "sheet", "row", nulls_last=True
    )
    return rows.with_columns(
        is_repeat=~pl.col("sitting").is_first_distinct(), time=pl.col("time").min().over("sitting")
    )
