"""What happens to the cases that get a model's highest and its lowest predictions."""

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import Cases
from reportgen.core.data.frozen import frozen
from reportgen.core.data.private import Private
from reportgen.core.stats.distribution import Distribution

# A prediction this near the extreme, as a share of the predictions' range, is at it. A forest's ceiling is not sharp.
NEAR = 0.01
# A model that repeats its answers has piles everywhere. So a pile is also set against this many values beside it.
NEIGHBOURS = 10


@frozen
class Limit:
    """The ceiling or the floor of the predictions."""

    is_ceiling: bool
    value: Private[float]
    cases: float
    """The weight of the cases that were predicted at it."""
    beside: float
    """That of the cases in the next band of the same width, or of the commonest value nearby if that is more."""
    shortfall: float
    """How far the truth of those at it lies beyond their prediction, on average."""
    spread: float
    """The standard deviation of that distance."""
    passed: float
    """The share of all the cases whose truth lies beyond it."""


@frozen
class LimitPlan:
    floor: float
    ceiling: float
    piles_beside: tuple[float, float]
    """The weight of the commonest value near the ceiling, and near the floor."""

    @classmethod
    def of(cls, predicted: Distribution) -> "LimitPlan":
        values, weights = predicted.values, predicted.combined
        floor, ceiling = float(values[0]), float(values[-1])
        width = NEAR * (ceiling - floor)
        first, end = np.searchsorted(values, floor + width, "right"), np.searchsorted(values, ceiling - width)
        piles = weights[:end][-NEIGHBOURS:].max(initial=0), weights[first:][:NEIGHBOURS].max(initial=0)
        return cls(floor, ceiling, (float(piles[0]), float(piles[1])))

    def totals(self, cases: Cases, predicted: Array) -> Array:
        """For the ceiling and then the floor: the weight at and beside it, the sums of shortfalls, the weight past."""
        width, rows = NEAR * (self.ceiling - self.floor), []
        for sign, value in ((1, self.ceiling), (-1, self.floor)):
            # Comparisons alone pick out the few rows that need arithmetic.
            near = np.flatnonzero(predicted >= value - 2 * width if sign > 0 else predicted <= value + 2 * width)
            weight, shortfall = cases.weights[near], sign * (cases.truth[near] - predicted[near])
            at_limit = weight * (sign * (value - predicted[near]) <= width)
            is_past = cases.truth > value if sign > 0 else cases.truth < value
            past = np.count_nonzero(is_past) if cases.weight is None else cases.weight @ is_past
            at, beside = at_limit.sum(), weight.sum() - at_limit.sum()
            rows.append([at, beside, at_limit @ shortfall, at_limit @ shortfall**2, past])
        return np.array(rows)

    def limits(self, totals: Array, weight: float) -> tuple[Limit, ...]:
        found = []
        for is_ceiling, sums, pile in zip((True, False), totals.tolist(), self.piles_beside, strict=True):
            cases, beside, total, squares, past = sums
            if cases:
                mean = total / cases
                spread = float(np.sqrt(max(squares / cases - mean**2, 0)))
                value = self.ceiling if is_ceiling else self.floor
                found.append(Limit(is_ceiling, value, cases, max(beside, pile), mean, spread, past / weight))
        return tuple(found)
