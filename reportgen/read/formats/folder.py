"""A table that was written as a folder of parts."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pyarrow as pa

from reportgen.core.data.frozen import frozen
from reportgen.errors import InputError, listed
from reportgen.read.columns import Rows
from reportgen.read.formats.files import File
from reportgen.read.formats.parts import contents_of, partition_of
from reportgen.read.formats.text import TextTable
from reportgen.read.joining import concatenated
from reportgen.read.table import (
    HEAD_ROWS,
    NoRows,
    Note,
    Progress,
    Table,
    Wanted,
    check_width,
    ignore_progress,
    no_rows,
    regrouped,
)


@frozen
class _Part:
    file: File
    partition: dict[str, str | None]
    table: Table | None
    """Kept only if it holds none of its rows. The others are opened again when they are read."""


def _check_same_header(first: Table, other: Table) -> None:
    """In text, another header is most often a first case, in parts that were written without one."""
    if isinstance(other, TextTable) and set(first.names) != set(other.names):
        raise InputError(
            f"The parts start differently: {first.name} with {listed(first.names)}, and {other.name} with "
            f"{listed(other.names)}.",
            "Give every part the same header, as Spark does with header=True. If they have none, set `no_header`.",
        )


class Folder(Table):
    """Rows are numbered through all the parts. A column that a part lacks is empty there."""

    def __init__(self, path: Path, name: str, open_file: Callable[[File], Table]) -> None:
        self.name, self.open_file = name, open_file
        contents = contents_of(path)
        self.files = contents.parts
        self.parts: list[_Part] = []
        columns: dict[str, None] = {}
        first = None
        for part in contents.parts:
            file = File(f"{name}/{part.relative_to(path).as_posix()}", part, is_part=True)
            try:
                table = open_file(file)
            except NoRows:
                continue
            first = first or table
            _check_same_header(first, table)
            partition = partition_of(part, path)
            columns |= dict.fromkeys([*table.names, *partition])
            self.rows_known += table.rows_known
            self.parts.append(_Part(file, partition, table if table.rows_known else None))
        if first is None:
            raise no_rows(name)
        check_width(len(columns), name)
        self.notes = list(first.notes)
        if contents.others:
            others = [other.relative_to(path).as_posix() for other in contents.others]
            self.notes.append(Note("files-not-read", {"files": others}))
        self.origin = replace(first.head.origin, file=name, row_noun="row")
        self.head = self._head(list(columns))

    def _table(self, part: _Part) -> Table:
        return part.table or self.open_file(part.file)

    def _completed(self, rows: Rows, part: _Part, names: list[str], done: int) -> Rows:
        arrays = {}
        for name in names:
            if name in rows:
                arrays[name] = rows[name].values
            elif part.partition.get(name) is None:
                arrays[name] = pa.nulls(rows.count)
            else:
                arrays[name] = pa.DictionaryArray.from_arrays(np.zeros(rows.count, np.int32), [part.partition[name]])
        return Rows.of(arrays, self.origin, range(done + 1, done + rows.count + 1))

    def _head(self, names: list[str]) -> Rows:
        pieces, done = [], 0
        for part in self.parts:
            pieces.append(self._completed(self._table(part).head, part, names, done))
            done += pieces[-1].count
            if done >= HEAD_ROWS:
                break
        return concatenated(pieces)

    def _pieces(self, wanted: Wanted, progress: Progress) -> Iterator[Rows]:
        done = 0
        for number, part in enumerate(self.parts, 1):
            table = self._table(part)
            present = set(table.names)
            # Some column must be read, if only to count the rows.
            names = [name for name in wanted.names if name in present] or table.names[:1]
            for rows in table.batches(wanted.of(names), ignore_progress):
                yield self._completed(rows, part, list(wanted.names), done)
                done += rows.count
            progress(number / len(self.parts))

    def batches(self, wanted: Wanted, progress: Progress) -> Iterator[Rows]:
        return regrouped(self._pieces(wanted, progress), wanted.batch_rows // 2)
