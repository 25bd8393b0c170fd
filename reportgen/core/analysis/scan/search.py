"""Looks among some cases for the rules under which a symptom stands out most. It proves nothing.

A rule scores the likelihood ratio of a shift in the mean, as in a scan statistic (Kulldorff 1997, Communications in
Statistics 26), less twice the log of the number of rules like it, so that the simpler of two wins (Foster and George
1994, Annals of Statistics 22). Its cases are then set aside, and the search goes on among the others.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np
from scipy.special import gammaln

from reportgen.core.analysis.scan.rules import Condition, Rule
from reportgen.core.data.arrays import TINY, Array
from reportgen.core.data.axes import Axis
from reportgen.core.data.frozen import frozen
from reportgen.core.stats.contrasts import Readings

# About half of a slice's cases are searched.
FEWEST_CASES = 12
# In standard deviations. One wild case must not make a slice.
WILDEST = 6
# A slice that held more of the cases than this would be the rule, and the rest the exception.
LARGEST_SHARE = 0.8
# Every pair of so many rough conditions is tried, and the best few pairs are then made exact.
MOST_ROUGH, PAIRS_REFINED, REFINEMENTS = 300, 2, 2
# The rough conditions: the commonest names of a column, and these shares from either end of its range.
ROUGH_NAMES, ROUGH_TAILS = 8, (0.16, 0.5)
# They are tried on no more cases than this, since the work grows with their product.
ROUGH_ROWS = 8500
# Noise seldom scores this much, once the number of rules is allowed for.
LEAST_SCORE = -4


class Scored(NamedTuple):
    score: float
    conditions: tuple[Condition, ...]


@frozen
class Strays:
    """How far each case strays from each expectation, in standard deviations and times its weight."""

    values: Array
    mass: Array
    """Each case's part of the variance of their sum. It is 0 for those that do not count."""

    @classmethod
    def of(cls, readings: Readings, weights: Array, are_counts: bool, left: Array, sign: int) -> "Strays":
        weights = weights * (left if readings.counted is None else left & readings.counted)
        total = max(weights.sum(), TINY)
        values = np.array(readings.residuals, float)
        values -= (values @ weights / total)[:, None]
        values /= np.sqrt(np.maximum(values * values @ weights / total, TINY))[:, None]
        values = sign * values.clip(-WILDEST, WILDEST)
        values -= (values @ weights / total)[:, None]
        weights = weights if are_counts else weights * (np.count_nonzero(weights) / total)
        return cls(values * weights, weights if are_counts else weights * weights)

    @cached_property
    def total(self) -> float:
        return max(float(self.mass.sum()), TINY)

    def score(self, sums: Array, mass: Array) -> Array:
        least = sums.min(axis=0).clip(0)
        is_allowed = (mass >= FEWEST_CASES) & (mass <= LARGEST_SHARE * self.total)
        return np.where(is_allowed, least * least / np.maximum(mass * (1 - mass / self.total), 1), -np.inf)


@cache
def _ranges(count: int) -> tuple[Array, Array, Array]:
    """The first level of each, the one after its last, and its penalty."""
    first, end = np.triu_indices(count + 1, 1)
    is_tail = (first == 0) | (end == count)
    return first, end, 2 * np.log(np.where(is_tail, count, count * count / 2 + count))


