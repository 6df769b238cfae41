"""Finds the header of a grid, and reads the rows below it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import polars as pl

from misstep.formats.cells import cleaned
from misstep.formats.grid import Grid, GridRow, explain_read_errors, read_grids
from misstep.formats.headers import STUDENT_ROLES, find_roles
from misstep.formats.import_log import quoted
from misstep.formats.read_options import AUTOMATIC, ReadOptions
from misstep.formats.sources import InputSource
from misstep.records import InputError

OVERFLOW = "more cells than the header has. Put quotation marks round a cell that holds the separator."
REPEATED_HEADER = "repeats the header."


@dataclass(frozen=True, slots=True)
class HeadedTable:
    """A grid with one of its rows as the header. `roles` gives the index of the column for each role that it has."""

    grid: Grid
    header: Sequence[str]
    header_row: int
    roles: Mapping[str, int]

    @property
    def name(self) -> str:
        """The name of the file, and of the sheet if the file has several."""
        return self.grid.name

    @property
    def body(self) -> pl.LazyFrame:
        """The grid's cells below the header."""
        return self.grid.cells.filter(pl.col("row") > self.header_row)

    @property
    def overflows(self) -> pl.Expr:
        """Whether a row of `body` has more cells than the header, in which case they may be in the wrong columns."""
        beyond = self.grid.cells.collect_schema().names()[len(self.header) + 1 :]
        return pl.any_horizontal(False, *(pl.col(name).str.contains(r"\S").fill_null(False) for name in beyond))

    def column(self, role: str) -> pl.Expr:
        """A role's column in `body`, or nulls if there is none."""
        return pl.col(str(self.roles[role])) if role in self.roles else pl.lit(None)

    def rows(self) -> list[GridRow]:
        """The rows that are not empty, as trimmed text. Each is as long as the header, unless it overflows."""
        text = cleaned(pl.exclude("row"))
        with explain_read_errors(self.name):
            frame = self.body.select("row", text).collect()
        width = len(self.header)
        return [
            GridRow(number, cells if any(cells[width:]) else cells[:width])
            for number, *cells in frame.iter_rows()
            if any(cells)
        ]

    def cell(self, row: GridRow, role: str) -> str:
        """A row's cell in a role's column, or "" if there is no such column."""
        return row.cells[self.roles[role]] if role in self.roles else ""

    def fault_in(self, row: GridRow) -> str:
        """The reason to leave out a row that overflows or that repeats the header, or "" for any other row."""
        if len(row.cells) > len(self.header):
            return OVERFLOW
        return REPEATED_HEADER if row.cells == self.header else ""


def tables_in(grid: Grid, options: ReadOptions) -> Iterator[HeadedTable]:
    """One table for each of the grid's top rows, with that row as its header. Titles may stand above the real one."""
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
    """The first table that `fits` in each grid. A grid with no such table is skipped."""
    firsts = (next(filter(fits, tables_in(grid, options)), None) for grid in grids)
    return [table for table in firsts if table]


def missing_column(grids: Iterable[Grid], options: ReadOptions, needs: Sequence[str]) -> InputError:
    """The error for a source in which no header has all the roles that it `needs`."""
    candidates = (table for grid in grids for table in tables_in(grid, options))
    table = max(candidates, key=lambda candidate: len(candidate.roles))
    given = set(table.roles)
    if given.intersection(STUDENT_ROLES):
        given.add("student")
    role = next((role for role in needs if role not in given), needs[0])
    seen = ", ".join(quoted(cell) for cell in table.header[:12] if cell) + (", ..." if len(table.header) > 12 else "")
    return InputError(
        f"{table.name}: no {quoted(options.columns.get(role, role))} column among {seen}. "
        f"Add one, or name it with --column {role}=HEADER."
    )
