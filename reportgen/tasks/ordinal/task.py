"""Classes that are the steps of a scale, such as grades or star ratings. They come in its order."""

from collections.abc import Iterator

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import Cases, Output
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import Settings
from reportgen.core.metrics.steps import on_scale
from reportgen.core.metrics.symptoms import Symptom, more_by
from reportgen.core.stats.tally import Buckets, Tally
from reportgen.core.task import Profile
from reportgen.core.task_protocols import Mistakes
from reportgen.tasks.classification.symptoms import by_class
from reportgen.tasks.classification.task import ClassSizes
from reportgen.tasks.multiclass.task import Multiclass, MulticlassPlan
from reportgen.tasks.ordinal.checks import CHECKS
from reportgen.tasks.ordinal.details import OrdinalDetails, by_steps, grid
from reportgen.tasks.ordinal.metrics import METRICS

# Under one more step in fifty cases would change no decision, however clear it is.
STEP_GAP = 0.02


@frozen
class Ordinal(Multiclass):
    name = "ordinal"
    declared = METRICS
    checks = CHECKS
    scorecard = ("kappa_quadratic", "accuracy", "within_one", "mae", "bias")
    segment_metrics = ("mae", "within_one", "bias", "kappa_quadratic")
    decision_metric = "kappa_quadratic"
    fallback_metrics = ("kappa_quadratic",)
    gap_metrics = ("accuracy", "mae")
    right_or_wrong = False

    @property
    def positions(self) -> Array:
        return np.arange(len(self.classes), dtype=float)

    @property
    def knows_its_classes(self) -> bool:
        return True

    def offers(self) -> set[str]:
        return super().offers() | {"order"}

    def metrics_to_require(self, cases: Cases, output: Output) -> set[str]:
        return set()

    def _steps_too_high(self, cases: Cases, output: Output) -> Array:
        actual, said = on_scale(cases.truth, self.decide(output), self.positions)
        return np.asarray(said - actual)

    def case_loss(self, cases: Cases, output: Output) -> Array:
        return np.asarray(np.abs(self._steps_too_high(cases, output)))

    def tally(self, cases: Cases, output: Output, plan: MulticlassPlan, buckets: Buckets) -> Tally:
        tally, steps = super().tally(cases, output, plan, buckets), self.case_loss(cases, output)
        is_near = (steps <= 1) & (self.decide(output) >= 0)
        tally.buckets["steps"] = buckets.crosstab(cases.truth, len(self.classes), steps)
        tally.buckets["near"] = buckets.crosstab(cases.truth, len(self.classes), is_near)
        return tally

    def mistakes(self, cases: Cases, output: Output, plan: MulticlassPlan) -> Mistakes:
        """The furthest first, and of equally far ones the surest."""
        found = super().mistakes(cases, output, plan)
        steps = self._steps_too_high(cases, output)[found.cases]
        sureness = 0 if found.confidence is None else found.confidence / 2
        return found._replace(kinds=(steps > 0).astype(np.intp), severity=np.abs(steps) + sureness, error=steps)

    def details(
        self, profile: Profile[ClassSizes], plan: MulticlassPlan, tally: Tally, settings: Settings
    ) -> OrdinalDetails:
        cells = tally.totals["cells"]
        return OrdinalDetails(
            **vars(super().details(profile, plan, tally, settings)),
            grid=grid(cells, self.classes, profile.notes, settings),
            by_steps=by_steps(cells, len(self.classes)),
        )

    def symptoms(self, sample: Cases, is_named: bool) -> Iterator[Symptom]:
        read = by_class(lambda cases: self.case_loss(cases, cases.outputs[0]), sample, len(self.classes))
        yield Symptom("steps", "mae", read, more_by(STEP_GAP), unit="number")
        yield from super().symptoms(sample, is_named)
