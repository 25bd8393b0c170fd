"""The two passes over the cases: distributions first, then sums by bucket. Each adds up across batches."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from reportgen.core.analysis.compare.blocks import CellAssignment, Cells
from reportgen.core.analysis.examples import Mistake
from reportgen.core.analysis.measure import time_blocks
from reportgen.core.analysis.measure.fingerprint import Fingerprint
from reportgen.core.analysis.measure.periods import Periods
from reportgen.core.analysis.measure.prevalence import at_prevalence
from reportgen.core.analysis.measure.second_pass import SecondPass
from reportgen.core.analysis.measure.slices import THREADED_ROWS, Slice, SliceTasks, slices_of
from reportgen.core.analysis.measure.time_blocks import TimeBlocks, Trial
from reportgen.core.data.cases import Cases, Output, Source, add, mapped, representative
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import Settings
from reportgen.core.data.threads import threaded
from reportgen.core.evaluation import Dependence
from reportgen.core.stats.buckets import MOST_BUCKETS, BucketAssignment, Clusters
from reportgen.core.stats.distribution import Distribution
from reportgen.core.stats.tally import Packed, Tally
from reportgen.core.task import Plan, Profile, Task
from reportgen.core.task_protocols import Edges, FirstPass, Variable

# Buckets times classes: 16 MB for each sum. Thousands of classes get fewer buckets.
MOST_CLASS_BUCKETS = 2_000_000
# Dependence in time is looked for in the errors of the model under review and of the first of the others.
MODELS_TRIED = 3
# Cases in batches are lumped between this many edges, which hardly moves a rank or a quantile; fewer in a segment.
EDGES, SEGMENT_EDGES = 65_536, 1024
# With a distribution for each class, the classes share this many edges, but none has fewer than FEWEST_EDGES.
EDGES_OF_ALL_CLASSES, FEWEST_EDGES = 250_000, 64


@frozen
class Measured:
    task: Task
    profile: Profile[Any]
    plan: Plan
    packed: Packed

    @property
    def tally(self) -> Tally:
        return self.packed.unpacked()


@frozen
class Measurements:
    source: Source
    """The cases as they were measured, with their final weights."""
    slices: Mapping[Slice, Measured]
    clusters: int | None
    fingerprint: str
    error_bounds: Mapping[str, float]
    cells: Cells | None
    """Of the first model on all the cases."""
    prevalence: float | None
    """The share of positives to which the classes were weighted."""
    mistakes: tuple[Mistake, ...]
    periods: Periods | None = None
    dependence: Dependence | None = None
    """If the ranges rest on blocks of time."""

    def of(self, model: int) -> Measured:
        return self.slices[Slice(model)]

    def groups(self, model: int, column: int | str) -> dict[int, Measured]:
        """Those of one segment column or division, by their index."""
        return {
            key.group: measured
            for key, measured in self.slices.items()
            if key.model == model and key.column == column and key.group is not None
        }

    def parts(self, model: int, division: str) -> dict[int, Measured]:
        """In rising order. Only folds are measured for any model but the first."""
        return dict(sorted(self.groups(model, division).items()))


@frozen
class _Survey:
    """What the first pass learns."""

    profiles: dict[Slice, Profile[Any]]
    fingerprint: Fingerprint
    clusters: Clusters | None = None

    def __add__(self, other: "_Survey") -> "_Survey":
        clusters = self.clusters or other.clusters
        if self.clusters and other.clusters:
            clusters = self.clusters + other.clusters
        return _Survey(add(self.profiles, other.profiles), self.fingerprint + other.fingerprint, clusters)


def _variables(task: Task, cases: Cases, output: Output) -> Iterable[Variable]:
    return task.variables(cases, output) if isinstance(task, FirstPass) else ()


def _plan(task: Task, profile: Profile[Any]) -> Plan:
    return task.plan(profile) if isinstance(task, FirstPass) else Plan({})


def _settled(task: Task, profile: Profile[Any]) -> Task:
    return task.settled(profile) if isinstance(task, FirstPass) else task


def _edges(sample: Cases, tasks: SliceTasks) -> dict[Slice, Edges]:
    """Where every batch will lump its values, so that the batches' distributions add up and stay small."""
    edges: dict[Slice, Edges] = {}
    for key, cases in slices_of(sample):
        task = tasks[key]
        most = EDGES if key.column is None else SEGMENT_EDGES
        for_each_class = most * EDGES_OF_ALL_CLASSES // EDGES // max(len(task.classes), 1)
        count = min(most, max(FEWEST_EDGES, for_each_class))
        edges[key] = {
            variable.name: Distribution.of(variable.values, None, variable.positive).edges(count)
            for variable in _variables(task, cases, cases.outputs[key.model])
        }
    return edges


