"""Checks of the input: rows that were left out, and rows that are not new, independent cases."""

from collections.abc import Mapping
from typing import Any

from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import Evaluation
from reportgen.core.judge.check import Check, Clear, Concern, Found, NotChecked, Outcome

# If more than this share is missing, and those are the hard cases, a result can be off by more than a useful range.
MANY_MISSING = 0.05


@frozen
class Missing:
    n: int
    of: int
    reasons: Mapping[str, int]


def _leaves_many_unanswered(e: Evaluation[Any]) -> bool:
    """By weight, which a few heavy rows can hold."""
    return e.differs_in("all") and 1 - e.value("answered") > MANY_MISSING


def rows_dropped(e: Evaluation[Any]) -> Outcome:
    dropped = e.inputs.rows_dropped
    if not dropped:
        return Clear()
    facts = Missing(dropped, e.rows + dropped, e.inputs.dropped)
    unintended = dropped - e.inputs.dropped.get("zero_weight", 0)
    is_many = unintended > MANY_MISSING * facts.of or (e.weighting is not None and _leaves_many_unanswered(e))
    if is_many:
        return Found("problem", facts)
    # Even a few missing answers may be the ones that would have shown a fault.
    lacks_answers = e.treatment != "skip" and bool(e.inputs.dropped.keys() & {"prediction", "score"})
    return Found("warning", facts, concern=Concern.EVIDENCE) if lacks_answers else Found("note", facts)


def missing_predictions(e: Evaluation[Any]) -> Outcome:
    if e.unanswered and e.treatment == "wrong":
        return Found("warning", Missing(round(e.unanswered.cases), round(e.cases), {}))
    missing = e.inputs.unpredicted
    if not missing:
        return Clear()
    facts = Missing(missing, e.rows + e.inputs.rows_dropped + missing, {})
    return Found("problem" if missing > MANY_MISSING * facts.of else "warning", facts)


def repeated_subjects(e: Evaluation[Any]) -> Outcome:
    if e.inputs.in_batches:
        return NotChecked("in_batches")
    if not e.inputs.repeated_subjects:
        return Clear()
    is_allowed_for = e.inputs.unit is not None and e.inputs.unit.kind == "subject"
    return Found("note" if is_allowed_for else "warning", e.inputs.repeated_subjects)


def repeated_rows(e: Evaluation[Any]) -> Outcome:
    if e.inputs.in_batches:
        return NotChecked("in_batches")
    if not e.inputs.can_show_copies:
        return NotChecked("coarse_outputs")
    if not e.inputs.copies:
        return Clear()
    # Repeated ids have a warning of their own.
    return Found("note" if e.inputs.duplicate_ids else "warning", e.inputs.copies)


def duplicate_ids(e: Evaluation[Any]) -> Outcome:
    if e.inputs.in_batches:
        return NotChecked("in_batches")
    if not (e.inputs.has_ids or e.inputs.has_unique_key):
        return NotChecked("no_ids")
    return Found("warning", e.inputs.duplicate_ids) if e.inputs.duplicate_ids else Clear()


CHECKS = (
    Check("rows-dropped", Concern.INPUT, rows_dropped, may_overturn=True),
    Check("missing-predictions", Concern.INPUT, missing_predictions, may_overturn=True),
    Check("repeated-subjects", Concern.INPUT, repeated_subjects),
    Check("duplicate-ids", Concern.INPUT, duplicate_ids, is_listed=True),
    Check("repeated-rows", Concern.INPUT, repeated_rows),
)
