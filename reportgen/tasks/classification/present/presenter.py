"""What the reports of all classifiers say alike."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from reportgen.content.captioned import Captioned
from reportgen.content.data import Json, counts, present
from reportgen.content.message import Argument, Label, Message, message, messages
from reportgen.content.presenter import Presenter
from reportgen.content.presenter_protocols import DrawsOverlays, HasRareCases, TellsCosts
from reportgen.content.quantities import Percent
from reportgen.core.evaluation import Weakness
from reportgen.core.metrics.calibration import Calibration
from reportgen.core.metrics.confusion import Confusion
from reportgen.core.metrics.curves import Curve
from reportgen.tasks.classification.details import ClassificationDetails
from reportgen.tasks.classification.present import charts

OfClassifier = TypeVar("OfClassifier", bound=ClassificationDetails)


def _confusion(found: Confusion) -> Json:
    commonest = [{"actual": m.actual, "predicted": m.predicted, "count": counts(m.weight)} for m in found.mixups]
    return present(matrix=None if found.matrix is None else counts(found.matrix), commonest=commonest)


def _calibration(found: Calibration) -> Json:
    curve = zip(found.said, found.happened, found.band_low, found.band_high, strict=True)
    return {
        "gap": found.gap,
        "gap_by_luck": found.gap_by_luck,
        "miscalibrated": found.matters,
        "curve": [dict(zip(("said", "happened", "low", "high"), point, strict=True)) for point in curve],
    }


class ClassificationPresenter(Presenter[OfClassifier], DrawsOverlays, HasRareCases, TellsCosts):
    with_scores = message("sections.method.with_scores")

    def baseline(self, key: str) -> Message:
        if self.e.metrics[key].baseline_rule == "commonest":
            return message("phrases.baseline.commonest", always=Label(self.e.classes[self.e.sums["actual"].argmax()]))
        return super().baseline(key)

    def weakness(self, found: Weakness) -> Message:
        here, elsewhere = Percent(found.here), Percent(found.elsewhere)
        if found.measure == "confidence":
            return message("findings.weak-segment.text.confidence", here=here, said=Percent(found.expected or 0))
        return message("findings.weak-segment.text.mistakes", here=here, elsewhere=elsewhere)

    def overlays(self, curves: Sequence[Curve], point: Callable[[str], Argument]) -> list[Captioned]:
        say = messages("sections")
        roc, other = charts.roc("roc_compared", curves), charts.precision_recall("precision_recall_compared", curves)
        title, guide = say("precision_recall_compared.title"), say("precision_recall_compared.guide")
        return [
            Captioned(roc, say("roc_compared.title"), say("roc_compared.guide"), point("roc_auc")),
            Captioned(other, title, guide, point("average_precision")),
        ]

    def _scores_read(self) -> Message:
        choices, classes = self.about.choices, self.about.choices.get("score_classes", ())
        say = messages("record.scores.text", kind=message(f"phrases.score_kind.{choices['score_kind']}"))
        if choices["score_kind"] == "confidence":
            return say("confidence")
        if "score_reason" not in choices:
            return say("assumed")
        reason = message(f"phrases.score_reason.{choices['score_reason']}")
        if not classes:
            return say("assumed_for_reason", reason=reason)
        if "score_difference" in choices or len(classes) > 1:
            return say("difference" if "score_difference" in choices else "per_class", reason=reason)
        return say("rising" if classes[0] == self.e.positive else "turned", owner=Label(classes[0]), reason=reason)

    def record(self) -> Mapping[str, Message]:
        if "score" not in self.about.choices:
            return {}
        decisions = message("record.decisions.text.highest")
        if "pred" in self.about.choices:
            decisions = message("record.decisions.text.given")
        return {"scores": self._scores_read(), "decisions": decisions}

    def document(self) -> Json:
        confusion, calibration = self.e.details.confusion, self.on("answered").e.details.calibration
        return present(
            confusion=confusion and _confusion(confusion), calibration=calibration and _calibration(calibration)
        )
