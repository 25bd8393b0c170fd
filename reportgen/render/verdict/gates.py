"""The gates, in messages."""

from reportgen.content.message import (
    Argument,
    Capitalised,
    Message,
    MidSentence,
    Name,
    Text,
    message,
    messages,
    names,
    sentences,
)
from reportgen.content.presenter import AnyPresenter
from reportgen.content.quantities import BesideLimit, Percent
from reportgen.content.requirement import measured, needed, on_its_scale, requirement
from reportgen.core.data.frozen import frozen
from reportgen.core.judge.check import Concern
from reportgen.core.judge.gates import GateResult
from reportgen.core.judge.rules import EVERY, Gate
from reportgen.render.findings.general import finding_words
from reportgen.render.phrases import undefined

STATUSES = {True: "passed", False: "failed", None: "skipped"}
# The caveats of these findings only go on from a headline that has named the rival.
NEED_THEIR_TITLE = (Concern.LEAD, Concern.COMPARISON)


@frozen
class GateRow:
    rule: str
    passed: bool | None
    status: str
    result: Message
    in_words: Argument
    remarks: Argument
    """What a reader must know beside that."""
    is_close: bool


def reason(gate: GateResult) -> Message | None:
    if gate.reason is None:
        return None
    no_value = message("phrases.gate.no_value", why=undefined(gate.reason))
    why = message(f"phrases.gate_reasons.{gate.reason}").or_else(no_value)
    return message("phrases.gate_reason", why=why)


def lint_warning(gate: GateResult) -> Message | None:
    if gate.lint is None or gate.parsed is None:
        return None
    rule, likely, limit = Text(gate.rule), Text(gate.lint.likely), Percent(gate.parsed.limit)
    return message(f"phrases.slips.{gate.lint.kind}", rule=rule, likely=likely, limit=limit)


def _outcome(gate: GateResult) -> Argument:
    rule = gate.parsed
    if gate.value is None or rule is None:
        return reason(gate)
    subject = "change" if rule.of_change else rule.of_gap or "result"
    return message(f"phrases.gate.{subject}.{rule.end or 'value'}", found=BesideLimit(gate.value, rule.limit))


def _remarks(p: AnyPresenter, gate: GateResult) -> list[Message]:
    """Clauses, each of which starts with a semicolon."""
    remarks = []
    if gate.close_in:
        remarks.append(message("phrases.gate.close_in", where=Name(gate.close_in)))
    elif gate.close_call:
        remarks.append(message("phrases.gate.close_call"))
    if gate.left_out:
        kind = "phrases.gate.outside_gap" if gate.parsed and gate.parsed.of_gap else "phrases.gate.left_out"
        remarks.append(message(kind, groups=names(gate.left_out)))
    if gate.parsed and gate.parsed.column and gate.parsed.value in (EVERY, None):
        remarks += filter(None, [p.notice(message("phrases.gate.redacted"))])
    return remarks


def gate_row(p: AnyPresenter, gate: GateResult) -> GateRow:
    parts = [_outcome(gate)]
    if gate.where:
        of_change = gate.parsed is not None and gate.parsed.of_change
        parts.append(message("phrases.gate.against" if of_change else "phrases.gate.for", where=Name(gate.where)))
    if gate.after_selection and gate.value is not None:
        parts.append(message("phrases.gate.after_selection"))
    remarks = _remarks(p, gate)
    lint = message("phrases.gate.slip", warning=lint_warning(gate)) if gate.lint else None
    result = message("phrases.gate_result", parts=sentences(*parts, *remarks, lint))
    why = reason(gate) if gate.parsed and gate.value is None else None
    beside = sentences(why, *remarks) if why or remarks else None
    is_close = bool(gate.passed and gate.close_call)
    return GateRow(gate.rule, gate.passed, STATUSES[gate.passed], result, _in_words(p, gate), beside, is_close)


def failure(p: AnyPresenter, gate: GateResult) -> Message:
    """Why a gate failed, or how one only just passed, as a clause."""
    finding, rule, say = p.judgement.finding(gate.code or ""), gate.parsed, messages("verdict.gate")
    if finding:
        words = finding_words(p, finding)
        fault = words.caveat if finding.check.concern not in NEED_THEIR_TITLE else None
        return say("found", fault=fault) if fault else say("titled", finding=MidSentence(words.title))
    if rule is None:
        return say("unchecked", why=reason(gate))
    if gate.value is None:
        kind = "in_doubt" if gate.reason == "unanswered" else "unjudged"
        return say(kind, rule=requirement(p, rule, p.declared(rule.key)))
    if gate.close_in:
        return say("close_in", rule=requirement(p, rule, p.declared(rule.key)), group=Name(gate.close_in))
    return _against_limit(p, gate, rule, gate.value)


def _in_words(p: AnyPresenter, gate: GateResult) -> Argument:
    finding = p.judgement.finding(gate.code or "")
    if finding and gate.passed is False:
        return message("verdict.gate.forbidden", finding=finding_words(p, finding).title)
    if gate.parsed is None:
        what = message(f"verdict.checks.{gate.code}").or_else(Text(gate.code or ""))
        return message("verdict.gate.absent" if gate.passed else "verdict.gate.unsought", what=what, why=reason(gate))
    if gate.value is None:
        return Capitalised(failure(p, gate))
    return Capitalised(_against_limit(p, gate, gate.parsed, gate.value))


def _against_limit(p: AnyPresenter, gate: GateResult, rule: Gate, value: float) -> Message:
    metric, say = p.declared(rule.key), messages("verdict.gate", subject=measured(p, rule, gate.where))
    said = say("met" if gate.passed else "missed", found=on_its_scale(value, rule, metric), needed=needed(rule, metric))
    return say("after_selection", said=said) if gate.after_selection else said
