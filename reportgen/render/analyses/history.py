"""How the model has changed over earlier runs."""

from collections.abc import Sequence

from reportgen.content.captioned import Captioned, trend
from reportgen.content.chart import Axis, Upright
from reportgen.content.data import Json, present, with_range
from reportgen.content.message import NO_VALUE, Argument, Joined, Message, Name, Text, message, messages
from reportgen.content.presenter import AnyPresenter, FindingWords
from reportgen.content.quantities import Count
from reportgen.core.analysis.compare.results import HISTORY, Fall, History, Run, Trend
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.metric import Estimate
from reportgen.render.analyses import Plain, Presentation, members

LONGEST_RUN_NAME = 28
NUMBERS_ON_AXIS = 10


@frozen
class RunRow:
    run: Run
    name: Argument
    values: Sequence[Argument]


@frozen
class HistoryView:
    heading: Message
    lead: Argument
    titles: Sequence[Message]
    rows: Sequence[RunRow]
    footnote: Argument
    charts: Sequence[Captioned]


def _chart(p: AnyPresenter, runs: Sequence[Run], key: str) -> Captioned:
    estimates = [run.metrics.get(key, Estimate(None)) for run in runs]
    known = [estimate for estimate in estimates if estimate.value is not None]
    point = message("sections.history.too_few")
    if len(known) > 1:
        point = message("sections.history.point", first=p.value(key, known[0]), last=p.value(key, known[-1]))
    across = Axis(names=[str(number + 1) for number in range(len(runs))], most_names=NUMBERS_ON_AXIS)
    changes = [Upright(place - 0.5, dashed=True) for place, run in enumerate(runs) if run.data_changed]
    return Captioned(trend("history", across, p.e.declared[key], estimates, changes), p.title(key), Joined([]), point)


def _trend(p: AnyPresenter, found: Trend | None) -> Message | None:
    if found is None or found.change is None:
        return None
    measure = p.called(found.metric)
    if found.direction == "unclear":
        return message("sections.history.trend.unclear", measure=measure)
    size = p.shift(found.metric, abs(found.change), signed=False)
    meaning = message(f"sections.history.meaning.{found.standing}")
    return message(f"sections.history.trend.{found.direction}", measure=measure, size=size, meaning=meaning)


def _section(p: AnyPresenter, found: History) -> HistoryView | None:
    runs = found.runs
    if len(runs) < 2:
        return None
    keys = list(dict.fromkeys([p.e.primary, *p.e.scorecard]))
    rows = []
    for run in runs:
        values = [p.value(key, run.metrics[key]) if key in run.metrics else NO_VALUE for key in keys]
        rows.append(RunRow(run, Text(run.name, LONGEST_RUN_NAME), values))
    data_changed = message("sections.history.data_changed") if any(run.data_changed for run in runs) else None
    return HistoryView(
        heading=message("sections.history.heading", runs=Count(len(runs))),
        lead=_trend(p, found.trend),
        titles=[p.title(key) for key in keys],
        rows=rows,
        footnote=Joined([message("sections.history.ranges"), data_changed]),
        charts=[_chart(p, runs, key) for key in keys if any(key in run.metrics for run in runs[:-1])],
    )


def _drift(p: AnyPresenter, fall: Fall) -> FindingWords:
    key, earlier, runs = fall.metric, Name(fall.run.name), Count(fall.runs_ago)
    say = messages("findings.drift", ours=p.figure(key, fall.change.value), theirs=p.figure(key, fall.change.other))
    pace = say("pace.sudden" if fall.sudden else "pace.gradual")
    doubt = message("sections.comparison.other_data") if fall.data_changed else None
    text = say("text", measure=p.title(key), earlier=earlier, runs=runs, pace=pace, doubt=doubt)
    return FindingWords(say("title"), text, say("next"), "history", say("caveat", measure=p.called(key)))


def _fall_data(fall: Fall) -> Json:
    return {
        "against": fall.run.name,
        **members(fall, "runs_ago", "metric"),
        **members(fall.change, "other", "change", "low", "high"),
        **members(fall, "margin", "paired", "data_changed", "sudden"),
    }


def _trend_data(found: Trend) -> Json:
    fall = present(fall=found.fall and _fall_data(found.fall))
    return members(found, "metric", "direction", "standing", "change", "compared", "drifted") | fall


def _data(p: AnyPresenter, found: History, plain: Plain) -> Json:
    runs = [
        members(run, "name", "created", "rows", "data_changed")
        | {"metrics": {key: with_range(run.metrics[key]) for key in p.e.scorecard if key in run.metrics}}
        for run in found.runs
    ]
    return {"history": runs, "trend": found.trend and _trend_data(found.trend)}


PRESENTATION = Presentation(HISTORY, _data, {"history": _section}, {"drift": _drift}, data_on="judged")
