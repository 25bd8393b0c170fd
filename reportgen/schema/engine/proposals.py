"""What a rule says of a column, and how much that counts."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from enum import IntEnum
from typing import TypeVar

from reportgen.core.data.frozen import frozen

T = TypeVar("T")
# Any name that a search gives itself. "class_scores" are a column for each class, model after model. Several columns
# in "pred" or "score" are rivals.
Role = str


class Strength(IntEnum):
    HINT = 1
    """The values suggest it, or a name does no more than allow it."""
    NAME = 2
    LAYOUT = 3
    """The table has a tool's whole layout."""
    GIVEN = 4


@frozen
class Proposal:
    role: Role
    columns: tuple[str, ...]
    strength: Strength
    reason: str
    classes: tuple[str, ...] = ()
    """The class of each column, where there is a column for each and that is known."""
    is_exclusive: bool = True

    @property
    def by_model(self) -> list["Proposal"]:
        """Of class scores. Where the classes start again, so does another model."""
        size = len(set(self.classes)) or len(self.columns)
        parts = [slice(start, start + size) for start in range(0, len(self.columns), size)]
        return [replace(self, columns=self.columns[part], classes=self.classes[part]) for part in parts]


def best(candidates: Iterable[T], rank: Callable[[T], float]) -> list[T]:
    """All that share the highest rank."""
    ranked = [(rank(candidate), candidate) for candidate in candidates]
    top = max((value for value, _ in ranked), default=0)
    return [candidate for value, candidate in ranked if value == top]
