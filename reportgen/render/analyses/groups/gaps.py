"""The gaps between the groups of protected columns."""

from collections.abc import Sequence
from typing import NamedTuple

from reportgen.content.message import Argument, Between, Capitalised, Joined, Message, Name, Text, message, names
from reportgen.content.presenter import AnyPresenter
from reportgen.content.presenter_protocols import ComparesRates, GapColumn
from reportgen.content.quantities import Count, Fixed, Percent
from reportgen.core.analysis.groups.results import GROUPS, Gap, Groups, Protected, Segment, unjudged_groups
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.metric import Estimate
from reportgen.render.analyses.groups.findings import disparity, served_worse_first
from reportgen.render.charts import bars
from reportgen.render.words.formatter import LONGEST_NAME

RATIO_DECIMALS = 2
MOST_ROWS_KEPT_TOGETHER = 8


@frozen
class Dot:
    key: str
    estimate: Estimate
    along: tuple[float, float]
    is_worst: bool
    """Whether a sentence above the tables tells of this group and measure."""


@frozen
class GroupRow:
    name: Argument
    rows: Count
    is_unjudged: bool
    dots: Sequence[Dot]
    chances: Sequence[Argument]
    """What its probabilities expect, the real share, and that share's range."""


class Harm(NamedTuple):
    what: Argument
    how_sure: Argument


class Total(NamedTuple):
    """A gap or a ratio, under its measure's column."""

    figure: Argument
    likely: Argument
    standing: Argument = None


@frozen
class ColumnView:
    heading: Message
    description: Message
    groups: Sequence[GroupRow]
    has_chances: bool
    is_short: bool
    totals: Sequence[tuple[Message, Sequence[Total | None]]]
    text: Argument


@frozen
class GapsView:
    harms: Sequence[Harm]
    """The gravest first."""
    no_harm: Argument
    lead: Argument
    headings: Sequence[Message]
    columns: Sequence[ColumnView]


def _as_shown(column: GapColumn, group: Segment) -> Estimate:
    estimate = group.metrics[column.key]
    if not column.is_complement:
        return estimate
    value, low, high = (None if end is None else 1 - end for end in (estimate.value, estimate.high, estimate.low))
    return Estimate(value, low, high)


def _chances(group: Segment) -> list[Argument]:
    real = group.base_rate
    if group.mean_chance is None or real is None or real.value is None:
        return []
    likely = None if real.low is None or real.high is None else Between(Percent(real.low), Percent(real.high))
    return [Percent(group.mean_chance), Percent(real.value), likely]


def _gap_columns(p: AnyPresenter) -> Sequence[GapColumn]:
    return (
        p.gap_columns()
        if isinstance(p, ComparesRates)
        else [GapColumn(key, p.title(key)) for key in p.e[GROUPS].gap_metrics]
    )


def _harmful(p: AnyPresenter) -> list[Gap]:
    """The clear gaps in mistakes. One that base rates alone could cause is told only of a column that has no other."""
    finding = p.judgement.finding("group-gap")
    gaps = [gap for gap in (finding.facts if finding else ()) if not p.e.declared[gap.metric].mirrors]
    in_mistakes = {gap.column for gap in gaps if not p.e.declared[gap.metric].follows_base_rate}
    return [gap for gap in gaps if gap.column not in in_mistakes or not p.e.declared[gap.metric].follows_base_rate]


def _likely_gap(p: AnyPresenter, gap: Gap) -> Between | None:
    found = gap.difference
    if found.low is None or found.high is None:
        return None
    return Between(*(p.shift(gap.metric, end, found, signed=False) for end in (found.low, found.high)))


def _harm(p: AnyPresenter, gap: Gap) -> Harm:
    assert gap.disparity
    # The range is of the two extremes, which may be smaller groups than the two that clearly differ.
    is_widest = (gap.disparity.higher, gap.disparity.lower) == (gap.highest, gap.lowest)
    likely = _likely_gap(p, gap) if is_widest else None
    how_sure = message("sections.gaps.sure.sized", likely=likely) if likely else message("sections.gaps.sure.unsized")
    column = next(each for each in p.e[GROUPS].protected if each.column == gap.column)
    could_follow = column.base_rates and p.e.declared[gap.metric].follows_base_rate
    cause = message("findings.group-gap.base_rates") if could_follow else None
    return Harm(Capitalised(disparity(p, gap)), Joined([how_sure, cause]))


def _no_harm(columns: Sequence[Protected]) -> Argument:
    """Of the columns that have no clear gap, which is not to say that they have none."""
    level = [column for column in columns if not any(gap.disparity for gap in column.gaps)]
    tested = [column.column for column in level if any(gap.is_tested for gap in column.gaps)]
    untested = [column.column for column in level if column.column not in tested]
    kinds = {"unclear": tested, "untested": untested}
    said = [message(f"sections.gaps.no_harm.{kind}", columns=names(which)) for kind, which in kinds.items() if which]
    return Joined(said) if said else None


