"""Weight against value: the one table behind ranks, quantiles, curves and thresholds."""

import numpy as np

from reportgen.core.data.arrays import ROUNDING, TINY, Array
from reportgen.core.data.frozen import frozen

# An axis leaves out what lies more than WILD_REACH times the width of the middle 80% of the values beyond it.
MIDDLE, WILD_REACH = np.array([0.1, 0.9]), 3
# The room at each end of an axis: a share of its length, or of the value if there is only one.
AXIS_PADDING, LONE_VALUE_PADDING = 0.04, 0.05
# Ticks on a shorter axis, relative to its values, could not be told apart.
LEAST_PADDING = 1e-9
# To look values up in an even grid is several times faster than to search for them, if few of its cells hold a cut.
GRID_CELLS, CELLS_A_CUT = 1 << 14, 16


def _run_starts(ordered: Array) -> Array:
    is_new = np.ones(len(ordered), bool)
    np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
    return np.flatnonzero(is_new)


def _with_gaps(edges: Array) -> Array:
    """Cuts that give each of these ascending edges a bin of its own, and one bin to each gap between them."""
    cuts = np.append(np.nextafter(edges[:1], -np.inf), np.column_stack([edges, np.nextafter(edges, np.inf)]))
    return cuts[_run_starts(cuts)]


def bin_of(cuts: Array, values: Array) -> Array:
    """The index of the last cut at or below each value; the first bin also takes what lies below it."""
    inner = cuts[1:]
    is_worth_a_grid = len(values) >= GRID_CELLS and 1 < len(inner) <= GRID_CELLS // CELLS_A_CUT
    span = float(inner[-1]) - float(inner[0]) if is_worth_a_grid else 0
    if values.dtype != float or not TINY < span < np.inf:
        return np.searchsorted(inner, values, side="right")

    def cell_of(numbers: Array) -> Array:
        with np.errstate(over="ignore"):
            places = (numbers - inner[0]) * (GRID_CELLS / span)
        # As in a search, NaN comes after every number.
        return np.asarray(np.fmin(np.maximum(places, 0, out=places), GRID_CELLS, out=places), np.intp)

    # A larger number never gets an earlier cell. So in a cell without a cut, all values share a bin.
    cuts_in_cell = np.bincount(cell_of(inner), minlength=GRID_CELLS + 1)
    bins = np.where(cuts_in_cell, -1, np.cumsum(cuts_in_cell)).take(cell_of(values))
    beside_a_cut = np.flatnonzero(bins < 0)
    bins[beside_a_cut] = np.searchsorted(inner, values[beside_a_cut], side="right")
    return np.asarray(bins)


def _weight_by_bin(cuts: Array, values: Array, weight: Array | None) -> Array:
    if weight is None:
        # Sorting the values and looking up the cuts is several times faster than the reverse.
        ends = np.searchsorted(np.sort(values), cuts[1:])
        return np.diff(ends, prepend=0, append=len(values))
    order = np.argsort(values)
    return np.bincount(bin_of(cuts, values[order]), weight[order], len(cuts))


def _quantile(values: Array, running_weight: Array, share: float | Array) -> Array:
    wanted = np.multiply(share, running_weight[-1])
    slack = running_weight[-1] * ROUNDING
    below = np.searchsorted(running_weight[:-1], wanted - slack)
    above = np.searchsorted(running_weight[:-1], wanted + slack)
    return np.asarray((values[below] + values[above]) / 2)


