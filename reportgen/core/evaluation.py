"""The result of an evaluation. It is frozen, its size does not grow with the rows, and every output reads it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal, Self, TypeVar

from reportgen.core.data.answers import Answer
from reportgen.core.data.frozen import frozen
from reportgen.core.data.inputs import InputFacts
from reportgen.core.metrics.confusion import ClassResult as ClassResult
from reportgen.core.metrics.costs import Impact
from reportgen.core.metrics.differences import Change as Change
from reportgen.core.metrics.differences import GainOverBaseline as GainOverBaseline
from reportgen.core.metrics.differences import Standing as Standing
from reportgen.core.metrics.metric import Estimate, Metric

View = Literal["answered", "all", "shown", "judged"]
"""Which cases count when some got no answer. The metrics are of the "shown", and the verdict of the "judged"."""
Treatment = Literal["wrong", "skip"] | None
"""Of those cases. With None the metrics leave them out, and the verdict and gates count them as mistakes."""
TimeAxis = Literal["time", "cutoff", "series"]
Estimates = Mapping[str, Estimate]
T = TypeVar("T")


@frozen
class Key(Generic[T]):
    """Names a value of a known type, so that a record can hold it without a field of its own."""

    name: str
    default: T

    def within(self, values: Mapping[str, Any]) -> T:
        found: T = values.get(self.name, self.default)
        return found

    def holding(self, value: T) -> dict[str, Any]:
        return {self.name: value}


@frozen
class Weakness:
    measure: str
    here: float
    elsewhere: float
    p_value: float
    expected: float | None = None
    """For a weakness of calibration, what the model's own probabilities led one to expect."""
    label: str | None = None
    """For a weakness in one class, that class."""


@frozen
class Dependence:
    """Errors that lie close in time, or in one series, are alike. The ranges then rest on blocks of those."""

    axis: TimeAxis
    blocks: int
    design_effect: float
    """By how many times that raised a main metric's variance, at most."""
    stretches: float
    """How many times over the test outlasts its errors."""


@dataclass(frozen=True, kw_only=True)
class Details:
    """What a task adds to its metrics. Each task extends this with its own."""

    per_class: tuple[ClassResult, ...] = ()
    withheld: frozenset[str] = frozenset()
    """The classes whose names are redacted."""
    impact: Impact | None = None
    only_answer: Answer | None = None
    """The answer that every case was given, if they all got the same."""
    has_default_threshold: bool = False
    """Whether the decisions come from a threshold that nobody asked for."""
    telling_share: float = 1.0
    """The share of the cases that can tell a model from a constant answer: those outside the commonest class."""
    telling_clusters: float = math.inf
    """The clusters that hold any of those, where rows come in clusters."""


@frozen
class Unanswered:
    """Cases with a known truth and no answer."""

    cases: float
    answered: "Evaluation[Any]"
    as_mistakes: "Evaluation[Any]"
    """Of all the cases, with these counted as mistakes."""
    has_worst: bool = True
    """Whether some answer is the worst. If none is, the stand-ins decide no verdict unless the user asks."""


OfTask = TypeVar("OfTask", bound=Details, covariant=True)


@dataclass(frozen=True, kw_only=True)
class Evaluation(Generic[OfTask]):
    task: str
    rows: int
    weight: float
    """The total weight: the number of rows when there are no weights."""
    weighting: Literal["sampling", "count"] | None
    clusters: int | None
    classes: tuple[str, ...]
    positive: str | None
    threshold: float | None
    flag_top: float | None
    confidence: float
    declared: Mapping[str, Metric]
    metrics: Estimates
    sums: Mapping[str, Any]
    """The totals that the formulas were given."""
    primary: str
    decision_metric: str
    """The metric that judges the final answers."""
    size_metrics: tuple[str, ...]
    """The metrics whose ranges show whether there are enough cases."""
    scorecard: tuple[str, ...]
    leads: tuple[GainOverBaseline, ...]
    """On the primary metric, and on the decisions if that alone can be good while they are not. Empty if the
    primary metric has no baseline."""
    lead_size: GainOverBaseline | None
    """The lead that says whether the model is more than slightly better."""
    why_unjudgeable: str | None
    """Why these cases cannot judge any model. There are then no leads."""
    baseline_column: str | None
    details: OfTask
    fingerprint: str
    costs: Mapping[str, float]
    error_bounds: Mapping[str, float] = field(default_factory=dict)
    """For metrics that came from histograms: how far off they can be."""
    inputs: InputFacts = field(default_factory=InputFacts)
    unanswered: Unanswered | None = None
    treatment: Treatment = None
    prevalence: float | None = None
    """The share of positives to which the classes were weighted."""
    dependence: Dependence | None = None
    results: Mapping[str, Any] = field(default_factory=dict)
    """Of the analyses, by the names of their keys."""

    def __getitem__(self, key: Key[T]) -> T:
        return key.within(self.results)

    def with_result(self, key: Key[T], result: T) -> Self:
        return replace(self, results={**self.results, **key.holding(result)})

    @property
    def standing(self) -> Standing:
        """Of the primary metric against its baseline."""
        return self.leads[0].standing if self.leads and not self.leads[0].withheld else "unclear"

    @property
    def decisions(self) -> Standing | None:
        """Their standing, where the primary metric does not judge them."""
        return self.leads[1].standing if len(self.leads) > 1 else None

    @property
    def cases(self) -> float:
        return self.weight if self.weighting == "count" else self.rows

    @property
    def units(self) -> float:
        """The number of independent cases: clusters, counted cases or rows."""
        return self.clusters or self.cases

    @property
    def telling_units(self) -> float:
        """At most how many of the independent cases lie outside the commonest class."""
        return min(self.units, round(self.cases * self.details.telling_share), self.details.telling_clusters)

    def view(self, view: View) -> "Evaluation[OfTask]":
        if self.unanswered is None or view == "shown":
            return self
        judges_all = self.treatment == "wrong" or (self.treatment is None and self.unanswered.has_worst)
        leaves_them_out = view == "answered" or (view == "judged" and not judges_all)
        return self.unanswered.answered if leaves_them_out else self.unanswered.as_mistakes

    def differs_in(self, view: View) -> bool:
        """Whether that view counts other cases than this one."""
        return self.view(view).rows != self.rows

    def doubt(self, key: str) -> float:
        """How much worse a metric could be, had every case been answered. None of it counts if those are skipped."""
        return self.declared[key].doubt(self.metrics[key]) if key in self.metrics and self.treatment != "skip" else 0.0

    def value(self, key: str) -> float:
        """NaN where there is none, so that every comparison with it is false."""
        estimate = self.metrics.get(key)
        return math.nan if estimate is None or estimate.value is None else estimate.value
