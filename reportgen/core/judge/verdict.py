"""The verdict: a pure function of the evaluation, the findings and the gates."""

from collections.abc import Sequence
from typing import Any, Literal

from reportgen.core.analysis.suspects import Suspects
from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import Evaluation
from reportgen.core.judge.check import Concern, Finding
from reportgen.core.judge.evidence_checks import too_few_to_judge
from reportgen.core.judge.gates import GateResult
from reportgen.core.judge.lead_checks import NoBetter, material_gain
from reportgen.core.judge.without_baseline import ground

Signal = Literal["good", "mixed", "weak", "unsure", "unjudged"]

# What the cases say of the model by itself, and the signal that each gives.
SIGNALS: dict[str, Signal] = {
    "obstacle": "unsure",
    "few_cases": "unsure",
    "doubted": "unsure",
    "miswired": "unsure",
    "worse": "weak",
    "level": "weak",
    "undecided": "unsure",
    "slight": "weak",
    "maybe_slight": "unsure",
    "discredited": "unsure",
    "unanswered": "unsure",
    "no_baseline": "unjudged",
    "falls_short": "weak",
    "near_limit": "unsure",
    "abreast": "unsure",
    "behind": "mixed",
    "with_care": "mixed",
    "meets": "good",
    "ahead": "good",
    "pays_otherwise": "mixed",
    "in_part": "mixed",
    "poor_decisions": "mixed",
    "caution": "mixed",
    "outdone": "mixed",
    "clear": "good",
}
# A finding of these concerns settles the verdict, so the rows on which one hangs must be looked into first.
DECISIVE = (Concern.WIRING, Concern.LEAD)
OUTDONE = "worse-than-previous"
# Here no finding's advice is worth following before the reason itself is put right.
ONE_THING_FIRST = ("obstacle", "few_cases", "doubted", "miswired", "pays_otherwise")


@frozen
class Verdict:
    signal: Signal
    because: tuple[str, ...]
    """The codes of the findings behind the signal, the gravest first."""
    reason_code: str
    """A key of SIGNALS."""
    reason: Finding | None
    """The finding that settles the reason code, or the gravest reason for care."""
    to_act_on: tuple[Finding, ...]
    """The findings whose advice is worth following, the most urgent first."""


def _pays_at_another_threshold(e: Evaluation[Any]) -> bool:
    saving = e.details.impact.cheapest_over_policy
    if e.primary != "cost" or saving is None or saving.low is None or saving.low <= 0:
        return False
    return bool(saving.value >= material_gain(e, "cost") * abs(e.metrics["cost"].baseline or 0))


def _without_a_lead(e: Evaluation[Any], found: dict[str, Finding]) -> tuple[str, Finding] | None:
    """The reason code, if the model has no lead that matters."""
    no_better = next((finding for finding in found.values() if isinstance(finding.facts, NoBetter)), None)
    slight = found.get("slight-gain")
    if (no_better or slight) and "cheaper-threshold" in found and _pays_at_another_threshold(e):
        return "pays_otherwise", found["cheaper-threshold"]
    # Good scores can make up for poor decisions, with another threshold. A one-sided metric cannot.
    if no_better and (no_better.facts.metric == e.primary or e.declared[e.primary].one_sided):
        return "in_part" if no_better.facts.leads_in_part else no_better.facts.shown, no_better
    if slight:
        return "slight" if slight.facts.is_decided else "maybe_slight", slight
    return None


def _reason_code(
    e: Evaluation[Any], findings: Sequence[Finding], gates: Sequence[GateResult]
) -> tuple[str, Finding | None]:
    found = {finding.code: finding for finding in findings if not finding.settled_by}
    alarms = [finding for finding in findings if finding.is_alarm]
    if e.why_unjudgeable:
        return "obstacle", None
    if too_few_to_judge(e):
        return "few_cases", found.get("few-cases")
    if any(each.settled_by == "suspect_rows" and each.check.concern in DECISIVE for each in findings):
        return "doubted", next(finding for finding in alarms if isinstance(finding.facts, Suspects))
    for finding in alarms:
        if finding.check.concern == Concern.WIRING:
            return "miswired", finding
    lacking = _without_a_lead(e, found)
    if lacking and SIGNALS[lacking[0]] == "weak":
        return lacking
    for finding in alarms:
        if finding.check.discredits:
            return "discredited", finding
    if not e.leads:
        code = ground(e, gates)
        return ("with_care", alarms[0]) if SIGNALS[code] == "good" and alarms else (code, None)
    if any(lead.withheld for lead in e.leads):
        return "unanswered", None
    if lacking:
        return lacking
    if "no-better-than-baseline" in found:
        return "poor_decisions", found["no-better-than-baseline"]
    own = [finding for finding in alarms if finding.code != OUTDONE]
    if own:
        return "caution", own[0]
    return ("outdone", alarms[0]) if alarms else ("clear", None)


def _signal(e: Evaluation[Any], reason_code: str, gates: Sequence[GateResult]) -> Signal:
    if reason_code == "miswired" and e.standing == "worse":
        return "weak"
    if SIGNALS[reason_code] == "good" and any(gate.passed is False for gate in gates):
        return "mixed"
    return SIGNALS[reason_code]


def _to_act_on(reason_code: str, reason: Finding | None, findings: Sequence[Finding]) -> list[Finding]:
    is_turned_down = SIGNALS[reason_code] in ("weak", "unsure") and reason_code not in ("near_limit", "abreast")
    if not is_turned_down and any(finding.code == OUTDONE for finding in findings):
        return [finding for finding in findings if finding.check.may_overturn and not finding.settled_by]
    others = [finding for finding in findings if finding is not reason and not finding.settled_by]
    if reason_code in ONE_THING_FIRST:
        others = [finding for finding in others if finding.check.concern != Concern.LEAD]
    if is_turned_down:
        # Only what might overturn that is worth doing.
        others = [finding for finding in others if finding.check.may_overturn]
    return [reason, *others] if reason else others


def reach_verdict(e: Evaluation[Any], findings: Sequence[Finding], gates: Sequence[GateResult]) -> Verdict:
    """`findings` come gravest first."""
    reason_code, reason = _reason_code(e, findings, gates)
    return Verdict(
        signal=_signal(e, reason_code, gates),
        because=tuple(finding.code for finding in findings if finding.is_alarm),
        reason_code=reason_code,
        reason=reason,
        to_act_on=tuple(_to_act_on(reason_code, reason, findings)),
    )
