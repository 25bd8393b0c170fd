"""What a score table says about every possible threshold."""

from decimal import ROUND_FLOOR, Decimal
from functools import cached_property

import numpy as np

from reportgen.core.data.arrays import ROUNDING, Array, defined, from_top, ratio
from reportgen.core.data.frozen import frozen
from reportgen.core.stats.distribution import Distribution

# The table of thresholds flags these shares of the cases, and catches these shares of the positives.
TOP_SHARES = (0.01, 0.05, 0.1, 0.2)
RECALL_TARGETS = (0.5, 0.8, 0.95)
# Pooling goes value by value, so a table is first cut to this many for each side.
POOLED_VALUES = 2000
# A slider with this many stops feels continuous, and adds little to the page.
FEWEST_SWEEP_STEPS, MOST_SWEEP_STEPS = 25, 100
# The digits that tell any two floats apart.
FLOAT_DIGITS = 17


@frozen
class Point:
    """The four outcomes of one way of deciding."""

    caught: float
    alarms: float
    missed: float
    left_alone: float
    threshold: float | None = None
    role: str = ""
    target: float | None = None
    """The share that the role aims at."""
    cost: float | None = None

    @property
    def positives(self) -> float:
        return self.caught + self.missed

    @property
    def negatives(self) -> float:
        return self.alarms + self.left_alone

    @property
    def flagged(self) -> float:
        return self.caught + self.alarms

    @property
    def total(self) -> float:
        return self.positives + self.negatives

    @property
    def flagged_share(self) -> float:
        return self.flagged / self.total

    @property
    def recall(self) -> float | None:
        return defined(ratio(self.caught, self.positives))

    @property
    def precision(self) -> float | None:
        return defined(ratio(self.caught, self.flagged))

    @property
    def alarm_rate(self) -> float | None:
        return defined(ratio(self.alarms, self.negatives))


@frozen
class DecisionCurve:
    thresholds: Array
    model: Array
    everyone: Array

    @property
    def useful(self) -> tuple[float, float] | None:
        """The longest run of thresholds at which the model beats flagging everyone and no one."""
        ahead = self.model > np.maximum(self.everyone, 0) + ROUNDING
        starts, ends = np.flatnonzero(np.diff(ahead, prepend=False, append=False)).reshape(-1, 2).T
        if not len(starts):
            return None
        longest = np.argmax(ends - starts)
        return float(self.thresholds[starts[longest]]), float(self.thresholds[ends[longest] - 1])


@frozen
class Thresholds:
    table: tuple[Point, ...]
    sweep: tuple[Point, ...]
    """Many thresholds, ascending, for a reader to slide through."""
    decision_curve: DecisionCurve | None
    fine: tuple[Point, ...] = ()
    """Nearly every threshold, where a gate may call for a search among them."""
    by_fold: Array | None = None
    """For checking that search: the four outcomes, by fold and threshold."""
    is_pooled: bool = False
    """Whether redaction has left only some of the thresholds."""


