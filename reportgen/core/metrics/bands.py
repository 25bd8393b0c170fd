"""Whether the probabilities of any one band are off. A mean over all the cases can hide that."""

import numpy as np
from scipy.special import betaincinv

from reportgen.core.data.arrays import Array, Sums, ratio
from reportgen.core.data.frozen import frozen
from reportgen.core.stats.distribution import Distribution, bin_of
from reportgen.core.stats.intervals import Spread, bonferroni, critical
from reportgen.core.stats.tally import Buckets, Tally, cluster_degrees

# Where each band of probabilities begins. They narrow towards the ends, where a point means more.
BANDS = np.array([0, 0.01, 0.05, 0.1, 0.3, 0.5, 0.7, 0.9, 0.99])
# A calibrated model has no band clearly off in this share of test sets.
CONFIDENCE = 0.995
# A smaller band is neither tested nor shown. Redaction asks for as many.
FEWEST_IN_BAND = 10
# A band is far off from ten points. Near certainty three will do, if the rarer outcome comes twice or half as often as
# was said: a model that says 99% and is right 95% of the time makes five times the mistakes that it admits.
FAR_OFF, FAR_OFF_NEAR_CERTAINTY, TIMES_AS_OFTEN = 0.1, 0.03, 2


@frozen
class Example:
    """A band of probabilities, and how often the outcome came about in it."""

    low: float
    high: float
    cases: float
    said: float
    happened: float
    clearly_off: bool = False
    """Whether luck cannot explain this band's own gap, allowing for the number of bands."""

    @property
    def gap(self) -> float:
        return abs(self.happened - self.said)

    @property
    def far_off(self) -> bool:
        """Whether the gap would matter, if it were no luck."""
        if self.gap >= FAR_OFF:
            return True
        rarer = sorted((self.said, self.happened) if self.said < 0.5 else (1 - self.said, 1 - self.happened))
        return self.gap >= FAR_OFF_NEAR_CERTAINTY and rarer[1] >= TIMES_AS_OFTEN * rarer[0]


def band_sums(probability: Array, gap: Array, buckets: Buckets) -> Sums:
    """What shows how many independent cases each band is worth, under weights or clusters."""
    band, weight = bin_of(BANDS, probability), np.ones(len(gap)) if buckets.weight is None else buckets.weight
    return {
        "band_weight": buckets.crosstab(band, len(BANDS)),
        "band_squares": buckets.crosstab(band, len(BANDS), weight if buckets.sampled else None),
        "band_gap": buckets.crosstab(band, len(BANDS), gap),
        "band_gap_squared": buckets.crosstab(band, len(BANDS), gap * gap),
    }


def _effective_size(tally: Tally, band: int, rows: float, confidence: float) -> float:
    """Korn and Graubard (1998), Survey Methodology 24: the rows over the design effect, and less for few clusters."""
    weights, gaps = (tally.buckets[name][:, band] for name in ("band_weight", "band_gap"))
    weights, gaps = weights[weights > 0], gaps[weights > 0]
    if len(weights) < 2:
        return 1.0
    mean_gap = gaps.sum() / weights.sum()
    variance_of_mean = Spread.of(mean_gap, ratio(gaps.sum() - gaps, weights.sum() - weights)).variance
    variance_of_case = tally.total["band_gap_squared"][band] / weights.sum() - mean_gap**2
    size = min(rows, variance_of_case / variance_of_mean) if variance_of_mean else min(rows, len(weights))
    if tally.clustered:
        size *= (critical(confidence) / critical(confidence, cluster_degrees(weights))) ** 2
    return max(float(size), 1.0)


def _beyond_luck(said: float, happened: float, size: float, confidence: float) -> bool:
    """By the interval of Clopper and Pearson (1934), Biometrika 26, which holds where few events are expected."""
    tail, events = (1 - confidence) / 2, happened * size
    if happened > said:
        return bool(said < betaincinv(events, size - events + 1, tail))
    return happened < said and bool(said > betaincinv(events + 1, size - events, 1 - tail))


def bands(table: Distribution, tally: Tally) -> list[Example]:
    """Those with enough cases, from a table of probabilities."""
    band_of = bin_of(BANDS, table.values)
    weight, said, happened = (
        np.bincount(band_of, part, len(BANDS))
        for part in (table.combined, table.combined * table.values, table.weights[1])
    )
    rows = weight
    if not tally.independent:
        rows = ratio(tally.total["band_weight"] ** 2, tally.total["band_squares"])
    large = np.flatnonzero((rows >= FEWEST_IN_BAND) & (weight > 0)).tolist()
    ends, found = np.append(BANDS, 1).tolist(), []
    for band in large:
        confidence = bonferroni(CONFIDENCE, len(large))
        size = rows[band] if tally.independent else _effective_size(tally, band, rows[band], confidence)
        claim, rate = np.clip(np.array([said[band], happened[band]]) / weight[band], 0, 1).tolist()
        clear = _beyond_luck(claim, rate, size, confidence)
        found.append(Example(ends[band], ends[band + 1], float(weight[band]), claim, rate, clear))
    return found
