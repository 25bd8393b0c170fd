"""The sets of cases on which each model is measured, and the task for each."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reportgen.core.data.cases import Cases
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import Settings
from reportgen.core.task import Task

# On fewer rows, threads cost more than they save.
THREADED_ROWS = 40_000


class Slice(NamedTuple):
    """One model on all the cases, or on one group of a segment column or of a division such as "fold"."""

    model: int
    column: int | str | None = None
    group: int | None = None


@frozen
class SliceTasks:
    """Each model's task: in full for all the cases, and with fewer metrics for a segment."""

    whole: Sequence[Task]
    narrow: Sequence[Task]
    of_fold: Sequence[Task]
    of_other_part: Task

    @classmethod
    def of(cls, tasks: Sequence[Task], settings: Settings) -> "SliceTasks":
        keys = {*tasks[0].segment_metrics, *tasks[0].gap_metrics, tasks[0].decision_metric, "cost"}
        keys.update(settings.segment_metrics, filter(None, [settings.primary]))
        return cls(
            whole=tasks,
            narrow=[task.narrowed(keys) for task in tasks],
            of_fold=[task.narrowed(task.metrics) for task in tasks],
            of_other_part=tasks[0].narrowed({*keys, *tasks[0].part_metrics, *tasks[0].fallback_metrics}),
        )

    def __getitem__(self, key: Slice) -> Task:
        if key.column is None:
            return self.whole[key.model]
        if key.column == "fold":
            return self.of_fold[key.model]
        return self.of_other_part if isinstance(key.column, str) else self.narrow[key.model]


def slices_of(cases: Cases) -> Iterator[tuple[Slice, Cases]]:
    models = range(len(cases.outputs))
    for model in models:
        yield Slice(model), cases
    columns: list[int | str] = [*range(len(cases.groups)), *cases.parts]
    for column in columns:
        is_compared = isinstance(column, int) or column == "fold"
        for group, members in cases.split(column):
            for model in models if is_compared else [0]:
                yield Slice(model, column, group), members