def _survey(batch: Cases, tasks: SliceTasks, edges: Mapping[Slice, Edges] | None) -> _Survey:
    if not len(batch):
        return _Survey({}, Fingerprint())
    profiles = {}

    def variables() -> Iterator[tuple[Slice, Cases, Variable]]:
        for key, cases in slices_of(batch):
            task, output = tasks[key], cases.outputs[key.model]
            notes = task.notes(cases, output) if isinstance(task, FirstPass) else ()
            profiles[key] = Profile(len(cases), cases.total_weight, {}, notes)
            for variable in _variables(task, cases, output):
                yield key, cases, variable

    def distribution(job: tuple[Slice, Cases, Variable]) -> tuple[Slice, str | int, Distribution]:
        key, cases, variable = job
        lumps = variable.edges if edges is None else edges.get(key, {}).get(variable.name)
        return key, variable.name, Distribution.of(variable.values, cases.weight, variable.positive, lumps)

    for key, name, table in threaded(distribution, variables(), len(batch) > THREADED_ROWS):
        profiles[key].distributions[name] = table
    clusters = None if batch.cluster is None else Clusters.of(batch.cluster)
    return _Survey(profiles, Fingerprint.of(batch, tasks[Slice(0)].classes), clusters)


def _cells(tally: Tally, assignment: CellAssignment, survey: _Survey) -> Cells:
    rows = np.asarray(tally.totals.get("rows_by_cell", tally.buckets["n"]))
    units = assignment.clusters_in_cells(survey.clusters) if survey.clusters else rows
    return Cells(f"{survey.fingerprint.digest('key'):016x}", tally, rows, units)


def _tally_both_ways(batch: Cases, by_slot: SecondPass) -> dict[str, dict[Slice, Packed]]:
    whole = replace(batch, outputs=batch.outputs[:MODELS_TRIED], groups=(), parts={})
    return {"by_slot": by_slot(whole).tallies, "otherwise": replace(by_slot, blocks=None)(whole).tallies}


def _time_blocks(
    source: Source, tasks: SliceTasks, profiles: Mapping[Slice, Profile[Any]], assignment: BucketAssignment
) -> tuple[TimeBlocks, Dependence] | None:
    """A further pass with a few metrics, for cases that have a time."""
    sample = representative(source)
    slots = sample.timeline and time_blocks.slots(sample.timeline, assignment.buckets)
    if not slots:
        return None
    tried = [task.narrowed({*task.fallback_metrics, *task.part_metrics}) for task in tasks.whole[:MODELS_TRIED]]
    plans = {Slice(model): _plan(task, profiles[Slice(model)]) for model, task in enumerate(tried)}
    by_slot = SecondPass(replace(tasks, whole=tried), plans, assignment, blocks=slots)
    tallies = source.map_reduce(partial(_tally_both_ways, by_slot=by_slot))
    trials = []
    for key, plan in plans.items():
        in_slots = replace(tallies["by_slot"][key].unpacked(), exact=plan.exact)
        otherwise = replace(
            tallies["otherwise"][key].unpacked(), exact=plan.exact, clustered=assignment.clusters is not None
        )
        metrics = [metric for metric in tried[key.model].metrics.values() if metric.has_range]
        trials += [Trial(metric, in_slots, otherwise) for metric in metrics]
    return time_blocks.choose(slots, trials, sample)


