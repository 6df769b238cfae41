"""Readers: from a stem to a term. The key checks a reading, but does not prove it."""

from collections.abc import Iterator

from misstep.exact.readers.reading import Reading
from misstep.exact.readers.written import written_readings
from misstep.exact.stem import Stem
from misstep.maths import Marker

__all__ = ["Reading", "readings"]


def readings(stem: Stem, marker: Marker) -> Iterator[list[Reading]]:
    """Each reader's readings in turn, the most trusted reader first."""
    yield list(written_readings(stem))
