"""Likely ranges from jackknife replicates. docs/methods.md gives each method, and docs/validation.md its coverage."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, gammaincinv, logit, ndtri, stdtrit

from reportgen.core.data.arrays import ROUNDING, TINY, Array, Sums
from reportgen.core.data.frozen import frozen
from reportgen.core.stats.tally import Tally, cluster_degrees

Formula = Callable[[Sums], Any]

# With fewer degrees of freedom than this, a handful of cases decide the spread, and the next test set may hold worse.
FEW_DEGREES = 10
# How many events' worth of trust the textbook variance gets against the measured one.
PRIOR_EVENTS = 4
# A logistic fit needs this many cases of its rarer outcome before its spread means anything.
FEWEST_TO_FIT = 5
# With fewer cases in one class, the range of a mean average precision held the truth in only 84% of simulations.
FEWEST_TO_RANK = 10
# Replicates that differ by less than this share of the value differ only by rounding.
UNVARYING = 1e-14
# Nearer than this to 0 or 1, the logit is no longer worth taking.
LOGIT_LIMIT = 1e-9
# Heavy tails make a loss's variance itself unsure, so its critical value takes Satterthwaite's degrees of freedom.
# Simulation showed those to be too few by this factor, and gave the floor.
LOSS_DEGREES_FACTOR, FEWEST_LOSS_DEGREES = 2, 5
# The loss that a test set may have missed is this many times its largest. Simulation gave the factor.
UNSEEN_LOSS = 2
# A range of e to this power either way says all that a wider one would, and cannot overflow.
WIDEST_LOG_RANGE = 10
# An answer given at random is wrong at least about this often.
AT_RANDOM_AND_WRONG = 0.5


class Range(NamedTuple):
    low: float
    high: float
    optimistic: bool = False


@frozen
class Spread:
    """What jackknife replicates say of an estimate (Efron 1982, The Jackknife, the Bootstrap and Other Resampling
    Plans)."""

    variance: float
    step: float
    """How fast the variance grows with the value: the third cumulant over the second."""
    bias: float
    buckets: int
    degrees: float
    """The variance's degrees of freedom, which heavy tails reduce (Satterthwaite 1946, Biometrics Bulletin 2)."""
    cluster_degrees: float = math.inf
    largest: float = 0.0
    """The most that one bucket adds to the value."""

    @classmethod
    def of(cls, value: float, replicates: Array, cluster_degrees: float = math.inf) -> "Spread":
        replicates = replicates[np.isfinite(replicates)]
        count = len(replicates)
        influence = replicates.mean() - replicates if count > 1 else np.zeros(1)
        scale = float(np.abs(influence).max())
        if scale <= UNVARYING * abs(value) or math.isnan(value):
            return cls(0.0, 0.0, 0.0, count, max(count - 1, 1), cluster_degrees)
        squares = (influence / scale) ** 2
        second, third, fourth = squares.sum(), squares @ influence, squares @ squares
        degrees = 2 / max(fourth / second**2 - 1 / count, ROUNDING)
        return cls(
            variance=float(second * scale**2 * (count - 1) / count),
            step=float(third / second),
            bias=float((count - 1) * (replicates.mean() - value)),
            buckets=count,
            degrees=float(min(degrees, count - 1)),
            cluster_degrees=cluster_degrees,
            largest=float(influence.max()),
        )

    @property
    def freedom(self) -> float:
        """The degrees of freedom for Student's t."""
        return min(self.buckets - 1, self.cluster_degrees)

    @property
    def heavy_tailed(self) -> bool:
        return self.degrees < FEW_DEGREES


def spread_of(formula: Formula, tally: Tally) -> Spread:
    return Spread.of(float(formula(tally.total)), formula(tally.left_out), tally.degrees)


@frozen
class Evidence:
    """A value with all that an interval method may need to know about it."""

    value: float
    formula: Formula
    tally: Tally
    confidence: float

    @property
    def spread(self) -> Spread:
        return Spread.of(self.value, self.formula(self.tally.left_out), self.tally.degrees)


