"""Where each case stood in the input."""

import re
from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import Identity
from reportgen.core.data.frozen import frozen
from reportgen.read.columns import Column, lines_of

_EMPTY_CLOCK = re.compile(r"(?: 00:00:00)?(?:\.0+)?$")


def _holds_moments(column: Column) -> bool:
    return bool(pa.types.is_timestamp(column.values.type))


def shown_id(columns: Sequence[Column], row: int) -> str:
    return " / ".join(
        _EMPTY_CLOCK.sub("", column.cell(row)) if _holds_moments(column) else column.cell(row) for column in columns
    )


@frozen
class InInput:
    ids: Sequence[Column]
    shown: Sequence[Column]
    lines: Array | range
    is_numbered: bool
    """Whether the lines are places that a user could look up."""
    kept: Array | None
    """The rows that became cases, unless all did."""

    def rows_of(self, cases: Array) -> Array:
        return cases if self.kept is None else self.kept[cases]

    def lines_of(self, cases: Array) -> Array:
        return lines_of(self.lines, self.rows_of(cases))

    def identify(self, case: int) -> Identity:
        one = np.array([case])
        row, line = int(self.rows_of(one)[0]), int(self.lines_of(one)[0])
        cells = tuple(column.cell(row) for column in self.shown)
        return Identity(shown_id(self.ids, row) or None, line if self.is_numbered and line >= 0 else None, cells)
