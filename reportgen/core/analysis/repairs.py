"""Whether a simple change of the output would help. Each is fitted on some cases and measured on the others, in turn.

Stone (1974), "Cross-validatory choice and assessment of statistical predictions", JRSS B 36.
"""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np

from reportgen.core.analysis import Analysis, Context
from reportgen.core.data.arrays import Array, ratio
from reportgen.core.data.cases import Cases, Output, representative
from reportgen.core.data.frozen import frozen
from reportgen.core.data.private import Private
from reportgen.core.data.settings import Settings
from reportgen.core.data.timeline import FEWEST_BLOCKS, even_starts
from reportgen.core.evaluation import Evaluation, Key
from reportgen.core.metrics.metric import MATERIAL_CUT, Estimate
from reportgen.core.stats.intervals import difference
from reportgen.core.task import Task

# The usual number for cross-validation. The folds are also the groups of the gain's jackknife.
FOLDS = 10
# Two cases in each fold.
FEWEST_CASES = 20
# So many cases give a gain to within about a point. They are drawn from at most LARGEST_POOL, taken at even steps.
MOST_CASES, LARGEST_POOL = 10_000, 1_000_000


class Sample(NamedTuple):
    truth: Array
    output: Output
    weight: Array

    def take(self, rows: Array) -> "Sample":
        return Sample(self.truth[rows], self.output.take(rows), self.weight[rows])

    def mean(self, values: Array) -> float:
        return float(self.weight @ values / self.weight.sum())


class Fitted(NamedTuple):
    answers: Callable[[Output], Array]
    terms: tuple[Any, ...] = ()
    """What a reader needs in order to make the change."""


Fit = Callable[[Sample], Fitted]


@frozen
class Workshop:
    """The changes that a task would try, and how it measures them."""

    metric: str
    loss: Callable[[Sample, Array], Array]
    """Of each case, given these answers."""
    answers: Callable[[Output], Array]
    """As they stand."""
    constant: Fit
    """One answer for every case. A change that does no better has only thrown the model away."""
    changes: Mapping[str, Fit]
    """The simplest first."""
    power: float = 1.0
    """The metric's distance from perfect goes as the mean loss to this power."""
    least_gain: float = MATERIAL_CUT


class Repairable(Task):
    @abstractmethod
    def workshop(self, e: Evaluation[Any], sample: Sample) -> Workshop | None:
        """None if there is nothing to try."""


@frozen
class Repair:
    kind: str
    terms: Private[tuple[Any, ...]]
    metric: str
    gain: Estimate
    """The share of the metric's distance from perfect that it takes away."""
    lead: float
    """The same share, of the changed output against one answer for every case."""
    value: float
    """What the metric would become."""


REPAIR: Key[Repair | None] = Key("repair", None)


