"""What the two passes keep of a forecast."""

from dataclasses import replace

import numpy as np

from reportgen.core.data.arrays import Array, Sums, ratio
from reportgen.core.data.cases import Cases, Output
from reportgen.core.data.frozen import frozen
from reportgen.core.data.timeline import Forecasting, Interval
from reportgen.core.stats.tally import Buckets
from reportgen.tasks.regression.forecasts.common_shocks import ErrorsByCell
from reportgen.tasks.regression.forecasts.series import SeriesTotals
from reportgen.tasks.regression.forecasts.traces import Trace, trace


def naive_errors(cases: Cases) -> Array:
    """NaN where there is no naive forecast."""
    if cases.timeline is None or cases.timeline.naive is None:
        return np.full(len(cases), np.nan)
    return np.asarray(cases.timeline.naive - cases.truth)


def _series_of(cases: Cases) -> Array:
    assert cases.timeline is not None and cases.timeline.series is not None
    return cases.timeline.series


def _scale_of(cases: Cases) -> Array:
    assert cases.timeline is not None and cases.timeline.scale is not None
    return cases.timeline.scale


def scaled_weights(cases: Cases) -> Array:
    """For each series, the weight of its cases that have a scale."""
    return np.bincount(_series_of(cases), cases.weights * ~np.isnan(_scale_of(cases)))


@frozen
class SeriesNotes:
    """Those of batches add up, since no series is in two of them."""

    totals: SeriesTotals
    drawn: dict[int, Trace]
    """By series. Of several batches, none may have drawn the typical one."""
    squared_errors: Array
    """Those of the naive forecast, and of each series' own mean. For each, their sum and their number."""
    by_cell: ErrorsByCell | None

    @classmethod
    def of(cls, cases: Cases, output: Output, forecasting: Forecasting, interval: Interval | None) -> "SeriesNotes":
        assert output.pred is not None and cases.timeline is not None
        series, error, naive_error = _series_of(cases), output.pred - cases.truth, naive_errors(cases)
        totals, drawn = SeriesTotals.of(cases, series, error, naive_error), {}
        for index, role in totals.telling().items():
            result = totals.result(index, forecasting.series[index] if forecasting.series else "")
            drawn[index] = trace(role, result, np.flatnonzero(series == index), cases, output, interval)
        of_mean = ratio(np.bincount(series, cases.truth), totals.rows)[series] - cases.truth
        squares = [(each @ each, len(each)) for each in (naive_error[~np.isnan(naive_error)], of_mean)]
        return cls(totals, drawn, np.array(squares), ErrorsByCell.of(cases.timeline, error))

    def __add__(self, other: "SeriesNotes") -> "SeriesNotes":
        totals, drawn = self.totals + other.totals, self.drawn | other.drawn
        kept = {index: replace(drawn[index], role=role) for index, role in totals.telling().items() if index in drawn}
        by_cell = self.by_cell and other.by_cell and self.by_cell + other.by_cell
        return SeriesNotes(totals, kept, self.squared_errors + other.squared_errors, by_cell)

    @property
    def plain_squared_error(self) -> float:
        """The mean squared error of the naive forecast, or else that of each series' own mean."""
        total, count = self.squared_errors[0 if self.squared_errors[0, 1] else 1]
        return float(total / count)


def naive_sums(cases: Cases, absolute: Array, evening: Array | None, buckets: Buckets) -> Sums:
    """`evening` is the factor that brings each series to one size, if that is wanted."""
    naive = np.abs(naive_errors(cases))
    has_naive = ~np.isnan(naive)
    naive[~has_naive] = 0
    own = absolute * has_naive
    sums = {
        "with_naive": buckets.minor.sum(has_naive),
        "absolute_with_naive": buckets.sum(own),
        "naive_absolute": buckets.sum(naive),
        "squared_with_naive": buckets.sum(own * own),
        "naive_squared": buckets.sum(naive * naive),
    }
    if evening is not None:
        factor = evening[_series_of(cases)]
        sums |= {"evened": buckets.minor.sum(own * factor), "evened_naive": buckets.minor.sum(naive * factor)}
    return sums


def scaled_sums(cases: Cases, absolute: Array, weights: Array, buckets: Buckets) -> Sums:
    """Each series adds up to one in "scaled_series", so that a mean over the cases is one over the series."""
    scale, naive = _scale_of(cases), np.abs(naive_errors(cases))
    has_scale, lacks_naive = ~np.isnan(scale), np.isnan(naive)
    share = np.where(has_scale, ratio(1, weights)[_series_of(cases)], 0)
    factor = np.where(has_scale, share / scale, 0)
    return {
        "scaled_series": buckets.sum(share),
        "scaled": buckets.sum(absolute * factor),
        "scaled_naive": buckets.minor.sum(np.where(lacks_naive, 0, naive) * factor),
        "scaled_without_naive": buckets.minor.sum(has_scale & lacks_naive),
    }
