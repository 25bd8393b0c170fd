"""Sums by bucket, and the replicates that come from leaving each bucket out in turn."""

import math
from collections.abc import Callable, Mapping
from dataclasses import field, replace
from functools import cached_property
from typing import Any

import numpy as np

from reportgen.core.data.arrays import Array, Sums, ratio
from reportgen.core.data.cases import add
from reportgen.core.data.frozen import frozen
from reportgen.core.stats.buckets import CELLS
from reportgen.core.stats.distribution import Distribution

# This share of a left-out bucket stays in sums by class, so that a class with one case does not drop out of averages.
TRACE = 1e-9
# With one row in each bucket, the weight of one class gives away that of the other, but for rounding.
COLLINEAR = 1e-9
# With fewer, a group's sums by class take under a tenth of a megabyte, and are not worth packing.
MANY_CLASSES = 8


def cluster_degrees(sizes: Array) -> float:
    """The degrees of freedom of a variance from clusters of these sizes: their effective number, less one.

    Carter, Schnepel and Steigerwald (2017), Review of Economics and Statistics 99.
    """
    squares = float(sizes @ sizes)
    # Equal sizes must give a whole number, however floats round.
    return round(float(sizes.sum()) ** 2 / squares - 1, 9) if squares else 0.0


@frozen
class Buckets:
    """Adds per-row values up by bucket, with the rows' weights."""

    index: Array
    weight: Array | None
    count: int
    sampled: bool = False
    """Whether the weights are sampling weights."""

    clustered: bool = False
    cell: Array | None = None
    """If given, each sum is also taken by cell, and those sums follow the buckets'."""
    minor_by_cell: bool = False

    @property
    def minor(self) -> "Buckets":
        """For sums that no main metric needs, unless a user makes it primary. Skipping their cells saves time."""
        return self if self.minor_by_cell else replace(self, cell=None)

    def sum(self, values: Array | None = None) -> Array:
        """Without values, the weight of each bucket."""
        weighted = self._weighted(values)
        parts = [np.bincount(index, weighted, count) for index, count in self._groupings()]
        return np.concatenate(parts, dtype=float)

    def crosstab(self, codes: Array, width: int, values: Array | None = None) -> Array:
        """As `sum`, with a column for each code from 0 to below `width`."""
        weighted = self._weighted(values)
        parts = [np.bincount(index * width + codes, weighted, count * width) for index, count in self._groupings()]
        return np.concatenate(parts, dtype=float).reshape(-1, width)

    def take(self, rows: Array) -> "Buckets":
        """A row may be taken several times, as for each of its labels."""
        weight, cell = (None if values is None else values[rows] for values in (self.weight, self.cell))
        return replace(self, index=self.index[rows], weight=weight, cell=cell)

    def squares(self, count: Callable[["Buckets"], Sums]) -> Sums | None:
        """The totals of these sums with each weight squared, for Kish's effective sizes. Only for sampling weights."""
        if not self.sampled or self.weight is None:
            return None
        return {name: sums[0] for name, sums in count(Buckets(np.zeros_like(self.index), self.weight**2, 1)).items()}

    def zeros(self) -> Array:
        return np.zeros(sum(count for _, count in self._groupings()))

    def _groupings(self) -> list[tuple[Array, int]]:
        if self.cell is None:
            return [(self.index, self.count)]
        return [(self.index, self.count), (self.cell, CELLS)]

    def _weighted(self, values: Array | None) -> Array | None:
        if values is None:
            return self.weight
        return values if self.weight is None else values * self.weight


