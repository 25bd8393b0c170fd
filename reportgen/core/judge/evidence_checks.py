"""Checks of how much the cases can show."""

import math
from typing import Any

from reportgen.core.analysis.scan.results import SCAN
from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import Evaluation
from reportgen.core.judge.check import Check, Clear, Concern, Found, NotChecked, Outcome

# The usual rule of thumb for a normal approximation. Below it every figure is rough.
FEW_CASES = 30
# With fewer cases than this outside the commonest class, one of them moves recall by more than ten points.
FEWEST_TELLING_CASES = 10
# The range of fewer cases than this says little about what more cases would do.
FEWEST_TO_EXTRAPOLATE = 10
# From here on, a range that outliers widen is no sign of too few cases.
PLENTY_OF_CASES = 300
# A range up to this many times too wide is still of some use, and gets only a note.
TOLERABLY_WIDE = 1.5
# Fewer further cases than this share of those in hand would narrow a range by under a tenth.
WORTH_ADDING = 0.25
# A perfect result on fewer cases of the rarer classes than this is easily luck.
FEWEST_TO_SUSPECT = 5


def too_few_to_judge(e: Evaluation[Any]) -> bool:
    """Then a result shows nothing either way, however it looks."""
    return e.cases < FEW_CASES or e.telling_units < FEWEST_TELLING_CASES


@frozen
class FewCases:
    units: float
    more: float
    """How many more cases it would take."""
    metric: str | None = None
    """The metric whose range is too wide, unless there are too few cases to tell."""
    margin: float = 0.0
    """The margin that those cases would give."""


def _useful_margin(e: Evaluation[Any], key: str) -> float:
    metric = e.declared[key]
    if metric.better == "lower":
        return metric.useful_margin * (e.metrics[key].value or 0.0)
    return metric.useful_margin


def _times_too_wide(e: Evaluation[Any], key: str) -> float:
    margin, useful = e.metrics[key].margin, _useful_margin(e, key)
    if margin is None or not useful:
        return 0.0
    return margin / useful


def _up_to_two_digits(count: float) -> float:
    scale = 10.0 ** max(math.floor(math.log10(count)) - 1, 0)
    return math.ceil(count / scale) * scale


def few_cases(e: Evaluation[Any]) -> Outcome:
    key = max(e.size_metrics, key=lambda key: _times_too_wide(e, key))
    times = _times_too_wide(e, key)
    if e.dependence and any(each.axis in ("period", "row_order") for each in e[SCAN].weak):
        # It is that stretch which widens the ranges, and more cases would not mend it.
        times /= math.sqrt(e.dependence.design_effect)
    # A margin shrinks with the square root of the number of cases.
    more = e.units * (times**2 - 1)
    set_by_outliers = e.units >= PLENTY_OF_CASES and e.metrics[key].optimistic
    if (
        more > max(FEW_CASES - e.units, WORTH_ADDING * e.units)
        and e.units >= FEWEST_TO_EXTRAPOLATE
        and not set_by_outliers
    ):
        facts = FewCases(e.units, _up_to_two_digits(more), key, _useful_margin(e, key))
        is_grave = times > TOLERABLY_WIDE or e.units < FEW_CASES or too_few_to_judge(e)
        return Found("warning" if is_grave else "note", facts)
    if e.units < FEW_CASES:
        return Found("warning", FewCases(e.units, max(FEW_CASES - e.units, e.units)))
    if too_few_to_judge(e) and not e.why_unjudgeable:
        more = e.units * max(FEWEST_TELLING_CASES / max(e.telling_units, 1) - 1, 1)
        return Found("warning", FewCases(e.units, _up_to_two_digits(more)))
    return Clear()


def optimistic_range(e: Evaluation[Any]) -> Outcome:
    if e.units < FEW_CASES:
        return NotChecked("few_cases")
    keys = tuple(key for key in e.scorecard if e.metrics[key].optimistic)
    return Found("note", keys) if keys else Clear()


def too_good(e: Evaluation[Any]) -> Outcome:
    if e.units < FEW_CASES or e.telling_units < FEWEST_TO_SUSPECT:
        return NotChecked("few_cases")
    for key, estimate in e.metrics.items():
        if estimate.value is not None and estimate.value >= e.declared[key].suspicious_from:
            return Found("warning", key)
    return Clear()


CHECKS = (
    Check("too-good", Concern.LEAKAGE, too_good, on="answered", discredits=True),
    Check("few-cases", Concern.EVIDENCE, few_cases, on="judged"),
    Check("optimistic-range", Concern.EVIDENCE, optimistic_range),
)
