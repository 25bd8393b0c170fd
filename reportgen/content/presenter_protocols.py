"""What only some tasks have to say. A presenter inherits from those that its task needs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from reportgen.content.captioned import Captioned
from reportgen.content.message import Argument, Message
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.metric import Estimate


class TellsCosts(ABC):
    """For a task that is `Priced`."""

    @abstractmethod
    def policy(self) -> Message:
        """The cheapest way to answer without a model."""


class DrawsOverlays(ABC):
    """For a task that has an `overlay`."""

    @abstractmethod
    def overlays(self, curves: Sequence[Any], point: Callable[[str], Argument]) -> list[Captioned]:
        """Charts of several models' curves. `point` compares two of the models on a metric."""


@frozen
class Scarcity:
    lack: Message
    """What there is too little of, as a clause."""
    title: Message | None = None
    neediest: Message | None = None
    """A sentence on which cases are needed most."""


class HasRareCases(ABC):
    """For a task in which many cases can still be too few of one kind."""

    @abstractmethod
    def scarcity(self) -> Scarcity: ...


class AdvisesOnThreshold(ABC):
    @abstractmethod
    def can_move_threshold(self) -> bool: ...

    @abstractmethod
    def cost_advice(self) -> Argument:
        """The cheapest threshold, or without prices, at which prices the model would pay."""


@frozen
class GapColumn:
    key: str
    heading: Message
    is_complement: bool = False
    """Whether it shows one less the metric, as the share that was missed is of recall."""


class ComparesRates(ABC):
    """For a task whose groups are compared by rates of mistakes, and not by the metrics as they are."""

    @abstractmethod
    def group_metric(self) -> str:
        """The metric that the table of groups draws."""

    @abstractmethod
    def gap_columns(self) -> Sequence[GapColumn]:
        """What the dot plot of a protected column shows for each group."""

    @abstractmethod
    def group_result(self, key: str, estimate: Estimate) -> Argument:
        """A group's result as the clause `phrases.disparities.KEY` states it."""
