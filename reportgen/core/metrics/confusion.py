"""Which classes are mistaken for which."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from reportgen.core.data.answers import NO_CLASS
from reportgen.core.data.arrays import Array
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.counts import one_against_rest
from reportgen.core.metrics.decision_metrics import PER_CLASS
from reportgen.core.metrics.metric import Estimate
from reportgen.core.stats.distribution import Distribution
from reportgen.core.stats.intervals import critical
from reportgen.core.stats.tally import Tally

# As many as fit on a printed page.
CLASSES_SHOWN, MIXUPS_SHOWN = 12, 8
# A larger matrix would be most of the JSON.
LARGEST_FULL_MATRIX = 250
_COUNTS = ("n", "hits", "missed", "false")


@frozen
class ClassResult:
    label: str
    rows: int
    weight: float
    hits: float
    predicted: float
    effective: float
    """The number of independent cases that its recall is worth."""
    metrics: Mapping[str, Estimate]
    own_score: tuple[float, float] | None = None
    """The middle half of the scores that this class's cases were given for it."""


@frozen
class Mixup:
    actual: str
    predicted: str
    weight: float
    share: float
    """Of the actual class's cases."""


@frozen
class Confusion:
    matrix: Array | None
    """Actual classes down, predicted across. None when there are too many classes."""
    shown: tuple[ClassResult, ...]
    """All the classes, or the worst of many."""
    shown_matrix: Array
    """With one more column, for the other classes and for no answer."""
    mixups: tuple[Mixup, ...]
    mistakes: float
    no_class: float
    """The mistakes that were no answer at all."""


def class_results(tally: Tally, classes: Sequence[str], rows: Array, confidence: float) -> list[ClassResult]:
    # Plain shares of independent cases need only the totals, which keeps thousands of classes quick.
    source = tally
    if tally.independent:
        kept = {*_COUNTS, "no_class", "unanswered"}
        source = tally.mapped(lambda sums: {name: sums[name].sum(0, keepdims=True) for name in kept & sums.keys()})
    results = []
    for index, label in enumerate(classes):
        own = source.mapped(partial(one_against_rest, index=index))
        metrics = {metric.key: metric.estimate(own, confidence) for metric in PER_CLASS}
        hits, missed, false = (float(tally.total[name][index]) for name in _COUNTS[1:])
        size = effective_cases(metrics["recall"], confidence)
        results.append(ClassResult(label, int(rows[index]), hits + missed, hits, hits + false, size, metrics))
    return results


def effective_cases(share: Estimate, confidence: float) -> float:
    """Wilson's interval read backwards."""
    if share.value is None or share.low is None or share.high is None:
        return 0.0
    end = share.low if share.value > 0.5 else share.high
    return critical(confidence) ** 2 * end * (1 - end) / (share.value - end) ** 2


def worst_first(results: Sequence[ClassResult]) -> list[ClassResult]:
    """By the top of recall's range, so that one unlucky case in a tiny class does not lead the list."""
    return sorted(results, key=lambda result: (result.metrics["recall"].high or np.inf, -result.weight))


def cell_numbers(truth: Array, said: Array, classes: int) -> Array:
    """Row by row, with a last column for no class."""
    return truth.astype(np.int64) * (classes + 1) + np.where(said == NO_CLASS, classes, said)


def confusion(cells: Distribution, classes: Sequence[str], results: Sequence[ClassResult]) -> Confusion:
    """From the weight of each numbered cell, and the classes that may be shown."""
    count, weights = len(classes), cells.weights[0]
    actual, predicted = np.divmod(cells.values.astype(np.int64), count + 1)
    shown = tuple(results)
    if len(shown) > CLASSES_SHOWN:
        shown = tuple(worst_first(results)[:CLASSES_SHOWN])
    index_of = {label: index for index, label in enumerate(classes)}

    def matrix_of(chosen: Sequence[str]) -> Array:
        place = np.full(count + 1, len(chosen))
        place[[index_of[label] for label in chosen]] = np.arange(len(chosen))
        matrix = np.zeros((len(chosen) + 1, len(chosen) + 1))
        np.add.at(matrix, (place[actual], place[predicted]), weights)
        return matrix[:-1]

    showable = np.isin([actual, predicted], [index_of[result.label] for result in results]).all(axis=0)
    wrong = np.flatnonzero((actual != predicted) & showable & (weights > 0))
    sizes = np.bincount(actual, weights, count)
    mixups = tuple(
        Mixup(classes[actual[i]], classes[predicted[i]], float(weights[i]), float(weights[i] / sizes[actual[i]]))
        for i in wrong[np.argsort(-weights[wrong], kind="stable")[:MIXUPS_SHOWN]]
    )
    full = None
    if len(results) == count and count <= LARGEST_FULL_MATRIX:
        full = matrix_of(classes)[:, :-1]
    mistakes = float(weights[actual != predicted].sum())
    no_class = float(weights[predicted == count].sum())
    return Confusion(full, shown, matrix_of([result.label for result in shown]), mixups, mistakes, no_class)
