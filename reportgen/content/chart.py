"""A chart as data. The user's names stay out of it, since only HTML sets every language well.

It imports no statistics, so that the process that draws need not load them.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from reportgen.core.data.arrays import Array
from reportgen.core.data.frozen import frozen

Values: TypeAlias = Array | Sequence[float | None]
Limits: TypeAlias = tuple[float | None, float | None]


@frozen
class Marks:
    """Those of a language within a number."""

    decimal: str = "."
    group: str = ","

    def __call__(self, number: str) -> str:
        """From the way that Python writes it."""
        return number.translate({ord("."): self.decimal, ord(","): self.group})


@frozen
class ChartWords:
    """All that a language changes in a chart."""

    labels: tuple[str, str]
    suffixes: Mapping[int, str]
    """They shorten the ticks of some powers of ten."""
    marks: Marks


@frozen
class Line:
    x: Values
    y: Values
    series: int = 0
    """Chooses the colour and the dashes. The caption's keys come in the same order."""
    steps: Literal["pre", "post"] | None = None
    marked: bool = False
    thin: bool = False


@frozen
class Guide:
    """A dashed line to compare with."""

    x: Values
    y: Values


@frozen
class Level:
    """A dashed line across the whole chart."""

    y: float


@frozen
class Upright:
    x: float
    dashed: bool = False


@frozen
class Dot:
    x: float
    y: float
    series: int = 0


@frozen
class Strip:
    """A small dot for each value."""

    x: Array
    y: Array


@frozen
class Tags:
    """A number beside each point, by which a table names it."""

    x: Array
    y: Array
    numbers: Sequence[int]


@frozen
class Band:
    x: Array
    low: Array
    high: Array


@frozen
class Ranges:
    """Pale upright bars."""

    low: Values
    high: Values
    x: Values | None = None
    """None for 0, 1, 2 and so on."""


@frozen
class Histogram:
    edges: Array
    heights: Array
    series: int | None = None
    """None for one that stands alone, and so can be solid."""


@frozen
class Scatter:
    """Points beyond the axes' limits are marked at the edge."""

    x: Array
    y: Array
    weight: Array


@frozen
class Density:
    """Weights in a grid that fills the axes, with a border of cells for what lies beyond them."""

    bordered: Array


Layer: TypeAlias = Line | Guide | Level | Upright | Dot | Strip | Tags | Band | Ranges | Histogram | Scatter | Density


@frozen
class Axis:
    kind: Literal["share", "amount"] = "amount"
    limits: Limits = (None, None)
    names: Sequence[str] = ()
    """For an axis of periods or runs, one for each of 0, 1, 2 and so on."""
    most_names: int = 0


# A little room keeps a line at 0 or 100% from being cut in half.
SHARE_ACROSS, SHARE_UP = Axis("share", (-0.01, 1.01)), Axis("share", (-0.02, 1.02))
DIAGONAL = Guide([0, 1], [0, 1])
MOST_SERIES = 4


@dataclass(frozen=True, eq=False)
class Chart:
    id: str
    """Its axes' labels are charts.ID.x and charts.ID.y."""
    x: Axis
    y: Axis
    layers: Sequence[Layer]
