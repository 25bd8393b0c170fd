"""The models that ours is set against, and how each is measured and compared."""

from collections.abc import Iterator, Sequence
from dataclasses import field, replace
from typing import Any

import numpy as np

from reportgen.core.analysis import Analysis, Context
from reportgen.core.analysis.assess import assess
from reportgen.core.analysis.compare import comparison
from reportgen.core.analysis.compare.checks import CHECKS
from reportgen.core.analysis.compare.dropped import on_dropped_cases
from reportgen.core.analysis.compare.results import COMPARISONS, Comparison, Comparisons, Origin, Rivals, Run
from reportgen.core.analysis.compare.slices import Pair
from reportgen.core.analysis.compare.withholding import reconcile, withhold
from reportgen.core.analysis.measure.passes import Measurements, measure, measure_alone
from reportgen.core.analysis.scan.analysis import SCANNABLE
from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import Cases, InMemory, Source, representative
from reportgen.core.data.frozen import frozen
from reportgen.core.data.inputs import Overlap
from reportgen.core.data.settings import Settings
from reportgen.core.evaluation import Evaluation, Key
from reportgen.core.stats.intervals import bonferroni
from reportgen.core.task import Task


@frozen
class Other:
    """A model whose predictions were loaded apart from ours."""

    name: str
    origin: Origin
    task: Task
    source: Source
    counts_alike: bool
    """Whether it has as many cases of each class as ours, where rows are counts and so cannot be lined up."""
    shared: Source | None = None
    """The cases that it shares with ours, with our output and then its own. None if they cannot be lined up."""
    classes: tuple[str, ...] = ()
    """Of those cases."""
    overlap: Overlap = field(default_factory=Overlap)
    apart: tuple[Source, Source] | None = None
    """Its own cases in two parts: those that ours has no answer for, and the rest. None unless there are both."""
    rows: Array | None = None
    """The places of the shared cases among ours, if they are in memory."""


@frozen
class Lineup:
    names: Sequence[str] = ()
    """Of the models in the input's columns: the one under review, its rivals, and last any simple rule."""
    tasks: Sequence[Task] = ()
    has_rule: bool = False
    others: Sequence[Other] = ()
    runs: Sequence[Run] = ()
    absent_runs: tuple[str, ...] = ()
    league: Rivals | None = None
    source: Source | None = None
    """The cases of the models in the columns."""

    @property
    def rule(self) -> tuple[int, str] | None:
        """Its place and its name."""
        return (len(self.tasks) - 1, self.names[-1]) if self.has_rule else None

    @property
    def rival_places(self) -> range:
        return range(1, len(self.tasks) - self.has_rule)

    @property
    def rival_count(self) -> int:
        return len(self.rival_places) + sum(other.origin == "rival" for other in self.others)

    def is_alongside(self, other: Other) -> bool:
        """Whether it answered all our cases, and so is measured in the same passes."""
        has_all = isinstance(other.shared, InMemory) and not other.overlap.only_here
        return has_all and other.classes == self.tasks[0].classes

    def measure(self, source: Source, settings: Settings) -> Measurements:
        alongside = list(filter(self.is_alongside, self.others))
        if alongside and isinstance(source, InMemory):
            added = tuple(representative(other.shared).outputs[1] for other in alongside if other.shared)
            source = InMemory(replace(source.cases, outputs=source.cases.outputs + added))
        tasks = [*self.tasks, *(replace(other.task, classes=other.classes) for other in alongside)]
        return measure(source, tasks, settings)


LINEUP = Key("lineup", Lineup())


def _terms(origin: Origin, e: Evaluation[Any], context: Context) -> tuple[str, Settings]:
    """The metric and the level of a comparison. Those of rivals are the league's, so that the two agree."""
    lineup, settings = context[LINEUP], context.settings
    if origin != "rival" or lineup.league is None:
        return e.primary, settings
    level = lineup.league.level or bonferroni(settings.confidence, lineup.rival_count)
    return lineup.league.metric, replace(settings, confidence=level)


