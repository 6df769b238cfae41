"""The inputs that several verbs take."""

from collections.abc import Mapping, Sequence
from typing import cast

from misstep.formats.sources import InputSource
from misstep.records import Question

Sources = InputSource | Sequence[InputSource] | None


def as_list(sources: Sources) -> Sequence[InputSource]:
    """None, one or several sources as a list. A list of records counts as one source."""
    if isinstance(sources, list | tuple) and not (sources and isinstance(sources[0], Mapping | Question)):
        return sources
    return [] if sources is None else [cast("InputSource", sources)]
