"""Brings the rows that share a key together, so that code for tables in memory can work on a part at a time.

Arrow sorts the rows into buckets on disk, and Spark does the same for its own. This is the first step of a Grace hash
join (Kitsuregawa, Tanaka and Moto-Oka 1983, New Generation Computing 1).
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import chain
from operator import add
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from reportgen.core.data.arrays import Array, scramble
from reportgen.core.data.frozen import frozen
from reportgen.core.data.threads import threaded
from reportgen.read import gathering
from reportgen.read.columns import Rows
from reportgen.read.formats.frames import MemoryTable
from reportgen.read.joining import concatenated
from reportgen.read.scratch import Copy, Scratch
from reportgen.read.settings import NameHints
from reportgen.read.summary_rows import without_summary_rows
from reportgen.read.table import (
    HEAD_ROWS,
    Note,
    Numbered,
    Progress,
    Spread,
    Table,
    Wanted,
    Work,
    ignore_progress,
    no_rows,
    regrouped,
)

# A part holds one bucket at least, so memory grows again past some hundred million rows.
MOST_BUCKETS = 128
# Grouping rows takes several times the memory that judging them does.
GROUPING_COST = 3
# Several parts are worked on at once.
PARTS_A_BATCH = 2


Keyed = Callable[[Rows], tuple[Rows, Array]]
"""The rows of a batch to keep, and a hash of each one's key. It gets the batches in order, unless on Spark."""


def _keyed_cases(keyed: Keyed, hints: NameHints, batch: Rows) -> tuple[Rows, Array]:
    return keyed(without_summary_rows(batch, hints)[0])


class Side(NamedTuple):
    table: Table
    wanted: Wanted
    keyed: Keyed
    hints: NameHints

    @property
    def keyed_cases(self) -> Keyed:
        """Totals show only while the rows stand in their order."""
        return partial(_keyed_cases, self.keyed, self.hints)

    @property
    def no_rows(self) -> Rows:
        return self.table.head.only(self.wanted.names).take_first(0)


class Part(NamedTuple):
    sides: Sequence[Rows]
    is_all: bool = False
    """Whether everything fitted in memory. Then no rows were keyed."""
    notes: Sequence[Note] = ()
    """On the summary rows that were left out of it all."""


Combine = Callable[[Part], Rows]


def _buckets(hashes: Array, count: int) -> Array:
    return np.asarray(scramble(hashes) % np.uint64(count), np.int32)


def _in_one_piece(rows: Rows) -> Rows:
    """Each chunk of a column has a fixed cost, and these are small."""
    columns = {
        name: replace(each, values=pa.chunked_array([each.values.combine_chunks()])) for name, each in rows.items()
    }
    return Rows(columns, rows.lines)


def _part(pieces: Sequence[list[Rows]], blanks: Sequence[Rows]) -> Part:
    return Part([_in_one_piece(concatenated(own)) if own else blank for own, blank in zip(pieces, blanks, strict=True)])