def critical(confidence: float, degrees: float = math.inf) -> float:
    """The standard errors on each side of a range: Student's t, or without degrees of freedom the normal z."""
    tail = (1 + confidence) / 2
    if math.isinf(degrees):
        return float(ndtri(tail))
    return float(stdtrit(max(degrees, 1), tail))


def bonferroni(confidence: float, comparison_count: int) -> float:
    """The level for each of several ranges, at which they give no more false alarms together than one would.

    Bonferroni's correction: Dunn (1961), "Multiple comparisons among means", JASA 56.
    """
    return confidence if comparison_count == 1 else 1 - (1 - confidence) / comparison_count


def wilson(share: float, size: float, z: float) -> Range:
    """Wilson (1927), "Probable inference, the law of succession, and statistical inference", JASA 22."""
    pull = z * z / size
    centre = (share + pull / 2) / (1 + pull)
    half = math.sqrt(pull * max(share * (1 - share), 0) + pull * pull / 4) / (1 + pull)
    low = centre - half if share > 0 else 0.0
    high = centre + half if share < 1 else 1.0
    return Range(low, high)


def effective_size(share: float, variance: float, nominal: float, spread: Spread, tally: Tally) -> float:
    """The number of independent cases that would give a share this variance.

    Korn and Graubard (1998), Survey Methodology 24.
    Few events say little about their own variance, so the measured design effect is drawn towards one.
    """
    binomial = share * (1 - share)
    if binomial <= ROUNDING:
        return min(nominal, max(spread.buckets, 1)) if tally.clustered else nominal
    events = nominal * min(share, 1 - share)
    design_effect = variance * nominal / binomial
    if design_effect < 1:
        design_effect = (events * design_effect + PRIOR_EVENTS) / (events + PRIOR_EVENTS)
    return nominal / design_effect


class Method:
    """A way to find a metric's range. The default is Student's interval, for values that may fall either way."""

    def range(self, evidence: Evidence) -> Range | None:
        spread = evidence.spread
        if not spread.variance:
            return None
        half = critical(evidence.confidence, spread.freedom) * math.sqrt(spread.variance)
        return Range(evidence.value - half, evidence.value + half, spread.heavy_tailed)

    def step(self, tally: Tally) -> float:
        """How far one more mistake would move the metric, where it moves in whole steps."""
        return 0.0

    def reach(self, value: float, changed: float, total: Sums) -> Range:
        """Where the value could go if cases of this weight got any other answers."""
        return Range(-math.inf, math.inf)


def _critical_for(evidence: Evidence, spread: Spread) -> float:
    """A share's variance is all but known from its value, unless it was measured on a few clusters."""
    if evidence.tally.clustered:
        return critical(evidence.confidence, spread.freedom)
    return critical(evidence.confidence)


@frozen
class Share(Method):
    """Wilson's interval on the effective number of cases, for anything that behaves like a share."""

    size: Formula
    plain: bool = False
    """A count over `size`, whose variance for independent cases is known."""
    to_share: Callable[[Any], Any] = np.asarray
    from_share: Callable[[float], float] = float
    debias: bool = False
    """Whether to centre the range on the jackknife's bias-corrected value."""

    def range(self, evidence: Evidence) -> Range | None:
        share = float(self.to_share(evidence.value))
        size = evidence.tally.effective(self.size)
        if not size > 0:
            return None
        if self.plain and evidence.tally.independent:
            low, high, _ = wilson(share, size, critical(evidence.confidence))
            return Range(self.from_share(low), self.from_share(high))
        spread = Spread.of(share, self.to_share(evidence.formula(evidence.tally.left_out)), evidence.tally.degrees)
        if self.plain:
            # A cluster without a positive case says nothing about recall.
            sizes = self.size(evidence.tally.buckets)
            spread = replace(spread, buckets=int(np.count_nonzero(sizes)), cluster_degrees=cluster_degrees(sizes))
        size = effective_size(share, spread.variance, size, spread, evidence.tally)
        centre = min(max(share - spread.bias, 0), 1) if self.debias else share
        low, high, _ = wilson(centre, size, _critical_for(evidence, spread))
        mostly_bias = self.debias and spread.bias**2 > spread.variance > 0
        return Range(self.from_share(min(low, share)), self.from_share(max(high, share)), mostly_bias)

    def step(self, tally: Tally) -> float:
        return (self.from_share(1.0) - self.from_share(0.0)) / tally.effective(self.size)

    def reach(self, value: float, changed: float, total: Sums) -> Range:
        untouched = float(self.size(total)) - changed
        if not (self.plain and untouched > 0):
            return super().reach(value, changed, total)
        share, most = float(self.to_share(value)), changed / untouched
        return Range(self.from_share(max(share - most, 0)), self.from_share(min(share + most, 1)))


