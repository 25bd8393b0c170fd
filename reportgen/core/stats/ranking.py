"""ROC AUC and average precision of a score table, and how much each case moves them."""

import numpy as np

from reportgen.core.data.arrays import Array, from_top, ratio
from reportgen.core.data.frozen import frozen
from reportgen.core.stats.distribution import Distribution, bin_of

# Influence changes smoothly with the score, so this many bins for each side give its spread.
INFLUENCE_BINS = 64


@frozen
class Influence:
    """For each metric, what a case adds to it, looked up by the case's side and score.

    Bucket sums of these values have the spread of the metric, so no bucket needs a ranking of its own.
    """

    cuts: Array
    tables: dict[str, Array]

    def of(self, score: Array, positive: Array) -> dict[str, Array]:
        cell = bin_of(self.cuts, score)
        cell += positive * len(self.cuts)  # The positives' row of a table follows the negatives'.
        return {key: table.ravel()[cell] for key, table in self.tables.items()}


def rank_metrics(table: Distribution) -> dict[str, float]:
    """AUC is the share of pairs in the right order, with ties as half (Hanley and McNeil 1982, Radiology 143)."""
    negative, positive = table.weights
    negatives, positives = table.weights.sum(axis=1)
    at = np.flatnonzero(positive)
    gained = positive[at]
    caught, alarms = from_top(gained), from_top(negative)[at]
    wrongly_ordered = ratio(gained @ (alarms - negative[at] / 2), positives * negatives)
    precision_lost = ratio(gained @ (alarms / (caught + alarms)), positives)
    return {"roc_auc": float(1 - wrongly_ordered), "average_precision": float(1 - precision_lost)}


def rank_influence(table: Distribution, sides: slice = slice(None)) -> Influence:
    """For AUC, these are the components of DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44."""
    edges = table.edges(INFLUENCE_BINS, sides)
    coarse = table.binned(np.union1d(edges, np.nextafter(edges, np.inf)))
    negative, positive = coarse.weights
    negatives, positives = coarse.weights.sum(axis=1)
    if not (negatives and positives):
        return Influence(coarse.values, dict.fromkeys(("roc_auc", "average_precision"), np.zeros_like(coarse.weights)))
    alarms, caught = from_top(coarse.weights)
    total = negatives + positives

    outranks = 1 - (alarms - negative / 2) / negatives
    outranked_by = (caught - positive / 2) / positives
    auc = positive @ outranks / positives
    on_auc = [(outranked_by - auc) * total / negatives, (outranks - auc) * total / positives]

    flagged = np.where(caught + alarms > 0, caught + alarms, np.inf)
    precision = caught / flagged
    average = positive @ precision / positives
    # A case also changes the precision at every positive that it outranks.
    lowers = np.cumsum(positive * precision / flagged)
    raises = np.cumsum(positive * (1 - precision) / flagged)
    on_average = np.array([-lowers, precision - average + raises]) * total / positives
    return Influence(coarse.values, {"roc_auc": np.array(on_auc), "average_precision": on_average})


def auc_error_bound(table: Distribution, edges: Array) -> float:
    """The most that lumping scores between edges can have moved ROC AUC."""
    negative, positive = table.weights[:, ~np.isin(table.values, edges)]
    return float(np.nan_to_num(ratio(negative @ positive / 2, table.weights.sum(axis=1).prod())))
