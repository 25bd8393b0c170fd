"""The calibration slope and intercept: logistic fits of the outcome on the model's log odds.

Cox (1958), "Two further applications of a model for binary regression", Biometrika 45.
"""

import numpy as np
from scipy.special import logit

from reportgen.core.data.arrays import EPSILON, Array
from reportgen.core.data.frozen import frozen
from reportgen.core.stats.distribution import Distribution

# A table longer than this is first fitted in coarse form; the whole one then needs only a step or two.
LONG_TABLE, COARSE_TABLE = 20_000, 2000
# Newton's method doubles its digits at each step, so the step after one this small leaves an error near 1e-10.
CONVERGED_STEP = 1e-5
# A fit that has not settled by then never will.
MOST_STEPS = 200
# Far from the answer a full step overshoots. So steps are capped; the cap shrinks at a reversal and otherwise grows.
FIRST_CAP, CAP_SHRINKS, CAP_GROWS = 2.0, 0.5, 1.2
# These keep a flat likelihood from dividing by zero.
RIDGE, LEAST_INFORMATION = 1e-14, 1e-30


def log_odds(probability: Array) -> Array:
    inside = np.clip(probability, EPSILON, 1 - EPSILON)
    return np.asarray(np.log(inside / (1 - inside)))


def _chance(odds: Array) -> Array:
    """Of log odds. SciPy's `expit` and `logit` take one value at a time, and several times as long as NumPy."""
    with np.errstate(over="ignore"):
        return np.asarray(1 / (1 + np.exp(-odds)))


@frozen
class Recalibration:
    """Two fits: with a free slope, and with the slope held at one."""

    line: Array
    """The intercept and slope of the free fit."""
    slope_direction: Array
    """The slope's row of the inverse information."""
    intercept: float
    intercept_information: float

    @classmethod
    def fit(cls, table: Distribution) -> "Recalibration":
        """From a table of log odds."""
        line, direction = np.full(2, np.nan), np.zeros(2)
        negative, positive = (table.values[side > 0] for side in table.weights)
        if not (len(negative) and len(positive)):
            return cls(line, direction, np.nan, np.inf)
        tables = [table]
        if len(table.values) > LONG_TABLE:
            tables.insert(0, table.coarse(COARSE_TABLE))

        shifted = np.array([0.0, 1.0])
        for part in tables:
            shifted, information = _newton(part, shifted, free=1)
        intercept_information = float(information[0, 0])

        # Where the scores separate the classes, the slope is infinite.
        classes_overlap = negative[-1] > positive[0] and positive[-1] > negative[0]
        if classes_overlap:
            line = np.array([float(logit(table.weights[1].sum() / table.weights.sum())), 0.0])
            for part in tables:
                line, information = _newton(part, line, free=2)
            direction = np.linalg.pinv(information)[1]
        return cls(line, direction, float(shifted[0]), intercept_information)

    @property
    def values(self) -> dict[str, float]:
        return {"calibration_slope": float(self.line[1]), "calibration_intercept": self.intercept}

    def influence(self, odds: Array, outcome: Array) -> dict[str, Array]:
        """Each case's pull on the two values. Their spread is the sandwich variance (White 1982, Econometrica 50)."""
        intercept, slope = np.nan_to_num(self.line)
        leverage = self.slope_direction[0] + self.slope_direction[1] * odds
        shifted_residual = outcome - _chance(np.nan_to_num(self.intercept) + odds)
        return {
            "calibration_slope": leverage * (outcome - _chance(intercept + slope * odds)),
            "calibration_intercept": shifted_residual / max(self.intercept_information, LEAST_INFORMATION),
        }


def _newton(table: Distribution, line: Array, free: int) -> tuple[Array, Array]:
    """Maximise the likelihood over the first `free` of intercept and slope. Also gives the information per case."""
    odds, weight, positive, total = table.values, table.combined, table.weights[1], table.weights.sum()
    cap, last_step = FIRST_CAP, np.zeros(2)
    for _ in range(MOST_STEPS):
        fitted = _chance(line[0] + line[1] * odds)
        residual = positive - weight * fitted
        curvature = weight * fitted * (1 - fitted)
        moment = curvature * odds
        information = np.array([[curvature.sum(), moment.sum()], [moment.sum(), moment @ odds]]) / total
        gradient = np.array([residual.sum(), residual @ odds]) / total
        step = np.zeros(2)
        step[:free] = np.linalg.solve(information[:free, :free] + RIDGE * np.eye(free), gradient[:free])
        size = np.abs(step).max()
        if size < CONVERGED_STEP:
            return line + step, information
        cap *= CAP_SHRINKS if step @ last_step < 0 else CAP_GROWS
        last_step = step * min(1.0, cap / size)
        line = line + last_step
    line = line.copy()
    line[:free] = np.nan
    return line, information
