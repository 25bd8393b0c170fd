"""Columns whose cells hold scores together with their classes. They become one column a class, as in JSON."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.core.data.frozen import frozen
from reportgen.errors import InputError, quoted
from reportgen.read import numbers
from reportgen.read.columns import Column, Rows, is_list, is_text
from reportgen.read.formats.literals import parse_literal
from reportgen.read.formats.records import Record, columns_of, flat_record, keys_of, names_classes, names_scores
from reportgen.read.settings import NameHints, ReadSettings
from reportgen.read.table import Progress, Table, Wanted, check_width, ignore_progress

GLANCED_ROWS = 20
"""A column is looked at closely only if one of its first cells starts like a dictionary."""
ROUNDING = 0.02
"""How far from 1 rounded probabilities may add up."""


@frozen
class _Packed:
    """A column of dictionaries, or a column that lists classes and one that lists their scores."""

    columns: tuple[str, ...]
    keys: Sequence[str] = ()
    """The columns that they become."""


def _with_text_keys(value: Any) -> Any:
    return {str(key): item for key, item in value.items()} if isinstance(value, dict) else value


def _cells(column: Column) -> list[Any]:
    """None where a cell is missing."""
    cells = column.values.to_pylist()
    if pa.types.is_map(column.values.type):
        return [None if cell is None else _with_text_keys(dict(cell)) for cell in cells]
    for row, cell in enumerate(cells):
        if not isinstance(cell, str):
            continue
        try:
            cells[row] = None if numbers.is_missing(cell) else _with_text_keys(parse_literal(cell))
        except ValueError:
            raise _unreadable(column, row) from None
        if not isinstance(cells[row], dict | list | None):
            raise _unreadable(column, row)
    return list(cells)


def _unreadable(column: Column, row: int) -> InputError:
    remedy = "Correct it, or empty the cell to leave the row out."
    return column.error(row, "is not a dictionary or list like those in the other rows", remedy)


def _records(rows: Rows, packed: _Packed, hints: NameHints) -> list[Record]:
    parent, dot, _ = packed.columns[0].rpartition(".")
    keys = [name.removeprefix(parent + dot) for name in packed.columns]
    records = []
    for row, cells in enumerate(zip(*(_cells(rows[name]) for name in packed.columns), strict=True)):
        record = {key: cell for key, cell in zip(keys, cells, strict=True) if cell}
        try:
            records.append(flat_record(record, rows.file, hints, parent + dot))
        except TypeError:  # An inner key that is not text.
            raise _unreadable(rows[packed.columns[0]], row) from None
        if not records[-1].keys().isdisjoint(packed.columns):
            raise rows[packed.columns[-1]].error(row, "does not give one score for each class", "Correct the row.")
    return records


def _holds_records(column: Column) -> bool:
    kind = column.values.type
    if pa.types.is_map(kind) or (is_list(kind) and pa.types.is_struct(kind.value_type)):
        return True
    if not is_text(kind):
        return False
    return any(cell and cell.lstrip().startswith(("{", "[{")) for cell in column.values[:GLANCED_ROWS].to_pylist())


def _candidates(head: Rows, hints: NameHints) -> Iterator[_Packed]:
    for name, column in head.items():
        parent, _, key = name.rpartition(".")
        if names_classes(key):
            for other in head:
                other_parent, _, other_key = other.rpartition(".")
                if other != name and other_parent == parent and names_scores(other_key, hints):
                    yield _Packed((name, other))
        if _holds_records(column):
            yield _Packed((name,))


def _first_values(head: Rows, packed: _Packed, hints: NameHints) -> list[Any]:
    """Those of the first cell that holds any."""
    rows = head.only(packed.columns)
    with suppress(InputError):
        for row in range(min(GLANCED_ROWS, head.count)):
            (record,) = _records(rows.take(np.array([row])), packed, hints)
            if record:
                return list(record.values())
    return []


def _holds_scores(head: Rows, packed: _Packed, settings: ReadSettings) -> bool:
    """Other dictionaries, such as a case's metadata or an answer in JSON, stay as they are."""
    values, name = _first_values(head, packed, settings.hints), packed.columns[-1]
    if not all(isinstance(value, int | float) for value in values):
        return settings.hints.has_role(name) and any(isinstance(value, float) for value in values)
    if len(packed.columns) > 1 or settings.hints.has_role(name) or name in settings.named:
        return len(values) > 1 or any(isinstance(value, float) for value in values)
    return len(values) > 1 and min(values) >= 0 and abs(sum(values) - 1) < ROUNDING


def _with_keys(packed: _Packed, table: Table, hints: NameHints) -> _Packed:
    records = _records(table.head, packed, hints)
    keys = keys_of(records)
    if any(record and len(record) < len(keys) for record in records):
        # Each row scores only some classes, so a rare one may come late.
        batches = table.batches(Wanted(packed.columns), ignore_progress)
        keys = keys_of(record for rows in batches for record in _records(rows, packed, hints))
    return replace(packed, keys=keys)


def _late_class(file: str, column: str) -> InputError:
    """To pass over it would hand its rows to the class with the next highest score."""
    return InputError(
        f"{file}: the score {quoted(column)} first appears far down, after rows that all scored the same classes.",
        "Give every row a score for every class, or shuffle the rows.",
    )


class Unpacked(Table):
    def __init__(self, table: Table, packed: Sequence[_Packed], hints: NameHints) -> None:
        self.table, self.packed, self.hints = table, packed, hints
        self.name, self.files, self.notes = table.name, table.files, table.notes
        self.rows_known, self.in_memory = table.rows_known, table.in_memory
        becomes: dict[str, Sequence[str]] = {name: each.keys for each in packed for name in each.columns}
        names = list(dict.fromkeys(key for name in table.names for key in becomes.get(name, [name])))
        check_width(len(names), table.name)
        self.head = self._unpack(table.head, packed).only(names)

    def _unpack(self, rows: Rows, packed: Sequence[_Packed]) -> Rows:
        columns = dict(rows)
        for each in packed:
            records, known = _records(rows, each, self.hints), set(each.keys)
            for key in keys_of(records):
                if key not in known:
                    raise _late_class(self.name, key)
            origin = replace(rows[each.columns[0]].origin, decimal="point")
            columns |= Rows.of(columns_of(records, each.keys), origin, rows.lines)
        return Rows(columns, rows.lines)

    def batches(self, wanted: Wanted, progress: Progress) -> Iterator[Rows]:
        needed = [each for each in self.packed if not set(each.keys).isdisjoint(wanted.names)]
        plain = [name for name in wanted.names if name in self.table.head]
        stored = list(dict.fromkeys([*plain, *(name for each in needed for name in each.columns)]))
        for rows in self.table.batches(replace(wanted.of(plain), names=stored), progress):
            yield self._unpack(rows, needed).only(wanted.names)


def unpacked(table: Table, settings: ReadSettings) -> Table:
    if table.head.origin.tool:
        return table
    packed = []
    for candidate in _candidates(table.head, settings.hints):
        if _holds_scores(table.head, candidate, settings):
            found = _with_keys(candidate, table, settings.hints)
            if table.head.keys().isdisjoint(found.keys):  # Else the file has them as columns already.
                packed.append(found)
    return Unpacked(table, packed, settings.hints) if packed else table
