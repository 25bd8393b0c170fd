"""Charts as they stand on the page, with their words."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.content.chart import Axis, Chart, Layer, Line, Ranges
from reportgen.content.message import Argument
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.metric import Estimate, Metric


@frozen
class Captioned:
    chart: Chart
    title: Argument
    guide: Argument
    """How to read such a chart."""
    point: Argument
    """What this one shows. It is also the text alternative."""
    keys: Sequence[Argument] = ()


class BarRow(NamedTuple):
    label: Argument
    shown: Argument
    estimate: Estimate


@frozen
class Bars:
    """A chart that the page sets by itself, so that its rows can bear the user's names."""

    title: Argument
    point: Argument
    rows: Sequence[BarRow]
    along: tuple[float, float]


def trend(id: str, across: Axis, metric: Metric, estimates: Sequence[Estimate], marks: Sequence[Layer] = ()) -> Chart:
    """A metric over periods, horizons or runs."""
    ranges = Ranges([estimate.low for estimate in estimates], [estimate.high for estimate in estimates])
    values = Line(range(len(estimates)), [estimate.value for estimate in estimates], marked=True)
    return Chart(id, across, Axis("share" if metric.unit == "share" else "amount"), [ranges, values, *marks])