@frozen
class Tally:
    buckets: Sums
    """Sums with a leading axis of buckets. "n" is the weight of each."""
    totals: dict[str, Any] = field(default_factory=dict)
    """Summaries that need no range, such as the grid of a chart."""
    exact: dict[str, float] = field(default_factory=dict)
    """Values known from whole distributions. A bucket sum of the same name holds their influence."""
    squares: Sums | None = None
    """The sums that count cases, with each weight squared, under sampling weights."""
    clustered: bool = False
    distributions: Mapping[str | int, Distribution] = field(default_factory=dict)
    """Those behind the exact values."""
    by_period: "Tally | None" = None
    """The same sums with a bucket for each period, where those are too few for the ranges to rest on them alone."""

    def __add__(self, other: "Tally") -> "Tally":
        squares = None if self.squares is None else add(self.squares, other.squares)
        return replace(
            self, buckets=add(self.buckets, other.buckets), totals=add(self.totals, other.totals), squares=squares
        )

    @cached_property
    def _summed(self) -> Sums:
        return {name: sums.sum(axis=0) for name, sums in self.buckets.items()}

    @cached_property
    def total(self) -> Sums:
        return self._summed | {name: np.float64(value) for name, value in self.exact.items()}

    @cached_property
    def left_out(self) -> Sums:
        """The sums without each occupied bucket: the jackknife's replicates."""
        occupied = self.buckets["n"] > 0
        rest = {}
        for name, sums in self.buckets.items():
            by_class = sums.ndim > 1
            removed = sums[occupied] * (1 - TRACE) if by_class else sums[occupied]
            rest[name] = self._summed[name] - removed
        for name, value in self.exact.items():
            replicates = np.full(occupied.sum(), value)
            if name in rest:
                # To first order, a value moves as the mean of its cases' influence does.
                replicates += ratio(rest[name], rest["n"]) - self._summed[name] / self._summed["n"]
            rest[name] = replicates
        return rest

    @property
    def independent(self) -> bool:
        """Whether each unit of weight is one independent case."""
        return self.squares is None and not self.clustered

    @property
    def degrees(self) -> float:
        """The most degrees of freedom that its clusters allow."""
        return cluster_degrees(self.buckets["n"]) if self.clustered else math.inf

    @property
    def one_cluster(self) -> bool:
        """Then nothing shows how much clusters differ."""
        return self.clustered and int(np.count_nonzero(self.buckets["n"])) < 2

    def effective(self, size: Callable[[Sums], Any]) -> float:
        """A count of cases, discounted for unequal weights (Kish 1965, Survey Sampling)."""
        count = size(self.total)
        if self.squares is None:
            return float(count)
        return float(ratio(count * count, size(self.squares)))

    def shared_among(self, count: int) -> "Tally":
        """A one-bucket tally spread evenly over many, so that it adds to the totals and not to their spread."""
        return replace(
            self, buckets={name: np.repeat(sums / count, count, axis=0) for name, sums in self.buckets.items()}
        )

    def split(self, count: int) -> tuple["Tally", "Tally"]:
        """The tally by its `count` buckets, and that by cell. A sum that was not taken by cell is NaN there."""
        by_bucket, by_cell = {}, {}
        for name, sums in self.buckets.items():
            by_bucket[name] = sums[:count]
            by_cell[name] = sums[count:] if len(sums) > count else np.full((CELLS, *sums.shape[1:]), np.nan)
        return replace(self, buckets=by_bucket), replace(self, buckets=by_cell)

    def given(self, name: str) -> "Tally":
        """The same totals, less the spread that comes from a sum whose total was fixed in advance.

        The residual technique of Särndal, Swensson and Wretman (1989), Biometrika 76.
        """
        occupied = self.buckets["n"] > 0
        fixed = self.buckets[name][occupied]
        fixed = fixed - fixed.mean(axis=0)
        explained = np.linalg.pinv(fixed, rtol=COLLINEAR)
        buckets = {}
        for key, sums in self.buckets.items():
            buckets[key] = sums.copy()
            buckets[key][occupied] -= fixed @ (explained @ sums[occupied])
        return replace(self, buckets=buckets)

    def mapped(self, reshape: Callable[[Sums], Sums]) -> "Tally":
        """A tally of other sums, which `reshape` derives from these."""
        squares = None if self.squares is None else reshape(self.squares)
        return Tally(reshape(self.buckets), squares=squares, clustered=self.clustered)


@frozen
class _Sparse:
    shape: tuple[int, ...]
    places: Array
    values: Array

    @classmethod
    def of(cls, sums: Array) -> "_Sparse":
        places = np.flatnonzero(sums != 0)
        return cls(sums.shape, places.astype(np.int32), sums.take(places))

    def dense(self) -> Array:
        sums = np.zeros(self.shape)
        sums.put(self.places, self.values)
        return sums

    def __add__(self, other: "_Sparse") -> "_Sparse":
        return _Sparse.of(self.dense() + other.dense())


@frozen
class Packed:
    """A tally at rest. Of its sums by bucket and class it keeps those that occur, which in a group may be few."""

    rest: Tally
    by_class: dict[str, _Sparse]

    @classmethod
    def of(cls, tally: Tally, is_worthwhile: bool = True) -> "Packed":
        wide = {name: sums for name, sums in tally.buckets.items() if is_worthwhile and sums[0].size >= MANY_CLASSES}
        # Copies, since a column of a wide array would keep all of it.
        rest = {name: sums.copy() if wide else sums for name, sums in tally.buckets.items() if name not in wide}
        return cls(replace(tally, buckets=rest), {name: _Sparse.of(sums) for name, sums in wide.items()})

    def __add__(self, other: "Packed") -> "Packed":
        return Packed(self.rest + other.rest, add(self.by_class, other.by_class))

    def changed(self, **changes: Any) -> "Packed":
        return replace(self, rest=replace(self.rest, **changes))

    def unpacked(self) -> Tally:
        """A new one each time, if any sums were packed. So its replicates are not kept either."""
        wide = {name: sums.dense() for name, sums in self.by_class.items()}
        return replace(self.rest, buckets=self.rest.buckets | wide) if wide else self.rest
