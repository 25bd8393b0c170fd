"""Reads a table whole if it fits in memory, and otherwise takes a sample from which to settle its meaning."""

import math
import os
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain
from typing import TypeVar

import numpy as np

from reportgen.core.data.frozen import frozen
from reportgen.errors import InputError
from reportgen.read.columns import Column, Rows, line_numbers, lines_of
from reportgen.read.joining import concatenated, release_memory
from reportgen.read.sample import Sample, Sampling
from reportgen.read.scratch import Copy
from reportgen.read.settings import NameHints
from reportgen.read.summary_rows import without_summary_rows
from reportgen.read.table import Progress, Table, Wanted, no_rows, regrouped

T = TypeVar("T")
MOST_CELLS = 100_000_000
"""What is held whole, if the rows are to be compared with each other."""
MOST_ROWS, USUAL_SHARE, CELLS_A_ROW = 5_000_000, 0.7, 10
"""Other rows get this share of that, which keeps a run near a gigabyte at most. What is worked out for a row counts
as so many cells."""
CHARACTERS_A_CELL, LONGEST_TEXT = 2, 80
"""There a text counts by its length, since it may be a list or an id. Past the second it is only shown."""
MISJUDGED, LEAST_READ = 1.5, 10
"""A table's length is judged from the share that was read, to within this factor, once a tenth of the room is full."""
SURVEY_ROWS, SURVEY_CELLS = 400_000, 10_000_000
FEWEST_SURVEY_ROWS = 1000
BYTES_A_CELL = 20
"""The least that a cell takes, with all that is worked out from it."""
JOIN_ELSEWHERE = (
    "Join or pivot it first with an engine that works on disk, such as DuckDB or Spark, into one table with the truth "
    "and a column for each model."
)


@frozen
class Gathered:
    rows: Rows
    count: int
    """Of all the rows, if these are only a sample."""
    whole: bool = True
    frequencies: Mapping[str, Counter[str]] = field(default_factory=dict)
    """Beside a sample, how often each label of a column stands among all the rows."""
    recurs: bool = False
    """Whether one of the runs that a sample looked for stands twice."""
    copy: Copy | None = None
    """The same table, if these columns are now quicker to read from it."""


def _sample(rows: Rows, sampling: Sampling, hints: NameHints) -> Sample:
    return sampling.of(without_summary_rows(rows, hints)[0])


def _from_sample(sample: Sample, copy: Copy | None = None) -> Gathered:
    return Gathered(sample.rows(), sample.count, False, sample.frequencies, bool((sample.sightings > 1).any()), copy)


def _width(head: Rows, wanted: Wanted) -> int:
    """In cells, with a vector counted by its length."""
    cells = len(wanted.names)
    for name in wanted.names:
        if name not in wanted.numeric and head[name].shape == "vector":
            cells += head[name].cell(0).count(",")
    return cells


def _is_varied(column: Column) -> bool:
    """Texts that recur are stored as codes."""
    return column.shape == "text" and len(column.spellings.texts) > len(column) / 4


def _weight(head: Rows, wanted: Wanted) -> float:
    """As `_width`, with long texts counted by their length."""
    texts = [head[name] for name in wanted.names if name not in wanted.numeric]
    lengths = [column.values.nbytes / len(column) for column in texts if _is_varied(column)]
    return _width(head, wanted) + sum(min(length, LONGEST_TEXT) / CHARACTERS_A_CELL for length in lengths)


def most_rows(table: Table, wanted: Wanted) -> int:
    """That are held whole, unless they must be compared with each other."""
    return min(MOST_ROWS, int(USUAL_SHARE * MOST_CELLS / (_weight(table.head, wanted) + CELLS_A_ROW)))


@dataclass
class Room:
    """Tells while a table is read whether its rows will be too many, so that they need not pile up first."""

    most: float
    progress: Progress
    count: int = 0
    share_read: float = 1.0

    def note(self, share: float) -> None:
        self.share_read = share or 1.0
        self.progress(share)

    @property
    def expected_rows(self) -> float:
        """Of a table that is not yet read to its end. Infinite if it does not tell how far it is."""
        return self.count / self.share_read if self.share_read < 1 else math.inf

    def is_exceeded_with(self, rows: Rows) -> bool:
        self.count += rows.count
        return self.count > self.most * min(1, MISJUDGED * self.share_read) and self.count > self.most / LEAST_READ