@frozen
class Distribution:
    values: Array
    """Distinct and ascending."""
    weights: Array
    """One row; or two, for the negative and the positive cases."""

    @classmethod
    def of(
        cls, values: Array, weight: Array | None, positive: Array | None = None, edges: Array | None = None
    ) -> "Distribution":
        """Exact without `edges`. With them, values between two edges are lumped just above the lower one."""
        if edges is None and weight is None:
            return cls._counted(values, positive)
        cuts = np.unique(values) if edges is None else _with_gaps(edges)
        if weight is None and positive is not None:
            # Counts subtract exactly, which saves picking out the many negatives.
            everyone, positives = (_weight_by_bin(cuts, part, None) for part in (values, values.compress(positive)))
            return cls(cuts, np.array([everyone - positives, positives], float))._occupied()
        sides: list[Array | slice] = [slice(None)] if positive is None else [~positive, positive]
        weights = np.empty((len(sides), len(cuts)))
        for row, side in zip(weights, sides, strict=True):
            row[:] = _weight_by_bin(cuts, values[side], None if weight is None else weight[side])
        return cls(cuts, weights)._occupied()

    @classmethod
    def _counted(cls, values: Array, positive: Array | None) -> "Distribution":
        ordered = np.sort(values)
        starts = _run_starts(ordered)
        distinct, counts = ordered[starts], np.diff(starts, append=len(values))
        if positive is None:
            return cls(distinct, counts[None].astype(float))
        positives = np.bincount(np.searchsorted(distinct, np.sort(values.compress(positive))), minlength=len(distinct))
        return cls(distinct, np.array([counts - positives, positives], float))

    def _occupied(self) -> "Distribution":
        used = np.flatnonzero(self.weights.any(axis=0))
        return self if len(used) == len(self.values) else Distribution(self.values[used], self.weights.take(used, 1))

    def __add__(self, other: "Distribution") -> "Distribution":
        values = np.union1d(self.values, other.values)
        weights = np.zeros((len(self.weights), len(values)))
        for part in (self, other):
            weights[:, np.searchsorted(values, part.values)] += part.weights
        return Distribution(values, weights)

    @property
    def combined(self) -> Array:
        """The weight at each value, whatever its side."""
        if len(self.weights) == 1:
            return np.asarray(self.weights[0])
        return np.asarray(self.weights[0] + self.weights[1])

    def quantile(self, share: float | Array) -> Array:
        """Equal to the quantile of repeated rows, averaging where the share falls exactly between two values."""
        return _quantile(self.values, np.cumsum(self.combined), share)

    def median_distance(self, centre: float) -> float:
        distances = np.abs(self.values - centre)
        # They fall and then rise, and a stable sort only has to merge the two runs.
        order = np.argsort(distances, kind="stable")
        return float(_quantile(distances[order], np.cumsum(self.combined[order]), 0.5))

    def edges(self, count: int, sides: slice = slice(None)) -> Array:
        """Each side's quantiles, closer together in the tails, where the rare cases of the other side lie."""
        shares = (1 - np.cos(np.linspace(0, np.pi, count))) / 2
        picked = [self.values[:1]]
        for side in self.weights[sides]:
            present = np.flatnonzero(side != 0)
            if len(present) > count:
                running = np.cumsum(side[present])
                present = present[np.searchsorted(running[:-1], shares * running[-1])]
            picked.append(self.values[present])
        return np.unique(np.concatenate(picked))

    def binned(self, cuts: Array) -> "Distribution":
        """Lump each value at the cut at or below it."""
        starts = np.append(0, np.searchsorted(self.values, cuts[1:]))
        filled = np.diff(starts, append=len(self.values)) > 0
        weights = np.zeros((len(self.weights), len(cuts)))
        weights[:, filled] = np.add.reduceat(self.weights, starts[filled], axis=1)
        return Distribution(cuts, weights)

    def coarse(self, count: int) -> "Distribution":
        """A small table in which the weight at or above each remaining value is still exact."""
        return self.binned(self.edges(count))._occupied()

    def pooled(self, least: float) -> "Distribution":
        """Merge neighbouring values, from the top, until each holds at least this much weight."""
        if not least:
            return self
        cuts, held = [], 0.0
        for value, weight in zip(self.values[::-1], self.combined[::-1], strict=True):
            held += weight
            if held >= least:
                cuts.append(value)
                held = 0.0
        # The lowest pool also takes whatever is left below it.
        return self.binned(np.array([self.values[0], *cuts[-2::-1]]))


def span_of(table: Distribution) -> tuple[float, float]:
    """A range for an axis that leaves out wild values, and is never empty."""
    low, high = table.quantile(MIDDLE)
    reach = WILD_REACH * (high - low) if high > low else np.inf
    near = table.values[(table.values >= low - reach) & (table.values <= high + reach)]
    low, high = float(near[0]), float(near[-1])
    if high > low:
        padding = max(AXIS_PADDING * (high - low), LEAST_PADDING * abs(high))
    else:
        padding = LONE_VALUE_PADDING * abs(high) or 1.0
    return low - padding, high + padding
