"""Where the model does worst, and what was searched."""

from collections.abc import Iterator, Sequence

from reportgen.content.message import Argument, Between, Capitalised, Joined, Label, Listing, Message, message, names
from reportgen.content.presenter import AnyPresenter
from reportgen.content.quantities import Count, Figure
from reportgen.core.analysis.scan.results import FoundSlice, Scan, Search
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.metric import Estimate
from reportgen.render.analyses.scan.findings import why
from reportgen.render.analyses.scan.rules import rule

# These keep the section to half a page. The JSON has the rest.
MOST_SLICES, MOST_COLUMNS_NAMED = 5, 6
# A bar's scale goes this much past its furthest mark.
ROOM = 1.05


@frozen
class SliceRow:
    heading: Argument
    is_weak: bool
    cases: Count
    measure: Argument
    value: Figure
    span: Between | None
    rest: Figure
    estimate: Estimate
    along: tuple[float, float]


@frozen
class SlicesView:
    lead: Argument
    rows: Sequence[SliceRow]
    reasons: Sequence[Message]
    """Why each weak one is."""
    footnote: Argument


def _along(found: FoundSlice, shown: Sequence[FoundSlice]) -> tuple[float, float]:
    """Slices with one metric share a scale, which includes zero."""
    estimates = [each.estimate for each in shown if each.metric == found.metric]
    marks = [mark or 0.0 for each in estimates for mark in (each.value, each.low, each.high, each.baseline)]
    low, high = min(0.0, *marks) * ROOM, max(0.0, *marks) * ROOM
    return (0.0, 1.0) if low == high or (found.unit == "share" and low == 0) else (low, high)


def _row(p: AnyPresenter, found: FoundSlice, shown: Sequence[FoundSlice]) -> SliceRow:
    estimate, label = found.estimate, found.weakness.label
    measure = message(f"scan.metrics.{found.metric}").or_else(p.title(found.metric))

    def figure(value: float) -> Figure:
        return Figure(found.unit, value, estimate.margin or None)

    span = (
        None if estimate.low is None or estimate.high is None else Between(figure(estimate.low), figure(estimate.high))
    )
    return SliceRow(
        heading=Capitalised(message("scan.section.where", where=rule(p, found))),
        is_weak=found.is_weak,
        cases=Count(found.cases),
        measure=measure if label is None else message("scan.section.of_class", measure=measure, which=Label(label)),
        value=figure(found.weakness.here),
        span=span,
        rest=figure(found.weakness.elsewhere),
        estimate=estimate,
        along=_along(found, shown),
    )


def _searched(p: AnyPresenter, search: Search) -> Iterator[Message]:
    columns = message(
        "scan.axes.columns", searched=Count(len(search.columns)), columns=names(search.columns, MOST_COLUMNS_NAMED)
    )
    axes = [columns if axis == "columns" else message(f"scan.axes.{axis}") for axis in search.axes]
    if axes:
        yield message("scan.section.searched", axes=Listing(axes, len(axes)))
    if axes and search.rows < p.e.rows:
        yield message("scan.section.sampled", rows=Count(search.rows))
    for reason in dict.fromkeys(search.left_out.values()):
        left_out = names([column for column, own in search.left_out.items() if own == reason], MOST_COLUMNS_NAMED)
        yield message("scan.section.left_out", columns=left_out, reason=message(f"scan.reasons.{reason}"))


def slices_section(p: AnyPresenter, found: Scan) -> SlicesView | None:
    """A report without spare columns has no need to say that it found nothing in them."""
    if not found.slices and not (found.search and (found.search.columns or found.search.left_out)):
        return None
    shown = found.slices[:MOST_SLICES]
    lead = [message("scan.section.weak")] if found.weak else []
    if not all(each.is_weak for each in shown):
        lead.append(message("scan.section.hard"))
    if not shown and found.search and found.search.axes:
        lead.append(message("scan.section.none"))
    footnotes = [message("scan.section.guide")] if shown else []
    if len(found.slices) > len(shown):
        footnotes.append(message("scan.section.more", slices=Count(len(found.slices) - len(shown))))
    footnotes += _searched(p, found.search) if found.search else ()
    # Page one has the signs of the first, and the tables of groups have those of named ones.
    unexplained = [
        each for each in shown if each.is_weak and not each.is_named and (each.has_lost_lead or each is not shown[0])
    ]
    reasons = [message("scan.section.why", where=rule(p, each), why=Joined(why(p, each))) for each in unexplained]
    return SlicesView(
        Joined(lead) if lead else None, [_row(p, each, shown) for each in shown], reasons, Joined(footnotes)
    )
