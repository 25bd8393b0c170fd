"""The second pass: each slice's sums by bucket."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from reportgen.core.analysis.compare.blocks import CellAssignment
from reportgen.core.analysis.examples import Candidates
from reportgen.core.analysis.measure.slices import THREADED_ROWS, Slice, SliceTasks, slices_of
from reportgen.core.analysis.measure.time_blocks import TimeBlocks
from reportgen.core.data.cases import Cases, add
from reportgen.core.data.frozen import frozen
from reportgen.core.data.threads import threaded
from reportgen.core.stats.buckets import CELLS, BucketAssignment
from reportgen.core.stats.tally import Buckets, Packed
from reportgen.core.task import Plan

# There can be hundreds of segments, so each has a fifth of the buckets, but enough to know its variance.
SEGMENT_BUCKET_DIVISOR, FEWEST_SEGMENT_BUCKETS = 5, 40
# Tallying this many rows at a time keeps the temporary arrays in the processor's cache.
CHUNK_ROWS = 1 << 17


@frozen
class Tallied:
    """What the second pass learns."""

    tallies: dict[Slice, Packed]
    examples: Candidates

    def __add__(self, other: "Tallied") -> "Tallied":
        return Tallied(add(self.tallies, other.tallies), self.examples + other.examples)


@frozen
class SecondPass:
    tasks: SliceTasks
    plans: Mapping[Slice, Plan]
    assignment: BucketAssignment
    cells: CellAssignment | None = None
    chosen_primary: bool = False
    wants_examples: bool = False
    blocks: TimeBlocks | None = None

    def is_clustered(self, key: Slice) -> bool:
        return self.assignment.clusters is not None or self._is_by_block(key)

    def _is_by_block(self, key: Slice) -> bool:
        return self.blocks is not None and key.column in self.blocks.columns

    def __call__(self, batch: Cases) -> Tallied:
        found: dict[Slice, Packed] = {}
        for key, part in threaded(self._tally, self._chunks(batch), len(batch) > THREADED_ROWS):
            found[key] = found[key] + part if key in found else part
        # A mistake that only stands in for a missing answer is no example.
        if not self.wants_examples or batch.outputs[0].unanswered is not None:
            return Tallied(found, Candidates())
        return Tallied(found, Candidates.of(batch, self.tasks[Slice(0)], self.plans[Slice(0)]))

    def _chunks(self, batch: Cases) -> Iterator[tuple[Slice, Cases]]:
        if not len(batch):
            return
        size = CHUNK_ROWS
        if len(batch) > THREADED_ROWS:
            size = min(size, len(batch) // 2 + 1)
        if self.cells:
            batch = self.cells.assign(batch)
        if self.blocks:
            batch = replace(batch, block=self.blocks.of(batch))
        for assigned in self.assignment.assign(batch):
            for key, members in slices_of(assigned):
                cases = replace(members, bucket=members.block) if self._is_by_block(key) else members
                for chunk in cases.chunks(size):
                    yield key, chunk

    def _bucket_count(self, key: Slice) -> int:
        if key.column is None:
            return self.assignment.buckets
        return max(FEWEST_SEGMENT_BUCKETS, self.assignment.buckets // SEGMENT_BUCKET_DIVISOR)

    def _buckets(self, key: Slice, cases: Cases) -> Buckets:
        clustered = self.is_clustered(key)
        if cases.bucket is None:
            return Buckets(np.zeros(len(cases), np.intp), cases.weight, 1)
        count = self._bucket_count(key)
        index = cases.bucket if key.column is None else cases.bucket % count
        sampled = cases.weight is not None and not self.assignment.counts
        cell = cases.cell.astype(np.intp) if key == Slice(0) and cases.cell is not None else None
        return Buckets(index.astype(np.intp), cases.weight, count, sampled, clustered, cell, self.chosen_primary)

    def _tally(self, job: tuple[Slice, Cases]) -> tuple[Slice, Packed]:
        key, cases = job
        task, output, plan = self.tasks[key], cases.outputs[key.model], self.plans[key]
        buckets = self._buckets(key, cases)
        tally = task.tally(cases, output, plan, buckets)
        unanswered = output.unanswered
        tally.buckets["unanswered"] = buckets.zeros() if unanswered is None else buckets.sum(unanswered)
        if cases.bucket is None:
            tally = tally.shared_among(self._bucket_count(key))
        if buckets.cell is not None and cases.weight is not None:
            tally.totals["rows_by_cell"] = np.bincount(buckets.cell, minlength=CELLS)
        if key.model and key.column is None:
            ours, theirs = self.tasks[Slice(0)].case_loss(cases, cases.outputs[0]), task.case_loss(cases, output)
            if ours is not None and theirs is not None:
                fixed, broken = cases.weights @ (ours < theirs), cases.weights @ (ours > theirs)
                tally.totals["changes"] = np.array([fixed, broken])
        return key, Packed.of(tally, is_worthwhile=key != Slice(0))
