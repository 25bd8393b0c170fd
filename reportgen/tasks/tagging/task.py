"""How tagging is measured. Entities are counted, and the ranges rest on sentences."""

from collections.abc import Iterator
from dataclasses import field, replace
from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np

from reportgen.core.data.arrays import Array, Sums
from reportgen.core.data.cases import Cases, Output
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import Settings
from reportgen.core.evaluation import ClassResult, Details, Evaluation
from reportgen.core.judge.check import Check, Clear, Concern, Found, NotChecked, Outcome
from reportgen.core.metrics.symptoms import Symptom, more_by
from reportgen.core.stats.contrasts import Readings
from reportgen.core.stats.intervals import bonferroni
from reportgen.core.stats.tally import Buckets, Tally
from reportgen.core.task import Profile, Setup
from reportgen.core.task_protocols import ListsMistakes, Mistakes
from reportgen.tasks.tagging import metrics
from reportgen.tasks.tagging.entities import MISTAKES, Scheme

# Below this F1, the missed and the wrong entities together outnumber the right ones by two to one.
MOSTLY_WRONG = 0.5


class TagSet(NamedTuple):
    types: tuple[str, ...] = ()
    scheme: Scheme = "BIO"


@frozen
class TaggingDetails(Details):
    mistakes: dict[str, dict[str, float]] = field(default_factory=dict)
    """By type and kind, for the types that are shown. Those of all types together are under the empty name."""
    failing: tuple[str, ...] = ()
    """The shown types that are clearly mostly wrong, the commonest first."""
    hidden: int = 0
    """The types that redaction leaves out."""


def mostly_wrong(e: Evaluation[TaggingDetails]) -> Outcome:
    """Any hit beats tagging nothing, so the baseline alone would pass a model that is seldom right."""
    f1 = e.metrics[metrics.F1.key]
    if f1.value is None or e.why_unjudgeable:
        return NotChecked(e.why_unjudgeable or "not_computed")
    if f1.value >= MOSTLY_WRONG:
        return Clear()
    return Found("problem" if f1.high is not None and f1.high < MOSTLY_WRONG else "warning")


def weak_type(e: Evaluation[TaggingDetails]) -> Outcome:
    is_apart = e.details.failing and (e.metrics[metrics.F1.key].value or 0) >= MOSTLY_WRONG
    return Found("warning") if is_apart else Clear()


def _mistakes_per_entity(cases: Cases) -> Readings:
    """A long sentence has more to get wrong."""
    own = cases.outputs[0].own
    assert own is not None
    both = (own["true"] + own["given"]).sum(axis=1)
    return Readings(1 - 2 * own["right"].sum(axis=1) / np.maximum(both, 1), counted=both > 0)


@frozen
class Tagging(ListsMistakes):
    types: tuple[str, ...] = ()

    name = "tagging"
    declared = metrics.DECLARED
    checks = (
        Check("mostly-wrong", Concern.LEAD, mostly_wrong, on="judged", trade_off=("f1_micro",)),
        Check("weak-type", Concern.ERRORS, weak_type, on="judged", trade_off=("f1_macro",)),
    )

    @classmethod
    def of(cls, setup: Setup) -> Self:
        return cls(types=(setup.own or TagSet()).types)

    @property
    def segment_metrics(self) -> tuple[str, ...]:
        return self.scorecard[:3]

    def guard_metrics(self, key: str) -> tuple[str, ...]:
        """A gain on the common types can hide that a rare one was lost."""
        return (metrics.MACRO.key,) if key == metrics.F1.key else ()

    def tally(self, cases: Cases, output: Output, plan: Any, buckets: Buckets) -> Tally:
        own = output.own
        assert own is not None

        def sums(of: Buckets) -> Sums:
            found = {
                name: np.column_stack([of.sum(each) for each in own[name].T]) for name in ("true", "given", "right")
            }
            found |= {name: of.sum(own[name]) for name in ("strict_right", "strict_both", "tokens")}
            return found | {
                "n": of.sum(),
                "open": of.sum(own["tokens"] * (output.unanswered is not None and output.unanswered)),
            }

        totals = {kind: cases.weights @ own[kind] for kind in MISTAKES if self.detailed}
        if self.detailed:
            totals["sentences"] = np.count_nonzero(own["true"] + own["given"], axis=0)
            totals["entities"] = own["true"].sum(axis=0)
        return Tally(sums(buckets), {"by_type": totals}, squares=buckets.squares(sums))

    def why_unjudgeable(self, tally: Tally) -> str | None:
        return None if metrics.true(tally.total) else "no_entities"

    def case_loss(self, cases: Cases, output: Output) -> Array | None:
        return output.pred

    def symptoms(self, sample: Cases, is_named: bool) -> list[Symptom]:
        return [Symptom(self.decision_metric, self.decision_metric, _mistakes_per_entity, more_by(0), least_fall=0.0)]

    def mistakes(self, cases: Cases, output: Output, plan: Any) -> Mistakes:
        assert output.pred is not None
        wrong = np.flatnonzero(output.pred)
        return Mistakes(wrong, np.zeros(len(wrong), np.intp), output.pred[wrong], output.pred[wrong])

    def _results(self, tally: Tally, shown: list[int], confidence: float) -> Iterator[ClassResult]:
        total = tally.total
        for index in shown:
            own = replace(tally.mapped(partial(metrics.of_type, index=index)), by_period=None)
            estimates = {
                key: replace(metric, baseline=None).estimate(own, confidence)
                for key, metric in metrics.OF_A_TYPE.items()
            }
            weight, hits, given = (float(total[name][index]) for name in ("true", "right", "given"))
            rows = int(tally.totals["by_type"]["entities"][index])
            yield ClassResult(
                self.types[index], rows, weight, hits, given, own.effective(metrics.true) if rows else 0, estimates
            )

    def details(self, profile: Profile[Any], plan: Any, tally: Tally, settings: Settings) -> TaggingDetails:
        totals = tally.totals["by_type"]
        met = [index for index in np.argsort(-tally.total["true"], kind="stable") if totals["sentences"][index]]
        shown = [index for index in met if totals["sentences"][index] >= settings.least_rows]
        surest = self._results(tally, shown, bonferroni(settings.confidence, max(len(shown), 1)))
        return TaggingDetails(
            per_class=tuple(self._results(tally, shown, settings.confidence)),
            mistakes={self.types[index]: {kind: float(totals[kind][index]) for kind in MISTAKES} for index in shown}
            | {"": {kind: float(totals[kind].sum()) for kind in MISTAKES}},
            failing=tuple(each.label for each in surest if each.rows and (each.metrics["f1"].high or 1) < MOSTLY_WRONG),
            hidden=len(met) - len(shown),
        )
