"""The sums behind the metrics of intervals and quantiles. A case counts wherever its bounds are not missing."""

from collections.abc import Collection, Mapping

import numpy as np

from reportgen.core.data.arrays import Array, Sums
from reportgen.core.data.cases import Cases
from reportgen.core.data.frozen import frozen
from reportgen.core.data.timeline import Bounds, Interval, Quantile
from reportgen.core.stats.distribution import Distribution
from reportgen.core.stats.tally import Buckets, Tally
from reportgen.tasks.regression.intervals.metrics import at, main_interval


def _ends(level: float) -> tuple[float, float]:
    return (1 - level) / 2, (1 + level) / 2


def _interval_score(truth: Array, low: Array | float, high: Array | float, level: float) -> Array:
    outside = np.maximum(low - truth, 0) + np.maximum(truth - high, 0)
    return np.asarray(high - low + outside * (2 / (1 - level)))


def _pinball(truth: Array, quantile: Array | float, level: float) -> Array:
    miss = truth - quantile
    return np.asarray(np.maximum(level * miss, (level - 1) * miss))


def _where(is_given: Array, values: Array) -> Array:
    return values if is_given.all() else np.where(is_given, values, 0)


@frozen
class BoundsPlan:
    bounds: Bounds
    plain: Mapping[float, float]
    """By level, the quantiles that need no model: those of the truth's distance from a centre."""
    wanted: Collection[str]
    """The keys of the metrics."""
    detailed: bool

    @classmethod
    def of(cls, bounds: Bounds, distances: Distribution, wanted: Collection[str], detailed: bool) -> "BoundsPlan":
        levels = [end for interval in bounds.intervals if interval.level for end in _ends(interval.level)]
        levels += [quantile.level for quantile in bounds.quantiles]
        return cls(bounds, dict(zip(levels, distances.quantile(np.array(levels)), strict=True)), wanted, detailed)

    def tally(self, cases: Cases, values: Array, distance: Array, buckets: Buckets) -> Tally:
        """`distance` is each truth's from the centre."""
        sums: Sums = {}
        squares = {}
        for interval in self.bounds.intervals:
            if any(at(key, interval.level) in self.wanted for key in ("coverage", "width", "interval_score")):
                rows = self._of_interval(interval, cases.truth, values, distance)
                into = buckets if interval == main_interval(self.bounds) else buckets.minor
                sums |= {at(name, interval.level): into.sum(each) for name, each in rows.items()}
                if buckets.sampled:
                    squares[at("with_interval", interval.level)] = cases.weights**2 @ rows["with_interval"]
        if "pinball" in self.wanted or "wis" in self.wanted:
            sums |= {name: buckets.sum(each) for name, each in self._losses(cases.truth, values, distance).items()}
        return Tally(sums, self._counts(cases, values) if self.detailed else {}, squares=squares)

    def _of_interval(self, interval: Interval, truth: Array, values: Array, distance: Array) -> dict[str, Array]:
        low, high, level = values[:, interval.low], values[:, interval.high], interval.level
        width = high - low
        is_given = ~np.isnan(width)
        rows = {"with_interval": is_given, "inside": (low <= truth) & (truth <= high), "width": _where(is_given, width)}
        rows["without_interval"] = ~is_given
        if level is None or not {at("width", level), at("interval_score", level)} & set(self.wanted):
            return rows
        plain_low, plain_high = (self.plain[end] for end in _ends(level))
        rows["score"] = _where(is_given, _interval_score(truth, low, high, level))
        rows["plain_score"] = _where(is_given, _interval_score(distance, plain_low, plain_high, level))
        rows["plain_width"] = is_given * (plain_high - plain_low)
        if self.detailed:
            rows["well_inside"] = (low < truth) & (truth < high)
        return rows

    def _losses(self, truth: Array, values: Array, distance: Array) -> dict[str, Array]:
        """Each case's mean over the levels that it has."""
        levels, own, plain = np.zeros((3, len(truth)))
        for level, column in self.bounds.quantiles:
            is_given = ~np.isnan(values[:, column])
            levels += is_given
            own += _where(is_given, _pinball(truth, values[:, column], level))
            plain += _where(is_given, _pinball(distance, self.plain[level], level))
        divisor = np.maximum(levels, 1)
        rows = {"with_quantiles": levels > 0, "without_quantiles": levels < len(self.bounds.quantiles)}
        return rows | {"pinball": own / divisor, "plain_pinball": plain / divisor}

    def _counts(self, cases: Cases, values: Array) -> dict[str, Array]:
        """The weights that need no range."""
        truth = cases.truth

        def weight(marked: Array) -> float:
            return float(np.count_nonzero(marked) if cases.weight is None else cases.weight @ marked)

        any_crossed, of_intervals = np.zeros(len(cases), bool), []
        for interval in self.bounds.intervals:
            low, high = values[:, interval.low], values[:, interval.high]
            any_crossed |= low > high
            in_order = low <= high
            of_intervals.append(
                [weight(in_order & (truth < low)), weight(in_order & (truth > high)), weight(low > high)]
            )

        def of_quantile(quantile: Quantile) -> list[float]:
            said = values[:, quantile.column]
            return [weight(~np.isnan(said)), weight(truth <= said)]

        return {
            "missed": np.array(of_intervals),
            "any_crossed": np.array(weight(any_crossed)),
            "at_or_below": np.array([of_quantile(quantile) for quantile in self.bounds.quantiles]),
        }
