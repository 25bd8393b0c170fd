"""Makes one row of the several that a case takes, such as a query's results or a sentence's tokens."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.arrays import Array
from reportgen.core.data.threads import threaded
from reportgen.options import Options
from reportgen.read.columns import Column, Rows, as_text, is_list
from reportgen.read.names import is_one_of
from reportgen.read.shuffle import Part, Side, by_case
from reportgen.read.table import Note, Progress, Table, Wanted
from reportgen.schema.clues import names
from reportgen.schema.engine.given import EVERY_COLUMN, free_columns
from reportgen.schema.rows import ids

T = TypeVar("T")
JOINED = "joined"
"""The role by which an origin marks each column that lists a case's rows."""
_MODELS, _OCCASIONS = "algorithm method system ranker retriever run", "split fold"
# In this share of the cases a cell may be mistyped, and its column is still scanned, by each case's first row.
MOST_WITH_SLIPS = 0.05
# Lists are worked through about so many items at a time, whose arrays then stay small.
ITEMS_AT_ONCE, BYTES_AN_ITEM = 200_000, 8


def model_columns(head: Rows, options: Options, used: Collection[str | None]) -> list[str]:
    """Any of them may name stacked models."""
    free = [name for name in free_columns(options, head) if name not in used]
    named = [name for name in free if names.is_model(name) or is_one_of(name, _MODELS)]
    return [options.model_column] if options.model_column else named


def occasions(rows: Rows, options: Options) -> list[str]:
    """The columns of splits and folds, in each of which an id may come again."""
    named = [name for name in free_columns(options, rows) if is_one_of(name, _OCCASIONS)]
    return [*options.fold, *filter(None, [options.split]), *named]


def numbered(hashes: Array) -> Array:
    """From 0 on, in the order in which they first stand."""
    return np.asarray(pa.array(hashes).dictionary_encode().indices, np.intp)


def as_lists(values: Any, cases: Array, count: int = 0) -> Any:
    """A list for each case, in the order of the rows."""
    values = values.combine_chunks() if isinstance(values, pa.ChunkedArray) else pa.array(values)
    if (np.diff(cases) < 0).any():
        values = values.take(np.argsort(cases, kind="stable"))
    return pa.LargeListArray.from_arrays(np.append(0, np.cumsum(np.bincount(cases, minlength=count))), values)


def first_rows(cases: Array) -> Array:
    """Of cases that are `numbered`."""
    return np.flatnonzero(np.diff(np.maximum.accumulate(cases), prepend=-1))


def _comparable(column: Column) -> Array:
    if pa.types.is_dictionary(column.values.type):
        return column.spellings.codes
    return ids.quick_hashes([column]) if column.is_typed_number else column.distinct_texts[0]


def described(rows: Rows, cases: Array, options: Options, listed: Collection[str]) -> dict[str, Any]:
    """A cell for each case, of the columns that are not `listed`.

    One that differs within many cases describes no case, and goes. If it is to be shown, its cells are run together.
    """
    firsts, found = first_rows(cases), {}
    needed = (rows.keys() - free_columns(options, rows)) | {*options.by} - {EVERY_COLUMN}
    for name, column in rows.items():
        if name in listed or (is_list(column.values.type) and name not in needed):
            continue
        cells = _comparable(column)
        differs = cells != cells[firsts][cases]
        slips = 0 if name in (*needed, *options.show) else MOST_WITH_SLIPS * len(firsts)
        if np.count_nonzero(np.bincount(cases[differs])) <= slips:
            found[name] = column.values.take(firsts)
        elif name in needed:
            problem = "differs from another row of the same case"
            raise column.error(
                int(differs.argmax()), problem, "Name only columns that hold one value for a whole case."
            )
        elif name in options.show:
            found[name] = pc.binary_join(as_lists(as_text(column.values), cases), " ")
    return found


def rows_of(source: Rows, cells: Mapping[str, Any], lists: Mapping[str, Any], lines: Array) -> Rows:
    """Each case has the line of its first row."""
    return Rows.of({**cells, **lists}, replace(source.origin, roles=tuple((JOINED, name) for name in lists)), lines)


def _values(name: str, rows: Rows) -> Counter[str]:
    return Counter(rows[name].spellings.texts[:2])


def _undecided(join: Callable[[Part], Rows], part: Part) -> tuple[Rows, None]:
    return join(part), None


def table_of(
    sides: Callable[[], Sequence[Side]],
    join: Callable[[Part], Rows],
    used: Collection[str | None],
    models: Sequence[str],
    progress: Progress,
) -> tuple[Table, str | None]:
    """In place of the first side's table, and with the first of the `models` that has several values."""
    table, _ = by_case(sides, partial(_undecided, join), progress)
    gone = [name for name in sides()[0].table.names if name not in (*table.names, *used)]
    table.notes = [*table.notes, *([Note("varying", {"columns": gone})] if gone else [])]
    varied = (
        name
        for name in models
        if name in table.head and len(table.map_reduce(Wanted([name]), partial(_values, name), progress)) > 1
    )
    return table, next(varied, None)


def in_runs(rows: Rows, names: Sequence[str], work: Callable[[Rows], T]) -> Iterator[T]:
    """For columns whose cells are lists, a run of the rows at a time."""
    own = rows.only(names)
    items = max(column.values.nbytes for column in own.values()) / BYTES_AN_ITEM
    size = max(int(ITEMS_AT_ONCE * rows.count / max(items, 1)), 1)
    return threaded(work, own.chunks(size), rows.count > size)
