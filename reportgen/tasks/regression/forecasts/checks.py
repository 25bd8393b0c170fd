"""The checks of a forecast: against the naive one, and of how long it was tested."""

from collections.abc import Iterator
from typing import Literal

from reportgen.core.analysis.compare.results import COMPARISONS, Comparison
from reportgen.core.data.frozen import frozen
from reportgen.core.judge.check import Check, Clear, Concern, Found, NotChecked, Outcome
from reportgen.core.judge.evidence_checks import PLENTY_OF_CASES, too_few_to_judge
from reportgen.core.judge.lead_checks import NoBetter, Shown, no_better_than_baseline
from reportgen.core.metrics.metric import MATERIAL_CUT
from reportgen.tasks.regression.details import Predicted
from reportgen.tasks.regression.forecasts.lagging import Lagging
from reportgen.tasks.regression.forecasts.metrics import NAIVE_RULES

GRAVEST_FIRST: tuple[Shown, ...] = ("worse", "level", "undecided")
# With one cutoff, independent series give a design effect that is at worst chi-squared on one degree of freedom.
# This is its 99th percentile. A smaller correlation would hardly move a result, however many series show it.
CLEAR_DESIGN_EFFECT, MATERIAL_CORRELATION = 6.6, 0.05


@frozen
class NoLeadOverNaive(NoBetter):
    """On the primary metric, so that it settles the verdict."""

    naive_rival: str | None = None
    """The rival that is named as a naive forecast, unless this is about the one that was worked out here."""


@frozen
class NaiveDoubt:
    """A reason for care, beside a verdict that rests on something else."""

    scope: Literal["all", "one_step", "series_alike"]
    shown: Shown
    naive_rival: str | None = None


def _against_worked_out(e: Predicted) -> Shown | None:
    """None if the model is clearly ahead, or nothing can be said."""
    assert e.details.forecast is not None
    key = e.details.forecast.yardstick
    if not e.sums.get("with_naive") or (e.primary == key and e.standing == "better" and not e.baseline_column):
        return None
    estimate = e.metrics[key]
    if estimate.high is not None and estimate.high < 1:
        return None
    if too_few_to_judge(e):
        return "undecided"
    if estimate.value is None:
        # The naive forecast is never off.
        return "worse" if e.sums["absolute_with_naive"] else "level"
    if estimate.low is None or estimate.low <= 1 - MATERIAL_CUT:
        return "undecided"
    return "worse" if estimate.low > 1 else "level"


def _against_rival(e: Predicted, comparison: Comparison) -> Shown:
    """Of a comparison that the model did not win."""
    assert comparison.decided_by is not None
    change, metric = comparison.metrics[comparison.decided_by], e.declared[comparison.decided_by]
    if too_few_to_judge(e) or change.low is None or change.high is None:
        return "undecided"
    if comparison.verdict == "worse":
        return "worse"
    room = metric.bounds[1] - change.other if metric.better == "higher" else change.other
    largest_gain = max(metric.sign * change.low, metric.sign * change.high)
    return "level" if largest_gain <= MATERIAL_CUT * room else "undecided"


def naive_rivals(e: Predicted) -> list[Comparison]:
    named = e.details.forecast.naive_rivals if e.details.forecast else ()
    return [
        each for each in e[COMPARISONS].others if each.origin == "rival" and each.against in named and each.decided_by
    ]


def _unbeaten_rivals(e: Predicted) -> Iterator[NoLeadOverNaive]:
    for comparison in naive_rivals(e):
        if comparison.verdict != "better":
            yield NoLeadOverNaive(e.primary, comparison.verdict, _against_rival(e, comparison), comparison.against)


def _settling(e: Predicted) -> NoLeadOverNaive | None:
    """The gravest lack of a lead, unless the model has none over another kind of baseline either."""
    lacking, general = list(_unbeaten_rivals(e)), no_better_than_baseline(e)
    if isinstance(general, Found):
        if e.metrics[e.primary].baseline_rule not in NAIVE_RULES:
            return None
        assert e.details.forecast is not None
        in_part = e.primary == "relative_mae" and e.details.forecast.leads_in_most and general.facts.is_decided
        lacking.insert(0, NoLeadOverNaive(**vars(general.facts) | {"leads_in_part": in_part and not lacking}))
    return min(lacking, key=lambda facts: GRAVEST_FIRST.index(facts.shown), default=None)


def _doubt(e: Predicted) -> NaiveDoubt | None:
    forecast, shown = e.details.forecast, _against_worked_out(e)
    assert forecast is not None
    for unbeaten in _unbeaten_rivals(e):
        return NaiveDoubt("all", unbeaten.shown, unbeaten.naive_rival)
    if shown:
        return NaiveDoubt("all" if forecast.knows_horizon else "one_step", shown)
    alike = forecast.series_alike
    if alike and alike.low is not None and alike.low > 1:
        return NaiveDoubt("series_alike", "worse")
    return None


def _undated(lagging: Lagging | None) -> Outcome:
    if lagging is None:
        return NotChecked("no_forecast")
    return Found("warning", lagging, stands_alone=True) if lagging.times_naive > 1 - MATERIAL_CUT else Clear()


def no_better_than_naive(e: Predicted) -> Outcome:
    if e.details.forecast is None:
        return _undated(e.details.lagging)
    if e.why_unjudgeable:
        return NotChecked(e.why_unjudgeable)
    if not (e.sums.get("with_naive") or naive_rivals(e)):
        return NotChecked("no_naive")
    settling = _settling(e)
    if settling:
        return Found("problem" if settling.is_decided else "warning", settling)
    doubt = _doubt(e)
    return Found("warning", doubt, stands_alone=True) if doubt else Clear()


def few_cutoffs(e: Predicted) -> Outcome:
    forecast = e.details.forecast
    if forecast is None:
        return NotChecked("no_forecast")
    shocks = forecast.shocks
    if shocks is None:
        return Clear()
    err_together = shocks.design_effect > CLEAR_DESIGN_EFFECT and shocks.correlation >= MATERIAL_CORRELATION
    # A range that allows for two or three periods is wide for want of periods, and not of cases.
    lacks_cases = shocks.cutoffs == 1 or e.cases < PLENTY_OF_CASES
    return Found("warning" if err_together else "note", shocks, stands_alone=lacks_cases)


CHECKS = (
    Check("few-cutoffs", Concern.EVIDENCE, few_cutoffs, on="answered", restates="few-cases"),
    Check(
        "no-better-than-naive",
        Concern.LEAD,
        no_better_than_naive,
        on="judged",
        may_overturn=True,
        restates="no-better-than-baseline",
    ),
)