@frozen
class Rank(Method):
    """The outer limits of Wilson's and the logit interval: a few badly ranked cases give these a long tail."""

    size: Callable[[Sums, float], Any]
    """The number of cases whose plain share would vary as the metric does, at this value."""
    sparse: Formula = lambda sums: False
    """Whether there are too few cases to trust the range."""
    rarest: Formula | None = None
    """The weight of the rarest class, for a metric that a handful of cases bias beyond what any range allows for."""

    def range(self, evidence: Evidence) -> Range | None:
        value, spread, tally = evidence.value, evidence.spread, evidence.tally
        nominal = tally.effective(lambda sums: self.size(sums, value))
        if not nominal > 0 or (self.rarest and tally.effective(self.rarest) < FEWEST_TO_RANK):
            return None
        size = effective_size(value, spread.variance, nominal, spread, tally)
        z = _critical_for(evidence, spread)
        low, high, _ = wilson(value, size, z)
        if LOGIT_LIMIT < value < 1 - LOGIT_LIMIT:
            half = z * math.sqrt(spread.variance) / (value * (1 - value))
            low = min(low, expit(logit(value) - half))
            high = max(high, expit(logit(value) + half))
        return Range(float(low), float(high), bool(self.sparse(tally.total)))


@frozen
class Agreement(Method):
    """For a coefficient from -1 to 1, on the scale of Fisher (1921), Metron 1."""

    by_chance: Formula
    """The disagreement that chance would give, in units of the least mistake."""

    def range(self, evidence: Evidence) -> Range | None:
        value, spread = evidence.value, evidence.spread
        if value == 1:
            # The share of cases that it may be answering at random, though none was seen to be wrong.
            size = effective_size(1, 0, evidence.tally.effective(lambda sums: sums["n"]), spread, evidence.tally)
            return wilson(1, size * AT_RANDOM_AND_WRONG, critical(evidence.confidence))
        if not spread.variance or value == -1:
            return None
        half = critical(evidence.confidence, spread.freedom) * math.sqrt(spread.variance) / (1 - value**2)
        return Range(math.tanh(math.atanh(value) - half), math.tanh(math.atanh(value) + half))

    def step(self, tally: Tally) -> float:
        return 1 / float(self.by_chance(tally.total))


def _score_range(value: float, variance: float, step: float, z: float) -> tuple[float, float]:
    """The values from which `value` lies z standard errors, when the variance grows by `step` per unit.

    This inverts a score test, as Wilson's interval does for a share.
    """
    shift = z * z * step / 2
    half = math.sqrt(z * z * variance + shift * shift)
    return value + shift - half, value + shift + half


def _with_unseen_loss(loss: float, spread: Spread, confidence: float) -> float:
    """The high end, had there been one more loss, and a larger one than any that was seen.

    After the gamma interval of Fay and Feuer (1997), Statistics in Medicine 16.
    """
    if spread.cluster_degrees < FEW_DEGREES:
        # Student's t already allows for how little a few clusters show.
        return loss
    unseen = UNSEEN_LOSS * spread.largest
    mean, variance = loss + unseen, spread.variance + unseen**2
    scale = variance / mean
    return float(gammaincinv(mean / scale, (1 + confidence) / 2) * scale)


