"""Rows that are part of a sheet and not cases: totals, and the header again where files were joined."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.arrays import Array
from reportgen.load import names
from reportgen.load.columns import Column, Rows, as_text
from reportgen.load.table import Note

SEARCHED_ROWS = 50_000
_WORDS = (
    "(?:grand |sub-? ?)?totals?|totale?|totaal|sum|summe|gesamt|suma|somme|average|avg|mean|overall|all|合計|合计|总计|"
    "итого"
)
_MARKER = rf"(?i)^\W*(?:{_WORDS})\W*$|^\W*(?:grand |sub-? ?)?totals? |[ ](?:sub)?total\W*$"


def _is_text(column: Column) -> bool:
    return "string" in str(column.values.type) and "list" not in str(column.values.type)


def _repeated_headers(rows: Rows) -> Array:
    columns = [column for column in rows.values() if not names.is_counter(column.name)]
    if len(columns) < 2 or not all(map(_is_text, columns)):
        return np.zeros(0, np.intp)
    first = min(columns, key=lambda column: "dictionary" not in str(column.values.type))
    spellings = [first.name, f" {first.name}", f"\ufeff{first.name}", f"{first.name} "]
    suspects = np.flatnonzero(pc.is_in(first.values, pa.array(spellings)))
    if len(suspects) > rows.count / 2 or all(names.key(column.name).isdecimal() for column in columns):
        return suspects[:0]
    return np.array(
        [row for row in suspects if all(names.key(c.cell(int(row))) == names.key(c.name) for c in columns)], np.intp
    )


def _adds_up(values: Array, row: int, counted: Array) -> bool:
    """Whether a row holds the sums or the means of the counted rows, in every column that it fills."""
    filled = np.isfinite(values[:, row])
    if counted.sum() < 2 or not filled.any():
        return False
    parts, claimed = values[filled][:, counted], values[filled, row]
    sums = np.nansum(parts, axis=1)
    return bool((np.isclose(claimed, sums, rtol=1e-3) | np.isclose(claimed, sums / counted.sum(), rtol=1e-2)).all())


def _totals(rows: Rows) -> Array:
    start = max(rows.count - SEARCHED_ROWS, 0)
    tail = rows.take(np.arange(start, rows.count)) if start else rows
    marked = np.zeros(tail.count, bool)
    for column in filter(_is_text, tail.values()):
        words = np.asarray(pc.match_substring_regex(as_text(column.values), _MARKER))
        is_class = column.shape == "text" and (names.role(column.name) or names.is_telling(column.name))
        marked |= words & (not is_class or (words.sum() == 1 and _alone_in_row(tail, column, int(words.argmax()))))
    numeric = [
        c for c in tail.values() if (names.role(c.name) or not (names.is_id(c.name) or names.is_counter(c.name)))
    ]
    if not marked.any():
        return _unlabelled_total(rows, numeric)
    values = np.array([c.parsed.values for c in numeric if c.shape in ("fraction", "whole")]).reshape(-1, tail.count)
    if marked.sum() > 2000:
        return np.zeros(0, np.intp)
    found: list[int] = []
    last = -1
    for row in np.flatnonzero(marked).tolist():
        since = np.arange(tail.count)
        closing = marked[row:].all() and marked.sum() - len(found) <= tail.count - row <= 3
        if closing or _adds_up(values, row, (since > last) & (since < row)) or _adds_up(values, row, ~marked):
            found.append(row)
        last = row
    return np.array(found, np.intp) + start


def _alone_in_row(rows: Rows, column: Column, row: int) -> bool:
    """Whether no other column gives a class in this row, as it would if the word were a class."""
    others = [other for other in rows.values() if other is not column and other.shape == "text"]
    return bool(others) and not any(any(map(str.isalpha, other.cell(row))) for other in others)


def _unlabelled_total(rows: Rows, columns: list[Column]) -> Array:
    """A last row that is the exact sum of those above, in two or more columns."""
    last, summing = rows.count - 1, 0
    for column in columns[:20] if 4 < rows.count <= SEARCHED_ROWS else ():
        if column.shape in ("fraction", "whole") and np.isfinite((values := column.parsed.values)[-1]):
            adds_up = np.isclose(values[-1], np.nansum(values[:-1]), rtol=1e-5, atol=0)
            summing += bool(
                (adds_up and np.count_nonzero(values[:-1]) > 2 and column.shape == "fraction")
                or (adds_up and len(np.unique(values)) > 4)
            )
    return np.array([last] if summing > 1 else [], np.intp)


def without_furniture(rows: Rows) -> tuple[Rows, list[Note]]:
    notes = []
    for code, find in (("repeated-header", _repeated_headers), ("totals-row", _totals)):
        if 0 < len(found := find(rows)) < rows.count:
            notes.append(Note(code, {"n": len(found)}))
            rows = rows.without(found)
    return rows, notes