def measure(source: Source, tasks: Sequence[Task], settings: Settings) -> Measurements:
    """Tally each model on all the cases and on each segment."""
    reweighted = at_prevalence(source, settings.prevalence) if settings.prevalence else None
    source = reweighted or source
    periods = Periods.of(representative(source), settings.least_rows) if tasks[0].detailed else None
    if periods:
        source = mapped(source, periods.assign)
    unsettled = SliceTasks.of(tasks, settings)
    edges = None if source.sample is None else _edges(source.sample, unsettled)
    survey = source.map_reduce(partial(_survey, tasks=unsettled, edges=edges))
    profiles = survey.profiles

    settled = SliceTasks.of([_settled(task, profiles[Slice(model)]) for model, task in enumerate(tasks)], settings)
    large = profiles[Slice(0)].rows > THREADED_ROWS
    plans = dict(threaded(lambda key: (key, _plan(settled[key], profiles[key])), profiles, large))
    buckets = min(MOST_BUCKETS, MOST_CLASS_BUCKETS // max(len(tasks[0].classes), 1))
    assignment = BucketAssignment(buckets, settings.seed, survey.clusters, settings.counts, single_batch=edges is None)
    # A row that counts many cases cannot be put in one cell.
    by_cell = CellAssignment.of(survey.fingerprint) if tasks[0].detailed and not settings.counts else None
    blocks, dependence = _time_blocks(source, settled, profiles, assignment) or (None, None)
    second_pass = SecondPass(settled, plans, assignment, by_cell, bool(settings.primary), tasks[0].detailed, blocks)
    sums = source.map_reduce(second_pass)

    slices = {}
    for key, tally in sums.tallies.items():
        profile, plan, clustered = profiles[key], plans[key], second_pass.is_clustered(key)
        finished = tally.changed(exact=plan.exact, clustered=clustered, distributions=profile.distributions)
        slices[key] = Measured(settled[key], profile, plan, finished)
    cells = None
    if by_cell:
        bucket_tally, cell_tally = slices[Slice(0)].tally.split(buckets)
        slices[Slice(0)] = replace(slices[Slice(0)], packed=Packed.of(bucket_tally, is_worthwhile=False))
        cells = _cells(cell_tally, by_cell, survey)
    if reweighted and not second_pass.is_clustered(Slice(0)):
        for key in map(Slice, range(len(tasks))):
            slices[key] = replace(slices[key], packed=Packed.of(slices[key].tally.given("actual")))
    if few := time_blocks.few_periods(representative(source)):
        by_period = SecondPass(settled, plans, assignment, blocks=few)
        for key, tally in source.map_reduce(by_period).tallies.items():
            if key.column in few.columns:
                across = replace(
                    tally.unpacked(), exact=plans[key].exact, clustered=True, distributions=profiles[key].distributions
                )
                slices[key] = replace(slices[key], packed=slices[key].packed.changed(by_period=across))
    ours = settled[Slice(0)]
    bounds = ours.error_bounds(profiles[Slice(0)], edges[Slice(0)]) if edges and isinstance(ours, FirstPass) else {}
    clusters = survey.clusters.count if survey.clusters else None
    prevalence = settings.prevalence if reweighted else None
    return Measurements(
        source,
        slices,
        clusters,
        survey.fingerprint.of_cases,
        bounds,
        cells,
        prevalence,
        sums.examples.chosen(),
        periods,
        dependence,
    )


def _first_model_only(cases: Cases) -> Cases:
    return replace(cases, outputs=cases.outputs[:1], groups=(), parts={})


def measure_alone(source: Source, task: Task, settings: Settings) -> Measurements:
    """Tally the first model, in no segment."""
    return measure(mapped(source, _first_model_only), [task], settings)
