"""From cases to an evaluation, and the analyses that add to it whatever the task. `registry` lists those."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from reportgen.core.data.frozen import frozen
from reportgen.core.data.inputs import Segmentation
from reportgen.core.data.settings import Settings
from reportgen.core.evaluation import Evaluation, Key
from reportgen.core.judge.check import Check

if TYPE_CHECKING:
    from reportgen.core.analysis.measure.passes import Measurements

T = TypeVar("T")


@frozen
class Context:
    """What an analysis may draw on, beside the evaluation so far."""

    measured: "Measurements"
    settings: Settings
    segmentations: Sequence[Segmentation] = ()
    given: Mapping[str, Any] = field(default_factory=dict)
    """What was loaded for one analysis alone, under a key that it declares."""

    def __getitem__(self, key: Key[T]) -> T:
        return key.within(self.given)


@frozen
class Analysis(Generic[T]):
    key: Key[T]
    """Its result is `evaluation[key]`."""
    run: Callable[[Evaluation[Any], Context], T]
    checks: tuple[Check, ...] = ()
    withhold: Callable[[Evaluation[Any]], T] | None = None
    """Gives its result without the claims that missing answers could undo."""
    reconcile: Callable[[Evaluation[Any], Evaluation[Any]], tuple[T, T]] | None = None
    """Of the answered cases and of all, gives the two results with what each must take from the other."""
