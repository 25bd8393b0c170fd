"""Blocks of time as the jackknife's groups, for errors that linger.

Künsch (1989), "The jackknife and the bootstrap for general stationary observations", Annals of Statistics 17.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import Cases
from reportgen.core.data.frozen import frozen
from reportgen.core.data.timeline import FEWEST_BLOCKS, Timeline, even_starts
from reportgen.core.evaluation import Dependence, TimeAxis
from reportgen.core.metrics.metric import Metric
from reportgen.core.stats.autocorrelation import Autocorrelation, autocorrelation
from reportgen.core.stats.intervals import spread_of
from reportgen.core.stats.tally import Tally

# Time is first cut into this many slots, which is enough to know their correlation to within about 0.07.
MOST_SLOTS = 200
# More blocks gain little, and are less surely independent.
MOST_BLOCKS = 30
# A block is about this many times as long as errors persist, so that its neighbours hardly resemble it.
BLOCK_LENGTH = 8
# Groups that each have cases in this share of the blocks run through the whole time. A month does not.
THROUGHOUT = 0.8


@frozen
class TimeBlocks:
    axis: TimeAxis
    starts: Array
    """Where each block after the first begins."""
    columns: frozenset[int | str | None] = frozenset([None])
    """The slices whose ranges rest on these blocks. None stands for all the cases."""

    @property
    def count(self) -> int:
        return len(self.starts) + 1

    def of(self, cases: Cases) -> Array:
        """Cases without a time are dealt out evenly."""
        values = getattr(cases.timeline, self.axis)
        blocks = np.searchsorted(self.starts, values, "right").astype(np.int16)
        unknown = np.flatnonzero(np.isnan(values))
        blocks[unknown] = unknown % self.count
        return np.asarray(blocks)


def slots(timeline: Timeline, most: int) -> TimeBlocks | None:
    """None if nothing divides the cases into enough of them.

    The forecasts of one cutoff share their errors. With few cutoffs, only other series give new evidence.
    """
    axes: tuple[TimeAxis, ...] = ("time", "series") if timeline.cutoff is None else ("cutoff", "series", "time")
    for axis in axes:
        values = getattr(timeline, axis)
        if values is not None:
            found = TimeBlocks(axis, even_starts(values, min(most, MOST_SLOTS)))
            if found.count >= FEWEST_BLOCKS:
                return found
    return None


@frozen
class Trial:
    """One metric of one model, tallied both ways."""

    metric: Metric
    by_slot: Tally
    otherwise: Tally

    def autocorrelation(self) -> Autocorrelation:
        formula, weights = self.metric.formula, self.by_slot.buckets["n"]
        value = float(formula(self.by_slot.total))
        if not math.isfinite(value):
            return Autocorrelation(False, 1.0)
        replicates = np.asarray(formula(self.by_slot.left_out), float)
        return autocorrelation(value, replicates, weights[weights > 0], spread_of(formula, self.otherwise))

    def design_effect(self, firsts: Array) -> float:
        """Of the blocks that begin with these slots."""
        joined = {name: np.add.reduceat(sums, firsts, axis=0) for name, sums in self.by_slot.buckets.items()}
        by_block = spread_of(self.metric.formula, replace(self.by_slot, buckets=joined)).variance
        otherwise = spread_of(self.metric.formula, self.otherwise).variance
        return by_block / otherwise if otherwise else 1.0


def _runs_throughout(codes: Array, blocks: Array, count: int) -> bool:
    cells = np.bincount(codes.astype(np.intp) * count + blocks, minlength=(int(codes.max()) + 1) * count)
    cells = cells.reshape(-1, count)
    return bool(np.average((cells > 0).mean(axis=1), weights=cells.sum(axis=1)) >= THROUGHOUT)


def _with_columns(blocks: TimeBlocks, sample: Cases) -> TimeBlocks:
    codes = blocks.of(sample)
    divisions: list[tuple[int | str, Array]] = [*enumerate(sample.groups), *sample.parts.items()]
    columns = [name for name, groups in divisions if _runs_throughout(groups, codes, blocks.count)]
    return replace(blocks, columns=frozenset([None, *columns]))


def few_values(values: Array) -> list[float] | None:
    """The different ones, unless they are enough for blocks."""
    found: list[float] = []
    left = values[~np.isnan(values)]
    while len(left) and len(found) < FEWEST_BLOCKS - 1:
        found.append(float(left[0]))
        left = left[left != left[0]]
    return None if len(left) else found


def few_periods(sample: Cases) -> TimeBlocks | None:
    """The cutoffs of a forecast that has only two or three. No test could show that its series do not move together."""
    timeline = sample.timeline
    if timeline is None or timeline.series is None:
        return None
    axis: TimeAxis = "time" if timeline.cutoff is None else "cutoff"
    origins = few_values(getattr(timeline, axis))
    return _with_columns(TimeBlocks(axis, np.sort(origins)[1:]), sample) if origins and len(origins) > 1 else None


def choose(fine: TimeBlocks, trials: Sequence[Trial], sample: Cases) -> tuple[TimeBlocks, Dependence] | None:
    """None if the cases show no dependence in time, or their clusters already allow for more."""
    found = [trial.autocorrelation() for trial in trials]
    if not any(each.is_evident for each in found):
        return None
    persistence, count = 1.0, fine.count
    if fine.axis != "series":
        persistence = max(each.persistence for each in found if each.is_evident)
        count = int(fine.count / (1 + BLOCK_LENGTH * (persistence - 1)))
        count = min(max(count, FEWEST_BLOCKS), MOST_BLOCKS)
    firsts = np.arange(count) * fine.count // count
    design_effect = max(trial.design_effect(firsts) for trial in trials)
    if design_effect <= 1:
        return None
    blocks = _with_columns(TimeBlocks(fine.axis, fine.starts[firsts[1:] - 1]), sample)
    stretches = fine.count / persistence if persistence > 1 else math.inf
    return blocks, Dependence(fine.axis, count, design_effect, stretches)
