"""Errors that the series share, in a test with too few cutoffs to show how they vary."""

import numpy as np

from reportgen.core.analysis.measure.time_blocks import few_values
from reportgen.core.data.arrays import Array, ratio
from reportgen.core.data.cases import add
from reportgen.core.data.frozen import frozen
from reportgen.core.data.timeline import Timeline


@frozen
class CommonShocks:
    cutoffs: int
    correlation: float
    """The mean correlation of two series' errors at one time."""
    design_effect: float
    """How many times further their sum strays, in squares, than that of independent errors would."""


@frozen
class ErrorsByCell:
    """For each time and cutoff, with each series on its own scale, so that a large one does not stand for all."""

    cells: dict[tuple[float, float], Array]
    """The errors' sum, their number and the sum of their squares."""

    @classmethod
    def of(cls, timeline: Timeline, error: Array) -> "ErrorsByCell | None":
        """None where the ranges can rest on blocks of cutoffs."""
        assert timeline.series is not None
        origin = timeline.time if timeline.cutoff is None else timeline.cutoff
        if few_values(origin) is None:
            return None
        known = ~np.isnan(origin + timeline.time)
        series, error = timeline.series[known], error[known]
        sizes = np.sqrt(ratio(np.bincount(series, error * error), np.bincount(series)))
        scaled = np.nan_to_num(ratio(error, sizes[series]))
        cells, codes = np.unique(origin[known] + 1j * timeline.time[known], return_inverse=True)
        sums = np.column_stack([np.bincount(codes, values) for values in (scaled, None, scaled * scaled)])
        return cls({(cell.real, cell.imag): own for cell, own in zip(cells.tolist(), sums, strict=True)})

    def __add__(self, other: "ErrorsByCell") -> "ErrorsByCell":
        return ErrorsByCell(add(self.cells, other.cells))

    def shocks(self) -> CommonShocks | None:
        cutoffs = few_values(np.array([origin for origin, _ in self.cells]))
        if not cutoffs:
            return None
        sums, counts, squares = np.array(list(self.cells.values())).T
        pairs, own, together = float(counts @ (counts - 1.0)), float(squares.sum()), float(sums @ sums)
        if not (pairs and own):
            return CommonShocks(len(cutoffs), 0.0, 1.0)
        return CommonShocks(len(cutoffs), (together - own) / pairs / (own / float(counts.sum())), together / own)
