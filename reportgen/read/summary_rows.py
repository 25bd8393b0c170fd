"""Rows that are part of a sheet and not cases: totals, and the header again where files were joined."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.arrays import Array
from reportgen.errors import InputError, quoted
from reportgen.read import names
from reportgen.read.columns import Column, Rows, as_text, is_text
from reportgen.read.settings import NameHints
from reportgen.read.summary_labels import SummaryLabel
from reportgen.read.table import Note, Progress, Table, Wanted
from reportgen.read.totals import find_totals

COMPARED_LABELS = 1000
"""A column with more labels than this holds ids, and its first ones are enough."""
SHEET_COLUMNS = 30
"""In the head, totals are looked for in so many columns."""


def _holding_own_name(column: Column) -> Array:
    if not pa.types.is_dictionary(column.values.type):
        return np.flatnonzero(pc.equal(pc.utf8_trim(as_text(column.values), " \ufeff"), column.name))
    codes, texts, _ = column.spellings
    alike = [code for code, text in enumerate(texts[:COMPARED_LABELS]) if names.key(text) == names.key(column.name)]
    return np.flatnonzero(np.isin(codes, alike)) if alike else np.zeros(0, np.intp)


def _repeated_headers(rows: Rows, hints: NameHints) -> Array:
    own = [column for column in rows.values() if column.origin.file == rows.file]
    columns = [column for column in own if not hints.is_counter(column.name)]
    all_text = all(is_text(column.values.type) for column in columns)
    only_numbered = all(names.key(column.name).isdecimal() for column in columns)
    if len(columns) < 2 or not all_text or only_numbered:
        return np.zeros(0, np.intp)
    coded = [column for column in columns if pa.types.is_dictionary(column.values.type)]
    suspects = _holding_own_name((coded or columns)[0])
    if len(suspects) > rows.count / 2:
        return suspects[:0]
    for column in columns:
        cells = as_text(column.take(suspects).values).to_pylist() if len(suspects) else []
        suspects = suspects[np.array([names.key(cell) == names.key(column.name) for cell in cells], bool)]
    return suspects


def _question(column: Column, row: int, label: SummaryLabel) -> InputError:
    place = f"{column.origin.file}, {column.origin.row_noun} {column.lines[row]}"
    name = quoted(label.text) if label.text else f"the row with no {quoted(column.name)}"
    return InputError(
        f"{place}: {name} looks like a row of totals, but its numbers do not follow from the other rows.",
        "If it is a total, delete it or bring it up to date. If it is a case, give it another name.",
    )


def without_summary_rows(rows: Rows, hints: NameHints) -> tuple[Rows, list[Note]]:
    notes = []
    headers = _repeated_headers(rows, hints)
    if len(headers):
        notes.append(Note("repeated-header", {"n": len(headers)}))
        rows = rows.without(headers)
    totals, doubtful = find_totals(rows, hints)
    for row, label in doubtful.items():
        raise _question(rows[label.column], row, label)
    if totals:
        noun = rows.origin.row_noun
        lines, labels = [int(rows.lines[row]) for row in totals], [label.text for label in totals.values()]
        notes.append(Note("totals-row", {"n": len(totals), "unit": noun, "lines": lines, "labels": labels}))
        rows = rows.without(np.array(list(totals)))
    return rows.only(name for name, column in rows.items() if not column.only_for_totals), notes


class _WithHeadOfCases(Table):
    """Its batches still hold the summary rows, since it takes all the rows to be sure of them."""

    def __init__(self, table: Table, head: Rows, labelled: Sequence[str]) -> None:
        self.table, self.head, self.labelled = table, head, labelled
        self.name, self.files, self.notes, self.targets = table.name, table.files, table.notes, table.targets
        self.rows_known, self.in_memory = table.rows_known, table.in_memory

    def batches(self, wanted: Wanted, progress: Progress) -> Iterator[Rows]:
        added = [name for name in self.labelled if name not in wanted.names]
        for rows in self.table.batches(replace(wanted, names=[*wanted.names, *added]), progress):
            yield Rows({**rows, **{name: replace(rows[name], only_for_totals=True) for name in added}}, rows.lines)


def with_head_of_cases(table: Table, hints: NameHints) -> Table:
    """The head says which columns are read and what they hold, so a row that is no case must not be in it."""
    if table.is_remote:
        return table
    searched = table.names[:SHEET_COLUMNS]
    head = table.head.without(_repeated_headers(table.head.only(searched), hints))
    totals, doubtful = find_totals(head.only(searched), hints)
    found = totals | doubtful
    head = head.without(np.array(list(found)))
    labelled = [name for name in searched if any(label.column == name for label in found.values())]
    return table if head is table.head else _WithHeadOfCases(table, head, labelled)
