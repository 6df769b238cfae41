"""Results: a module for each layout, recognised by its header."""

from misstep.formats.grid import read_grids
from misstep.formats.options import ReadOptions
from misstep.formats.results import tidy
from misstep.formats.results.log import Log
from misstep.formats.sources import Source
from misstep.formats.table import find_tables, missing_column


def read_logs(source: Source, options: ReadOptions) -> list[Log]:
    """A log for each sheet of a source that holds results."""
    grids = read_grids(source, options)
    if tables := find_tables(grids, options, tidy.fits):
        return [tidy.read(table, options) for table in tables]
    raise missing_column(grids, options, ["student", "question", "response"])
