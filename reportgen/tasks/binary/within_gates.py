"""The search for a threshold at which the gates on decisions would hold, and its check on held-out cases."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from reportgen.core.data.arrays import ROUNDING, Array
from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import Evaluation
from reportgen.core.judge.gates import GateResult
from reportgen.core.judge.rules import Gate
from reportgen.core.metrics.confusion import effective_cases
from reportgen.core.metrics.counts import binary_sums
from reportgen.core.metrics.thresholds import Point
from reportgen.core.stats.intervals import critical
from reportgen.tasks.binary.costs import OUTCOMES
from reportgen.tasks.binary.details import BinaryDetails

Flagging = Evaluation[BinaryDetails]

ON_DECISIONS = ("decisions", "costs")
ROUND_DIGITS = 2
# A round threshold is advised if it keeps this share of the room that the best one has.
ROOM_KEPT = 0.75


@frozen
class Aim:
    rule: Gate
    shift: float
    """From the overall value to the one that the rule limits, such as a group's. It is taken to stay as it is."""
    room: float
    """How far inside the limit a value must lie for its range to lie inside too."""


@frozen
class Search:
    point: Point | None
    """None if no threshold would do."""
    is_exact: bool = True
    """Whether every rule is on an overall value. One on a group, a gap, a change or a range can only be guessed at."""
    held_out: Mapping[str, float] | None = None
    """Each metric, when the threshold is chosen without the cases on which it is tried."""
    is_confirmed: bool = False
    """Whether those values meet the rules too."""


def _is_overall(gate: GateResult) -> bool:
    rule = gate.parsed
    return rule is not None and not (rule.column or rule.of_change or rule.end or gate.after_selection)


def _room(rule: Gate, e: Flagging) -> float:
    estimate = e.metrics[rule.key]
    room = estimate.margin or abs(rule.limit)
    if e.declared[rule.key].unit == "share" and not rule.of_change:
        # Wilson's range leaves the limit just where a score test of it rejects.
        cases = effective_cases(estimate, e.confidence) or e.cases
        room = critical(e.confidence) * math.sqrt(max(rule.limit * (1 - rule.limit), 0) / cases)
    return max(room, ROUNDING)


def _aims(gates: Sequence[GateResult], e: Flagging) -> list[Aim]:
    aims = []
    for gate in gates:
        rule = gate.parsed
        assert rule
        if _is_overall(gate):
            aims.append(Aim(rule, 0.0, _room(rule, e)))
        elif gate.value is not None and not rule.of_gap and e.metrics[rule.key].value is not None:
            aims.append(Aim(rule, gate.value - e.value(rule.key), _room(rule, e)))
    return aims


def _values(key: str, cells: Array, e: Flagging) -> Array:
    prices = np.array([e.costs.get(outcome, 0.0) for outcome in OUTCOMES])
    return np.asarray(e.declared[key].formula(binary_sums(cells) | {"cost": cells @ prices}))


def _room_left(aims: Sequence[Aim], cells: Array, e: Flagging) -> Array:
    """At each threshold, under the tightest rule: below 0 if one fails, and 1 if all have as much room as they need."""
    least = np.ones(len(cells))
    for aim in aims:
        values = _values(aim.rule.key, cells, e) + aim.shift
        inside = (values - aim.rule.limit) * (1 if aim.rule.is_floor else -1) / aim.room
        holds = [aim.rule.holds(value) for value in values.tolist()]
        room = np.where(holds, np.maximum(inside, 0), np.minimum(inside, -ROUNDING))
        least = np.minimum(least, np.nan_to_num(room, nan=-np.inf))
    return least


def _best(room: Array, cells: Array, e: Flagging) -> int:
    """Of those with the most room, the cheapest, or without prices the one that changes the fewest decisions."""
    now = e.details.counts
    assert now
    flagged_share = cells[:, [1, 3]].sum(axis=1) / cells.sum(axis=1)
    price = _values("cost", cells, e) if "cost" in e.metrics else abs(flagged_share - now.flagged_share)
    return int(np.lexsort((price, -room))[0])


def _held_out(aims: Sequence[Aim], by_fold: Array, e: Flagging) -> dict[str, float]:
    """Stone (1974), "Cross-validatory choice and assessment of statistical predictions", JRSS B 36."""
    whole, pooled = by_fold.sum(axis=0), np.zeros(len(OUTCOMES))
    for fold in by_fold:
        rest = (whole - fold).clip(0)
        pooled += fold[_best(_room_left(aims, rest, e), rest, e)]
    return {aim.rule.key: float(_values(aim.rule.key, pooled, e)) for aim in aims}


def _cells(points: Sequence[Point]) -> Array:
    return np.array([[point.left_alone, point.alarms, point.missed, point.caught] for point in points])


def is_round(point: Point) -> bool:
    return point.threshold == float(f"{point.threshold or 0:.{ROUND_DIGITS}g}")


def on_decisions(gates: Sequence[GateResult], e: Flagging) -> list[GateResult]:
    """Those that a threshold can change."""
    keys = [key for key, metric in e.declared.items() if metric.needs in ON_DECISIONS]
    return [gate for gate in gates if gate.parsed and gate.parsed.key in keys and gate.passed is not None]


def search(gates: Sequence[GateResult], e: Flagging) -> Search | None:
    """None if no gate on decisions has failed, or if nothing can be said of other thresholds."""
    found, gates = e.details.thresholds, on_decisions(gates, e)
    aims = _aims(gates, e)
    failed = [gate.parsed for gate in gates if not gate.passed]
    if found is None or not found.fine or not any(aim.rule in failed for aim in aims):
        return None
    points = [*found.sweep, *found.fine]
    cells, overall = _cells(points), _aims([gate for gate in gates if _is_overall(gate)], e)
    if _room_left(overall, cells, e).max() < 0:
        return None if found.is_pooled else Search(None)
    room = _room_left(aims, cells, e)
    if room.max() < 0:
        return None
    round_room = np.where(list(map(is_round, points)), room, -np.inf)
    best = _best(round_room if round_room.max() >= ROOM_KEPT * room.max() else room, cells, e)
    point = replace(points[best], role="gates", target=None)
    if len(overall) < len(gates):
        return Search(point, is_exact=False)
    if found.by_fold is None:
        return Search(point)
    held_out = _held_out(aims, found.by_fold, e)
    return Search(point, True, held_out, all(aim.rule.holds(held_out[aim.rule.key]) for aim in aims))
