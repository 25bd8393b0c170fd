"""Kaplan–Meier curves and concordance of subjects that are in turn, with weights, in n log n time."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

import numpy as np

from reportgen.core.data.arrays import ROUNDING, Array, from_top, ratio
from reportgen.tasks.survival.cohort import Subjects


def _steps(subjects: Subjects, of_censoring: bool = False) -> tuple[Array, Array, Array]:
    """Each time at which some ended, with their weight and that of those who went on."""
    places = np.flatnonzero((subjects.event != of_censoring) & (subjects.weight > 0))
    is_last = np.diff(subjects.time[places], append=np.inf) > 0
    ended = np.bincount(np.cumsum(is_last) - is_last, subjects.weight[places])
    lasts = places[is_last]
    return subjects.time[lasts], ended, from_top(np.append(subjects.weight[1:], np.uint8(0)))[lasts]


class Curve(NamedTuple):
    """Kaplan and Meier (1958), JASA 53."""

    times: Array
    lasting: Array
    """Before the first time, and after each."""

    @classmethod
    def of(cls, subjects: Subjects, of_censoring: bool = False) -> "Curve":
        times, ended, left = _steps(subjects, of_censoring)
        return cls(times, np.append(1.0, np.cumprod(left / (left + ended))))

    def at(self, times: Array | float) -> Array:
        """The share that lasts beyond each."""
        return np.asarray(self.lasting[np.searchsorted(self.times, times, "right")])


def relative_variance(subjects: Subjects, time: float) -> float:
    """Greenwood's, of the share that lasts beyond a time, where the weights count subjects."""
    times, ended, left = _steps(subjects)
    return float(np.nansum(ratio(ended, (left + ended) * left)[times <= time]))


def inverse(still_followed: Array) -> Array:
    """What makes up for the censored. Where nobody is followed any more, there is nothing to go by."""
    return np.asarray(np.where(still_followed > ROUNDING, 1 / np.maximum(still_followed, ROUNDING), 0))


def _running(values: Array) -> Array:
    """The total before each place, and after the last."""
    return np.append(0, np.cumsum(values))


def _lower(ranks: Array, weight: Array, end: Array) -> Array:
    """For each subject, the weight before `end` with a lower rank, and half of that with the same.

    All walk down a wavelet matrix together, a bit of the rank at a time (Claude, Navarro and Ordóñez 2015, "The
    wavelet matrix", Information Systems 47).
    """
    own, start, found = ranks, np.zeros_like(end), np.zeros(len(weight))
    for level in reversed(range(int(ranks.max()).bit_length())):
        is_low, goes_high = (ranks >> level) & 1 == 0, (own >> level) & 1
        order = np.concatenate([np.flatnonzero(is_low), np.flatnonzero(~is_low)])
        lows, ranks, weight = _running(is_low), ranks[order], weight[order]
        low_start, low_end, totals = lows[start], lows[end], _running(weight[: lows[-1]])
        found += goes_high * (totals[low_end] - totals[low_start])
        # Arithmetic is several times faster than np.where on bits that nothing can predict.
        start = low_start + goes_high * (lows[-1] + start - 2 * low_start)
        end = low_end + goes_high * (lows[-1] + end - 2 * low_end)
    totals = _running(weight)
    return np.asarray(found + (totals[end] - totals[start]) / 2)


class Pairs(NamedTuple):
    """For each subject of a stretch, the weight of those with whom it makes a pair."""

    right: Array
    """A tie in risk counts half."""
    known: Array


def ranks_of(risk: Array) -> Array:
    """From 1 on."""
    order, ranks = np.argsort(risk), np.empty(len(risk), np.int32)
    ordered = risk[order]
    ranks[order] = np.cumsum(np.append(True, ordered[1:] != ordered[:-1]), dtype=np.int32)
    return ranks


def _below(by_rank: Array, ranks: Array) -> Array:
    """For each of these rising ranks, the weight with a lower one and half of that with the same."""
    between = np.add.reduceat(by_rank, np.append(0, ranks))[:-1]
    return np.asarray(np.cumsum(between) + by_rank[ranks] / 2)


def _tie_starts(turn: Array) -> Array:
    """For each subject, the place of the first with the same turn."""
    return np.maximum.accumulate(np.where(np.append(True, turn[1:] != turn[:-1]), np.arange(len(turn)), 0))


