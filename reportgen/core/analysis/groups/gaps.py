"""The gaps between the groups of protected columns."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import permutations

import numpy as np

from reportgen.core.analysis.groups.results import Disparity, Gap, Protected, Segment
from reportgen.core.analysis.measure.passes import Measured, Measurements
from reportgen.core.data.frozen import frozen
from reportgen.core.data.inputs import Segmentation
from reportgen.core.data.settings import MORE_ERRORS, Settings
from reportgen.core.metrics.metric import Estimate, Metric
from reportgen.core.stats.extremes import Bounded, difference_range, least_difference, ratio_range
from reportgen.core.stats.intervals import bonferroni
from reportgen.core.task_protocols import HasBaseRate

# Five points of a share matter; and two will do if they double the mistakes.
SHARE_GAP, LEAST_SHARE_GAP, TIMES_THE_MISTAKES = 0.05, 0.02, 2
# The rule of thumb for selection rates in the US Uniform Guidelines on Employee Selection Procedures (1978).
FOUR_FIFTHS = 0.8
# Of the model's typical error.
BIAS_GAP = 0.3

Estimator = Callable[[Measured, float], Estimate | None]
"""Gives a group's estimate at a level of confidence."""


@frozen
class _Group:
    segment: Segment
    measured: Measured


def is_material(metric: Metric, higher: float, lower: float, typical_error: float) -> bool:
    gap = higher - lower
    if metric.better == "higher":
        return gap >= SHARE_GAP or (gap >= LEAST_SHARE_GAP and 1 - lower >= TIMES_THE_MISTAKES * (1 - higher))
    if metric.better == "lower":
        return higher >= MORE_ERRORS * lower
    if metric.better == "nearer":
        return gap >= BIAS_GAP * typical_error
    return lower < FOUR_FIFTHS * higher


def _pairs(count: int) -> int:
    return max(math.comb(count, 2), 1)


def _with_range(estimate: Estimate | None) -> Bounded | None:
    if estimate is None or estimate.value is None or estimate.low is None or estimate.high is None:
        return None
    return Bounded(estimate.value, estimate.low, estimate.high)


def _bounded(groups: Sequence[_Group], estimator: Estimator, confidence: float) -> list[Bounded] | None:
    """None unless every group has a range."""
    found = [_with_range(estimator(group.measured, confidence)) for group in groups]
    return list(filter(None, found)) if all(found) else None


def _disparity(
    groups: Sequence[_Group], estimator: Estimator, confidence: float, matters: Callable[[_Group, _Group], bool]
) -> Disparity | None:
    """Any pair counts, so that one small group at an extreme does not hide a gap between large ones."""
    strict = _bounded(groups, estimator, bonferroni(confidence, _pairs(len(groups))))
    found = []
    for (higher, above), (lower, below) in permutations(zip(groups, strict, strict=True), 2) if strict else ():
        if least_difference(above, below) > 0 and matters(higher, lower):
            found.append((above.value - below.value, Disparity(higher.segment, lower.segment)))
    return max(found, key=lambda entry: entry[0])[1] if found else None


def _estimator(key: str) -> Estimator:
    return lambda group, confidence: group.task.metrics[key].estimate(group.tally, confidence)


def _extremes(
    metric: Metric, groups: Sequence[_Group], highest: float, lowest: float, confidence: float
) -> tuple[Estimate, Estimate]:
    """The difference and the ratio."""
    estimator = _estimator(metric.key)
    difference = Estimate(highest - lowest)
    has_ratio = metric.bounds[0] == 0 and highest > 0
    ratio = Estimate(lowest / highest) if has_ratio else Estimate(None, undefined="no_ratio")
    plain = _bounded(groups, estimator, confidence)
    strict = _bounded(groups, estimator, bonferroni(confidence, _pairs(len(groups))))
    if plain and strict:
        low, high, _ = difference_range(plain, strict)
        difference = Estimate(difference.value, low, min(high, metric.span))
        if has_ratio:
            ratio = Estimate(ratio.value, *ratio_range(plain, strict)[:2])
    estimates = [group.segment.metrics[metric.key] for group in groups]
    if any(estimate.possible for estimate in estimates):
        ends = [estimate.possible or (estimate.value or 0.0,) * 2 for estimate in estimates]
        least, most = min(low for low, _ in ends), max(high for _, high in ends)
        difference = replace(difference, possible=(0.0, most - least))
        ratio = replace(ratio, possible=(least / most if most else 0.0, 1.0))
    return difference, ratio


