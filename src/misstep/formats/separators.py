"""Chooses the character that separates the cells of a text file."""

import csv
import io
from collections import Counter
from contextlib import suppress
from itertools import islice

from misstep.formats.headers import find_roles
from misstep.formats.read_options import ReadOptions

_SEPARATORS = ",;\t|"
_SAMPLE_CHARACTERS = 2**16
_SAMPLE_ROWS = 40


def separator_of(text: str, options: ReadOptions) -> str:
    """The separator that gives the most recognisable header, and then the most rows of one width.

    Counting separators would not do, since answers such as `1,5`, `0; 2` and `|x|` are full of them.
    """
    sample = text[:_SAMPLE_CHARACTERS]
    candidates = [separator for separator in _SEPARATORS if separator == "," or separator in sample]
    if len(candidates) == 1:
        return ","
    return max(candidates, key=lambda separator: _fit(_rows(sample, separator), options))


def _rows(sample: str, separator: str) -> list[list[str]]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(csv.reader(io.StringIO(sample), delimiter=separator, skipinitialspace=True), _SAMPLE_ROWS))
    return rows


def _fit(rows: list[list[str]], options: ReadOptions) -> tuple[int, bool, int]:
    """The best header's number of known columns, whether it has several cells, and how many rows are as wide as it.

    A header of one cell fits every separator equally, so the comma, which comes first, is chosen.
    """
    widths = Counter(len(row) for row in rows if len(row) > 1)
    fits = ((len(find_roles(row, options.columns)), len(row) > 1, widths[len(row)]) for row in rows)
    return max(fits, default=(0, False, 0))