def can_hold(table: Table, wanted: Wanted, count: float) -> bool:
    return not table.is_remote and count * _width(table.head, wanted) <= MOST_CELLS


def stays_remote(table: Table) -> bool:
    """A small one may come to this machine."""
    return table.is_remote and table.rows_known > SURVEY_ROWS


def released(held: list[T]) -> Iterator[T]:
    """Each can be freed as soon as it has been used."""
    while held:
        yield held.pop(0)


def joined(held: list[Rows]) -> Rows:
    rows = concatenated(held)
    release_memory()
    return rows


def _whole(held: list[Rows], table: Table) -> Rows:
    """In the order of their lines. Rows that stand for no line come last."""
    if not held:
        raise no_rows(table.name)
    rows = joined(held)
    if not table.is_shuffled:
        return rows
    order = np.argsort(line_numbers(rows.lines).view(np.uint64), kind="stable")
    # A column at a time, so that each is freed as it is copied.
    apart, lines = [rows.only([name]) for name in rows], lines_of(rows.lines, order)
    del rows
    columns = {}
    for one in released(apart):
        ((name, column),) = one.items()
        taken = column.take(order)
        columns[name] = replace(taken, lines=lines) if column.lines is one.lines else taken
    return Rows(columns, lines)


def _memory() -> float:
    return os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") if hasattr(os, "sysconf") else math.inf


def refuse_too_large(table: Table, wanted: Wanted, count: float) -> None:
    if stays_remote(table) or count * BYTES_A_CELL * _width(table.head, wanted) > _memory():
        raise InputError(f"{table.name} would have to be held whole, and is too large for that.", JOIN_ELSEWHERE)


def read_whole(table: Table, wanted: Wanted, progress: Progress) -> Rows:
    """For work that no sample will do for."""
    refuse_too_large(table, wanted, table.rows_known)
    if table.is_remote:
        return _whole(table.map_reduce(wanted, lambda rows: [rows], progress), table)
    held, count = [], 0
    for batch in table.batches(wanted, progress):
        held.append(batch)
        count += batch.count
        refuse_too_large(table, wanted, count)
    return _whole(held, table)


def _sampling(table: Table, wanted: Wanted, runs: Sequence[Column] = ()) -> Sampling:
    size = max(min(SURVEY_ROWS, int(SURVEY_CELLS / _weight(table.head, wanted))), FEWEST_SURVEY_ROWS)
    return Sampling(size, size / table.rows_known if table.rows_known else 1, wanted.listed, tuple(runs))


def _copied(table: Table, batches: Iterator[Rows], wanted: Wanted, sampling: Sampling, hints: NameHints) -> Gathered:
    """A sample, while the batches are kept on disk. Text and joins would be slow to read again."""
    copy, found, count = Copy(table), None, 0
    with copy.recording() as record:
        for rows in map(record, regrouped(batches, wanted.batch_rows)):
            count += rows.count
            sample = _sample(rows, replace(sampling, share=sampling.size / count), hints)
            found = found + sample if found else sample
    if found is None:
        raise no_rows(table.name)
    return _from_sample(found, copy)


def sampled(table: Table, wanted: Wanted, hints: NameHints, progress: Progress) -> Gathered:
    """Of a table that is known to be large."""
    sampling = _sampling(table, wanted)
    if table.is_remote:
        return _from_sample(table.map_reduce(wanted, partial(_sample, sampling=sampling, hints=hints), progress))
    return _copied(table, table.batches(wanted, progress), wanted, sampling, hints)


def gather(
    table: Table, wanted: Wanted, hints: NameHints, progress: Progress, runs: Sequence[Column], compares_rows: bool
) -> Gathered:
    """All the rows, or a sample that also looks for these runs of cells."""
    most = MOST_CELLS // _width(table.head, wanted) if compares_rows else most_rows(table, wanted)
    sampling = _sampling(table, wanted, runs)
    if table.is_remote or table.rows_known > most:
        found = _from_sample(table.map_reduce(wanted, partial(_sample, sampling=sampling, hints=hints), progress))
        is_whole = table.is_remote and found.rows.count == found.count
        return Gathered(_whole([found.rows], table), found.count) if is_whole else found
    held: list[Rows] = []
    room = Room(most, progress)
    batches = table.batches(wanted, room.note)
    for batch in batches:
        held.append(batch)
        if room.is_exceeded_with(batch) and not table.in_memory:
            return _copied(table, chain(released(held), batches), wanted, sampling, hints)
    return Gathered(_whole(held, table), room.count)
