"""A grid with its header found."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from misstep.formats.cells import cleaned
from misstep.formats.grid import Grid, GridRow, read_grids, reading
from misstep.formats.headers import STUDENT_ROLES, find_roles
from misstep.formats.import_log import quoted
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.sources import InputSource
from misstep.records import InputError

OVERFLOW = "more cells than the header has. Put quotation marks round a cell that holds the separator."
REPEATED_HEADER = "repeats the header."


@dataclass(frozen=True, slots=True)
class HeadedTable:
    """The rows below a header. `roles` gives the place of each column that `headers.py` has a name for."""

    grid: Grid
    header: Sequence[str]
    header_row: int
    roles: Mapping[str, int]

    @property
    def name(self) -> str:
        """The file, and the sheet if it has several."""
        return self.grid.name

    @property
    def body(self) -> pl.LazyFrame:
        """The grid's cells below the header."""
        return self.grid.cells.filter(pl.col("row") > self.header_row)

    @property
    def overflows(self) -> pl.Expr:
        """Whether a row of `body` runs past the header, so that its cells may be in the wrong columns."""
        beyond = self.grid.cells.collect_schema().names()[len(self.header) + 1 :]
        return pl.any_horizontal(False, *(pl.col(name).str.contains(r"\S").fill_null(False) for name in beyond))

    def column(self, role: str) -> pl.Expr:
        """A role's column in `body`, or nulls if there is none."""
        return pl.col(str(self.roles[role])) if role in self.roles else pl.lit(None)

    def rows(self) -> list[GridRow]:
        """The rows that hold anything, as trimmed text. One that runs past the header is longer than it."""
        text = cleaned(pl.exclude("row"))
        with reading(self.name):
            frame = self.body.select("row", text).collect()
        width = len(self.header)
        return [
            GridRow(number, cells if any(cells[width:]) else cells[:width])
            for number, *cells in frame.iter_rows()
            if any(cells)
        ]

    def cell(self, row: GridRow, role: str) -> str:
        """A row's cell in a role's column, or nothing if there is no such column."""
        return row.cells[self.roles[role]] if role in self.roles else ""


def tables_in(grid: Grid, options: ReadOptions) -> Iterator[HeadedTable]:
    """The grid as it would be with each of its top rows for a header, since titles may come first."""
    for number, cells in grid.top:
        header = pl.select(cleaned(pl.lit(pl.Series(cells, dtype=pl.String)))).to_series().to_list()
        yield HeadedTable(grid, header, number, find_roles(header, options.columns))


def read_table(source: InputSource, *, needs: Sequence[str] = (), options: ReadOptions = AUTOMATIC) -> HeadedTable:
    """The first table in a source with a column for each role that it `needs`."""
    grids = read_grids(source, options)
    if tables := find_tables(grids, options, lambda table: all(role in table.roles for role in needs)):
        return tables[0]
    raise missing_column(grids, options, needs)


def find_tables(grids: Iterable[Grid], options: ReadOptions, fits: Callable[[HeadedTable], bool]) -> list[HeadedTable]:
    """From each grid that has one, the first table that fits."""
    found = (next(filter(fits, tables_in(grid, options)), None) for grid in grids)
    return [table for table in found if table]


def missing_column(grids: Iterable[Grid], options: ReadOptions, needs: Sequence[str]) -> InputError:
    """The message for a source in which no header has all that is needed."""
    table = max((table for grid in grids for table in tables_in(grid, options)), key=lambda table: len(table.roles))
    given = {*table.roles, *("student" for role in STUDENT_ROLES if role in table.roles)}
    role = next((role for role in needs if role not in given), needs[0])
    seen = ", ".join(quoted(cell) for cell in table.header[:12] if cell) + ", ..." * (len(table.header) > 12)
    return InputError(
        f"{table.name}: no {quoted(options.columns.get(role, role))} column among {seen}. "
        f"Add one, or name it with --column {role}=HEADER."
    )
