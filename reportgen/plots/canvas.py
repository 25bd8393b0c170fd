"""One look for every chart, whatever the user's own matplotlib settings are."""

import io
import os
import re
import sys
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

# A backend that is not installed, such as one left over from Jupyter, would stop the import.
_backend = None if "matplotlib" in sys.modules else os.environ.pop("MPLBACKEND", None)

import matplotlib

if _backend:
    os.environ["MPLBACKEND"] = _backend
    with suppress(ValueError):
        matplotlib.rcParams["backend"] = _backend

from matplotlib.axes import Axes as Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

BLUE, ORANGE, GREEN, PURPLE, GREY, PALE, INK = (
    "#1d4ed8",
    "#b45309",
    "#047857",
    "#7e22ce",
    "#64748b",
    "#dbeafe",
    "#0f172a",
)
# Lines differ in dashes as well as colour. The keys in style.css match these.
SERIES: tuple[dict[str, Any], ...] = (
    {"color": BLUE, "linestyle": "-"},
    {"color": ORANGE, "linestyle": (0, (4, 1.6))},
    {"color": GREEN, "linestyle": (0, (1, 1.2))},
    {"color": PURPLE, "linestyle": "-", "linewidth": 0.8},
)
GUIDE: dict[str, Any] = {"color": GREY, "linestyle": (0, (3, 3)), "linewidth": 0.8}
MARK: dict[str, Any] = {
    "marker": "o",
    "markersize": 6.5,
    "markeredgecolor": "white",
    "linestyle": "",
    "clip_on": False,
    "zorder": 5,
}
SIZE = (3.5, 2.2)

_STYLE: dict[Any, Any] = {
    "svg.hashsalt": "reportgen",
    "svg.fonttype": "none",
    "font.size": 7.5,
    "font.sans-serif": ["DejaVu Sans", "Arial"],
    "axes.edgecolor": "#cbd5e1",
    "axes.labelcolor": "#334155",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#eef2f6",
    "lines.linewidth": 1.6,
    "xtick.color": "#475569",
    "ytick.color": "#475569",
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "text.parse_math": False,
}
_SUFFIXES = ((1e12, "T"), (1e9, "B"), (1e6, "M"), (1e3, "k"))


def as_percent(*axes: Axis) -> None:
    for axis in axes:
        axis.set_major_formatter(FuncFormatter(lambda share, _: f"{share * 100:.6g}%".replace("-", "−")))


def unit_square(axes: Axes) -> None:
    axes.set(xlim=(-0.01, 1.01), ylim=(-0.02, 1.02))
    as_percent(axes.xaxis, axes.yaxis)


def as_amounts(*axes: Axis) -> None:
    """Short tick labels for any size of number. Where ticks differ only in late digits, matplotlib's offset stays."""
    for axis in axes:
        low, high = axis.get_view_interval()
        if high - low > (reach := max(abs(low), abs(high))) / 300:
            axis.set_major_formatter(FuncFormatter(partial(_amount, reach)))


def _amount(reach: float, value: float, _position: int) -> str:
    size, suffix = next((pair for pair in _SUFFIXES if 1e4 <= reach < 1e15 and reach >= pair[0]), (1.0, ""))
    shown = f"{value / size:.5g}{suffix}".replace("e-0", "e-").replace("e+", "e").replace("-", "−")
    return "0" if abs(value) < 1e-9 * reach else shown


def svg(draw: Callable[[Axes], None], labels: Mapping[str, Any]) -> bytes:
    defaults: dict[Any, Any] = {key: value for key, value in matplotlib.rcParamsDefault.items() if key != "backend"}
    with matplotlib.rc_context(defaults | _STYLE):
        figure = Figure(figsize=SIZE)
        axes = figure.add_axes((0.165, 0.17, 0.785, 0.785))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
        # Fixed places for the labels save measuring every tick.
        axes.xaxis.set_label_coords(0.5, -0.13)
        axes.yaxis.set_label_coords(-0.155, 0.5)
        axes.set(xlabel=labels.get("x", ""), ylabel=labels.get("y", ""))
        axes.set_title("", y=1)
        draw(axes)
        output = io.BytesIO()
        figure.savefig(output, format="svg", dpi=150, metadata=dict.fromkeys(("Date", "Creator", "Format", "Type")))
    return _smaller(output.getvalue())


def _smaller(document: bytes) -> bytes:
    document = re.sub(
        rb"(?<=[ \"]\d\.\d\d)\d{4}\b|(?<=[ \"]\d\d\.\d\d)\d{3,4}\b|(?<=[ \"]\d\d\d\.\d\d)\d{3,4}\b",
        b"",
        document[document.index(b"<svg") :],
    )
    return re.sub(rb"\s+", b" ", document)
