"""Results: a module for each layout, recognised by its header."""

from misstep.formats.grid import Grid, read_grids
from misstep.formats.options import ReadOptions
from misstep.formats.results import blackboard, bubbles, canvas, eedi, forms, kahoot, marksheet, moodle, tidy
from misstep.formats.results.attempts import Sheet
from misstep.formats.results.log import Log
from misstep.formats.sources import Source
from misstep.formats.table import missing_column, tables_in

_PLATFORMS = (
    moodle.read,
    canvas.read_classic,
    canvas.read_new,
    forms.read_google,
    forms.read_microsoft,
    kahoot.read,
    blackboard.read,
    bubbles.read_zipgrade,
    bubbles.read_gradescope,
)


def read_logs(source: Source, options: ReadOptions) -> list[Log]:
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


def _by_header(grid: Grid, options: ReadOptions) -> Log | None:
    for table in tables_in(grid, options):
        sheet = Sheet(table, options)
        if log := next(filter(None, (read(sheet) for read in _PLATFORMS)), None):
            return log
        if eedi.fits(table):
            return eedi.read(table, options)
        if tidy.fits(table):
            return tidy.read(table, options)
    return None


def _as_mark_sheet(grid: Grid, options: ReadOptions) -> Log | None:
    """A header that names the students' column beats a row above it that merely could be one."""
    sheets = sorted(
        (Sheet(table, options) for table in tables_in(grid, options)), key=lambda sheet: not sheet.identity()
    )
    return next(filter(None, map(marksheet.read, sheets)), None)
