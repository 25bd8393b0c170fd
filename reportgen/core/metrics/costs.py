"""What a model's mistakes cost, against the cheapest policy without a model.

A task with costs tallies "cost" and "cost_without_model". If a case can cost only so much, it also gives the exact
value "dearest_mistake".
"""

import numpy as np

from reportgen.core.data.arrays import Array, ratio
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.metric import UNBOUNDED, Baseline, Estimate, Metric
from reportgen.core.metrics.thresholds import Point
from reportgen.core.stats.intervals import Money, difference
from reportgen.core.stats.tally import Tally

# Before a class, it names the price of missing that class.
CLASS_PRICE = "class:"

COST = Metric(
    "cost",
    lambda s: ratio(s["cost"], s["n"]),
    Money(lambda s: s.get("dearest_mistake", 0.0)),
    Baseline("cheapest", lambda s: ratio(s["cost_without_model"], s["n"])),
    "costs",
    better="lower",
    bounds=UNBOUNDED,
    unit="money",
)


@frozen
class Item:
    """One kind of outcome: its price, how much of it there was, and its cost per case evaluated."""

    kind: str
    price: float | None
    amount: float
    cost: float


@frozen
class Impact:
    items: tuple[Item, ...] = ()
    saving: Estimate | None = None
    """Per case, against the policy."""
    policy: str | float | None = None
    """The class or the number that is cheapest to answer every time."""
    cheapest: Point | None = None
    cheapest_saving: Estimate | None = None
    """Per case, against the present decisions; measured on cases that had no part in choosing the threshold."""
    cheapest_over_policy: Estimate | None = None
    cost_ratios: tuple[float, float | None] | None = None
    """The costs of a miss, in false alarms, between which the model beats flagging everyone and no one."""


def mean_saving(saved: Array, tally: Tally, confidence: float) -> Estimate:
    """From what was saved in each bucket."""
    weight = tally.buckets["n"]
    occupied = weight > 0
    value = float(saved.sum() / weight.sum())
    replicates = ratio(saved.sum() - saved[occupied], weight.sum() - weight[occupied])
    most = float(tally.total.get("dearest_mistake", np.inf))
    found = difference(value, replicates, COST.method.step(tally), confidence, most, tally.degrees)
    return Estimate(value, found.low, found.high) if found else Estimate(value)


def saving(tally: Tally, confidence: float) -> Estimate:
    """Per case, over the cheapest policy without a model."""
    return mean_saving(tally.buckets["cost_without_model"] - tally.buckets["cost"], tally, confidence)
