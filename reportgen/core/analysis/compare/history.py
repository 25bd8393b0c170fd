"""This run among earlier ones: which way the primary metric is going, and whether the model has slipped."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from reportgen.core.analysis import Analysis, Context
from reportgen.core.analysis.compare.comparison import comparable, run_of, with_run
from reportgen.core.analysis.compare.margin import margin_for
from reportgen.core.analysis.compare.results import (
    COMPARISONS,
    HISTORY,
    Comparison,
    Direction,
    Fall,
    History,
    Run,
    Trend,
)
from reportgen.core.analysis.measure.passes import Measurements
from reportgen.core.data.arrays import Array
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import Settings
from reportgen.core.evaluation import Evaluation, Key, Standing
from reportgen.core.metrics.metric import Metric
from reportgen.core.stats.intervals import Spread, bonferroni, critical

# A step that holds this share of a fall is the fall. Anything more gradual is drift.
ONE_STEP = 0.75


@frozen
class Archive:
    name: str
    created: str
    """These two are of this run."""
    before: Callable[[Run], Sequence[Run]]
    """Gives the runs before that one, in order of time."""
    first_run_ok: bool = False


ARCHIVE: Key[Archive | None] = Key("archive", None)


def _values(runs: Sequence[Run], key: str) -> list[float]:
    values = (run.metrics[key].value for run in runs if key in run.metrics)
    return [value for value in values if value is not None]


def _with_value(runs: Sequence[Run], key: str) -> list[Run]:
    return [run for run in runs if _values([run], key)]


def _luck(runs: Sequence[Run], key: str, weights: Array, confidence: float) -> float:
    """Half the range that the choice of test cases gives a weighted sum of the runs' values. NaN if unknown."""
    stored = [run.replicates for run in runs if run.replicates and key in run.replicates.shifts]
    if len(stored) == len(runs) and len({(one.key, one.layout) for one in stored}) == 1:
        spread = Spread.of(0.0, weights @ np.array([one.shifts[key] for one in stored]))
        if spread.variance:
            return critical(confidence, min(spread.buckets - 1, *(run.degrees for run in runs))) * float(
                np.sqrt(spread.variance)
            )
    halves = np.array([run.metrics[key].margin for run in runs], float)
    return float(np.sqrt(weights**2 @ halves**2))


def _steady(values: Array, weights: Array, confidence: float) -> bool:
    """Whether the slope stands out from the runs' scatter: every step goes its way, or Student's test says so."""
    steps = np.diff(values)
    if (steps >= 0).all() or (steps <= 0).all():
        return True
    rise = weights @ values
    line = values.mean() + rise * np.linspace(-0.5, 0.5, len(values))
    degrees = len(values) - 2
    variance = ((values - line) ** 2).sum() / degrees * (weights @ weights)
    return bool(abs(rise) > critical(confidence, degrees) * np.sqrt(variance))


def _line(runs: Sequence[Run], metric: Metric, settings: Settings) -> tuple[float | None, Direction]:
    """The rise of the least-squares line from the first run to the last, and its direction if that is clear."""
    runs = _with_value(runs, metric.key)
    if len(runs) < 2:
        return None, "unclear"
    values = np.array(_values(runs, metric.key))
    places = np.linspace(-0.5, 0.5, len(runs))
    weights = places / (places @ places)
    rise = float(weights @ (values - values[0]))
    clear = abs(rise) > _luck(runs, metric.key, weights, settings.confidence)
    material = abs(rise) >= margin_for(metric, values[0], settings.margin, metric)
    if not (clear and material and _steady(values, weights, settings.confidence)):
        return rise, "unclear"
    return rise, "up" if rise > 0 else "down"


def _standing(direction: Direction, metric: Metric) -> Standing:
    if direction == "unclear":
        return "unclear"
    return "better" if (direction == "up") == (metric.better == "higher") else "worse"


def trend_through(runs: Sequence[Run], metric: Metric, settings: Settings) -> Trend:
    """The line alone. No run is compared with another."""
    rise, direction = _line(runs, metric, settings)
    return Trend(metric.key, direction, _standing(direction, metric), rise, 0, None)


def _fall(runs: Sequence[Run], index: int, comparison: Comparison, e: Evaluation[Any]) -> Fall:
    key = comparison.decided_by
    assert key is not None and comparison.margin is not None
    change, sign = comparison.metrics[key], e.declared[key].sign
    largest_step = max(sign * (before - after) for before, after in pairwise(_values(runs[index:], key)))
    return Fall(
        run=runs[index],
        runs_ago=len(runs) - 1 - index,
        metric=key,
        change=change,
        margin=comparison.margin,
        paired=comparison.paired,
        data_changed=comparison.data_changed,
        sudden=largest_step >= ONE_STEP * abs(change.change),
    )


def _trend(runs: Sequence[Run], e: Evaluation[Any], measured: Measurements, settings: Settings) -> Trend:
    """The last of the runs is this one."""
    earlier = runs[:-1]
    strict = replace(settings, confidence=bonferroni(settings.confidence, len(earlier)))
    falls, compared = [], 0
    for index, run in enumerate(earlier):
        comparison = with_run(e, measured, run, "report", e.primary, strict)
        if comparison.decided_by and comparison.metrics[comparison.decided_by].low is not None:
            compared += 1
        if comparison.verdict == "worse":
            falls.append(_fall(runs, index, comparison, e))
    worst = max(falls, key=lambda fall: (fall.metric == e.primary, abs(fall.change.change)), default=None)
    return replace(trend_through(runs, e.declared[e.primary], settings), compared=compared, fall=worst)


def _run(e: Evaluation[Any], context: Context) -> History:
    if (archive := context[ARCHIVE]) is None:
        return History()
    now = run_of(e, e[COMPARISONS].replicates, e[COMPARISONS].degrees, archive.name, archive.created)
    earlier, runs = archive.before(now), []
    for before, run in zip([None, *earlier], [*earlier, now], strict=True):
        changed = before is not None and run.fingerprint != before.fingerprint
        metrics = comparable(run, context.measured.of(0).task, e.confidence, e.prevalence)
        runs.append(replace(run, metrics=metrics, confidence=e.confidence, data_changed=changed))
    trend = _trend(runs, e, context.measured, context.settings) if earlier else None
    return History(tuple(runs), trend, archive.first_run_ok)


def _withhold(e: Evaluation[Any]) -> History:
    trend = e[HISTORY].trend
    if trend and trend.standing == "better" and e.doubt(trend.metric):
        trend = replace(trend, direction="unclear", standing="unclear")
    return replace(e[HISTORY], trend=trend)


# Its check, "drift", stands among those of the comparison, which may have reported the fall already.
ANALYSIS = Analysis(HISTORY, _run, withhold=_withhold)
