"""Whether probabilities can be taken at face value."""

import numpy as np

from reportgen.core.data.arrays import Array, Sums, ratio
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.bands import Example as Example
from reportgen.core.metrics.bands import band_sums, bands
from reportgen.core.stats.distribution import Distribution, bin_of
from reportgen.core.stats.intervals import Spread
from reportgen.core.stats.tally import Buckets, Tally

# The curve has at most this many bins for each outcome: enough to draw, and few enough to simulate quickly.
CURVE_BINS = 40
# Enough for the 99th percentile of the gap to rest on three of them.
SIMULATIONS = 300
# A gap is real when it exceeds this share of a calibrated model's.
BEYOND_LUCK = 0.99
# With fewer independent cases, any curve is luck.
FEWEST_CASES = 30
# A gap matters from three points on average, or from a quarter of the rarer outcome's rate if that is less.
GAP_THAT_MATTERS, RELATIVE_GAP_THAT_MATTERS = 0.03, 0.25
# Keeps a simulated bin that drew no cases in the fit, without letting it count.
EMPTY_BIN_WEIGHT = 1e-3


@frozen
class Calibration:
    said: Array
    happened: Array
    band_low: Array
    band_high: Array
    gap: float
    """The mean distance between the curve and the diagonal."""
    gap_by_luck: float
    real: bool
    """Whether luck cannot explain the mean gap, or the gap of some band."""
    matters: bool
    """Whether either is also large enough to matter."""
    example: Example
    """If any band is clearly off and far off, such a band."""


def gap_sums(probability: Array, outcome: Array, buckets: Buckets) -> Sums:
    """What `calibration` needs in a tally."""
    gap = outcome - probability
    sums = {"gap": buckets.sum(gap), "gap_squared": buckets.sum(gap * gap)}
    if buckets.sampled or buckets.clustered:
        sums |= band_sums(probability, gap, buckets)
    return sums


def isotonic(values: Array, weights: Array) -> Array:
    """The nearest sequence that never falls, by pooling adjacent violators. The weights must be above 0.

    Barlow, Bartholomew, Bremner and Brunk (1972), Statistical Inference under Order Restrictions.
    SciPy has this too, but importing scipy.optimize would add about 0.2 s to every report.
    """
    pools: list[tuple[float, float, int]] = []
    for mean, weight in zip(values.tolist(), weights.tolist(), strict=True):
        size = 1
        while pools and pools[-1][0] > mean:
            earlier_mean, earlier_weight, earlier_size = pools.pop()
            mean = (earlier_mean * earlier_weight + mean * weight) / (earlier_weight + weight)
            weight += earlier_weight
            size += earlier_size
        pools.append((mean, weight, size))
    means, _, sizes = zip(*pools, strict=True)
    return np.repeat(means, sizes)


def _bins(table: Distribution, cuts: Array) -> tuple[Array, Array, Array]:
    """For each bin that holds cases: its weight, its mean probability and its rate of the outcome."""
    bins = bin_of(cuts, table.values)
    weight = np.bincount(bins, table.combined, len(cuts))
    said = np.bincount(bins, table.combined * table.values, len(cuts))
    happened = np.bincount(bins, table.weights[1], len(cuts))
    used = weight > 0
    return weight[used], np.clip(said[used] / weight[used], 0, 1), happened[used] / weight[used]


def _example(candidates: list[Example], everyone: Example, real: bool) -> Example:
    """The band that strays most surely, among those that bear out the finding."""
    if real:
        off = [band for band in candidates if band.clearly_off]
        candidates = [band for band in off if band.far_off] or off or candidates
    else:
        # Beside "no more than luck", a band that luck has put far off would mislead.
        candidates = [band for band in candidates if not band.far_off]
    return max(candidates, key=lambda band: band.gap * np.sqrt(band.cases), default=everyone)


def _cases_per_weight(tally: Tally) -> float:
    """How many independent cases one unit of weight is worth, judged by the design effect of the mean gap."""
    if tally.independent:
        return 1.0
    total, left_out = tally.total, tally.left_out
    mean_gap = total["gap"] / total["n"]
    by_weights = tally.effective(lambda sums: sums["n"]) / total["n"]
    variance_of_mean = Spread.of(mean_gap, ratio(left_out["gap"], left_out["n"])).variance
    if not variance_of_mean:
        return float(by_weights)
    variance_of_case = total["gap_squared"] / total["n"] - mean_gap**2
    return float(min(by_weights, variance_of_case / variance_of_mean / total["n"]))


def _curves_by_luck(said: Array, cases: Array, seed: int) -> Array:
    """The curves of a calibrated model: consistency resampling (Bröcker and Smith 2007, Weather and Forecasting 22)."""
    random = np.random.default_rng(seed)
    trials = np.floor(cases + random.random((SIMULATIONS, len(cases)))).astype(np.int64)
    rates = np.where(trials > 0, random.binomial(trials, said) / np.maximum(trials, 1), said)
    return np.array([isotonic(rate, size + EMPTY_BIN_WEIGHT) for rate, size in zip(rates, trials, strict=True)])


def calibration(table: Distribution, tally: Tally, confidence: float, seed: int, least: float) -> Calibration | None:
    """The isotonic reliability curve of a table of probabilities, and what luck alone would do to it.

    Dimitriadis, Gneiting and Jordan (2021), "Stable reliability diagrams for probabilistic classifiers", PNAS 118.
    """
    cases_per_weight = _cases_per_weight(tally)
    has_both_outcomes = table.weights.any(axis=1).all()
    if not has_both_outcomes or table.weights.sum() * cases_per_weight < FEWEST_CASES:
        return None
    weight, said, observed = _bins(table, table.coarse(CURVE_BINS).pooled(least).values)
    happened = isotonic(observed, weight)
    by_luck = _curves_by_luck(said, weight * cases_per_weight, seed)
    low, high = np.quantile(by_luck, [(1 - confidence) / 2, (1 + confidence) / 2], axis=0)

    share = weight / weight.sum()
    rate = float(observed @ share)
    gap = float(np.abs(happened - said) @ share)
    lucky_gaps = np.abs(by_luck - said) @ share
    gap_by_luck = float(lucky_gaps.mean())
    real_on_average = bool(gap > np.quantile(lucky_gaps, BEYOND_LUCK))
    enough = min(GAP_THAT_MATTERS, RELATIVE_GAP_THAT_MATTERS * min(rate, 1 - rate))
    # Luck and a true gap add roughly in squares.
    matters_on_average = real_on_average and gap**2 - gap_by_luck**2 >= enough**2

    candidates = bands(table, tally)
    real = real_on_average or any(band.clearly_off for band in candidates)
    everyone = Example(0.0, 1.0, float(weight.sum()), float(said @ share), rate)
    example = _example(candidates, everyone, real)
    return Calibration(
        said=said,
        happened=happened,
        band_low=low,
        band_high=high,
        gap=gap,
        gap_by_luck=gap_by_luck,
        real=real,
        matters=matters_on_average or (example.clearly_off and example.far_off),
        example=example,
    )
