"""Metrics that set a forecast against the naive one.

Hyndman and Koehler (2006), "Another look at measures of forecast accuracy", International Journal of Forecasting 22.
"""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from reportgen.core.data.arrays import Sums, ratio
from reportgen.core.data.frozen import frozen
from reportgen.core.data.timeline import Forecasting
from reportgen.core.metrics.differences import FEWEST_UNVARYING
from reportgen.core.metrics.metric import Baseline, Metric, loss
from reportgen.core.stats.intervals import WIDEST_LOG_RANGE, Evidence, Formula, Loss, Method, Range, critical

NAIVE_RULES = ("naive", "seasonal_naive", "series_mean")


@frozen
class LogRatio(Method):
    """Student's interval of the logarithm, for one sum of errors over another."""

    def range(self, evidence: Evidence) -> Range | None:
        value, spread = evidence.value, evidence.spread
        # Cases without a naive forecast say nothing about the ratio.
        buckets = int(np.count_nonzero(evidence.tally.buckets["with_naive"]))
        if buckets < (2 if evidence.tally.clustered and spread.variance else FEWEST_UNVARYING):
            return None
        if not (value and spread.variance):
            return Range(value, value)
        z = critical(evidence.confidence, min(buckets - 1, spread.freedom))
        log_half = min(z * math.sqrt(spread.variance) / value, WIDEST_LOG_RANGE)
        return Range(value * math.exp(-log_half), value * math.exp(log_half), spread.heavy_tailed)


def _over(top: str, bottom: str) -> Formula:
    return lambda s: ratio(s[top], s[bottom])


def _scaled_naive(s: Sums) -> Any:
    """Only if it covers the same cases as the model's MASE."""
    return np.where(s["scaled_without_naive"] > 0, np.nan, ratio(s["scaled_naive"], s["scaled_series"]))


_RELATIVE = _over("absolute_with_naive", "naive_absolute")
RELATIVE_MAE = loss(
    "relative_mae", _RELATIVE, LogRatio(), Baseline("naive", 1.0), "naive", undefined="no_naive_error", is_relative=True
)
_OF_SQUARES = _over("squared_with_naive", "naive_squared")
# Among many zeros, a forecast of nothing has the lowest MAE (Kolassa 2016, International Journal of Forecasting 32).
RELATIVE_RMSE = replace(
    RELATIVE_MAE, key="relative_rmse", formula=lambda s: np.sqrt(np.maximum(_OF_SQUARES(s), 0)), needs="naive_squares"
)
_SCALED = _over("scaled", "scaled_series")
MASE = loss("mase", _SCALED, Loss(), Baseline("naive", _scaled_naive), "past", undefined="no_scale")
METRICS = (RELATIVE_MAE, RELATIVE_RMSE, MASE)
# Relative MAE with every series brought to one size. It is no metric of the report's, and only a check reads it.
SERIES_ALIKE = replace(RELATIVE_MAE, formula=_over("evened", "evened_naive"))

# What the naive forecast scores, if every case has one.
_OF_NAIVE: dict[str, Formula] = {
    "mae": _over("naive_absolute", "n"),
    "rmse": lambda s: np.sqrt(np.maximum(ratio(s["naive_squared"], s["n"]), 0)),
    "wape": _over("naive_absolute", "magnitude"),
}


def naive_rule(forecasting: Forecasting) -> str:
    if forecasting.repeats_mean:
        return "series_mean"
    return "naive" if forecasting.season == 1 else "seasonal_naive"


def against_naive(metrics: dict[str, Metric], forecasting: Forecasting) -> dict[str, Metric]:
    """With the naive forecast as the baseline, wherever it can be."""
    formulas = {metric.key: metric.baseline.formula for metric in METRICS if metric.baseline}
    if forecasting.naive_is_baseline:
        formulas |= _OF_NAIVE
    rule = naive_rule(forecasting)
    return metrics | {key: replace(metrics[key], baseline=Baseline(rule, of)) for key, of in formulas.items()}
