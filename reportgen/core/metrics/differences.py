"""Better, worse or unclear: a model against a baseline, or against another model."""

import math
from dataclasses import replace
from typing import Literal, NamedTuple

import numpy as np

from reportgen.core.data.arrays import EPSILON, TINY, Array, ratio
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.metric import Estimate, Metric
from reportgen.core.stats.intervals import Loss, Range, Rank, bonferroni, difference
from reportgen.core.stats.tally import Tally

Standing = Literal["better", "unclear", "worse"]
# A result that does not vary among this many buckets or more is taken to be no luck.
FEWEST_UNVARYING = 3
# Ratios of losses are kept within these, so that their logarithms and exponentials are finite.
LEAST_LOSS_RATIO, LARGEST_LOG_RATIO = 1e-12, 100


@frozen
class Change:
    value: float
    other: float
    change: float
    low: float | None
    high: float | None
    verdict: Standing
    other_low: float | None = None
    other_high: float | None = None


@frozen
class GainOverBaseline:
    """How a model stands against its baseline on one metric."""

    metric: str
    standing: Standing
    gain: Estimate
    """The share of the way from the baseline to a perfect result. For an error or a cost, the share that is cut."""
    withheld: bool = False
    """Whether it is clear, but missing answers could undo it."""


def _standing(likely: Range | None, higher_is_better: bool) -> Standing:
    """Of a difference with this range."""
    if likely is None:
        return "unclear"
    if likely.low > 0:
        return "better" if higher_is_better else "worse"
    if likely.high < 0:
        return "worse" if higher_is_better else "better"
    return "unclear"


def _standing_on(metric: Metric, likely: Range) -> Standing:
    return "unclear" if metric.better == "neither" else _standing(likely, metric.better == "higher")


def _lead(metric: Metric, baseline: float, change: float, likely: Range | None) -> GainOverBaseline:
    """From the model's value less the baseline's, and the range of that difference."""
    perfect = metric.bounds[1] if metric.better == "higher" else 0.0
    # Against a perfect baseline, or one that costs nothing, any clear difference is material.
    room = max(abs(perfect - baseline), EPSILON * abs(change), TINY)
    gain = metric.sign * change / room
    if likely is None:
        return GainOverBaseline(metric.key, "unclear", Estimate(gain))
    low, high = sorted(metric.sign * end / room for end in (likely.low, likely.high))
    return GainOverBaseline(metric.key, _standing(Range(low, high), higher_is_better=True), Estimate(gain, low, high))


def _change_in_loss(own: float, baseline: float, ratios: Array, confidence: float, degrees: float) -> Range | None:
    """By the log of the ratio: a difference of losses is at the mercy of whichever cases are largest."""
    if not (own and baseline):
        return Range(own - baseline, own - baseline) if len(ratios) >= FEWEST_UNVARYING else None
    logs = np.log(np.maximum(ratios, LEAST_LOSS_RATIO))
    found = difference(math.log(own / baseline), logs, 0.0, confidence, LARGEST_LOG_RATIO, degrees)
    if found is None:
        return None
    return Range(baseline * math.expm1(found.low), baseline * math.expm1(found.high))


def _change_from_fixed(metric: Metric, estimate: Estimate, baseline: float, tally: Tally) -> Range | None:
    """From a baseline that does not move with the model's luck, so that the metric's own range decides."""
    if estimate.low is not None and estimate.high is not None:
        return Range(estimate.low - baseline, estimate.high - baseline)
    perfect = metric.bounds[1]
    if estimate.value == perfect and len(tally.left_out["n"]) >= FEWEST_UNVARYING:
        return Range(perfect - baseline, perfect - baseline)
    return None


