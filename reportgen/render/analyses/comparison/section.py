"""How the model compares with others."""

from collections.abc import Sequence
from dataclasses import replace

from reportgen.content.captioned import Captioned
from reportgen.content.chart import MOST_SERIES
from reportgen.content.message import NO_VALUE, Argument, Joined, Message, Name, Text, message, messages
from reportgen.content.presenter import AnyPresenter
from reportgen.content.presenter_protocols import DrawsOverlays
from reportgen.content.quantities import Count
from reportgen.core.analysis.compare.results import COMPARISONS, Comparison, Comparisons, Rivals
from reportgen.core.data.frozen import frozen
from reportgen.render.analyses.comparison import phrases, trade_offs
from reportgen.render.analyses.comparison.league import League, league, this_model

# Further earlier models get a paragraph, and no table.
MOST_TABLES = 3
MOST_GROUPS_NAMED = 5
MOST_PARTS_NAMED = 8


@frozen
class ChangeRow:
    title: Message
    figures: Sequence[Argument]
    standing: str
    verdict: Message
    decides: bool
    is_main: bool
    """Whether it is on the scorecard, decides or has got worse. The others are folded away."""


@frozen
class Against:
    anchor: str
    other: Name
    heading: Message
    text: Argument
    description: Message
    rows: Sequence[ChangeRow]
    is_folded: bool = False
    """Whether its whole table is, as the league has those figures already."""


@frozen
class ComparisonView:
    lead: Argument
    league: League | None
    closest: Argument
    others: Sequence[Against]
    charts: Sequence[Captioned]

    @property
    def is_of_two(self) -> bool:
        """Then the table of changes says all that the league does."""
        return self.league is not None and len(self.league.rows) == 2 and bool(self.others)


def _pairing(comparison: Comparison) -> Argument:
    if comparison.paired:
        return message("sections.comparison.paired", rows=Count(comparison.rows))
    kind = "sections.comparison.of_report" if comparison.origin == "report" else "sections.comparison.unmatched"
    return Joined([message(kind), message("sections.comparison.other_data") if comparison.data_changed else None])


def _is_identical(comparison: Comparison) -> bool:
    return comparison.fixed == 0 and comparison.broken == 0


def _not_the_same(p: AnyPresenter, comparison: Comparison) -> Argument:
    if comparison.verdict != "unclear" or comparison.decided_by is None:
        return None
    if comparison.withheld:
        return phrases.withheld(comparison)
    if comparison.within_margin:
        return phrases.within_margin(p, comparison)
    if _is_identical(comparison) and not comparison.metrics[comparison.decided_by].change:
        return None
    size = phrases.detectable(p, comparison)
    return message("sections.comparison.power", size=size) if size else message("sections.comparison.not_the_same")


def _single_cases(comparison: Comparison) -> Argument:
    if comparison.fixed is None or comparison.broken is None:
        return None
    if _is_identical(comparison):
        return message("sections.comparison.identical")
    return message("sections.comparison.cases", fixed=Count(comparison.fixed), broken=Count(comparison.broken))


def _groups(p: AnyPresenter, comparison: Comparison) -> Argument:
    worse, say, groups = comparison.worse_segments, messages("sections.comparison"), []
    if not worse:
        return say("no_worse_group") if comparison.groups_compared else None
    for each in worse[:MOST_GROUPS_NAMED]:
        ours, theirs = (p.figure(each.metric, value, each.change) for value in (each.change.value, each.change.other))
        column, group = Name(each.place.column or ""), Name(each.place.value or "")
        groups.append(say("group", column=column, group=group, measure=p.called(each.metric), ours=ours, theirs=theirs))
    return say("many_worse" if len(worse) > MOST_GROUPS_NAMED else "worse_groups", groups=Joined(groups, ", "))


def _gained_and_lost(p: AnyPresenter, comparison: Comparison) -> Argument:
    gained, lost = comparison.gained, comparison.other_losses
    say = messages("sections.comparison")
    return Joined(
        [
            say("gained", parts=trade_offs.with_figures(p, gained, MOST_PARTS_NAMED)) if gained else None,
            say("lost", parts=trade_offs.with_figures(p, lost, MOST_PARTS_NAMED)) if lost else None,
            say("nothing_lost") if comparison.verdict == "better" and not comparison.lost else None,
        ]
    )


