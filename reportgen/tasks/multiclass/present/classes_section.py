"""The table of each class's results."""

from collections.abc import Sequence

from reportgen.content.message import NO_VALUE, Argument, Between, Joined, message
from reportgen.content.quantities import Count, Percent
from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import ClassResult
from reportgen.tasks.multiclass.present.explanations import Choosing
from reportgen.tasks.multiclass.present.scorecard import lowest_recall

MOST_CLASSES_LISTED, MOST_CLASSES_KEPT_TOGETHER = 30, 6


@frozen
class ClassRow:
    result: ClassResult
    weak: bool
    weakest: bool
    is_lowest: bool
    """Whether it is the class that the scorecard names."""
    own_score: Argument


@frozen
class ClassesView:
    lead: Argument
    rows: Sequence[ClassRow]
    has_own_scores: bool
    is_short: bool


def _class_rows(p: Choosing, listed: Sequence[ClassResult]) -> list[ClassRow]:
    finding = p.judgement.finding("weak-class")
    weak = [result.label for result in finding.facts.classes] if finding else []
    rows, lowest = [], lowest_recall(p)
    for result in listed:
        own_score = Between(*map(Percent, result.own_score)) if result.own_score else NO_VALUE
        is_lowest = lowest is not None and lowest.label == result.label
        rows.append(ClassRow(result, result.label in weak, result.label in weak[:1], is_lowest, own_score))
    return rows


def classes(p: Choosing) -> ClassesView:
    confusion, per_class = p.e.details.confusion, p.e.details.per_class
    assert confusion
    listed = per_class if len(per_class) <= MOST_CLASSES_LISTED else confusion.shown
    has_own_scores = any(result.own_score for result in listed) and p.about.choices["score_kind"] != "rank"
    lead = [message("multiclass.classes.lead")]
    if has_own_scores:
        lead.append(message("multiclass.classes.own_score_guide"))
    if len(listed) < len(per_class):
        lead.append(message("multiclass.classes.in_json", classes=Count(len(per_class))))
    return ClassesView(Joined(lead), _class_rows(p, listed), has_own_scores, len(listed) <= MOST_CLASSES_KEPT_TOGETHER)
