"""Blocks of cases that any run on the same cases finds again, so that a stored report can be compared in pairs.

Unlike buckets, they depend on the cases alone. Each case is hashed to a cell, and neighbouring cells are joined until
no block is small. The hash is salted with a digest of all the cases, which no report holds, so a report does not
tell which cases share a block.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from reportgen.core.analysis.compare.results import Replicates
from reportgen.core.analysis.measure.fingerprint import CHUNK_ROWS, Fingerprint, position_hashes, unit_hashes
from reportgen.core.data.arrays import ROUNDING, Array
from reportgen.core.data.cases import Cases
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import SMALLEST_REDACTED_GROUP
from reportgen.core.metrics.metric import Metric
from reportgen.core.stats.buckets import CELL_BITS, CELLS, Clusters
from reportgen.core.stats.tally import Tally

# Sums of fewer rows would come close to showing single cases. Larger blocks would be too few on small test sets.
FEWEST_BLOCK_ROWS = 5
# With fewer, the variance is so unsure that pairing may lose more than it gains.
FEWEST_BLOCKS = 4
# Of the largest shift. Rounding then adds under a millionth to the variance of a metric.
DIGITS = 4


@frozen
class CellAssignment:
    salt: int
    first_positions: Mapping[int, int] | None
    """Where each batch begins, if cases are known only by their position."""

    @classmethod
    def of(cls, fingerprint: Fingerprint) -> "CellAssignment":
        return cls(fingerprint.digest("salt"), None if fingerprint.has_units else fingerprint.first_positions)

    def cells_of(self, hashes: Array) -> Array:
        """Multiply-shift hashing (Dietzfelbinger and others 1997, Journal of Algorithms 25)."""
        return (hashes * np.uint64(self.salt | 1)) >> np.uint64(64 - CELL_BITS)

    def assign(self, cases: Cases) -> Cases:
        units, cell = unit_hashes(cases), np.empty(len(cases), np.uint8)
        for first in range(0, len(cases), CHUNK_ROWS):
            part = cell[first : first + CHUNK_ROWS]
            if self.first_positions is not None:
                # Spark may cut other batches in each pass. The cells then stay fair, which only widens a range.
                position = self.first_positions.get(cases.start, cases.start) + first
                part[:] = self.cells_of(position_hashes(position, len(part)))
            elif units is not None:
                part[:] = self.cells_of(units[first : first + CHUNK_ROWS])
        return replace(cases, cell=cell)

    def clusters_in_cells(self, clusters: Clusters) -> Array:
        return np.bincount(self.cells_of(clusters.smallest).astype(np.intp), minlength=CELLS)


@frozen
class Cells:
    """One model's tally by cell."""

    key: str
    """Equal for two runs whose cases fall in the same cells."""
    tally: Tally
    rows: Array
    units: Array
    """The clusters in each cell, or without clusters its rows."""

    def layout(self, telling_share: float, redact: bool) -> tuple[int, ...] | None:
        """The number of cells in each block. None if there are too few cases to store blocks of them.

        A redacted block is as large as a redacted group, counting only clusters, and only cases outside the
        commonest class.
        """
        # With only a few cases outside the commonest class, the key would tell which they are, by trying them all.
        if round(self.rows.sum() * telling_share) < SMALLEST_REDACTED_GROUP:
            return None
        enough_rows, enough_units = FEWEST_BLOCK_ROWS, 1
        if redact:
            enough_rows, enough_units = math.ceil(SMALLEST_REDACTED_GROUP / telling_share), SMALLEST_REDACTED_GROUP
        sizes, first = [], 0
        for end in range(1, CELLS + 1):
            if self.rows[first:end].sum() >= enough_rows and self.units[first:end].sum() >= enough_units:
                sizes.append(end - first)
                first = end
        if len(sizes) < FEWEST_BLOCKS:
            return None
        sizes[-1] += CELLS - first
        return tuple(sizes)

    def replicates(self, metrics: Sequence[Metric], layout: tuple[int, ...]) -> Replicates:
        firsts = np.cumsum([0, *layout[:-1]])
        joined = {name: np.add.reduceat(sums, firsts, axis=0) for name, sums in self.tally.buckets.items()}
        blocks = replace(self.tally, buckets=joined)
        shifts = {}
        for metric in metrics:
            shift = metric.formula(blocks.left_out) - metric.formula(blocks.total)
            if len(shift) == len(layout) and np.isfinite(shift).all():
                shifts[metric.key] = _rounded(shift)
        return Replicates(self.key, layout, shifts)


def resolution(shifts: Sequence[float] | Array) -> float:
    """The step to which these shifts were rounded."""
    largest = max(float(np.abs(shifts).max()), ROUNDING)
    return max(10.0 ** (math.floor(math.log10(largest)) + 1 - DIGITS), ROUNDING)


def _rounded(shifts: Array) -> tuple[float, ...]:
    decimals = -round(math.log10(resolution(shifts)))
    # Adding zero turns -0.0 into 0.0.
    return tuple(round(shift, decimals) + 0.0 for shift in shifts.tolist())
