"""The section on whether intervals and quantiles keep their promise."""

from collections.abc import Sequence

from reportgen.content.captioned import Captioned
from reportgen.content.chart import DIAGONAL, SHARE_ACROSS, SHARE_UP, Chart, Layer, Line, Ranges
from reportgen.content.message import NO_VALUE, Argument, Joined, Message, message
from reportgen.content.presenter import TableRow
from reportgen.content.quantities import Count, Percent
from reportgen.core.data.frozen import frozen
from reportgen.tasks.regression.intervals.details import IntervalResult, QuantileResult
from reportgen.tasks.regression.intervals.metrics import at
from reportgen.tasks.regression.present.explanations import Predicting
from reportgen.tasks.regression.present.interval_wording import as_percent, intervals_called


@frozen
class IntervalsView:
    lead: Argument
    charts: Sequence[Captioned]
    headings: Sequence[Message]
    rows: Sequence[TableRow]
    footnote: Argument

    @property
    def has_one_row(self) -> bool:
        """Then its chart shows no more than the table."""
        return len(self.rows) == 1


def _calibration(p: Predicting, intervals: Sequence[IntervalResult]) -> Captioned | None:
    promising = [(interval.level, p.e.metrics[interval.key]) for interval in intervals if interval.level]
    if not promising:
        return None
    levels, held = zip(*promising, strict=True)
    ranges = Ranges([each.low for each in held], [each.high for each in held], levels)
    layers: list[Layer] = [DIAGONAL, ranges, Line(levels, [each.value for each in held], marked=True)]
    level, estimate = max(promising, key=lambda entry: abs((entry[1].value or 0) - entry[0]))
    kind = "intervals.calibration.furthest" if len(promising) > 1 else "intervals.calibration.only"
    point = message(kind, intervals=intervals_called(level), held=p.value(at("coverage", level), estimate))
    chart = Chart("interval_calibration", SHARE_ACROSS, SHARE_UP, layers)
    return Captioned(chart, message("intervals.calibration.title"), message("intervals.calibration.guide"), point)


def _quantiles(quantiles: Sequence[QuantileResult]) -> Captioned | None:
    if not quantiles:
        return None
    line = Line([each.level for each in quantiles], [each.at_or_below for each in quantiles], marked=True)
    furthest = max(quantiles, key=lambda each: abs(each.at_or_below - each.level))
    point = message("intervals.quantiles.point", level=as_percent(furthest.level), share=Percent(furthest.at_or_below))
    chart = Chart("quantile_calibration", SHARE_ACROSS, SHARE_UP, [DIAGONAL, line])
    return Captioned(chart, message("intervals.quantiles.title"), message("intervals.quantiles.guide"), point)


def _row(p: Predicting, interval: IntervalResult, with_crossed: bool) -> TableRow:
    level = interval.level
    outside = [interval.below, interval.above, *([interval.crossed] if with_crossed else [])]
    cells = [
        Count(interval.cases),
        p.value(interval.key),
        p.span(interval.key) or NO_VALUE,
        *(Percent(weight / interval.cases, 1) for weight in outside),
        p.value(at("width", level)),
        p.value(at("interval_score", level)) if level else NO_VALUE,
    ]
    return TableRow(as_percent(level) if level else message("intervals.table.unknown"), cells)


def intervals_section(p: Predicting) -> IntervalsView | None:
    promises = p.e.details.promises
    intervals = [interval for interval in promises.intervals if interval.cases] if promises else []
    if promises is None or not (intervals or promises.quantiles):
        return None
    charts = [_calibration(p, intervals), _quantiles(promises.quantiles)]
    with_crossed = bool(promises.crossed)
    columns = ["cases", "held", "likely", "below", "above", *(["crossed"] if with_crossed else []), "width", "score"]
    lead = [message("intervals.section.lead")] if intervals else []
    if any(interval.level is None for interval in intervals):
        lead.append(message("intervals.section.no_level"))
    has_ties = any(interval.inside.value != interval.well_inside.value for interval in intervals)
    return IntervalsView(
        lead=Joined(lead),
        charts=[chart for chart in charts if chart],
        headings=[message(f"intervals.columns.{column}") for column in columns],
        rows=[_row(p, interval, with_crossed) for interval in intervals],
        footnote=Joined([message("intervals.table.footnote"), message("intervals.table.ties") if has_ties else None]),
    )
