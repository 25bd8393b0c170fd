"""What a report on ordered classes shows beside its metrics."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import Settings
from reportgen.core.metrics.confusion import CLASSES_SHOWN
from reportgen.core.stats.distribution import Distribution
from reportgen.tasks.classification.task import ClassSizes
from reportgen.tasks.multiclass.details import MulticlassDetails

# Misses by more steps than this are counted together.
FARTHEST_APART = 3


@frozen
class Grid:
    """The confusion matrix in order. On a long scale, neighbouring grades are joined into bands."""

    bands: tuple[tuple[str, str], ...]
    """The first and the last grade of each."""
    rows: dict[int, Array]
    """For each band that may be shown, its cases by the band of their answer, and last those without one."""


@dataclass(frozen=True, kw_only=True)
class OrdinalDetails(MulticlassDetails):
    grid: Grid
    by_steps: dict[int, float]
    """The answered cases by how many steps too high the answer was, up to FARTHEST_APART either way."""


def _pairs(cells: Distribution, grades: int) -> tuple[Array, Array]:
    """The true and the given grade of each cell. No answer is one past the last grade."""
    actual, said = np.divmod(cells.values.astype(np.int64), grades + 1)
    return actual, said


def by_steps(cells: Distribution, grades: int) -> dict[int, float]:
    (actual, said), reach = _pairs(cells, grades), min(FARTHEST_APART, grades - 1)
    steps = np.clip(said - actual, -reach, reach)
    return {step: float(cells.combined[(steps == step) & (said < grades)].sum()) for step in range(-reach, reach + 1)}


def grid(cells: Distribution, grades: Sequence[str], sizes: ClassSizes, settings: Settings) -> Grid:
    width = math.ceil(len(grades) / CLASSES_SHOWN)
    starts = range(0, len(grades), width)
    actual, said = _pairs(cells, len(grades))
    matrix = np.zeros((len(starts), len(starts) + 1))
    np.add.at(matrix, (actual // width, np.where(said < len(grades), said // width, len(starts))), cells.combined)
    rows = {}
    for band, start in enumerate(starts):
        within = slice(start, start + width)
        if settings.may_show(sizes.rows[within].sum(), sizes.weights[within].sum()):
            rows[band] = matrix[band]
    return Grid(tuple((grades[start], grades[start : start + width][-1]) for start in starts), rows)
