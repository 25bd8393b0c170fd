"""Rules that pick out cases by one or two axes, and the axes that the cases themselves give."""

import math
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from reportgen.core.analysis.measure.periods import Periods
from reportgen.core.analysis.scan.results import Clause
from reportgen.core.data.arrays import Array
from reportgen.core.data.axes import Axis, AxisKind, Form, Scannable, range_levels
from reportgen.core.data.cases import Cases
from reportgen.core.data.frozen import frozen
from reportgen.core.data.inputs import Segmentation
from reportgen.core.data.settings import FEWEST_GROUP_ROWS, Settings
from reportgen.core.data.timeline import SECONDS_A_DAY, even_starts
from reportgen.core.task import Task
from reportgen.core.task_protocols import LooksAhead

# A stretch of time can start on any day of a year, and a stretch of rows at any half per cent of them.
MOST_TIME_SLOTS, MOST_ROW_SLOTS = 366, 200
# Over more days than this, stretches start at midnight.
MANY_DAYS = 60
# A column with more whole numbers than this holds amounts.
MOST_CODES = 12
# Rows are sorted by a value, perhaps within groups, if this share of its steps go the same way.
SORTED = 0.9
LARGEST_LOG = 700


class Condition(NamedTuple):
    axis: Axis
    levels: tuple[int, ...]
    """In rising order. On an ordered axis they are neighbours, or else the blank alone."""

    def among(self, levels: Array) -> Array:
        chosen = np.zeros(self.axis.level_count, bool)
        chosen[list(self.levels)] = True
        return np.asarray(chosen[levels])

    @property
    def is_range(self) -> bool:
        return self.axis.is_ordered and self.levels[0] != self.axis.blank

    @property
    def is_tail(self) -> bool:
        return self.is_range and (self.levels[0] == 0 or self.levels[-1] == self.axis.blank - 1)

    @property
    def is_one_number(self) -> bool:
        """Of a column with few whole numbers, which may be the codes of categories."""
        return len(self.levels) == 1 and self.axis.form == "whole" and self.axis.blank <= MOST_CODES

    @property
    def log_ways(self) -> float:
        """Of the number of conditions like it on its axis."""
        count = self.axis.blank
        if self.is_range:
            return math.log(count if self.is_tail else count * count / 2 + count)
        return math.log(math.comb(count, len(self.levels)) if self.levels != (count,) else 1)

    def clause(self) -> Clause:
        axis, first, last = self.axis, self.levels[0], self.levels[-1]
        if not self.is_range:
            return Clause(axis.column, "names", tuple(axis.names[each] for each in self.levels if each != axis.blank))
        low, below = axis.starts[first - 1] if first else None, axis.starts[last] if last < len(axis.starts) else None
        return Clause(axis.column, axis.form, (), low, below)


@frozen
class Rule:
    conditions: tuple[Condition, ...]

    @classmethod
    def of(cls, axis: Axis, levels: Sequence[int]) -> "Rule":
        return cls((Condition(axis, tuple(levels)),))

    @property
    def kind(self) -> AxisKind:
        return self.conditions[0].axis.kind

    @property
    def is_stretch(self) -> bool:
        return self.kind in ("period", "row_order")

    @property
    def has_only_names(self) -> bool:
        """Such as categories, blanks and single whole numbers."""
        return all(not each.is_range or each.is_one_number for each in self.conditions)

    @property
    def is_recognisable(self) -> bool:
        """As a group that people would know. A band or a corner of numbers may be just the model's boundary."""
        ranges = [each for each in self.conditions if each.is_range and not each.is_one_number]
        return self.is_stretch or not ranges or (len(ranges) == 1 and ranges[0].is_tail)

    def ways(self, axis_count: int) -> float:
        """The number of rules like it, as far as a float holds it."""
        return math.exp(min(sum(each.log_ways + math.log(axis_count) for each in self.conditions), LARGEST_LOG))

    def holds(self, cases: Cases) -> Array:
        return np.asarray(np.logical_and.reduce([each.among(each.axis.levels_of(cases)) for each in self.conditions]))


def _group_levels(place: int, cases: Cases) -> Array:
    return cases.groups[place]


def of_groups(place: int, segmentation: Segmentation) -> Axis:
    return Axis("columns", segmentation.column, partial(_group_levels, place), names=segmentation.names)


def _time_levels(axis: str, starts: Sequence[float], cases: Cases) -> Array:
    return range_levels(starts, getattr(cases.timeline, axis))


def of_periods(axis: str, column: str, form: Form, starts: Sequence[float]) -> Axis:
    return Axis("period", column, partial(_time_levels, axis, starts), form, starts=starts)


def of_time(found: Scannable, settings: Settings) -> Axis | None:
    periods = Periods.of(found.sample, settings.least_rows, MOST_TIME_SLOTS)
    if periods is None:
        return None
    times, starts = getattr(found.sample.timeline, periods.axis), periods.starts[1:]
    times = times[~np.isnan(times)]
    form: Form = "moments" if found.is_dated else "numbers" if (times % 1).any() else "whole"
    if found.is_dated and (np.ptp(times) > MANY_DAYS * SECONDS_A_DAY or not (times % SECONDS_A_DAY).any()):
        form, starts = "days", np.unique(starts // SECONDS_A_DAY * SECONDS_A_DAY)
    return of_periods(periods.axis, found.time_column, form, starts[starts > times.min()].tolist())


def _is_sorted(values: Array) -> bool:
    steps = np.diff(values)
    rises = steps[steps != 0] > 0
    return bool(len(rises) and max(rises.mean(), 1 - rises.mean()) >= SORTED)


def _stand_together(values: Array) -> bool:
    """Whether they change from row to row under half as often as they would by chance."""
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    return bool(np.count_nonzero(np.diff(codes)) < (len(codes) - counts @ counts / len(codes)) / 2)


def _line_levels(starts: Sequence[float], cases: Cases) -> Array:
    assert cases.line is not None
    return range_levels(starts, np.where(cases.line < 0, np.nan, cases.line))


def of_row_order(sample: Cases, task: Task) -> Axis | None:
    """None if the rows were put in order by their results, which would make their ends look broken."""
    assert sample.line is not None
    output, loss = sample.outputs[0], task.case_loss(sample, sample.outputs[0])
    results = [sample.answers.as_numbers(each) for each in (sample.truth, output.pred) if each is not None]
    if task.classes and any(map(_stand_together, results)):
        return None
    if output.score is not None:
        score = output.score.reshape(len(sample), -1).max(axis=1)
        results += [score, np.abs(score - 0.5), np.abs(score - results[0])]
    if not task.classes and output.pred is not None:
        results.append(results[1].astype(float) - results[0])
    if any(_is_sorted(each.astype(float)) for each in [*results, *([] if loss is None else [loss])] if each.ndim == 1):
        return None
    lines = sample.line[sample.line >= 0].astype(float)
    starts = even_starts(lines, min(MOST_ROW_SLOTS, 2 * len(lines) // FEWEST_GROUP_ROWS) or 1).tolist()
    return Axis("row_order", "", partial(_line_levels, starts), "whole", starts=starts) if starts else None


def _horizon_levels(count: int, cases: Cases) -> Array:
    return np.where(cases.parts["horizon"] < count, cases.parts["horizon"], count + 1)


def of_horizons(task: Task) -> Iterator[Axis]:
    if isinstance(task, LooksAhead) and len(task.horizons) > 1:
        starts = [float(first) for first, _ in task.horizons[1:]]
        yield Axis("horizon", "", partial(_horizon_levels, len(task.horizons)), "whole", starts=starts)
