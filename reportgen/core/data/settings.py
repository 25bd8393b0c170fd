"""The choices that shape an evaluation, whatever its task."""

from reportgen.core.data.frozen import frozen

# Below this, a group's result says too little to test it against the rest.
FEWEST_GROUP_ROWS = 30
# From this size, a group can still be shown to fail, so it is never hidden in a pool of others.
FEWEST_TO_CONVICT = 10
# A group with a quarter more errors than the rest is served materially worse.
MORE_ERRORS = 1.25
# The figures of a smaller group could give one of its members away.
SMALLEST_REDACTED_GROUP = 10


@frozen
class Settings:
    confidence: float = 0.95
    seed: int = 0
    counts: bool = False
    """Whether weights are counts of identical cases, not sampling weights."""
    primary: str | None = None
    redact: bool = False
    segment_metrics: tuple[str, ...] = ()
    """Metrics wanted in each segment besides the task's own."""
    gap_metrics: tuple[str, ...] = ()
    """Those of them whose gaps are wanted too."""
    margin: float | None = None
    """The least fall that counts as worse, if not the usual one."""
    prevalence: float | None = None
    """The share of positives to which the classes are weighted."""
    scans: bool = True
    """Whether slices are searched for, beside the groups that were named."""
    folds: int = 0
    repeats: float = 1.0
    """In how many of the folds a case stands, on average."""

    @property
    def least_rows(self) -> int:
        return SMALLEST_REDACTED_GROUP if self.redact else 0

    def size(self, rows: int, weight: float) -> float:
        """The number of cases in a group."""
        return weight if self.counts else rows

    def may_show(self, rows: int, weight: float) -> bool:
        return self.size(rows, weight) >= self.least_rows
