"""What a model gains and loses against another, beside the metric that decides: in metrics, classes and groups.

The groups that the user asked for share one error rate, and all the other tests of a comparison another. A change
must also be large enough to matter.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import field, replace
from functools import partial

import numpy as np

from reportgen.core.analysis.compare.margin import reaches
from reportgen.core.analysis.compare.referee import Referee
from reportgen.core.analysis.compare.results import Comparison, Part, Place
from reportgen.core.analysis.measure.parts import FEWEST_GROUP_CLUSTERS, can_be_tested
from reportgen.core.analysis.measure.passes import Measured, Measurements
from reportgen.core.data.arrays import Array, ratio
from reportgen.core.data.frozen import frozen
from reportgen.core.data.inputs import Segmentation
from reportgen.core.data.private import class_names
from reportgen.core.data.settings import FEWEST_TO_CONVICT
from reportgen.core.evaluation import Change
from reportgen.core.metrics.counts import actual, predicted
from reportgen.core.metrics.decision_metrics import PRECISION, RECALL
from reportgen.core.metrics.differences import Replicated, paired_change, replicated_change
from reportgen.core.metrics.metric import Metric
from reportgen.core.stats.intervals import bonferroni, critical
from reportgen.core.stats.tally import Tally, cluster_degrees
from reportgen.core.task import Task

# Every retrain shifts a little between classes and metrics. It takes this many of the usual margins to be worth a
# warning: two points of a share, or 4% of an error.
MARGINS_IN_FLOOR = 4
# A bias must grow or shrink by this share of the typical error. Any other distance from an ideal, by this much.
SHARE_OF_ERROR, LEAST_DISTANCE = 0.1, 0.02
# A slice only repeats another if they share this much of the smaller one.
SAME_CASES = 0.5
# Each metric of a class, with the cases of which it is a share.
OF_CLASSES = ((RECALL, actual), (PRECISION, predicted))


@frozen
class Candidate:
    """One place in which two models may differ."""

    metric: Metric
    test: Callable[[float], Change | None]
    """Gives the change, with its range at a level of confidence."""
    place: Place = field(default_factory=Place)
    inside: Array | None = None
    """Marks the cases of a slice."""


def keys_beside(task: Task, found: Comparison) -> list[str]:
    """The metrics to test, beside the one that decides."""
    guards = task.guard_metrics(found.decided_by) if found.decided_by else ()
    keys = dict.fromkeys([*task.scorecard, *guards])
    return [key for key in keys if key in found.metrics and key != found.decided_by]


def has_classes_to_test(task: Task) -> bool:
    """With a positive class, the scorecard already has each class's result."""
    return bool(task.classes) and task.cutoff.positive is None


def _class_change(
    metric: Metric, own: Replicated, other: Replicated, size: float, degrees: float, confidence: float
) -> Change:
    return replicated_change(metric, own, other, 1 / size, confidence, degrees)


def _class_sizes(cases_of: Callable[..., Array], tally: Tally) -> Array:
    """Kish's effective sizes. A class that lies in few clusters gets 0."""
    sizes = cases_of(tally.total)
    if tally.squares is not None:
        sizes = np.nan_to_num(ratio(sizes * sizes, cases_of(tally.squares)))
    if tally.clustered:
        sizes = np.where(np.count_nonzero(cases_of(tally.buckets), axis=0) < FEWEST_GROUP_CLUSTERS, 0, sizes)
    return np.asarray(sizes)


def of_classes(ours: Measured, theirs: Measured, confidence: float) -> Iterator[Candidate]:
    both = ours.tally, theirs.tally
    if not (has_classes_to_test(ours.task) and all("hits" in tally.total for tally in both)):
        return
    labels, z = class_names(ours.task.classes), critical(confidence)
    is_large = _class_sizes(actual, ours.tally) >= FEWEST_TO_CONVICT
    for metric, cases_of in OF_CLASSES:
        sizes = np.minimum(*(_class_sizes(cases_of, tally) for tally in both))
        own, other = (ratio(tally.total["hits"], cases_of(tally.total)) for tally in both)
        own_rest, other_rest = (ratio(tally.left_out["hits"], cases_of(tally.left_out)) for tally in both)
        # Thousands of classes are first sifted all at once, by a test that is kinder than the real one.
        shifts = np.nan_to_num(own_rest - other_rest)
        may_differ = np.abs(own - other) > z * shifts.std(axis=0) * math.sqrt(len(shifts) - 1)
        for index in np.flatnonzero(is_large & (sizes >= FEWEST_TO_CONVICT)).tolist():
            test: Callable[[float], Change | None] = _no_change
            if may_differ[index]:
                degrees = math.inf
                if ours.tally.clustered:
                    degrees = min(cluster_degrees(cases_of(tally.buckets)[:, index]) for tally in both)
                sides = Replicated(own[index], own_rest[:, index]), Replicated(other[index], other_rest[:, index])
                test = partial(_class_change, metric, *sides, float(sizes[index]), degrees)
            yield Candidate(metric, test, Place(label=labels[index]))