def _gap(
    metric: Metric, groups: Sequence[_Group], typical_error: float, settings: Settings, comparison_count: int
) -> Gap | None:
    """`comparison_count` is the number of gaps in the report."""

    def value(group: _Group) -> float:
        return group.segment.metrics[metric.key].value or 0.0

    def matters(higher: _Group, lower: _Group) -> bool:
        """An error's gap must not rest on a single case, such as a slip in typing."""
        high, low = value(higher), value(lower)
        if metric.unit == "target":
            high = np.fmin.reduce(metric.formula(higher.measured.tally.left_out), initial=high)
            low = np.fmax.reduce(metric.formula(lower.measured.tally.left_out), initial=low)
        return is_material(metric, high, low, typical_error)

    named = [group for group in groups if not (group.segment.blank or group.segment.pooled)]
    defined = [group for group in named if group.segment.metrics[metric.key].value is not None]
    large = [group for group in defined if not group.segment.undersized or group.segment.weakness]
    compared = large if len(large) > 1 else defined
    if len(compared) < 2:
        return None
    lowest, *_, highest = sorted(compared, key=value)
    difference, ratio = _extremes(metric, compared, value(highest), value(lowest), settings.confidence)
    tested = [group for group in compared if group.segment.tested or group.segment.weakness]
    tested = [group for group in tested if group.segment.metrics[metric.key].low is not None]
    widest = difference.value if difference.low else difference.high
    counted = {group.segment.value for group in compared}

    def from_farther_end(group: _Group) -> tuple[Estimate, Estimate]:
        is_low = value(highest) - value(group) > value(group) - value(lowest)
        below, above = (group, highest) if is_low else (lowest, group)
        return _extremes(metric, [below, above], value(above), value(below), settings.confidence)

    return Gap(
        column=highest.segment.column,
        metric=metric.key,
        highest=highest.segment,
        lowest=lowest.segment,
        difference=difference,
        ratio=ratio,
        left_out=tuple(group.segment.value for group in groups if group.segment.value not in counted),
        disparity=_disparity(
            tested, _estimator(metric.key), bonferroni(settings.confidence, comparison_count), matters
        ),
        is_slight=widest is not None and not is_material(metric, value(lowest) + widest, value(lowest), typical_error),
        is_tested=len(tested) > 1,
        beside={
            group.segment.value: from_farther_end(group) for group in defined if group.segment.value not in counted
        },
    )


def _base_rates(groups: Sequence[_Group], confidence: float) -> Disparity | None:
    def estimator(group: Measured, level: float) -> Estimate | None:
        return group.task.base_rate(group.tally, level) if isinstance(group.task, HasBaseRate) else None

    named = [group for group in groups if group.segment.tested and not (group.segment.blank or group.segment.pooled)]
    return _disparity(named, estimator, confidence, lambda higher, lower: True)


def protected(
    measured: Measurements, segmentations: Sequence[Segmentation], segments: Sequence[Segment], settings: Settings
) -> tuple[Protected, ...]:
    whole = measured.of(0)
    columns = {place: each for place, each in enumerate(segmentations) if each.protected}
    if not columns:
        return ()
    offered = whole.task.shown(settings)
    metrics = [
        offered[key] for key in dict.fromkeys([*whole.task.gap_metrics, *settings.gap_metrics]) if key in offered
    ]
    deciding = offered.get(whole.task.decision_metric)
    typical_error = float(deciding.formula(whole.tally.total)) if deciding else 0.0
    found = []
    for place, segmentation in columns.items():
        by_name = {segmentation.names[index]: group for index, group in measured.groups(0, place).items()}
        groups = [_Group(each, by_name[each.value]) for each in segments if each.column == segmentation.column]
        gaps = (_gap(metric, groups, typical_error, settings, len(columns) * len(metrics)) for metric in metrics)
        base_rates = _base_rates(groups, settings.confidence)
        found.append(
            Protected(segmentation.column, segmentation.crossed, tuple(gap for gap in gaps if gap), base_rates)
        )
    return tuple(found)
