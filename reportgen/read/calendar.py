"""Counts time in the steps that a series takes: hours, days, working days, weeks or months."""

from typing import Literal

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.frozen import frozen
from reportgen.core.data.timeline import SECONDS_A_DAY

SHORTEST_MONTH = 28 * SECONDS_A_DAY
# So many days without a weekend among them are no accident.
FEWEST_WORKING_DAYS = 6
# Summer time moves a day by less than this share of it.
SLACK = 0.05

TimeUnit = Literal["plain", "working_day", "month"]


def _in_units(times: Array, unit: TimeUnit) -> Array:
    if unit == "plain":
        return times
    days = np.floor(np.nan_to_num(times) / SECONDS_A_DAY).astype(np.int64)
    if unit == "month":
        counts = days.astype("datetime64[D]").astype("datetime64[M]").astype(float)
    else:
        # A weekend counts as its Friday. 1970 began on a Thursday.
        weeks, weekday = np.divmod(days + 3, 7)
        counts = 5.0 * weeks + np.minimum(weekday, 4)
    return np.where(np.isnan(times), np.nan, counts)


def _commonest(gaps: Array) -> float:
    values, counts = np.unique(gaps, return_counts=True)
    return float(values[counts.argmax()])


def _unit(times: Array, gap: float) -> TimeUnit:
    days = np.floor(times / SECONDS_A_DAY).astype(np.int64).astype("datetime64[D]")
    if gap == SECONDS_A_DAY and len(times) >= FEWEST_WORKING_DAYS and np.is_busday(days).all():
        return "working_day"
    months = days.astype("datetime64[M]")
    ends_month = (days + np.timedelta64(1, "D")).astype("datetime64[M]") != months
    same_day = len(np.unique(days - months)) == 1 or ends_month.all()
    return "month" if gap >= SHORTEST_MONTH and same_day else "plain"


@frozen
class Calendar:
    unit: TimeUnit
    step: float
    """In that unit."""
    start: float

    @classmethod
    def of(cls, times: Array, earlier: Array, later: Array, is_dated: bool) -> "Calendar":
        """`times` are all that occur, in order. Each of `later` is the next in its series after one of `earlier`."""
        if not len(later):
            return cls("plain", SECONDS_A_DAY if is_dated else 1.0, float(times[0]))
        unit = _unit(times, _commonest(later - earlier)) if is_dated else "plain"
        step = _commonest(_in_units(later, unit) - _in_units(earlier, unit))
        return cls(unit, step or 1.0, float(_in_units(times[:1], unit)[0]))

    def _steps(self, times: Array) -> Array:
        return np.asarray((_in_units(times, self.unit) - self.start) / self.step)

    def places(self, times: Array) -> Array:
        """The whole steps from the start to each time."""
        return np.asarray(np.floor(self._steps(times) + SLACK))

    def steps_between(self, earlier: Array, later: Array) -> Array:
        """A step that has begun counts as a whole one."""
        return np.asarray(np.ceil(self._steps(later) - self._steps(earlier) - SLACK))
