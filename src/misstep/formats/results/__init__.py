"""Reads results files. Each layout has a module of its own, and is recognised by its header."""

from dataclasses import replace

from misstep.formats.grid import Grid, read_grids
from misstep.formats.read_options import ReadOptions
from misstep.formats.results import (
    blackboard,
    bubble_sheets,
    canvas,
    eedi,
    forms,
    kahoot,
    mark_sheet,
    moodle,
    response_table,
)
from misstep.formats.results.attempts import AttemptTable
from misstep.formats.results.class_sheets import with_sheets_as_classes
from misstep.formats.results.sheet_results import SheetResults
from misstep.formats.sources import InputSource
from misstep.formats.table import missing_column, tables_in

# Each of these returns None if a table's header is not that of its layout.
_PLATFORMS = (
    moodle.read,
    canvas.read_classic,
    canvas.read_new,
    forms.read_google,
    forms.read_microsoft,
    kahoot.read,
    blackboard.read,
    bubble_sheets.read_zipgrade,
    bubble_sheets.read_gradescope,
)


def read_results(source: InputSource, options: ReadOptions) -> list[SheetResults]:
    """The results in each sheet of a source. A sheet that holds none is listed on the first one's receipt."""
    grids = read_grids(source, options)
    by_grid = [_by_header(grid, options) for grid in grids]
    # The other sheets of a Kahoot report repeat its raw data, so they must not be read as mark sheets.
    if not any(results and results.layout == "Kahoot" for results in by_grid):
        by_grid = [results or _as_mark_sheet(grid, options) for results, grid in zip(by_grid, grids, strict=True)]
    all_results = [_with_source(results, grid) for results, grid in zip(by_grid, grids, strict=True) if results]
    if not all_results:
        raise missing_column(grids, options, ["student", "question", "response"])
    for results, grid in zip(by_grid, grids, strict=True):
        if not results:
            all_results[0].import_log.leave_out_sheet(grid.name, "no responses were found in it.")
    return with_sheets_as_classes(all_results)


def _with_source(results: SheetResults, grid: Grid) -> SheetResults:
    results.import_log.note_encoding(grid.encoding)
    return replace(results, numbers=grid.numbers, may_have_lost_zeros=grid.may_have_lost_zeros or bool(grid.separator))


def _by_header(grid: Grid, options: ReadOptions) -> SheetResults | None:
    for table in tables_in(grid, options):
        attempt_table = AttemptTable(table, options)
        for read in _PLATFORMS:
            if results := read(attempt_table):
                return results
        if eedi.fits(table):
            return eedi.read(table, options)
        if response_table.fits(table):
            return response_table.read(table, options)
    return None


def _as_mark_sheet(grid: Grid, options: ReadOptions) -> SheetResults | None:
    """Tries each top row as a mark sheet's header. Rows that name a student column are tried first."""
    tables = [AttemptTable(table, options) for table in tables_in(grid, options)]
    tables.sort(key=lambda table: not table.student_columns())
    return next(filter(None, map(mark_sheet.read, tables)), None)
