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
    """Sums over the steps from row to row. Rises count 1 and falls -1, less their mean."""

    count: int
    together: Array
    """Of the prediction's step times the truth's in the same row, the row above and the row below."""
    absolute: float
    naive_absolute: float

    @classmethod
    def of(cls, truth: Array, pred: Array) -> "Steps":
        if len(truth) <= FEWEST_STEPS:
            return cls(0, np.zeros(3), 0, 0)
        changes = np.diff(truth)
        actual, said = (signs - signs.mean() for signs in (np.sign(changes), np.sign(np.diff(pred))))
        together = np.array([said @ actual, said[1:] @ actual[:-1], said[:-1] @ actual[1:]])
        return cls(len(changes), together, float(np.abs(pred - truth)[1:].sum()), float(np.abs(changes).sum()))

    def __add__(self, other: "Steps") -> "Steps":
        return Steps(*(ours + theirs for ours, theirs in zip(vars(self).values(), vars(other).values(), strict=True)))

    @property
    def lagging(self) -> Lagging | None:
        """In either direction, as the latest row may come first. Other models move with the truth, or not at all."""
        at_once, *late = self.together
        is_late = max(late) > abs(at_once) + CLEAR * math.sqrt(self.count)
        return Lagging(self.absolute / self.naive_absolute) if is_late else None
