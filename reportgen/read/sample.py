"""What is kept of a table that is too large to hold. The samples of batches add up, in any order."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.arrays import Array, uniform
from reportgen.core.data.cases import MOST_CLASSES
from reportgen.core.data.frozen import frozen
from reportgen.read import lists
from reportgen.read.columns import Column, Rows, as_text, line_numbers
from reportgen.read.joining import concatenated

MANY_VALUES, ALMOST_ALL = 1000, 0.98
"""With this many values, almost all different, a column holds ids or text, and no labels."""
FEW_VALUES = 10
"""A row for each of so few shows all that a column holds, whatever that is."""
SLACK = 1.5
"""Samples are drawn again only when they add up to this many times their size."""


def _has_labels(column: Column) -> bool:
    if pa.types.is_dictionary(column.values.type) and len(column.spellings.texts) <= FEW_VALUES:
        return True
    is_all_different = len(column.probe.spellings.texts) > ALMOST_ALL * len(column.probe) > MANY_VALUES
    return column.shape in ("text", "whole", "empty") and not is_all_different


def _codes(column: Column) -> tuple[Array, int]:
    """With their number. Texts that may be very many stay in Arrow."""
    is_plain_text = pa.types.is_string(column.values.type)
    codes, texts = column.distinct_texts if is_plain_text else column.spellings[:2]
    return codes, len(texts)


def _one_of_each(column: Column) -> Array:
    codes, count = _codes(column)
    rows = np.empty(count, np.intp)
    rows[codes] = np.arange(len(codes))
    return rows[: MOST_CLASSES + 1]


def _witnesses(column: Column, separator: str | None) -> Array:
    """Rows that show what a sample might miss: each label, a gap, and the extremes of numbers."""
    if separator is not None:
        found = lists.items(column, separator)
        return np.append(found.rows[_one_of_each(found.column)], found.missing.argmax())
    if _has_labels(column):
        return _one_of_each(column)
    if column.shape in ("fraction", "whole"):
        values = column.parsed.values
        return np.array([np.nanargmin(values), np.nanargmax(values), np.isnan(values).argmax()])
    return np.array([np.asarray(column.values.is_null()).argmax()])


def _comparable(column: Column, other: Column) -> tuple[Array, Array]:
    """The cells of both as numbers that are equal where the cells are."""
    if other.shape in ("fraction", "whole"):
        return column.parsed.values, other.parsed.values
    known = as_text(other.values).unique()
    own, others = (np.asarray(pc.index_in(as_text(each.values), known).fill_null(-1)) for each in (column, other))
    return own, others


def _times_within(column: Column, run: Column) -> int:
    values, wanted = _comparable(column, run)
    starts = np.flatnonzero(values[: max(len(values) - len(wanted) + 1, 0)] == wanted[0])
    for offset, value in enumerate(wanted[1:], 1):
        starts = starts[values[starts + offset] == value]
    return len(starts)


@frozen
class Sampling:
    """How to sample: the rows with the smallest hashes of their positions, and witnesses."""

    size: int
    share: float
    """At most this share is drawn, so that thousands of partitions need not each send a full sample."""
    listed: Mapping[str, str]
    runs: tuple[Column, ...]
    """Runs of cells to count wherever they stand."""

    def drawn(self, rows: Rows) -> Rows:
        if rows.count <= self.size and self.share >= 1:
            return rows
        keys = uniform(line_numbers(rows.lines))
        kept = keys < self.share
        if np.count_nonzero(kept) > self.size:
            kept = keys < np.partition(keys, self.size)[self.size]
        for name, column in rows.items():
            kept[_witnesses(column, self.listed.get(name))] = True
        return rows.take(np.flatnonzero(kept))

    def of(self, rows: Rows) -> "Sample":
        frequencies = {}
        for name, column in rows.items():
            if name not in self.listed and _has_labels(column) and _codes(column)[1] <= MOST_CLASSES:
                frequencies[name] = Counter(
                    dict(zip(column.spellings.texts, column.spellings.counts.tolist(), strict=True))
                )
        sightings = np.array([_times_within(rows[run.name], run) for run in self.runs], np.intp)
        return Sample((self.drawn(rows),), rows.count, frequencies, sightings, self)


@frozen
class Sample:
    pieces: tuple[Rows, ...]
    count: int
    """Of all the rows."""
    frequencies: Mapping[str, Counter[str]]
    """For each column of labels, how often each spelling stands among all the rows."""
    sightings: Array
    """How often each of the runs stands."""
    sampling: Sampling

    def rows(self) -> Rows:
        return replace(self.sampling, share=1).drawn(concatenated(list(self.pieces)))

    def __add__(self, other: "Sample") -> "Sample":
        both = {
            name: counts + other.frequencies[name]
            for name, counts in self.frequencies.items()
            if name in other.frequencies
        }
        total = Sample(
            self.pieces + other.pieces,
            self.count + other.count,
            {name: counts for name, counts in both.items() if len(counts) <= MOST_CLASSES},
            self.sightings + other.sightings,
            self.sampling,
        )
        is_crowded = sum(piece.count for piece in total.pieces) > SLACK * self.sampling.size
        return replace(total, pieces=(total.rows(),)) if is_crowded else total
