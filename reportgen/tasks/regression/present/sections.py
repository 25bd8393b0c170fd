"""The section on how far off a regression is."""

from collections.abc import Sequence

from reportgen.content.captioned import Captioned
from reportgen.content.message import Joined, message
from reportgen.content.quantities import Count, Percent, target
from reportgen.core.data.frozen import frozen
from reportgen.tasks.regression.present import charts
from reportgen.tasks.regression.present.explanations import Predicting
from reportgen.tasks.regression.residuals import Residuals


@frozen
class MistakesView:
    clouds: Sequence[Captioned]
    spreads: Sequence[Captioned]


def _against_actual(p: Predicting, found: Residuals) -> Captioned:
    cloud = found.against_actual
    drawn = message("regression.against_actual.cells" if cloud.points is None else "regression.against_actual.dots")
    guide = [drawn, p.notice(message("regression.against_actual.redacted"))]
    if cloud.beyond:
        guide.append(message("regression.against_actual.beyond", cases=Count(cloud.beyond)))
    guide.append(message("regression.against_actual.guide"))
    point = message("regression.against_actual.constant") if p.e.metrics["r2"].undefined else p.result("r2")
    return Captioned(charts.against_actual(cloud), message("regression.against_actual.title"), Joined(guide), point)


def _against_predicted(p: Predicting, found: Residuals) -> Captioned:
    point = p.result("bias")
    if found.spread_by_third and p.e.value("mae"):
        lowest, highest = map(target, found.spread_by_third)
        point = message("regression.against_predicted.point", lowest=lowest, highest=highest)
    title, guide = message("regression.against_predicted.title"), message("regression.against_predicted.guide")
    return Captioned(charts.against_predicted(found.against_predicted), title, guide, point)


def _error_bars(p: Predicting, found: Residuals) -> Captioned:
    guide = [message("regression.error_bars.guide")]
    if found.bars_beyond:
        guide.append(message("sections.charts.bars_beyond", cases=Count(found.bars_beyond)))
    point = message("regression.error_bars.point", too_high=Percent(found.too_high), too_low=Percent(found.too_low))
    return Captioned(charts.error_bars(found), message("regression.error_bars.title"), Joined(guide), point)


def _within(p: Predicting, found: Residuals) -> Captioned:
    half = target(found.within_half)
    point = message("regression.within.half", half=half)
    if found.within_most is not None:
        point = message("regression.within.half_and_most", half=half, most=target(found.within_most))
    title, guide = message("regression.within.title"), message("regression.within.guide")
    return Captioned(charts.within("within", [found.tolerance]), title, guide, point)


def mistakes(p: Predicting) -> MistakesView:
    found = p.e.details.residuals
    can_draw = found.against_actual.grid.any()
    return MistakesView(
        clouds=[_against_actual(p, found), _against_predicted(p, found)] if can_draw else [],
        spreads=[_error_bars(p, found), _within(p, found)] if can_draw else [],
    )
