"""The few mistakes that tell a reader most: the worst of all, and the worst of each of the commonest kinds."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import field

import numpy as np

from reportgen.core.analysis import Analysis
from reportgen.core.data.answers import Answer
from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import Cases, Identity
from reportgen.core.data.frozen import frozen
from reportgen.core.data.private import Private
from reportgen.core.evaluation import Key
from reportgen.core.task import Plan, Task
from reportgen.core.task_protocols import ListsMistakes, Mistakes

# A table of a quarter of a page: these rows are shared among the kinds, and the worst of all are added.
ROWS, MOST_KINDS, WORST_OF_ALL = 8, 4, 2
# Each batch keeps more kinds than are shown, since its commonest need not be those of all the cases.
KINDS_KEPT = 16
# A calibrated model that is this sure is wrong once in twenty times, which is about how often people's labels are.
VERY_SURE = 0.95


@frozen
class Mistake:
    case: Identity
    kind: int
    severity: float
    truth: Answer | None
    prediction: Answer
    score: float | None
    error: float | None
    worth_checking: bool
    """Whether the model was so sure that the truth itself deserves a second look."""


@frozen
class Examples:
    mistakes: Private[tuple[Mistake, ...]] = ()
    """The worst first."""


EXAMPLES = Key("examples", Examples())


def _highest(values: Array, count: int) -> Array:
    """Their places. Among equal values the earliest are taken."""
    if len(values) <= count:
        return np.arange(len(values))
    least = np.partition(values, -count)[-count]
    above = np.flatnonzero(values > least)
    return np.concatenate([above, np.flatnonzero(values == least)[: count - len(above)]])


def _counted(kinds: Array) -> tuple[Array, Array]:
    if kinds.max() > len(kinds):
        return np.unique(kinds, return_counts=True)
    # Several times faster than sorting.
    counts = np.bincount(kinds)
    return np.flatnonzero(counts), counts[counts > 0]


def _worst_first(mistakes: Iterable[Mistake]) -> list[Mistake]:
    return sorted(mistakes, key=lambda mistake: (-mistake.severity, mistake.case.line or 0))


def _once_each(mistakes: Iterable[Mistake]) -> Iterator[Mistake]:
    """Repeated folds predict a case several times, and the first of those will do."""
    seen = set()
    for mistake in mistakes:
        case = (mistake.case.id, mistake.truth)
        if not mistake.case.id or case not in seen:
            seen.add(case)
            yield mistake


def _described(found: Mistakes, place: int, cases: Cases, task: Task) -> Mistake:
    case = int(found.cases[place])
    return Mistake(
        case=cases.identify(case),
        kind=int(found.kinds[place]),
        severity=float(found.severity[place]),
        truth=cases.answers.named(cases.truth[[case]], task.classes)[0] if cases.answers.has_truth else None,
        prediction=cases.answers.named(found.said[[place]], task.classes)[0],
        score=None if found.score is None else float(found.score[place]),
        error=None if found.error is None else float(found.error[place]),
        worth_checking=found.confidence is not None and bool(found.confidence[place] >= VERY_SURE),
    )


@frozen
class Candidates:
    """For the table. They add up across batches."""

    counts: Counter[int] = field(default_factory=Counter)
    """Of the mistakes of each kind."""
    candidates: tuple[Mistake, ...] = ()

    @classmethod
    def of(cls, cases: Cases, task: Task, plan: Plan) -> "Candidates":
        found = task.mistakes(cases, cases.outputs[0], plan) if len(cases) and isinstance(task, ListsMistakes) else None
        if found is None or not len(found.cases):
            return cls()
        kinds, counts = _counted(found.kinds)
        commonest = np.argsort(-counts, kind="stable")[:KINDS_KEPT]
        places = set(_highest(found.severity, WORST_OF_ALL).tolist())
        for kind in kinds[commonest]:
            of_kind = np.flatnonzero(found.kinds == kind)
            places.update(of_kind[_highest(found.severity[of_kind], ROWS)].tolist())
        candidates = tuple(_described(found, place, cases, task) for place in sorted(places))
        return cls(Counter(dict(zip(kinds[commonest].tolist(), counts[commonest].tolist(), strict=True))), candidates)

    def __add__(self, other: "Candidates") -> "Candidates":
        both = Candidates(self.counts + other.counts, self.candidates + other.candidates)
        return Candidates(both.counts, both._picked(KINDS_KEPT, ROWS))

    def _picked(self, kinds: int, of_each: int) -> tuple[Mistake, ...]:
        room = dict.fromkeys((kind for kind, _ in self.counts.most_common(kinds)), of_each)
        picked = []
        for place, mistake in enumerate(_once_each(_worst_first(self.candidates))):
            # Without scores no mistake is worse than another.
            if room.get(mistake.kind, 0) > 0 or (place < WORST_OF_ALL and mistake.severity):
                room[mistake.kind] = room.get(mistake.kind, 0) - 1
                picked.append(mistake)
        return tuple(picked)

    def chosen(self) -> tuple[Mistake, ...]:
        """The worst first."""
        kinds = min(len(self.counts), MOST_KINDS)
        return self._picked(kinds, ROWS // kinds) if kinds else ()


# The second pass gathers them. A mistake that only stands in for a missing answer is no example.
ANALYSIS = Analysis(
    EXAMPLES,
    lambda e, context: Examples(context.measured.mistakes),
    reconcile=lambda answered, _: (answered[EXAMPLES], answered[EXAMPLES]),
)
