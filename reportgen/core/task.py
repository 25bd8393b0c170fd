"""What a task must give, so that no other stage has to ask which task it is.

That is its `name`, its `declared` metrics, its `checks`, a `tally` and a `case_loss`. The rest has defaults, and
`task_protocols` holds what only some tasks can do.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import field, replace
from typing import Any, ClassVar, Generic, Literal, Self, TypeVar

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import Cases, Output, add
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import Settings
from reportgen.core.data.timeline import Bounds, Forecasting
from reportgen.core.evaluation import Details
from reportgen.core.judge.check import Check
from reportgen.core.metrics.metric import ANSWERED, Metric
from reportgen.core.metrics.symptoms import Symptom, more_by
from reportgen.core.stats.contrasts import Readings
from reportgen.core.stats.distribution import Distribution
from reportgen.core.stats.tally import Buckets, Tally

Notes = TypeVar("Notes", covariant=True)
ScoreKind = Literal["probability", "logit", "confidence", "rank"]
# As many as page one has room for.
SCORECARD_METRICS = 5


@frozen
class Cutoff:
    """Which cases are flagged. It is empty unless a task flags cases."""

    positive: str | None = None
    scale: ScoreKind | None = None
    threshold: float | None = None
    flag_top: float | None = None


@frozen
class Setup:
    """What was found or asked for about one model's output. A task takes from it what it needs."""

    classes: tuple[str, ...] = ()
    has_pred: bool = True
    kind: ScoreKind | None = None
    by_difference: bool = False
    """Whether the score is one class's less the other's."""
    asked: Cutoff = Cutoff()
    """On the scale of the model under review."""
    reweighted: bool = False
    """Whether the classes are weighted to given shares."""
    bounds: Bounds | None = None
    forecasting: Forecasting | None = None
    order: tuple[str, ...] = ()
    """The classes from low to high, if the input or the options put them in an order."""
    own: Any = None
    """What the task's shape settled for it: see `Shape.for_task`."""


@frozen
class Profile(Generic[Notes]):
    """What the first pass learns."""

    rows: int
    weight: float
    distributions: dict[str | int, Distribution]
    """By the name of their variable."""
    notes: Notes
    """The task's own."""

    def __add__(self, other: "Profile[Any]") -> "Profile[Any]":
        distributions, notes = add(self.distributions, other.distributions), add(self.notes, other.notes)
        return Profile(self.rows + other.rows, self.weight + other.weight, distributions, notes)

    def least_weight(self, settings: Settings) -> float:
        """The weight of the smallest group that a chart may show."""
        weight_of_case = 1 if settings.counts else self.weight / self.rows
        return float(settings.least_rows * weight_of_case)


@frozen
class Plan:
    """What the second pass needs from the first. A task with a `FirstPass` extends this with its own."""

    exact: dict[str, float]
    """Values that follow from whole distributions. They join the tally's totals."""


