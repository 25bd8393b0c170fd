"""What missing answers do to a comparison."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from reportgen.core.analysis.borrowing import borrowing, exchanged
from reportgen.core.analysis.compare.results import COMPARISONS, Comparison, Comparisons, Dropped, Rivals
from reportgen.core.evaluation import Change, Evaluation


def _change(key: str, change: Change, e: Evaluation[Any]) -> Change:
    if change.verdict != "better" or change.low is None or change.high is None:
        return change
    is_sure = min(abs(change.low), abs(change.high)) > e.doubt(key)
    return change if is_sure else replace(change, verdict="unclear")


def _without_unpaired_rise(comparison: Comparison) -> Comparison:
    """Unpaired, a model that skips the hard cases would look better than one that answered them."""
    if comparison.paired or not comparison.data_changed or comparison.verdict != "better":
        return comparison
    return replace(comparison, verdict="unclear", withheld="skipped_cases", gained=())


def _comparison(comparison: Comparison, e: Evaluation[Any]) -> Comparison:
    changes = {key: _change(key, change, e) for key, change in comparison.metrics.items()}
    gained = () if e.doubt(e.primary) or e.doubt(e.decision_metric) else comparison.gained
    found = replace(comparison, metrics=changes, gained=gained)
    if found.verdict == "better" and found.decided_by and changes[found.decided_by].verdict != "better":
        return replace(found, verdict="unclear", withheld="skipped_cases")
    return _without_unpaired_rise(found) if e.rows < found.rows else found


def _without_false_lead(comparison: Comparison, rivals: Rivals | None) -> Comparison:
    """A run that the winner beats on all the cases may lead on those that it chose to answer."""
    is_beaten = rivals is not None and rivals.was_picked and rivals.rank_of(comparison.against) <= len(rivals.table)
    if not (is_beaten and comparison.origin == "rival" and comparison.overlap.only_here):
        return comparison
    if comparison.verdict != "worse":
        return replace(comparison, lost=())
    return replace(comparison, verdict="unclear", withheld="skipped_cases", lost=())


def _with_sure_best(rivals: Rivals, others: Sequence[Comparison], e: Evaluation[Any]) -> Rivals:
    """None is called the best while a model leads on the cases that it answered, and has not shown the rest."""
    compared = [each for each in others if each.origin == "rival" and rivals.metric in each.metrics]
    if rivals.was_picked or not compared:
        return rivals
    sign = e.declared[rivals.metric].sign
    leader = min(compared, key=lambda each: sign * each.metrics[rivals.metric].change)
    leads = sign * leader.metrics[rivals.metric].change < 0
    return replace(rivals, best=None, tied=()) if leads and leader.overlap.only_here else rivals


def withhold(e: Evaluation[Any]) -> Comparisons:
    found = e[COMPARISONS]
    others = tuple(_without_false_lead(_comparison(comparison, e), found.rivals) for comparison in found.others)
    return replace(found, others=others, rivals=found.rivals and _with_sure_best(found.rivals, others, e))


def _borrowed(keys: list[str], own: Comparisons, other: Comparisons) -> Comparisons:
    theirs = {each.against: each.metrics for each in other.others}
    others = (replace(each, metrics=borrowing(keys, each.metrics, theirs.get(each.against, {}))) for each in own.others)
    return replace(own, others=tuple(others))


def _with_dropped(comparison: Comparison, dropped: Dropped | None, are_absent: bool) -> Comparison:
    """Among all the cases none is missing any more. The test has changed if they had no row, and not just a blank."""
    if dropped is None:
        return comparison
    return replace(comparison, dropped=dropped, data_changed=comparison.data_changed or are_absent)


def reconcile(answered: Evaluation[Any], all_cases: Evaluation[Any]) -> tuple[Comparisons, Comparisons]:
    found = answered[COMPARISONS]
    if all_cases.rows > answered.rows:
        found = replace(found, others=tuple(map(_without_unpaired_rise, found.others)))
    dropped, of_all = {each.against: each.dropped for each in found.others}, all_cases[COMPARISONS]
    are_absent = bool(answered.inputs.unpredicted)
    others = tuple(_with_dropped(each, dropped.get(each.against), are_absent) for each in of_all.others)
    return exchanged(_borrowed, found, replace(of_all, others=others), answered)
