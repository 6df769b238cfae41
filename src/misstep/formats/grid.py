"""Reads any source as a grid of text cells. Nothing in this module knows what the cells mean."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import polars as pl

from misstep.formats.archives import as_archive
from misstep.formats.cells import cell_text, check_sheets, check_size
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.separators import separator_of
from misstep.formats.sources import (
    MAX_PARSED,
    UTF_8,
    File,
    InputSource,
    Upload,
    as_file,
    decode,
    encoding_of,
    head_of,
    is_utf_8,
    size_of,
    suffix_of,
    text_of,
)
from misstep.formats.workbooks import read_sheets
from misstep.records import InputError, Question

STREAM_ABOVE_BYTES = 8 * 2**20
"""A larger text file is assumed to be a program's output, and is streamed. A smaller one may have been typed by a
person, so it goes to a parser that copes with uneven rows."""
TOP_ROWS = 30
"""The header must be among this many rows at the top of a sheet."""
_SAMPLE_SIZE = 2**16
_XLS_MAGIC = b"\xd0\xcf\x11\xe0"
_CODE_FENCE = re.compile(r"\A\s*?^```\w*[ \r]*$|^```\s*\Z", re.MULTILINE)
_BLANK_OR_DASHES = re.compile(r"[\s\-–—]*")


class GridRow(NamedTuple):
    """A row's number, as a spreadsheet would show it, and its trimmed cells."""

    number: int
    cells: list[str]


@dataclass(frozen=True, slots=True)
class Grid:
    """One sheet. `cells` has the columns `row`, `0`, `1`, ..., and `top` has the rows that could be its header.

    Cells are untrimmed text or null, except that a frame's dates and times keep their type. `encoding` is that of a
    text file. `numbers` has the `row` and `text` of each cell that a workbook holds as a number. Other sources
    cannot say which cells were once numbers, but a frame with a column of numbers `may_have_lost_zeros`.
    """

    name: str
    top: Sequence[GridRow]
    cells: pl.LazyFrame
    separator: str = ""
    encoding: str = UTF_8
    numbers: pl.DataFrame | None = None
    may_have_lost_zeros: bool = False


def read_grids(source: InputSource, options: ReadOptions = AUTOMATIC) -> list[Grid]:
    """The sheets of a source that are not empty. Raises `InputError` if there are none."""
    file = as_file(source)
    name = file.name if file else "the table"
    with explain_read_errors(name):
        grids = _from_file(file, options) if file else [_from_objects(name, source)]
    if not (grids := [grid for grid in grids if grid.top]):
        raise InputError(f"{name}: it is empty. Give it a header row and at least one row below.")
    return grids


@contextmanager
def explain_read_errors(name: str) -> Iterator[None]:
    """Turns an error that Polars raises while reading a file into an `InputError`."""
    try:
        yield
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        cause = str(error).partition("\n")[0][:200]
        advice = "Check that no row is longer than the header and that quotations are closed, or name its --encoding."
        raise InputError(f"{name}: cannot be read ({cause}). {advice}") from error


def _from_file(file: File, options: ReadOptions) -> list[Grid]:
    archive, magic = as_archive(file), head_of(file, 4)
    if archive and not archive.is_workbook:
        tables = [name for name in archive.names if name.lower().endswith((".csv", ".tsv"))]
        if not tables:
            raise InputError(f"{file.name}: there is no CSV file in it. Give a table, a workbook or a zip of CSVs.")
        check_sheets(file.name, len(tables))
        return [_from_csv(Upload(f"{file.name}, {name}", archive.read(name)), options) for name in tables]
    if archive or magic == _XLS_MAGIC:
        sheets = (
            replace(_from_rows(name, rows), numbers=numbers) for name, rows, numbers in read_sheets(file, archive)
        )
        grids = [grid for grid in sheets if grid.top]
        if len(grids) == 1:
            return [replace(grids[0], name=file.name)]
        return [replace(grid, name=f"{file.name}, sheet {grid.name}") for grid in grids]
    if magic == b"PAR1":
        return [_from_frame(file.name, pl.scan_parquet(file if isinstance(file, Path) else file.data, glob=False))]
    if suffix_of(file) in (".jsonl", ".ndjson", ".json"):
        return [_from_json(file, options)]
    return [_from_csv(file, options)]


