"""What the scan finds."""

from collections.abc import Mapping
from dataclasses import field

from reportgen.core.data.axes import AxisKind, Form
from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import GainOverBaseline, Key, Weakness
from reportgen.core.metrics.metric import Estimate


@frozen
class Clause:
    """One condition of a rule: the column has one of the values, lies in the range, or else is blank."""

    column: str
    form: Form
    values: tuple[str, ...] = ()
    low: float | None = None
    below: float | None = None


@frozen
class Gain:
    """What would be gone of a loss overall, if a slice did as well as the rest."""

    measure: str
    share: float


@frozen
class FoundSlice:
    """Its figures are of all its cases."""

    axis: AxisKind
    clauses: tuple[Clause, ...]
    cases: float
    weakness: Weakness
    metric: str
    unit: str
    estimate: Estimate
    """Its baseline is the figure of the rest."""
    gain: Gain | None
    is_weak: bool
    """Otherwise its cases are only hard."""
    is_named: bool = False
    """Whether it is a group of a column that the user named."""
    fault: Weakness | None = None
    """What shows that the model could have known better, if the weakness itself does not."""
    has_lost_lead: bool = False
    """Whether it keeps under half the lead over its own baseline that groups like it have over theirs."""


@frozen
class WithinGroups:
    """The lead that is left over a baseline that knows each case's group."""

    lead: GainOverBaseline
    is_named: bool


@frozen
class Search:
    rows: int
    """Those among which slices were looked for."""
    columns: tuple[str, ...]
    axes: tuple[AxisKind, ...]
    left_out: Mapping[str, str]
    """For each spare column that was not searched, why not."""

    @property
    def unseen(self) -> list[str]:
        """Those that might have shown a weak slice."""
        return [column for column, reason in self.left_out.items() if reason in ("too_many", "ambiguous")]


@frozen
class Scan:
    slices: tuple[FoundSlice, ...] = ()
    """The gravest first. None of them only repeats another."""
    groups: Mapping[tuple[str, str], Weakness] = field(default_factory=dict)
    """Every named group that is weak, by its column and its name."""
    within: Mapping[str, WithinGroups] = field(default_factory=dict)
    declines: bool = False
    search: Search | None = None
    has_symptoms: bool = True
    """Whether the task has any."""

    @property
    def weak(self) -> tuple[FoundSlice, ...]:
        return tuple(each for each in self.slices if each.is_weak)


SCAN = Key("scan", Scan())
