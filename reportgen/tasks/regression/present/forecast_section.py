"""The section on a forecast: a few series over time, the horizons, and the best and worst series."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.content.captioned import Captioned, trend
from reportgen.content.chart import Axis, Band, Chart, Layer, Level, Line
from reportgen.content.message import NO_VALUE, Argument, Between, Joined, Message, Name, Text, message, messages
from reportgen.content.presenter import TableRow
from reportgen.content.quantities import Count, Figure, Percent, Shift, target
from reportgen.core.analysis.over_time import HORIZONS, Horizon
from reportgen.core.data.frozen import frozen
from reportgen.core.data.timeline import SECONDS_A_DAY, time_label
from reportgen.tasks.regression.forecasts.details import Forecast
from reportgen.tasks.regression.forecasts.series import Ranking, SeriesResult
from reportgen.tasks.regression.forecasts.traces import Trace
from reportgen.tasks.regression.present import forecast_wording
from reportgen.tasks.regression.present.explanations import Predicting
from reportgen.tasks.regression.present.interval_wording import intervals_called

# As many labels as fit side by side under a chart.
DATES_ON_AXIS, CLOCKS_ON_AXIS, STEPS_ON_AXIS, BANDS_ON_AXIS = 4, 2, 8, 5
# With more points than this, their marks hide the line.
MOST_MARKED = 30
# With more times than this, the lines are so steep that they cover the band.
MOST_WITH_BAND = 35
LONGEST_SERIES_NAME = 60
# A series that holds this share of all the error decides the overall figures.
DOMINANT_SHARE = 0.5


@frozen
class SeriesTable:
    heading: Message
    headings: Sequence[Message]
    blocks: Sequence[tuple[Argument, Sequence[TableRow]]]
    """Each with its own heading, if there are two."""
    footnote: Argument


@frozen
class ForecastView:
    lead: Argument
    charts: Sequence[Captioned]
    series: SeriesTable | None


def _time_axis(trace: Trace, is_dated: bool) -> Axis:
    with_clock = is_dated and bool((np.diff(trace.time) < SECONDS_A_DAY / 2).any())
    labels = [time_label(time, is_dated, with_clock) for time in trace.time.tolist()]
    return Axis(names=labels, most_names=CLOCKS_ON_AXIS if with_clock else DATES_ON_AXIS)


def _trace_point(trace: Trace) -> Message:
    series = trace.series
    if series.relative_mae is None:
        return message("forecast.trace.off", mae=target(series.mae))
    return message("forecast.trace.off_against", mae=target(series.mae), times=Figure("number", series.relative_mae, 1))


def _legible(trace: Trace) -> Trace:
    if trace.band is None:
        return trace
    last, (low, high) = slice(-MOST_WITH_BAND, None), trace.band
    time, actual, forecast = trace.time[last], trace.actual[last], trace.forecast[last]
    return replace(trace, time=time, actual=actual, forecast=forecast, band=(low[last], high[last]))


def _trace(p: Predicting, trace: Trace, forecast: Forecast, is_first: bool) -> Captioned:
    trace = _legible(trace)
    places = np.arange(len(trace.time))
    layers: list[Layer] = [Band(places, *trace.band)] if trace.band else []
    is_marked = len(places) <= MOST_MARKED
    layers += [
        Line(places, trace.actual, 1, marked=is_marked, thin=True),
        Line(places, trace.forecast, 0, marked=is_marked, thin=bool(trace.band)),
    ]
    guide: list[Argument] = []
    if trace.band and is_first and p.e.details.promises and p.e.details.promises.main:
        guide.append(message("forecast.trace.band", intervals=intervals_called(p.e.details.promises.main.level)))
    if trace.is_repeated and is_first:
        guide.append(message("forecast.trace.repeated"))
    if trace.all_times > len(places):
        guide.append(message("forecast.trace.latest", shown=Count(len(places)), among=Count(trace.all_times)))
    return Captioned(
        Chart("trace", _time_axis(trace, forecast.is_dated), Axis(), layers),
        message(f"forecast.trace_titles.{trace.role}", series=Name(trace.series.name)),
        Joined(guide),
        _trace_point(trace),
        [message("forecast.trace.forecast"), message("forecast.trace.actual")],
    )


def _steps(horizon: Horizon) -> Message:
    if horizon.steps == horizon.last_step:
        return message("forecast.steps.one", steps=Count(horizon.steps))
    return message("forecast.steps.band", steps=Between(Count(horizon.steps), Count(horizon.last_step)))


def _by_horizon(p: Predicting, key: str, guide: Message, level: float | None = None) -> Captioned | None:
    horizons = [horizon for horizon in p.e[HORIZONS] if key in horizon.metrics]
    known = [horizon for horizon in horizons if horizon.metrics[key].value is not None]
    if len(known) < 2:
        return None
    estimates, is_banded = [each.metrics[key] for each in horizons], any(h.steps < h.last_step for h in horizons)
    labels = [f"{each.steps}–{each.last_step}" if each.steps < each.last_step else str(each.steps) for each in horizons]
    across = Axis(names=labels, most_names=BANDS_ON_AXIS if is_banded else STEPS_ON_AXIS)
    up = Axis("share", (0, 1.02)) if p.e.declared[key].unit == "share" else Axis(limits=(0, None))
    chart = trend("horizons", across, p.e.declared[key], estimates, [] if level is None else [Level(level)])
    first, last = (p.value(key, horizon.metrics[key]) for horizon in (known[0], known[-1]))
    say = messages("forecast.horizons", measure=p.title(key), nearest=_steps(known[0]), furthest=_steps(known[-1]))
    return Captioned(replace(chart, y=up), say("title"), guide, say("point", first=first, last=last))


def _horizons(p: Predicting) -> list[Captioned]:
    charts = [
        _by_horizon(p, "mae", message("forecast.horizons.ranges")),
        _by_horizon(p, "relative_mae", message("forecast.horizons.naive"), 1),
    ]
    main = p.e.details.promises and p.e.details.promises.main
    if main:
        guide = message("forecast.horizons.promise" if main.level else "forecast.horizons.ranges")
        charts.append(_by_horizon(p, main.key, guide, main.level))
    return [chart for chart in charts if chart]


def _series_row(series: SeriesResult, with_naive: bool) -> TableRow:
    relative = NO_VALUE if series.relative_mae is None else Figure("number", series.relative_mae, 1)
    wape = NO_VALUE if series.wape is None else Percent(series.wape, 1)
    cells = [Count(series.rows), *([relative] if with_naive else []), wape, target(series.mae)]
    return TableRow(Text(series.name, LONGEST_SERIES_NAME), [*cells, Shift(target(series.bias))])


def _series_table(p: Predicting, ranking: Ranking, count: int) -> SeriesTable:
    with_naive = ranking.metric == "relative_mae"
    keys = [*(["relative_mae"] if with_naive else []), "wape", "mae", "bias"]
    worst, best = ([_series_row(each, with_naive) for each in end] for end in (ranking.worst, ranking.best))
    is_whole = len(worst) + len(best) == ranking.ranked
    blocks: list[tuple[Argument, Sequence[TableRow]]] = [(None, worst + best)]
    footnote = [message("forecast.series.ranked_by", measure=p.called(ranking.metric))]
    if not is_whole:
        blocks = [(message("forecast.series.worst"), worst), (message("forecast.series.best"), best)]
        footnote.append(message("forecast.series.luck", among=Count(ranking.ranked)))
    if ranking.ranked < count:
        footnote.append(message("forecast.series.unranked", series=Count(count - ranking.ranked)))
    heading = message("forecast.series.all" if is_whole else "forecast.series.ends")
    return SeriesTable(heading, [message("forecast.series.cases"), *map(p.title, keys)], blocks, Joined(footnote))


def _lead(p: Predicting, forecast: Forecast) -> Argument:
    said: list[Argument] = []
    if p.e.sums.get("with_naive"):
        said += [
            message("forecast.section.naive", naive=forecast_wording.what_naive_does(p)),
            forecast_wording.series_ahead(p),
        ]
    if forecast.series > 2 and forecast.largest_share >= DOMINANT_SHARE:
        said.append(message("forecast.section.dominant", share=Percent(forecast.largest_share)))
    if forecast.series_alike and forecast.series_alike.value is not None:
        said.append(message("forecast.section.alike", times=p.value("relative_mae", forecast.series_alike)))
    said.append(p.notice(message("forecast.section.redacted")))
    return Joined([*said, forecast_wording.limitation(p)])


def forecast_section(p: Predicting) -> ForecastView | None:
    forecast = p.e.details.forecast
    if forecast is None or not (forecast.series or p.e[HORIZONS]):
        return None
    drawn = [trace for trace in forecast.traces if len(trace.time) > 1]
    traces = [_trace(p, trace, forecast, is_first=trace is drawn[0]) for trace in drawn]
    table = _series_table(p, forecast.ranking, forecast.series) if forecast.ranking else None
    return ForecastView(_lead(p, forecast), [*traces, *_horizons(p)], table)
