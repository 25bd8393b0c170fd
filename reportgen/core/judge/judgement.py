"""Runs the checks and the gates, and reaches the verdict."""

from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any

from reportgen.core.analysis.registry import ANALYSES
from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import Evaluation, View
from reportgen.core.judge import evidence_checks, input_checks, lead_checks
from reportgen.core.judge.check import SEVERITIES, Check, Clear, Concern, Finding, Found, NotChecked, Outcome
from reportgen.core.judge.choices import settled_by, threshold_is_open
from reportgen.core.judge.doubt import with_doubts
from reportgen.core.judge.gates import GateResult, gate_on_check, gate_on_rule
from reportgen.core.judge.requirements import Requirements, requirements_of
from reportgen.core.judge.rules import COUNTS, Gate
from reportgen.core.judge.verdict import Verdict, reach_verdict
from reportgen.core.metrics.metric import ANSWERED

GENERAL_CHECKS = (
    *input_checks.CHECKS,
    *lead_checks.CHECKS,
    *evidence_checks.CHECKS,
    *(check for analysis in ANALYSES for check in analysis.checks),
)


@frozen
class Judgement:
    checks: Mapping[str, Outcome]
    findings: tuple[Finding, ...]
    """The gravest first."""
    unchecked: tuple[tuple[str, str], ...]
    """The code and the reason of each check that a reader would expect, and that was not made."""
    gates: tuple[GateResult, ...]
    verdict: Verdict
    threshold_is_open: bool = False
    """Whether the decisions only show what a default threshold would do, so that the verdict is of the scores."""

    @property
    def passed(self) -> bool:
        return all(gate.passed is not False for gate in self.gates)

    @property
    def requirements(self) -> Requirements | None:
        return requirements_of(self.gates)

    def finding(self, code: str) -> Finding | None:
        return next((finding for finding in self.findings if finding.code == code), None)

    def is_alarm(self, code: str) -> bool:
        return code in self.verdict.because


def checks_with(of_task: Iterable[Check]) -> list[Check]:
    return sorted([*GENERAL_CHECKS, *of_task], key=lambda check: check.concern)


def _view_for(rule: Gate, e: Evaluation[Any]) -> View:
    """The rows that a rule counts are those that the report shows. The share answered is always of all the cases."""
    if rule.key in COUNTS:
        return "shown"
    return "answered" if e.treatment == "skip" and rule.key != ANSWERED.key else "all"


def _could_be_hidden(check: Check, e: Evaluation[Any]) -> bool:
    """Whether missing answers might be why a check found nothing."""
    if check.concern == Concern.INPUT or e.treatment == "skip":
        return False
    all_cases = e.view("all")
    if check.concern in (Concern.LEAD, Concern.COMPARISON):
        return any(all_cases.doubt(key) for key in (e.primary, e.decision_metric))
    return any(estimate.possible for estimate in all_cases.metrics.values())


def _is_worth_telling(finding: Finding) -> bool:
    """One that does not count would bury those that do, or seem to gainsay the headline. The checks still list it."""
    is_lead_of_default = finding.settled_by == "default_threshold" and finding.check.concern == Concern.LEAD
    return finding.settled_by != "suspect_rows" and not is_lead_of_default


def judge(e: Evaluation[Any], of_task: Iterable[Check], rules: Sequence[Gate], fail_on: Sequence[str]) -> Judgement:
    outcomes: dict[str, Outcome] = {}
    ranked, unchecked, restated = [], [], set()
    checks, is_open = checks_with(of_task), threshold_is_open(e, rules)
    gates = [gate_on_rule(rule, e.view(_view_for(rule, e)), rules) for rule in rules]
    for check in checks:
        outcome = outcomes[check.code] = check.run(e.view(check.on))
        if isinstance(outcome, Found):
            choice = settled_by(check, outcome, e, gates, is_open)
            finding = Finding(check, "note" if choice else outcome.severity, outcome.facts, choice)
            ranked.append((outcome.concern or check.concern, finding))
            restated.add(None if outcome.stands_alone else check.restates)
        elif isinstance(outcome, NotChecked) and check.is_listed:
            unchecked.append((check.code, outcome.reason))
    findings = [
        finding for _, finding in sorted(ranked, key=itemgetter(0)) if finding.code not in restated - set(fail_on)
    ]
    findings = sorted(with_doubts(findings, e.view("answered")), key=lambda finding: SEVERITIES.index(finding.severity))

    in_doubt = {check.code for check in checks if _could_be_hidden(check, e)}
    for code in fail_on:
        # Any code that is still absent belongs to another task.
        outcomes.setdefault(code, NotChecked("not_checked"))
        if code in in_doubt and isinstance(outcomes[code], Clear):
            outcomes[code] = NotChecked("unanswered")
        gates.append(gate_on_check(code, outcomes[code]))
    verdict = reach_verdict(e.view("judged"), findings, gates)
    findings = [finding for finding in findings if _is_worth_telling(finding) or finding.code in fail_on]
    return Judgement(outcomes, tuple(findings), tuple(unchecked), tuple(gates), verdict, is_open)