@frozen
class Task(ABC):
    """One model's problem, and how its cases are measured."""

    classes: tuple[str, ...] = ()
    """The names that the answers in `Cases` index, if they are not numbers."""
    costs: Mapping[str, float] = field(default_factory=dict)
    only: frozenset[str] | None = None
    """The metrics to compute, if not all."""
    detailed: bool = True
    """Whether the report's sections are wanted as well as the metrics."""
    required_metrics: frozenset[str] = frozenset()
    """Metrics that a gate, an earlier run or any model's cases ask for. A task may report some only then."""

    name: ClassVar[str]
    declared: ClassVar[tuple[Metric, ...]]
    """Its metrics, the main one first."""
    checks: ClassVar[tuple[Check, ...]]
    """Its own, beside those that hold for any task."""
    right_or_wrong: ClassVar[bool] = False
    """Whether `case_loss` knows no degrees."""

    @abstractmethod
    def tally(self, cases: Cases, output: Output, plan: Any, buckets: Buckets) -> Tally:
        """The sums that its metrics need, with the weight of the cases as "n". The plan is from its `FirstPass`."""

    @abstractmethod
    def case_loss(self, cases: Cases, output: Output) -> Array | None:
        """How wrong each answer is, for counting the cases on which another model does better or worse."""

    @classmethod
    def of(cls, setup: Setup) -> Self:
        return cls(setup.classes)

    def like(self, reviewed: "Task") -> Self:
        """For another model, with whatever must be alike for it to be compared with the one under review."""
        return self

    @classmethod
    def lineage(cls) -> tuple[str, ...]:
        """Its name, then those of the tasks that it extends, whose words and sections stand in for any it lacks."""
        return tuple(vars(each)["name"] for each in cls.__mro__ if "name" in vars(each))

    def details(self, profile: Profile[Any], plan: Any, tally: Tally, settings: Settings) -> Details:
        return Details()

    def symptoms(self, sample: Cases, is_named: bool) -> Iterable[Symptom]:
        """What the scan looks for, the most telling first. `is_named` says that it is in groups that a user named."""
        losses = self.case_loss(sample, sample.outputs[0])
        if losses is None or self.decision_metric not in self.metrics:
            return ()
        best = float(np.fmin.reduce(losses.astype(float), initial=0))

        def read(cases: Cases) -> Readings:
            loss = np.asarray(self.case_loss(cases, cases.outputs[0]), float)
            return Readings(np.nan_to_num(loss - best), counted=~np.isnan(loss))

        return [Symptom(self.decision_metric, self.decision_metric, read, more_by(0), least_fall=0.0)]

    def why_unjudgeable(self, tally: Tally) -> str | None:
        """Why these cases cannot tell a good model from a bad one."""
        return None

    @property
    def cutoff(self) -> Cutoff:
        return Cutoff()

    # Which metrics are computed.

    def offers(self) -> set[str]:
        """The needs of metrics that this output can meet."""
        return {metric.needs for metric in self.declared}

    def metrics_to_require(self, cases: Cases, output: Output) -> set[str]:
        """The metrics that are not always reported, and that these cases show to be of use."""
        return set()

    @property
    def all_metrics(self) -> dict[str, Metric]:
        """Whether or not this output offers them."""
        return {metric.key: metric for metric in (*self.declared, ANSWERED)}

    @property
    def metrics(self) -> dict[str, Metric]:
        offers = {*self.offers(), ANSWERED.needs}
        return {
            key: metric
            for key, metric in self.all_metrics.items()
            if metric.needs in offers and (self.only is None or key in self.only)
        }

    def shown(self, settings: Settings) -> dict[str, Metric]:
        """Redaction leaves out a metric that is one case's value."""
        return {key: metric for key, metric in self.metrics.items() if metric.has_range or not settings.redact}

    def wants(self, need: str) -> bool:
        return any(metric.needs == need for metric in self.metrics.values())

    def narrowed(self, keys: Iterable[str]) -> Self:
        return replace(self, only=frozenset(keys), detailed=False)

    @property
    def is_of_group(self) -> bool:
        return self.only is not None

    # Which metric serves what. Unless a task says otherwise, the first that it declares decides everything.

    @property
    def decision_metric(self) -> str:
        """The metric that judges the final answers, whatever else the output holds."""
        return self.declared[0].key

    def primaries(self, tally: Tally) -> tuple[str, ...]:
        """The metrics on which a verdict may rest, best first."""
        return ("cost", self.decision_metric) if self.costs else (self.decision_metric,)

    @property
    def fallback_metrics(self) -> tuple[str, ...]:
        """What decides a comparison with a model that lacks the primary metric, best first."""
        return (self.decision_metric,)

    def judges_scores(self, key: str) -> bool:
        """Whether a metric can be good while the decisions are useless."""
        return False

    def guard_metrics(self, key: str) -> tuple[str, ...]:
        """The metrics in which a clear fall makes a model worse, though this one has not fallen."""
        return (self.decision_metric,) if self.judges_scores(key) else ()

    def size_metrics(self, primary: str) -> tuple[str, ...]:
        """The metrics whose ranges show whether there are enough cases."""
        return (primary,)

    @property
    def scorecard(self) -> tuple[str, ...]:
        """The metrics for page one, whether or not this output offers them."""
        return tuple(metric.key for metric in self.declared[:SCORECARD_METRICS] if metric is not ANSWERED)

    @property
    def segment_metrics(self) -> tuple[str, ...]:
        return self.scorecard

    @property
    def part_metrics(self) -> tuple[str, ...]:
        """Those wanted for each period and horizon."""
        return self.segment_metrics

    @property
    def gap_metrics(self) -> tuple[str, ...]:
        """Those on which the groups of a protected column are compared."""
        return (self.decision_metric,)