def _outcome(comparison: Comparison) -> str:
    if comparison.within_margin:
        return "slightly_ahead" if phrases.is_slightly_ahead(comparison) else "within_margin"
    return comparison.verdict


def _rows(p: AnyPresenter, comparison: Comparison) -> list[ChangeRow]:
    rows = []
    for key in dict.fromkeys([*p.e.scorecard, *filter(p.is_listed, comparison.metrics)]):
        change, decides = comparison.metrics.get(key), key == comparison.decided_by
        if change and key == "answered" and change.value == change.other == 1:
            continue
        if change and (len(p.e[COMPARISONS].others) == 1 or key in p.e.scorecard or decides):
            both = [p.figure(key, change.value), p.figure(key, change.other)]
            figures = [*both, p.shift(key, change.change, change), p.shift_span(key, change) or NO_VALUE]
            standing = phrases.standing_in(comparison, key)
            verdict = message(f"sections.change.{_outcome(comparison) if decides else standing}")
            is_main = decides or key in p.on_scorecard() or standing == "worse"
            rows.append(ChangeRow(p.title(key), figures, standing, verdict, decides, is_main))
    return rows


def _against(p: AnyPresenter, comparison: Comparison, with_table: bool) -> Against:
    other = Name(comparison.against)
    text = [phrases.change(p, comparison), _pairing(comparison), _not_the_same(p, comparison)]
    details = [_single_cases(comparison), _gained_and_lost(p, comparison), _groups(p, comparison)]
    return Against(
        anchor=phrases.anchor_of(p, comparison),
        other=other,
        heading=message(f"sections.compared.{_outcome(comparison)}", other=other),
        text=Joined([*text, trade_offs.on_dropped(p, comparison), *details]),
        description=message("sections.comparison.table", other=Text(comparison.against)),
        rows=_rows(p, comparison) if with_table else [],
    )


def _charts(p: AnyPresenter, detailed: Sequence[Comparison]) -> list[Captioned]:
    drawn = [comparison for comparison in detailed if comparison.curves][: MOST_SERIES - 1]
    if not (drawn and isinstance(p, DrawsOverlays)):
        return []
    first = drawn[0]
    # Curves share a chart only if they were made on the same cases.
    drawn[1:] = [other for other in drawn[1:] if other.rows == first.rows == p.e.rows]

    def point(key: str) -> Argument:
        if key not in first.metrics:
            return Joined([])
        ours, theirs = p.figure(key, first.metrics[key].value), p.figure(key, first.metrics[key].other)
        return message(
            "sections.comparison.point", measure=p.title(key), ours=ours, theirs=theirs, other=Name(first.against)
        )

    keys = [this_model(p), *(Name(comparison.against) for comparison in drawn)]
    curves = [first.curves[0], *(comparison.curves[1] for comparison in drawn)]
    return [replace(chart, keys=keys) for chart in p.overlays(curves, point)]


def _on_closest(rivals: Rivals | None) -> Argument:
    if rivals is None or rivals.count <= 2:
        return None
    only = message("sections.comparison.closest") if rivals.count - 1 > len(rivals.closest) else None
    return Joined([only, message("sections.comparison.many_rivals")])


def comparison_section(p: AnyPresenter, found: Comparisons) -> ComparisonView | None:
    if not found.others:
        return None
    earlier = [each for each in found.others if each.origin != "rival"]
    closest = [
        each
        for each in found.others
        if found.rivals and each.origin == "rival" and each.against in found.rivals.closest
    ]
    others = [_against(p, each, index < MOST_TABLES) for index, each in enumerate(earlier)]
    others += [replace(_against(p, each, True), is_folded=index > 0) for index, each in enumerate(closest)]
    charts = _charts(p, [*earlier, *closest])
    return ComparisonView(phrases.best_of_rivals(p), league(p), _on_closest(found.rivals), others, charts)
