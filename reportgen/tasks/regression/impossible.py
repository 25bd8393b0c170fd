"""Predictions beyond a limit that the truth plainly has."""

import numpy as np

from reportgen.core.data.frozen import frozen
from reportgen.core.stats.distribution import Distribution

# An extreme of the truth is a limit, as full marks are, if this share of the cases and this many lie on it.
ON_LIMIT, FEWEST_ON_LIMIT = 0.02, 10
# A prediction is well beyond a limit from this share of RMSE. Nearer, it only needs rounding.
WELL_BEYOND = 0.1


@frozen
class Impossible:
    is_ceiling: bool
    limit: float
    share: float
    """Of the cases, those predicted beyond it."""
    well_beyond: float


def impossible(truth: Distribution, predicted: Distribution, rows: int, rmse: float) -> Impossible | None:
    """At the limit that more predictions pass. A truth that is never negative has 0 for one."""
    shares, of_predicted = (table.combined / table.combined.sum() for table in (truth, predicted))
    is_limit = shares >= max(ON_LIMIT, FEWEST_ON_LIMIT / rows)
    floor = truth.values[0] if is_limit[0] else 0.0 if truth.values[0] >= 0 else -np.inf
    ceiling = truth.values[-1] if is_limit[-1] else np.inf
    found = [
        Impossible(
            is_ceiling, float(limit), float(of_predicted @ (by > 0)), float(of_predicted @ (by > WELL_BEYOND * rmse))
        )
        for is_ceiling, limit, by in (
            (False, floor, floor - predicted.values),
            (True, ceiling, predicted.values - ceiling),
        )
        if by.max() > 0
    ]
    return max(found, key=lambda each: each.share, default=None)
