"""Predicted numbers."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Self

import numpy as np

from reportgen.core.analysis.repairs import Repairable, Sample, Workshop
from reportgen.core.analysis.suspects import HasSuspects, Suspicion
from reportgen.core.data.arrays import Array, Sums
from reportgen.core.data.cases import Cases, Output
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import Settings
from reportgen.core.data.timeline import Bounds, Forecasting
from reportgen.core.metrics.costs import Impact, Item, saving
from reportgen.core.metrics.metric import Metric
from reportgen.core.metrics.symptoms import Symptom
from reportgen.core.stats.tally import Buckets, Tally
from reportgen.core.stats.zeros import has_many_zeros
from reportgen.core.task import Plan, Profile, Setup
from reportgen.core.task_protocols import (
    Edges,
    FirstPass,
    HasLevels,
    ListsMistakes,
    LooksAhead,
    Mistakes,
    Priced,
    Variable,
)
from reportgen.tasks.regression import deviance, repairs, suspects
from reportgen.tasks.regression.checks import CHECKS
from reportgen.tasks.regression.details import Predicted, RegressionDetails
from reportgen.tasks.regression.deviance import DEVIANCE_EXPLAINED
from reportgen.tasks.regression.forecasts import checks as forecast_checks
from reportgen.tasks.regression.forecasts import metrics as forecast_metrics
from reportgen.tasks.regression.forecasts.details import forecast
from reportgen.tasks.regression.forecasts.lagging import Steps
from reportgen.tasks.regression.forecasts.series import padded_sum
from reportgen.tasks.regression.forecasts.tally import (
    SeriesNotes,
    naive_errors,
    naive_sums,
    scaled_sums,
    scaled_weights,
)
from reportgen.tasks.regression.intervals import checks as interval_checks
from reportgen.tasks.regression.intervals import metrics as interval_metrics
from reportgen.tasks.regression.intervals.details import promises
from reportgen.tasks.regression.intervals.tally import BoundsPlan
from reportgen.tasks.regression.metrics import METRICS, mean_actual, variation
from reportgen.tasks.regression.patterns import ShapePlan, residuals
from reportgen.tasks.regression.residuals import Examples, Tolerance
from reportgen.tasks.regression.symptoms import symptoms

# The density of errors at their median is measured between these quantiles: near enough to be local, wide enough
# to hold many cases.
BELOW_MEDIAN, ABOVE_MEDIAN = 0.4, 0.6
# Those of R², RMSE, MAE, bias and cost.
MAIN_SUMS = ("error", "absolute", "squared", "shifted", "shifted_squared", "cost")


@frozen
class Extremes:
    """What lumping a distribution would blur."""

    largest_error: float
    lowest_truth: float
    highest_truth: float
    truth_sum: float

    def __add__(self, other: "Extremes") -> "Extremes":
        return Extremes(
            max(self.largest_error, other.largest_error),
            min(self.lowest_truth, other.lowest_truth),
            max(self.highest_truth, other.highest_truth),
            self.truth_sum + other.truth_sum,
        )


@frozen
class RegressionNotes:
    extremes: Extremes | None
    examples: Examples | None
    series: SeriesNotes | None = None
    scaled_weights: Array | None = None
    steps: Steps | None = None

    def __add__(self, other: "RegressionNotes") -> "RegressionNotes":
        weights = None
        if self.scaled_weights is not None and other.scaled_weights is not None:
            weights = padded_sum(self.scaled_weights, other.scaled_weights)
        return RegressionNotes(
            self.extremes and other.extremes and self.extremes + other.extremes,
            self.examples and other.examples and self.examples + other.examples,
            self.series and other.series and self.series + other.series,
            weights,
            self.steps and other.steps and self.steps + other.steps,
        )


@frozen
class RegressionPlan(Plan):
    error_per_share: float
    """How far the median error moves for each share of the cases that crosses it."""
    policy: float
    """The number that is cheapest to answer every time."""
    shape: ShapePlan | None
    bounds: BoundsPlan | None
    evening: Array | None
    """The factor that brings each series to one size."""
    scaled_weights: Array | None


def _predicted(output: Output) -> Array:
    assert output.pred is not None
    return output.pred


@frozen
class Regression(
    FirstPass[RegressionNotes, RegressionPlan],
    Priced,
    ListsMistakes,
    HasLevels,
    LooksAhead,
    Repairable,
    HasSuspects,
):
    bounds: Bounds | None = None
    forecasting: Forecasting | None = None
    easily_unexplained: float = 1.0
    """The share of the truth's variation that is left without any model. Series can differ so much that it is tiny."""
    power: float = deviance.POISSON
    """Of its deviance."""
    is_sparse: bool = False
    """Whether many of the truths are zero."""

    name = "regression"
    declared = (*METRICS, DEVIANCE_EXPLAINED, *forecast_metrics.METRICS, *interval_metrics.METRICS)
    checks = (*CHECKS, *forecast_checks.CHECKS, *interval_checks.CHECKS)
    gap_metrics = ("mae", "bias")
    decision_metric = "rmse"

    @classmethod
    def of(cls, setup: Setup) -> Self:
        return cls(bounds=setup.bounds, forecasting=setup.forecasting)

    @property
    def all_metrics(self) -> dict[str, Metric]:
        found = {key: metric for key, metric in super().all_metrics.items() if metric.needs != "bounds"}
        if self.forecasting:
            found = forecast_metrics.against_naive(found, self.forecasting)
            suspicious = 1 - (1 - found["r2"].suspicious_from) * self.easily_unexplained
            found["r2"] = replace(found["r2"], suspicious_from=suspicious)
        if self.bounds:
            rule = "naive_spread" if self._naive_is_baseline else "spread"
            found |= {metric.key: metric for metric in interval_metrics.metrics_of(self.bounds, rule)}
        return found

    @property
    def _naive_is_baseline(self) -> bool:
        return self.forecasting is not None and self.forecasting.naive_is_baseline

    @property
    def _leads_with_naive(self) -> bool:
        """Without a horizon, the naive forecast may know more than the model could."""
        return self.forecasting is not None and self.forecasting.has_naive and self.forecasting.knows_horizon

    @property
    def _yardstick(self) -> str:
        """Against the naive forecast."""
        return "relative_rmse" if self.is_sparse and "naive_squares" in self.offers() else "relative_mae"

    @property
    def _own_metrics(self) -> tuple[str, ...]:
        """The main ones of a forecast and of intervals, where it has them."""
        interval = interval_metrics.main_interval(self.bounds)
        of_naive = (self._yardstick,) if "naive" in self.offers() else ()
        return (*of_naive, interval_metrics.at("coverage", interval.level)) if interval else of_naive

    def size_metrics(self, primary: str) -> tuple[str, ...]:
        # RMSE's range stays wide on any number of cases when a few errors dominate; that is another finding.
        return ("mae",) if primary in ("cost", "rmse", "r2") else (primary,)

    @property
    def scorecard(self) -> tuple[str, ...]:
        of_points: tuple[str, ...] = ("r2", "rmse", "mae", "bias")
        if self.is_sparse and not self.forecasting:
            # MAE rewards predicting nothing, and R² is low for any model.
            of_points = (DEVIANCE_EXPLAINED.key, "rmse", "bias")
        elif self._leads_with_naive:
            of_points = (
                self._yardstick,
                "mase" if "past" in self.offers() and not self.is_sparse else "rmse",
                "mae",
                "bias",
            )
        elif self.forecasting:
            # R² flatters a forecast: any series that drifts is easy to follow.
            of_points = ("rmse", "mae", self._yardstick, "bias")
        return tuple(dict.fromkeys([*of_points, *self._own_metrics, "wis"]))

    @property
    def segment_metrics(self) -> tuple[str, ...]:
        if self._own_metrics:
            return ("mae", *self._own_metrics, "bias", "rmse", "wape")
        return ("mae", "rmse", "wape", "bias", *({DEVIANCE_EXPLAINED.key} & self.required_metrics))

    @property
    def part_metrics(self) -> tuple[str, ...]:
        return (*self.segment_metrics, "mase", "wis")

    @property
    def horizons(self) -> tuple[tuple[int, int], ...]:
        return self.forecasting.horizons if self.forecasting else ()

    @property
    def cost_kinds(self) -> dict[str, tuple[str, ...]]:
        return {"over": ("over",), "under": ("under",), "error": ("over", "under")}

    @property
    def cost_bounds(self) -> tuple[float, float]:
        return 0.0, np.inf

    def accepts(self, costs: Mapping[str, float]) -> bool:
        return min(costs.values()) >= 0 and max(costs.values()) > 0

    def offers(self) -> set[str]:
        offers = {"numbers", "error_ranks"}
        if self.costs:
            offers.add("costs")
        if DEVIANCE_EXPLAINED.key in self.required_metrics:
            offers.add("deviance")
        if self.bounds:
            offers.add("bounds")
        if self.forecasting and self.forecasting.has_naive:
            offers |= {"naive", "naive_squares"} if "relative_rmse" in self.required_metrics else {"naive"}
        if self.forecasting and self.forecasting.has_past:
            offers.add("past")
        return offers

    def metrics_to_require(self, cases: Cases, output: Output) -> set[str]:
        if has_many_zeros(cases.truth, cases.weight):
            return {DEVIANCE_EXPLAINED.key, "relative_rmse"}
        return {DEVIANCE_EXPLAINED.key} if cases.truth.min() == 0 and deviance.are_counts(cases.truth) else set()

    def primaries(self, tally: Tally) -> tuple[str, ...]:
        if self._leads_with_naive and tally.total["naive_absolute"]:
            return ("cost", self._yardstick, self.decision_metric)
        if self.is_sparse and self.wants("deviance") and np.isfinite(DEVIANCE_EXPLAINED.formula(tally.total)):
            return ("cost", DEVIANCE_EXPLAINED.key, self.decision_metric)
        return ("cost", self.decision_metric)

    def why_unjudgeable(self, tally: Tally) -> str | None:
        return None if variation(tally.total) else "constant_truth"

    def case_loss(self, cases: Cases, output: Output) -> Array:
        return np.asarray(np.abs(_predicted(output) - cases.truth))

    def variables(self, cases: Cases, output: Output) -> Iterator[Variable]:
        yield Variable("truth", cases.truth)
        if self.wants("error_ranks"):
            yield Variable("absolute", self.case_loss(cases, output))
        if self.detailed:
            yield Variable("predicted", _predicted(output))
            yield Variable("error", _predicted(output) - cases.truth)
        if self._naive_is_baseline and self._wants_plain_bounds:
            yield Variable("beyond_naive", -naive_errors(cases))

    @property
    def _wants_plain_bounds(self) -> bool:
        return any(metric.needs == "bounds" and metric.unit == "target" for metric in self.metrics.values())

    def notes(self, cases: Cases, output: Output) -> RegressionNotes:
        extremes = examples = None
        errors = self.case_loss(cases, output)
        if self.wants("error_ranks"):
            truth, largest = cases.truth, float(errors.max())
            extremes = Extremes(largest, float(truth.min()), float(truth.max()), float(truth @ cases.weights))
        if self.detailed:
            examples = Examples.of(cases, _predicted(output))
        series = None
        if self.detailed and self.forecasting:
            series = SeriesNotes.of(cases, output, self.forecasting, interval_metrics.main_interval(self.bounds))
        steps = Steps.of(cases.truth, _predicted(output), errors) if self.detailed and not self.forecasting else None
        return RegressionNotes(extremes, examples, series, scaled_weights(cases) if self.wants("past") else None, steps)

    def settled(self, profile: Profile[RegressionNotes]) -> Self:
        series, truth = profile.notes.series, profile.distributions["truth"]
        task = replace(self, is_sparse=has_many_zeros(truth.values, truth.combined))
        if self.wants("deviance"):
            task = replace(task, power=deviance.power_for(truth))
        if series is None or not series.plain_squared_error or len(truth.values) < 2:
            return task
        variance = float(np.cov(truth.values, aweights=truth.combined, bias=True))
        return replace(task, easily_unexplained=min(series.plain_squared_error / variance, 1))

    def plan(self, profile: Profile[RegressionNotes]) -> RegressionPlan:
        truth, extremes = profile.distributions["truth"], profile.notes.extremes
        median = float(truth.quantile(0.5))
        exact = {"median": median, "power": self.power}
        error_per_share = policy = 0.0
        if extremes:
            mean = extremes.truth_sum / profile.weight
            low, middle, high = profile.distributions["absolute"].quantile(np.array([BELOW_MEDIAN, 0.5, ABOVE_MEDIAN]))
            error_per_share = (high - low) / (ABOVE_MEDIAN - BELOW_MEDIAN)
            exact.update(
                median_ae=float(middle),
                median_deviation=truth.median_distance(median),
                max_error=extremes.largest_error,
                max_deviation=max(extremes.highest_truth - mean, mean - extremes.lowest_truth),
            )
        if self.costs:
            # The newsvendor's answer: the quantile at which one more unit saves as much as it costs.
            over, under = self.costs.get("over", 0.0), self.costs.get("under", 0.0)
            policy = float(truth.quantile(under / (over + under)))
        bounds = None
        if self.bounds and self.wants("bounds"):
            distances = profile.distributions.get("beyond_naive", truth)
            bounds = BoundsPlan.of(self.bounds, distances, frozenset(self.metrics), self.detailed)
        shape, series = ShapePlan.of(profile) if self.detailed else None, profile.notes.series
        evening = series.totals.evening if series else None
        return RegressionPlan(exact, error_per_share, policy, shape, bounds, evening, profile.notes.scaled_weights)

    def tally(self, cases: Cases, output: Output, plan: RegressionPlan, buckets: Buckets) -> Tally:
        truth = cases.truth
        error, shifted = _predicted(output) - truth, truth - plan.exact["median"]
        absolute, magnitude = np.abs(error), np.abs(truth)
        rows = {
            "error": error,
            "absolute": absolute,
            "squared": error * error,
            "magnitude": magnitude,
            "shifted": shifted,
            "shifted_squared": shifted * shifted,
            "deviation": np.abs(shifted),
        }
        if "mape" in self.metrics:
            rows["zero_truths"] = truth == 0
            divisor = np.where(rows["zero_truths"], np.inf, magnitude)
            rows["relative"] = absolute / divisor
            rows["relative_deviation"] = rows["deviation"] / divisor
        if self.wants("error_ranks"):
            # An error equal to the median counts as half below it.
            rows["below_median"] = (1 + np.sign(plan.exact["median_ae"] - absolute)) / 2
            rows["median_ae"] = -rows["below_median"] * plan.error_per_share
        if self.costs:
            rows["cost"] = self._cost(error)
            rows["cost_without_model"] = self._cost(plan.policy - truth)
        sums: Sums = {"n": buckets.sum()}
        for name, values in rows.items():
            sums[name] = (buckets if name in MAIN_SUMS else buckets.minor).sum(values)
        squares = {"n": cases.weights @ cases.weights} if buckets.sampled else None
        totals = plan.shape.totals(cases, _predicted(output), error) if plan.shape else {}
        if self.wants("deviance"):
            sums |= deviance.deviance_sums(truth, _predicted(output), self.power, buckets)
        if "naive" in self.offers():
            sums |= naive_sums(cases, absolute, plan.evening, buckets)
        if plan.scaled_weights is not None:
            sums |= scaled_sums(cases, absolute, plan.scaled_weights, buckets)
        tally = Tally(sums, totals, squares=squares)
        if plan.bounds and output.bounds is not None:
            distance = -naive_errors(cases) if self._naive_is_baseline else truth
            return tally + plan.bounds.tally(cases, output.bounds, distance, buckets)
        return tally

    def _cost(self, error: Array) -> Array:
        return np.where(error > 0, self.costs.get("over", 0.0), -self.costs.get("under", 0.0)) * error

    def mistakes(self, cases: Cases, output: Output, plan: RegressionPlan) -> Mistakes:
        said = _predicted(output)
        error = said - cases.truth
        wrong = np.flatnonzero(error)
        if len(wrong) < len(cases):
            said, error = said[wrong], error[wrong]
        return Mistakes(wrong, (error < 0).view(np.int8), np.abs(error), said, error=error)

    def details(
        self, profile: Profile[RegressionNotes], plan: RegressionPlan, tally: Tally, settings: Settings
    ) -> RegressionDetails:
        assert plan.shape is not None
        answers = profile.distributions["predicted"].values
        return RegressionDetails(
            only_answer=float(answers[0]) if len(answers) == 1 else None,
            residuals=residuals(profile, plan.shape, tally, profile.least_weight(settings)),
            impact=self._impact(plan, tally, settings) if self.costs else None,
            forecast=forecast(self.forecasting, profile.notes.series, tally, self._yardstick, settings)
            if self.forecasting and profile.notes.series
            else None,
            lagging=profile.notes.steps.lagging if profile.notes.steps else None,
            promises=promises(self.bounds, tally, settings.confidence) if self.bounds else None,
        )

    def _impact(self, plan: RegressionPlan, tally: Tally, settings: Settings) -> Impact:
        total = tally.total
        amounts = {"over": (total["absolute"] + total["error"]) / 2, "under": (total["absolute"] - total["error"]) / 2}
        items = tuple(
            Item(kind, price, float(amounts[kind]), float(price * amounts[kind] / total["n"]))
            for kind, price in self.costs.items()
        )
        return Impact(items, saving(tally, settings.confidence), plan.policy)

    def overlay(self, profile: Profile[RegressionNotes], settings: Settings) -> Tolerance:
        return Tolerance.of(profile.distributions["absolute"], profile.least_weight(settings))

    def symptoms(self, sample: Cases, is_named: bool) -> Iterator[Symptom]:
        return symptoms(sample, is_named, self.bounds, self.forecasting)

    def workshop(self, e: Predicted, sample: Sample) -> Workshop:
        return repairs.workshop(e, self._cost)

    def suspicions(self, e: Predicted, sample: Cases) -> Iterator[Suspicion]:
        return suspects.suspicions(e, sample)

    def levels(self, tally: Tally) -> tuple[float, float]:
        actual = mean_actual(tally.total)
        return actual, actual + float(tally.total["error"] / tally.total["n"])

    def error_bounds(self, profile: Profile[RegressionNotes], edges: Edges) -> dict[str, float]:
        above = np.searchsorted(edges["absolute"], profile.distributions["absolute"].quantile(0.5), side="right")
        return {"median_ae": float(np.ptp(edges["absolute"][max(above - 1, 0) : above + 1]))}