@frozen
class Field:
    """Some axes of one kind, with the level of each searched case."""

    axes: Sequence[Axis]
    levels: Sequence[Array]
    nameable: Sequence[Array]
    """For each axis, the levels that are common enough for a rule to name."""

    def _place(self, axis: Axis) -> int:
        return next(place for place, each in enumerate(self.axes) if each is axis)

    def holds(self, conditions: Sequence[Condition]) -> Array:
        masks = [each.among(self.levels[self._place(each.axis)]) for each in conditions]
        return np.asarray(np.logical_and.reduce(masks))

    def _best_on(self, place: int, strays: Strays, rows: Array | slice, values: Sequence[Array]) -> Scored:
        """`values` are the mass and the strays of those rows."""
        axis, levels = self.axes[place], self.levels[place][rows]
        sums = np.array([np.bincount(levels, each, axis.level_count) for each in values])
        count, options = axis.blank, list[tuple[Any, Sequence[int]]]()
        if axis.is_ordered:
            first, end, penalties = _ranges(count)
            running = np.cumsum(sums[:, : count + 1], axis=1) - sums[:, : count + 1]
            within = running[:, end] - running[:, first]
            scores = strays.score(within[1:], within[0]) - penalties
            best = int(scores.argmax())
            options.append((scores[best], range(first[best], end[best])))
        elif len(named := np.flatnonzero(self.nameable[place][:count] & (sums[0, :count] > 0))):
            order = named[np.argsort(-sums[1:, named].min(axis=0) / sums[0, named], kind="stable")]
            within, sizes = np.cumsum(sums[:, order], axis=1), np.arange(1, len(order) + 1)
            ways = gammaln(count + 1) - gammaln(sizes + 1) - gammaln(count - sizes + 1)
            scores = strays.score(within[1:], within[0]) - 2 * ways
            options.append((scores.max(), np.sort(order[: scores.argmax() + 1]).tolist()))
        options.append(
            (strays.score(sums[1:, count], sums[0, count]) if self.nameable[place][count] else -np.inf, [count])
        )
        score, chosen = max(options, key=lambda option: float(option[0]))
        return Scored(float(score) - 2 * math.log(len(self.axes)), (Condition(axis, tuple(chosen)),))

    def _best_among(self, places: Sequence[int], strays: Strays, rows: Array | slice) -> Scored:
        values = [each[rows] for each in (strays.mass, *strays.values)]
        return max((self._best_on(place, strays, rows, values) for place in places), key=lambda each: each.score)

    def _beside(self, kept: Condition, places: Sequence[int], strays: Strays) -> Scored:
        """The best second condition on any of these axes."""
        score, (added,) = self._best_among(places, strays, np.flatnonzero(self.holds([kept])))
        return Scored(score - 2 * (kept.log_ways + math.log(len(self.axes))), (kept, added))

    def _refined(self, pair: Scored, strays: Strays) -> Scored:
        for _ in range(2 * REFINEMENTS):
            older, newer = pair.conditions
            pair = self._beside(newer, [self._place(older.axis)], strays)
        return pair

    def _rough_on(self, place: int) -> Iterator[Condition]:
        axis = self.axes[place]
        sizes = np.bincount(self.levels[place], minlength=axis.level_count) * self.nameable[place]
        if sizes[axis.blank]:
            yield Condition(axis, (axis.blank,))
        if not axis.is_ordered:
            commonest = np.argsort(-sizes[: axis.blank], kind="stable")[:ROUGH_NAMES].tolist()
            yield from (Condition(axis, (level,)) for level in commonest if sizes[level])
            return
        below = np.cumsum(np.bincount(self.levels[place], minlength=axis.blank)[: axis.blank - 1]) / len(
            self.levels[place]
        )
        for tail in ROUGH_TAILS if len(below) else ():
            yield Condition(axis, tuple(range(int(np.abs(below - tail).argmin()) + 1)))
            yield Condition(axis, tuple(range(int(np.abs(below - 1 + tail).argmin()) + 1, axis.blank)))

    @property
    def _rough_rows(self) -> slice:
        return slice(None, None, math.ceil(len(self.levels[0]) / ROUGH_ROWS))

    @cached_property
    def _rough(self) -> tuple[list[Condition], Array, Array]:
        """With a row of 0 and 1 for each, and which pairs of them lie on two axes."""
        of_axes = [list(dict.fromkeys(self._rough_on(place))) for place in range(len(self.axes))]
        ranked = sorted((rank, place) for place, found in enumerate(of_axes) for rank in range(len(found)))[:MOST_ROUGH]
        conditions, places = [of_axes[place][rank] for rank, place in ranked], np.array([place for _, place in ranked])
        marks = np.array([self.holds([each])[self._rough_rows] for each in conditions], np.float32)
        return conditions, marks, places[:, None] < places

    def _pairs(self, strays: Strays) -> Iterator[Scored]:
        conditions, marks, are_apart = self._rough
        if not are_apart.any():
            return
        values = [each[self._rough_rows].astype(np.float32) for each in (strays.mass, *strays.values)]
        mass, *sums = ((marks * each) @ marks.T * self._rough_rows.step for each in values)
        scores = np.where(are_apart, strays.score(np.array(sums), mass), -np.inf)
        for best in np.argsort(-scores, axis=None)[:PAIRS_REFINED].tolist():
            if np.isfinite(scores.flat[best]):
                pair = tuple(conditions[index] for index in divmod(best, len(conditions)))
                yield self._refined(Scored(-math.inf, pair), strays)

    def best(self, strays: Strays) -> Scored:
        places = range(len(self.axes))
        single = self._best_among(places, strays, slice(None))
        found = [single]
        if len(self.axes) > 1 and self.axes[0].kind == "columns":
            (first,) = single.conditions
            others = [place for place in places if self.axes[place] is not first.axis]
            found += [self._refined(self._beside(first, others, strays), strays), *self._pairs(strays)]
        return max(found, key=lambda each: each.score)

    def rules(self, readings: Readings, weights: Array, are_counts: bool, sign: int, most: int) -> Iterator[Rule]:
        left = np.ones(len(weights), bool)
        for _ in range(most):
            score, conditions = self.best(Strays.of(readings, weights, are_counts, left, sign))
            if not score > LEAST_SCORE:
                return
            yield Rule(tuple(sorted(conditions, key=lambda each: self._place(each.axis))))
            left &= ~self.holds(conditions)
