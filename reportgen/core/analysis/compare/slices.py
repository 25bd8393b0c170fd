"""Slices that nobody asked about, in which one model is ahead of the other.

The scan's own slices are where a model is weak, which need not be where it got worse. So its search is run again, on
the difference between the two models' losses. A slice is found on half of the cases and tested on the others.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from reportgen.core.analysis.compare.referee import Referee
from reportgen.core.analysis.compare.results import Comparison, Place, SliceRule
from reportgen.core.analysis.compare.trade_offs import Candidate
from reportgen.core.analysis.measure.parts import can_be_tested
from reportgen.core.analysis.measure.passes import measure
from reportgen.core.analysis.measure.prevalence import at_prevalence
from reportgen.core.analysis.scan.rules import Rule, of_time
from reportgen.core.analysis.scan.search import Field
from reportgen.core.analysis.scan.units import Units
from reportgen.core.data.arrays import Array
from reportgen.core.data.axes import Scannable
from reportgen.core.data.cases import Cases, InMemory, Output, representative
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import FEWEST_GROUP_ROWS, Settings
from reportgen.core.evaluation import Change, Standing
from reportgen.core.metrics.differences import paired_change
from reportgen.core.stats.contrasts import Readings
from reportgen.core.task import Task

# For each kind of axis, loss and direction. Each further rule makes the others harder to confirm.
MOST_RULES = 2
SIGNS: dict[Standing, int] = {"worse": 1, "better": -1}


@frozen
class Pair:
    """Two models on the cases that they share."""

    cases: Cases
    rows: Array
    """The places of those among all the cases of the first."""
    tasks: Sequence[Task]


def _misranked(cases: Cases, output: Output) -> Array | None:
    """For two classes, the share of the other class that each case is wrongly ranked against: its part in 1 - AUC."""
    if output.score is None or output.score.ndim > 1:
        return None
    is_positive, loss = cases.truth == 1, np.zeros(len(cases))
    for own, sign in ((is_positive, 1), (~is_positive, -1)):
        scores, others = sign * output.score[own], np.sort(sign * output.score[~own])
        beaten = (np.searchsorted(others, scores, "left") + np.searchsorted(others, scores, "right")) / 2
        loss[own] = 1 - beaten / max(len(others), 1)
    return loss


def _excess_losses(cases: Cases, tasks: Sequence[Task]) -> Iterator[Array]:
    """Of the first model over the second."""
    sides = list(zip(tasks, cases.outputs, strict=True))
    kinds = [[task.case_loss(cases, output) for task, output in sides]]
    if tasks[0].cutoff.positive is not None:
        kinds.append([_misranked(cases, output) for output in cases.outputs])
    for own, other in kinds:
        if own is not None and other is not None and np.ptp(excess := own.astype(float) - other):
            yield excess


def _sought(found: Scannable, searched: Cases, excess: Sequence[Array], settings: Settings) -> dict[Rule, Standing]:
    axes = [axis for axis in (*found.axes, of_time(found, settings)) if axis and np.ptp(axis.levels_of(searched))]
    rules: dict[Rule, Standing] = {}
    for kind in ("columns", "series", "period"):
        alike = [axis for axis in axes if axis.kind == kind]
        sizes = [np.bincount(axis.levels_of(found.sample), minlength=axis.level_count) for axis in alike]
        levels = [axis.levels_of(searched).astype(np.intp) for axis in alike]
        field = Field(alike, levels, [each >= FEWEST_GROUP_ROWS for each in sizes])
        for values in excess if alike else ():
            for standing, sign in SIGNS.items():
                rules |= dict.fromkeys(
                    field.rules(Readings(values), searched.weights, False, sign, MOST_RULES), standing
                )
    return rules


def _change(pair: Pair, among: Array, key: str, settings: Settings, confidence: float) -> Change | None:
    if among.sum() < FEWEST_GROUP_ROWS:
        return None
    cases = replace(pair.cases, groups=(), parts={}).take(np.flatnonzero(among))
    measured = measure(InMemory(cases), [replace(task, detailed=False) for task in pair.tasks], settings)
    ours, theirs = measured.of(0), measured.of(1)
    if key not in ours.task.metrics or not can_be_tested(ours, settings):
        return None
    return paired_change(ours.task.metrics[key], ours.tally, theirs.tally, confidence)


def _confirmed(
    pair: Pair, inside: Array, unsearched: Array, key: str, sought: Standing, settings: Settings, confidence: float
) -> Change | None:
    """The change in all of the slice's cases, if those that were not searched show it by themselves."""
    held_out = _change(pair, inside & unsearched, key, settings, confidence)
    return _change(pair, inside, key, settings, confidence) if held_out and held_out.verdict == sought else None


def of_slices(
    pair: Pair, found: Scannable, whole: Comparison, named: Sequence[str], referee: Referee
) -> Iterator[Candidate]:
    """The groups of the `named` columns have tests of their own."""
    settings, every, sample = referee.settings, representative(found.with_columns([])), found.sample
    assert every.line is not None and sample.line is not None
    _, may_search = Units.of(sample, found.share, False).parted(every)
    may_search, lines = may_search[pair.rows], every.line[pair.rows]
    rows = np.flatnonzero(may_search & np.isin(lines, sample.line))
    if len(rows) < FEWEST_GROUP_ROWS:
        return
    reweighted = settings.prevalence and at_prevalence(InMemory(pair.cases), settings.prevalence)
    pair, settings = (
        replace(pair, cases=representative(reweighted)) if reweighted else pair,
        replace(settings, prevalence=None),
    )
    searched = sample.take(np.flatnonzero(np.isin(sample.line, lines[rows])))
    rules = _sought(found, searched, list(_excess_losses(pair.cases.take(rows), pair.tasks)), settings)
    columns = {each.axis.column for rule in rules if rule.kind == "columns" for each in rule.conditions}
    every = representative(found.with_columns(sorted(columns))) if columns else every
    for rule, sought in rules.items():
        if len(rule.conditions) == 1 and rule.conditions[0].axis.column in named:
            continue
        inside = rule.holds(every)[pair.rows]
        place = Place(rule=SliceRule(rule.kind, tuple(each.clause() for each in rule.conditions)))
        for key in dict.fromkeys([whole.decided_by, referee.task.decision_metric]):
            overall = whole.metrics.get(key or "")
            # What holds overall is no news of a slice.
            if key and overall and not (overall.verdict == sought and referee.counts(key, overall)):
                test = partial(_confirmed, pair, inside, ~may_search, key, sought, settings)
                yield Candidate(referee.task.all_metrics[key], test, place, inside)
