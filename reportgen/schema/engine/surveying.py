"""Takes the survey of a table: reads the columns worth reading, and makes each row one case."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.errors import InputError
from reportgen.options import Options
from reportgen.read.aside import WithAside
from reportgen.read.columns import Rows, line_numbers
from reportgen.read.gathering import Gathered, can_hold, gather, read_whole
from reportgen.read.shuffle import Part, Side, by_case
from reportgen.read.summary_rows import without_summary_rows
from reportgen.read.table import Note, Progress, Table, Wanted
from reportgen.schema.answers import split_columns
from reportgen.schema.clues import layouts, names
from reportgen.schema.engine.given import free_columns, with_exact_names
from reportgen.schema.engine.shape import RowJoiner, Shape, Shapes
from reportgen.schema.engine.shortlist import (
    compares_rows,
    is_float,
    opening_runs,
    overlooked,
    seems_stacked,
    shortlist,
)
from reportgen.schema.engine.survey import Survey
from reportgen.schema.forecasts import forecast
from reportgen.schema.groups import spare
from reportgen.schema.rows import ids


def _copies(rows: Rows) -> list[str]:
    """The columns that stand a second time, with the same name and the same values."""
    both_read = [(rows[again], rows[name]) for again, name in names.repeated(rows).items() if name in rows]
    return [again.name for again, first in both_read if again.values.equals(first.values)]


def _read(
    table: Table,
    wanted: Wanted,
    options: Options,
    shapes: Shapes,
    progress: Progress,
    is_compared: bool,
    needs_all: bool,
) -> tuple[Wanted, Gathered]:
    """With the columns that were read in the end."""

    def read(wanted: Wanted, whole: bool) -> Gathered:
        if whole:
            rows = read_whole(table, wanted, progress)
            return Gathered(rows, rows.count)
        runs = opening_runs(table.head.only(wanted.names), options)
        return gather(table, wanted, names.HINTS, progress, runs, is_compared)

    found = read(wanted, needs_all)
    # Only a class that first appears late, or what a sample cannot settle, calls for a second reading.
    wider = overlooked(table.head, found, options, shapes, wanted)
    wanted = wider or wanted
    if not found.whole and can_hold(table, wanted, found.count) and compares_rows(found, options, shapes):
        return wanted, read(wanted, whole=True)
    return wanted, read(wanted, needs_all) if wider else found


def _keyed(key: Sequence[str], rows: Rows) -> tuple[Rows, Array]:
    hashes = ids.hashes([rows[name] for name in key])
    return rows, np.where(hashes == ids.BLANK, line_numbers(rows.lines).astype(np.uint64), hashes)


def _joined_part(joiner: RowJoiner, options: Options, part: Part) -> tuple[Rows, Options]:
    return joiner.join(part.sides[0], options)


def _by_case(
    table: Table, wanted: Wanted, joiner: RowJoiner, options: Options, progress: Progress
) -> tuple[Table, Options]:
    side = Side(table, wanted, partial(_keyed, joiner.key), names.HINTS)
    joined, (decided, *otherwise) = by_case(lambda: [side], partial(_joined_part, joiner, options), progress)
    if otherwise:
        problem = f"{table.name} is read in parts, and they differ in what tells its models apart."
        raise InputError(problem, "Give the models one column, and name it with `model_column`.")
    return joined, decided


def take(
    table: Table,
    options: Options,
    every: Sequence[Shape],
    progress: Progress,
    is_compared: bool = False,
    listed: Mapping[str, str] | None = None,
    is_joined: bool = False,
) -> Survey:
    """`is_compared` says that its rows are to be paired with another table's.

    `listed` are the columns that an earlier survey showed to list labels, with their separators. `is_joined` says
    that each case has one row by now.
    """
    options = with_exact_names(options, table.names, table.name)
    if not options.truth and len(free_columns(options, table.targets)) == len(table.targets) == 1:
        options = replace(options, truth=tuple(table.targets))
    head = table.head
    if not options.task and "cutoff" in head and forecast.nixtla_models(head, head):
        # Sales of 0 and 1 are amounts too.
        options = replace(options, task=next(shape.task for shape in every if shape.has_amounts))
    shapes = Shapes.of(every, options)
    if not shapes.given:
        shapes = replace(shapes, given=next((shape for shape in every if shape.owns(head, options)), None))
    joiner = next(filter(None, (shape.row_joiner(head, options) for shape in shapes.open)), None)
    wanted = shortlist(head, options, shapes)
    if joiner:
        wanted = Wanted(table.names, wanted.numeric)
    by_split = [] if joiner or table.is_remote else split_columns.families(head, options)
    if by_split:
        needed = {*wanted.names, *(name for family in by_split for name in family.values())}
        wanted = replace(wanted, names=[name for name in head if name in needed])
    wanted = replace(wanted, listed=listed or {})
    unread = {} if options.no_scan else spare.unread(head, options)
    for_scan = [name for name, reason in unread.items() if reason is None]
    numeric = {name for name in for_scan if name not in wanted.names and is_float(head[name])}
    reader = WithAside(table, for_scan, numeric)
    joiner = None if is_joined else joiner
    # A finding that is to fail the run may be one that takes all the rows.
    is_compared, needs_all = is_compared or bool(options.fail_on), bool(by_split or (joiner and not joiner.key))
    wanted, found = _read(reader, wanted, options, shapes, progress, is_compared, needs_all)
    rows, whole, table = found.rows, found.whole, found.copy.instead_of(table) if found.copy else table
    if joiner and not whole:
        del found, rows, reader
        joined, options = _by_case(table, wanted, joiner, options, progress)
        return take(joined, options, every, progress, is_compared, listed, is_joined=True)
    notes: Sequence[Note] = [Note("streamed")]
    if whole:
        rows, notes = without_summary_rows(rows, names.HINTS)
    if joiner:
        rows, options = joiner.join(rows, options)
        head = rows.take_first(head.count)
    if by_split:
        rows, head, options, of_splits = split_columns.merged(rows, head, by_split, options)
        notes = [*notes, *of_splits]
    copies = set(_copies(rows)) & set(free_columns(options, rows)) - {*options.by, *options.show}
    rows, head = (part.only(name for name in part if name not in copies) for part in (rows, head))
    may_be_stacked = not whole and seems_stacked(found, options)
    layout = layouts.match(rows, options)
    wanted = replace(wanted, numeric={*wanted.numeric, *numeric.difference(wanted.names)})
    survey = Survey(
        table, rows, found.count, whole, head, options, shapes, wanted, layout, notes, found.frequencies, may_be_stacked
    )
    return replace(survey, aside=reader.aside, unread=unread)