def _from_rows(name: str, rows: Iterable[tuple[int, Sequence[str]]]) -> Grid:
    kept = [(number, row) for number, row in rows if not _BLANK_OR_DASHES.fullmatch("".join(row))]
    width = max((len(row) for _, row in kept), default=0)
    check_size(name, len(kept), width)
    columns = {str(index): [row[index] if index < len(row) else "" for _, row in kept] for index in range(width)}
    frame = pl.DataFrame({"row": pl.Series([number for number, _ in kept], dtype=pl.UInt32), **columns})
    top = [GridRow(number, [cell.strip() for cell in row]) for number, row in kept[:TOP_ROWS]]
    return Grid(name, top, frame.lazy())


def _for_streaming(file: File, options: ReadOptions) -> tuple[Path | bytes, str, str]:
    """A large file in UTF-8, which Polars needs, the text of its first complete lines, and its own encoding."""
    head, encoding = head_of(file, 4 * _SAMPLE_SIZE).rpartition(b"\n")[0], UTF_8
    if not head or not is_utf_8(encoding_of(head, options)):
        text, encoding = decode(file, options)
        file = Upload(file.name, text.encode())
        head = head_of(file, 4 * _SAMPLE_SIZE).rpartition(b"\n")[0]
    return file if isinstance(file, Path) else file.data, text_of(Upload(file.name, head), AUTOMATIC), encoding


def _for_parsing(file: File, options: ReadOptions) -> tuple[None, str, str]:
    """No stream, a small file's text without the code fence that a chatbot puts round a table, and its encoding."""
    text, encoding = decode(file, options)
    return None, _CODE_FENCE.sub(lambda fence: "\n" * fence[0].count("\n"), text), encoding


def _from_csv(file: File, options: ReadOptions) -> Grid:
    is_streamed = size_of(file) > STREAM_ABOVE_BYTES
    stream, text, encoding = _for_streaming(file, options) if is_streamed else _for_parsing(file, options)
    separator = separator_of(text, options)
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=stream is None)
    rows: list[list[str]] = []
    try:
        rows.extend(reader if stream is None else islice(reader, TOP_ROWS))
    except csv.Error as error:
        raise InputError(
            f"{file.name}, row {len(rows) + 1}: a quotation mark is out of place, or a cell is too long ({error}). "
            'Close the quotation, and write "" for a mark inside it.'
        ) from error
    grid = replace(_from_rows(file.name, enumerate(rows, 1)), separator=separator, encoding=encoding)
    if stream is None:
        return grid
    schema = {str(index): pl.String for index in range(max(map(len, rows), default=1))}
    cells = pl.scan_csv(
        stream, has_header=False, separator=separator, schema=schema, missing_columns="insert", glob=False
    )
    return replace(grid, cells=cells.with_row_index("row", 1))


def _from_json(file: File, options: ReadOptions) -> Grid:
    is_streamed = size_of(file) > STREAM_ABOVE_BYTES and suffix_of(file) != ".json"
    if not is_streamed and size_of(file) > MAX_PARSED:
        raise InputError(f"{file.name}: larger than {MAX_PARSED >> 20} MB. Save it as JSON Lines, CSV or Parquet.")
    stream, text, encoding = _for_streaming(file, options) if is_streamed else _for_parsing(file, options)
    lines = [text] if text.lstrip().startswith("[") else text.split("\n")
    records: list[object] = []
    for number, line in enumerate(lines, 1):
        try:  # Numbers are kept as text, so that 2.50 keeps its zero.
            value = json.loads(line.strip() or "{}", parse_float=str, parse_int=str, parse_constant=lambda _: None)
        except (ValueError, RecursionError) as error:
            number += getattr(error, "lineno", 1) - 1
            advice = "Check its commas and quotation marks, and write one list of objects or one object on each line."
            raise InputError(f"{file.name}, line {number}: not JSON. {advice}") from error
        records += value if isinstance(value, list) else [value]
    grid = _from_records(file.name, records)
    if stream is not None and grid.top:
        grid = _from_frame(file.name, pl.scan_ndjson(stream, infer_schema_length=None))
    return replace(grid, encoding=encoding)