class Cutoffs:
    """Looks up the outcomes of thresholds in a score table."""

    def __init__(self, table: Distribution, prices: Array | None = None, least: float = 0.0) -> None:
        self.scores = table.values
        if least:
            table = table.coarse(POOLED_VALUES).pooled(least)
        self.values, self._weights = table.values, table.weights
        self.alarms, self.caught = from_top(table.weights)
        self.prices = prices

    @cached_property
    def _flagged(self) -> Array:
        return np.asarray(self.alarms + self.caught)

    def at_index(self, index: int, role: str = "", target: float | None = None) -> Point:
        return self._point(index, self._plainest(index), role, target)

    def at(self, threshold: float, role: str = "") -> Point:
        return self._point(int(np.searchsorted(self.values, threshold)), threshold, role, None)

    def top(self, share: float) -> Point:
        """The highest threshold that flags at least this share. Tied scores are flagged together."""
        return self.at_index(_last_reaching(self._flagged, share), "top", share)

    def catching(self, share: float) -> Point:
        return self.at_index(_last_reaching(self.caught, share), "catch", share)

    def fine(self) -> tuple[Point, ...]:
        """Those that differ, or in a large table some thousands of them. The last flags no case."""
        table = Distribution(self.values, self._weights)
        indexes = np.searchsorted(self.values, table.edges(POOLED_VALUES))
        return tuple(self.at_index(int(index)) for index in (*indexes, len(self.values)))

    def cheapest(self) -> Point:
        assert self.prices is not None
        return self.at_index(cheapest_index(self.alarms, self.caught, self.prices), "cheapest")

    def _point(self, index: int, threshold: float, role: str, target: float | None) -> Point:
        alarms = caught = 0.0
        if index < len(self.values):
            alarms, caught = float(self.alarms[index]), float(self.caught[index])
        left_alone, missed = float(self.alarms[0]) - alarms, float(self.caught[0]) - caught
        cells = np.array([left_alone, alarms, missed, caught])
        cost = None if self.prices is None else float(cells @ self.prices / cells.sum())
        return Point(caught, alarms, missed, left_alone, threshold, role, target, cost)

    def _plainest(self, index: int) -> float:
        """The number with the fewest digits that flags just the scores from this one up."""
        if index == len(self.values):
            return float(np.nextafter(self.scores[-1], np.inf))
        score = Decimal(repr(float(self.values[index])))
        lower = np.searchsorted(self.scores, self.values[index])
        below = self.scores[lower - 1] if lower else -np.inf
        for digits in range(1, FLOAT_DIGITS):
            rounded = float(score.quantize(Decimal(1).scaleb(score.adjusted() - digits), ROUND_FLOOR))
            if rounded > below:
                return rounded
        return float(score)


def _last_reaching(falling: Array, share: float) -> int:
    return int(np.count_nonzero(falling >= share * falling[0] * (1 - ROUNDING)) - 1)


def cheapest_index(alarms: Array, caught: Array, prices: Array) -> int:
    """The highest of the cheapest thresholds. One past the end means flagging no one."""
    left_alone, alarm, miss, catch = prices
    extra = np.append(alarms * (alarm - left_alone) + caught * (catch - miss), 0.0)
    return len(extra) - 1 - int(np.argmin(extra[::-1]))


def decision_curve(probabilities: Distribution) -> DecisionCurve:
    """Net benefit: hits per case, less false alarms weighted by the odds of the threshold.

    Vickers and Elkin (2006), "Decision curve analysis", Medical Decision Making 26.
    """
    thresholds = np.arange(1, 100) / 100
    alarms, caught = from_top(probabilities.binned(np.append(0, thresholds)).weights) / probabilities.weights.sum()
    odds = thresholds / (1 - thresholds)
    return DecisionCurve(thresholds, caught[1:] - alarms[1:] * odds, caught[0] - alarms[0] * odds)


def alternatives(cutoffs: Cutoffs, now: Point | None) -> tuple[Point, ...]:
    """A short table of thresholds worth considering, from the fewest cases flagged to the most."""
    named = [now] if now else []
    if cutoffs.prices is not None:
        named.append(cutoffs.cheapest())
    others = [cutoffs.top(share) for share in TOP_SHARES] + [cutoffs.catching(share) for share in RECALL_TARGETS]
    # Of several aims that come to the same threshold, the last is the one that it meets most closely.
    distinct = {(point.role, point.flagged): point for point in others}
    return tuple(sorted([*named, *distinct.values()], key=lambda point: point.flagged))


def _round_steps(low: float, high: float) -> list[float]:
    step = 10 ** np.floor(np.log10((high - low) / FEWEST_SWEEP_STEPS))
    step *= np.ceil((high - low) / step / MOST_SWEEP_STEPS)
    return [float(f"{count * step:.12g}") for count in range(int(np.ceil(low / step)), int(high / step) + 1)]


def sweep(cutoffs: Cutoffs, span: tuple[float, float] | None, extra: list[Point]) -> tuple[Point, ...]:
    """Round thresholds across the span, or without one, thresholds that the table holds."""
    if span:
        points = [cutoffs.at(threshold) for threshold in _round_steps(*span)]
    else:
        indexes = np.linspace(0, len(cutoffs.values) - 1, MOST_SWEEP_STEPS)
        points = [cutoffs.at_index(int(index)) for index in indexes]
    distinct = {point.threshold: point for point in points + extra if point.threshold is not None}
    return tuple(distinct[threshold] for threshold in sorted(distinct))