def _through_disk(
    sides: Sequence[Side], batches: Sequence[Iterator[Rows]], expected_rows: float, progress: Progress
) -> Iterator[Part]:
    """Each bucket costs a file for each batch, so there are no more than the parts call for."""
    part_rows = max(sides[0].wanted.batch_rows // PARTS_A_BATCH, 1)
    count = int(min(1 + expected_rows / part_rows, MOST_BUCKETS))
    sizes, kept = np.zeros(count, int), [Scratch() for _ in sides]
    for side, own, scratch in zip(sides, batches, kept, strict=True):
        for rows, hashes in map(side.keyed_cases, regrouped(own, side.wanted.batch_rows)):
            if rows.count:
                scratch.add(rows, buckets := _buckets(hashes, count))
                sizes += np.bincount(buckets, minlength=count)
    gathering.refuse_too_large(sides[0].table, sides[0].wanted, sizes.max())
    numbers = (np.cumsum(sizes) - sizes) // part_rows
    for number in np.unique(numbers[sizes > 0]):
        members = np.flatnonzero(numbers == number).tolist()
        pieces = [[rows for bucket in members for rows in scratch.bucket(bucket)] for scratch in kept]
        yield _part(pieces, [side.no_rows for side in sides])
        progress((members[-1] + 1) / count)


def _all_of(sides: Sequence[Side], held: Sequence[list[Rows]]) -> Part:
    found = [without_summary_rows(gathering.joined(own), side.hints) for side, own in zip(sides, held, strict=True)]
    return Part([rows for rows, _ in found], True, [note for _, notes in found for note in notes])


def parts(sides: Sequence[Side], progress: Progress, cost: float = 1) -> Iterator[Part]:
    """Only one, if the rows fit in memory when each takes `cost` times the usual room."""
    rooms = [gathering.Room(gathering.most_rows(side.table, side.wanted) / cost, progress) for side in sides]
    batches = [side.table.batches(side.wanted, room.note) for side, room in zip(sides, rooms, strict=True)]
    held: list[list[Rows]] = [[] for _ in sides]
    for side, room, own, pieces in zip(sides, rooms, batches, held, strict=True):
        for rows in own:
            pieces.append(rows)
            if room.is_exceeded_with(rows) and not side.table.in_memory:
                every = [chain(gathering.released(first), rest) for first, rest in zip(held, batches, strict=True)]
                yield from _through_disk(sides, every, room.expected_rows, progress)
                return
        if not pieces:
            raise no_rows(side.table.name)
    yield _all_of(sides, held)


def _pieces(place: int, keyed: Keyed, count: int, number: int, batches: Iterable[Rows]) -> Iterator[Numbered]:
    """Each under the number of its part, and with what puts it in order there."""
    for turn, (rows, hashes) in enumerate(map(keyed, batches)):
        buckets = _buckets(hashes, count)
        order, sizes = np.argsort(buckets, kind="stable"), np.bincount(buckets)
        for bucket, members in enumerate(np.split(order, np.cumsum(sizes)[:-1])):
            if len(members):
                yield bucket, ((place, number, turn), rows.take(members))


def _of_pieces(
    blanks: Sequence[Rows], work: Callable[[int, Part], Iterable[Numbered]], number: int, pieces: list[Any]
) -> Iterable[Numbered]:
    sides: list[list[Rows]] = [[] for _ in blanks]
    for (place, *_), rows in sorted(pieces, key=lambda piece: piece[0]):
        sides[place].append(rows)
    return work(number, _part(sides, blanks))


def _on_spark(sides: Sequence[Side], work: Callable[[int, Part], Iterable[Numbered]]) -> Spread:
    """Any further side is a file on this machine, and is sent."""
    first, *others = sides
    count = 1 + int(first.table.rows_known) // first.wanted.batch_rows
    pieces = first.table.spread(first.wanted, partial(_pieces, 0, first.keyed_cases, count))
    for place, side in enumerate(others, 1):
        batches = regrouped(side.table.batches(side.wanted, ignore_progress), side.wanted.batch_rows)
        pieces = pieces.beside(_pieces(place, side.keyed_cases, count, 0, batches))
    return pieces.by_number(partial(_of_pieces, [side.no_rows for side in sides], work), count)


class Shuffled(Table):
    """Each of its batches is made from all the rows of some keys."""

    is_shuffled = True

    def __init__(self, source: Table) -> None:
        self.name, self.head, self.files, self.notes = source.name, source.head, source.files, source.notes
        self.is_remote = gathering.stays_remote(source)
        self.rows_known = source.rows_known if self.is_remote else 0

    @abstractmethod
    def recipe(self, wanted: Wanted) -> tuple[Sequence[Side], Combine]:
        """The function may be sent to other machines, so it must hold no table."""

    def batches(self, wanted: Wanted, progress: Progress) -> Iterator[Rows]:
        sides, combine = self.recipe(wanted)
        return (rows for rows in threaded(combine, parts(sides, progress)) if rows.count)

    def spread(self, wanted: Wanted, work: Work) -> Spread:
        sides, combine = self.recipe(wanted)
        return _on_spark(sides, lambda number, part: work(number, (rows for rows in [combine(part)] if rows.count)))


Join = Callable[[Part], tuple[Rows, Any]]
"""Makes a row of each case's several. Beside them it gives what it has decided."""


@frozen
class _Overview:
    head: Rows
    """With the columns that every part has."""
    count: int
    decisions: list[Any]
    """The different ones."""

    @classmethod
    def of(cls, rows: Rows, decided: Any) -> "_Overview":
        return cls(rows.take_first(HEAD_ROWS), rows.count, [decided])

    def __add__(self, other: "_Overview") -> "_Overview":
        if not (self.count and other.count):
            return self if self.count else other
        new = [each for each in other.decisions if each not in self.decisions]
        head = self.head.only(name for name in self.head if name in other.head)
        return _Overview(head, self.count + other.count, self.decisions + new)


def _wanted_of(join: Join, names: Sequence[str], part: Part) -> Rows:
    return join(part)[0].only(names)


class _ByCase(Shuffled):
    def __init__(self, sides: Callable[[], Sequence[Side]], join: Join) -> None:
        super().__init__(sides()[0].table)
        self.sides, self.join = sides, join

    def recipe(self, wanted: Wanted) -> tuple[Sequence[Side], Combine]:
        return self.sides(), partial(_wanted_of, self.join, wanted.names)


def _recorded(table: Table, every: Iterable[Part], join: Join) -> tuple[Table, _Overview]:
    copy, overviews = Copy(table), []
    with copy.recording() as record:
        for rows, decided in threaded(join, every):
            overviews.append(_Overview.of(record(rows), decided))
    return copy, reduce(add, overviews)


def by_case(sides: Callable[[], Sequence[Side]], join: Join, progress: Progress) -> tuple[Table, list[Any]]:
    """A table with a row for each case, and the different decisions of its parts."""
    table: Table = _ByCase(sides, join)
    if table.is_remote:
        found: _Overview = _on_spark(sides(), lambda number, part: [(number, _Overview.of(*join(part)))]).total()
    else:
        every = parts(sides(), progress, GROUPING_COST)
        first = [next(every)]
        if first[0].is_all:
            notes = [*table.notes, *first[0].notes]
            rows, decided = join(first.pop())
            held = MemoryTable({name: column.values for name, column in rows.items()}, rows.origin, rows.lines)
            held.files, held.notes = table.files, notes
            return held, [decided]
        table, found = _recorded(table, chain(gathering.released(first), every), join)
    table.head, table.rows_known = found.head, found.count
    return table, found.decisions
