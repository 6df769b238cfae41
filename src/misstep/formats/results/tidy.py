"""Misstep's own table: a row for each response. It may have millions, so nothing here visits them one by one."""

from collections.abc import Sequence

import polars as pl

from misstep.formats.cells import cleaned
from misstep.formats.grid import reading
from misstep.formats.headers import PERSON
from misstep.formats.items import ItemColumns
from misstep.formats.ledger import Ledger
from misstep.formats.options import ReadOptions
from misstep.formats.results.log import Log, among
from misstep.formats.results.people import people_in
from misstep.formats.table import OVERFLOW, REPEATED_HEADER, Table
from misstep.formats.times import read_times


def fits(table: Table) -> bool:
    """Whether the header names a student, a question and a response."""
    roles = table.roles.keys()
    return "response" in roles and bool(roles & set(PERSON)) and bool(roles & {"question", "question_id"})


def read(table: Table, options: ReadOptions) -> Log:
    """The table's responses."""
    ledger, columns, roles = Ledger(table.name), ItemColumns(table), table.roles
    who = [role for role in (*PERSON, "class") if role in roles]
    groups = {"person": [roles[role] for role in who], "item": columns.places, "text": [roles["response"]]}
    kinds = {str(place): pl.Categories.random() for places in groups.values() for place in places}
    wanted = [pl.col(name).cast(pl.String).fill_null("").cast(pl.Categorical(kind)) for name, kind in kinds.items()]
    wanted.append((pl.col(str(roles["time"])) if "time" in roles else pl.lit(None, pl.Datetime("us"))).alias("time"))
    if "options" in roles:
        wanted.append(pl.col(str(roles["options"])).str.strip_chars().cast(pl.UInt8, strict=False).alias("options"))
    with reading(table.name):
        cells = table.body.select("row", *wanted, overflows=table.overflows).collect(engine="streaming")
    ledger.leave_out_rows(cells["row"].filter(cells["overflows"]), OVERFLOW)
    cells = cells.filter(~cells["overflows"]).drop("overflows").rechunk()

    distinct, codes = {}, {}
    for group, places in groups.items():
        distinct[group], codes[group] = _distinct(cells, [str(place) for place in places])
    rows = cells.drop(kinds).with_columns(**codes)
    empty = [among(group, frame.select(pl.all_horizontal(pl.all() == ""))[:, 0]) for group, frame in distinct.items()]
    rows = rows.filter(~pl.all_horizontal(empty))
    people = people_in(distinct["person"].rename(dict(zip(distinct["person"].columns, who, strict=True))))
    items = [columns.item(texts) for texts in distinct["item"].iter_rows()]
    texts = distinct["text"].to_series()
    headers = distinct["item"].to_series() == table.header[columns.places[0]]
    log = Log("table", ledger, people, items, texts, rows, table.grid.separator)
    log = log.without(among("item", headers) & among("text", texts == table.header[roles["response"]]), REPEATED_HEADER)
    log.rows.replace_column(
        log.rows.get_column_index("time"), read_times(log.rows["time"], options, ledger).alias("time")
    )
    return log


def _distinct(cells: pl.DataFrame, names: Sequence[str]) -> tuple[pl.DataFrame, pl.Series]:
    """The distinct combinations of some categorical columns, as trimmed text, and each row's place among them."""
    import numpy as np

    codes = cells[names[0]].to_physical().to_numpy()
    for name in names[1:]:
        other = cells[name].to_physical().to_numpy()
        usual = np.zeros(codes.max(initial=0) + 1, other.dtype)
        usual[codes] = other
        if (odd := usual[codes] != other).any():  # mostly one column settles the others, and nothing is sorted
            pairs = codes[odd].astype(np.uint64) << 32 | other[odd]
            codes = codes.copy()
            codes[odd] = len(usual) + np.unique(pairs, return_inverse=True)[1]
    example = np.full(codes.max(initial=0) + 1, -1, np.int64)
    example[codes] = np.arange(len(codes))
    used = example >= 0
    texts = cells.select(names)[example[used]].select(cleaned(pl.all()))
    return texts, pl.Series((np.cumsum(used) - 1).astype(np.uint32)[codes])