def _from_objects(name: str, source: Any) -> Grid:
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        return _from_frame(name, source.lazy())
    if hasattr(source, "reset_index"):
        return _from_frame(name, _pandas_to_polars(source).lazy())
    if isinstance(source, Iterable) and not isinstance(source, Mapping | bytes):
        return _from_records(name, source)
    raise InputError(f"A {type(source).__name__} cannot be read. Give a path, a data frame or a list of records.")


def _pandas_to_polars(frame: Any) -> pl.DataFrame:
    """Converts each distinct value once. This copes with columns of mixed types, and does not need pyarrow."""
    columns = {}
    for name, column in (frame.reset_index() if any(frame.index.names) else frame).items():
        codes, values = column.map(lambda cell: tuple(cell) if isinstance(cell, list) else cell).factorize()
        texts = [[*map(cell_text, value)] if isinstance(value, tuple) else cell_text(value) for value in values]
        # The code of a missing value is -1, which selects the None at the end.
        columns[str(name)] = pl.Series([*texts, None], strict=False).gather(codes)
    return pl.DataFrame(columns)


def _from_records(name: str, records: Iterable[object]) -> Grid:
    flat = []
    for number, record in enumerate(records, 1):
        if isinstance(record, Question):
            record = {"question": record}
        if not isinstance(record, Mapping):
            raise InputError(f"{name}, row {number}: not a record. Give each row as names with their values.")
        flat.append(dict(_fields(record)))
    header = list(dict.fromkeys(field for record in flat for field in record))
    check_size(name, len(flat), len(header))
    grid = _from_rows(name, enumerate([header, *([record.get(field, "") for field in header] for record in flat)]))
    return Grid(name, grid.top[:1], grid.cells)


def _fields(record: Mapping[Any, object]) -> Iterator[tuple[str, str]]:
    """A record's column names and cells. A list fills numbered columns, and a `Question` fills the usual ones."""
    for field, value in record.items():
        if isinstance(value, Question):
            yield from _fields({"question_id": value.id, "question": value.stem, "answer": value.key})
            yield from _fields({name: getattr(value, name) for name in ("distractors", "concept", "expression")})
            yield from _fields({"tolerance": value.tolerance} if value.tolerance else {})
        elif isinstance(value, list | tuple):
            yield from ((cell_text(f"{field}_{number}"), cell_text(part)) for number, part in enumerate(value, 1))
        else:
            yield cell_text(field), cell_text(value)


def _from_frame(name: str, frame: pl.LazyFrame) -> Grid:
    columns: list[tuple[str, pl.Expr]] = []
    for index, (field, dtype) in enumerate(frame.collect_schema().items()):
        column = pl.nth(index)
        if isinstance(dtype, pl.List) and not dtype.inner.is_nested():
            longest = frame.select(column.list.len().max()).collect().item() or 0
            parts = (column.list.get(n, null_on_oob=True).cast(pl.String) for n in range(min(longest, 26)))
            columns += [(f"{field}_{n}", part) for n, part in enumerate(parts, 1)]
        elif dtype.is_float():
            columns.append((field, column.map_batches(_float_texts, pl.String, is_elementwise=True)))
        elif dtype in (pl.Datetime, pl.Date):
            columns.append((field, column))
        elif not dtype.is_nested() and dtype not in (pl.Object, pl.Binary, pl.Duration):
            columns.append((field, column.cast(pl.String)))
    cells = frame.select(column.alias(str(index)) for index, (_, column) in enumerate(columns))
    top = [GridRow(0, [field.strip() for field, _ in columns])] if columns else []
    has_numbers = any(dtype.is_numeric() for dtype in frame.collect_schema().dtypes())
    return Grid(name, top, cells.with_row_index("row", 1), may_have_lost_zeros=has_numbers)


def _float_texts(numbers: pl.Series) -> pl.Series:
    texts = numbers.cast(pl.String)  # This gives the shortest spelling, so a 32-bit 0.1 stays 0.1.
    return texts.replace({text: cell_text(float(text)) for text in texts.drop_nulls().unique()})
