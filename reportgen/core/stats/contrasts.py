"""The mean of a value in some cases, against its mean in others. The sums behind it add up across batches."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from scipy.special import stdtr

from reportgen.core.data.arrays import TINY, Array, Sums
from reportgen.core.data.frozen import frozen
from reportgen.core.stats.intervals import Range, critical, wilson


@frozen
class Coded:
    """A code from 0 to below `count` for each case."""

    codes: Array
    count: int


class Readings(NamedTuple):
    """Each array has a value for each case."""

    values: Array
    expected: tuple[Array | float, ...] = (1.0,)
    """What would explain a value. An excess counts only as far as it holds against each. A constant explains none."""
    counted: Array | None = None
    """The cases that count, if not all."""
    levels: Array | None = None
    """A further value whose mean is wanted."""
    strata: Coded | None = None
    """Such as classes. An excess then counts only as far as the rest would have less at the same mix of them."""

    @property
    def residuals(self) -> list[Array]:
        return [self.values - each if isinstance(each, np.ndarray) else self.values for each in self.expected]


def sums_by(readings: Readings, by: Coded, weight: Array | None, are_counts: bool, blocks: Mapping[str, Coded]) -> Sums:
    """With a last axis of codes. For each kind of block there are also sums by code and block."""
    rows = slice(None) if readings.counted is None else np.flatnonzero(readings.counted)
    codes, own = by.codes[rows], None if weight is None else weight[rows]
    mass = own if are_counts or own is None else own * own

    def total(values: Array | None, weights: Array | None, cells: Array = codes, count: int = by.count) -> Array:
        weighted = weights if values is None else values if weights is None else values * weights
        return np.bincount(cells, weighted, count).astype(float)

    values = readings.values[rows].astype(float, copy=False)
    residuals = [values, *(values - each[rows] for each in readings.expected if isinstance(each, np.ndarray))]
    sums = {"weight": total(None, own), "sum": np.array([total(each, own) for each in residuals])}
    sums["squares"] = np.array([total(each * each, mass) for each in residuals])
    sums |= {"cases": sums["weight"], "mass": sums["weight"], "by_mass": sums["sum"], "square": sums["squares"][0]}
    if mass is not own:
        sums |= {"cases": total(None, None), "mass": total(None, mass), "square": total(values * values, own)}
        sums["by_mass"] = np.array([total(each, mass) for each in residuals])
    sums["level"] = sums["weight"] * 0 if readings.levels is None else total(readings.levels[rows], own)
    sums["all"] = np.array([sums["weight"], sums["sum"][0]])
    if readings.counted is not None:
        sums["all"] = np.array([total(each, weight, by.codes) for each in (None, readings.values)])
    for name, block in {**blocks, **({"strata": readings.strata} if readings.strata else {})}.items():
        cells, count = codes * block.count + block.codes[rows], by.count * block.count
        found = np.array([total(each, own, cells, count) for each in (None, *residuals)])
        sums[name] = found.reshape(-1, by.count, block.count).swapaxes(1, 2)
    return sums


class Spread(NamedTuple):
    variances: Array
    """Of the mean of the values, and of each residual."""
    units: float
    """The effective number of cases or blocks (Kish 1965, Survey Sampling)."""


def _spread(squares: Array, weight: float, mass: float) -> Spread:
    units = weight * weight / mass if mass else 0.0
    return Spread(np.maximum(squares, 0) / max(weight * weight - mass, TINY) * (units > 1), units)


def spread_of_blocks(sums: Array) -> Spread:
    """From the weight of each block, and below that its sums."""
    weights, weight = sums[0], float(sums[0].sum())
    strays = sums[1:] - np.outer(sums[1:].sum(axis=1) / max(weight, TINY), weights)
    return _spread((strays * strays).sum(axis=1), weight, float(weights @ weights))


@frozen
class Side:
    cases: float
    weight: float
    mean: float
    expected: tuple[float, ...]
    rms: float
    level: float
    share: float
    """Of its cases, those that count."""
    uncounted: float
    """The mean among the others."""
    spread: Spread
    strata: Array | None
    """The weight of each, and below that its sum."""

    @classmethod
    def of(cls, sums: Sums, codes: Array, constants: tuple[float | None, ...]) -> "Side":
        """`constants` has None for each expectation that is an array."""
        s = {name: each @ codes for name, each in sums.items() if each.ndim < 3}
        weight = max(float(s["weight"]), TINY)
        means = s["sum"] / weight
        squares = s["squares"] - 2 * means * s["by_mass"] + means * means * s["mass"]
        of_arrays = iter(means[0] - means[1:])
        others = float(s["all"][0] - s["weight"])
        return cls(
            cases=float(s["cases"]),
            weight=float(s["weight"]),
            mean=float(means[0]),
            expected=tuple(float(next(of_arrays)) if each is None else each for each in constants),
            rms=math.sqrt(s["square"] / weight),
            level=float(s["level"] / weight),
            share=weight / max(float(s["all"][0]), TINY),
            uncounted=float(s["all"][1] - s["sum"][0]) / others if others > 0 else math.nan,
            spread=_spread(squares, float(s["weight"]), float(s["mass"])),
            strata=sums["strata"][:2] @ codes if "strata" in sums else None,
        )

    def likely(self, spread: Spread, confidence: float, is_share: bool) -> Range | None:
        """The range of its mean, by this spread or its own, whichever is wider."""
        units, variance = min(spread.units, self.spread.units), max(spread.variances[0], self.spread.variances[0])
        if units < 2:
            return None
        t = critical(confidence, units - 1)
        if not is_share:
            return Range(self.mean - t * math.sqrt(variance), self.mean + t * math.sqrt(variance))
        share = min(max(self.mean, 0), 1)
        return wilson(share, share * (1 - share) / variance if variance and 0 < share < 1 else units, t)


@frozen
class Contrast:
    here: Side
    rest: Side
    sign: float = 1.0
    """-1 where it is a shortfall that is in question."""
    excused: float = 0.0
    """The part of the gap that a sound model would show too."""

    @property
    def share(self) -> float:
        """Of the cases that count, those that are here."""
        return self.here.weight / (self.here.weight + self.rest.weight)

    @property
    def gaps(self) -> Array:
        """For each expectation, by how much more the cases here exceed it than the rest do."""
        here, rest = (side.mean - np.array(side.expected) for side in (self.here, self.rest))
        is_constant = np.equal(self.here.expected, self.rest.expected)
        return self.sign * np.where(is_constant, self.here.mean - self.rest.mean, here - rest) - self.excused

    @property
    def _at_the_same_mix(self) -> tuple[float, float]:
        """The mean here, and the rest's by direct standardisation, in the strata that both have."""
        if self.here.strata is None or self.rest.strata is None:
            return math.inf, 1.0
        shared = (self.here.strata[0] > 0) & (self.rest.strata[0] > 0)
        (weights, sums), (other_weights, other_sums) = self.here.strata[:, shared], self.rest.strata[:, shared]
        total = max(weights.sum(), TINY)
        return float(sums.sum() / total), float(weights @ (other_sums / other_weights) / total)

    @property
    def excess(self) -> float:
        here, rest = self._at_the_same_mix
        return min(float(self.gaps.min()), here - rest)

    @property
    def times(self) -> float:
        """As `excess`, but a ratio."""
        here, rest = self._at_the_same_mix
        tops = np.append(self.here.mean * np.array(self.rest.expected), here)
        bottoms = np.append(self.rest.mean * np.array(self.here.expected), rest)
        return min(
            top / bottom if bottom > 0 else math.inf if top > 0 else 0.0
            for top, bottom in zip(tops.tolist(), bottoms.tolist(), strict=True)
        )


def chance_of(gaps: Array, here: Spread, rest: Spread, degrees: float) -> float:
    """That luck gives as much as the least clear of the gaps: Welch's test, one-sided."""
    if degrees < 1:
        return 1.0
    # A small group's own spread is often too low by luck; the rest's, scaled to its size, is a floor.
    variances = np.maximum(here.variances, rest.variances * rest.units / max(here.units, 1)) + rest.variances
    with np.errstate(over="ignore"):
        return float(stdtr(degrees, -(gaps / np.sqrt(np.maximum(variances, TINY))).min()))
