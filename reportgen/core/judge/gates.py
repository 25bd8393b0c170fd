"""Checks gates against an evaluation. A rule that cannot be evaluated fails."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from reportgen.core.analysis.compare.checks import nothing_to_compare
from reportgen.core.analysis.compare.picked import on_new_cases
from reportgen.core.analysis.compare.results import COMPARISONS
from reportgen.core.analysis.groups.results import GROUPS, Gap
from reportgen.core.analysis.usage.results import MEASURES
from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import ClassResult, Evaluation
from reportgen.core.judge.check import Found, NotChecked, Outcome
from reportgen.core.judge.gate_lint import Lint, lint_in
from reportgen.core.judge.rules import EVERY, GAPS, Gate
from reportgen.core.metrics.metric import Estimate

# With fewer cases than this, one of them moves a class's result by more than ten points.
FEWEST_CLASS_CASES = 10


@frozen
class GateResult:
    rule: str
    passed: bool | None
    """None when the rule was skipped."""
    parsed: Gate | None = None
    """None for a gate on a finding."""
    code: str | None = None
    """The finding that it forbids."""
    value: float | None = None
    close_call: bool = False
    close_in: str | None = None
    """The group whose range crosses the limit, if that is not `where`."""
    where: str | None = None
    """The segment, class or other model in which the value is least favourable."""
    reason: str | None = None
    left_out: tuple[str, ...] = ()
    lint: Lint | None = None
    after_selection: bool = False
    """Whether its value allows for the luck of having been picked as the best."""


class _Subject(NamedTuple):
    """One of the things that a rule is about: all the cases, a group, a class or a change."""

    where: str | None
    estimate: Estimate | None
    undersized: bool = False


def _same(name: str | None, other: str | None) -> bool:
    return name is not None and other is not None and name.casefold() == other.casefold()


def _estimate(rule: Gate, rows: int, metrics: Mapping[str, Estimate]) -> Estimate | None:
    return Estimate(rows) if rule.key == "rows" else metrics.get(rule.key)


def _changes(rule: Gate, e: Evaluation[Any]) -> list[_Subject]:
    subjects = []
    for comparison in e[COMPARISONS].others:
        change = comparison.metrics.get(rule.key)
        estimate = None
        if change:
            own, possible = e.metrics[rule.key], None
            if own.possible and own.value is not None:
                possible = (change.change + own.possible[0] - own.value, change.change + own.possible[1] - own.value)
            estimate = Estimate(change.change, change.low, change.high, possible=possible)
        subjects.append(_Subject(comparison.against, estimate))
    return subjects


def _cases_behind(rule: Gate, result: ClassResult, e: Evaluation[Any]) -> float:
    """Recall rests on a class's own cases. Every other metric also rests on the cases that were given the class."""
    own = result.weight if e.weighting == "count" else result.rows
    return own if rule.key == "recall" else max(own, result.predicted * e.cases / e.weight)


def _classes(rule: Gate, e: Evaluation[Any]) -> list[_Subject]:
    subjects = []
    for result in e.details.per_class:
        estimate = _estimate(rule, result.rows, result.metrics)
        subjects.append(_Subject(result.label, estimate, _cases_behind(rule, result, e) < FEWEST_CLASS_CASES))
    return subjects


def _groups(rule: Gate, e: Evaluation[Any]) -> list[_Subject]:
    groups = [
        _Subject(segment.value, _estimate(rule, segment.rows, segment.metrics), segment.undersized)
        for segment in e[GROUPS].segments
        if _same(rule.column, segment.column)
    ]
    if not groups and _same(rule.column, "class"):
        groups = _classes(rule, e)
    if rule.value == EVERY and rule.key != "rows":
        return groups
    if rule.value != EVERY:
        exactly = [group for group in groups if group.where == rule.value]
        groups = exactly or [group for group in groups if _same(rule.value, group.where)]
    # A group that is named, or only counted, is judged however small it is.
    return [group._replace(undersized=False) for group in groups]


def _gap(rule: Gate, e: Evaluation[Any]) -> Gap | None:
    gaps = (gap for column in e[GROUPS].protected if _same(rule.column, column.column) for gap in column.gaps)
    return next((gap for gap in gaps if gap.metric == rule.key), None)


def _gaps(rule: Gate, e: Evaluation[Any]) -> list[_Subject]:
    gap = _gap(rule, e)
    if gap is None:
        return []
    which = GAPS.index(rule.of_gap)
    left_out = [_Subject(name, gap.beside[name][which] if name in gap.beside else None, True) for name in gap.left_out]
    return [_Subject(None, (gap.difference, gap.ratio)[which]), *left_out]


def _why_no_gap(rule: Gate, e: Evaluation[Any]) -> str:
    if not any(_same(rule.column, column.column) for column in e[GROUPS].protected):
        return "not_protected"
    return "no_gap" if rule.key in e.metrics else "not_computed"


def _used(rule: Gate, e: Evaluation[Any]) -> list[_Subject]:
    measures = e[MEASURES]
    found = [each for each in measures.ours if _same(rule.column, each.name)] if measures else []
    return [_Subject(None, each.metrics[rule.key]) for each in found]


