"""Rows that are neighbours, from a table that is too large to hold. A sample has none."""

from functools import partial
from itertools import takewhile

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.frozen import frozen
from reportgen.read.columns import Rows, line_numbers
from reportgen.read.joining import concatenated
from reportgen.read.table import Table, Wanted, ignore_progress


@frozen
class Order:
    """That of the lines, or of a column that numbers the rows."""

    counter: str | None = None

    def places(self, rows: Rows) -> Array:
        return rows[self.counter].parsed.values if self.counter else line_numbers(rows.lines).astype(float)


def _between(order: Order, first: float, last: float, rows: Rows) -> list[Rows]:
    places = order.places(rows)
    chosen = np.flatnonzero((places >= first) & (places <= last))
    return [rows.take(chosen)] if len(chosen) else []


def stretch(table: Table, wanted: Wanted, order: Order, first: float, last: float) -> Rows | None:
    """The rows from one place to another, in no particular order."""
    between = partial(_between, order, first, last)
    if order.counter or table.is_remote or table.is_shuffled:
        pieces = table.map_reduce(wanted, between, ignore_progress)
    else:
        batches = table.batches(wanted, ignore_progress)
        early = takewhile(lambda rows: not rows.count or rows.lines[0] <= last, batches)
        pieces = [piece for rows in early for piece in between(rows)]
    return concatenated(pieces) if pieces else None
