"""How each interval and quantile kept its promise."""

from reportgen.core.data.frozen import frozen
from reportgen.core.data.timeline import Bounds
from reportgen.core.metrics.metric import Estimate
from reportgen.core.stats.intervals import bonferroni
from reportgen.core.stats.tally import Tally
from reportgen.tasks.regression.intervals.metrics import at, coverage, main_interval


@frozen
class IntervalResult:
    level: float | None
    cases: float
    """The weight of those that have this interval. Each is inside, below, above or crossed."""
    below: float
    above: float
    crossed: float
    missing: float
    """The weight of the cases that lack it."""
    inside: Estimate
    """The share inside. Its range allows for the number of levels."""
    well_inside: Estimate
    """The same, without the truths that lie on an end."""

    @property
    def key(self) -> str:
        return at("coverage", self.level)


@frozen
class QuantileResult:
    level: float
    at_or_below: float
    """The share of the truths."""


@frozen
class Promises:
    intervals: tuple[IntervalResult, ...]
    main: IntervalResult | None
    """The one on page one."""
    quantiles: tuple[QuantileResult, ...]
    crossed: float
    """The weight of the cases with any crossed interval."""


def promises(bounds: Bounds, tally: Tally, confidence: float) -> Promises:
    strict = bonferroni(confidence, max(sum(each.level is not None for each in bounds.intervals), 1))
    intervals = {}
    for interval, (below, above, crossed) in zip(bounds.intervals, tally.totals["missed"].tolist(), strict=True):
        level = interval.level
        inside = coverage(level).estimate(tally, strict)
        well_inside = inside if level is None else coverage(level, "well_inside").estimate(tally, strict)
        cases, missing = (float(tally.total[at(name, level)]) for name in ("with_interval", "without_interval"))
        intervals[interval] = IntervalResult(level, cases, below, above, crossed, missing, inside, well_inside)
    quantiles = [
        QuantileResult(quantile.level, at_or_below / cases)
        for quantile, (cases, at_or_below) in zip(bounds.quantiles, tally.totals["at_or_below"].tolist(), strict=True)
        if cases
    ]
    main = main_interval(bounds)
    crossed = float(tally.totals["any_crossed"])
    return Promises(tuple(intervals.values()), intervals[main] if main else None, tuple(quantiles), crossed)
