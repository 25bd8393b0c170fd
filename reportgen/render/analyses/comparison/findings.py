"""The findings about other models, in messages."""

from collections.abc import Sequence

from reportgen.content.message import Argument, Listing, Message, Name, message, messages, names, sentences
from reportgen.content.presenter import AnyPresenter, FindingWords, Wordings
from reportgen.content.quantities import Count
from reportgen.content.requirement import requirement
from reportgen.core.analysis.compare.checks import may_mislead
from reportgen.core.analysis.compare.results import COMPARISONS, Comparison, Rivals
from reportgen.render.analyses.comparison import phrases, trade_offs

MOST_IN_TITLE = 3


def best_first(p: AnyPresenter, compared: Sequence[Comparison]) -> list[Comparison]:
    rivals = p.e[COMPARISONS].rivals
    best = rivals and rivals.best
    return sorted(compared, key=lambda comparison: comparison.against != best)


def _rivals(compared: Sequence[Comparison]) -> Listing:
    return names([comparison.against for comparison in compared], 3)


def _first_change(p: AnyPresenter, compared: Sequence[Comparison]) -> Argument:
    first = compared[0]
    against = message("phrases.against", other=Name(first.against)) if len(compared) > 1 else None
    return sentences(against, phrases.change(p, first))


def _gate_failed_by(p: AnyPresenter, other: Comparison) -> Message | None:
    """One of this report's gates that the other model would fail."""
    for gate in p.judgement.gates:
        rule = gate.parsed
        is_plain = rule is not None and not (rule.of_change or rule.column or rule.end)
        if rule and is_plain and rule.key in other.metrics and not rule.holds(other.metrics[rule.key].other):
            return requirement(p, rule, p.e.declared.get(rule.key))
    return None


def _worse_than_previous(p: AnyPresenter, compared: Sequence[Comparison]) -> FindingWords:
    compared = best_first(p, compared)
    first, key = compared[0], compared[0].decided_by
    assert key
    say = messages("findings.worse-than-previous", other=Name(first.against))
    step = say("next.other_data" if first.data_changed and not first.paired else "next.prefer")
    rivals = p.e[COMPARISONS].rivals
    # Advice only ever leads up the league table, and so never in a circle.
    if rivals and first.origin == "rival" and rivals.rank_of(first.against) >= rivals.rank_of(rivals.reviewed):
        step = say("next.find_out")
    if first.overlap.only_here and first.origin == "rival":
        step = say("next.lacking", cases=Count(first.overlap.only_here))
    if failed := _gate_failed_by(p, first):
        step = say("next.fails_gate", gate=failed)
    ours, theirs = p.figure(key, first.metrics[key].value), p.figure(key, first.metrics[key].other)
    title, text = say("title", rivals=_rivals(compared)), say("text", change=_first_change(p, compared))
    caveat = say("caveat", measure=p.called(key), ours=ours, theirs=theirs)
    return FindingWords(title, text, step, phrases.anchor_of(p, first), caveat)


def _better_than_previous(p: AnyPresenter, compared: Sequence[Comparison]) -> FindingWords:
    say = messages("findings.better-than-previous", rivals=_rivals(compared), change=_first_change(p, compared))
    title = say("overall" if any(comparison.lost for comparison in compared) else "title")
    return FindingWords(title, say("text"), section=phrases.anchor_of(p, compared[0]))


def _what_could_hide(p: AnyPresenter, comparison: Comparison) -> Message | None:
    if comparison.withheld:
        return phrases.withheld(comparison)
    if comparison.within_margin:
        return phrases.within_margin(p, comparison)
    size = phrases.detectable(p, comparison)
    kind = "findings.no-clear-change.power" if comparison.paired else "findings.no-clear-change.unpaired"
    return None if size is None else message(kind, size=size)


def _no_clear_change(p: AnyPresenter, compared: Sequence[Comparison]) -> FindingWords:
    say = messages("findings.no-clear-change", rivals=_rivals(compared))
    title = say("title.unclear")
    if any(comparison.within_margin for comparison in compared):
        title = say("title.both")
    if all(map(phrases.is_slightly_ahead, compared)):
        title = say("title.ahead")
    elif all(each.within_margin and not phrases.is_slightly_ahead(each) for each in compared):
        title = say("title.within_margin")
    text = say("text", change=_first_change(p, compared), limits=_what_could_hide(p, compared[0]))
    return FindingWords(title, text, section=phrases.anchor_of(p, compared[0]))


