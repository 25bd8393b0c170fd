"""What the section, the findings and the verdict all say of other models."""

from reportgen.content.message import Argument, Message, Name, message, messages, names, sentences
from reportgen.content.presenter import AnyPresenter
from reportgen.content.quantities import Count
from reportgen.core.analysis.compare.picked import after_selection
from reportgen.core.analysis.compare.results import COMPARISONS, Comparison
from reportgen.core.evaluation import Standing
from reportgen.core.metrics.metric import Estimate

MOST_TIED_NAMED = 3
# Less luck than this share of the likely range's half is lost in the rounding.
SLIGHT_LUCK = 0.1


def anchor_of(p: AnyPresenter, comparison: Comparison) -> str:
    return f"comparison-{[each.against for each in p.e[COMPARISONS].others].index(comparison.against) + 1}"


def _why_it_decides(p: AnyPresenter, comparison: Comparison, key: str) -> Argument:
    if key == p.e.primary:
        return None
    if comparison.origin == "rival" and p.e.primary in comparison.metrics:
        return message("phrases.deciding.league", measure=p.called(key))
    if comparison.verdict == "better" and p.e.primary in comparison.metrics:
        return message("phrases.deciding.close", primary=p.called(p.e.primary), measure=p.called(key))
    if p.e.primary in comparison.metrics:
        return message(f"phrases.second_look.{key}").or_else(message("phrases.deciding.decisions"))
    if p.e.primary == "cost":
        return message("phrases.deciding.other_costs", measure=p.called(key))
    return message("phrases.deciding.lacking", primary=p.called(p.e.primary), measure=p.called(key))


def change(p: AnyPresenter, comparison: Comparison) -> Message:
    """The deciding metric in both models."""
    key = comparison.decided_by
    if key is None:
        return message("phrases.change.nothing_in_common")
    found, why = comparison.metrics[key], _why_it_decides(p, comparison, key)
    say = messages("phrases.change", ours=p.figure(key, found.value), theirs=p.figure(key, found.other))
    likely = p.shift_span(key, found)
    return say("with_range" if likely else "without_range", measure=p.title(key), why=why, likely=likely)


def detectable(p: AnyPresenter, comparison: Comparison) -> Argument:
    key = comparison.decided_by
    if key is None or not comparison.detectable:
        return None
    return p.shift(key, comparison.detectable, comparison.metrics[key], signed=False)


def is_slightly_ahead(comparison: Comparison) -> bool:
    return comparison.within_margin and comparison.metrics[comparison.decided_by or ""].verdict == "better"


def within_margin(p: AnyPresenter, comparison: Comparison) -> Message:
    key = comparison.decided_by
    assert key is not None and comparison.margin is not None
    kind = "phrases.ahead_within_margin" if is_slightly_ahead(comparison) else "phrases.within_margin"
    return message(kind, margin=p.shift(key, comparison.margin, signed=False))


def withheld(comparison: Comparison) -> Message:
    if comparison.withheld == "wider_spread":
        return message("phrases.wider_spread")
    is_behind = comparison.metrics[comparison.decided_by or ""].verdict == "worse"
    return message("phrases.skipped_by_other" if is_behind else "phrases.skipped_cases")


def standing_in(comparison: Comparison, key: str) -> Standing:
    """Of one metric, without what the comparison as a whole has taken back."""
    verdict = comparison.metrics[key].verdict
    is_undecided = key == comparison.decided_by and comparison.verdict == "unclear"
    return "unclear" if is_undecided or (comparison.withheld and verdict == "better") else verdict


def flattered(p: AnyPresenter, key: str) -> Estimate | None:
    """The winner's figure allowing for the pick. None if that makes hardly any difference."""
    expected = after_selection(p.e)
    if expected is None or expected.value is None:
        return None
    return expected if abs(expected.value - p.e.value(key)) > SLIGHT_LUCK * (p.e.metrics[key].margin or 0) else None


def best_of_rivals(p: AnyPresenter) -> Argument:
    """Which of the models in the input is best, and which the cases cannot tell from it."""
    rivals = p.e[COMPARISONS].rivals
    if rivals is None or rivals.best is None:
        return None
    others = None if rivals.unranked else message("phrases.rivals.ahead")
    if rivals.tied:
        others = message("phrases.rivals.tied", others=names(rivals.tied, MOST_TIED_NAMED))
    models, measure = Count(rivals.count - len(rivals.unranked)), p.called(rivals.metric)
    best = message("phrases.rivals.best", models=models, best=Name(rivals.best), measure=measure, others=others)
    key, luck = rivals.metric, None
    if (expected := flattered(p, key)) and expected.value is not None:
        luck = message("phrases.rivals.after_selection", expected=p.figure(key, expected.value))
    unranked = names(rivals.unranked, MOST_TIED_NAMED)
    return sentences(
        best, luck, message("sections.league.unranked", measure=measure, models=unranked) if rivals.unranked else None
    )
