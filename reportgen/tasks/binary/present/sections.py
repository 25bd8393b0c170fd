"""The sections on two classes' scores and thresholds."""

from collections.abc import Sequence

from reportgen.content.captioned import Captioned
from reportgen.content.message import NO_VALUE, Argument, Between, Label, message, messages, sentences
from reportgen.content.quantities import Count, Exact, Number, Percent
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.curves import Curve, ScoreHistogram
from reportgen.core.metrics.thresholds import DecisionCurve, Point, Thresholds
from reportgen.tasks.binary.present import charts
from reportgen.tasks.binary.present.explanations import Flagging
from reportgen.tasks.binary.present.slider import Slider, slider
from reportgen.tasks.binary.present.threshold_advice import round_cheapest, with_meeting_gates
from reportgen.tasks.classification.present import charts as class_charts


@frozen
class MistakesView:
    total: Count
    caught: Count
    missed: Count
    alarms: Count
    left_alone: Count
    positive: Label
    negative: Label


@frozen
class ThresholdRow:
    point: Point
    aim: Argument
    threshold: Argument
    precision: Argument
    stands_out: bool


@frozen
class ThresholdsView:
    charts: Sequence[Captioned]
    lead: Argument
    rows: Sequence[ThresholdRow]
    priced: bool
    slider: Slider


@frozen
class ScoresView:
    histogram: Captioned
    roc: Captioned | None = None
    precision_recall: Captioned | None = None
    calibration: Captioned | None = None
    thresholds: ThresholdsView | None = None


def mistakes(p: Flagging) -> MistakesView | None:
    counts = p.e.details.counts
    if counts is None:
        return None
    return MistakesView(
        total=Count(counts.total),
        caught=Count(counts.caught),
        missed=Count(counts.missed),
        alarms=Count(counts.alarms),
        left_alone=Count(counts.left_alone),
        positive=Label(p.e.classes[1]),
        negative=Label(p.e.classes[0]),
    )


def _histogram(p: Flagging, found: ScoreHistogram) -> Captioned:
    negative, positive = found.medians
    point = message("binary.histogram.too_few")
    if negative is not None and positive is not None:
        point = message("binary.histogram.medians", positive=Number(positive), negative=Number(negative))
    guide: list[Argument] = [message("binary.histogram.guide")]
    if p.e.threshold is not None and found.edges[0] <= p.e.threshold <= found.edges[-1]:
        guide.append(message("binary.histogram.threshold"))
    if found.beyond:
        guide.append(message("sections.charts.bars_beyond", cases=Count(found.beyond)))
    guide.append(p.notice(message("binary.histogram.redacted")))
    keys = [message("binary.histogram.positive"), message("binary.histogram.negative")]
    chart = class_charts.score_histogram("scores", found, p.e.threshold)
    return Captioned(chart, message("binary.histogram.title"), sentences(*guide), point, keys)


def _roc(p: Flagging, curve: Curve) -> Captioned:
    guide = message("binary.roc.guide_with_dot" if p.e.details.counts else "binary.roc.guide")
    point = message("binary.roc.point", auc=p.value("roc_auc"))
    return Captioned(class_charts.roc("roc", [curve]), message("binary.roc.title"), guide, point)


def _precision_recall(p: Flagging, curve: Curve) -> Captioned:
    average, guessing = p.value("average_precision"), p.figure("average_precision", curve.prevalence)
    say = messages("binary.precision_recall", average=average, guessing=guessing)
    chart = class_charts.precision_recall("precision_recall", [curve])
    return Captioned(chart, message("sections.precision_recall.title"), say("guide"), say("point"))


def _trade_off(p: Flagging, found: Thresholds) -> Captioned:
    most = [point for point in found.table if point.role == "catch"][-1]
    say = messages("binary.trade_off", flagged=Percent(most.flagged_share), recall=Percent(most.recall or 0))
    keys = [say("recall"), say("precision"), say("flagged")]
    return Captioned(charts.trade_off(found.sweep, p.e.threshold), say("title"), say("guide"), say("point"), keys)


def _cost(p: Flagging, found: Thresholds, cheapest: Point) -> Captioned:
    say = messages("binary.cost", lowest=p.figure("cost", cheapest.cost or 0), now=p.value("cost"))
    chart = charts.cost(found.sweep, p.e.threshold, cheapest, p.e.metrics["cost"].baseline or 0)
    return Captioned(chart, say("title"), say("guide_with_rule" if p.e.baseline_column else "guide"), say("point"))


def _decision_curve(curve: DecisionCurve) -> Captioned:
    say = messages("binary.decision_curve")
    point = say("ahead", chances=Between(*map(Percent, curve.useful))) if curve.useful else say("never")
    return Captioned(charts.decision_curve(curve), say("title"), say("guide"), point, [say("model"), say("everyone")])


def _row(p: Flagging, found: Point) -> ThresholdRow:
    point = round_cheapest(p) if found.role == "cheapest" and p.e.details.impact else found
    role = found.role if point.cost == found.cost else "nearly_cheapest"
    threshold: Argument
    if point.threshold is None:
        threshold = message("binary.thresholds.as_predicted")
    elif point.flagged or point.role == "now":
        threshold = Exact(point.threshold)
    else:
        threshold = message("binary.thresholds.none")
    aim = message(f"binary.aims.{role}", share=Percent(point.target or 0))
    precision = NO_VALUE if point.precision is None else Percent(point.precision)
    return ThresholdRow(point, aim, threshold, precision, point.role in ("now", "cheapest", "gates"))


def _thresholds(p: Flagging, found: Thresholds) -> ThresholdsView:
    impact, priced = p.e.details.impact, "cost" in p.e.metrics
    drawn = [_trade_off(p, found)]
    if impact and impact.cheapest:
        drawn.append(_cost(p, found, impact.cheapest))
    elif found.decision_curve:
        drawn.append(_decision_curve(found.decision_curve))
    return ThresholdsView(
        charts=drawn,
        lead=p.notice(message("binary.thresholds.lead_redacted")) or message("binary.thresholds.lead"),
        rows=[_row(p, point) for point in with_meeting_gates(p, found.table)],
        priced=priced,
        slider=slider(p, found.sweep),
    )


def scores(p: Flagging) -> ScoresView | None:
    details = p.e.details
    if details.histogram is None:
        return None
    if details.thresholds is None:
        return ScoresView(_histogram(p, details.histogram))
    return ScoresView(
        _histogram(p, details.histogram),
        _roc(p, details.curves[0]),
        _precision_recall(p, details.curves[0]),
        class_charts.calibration(details.calibration),
        _thresholds(p, details.thresholds),
    )
