"""All the subjects, in as few bytes as will do."""

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from reportgen.core.data.arrays import Array, bits
from reportgen.read.joining import release_memory

# Subjects are taken in stretches of time, whose arrays stay small. Each stretch also costs a look at all the ranks.
MOST_STRETCHES, SHORTEST_STRETCH = 40, 25_000


class Subjects(NamedTuple):
    time: Array
    event: Array
    """False where the follow-up was cut short."""
    risk: Array
    """The higher, the earlier. NaN where there is no answer, and every pair is then in the wrong order."""
    weight: Array
    """In a cohort without weights, a byte each."""

    def take(self, rows: Array | slice) -> "Subjects":
        return Subjects(self.time[rows], self.event[rows], self.risk[rows], self.weight[rows].astype(float))

    @property
    def turns(self) -> Array:
        """They rise with the time, which is never negative. An event comes before a censoring at the same time."""
        return np.asarray(bits(self.time) << np.uint64(1) | ~self.event)

    @property
    def stretches(self) -> list[slice]:
        """Of subjects that are in turn. Equal times stay together."""
        length = max(len(self.time) // MOST_STRETCHES, SHORTEST_STRETCH)
        starts = np.unique(np.searchsorted(self.time, self.time[::length]))
        return [slice(*ends) for ends in pairwise([*starts, len(self.time)])]


class Cohort:
    """The subjects of batches, which add up."""

    def __init__(self, *pieces: Subjects) -> None:
        self._pieces = pieces

    def __add__(self, other: "Cohort") -> "Cohort":
        return Cohort(*self._pieces, *other._pieces)

    @cached_property
    def in_turn(self) -> Subjects:
        """The pieces are given up for it, a column at a time."""
        columns, self._pieces = list(zip(*self._pieces, strict=True)), ()
        joined = [np.concatenate(columns.pop(0)) for _ in Subjects._fields]
        release_memory()
        order = np.argsort(Subjects(*joined).turns)
        return Subjects(*[joined.pop(0)[order] for _ in Subjects._fields])