class _Sweep:
    """Meets the subjects stretch by stretch, and keeps the weight that it has passed at each rank."""

    def __init__(self, top_rank: int) -> None:
        self._by_rank, self._total = np.zeros(top_rank + 1), 0.0

    def meet(self, own: Subjects, ranks: Array) -> Pairs:
        """For each subject, the weight of those whose turn came before: of those with a lower rank, and of all."""
        before, answering = _tie_starts(own.turns), own.weight * ~np.isnan(own.risk)
        distinct, codes = np.unique(ranks, return_inverse=True)
        lower = _lower(codes.astype(np.int32), answering, before) + _below(self._by_rank, distinct)[codes]
        everyone = self._total + _running(own.weight)[before]
        self._by_rank[distinct] += np.bincount(codes, answering)
        self._total += own.weight.sum()
        return Pairs(lower, everyone)


def outlasting(subjects: Subjects, ranks: Array) -> list[Pairs]:
    """For each stretch, the pairs with later subjects. Only an event's count, so only those are kept."""
    sweep, found, backwards = _Sweep(ranks.max()), [], slice(None, None, -1)
    for part in reversed(subjects.stretches):
        later = sweep.meet(subjects.take(part).take(backwards), ranks[part][backwards])
        found.append(Pairs(*(each[backwards][subjects.event[part]] for each in later)))
    return found[backwards]


def pairs(
    subjects: Subjects, ranks: Array, later: Iterable[Pairs], emphasis: Callable[[Array], Array] = np.ones_like
) -> Iterator[Pairs]:
    """In a pair, one's event is known to have come first, and the emphasis of its time counts.

    Harrell and others (1982), JAMA 247; with emphasis for censoring, Uno and others (2011), Statistics in Medicine 30.
    """
    top_rank = ranks.max()
    sweep = _Sweep(top_rank)
    for part, outlasted_by in zip(subjects.stretches, later, strict=True):
        own = subjects.take(part)
        leads = own.event * emphasis(own.time)
        right, known = sweep.meet(own._replace(weight=leads * own.weight), top_rank + 1 - ranks[part])
        right[own.event] += leads[own.event] * outlasted_by.right
        known[own.event] += leads[own.event] * outlasted_by.known
        yield Pairs(right * ~np.isnan(own.risk), known)


def pairs_across(subjects: Subjects, ranks: Array, sides: Callable[[Subjects], tuple[Array, Array]]) -> Iterator[Pairs]:
    """Of one whose event came by a horizon and one who outlasted it. `sides` weighs each subject as either.

    The cumulative/dynamic AUC of Uno and others (2007), JASA 102.
    """
    up_to_rank, totals = np.zeros((2, ranks.max() + 1)), np.zeros(2)
    for part in subjects.stretches:
        own = subjects.take(part)
        for side, weight in enumerate(own.weight * each for each in sides(own)):
            np.add.at(up_to_rank[side], ranks[part], weight * ~np.isnan(own.risk))
            totals[side] += weight.sum()
    np.cumsum(up_to_rank, axis=1, out=up_to_rank)
    for part in subjects.stretches:
        own = subjects.take(part)
        (early, late), below = sides(own), (up_to_rank[:, ranks[part] - 1] + up_to_rank[:, ranks[part]]) / 2
        right = early * below[1] + late * (up_to_rank[0, -1] - below[0])
        yield Pairs(right * ~np.isnan(own.risk), early * totals[1] + late * totals[0])


class Concordance(NamedTuple):
    value: float
    pairs: float
    influence: Array
    """Of each subject on the value."""
    misplaced: Array
    """The share of each subject's pairs that are in the wrong order."""


def concordance(subjects: Subjects, found: Iterable[Pairs]) -> Concordance:
    """Every pair stands twice among the sums, once for each of its subjects.

    The value is exact. What is kept of each subject only bears on ranges, so single precision will do for it.
    """
    right, known = (np.empty(len(subjects.time), np.float32) for _ in Pairs._fields)
    everyone, totals = float(subjects.weight.sum()), np.zeros(2)
    for part, own in zip(subjects.stretches, found, strict=True):
        right[part], known[part] = own.right / everyone, own.known / everyone
        totals += np.array(own) @ subjects.weight[part]
    value = min(float(ratio(*totals)), 1.0)
    scale = 2 * everyone**2 / totals[1] if totals[1] > 0 else 0.0
    for part in subjects.stretches:
        misplaced = np.nan_to_num(1 - ratio(right[part], known[part]))
        right[part], known[part] = np.nan_to_num(right[part] - value * known[part].astype(float)) * scale, misplaced
    return Concordance(round(value, 12), totals[1] / 2, right, known)
