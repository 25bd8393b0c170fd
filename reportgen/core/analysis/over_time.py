"""The results of each period, whether they get worse, and those of a forecast at each number of steps ahead."""

from typing import Any

from reportgen.core.analysis import Analysis, Context
from reportgen.core.analysis.measure.parts import estimates_of, shown_parts
from reportgen.core.analysis.scan.results import SCAN
from reportgen.core.analysis.scan.trials import FEWEST_PERIODS
from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import Estimates, Evaluation, Key, TimeAxis
from reportgen.core.judge.check import Check, Clear, Concern, Found, NotChecked, Outcome
from reportgen.core.metrics.metric import Metric
from reportgen.core.task import Task
from reportgen.core.task_protocols import LooksAhead

# In a test that outlasts its errors fewer times than this, even four blocks resemble each other.
FEWEST_STRETCHES = 5
# A dozen cutoffs can seem to form runs by luck. Real runs also double the ranges, and so multiply the variance by this.
MARKED = 4


@frozen
class Period:
    start: float
    rows: int
    metrics: Estimates


@frozen
class Decline:
    metric: str
    first: Period
    last: Period


@frozen
class OverTime:
    axis: TimeAxis
    periods: tuple[Period, ...]
    metrics: tuple[str, ...]
    """Those that are followed through time."""
    is_tested: bool
    """Whether enough periods have a value to tell a decline."""
    decline: Decline | None


OVER_TIME: Key[OverTime | None] = Key("over_time", None)


def _followed(task: Task, primary: str) -> tuple[str, ...]:
    usable = [
        key
        for key in (primary, *task.fallback_metrics)
        if key in task.metrics and not task.metrics[key].depends_on_case_mix
    ]
    return tuple(key for key in dict.fromkeys([*usable[:1], task.decision_metric]) if key in task.metrics)


def _falls(metric: Metric, first: Period, last: Period) -> bool:
    return metric.sign * ((last.metrics[metric.key].value or 0) - (first.metrics[metric.key].value or 0)) < 0


def _run(e: Evaluation[Any], context: Context) -> OverTime | None:
    measured, settings = context.measured, context.settings
    if measured.periods is None:
        return None
    starts = measured.periods.starts.tolist()
    parts = shown_parts(measured, "period", len(starts), settings)
    if len(parts) < 2:
        return None
    periods = {
        index: Period(starts[index], part.profile.rows, estimates_of(part, settings)) for index, part in parts.items()
    }
    task = next(iter(parts.values())).task
    keys, declines, is_tested = _followed(task, e.primary), [], False
    for key in keys:
        known = [period for period in periods.values() if period.metrics[key].value is not None]
        if len(known) >= FEWEST_PERIODS and e[SCAN].has_symptoms:
            is_tested = True
            if e[SCAN].declines and _falls(task.metrics[key], known[0], known[-1]):
                declines.append(Decline(key, known[0], known[-1]))
    return OverTime(measured.periods.axis, tuple(periods.values()), keys, is_tested, next(iter(declines), None))


def _without_time(e: Evaluation[Any]) -> NotChecked:
    return NotChecked("date_order" if e.inputs.unread_time else "no_time")


def declining(e: Evaluation[Any]) -> Outcome:
    found = e[OVER_TIME]
    if found is None and e.inputs.clock is None:
        return _without_time(e)
    if found is None or not found.is_tested:
        return NotChecked("few_periods")
    if not found.decline:
        return Clear()
    is_only_late = all(each.axis == "period" and each.clauses[0].below is None for each in e[SCAN].weak)
    return Found("warning", found.decline, stands_alone=not is_only_late)


def lingering_errors(e: Evaluation[Any]) -> Outcome:
    if e.dependence and e.dependence.stretches < FEWEST_STRETCHES and e.dependence.design_effect >= MARKED:
        return Found("warning", e.dependence)
    return Clear() if e.inputs.clock or e.dependence else _without_time(e)


CHECKS = (
    Check("declining", Concern.COMPARISON, declining, on="judged", restates="weak-segment"),
    Check("lingering-errors", Concern.EVIDENCE, lingering_errors, on="judged"),
)
ANALYSIS = Analysis(OVER_TIME, _run, CHECKS)


@frozen
class Horizon:
    steps: int
    last_step: int
    """More than `steps` where there are so many horizons that neighbours are joined."""
    rows: int
    metrics: Estimates


HORIZONS: Key[tuple[Horizon, ...]] = Key("horizons", ())
"""The nearest first."""


def _horizons(e: Evaluation[Any], context: Context) -> tuple[Horizon, ...]:
    task = context.measured.of(0).task
    steps = task.horizons if isinstance(task, LooksAhead) else ()
    return tuple(
        Horizon(*steps[index], part.profile.rows, estimates_of(part, context.settings))
        for index, part in shown_parts(context.measured, "horizon", len(steps), context.settings).items()
    )


BY_HORIZON = Analysis(HORIZONS, _horizons)
