"""Predictions in one file and the truth in another, seen as one table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.cases.provenance import shown_id
from reportgen.core.data.arrays import Array
from reportgen.errors import InputError, listed, quoted
from reportgen.read.columns import NO_LINE, Column, Rows, line_numbers
from reportgen.read.generated_labels import term
from reportgen.read.joining import concatenated
from reportgen.read.shuffle import Combine, Part, Shuffled, Side, parts
from reportgen.read.table import Note, Progress, Table, Wanted
from reportgen.schema.clues.names import HINTS
from reportgen.schema.rows import ids
from reportgen.schema.rows.joins import Join
from reportgen.schema.rows.private import is_private

# An error shows this many different ids, from among this many rows.
EXAMPLES, EXAMPLE_ROWS = 3, 20
# Rows that pair in order stay together in runs of this length, which still fill the buckets evenly.
RUN_ROWS = 100


def positions_in(theirs: Array, ours: Array) -> Array:
    """For each of our hashes, its row among theirs, or -1."""
    if np.array_equal(ours, theirs):
        return np.arange(len(ours))
    return np.asarray(pc.index_in(pa.array(ours), pa.array(theirs)).fill_null(-1), np.intp)


def _examples(columns: Sequence[Column], chosen: Array) -> str:
    if any(is_private(column.name) for column in columns):
        return term("withheld")
    shown = dict.fromkeys(shown_id(columns, int(row)) for row in np.flatnonzero(chosen)[:EXAMPLE_ROWS])
    return listed(list(shown)[:EXAMPLES])


def _unique_hashes(rows: Rows, key: Sequence[str], is_all: bool) -> Array:
    columns = [rows[name] for name in key]
    hashes = ids.hashes(columns)
    blank = hashes == ids.BLANK
    if blank.any():
        raise columns[0].error(int(blank.argmax()), "is an empty id", "Give every row an id.")
    again = ids.repeated(hashes)
    if len(again):
        raise InputError(
            f"{rows.file}: {listed(key)} repeats an earlier id in {_how_many(len(again), rows, is_all)} rows, such as "
            f"{_examples(columns, np.isin(hashes, again))}, so the rows cannot be paired.",
            "Remove the repeats, or give `id` once for each column that it takes to tell the rows apart.",
        )
    return hashes


def _how_many(count: int, rows: Rows, is_all: bool) -> str:
    return f"{count:,} of {rows.count:,}" if is_all else f"{count:,} or more"


def with_unpredicted(rows: Rows, unpredicted: Rows) -> Rows:
    """With a further row for each truth that has no prediction. It is blank in the predictions' own columns."""
    if not unpredicted.count:
        return rows
    nowhere = np.full(unpredicted.count, NO_LINE)
    columns = {}
    for name, column in rows.items():
        blanks = pa.chunked_array([pa.nulls(unpredicted.count, column.values.type)])
        added = unpredicted.get(name, replace(column, values=blanks, lines=nowhere))
        columns[name] = concatenated([Rows({name: part}, part.lines) for part in (column, added)])[name]
    return Rows(columns, np.concatenate([line_numbers(rows.lines), nowhere]))


def _borrowed(join: Join, rows: Rows) -> dict[str, Column]:
    return {ours: replace(rows[name], name=ours) for ours, name in join.borrowed.items() if name in rows}


def _check_order(join: Join, ours: Rows, theirs: Rows, is_all: bool) -> None:
    if ours.count != theirs.count:
        problem = f"{ours.file} and {theirs.file} differ in their number of rows, so they cannot be paired in order."
        if is_all:
            problem = (
                f"{ours.file} has {ours.count:,} rows and {theirs.file} has {theirs.count:,}, so they cannot be "
                "paired in order."
            )
        raise InputError(problem, "Name a column that identifies each case in both with `id`.")
    for name, other_name in join.compared.items():
        own, other = ids.hashes([ours[name]]), ids.hashes([theirs[other_name]])
        # A part cannot show that the two hold the same values in all.
        if not np.array_equal(own, other) and (np.array_equal(np.sort(own), np.sort(other)) or not is_all):
            problem = f"{ours.file} and {theirs.file} hold the same values of {quoted(name)} in another order."
            if not is_all:
                problem = (
                    f"{ours.file} and {theirs.file} differ in {quoted(name)}, so their rows may be in another order."
                )
            raise InputError(problem, "Name the columns that identify the cases with `id`.", id=list(join.compared))


