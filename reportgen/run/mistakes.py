"""Every mistake as rows of a table, the worst first, however many there are."""

import mmap
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.cases.provenance import InInput
from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import Cases, Source
from reportgen.core.data.frozen import frozen
from reportgen.core.task import Plan, Task
from reportgen.core.task_protocols import ListsMistakes
from reportgen.errors import InputError
from reportgen.read.columns import as_text
from reportgen.read.names import distinct

# The sorted batches are merged this many rows at a time, which takes some tens of megabytes.
MERGED_ROWS = 500_000
# The first column of a sorted batch. It rises as the mistakes get milder, and is not written.
RANK = ""
# Unlike a comma, this is seldom part of a label.
LABEL_SEPARATOR = "|"


def _on_disk(table: Any) -> Any:
    """The same table in a temporary file, which the system pages in and out, and removes with the table."""
    with tempfile.TemporaryFile() as file:
        with pa.ipc.new_file(file, table.schema) as writer:
            writer.write_table(table)
        file.flush()
        mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return pa.ipc.open_file(pa.py_buffer(mapped)).read_all()


def _answers(values: Array, cases: Cases, task: Task, blank: Array | None) -> Any:
    if not task.classes:
        return pa.array(values, mask=blank)
    _, firsts, codes = np.unique(values, return_index=True, return_inverse=True)
    named = cases.answers.named(values[firsts], task.classes)
    cells = [LABEL_SEPARATOR.join(each) if isinstance(each, tuple) else each for each in named]
    return pa.array(cells, pa.string()).take(pa.array(codes, mask=blank))


def _sorted_batch(cases: Cases, task: ListsMistakes, plan: Plan, spill: bool) -> list[Any]:
    output, place = cases.outputs[0], cases.provenance
    found = task.mistakes(cases, output, plan) if len(cases) else None
    if found is None:
        return []
    assert isinstance(place, InInput)
    blank = np.zeros(len(found.cases), bool) if output.unanswered is None else output.unanswered[found.cases]
    lines, rows = place.lines_of(found.cases), place.rows_of(found.cases)
    columns = [(RANK, np.where(blank, np.inf, -found.severity))]
    if place.is_numbered:
        columns.append(("line", pa.array(lines, mask=lines < 0)))
    columns += [(column.name, as_text(column.values.take(rows))) for column in place.ids]
    if cases.answers.has_truth:
        columns.append(("truth", _answers(cases.truth[found.cases], cases, task, None)))
    columns.append(("prediction" if cases.answers.has_truth else "result", _answers(found.said, cases, task, blank)))
    for name, values in (("score", found.score), ("error", found.error)):
        if values is not None:
            columns.append((name, pa.array(values, mask=blank)))
    columns += [(column.name, as_text(column.values.take(rows))) for column in place.shown]
    names = [RANK, *distinct(name for name, _ in columns[1:])]
    table = pa.table([values for _, values in columns], names=names).sort_by(RANK).combine_chunks()
    return [_on_disk(table) if spill else table]


def _ranks(table: Any) -> Array:
    return np.asarray(table[RANK])


def merged(tables: Sequence[Any], rows: int = MERGED_ROWS) -> Iterator[Any]:
    """Sorted tables as one, in pieces. Equal ranks keep the tables' order."""
    step = max(rows // len(tables), 1)
    yield tables[0].slice(0, 0)
    left = [table for table in tables if len(table)]
    while left:
        # No table has more than a step of rows before this rank.
        bound = min(_ranks(table.slice(0, step))[-1] for table in left)
        before = [int(np.searchsorted(_ranks(table), bound, "left")) for table in left]
        after = [int(np.searchsorted(_ranks(table), bound, "right")) for table in left]
        yield pa.concat_tables([table.slice(0, end) for table, end in zip(left, before, strict=True)]).sort_by(RANK)
        for table, start, end in zip(left, before, after, strict=True):
            for first in range(start, end, rows):
                yield table.slice(first, min(rows, end - first))
        left = [table.slice(end) for table, end in zip(left, after, strict=True) if end < len(table)]


@frozen
class AllMistakes:
    """They are found again when they are asked for, since an evaluation keeps only a few."""

    source: Source
    task: Task
    plan: Plan

    def __call__(self) -> Iterator[Any]:
        """Arrow tables, of which the first may be empty."""
        if not isinstance(self.task, ListsMistakes):
            raise InputError(f"A {self.task.name} task has no single mistakes to list.", "Leave out the .csv output.")
        spill = self.source.sample is not None
        tables = self.source.map_reduce(partial(_sorted_batch, task=self.task, plan=self.plan, spill=spill))
        if not tables:
            problem = "The scores only rank the cases, so none of them is a mistake to list."
            raise InputError(problem, "Say which are flagged with `threshold` or `flag_top`.", flag_top=0.1)
        return (piece.drop_columns(RANK) for piece in merged(tables))
