"""When each case happened, and what was known of its series when it was forecast."""

from dataclasses import replace
from typing import Any, Literal, NamedTuple

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.frozen import frozen

SECONDS_A_DAY = 86_400
# Fewer blocks of time say almost nothing of their variance.
FEWEST_BLOCKS = 4

Cycle = Literal["day", "week", "year"]


@frozen
class Timeline:
    """Each array has a value for each case. Only a forecast has more than `time`."""

    time: Array
    """Seconds since 1970, or the input's own numbers. NaN where it is missing."""
    series: Array | None = None
    """The index of the case's series."""
    cutoff: Array | None = None
    """The last time whose truth was known, where the input gives it or a horizon."""
    naive: Array | None = None
    """The naive forecast. NaN where no earlier truth was known."""
    scale: Array | None = None
    """The series' mean absolute seasonal change up to the cutoff. NaN where its past has none, or it is 0."""
    is_row_order: bool = False
    """Whether `time` only numbers the rows. The ranges then allow for it, but it makes no periods."""

    @property
    def of_groups(self) -> "Timeline | None":
        """Without what only the results on all the cases need, so that it is quick to take apart."""
        if self.naive is None:
            return None
        return Timeline(self.time, None if self.scale is None else self.series, None, self.naive, self.scale)

    def take(self, rows: Any) -> "Timeline":
        return replace(self, **{name: each[rows] for name, each in vars(self).items() if isinstance(each, np.ndarray)})


def even_starts(times: Array, most: int) -> Array:
    """Where each stretch after the first begins, for at most so many with about as many cases in each."""
    ordered = np.sort(times[~np.isnan(times)])
    later = ordered[1:][ordered[1:] > ordered[:-1]]
    if len(later) < most:
        return np.asarray(later)
    starts = np.unique(ordered[np.arange(1, most) * len(ordered) // most])
    return np.asarray(starts[starts > ordered[0]])


def time_label(time: float, is_dated: bool, with_clock: bool = False) -> str:
    """In a form that no language changes."""
    if not is_dated:
        return f"{time:.12g}"
    day, _, clock = str(np.datetime64(round(time), "s").astype("datetime64[m]")).partition("T")
    return f"{day} {clock}" if with_clock else day


class Interval(NamedTuple):
    level: float | None
    """The share of the truths that it promises to hold, if that is known."""
    low: int
    high: int
    """Columns of `Output.bounds`."""


class Quantile(NamedTuple):
    level: float
    column: int
    """Of `Output.bounds`."""


@frozen
class Bounds:
    """What the columns of a model's `Output.bounds` are. Each list is in rising order of level."""

    intervals: tuple[Interval, ...] = ()
    """A symmetric pair of quantiles is among these too."""
    quantiles: tuple[Quantile, ...] = ()


@frozen
class Forecasting:
    """What holds for all the cases of a forecast."""

    is_dated: bool
    knows_horizon: bool
    """Whether the input gives a cutoff or a horizon. If not, the naive forecast is taken to be one step ahead."""
    season: int = 1
    """That of the naive forecast."""
    cycle: Cycle | None = None
    """What the season is, if the calendar gave it."""
    repeats_mean: bool = False
    """Whether the naive forecast is the mean of the series so far."""
    series: tuple[str, ...] = ()
    """The name of each. Empty if there is just one and no column names it."""
    has_naive: bool = False
    """Whether any case has a naive forecast."""
    all_have_naive: bool = False
    has_past: bool = False
    """Whether earlier truths were given, so that the timeline has `scale`."""
    naive_rivals: tuple[str, ...] = ()
    """The other models in the input that are named as naive forecasts."""
    horizons: tuple[tuple[int, int], ...] = ()
    """The first and the last of the steps ahead in each of the cases' parts "horizon"."""

    @property
    def naive_is_baseline(self) -> bool:
        """Of the ordinary metrics too. It must be a fair rival, and cover the same cases."""
        return self.knows_horizon and self.all_have_naive
