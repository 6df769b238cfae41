"""Means with intervals. Whole students are resampled, since one student's answers are not independent."""

from collections.abc import Hashable, Sequence

import numpy as np
from numpy.typing import NDArray

from misstep.records.evaluation import Bin, Calibration, Estimate

Floats = NDArray[np.float64]

RESAMPLES = 2_000
TAIL = 0.025
"""The chance left out at each end of an interval."""
BINS = 10


def estimated(value: float, resampled: Floats) -> Estimate:
    """A figure with its percentile interval. A resample in which the figure does not exist is passed over."""
    low, high = np.nanquantile(resampled, [TAIL, 1 - TAIL])
    return Estimate(round(float(value), 3), round(float(low), 3), round(float(high), 3))


class Bootstrap:
    """One set of resamples of the records' `owners`. Every figure uses it, so differences are paired."""

    def __init__(self, owners: Sequence[Hashable], seed: int) -> None:
        numbers: dict[Hashable, int] = {}
        self._owner = np.array([numbers.setdefault(owner, len(numbers)) for owner in owners], np.intp)
        self._size = size = len(numbers)
        self._weights = np.random.default_rng(abs(seed)).multinomial(size, np.full(size, 1 / size), RESAMPLES) * 1.0

    def ratio(self, top: Floats, bottom: Floats) -> tuple[float, Floats]:
        """One sum over another, and the same in each resample."""
        with np.errstate(invalid="ignore", divide="ignore"):
            return float(top.sum() / bottom.sum()), self._totals(top) / self._totals(bottom)

    def mean(self, values: Floats) -> Estimate:
        """The mean over records."""
        return estimated(*self.ratio(values, np.ones_like(values)))

    def per_cent(self, hits: Floats, among: NDArray[np.bool_] | Floats | None = None) -> Estimate:
        """The share of hits. Where no two resamples differ, the interval is what so few owners can rule out."""
        among = np.ones_like(hits) if among is None else among.astype(np.float64)
        found = estimated(*self.ratio(100 * hits * among, among))
        if found.low < found.high:
            return found
        # This share of owners could be unlike all those seen. At 0 and 100 per cent it gives the binomial interval.
        unseen = 1 - TAIL ** (1 / len(set(self._owner[among > 0])))
        low = found.value * (1 - unseen)
        return Estimate(found.value, round(low, 3), round(low + 100 * unseen, 3))

    def calibration(self, promised: Floats, hits: Floats) -> Calibration | None:
        """Of the records that have a probability, if any has."""
        given = ~np.isnan(promised)
        if not given.any():
            return None
        promised = np.where(given, promised, 0)
        places = np.minimum((promised * BINS).astype(np.intp), BINS - 1)
        members = [given & (places == place) for place in np.unique(places[given])]
        gaps = [self.ratio((promised - hits) * inside, given * 1.0) for inside in members]
        # Noise only ever adds to a sum of distances, so percentiles of it would lie too high. The error can move by no
        # more than the gaps together do, which gives a cautious interval.
        value = sum(abs(gap) for gap, _ in gaps)
        reach = float(np.nanquantile(sum(np.abs(again - gap) for gap, again in gaps), 1 - 2 * TAIL))
        error = Estimate(round(value, 3), round(max(value - reach, 0.0), 3), round(min(value + reach, 1.0), 3))
        bins = (
            Bin(int(inside.sum()), round(float(promised[inside].mean()), 3), self.per_cent(hits, inside))
            for inside in members
        )
        return Calibration(error, tuple(bins))

    def _totals(self, values: Floats) -> Floats:
        return self._weights @ np.bincount(self._owner, values, self._size)
