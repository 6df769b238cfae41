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


def with_interval(value: float, resampled: Floats) -> Estimate:
    """A figure with its percentile interval. A resample in which the figure does not exist is ignored."""
    low, high = np.nanquantile(resampled, [TAIL, 1 - TAIL])
    return Estimate(round(float(value), 3), round(float(low), 3), round(float(high), 3))


class Bootstrap:
    """A cluster bootstrap. `owners` names each record's cluster, such as its student.

    Every figure uses the same resamples, so differences are paired. All arrays that are passed in are [records].
    """

    def __init__(self, owners: Sequence[Hashable], seed: int) -> None:
        numbers: dict[Hashable, int] = {}
        self._owner = np.array([numbers.setdefault(owner, len(numbers)) for owner in owners], np.intp)
        self._size = size = len(numbers)
        # How often each owner is drawn: [resamples, owners].
        self._weights = np.random.default_rng(abs(seed)).multinomial(size, np.full(size, 1 / size), RESAMPLES) * 1.0

    def ratio(self, numerators: Floats, denominators: Floats) -> tuple[float, Floats]:
        """The ratio of two sums, and that ratio in each resample: [resamples]."""
        with np.errstate(invalid="ignore", divide="ignore"):
            return float(numerators.sum() / denominators.sum()), self._totals(numerators) / self._totals(denominators)

    def mean(self, values: Floats) -> Estimate:
        """The mean over records."""
        return with_interval(*self.ratio(values, np.ones_like(values)))

    def per_cent(self, hits: Floats, among: NDArray[np.bool_] | Floats | None = None) -> Estimate:
        """The per cent of hits, with records weighted by `among`.

        If all resamples agree, their interval has no width, so a binomial bound over the owners is used instead.
        """
        among = np.ones_like(hits) if among is None else among.astype(np.float64)
        estimate = with_interval(*self.ratio(100 * hits * among, among))
        if estimate.low < estimate.high:
            return estimate
        # Up to this share of owners could differ from all those in the sample, and still have been missed by chance.
        unseen = 1 - TAIL ** (1 / len(set(self._owner[among > 0])))
        low = estimate.value * (1 - unseen)
        return Estimate(estimate.value, round(low, 3), round(low + 100 * unseen, 3))

    def calibration(self, probabilities: Floats, hits: Floats) -> Calibration | None:
        """The calibration of the records whose probability is not NaN, or None if there are none."""
        given = ~np.isnan(probabilities)
        if not given.any():
            return None
        probabilities = np.where(given, probabilities, 0)
        bin_numbers = np.minimum((probabilities * BINS).astype(np.intp), BINS - 1)
        members = [given & (bin_numbers == number) for number in np.unique(bin_numbers[given])]
        gaps = [self.ratio((probabilities - hits) * inside, given * 1.0) for inside in members]
        # The error is a sum of absolute gaps, which noise inflates, so its percentiles would be too high. It cannot
        # change by more than the sum of the changes in the gaps, so that sum gives a cautious interval instead.
        value = sum(abs(gap) for gap, _ in gaps)
        margin = float(np.nanquantile(sum(np.abs(resampled - gap) for gap, resampled in gaps), 1 - 2 * TAIL))
        error = Estimate(round(value, 3), round(max(value - margin, 0.0), 3), round(min(value + margin, 1.0), 3))
        bins = (
            Bin(int(inside.sum()), round(float(probabilities[inside].mean()), 3), self.per_cent(hits, inside))
            for inside in members
        )
        return Calibration(error, tuple(bins))

    def _totals(self, values: Floats) -> Floats:
        return self._weights @ np.bincount(self._owner, values, self._size)
