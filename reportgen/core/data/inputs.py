"""What loading saw in the input that may bear on the verdict. The checks decide what it amounts to."""

from collections.abc import Mapping
from dataclasses import field
from typing import Literal

from reportgen.core.data.frozen import frozen
from reportgen.core.data.private import Private

SplitKind = Literal["train", "validation", "test", "other"]
UnitKind = Literal["told", "subject", "id", "repeats", "assumed", "copies"]


@frozen
class DuplicateIds:
    rows: int
    """Those that repeat an earlier id."""
    columns: tuple[str, ...]
    example: Private[str | None]


@frozen
class RepeatedSubjects:
    column: str
    subjects: int


@frozen
class TrainingRows:
    column: str
    rows: int


@frozen
class SamplingUnit:
    """What makes rows go together as one independent case."""

    kind: UnitKind
    columns: tuple[str, ...] = ()
    noun: str | None = None
    """Such as "patient", if the column's name says."""


@frozen
class Copies:
    rows: int
    """Those that repeat an earlier row."""


@frozen
class SeenInTraining:
    """Judged rows whose id or subject stands among the training rows too."""

    columns: tuple[str, ...]
    rows: int
    is_same_case: bool
    example: Private[str | None]
    tells_truth: bool = False
    """Whether a subject has much the same truth in every row, so that to know the subject is to know the answer."""


@frozen
class Clock:
    column: str
    is_dated: bool
    spelt: Mapping[float, str] = field(default_factory=dict)
    """Each moment as the input has it, if either the day or the month could come first."""


@frozen
class InputFacts:
    dropped: Mapping[str, int] = field(default_factory=dict)
    """The rows left out, by reason."""
    unpredicted: int = 0
    """The cases of a truth file that have no prediction."""
    in_batches: bool = False
    """Whether the input was too large to hold, so that no row was compared with another."""
    has_ids: bool = False
    has_unique_key: bool = False
    """Whether other columns are known to tell all rows apart, as a forecast's series, time and cutoff do."""
    duplicate_ids: DuplicateIds | None = None
    repeated_subjects: RepeatedSubjects | None = None
    training_rows: TrainingRows | None = None
    unit: SamplingUnit | None = None
    copies: Copies | None = None
    can_show_copies: bool = False
    """Whether the outputs are fine enough for equal rows to mean anything."""
    seen_in_training: SeenInTraining | None = None
    can_match_splits: bool = False
    """Whether there are training rows, and ids or subjects to find the judged rows among them."""
    clock: Clock | None = None
    unread_time: str | None = None
    """A column of dates that could be read in two ways."""
    personal_traits: tuple[str, ...] = ()
    """Columns such as sex or age that were not named as protected."""

    @property
    def rows_dropped(self) -> int:
        return sum(self.dropped.values())


SegmentKind = Literal["categories", "numbers", "dates"]


@frozen
class Segmentation:
    """How one column divides the cases."""

    column: str
    names: tuple[str, ...]
    kind: SegmentKind
    blank: int | None = None
    """The index of the group without a value. The one before it pools the groups that are not shown."""
    crowded: bool = False
    """Whether there were so many groups that some large enough to judge were pooled."""
    protected: bool = False
    crossed: bool = False
    """Whether it is made of two columns."""

    def is_named(self, index: int) -> bool:
        """Whether a group is one of its own, and not the pool or the blanks."""
        return self.blank is None or index < self.blank - 1


@frozen
class Overlap:
    """How the rows of two files match up."""

    only_here: int = 0
    only_there: int = 0
    relabelled: int = 0
