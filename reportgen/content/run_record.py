"""What a report records about its own making."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import Evaluation
from reportgen.core.judge.gates import GateResult
from reportgen.core.judge.judgement import Judgement
from reportgen.core.task import Task
from reportgen.errors import UsageError, quoted
from reportgen.options import Options


@frozen
class About:
    name: str
    sha256: str | None
    place: str
    """What the input's rows are called: lines, rows or records."""
    created: datetime
    options: Options
    choices: Mapping[str, Any]
    notes: Sequence[tuple[str, Mapping[str, object]]]
    dropped: Mapping[str, int]
    model: str | None
    """The name of the model under review, where the input holds several."""
    suggested_by: Sequence[str]
    inputs: Sequence[Path]
    """Files that no output may overwrite."""

    @property
    def title(self) -> str | None:
        return self.options.title or (self.name if self.sha256 else None)


@frozen
class Result:
    """All that a report is made from."""

    evaluation: Evaluation[Any]
    judgement: Judgement
    about: About
    all_mistakes: Callable[[], Iterator[Any]]
    """Gives them as Arrow tables, the worst first."""
    presenter: Callable[["Result"], Any]
    task_templates: Path | None
    """Those that another package's task brings."""
    tasks: Mapping[str, type[Task]]
    """This one, and any whose metrics a gate or whose words an override may name."""
    targets: "Targets | None" = None
    """If there are several, `evaluation` has the report's own metrics, and `judgement` every gate."""


class TargetGate(NamedTuple):
    gate: GateResult
    target: str | None
    """The one in which it is least favourable. None if it is on the mean of the targets."""


@frozen
class Targets:
    results: Mapping[str, Result]
    deciding: str
    is_weakest: bool
    """Whether that one is weaker than another, and not just the first."""
    gates: Sequence[TargetGate]
    is_averaged: bool
    """Whether the report's own metrics are the means of theirs, and not those of the first."""


def now() -> datetime:
    fixed = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        return datetime.fromtimestamp(int(fixed), UTC) if fixed else datetime.now(UTC).replace(microsecond=0)
    except (ValueError, OverflowError, OSError):
        raise UsageError(f"SOURCE_DATE_EPOCH is {quoted(fixed)}, not a number of seconds since 1970.") from None


def timestamp(moment: datetime) -> str:
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")
