"""Charts of any classifier's scores."""

from collections.abc import Sequence

from reportgen.content.captioned import Captioned
from reportgen.content.chart import (
    DIAGONAL,
    SHARE_ACROSS,
    SHARE_UP,
    Axis,
    Band,
    Chart,
    Dot,
    Histogram,
    Layer,
    Level,
    Line,
    Upright,
)
from reportgen.content.message import messages, sentences
from reportgen.content.quantities import Number, Percent
from reportgen.core.metrics.calibration import Calibration
from reportgen.core.metrics.curves import Curve, ScoreHistogram

# When every probability is below this, the full square would hide the curve in a corner.
SMALL_PROBABILITIES = 0.4
MOST_MARKED_POINTS = 11


def score_histogram(id: str, found: ScoreHistogram, threshold: float | None) -> Chart:
    layers: list[Layer] = [Histogram(found.edges, shares, series) for series, shares in enumerate(found.shares[::-1])]
    if threshold is not None:
        layers.append(Upright(threshold))
    return Chart(id, Axis(limits=(found.edges[0], found.edges[-1])), Axis("share"), layers)


def roc(id: str, curves: Sequence[Curve]) -> Chart:
    layers: list[Layer] = [DIAGONAL]
    for series, curve in enumerate(curves):
        layers.append(Line([0, *curve.alarm_rate], [0, *curve.recall], series))
        if curve.chosen:
            layers.append(Dot(curve.chosen.alarm_rate or 0, curve.chosen.recall or 0, series))
    return Chart(id, SHARE_ACROSS, SHARE_UP, layers)


def precision_recall(id: str, curves: Sequence[Curve]) -> Chart:
    layers: list[Layer] = []
    if len({curve.label for curve in curves}) == 1:
        layers.append(Level(curves[0].prevalence))
    for series, curve in enumerate(curves):
        layers.append(Line([0, *curve.recall], [curve.precision[0], *curve.precision], series, steps="pre"))
        if curve.chosen and curve.chosen.precision is not None:
            layers.append(Dot(curve.chosen.recall or 0, curve.chosen.precision, series))
    return Chart(id, SHARE_ACROSS, SHARE_UP, layers)


def _reliability(found: Calibration) -> Chart:
    curve = Line(found.said, found.happened, marked=len(found.said) <= MOST_MARKED_POINTS)
    layers: list[Layer] = [Band(found.said, found.band_low, found.band_high), DIAGONAL, curve]
    reach = max(found.said[-1], found.happened[-1])
    if 0 < reach < SMALL_PROBABILITIES:
        corner = Axis("share", (0, reach * 1.1))
        return Chart("calibration", corner, corner, layers)
    return Chart("calibration", SHARE_ACROSS, SHARE_UP, layers)


def calibration(found: Calibration | None) -> Captioned | None:
    if found is None:
        return None
    say = messages("sections.calibration", said=Percent(found.example.said), happened=Percent(found.example.happened))
    gap = say("small" if found.real else "by_luck")
    if found.matters:
        gap = say("matters", points=Number(found.gap * 100, 1))
    return Captioned(_reliability(found), say("title"), say("guide"), sentences(gap, say("example")))
