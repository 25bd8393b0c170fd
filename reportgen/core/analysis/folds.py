"""Results over the folds of a cross-validation.

Folds share most of their training cases, so the variance of their mean is more than s²/J. The correction is that of
Nadeau and Bengio (2003), Machine Learning 52, as Bouckaert and Frank (2004, PAKDD) apply it to repeated folds.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from reportgen.core.analysis import Analysis, Context
from reportgen.core.analysis.measure.passes import Measured, Measurements
from reportgen.core.data.arrays import ROUNDING, defined
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import Settings
from reportgen.core.evaluation import Change, Evaluation, Key
from reportgen.core.metrics.differences import paired_change
from reportgen.core.metrics.metric import ANSWERED, Estimate, Metric
from reportgen.core.stats.intervals import Range, bonferroni, critical

# Where a fold holds more of the cases than this, the folds are models that were tried on one test set.
LARGEST_TEST_SHARE = 0.9


@frozen
class OverFolds:
    """One metric's values in the folds."""

    values: tuple[float | None, ...]
    mean: Estimate
    sd: float | None

    @property
    def left_out(self) -> int:
        """The folds in which it is undefined."""
        return self.values.count(None)


@frozen
class Folds:
    count: int
    repeats: float
    """How many times a case was predicted, on average."""
    metrics: Mapping[str, OverFolds]


FOLDS: Key[Folds | None] = Key("folds", None)


def corrected_range(values: Sequence[float], test_share: float, confidence: float) -> Range | None:
    """Of the mean. `test_share` is the share of the cases that one fold holds."""
    if len(values) < 2 or test_share > LARGEST_TEST_SHARE:
        return None
    mean, sd = float(np.mean(values)), float(np.std(values, ddof=1))
    if sd <= ROUNDING * abs(mean):
        return None
    half = critical(confidence, len(values) - 1) * sd * math.sqrt(1 / len(values) + test_share / (1 - test_share))
    return Range(mean - half, mean + half)


def _folds(measured: Measurements, model: int, settings: Settings) -> list[Measured]:
    """Without the cases that are in no fold."""
    return [part for index, part in measured.parts(model, "fold").items() if index < settings.folds]


def _value(metric: Metric, fold: Measured) -> float | None:
    if metric.compares_classes and fold.task.why_unjudgeable(fold.tally):
        return None
    return defined(metric.formula(fold.tally.total))


def _over_folds(metric: Metric, folds: Sequence[Measured], settings: Settings) -> OverFolds:
    values = tuple(_value(metric, fold) for fold in folds)
    known = [value for value in values if value is not None]
    mean = Estimate(float(np.mean(known)) if known else None)
    likely = corrected_range(known, settings.repeats / len(folds), settings.confidence)
    if likely and metric.has_range:
        mean = replace(mean, low=max(likely.low, metric.bounds[0]), high=min(likely.high, metric.bounds[1]))
    return OverFolds(values, mean, float(np.std(known, ddof=1)) if len(known) > 1 else None)


def _run(e: Evaluation[Any], context: Context) -> Folds | None:
    settings = context.settings
    folds = _folds(context.measured, 0, settings)
    if len(folds) < 2 or not all(settings.may_show(fold.profile.rows, fold.profile.weight) for fold in folds):
        return None
    metrics = folds[0].task.shown(settings)
    found = {key: _over_folds(metric, folds, settings) for key, metric in metrics.items() if key != ANSWERED.key}
    return Folds(len(folds), settings.repeats, found)


def change_between(
    metric: Metric, measured: Measurements, models: tuple[int, int], settings: Settings, comparison_count: int = 1
) -> Change | None:
    """Paired by case, and by fold if there are folds. The range covers what either of the two leaves possible."""
    ours, theirs = (measured.of(model).tally for model in models)
    change = paired_change(metric, ours, theirs, settings.confidence, comparison_count)
    our_folds, their_folds = (_folds(measured, model, settings) for model in models)
    if change is None or change.low is None or change.high is None or not our_folds:
        return change
    pairs = [(_value(metric, own), _value(metric, other)) for own, other in zip(our_folds, their_folds, strict=True)]
    differences = [own - other for own, other in pairs if own is not None and other is not None]
    by_fold = corrected_range(
        differences, settings.repeats / len(pairs), bonferroni(settings.confidence, comparison_count)
    )
    if by_fold is None:
        return change
    low, high = max(min(change.low, by_fold.low), -metric.span), min(max(change.high, by_fold.high), metric.span)
    return replace(change, low=low, high=high, verdict="unclear" if low <= 0 <= high else change.verdict)


ANALYSIS = Analysis(FOLDS, _run)