def _drawn(cases: Cases, classes: int, settings: Settings, random: np.random.Generator) -> tuple[Array, Array]:
    """Rows, and their weights. Each class has its own allowance, so that a rare one keeps all its cases."""
    rows = np.arange(0, len(cases), 1 + len(cases) // LARGEST_POOL)
    weight = np.ones(len(rows)) if cases.weight is None else cases.weight[rows]
    strata = cases.truth[rows].astype(np.intp) if classes else np.zeros(len(rows), np.intp)
    copies = weight if settings.counts else np.ones(len(rows))
    sizes = np.bincount(strata, copies)
    kept = np.minimum(MOST_CASES / np.count_nonzero(sizes) / sizes[strata], 1)
    times = np.floor(copies * kept + random.random(len(rows))).astype(np.intp)
    return np.repeat(rows, times), np.repeat(weight / copies / kept, times)


def _folds(cases: Cases, rows: Array, random: np.random.Generator) -> Array:
    """Cases that go together share a fold: those of a cluster, or else of a stretch of time."""
    if cases.cluster is not None:
        clusters, codes = np.unique(cases.cluster[rows], return_inverse=True)
        if len(clusters) >= FEWEST_BLOCKS:
            return np.asarray(codes % FOLDS)
    if cases.timeline is not None:
        starts = even_starts(cases.timeline.time[rows], FOLDS)
        if len(starts) + 1 >= FEWEST_BLOCKS:
            return np.searchsorted(starts, cases.timeline.time[rows], "right")
    return random.permutation(len(rows)) % FOLDS


def _gain(before: Array, after: Array, power: float, confidence: float) -> Estimate:
    """From the sums of the losses in each fold."""
    value = float(1 - ratio(after.sum(), before.sum()) ** power)
    replicates = 1 - ratio(after.sum() - after, before.sum() - before) ** power
    likely = difference(value, replicates, 0.0, confidence)
    return Estimate(value) if likely is None else Estimate(value, likely.low, min(likely.high, 1.0))


def _held_out_losses(workshop: Workshop, sample: Sample, folds: Array) -> tuple[Array, Array, dict[str, Array]]:
    """By fold: of the output as it stands, of the constant, and of each change that gives every case a loss."""
    fits, members = [workshop.constant, *workshop.changes.values()], [folds == fold for fold in np.unique(folds)]
    losses = np.empty((1 + len(fits), len(members)))
    for fold, is_held in enumerate(members):
        rest, held = sample.take(~is_held), sample.take(is_held)
        with np.errstate(all="ignore"):
            answers = [workshop.answers(held.output), *(fit(rest).answers(held.output) for fit in fits)]
            losses[:, fold] = [held.weight @ workshop.loss(held, each) for each in answers]
    with np.errstate(over="ignore"):
        changed = {kind: row for kind, row in zip(workshop.changes, losses[2:], strict=True) if np.isfinite(row.sum())}
    return losses[0], losses[1], changed


def best_repair(e: Evaluation[Any], task: Task, cases: Cases, settings: Settings) -> Repair | None:
    """The simplest change that gains clearly and materially, and that no other betters materially."""
    if not isinstance(task, Repairable) or e.why_unjudgeable or e.cases < FEWEST_CASES:
        return None
    random = np.random.default_rng(settings.seed)
    rows, weight = _drawn(cases, len(task.classes), settings, random)
    sample = Sample(cases.truth[rows], cases.outputs[0].take(rows), weight)
    workshop = task.workshop(e, sample) if len(rows) >= FEWEST_CASES else None
    if workshop is None:
        return None
    before, constant, losses = _held_out_losses(workshop, sample, _folds(cases, rows, random))

    def gain(over: Array, after: Array) -> Estimate:
        return _gain(over, after, workshop.power, settings.confidence)

    def is_worth_it(found: Estimate) -> bool:
        return (found.value or 0) >= workshop.least_gain and (found.low or 0) > 0

    useful = {
        kind: after
        for kind, after in losses.items()
        if after.sum() < min(before.sum(), constant.sum())
        if is_worth_it(gain(before, after)) and is_worth_it(gain(constant, after))
    }
    if not useful:
        return None
    least = min(useful.values(), key=np.sum)
    # Where a change leaves next to no loss, another that leaves less has still gained nothing.
    kind = next(kind for kind, after in useful.items() if not _leaves_much(after, least, constant, workshop))
    found, metric = gain(before, useful[kind]), e.declared[workshop.metric]
    perfect = metric.bounds[1] if metric.better == "higher" else 0.0
    value = perfect + (e.value(metric.key) - perfect) * (1 - (found.value or 0))
    lead = gain(constant, useful[kind]).value or 0
    return Repair(kind, workshop.changes[kind](sample).terms, metric.key, found, lead, value)


def _leaves_much(after: Array, least: Array, constant: Array, workshop: Workshop) -> bool:
    own, best, whole = (float(losses.sum()) ** workshop.power for losses in (after, least, constant))
    return bool(own - best > workshop.least_gain * max(own, workshop.least_gain * whole))


def _run(e: Evaluation[Any], context: Context) -> Repair | None:
    cases = representative(context.measured.source)
    # No change of the output mends a stand-in for a missing answer.
    if cases.outputs[0].unanswered is not None:
        return None
    return best_repair(e, context.measured.of(0).task, cases, context.settings)


ANALYSIS = Analysis(REPAIR, _run)
