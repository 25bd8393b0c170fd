"""What a task says in its report. It must give `evidence`, and all else has a default."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from types import MappingProxyType
from typing import Any, ClassVar, NamedTuple

from reportgen.content.captioned import Bars, Captioned
from reportgen.content.data import Json
from reportgen.content.message import Argument, Label, Message, Name, message, messages
from reportgen.content.metric_text import MetricText
from reportgen.content.presenter_protocols import TellsCosts
from reportgen.content.quantities import target
from reportgen.core.analysis.examples import Mistake
from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import OfTask, Weakness
from reportgen.core.metrics.metric import ANSWERED, Estimate, family_of


@frozen
class FindingWords:
    title: Message
    text: Message
    next: Message | None = None
    section: str | None = None
    """The anchor of its evidence. A page that lacks "a-b" links to "a"."""
    caveat: Message | None = None
    """The finding as a clause that can follow "but" in a headline."""


@frozen
class Explanation:
    """A metric with this run's numbers."""

    result: Message
    worked: Message | None = None
    """The formula with the numbers put in."""


def explained(key: str, /, **arguments: Argument) -> Explanation:
    """For a metric whose two sentences have no variants."""
    return Explanation(message(f"metrics.{key}.result", **arguments), message(f"metrics.{key}.worked", **arguments))


class Remedy(NamedTuple):
    """Whether the model could meet the requirements that it fails, without being trained again."""

    text: Argument
    step: Message | None = None
    is_enough: bool = False
    """Whether the step would meet them all."""


class TableRow(NamedTuple):
    heading: Argument
    cells: Sequence[Argument]


@frozen
class SubgroupRow:
    """A row of the scorecard about one part of the cases."""

    title: Message
    question: Message
    key: str
    """A metric on the same scale."""
    estimate: Estimate
    anchor: str


@frozen
class MetricsShown:
    scorecard: Sequence[str]
    subgroup_row: SubgroupRow | None = None
    note: Argument = None
    """Under the scorecard."""
    unlisted: Collection[str] = ()
    """The metrics that get no card, and no row in a comparison."""


Wordings = Mapping[str, Callable[[Any, Any], FindingWords]]


class Presenter(MetricText[OfTask], ABC):
    findings: ClassVar[Wordings] = MappingProxyType({})
    """For each of the task's checks, a function of the presenter and the finding's facts."""
    explanations: ClassVar[Mapping[str, Callable[[Any, str], Explanation]]] = MappingProxyType({})
    """For each metric whose sentence needs more than its value, a function of the presenter and the key."""
    terms: ClassVar[tuple[str, ...]] = ()
    """Its own entries of the glossary."""
    score_heading: ClassVar[Message] = message("sections.examples.score")
    error_heading: ClassVar[Message] = message("sections.examples.error")
    """These two head the columns of the single mistakes."""
    stand_in: ClassVar[Message] = message("verdict.stand_in.mistakes")
    """How cases without an answer are counted among all the cases."""
    with_scores: ClassVar[Message | None] = None
    """What scores would add to a report that has none."""

    def metrics_shown(self) -> MetricsShown:
        return MetricsShown(self.e.scorecard)

    def is_listed(self, key: str) -> bool:
        """Whether a metric is explained and compared, though it is not on the scorecard."""
        return key not in self.metrics_shown().unlisted and not self.e.declared[key].mirrors

    def on_scorecard(self) -> list[str]:
        """The task's choice, and then the metrics that the reader has set limits on."""
        # The share answered is there already, unless it is all.
        limited = (key for key in self.e.metrics if self.limits_on(key) and key != ANSWERED.key)
        return list(dict.fromkeys([*self.metrics_shown().scorecard, *limited]))

    def explain(self, key: str) -> Explanation:
        """For a metric that has a value."""
        family = family_of(key)
        if family in self.explanations:
            return self.explanations[family](self, key)
        return Explanation(message(f"metrics.{family}.result"), message(f"metrics.{family}.worked").or_else(None))

    def result(self, key: str) -> Message:
        return self.about_metric(key, self.explain(key).result)

    def baseline(self, key: str) -> Message:
        """What a metric's baseline is, as in "random guessing"."""
        rule = self.e.metrics[key].baseline_rule
        if rule == "column":
            return message("phrases.baseline.column", column=Name(self.e.baseline_column or ""))
        if rule == "cheapest" and isinstance(self, TellsCosts):
            return message("phrases.baseline.cheapest", policy=self.policy())
        return message(f"phrases.baseline.{rule}")

    def baseline_heading(self) -> Message | None:
        """Of the scorecard's last column. None if that is empty."""
        if not any(metric.baseline for metric in self.e.declared.values()) and not self.e.baseline_column:
            return None
        return message("phrases.to_beat" if self.e.baseline_column else "phrases.no_model")

    def subject(self) -> Argument:
        """What is predicted, for the line under the title."""
        return None

    def answer(self, value: Any) -> Argument:
        """One of the model's answers."""
        return Label(value) if isinstance(value, str) else target(value)

    def kind_of_mistake(self, mistake: Mistake) -> Argument:
        """The heading over its examples of one kind. Without one, the table is a single list."""
        if mistake.error is None:
            return None
        return message("sections.examples.kinds.too_high" if mistake.error > 0 else "sections.examples.kinds.too_low")

    @abstractmethod
    def evidence(self) -> Argument:
        """The verdict's first sentence: what happened, in counts or in the target's units."""

    def support(self) -> Argument:
        """Its second, where the task has a better one than the primary metric against its baseline."""
        return None

    def limitation(self) -> Argument:
        """Its last: what this output does not let the verdict judge."""
        return None

    def rival(self) -> Argument:
        """What the model has to beat."""
        if self.e.metrics[self.e.primary].baseline_rule == "column":
            return Name(self.e.baseline_column or "")
        return message("verdict.rival.guessing")

    def merit(self) -> Message | None:
        """What the model does well, as a clause with this run's numbers."""
        return None

    def track_record(self) -> Message | None:
        """The same, for a headline that has just named the rival and has nothing to warn of."""
        return self.merit()

    def shortcoming(self) -> Message | None:
        """A clause that a headline with any praise must add, though no check has found a fault."""
        return None

    def weakness(self, found: Weakness) -> Message:
        """How a slice trails the rest, for any of the task's `symptoms`."""
        here, elsewhere = (self.figure(found.measure, value) for value in (found.here, found.elsewhere))
        return message(
            "findings.weak-segment.text.mean", measure=self.title(found.measure), here=here, elsewhere=elsewhere
        )

    def remedy(self) -> Remedy | None:
        """Asked only if a gate has failed."""
        return None

    def usual_step(self) -> Message | None:
        """What to do next when no finding says."""
        return None

    def picture(self) -> Captioned | Bars | None:
        """The chart for page one, if that is not its results by class or the first chart of its sections."""
        return None

    def sections(self) -> Mapping[str, Any]:
        """The view of each of its own sections, by anchor. Those up to "mistakes" come straight after page one."""
        return {}

    def record(self) -> Mapping[str, Message]:
        """Its own rows of the record of choices. "stand_in" replaces the sentence `record.stand_in.TASK`."""
        return {}

    def document(self) -> Json:
        """Its own keys of the JSON."""
        return {}


AnyPresenter = Presenter[Any]


def bias_result(p: AnyPresenter) -> Message:
    value, say = p.e.value("bias"), messages("metrics.bias")
    size, luck = p.figure("bias", abs(value)), say("luck") if p.e.metrics["bias"].may_be_zero else None
    return say("result.too_high" if value > 0 else "result.too_low" if value else "result.none", size=size, luck=luck)
