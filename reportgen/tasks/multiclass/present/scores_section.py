"""The section on how sure a model with many classes is."""

import math
from collections.abc import Sequence
from dataclasses import replace

from reportgen.content.captioned import Captioned
from reportgen.content.chart import Axis, Chart, Line
from reportgen.content.message import Label, message, messages, sentences
from reportgen.content.quantities import Count, Number, Percent
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.curves import Curve, ScoreHistogram
from reportgen.core.metrics.thresholds import Point
from reportgen.tasks.classification.present import charts
from reportgen.tasks.multiclass.present.explanations import Choosing

# Half, less what rounding can take from a share.
HALF = 0.4999
MOST_AUTOMATION_ROWS = 7
# The axis reaches down at least this far, so that a gap of a tenth of a point does not look like a cliff.
HIGHEST_FLOOR = 0.95
# Round sizes for the part of a chart that is drawn.
CORNERS, ALARM_WIDTHS, ROOM_IN_CORNER = (0.1, 0.2, 0.4), (0.01, 0.025, 0.05, 0.1, 0.25, 0.5), 1.5


@frozen
class ScoresView:
    sureness: Sequence[Captioned]
    curves: Sequence[Captioned]
    calibration: Captioned | None
    automation: Sequence[Point]


def _histogram(found: ScoreHistogram) -> Captioned:
    (wrong, right), say = found.medians, messages("multiclass.histogram")
    point = say("too_few")
    if wrong is not None and right is not None:
        point = say("medians", right=Number(right), wrong=Number(wrong))
    chart = charts.score_histogram("confidence", found, None)
    return Captioned(chart, say("title"), say("guide"), point, [say("right"), say("wrong")])


def _automation(p: Choosing, steps: Sequence[Point]) -> Captioned:
    right = [step.precision or 0 for step in steps]
    floor = min(*right, HIGHEST_FLOOR)
    room = 0.05 * (1 - floor)
    chart = Chart(
        "automation",
        Axis("share", (0, 1.02)),
        Axis("share", (floor - room, max(right) + room)),
        [Line([step.flagged_share for step in steps], right, marked=True)],
    )
    half = next(step for step in steps if step.flagged_share >= HALF)
    share, right_there = Percent(half.flagged_share), Percent(half.precision or 0, 1)
    point = message("multiclass.automation.point", share=share, right=right_there, accuracy=p.value("accuracy"))
    return Captioned(chart, message("multiclass.automation.title"), message("multiclass.automation.guide"), point)


def _corner(sizes: Sequence[float], reach: float) -> float | None:
    """The smallest of these that holds what lies so far from the best corner, with room to spare."""
    return next((size for size in sizes if reach * ROOM_IN_CORNER <= size), None)


def _zoomed(roc: Chart, precision_recall: Chart, curves: Sequence[Curve]) -> tuple[Chart, Chart] | None:
    """The curves of good classes lie on top of one another along the edges, and differ only in the corner."""
    dots = [curve.chosen for curve in curves if curve.chosen]
    if len(dots) < len(curves):
        return None
    size = _corner(CORNERS, max(1 - min(dot.recall or 0, dot.precision or 0) for dot in dots))
    if size is None:
        return None
    width = _corner(ALARM_WIDTHS, 2 * max(dot.alarm_rate or 0 for dot in dots)) or 1
    top, left = Axis("share", (1 - size, 1 + size / 50)), Axis("share", (-width / 50, width))
    return replace(roc, x=left, y=top), replace(precision_recall, x=top, y=top)


def _curves(p: Choosing, curves: Sequence[Curve]) -> list[Captioned]:
    say = messages("multiclass", auc=p.value("roc_auc"), average=p.value("average_precision"))
    whole = charts.roc("roc", curves), charts.precision_recall("precision_recall", curves)
    zoomed, keys = _zoomed(*whole, curves), [Label(curve.label) for curve in curves]
    (roc, other), corner = zoomed or whole, say("roc.corner") if zoomed else None
    guide = say("roc.guide_weakest", classes=Count(len(curves))) if len(curves) < len(p.e.classes) else say("roc.guide")
    title, other_guide = message("sections.precision_recall.title"), say("precision_recall.guide")
    return [
        Captioned(roc, say("roc.title"), sentences(guide, corner), say("roc.point"), keys),
        Captioned(other, title, sentences(other_guide, corner), say("precision_recall.point"), keys),
    ]


def scores(p: Choosing) -> ScoresView | None:
    details = p.e.details
    if details.histogram is None:
        return None
    # Counted from the end, so that the row for all the cases stays.
    every = math.ceil(len(details.automation) / MOST_AUTOMATION_ROWS)
    return ScoresView(
        sureness=[_histogram(details.histogram), _automation(p, details.automation)],
        curves=_curves(p, details.curves) if details.curves else [],
        calibration=charts.calibration(details.calibration),
        automation=details.automation[::-every][::-1],
    )
