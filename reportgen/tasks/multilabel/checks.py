"""Checks of a model that gives each case a set of labels."""

import numpy as np

from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import ClassResult, Evaluation
from reportgen.core.judge.check import Check, Clear, Concern, Found, NotChecked, Outcome, Severity
from reportgen.core.metrics.confusion import effective_cases
from reportgen.core.metrics.metric import Estimate
from reportgen.tasks.classification.checks import RANKS_WELL, SCORE_REVERSED
from reportgen.tasks.classification.trailing import (
    USABLE_F1,
    WEAK_CLASS_GAP,
    are_only_the_hardest,
    clearly_trail,
    mean_of_others,
)
from reportgen.tasks.multilabel.details import MultilabelDetails

Labelled = Evaluation[MultilabelDetails]

# A model that found a label even a third of the time would hardly miss so many of its cases in a row.
MANY_MISSED = 10
# From a fifth more or fewer labels than are true, precision and recall lie far apart. A model that weighs each label
# by itself and gives it when it is likelier than not falls short by that much unless it is very good, so it takes half
# as many, or half again as many, to be warned of.
LEANING, FAR_TOO_FEW, FAR_TOO_MANY = 0.2, 0.5, 1.5
# A label's own threshold is news from ten points of F1.
LARGE_GAIN = 0.1


@frozen
class WeakLabels:
    classes: tuple[ClassResult, ...]
    """The weakest first."""
    elsewhere: float | None
    """The mean F1 of the other labels, if there are any."""


def f1_of(result: ClassResult) -> float:
    return result.metrics["f1"].value or 0.0


def _as_share(f1: Estimate) -> Estimate:
    """The hits among the cases that have the label or were given it."""
    value, low, high = (None if end is None else end / (2 - end) for end in (f1.value, f1.low, f1.high))
    return Estimate(value, low, high)


def _trailing(results: list[ClassResult], confidence: float) -> list[ClassResult]:
    f1, shares = np.array([f1_of(each) for each in results]), [_as_share(each.metrics["f1"]) for each in results]
    sizes = np.array([effective_cases(share, confidence) for share in shares])
    is_clear = clearly_trail(np.array([share.value for share in shares]), sizes)
    return [results[index] for index in np.flatnonzero(is_clear & (mean_of_others(f1) - f1 >= WEAK_CLASS_GAP))]


def weak_class(e: Labelled) -> Outcome:
    used = [result for result in e.details.per_class if result.weight or result.predicted]
    if len(used) < 2:
        return NotChecked(e.why_unjudgeable or "few_cases")
    # Where most labels are never found, none of them trails the others.
    unfound = [result for result in used if not result.hits and round(result.effective) >= MANY_MISSED]
    weak = {result.label: result for result in (*unfound, *_trailing(used, e.confidence))}
    if not weak:
        return Clear()
    weakest_first = sorted(weak.values(), key=lambda result: (f1_of(result), -result.weight))
    others = [f1_of(result) for result in used if result.label not in weak]
    facts = WeakLabels(tuple(weakest_first), float(np.mean(others)) if others else None)
    f1 = np.array([f1_of(result) for result in used])
    sizes = np.array([effective_cases(result.metrics["f1"], e.confidence) for result in used])
    are_hardest = are_only_the_hardest(f1, sizes, np.flatnonzero([result.label in weak for result in used]))
    severity: Severity = "warning" if f1_of(weakest_first[0]) < USABLE_F1 and not are_hardest else "note"
    # No threshold mends a label whose scores do not tell its cases from the others.
    aucs = [result.metrics["roc_auc"].value or 0 for result in weakest_first if "roc_auc" in result.metrics]
    return Found(severity, facts, is_firm=e.details.has_default_threshold and min(aucs, default=0) < RANKS_WELL)


@frozen
class LabelsACase:
    given: float
    real: float


def labels_a_case(e: Labelled) -> LabelsACase:
    return LabelsACase(
        float((e.sums["hits"] + e.sums["false"]).sum() / e.weight), float(e.sums["actual"].sum() / e.weight)
    )


def label_count(e: Labelled) -> Outcome:
    if e.why_unjudgeable:
        return NotChecked(e.why_unjudgeable)
    found, bias = labels_a_case(e), e.metrics["bias"]
    times = found.given / found.real
    if bias.may_be_zero or abs(times - 1) < LEANING:
        return Clear()
    return Found("note" if FAR_TOO_FEW < times < FAR_TOO_MANY else "warning", found)


def poor_threshold(e: Labelled) -> Outcome:
    """It finds the labels that would gain by a threshold of their own, the one that would gain most first."""
    if "roc_auc" not in e.metrics:
        return NotChecked("no_scores")
    better = e.details.better_thresholds
    gains = {each.label: better[each.label].f1 - f1_of(each) for each in e.details.per_class if each.label in better}
    labels = [result for result in e.details.per_class if gains.get(result.label, 0) >= LARGE_GAIN]
    return Found("note", tuple(sorted(labels, key=lambda each: -gains[each.label]))) if labels else Clear()


CHECKS = (
    SCORE_REVERSED,
    Check(
        "weak-class",
        Concern.DECISIONS,
        weak_class,
        on="judged",
        yields_to=("default_threshold",),
        trade_off=("f1[class=*]",),
    ),
    Check(
        "label-count",
        Concern.DECISIONS,
        label_count,
        yields_to=("default_threshold",),
        on="answered",
        trade_off=("bias", "precision_micro", "recall_micro"),
    ),
    Check("poor-threshold", Concern.DECISIONS, poor_threshold, on="answered", may_overturn=True),
)
