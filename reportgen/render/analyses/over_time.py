"""How the model does as time goes on."""

from collections.abc import Sequence

from reportgen.content.captioned import Captioned, trend
from reportgen.content.chart import Axis, Level
from reportgen.content.data import Json
from reportgen.content.message import Argument, Joined, Name, Text, message, messages
from reportgen.content.presenter import AnyPresenter, FindingWords
from reportgen.content.quantities import Count, Exact
from reportgen.core.analysis.over_time import HORIZONS, OVER_TIME, Decline, Horizon, OverTime
from reportgen.core.data.frozen import frozen
from reportgen.core.data.timeline import SECONDS_A_DAY, time_label
from reportgen.core.evaluation import Dependence
from reportgen.render.analyses import Plain, Presentation, members, metrics_data

DATES_ON_AXIS, MOMENTS_ON_AXIS = 4, 2
# Periods shorter than this are told apart by the time of day.
SHORT_PERIOD = 2 * SECONDS_A_DAY
LONGEST_DATE = len("2024-03-31")


@frozen
class TimeView:
    lead: Argument
    charts: Sequence[Captioned]


def _time_text(p: AnyPresenter, time: float) -> str:
    clock, over_time = p.e.inputs.clock, p.e[OVER_TIME]
    if clock is None or over_time is None:
        return time_label(time, is_dated=False)
    starts = [period.start for period in over_time.periods]
    is_brief = starts[-1] - starts[0] < SHORT_PERIOD * (len(starts) - 1)
    with_clock = is_brief and any(start % SECONDS_A_DAY for start in starts)
    return clock.spelt.get(time) or time_label(time, clock.is_dated, with_clock)


def _moment(p: AnyPresenter, time: float) -> Argument:
    clock = p.e.inputs.clock
    return Text(_time_text(p, time)) if clock and clock.is_dated else Exact(time)


def _chart(p: AnyPresenter, found: OverTime, key: str) -> Captioned | None:
    known = [period for period in found.periods if period.metrics[key].value is not None]
    if len(known) < 2:
        return None
    ticks = [_time_text(p, period.start) for period in found.periods]
    across = Axis(names=ticks, most_names=DATES_ON_AXIS if len(ticks[0]) <= LONGEST_DATE else MOMENTS_ON_AXIS)
    estimates = [period.metrics[key] for period in found.periods]
    chart = trend("time", across, p.e.declared[key], estimates, [Level(p.e.value(key))])
    first, last = (p.value(key, period.metrics[key]) for period in (known[0], known[-1]))
    point = message("sections.time.point", first=first, last=last)
    return Captioned(
        chart, message("sections.periods.title", measure=p.title(key)), message("sections.time.guide"), point
    )


def _section(p: AnyPresenter, found: OverTime) -> TimeView:
    clock = p.e.inputs.clock
    course = "sections.time.declines" if found.decline else "sections.time.steady"
    if not found.is_tested:
        course = "sections.time.not_tested"
    periods = Count(len(found.periods))
    cut = message("sections.time.by_cutoff", periods=periods)
    if found.axis == "time" and clock:
        cut = message("sections.time.by_time", periods=periods, column=Name(clock.column))
    lingering = message("sections.time.lingering") if p.e.dependence and p.e.dependence.axis != "series" else None
    charts = [_chart(p, found, key) for key in found.metrics if key in p.e.metrics]
    return TimeView(Joined([message(course), cut, lingering]), [chart for chart in charts if chart])


def _declining(p: AnyPresenter, facts: Decline) -> FindingWords:
    key = facts.metric
    early, late = (p.value(key, period.metrics[key]) for period in (facts.first, facts.last))
    start, end = (_moment(p, period.start) for period in (facts.first, facts.last))
    say = messages("findings.declining", early=early, late=late, start=start, end=end, measure=p.title(key))
    return FindingWords(say("title"), say("text"), say("next"), "time", say("caveat", measure=p.called(key)))


def _lingering_errors(p: AnyPresenter, facts: Dependence) -> FindingWords:
    say = messages("findings.lingering-errors")
    return FindingWords(say("title"), say("text"), say("next"), "method-units", say("caveat"))


def _data(p: AnyPresenter, found: OverTime, plain: Plain) -> Json:
    periods = [
        {"start": _time_text(p, each.start), "rows": each.rows, "metrics": metrics_data(each.metrics, plain)}
        for each in found.periods
    ]
    return {"periods": periods}


def _horizons_data(p: AnyPresenter, found: tuple[Horizon, ...], plain: Plain) -> Json:
    horizons = [
        members(each, "steps", "last_step", "rows") | {"metrics": metrics_data(each.metrics, plain)} for each in found
    ]
    return {"horizons": horizons}


PRESENTATION = Presentation(
    OVER_TIME, _data, {"time": _section}, {"declining": _declining, "lingering-errors": _lingering_errors}
)
# The section of a forecast draws them.
BY_HORIZON = Presentation(HORIZONS, _horizons_data)