def _group_rows(p: AnyPresenter, groups: Sequence[Segment]) -> list[GroupRow]:
    dots: list[list[Dot]] = [[] for _ in groups]
    for column in _gap_columns(p):
        estimates = [_as_shown(column, group) for group in groups]
        along = bars.scale(p.e.declared[column.key], estimates, baseline=False)
        worst = [served_worse_first(p, gap)[0] for gap in _harmful(p) if gap.metric == column.key]
        for row, group, estimate in zip(dots, groups, estimates, strict=True):
            row.append(Dot(column.key, estimate, along, group in worst))
    unjudged = unjudged_groups(p.e)
    return [
        GroupRow(Text(group.value, LONGEST_NAME), Count(group.rows), group in unjudged, own, _chances(group))
        for group, own in zip(groups, dots, strict=True)
    ]


def _standing(gap: Gap) -> str:
    if gap.disparity:
        return "clear"
    if not gap.is_tested:
        return "untested"
    return "small" if gap.is_slight else "unclear"


def _difference(p: AnyPresenter, gap: Gap) -> Total:
    size = p.shift(gap.metric, gap.difference.value or 0, gap.difference, signed=False)
    return Total(size, _likely_gap(p, gap), message(f"sections.gaps.standing.{_standing(gap)}"))


def _ratio(gap: Gap) -> Total | None:
    ratio = gap.ratio
    ends = [Fixed(end, RATIO_DECIMALS) for end in (ratio.low, ratio.high) if end is not None]
    likely = Between(*ends) if len(ends) == 2 else None
    return None if ratio.value is None else Total(Fixed(ratio.value, RATIO_DECIMALS), likely)


def _totals(p: AnyPresenter, column: Protected) -> list[tuple[Message, Sequence[Total | None]]]:
    """A ratio of hits would not be that of the mistakes in the column above it, so those have none."""
    gaps, shown = {gap.metric: gap for gap in column.gaps}, _gap_columns(p)
    differences = [_difference(p, gaps[each.key]) if each.key in gaps else None for each in shown]
    ratios = [_ratio(gaps[each.key]) if each.key in gaps and not each.is_complement else None for each in shown]
    rows = {"gap": differences, "ratio": ratios}
    return [(message(f"sections.gaps.{kind}"), cells) for kind, cells in rows.items() if any(cells)]


def _left_out(p: AnyPresenter, gaps: Sequence[Gap]) -> list[Message]:
    if not any(gap.left_out for gap in gaps):
        return []
    from_all = [name for name in gaps[0].left_out if all(name in gap.left_out for gap in gaps)]
    said = [message("sections.gaps.all_left_out", groups=names(from_all))] if from_all else []
    for gap in gaps:
        own = [name for name in gap.left_out if name not in from_all]
        if own:
            said.append(message("sections.gaps.left_out", measure=p.title(gap.metric), groups=names(own)))
    return [*said, message("sections.gaps.why_left_out")]


def _base_rates(column: Protected) -> Message | None:
    found = column.base_rates
    if found is None or found.higher.base_rate is None or found.lower.base_rate is None:
        return None
    high, low = Percent(found.higher.base_rate.value or 0), Percent(found.lower.base_rate.value or 0)
    higher, lower = Name(found.higher.value), Name(found.lower.value)
    return message("sections.gaps.base_rates", high=high, higher=higher, low=low, lower=lower)


def _column(p: AnyPresenter, column: Protected) -> ColumnView:
    rows = _group_rows(p, [group for group in p.e[GROUPS].segments if group.column == column.column])
    text = [None if column.gaps else message("sections.gaps.none"), _base_rates(column), *_left_out(p, column.gaps)]
    name = Text(column.column)
    return ColumnView(
        heading=message("sections.gaps.by", column=Name(column.column)),
        description=message("sections.gaps.groups_table", column=name),
        groups=rows,
        has_chances=any(row.chances for row in rows),
        is_short=len(rows) <= MOST_ROWS_KEPT_TOGETHER,
        totals=_totals(p, column),
        text=Joined(text),
    )


def gaps_section(p: AnyPresenter, found: Groups) -> GapsView | None:
    if not found.protected:
        return None
    columns = [_column(p, column) for column in found.protected]
    lead: list[Argument] = [message("sections.gaps.lead"), message(f"sections.gap_notes.{p.e.task}").or_else(None)]
    if any(column.has_chances for column in columns):
        lead.append(message("sections.gaps.chances_guide"))
    lead.append(p.notice(message("sections.segments.redacted")))
    harms = [_harm(p, gap) for gap in _harmful(p)]
    return GapsView(
        harms, _no_harm(found.protected), Joined(lead), [column.heading for column in _gap_columns(p)], columns
    )
