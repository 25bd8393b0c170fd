"""What is found of other models and earlier runs."""

import math
from collections.abc import Mapping
from dataclasses import field
from typing import Any, Literal

from reportgen.core.analysis.scan.results import Clause
from reportgen.core.data.axes import AxisKind
from reportgen.core.data.frozen import frozen
from reportgen.core.data.inputs import Overlap
from reportgen.core.evaluation import Change, Estimates, Key, Standing
from reportgen.core.metrics.metric import Estimate

Origin = Literal["file", "report", "rival"]
Direction = Literal["up", "down", "unclear"]
# So many are compared in detail. A reader would choose among no more.
CLOSEST_RIVALS = 3


@frozen
class SliceRule:
    axis: AxisKind
    clauses: tuple[Clause, ...]


@frozen
class Place:
    """A class, a group of a column, or a slice that was found. With none of them, all the cases."""

    label: str | None = None
    column: str | None = None
    value: str | None = None
    rule: SliceRule | None = None


@frozen
class Part:
    """Where one model is clearly and materially ahead of the other."""

    place: Place
    metric: str
    change: Change
    """Its range allows for the number of places that were tested."""


@frozen
class Dropped:
    """The other model on the cases that this one has no answer for."""

    rows: int
    metric: str
    change: Change
    """Of its value there from its value on the other cases."""


@frozen
class Comparison:
    against: str
    origin: Origin
    paired: bool
    rows: int
    metrics: Mapping[str, Change]
    decided_by: str | None
    verdict: Standing
    detectable: float | None = None
    """The difference that a test set like this one would show four times in five."""
    fixed: float | None = None
    broken: float | None = None
    mcnemar_p: float | None = None
    curves: tuple[Any, ...] = ()
    """This model's and the other's, on the cases that they share."""
    gained: tuple[Part, ...] = ()
    lost: tuple[Part, ...] = ()
    groups_compared: bool = False
    by_threshold: bool = False
    """Whether it ranks the cases no worse, so that another threshold would change what it gains and loses."""
    dropped: Dropped | None = None
    overlap: Overlap = field(default_factory=Overlap)
    data_changed: bool = False
    margin: float | None = None
    """The least difference in the deciding metric that counts."""
    within_margin: bool = False
    """Whether that metric clearly moved, but by less than the margin. The verdict is then "unclear"."""
    withheld: Literal["skipped_cases", "wider_spread"] | None = None
    """What other than the models could explain a lead. The verdict is then "unclear"."""

    @property
    def worse_segments(self) -> tuple[Part, ...]:
        return tuple(part for part in self.lost if part.place.column is not None)

    @property
    def other_losses(self) -> tuple[Part, ...]:
        """Those that are not in a group."""
        return tuple(part for part in self.lost if part.place.column is None)


@frozen
class Entry:
    """A run in the league table."""

    name: str
    rows: int
    test_set: int
    """Equal for runs that were ranked on the same cases."""
    unanswered: float
    """The share of its cases in which a mistake stands for a missing answer."""
    metrics: Estimates
    gap: Estimate = field(default_factory=lambda: Estimate(None))
    """Its value less that of the best other run, with a range that allows for the number of runs."""
    could_be_best: bool = False


@frozen
class Rivals:
    """The models that the input holds, by the primary metric."""

    count: int
    """With the model under review. The leads allow for its being the luckiest of so many."""
    metric: str
    reviewed: str
    best: str | None
    """None if no two of them have the metric, or if missing answers could undo the first one's place."""
    tied: tuple[str, ...]
    """The others that could be the best, the nearest first."""
    unranked: tuple[str, ...]
    """Those that could not be compared on the metric."""
    table: tuple[Entry, ...] = ()
    """The best first."""
    level: float | None = None
    """The confidence at which any two of them are compared."""
    luck: Mapping[str, float] | None = None
    """By how much being picked as the best has raised each metric. None unless the model under review was."""

    @property
    def was_picked(self) -> bool:
        return self.luck is not None

    def rank_of(self, name: str) -> int:
        """From 1. Those that have no rank come last."""
        names = [entry.name for entry in self.table]
        return names.index(name) + 1 if name in names else len(names) + 1

    @property
    def closest(self) -> list[str]:
        """The best of the other runs, then the rest by their distance from the one under review."""
        values = {entry.name: entry.metrics[self.metric].value or 0.0 for entry in self.table}
        own, others = values.pop(self.reviewed, None), list(values)
        if own is not None:
            others[1:] = sorted(others[1:], key=lambda name: abs(values[name] - own))
        return [*others, *(name for name in self.unranked if name != self.reviewed)][:CLOSEST_RIVALS]


@frozen
class Replicates:
    """What lets a later run on the same cases be compared with this one in pairs."""

    key: str
    """Equal for two runs whose cases fall in the same cells."""
    layout: tuple[int, ...]
    """The number of cells in each block."""
    shifts: Mapping[str, tuple[float, ...]]
    """How far each main metric moves when each block in turn is left out."""


@frozen
class Run:
    """What a stored report remembers of an evaluation."""

    name: str
    created: str
    task: str
    rows: int
    metrics: Estimates
    confidence: float = 0.95
    fingerprint: str | None = None
    positive: str | None = None
    costs: Mapping[str, float] = field(default_factory=dict)
    data_changed: bool = False
    """Whether its test data differs from that of the run before."""
    replicates: Replicates | None = None
    prevalence: float | None = None
    degrees: float = math.inf
    """The degrees of freedom of its ranges, where they rest on clusters or blocks of time."""
    per_class: Mapping[str, Estimates] = field(default_factory=dict)


@frozen
class Fall:
    """This run is worse than an earlier one: clearly, allowing for the number of runs, and by the margin or more."""

    run: Run
    runs_ago: int
    metric: str
    change: Change
    """Its range is at the corrected level."""
    margin: float
    paired: bool
    data_changed: bool
    sudden: bool
    """Whether one step from a run to the next holds most of it."""


@frozen
class Trend:
    """This run among the earlier ones."""

    metric: str
    direction: Direction
    """Of the metric's value. For an error, up is worse."""
    standing: Standing
    """The same, as better or worse."""
    change: float | None
    """Along the fitted line, from the first run to this one. None if no two runs have the metric."""
    compared: int
    """The earlier runs that this one could be tested against. With none, no fall could have been found."""
    fall: Fall | None
    """The largest."""

    @property
    def drifted(self) -> bool:
        """Whether it has fallen, and no single step accounts for that."""
        return self.fall is not None and not self.fall.sudden


@frozen
class Comparisons:
    others: tuple[Comparison, ...] = ()
    rivals: Rivals | None = None
    absent_runs: tuple[str, ...] = ()
    """The files to compare against that do not exist yet."""
    replicates: Replicates | None = None
    degrees: float = math.inf
    """Of this run's ranges, for a later run that needs them at another level."""


@frozen
class History:
    runs: tuple[Run, ...] = ()
    """The oldest first, and this one last."""
    trend: Trend | None = None
    """None without earlier runs."""
    first_run_ok: bool = False


COMPARISONS = Key("comparisons", Comparisons())
HISTORY = Key("history", History())
