"""Cuts time into a few periods with about as many cases in each."""

from dataclasses import replace
from itertools import chain

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import Cases
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import FEWEST_GROUP_ROWS
from reportgen.core.data.timeline import SECONDS_A_DAY, even_starts
from reportgen.core.evaluation import TimeAxis

# Enough to show a trend or a step, with a twelfth of the cases behind each point.
MOST_PERIODS = 12
# From a second to about a year. Times that are plain numbers are rounded by the same steps.
ROUNDING_STEPS = (1, 10, 60, 600, 3600, *(days * SECONDS_A_DAY for days in (1, 7, 14, 28, 91, 364)))


def _shared(times: Array, least_rows: int) -> Array:
    """Each time as a moment that enough rows share, so that no period starts at one row's own. Empty if none is."""
    for rounded in chain([times], (times // step * step for step in ROUNDING_STEPS)):
        moments, rows = np.unique(rounded, return_counts=True)
        if 2 * rows[rows >= least_rows].sum() > len(times):
            moments = moments[rows >= least_rows]
            return np.asarray(moments[np.searchsorted(moments[1:], times, "right")])
    return times[:0]


@frozen
class Periods:
    axis: TimeAxis
    starts: Array
    """Of each, the first too."""

    @classmethod
    def of(cls, sample: Cases, least_rows: int, at_most: int = MOST_PERIODS) -> "Periods | None":
        """None unless there are two. Forecasts go by their cutoff, since they are bound to be worse further ahead."""
        if sample.timeline is None or sample.timeline.is_row_order:
            return None
        axis: TimeAxis = "time" if sample.timeline.cutoff is None else "cutoff"
        times = getattr(sample.timeline, axis)
        if least_rows:
            times = _shared(times[~np.isnan(times)], least_rows)
        most = min(at_most, int(np.count_nonzero(~np.isnan(times))) // FEWEST_GROUP_ROWS)
        later = even_starts(times, most) if most > 1 else ()
        return cls(axis, np.array([np.nanmin(times), *later])) if len(later) else None

    def assign(self, cases: Cases) -> Cases:
        """Cases without a time get the index after the last period's."""
        times = getattr(cases.timeline, self.axis)
        codes = np.where(np.isnan(times), len(self.starts), np.searchsorted(self.starts[1:], times, "right"))
        return replace(cases, parts={**cases.parts, "period": codes.astype(np.int8)})
