"""Checks of any classifier."""

import numpy as np

from reportgen.core.analysis.repairs import FEWEST_CASES, REPAIR
from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import Evaluation
from reportgen.core.judge.check import Check, Clear, Concern, Found, NotChecked, Outcome
from reportgen.tasks.classification.details import ClassificationDetails

Classified = Evaluation[ClassificationDetails]

CHANCE_AUC = 0.5
# From here the scores rank well enough that some threshold makes useful decisions.
RANKS_WELL = 0.7
# Accuracy this far above balanced accuracy gives a reader another impression of the model.
FLATTERING_GAP = 0.05
# Classes are unbalanced when the commonest has this many times an even share.
UNBALANCED = 1.3
# Beside a class this common, an accuracy from HIGH_SOUNDING up to that class's share is no achievement.
DOMINANT_SHARE, HIGH_SOUNDING = 0.8, 0.7
# Halfway from chance to perfect on balanced accuracy, a model does not owe its accuracy to the commonest class.
GOOD_OTHERWISE = 0.5
# Nor does one that beats that class, and finds most cases of every class.
MOSTLY_FOUND = 0.5


def score_reversed(e: Classified) -> Outcome:
    auc = e.metrics.get("roc_auc")
    if auc is None:
        return NotChecked("no_scores")
    if auc.high is None:
        return NotChecked(auc.undefined or "no_range")
    return Found("problem") if auc.high < CHANCE_AUC else Clear()


def mixed_up_labels(e: Classified) -> Outcome:
    if "balanced_accuracy" not in e.metrics:
        return NotChecked("no_decisions")
    if e.why_unjudgeable or e.cases < FEWEST_CASES:
        return NotChecked(e.why_unjudgeable or "few_cases")
    repair = e[REPAIR]
    return Found("problem", repair) if repair and repair.kind == "relabel" else Clear()


@frozen
class Commonest:
    commonest: str
    share: float


def _is_good_otherwise(e: Classified, commonest: float) -> bool:
    if e.primary == "cost" and e.standing == "better":
        return True
    recalls = [result.metrics["recall"].value or 0 for result in e.details.per_class if result.weight]
    if recalls and min(recalls) >= MOSTLY_FOUND and e.value("accuracy") > commonest:
        return True
    chance = 1 / np.count_nonzero(e.sums["actual"])
    return bool(e.value("balanced_accuracy") >= chance + GOOD_OTHERWISE * (1 - chance))


def accuracy_misleading(e: Classified) -> Outcome:
    if e.why_unjudgeable:
        return NotChecked(e.why_unjudgeable)
    if "accuracy" not in e.metrics:
        return NotChecked("no_decisions")
    shares = e.sums["actual"] / e.sums["n"]
    accuracy, commonest = e.value("accuracy"), float(shares.max())
    unbalanced = commonest >= UNBALANCED / np.count_nonzero(shares)
    flattered = unbalanced and accuracy - e.value("balanced_accuracy") >= FLATTERING_GAP
    no_achievement = commonest >= DOMINANT_SHARE and HIGH_SOUNDING <= accuracy <= commonest
    if flattered or no_achievement:
        facts = Commonest(e.classes[int(shares.argmax())], commonest)
        return Found("note" if _is_good_otherwise(e, commonest) else "warning", facts)
    return Clear()


def miscalibrated(e: Classified) -> Outcome:
    if e.details.calibration:
        return Found("warning") if e.details.calibration.matters else Clear()
    if "gap" not in e.sums:
        return NotChecked("no_probabilities")
    return NotChecked(e.why_unjudgeable or "few_cases")


SCORE_REVERSED = Check(
    "score-reversed", Concern.WIRING, score_reversed, on="answered", may_overturn=True, restates="repairable"
)
MIXED_UP_LABELS = Check("repairable", Concern.WIRING, mixed_up_labels, on="answered", may_overturn=True)
# A limit on any of these says which mistakes the user will put up with.
OF_MISSES = ("recall", "miss_rate", "recall[class=*]", "recall_macro", "balanced_accuracy", "f1", "f1_macro")
OF_FALSE_ALARMS = ("precision", "specificity", "false_alarm_rate", "flagged")
ACCURACY_MISLEADING = Check(
    "accuracy-misleading",
    Concern.ERRORS,
    accuracy_misleading,
    yields_to=("default_threshold", "budget"),
    trade_off=(*OF_MISSES, "precision"),
)
# To flag a share of the cases takes only their order.
MISCALIBRATED = Check(
    "miscalibrated", Concern.ERRORS, miscalibrated, on="answered", is_listed=True, yields_to=("budget",)
)
