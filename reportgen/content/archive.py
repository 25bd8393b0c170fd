"""What one page over many stored reports is made from."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Literal, NamedTuple

from reportgen.core.analysis.compare.results import Run, Trend
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.metric import Estimate, Metric
from reportgen.options import Options

WhyLeftOut = Literal["no_report", "damaged", "newer", "overview"]


class StoredGate(NamedTuple):
    rule: str
    passed: bool | None


class Picked(NamedTuple):
    among: int
    metric: str
    after_selection: Estimate


@frozen
class Archived:
    path: str
    """As it was given."""
    run: Run
    created: datetime
    primary: str | None
    scorecard: Sequence[str]
    signal: str | None
    """None in a report from before there were signals."""
    headline: str | None
    passed: bool
    gates: Sequence[StoredGate]
    meta: Mapping[str, str]
    unit: str | None
    currency: str | None
    counts_unanswered: bool
    picked: Picked | None


@frozen
class Shelf:
    """The reports of one task, positive class and unit, whose figures can stand in one table."""

    rows: Sequence[Sequence[Archived]]
    """The oldest first. Each is one run, in the formats in which it was saved."""
    lineage: Sequence[str]
    """Empty if this program does not know the task."""
    task_templates: Path | None
    metrics: Mapping[str, Metric]
    """The main ones, the primary first."""
    series: Mapping[int, Run]
    """The runs of the trends, by the number of their row: each once, in metrics that mean what the latest's do."""
    trends: Sequence[Trend]

    @property
    def latest(self) -> Archived:
        return self.rows[-1][0]


@frozen
class Archive:
    shelves: Sequence[Shelf]
    """That with the latest run first."""
    test_sets: Mapping[str, int]
    """A number for each fingerprint."""
    left_out: Mapping[str, WhyLeftOut]
    created: datetime
    options: Options
    inputs: Sequence[Path]
    """Files that no output may overwrite."""
    mark: str
    """By which a later call knows the page, and does not take it for a report."""