def _subjects(rule: Gate, e: Evaluation[Any]) -> list[_Subject]:
    if rule.target or (rule.of_change and rule.column):
        return []
    if rule.of_measure:
        return _used(rule, e)
    if rule.of_change:
        return _changes(rule, e)
    if rule.of_gap:
        return _gaps(rule, e)
    if rule.column is not None:
        return _groups(rule, e)
    if rule.key == "rows_dropped":
        return [_Subject(None, Estimate(e.inputs.rows_dropped))]
    return [_Subject(None, _estimate(rule, e.rows, e.metrics))]


def _after_selection(rule: Gate, subject: _Subject, e: Evaluation[Any]) -> _Subject:
    """The luck of being picked lifts all groups alike, and so leaves a gap as it is."""
    if rule.of_gap or rule.of_measure:
        return subject
    return subject._replace(estimate=on_new_cases(subject.estimate, rule.key, rule.is_floor, rule.of_change, e))


def _why_no_subject(rule: Gate, subjects: Sequence[_Subject], e: Evaluation[Any]) -> str | None:
    if rule.of_change and not subjects:
        return nothing_to_compare(e).reason
    if rule.of_measure:
        return None if subjects else "no_measure"
    if rule.of_gap and not subjects:
        return _why_no_gap(rule, e)
    crowded = any(segment.crowded and _same(rule.column, segment.column) for segment in e[GROUPS].segments)
    if crowded and (rule.value in (EVERY, None) or not subjects):
        return "too_many_groups"
    if not subjects:
        return "no_such_group"
    if all(subject.undersized for subject in subjects):
        return "all_undersized"
    return None


def _unjudged(gate: GateResult, reason: str | None) -> GateResult:
    """Only a first run excuses a gate that could not be judged."""
    return replace(gate, passed=None if reason == "first_run" else False, reason=reason)


def _straddles(estimate: Estimate, limit: float) -> bool:
    return estimate.low is not None and estimate.high is not None and estimate.low < limit < estimate.high


def _clearly_breaks(rule: Gate, estimate: Estimate | None) -> bool:
    """Whether even the kinder end of the range does."""
    kinder = None if estimate is None else estimate.high if rule.is_floor else estimate.low
    return kinder is not None and not rule.holds(kinder)


def _at_worst(rule: Gate, value: float, estimate: Estimate) -> float:
    """The value, or the end of a range, as the missing answers could have made it."""
    if estimate.possible is None or estimate.value is None:
        return value
    return value + estimate.possible[0 if rule.is_floor else 1] - estimate.value


def gate_on_rule(rule: Gate, e: Evaluation[Any], beside: Sequence[Gate] = ()) -> GateResult:
    """`beside` are the report's other rules."""
    rule = rule.in_one_target()
    lint = lint_in(rule, e.declared[rule.key], beside) if rule.key in e.declared else None
    measured = _subjects(rule, e)
    judged = [_after_selection(rule, subject, e) for subject in measured]
    # A group that is too small to clear can still be seen to fail.
    subjects = [
        subject._replace(undersized=subject.undersized and not _clearly_breaks(rule, subject.estimate))
        for subject in judged
    ]
    left_out = tuple(str(subject.where) for subject in subjects if subject.undersized)
    gate = GateResult(rule.text, False, rule, left_out=left_out, lint=lint, after_selection=judged != measured)
    reason = _why_no_subject(rule, subjects, e)
    if reason:
        return _unjudged(gate, reason)

    values = []
    for where, estimate, undersized in subjects:
        if undersized:
            continue
        if estimate is None:
            return _unjudged(replace(gate, where=where), "not_computed")
        if estimate.value is None:
            return _unjudged(replace(gate, where=where), estimate.undefined)
        value = getattr(estimate, rule.end or "value")
        if value is None:
            return _unjudged(replace(gate, where=where), "no_range")
        values.append((value, where, estimate))

    least_favourable = min if rule.is_floor else max
    value, where, estimate = least_favourable(values, key=lambda entry: entry[0])
    if rule.holds(value) and e.treatment != "skip":
        for each, place, behind in values:
            if not rule.holds(_at_worst(rule, each, behind)):
                return _unjudged(replace(gate, where=place), "unmeasured" if rule.of_measure else "unanswered")
    gate = replace(gate, passed=rule.holds(value), value=value, where=where)
    if rule.end or _straddles(estimate, rule.limit):
        return replace(gate, close_call=rule.end is None)
    # A smaller group may have a better value and a wider range.
    unsure = [place for _, place, behind in values if gate.passed and _straddles(behind, rule.limit)]
    return replace(gate, close_call=True, close_in=unsure[0]) if unsure else gate


def gate_on_check(code: str, outcome: Outcome) -> GateResult:
    gate = GateResult(f"fail-on {code}", True, code=code, reason="not_found")
    if isinstance(outcome, Found):
        return replace(gate, passed=False, reason="found")
    if isinstance(outcome, NotChecked):
        return _unjudged(gate, outcome.reason)
    return replace(gate, left_out=outcome.left_out)
