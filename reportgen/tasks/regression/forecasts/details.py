"""What a forecast's report shows beside its metrics."""

import numpy as np

from reportgen.core.data.frozen import frozen
from reportgen.core.data.private import Private
from reportgen.core.data.settings import Settings
from reportgen.core.data.timeline import Cycle, Forecasting
from reportgen.core.metrics.metric import MATERIAL_CUT, Estimate
from reportgen.core.stats.intervals import critical, wilson
from reportgen.core.stats.tally import Tally
from reportgen.tasks.regression.forecasts.common_shocks import CommonShocks
from reportgen.tasks.regression.forecasts.metrics import SERIES_ALIKE, naive_rule
from reportgen.tasks.regression.forecasts.series import Ranking, SeriesTotals
from reportgen.tasks.regression.forecasts.tally import SeriesNotes
from reportgen.tasks.regression.forecasts.traces import Trace


@frozen
class Forecast:
    is_dated: bool
    knows_horizon: bool
    season: int
    rule: str
    """The name of its naive forecast, as a baseline."""
    naive_rivals: tuple[str, ...]
    cycle: Cycle | None = None
    yardstick: str = "relative_mae"
    """The metric that sets it against the naive forecast."""
    series: int = 0
    series_with_naive: int = 0
    series_ahead: int = 0
    """Those in which its errors are smaller than the naive forecast's."""
    leads_in_most: bool = False
    """Whether clearly most series gain materially from it, and they hold most of the naive forecast's error."""
    largest_share: float = 0.0
    """The most of all the error that one series holds."""
    series_alike: Estimate | None = None
    """Relative MAE with every series brought to one size."""
    ranking: Private[Ranking | None] = None
    traces: Private[tuple[Trace, ...]] = ()
    """A series' name is an id, and its trace shows single cases."""
    shocks: CommonShocks | None = None


def _leads_in_most(totals: SeriesTotals, compared: int, confidence: float) -> bool:
    gains = totals.absolute_with_naive < (1 - MATERIAL_CUT) * totals.naive_absolute
    if totals.naive_absolute[gains].sum() <= totals.naive_absolute[~gains].sum():
        return False
    return wilson(np.count_nonzero(gains) / compared, compared, critical(confidence)).low > 1 / 2


def forecast(
    forecasting: Forecasting, notes: SeriesNotes, tally: Tally, yardstick: str, settings: Settings
) -> Forecast:
    given = forecasting.is_dated, forecasting.knows_horizon, forecasting.season
    rule, rivals = naive_rule(forecasting), forecasting.naive_rivals
    totals = notes.totals
    compared = int(np.count_nonzero(totals.with_naive))
    return Forecast(
        *given,
        rule,
        rivals,
        forecasting.cycle,
        yardstick,
        series=int(np.count_nonzero(totals.rows)),
        series_with_naive=compared,
        series_ahead=int(np.count_nonzero(totals.absolute_with_naive < totals.naive_absolute)),
        leads_in_most=_leads_in_most(totals, compared, settings.confidence),
        largest_share=float(totals.absolute.max() / (totals.absolute.sum() or 1)),
        series_alike=SERIES_ALIKE.estimate(tally, settings.confidence)
        if compared > 1 and yardstick == "relative_mae"
        else None,
        ranking=totals.ranking(forecasting.series),
        traces=tuple(notes.drawn.values()),
        shocks=notes.by_cell.shocks() if notes.by_cell else None,
    )
