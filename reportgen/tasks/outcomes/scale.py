"""What kind of result a case has."""

from typing import Literal

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.frozen import frozen

Kind = Literal["pass", "score", "preference"]

# The usual ends of a judge's scale. The least that holds every score is taken, though only to size the ranges.
TOPS = (1.0, 5.0, 10.0, 100.0)
# A table of how the scores are spread has this many columns, unless each whole score has its own.
BANDS, MOST_STEPS = 5, 11
# Scores such as a cosine pass their ends by this much through rounding.
ROUNDING = 1e-6
# The columns of `Output.own`.
TRIES, PASSES, UNSCORED = range(3)


@frozen
class Scale:
    kind: Kind = "pass"
    is_lower_better: bool = False
    top: float | None = 1.0
    """None if the scores can be negative, or are very large."""
    seen: tuple[float, float] = (0.0, 1.0)
    """The least and the greatest result."""
    is_whole: bool = True
    tries: int = 1
    """The fewest that a case has, among those that have several."""
    ks: tuple[int, ...] = ()
    """The numbers of tries that the user asked about."""
    column: str = ""
    is_named: bool = False
    """Whether a column of another name holds something else, as among scores or several outcomes."""
    knows_chance: bool = False
    sides: tuple[str, ...] = ()
    """Of preferences: the model under review, and those that it met."""

    @classmethod
    def of(cls, kind: Kind, results: Array, is_lower_better: bool) -> "Scale":
        least, most = (float(results.min()), float(results.max())) if len(results) else (0.0, 1.0)
        top = next((top for top in TOPS if least >= -ROUNDING and most <= top + ROUNDING), None)
        return cls(kind, is_lower_better, top, (least, most), bool((results % 1 == 0).all()))

    @property
    def ends(self) -> tuple[float, float]:
        return (0.0, self.top) if self.top else self.seen

    @property
    def has_worst(self) -> bool:
        """Whether no result could be worse than `worst`."""
        return self.top == 1 if self.is_lower_better else self.seen[0] >= -ROUNDING

    @property
    def worst(self) -> float:
        """What stands in for a missing result."""
        return float(self.is_lower_better) if self.has_worst else self.seen[self.is_lower_better]

    @property
    def has_steps(self) -> bool:
        """Whether each whole score is a band of its own."""
        return self.is_whole and self.tries == 1 and self.seen[1] - self.seen[0] < MOST_STEPS

    @property
    def edges(self) -> Array:
        """Of the bands of scores."""
        if self.has_steps:
            return np.arange(self.seen[0] - 0.5, self.seen[1] + 1)
        least, most = self.ends
        return np.linspace(least, most, BANDS + 1)

    def bands(self, results: Array) -> tuple[Array, int]:
        """Each case's, and their number. Of passes and preferences they are the bad, the mixed and the good."""
        if self.kind == "pass":
            return (results > 0).astype(np.intp) + (results >= 1), 3
        if self.kind == "preference":
            return np.sign(results - 0.5).astype(np.intp) + 1, 3
        return np.searchsorted(self.edges[1:-1] - ROUNDING, results), len(self.edges) - 1
