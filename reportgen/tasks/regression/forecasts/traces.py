"""One series' truth and forecasts over time, for a chart."""

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import Cases, Output
from reportgen.core.data.frozen import frozen
from reportgen.core.data.timeline import Interval
from reportgen.tasks.regression.forecasts.series import Role, SeriesResult

# More points than this run together in a chart of half a page's width.
MOST_TIMES = 100


@frozen
class Trace:
    """Each array has a value for each of the series' latest times."""

    role: Role
    series: SeriesResult
    time: Array
    actual: Array
    forecast: Array
    band: tuple[Array, Array] | None
    all_times: int
    is_repeated: bool
    """Whether a time was forecast from several cutoffs. The latest of those forecasts is kept."""


def trace(
    role: Role, series: SeriesResult, rows: Array, cases: Cases, output: Output, interval: Interval | None
) -> Trace:
    """`rows` are the series' cases."""
    timeline = cases.timeline
    assert timeline is not None and output.pred is not None
    rows = rows[~np.isnan(timeline.time[rows])]
    cutoff = np.zeros(len(rows)) if timeline.cutoff is None else np.nan_to_num(timeline.cutoff[rows], nan=-np.inf)
    rows = rows[np.lexsort((cutoff, timeline.time[rows]))]
    latest = rows[np.diff(timeline.time[rows], append=np.inf) > 0]
    shown = latest[-MOST_TIMES:]
    band = None
    if interval and output.bounds is not None:
        band = output.bounds[shown, interval.low], output.bounds[shown, interval.high]
    is_repeated = len(latest) < len(rows)
    return Trace(
        role, series, timeline.time[shown], cases.truth[shown], output.pred[shown], band, len(latest), is_repeated
    )
