"""The slider of thresholds. Each stop is worked out here, and the page's script only chooses among them."""

import math
from collections.abc import Sequence

from reportgen.content.message import Argument, Message, messages
from reportgen.content.quantities import Count, Exact, Percent
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.thresholds import Point
from reportgen.tasks.binary.present.explanations import Flagging
from reportgen.tasks.binary.present.threshold_advice import suggested


@frozen
class Mark:
    role: str
    stop: int
    label: Message


@frozen
class Slider:
    thresholds: Sequence[float]
    figures: Sequence[Sequence[Argument]]
    """For each stop, those of `text` in the order of their slots."""
    text: Message
    marks: Sequence[Mark]
    """It opens on the first."""
    as_predicted: Message | None
    """What it says at the first mark, if no threshold gives the model's own decisions."""


def _figures(p: Flagging, point: Point) -> list[Argument]:
    return [
        Exact(point.threshold or 0),
        Percent(point.flagged_share),
        Count(point.caught),
        Count(point.missed),
        Count(point.alarms),
        Percent(point.recall or 0),
        p.figure("cost", point.cost or 0) if "cost" in p.e.metrics else None,
    ]


def _nearest(sweep: Sequence[Point], point: Point) -> int:
    """By its counts. Of equally near stops, its own threshold, or else the roundest."""

    def distance(stop: int) -> tuple[float, bool, int]:
        other = sweep[stop]
        apart = abs(other.caught - point.caught) + abs(other.alarms - point.alarms)
        is_own = other.threshold == point.threshold
        return 0 if is_own else round(apart, 6), not is_own, len(f"{2 * (other.threshold or 0):g}")

    return min(range(len(sweep)), key=distance)


def _has_same_counts(one: Point, other: Point) -> bool:
    return math.isclose(one.caught, other.caught) and math.isclose(one.alarms, other.alarms)


def slider(p: Flagging, sweep: Sequence[Point]) -> Slider:
    now, advised, as_predicted, say = p.e.details.counts, suggested(p), None, messages("binary.slider")
    if advised and all(point.threshold != advised.threshold for point in sweep):
        sweep = sorted([*sweep, advised], key=lambda point: point.threshold or 0)
    thresholds, start, label = [point.threshold or 0 for point in sweep], len(sweep) // 2, say("reset")
    if now:
        start = _nearest(sweep, now)
        label = say("now", threshold=Exact(thresholds[start]))
    if now and not _has_same_counts(now, sweep[start]):
        label, flagged = say("now_as_predicted"), Percent(now.flagged_share)
        caught, missed, alarms = Count(now.caught), Count(now.missed), Count(now.alarms)
        as_predicted = say("as_predicted", flagged=flagged, caught=caught, missed=missed, alarms=alarms)
    marks = [Mark("now", start, label)]
    if advised:
        stop = _nearest(sweep, advised)
        marks.append(Mark("suggested", stop, say("suggested", threshold=Exact(thresholds[stop]))))
    text = say("priced" if "cost" in p.e.metrics else "text")
    return Slider(thresholds, [_figures(p, point) for point in sweep], text, marks, as_predicted)