def _unpaired(other: Other, e: Evaluation[Any], context: Context) -> Comparison:
    own_settings = replace(context.settings, primary=None)
    alone = measure_alone(other.source, replace(other.task, detailed=True), own_settings)
    theirs = assess(alone, own_settings)
    replicates = comparison.replicates_of(theirs, alone, own_settings)
    run = comparison.run_of(theirs, replicates, alone.of(0).tally.degrees, other.name)
    found = comparison.with_run_in_full(e, context.measured, run, other.origin, *_terms(other.origin, e, context))
    return replace(found, data_changed=False) if other.counts_alike else found


def _is_searched(name: str, origin: Origin, context: Context) -> bool:
    """For slices. That takes time, so distant rivals are not."""
    league, settings = context[LINEUP].league, context.settings
    return settings.scans and not settings.counts and (origin != "rival" or league is None or name in league.closest)


def _paired(
    measured: Measurements,
    model: int,
    name: str,
    origin: Origin,
    shared: tuple[Cases, Array] | None,
    e: Evaluation[Any],
    context: Context,
) -> Comparison:
    """`shared` are the cases with both outputs, and their places among ours. None unless they are in memory."""
    primary, settings = _terms(origin, e, context)
    scannable, unasked = context[SCANNABLE], None
    if shared and scannable and _is_searched(name, origin, context):
        unasked = Pair(*shared, [measured.of(0).task, measured.of(model).task]), scannable
    return comparison.paired(measured, model, name, origin, primary, context.segmentations, settings, unasked)


def _in_columns(source: Source | None, place: int) -> tuple[Cases, Array] | None:
    if not isinstance(source, InMemory):
        return None
    cases = source.cases
    return replace(cases, outputs=(cases.outputs[0], cases.outputs[place])), np.arange(len(cases))


def _compared(e: Evaluation[Any], context: Context) -> Iterator[Comparison]:
    lineup, measured, settings = context[LINEUP], context.measured, context.settings
    places = iter(range(len(lineup.tasks), len(lineup.tasks) + len(lineup.others)))
    for other in lineup.others:
        if other.shared is None:
            yield _unpaired(other, e, context)
            continue
        both, place = measured, next(places) if lineup.is_alongside(other) else None
        if place is None:
            # The threshold stays the one that all the cases gave.
            tasks = [replace(measured.of(0).task, detailed=False), other.task]
            both = measure(other.shared, [replace(task, classes=other.classes) for task in tasks], settings)
        shared = None if other.rows is None else (representative(other.shared), other.rows)
        found = _paired(both, place or 1, other.name, other.origin, shared, e, context)
        settled = replace(both.of(place or 1).task, classes=other.task.classes)
        dropped = other.apart and on_dropped_cases(*other.apart, settled, settings)
        yield replace(found, overlap=other.overlap, data_changed=other.overlap != Overlap(), dropped=dropped)
    for run in lineup.runs:
        yield comparison.with_run_in_full(e, measured, run, "report", e.primary, settings)
    for place in lineup.rival_places:
        yield _paired(measured, place, lineup.names[place], "rival", _in_columns(lineup.source, place), e, context)


def _run(e: Evaluation[Any], context: Context) -> Comparisons:
    """Earlier models come first, and then the rivals by rank."""
    lineup, league = context[LINEUP], context[LINEUP].league

    def rank(found: Comparison) -> int:
        return league.rank_of(found.against) if league and found.origin == "rival" else 0

    replicates = comparison.replicates_of(e, context.measured, context.settings)
    others, degrees = tuple(sorted(_compared(e, context), key=rank)), context.measured.of(0).tally.degrees
    return Comparisons(others, league, lineup.absent_runs, replicates, degrees)


ANALYSIS = Analysis(COMPARISONS, _run, CHECKS, withhold, reconcile)