@frozen
class Loss(Method):
    """For a mean of losses that are never negative: on the log scale, and leaning the way the losses are skewed."""

    to_loss: Callable[[Any], Any] = np.asarray
    from_loss: Callable[[float], float] = float
    has_long_tail: bool = False
    """As squares have. A test set that lacks their largest has both too low a mean and too narrow a spread."""

    def range(self, evidence: Evidence) -> Range | None:
        loss = float(self.to_loss(evidence.value))
        spread = Spread.of(loss, self.to_loss(evidence.formula(evidence.tally.left_out)), evidence.tally.degrees)
        if not (spread.variance and loss > 0):
            return None
        degrees = max(LOSS_DEGREES_FACTOR * spread.degrees, FEWEST_LOSS_DEGREES)
        z = critical(evidence.confidence, min(spread.freedom, degrees))
        log_half = min(z * math.sqrt(spread.variance) / loss, WIDEST_LOG_RANGE)
        _, skewed_high = _score_range(loss, spread.variance, spread.step, z)
        low = loss * math.exp(-log_half)
        high = max(skewed_high, loss * math.exp(log_half))
        if self.has_long_tail:
            high = max(high, _with_unseen_loss(loss, spread, evidence.confidence))
        ends = self.from_loss(low), self.from_loss(high)
        return Range(min(ends), max(ends), spread.heavy_tailed)


@frozen
class Money(Method):
    """For a mean cost, where one more of the dearest mistake may matter more than any that was seen."""

    dearest: Formula
    """The most that one case can add to the cost, or 0 if nothing limits it."""

    def range(self, evidence: Evidence) -> Range | None:
        spread, step = evidence.spread, self.step(evidence.tally)
        if not (spread.variance or step):
            return None
        z = critical(evidence.confidence, spread.freedom)
        low, high = _score_range(evidence.value, spread.variance, spread.step, z)
        dearest_seldom_seen = step**2 * PRIOR_EVENTS > spread.variance
        if dearest_seldom_seen:
            high = max(high, _score_range(evidence.value, spread.variance, step, z)[1])
        if not spread.variance:
            low = evidence.value - z * z * step
        return Range(low, high, not step and spread.heavy_tailed)

    def step(self, tally: Tally) -> float:
        return float(self.dearest(tally.total) / tally.total["n"])


@frozen
class Median(Method):
    """The range of the share below the median, read back through the distribution (Woodruff 1952, JASA 47)."""

    variable: str
    """The name of the distribution whose median it is."""
    below: Formula
    """The weight of the cases below the median."""

    def range(self, evidence: Evidence) -> Range | None:
        tally = evidence.tally
        size = tally.effective(lambda sums: sums["n"])
        spread = Spread.of(0.5, self.below(tally.left_out) / np.maximum(tally.left_out["n"], TINY), tally.degrees)
        if spread.variance and not tally.independent:
            size = min(size, 0.25 / spread.variance)
        continuity = 0.25 / size
        half = min(_critical_for(evidence, spread) * math.sqrt(0.25 / size) + continuity, 0.5)
        low, high = tally.distributions[self.variable].quantile(np.array([0.5 - half, 0.5 + half]))
        return Range(float(low), float(high)) if low < high else None


@frozen
class Fitted(Method):
    """For a coefficient of a logistic fit, whose spread a handful of events cannot show."""

    events: Formula
    """The weight of the rarer outcome."""

    def range(self, evidence: Evidence) -> Range | None:
        if evidence.tally.effective(self.events) >= FEWEST_TO_FIT:
            return super().range(evidence)
        return None


class NoRange(Method):
    def range(self, evidence: Evidence) -> Range | None:
        return None


def difference(
    value: float, replicates: Array, step: float, confidence: float, most: float = math.inf, degrees: float = math.inf
) -> Range | None:
    """The range of a paired difference. One step each way is added to what was seen, and it cannot pass `most`.

    The added steps are from Bonett and Price (2012), Journal of Educational and Behavioral Statistics 37. They also
    shrink the centre and use z. Any metric can come here, so this keeps the centre and uses t, and is a little wider.
    """
    spread = Spread.of(value, replicates, degrees)
    if spread.buckets < 2:
        return None
    half = critical(confidence, spread.freedom) * math.sqrt(spread.variance + 2 * step * step)
    low, high = max(value - half, -most), min(value + half, most)
    return Range(min(value, low), max(value, high))
