"""One model against another: on the same cases where possible, and otherwise from their ranges."""

import math
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any, Literal

import numpy as np
from scipy.special import betainc

from reportgen.core.analysis.compare import trade_offs
from reportgen.core.analysis.compare.blocks import resolution
from reportgen.core.analysis.compare.referee import Referee
from reportgen.core.analysis.compare.results import Comparison, Origin, Place, Replicates, Run
from reportgen.core.analysis.compare.slices import Pair, of_slices
from reportgen.core.analysis.compare.trade_offs import Candidate
from reportgen.core.analysis.folds import change_between
from reportgen.core.analysis.measure.passes import Measurements
from reportgen.core.data.axes import Scannable
from reportgen.core.data.inputs import Segmentation
from reportgen.core.data.settings import FEWEST_TO_CONVICT, Settings
from reportgen.core.evaluation import Change, Estimates, Evaluation
from reportgen.core.metrics.differences import Replicated, replicated_change, unpaired_change
from reportgen.core.metrics.metric import Estimate, Metric
from reportgen.core.stats.intervals import critical
from reportgen.core.task import Task
from reportgen.core.task_protocols import FirstPass

# The closest units that are often confused, miles and kilometres, differ by a little more than this factor.
OTHER_SCALE = 1.5


def mid_p_mcnemar(fixed: int, broken: int) -> float:
    """Fagerland, Lydersen and Laake (2013), BMC Medical Research Methodology 13."""
    fewer, count = min(fixed, broken), fixed + broken
    if not fewer:
        return 0.5**count
    return min(1.0, float(betainc(count - fewer, fewer + 1, 0.5) + betainc(count - fewer + 1, fewer, 0.5)))


def paired(
    measured: Measurements,
    model: int,
    name: str,
    origin: Origin,
    primary: str,
    segmentations: Sequence[Segmentation],
    settings: Settings,
    unasked: tuple[Pair, Scannable] | None = None,
) -> Comparison:
    """With a model that was measured beside ours. Slices are searched for in `unasked`."""
    ours, theirs = measured.of(0), measured.of(model)
    shared = {key: metric for key, metric in ours.task.shown(settings).items() if key in theirs.task.metrics}

    def change_in(key: str, confidence: float) -> Change | None:
        return change_between(shared[key], measured, (0, model), replace(settings, confidence=confidence))

    changes = {key: change for key in shared if (change := change_in(key, settings.confidence))}
    referee = Referee(ours.task, primary, settings, ours.tally.degrees)
    curves = tuple(
        side.task.overlay(side.profile, settings) for side in (ours, theirs) if isinstance(side.task, FirstPass)
    )
    found = referee.comparison(name, origin, ours.profile.rows, changes)
    found = replace(found, paired=True, curves=curves if all(curves) else ())
    if "changes" in theirs.tally.totals:
        fixed, broken = theirs.tally.totals["changes"].tolist()
        found = replace(found, fixed=fixed, broken=broken)
        if ours.tally.independent and ours.task.right_or_wrong:
            found = replace(found, mcnemar_p=mid_p_mcnemar(round(fixed), round(broken)))
    candidates = [
        *(Candidate(shared[key], partial(change_in, key)) for key in trade_offs.keys_beside(ours.task, found)),
        *trade_offs.of_classes(ours, theirs, settings.confidence),
        *trade_offs.of_groups(found, measured, model, segmentations, referee),
        *(of_slices(*unasked, found, [each.column for each in segmentations], referee) if unasked else ()),
    ]
    return trade_offs.with_trade_offs(found, candidates, referee)


