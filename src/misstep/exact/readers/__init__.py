"""Readers: from a stem to a term. The key checks a reading, but does not prove it."""

from collections.abc import Iterator

from misstep.exact.readers.clues import Clues
from misstep.exact.readers.measures import measure_readings
from misstep.exact.readers.quantities import quantity_readings
from misstep.exact.readers.reading import Reading
from misstep.exact.readers.tasks import task_readings
from misstep.exact.readers.written import expression_readings, written_readings
from misstep.maths import Marker

__all__ = ["Clues", "Reading", "quantity_readings", "trusted_readings"]


def trusted_readings(clues: Clues, marker: Marker) -> Iterator[list[Reading]]:
    """The readings that rest on the stem's own mathematics, and then those that rest on its words."""
    yield list(written_readings(clues, marker))
    yield [*measure_readings(clues, marker), *task_readings(clues, marker)]
    yield list(expression_readings(clues, marker))
