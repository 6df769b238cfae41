"""Misstep's own table: a row for each response. It may have millions, so nothing here visits them one by one."""

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import chain
from operator import xor

import polars as pl

from misstep.formats.cells import cleaned
from misstep.formats.grid import reading
from misstep.formats.headers import STUDENT_ROLES
from misstep.formats.import_log import ImportLog
from misstep.formats.raw_question import ItemColumns
from misstep.formats.read_options import ReadOptions
from misstep.formats.results.hand_marks import HAND_MARKS
from misstep.formats.results.sheet_results import SheetResults, among
from misstep.formats.results.student_columns import read_student_columns
from misstep.formats.table import OVERFLOW, REPEATED_HEADER, HeadedTable
from misstep.formats.times import logged_times, read_times

_BATCH = 500_000


def fits(table: HeadedTable) -> bool:
    """Whether the header names a student, a question and a response."""
    roles = table.roles.keys()
    return "response" in roles and bool(roles & set(STUDENT_ROLES)) and bool(roles & {"question", "question_id"})


def read(table: HeadedTable, options: ReadOptions) -> SheetResults:
    """The table's responses."""
    ledger, columns, roles = ImportLog(table.name), ItemColumns(table), table.roles
    who = [role for role in (*STUDENT_ROLES, "class") if role in roles]
    groups = {"person": [roles[role] for role in who], "item": columns.places, "text": [roles["response"]]}
    rows, distinct, unread = _coded(table, groups)
    if unread.null_count() < len(unread):
        times = read_times(unread.replace(table.header[roles["time"]], None), options, ledger)
        rows = rows.with_columns(rows["time"].scatter(rows["time"].is_null().arg_true(), times))
    ledger.leave_out_rows(rows["row"].filter(rows["overflows"]), OVERFLOW)
    empty = [among(group, cells.select(pl.all_horizontal(pl.all() == ""))[:, 0]) for group, cells in distinct.items()]
    rows = rows.filter(~pl.col("overflows") & ~pl.all_horizontal(empty)).drop("overflows")
    if "hand_mark" in roles and not set(rows["hand_mark"].drop_nulls().unique()) <= {"", *HAND_MARKS}:
        ledger.note("", "some cells under hand_mark were ignored. Write right or wrong there, or nothing.")

    people = read_student_columns(distinct["person"].select(pl.nth(n).alias(role) for n, role in enumerate(who)))
    headers = distinct["person"].select(pl.all_horizontal(pl.col(str(n)) == table.header[n] for n in groups["person"]))
    people = people.select(
        pl.when(headers.to_series()).then(pl.lit("")).otherwise(name).alias(name) for name in people.columns
    )
    texts = distinct["text"].to_series()
    log = SheetResults(
        "table", ledger, people, columns.items(distinct["item"]), texts, rows, table.header, table.grid.separator
    )
    in_items = among("item", distinct["item"].to_series() == table.header[columns.places[0]])
    return log.without(in_items & among("text", texts == table.header[roles["response"]]), REPEATED_HEADER)


def _coded(
    table: HeadedTable, groups: Mapping[str, Sequence[int]]
) -> tuple[pl.DataFrame, dict[str, pl.DataFrame], pl.Series]:
    """The rows with each group of columns as a number, each group's distinct cells, and the times not yet read.

    The file is streamed once, and only distinct text is kept. Cells are told apart by a 64-bit hash, which is several
    times faster than comparing them: the odds of a clash among a million questions are below one in ten million.
    """
    kept = {"time": table.column("time"), "overflows": table.overflows}
    if "options" in table.roles:
        kept["options"] = table.column("options").str.strip_chars().cast(pl.UInt8, strict=False)
    if "hand_mark" in table.roles:
        kept["hand_mark"] = table.column("hand_mark").str.strip_chars().str.to_lowercase()
    hashes = {group: reduce(xor, (pl.col(str(n)).hash(n) for n in places)) for group, places in groups.items()}
    wanted = dict.fromkeys(str(place) for places in groups.values() for place in places)
    body = table.body.select("row", *wanted, **hashes, **kept)
    empty = body.collect_schema().to_frame()
    seen = {group: empty.select(group, *map(str, places)) for group, places in groups.items()}
    batches, unread = [], []
    with reading(table.name):
        for batch in chain([empty], body.collect_batches(chunk_size=_BATCH)):
            for group, known in seen.items():
                new = batch.select(known.columns).filter(~pl.col(group).is_in(known[group].implode()))
                seen[group] = pl.concat([known, new.unique(group)])
            times = logged_times(batch["time"])
            unread.append(batch["time"].filter(times.is_null()).cast(pl.String))
            batches.append(batch.drop(wanted).with_columns(time=times))
    rows = pl.concat(batches).select(
        pl.exclude(*groups),
        *(
            pl.col(group).replace_strict(cells[group], pl.int_range(cells.height, dtype=pl.UInt32, eager=True))
            for group, cells in seen.items()
        ),
    )
    distinct = {group: cells.drop(group).select(cleaned(pl.all())) for group, cells in seen.items()}
    return rows.cast(dict.fromkeys(groups, pl.UInt32)).rechunk(), distinct, pl.concat(unread)
