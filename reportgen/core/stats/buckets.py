"""Assigns cases to buckets: the groups of a delete-a-group jackknife, from which every range comes.

Kott (2001), "The delete-a-group jackknife", Journal of Official Statistics 17.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen.core.data.arrays import Array, scramble, sorted_distinct
from reportgen.core.data.cases import Cases
from reportgen.core.data.frozen import frozen

# With this many, the variance is known to within about 5%, and a row of sums still fits the processor's cache.
MOST_BUCKETS = 1000
# Rows with count weights are repeated up to this many values, which is 32 MB for each array.
MOST_REPEATED_VALUES = 4_000_000
# Past this many clusters their number is estimated, to within about 0.1%.
CLUSTERS_COUNTED_EXACTLY = 1 << 20
# A stored report has at most one block for each of these cells: see compare/blocks.py. With 64, it finds nearly all
# the falls that a thousand buckets do, and its replicates take a few kilobytes.
CELL_BITS = 6
CELLS = 1 << CELL_BITS


@frozen
class Clusters:
    """The smallest cluster hashes: all of them up to a limit, and past it enough to estimate their number.

    Bar-Yossef and others (2002), "Counting distinct elements in a data stream".
    """

    smallest: Array

    @classmethod
    def of(cls, hashes: Array) -> "Clusters":
        return cls(sorted_distinct(hashes)[:CLUSTERS_COUNTED_EXACTLY])

    def __add__(self, other: "Clusters") -> "Clusters":
        return Clusters.of(np.concatenate([self.smallest, other.smallest]))

    @property
    def count(self) -> int:
        kept = len(self.smallest)
        if kept < CLUSTERS_COUNTED_EXACTLY:
            return kept
        return round((kept - 1) * 2.0**64 / float(self.smallest[-1]))


@frozen
class BucketAssignment:
    """Each independent unit goes to one bucket: a row, a cluster, or one of the cases that a row counts."""

    buckets: int
    seed: int
    clusters: Clusters | None
    counts: bool
    """Whether weights are counts of identical cases."""
    single_batch: bool

    def assign(self, cases: Cases) -> Iterator[Cases]:
        """The cases with their buckets. A part without buckets is to be shared evenly among all of them."""
        if self.clusters is not None:
            yield replace(cases, bucket=self._by_cluster(cases, self.clusters))
        elif self.counts:
            yield from self._by_count(cases)
        else:
            yield self._by_row(cases)

    def _by_row(self, cases: Cases) -> Cases:
        random = np.random.default_rng([self.seed, cases.start])
        if self.single_batch and len(cases) <= self.buckets:
            return replace(cases, bucket=random.permutation(len(cases)))
        return replace(cases, bucket=random.integers(self.buckets, size=len(cases), dtype=np.int16))

    def _by_cluster(self, cases: Cases, clusters: Clusters) -> Array:
        assert cases.cluster is not None
        if clusters.count <= self.buckets:
            return np.searchsorted(clusters.smallest, cases.cluster)
        return (scramble(cases.cluster + np.uint64(self.seed)) % np.uint64(self.buckets)).astype(np.int16)

    def _by_count(self, cases: Cases) -> Iterator[Cases]:
        counts = cases.weights
        values_per_row = max((output.score[0].size for output in cases.outputs if output.score is not None), default=1)
        most_rows = MOST_REPEATED_VALUES // values_per_row
        pieces = counts
        if counts.sum() > most_rows:
            pieces = np.minimum(counts, max(1, most_rows // len(cases)))
        pieces = pieces.astype(np.intp)
        # A row too heavy to repeat is cut into fewer pieces, sized so that their squares still add up to its count.
        piece_weight = np.sqrt(counts / pieces)
        rows = np.repeat(np.arange(len(cases)), pieces)
        yield self._by_row(replace(cases.take(rows), weight=piece_weight[rows]))
        if (pieces < counts).any():
            yield replace(cases, weight=counts - pieces * piece_weight)
