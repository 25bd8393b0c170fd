"""Turns the changes in all the metrics into one verdict. Swapping the two models swaps better and worse."""

import math
from collections.abc import Mapping

from reportgen.core.analysis.compare.margin import better_value, margin_for, reaches
from reportgen.core.analysis.compare.results import Comparison, Origin
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import Settings
from reportgen.core.evaluation import Change
from reportgen.core.metrics.metric import Metric
from reportgen.core.stats.intervals import critical
from reportgen.core.task import Task

# The customary chance of finding a difference, for saying how large a one these cases can show.
POWER = 0.8
# A second look gets a fifth of the error rate, so that equal models are seldom called different.
GUARD_SHARE = 0.2


@frozen
class Referee:
    task: Task
    primary: str
    settings: Settings
    degrees: float = math.inf
    """Of the ranges, where they rest on clusters."""

    def margin(self, metric: Metric, change: Change) -> float:
        primary = self.task.all_metrics[self.primary]
        return margin_for(metric, better_value(metric, change), self.settings.margin, primary)

    def counts(self, key: str, change: Change) -> bool:
        """Whether it is clear, and reaches the margin."""
        return change.verdict != "unclear" and reaches(change, self.margin(self.task.all_metrics[key], change))

    def comparison(self, name: str, origin: Origin, rows: int, changes: Mapping[str, Change]) -> Comparison:
        key = self._deciding(changes, origin)
        if key is None:
            return Comparison(name, origin, False, rows, changes, None, "unclear")
        change = changes[key]
        is_slight = change.verdict != "unclear" and not self.counts(key, change)
        return Comparison(
            against=name,
            origin=origin,
            paired=False,
            rows=rows,
            metrics=changes,
            decided_by=key,
            verdict="unclear" if is_slight else change.verdict,
            detectable=self._detectable(change),
            margin=self.margin(self.task.all_metrics[key], change),
            within_margin=is_slight,
        )

    def _deciding(self, changes: Mapping[str, Change], origin: Origin) -> str | None:
        """Where the primary metric shows no difference, a guard may. Not among rivals, who could then form a circle."""
        last_resorts = [key for key in changes if self.task.all_metrics[key].can_be_primary]
        key = next((key for key in (self.primary, *self.task.fallback_metrics, *last_resorts) if key in changes), None)
        if key is None or origin == "rival" or self.counts(key, changes[key]):
            return key
        guards = [guard for guard in self.task.guard_metrics(key) if self._surely_moved(guard, changes.get(guard))]
        return guards[0] if len({changes[guard].verdict for guard in guards}) == 1 else key

    def _critical(self, confidence: float) -> float:
        return critical(confidence, self.degrees)

    def _surely_moved(self, key: str, found: Change | None) -> bool:
        if found is None or found.low is None or found.high is None or not self.counts(key, found):
            return False
        confidence = self.settings.confidence
        stricter = self._critical(1 - (1 - confidence) * GUARD_SHARE) / self._critical(confidence)
        towards_zero = found.high - found.change if found.change < 0 else found.change - found.low
        return abs(found.change) > towards_zero * stricter

    def _detectable(self, change: Change) -> float | None:
        if change.low is None or change.high is None or change.high <= change.low:
            return None
        for_power = self._critical(2 * POWER - 1) / self._critical(self.settings.confidence)
        return (change.high - change.low) / 2 * (1 + for_power)
