"""The signs by which a part of the cases can be told to be served badly. A task declares its own."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import Cases
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import MORE_ERRORS
from reportgen.core.stats.contrasts import Contrast, Readings
from reportgen.core.stats.distribution import bin_of

Kind = Literal["loss", "surprise", "lean", "trailing"]
"""A loss is only larger, as it is among any model's hard cases. The others are faults: the model's own probabilities or
intervals did not foresee the errors, it leans one way, or a simple rule does better there."""


@dataclass(frozen=True, eq=False)
class Symptom:
    measure: str
    """Names its sentence."""
    metric: str
    """What its figure is."""
    read: Callable[[Cases], Readings]
    """Of the first model. It is sent to other machines, so it must not hold on to any cases."""
    matters: Callable[[Contrast], bool]
    """Whether a difference is large enough to change a decision, if it is real."""
    kind: Kind = "loss"
    unit: str = "share"
    is_complement: bool = False
    """Whether its figure is one less the mean of its values."""
    least_fall: float | None = None
    """If given, the values only point to a slice. Its figure is the metric itself, which must be this much worse."""
    label: str | None = None
    """The class that it is about."""
    excuse: Callable[[Contrast], float] | None = None
    """Gives the part of a gap that a sound model would show too."""


def more_by(gap: float) -> Callable[[Contrast], bool]:
    """A quarter more than the rest, and this much more."""
    return lambda found: found.times >= MORE_ERRORS and found.excess >= gap and found.excess > 0


def means_by(codes: Array, values: Array, weights: Array, count: int) -> Array:
    """Each code also gets one average case, so that one without cases has a mean."""
    weight = weights.mean() if len(weights) else 1.0
    average = float(weights @ values / weights.sum()) if len(weights) else 0.0
    return (np.bincount(codes, weights * values, count) + weight * average) / (
        np.bincount(codes, weights, count) + weight
    )


@frozen
class Bands:
    """Ranges of a score that hold about as many cases each."""

    starts: Array

    @classmethod
    def of(cls, scores: Array, most: int) -> "Bands":
        shares = np.arange(1, max(most, 1)) / max(most, 1)
        return cls(np.unique(np.quantile(scores, shares, method="lower")) if len(scores) else shares[:0])

    @property
    def count(self) -> int:
        return len(self.starts) + 1

    def __call__(self, scores: Array) -> Array:
        return bin_of(np.append(-np.inf, self.starts), scores)
