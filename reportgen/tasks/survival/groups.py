"""What became of the subjects, in groups by their predicted risk."""

import numpy as np
from scipy.special import chdtrc

from reportgen.core.data.arrays import TINY, Array
from reportgen.core.data.frozen import frozen
from reportgen.core.stats.distribution import Distribution
from reportgen.core.stats.intervals import critical, wilson
from reportgen.tasks.survival.estimators import Curve, Subjects

CURVES, FEWEST_IN_CURVE = 3, 10
# A curve is drawn at this many times, or at few if single events must not show. It stops where few are still followed.
STEPS, REDACTED_STEPS, FEWEST_FOLLOWED = 100, 6, 5
# The charts end where this share of the follow-up times have passed.
MOST_TIMES = 0.98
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
    return Distribution.of(values, weight).quantile(shares)


def _banded(subjects: Subjects, count: int, fewest: int) -> list[Subjects]:
    """Equal risks stay together, so there may be fewer bands. A small one joins the one before it."""
    starts = np.unique(_quantiles(subjects.risk, subjects.weight, np.arange(1, count) / count))
    codes = np.unique(np.searchsorted(starts, subjects.risk, "left"), return_inverse=True)[1]
    codes = np.maximum(np.cumsum(np.bincount(codes, subjects.weight) >= fewest) - 1, 0)[codes]
    return [subjects.take(np.flatnonzero(codes == code)) for code in range(codes.max() + 1)]


def _rounded(time: float) -> float:
    return float(f"{time:.2g}")


def _by(curve: Curve, time: float) -> float | None:
    """None if the follow-up of all who were left had ended by then."""
    lasting = float(curve.at(time))
    return 1 - lasting if curve.times[-1] >= time or not lasting else None


def risk_groups(subjects: Subjects, unit: float, horizon: float | None, redact: bool) -> RiskGroups | None:
    """The weights count subjects. `unit` turns them back into the user's."""
    if subjects.weight.sum() < FEWEST_IN_CURVE:
        return None
    middle, last = map(_rounded, _quantiles(subjects.time, subjects.weight, np.array([0.5, MOST_TIMES])))
    times, compared_at = np.linspace(0, last or 1, 1 + (REDACTED_STEPS if redact else STEPS)), horizon or middle
    groups = []
    for band in _banded(subjects, CURVES, FEWEST_IN_CURVE):
        curve = Curve.of(band)
        followed = np.append(curve.at_risk, 0)[np.searchsorted(curve.times, times)]
        lasting = np.where(followed >= FEWEST_FOLLOWED, curve.at(times), np.nan)
        weight = band.weight * unit
        groups.append(RiskGroup(float(weight.sum()), float(weight @ band.event), lasting, _by(curve, compared_at)))
    return RiskGroups(times, compared_at, tuple(groups))


def calibration(subjects: Subjects, horizon: float, confidence: float) -> Calibration | None:
    """The weights count subjects. None unless each band was followed to the horizon."""
    count = int(np.clip(subjects.weight.sum() // FEWEST_IN_BAND, CURVES, MOST_BANDS))
    bands = _banded(subjects, count, FEWEST_IN_CURVE)
    curves = list(map(Curve.of, bands))
    shares = [_by(curve, horizon) for curve in curves]
    if None in shares or subjects.weight.sum() < FEWEST_IN_CURVE:
        return None
    happened, weights = np.array(shares, float), np.array([band.weight.sum() for band in bands])
    said = np.array([band.weight @ band.risk for band in bands]) / weights
    # The number of subjects without censoring that each band is worth.
    variances = np.array([curve.variance(horizon) for curve in curves])
    followed = np.array([band.weight @ (band.event | (band.time >= horizon)) for band in bands])
    sizes = np.where(variances > 0, happened * (1 - happened) / np.maximum(variances, TINY), followed)
    low, high, _ = np.array([wilson(*each, critical(confidence)) for each in zip(happened, sizes, strict=True)]).T
    spread = np.maximum(said * (1 - said), happened * (1 - happened)) / sizes
    misfit = np.sum((said - happened) ** 2 / np.maximum(spread, TINY))
    mean_said, mean_happened, gap = (
        float(np.average(each, weights=weights)) for each in (said, happened, np.abs(said - happened))
    )
    return Calibration(said, happened, low, high, mean_said, mean_happened, gap, float(chdtrc(len(bands), misfit)))
