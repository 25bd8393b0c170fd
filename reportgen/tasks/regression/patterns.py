"""Gathers the shape of a regression's errors over the two passes."""

import math
from typing import Any

import numpy as np

from reportgen.core.data.arrays import ROUNDING, Array, from_top, ratio
from reportgen.core.data.cases import Cases
from reportgen.core.data.frozen import frozen
from reportgen.core.stats.distribution import Distribution, span_of
from reportgen.core.stats.tally import Tally
from reportgen.core.task import Profile
from reportgen.tasks.regression.clipping import LimitPlan
from reportgen.tasks.regression.impossible import impossible
from reportgen.tasks.regression.metrics import variation
from reportgen.tasks.regression.residuals import USUAL, Residuals, Span, Tolerance, at_most, cloud, grid_of

# The worst cases lie in this share of all, and are the fewest that hold NEARLY_ALL of its squared error.
WORST_SHARE, NEARLY_ALL = 0.01, 0.9
# Ten cases in each third, to compare their errors.
FEWEST_FOR_THIRDS = 30
# The histogram's bars, from so many rows up. An odd number puts the errors near zero in one bar.
BARS_FROM_ROWS = {0: 11, 100: 21, 1000: 41}


@frozen
class ShapePlan:
    against_actual: tuple[Span, Span]
    against_predicted: tuple[Span, Span]
    thirds: Array
    """The two predictions that cut the cases into thirds."""
    worst_from: float
    """The least error of the worst cases."""
    limits: LimitPlan

    @classmethod
    def of(cls, profile: Profile[Any]) -> "ShapePlan":
        tables = profile.distributions
        actual, predicted, error = (span_of(tables[name]) for name in ("truth", "predicted", "error"))
        both = (min(actual[0], predicted[0]), max(actual[1], predicted[1]))
        reach = max(abs(error[0]), abs(error[1]))
        return cls(
            against_actual=(both, both),
            against_predicted=(predicted, (-reach, reach)),
            thirds=tables["predicted"].quantile(np.array([1 / 3, 2 / 3])),
            worst_from=_worst_from(tables["absolute"]),
            limits=LimitPlan.of(tables["predicted"]),
        )

    def totals(self, cases: Cases, predicted: Array, error: Array) -> dict[str, Any]:
        """Sums that describe the errors and need no range."""
        weight, absolute = cases.weights, np.abs(error)
        low, high = self.thirds
        outer_thirds = (predicted <= low, predicted > high)
        worst, squares = absolute >= self.worst_from, weight * error**2
        return {
            "against_actual": grid_of(cases.truth, predicted, self.against_actual, cases.weight),
            "against_predicted": grid_of(predicted, error, self.against_predicted, cases.weight),
            "by_third": np.array(
                [
                    [weight @ third, (weight * absolute) @ third, (weight * cases.truth) @ third]
                    for third in outer_thirds
                ]
            ),
            "by_sign": np.array([weight @ (error > 0), weight @ (error < 0)]),
            "worst": np.array([weight @ worst, squares @ worst, squares @ ~worst]),
            "limits": self.limits.totals(cases, predicted),
        }


def _worst_from(absolute: Distribution) -> float:
    first = np.searchsorted(absolute.values[:-1], absolute.quantile(1 - WORST_SHARE), "right")
    errors = absolute.values[first:]
    squares = from_top(absolute.weights[0, first:] * errors**2)
    return float(errors[squares >= NEARLY_ALL * squares[0]][-1])


def _means_by_third(weights: Array, sums: Array, rows: int) -> tuple[float, float] | None:
    if rows < FEWEST_FOR_THIRDS or not weights.all():
        return None
    lowest, highest = sums / weights
    return float(lowest), float(highest)


def residuals(profile: Profile[Any], plan: ShapePlan, tally: Tally, least: float) -> Residuals:
    total, totals, examples = tally.total, tally.totals, profile.notes.examples
    tables = profile.distributions
    errors, absolute = tables["error"], tables["absolute"]
    weight = float(total["n"])

    by_prediction = None
    if examples.points is not None:
        actual, predicted, weights = examples.points
        by_prediction = np.array([predicted, predicted - actual, weights])

    low, high = plan.against_predicted[1]
    count = max(bars for rows, bars in BARS_FROM_ROWS.items() if profile.rows >= rows)
    edges = np.linspace(low, high, count + 1)
    bars = errors.binned(edges[:-1]).weights[0]
    bars[bars < least] = 0

    (within_half, within_most), _ = at_most(absolute, np.array([0.5, USUAL]))
    too_high, too_low = totals["by_sign"] / weight
    in_thirds, errors_in_thirds, truths_in_thirds = totals["by_third"].T
    worst_cases, worst_squares, rest_squares = totals["worst"]
    return Residuals(
        against_actual=cloud(totals["against_actual"], plan.against_actual, examples.points, least),
        against_predicted=cloud(totals["against_predicted"], plan.against_predicted, by_prediction, least),
        bar_edges=edges,
        bar_shares=bars / weight,
        bars_beyond=float(errors.weights[0] @ (np.abs(errors.values) > high)),
        tolerance=Tolerance.of(absolute, least),
        variation=float(variation(total)),
        within_half=float(within_half),
        within_most=float(within_most) if weight * (1 - USUAL + ROUNDING) >= least else None,
        too_high=float(too_high),
        too_low=float(too_low),
        spread_by_third=_means_by_third(in_thirds, errors_in_thirds, profile.rows),
        level_by_third=_means_by_third(in_thirds, truths_in_thirds, profile.rows),
        largest=examples.largest,
        limits=plan.limits.limits(totals["limits"], weight),
        impossible=impossible(tables["truth"], tables["predicted"], profile.rows, math.sqrt(total["squared"] / weight)),
        worst_from=plan.worst_from,
        worst_cases=float(worst_cases),
        worst_share=float(np.nan_to_num(ratio(worst_squares, total["squared"]))),
        rmse_of_rest=float(np.nan_to_num(np.sqrt(ratio(rest_squares, weight - worst_cases)))),
    )
