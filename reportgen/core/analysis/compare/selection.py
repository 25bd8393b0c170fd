"""The arithmetic of choosing among runs: which could be best, and how much of the winner's lead is luck.

A run's `influence` says how far each bucket of cases moves its value. Runs on the same cases share their buckets.
"""

import math
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import ndtr

from reportgen.core.data.arrays import ROUNDING, Array, ratio
from reportgen.core.data.frozen import frozen
from reportgen.core.stats.intervals import bonferroni, critical

# Each split is used both ways round. With this many, another seed moves the luck by under a twentieth of its range.
SPLITS = 1000
# Nodes of the integral over the shared factor, and halvings of the search for the critical value.
NODES, HALVINGS = 64, 30
# Nearer to 1, the integrand is a step that the nodes cannot follow. Rounding down only widens the ranges.
LARGEST_LOADING = 0.95


@frozen
class Noise:
    """How the luck of the cases moves one metric of each run."""

    cohorts: Sequence[Array]
    """For each set of cases, the influence of each bucket (down) on each run (across). It is 0 on the other runs."""

    @property
    def covariance(self) -> Array:
        return np.asarray(sum(influence.T @ influence for influence in self.cohorts))

    def of_halves(self, sides: Sequence[Array]) -> Array:
        """For each split, each run's value on the first half of the cases less its value on all, to first order."""
        return np.asarray(sum(signs @ influence for signs, influence in zip(sides, self.cohorts, strict=True)))


def influence_of(replicates: Array) -> Array:
    """From jackknife replicates, scaled so that the squares add up to the variance."""
    known = np.isfinite(replicates)
    if known.sum() < 2:
        return np.zeros(len(replicates))
    return np.where(known, replicates[known].mean() - replicates, 0) * math.sqrt(1 - 1 / known.sum())


def gap_variances(covariance: Array) -> Array:
    """Of the difference between each two runs."""
    own = covariance.diagonal()
    return np.asarray(np.maximum(own[:, None] + own - 2 * covariance, 0))


def _loadings(covariance: Array, run: int) -> Array:
    """Of the others' leads over one run, on the factor that they share, by the centroid method."""
    leads = covariance - covariance[run] - covariance[:, [run]] + covariance[run, run]
    varies = leads.diagonal() > ROUNDING * covariance.diagonal().max()
    spread, count = np.sqrt(leads.diagonal()[varies]), int(varies.sum())
    if count < 2:
        return np.zeros(1)
    shared = ((leads[varies][:, varies] / np.outer(spread, spread)).sum(axis=1) - 1) / (count - 1)
    return np.asarray(np.clip(shared / math.sqrt(max(shared.mean(), ROUNDING)), 0, LARGEST_LOADING))


def hsu_level(covariance: Array, confidence: float) -> float:
    """The level at which to compare each two runs, so that the truly best is seldom found behind any other.

    That happens at most half as often as `confidence` allows, as with one end of any range. This is Dunnett's
    one-sided critical value, as Hsu (1984, Annals of Statistics 12) uses it, with one factor standing for the
    correlations (Hsu 1992, Journal of Computational and Graphical Statistics 1). Each run has its own, and the
    strictest is taken so that a comparison is the same from either side.
    """
    count = len(covariance)
    if count <= 2:
        return confidence
    factor, weights = np.polynomial.hermite_e.hermegauss(NODES)
    low, high = critical(confidence), critical(bonferroni(confidence, count - 1))
    for run in range(count):
        loadings = _loadings(covariance, run)[:, None]

        def holds(limit: float, loadings: Array = loadings) -> bool:
            none_ahead = ndtr((limit + loadings * factor) / np.sqrt(1 - loadings**2)).prod(axis=0)
            return bool(none_ahead @ weights / weights.sum() >= (1 + confidence) / 2)

        if holds(low):
            continue
        enough = high
        for _ in range(HALVINGS):
            middle = (low + enough) / 2
            low, enough = (low, middle) if holds(middle) else (middle, enough)
        low = enough
    return float(2 * ndtr(low) - 1)


def luck_of_winner(merits: Array, sign: int, key: str, noise: Mapping[str, Noise], seed: int) -> dict[str, float]:
    """How far having been picked by the metric `key` has moved each metric of the winner. `merits` rise with merit.

    A winner is picked on half of the cases and scored on the other half, many times over, and the scores are pooled
    (after Tsamardinos, Greasidou and Borboudakis 2018, Machine Learning 107). Any other metric has the share of that
    luck by which it moves with the one that picks. Holding out less than half gave a figure that was too often high.
    """
    random = np.random.default_rng(seed)
    sides = [random.choice([-1.0, 1.0], (SPLITS, len(influence))) for influence in noise[key].cohorts]
    halves = {name: each.of_halves(sides) for name, each in noise.items()}
    halves = {name: np.concatenate([shifts, -shifts]) for name, shifts in halves.items()}
    picks = np.argmax(merits + sign * halves[key], axis=1)
    flattery = {name: float(shifts[np.arange(len(picks)), picks].mean()) for name, shifts in halves.items()}
    if (picks == picks[0]).all():
        return dict.fromkeys(noise, 0.0)
    luck = max(float(merits.max() - merits[picks].mean()) + sign * flattery[key], 0.0)
    return {name: float(np.nan_to_num(luck * ratio(each, sign * flattery[key]))) for name, each in flattery.items()}
