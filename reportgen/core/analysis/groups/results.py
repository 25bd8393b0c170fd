"""What is found of the groups."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import field
from typing import Any

from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import Estimates, Evaluation, Key, Weakness
from reportgen.core.metrics.metric import Estimate


@frozen
class Segment:
    column: str
    value: str
    kind: str
    rows: int
    metrics: Estimates
    undersized: bool
    tested: bool
    """Whether it was tested against the other groups of its column."""
    blank: bool = False
    pooled: bool = False
    """Whether it gathers the groups that are too small or too many to show."""
    crowded: bool = False
    weakness: Weakness | None = None
    levels: tuple[float, float] | None = None
    """The mean actual and the mean predicted value."""
    base_rate: Estimate | None = None
    """The share of its cases that are positive."""
    mean_chance: float | None = None
    """The share that the model's probabilities expect."""


@frozen
class Disparity:
    """Two groups that differ on a metric: clearly, allowing for all that were compared, and materially."""

    higher: Segment
    lower: Segment


@frozen
class Gap:
    """How far apart the groups of a protected column lie on one metric."""

    column: str
    metric: str
    highest: Segment
    lowest: Segment
    difference: Estimate
    ratio: Estimate
    """Lowest over highest. It has no value for a metric that can be negative."""
    left_out: tuple[str, ...]
    """The groups that are too small, or in which the metric is undefined."""
    disparity: Disparity | None
    """The largest."""
    is_slight: bool
    """Whether it is real but too small to matter, or even the high end of its range would not matter."""
    is_tested: bool
    """Whether two groups were large enough to tell a disparity."""
    beside: Mapping[str, tuple[Estimate, Estimate]] = field(default_factory=dict)
    """For each group that is too small, its difference from the farther of the two ends, and its ratio."""


@frozen
class Protected:
    column: str
    crossed: bool
    gaps: tuple[Gap, ...]
    base_rates: Disparity | None
    """Two groups whose shares of positives clearly differ. Then the gaps cannot all be closed."""


@frozen
class Groups:
    columns: tuple[str, ...] = ()
    segments: tuple[Segment, ...] = ()
    segment_metrics: tuple[str, ...] = ()
    gap_metrics: tuple[str, ...] = ()
    protected: tuple[Protected, ...] = ()


GROUPS = Key("groups", Groups())


def unjudged_groups(e: Evaluation[Any]) -> tuple[Segment, ...]:
    """Those that are too small to test, and the pools of such groups."""
    sizes = Counter(segment.column for segment in e[GROUPS].segments)
    compared = (segment for segment in e[GROUPS].segments if sizes[segment.column] > 1 or segment.undersized)
    return tuple(segment for segment in compared if (segment.pooled or not segment.tested) and not segment.weakness)