def replicates_of(e: Evaluation[Any], measured: Measurements, settings: Settings) -> Replicates | None:
    """Of the metrics on page one, and those that may decide a later comparison."""
    ours, cells = measured.of(0), measured.cells
    layout = cells.layout(e.details.telling_share, settings.redact) if cells else None
    if cells is None or layout is None:
        return None
    main = {*e.scorecard, *ours.task.primaries(ours.tally), *ours.task.fallback_metrics, ours.task.decision_metric}
    main.update(ours.task.guard_metrics(ours.task.decision_metric))
    return cells.replicates([metric for key, metric in ours.task.metrics.items() if key in main], layout)


def run_of(e: Evaluation[Any], replicates: Replicates | None, degrees: float, name: str, created: str = "") -> Run:
    return Run(
        name,
        created,
        e.task,
        e.rows,
        e.metrics,
        e.confidence,
        e.fingerprint,
        e.positive,
        e.costs,
        replicates=replicates,
        prevalence=e.prevalence,
        degrees=degrees,
        per_class={result.label: result.metrics for result in e.details.per_class if result.rows >= FEWEST_TO_CONVICT},
    )


def at_level(estimate: Estimate, metric: Metric, run: Run, confidence: float) -> Estimate:
    """With few clusters a range is Student's, and grows faster with its level than a normal one."""
    return estimate.stretched(critical(confidence, run.degrees) / critical(run.confidence, run.degrees), metric.bounds)


def comparable(run: Run, task: Task, confidence: float, prevalence: float | None) -> Estimates:
    """The run's metrics that mean the same as this task's, with ranges at this level."""
    declared = task.all_metrics
    return {
        key: at_level(estimate, declared[key], run, confidence)
        for key, estimate in run.metrics.items()
        if key in declared and (key != "cost" or run.costs == task.costs)
        if run.prevalence == prevalence or declared[key].ignores_class_shares
        if not _is_against_another_rule(estimate, declared[key])
    }


def _is_against_another_rule(estimate: Estimate, metric: Metric) -> bool:
    """A run with a baseline column does not say what its naive forecast was."""
    own = metric.baseline.rule if metric.baseline else None
    return metric.is_relative and estimate.baseline_rule not in (own, "column", None)


def _other_scale(e: Evaluation[Any], run: Run) -> Literal["smaller", "larger"] | None:
    """Ours, if it could explain the change in the errors, as kilograms could beside pounds.

    It shows in the errors of the same rule without a model.
    """
    errors = [key for key in run.metrics if key in e.metrics and e.declared[key].unit == "target"]
    pairs = [(e.metrics[key], run.metrics[key]) for key in errors if e.declared[key].better == "lower"]
    ratios = [
        own.baseline / other.baseline
        for own, other in pairs
        if own.baseline and other.baseline and own.baseline_rule == other.baseline_rule != "column"
    ]
    if not ratios or run.fingerprint == e.fingerprint:
        return None
    if max(ratios) < 1 / OTHER_SCALE:
        return "smaller"
    errs_more = any((own.value or 0) > (other.value or 0) for own, other in pairs)
    return "larger" if min(ratios) > OTHER_SCALE and errs_more else None


def _changes_by_block(
    e: Evaluation[Any], measured: Measurements, run: Run, theirs: Estimates, confidence: float
) -> dict[str, Change]:
    """Empty unless the run stored replicates of these very cases."""
    cells, stored = measured.cells, run.replicates
    if cells is None or stored is None or stored.key != cells.key:
        return {}
    metrics = [e.declared[key] for key in stored.shifts if key in e.declared and key in theirs]
    changes, degrees = {}, measured.of(0).tally.degrees
    # Stored blocks cut across time, so they do not show errors that linger.
    stretch = math.sqrt(measured.dependence.design_effect) if measured.dependence else 1.0
    for key, own_shifts in cells.replicates(metrics, stored.layout).shifts.items():
        metric, own, other = e.declared[key], e.metrics[key], theirs[key]
        if own.value is None or other.value is None:
            continue
        # The rounding of the stored shifts must not pass for certainty.
        step = max(metric.method.step(measured.of(0).tally), resolution(own_shifts))
        ours = Replicated(own.value, own.value + np.array(own_shifts))
        earlier = Replicated(other.value, other.value + np.array(stored.shifts[key]))
        change = replicated_change(
            metric, ours.stretched(stretch), earlier.stretched(stretch), step, confidence, degrees
        )
        changes[key] = replace(change, other_low=other.low, other_high=other.high)
    return changes


