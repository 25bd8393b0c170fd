"""What became of the subjects, in groups by their predicted risk.

A group is all the subjects, with no weight on those outside it. `unit` is the weight that counts as one subject.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import chdtrc

from reportgen.core.data.arrays import TINY, Array, from_top
from reportgen.core.data.frozen import frozen
from reportgen.core.stats.distribution import Distribution
from reportgen.core.stats.intervals import critical, wilson
from reportgen.tasks.survival.cohort import Subjects
from reportgen.tasks.survival.estimators import Curve, relative_variance

CURVES, FEWEST_IN_CURVE = 3, 10
# A curve is drawn at this many times, or at few if single events must not show. It stops where few are still followed.
STEPS, REDACTED_STEPS, FEWEST_FOLLOWED = 100, 6, 5
# The charts end where this share of the follow-up times have passed.
MOST_TIMES = 0.98
# The groups' limits need not be exact, so they are those of about so many subjects, evenly picked.
MOST_FOR_LIMITS = 500_000
MOST_BANDS, FEWEST_IN_BAND = 10, 100


@frozen
class RiskGroup:
    subjects: float
    events: float
    lasting: Array
    """The share without the event at each time of the chart. NaN where too few are still followed."""
    by_then: float | None
    """The share with the event by the time at which the groups are compared."""


@frozen
class RiskGroups:
    times: Array
    compared_at: float
    groups: tuple[RiskGroup, ...]
    """From the lowest risk to the highest."""


@frozen
class Calibration:
    """At the horizon, for each band of the predicted probability."""

    said: Array
    happened: Array
    low: Array
    high: Array
    mean_said: float
    mean_happened: float
    gap: float
    """The mean distance between the two."""
    by_luck: float
    """That true probabilities give such gaps, after Demler, Paynter and Cook (2015), Statistics in Medicine 34."""


def _quantiles(values: Array, weight: Array, shares: Array) -> Array:
    picked = np.flatnonzero(weight)
    picked = picked[:: 1 + len(picked) // MOST_FOR_LIMITS]
    return Distribution.of(values[picked], weight[picked].astype(float)).quantile(shares)


def _banded(subjects: Subjects, count: int, unit: float) -> Iterator[Subjects]:
    """Equal risks stay together, so there may be fewer bands. A small one joins the one before it."""
    starts = np.unique(_quantiles(subjects.risk, subjects.weight, np.arange(1, count) / count))
    codes = np.searchsorted(starts, subjects.risk, "left").astype(np.uint8)
    sizes = np.array([subjects.weight.sum(where=codes == code) for code in range(len(starts) + 1)]) / unit
    joined = np.maximum(np.cumsum(sizes >= FEWEST_IN_CURVE) - 1, 0).astype(np.uint8)
    for band in range(joined[-1] + 1):
        yield subjects._replace(weight=subjects.weight * (joined[codes] == band))


def _rounded(time: float) -> float:
    return float(f"{time:.2g}")


def _by(band: Subjects, curve: Curve, time: float) -> float | None:
    """None if the follow-up of all who were left had ended by then."""
    lasting = float(curve.at(time))
    return 1 - lasting if band.weight[np.searchsorted(band.time, time) :].any() or not lasting else None


def risk_groups(subjects: Subjects, unit: float, horizon: float | None, redact: bool) -> RiskGroups:
    middle, last = map(_rounded, _quantiles(subjects.time, subjects.weight, np.array([0.5, MOST_TIMES])))
    times, compared_at = np.linspace(0, last or 1, 1 + (REDACTED_STEPS if redact else STEPS)), horizon or middle
    groups = []
    for band in _banded(subjects, CURVES, unit):
        curve, starts = Curve.of(band), np.searchsorted(band.time, times)
        followed = from_top(np.array([each.sum() for each in np.split(band.weight, starts)[1:]], float)) / unit
        lasting = np.where(followed >= FEWEST_FOLLOWED, curve.at(times), np.nan)
        counts = float(band.weight.sum()), float(band.weight.sum(where=band.event))
        groups.append(RiskGroup(*counts, lasting, _by(band, curve, compared_at)))
    return RiskGroups(times, compared_at, tuple(groups))


def _at_horizon(band: Subjects, unit: float, horizon: float) -> tuple[float, float | None, float, float]:
    """Its mean risk, its share with the event, its weight, and the number of uncensored subjects that it is worth."""
    weight, happened = float(band.weight.sum()), _by(band, Curve.of(band), horizon)
    said = float((band.weight * band.risk).sum(where=band.weight > 0)) / weight
    if happened and happened < 1:
        return said, happened, weight, happened / (1 - happened) / (relative_variance(band, horizon) * unit)
    return said, happened, weight, band.weight.sum(where=band.event | (band.time >= horizon)) / unit


def calibration(subjects: Subjects, unit: float, horizon: float, confidence: float) -> Calibration | None:
    """None unless each band was followed to the horizon."""
    count = int(np.clip(subjects.weight.sum() / unit // FEWEST_IN_BAND, CURVES, MOST_BANDS))
    bands = [_at_horizon(band, unit, horizon) for band in _banded(subjects, count, unit)]
    said, happened, weights, sizes = np.array(bands, float).T
    if np.isnan(happened).any():
        return None
    low, high, _ = np.array([wilson(*each, critical(confidence)) for each in zip(happened, sizes, strict=True)]).T
    spread = np.maximum(said * (1 - said), happened * (1 - happened)) / sizes
    misfit = np.sum((said - happened) ** 2 / np.maximum(spread, TINY))
    mean_said, mean_happened, gap = (
        float(np.average(each, weights=weights)) for each in (said, happened, np.abs(said - happened))
    )
    return Calibration(said, happened, low, high, mean_said, mean_happened, gap, float(chdtrc(len(bands), misfit)))
