"""What is declared about a metric, and how an estimate follows from the declaration."""

import math
import re
from collections.abc import Callable
from dataclasses import replace
from operator import itemgetter
from typing import Any, Literal, NamedTuple

from reportgen.core.data.arrays import Sums, defined, ratio
from reportgen.core.data.frozen import frozen
from reportgen.core.stats.intervals import Evidence, Formula, Method, NoRange, Range, Share
from reportgen.core.stats.tally import Tally

# Most decisions would go the same way anywhere within five points of a share, or a tenth of an error.
USEFUL_MARGIN, USEFUL_RELATIVE_MARGIN = 0.05, 0.1
# A lead is slight below a tenth of the way from the baseline to perfect, or a twentieth off an error or a cost. The
# two agree for a regression: an R² of 0.1 cuts RMSE by 5%.
MATERIAL_GAIN, MATERIAL_CUT = 0.1, 0.05
# A slight lead counts as shown to be slight unless its range reaches this many times the least material one.
WELL_PAST_SLIGHT = 1.5


_LEVEL = re.compile(r"_(?:N|(\d{1,4}(?:_\d+)?))$", re.IGNORECASE)


def key_at(family: str, level: float) -> str:
    """Such as coverage_80 and coverage_97_5, of coverage_N."""
    return family.removesuffix("N") + f"{level * 100:.6g}".replace(".", "_")


def percent_in(key: str) -> float | None:
    """Such as 97.5, of coverage_97_5."""
    found = _LEVEL.search(key)
    return float(found[1].replace("_", ".")) if found and found[1] else None


def family_of(key: str) -> str:
    return _LEVEL.sub("_N", key)


@frozen
class Estimate:
    """A metric's value, its likely range, and what a rule without a model would score."""

    value: float | None
    low: float | None = None
    high: float | None = None
    baseline: float | None = None
    baseline_rule: str | None = None
    undefined: str | None = None
    """Why there is no value."""
    optimistic: bool = False
    """Whether the true range may be wider than this one."""
    possible: tuple[float, float] | None = None
    """Where answers are missing: the value lies between these, whatever they would have been."""

    @property
    def may_be_zero(self) -> bool:
        """By its range, if it has one."""
        return self.low is not None and self.high is not None and self.low <= 0 <= self.high

    @property
    def margin(self) -> float | None:
        """Half the width of the range."""
        return None if self.low is None or self.high is None else (self.high - self.low) / 2

    def stretched(self, factor: float, bounds: tuple[float, float]) -> "Estimate":
        """With the range that another level of confidence would roughly give."""
        if self.value is None or self.low is None or self.high is None or factor == 1:
            return self
        low, high = (self.value + (end - self.value) * factor for end in (self.low, self.high))
        lowest, highest = bounds
        return replace(self, low=min(max(low, lowest), self.value), high=max(min(high, highest), self.value))


def as_counted(s: Sums) -> Sums:
    """The `worst_case` of a metric for which no answer is worse than the mistake that stands in for a missing one."""
    return s


def unanswered(s: Sums) -> float:
    return float(s.get("unanswered", 0.0))


class Baseline(NamedTuple):
    rule: str
    formula: Formula | float


