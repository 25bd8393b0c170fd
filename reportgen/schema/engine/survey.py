"""The one look at a table from which its meaning is settled."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field, replace
from functools import cached_property
from typing import Protocol

import numpy as np
import pyarrow as pa

from reportgen.core.data.frozen import frozen
from reportgen.errors import InputError, quoted
from reportgen.options import Options
from reportgen.read import dates
from reportgen.read.aside import Aside
from reportgen.read.columns import Column, Rows
from reportgen.read.table import Note, Table, Wanted
from reportgen.schema.classes.class_columns import ClassNames
from reportgen.schema.classes.decoded import Decoded
from reportgen.schema.clues import layouts, names
from reportgen.schema.engine.given import free_columns
from reportgen.schema.engine.proposals import Proposal, Role
from reportgen.schema.engine.schema import Schema
from reportgen.schema.engine.shape import Shapes


class Joint(Protocol):
    """Columns that hold a truth together. The survey's rows have a column of its name that stands for them."""

    @property
    def name(self) -> str: ...


@frozen
class Survey:
    table: Table
    """From which the rows can be read again."""
    rows: Rows
    """The columns worth reading: all their rows, or a sample where those are too many to hold."""
    count: int
    """Of all the rows."""
    whole: bool
    head: Rows
    """The first rows, with every column."""
    options: Options
    shapes: Shapes
    wanted: Wanted
    layout: layouts.Match
    notes: Sequence[Note] = ()
    frequencies: Mapping[str, Counter[str]] = field(default_factory=dict)
    """Beside a sample, how often each label of a column stands among all the rows."""
    may_be_stacked: bool = False
    """Whether a sample showed that ids or a run of truths come again."""
    aside: Aside = field(default_factory=Aside)
    """The columns that the scan may want."""
    unread: Mapping[str, str | None] = field(default_factory=dict)
    """For each column, why it is not among those, if it is not."""
    settled: Mapping[Role, Proposal] = field(default_factory=dict)
    """The roles that the resolver has filled so far."""
    joint_truth: Joint | None = None
    class_names: ClassNames | None = None
    """Finds the truth's classes in columns' names, once the truth is settled and if it has classes."""
    draft: Schema | None = None
    reviewed_rows: Rows | None = None

    @property
    def schema(self) -> Schema:
        """As far as it is settled. There is one once the truth and the models are."""
        assert self.draft
        return self.draft

    @property
    def reviewed(self) -> "Survey":
        """Where models are stacked, with only the rows of the one under review."""
        return self if self.reviewed_rows is None else replace(self, rows=self.reviewed_rows)

    @property
    def file(self) -> str:
        return self.rows.file

    @property
    def header(self) -> list[str]:
        return list(self.head)

    @property
    def truth(self) -> Column:
        """All 0 for a task that has none, so that the rules for rows need not ask."""
        if "truth" not in self.settled:
            return replace(next(iter(self.rows.values())), values=pa.chunked_array([np.zeros(self.rows.count, int)]))
        return self.rows[self.joint_truth.name if self.joint_truth else self.columns("truth")[0]]

    @property
    def decoded_truth(self) -> Decoded | None:
        return self.joint_truth if isinstance(self.joint_truth, Decoded) else None

    @cached_property
    def taken(self) -> set[str]:
        return {name for proposal in self.settled.values() if proposal.is_exclusive for name in proposal.columns}

    @cached_property
    def free(self) -> list[str]:
        """The columns that were read and have no role yet."""
        return [name for name in free_columns(self.options, self.rows) if name not in self.taken and name in self.head]

    @cached_property
    def named_for_models(self) -> list[str]:
        return names.model_columns(list(self.rows))

    @cached_property
    def predicted_scores(self) -> dict[str, str]:
        return names.predicted_scores(list(self.rows))

    @cached_property
    def date_columns(self) -> set[str]:
        """Dates such as "prediction_time" and "target_time", which say when, where another column says what."""
        loosely_named = [name for name in self.rows if not names.plain_role(name) and self.rows[name].shape == "text"]
        dated = {name for name in loosely_named if dates.is_date(self.rows[name])}
        return dated if {*names.outputs(self.rows), *self.named_for_models} - dated else set()

    def columns(self, role: Role) -> tuple[str, ...]:
        return self.settled[role].columns if role in self.settled else ()

    def column(self, role: Role) -> str | None:
        return next(iter(self.columns(role)), None)

    @property
    def class_scores(self) -> list[Proposal]:
        """One for each model that has a column for each class."""
        return self.settled["class_scores"].by_model if "class_scores" in self.settled else []

    def called(self, name: str) -> str | None:
        """What a column's name says that it holds, in this table's layout."""
        if name in self.date_columns:
            return None
        by_name = self.layout.holds.get(name) or self.predicted_scores.get(name) or names.role(name)
        return by_name or ("pred" if name in self.named_for_models else None)

    def refuse_repeated_names(self, used: Iterable[str]) -> None:
        repeated = set(names.repeated(self.header).values())
        for name in filter(repeated.__contains__, used):
            problem = f"{self.file} has more than one column called {quoted(name)}."
            raise InputError(problem, "Rename or remove one of them.")

    def after(self, proposal: Proposal) -> "Survey":
        return replace(self, settled={**self.settled, proposal.role: proposal})
