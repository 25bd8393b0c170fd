"""Spare columns, read in the same pass as the others but kept apart, so that they change nothing else."""

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from reportgen.core.data.arrays import Array, cache_sized, uniform
from reportgen.core.data.frozen import frozen
from reportgen.read.columns import Rows, line_numbers
from reportgen.read.joining import concatenated
from reportgen.read.table import Progress, Table, Wanted

T = TypeVar("T")
# A quarter of a gigabyte of numbers. Past it only a sample is kept, and a column is read again if it is needed.
MOST_CELLS = 32_000_000
# Half of a sample is searched, in which a slice of one case in a thousand still has 20 rows.
SAMPLE_ROWS = 40_000


def is_drawn(lines: Array | range, share: float) -> Array:
    """A smaller share draws some of the rows that a larger one does."""
    return np.concatenate([uniform(part) < share for part in cache_sized(line_numbers(lines))])


def places_of(lines: Array | range, wanted: Array) -> Array:
    """Where each wanted line stands among these, or -1."""
    if isinstance(lines, range):
        return np.where((wanted >= lines.start) & (wanted < lines.stop), wanted - lines.start, -1)
    order = np.argsort(lines, kind="stable")
    places = order[np.searchsorted(lines, wanted, sorter=order).clip(max=len(lines) - 1)]
    return np.where(lines[places] == wanted, places, -1)


def _cells_a_row(rows: Rows) -> float:
    """A long text counts as several."""
    size = sum(column.values.nbytes for column in rows.values())
    return max(float(size) / np.dtype(float).itemsize / max(rows.count, 1), len(rows), 1)


@frozen
class Aside:
    """Those of batches add up."""

    pieces: tuple[Rows, ...] = ()
    share: float = 1.0
    """Of the rows that were drawn."""

    @property
    def count(self) -> int:
        return sum(piece.count for piece in self.pieces)

    def _drawn(self, share: float) -> "Aside":
        if share >= self.share:
            return self
        return Aside(tuple(piece.take(np.flatnonzero(is_drawn(piece.lines, share))) for piece in self.pieces), share)

    def without(self, names: Collection[str]) -> "Aside":
        return Aside(
            tuple(piece.only(name for name in piece if name not in names) for piece in self.pieces), self.share
        )

    def sampled(self) -> "Aside":
        return self._drawn(self.share * SAMPLE_ROWS / max(self.count, 1))

    def __add__(self, other: "Aside") -> "Aside":
        share = min(self.share, other.share)
        both = Aside(self._drawn(share).pieces + other._drawn(share).pieces, share)
        most = 2 * SAMPLE_ROWS if share < 1 else MOST_CELLS / _cells_a_row(both.pieces[0])
        return both.sampled() if both.count > most else both

    def rows(self, names: Sequence[str]) -> Rows:
        return concatenated([piece.only(names) for piece in self.pieces])


class WithAside(Table):
    """Gives what is asked of another table, and keeps the spare columns of its last reading as `aside`."""

    def __init__(self, table: Table, spare: Sequence[str], numeric: Collection[str]) -> None:
        self.table, self.spare, self.numeric, self.aside = table, spare, numeric, Aside()
        self.name, self.head, self.rows_known = table.name, table.head, table.rows_known
        self.is_remote, self.is_shuffled, self.labelled = table.is_remote, table.is_shuffled, table.labelled
        self.in_memory = table.in_memory

    def _wider(self, wanted: Wanted) -> tuple[Wanted, Callable[[Rows], tuple[Rows, Aside]]]:
        """With a function that parts a batch. It is sent to other machines, so it holds nothing of the table."""
        spare, added = self.spare, {name for name in self.spare if name not in wanted.names}
        labelled = [name for name in self.table.labelled if name in added]
        is_large = self.rows_known * len(spare) > MOST_CELLS or (self.is_remote and self.rows_known > SAMPLE_ROWS)
        start = Aside(share=min(SAMPLE_ROWS / self.rows_known, 1) if is_large else 1)

        def parted(rows: Rows) -> tuple[Rows, Aside]:
            asked = {name: column for name, column in rows.items() if name not in added}
            asked |= {name: replace(rows[name], only_for_totals=True) for name in labelled}
            return Rows(asked, rows.lines), start + Aside((rows.only(spare),))

        names = [*wanted.names, *(name for name in spare if name in added)]
        return replace(wanted, names=names, numeric={*wanted.numeric, *added.intersection(self.numeric)}), parted

    def batches(self, wanted: Wanted, progress: Progress) -> Iterator[Rows]:
        wider, parted = self._wider(wanted)
        self.aside = Aside()
        for rows, aside in map(parted, self.table.batches(wider, progress)):
            # A join knows only now whether it fits.
            self.in_memory, self.is_shuffled = self.table.in_memory, self.table.is_shuffled
            self.aside += aside
            yield rows

    def map_reduce(self, wanted: Wanted, summarise: Callable[[Rows], T], progress: Progress) -> T:
        wider, parted = self._wider(wanted)

        def both(batch: Rows) -> dict[str, Any]:
            rows, aside = parted(batch)
            return {"summary": summarise(rows), "aside": aside}

        total = self.table.map_reduce(wider, both, progress)
        self.aside = total["aside"]
        summary: T = total["summary"]
        return summary
