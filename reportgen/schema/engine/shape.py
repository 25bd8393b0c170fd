"""What a task needs of a table: its claim on it, its columns, and how they become cases."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple

import numpy as np

from reportgen.core.data.answers import Answers
from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import Cases, Output
from reportgen.core.data.frozen import frozen
from reportgen.errors import InputError, UsageError, did_you_mean, quoted
from reportgen.options import Options
from reportgen.read.columns import Column, Rows
from reportgen.read.names import matching
from reportgen.read.table import Progress, Table
from reportgen.schema.engine.proposals import Strength
from reportgen.schema.engine.schema import Model, Schema, Scores

if TYPE_CHECKING:
    from reportgen.schema.answers.targets import Target
    from reportgen.schema.engine.rules import Search
    from reportgen.schema.engine.survey import Survey


class RowJoiner(NamedTuple):
    join: Callable[[Rows, Options], tuple[Rows, Options]]
    """Makes one row of each case's several, and gives the options that describe the new columns."""
    key: tuple[str, ...] = ()
    """Columns in which all of a case's rows agree. Without any, the table must be held whole."""


class Claim(NamedTuple):
    strength: Strength
    survey: "Survey"
    """With any roles that the claim had to settle."""


@frozen
class Shape(ABC):
    """Where each row is a case and each answer a number, `wanted`, `settle` and `wrong_answers` are enough."""

    task: str

    kind: ClassVar[str] = "other"
    """Of its truth and answers. The rules for columns know "number", "class" and "labels"."""
    has_positive: ClassVar[bool] = False
    """Whether there are just two classes, of which one is to be caught, so that a single score says it all."""
    ordered: ClassVar[bool] = False
    """Whether the classes are the steps of a scale, and come in its order."""
    answers: ClassVar[Answers] = Answers()
    misfit: ClassVar[tuple[str, str]] = ("", "")
    """The problem and the remedy, where options imply this shape and `task` names another kind."""
    takes: ClassVar[tuple[str, ...]] = ()
    """Its own options, which other tasks may share. A task that does not list one of them refuses it."""
    own_options: ClassVar[Mapping[str, Callable[[Any], Any]]] = MappingProxyType({})
    """For another package's task, the keys of `task_option`. Each has a check, as in options/validators.py."""
    signature: ClassVar[tuple[str, ...]] = ()
    """For another package's task, the columns that show a table to be its own, if no built-in task can read it."""

    @property
    def has_amounts(self) -> bool:
        """Only those can be forecasts, or have intervals."""
        return self.kind == "number"

    # Before the rows are read.

    def is_implied(self, options: Options) -> bool:
        """By an option that only this task has."""
        return False

    def is_given(self, options: Options) -> bool:
        return options.task == self.task or self.is_implied(options)

    def regrouped(
        self, table: Table, truths: Table | None, options: Options, progress: Progress
    ) -> tuple[Table, Options] | None:
        """If the table is its own and a case takes several rows: one with a row a case, and the options for it."""
        return None

    def owns(self, head: Rows, options: Options) -> bool:
        """Whether the first rows settle it, so that no other shape is asked. It raises a question if they may."""
        return False

    def wanted(self, head: Rows, free: Sequence[str], options: Options, truths: Sequence[Column]) -> Iterable[str]:
        """The columns to read, beside those that look like a truth, such as `truths`, or like a model's output."""
        return ()

    def targets(self, head: Rows, options: Options) -> "list[Target]":
        """If the table is its own, and could hold several things that are each to be judged by itself."""
        return []

    def recognises(self, head: Rows) -> bool:
        return bool(self.signature) and all(matching(name, head) for name in self.signature)

    def option(self, options: Options, name: str, default: Any = None) -> Any:
        """The checked value of one of its `own_options`."""
        try:
            return self.own_options[name](options.task_option[name]) if name in options.task_option else default
        except ValueError as error:
            raise UsageError(
                f"Cannot use {quoted(options.task_option[name])} for {name}: {error}.", "Correct `task_option`."
            ) from None

    def truth_columns(self, rows: Rows, names: Iterable[str]) -> list[str]:
        """Those that would together hold its truth."""
        return []

    def row_joiner(self, head: Rows, options: Options) -> RowJoiner | None:
        """If a case takes several rows of this table."""
        return None

    # Settling the columns.

    def claim(self, survey: "Survey") -> Claim | None:
        """On a table whose task the options do not give. Equally strong claims are a question."""
        return None

    @abstractmethod
    def settle(self, survey: "Survey") -> "tuple[Survey, Schema]":
        """With the truth and the models. What the rows are is settled afterwards, alike for every task."""

    def adapted(self, search: "Search") -> "Search":
        """For a role that every task has, where this one knows better how to fill it."""
        return search

    def finished(self, schema: Schema, survey: "Survey") -> Schema:
        """Once every other role is settled, and it is known which columns are left."""
        return schema

    def with_truths(self, schema: Schema, truths: Column) -> Schema:
        """For further cases, which the table has no row for."""
        return schema

    @property
    def joint(self) -> Mapping[str, tuple[str, ...]]:
        """For each truth or prediction that it works out from several columns, those columns."""
        return {}

    @property
    def separators(self) -> Mapping[str, str]:
        """Of the columns whose cells list several values. There a blank cell is a value too."""
        return {}

    def further_columns(self, schema: Schema) -> list[str]:
        """Those that it reads to make cases, though they have no role in the schema."""
        return []

    def for_task(self, options: Options) -> Any:
        """What its task needs to know of the table and the options, beside the cases. It becomes `Setup.own`."""
        return None

    @property
    def is_named_by_column(self) -> bool:
        """Whether another run's results measure the same only if their column has the same name."""
        return False

    def choices(self, schema: Schema) -> dict[str, Any]:
        """Its own keys among the JSON's choices."""
        return {}

    # From rows to cases.

    def values(self, schema: Schema, name: str, rows: Rows) -> Array:
        """Of the truth or a prediction, in the form that `answers` knows."""
        return rows[name].numbers()

    def truth(self, schema: Schema, rows: Rows) -> Array:
        """Without a truth every case has the same, so that no other stage has to ask."""
        return self.values(schema, schema.truth, rows) if schema.truth else np.zeros(rows.count)

    def named_values(self, name: str, rows: Rows) -> Array:
        """Of a column in `Schema.named`."""
        return rows[name].numbers()

    def output(self, schema: Schema, model: Model, rows: Rows) -> Output:
        return Output(self.values(schema, model.name, rows))

    def score_kind(self, scores: Scores) -> Any:
        """The kind that the scores have once they are cases."""
        return scores.kind

    def results(self, schema: Schema, rows: Rows) -> list[Array]:
        """Numbers that a spare column may merely restate, such as the errors. NaN where a value is missing."""
        return [self.values(schema, schema.models[0].name, rows)]

    @abstractmethod
    def wrong_answers(self, schema: Schema, cases: Cases, mean_truth: float) -> Array | float | None:
        """What stands in for each answer if it is missing. None where a missing one is a mistake as it stands."""

    def deserves_high_score(self, truth: Array, width: tuple[int, ...]) -> Array | bool:
        """For each score of each case. A missing score is taken to be as far from that as can be."""
        return True