def _changes_from(
    e: Evaluation[Any], measured: Measurements, run: Run, confidence: float
) -> tuple[dict[str, Change], Collection[str]]:
    """And the metrics that were paired."""
    ours = measured.of(0)
    now, theirs = run_of(e, None, ours.tally.degrees, ""), comparable(run, ours.task, confidence, e.prevalence)
    by_block, changes = _changes_by_block(e, measured, run, theirs, confidence), {}
    other_scale = _other_scale(e, run)
    for key, other in theirs.items():
        if key in e.metrics and not (other_scale and e.declared[key].unit == "target"):
            metric = e.declared[key]
            own = at_level(e.metrics[key], metric, now, confidence)
            if change := by_block.get(key) or unpaired_change(metric, own, other):
                changes[key] = change
    return changes, by_block.keys()


def _class_change(metric: Metric, label: str, runs: tuple[Run, Run], confidence: float) -> Change | None:
    own, other = (at_level(run.per_class[label][metric.key], metric, run, confidence) for run in runs)
    return unpaired_change(metric, own, other)


def _classes_by_range(now: Run, run: Run) -> Iterator[Candidate]:
    """A report keeps no blocks for its classes. Precision follows the mix of the cases, so it needs the same ones."""
    for metric, _ in trade_offs.OF_CLASSES if now.fingerprint == run.fingerprint else trade_offs.OF_CLASSES[:1]:
        for label in now.per_class:
            if all(metric.key in each.per_class.get(label, ()) for each in (now, run)):
                yield Candidate(metric, partial(_class_change, metric, label, (now, run)), Place(label=label))


def _referee(measured: Measurements, run: Run, primary: str, settings: Settings) -> Referee:
    return Referee(measured.of(0).task, primary, settings, min(measured.of(0).tally.degrees, run.degrees))


def with_run(
    e: Evaluation[Any], measured: Measurements, run: Run, origin: Origin, primary: str, settings: Settings
) -> Comparison:
    """With a run whose cases are not at hand: block by block if it stored its blocks, and otherwise unpaired."""
    changes, by_block = _changes_from(e, measured, run, settings.confidence)
    found = _referee(measured, run, primary, settings).comparison(run.name, origin, run.rows, changes)
    if found.decided_by == "r2" and found.verdict != "worse" and _other_scale(e, run) == "larger":
        # Truths that vary more in the same unit raise the R² of the very same errors.
        found = replace(found, verdict="unclear", withheld="wider_spread")
    return replace(found, paired=found.decided_by in by_block, data_changed=run.fingerprint != e.fingerprint)


def with_run_in_full(
    e: Evaluation[Any], measured: Measurements, run: Run, origin: Origin, primary: str, settings: Settings
) -> Comparison:
    """With what was gained and lost."""
    found, ours = with_run(e, measured, run, origin, primary, settings), measured.of(0)
    changes_at = cache(lambda confidence: _changes_from(e, measured, run, confidence)[0])

    def change_in(key: str, confidence: float) -> Change | None:
        return changes_at(confidence).get(key)

    keys = trade_offs.keys_beside(ours.task, found)
    if found.data_changed:
        keys = [key for key in keys if not e.declared[key].depends_on_case_mix]
    candidates = [Candidate(e.declared[key], partial(change_in, key)) for key in keys]
    if trade_offs.has_classes_to_test(ours.task):
        candidates += _classes_by_range(run_of(e, None, ours.tally.degrees, ""), run)
    return trade_offs.with_trade_offs(found, candidates, _referee(measured, run, primary, settings))
