"""The ways in which cases can be divided, along which the scan looks for slices."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import Cases, Source
from reportgen.core.data.frozen import frozen

AxisKind = Literal["columns", "fold", "period", "row_order", "horizon", "series", "prediction"]
Form = Literal["names", "whole", "numbers", "days", "moments"]
"""What an axis holds. Days and moments are in seconds since 1970."""


@dataclass(frozen=True, eq=False)
class Axis:
    """Its levels are its names or ranges, then one for blanks, and last one for the cases that no rule may name."""

    kind: AxisKind
    column: str
    levels_of: Callable[[Cases], Array]
    form: Form = "names"
    names: Sequence[str] = ()
    starts: Sequence[float] = ()
    """Where each range after the first begins."""

    @property
    def is_ordered(self) -> bool:
        return self.form != "names"

    @property
    def blank(self) -> int:
        """Also the number of its names or ranges."""
        return len(self.starts) + 1 if self.is_ordered else len(self.names)

    @property
    def level_count(self) -> int:
        return self.blank + 2


def range_levels(starts: Sequence[float], values: Array, are_blanks: bool = False) -> Array:
    """For an axis with these starts. A missing value is a blank, or else in no slice."""
    missing = len(starts) + (1 if are_blanks else 2)
    return np.where(np.isnan(values), missing, np.searchsorted(starts, values, "right")).astype(np.int16)


@frozen
class Scannable:
    """What the input offers the scan. Its cases have their `line`, and one model's output."""

    sample: Cases
    """With every spare column."""
    share: float
    """The sample holds the cases for which `uniform(line)` is below this."""
    with_columns: Callable[[Sequence[str]], Source]
    """Gives all the cases, with these spare columns."""
    axes: Sequence[Axis]
    """Those that it takes the input to name. The cases themselves give the others."""
    left_out: Mapping[str, str]
    """For each spare column that is no axis, why not."""
    has_row_order: bool
    time_column: str
    is_dated: bool
