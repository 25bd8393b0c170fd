"""What binary and multiclass tasks share."""

import math
from abc import abstractmethod
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from reportgen.core.analysis.repairs import Fit, Repairable, Sample, Workshop
from reportgen.core.analysis.suspects import HasSuspects
from reportgen.core.data.arrays import Array, code_counts
from reportgen.core.data.cases import Cases, Output
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import Settings
from reportgen.core.evaluation import Evaluation
from reportgen.core.stats.tally import Tally
from reportgen.core.task import ScoreKind, Setup
from reportgen.core.task_protocols import FirstPass, ListsMistakes, OwnPlan, Priced
from reportgen.tasks.classification import repairs


@frozen
class ClassSizes:
    rows: Array
    weights: Array

    def __add__(self, other: "ClassSizes") -> "ClassSizes":
        return ClassSizes(self.rows + other.rows, self.weights + other.weights)

    def telling_share(self, settings: Settings) -> float:
        """The share of the cases outside the commonest class."""
        cases = self.weights if settings.counts else self.rows
        return float(1 - cases.max() / cases.sum())


@frozen
class Classification(FirstPass[ClassSizes, OwnPlan], Priced, Repairable, HasSuspects, ListsMistakes):
    has_pred: bool = True
    kind: ScoreKind | None = None
    """What the scores are, if there are any."""

    right_or_wrong = True
    decision_metric = "balanced_accuracy"
    fallback_metrics: ClassVar[tuple[str, ...]] = ("roc_auc", "balanced_accuracy")

    @classmethod
    def of(cls, setup: Setup) -> Self:
        return cls(setup.classes, has_pred=setup.has_pred, kind=setup.kind)

    def judges_scores(self, key: str) -> bool:
        return self.all_metrics[key].needs not in ("decisions", "order", "costs")

    def size_metrics(self, primary: str) -> tuple[str, ...]:
        judged = self.decision_metric if primary == "cost" else primary
        return tuple(key for key in (judged, "recall") if key in self.metrics)

    def telling_clusters(self, tally: Tally) -> float:
        if not tally.clustered:
            return math.inf
        rarer = np.delete(tally.buckets["actual"], tally.total["actual"].argmax(), axis=1)
        return int(np.count_nonzero(rarer.any(axis=1)))

    def only_answer(self, tally: Tally) -> str | None:
        if "hits" not in tally.total:
            return None
        answers = np.flatnonzero(tally.total["hits"] + tally.total["false"])
        return self.classes[answers[0]] if len(answers) == 1 else None

    @abstractmethod
    def decide(self, output: Output) -> Array | None:
        """The class given to each case."""

    def why_unjudgeable(self, tally: Tally) -> str | None:
        return "one_class" if np.count_nonzero(tally.total["actual"]) < 2 else None

    def notes(self, cases: Cases, output: Output) -> ClassSizes:
        rows = code_counts(cases.truth, len(self.classes))
        if cases.weight is None:
            return ClassSizes(rows, rows)
        return ClassSizes(rows, np.bincount(cases.truth, cases.weight, len(self.classes)))

    def case_loss(self, cases: Cases, output: Output) -> Array | None:
        said = self.decide(output)
        return None if said is None else said != cases.truth

    def _decided(self, output: Output) -> Array:
        said = self.decide(output)
        assert said is not None
        return said

    def changes(self, e: Evaluation[Any]) -> dict[str, Fit]:
        return {"relabel": partial(repairs.relabel, decide=self._decided, classes=self.classes)}

    def workshop(self, e: Evaluation[Any], sample: Sample) -> Workshop | None:
        return repairs.workshop(sample, self._decided, self.changes(e)) if "balanced_accuracy" in e.metrics else None

    def is_wrong(self, cases: Cases) -> Array:
        """Of the first model, which must make decisions."""
        return np.asarray(self.decide(cases.outputs[0]) != cases.truth)
