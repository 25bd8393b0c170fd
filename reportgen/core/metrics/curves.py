"""A score table as curves and a histogram."""

from collections.abc import Sequence

import numpy as np

from reportgen.core.data.arrays import Array, from_top, ratio
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.thresholds import Point
from reportgen.core.stats.distribution import Distribution

# For each side, as much detail as a chart on the page can show.
CURVE_POINTS = 150
HISTOGRAM_BARS = 25
# Probabilities that all lie below this get an axis of their own, with this much room above the highest.
LOW_PROBABILITIES, HEADROOM = 0.3, 1.05


@frozen
class Curve:
    """From the highest threshold to the lowest."""

    label: str
    recall: Array
    precision: Array
    alarm_rate: Array
    prevalence: float
    chosen: Point | None


@frozen
class ScoreHistogram:
    edges: Array
    shares: Array
    """For each side, the share of its cases in each bar."""
    medians: tuple[float | None, float | None]
    beyond: float
    """The weight counted in an end bar because it lies off the scale."""


def curve(table: Distribution, label: str, chosen: Point | None, least: float) -> Curve | None:
    coarse = table.coarse(CURVE_POINTS).pooled(least)
    alarms, caught = from_top(coarse.weights)[:, ::-1]
    if not (alarms[-1] and caught[-1]):
        return None
    prevalence = float(caught[-1] / (caught[-1] + alarms[-1]))
    precision = caught / (caught + alarms)
    return Curve(label, caught / caught[-1], precision, alarms / alarms[-1], prevalence, chosen)


def mean_curve(curves: Sequence[Curve]) -> Curve:
    """At each recall, the classes' mean precision and mean rate of false alarms."""
    recall = np.linspace(0, 1, CURVE_POINTS)[1:]
    reached = [np.searchsorted(one.recall, recall) for one in curves]
    precision = np.mean([one.precision[index] for one, index in zip(curves, reached, strict=True)], axis=0)
    # Just short of each recall, because a curve runs level once it has caught every case.
    rates = [np.interp(recall - 1e-9, np.append(0, one.recall), np.append(0, one.alarm_rate)) for one in curves]
    base = float(np.mean([one.prevalence for one in curves]))
    return Curve("", np.append(recall, 1), np.append(precision, base), np.append(np.mean(rates, axis=0), 1), base, None)


def span_of_probabilities(table: Distribution) -> tuple[float, float]:
    """Those of a rare event, or of one class among many, would otherwise all fall in the first bar."""
    highest = table.values[-1]
    if 0 < highest < LOW_PROBABILITIES:
        return 0.0, HEADROOM * highest
    return 0.0, 1.0


def histogram(table: Distribution, span: tuple[float, float], least: float) -> ScoreHistogram:
    edges = np.linspace(*span, HISTOGRAM_BARS + 1)
    weights = table.binned(edges[:-1]).weights
    medians = [
        float(Distribution(table.values, side[None]).quantile(0.5)) if side.sum() > least else None
        for side in table.weights
    ]
    shown = np.where(weights >= least, weights, 0)
    shares = np.nan_to_num(ratio(shown, weights.sum(axis=1, keepdims=True)))
    beyond = table.weights[:, (table.values < span[0]) | (table.values > span[1])].sum()
    return ScoreHistogram(edges, shares, (medians[0], medians[1]), float(beyond))
