"""A better threshold for one label. Its F1 is measured on cases that had no part in choosing it."""

import numpy as np

from reportgen.core.data.arrays import Array, from_top, ratio
from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import ClassResult
from reportgen.core.stats.distribution import Distribution
from reportgen.core.stats.tally import Buckets

# The thresholds tried catch these shares of the label's cases.
CAUGHT_SHARES = np.linspace(0, 1, 41)
FOLDS = 5
# Under two points of F1 are not worth a threshold of a label's own. Fewer cases cannot show where it lies.
LEAST_GAIN, FEWEST_CASES = 0.02, 20


@frozen
class BetterThreshold:
    threshold: float
    f1: float


def candidates(table: Distribution) -> Array:
    """Round numbers at or just below the scores of the label's own cases, in rising order."""
    own = table.weights[1] > 0
    scores = np.unique(Distribution(table.values[own], table.weights[1:, own]).quantile(CAUGHT_SHARES))
    room = np.diff(scores, append=scores[-1] + (np.diff(scores)[-1] if len(scores) > 1 else 1))
    steps = 10 ** np.floor(np.log10(room))
    return np.unique([float(f"{value:.12g}") for value in np.floor((scores / steps).round(6)) * steps])


def weight_by_threshold(score: Array, has_label: Array, thresholds: Array, buckets: Buckets) -> Array:
    """By fold, by whether a case has the label, and by how many of the thresholds its score reaches."""
    bins = len(thresholds) + 1
    cells = (buckets.index % FOLDS * 2 + has_label) * bins + np.searchsorted(thresholds, score, "right")
    return np.bincount(cells, buckets.weight, FOLDS * 2 * bins).reshape(FOLDS, 2, bins).astype(float)


def _f1(flagged: Array, positives: float) -> Array:
    alarms, caught = flagged
    return np.asarray(np.nan_to_num(ratio(2 * caught, caught + alarms + positives)))


def better_threshold(weights: Array, thresholds: Array, result: ClassResult, cases: float) -> BetterThreshold | None:
    """None unless it would raise the label's F1 clearly and materially. `cases` is how many have the label."""
    flagged, positives, now = from_top(weights)[..., 1:], weights[:, 1].sum(-1), result.metrics["f1"]
    if cases < FEWEST_CASES or now.value is None:
        return None
    total, held_out = flagged.sum(axis=0), np.zeros(2)
    for fold in range(FOLDS):
        held_out += flagged[fold, :, _f1(total - flagged[fold], positives.sum() - positives[fold]).argmax()]
    f1 = float(_f1(held_out, positives.sum()))
    if f1 < now.value + max(LEAST_GAIN, now.margin or 0):
        return None
    return BetterThreshold(float(thresholds[_f1(total, positives.sum()).argmax()]), f1)
