"""Question banks: a module for each format."""

from collections.abc import Sequence
from dataclasses import dataclass

from misstep.formats import mangled
from misstep.formats.banks import tables
from misstep.formats.decimals import has_decimal_commas, with_points
from misstep.formats.items import Item
from misstep.formats.ledger import Ledger
from misstep.formats.options import ReadOptions
from misstep.formats.sources import Source, as_file


@dataclass(frozen=True, slots=True)
class Bank:
    """A file's questions in its own order, those with a fault included, since they still take up a number."""

    layout: str
    items: Sequence[Item]
    ledger: Ledger


def read_bank(source: Source, options: ReadOptions) -> Bank:
    """The questions in a source of any supported format."""
    file = as_file(source)
    ledger = Ledger(file.name if file else "the questions")
    layout, (items, separator) = "table", tables.read(file or source, options, ledger)
    if has_decimal_commas(items, None, separator, options, ledger):
        items = [item.respelt(with_points) for item in items]
    return Bank(layout, [mangled.checked(item) for item in items], ledger)
