"""The shape of a regression's errors."""

import numpy as np

from reportgen.core.data.arrays import ROUNDING, Array
from reportgen.core.data.cases import Cases
from reportgen.core.data.frozen import frozen
from reportgen.core.data.private import Private
from reportgen.core.stats.distribution import Distribution
from reportgen.tasks.regression.clipping import Limit
from reportgen.tasks.regression.impossible import Impossible

# As many as fit beside the charts on a page.
LARGEST_LISTED = 8
# More points than this hide one another, and a grid shows them better.
MOST_POINTS = 1000
# Cells along each side of a chart. Redaction merges squares of MERGED cells a side, so that enough can be shown.
GRID, MERGED = 64, 4
# The curve of tolerances has this many points, and stops at WILD times the error that USUAL of the cases keep within.
TOLERANCE_POINTS, WILD, USUAL = 200, 3, 0.9
Span = tuple[float, float]


@frozen
class Miss:
    actual: float
    predicted: float
    id: str | None
    line: int | None

    @property
    def error(self) -> float:
        return self.predicted - self.actual


@frozen
class Examples:
    """Single cases worth keeping: the largest errors, and every case while there are few."""

    largest: tuple[Miss, ...]
    points: Array | None
    """Actual, predicted and weight."""

    @classmethod
    def of(cls, cases: Cases, predicted: Array) -> "Examples":
        size = np.abs(predicted - cases.truth)
        count = min(LARGEST_LISTED, len(size))
        rows = np.sort(np.argpartition(size, -count)[-count:])
        misses = [Miss(float(cases.truth[row]), float(predicted[row]), *cases.identify(int(row))[:2]) for row in rows]
        points = np.array([cases.truth, predicted, cases.weights]) if len(cases) <= MOST_POINTS else None
        return cls(_largest(misses), points)

    def __add__(self, other: "Examples") -> "Examples":
        largest = _largest([*self.largest, *other.largest])
        if self.points is None or other.points is None:
            return Examples(largest, None)
        points = np.hstack([self.points, other.points])
        return Examples(largest, points if points.shape[1] <= MOST_POINTS else None)


def _largest(misses: list[Miss]) -> tuple[Miss, ...]:
    return tuple(sorted((m for m in misses if m.error), key=lambda miss: -abs(miss.error))[:LARGEST_LISTED])


@frozen
class Cloud:
    """Cases on two axes: counted in a grid, and as points when there are few."""

    x_span: Span
    y_span: Span
    grid: Array
    points: Private[Array | None]
    beyond: float
    """The weight that lies off the scale and is drawn at its edge."""


@frozen
class Tolerance:
    """Errors, and the share of cases that are off by at most each."""

    errors: Array
    shares: Array
    reach: float
    """Where a chart should stop, so that a few wild errors do not flatten the rest."""

    @classmethod
    def of(cls, absolute: Distribution, least: float) -> "Tolerance":
        weight = absolute.weights.sum()
        shares = np.arange(1, TOLERANCE_POINTS + 1) / TOLERANCE_POINTS
        if weight < TOLERANCE_POINTS * least:
            shares = np.arange(1, weight // least) * least / weight
        elif least:
            shares = shares[:-1]  # The last would be one case's error.
        errors, covered = at_most(absolute, shares)
        usual = WILD * float(absolute.quantile(USUAL)) or np.inf
        return cls(errors, covered, float(errors[errors <= usual].max(initial=0)))


@frozen
class Residuals:
    against_actual: Cloud
    against_predicted: Cloud
    bar_edges: Array
    bar_shares: Array
    bars_beyond: Private[float]
    tolerance: Tolerance
    within_half: float
    within_most: float | None
    """None if the cases beyond it are too few to show."""
    too_high: float
    too_low: float
    spread_by_third: tuple[float, float] | None
    """The mean size of the errors among the lowest third of the predictions and among the highest."""
    level_by_third: tuple[float, float] | None
    """The mean truth there."""
    variation: float
    """The sum of the truth's squared distances from its mean."""
    largest: Private[tuple[Miss, ...]]
    limits: tuple[Limit, ...]
    impossible: Impossible | None
    worst_from: Private[float]
    """The least error of the worst cases."""
    worst_cases: float
    worst_share: Private[float]
    """The share of all squared error that the worst cases hold."""
    rmse_of_rest: Private[float]


def grid_of(x: Array, y: Array, spans: tuple[Span, Span], weight: Array | None) -> Array:
    """The weight in each cell of the grid, with a border of cells for what lies outside."""
    column, row = (
        np.clip((values - low) * (GRID / (high - low)) + 1, 0, GRID + 1).astype(np.intp)
        for values, (low, high) in zip((x, y), spans, strict=True)
    )
    return np.bincount(row * (GRID + 2) + column, weight, (GRID + 2) ** 2).reshape(GRID + 2, -1).astype(float)


def cloud(bordered: Array, spans: tuple[Span, Span], points: Array | None, least: float) -> Cloud:
    beyond = float(bordered[[0, -1]].sum() + bordered[1:-1, [0, -1]].sum())
    if not least:
        return Cloud(*spans, bordered, points, beyond)
    merged = bordered[1:-1, 1:-1].reshape(GRID // MERGED, MERGED, -1, MERGED).sum(axis=(1, 3))
    merged[merged < least] = 0
    grid = np.kron(merged, np.ones((MERGED, MERGED)))
    return Cloud(*spans, np.pad(grid, 1), None, 0.0)


def at_most(table: Distribution, shares: Array) -> tuple[Array, Array]:
    """For each share, the least value that covers it, and the share that this value really covers."""
    running = np.cumsum(table.combined)
    index = np.searchsorted(running[:-1], shares * running[-1] * (1 - ROUNDING))
    return table.values[index], running[index] / running[-1]
