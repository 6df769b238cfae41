"""Where the marks of a small chart go. The template draws them as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from misstep.records.evaluation import Estimate

_STEPS = (0.5, 1, 2, 5, 10, 20)
_MOST_TICKS = 5


class ChartPoint(NamedTuple):
    """A figure with its interval. Points are evenly spaced under their labels, unless they have a place `across`."""

    label: str
    figure: Estimate
    across: float | None = None


@dataclass(frozen=True)
class Chart:
    """A line through points, on a scale from zero. A `diagonal` chart runs to 100 both ways."""

    x_title: str
    y_title: str
    points: Sequence[ChartPoint]
    diagonal: bool = False

    LEFT: ClassVar = 46
    RIGHT: ClassVar = 308
    TOP: ClassVar = 12
    BOTTOM: ClassVar = 196

    @property
    def y_ticks(self) -> list[float]:
        highest = 100 if self.diagonal else max(1, *(point.figure.high for point in self.points))
        step = next(step for step in _STEPS if highest <= step * _MOST_TICKS)
        return [n * step for n in range(math.ceil(highest / step) + 1)]

    @property
    def x_ticks(self) -> list[tuple[str, float]]:
        if self.diagonal:
            return [(f"{tick:g}", self._across(tick / 100)) for tick in self.y_ticks]
        return [(point.label, self.x(place)) for place, point in enumerate(self.points)]

    def x(self, place: int) -> float:
        across = self.points[place].across
        return self._across((place + 0.5) / len(self.points) if across is None else across / 100)

    def y(self, value: float) -> float:
        return round(self.BOTTOM - (self.BOTTOM - self.TOP) * value / self.y_ticks[-1], 1)

    def _across(self, share: float) -> float:
        return round(self.LEFT + (self.RIGHT - self.LEFT) * share, 1)