@frozen
class Metric:
    key: str
    formula: Formula
    method: Method
    baseline: Baseline | None
    needs: str
    """What the model's output must offer: see `Task.offers`."""
    undefined: str = ""
    better: Literal["higher", "lower", "nearer", "neither"] = "higher"
    ideal: float = 0.0
    """The value to be near, when nearer is better."""
    bounds: tuple[float, float] = (0.0, 1.0)
    unit: Literal["share", "number", "target", "money"] = "share"
    worst_case: Callable[[Sums], Sums] | None = None
    """Sums that give a value as bad as any that the missing answers could. None if there is no worst answer."""
    lacking: Formula = unanswered
    """The weight of the cases behind it that have no answer."""
    of_answers_only: bool = False
    """Whether it means nothing for a case without an answer, so that no mistake can stand in."""
    compares_classes: bool = False
    """Whether it says nothing of a group that holds only one class."""
    follows_base_rate: bool = False
    """Whether it moves with the share of positives, even while each class is served as before."""
    ignores_class_shares: bool = False
    """Whether weighting the classes leaves it as it is."""
    is_relative: bool = False
    """Whether it is measured against its baseline, and so means something else under another rule."""
    one_sided: bool = False
    """Whether flagging nearly every case, or nearly none, makes it perfect."""
    suspicious_from: float = math.inf
    """Real models hardly reach this value unless the answer leaked."""
    sized_by: str | None = None
    """Another metric that says better how large a lead on this one is."""
    narrow_enough: float | None = None
    """The margin at which its range is useful, if not the usual one."""
    material_from: float | None = None
    """The gain over the baseline at which it is more than slight, if not the usual one."""
    stands_alone: bool = False
    """Whether a verdict may rest on it with no baseline, by gates and rivals."""
    mirrors: str | None = None
    """The metric that this is one less. It says nothing new, so a page shows it only if a gate names it."""
    level: float | None = None
    """For one of a family such as coverage_80, the level of its interval."""

    @property
    def family(self) -> str:
        """The key of its words. Those of coverage_80 are under coverage_N."""
        return family_of(self.key)

    @property
    def sign(self) -> int:
        """Turns a difference into an improvement."""
        return 1 if self.better == "higher" else -1

    @property
    def span(self) -> float:
        """The most by which two values can differ."""
        return self.bounds[1] - self.bounds[0]

    @property
    def useful_margin(self) -> float:
        """Where lower is better, as a share of the value."""
        if self.narrow_enough:
            return self.narrow_enough
        return USEFUL_MARGIN if self.better == "higher" else USEFUL_RELATIVE_MARGIN

    @property
    def material_gain(self) -> float:
        if self.material_from:
            return self.material_from
        return MATERIAL_GAIN if self.better == "higher" else MATERIAL_CUT

    @property
    def has_range(self) -> bool:
        """Only a metric that is one case's value has none."""
        return not isinstance(self.method, NoRange)

    @property
    def depends_on_case_mix(self) -> bool:
        """Whether it may differ between two sets of cases, by their classes or prices, though the model does not."""
        return self.follows_base_rate or self.unit == "money"

    @property
    def can_be_primary(self) -> bool:
        has_yardstick = self.baseline is not None or self.stands_alone
        return self.better in ("higher", "lower") and has_yardstick and self.has_range and not self.mirrors

    def estimate(self, tally: Tally, confidence: float) -> Estimate:
        value = defined(self.formula(tally.total))
        if value is None:
            return Estimate(None, undefined=self.undefined)
        value = self._within_bounds(value)
        found = self._range(value, tally, confidence)
        baseline = self.baseline_value(tally)
        rule = self.baseline.rule if self.baseline and baseline is not None else None
        possible = self._possible(value, tally.total)
        if found is None:
            return Estimate(value, baseline=baseline, baseline_rule=rule, possible=possible)
        low, high = self._within_bounds(min(found.low, value)), self._within_bounds(max(found.high, value))
        return Estimate(value, low, high, baseline, rule, optimistic=found.optimistic, possible=possible)

    def _range(self, value: float, tally: Tally, confidence: float) -> Range | None:
        found = None if tally.one_cluster else self.method.range(Evidence(value, self.formula, tally, confidence))
        across = found and tally.by_period and self._range(value, tally.by_period, confidence)
        return (
            Range(min(found.low, across.low), max(found.high, across.high), found.optimistic)
            if found and across
            else found
        )

    def _possible(self, value: float, total: Sums) -> tuple[float, float] | None:
        """Bounds that assume nothing of what is missing (Manski 1989, Journal of Human Resources 24)."""
        lacking = float(self.lacking(total))
        if not lacking:
            return None
        low, high, _ = self.method.reach(value, lacking, total)
        worst = defined(self.formula(self.worst_case(total))) if self.worst_case else None
        if worst is not None:
            low, high = (min(worst, value), high) if self.better == "higher" else (low, max(worst, value))
        return self._within_bounds(low), self._within_bounds(high)

    def doubt(self, estimate: Estimate) -> float:
        """How much worse the value could be, had every case been answered."""
        if estimate.possible is None or estimate.value is None:
            return 0.0
        below, above = estimate.value - estimate.possible[0], estimate.possible[1] - estimate.value
        return {"higher": below, "lower": above}.get(self.better, max(below, above))

    def baseline_value(self, tally: Tally) -> float | None:
        if self.baseline is None:
            return None
        formula = self.baseline.formula
        return defined(formula(tally.total)) if callable(formula) else formula

    def _within_bounds(self, value: float) -> float:
        return min(max(value, self.bounds[0]), self.bounds[1])


NOT_NEGATIVE = (0.0, math.inf)
UNBOUNDED = (-math.inf, math.inf)


def loss(key: str, formula: Formula, method: Method, baseline: Baseline | None, needs: str, **traits: Any) -> Metric:
    """Lower is better, and 0 is perfect. `traits` are further fields of a `Metric`."""
    metric = Metric(key, formula, method, baseline, needs, better="lower", bounds=NOT_NEGATIVE, unit="number")
    return replace(metric, **traits)


def agreement(key: str, formula: Formula, method: Method, needs: str, **traits: Any) -> Metric:
    """From -1 to 1, with 0 for chance."""
    metric = Metric(key, formula, method, Baseline("chance", 0.0), needs, bounds=(-1, 1), unit="number")
    return replace(metric, compares_classes=True, **traits)


def bias(formula: Formula, needs: str) -> Metric:
    """A mean error with its sign, which is best at 0."""
    return Metric("bias", formula, Method(), None, needs, better="nearer", bounds=UNBOUNDED, unit="number")


# The share of the cases that got an answer. Every task has it.
ANSWERED = Metric(
    "answered",
    lambda s: 1 - ratio(s["unanswered"], s["n"]),
    Share(itemgetter("n"), plain=True),
    baseline=None,
    needs="cases",
    lacking=lambda s: 0,
)
