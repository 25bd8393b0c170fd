"""Checks of the model's lead over its baseline."""

from dataclasses import field
from typing import Any, Literal

from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import Evaluation, GainOverBaseline, Standing
from reportgen.core.judge.check import Check, Clear, Concern, Found, NotChecked, Outcome
from reportgen.core.judge.evidence_checks import too_few_to_judge
from reportgen.core.metrics.metric import MATERIAL_CUT, WELL_PAST_SLIGHT

Shown = Literal["worse", "level", "undecided"]


def single_prediction(e: Evaluation[Any]) -> Outcome:
    if e.why_unjudgeable or not e.leads:
        return NotChecked(e.why_unjudgeable or "not_computed")
    if e.decision_metric not in e.metrics:
        return NotChecked("no_decisions")
    answer = e.details.only_answer
    return Clear() if answer is None else Found("problem", answer)


def material_gain(e: Evaluation[Any], key: str) -> float:
    """A simple rule may leave little to gain, so against one it is enough to cut its errors materially."""
    if e.metrics[key].baseline_rule == "column":
        return MATERIAL_CUT
    return e.declared[key].material_gain


def _stays_below(e: Evaluation[Any], lead: GainOverBaseline, times: float = 1) -> bool:
    """Whether the cases rule out a gain of so many times the least material one."""
    return lead.gain.high is not None and lead.gain.high < times * material_gain(e, lead.metric)


@frozen
class NoBetter:
    metric: str
    standing: Standing
    shown: Shown
    """What the cases show. "level" means that they rule out any lead that would matter."""
    leads_in_part: bool = field(default=False, kw_only=True)
    """Whether it has a lead on most of the work, which the reader can tell from the rest."""

    @property
    def is_decided(self) -> bool:
        return self.shown != "undecided"


def _what_is_shown(e: Evaluation[Any], lead: GainOverBaseline) -> Shown:
    if too_few_to_judge(e):
        return "undecided"
    if lead.standing == "worse":
        return "worse"
    # One answer for every case is no better than the best such answer, however few the cases.
    if e.details.only_answer is not None and e.declared[lead.metric].needs == e.declared[e.decision_metric].needs:
        return "level"
    size = e.lead_size if lead.metric == e.primary else lead
    return "level" if size and _stays_below(e, size) else "undecided"


def no_better_than_baseline(e: Evaluation[Any]) -> Outcome:
    if e.why_unjudgeable or not e.leads:
        return NotChecked(e.why_unjudgeable or "not_computed")
    for lead in e.leads:
        if lead.standing != "better":
            facts = NoBetter(lead.metric, lead.standing, _what_is_shown(e, lead))
            return Found("problem" if facts.is_decided else "warning", facts, is_firm=lead.metric == e.primary)
    return NotChecked("unanswered") if any(lead.withheld for lead in e.leads) else Clear()


@frozen
class SlightGain:
    lead: GainOverBaseline
    is_decided: bool
    """Whether the cases rule out a much larger lead."""


def slight_gain(e: Evaluation[Any]) -> Outcome:
    size = e.lead_size
    if size is None:
        return NotChecked(e.why_unjudgeable or "not_computed")
    has_lead = e.standing == "better" and (size.standing == "better" or size not in e.leads)
    if not has_lead or size.gain.value is None or size.gain.value >= material_gain(e, size.metric):
        return Clear()
    return Found(
        "warning", SlightGain(size, _stays_below(e, size, WELL_PAST_SLIGHT)), trade_off=(e.primary, size.metric)
    )


CHECKS = (
    Check("single-prediction", Concern.LEAD, single_prediction, on="answered", yields_to=("default_threshold",)),
    Check(
        "no-better-than-baseline",
        Concern.LEAD,
        no_better_than_baseline,
        on="judged",
        may_overturn=True,
        yields_to=("default_threshold",),
    ),
    Check("slight-gain", Concern.LEAD, slight_gain, on="judged", may_overturn=True),
)
