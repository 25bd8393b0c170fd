"""Forecasts that were saved without their times. They show in predictions that move one row after the truth does."""

import math

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.frozen import frozen

# In standard errors, which chance passes about once in a thousand.
CLEAR = 3
FEWEST_STEPS = 30


@frozen
class Lagging:
    times_naive: float
    """The model's mean absolute error, as a multiple of that of repeating the truth of the step before."""


@frozen
class Steps:
    """Sums over the steps from row to row."""

    count: int
    together: Array
    """The prediction's rises times the truth's, as 1 or -1 less their mean: in that row, above it, and below it."""
    absolute: float
    naive_absolute: float

    @classmethod
    def of(cls, truth: Array, pred: Array, errors: Array) -> "Steps":
        """The errors are absolute."""
        if len(truth) <= FEWEST_STEPS:
            return cls(0, np.zeros(3), 0, 0)
        rose, said_so = truth[1:] > truth[:-1], pred[1:] > pred[:-1]
        pairs = ((said_so, rose), (said_so[1:], rose[:-1]), (said_so[:-1], rose[1:]))
        by_chance = np.count_nonzero(rose) * np.count_nonzero(said_so) / len(rose)
        together = 4 * (np.array([np.count_nonzero(ours & theirs) for ours, theirs in pairs]) - by_chance)
        return cls(len(rose), together, float(errors[1:].sum()), float(np.abs(np.diff(truth)).sum()))

    def __add__(self, other: "Steps") -> "Steps":
        return Steps(*(ours + theirs for ours, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def lagging(self) -> Lagging | None:
        """In either direction, as the latest row may come first. Other models move with the truth, or not at all."""
        at_once, *late = self.together
        is_late = max(late) > abs(at_once) + CLEAR * math.sqrt(self.count)
        return Lagging(self.absolute / self.naive_absolute) if is_late else None
