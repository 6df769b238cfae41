"""Reads Misstep's own table, which has a row for each response.

It may have millions of rows, so nothing in this module loops over them in Python.
"""

from collections.abc import Mapping, Sequence
from functools import reduce
from itertools import chain
from operator import xor

import polars as pl

from misstep.formats.cells import cleaned
from misstep.formats.grid import explain_read_errors
from misstep.formats.headers import STUDENT_ROLES
from misstep.formats.import_log import ImportLog
from misstep.formats.raw_question import QuestionColumns
from misstep.formats.read_options import ReadOptions
from misstep.formats.results.hand_marks import HAND_MARKS
from misstep.formats.results.sheet_results import SheetResults, among
from misstep.formats.results.student_columns import blanked, read_student_columns
from misstep.formats.table import OVERFLOW, REPEATED_HEADER, HeadedTable
from misstep.formats.times import read_iso_times, read_times

_BATCH_ROWS = 500_000


def fits(table: HeadedTable) -> bool:
    """Whether the header names a student, a question and a response."""
    roles = table.roles.keys()
    return "response" in roles and bool(roles & set(STUDENT_ROLES)) and bool(roles & {"question", "question_id"})


def read(table: HeadedTable, options: ReadOptions) -> SheetResults:
    """The results in a table whose header `fits`."""
    import_log, question_columns = ImportLog(table.name), QuestionColumns(table)
    roles, header = table.roles, table.header
    student_roles = [role for role in (*STUDENT_ROLES, "class") if role in roles]
    groups = {
        "student": [roles[role] for role in student_roles],
        "question": question_columns.indices,
        "text": [roles["response"]],
    }
    rows, distinct, unread_times = _dictionary_encode(table, groups)
    if unread_times.null_count() < len(unread_times):
        times = read_times(unread_times.replace(header[roles["time"]], None), options, import_log)
        rows = rows.with_columns(rows["time"].scatter(rows["time"].is_null().arg_true(), times))
    import_log.leave_out_rows(rows["row"].filter(rows["overflows"]), OVERFLOW)
    is_empty = pl.all_horizontal(
        among(group, cells.select(pl.all_horizontal(pl.all() == "")).to_series()) for group, cells in distinct.items()
    )
    rows = rows.filter(~pl.col("overflows") & ~is_empty).drop("overflows")
    if "hand_mark" in roles and not set(rows["hand_mark"].drop_nulls().unique()) <= {"", *HAND_MARKS}:
        import_log.note("", "some cells under hand_mark were ignored. Write right or wrong there, or nothing.")

    # A header that is repeated further down must not become a student or a response.
    cells_by_role = distinct["student"].select(pl.nth(index).alias(role) for index, role in enumerate(student_roles))
    equals_header = pl.all_horizontal(pl.col(role) == header[roles[role]] for role in student_roles)
    students = blanked(read_student_columns(cells_by_role), cells_by_role.select(equals_header).to_series())
    texts = distinct["text"].to_series()
    question_is_header = among("question", distinct["question"].to_series() == header[question_columns.indices[0]])
    text_is_header = among("text", texts == header[roles["response"]])
    results = SheetResults(
        "table",
        import_log,
        students=students,
        questions=question_columns.questions(distinct["question"]),
        texts=texts,
        rows=rows,
        header=header,
        separator=table.grid.separator,
    )
    return results.without(question_is_header & text_is_header, REPEATED_HEADER)


def _dictionary_encode(
    table: HeadedTable, groups: Mapping[str, Sequence[int]]
) -> tuple[pl.DataFrame, dict[str, pl.DataFrame], pl.Series]:
    """Streams the table once, and replaces each group of columns with an index into that group's distinct values.

    Returns the rows, each group's distinct values, and the time cells of the rows whose time is still null.

    Values are told apart by a 64-bit hash, which is several times faster than comparing them. Among a million
    questions, the chance of a collision is less than one in ten million.
    """
    other_columns = {"time": table.column("time"), "overflows": table.overflows}
    if "options" in table.roles:
        other_columns["options"] = table.column("options").str.strip_chars().cast(pl.UInt8, strict=False)
    if "hand_mark" in table.roles:
        other_columns["hand_mark"] = table.column("hand_mark").str.strip_chars().str.to_lowercase()
    # Each column is hashed with its index as the seed, so that equal cells in two columns do not cancel out.
    hashes = {
        group: reduce(xor, (pl.col(str(column)).hash(seed=column) for column in columns))
        for group, columns in groups.items()
    }
    text_columns = dict.fromkeys(str(column) for columns in groups.values() for column in columns)
    body = table.body.select("row", *text_columns, **hashes, **other_columns)
    empty = body.collect_schema().to_frame()
    seen = {group: empty.select(group, *map(str, columns)) for group, columns in groups.items()}
    batches, unread_times = [], []
    with explain_read_errors(table.name):
        for batch in chain([empty], body.collect_batches(chunk_size=_BATCH_ROWS)):
            for group, known in seen.items():
                new = batch.select(known.columns).filter(~pl.col(group).is_in(known[group].implode()))
                seen[group] = pl.concat([known, new.unique(group)])
            times = read_iso_times(batch["time"])
            unread_times.append(batch["time"].filter(times.is_null()).cast(pl.String))
            batches.append(batch.drop(text_columns).with_columns(time=times))
    indices = (
        pl.col(group).replace_strict(values[group], pl.int_range(values.height, dtype=pl.UInt32, eager=True))
        for group, values in seen.items()
    )
    rows = pl.concat(batches).select(pl.exclude(*groups), *indices)
    distinct = {group: values.drop(group).select(cleaned(pl.all())) for group, values in seen.items()}
    return rows.cast(dict.fromkeys(groups, pl.UInt32)).rechunk(), distinct, pl.concat(unread_times)
