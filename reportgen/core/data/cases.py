"""A batch of validated cases: what the loader hands to the core."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import field, replace
from functools import partial
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np

from reportgen.core.data.answers import Answers
from reportgen.core.data.arrays import Array
from reportgen.core.data.frozen import frozen
from reportgen.core.data.private import Private
from reportgen.core.data.timeline import Timeline

T = TypeVar("T")
# Past this, a column more likely holds ids or free text, and a tally for each class would not fit in memory.
MOST_CLASSES = 25_000


def _take(array: Array | None, rows: Any) -> Array | None:
    if array is not None and array.ndim > 1 and array.flags.f_contiguous and getattr(rows, "dtype", None) == np.intp:
        # Column by column is several times faster here.
        return np.asarray(array.T.take(rows, axis=1).T)
    return None if array is None else array[rows]


@frozen
class Output:
    """What one model said. Classes are indexes; in a binary task 1 is the positive class."""

    pred: Array | None = None
    score: Array | None = None
    unanswered: Array | None = None
    """The cases for which a mistake stands in, if there are any."""
    bounds: Array | None = None
    """The ends of its intervals and its quantiles, a column each. NaN where one is missing."""
    own: Array | None = None
    """What only one task knows of each answer, such as its several tries."""

    def take(self, rows: Any) -> "Output":
        parts = (self.pred, self.score, self.unanswered, self.bounds, self.own)
        return Output(*(_take(array, rows) for array in parts))


class Identity(NamedTuple):
    """What the input says of a case, where it does."""

    id: Private[str | None] = None
    line: Private[int | None] = None
    shown: Private[tuple[str, ...]] = ()
    """Its cells in the columns that the user asked to see."""


class Provenance(Protocol):
    def identify(self, case: int) -> Identity: ...


@frozen
class Cases:
    truth: Array
    """All 0 where a task has none."""
    outputs: tuple[Output, ...]
    weight: Array | None = None
    cluster: Array | None = None
    """A 64-bit hash of each row's cluster."""
    groups: tuple[Array, ...] = ()
    """For each segment column, the index of each row's group."""
    id_hashes: Array | None = None
    start: int = 0
    """Distinguishes the batches of one input, so that each draws other buckets."""
    bucket: Array | None = None
    """Each row's jackknife group."""
    provenance: Provenance | None = None
    cell: Array | None = None
    """Each row's cell, from which the blocks of a stored report are made."""
    timeline: Timeline | None = None
    block: Array | None = None
    """Each row's block of time, where errors linger."""
    parts: Mapping[str, Array] = field(default_factory=dict)
    """As `groups`, for the divisions that the input itself makes: "fold", "period" and "horizon"."""
    named: Mapping[str, Array] = field(default_factory=dict)
    """What only one task knows of each case."""
    line: Array | None = None
    """Each row's place in the input. Only the scan's cases have this and `spare`."""
    spare: Mapping[str, Array] = field(default_factory=dict)
    """For each spare column, each row's level."""
    answers: Answers = field(default_factory=Answers)
    """Handles the truth and the predictions."""
    used: Mapping[str, Array] = field(default_factory=dict)
    """By measure, the time, money or tokens that each case took: a column a try. NaN is unknown, and inf no try."""

    def __len__(self) -> int:
        return len(self.truth)

    @property
    def total_weight(self) -> float:
        return float(len(self) if self.weight is None else self.weight.sum())

    @property
    def weights(self) -> Array:
        return np.ones(len(self)) if self.weight is None else self.weight

    def identify(self, case: int) -> Identity:
        return self.provenance.identify(case) if self.provenance else Identity()

    def take(self, rows: Any) -> "Cases":
        return replace(
            self,
            truth=self.truth[rows],
            outputs=tuple(output.take(rows) for output in self.outputs),
            weight=_take(self.weight, rows),
            cluster=_take(self.cluster, rows),
            groups=tuple(group[rows] for group in self.groups),
            bucket=_take(self.bucket, rows),
            cell=_take(self.cell, rows),
            block=_take(self.block, rows),
            timeline=self.timeline and self.timeline.take(rows),
            parts={name: codes[rows] for name, codes in self.parts.items()},
            named={name: values[rows] for name, values in self.named.items()},
            used={name: values[rows] for name, values in self.used.items()},
            line=_take(self.line, rows),
            spare={name: levels[rows] for name, levels in self.spare.items()},
            id_hashes=None,
            provenance=None,
        )

    def chunks(self, size: int) -> Iterator["Cases"]:
        return (self.take(slice(first, first + size)) for first in range(0, len(self), size))

    def split(self, column: int | str) -> Iterator[tuple[int, "Cases"]]:
        """The cases of each group of one segment column, or of each part of a division."""
        codes = self.parts[column] if isinstance(column, str) else self.groups[column]
        order = np.argsort(codes, kind="stable")
        sizes = np.bincount(codes)
        ungrouped = replace(
            self, groups=(), parts={}, cluster=None, cell=None, timeline=self.timeline and self.timeline.of_groups
        )
        for group, end in enumerate(np.cumsum(sizes)):
            if sizes[group]:
                yield group, ungrouped.take(order[end - sizes[group] : end])


class Source(Protocol):
    """Cases that can be visited more than once: in memory, in a large file or on a cluster."""

    @property
    def sample(self) -> Cases | None:
        """Representative rows when the cases come in several batches, else None."""

    def map_reduce(self, summarise: Callable[[Cases], T]) -> T:
        """Summarise each batch and add the summaries."""


@frozen
class InMemory:
    cases: Cases
    sample: None = None

    def map_reduce(self, summarise: Callable[[Cases], T]) -> T:
        return summarise(self.cases)


def _summarise_mapped(cases: Cases, change: Callable[[Cases], Cases], summarise: Callable[[Cases], T]) -> T:
    return summarise(change(cases))


@frozen
class Mapped:
    """Another source, with one change made to each batch."""

    source: Source
    change: Callable[[Cases], Cases]

    @property
    def sample(self) -> Cases | None:
        return None if self.source.sample is None else self.change(self.source.sample)

    def map_reduce(self, summarise: Callable[[Cases], T]) -> T:
        return self.source.map_reduce(partial(_summarise_mapped, change=self.change, summarise=summarise))


def mapped(source: Source, change: Callable[[Cases], Cases]) -> Source:
    """Cases in memory are changed once, and not for each pass."""
    return Mapped(source, change) if source.sample is not None else InMemory(source.map_reduce(change))


def representative(source: Source) -> Cases:
    """All the cases if they are in memory, and otherwise a sample."""
    return source.map_reduce(lambda cases: cases) if source.sample is None else source.sample


def add(left: Any, right: Any) -> Any:
    """Add two summaries: mappings key by key, anything else with `+`."""
    if not isinstance(left, dict):
        return left + right
    total = dict(left)
    for key, value in right.items():
        total[key] = add(total[key], value) if key in total else value
    return total
