"""Page one: the findings, the gates and the scorecard."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from reportgen.content.message import Argument, Joined, Listing, Message, message
from reportgen.content.presenter import AnyPresenter, FindingWords, SubgroupRow
from reportgen.content.quantities import Count
from reportgen.content.requirement import needed
from reportgen.core.data.frozen import frozen
from reportgen.core.judge.rules import Gate
from reportgen.core.metrics.metric import Estimate
from reportgen.render import phrases
from reportgen.render.charts import bars
from reportgen.render.findings.general import finding_words
from reportgen.render.verdict.gates import GateRow


class Room(NamedTuple):
    findings: int
    gates: int
    titles_only: bool = False
    has_picture: bool = True


# A PDF tries these in turn, until page one fits on one page.
SQUEEZES = (Room(7, 6), Room(5, 4), Room(7, 3, titles_only=True), Room(4, 2, titles_only=True, has_picture=False))


@frozen
class FindingRow:
    code: str
    severity: str
    badge: Message
    words: FindingWords


class Limit(NamedTuple):
    at: float
    is_floor: bool
    words: Message


@frozen
class ScoreRow:
    anchor: str
    title: Message
    question: Message
    value: Argument
    span: Argument
    estimate: Estimate
    along: tuple[float, float]
    likely: Argument
    undefined: Message | None = None
    baseline: Argument = None
    rule: Argument = None
    limits: Sequence[Limit] = ()


@frozen
class Scorecard:
    range_heading: Message
    baseline_heading: Argument
    rows: Sequence[ScoreRow]
    footnote: Argument


@frozen
class PageOne:
    findings: Sequence[FindingRow]
    titles_only: bool
    has_picture: bool
    gates: Sequence[GateRow]
    more_findings: Sequence[FindingRow]
    more_gates: Sequence[GateRow]
    pointer: Argument
    """Says what did not fit."""
    continued: Argument


def finding_rows(p: AnyPresenter) -> list[FindingRow]:
    return [
        FindingRow(found.code, found.severity, message(f"phrases.severity.{found.severity}"), finding_words(p, found))
        for found in p.judgement.findings
    ]


def _likely(p: AnyPresenter, key: str) -> Argument:
    span = p.span(key)
    if span is None:
        return message("sections.summary.no_range")
    return message("sections.summary.or_wider", likely=span) if p.e.metrics[key].optimistic else span


def _tightest(rules: Sequence[Gate]) -> list[Gate]:
    """Of those that limit the same figure from the same side."""
    loosest_first = sorted(rules, key=lambda rule: rule.limit if rule.is_floor else -rule.limit)
    return list({(rule.is_floor, rule.end): rule for rule in loosest_first}.values())


def _limit(p: AnyPresenter, rule: Gate) -> Limit:
    words = message(f"sections.summary.limit.{rule.end or 'value'}", needed=needed(rule, p.e.declared[rule.key]))
    return Limit(rule.limit, rule.is_floor, words)


def _score_row(p: AnyPresenter, key: str) -> ScoreRow:
    limits = [_limit(p, rule) for rule in _tightest(p.limits_on(key))]
    estimate = p.e.metrics[key] if p.shows_baseline(key) else replace(p.e.metrics[key], baseline=None)
    return ScoreRow(
        anchor=f"metric-{key}",
        title=p.title(key),
        question=p.metric(key, "question"),
        value=p.value(key),
        span=p.span(key),
        estimate=estimate,
        along=bars.scale(p.e.declared[key], [estimate, *(Estimate(limit.at) for limit in limits)]),
        limits=limits,
        undefined=phrases.undefined(estimate.undefined) if estimate.undefined else None,
        likely=_likely(p, key),
        baseline=None if estimate.baseline is None else p.baseline_value(key),
        rule=None if estimate.baseline is None else p.baseline(key),
    )


def _subgroup_row(p: AnyPresenter, found: SubgroupRow) -> ScoreRow:
    span = p.span(found.key, found.estimate)
    return ScoreRow(
        anchor=found.anchor,
        title=found.title,
        question=found.question,
        value=p.value(found.key, found.estimate),
        span=span,
        estimate=replace(found.estimate, baseline=None),
        along=bars.scale(p.e.declared[found.key], [found.estimate]),
        likely=span or message("sections.summary.no_range"),
    )


def scorecard(p: AnyPresenter) -> Scorecard:
    e, shown = p.e, p.metrics_shown()
    rows = [_score_row(p, key) for key in p.on_scorecard()]
    if shown.subgroup_row:
        rows.append(_subgroup_row(p, shown.subgroup_row))
    lower = [p.called(key) for key in p.on_scorecard() if e.declared[key].better == "lower"]
    footnote = [
        message("sections.summary.likely_range"),
        message("sections.summary.lower", measures=Listing(lower)) if lower else message("sections.summary.higher"),
        shown.note,
        message("sections.summary.limit.guide") if any(row.limits for row in rows) else None,
        None if e.why_unjudgeable else message("sections.summary.rests_on", measure=p.called(e.primary)),
    ]
    return Scorecard(
        range_heading=message("sections.summary.range_heading", level=p.level),
        baseline_heading=p.baseline_heading(),
        rows=rows,
        footnote=Joined(footnote),
    )


def failed_first(gates: Sequence[GateRow]) -> list[GateRow]:
    return sorted(gates, key=lambda gate: (gate.status != "failed", not gate.is_close))


def page_one(findings: Sequence[FindingRow], gates: Sequence[GateRow], room: Room) -> PageOne:
    gates = failed_first(gates)
    more_findings, more_gates = findings if room.titles_only else findings[room.findings :], gates[room.gates :]
    elsewhere, kinds = [], []
    if more_findings:
        kind = "sections.summary.findings_in_full" if room.titles_only else "sections.summary.more_findings"
        elsewhere.append(message(kind, findings=Count(len(more_findings))))
        kinds.append("findings")
    if more_gates:
        elsewhere.append(message("sections.summary.more_gates", gates=Count(len(more_gates))))
        kinds.append("gates")
    return PageOne(
        findings=findings[: room.findings],
        titles_only=room.titles_only,
        has_picture=room.has_picture,
        gates=gates[: room.gates],
        more_findings=more_findings,
        more_gates=more_gates,
        pointer=Listing(elsewhere) if kinds else None,
        continued=message(f"sections.continued.{'_and_'.join(kinds)}") if kinds else None,
    )
