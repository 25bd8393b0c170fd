"""What counts as one independent case, and which of those may be searched. The others confirm."""

from dataclasses import replace

import numpy as np
from scipy.special import ndtri

from reportgen.core.data.arrays import Array, bits, scramble, sorted_distinct, uniform
from reportgen.core.data.cases import Cases
from reportgen.core.data.frozen import frozen
from reportgen.core.data.timeline import even_starts
from reportgen.core.stats.contrasts import Coded

# More clusters than this share buckets, which costs the tests next to nothing. It is even, to part them in halves.
BUCKETS = 200
# Without cutoffs, the errors of one series are taken to go together within each of so many spans of time.
SPANS = 12


def _hashes(cases: Cases, spans: Array) -> Array | None:
    timeline = cases.timeline
    if cases.cluster is not None or timeline is None or timeline.series is None or not len(spans):
        return cases.cluster
    when = np.searchsorted(spans, timeline.time) if timeline.cutoff is None else timeline.cutoff
    return scramble(scramble(bits(when)) + timeline.series.astype(np.uint64))


@frozen
class Units:
    are_counts: bool
    share: float
    """Of the rows, those that may be searched, unless they come in clusters."""
    clusters: Array | None
    """The sample's, in rising order of their hashes."""
    spans: Array
    """Empty unless there are several series."""

    @classmethod
    def of(cls, sample: Cases, sampled_share: float, are_counts: bool) -> "Units":
        timeline, spans = sample.timeline, np.zeros(0)
        if timeline and timeline.series is not None and np.ptp(timeline.series):
            spans = np.append(even_starts(timeline.time, SPANS), np.inf)
        hashes = _hashes(sample, spans)
        return cls(are_counts, sampled_share / 2, None if hashes is None else sorted_distinct(hashes), spans)

    def buckets(self, cases: Cases) -> Coded | None:
        hashes = _hashes(cases, self.spans)
        if hashes is None or self.clusters is None:
            return None
        return Coded(np.searchsorted(self.clusters, hashes) % BUCKETS, min(len(self.clusters) + 1, BUCKETS))

    def parted(self, cases: Cases) -> tuple[Cases, Array]:
        """With the cases that may be searched. A row that counts several cases becomes one for each part."""
        assert cases.line is not None
        if buckets := self.buckets(cases):
            return cases, buckets.codes % 2 == 0
        if not self.are_counts:
            return cases, uniform(cases.line) < self.share
        # A binomial draw, by the normal approximation so that the same line always draws the same.
        counts, luck = cases.weights, ndtri(uniform(~cases.line)).clip(-9, 9)
        drawn = np.round(counts / 2 + np.sqrt(counts) / 2 * luck).clip(0, counts)
        weights = np.concatenate([drawn, counts - drawn])
        kept = np.flatnonzero(weights)
        return replace(cases.take(kept % len(cases)), weight=weights[kept]), kept < len(cases)