def _by_id(join: Join, ours: Rows, theirs: Rows, is_all: bool) -> Array:
    own, other = _unique_hashes(ours, list(join.keys), is_all), _unique_hashes(theirs, list(join.keys.values()), is_all)
    positions = positions_in(other, own)
    lost = positions < 0
    if lost.any():
        raise InputError(
            f"{ours.file} has predictions with no row in {theirs.file}: {_how_many(lost.sum(), ours, is_all)}, such as "
            f"{_examples([ours[name] for name in join.keys], lost)}.",
            "Check that the files belong together, and that `id` is spelt alike in both: 007 is not 7.",
        )
    return positions


def _paired(join: Join, ours: Rows, theirs: Rows, is_all: bool) -> tuple[Rows, Rows | None]:
    """With the truths that have no prediction."""
    unpredicted = None
    if join.keys:
        positions = _by_id(join, ours, theirs, is_all)
        if theirs.count > ours.count:
            rest = theirs.without(positions)
            keys = {name: rest[other_name] for name, other_name in join.keys.items()}
            unpredicted = Rows(keys | _borrowed(join, rest), rest.lines)
        theirs = theirs.take(positions)
    else:
        _check_order(join, ours, theirs, is_all)
    return Rows({**ours, **_borrowed(join, theirs)}, ours.lines), unpredicted


def _of_part(join: Join, names: Sequence[str], part: Part) -> Rows:
    """Here a truth with no prediction is a row like the others, with a line of its own below 0."""
    ours, theirs = part.sides
    rows, unpredicted = _paired(join, ours, theirs, is_all=False)
    if unpredicted is None:
        return rows.only(names)
    lines = np.append(line_numbers(rows.lines), NO_LINE - line_numbers(unpredicted.lines))
    return Rows(with_unpredicted(rows.only(names), unpredicted), lines)


@dataclass
class _Keys:
    """Without ids, rows go together in runs by their places."""

    key: Sequence[str]
    seen: int = 0

    def __call__(self, rows: Rows) -> tuple[Rows, Array]:
        if self.key:
            return rows, ids.hashes([rows[name] for name in self.key])
        self.seen += rows.count
        return rows, np.arange(self.seen - rows.count, self.seen, dtype=np.uint64) // np.uint64(RUN_ROWS)


class JoinedTable(Shuffled):
    def __init__(self, ours: Table, theirs: Table, join: Join) -> None:
        super().__init__(ours)
        if ours.is_remote and not join.keys:
            raise InputError(
                "Spark's rows have no order by which to pair them with the truth.", "Name the cases with `id`."
            )
        self.ours, self.theirs, self.join = ours, theirs, join
        self.head = Rows({**ours.head, **_borrowed(join, theirs.head)}, ours.head.lines)
        self.notes = [*ours.notes, *theirs.notes, Note("joined", {"file": theirs.name, "by": list(join.keys)})]
        self.unpredicted: Rows | None = None
        """The truths with no prediction, with their ids. Known once the rows have been read, if they fit in memory."""

    def recipe(self, wanted: Wanted) -> tuple[Sequence[Side], Combine]:
        borrowed, keys, links = self.join.borrowed, self.join.keys, {**self.join.keys, **self.join.compared}
        own = [*(name for name in wanted.names if name not in borrowed), *links]
        other = [*(borrowed[name] for name in wanted.names if name in borrowed), *links.values()]
        sides = [
            Side(table, wanted.of(list(dict.fromkeys(names)) or table.names[:1]), _Keys(key), HINTS)
            for table, names, key in ((self.ours, own, list(keys)), (self.theirs, other, list(keys.values())))
        ]
        return sides, partial(_of_part, self.join, wanted.names)

    def batches(self, wanted: Wanted, progress: Progress) -> Iterator[Rows]:
        sides, combine = self.recipe(wanted)
        for part in parts(sides, progress):
            self.in_memory, self.is_shuffled, self.unpredicted = part.is_all, not part.is_all, None
            if not part.is_all:
                yield combine(part)
                continue
            ours, theirs = part.sides
            self.notes = [*self.notes, *(note for note in part.notes if note not in self.notes)]
            rows, self.unpredicted = _paired(self.join, ours, theirs, is_all=True)
            yield rows.only(wanted.names)
