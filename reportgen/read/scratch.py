"""Rows kept on disk in Arrow's format, for work that outgrows memory."""

import shutil
import tempfile
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.feather

from reportgen.core.data.arrays import Array
from reportgen.core.data.frozen import frozen
from reportgen.errors import InputError
from reportgen.read.columns import Column, Rows, line_numbers, with_one_dictionary
from reportgen.read.joining import release_memory
from reportgen.read.table import Progress, Table, Wanted

# In bytes. Other programs need the disk too.
LEFT_FREE = 1 << 29
LONGEST_DICTIONARY = 127
BUCKET = "bucket"
_IN_THIS_THREAD = pa.ipc.IpcReadOptions(use_threads=False)


class NoRoom(InputError):
    """An error where rows must be sorted, but nothing unusual for a copy that only saves time."""


def _compact(values: Any) -> Any:
    """Codes of a byte each, or else none: each bucket's file would repeat a long dictionary."""
    if not pa.types.is_dictionary(values.type):
        return values
    values, kind = with_one_dictionary(values), values.type
    is_short = len(values.chunk(0).dictionary) <= LONGEST_DICTIONARY
    return values.cast(pa.dictionary(pa.int8(), kind.value_type, kind.ordered) if is_short else kind.value_type)


@frozen
class _Layout:
    """What a file lacks of the rows in it. Its columns are theirs, and then each different series of lines."""

    columns: dict[str, tuple[Column, int]]
    """Without their values, and each with the place of its lines."""

    @classmethod
    def of(cls, rows: Rows) -> tuple["_Layout", Any]:
        spans = {id(lines): lines for lines in (rows.lines, *(each.lines for each in rows.values()))}
        columns = {
            name: (replace(each, values=None, lines=range(0)), list(spans).index(id(each.lines)))
            for name, each in rows.items()
        }
        arrays = [*(_compact(each.values) for each in rows.values()), *map(line_numbers, spans.values())]
        return cls(columns), pa.table(arrays, list(map(str, range(len(arrays)))))

    def rows(self, table: Any) -> Rows:
        spans = [lines.to_numpy() for lines in table.columns[len(self.columns) :]]
        columns = {
            name: replace(each, values=values, lines=spans[span])
            for (name, (each, span)), values in zip(self.columns.items(), table.columns, strict=False)
        }
        return Rows(columns, spans[0])


class Scratch:
    """Batches in a temporary folder that only this user can read, and that goes when they are no longer needed."""

    def __init__(self) -> None:
        self._folder = Path(tempfile.mkdtemp(prefix="reportgen-"))
        self._layouts: list[_Layout] = []
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)

    def __len__(self) -> int:
        return len(self._layouts)

    def add(self, rows: Rows, buckets: Array | None = None) -> None:
        """Arrow gives each bucket its own file, with the rows in their order."""
        layout, table = _Layout.of(rows)
        place = self._folder / str(len(self))
        if shutil.disk_usage(self._folder).free < table.nbytes + LEFT_FREE:
            raise NoRoom(
                f"The input is too large for memory, and {self._folder.parent} has no room to sort it.",
                "Free some space, or set TMPDIR to a folder with room for three times the input.",
            )
        if buckets is None:
            pyarrow.feather.write_feather(table, place, "uncompressed", chunksize=len(table))
        else:
            from pyarrow.dataset import write_dataset

            table = table.append_column(BUCKET, pa.array(buckets))
            whole = {"min_rows_per_group": len(table), "max_rows_per_group": len(table)}
            write_dataset(table, place, format="ipc", partitioning=[BUCKET], use_threads=False, **whole)
        self._layouts.append(layout)
        release_memory()

    def _read(self, number: int, file: Path) -> Rows:
        with pa.OSFile(str(file)) as stream:
            return self._layouts[number].rows(pa.ipc.open_file(stream, options=_IN_THIS_THREAD).read_all())

    def batch(self, number: int) -> Rows:
        release_memory()
        return self._read(number, self._folder / str(number))

    def bucket(self, bucket: int) -> Iterator[Rows]:
        files = (self._folder / str(number) / str(bucket) / "part-0.arrow" for number in range(len(self)))
        return (self._read(number, file) for number, file in enumerate(files) if file.exists())


class Copy(Table):
    """A table that is slow to read, with the columns of one reading kept on disk for the next ones."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.name, self.head, self.files, self.notes = table.name, table.head, table.files, table.notes
        self.labelled, self.is_shuffled = table.labelled, table.is_shuffled
        self._kept: tuple[Scratch, set[str]] | None = None

    def instead_of(self, table: Table) -> "Copy":
        """For a table that gives the same batches."""
        self.table = table
        return self

    @contextmanager
    def recording(self) -> Iterator[Callable[[Rows], Rows]]:
        """Gives a function to pass every batch through. If the disk has no room, the table will be read again."""
        scratch: Scratch | None = Scratch()
        names: list[set[str]] = []

        def record(rows: Rows) -> Rows:
            nonlocal scratch
            try:
                if scratch is not None and rows.count:
                    scratch.add(rows)
                    names.append(set(rows))
            except NoRoom:
                scratch = None
            return rows

        yield record
        self._kept = (scratch, set.intersection(*names)) if scratch else None

    def batches(self, wanted: Wanted, progress: Progress) -> Iterator[Rows]:
        if self._kept is None or not self._kept[1].issuperset(wanted.names):
            yield from self.table.batches(wanted, progress)
            return
        scratch = self._kept[0]
        for number in range(len(scratch)):
            rows = scratch.batch(number)
            for_totals = {
                name: replace(column, only_for_totals=True)
                for name, column in rows.items()
                if name in self.labelled and name not in wanted.names
            }
            asked = {name: replace(rows[name], only_for_totals=False) for name in wanted.names}
            yield Rows(asked | for_totals, rows.lines)
            progress((number + 1) / len(scratch))
