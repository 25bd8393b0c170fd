"""The model on the rows that are not judged, and what it had seen before it was."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from reportgen.core.analysis import Analysis, Context
from reportgen.core.analysis.measure.parts import estimates_of
from reportgen.core.analysis.measure.passes import measure_alone
from reportgen.core.analysis.suspects import suspects_of
from reportgen.core.data.cases import Source
from reportgen.core.data.frozen import frozen
from reportgen.core.data.inputs import SplitKind
from reportgen.core.data.settings import MORE_ERRORS
from reportgen.core.evaluation import Estimates, Evaluation, Key
from reportgen.core.judge.check import Check, Clear, Concern, Found, NotChecked, Outcome
from reportgen.core.metrics.differences import unpaired_change
from reportgen.core.metrics.metric import MATERIAL_GAIN, Metric
from reportgen.core.task import Task

# Up to this share of the judged rows can move no result by more than a point.
FEW_SEEN = 0.01
# Past this share, the result is mostly that of subjects which the model has met.
MOSTLY_SEEN = 0.5
# A forest fits its training rows perfectly by design, and the judged figure is honest whatever the gap. Another model
# is worth trying only if less than this share of the lead on the training rows carries over.
LITTLE_KEPT = 1 / 3


@frozen
class SplitResult:
    name: str
    kind: SplitKind
    rows: int
    metrics: Estimates
    is_judged: bool = False


@frozen
class SplitCases:
    judged: str
    kinds: Mapping[str, SplitKind]
    """Of every split, in the order in which they are used."""
    others: Mapping[str, tuple[Source, Task]]


SPLIT_CASES: Key[SplitCases | None] = Key("split_cases", None)
SPLITS: Key[tuple[SplitResult, ...]] = Key("splits", ())


def _run(e: Evaluation[Any], context: Context) -> tuple[SplitResult, ...]:
    given, settings, found = context[SPLIT_CASES], context.settings, []
    if given is None:
        return ()
    for name, kind in given.kinds.items():
        if name == given.judged:
            found.append(SplitResult(name, kind, e.rows, e.metrics, is_judged=True))
        elif name in given.others:
            source, task = given.others[name]
            task = replace(task, detailed=False, required_metrics=frozenset(e.metrics))
            part = measure_alone(source, task, settings).of(0)
            if settings.may_show(part.profile.rows, part.profile.weight):
                found.append(SplitResult(name, kind, part.profile.rows, estimates_of(part, settings)))
    return tuple(found)


@frozen
class Overfit:
    metric: str
    training: SplitResult


def _is_material(metric: Metric, trained: float, judged: float, baseline: float) -> bool:
    """The gap is a tenth of the way from the baseline to perfect, or half that with a quarter more errors."""
    perfect = metric.bounds[1] if metric.better == "higher" else 0.0
    gap, room = abs(trained - judged), abs(perfect - baseline)
    has_more_errors = abs(perfect - judged) >= MORE_ERRORS * abs(perfect - trained)
    return gap >= (MATERIAL_GAIN / 2 if has_more_errors else MATERIAL_GAIN) * room


def overfit(e: Evaluation[Any]) -> Outcome:
    training = next((split for split in e[SPLITS] if split.kind == "train"), None)
    if training is None:
        return NotChecked("no_training_rows")
    outcome: Outcome = NotChecked("no_range")
    for key in dict.fromkeys([e.primary, e.decision_metric]):
        if key not in training.metrics or e.declared[key].depends_on_case_mix:
            continue
        metric, judged = e.declared[key], e.metrics[key]
        trained = training.metrics[key]
        # A perfect fit has no range.
        trained = trained if trained.low is not None else replace(trained, low=trained.value, high=trained.value)
        change = unpaired_change(metric, trained, judged)
        if change is None or change.low is None or judged.baseline is None:
            continue
        if change.verdict == "better" and _is_material(metric, change.value, change.other, judged.baseline):
            kept = (change.other - judged.baseline) / ((change.value - judged.baseline) or 1)
            return Found("warning" if kept < LITTLE_KEPT else "note", Overfit(key, training))
        outcome = Clear()
    return outcome


def training_rows(e: Evaluation[Any]) -> Outcome:
    if e[SPLITS]:
        return Clear()
    if e.inputs.in_batches:
        return NotChecked("in_batches")
    return Found("problem", e.inputs.training_rows) if e.inputs.training_rows else Clear()


def split_overlap(e: Evaluation[Any]) -> Outcome:
    if e.inputs.in_batches:
        return NotChecked("in_batches")
    if not e.inputs.can_match_splits:
        if not any(split.kind == "train" for split in e[SPLITS]):
            return NotChecked("no_training_rows")
        return NotChecked("cross_validated" if e.inputs.has_ids else "no_ids")
    seen = e.inputs.seen_in_training
    if seen is None:
        return Clear()
    if seen.rows <= FEW_SEEN * e.rows:
        return Found("note", seen)
    suspects = suspects_of(e.view("answered"), "seen")
    flatters = suspects is not None and suspects.shift == "worse"
    # A model may well be meant for later cases of the subjects that it has met.
    leaks = (seen.tells_truth and (flatters or seen.rows > MOSTLY_SEEN * e.rows)) or (flatters and not e.inputs.clock)
    return Found("problem" if seen.is_same_case or leaks else "note", seen)


CHECKS = (
    Check("training-rows", Concern.INPUT, training_rows, is_listed=True, discredits=True),
    Check("split-overlap", Concern.LEAKAGE, split_overlap, discredits=True),
    Check("overfit", Concern.LEAKAGE, overfit, on="answered"),
)
ANALYSIS = Analysis(SPLITS, _run, CHECKS)