@frozen
class Shapes:
    """Those that a table may have. The first reads any that no other claims."""

    every: Sequence[Shape]
    given: Shape | None
    """The one that the options name or imply."""

    @classmethod
    def of(cls, every: Sequence[Shape], options: Options) -> "Shapes":
        named = [shape for shape in every if shape.task == options.task]
        implied = [shape for shape in every if shape.is_implied(options)]
        given = next(iter([*named, *implied]), None)
        for shape in implied:
            if given and shape.kind != given.kind:
                raise InputError(*shape.misfit)
        return cls(every, given)

    @property
    def kind(self) -> str | None:
        return self.given.kind if self.given else None

    @property
    def are_ordered(self) -> bool:
        return self.given is not None and self.given.ordered

    @property
    def open(self) -> Sequence[Shape]:
        return [self.given] if self.given else self.every

    def refuse_others_options(self, shape: Shape, options: Options) -> None:
        for name in options.task_option.keys() - shape.own_options.keys():
            problem = f"The task {shape.task} has no option {quoted(name)}.{did_you_mean(name, shape.own_options)}"
            raise UsageError(problem, "Correct `task_option`.")
        for option in (option for other in self.every for option in other.takes if option not in shape.takes):
            if getattr(options, option):
                raise InputError(f"The task {shape.task} has no use for this option.", f"Leave out `{option}`.")

    def usual(self, kind: str, has_positive: bool = False) -> Shape:
        """The given one, or else the first with these traits. Any later one has to be asked for."""
        return self.given or next(each for each in self.every if (each.kind, each.has_positive) == (kind, has_positive))
