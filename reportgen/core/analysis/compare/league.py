"""One order of the rival runs. It is made before any of them is under review, so every report on them agrees."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen.core.analysis.assess import primary_of
from reportgen.core.analysis.compare.results import Entry, Rivals
from reportgen.core.analysis.compare.selection import Noise, gap_variances, hsu_level, influence_of, luck_of_winner
from reportgen.core.analysis.folds import change_between
from reportgen.core.analysis.measure.passes import Measured, Measurements, measure
from reportgen.core.data.arrays import Array, defined
from reportgen.core.data.cases import Cases, Source, mapped
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import Settings
from reportgen.core.evaluation import Change
from reportgen.core.metrics.differences import unpaired_change
from reportgen.core.metrics.metric import Estimate, Metric, unanswered
from reportgen.core.stats.intervals import critical
from reportgen.core.task import Task


@frozen
class Cohort:
    """Runs on the same cases, which have an output for each."""

    names: Sequence[str]
    tasks: Sequence[Task]
    source: Source
    settings: Settings
    test_set: Hashable = None
    """What tells its cases from another cohort's, if not their fingerprint."""


@dataclass(frozen=True, eq=False)
class _Run:
    name: str
    cohort: int
    test_set: int
    among: Measurements
    model: int
    settings: Settings

    @property
    def measured(self) -> Measured:
        return self.among.of(self.model)

    def value(self, key: str) -> float | None:
        metric = self.measured.task.metrics.get(key)
        return defined(metric.formula(self.measured.tally.total)) if metric else None

    def estimate(self, key: str, confidence: float) -> Estimate:
        return self.measured.task.metrics[key].estimate(self.measured.tally, confidence)

    def against(self, other: "_Run", metric: Metric, level: float) -> Change | None:
        if self.cohort != other.cohort:
            return unpaired_change(metric, self.estimate(metric.key, level), other.estimate(metric.key, level))
        return change_between(metric, self.among, (self.model, other.model), replace(self.settings, confidence=level))


def _in_folds_only(cases: Cases) -> Cases:
    return replace(cases, groups=(), parts={name: codes for name, codes in cases.parts.items() if name == "fold"})


def _runs(cohorts: Sequence[Cohort]) -> list[_Run]:
    runs, test_sets = [], dict[Hashable, int]()
    for index, cohort in enumerate(cohorts):
        tasks = [replace(task, detailed=False) for task in cohort.tasks]
        measured = measure(mapped(cohort.source, _in_folds_only), tasks, cohort.settings)
        test_set = test_sets.setdefault(cohort.test_set or measured.fingerprint, len(test_sets))
        runs += [
            _Run(name, index, test_set, measured, model, cohort.settings) for model, name in enumerate(cohort.names)
        ]
    return runs


def _ranking_key(runs: Sequence[_Run], settings: Settings) -> str:
    """The primary metric, or the next best if half of the runs lack it."""
    first = runs[0].measured
    keys = (
        [settings.primary] if settings.primary else [*first.task.primaries(first.tally), *first.task.fallback_metrics]
    )
    usable = (key for key in keys if 2 * sum(run.value(key) is not None for run in runs) > len(runs))
    return next(usable, primary_of(first, None, settings))


def _noise(runs: Sequence[_Run], key: str) -> Noise:
    cohorts: dict[int, Array] = {}
    for place, run in enumerate(runs):
        tally, metric = run.measured.tally, run.measured.task.metrics.get(key)
        influence = cohorts.setdefault(run.cohort, np.zeros((len(tally.left_out["n"]), len(runs))))
        if metric and metric.has_range:
            influence[:, place] = influence_of(np.broadcast_to(metric.formula(tally.left_out), len(influence)))
    return Noise(list(cohorts.values()))


def _gap(place: int, runs: Sequence[_Run], metric: Metric, level: float, hope: Array) -> tuple[Estimate, bool]:
    """A run's value less that of the best other run, with Hsu's range; and whether no run is clearly ahead of it.

    `hope` is about how far it could be ahead of each, and only says which comparisons are worth making.
    """
    best_other = 0 if place else 1
    others = [other for other in np.argsort(hope, kind="stable").tolist() if other != place]
    changes = []
    for other in dict.fromkeys([best_other, others[0], *(other for other in others if hope[other] < 0)]):
        changes.append(runs[place].against(runs[other], metric, level))
        if changes[-1] and changes[-1].verdict == "worse":
            break
    known = [change for change in changes if change]
    ranges = [(change.low, change.high) for change in known if change.low is not None and change.high is not None]
    least_favourable = min if metric.better == "higher" else max
    gap = Estimate(known[0].change, *map(least_favourable, zip(*ranges, strict=True)))
    return gap, all(change.verdict != "worse" for change in known)


def _entry(run: _Run, keys: Iterable[str], confidence: float) -> Entry:
    shown, total = run.measured.task.shown(run.settings), run.measured.tally.total
    metrics = {key: run.estimate(key, confidence) for key in keys if key in shown}
    return Entry(run.name, run.measured.profile.rows, run.test_set, unanswered(total) / float(total["n"]), metrics)


def _luck(runs: Sequence[_Run], metric: Metric, merits: Array, seed: int) -> dict[str, float]:
    noise = {key: _noise(runs, key) for key in runs[0].measured.task.metrics}
    return luck_of_winner(merits, metric.sign, metric.key, noise, seed)


def league(cohorts: Sequence[Cohort], settings: Settings, reviewed: str | None) -> Rivals:
    """Without `reviewed`, the best is picked. Equal runs stand in the order of their names."""
    runs = sorted(_runs(cohorts), key=lambda run: run.name)
    key, confidence = _ranking_key(runs, settings), settings.confidence
    ranked = [run for run in runs if run.value(key) is not None]
    unranked = tuple(run.name for run in runs if run not in ranked)
    if len(ranked) < 2:
        reviewed = reviewed or (ranked or runs)[0].name
        return Rivals(len(runs), key, reviewed, None, (), tuple(run.name for run in runs if run.name != reviewed))

    metric = ranked[0].measured.task.metrics[key]
    merit_of = {run: metric.sign * (run.value(key) or 0.0) for run in ranked}
    ranked.sort(key=lambda run: -merit_of[run])
    merits, covariance = np.array([merit_of[run] for run in ranked]), _noise(ranked, key).covariance
    level = hsu_level(covariance, confidence)
    hopes = merits[:, None] - merits + critical(level) * np.sqrt(gap_variances(covariance))
    keys = dict.fromkeys([key, *(each for run in runs for each in run.measured.task.scorecard)])
    table = []
    for place, run in enumerate(ranked):
        gap, could_be_best = _gap(place, ranked, metric, level, hopes[place])
        table.append(replace(_entry(run, keys, confidence), gap=gap, could_be_best=could_be_best))
    # A run that has not shown what it does on every case is not called the best.
    is_sure = not (table[0].unanswered and metric.doubt(table[0].metrics[key]))
    return Rivals(
        count=len(runs),
        metric=key,
        reviewed=reviewed or table[0].name,
        best=table[0].name if is_sure else None,
        tied=tuple(entry.name for entry in table[1:] if entry.could_be_best and is_sure),
        unranked=unranked,
        table=tuple(table),
        level=level,
        luck=None if reviewed else _luck(ranked, metric, merits, settings.seed),
    )
