"""A forecast that is too large to hold. Its naive forecasts are worked out for some whole series at a time."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.cases import forecasts, naive_rules
from reportgen.cases.forecasts import Backtest, Past
from reportgen.cases.join import positions_in
from reportgen.cases.known_truths import distinct
from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import Cases, Source
from reportgen.core.data.frozen import frozen
from reportgen.core.data.timeline import Forecasting, Timeline
from reportgen.options import Options
from reportgen.read.columns import Rows
from reportgen.read.joining import concatenated
from reportgen.read.shuffle import Combine, Part, Shuffled, Side
from reportgen.read.table import Progress, Table, Wanted
from reportgen.schema.clues.names import HINTS
from reportgen.schema.engine.schema import Schema
from reportgen.schema.forecasts import forecast

# No column's own name starts so.
ADDED = SERIES, CUTOFF, STEPS, NAIVE, SCALE = [
    f"\x1e{name}" for name in ("series", "cutoff", "steps", "naive", "scale")
]


def _by_series(columns: Sequence[str], rows: Rows) -> tuple[Rows, Array]:
    return rows, forecast.series_hashes([rows[name] for name in columns], rows.count)


@frozen
class _Seen:
    firsts: Rows
    """Of each series."""
    series: Array
    chosen: list[Rows]
    """All the rows of a few series."""

    @classmethod
    def of(cls, columns: Sequence[str], chosen: Array, batch: Rows) -> "_Seen":
        rows, hashes = _by_series(columns, batch)
        series = distinct(hashes)
        own = np.flatnonzero(positions_in(chosen, hashes) >= 0)
        return cls(rows.take(positions_in(hashes, series)), series, [rows.take(own)])

    def __add__(self, other: "_Seen") -> "_Seen":
        new = np.flatnonzero(positions_in(self.series, other.series) < 0)
        firsts = concatenated([self.firsts, other.firsts.take(new)]) if len(new) else self.firsts
        return _Seen(firsts, np.append(self.series, other.series[new]), self.chosen + other.chosen)


def _with_history(
    schema: Schema, of_some: Backtest, series: Array, past: Past | None, names: Sequence[str], part: Part
) -> Rows:
    assert schema.time and schema.forecast
    rows, *earlier = part.sides
    added: dict[str, Array | None] = dict.fromkeys(ADDED)
    if rows.count:
        places = forecast.places(schema.time, schema.forecast, rows)
        forecast.refuse_unsound(places, schema.forecast, schema.time, rows)
        observed = past.observed(schema, rows, earlier[0]) if past and earlier[0].count else None
        timeline, steps = of_some.for_other_series(forecasts.observed(schema, rows, places), observed).timeline(places)
        numbers = positions_in(series, places.series)
        added = {SERIES: numbers, CUTOFF: timeline.cutoff, STEPS: steps, NAIVE: timeline.naive, SCALE: timeline.scale}
    arrays = {name: pa.array(np.full(rows.count, np.nan) if each is None else each) for name, each in added.items()}
    return Rows({**rows, **Rows.of(arrays, rows.origin, rows.lines)}, rows.lines).only(names)


class WithHistory(Shuffled):
    """It has the columns `ADDED` too. A few whole series settle the calendar and the naive rule."""

    def __init__(
        self,
        table: Table,
        read_as: Wanted,
        schema: Schema,
        sample: Rows,
        count: int,
        options: Options,
        progress: Progress,
    ) -> None:
        super().__init__(table)
        assert schema.time and schema.forecast
        self.table, self.read_as, self.schema, columns = table, read_as, schema, schema.forecast.series
        self.needed = [*schema.forecast_key, *filter(None, [schema.forecast.horizon]), schema.truth]
        chosen = naive_rules.some_series(_by_series(columns, sample)[1], count)
        seen = table.map_reduce(self._wanted(()), partial(_Seen.of, columns, chosen), progress)
        self.series, rows = seen.series, concatenated(seen.chosen)
        self.past, observed = None, None
        if options.past:
            self.past_table, self.past = Past.opened(options.past, schema, options)
            of_past = self.past_table.map_reduce(
                self.past.wanted, partial(_Seen.of, self.past.series, chosen), progress
            )
            self.past.refuse_strangers(schema, seen.series, of_past.series)
            earlier = concatenated(of_past.chosen)
            observed = self.past.observed(schema, rows, earlier) if earlier.count else None
        self.of_some = Backtest.of(schema, rows, forecast.places(schema.time, schema.forecast, rows), observed, options)
        names = forecasts.series_names(schema, seen.firsts)
        self.forecasting = replace(self.of_some.forecasting, series=names, has_past=self.past is not None)
        blanks = Rows.of(
            dict.fromkeys(ADDED, pa.array(np.zeros(table.head.count))), table.head.origin, table.head.lines
        )
        self.head = Rows({**table.head, **blanks}, table.head.lines)

    def _wanted(self, names: Sequence[str]) -> Wanted:
        return self.read_as.of([name for name in dict.fromkeys([*names, *self.needed]) if name not in ADDED])

    def recipe(self, wanted: Wanted) -> tuple[Sequence[Side], Combine]:
        assert self.schema.forecast
        sides = [Side(self.table, self._wanted(wanted.names), partial(_by_series, self.schema.forecast.series), HINTS)]
        if self.past:
            sides.append(Side(self.past_table, self.past.wanted, partial(_by_series, self.past.series), HINTS))
        return sides, partial(_with_history, self.schema, self.of_some, self.series, self.past, wanted.names)


def with_timeline(forecasting: Forecasting, cases: Cases, rows: Rows, kept: Array | None) -> Cases:
    """From the rows of a `WithHistory`. Until the horizons are known, the cases carry their steps."""
    assert cases.timeline
    series, cutoff, steps, naive, scale = (
        rows[name].values.to_numpy()[slice(None) if kept is None else kept] for name in ADDED
    )
    known = (cutoff if forecasting.knows_horizon else None, naive, scale if forecasting.has_past else None)
    cases = replace(cases, timeline=Timeline(cases.timeline.time, series, *known))
    return (
        forecasts.with_horizons(cases, steps, forecasting)
        if forecasting.horizons
        else replace(cases, named={**cases.named, STEPS: steps})
    )


def _facts(cases: Cases) -> dict[str, Any]:
    assert cases.timeline and cases.timeline.naive is not None
    with_naive = np.count_nonzero(~np.isnan(cases.timeline.naive))
    return {"cases": len(cases), "with_naive": with_naive, "steps": [distinct(cases.named[STEPS])]}


def described(forecasting: Forecasting, source: Source) -> Forecasting:
    """With what only the cases themselves show."""
    found = source.map_reduce(_facts)
    return replace(
        forecasting,
        has_naive=found["with_naive"] > 0,
        all_have_naive=found["with_naive"] == found["cases"],
        horizons=forecasts.horizons(np.concatenate(found["steps"])),
    )
