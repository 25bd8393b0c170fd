"""How the model does in each group."""

from collections.abc import Sequence
from dataclasses import replace

from reportgen.content.captioned import Captioned, trend
from reportgen.content.chart import Axis, Chart, Line
from reportgen.content.message import Argument, Between, Joined, Message, Name, Text, message, messages
from reportgen.content.presenter import AnyPresenter
from reportgen.content.presenter_protocols import ComparesRates
from reportgen.content.quantities import Count, target
from reportgen.core.analysis.groups.results import GROUPS, Groups, Segment, unjudged_groups
from reportgen.core.analysis.scan.results import SCAN
from reportgen.core.data.frozen import frozen
from reportgen.core.data.term import Term
from reportgen.core.judge.check import NotChecked
from reportgen.render.charts import bars
from reportgen.render.phrases import why_not_checked
from reportgen.render.words.formatter import LONGEST_NAME, shortened

# These keep the section to a few pages. The JSON has the rest.
MOST_METRICS, MOST_COLUMNS, MOST_ROWS, MOST_DATED_COLUMNS = 4, 12, 150, 2
MOST_ROWS_KEPT_TOGETHER = 12
MOST_WEAKNESSES = 5
LONGEST_GROUP_NAME = 250
DATES_ON_AXIS = 4


@frozen
class ColumnView:
    heading: Message
    description: Message
    groups: Sequence[tuple[Argument, Segment, bool]]
    """Each with its name, and whether it is too small to judge."""
    has_long_names: bool
    is_short: bool
    along: tuple[float, float]
    scale: Argument
    footnotes: Sequence[Message]
    charts: Sequence[Captioned]


@frozen
class SegmentsView:
    lead: Argument
    metrics: Sequence[tuple[str, bool]]
    """Each key, and whether it gets a bar."""
    columns: Sequence[ColumnView]
    weakest: Segment | None
    """The group that the finding leads with."""


def _drawn_metric(p: AnyPresenter) -> str:
    return p.group_metric() if isinstance(p, ComparesRates) else p.e[GROUPS].segment_metrics[0]


def _tick(period: str) -> str:
    """A week is marked by its first day."""
    return period.arguments.get("day", period) if isinstance(period, Term) else period


def _levels(periods: Sequence[Segment], across: Axis, actual: float, predicted: float) -> Captioned:
    say = messages("sections.levels", actual=target(actual), predicted=target(predicted))
    levels = zip(*(period.levels or () for period in periods), strict=True)
    lines = [Line(range(len(periods)), values, series, marked=True) for series, values in enumerate(levels)]
    chart = Chart("levels", across, Axis(), lines)
    return Captioned(chart, say("title"), say("guide"), say("point"), [say("actual"), say("predicted")])


def _over_time(p: AnyPresenter, groups: Sequence[Segment], key: str) -> list[Captioned]:
    periods = [group for group in groups if group.rows and not group.blank]
    known = [period for period in periods if period.metrics[key].value is not None]
    if len(known) < 2:
        return []
    across = Axis(names=[_tick(period.value) for period in periods], most_names=DATES_ON_AXIS)
    chart = trend("periods", across, p.e.declared[key], [period.metrics[key] for period in periods])
    first, last = (p.value(key, period.metrics[key]) for period in (known[0], known[-1]))
    say = messages("sections.periods", measure=p.title(key), start=Text(known[0].value), end=Text(known[-1].value))
    charts = [Captioned(chart, say("title"), say("guide"), say("point", first=first, last=last))]
    return [*charts, _levels(periods, across, *known[-1].levels)] if known[-1].levels else charts


def _column(p: AnyPresenter, column: str, room: int, dated: bool) -> ColumnView:
    groups, key = [group for group in p.e[GROUPS].segments if group.column == column], _drawn_metric(p)
    weak_then_large = sorted(groups, key=lambda group: (group.weakness is None, -group.rows))
    kept = {group.value for group in weak_then_large[:room]}
    has_long_names = len(set(map(shortened, kept))) < len(kept)
    longest = LONGEST_GROUP_NAME if has_long_names else LONGEST_NAME
    along = bars.scale(p.e.declared[key], [group.metrics[key] for group in groups], baseline=False)
    unjudged = {group.value for group in unjudged_groups(p.e) if group.column == column}
    footnotes = [
        message("sections.segments.why_weak", group=Name(group.value), weakness=p.weakness(group.weakness))
        for group in weak_then_large[:MOST_WEAKNESSES]
        if group.weakness
    ]
    if groups[0].crowded:
        footnotes.append(message("sections.segments.crowded"))
    if len(groups) > room:
        footnotes.append(message("sections.segments.more_groups", groups=Count(len(groups) - room)))
    return ColumnView(
        heading=message("sections.segments.by", column=Name(column)),
        description=message("sections.segments.table", column=Text(column)),
        groups=[
            (Text(group.value, longest), group, group.value in unjudged) for group in groups if group.value in kept
        ],
        has_long_names=has_long_names,
        is_short=len(kept) <= MOST_ROWS_KEPT_TOGETHER,
        along=along,
        scale=Between(Count(0), p.figure(key, along[1])),
        footnotes=footnotes,
        charts=_over_time(p, groups, key) if dated else [],
    )


def tabulated(p: AnyPresenter) -> Groups:
    """A protected column has a section of its own, in mistakes. It is not shown again in hits unless `by` names it."""
    found, asked = p.e[GROUPS], {str(name).casefold() for name in p.options.by}
    apart = {each.column for each in found.protected if each.column.casefold() not in asked}
    columns = tuple(column for column in found.columns if column not in apart)
    return replace(found, columns=columns, segments=tuple(each for each in found.segments if each.column not in apart))


def segments_section(p: AnyPresenter, found: Groups) -> SegmentsView | None:
    found = tabulated(p)
    if not found.columns:
        return None
    weak = [group.column for group in found.segments if group.weakness]
    columns = list(dict.fromkeys([*weak, *(group.column for group in found.segments)]))
    dated = list(dict.fromkeys(group.column for group in found.segments if group.kind == "dates"))[:MOST_DATED_COLUMNS]
    shown = columns[:MOST_COLUMNS]

    lead: list[Argument]
    outcome = p.judgement.checks["weak-segment"]
    if not found.segments:
        lead = [message("sections.segments.none_shown")]
    elif isinstance(outcome, NotChecked):
        lead = [message("sections.segments.not_checked", why=why_not_checked(outcome.reason))]
    else:
        lead = [message("sections.segments.some_weak" if weak else "sections.segments.none_weak")]
    lead.append(message("sections.segments.ranges"))
    lead.append(p.notice(message("sections.segments.redacted")))
    if len(columns) > len(shown):
        lead.append(message("sections.segments.more_columns", columns=Count(len(columns) - len(shown))))
    views = [_column(p, column, MOST_ROWS // len(shown), column in dated) for column in shown]
    metrics = [(key, key == _drawn_metric(p)) for key in found.segment_metrics[:MOST_METRICS]]
    first = [each.weakness for each in p.e[SCAN].weak[:1]]
    weakest = next((group for group in found.segments if group.weakness in first), None)
    return SegmentsView(Joined(lead), metrics, views, weakest)
