"""Cases that are too many to hold."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np

from reportgen.cases import row_order, series_parts
from reportgen.cases.convert import Converted, convert
from reportgen.cases.imputed_errors import ImputedErrors, with_naive_stand_ins
from reportgen.cases.stacks import column_of, seen_by
from reportgen.core.data.cases import Cases
from reportgen.core.data.timeline import Forecasting
from reportgen.read.columns import Rows
from reportgen.read.stretches import Order, stretch
from reportgen.read.summary_rows import without_summary_rows
from reportgen.read.table import Progress, Table, Wanted
from reportgen.schema.clues.names import HINTS
from reportgen.schema.engine.schema import Schema
from reportgen.schema.rows.splits import judged_rows

T = TypeVar("T")


def _judged(schema: Schema, rows: Rows) -> Rows:
    return judged_rows(schema.split, seen_by(schema.models[0].stacked, rows))


def _converted(
    rows: Rows,
    schema: Schema,
    keeps_unanswered: bool,
    imputed_errors: ImputedErrors | None,
    forecasting: Forecasting | None,
    order: Order | None,
) -> Converted:
    rows = _judged(schema, rows)
    found = convert(schema, rows, keeps_unanswered)
    cases = imputed_errors(found.cases) if imputed_errors else found.cases
    if forecasting:
        cases = series_parts.with_timeline(forecasting, cases, rows, found.kept)
    if order:
        places = order.places(rows)
        cases = row_order.in_order(cases, places if found.kept is None else places[found.kept])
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
    order: Order | None = None
    """It stands in for a time, if the errors run on along it."""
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
            order=self.order,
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

    def _errors_run_on(self, order: Order, judged: Rows, count: int) -> bool:
        """In about a batch of the `count` rows, from the first that is judged."""
        wanted, own = self.wanted.of(columns_of(self.schema)), order.places(judged)
        first = own.min(where=own >= 0, initial=np.inf)
        places = order.places(seen_by(self.schema.models[0].stacked, self.surveyed))
        later = np.sort(places[places >= first])[: 1 + wanted.batch_rows * len(places) // count]
        rows = stretch(self.table, wanted, order, first, later[-1]) if len(later) else None
        if rows is None:
            return False
        cases = replace(self, order=order)._convert(without_summary_rows(rows, HINTS)[0]).cases
        return bool(len(cases) and cases.timeline and row_order.errors_run_on(self.schema, cases, cases.timeline.time))

    def with_order(self, count: int) -> "Streamed":
        if not row_order.may_matter(self.schema, self.sample):
            return self
        judged = _judged(self.schema, self.surveyed)
        for order in dict.fromkeys([Order(row_order.counter_of(self.schema, judged)), Order()]):
            if self._errors_run_on(order, judged, count):
                return replace(self, order=order)
        return self

    def counting_unanswered(self) -> "Streamed":
        kept = replace(self, keeps_unanswered=True, dropped=Counter())
        return replace(kept, imputed_errors=ImputedErrors.of(self.schema, kept))

    def of_models(self, schema: Schema) -> "Streamed":
        """The same table under a schema with other models."""
        imputed_errors = self.imputed_errors and replace(self.imputed_errors, schema=schema)
        return replace(self, schema=schema, imputed_errors=imputed_errors, dropped=Counter())
