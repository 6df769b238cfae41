"""Results: a module for each layout, recognised by its header."""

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
from misstep.formats.results.attempts import Sheet
from misstep.formats.results.sheet_results import SheetResults
from misstep.formats.sources import InputSource
from misstep.formats.table import missing_column, tables_in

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


def read_logs(source: InputSource, options: ReadOptions) -> list[SheetResults]:
    """A log for each sheet of a source that holds results."""
    grids = read_grids(source, options)
    found = [_by_header(grid, options) for grid in grids]
    if not any(log and log.layout == "Kahoot" for log in found):  # its other sheets retell the raw data
        found = [log or _as_mark_sheet(grid, options) for log, grid in zip(found, grids, strict=True)]
    logs = [log for log in found if log]
    if not logs:
        raise missing_column(grids, options, ["student", "question", "response"])
    for log, grid in zip(found, grids, strict=True):
        if not log:
            logs[0].ledger.leave_out_part(grid.name, "no responses were found in it.")
    return logs


def _by_header(grid: Grid, options: ReadOptions) -> SheetResults | None:
    for table in tables_in(grid, options):
        sheet = Sheet(table, options)
        if log := next(filter(None, (read(sheet) for read in _PLATFORMS)), None):
            return log
        if eedi.fits(table):
            return eedi.read(table, options)
        if response_table.fits(table):
            return response_table.read(table, options)
    return None


def _as_mark_sheet(grid: Grid, options: ReadOptions) -> SheetResults | None:
    """A header that names the students' column beats a row above it that merely could be one."""
    sheets = sorted(
        (Sheet(table, options) for table in tables_in(grid, options)), key=lambda sheet: not sheet.identity()
    )
    return next(filter(None, map(mark_sheet.read, sheets)), None)
