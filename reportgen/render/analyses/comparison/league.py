"""The league table, and its picture."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.content.captioned import Captioned
from reportgen.content.chart import Axis, Chart, Layer, Level, Ranges, Strip
from reportgen.content.message import Argument, Joined, Message, Name, message, messages, names
from reportgen.content.presenter import AnyPresenter
from reportgen.content.quantities import Count, Percent
from reportgen.core.analysis.compare.results import COMPARISONS, Entry, Rivals
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.metric import Estimate
from reportgen.render.charts import bars

# Page one has room for so many of the models. Two are no league.
MOST_ON_PAGE_ONE, FEWEST_FOR_A_LEAGUE = 5, 3
NUMBERS_ON_AXIS = 12


@frozen
class LeagueRow:
    rank: Count
    model: Argument
    under_review: bool
    standing: Argument
    tone: str
    remarks: Argument
    values: Sequence[Argument]
    """The first is of the metric that ranks."""
    span: Argument
    estimate: Estimate | None
    """None if it lies off the scale."""


@frozen
class League:
    titles: Sequence[Message]
    rows: Sequence[LeagueRow]
    along: tuple[float, float]
    ends: tuple[Argument, Argument]
    footnote: Argument
    chart: Captioned | None = None


def this_model(p: AnyPresenter) -> Argument:
    return Name(p.about.model) if p.about.model else message("sections.comparison.this_model")


def _under_review(p: AnyPresenter) -> Argument:
    return message("sections.comparison.under_review", model=this_model(p)) if p.about.model else this_model(p)


def _remarks(entry: Entry, rivals: Rivals) -> Argument:
    say, remarks = messages("sections.league"), []
    if len({each.test_set for each in rivals.table}) > 1:
        sets = list(dict.fromkeys(each.test_set for each in rivals.table))
        remarks.append(say("test_set", number=Count(sets.index(entry.test_set) + 1), rows=Count(entry.rows)))
    if entry.unanswered:
        remarks.append(say("unanswered", share=Percent(entry.unanswered)))
    return Joined(remarks, "; ") if remarks else None


def _footnote(p: AnyPresenter, rivals: Rivals) -> Argument:
    say, first = messages("sections.league", measure=p.called(rivals.metric)), rivals.table[0]
    is_split = len({each.test_set for each in rivals.table}) > 1
    judged_rows = p.on("answered" if p.e.treatment == "skip" else "all").e.rows
    return Joined(
        [
            say("footnote"),
            say("other_cases") if is_split else None,
            say("common_cases", rows=Count(first.rows)) if not is_split and first.rows < judged_rows else None,
            say("stand_ins") if any(each.unanswered for each in rivals.table) else None,
            say("unranked", models=names(rivals.unranked, rivals.count)) if rivals.unranked else None,
        ]
    )


def _chart(p: AnyPresenter, rivals: Rivals, shown: Sequence[bool]) -> Captioned:
    metric, say = p.e.declared[rivals.metric], messages("sections.league", measure=p.called(rivals.metric))
    gaps = [entry.gap for entry, is_shown in zip(rivals.table, shown, strict=True) if is_shown]
    across = Axis(names=[str(rank + 1) for rank in range(len(gaps))], most_names=NUMBERS_ON_AXIS)
    dots = Strip(np.arange(len(gaps)), np.array([gap.value for gap in gaps]))
    layers: list[Layer] = [Level(0), Ranges([gap.low for gap in gaps], [gap.high for gap in gaps]), dots]
    hopefuls = Count(sum(entry.could_be_best for entry in rivals.table))
    left_off = None if all(shown) else say("left_off", models=Count(len(shown) - len(gaps)))
    return Captioned(
        Chart("league", across, Axis("share" if metric.unit == "share" else "amount"), layers),
        say("chart"),
        say("guide.higher" if metric.better == "higher" else "guide.lower"),
        say("point", hopefuls=hopefuls, models=Count(len(rivals.table)), left_off=left_off),
    )


def _standing(entry: Entry, rivals: Rivals) -> str:
    if not entry.could_be_best:
        return "behind"
    return "best" if entry.name == rivals.best and not rivals.tied else "could_be_best"


def _of_rivals(p: AnyPresenter, rivals: Rivals) -> League:
    key = rivals.metric
    keys = [each for each in dict.fromkeys([key, *p.e.scorecard]) if any(each in row.metrics for row in rivals.table)]
    estimates = [entry.metrics[key] for entry in rivals.table]
    shown = [near or entry.could_be_best for near, entry in zip(bars.in_the_pack(estimates), rivals.table, strict=True)]
    shown = [any(shown[place:]) for place in range(len(shown))]
    along = bars.close_up([estimate for estimate, is_shown in zip(estimates, shown, strict=True) if is_shown])
    rows = []
    for rank, (entry, is_shown) in enumerate(zip(rivals.table, shown, strict=True), 1):
        is_ours = entry.name == rivals.reviewed
        rows.append(
            LeagueRow(
                rank=Count(rank),
                model=_under_review(p) if is_ours else Name(entry.name),
                under_review=is_ours,
                standing=message(f"sections.league.standing.{_standing(entry, rivals)}"),
                tone="better" if entry.could_be_best else "unclear",
                remarks=_remarks(entry, rivals),
                values=[p.value(each, entry.metrics.get(each, Estimate(None))) for each in keys],
                span=p.span(key, entry.metrics[key]),
                estimate=entry.metrics[key] if is_shown else None,
            )
        )
    chart = _chart(p, rivals, shown) if len(rows) >= FEWEST_FOR_A_LEAGUE else None
    ends = p.figure(key, along[0]), p.figure(key, along[1])
    return League([p.title(each) for each in keys], rows, along, ends, _footnote(p, rivals), chart)


def _of_earlier_models(p: AnyPresenter) -> League | None:
    """They are only put in order, since none of them is a candidate."""
    e, key = p.e, p.e.primary
    places = [(_under_review(p), e.metrics[key], True)]
    for comparison in e[COMPARISONS].others:
        change = comparison.metrics.get(key)
        if change and comparison.paired and comparison.rows == e.rows:
            places.append(
                (Name(comparison.against), Estimate(change.other, change.other_low, change.other_high), False)
            )
    if len(places) < FEWEST_FOR_A_LEAGUE:
        return None
    places.sort(key=lambda place: -e.declared[key].sign * (place[1].value or 0))
    rows = [
        LeagueRow(
            Count(rank), model, is_ours, None, "", None, [p.value(key, estimate)], p.span(key, estimate), estimate
        )
        for rank, (model, estimate, is_ours) in enumerate(places, 1)
    ]
    along = bars.close_up([estimate for _, estimate, _ in places])
    return League([p.title(key)], rows, along, (p.figure(key, along[0]), p.figure(key, along[1])), None)


def _ranked(p: AnyPresenter) -> Rivals | None:
    """The model under review may be one that lacks the metric, and then has no way to word it."""
    rivals = p.e[COMPARISONS].rivals
    return rivals if rivals and rivals.table and rivals.metric in p.e.declared else None


def league(p: AnyPresenter) -> League | None:
    rivals = _ranked(p)
    return _of_rivals(p, rivals) if rivals else _of_earlier_models(p)


def top_of_league(p: AnyPresenter) -> League | None:
    """For page one: the first few and the one under review, by the metric that ranks them."""
    rivals = _ranked(p)
    if rivals is None or len(rivals.table) < FEWEST_FOR_A_LEAGUE:
        return None
    whole = _of_rivals(p, rivals)
    ours = [row for row in whole.rows[MOST_ON_PAGE_ONE:] if row.under_review]
    rows = [*whole.rows[: MOST_ON_PAGE_ONE - len(ours)], *ours]
    rest = Count(rivals.count - len(rows))
    more = message("sections.league.more", models=rest) if rest.value else None
    rows = [replace(row, values=row.values[:1]) for row in rows]
    return League(whole.titles[:1], rows, whole.along, whole.ends, more)
