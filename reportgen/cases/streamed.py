"""Cases that are too many to hold."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, TypeVar

from reportgen.cases import row_order, series_parts
from reportgen.cases.convert import Converted, convert
from reportgen.cases.imputed_errors import ImputedErrors, with_naive_stand_ins
from reportgen.cases.stacks import column_of, seen_by
from reportgen.core.data.cases import Cases
from reportgen.core.data.timeline import Forecasting, Timeline
from reportgen.read.columns import Rows, line_numbers, lines_of
from reportgen.read.summary_rows import without_summary_rows
from reportgen.read.table import Progress, Table, Wanted, ignore_progress, regrouped
from reportgen.schema.clues.names import HINTS
from reportgen.schema.engine.schema import Schema
from reportgen.schema.rows.splits import judged_rows

T = TypeVar("T")


def _converted(
    rows: Rows,
    schema: Schema,
    keeps_unanswered: bool,
    imputed_errors: ImputedErrors | None,
    forecasting: Forecasting | None,
    follows_rows: bool,
) -> Converted:
    rows = judged_rows(schema.split, seen_by(schema.models[0].stacked, rows))
    found = convert(schema, rows, keeps_unanswered)
    cases = imputed_errors(found.cases) if imputed_errors else found.cases
    if forecasting:
        cases = series_parts.with_timeline(forecasting, cases, rows, found.kept)
    if follows_rows:
        lines = line_numbers(rows.lines) if found.kept is None else lines_of(rows.lines, found.kept)
        cases = replace(cases, timeline=Timeline(lines.astype(float), is_row_order=True))
    return found._replace(cases=cases if schema.has_baseline else with_naive_stand_ins(cases))


def columns_of(schema: Schema) -> list[str]:
    stacked = dict.fromkeys(model.stacked for model in schema.models)
    return [
        *(column_of(model, name) for model in stacked for name in schema.columns),
        *(series_parts.ADDED if schema.forecast else ()),
    ]


def _summarise(rows: Rows, converted: Callable[[Rows], Converted], summarise: Callable[[Cases], Any]) -> dict[str, Any]:
    cases, dropped, _ = converted(without_summary_rows(rows, HINTS)[0])
    return {"summary": summarise(replace(cases, start=abs(int(rows.lines[0])))), "dropped": dict(dropped)}


@dataclass
class Streamed:
    """Cases that are read again, batch by batch, for each pass."""

    table: Table
    wanted: Wanted
    schema: Schema
    surveyed: Rows
    """A sample of the rows."""
    progress: Progress
    forecasting: Forecasting | None = None
    follows_rows: bool = False
    """Whether errors run on from row to row, so that the lines stand in for a time."""
    keeps_unanswered: bool = False
    imputed_errors: ImputedErrors | None = None
    """If given, they fill the gaps of those cases."""
    dropped: Counter[str] = field(default_factory=Counter)
    """Known after the first pass."""

    @property
    def _convert(self) -> Callable[[Rows], Converted]:
        return partial(
            _converted,
            schema=self.schema,
            keeps_unanswered=self.keeps_unanswered,
            imputed_errors=self.imputed_errors,
            forecasting=self.forecasting,
            follows_rows=self.follows_rows,
        )

    @cached_property
    def in_sample(self) -> Converted:
        return self._convert(self.surveyed)

    @property
    def sample(self) -> Cases:
        return self.in_sample.cases

    def map_reduce(self, summarise: Callable[[Cases], T]) -> T:
        total = self.table.map_reduce(
            self.wanted.of(columns_of(self.schema)),
            partial(_summarise, converted=self._convert, summarise=summarise),
            self.progress,
        )
        self.dropped.clear()
        self.dropped.update(total["dropped"])
        summary: T = total["summary"]
        return summary

    def with_order(self) -> "Streamed":
        """The first batch is examined, as a sample has no neighbours. A remote or joined table has no order."""
        if self.table.is_remote or self.table.is_shuffled or not row_order.may_matter(self.schema, self.sample):
            return self
        wanted = self.wanted.of(columns_of(self.schema))
        batch = next(regrouped(self.table.batches(wanted, ignore_progress), wanted.batch_rows))
        cases = self._convert(without_summary_rows(batch, HINTS)[0]).cases
        ordered = row_order.with_order(cases, self.schema.shape.has_amounts, None) if len(cases) else cases
        return replace(self, follows_rows=True) if ordered.timeline else self

    def counting_unanswered(self) -> "Streamed":
        kept = replace(self, keeps_unanswered=True, dropped=Counter())
        return replace(kept, imputed_errors=ImputedErrors.of(self.schema, kept))

    def of_models(self, schema: Schema) -> "Streamed":
        """The same table under a schema with other models."""
        imputed_errors = self.imputed_errors and replace(self.imputed_errors, schema=schema)
        return replace(self, schema=schema, imputed_errors=imputed_errors, dropped=Counter())
