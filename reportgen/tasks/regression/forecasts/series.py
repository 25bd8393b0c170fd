"""Each series' own errors, and the few series that are worth naming."""

from typing import Literal

import numpy as np

from reportgen.core.data.arrays import Array, defined, ratio
from reportgen.core.data.cases import Cases
from reportgen.core.data.frozen import frozen

# As many of the worst, and of the best, as fit under the charts on a page.
LISTED_EACH_END = 5
# A series with fewer cases would be best or worst by luck, so it is ranked only if most series are as short.
FEWEST_TO_RANK = 5

Role = Literal["only", "worst", "best", "typical", "largest"]


def padded_sum(first: Array, second: Array) -> Array:
    """Of two batches' values by series. Each stops at the last series that it has."""
    size = max(len(first), len(second))
    return np.asarray(np.pad(first, (0, size - len(first))) + np.pad(second, (0, size - len(second))))


@frozen
class SeriesResult:
    name: str
    rows: int
    mae: float
    bias: float
    wape: float | None
    relative_mae: float | None


@frozen
class Ranking:
    """The series by a measure that does not depend on their size."""

    metric: str
    ranked: int
    worst: tuple[SeriesResult, ...]
    """The worst first."""
    best: tuple[SeriesResult, ...]
    """The best last. None of them is among the worst."""


@frozen
class SeriesTotals:
    """Each array has a weighted sum for each series."""

    rows: Array
    weight: Array
    error: Array
    absolute: Array
    magnitude: Array
    with_naive: Array
    absolute_with_naive: Array
    naive_absolute: Array

    @classmethod
    def of(cls, cases: Cases, series: Array, error: Array, naive_error: Array) -> "SeriesTotals":
        """`naive_error` is NaN where there is no naive forecast."""

        def total(values: Array) -> Array:
            return np.bincount(series, values if cases.weight is None else values * cases.weight)

        rows, absolute, has_naive = np.bincount(series), np.abs(error), ~np.isnan(naive_error)
        return cls(
            rows=rows,
            weight=np.bincount(series, cases.weight).astype(float),
            error=total(error),
            absolute=total(absolute),
            magnitude=total(np.abs(cases.truth)),
            with_naive=total(has_naive),
            absolute_with_naive=total(absolute * has_naive),
            naive_absolute=total(np.where(has_naive, np.abs(naive_error), 0)),
        )

    def __add__(self, other: "SeriesTotals") -> "SeriesTotals":
        return SeriesTotals(*map(padded_sum, vars(self).values(), vars(other).values()))

    @property
    def evening(self) -> Array:
        """The factor that brings each series to one size. It treats both forecasts alike, and so favours neither."""
        return np.asarray(np.nan_to_num(ratio(self.with_naive, self.absolute_with_naive + self.naive_absolute)))

    @property
    def ranked_by(self) -> str:
        return "relative_mae" if self.naive_absolute.any() else "wape"

    def in_order(self) -> Array:
        """The series that can be ranked, the worst first."""
        measure, size = ratio(self.absolute, self.magnitude), self.rows
        if self.ranked_by == "relative_mae":
            measure = ratio(self.absolute_with_naive, self.naive_absolute)
            size = self.rows * ratio(self.with_naive, self.weight)
        known = np.flatnonzero(np.isfinite(measure))
        if len(known):
            known = known[np.round(size[known]) >= min(FEWEST_TO_RANK, np.floor(np.median(size[known])))]
        return np.asarray(known[np.argsort(-measure[known], kind="stable")])

    def result(self, index: int, name: str) -> SeriesResult:
        return SeriesResult(
            name=name,
            rows=int(self.rows[index]),
            mae=float(self.absolute[index] / self.weight[index]),
            bias=float(self.error[index] / self.weight[index]),
            wape=defined(ratio(self.absolute[index], self.magnitude[index])),
            relative_mae=defined(ratio(self.absolute_with_naive[index], self.naive_absolute[index])),
        )

    def ranking(self, names: tuple[str, ...]) -> Ranking | None:
        order = self.in_order().tolist()
        if len(order) < 2:
            return None
        worst, best = order[:LISTED_EACH_END], order[LISTED_EACH_END:][-LISTED_EACH_END:]
        ends = (tuple(self.result(index, names[index]) for index in end) for end in (worst, best))
        return Ranking(self.ranked_by, len(order), *ends)

    def telling(self) -> dict[int, Role]:
        """The series to draw, each for one reason."""
        present, order = np.flatnonzero(self.rows), self.in_order().tolist()
        if len(present) == 1:
            return {int(present[0]): "only"}
        found: dict[int, Role] = {}
        if len(order) > 1:
            found = {order[0]: "worst", order[-1]: "best"}
            found.setdefault(order[len(order) // 2], "typical")
        found.setdefault(int(present[self.magnitude[present].argmax()]), "largest")
        return found
