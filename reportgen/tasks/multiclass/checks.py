"""Checks of a model that chooses among many classes."""

import numpy as np

from reportgen.core.data.frozen import frozen
from reportgen.core.data.private import Private
from reportgen.core.evaluation import ClassResult, Evaluation
from reportgen.core.judge.check import Check, Clear, Concern, Found, NotChecked, Outcome
from reportgen.tasks.classification.checks import ACCURACY_MISLEADING, MISCALIBRATED, MIXED_UP_LABELS, SCORE_REVERSED
from reportgen.tasks.classification.trailing import (
    USABLE_F1,
    WEAK_CLASS_GAP,
    are_only_the_hardest,
    clearly_trail,
    mean_of_others,
)
from reportgen.tasks.multiclass.details import MulticlassDetails
from reportgen.tasks.multiclass.junk import junk_among

# A true class with fewer cases than this suggests that others were missed by the test set.
RARE_CLASS = 3


@frozen
class WeakClasses:
    classes: tuple[ClassResult, ...]
    """The weakest first."""
    elsewhere: float
    """The mean recall of the other classes."""
    only_the_hardest: bool = False
    """Whether so many classes were bound to hold some as weak."""


def weak_class(e: Evaluation[MulticlassDetails]) -> Outcome:
    present = [result for result in e.details.per_class if result.weight]
    if len(present) < 2:
        return NotChecked(e.why_unjudgeable or "few_cases")
    recalls = np.array([result.hits / result.weight for result in present])
    sizes = np.array([result.effective for result in present])
    weak = np.flatnonzero((mean_of_others(recalls) - recalls >= WEAK_CLASS_GAP) & clearly_trail(recalls, sizes))
    if not len(weak):
        return Clear()
    weakest_first = sorted((present[index] for index in weak), key=lambda result: result.hits / result.weight)
    is_grave = any((result.metrics["f1"].value or 0) < USABLE_F1 for result in weakest_first)
    facts = WeakClasses(
        tuple(weakest_first), float(np.delete(recalls, weak).mean()), are_only_the_hardest(recalls, sizes, weak)
    )
    trade_off = (f"recall[class={weakest_first[0].label}]",) if len(weak) == 1 else ()
    return Found("warning" if is_grave and not facts.only_the_hardest else "note", facts, trade_off=trade_off)


@frozen
class InvalidAnswers:
    labels: Private[tuple[str, ...]]
    """The commonest first."""
    cases: float


def invalid_answers(e: Evaluation[MulticlassDetails]) -> Outcome:
    # A model that scores each class can only answer with one of them.
    if "roc_auc" in e.metrics:
        return Clear()
    actual, given = e.sums["actual"], dict(zip(e.classes, e.sums["false"], strict=True))
    classes = {label for label, weight in zip(e.classes, actual, strict=True) if weight}
    unseen = [label for label in e.classes if label not in classes and given[label]]
    has_rare_classes = actual[actual > 0].min() * e.cases / e.weight < RARE_CLASS
    junk = sorted(junk_among(unseen, classes, has_rare_classes), key=lambda label: -given[label])
    return Found("warning", InvalidAnswers(tuple(junk), sum(map(given.__getitem__, junk)))) if junk else Clear()


def ordered_classes(e: Evaluation[MulticlassDetails]) -> Outcome:
    return Found("note") if "kappa_quadratic" in e.metrics else Clear()


INVALID_ANSWERS = Check("invalid-answers", Concern.INPUT, invalid_answers, on="answered")
CHECKS = (
    SCORE_REVERSED,
    MIXED_UP_LABELS,
    INVALID_ANSWERS,
    Check("weak-class", Concern.GROUPS, weak_class, on="judged", trade_off=("recall[class=*]", "f1[class=*]")),
    MISCALIBRATED,
    ACCURACY_MISLEADING,
    Check("ordered-classes", Concern.ERRORS, ordered_classes, on="answered"),
)
