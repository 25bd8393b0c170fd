"""Gates that are almost surely not what their author meant. Most would let any model pass, and are refused."""

import math
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from reportgen.core.data.frozen import frozen
from reportgen.core.judge.rules import Gate
from reportgen.core.metrics.metric import ANSWERED, NOT_NEGATIVE, Metric

# An error of 200% can happen, but nobody sets it as a limit.
LEAST_IMPLAUSIBLE_ERROR = 2
# A ceiling above this on a metric that should be high is a guard against a leak.
LEAK_GUARD = 0.95
ROW_COUNT = replace(ANSWERED, better="neither", bounds=NOT_NEGATIVE, unit="number")
TURNED = str.maketrans("<>", "><")
OTHER_END = {"low": "high", "high": "low"}
# The end of a range, and not the same letters within a group's brackets.
_END = re.compile(r"\.(low|high)(?=\s*\[|$)")


@frozen
class Lint:
    kind: Literal["percent", "one_side", "direction", "no_limit"]
    likely: str
    """The rule that was probably meant; for "one_side", the one that should stand beside it."""

    @property
    def may_be_meant(self) -> bool:
        """Someone may mind errors on one side only."""
        return self.kind == "one_side"


def _lacks_percent_sign(rule: Gate, metric: Metric) -> bool:
    if rule.in_percent or metric.unit == "money" or abs(rule.limit) > 100:
        return False
    if metric.bounds[1] == 1:
        # R² can be far below -1, and so can its change.
        return rule.limit > 1 or (rule.limit <= -1 and metric.bounds[0] == 0)
    return metric.unit == "share" and abs(rule.limit) >= LEAST_IMPLAUSIBLE_ERROR


def _has_other_side(rule: Gate, rules: Sequence[Gate]) -> bool:
    subject = (rule.key, rule.of_change, rule.of_gap, rule.column, rule.value)
    return any(
        (other.key, other.of_change, other.of_gap, other.column, other.value) == subject
        and other.is_floor != rule.is_floor
        for other in rules
    )


def _one_side(rule: Gate, metric: Metric) -> Lint | None:
    """A limit on one side of the ideal lets any value on the other side pass."""
    best = 0.0 if rule.of_change else metric.ideal
    leaves_room = rule.limit < best if rule.is_floor else rule.limit > best
    if not leaves_room:
        return None
    subject = _END.sub(lambda end: f".{OTHER_END[end[1]]}", rule.subject)
    return Lint("one_side", f"{subject}{rule.operator.translate(TURNED)}{2 * best - rule.limit:g}")


def _direction(rule: Gate, metric: Metric) -> Lint | None:
    """A limit that only a better result can fail."""
    if rule.is_floor == (metric.better == "higher"):
        return None
    if not rule.of_change and metric.better == "higher" and rule.limit > LEAK_GUARD:
        return None
    limit = -rule.limit if rule.of_change else rule.limit
    return Lint("direction", f"{rule.subject}{rule.operator.translate(TURNED)}{limit + 0.0:g}")


def _no_limit(rule: Gate, metric: Metric) -> Lint | None:
    """A limit that every value of the metric meets."""
    lowest, highest = (-metric.span, metric.span) if rule.of_change else metric.bounds
    least_favourable = lowest if rule.is_floor else highest
    if math.isinf(least_favourable) or not rule.holds(least_favourable):
        return None
    is_floor = rule.is_floor if metric.better in ("nearer", "neither") else metric.better == "higher"
    return Lint("no_limit", f"{rule.subject}{'>=' if is_floor else '<='}LIMIT")


def _turned_percent(rule: Gate, metric: Metric, rules: Sequence[Gate]) -> Lint:
    """The operator may be the wrong way round as well, as in recall<=80."""
    meant = replace(rule, limit=rule.limit / 100)
    is_turned = metric.better in ("higher", "lower") and not _has_other_side(rule, rules) and _direction(meant, metric)
    operator, sign = (rule.operator.translate(TURNED), -1 if rule.of_change else 1) if is_turned else (rule.operator, 1)
    return Lint("percent", f"{rule.subject}{operator}{sign * rule.limit:g}%")


def lint_in(rule: Gate, metric: Metric, rules: Sequence[Gate]) -> Lint | None:
    if rule.of_gap == "gap":
        metric = replace(metric, better="lower", bounds=(0, metric.span))
    if rule.of_gap == "ratio":
        metric = replace(metric, better="higher", bounds=(0, 1))
    if _lacks_percent_sign(rule, metric):
        return _turned_percent(rule, metric, rules)
    if found := _no_limit(rule, metric):
        return found
    if metric.better == "neither" or _has_other_side(rule, rules):
        return None
    return _one_side(rule, metric) if metric.better == "nearer" else _direction(rule, metric)