def _data_changed(p: AnyPresenter, compared: Sequence[Comparison]) -> FindingWords:
    first = next(filter(may_mislead, compared), compared[0])
    say, overlap = messages("findings.data-changed", other=Name(first.against)), first.overlap
    title = say("title.rivals" if all(each.origin == "rival" for each in compared) else "title.changed")
    if not first.paired:
        return FindingWords(title, say("text.unpaired"), section="comparison", caveat=say("caveat"))
    shared = say("shared", cases=Count(first.rows)) if overlap.only_here or overlap.only_there else None
    relabelled = say("relabelled", cases=Count(overlap.relabelled)) if overlap.relabelled else None
    text = say("text.paired", shared=sentences(shared, trade_offs.on_dropped(p, first)), relabelled=relabelled)
    if first.dropped and not (overlap.only_here or overlap.relabelled):
        title = say("title.dropped", cases=Count(first.dropped.rows))
    if may_mislead(first):
        return FindingWords(title, text, say("next"), "comparison", say("hard_cases"))
    return FindingWords(title, text, section="comparison", caveat=say("caveat"))


def _first_run(p: AnyPresenter, files: Sequence[str]) -> FindingWords:
    say = messages("findings.first-run", absent=names(files))
    kind = "some_missing" if p.e[COMPARISONS].others else "first"
    return FindingWords(say(f"title.{kind}"), say(f"text.{kind}"))


def _worse_in_segment(p: AnyPresenter, compared: Sequence[Comparison]) -> FindingWords:
    first = next((each for each in compared if each.verdict != "worse"), compared[0])
    worst, *others = first.worse_segments
    say = messages("findings.worse-in-segment", other=Name(first.against), where=trade_offs.in_group(worst))
    key, change = worst.metric, worst.change
    ours, theirs = p.figure(key, change.value, change), p.figure(key, change.other, change)
    title = say("title.several" if others else "title.one", others=Count(len(others)))
    text = say("text", measure=p.title(key), ours=ours, theirs=theirs)
    return FindingWords(title, text, say("next"), phrases.anchor_of(p, first), say("caveat"))


def _worse_in_part(p: AnyPresenter, compared: Sequence[Comparison]) -> FindingWords:
    first = next((each for each in compared if each.verdict != "worse"), compared[0])
    what = Listing([trade_offs.subject(p, part) for part in first.other_losses], MOST_IN_TITLE)
    say, is_trade = messages("findings.worse-in-part", other=Name(first.against), what=what), first.by_threshold
    losses = say("losses.several", parts=trade_offs.with_figures(p, first.other_losses))
    if len(first.other_losses) == 1:
        ours, theirs = trade_offs.both(p, first.other_losses[0])
        losses = say("losses.one", ours=ours, theirs=theirs)
    threshold = say("threshold") if is_trade else None
    text = say("text", losses=losses, gains=trade_offs.gains(p, first), threshold=threshold)
    title = say("title.trade" if is_trade and first.gained else "title.loss")
    step = say("next.threshold" if is_trade else "next.weigh") if p.judgement.is_alarm("worse-in-part") else None
    return FindingWords(title, text, step, phrases.anchor_of(p, first), say("caveat"))


def _best_candidate(p: AnyPresenter, facts: Rivals) -> FindingWords:
    say = messages("findings.best-candidate", candidates=Count(facts.count), measure=p.called(facts.metric))
    key, expected = facts.metric, phrases.flattered(p, facts.metric)
    if expected is None or expected.value is None:
        return FindingWords(say("no_luck.title"), say("no_luck.text"), section="comparison")
    span = p.span(key, expected)
    likely = say("likely", span=span) if span else None
    gates = say("gates") if any(gate.parsed for gate in p.judgement.gates) else None
    allowed, measured = p.figure(key, expected.value), p.value(key)
    text = say("with_figure", text=say("text"), expected=allowed, measured=measured, likely=likely, gates=gates)
    return FindingWords(say("title"), text, say("next"), "comparison")


OF_COMPARISONS: Wordings = {
    "worse-than-previous": _worse_than_previous,
    "better-than-previous": _better_than_previous,
    "no-clear-change": _no_clear_change,
    "worse-in-segment": _worse_in_segment,
    "worse-in-part": _worse_in_part,
    "best-candidate": _best_candidate,
    "data-changed": _data_changed,
    "first-run": _first_run,
}
