"""What a check is, and the three things that it can answer."""

from collections.abc import Callable
from dataclasses import field
from enum import IntEnum, auto
from typing import Any, Literal, get_args

from reportgen.core.data.frozen import frozen
from reportgen.core.data.private import Private
from reportgen.core.evaluation import Evaluation, View

Severity = Literal["problem", "warning", "note", "good"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
"""The gravest first."""
Choice = Literal["default_threshold", "budget", "costs", "gate", "suspect_rows"]
"""What can make a note of an alarm: see `choices` and `doubt`."""


class Concern(IntEnum):
    """What a check is about. Among findings of one severity, the earlier concern is the graver."""

    INPUT = auto()
    WIRING = auto()
    """The output seems to have been saved or converted wrongly."""
    LEAD = auto()
    COMPARISON = auto()
    LEAKAGE = auto()
    DECISIONS = auto()
    GROUPS = auto()
    ERRORS = auto()
    EVIDENCE = auto()


@frozen
class Found:
    severity: Severity
    facts: Any = None
    """What the finding's sentences need, beyond the evaluation."""
    stands_alone: bool = False
    """Whether it says something else than the finding that its check usually restates."""
    concern: Concern | None = None
    """What it is about, if not what its check usually is."""
    is_firm: bool = False
    """Whether it holds whatever was chosen, though its check's findings may yield to a choice."""
    trade_off: Private[tuple[str, ...]] = field(default=(), compare=False)
    """Beside its check's, what this finding alone weighs, such as one class's recall."""


@frozen
class Clear:
    left_out: tuple[str, ...] = ()
    """What it could not look at, and so does not clear."""


@frozen
class NotChecked:
    reason: str


Outcome = Found | Clear | NotChecked


@frozen
class Check:
    code: str
    concern: Concern
    run: Callable[[Evaluation[Any]], Outcome]
    on: View = "shown"
    is_listed: bool = False
    """Whether page one says so when it was not made."""
    discredits: bool = False
    """Whether its finding means that the results cannot be trusted, however they look."""
    may_overturn: bool = False
    """Whether its advice is worth following even for a model that has been turned down."""
    restates: str | None = None
    """The code of a more general finding, which is not shown beside this one."""
    yields_to: tuple[Choice, ...] = ()
    trade_off: tuple[str, ...] = ()
    """What it weighs, as a gate names it. With a gate on one of these, the user has said what will do."""


@frozen
class Finding:
    check: Check
    severity: Severity
    facts: Any = None
    settled_by: Choice | None = None
    """Why it is only a note."""

    @property
    def code(self) -> str:
        return self.check.code

    @property
    def is_alarm(self) -> bool:
        return self.severity in ("problem", "warning")
