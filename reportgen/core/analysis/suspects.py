"""Rows that look like a fault of the data or the pipeline, and the result without them.

That result never stands in for the report's own. It shows how much hangs on those rows.
"""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any, Literal, NamedTuple

import numpy as np

from reportgen.core.analysis import Analysis, Context
from reportgen.core.analysis.assess import assess
from reportgen.core.analysis.compare.lineup import LINEUP
from reportgen.core.analysis.measure.passes import measure
from reportgen.core.analysis.repairs import REPAIR, best_repair
from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import Cases, mapped, representative
from reportgen.core.data.frozen import frozen
from reportgen.core.data.marks import SEEN_IN_TRAINING
from reportgen.core.data.private import Private
from reportgen.core.evaluation import Evaluation, Key
from reportgen.core.judge.check import Check, Clear, Concern, Found, NotChecked, Outcome
from reportgen.core.metrics.metric import MATERIAL_CUT, Estimate
from reportgen.core.task import Task

# So many rows show any pattern that could move a result.
MOST_SEARCHED = 200_000
# Fewer rows give no result worth setting beside the other.
FEWEST_LEFT = 10

Kind = Literal["code", "default", "copied", "late", "largest", "seen"]
# Each kind of fault, and how the result would be without it.
TELLING = (("code", "better"), ("default", "better"), ("copied", "worse"))


class Suspicion(NamedTuple):
    kind: Kind
    marks: Callable[[Cases], Array]
    """Picks out its rows in any batch, perhaps in another process."""
    clues: tuple[float, ...] = ()


class HasSuspects(Task):
    @abstractmethod
    def suspicions(self, e: Evaluation[Any], sample: Cases) -> Iterator[Suspicion]: ...


@frozen
class Suspects:
    kind: Kind
    clues: Private[tuple[float, ...]]
    cases: float
    without: Private[Evaluation[Any] | None]
    """None if too few cases are left."""
    shift: Literal["better", "worse"] | None = None
    """How the primary metric is without them, if it differs clearly and materially."""

    def estimate(self, key: str) -> Estimate | None:
        found = self.without.metrics.get(key) if self.without else None
        return found if found and found.value is not None else None


SUSPECTS: Key[tuple[Suspects, ...]] = Key("suspects", ())


def suspects_of(e: Evaluation[Any], *kinds: Kind) -> Suspects | None:
    return next((each for each in e[SUSPECTS] if each.kind in kinds), None)


def shift_of(e: Evaluation[Any], without: Evaluation[Any]) -> Literal["better", "worse"] | None:
    """Materially is by a twentieth of the distance from perfect. Clearly is beyond leaving out any rows as many."""
    metric, ours, theirs = e.declared[e.primary], e.value(e.primary), without.value(e.primary)
    perfect = metric.bounds[1] if metric.better == "higher" else 0.0
    luck = (e.metrics[e.primary].margin or 0) * math.sqrt(e.cases / without.cases - 1)
    if not abs(theirs - ours) > max(MATERIAL_CUT * abs(perfect - ours), luck):
        return None
    return "better" if metric.sign * (theirs - ours) > 0 else "worse"


def _unmarked(cases: Cases, marks: Callable[[Cases], Array], models: list[int]) -> Cases:
    alone = replace(cases, outputs=tuple(cases.outputs[model] for model in models), groups=(), parts={})
    return alone.take(np.flatnonzero(~marks(cases)))


def _judged_again(suspicion: Suspicion, e: Evaluation[Any], context: Context) -> Suspects:
    measured, rule, settings = context.measured, context[LINEUP].rule, replace(context.settings, primary=e.primary)
    sample = representative(measured.source)
    is_marked = suspicion.marks(sample)
    if np.count_nonzero(~is_marked) < FEWEST_LEFT:
        share = np.average(is_marked, weights=sample.weight if settings.counts else None)
        return Suspects(suspicion.kind, suspicion.clues, round(e.cases * share), None)
    models = [0, rule[0]] if rule else [0]
    source = mapped(measured.source, partial(_unmarked, marks=suspicion.marks, models=models))
    again = measure(source, [measured.of(model).task for model in models], settings)
    without = assess(again, settings, rule and (1, rule[1]), models=context[LINEUP].rival_count + 1)
    without = without.with_result(REPAIR, best_repair(without, again.of(0).task, representative(source), settings))
    return Suspects(suspicion.kind, suspicion.clues, e.cases - without.cases, without, shift_of(e, without))


def _is_seen(cases: Cases) -> Array:
    return cases.named[SEEN_IN_TRAINING]


def _run(e: Evaluation[Any], context: Context) -> tuple[Suspects, ...]:
    task, cases = context.measured.of(0).task, representative(context.measured.source)
    if e.why_unjudgeable or cases.outputs[0].unanswered is not None:
        return ()
    found = [Suspicion("seen", _is_seen)] if SEEN_IN_TRAINING in cases.named and _is_seen(cases).any() else []
    if isinstance(task, HasSuspects):
        found += task.suspicions(e, cases.take(slice(None, None, 1 + len(cases) // MOST_SEARCHED)))
    return tuple(_judged_again(suspicion, e, context) for suspicion in found)


def suspect_rows(e: Evaluation[Any]) -> Outcome:
    """The largest errors and the rows seen in training have codes of their own."""
    if e.why_unjudgeable:
        return NotChecked(e.why_unjudgeable)
    for each in e[SUSPECTS]:
        if each.kind == "late" or (each.kind, each.shift) in TELLING:
            return Found("warning", each)
    coded = suspects_of(e, "code")
    return Found("note", coded) if coded else Clear()


ANALYSIS = Analysis(
    SUSPECTS, _run, (Check("suspect-rows", Concern.INPUT, suspect_rows, on="answered", may_overturn=True),)
)
