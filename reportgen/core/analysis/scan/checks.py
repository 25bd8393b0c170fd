"""Findings of the scan. `weak-segment` is with the groups and `declining` with the periods, which they also read."""

from typing import Any

from reportgen.core.analysis.groups.results import GROUPS
from reportgen.core.analysis.scan.results import SCAN
from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import Evaluation, GainOverBaseline
from reportgen.core.judge.check import Check, Clear, Concern, Found, NotChecked, Outcome
from reportgen.core.metrics.metric import WELL_PAST_SLIGHT

# A lead of this many times the least material one would impress a reader.
FAR_PAST_SLIGHT = 2


def hard_cases(e: Evaluation[Any]) -> Outcome:
    hard = tuple(each for each in e[SCAN].slices if not each.is_weak)
    if hard:
        return Found("note", hard)
    return Clear() if e[SCAN].search else NotChecked("no_segments")


@frozen
class BetweenGroups:
    column: str
    within: GainOverBaseline


def _gain(e: Evaluation[Any], key: str) -> float:
    """Overall, as a share of the way from the baseline to a perfect result."""
    metric, baseline = e.declared[key], e.metrics[key].baseline or 0.0
    room = metric.bounds[1] - baseline if metric.better == "higher" else baseline
    return metric.sign * (e.value(key) - baseline) / room if room else 0.0


def only_between_groups(e: Evaluation[Any]) -> Outcome:
    """It is only a note if nobody named the column, since one input may be all that there is to know."""
    for column, within in e[SCAN].within.items():
        gain, key = within.lead.gain, within.lead.metric
        material = e.declared[key].material_gain
        is_slight = (gain.value or 0) < material and (gain.high or 0) < WELL_PAST_SLIGHT * material
        if is_slight and _gain(e, key) >= FAR_PAST_SLIGHT * material:
            return Found("warning" if within.is_named else "note", BetweenGroups(column, within.lead))
    return Clear() if e[SCAN].within else NotChecked("too_few_groups" if e[GROUPS].columns else "no_segments")


CHECKS = (
    Check("only-between-groups", Concern.GROUPS, only_between_groups, on="answered"),
    Check("hard-cases", Concern.ERRORS, hard_cases, on="judged"),
)