def lead_over_baseline(metric: Metric, tally: Tally, confidence: float) -> GainOverBaseline:
    estimate = metric.estimate(tally, confidence)
    if metric.baseline is None or estimate.value is None or estimate.baseline is None:
        return GainOverBaseline(metric.key, "unclear", Estimate(None))
    formula = metric.baseline.formula
    change = estimate.value - estimate.baseline
    if not callable(formula) or metric.baseline.rule == "chance" or isinstance(metric.method, Rank):
        likely = _change_from_fixed(metric, estimate, estimate.baseline, tally)
    elif isinstance(metric.method, Loss):
        ratios = ratio(metric.formula(tally.left_out), formula(tally.left_out))
        likely = _change_in_loss(estimate.value, estimate.baseline, ratios, confidence, tally.degrees)
    else:
        replicates = metric.formula(tally.left_out) - formula(tally.left_out)
        likely = difference(change, replicates, metric.method.step(tally), confidence, metric.span, tally.degrees)
    return _lead(metric, estimate.baseline, change, likely)


def lead_over_rule(metric: Metric, ours: Tally, rule: Tally, confidence: float) -> GainOverBaseline:
    """Over a simple rule's predictions for the same cases."""
    found = paired_change(metric, ours, rule, confidence)
    if found is None:
        return GainOverBaseline(metric.key, "unclear", Estimate(None))
    likely = None if found.low is None or found.high is None else Range(found.low, found.high)
    return _lead(metric, found.other, found.change, likely)


class Replicated(NamedTuple):
    """A value, and what it becomes without each group of cases in turn."""

    value: float
    replicates: Array

    def distance_from(self, ideal: float) -> "Replicated":
        side = math.copysign(1, self.value - ideal)
        return Replicated(abs(self.value - ideal), side * (self.replicates - ideal))

    def stretched(self, factor: float) -> "Replicated":
        return Replicated(self.value, self.value + factor * (self.replicates - self.value))

    def less(self, other: "Replicated") -> "Replicated":
        return Replicated(self.value - other.value, self.replicates - other.replicates)


def replicated_change(
    metric: Metric, own: Replicated, other: Replicated, step: float, confidence: float, degrees: float = math.inf
) -> Change:
    """The change between two values of the same cases in the same groups."""
    change = own.less(other)
    likely = difference(*change, step, confidence, metric.span, degrees) if metric.has_range else None
    if likely is None:
        return Change(own.value, other.value, change.value, None, None, "unclear")
    verdict = _standing_on(metric, likely)
    if metric.better == "nearer" and verdict != "unclear":
        farther = own.distance_from(metric.ideal).less(other.distance_from(metric.ideal))
        verdict = _standing(difference(*farther, 0.0, confidence, degrees=degrees), higher_is_better=False)
    return Change(own.value, other.value, change.value, likely.low, likely.high, verdict)


def paired_change(
    metric: Metric, ours: Tally, theirs: Tally, confidence: float, comparison_count: int = 1
) -> Change | None:
    """The change between two tallies of the same cases in the same buckets, as one of `comparison_count`."""
    own, other = metric.estimate(ours, confidence), metric.estimate(theirs, confidence)
    if own.value is None or other.value is None:
        return None
    change = replicated_change(
        metric,
        Replicated(own.value, metric.formula(ours.left_out)),
        Replicated(other.value, metric.formula(theirs.left_out)),
        max(metric.method.step(ours), metric.method.step(theirs)),
        bonferroni(confidence, comparison_count),
        ours.degrees,
    )
    return replace(change, other_low=other.low, other_high=other.high)


def unpaired_change(metric: Metric, own: Estimate, other: Estimate) -> Change | None:
    """From the two ranges alone, by squaring and adding (Newcombe 1998, Statistics in Medicine 17)."""
    if own.value is None or other.value is None:
        return None
    change = own.value - other.value
    if own.low is None or own.high is None or other.low is None or other.high is None:
        return Change(own.value, other.value, change, None, None, "unclear", other.low, other.high)
    low = change - math.hypot(own.value - own.low, other.high - other.value)
    high = change + math.hypot(own.high - own.value, other.value - other.low)
    verdict = _standing_on(metric, Range(low, high))
    if metric.better == "nearer" and verdict != "unclear":
        farther = abs(own.value - metric.ideal) - abs(other.value - metric.ideal)
        half = (high - low) / 2
        verdict = _standing(Range(farther - half, farther + half), higher_is_better=False)
    return Change(own.value, other.value, change, low, high, verdict, other.low, other.high)
