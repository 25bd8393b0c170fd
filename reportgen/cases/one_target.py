"""A table as if it held only the target that the options single out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from reportgen.errors import InputError, quoted
from reportgen.options import Options
from reportgen.read.columns import Rows
from reportgen.read.gathering import sampled
from reportgen.read.names import find
from reportgen.read.table import HEAD_ROWS, Numbered, Progress, Spread, Table, Wanted, Work, ignore_progress, regrouped
from reportgen.schema.answers.targets import of_other_targets
from reportgen.schema.clues.names import HINTS


def _of_target(column: str | None, target: str, names: Sequence[str], batches: Iterator[Rows]) -> Iterator[Rows]:
    for rows in batches:
        if column is None:
            yield rows
        elif len(own := np.flatnonzero(rows[column].mapped(lambda text: text.strip() == target))):
            yield rows.only(names).take(own)


def _on_part(
    own: Callable[[Iterator[Rows]], Iterator[Rows]], work: Work, number: int, batches: Iterator[Rows]
) -> Iterable[Numbered]:
    return work(number, own(batches))


class _Part(Table):
    def __init__(self, table: Table, names: Sequence[str], column: str | None, target: str) -> None:
        self.table, self.column, self.target = table, column, target
        self.name, self.files, self.notes, self.in_memory = table.name, table.files, table.notes, table.in_memory
        self.labelled, self.is_remote = [name for name in table.labelled if name in names], table.is_remote
        self.head, self.rows_known = table.head.only(names), table.rows_known
        if column is None:
            return
        if self.is_remote:
            found = sampled(self, Wanted(names), HINTS, ignore_progress)
            self.head, self.rows_known = found.rows.take_first(HEAD_ROWS), found.count
            return
        head = next(regrouped(self.batches(Wanted(names), ignore_progress), HEAD_ROWS), None)
        if head is None:
            raise InputError(f"{table.name} has no rows whose {quoted(column)} is {quoted(target)}.", "Check the file.")
        self.head, self.rows_known = head.take_first(HEAD_ROWS), 0

    def _with_column(self, wanted: Wanted) -> Wanted:
        names = [name for name in self.table.names if name in (*wanted.names, self.column)]
        return replace(wanted, names=names) if self.column else wanted

    def batches(self, wanted: Wanted, progress: Progress) -> Iterator[Rows]:
        batches = self.table.batches(self._with_column(wanted), progress)
        return _of_target(self.column, self.target, wanted.names, batches)

    def spread(self, wanted: Wanted, work: Work) -> Spread:
        own = partial(_of_target, self.column, self.target, wanted.names)
        return self.table.spread(self._with_column(wanted), partial(_on_part, own, work))


def narrowed(table: Table, options: Options) -> Table:
    if options.target is None or isinstance(table, _Part):
        return table
    if options.target_column:
        return _Part(
            table, table.names, find(options.target_column, table.names, "target_column", table.name), options.target
        )
    hidden = of_other_targets(table.head, options) if options.truth else set()
    return _Part(table, [name for name in table.names if name not in hidden], None, options.target) if hidden else table
