"""In how many folds a case stands, where only the truths can show it."""

import math

import numpy as np

from reportgen.core.data.arrays import Array, sorted_distinct

# Folds repeat each other if under this share of their other orders would seem to, out of so many that are tried.
BY_CHANCE, ORDERS = 0.01, 1000
# So many different amounts do not come again in another block of folds by chance.
FEWEST_AMOUNTS = 20
# In standard deviations. Folds that share no case reach it about once in a thousand.
CLEAR_OVERLAP = 3
# Folds of amounts may be stratified by as many bands as this, which makes them look a little alike.
STRATA = 10
# Truths are coarse if more than this share of the rows repeat one within their fold.
COARSE = 0.1
# Coarse truths that suggest a larger share of the cases in each fold were more likely dealt out evenly, value by value.
LARGEST_SHARE = 0.6


def _equal_blocks(sums: Array, repeats: int) -> Array:
    blocks = sums.reshape(*sums.shape[:-1], repeats, -1).sum(axis=-1)
    return np.asarray((blocks == blocks[..., :1]).all(axis=-1))


def _equal_fold_by_fold(sums: Array, repeats: int) -> Array:
    blocks = sums.reshape(*sums.shape[:-1], repeats, -1)
    return np.asarray((blocks == blocks[..., :1, :]).all(axis=(-2, -1)))


def _cells(truths: Array, folds: Array) -> int:
    return len(sorted_distinct(truths + folds.astype(np.uint64)))


def are_coarse(truths: Array, folds: Array) -> bool:
    return _cells(truths, folds) < (1 - COARSE) * len(truths)


def _sums(truths: Array, folds: Array) -> Array:
    sums = np.zeros(int(folds.max()) + 1, np.uint64)
    np.add.at(sums, folds, truths)
    return sums


def hold_the_same(truths: Array, folds: Array) -> bool:
    """Whether all folds have the same truths, in whatever order."""
    return not np.ptp(_sums(truths, folds))


def whole_repeats(truths: Array, folds: Array, are_amounts: bool) -> int:
    """The number of runs of consecutive folds that each hold the same truths. `truths` are hashes.

    Stratified folds hold the same classes by design, but then they do so in any order.
    """
    sums = _sums(truths, folds)
    count = len(sums)
    for repeats in (each for each in range(count, 1, -1) if not count % each and _equal_blocks(sums, each)):
        if are_amounts and len(sorted_distinct(truths)) >= FEWEST_AMOUNTS and not are_coarse(truths, folds):
            return repeats
        orders = np.random.default_rng(0).permuted(np.tile(sums, (ORDERS, 1)), axis=1)
        alike = _equal_fold_by_fold if _equal_fold_by_fold(sums, repeats) else _equal_blocks
        if alike(orders, repeats).mean() < BY_CHANCE:
            return repeats
    return 1


def overlap(truths: Array, folds: Array) -> float:
    """The mean number of folds that hold a case, or 1 unless it is clearly more. `truths` are hashes of amounts.

    Equal truths of different cases meet in a fold by chance, and those of one case never do. So in the table of truths
    by folds, each further fold of a case takes 1 from its truth's share of Pearson's chi-square.
    """
    _, values, totals = np.unique(truths, return_inverse=True, return_counts=True)
    sizes, rows, kinds = np.bincount(folds), len(truths), len(totals)
    count = len(sizes)
    cells, observed = np.unique(values * count + folds, return_counts=True)
    if kinds == rows:
        return 1.0
    chi_square = rows * (np.sum(observed**2 / totals[cells // count] / sizes[cells % count]) - 1)
    lack = (kinds - 1) * (count - 1) * rows / (rows - 1) - chi_square
    has_ties = len(cells) < rows
    of_strata = STRATA * count * (1 - kinds / rows) * has_ties
    if lack - of_strata < CLEAR_OVERLAP * math.sqrt(2 * (count - 1) * np.sum(1 - 1 / totals)):
        return 1.0
    repeats = float(count - chi_square / kinds) if has_ties else rows / kinds
    return 1.0 if are_coarse(truths, folds) and repeats - 1 > LARGEST_SHARE * (count - 1) else repeats