def _no_change(confidence: float) -> None:
    return None


def _change_in_group(metric: Metric, ours: Measured, theirs: Measured, confidence: float) -> Change | None:
    return paired_change(metric, ours.tally, theirs.tally, confidence)


def of_groups(
    found: Comparison, measured: Measurements, model: int, segmentations: Sequence[Segmentation], referee: Referee
) -> Iterator[Candidate]:
    for column, segmentation in enumerate(segmentations):
        their_groups = measured.groups(model, column)
        for index, ours in measured.groups(0, column).items():
            if not can_be_tested(ours, referee.settings):
                continue
            theirs, place = their_groups[index], Place(column=segmentation.column, value=segmentation.names[index])
            shared = ours.task.metrics.keys() & theirs.task.metrics.keys()
            deciding = next((key for key in (found.decided_by, *ours.task.fallback_metrics) if key in shared), None)
            # Scores can rank a group's cases as well as before while its decisions get worse.
            for key in dict.fromkeys([deciding, ours.task.decision_metric]):
                if key and key in shared:
                    metric = ours.task.metrics[key]
                    yield Candidate(metric, partial(_change_in_group, metric, ours, theirs), place)


def _matters(candidate: Candidate, change: Change, whole: Mapping[str, Change], referee: Referee) -> bool:
    metric = candidate.metric
    if metric.better == "nearer":
        error, floor = whole.get(referee.task.decision_metric), LEAST_DISTANCE
        if error and metric.unit != "share":
            floor = SHARE_OF_ERROR * min(abs(error.value), abs(error.other))
        return abs(abs(change.value - metric.ideal) - abs(change.other - metric.ideal)) >= floor
    margin = referee.margin(metric, change)
    # A group is one that the user asked to watch, and a margin that the user gave stands as it is.
    if candidate.place.column is None and referee.settings.margin != margin:
        margin *= MARGINS_IN_FLOOR
    return reaches(change, margin)


def _gravest_first(parts: Sequence[Part], order: Sequence[str | None]) -> tuple[Part, ...]:
    """Groups, classes, slices and then metrics. Each place stands once, with the first of its metrics."""

    def gravity(part: Part) -> tuple[list[bool], int, float]:
        kind = [each is None for each in (part.place.column, part.place.label, part.place.rule)]
        return kind, order.index(part.metric), -abs(part.change.change)

    firsts: dict[object, Part] = {}
    for part in parts:
        firsts.setdefault(part.metric if part.place == Place() else part.place, part)
    return tuple(sorted(firsts.values(), key=gravity))


def _repeats(inside: Array | None, others: Sequence[Array]) -> bool:
    return inside is not None and any(
        np.sum(inside & other) > SAME_CASES * min(inside.sum(), other.sum()) for other in others
    )


def with_trade_offs(found: Comparison, candidates: Sequence[Candidate], referee: Referee) -> Comparison:
    counts, parts = Counter(candidate.place.column is None for candidate in candidates), []
    slices: dict[str, list[Array]] = {"better": [], "worse": []}
    for candidate in candidates:
        change = candidate.test(bonferroni(referee.settings.confidence, counts[candidate.place.column is None]))
        if not (change and change.verdict != "unclear" and _matters(candidate, change, found.metrics, referee)):
            continue
        if not _repeats(candidate.inside, slices[change.verdict]):
            parts.append(Part(candidate.place, candidate.metric.key, change))
            slices[change.verdict] += [] if candidate.inside is None else [candidate.inside]
    order = list(dict.fromkeys([found.decided_by, *(candidate.metric.key for candidate in candidates)]))
    gained, lost = ([part for part in parts if part.change.verdict == verdict] for verdict in ("better", "worse"))
    has_groups = any(candidate.place.column is not None for candidate in candidates)
    task, key = referee.task, found.decided_by
    ranks_worse = found.verdict == "worse" or any(
        task.judges_scores(part.metric) for part in lost if part.place.label is None
    )
    return replace(
        found,
        gained=_gravest_first(gained, order),
        lost=_gravest_first(lost, order),
        groups_compared=has_groups,
        by_threshold=bool(task.cutoff.positive is not None and key and task.judges_scores(key) and not ranks_worse),
    )
