"""Gives a forecast's cases their series, their horizon and their naive forecast."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from reportgen.cases.join import positions_in
from reportgen.cases.known_truths import KnownTruths, Observed, Rule, distinct
from reportgen.cases.naive_rules import best_rule
from reportgen.cases.sources import open_source
from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import Cases
from reportgen.core.data.frozen import frozen
from reportgen.core.data.timeline import Forecasting, Timeline
from reportgen.errors import InputError, listed, quoted
from reportgen.options import Options
from reportgen.read.answers import refuse_different_units
from reportgen.read.columns import Rows, as_text
from reportgen.read.gathering import read_whole
from reportgen.read.names import matching
from reportgen.read.summary_rows import without_summary_rows
from reportgen.read.table import Progress, Table, Wanted
from reportgen.schema.clues.names import HINTS
from reportgen.schema.engine.schema import Schema
from reportgen.schema.forecasts import forecast
from reportgen.schema.forecasts.forecast import Places
from reportgen.schema.rows import time

# Up to two months of days each have their own results. More are joined into about a dozen bands.
MOST_HORIZONS, BANDS = 62, 12


def observed(schema: Schema, rows: Rows, places: Places) -> Observed:
    return Observed(places.series, places.time, rows[schema.truth].numbers())


@frozen
class Past:
    """The columns of a file of earlier truths."""

    file: str
    series: Sequence[str]
    time: Sequence[str]
    """Its column, and those of any finer parts."""
    truth: str
    date_order: str | None

    @classmethod
    def opened(cls, path: Path, schema: Schema, options: Options) -> tuple[Table, "Past"]:
        assert schema.time and schema.forecast
        table = open_source(path, replace(options, sheet=None, pred=(), score=()))
        spelt = {
            name: matching(name, table.names) for name in (*schema.forecast.series, *schema.time.columns, schema.truth)
        }
        lacking = [name for name, own in spelt.items() if not own]
        if lacking:
            problem = f"{table.name} has no column {listed(lacking)}. It has {listed(table.names, 12)}."
            raise InputError(problem, "Give `past` the same names for the series, the time and the truth.")
        series, when = ([spelt[name][0] for name in names] for names in (schema.forecast.series, schema.time.columns))
        return table, cls(table.name, series, when, spelt[schema.truth][0], options.date_order)

    @property
    def wanted(self) -> Wanted:
        return Wanted([*self.series, *self.time, self.truth])

    def refuse_strangers(self, schema: Schema, ours: Array, theirs: Array) -> None:
        assert schema.forecast
        if (positions_in(distinct(ours), theirs) < 0).all():
            problem = f"{self.file} has none of the series in {listed(schema.forecast.series)}."
            raise InputError(problem, "Check `past` and `series`.")

    def observed(self, schema: Schema, ours: Rows, rows: Rows) -> Observed:
        assert schema.time
        when = time.read_beside(schema.time, rows[self.time[0]], self.date_order, "past")
        when = time.with_finer(when, dict(zip(schema.time.finer, self.time[1:], strict=True)))
        if (when.form is None) != (schema.time.form is None):
            problem = f"{quoted(schema.time.column)} holds dates in one file and numbers in the other."
            raise InputError(problem, f"Write it in {rows.file} as in the predictions.")
        series = forecast.series_hashes([rows[name] for name in self.series], rows.count)
        found = Places(series, time.values(when, rows))
        refuse_different_units([ours[schema.truth], rows[self.truth]])
        truth, hashes = rows[self.truth].numbers(), found.hashes()
        _, firsts, codes = np.unique(hashes, return_index=True, return_inverse=True)
        differs = (np.abs(truth - truth[firsts][codes]) > 0) & ~np.isnan(found.time)
        if differs.any():
            problem = "is not the truth that an earlier row gives for the same series and time"
            raise rows[self.truth].error(int(differs.argmax()), problem, "Keep one, or name another `series` column.")
        return Observed(found.series, found.time, truth)


def whole_past(schema: Schema, ours: Rows, places: Places, options: Options, progress: Progress) -> Observed | None:
    if not options.past:
        return None
    table, past = Past.opened(options.past, schema, options)
    found = past.observed(schema, ours, without_summary_rows(read_whole(table, past.wanted, progress), HINTS)[0])
    past.refuse_strangers(schema, places.series, found.series)
    return found


def horizons(steps: Array) -> tuple[tuple[int, int], ...]:
    """The first and the last step of each band."""
    known = np.sort(distinct(steps[~np.isnan(steps)]))
    parts = np.array_split(known, len(known) if len(known) <= MOST_HORIZONS else BANDS) if len(known) else []
    return tuple((int(part[0]), int(part[-1])) for part in parts)


def with_horizons(cases: Cases, steps: Array, forecasting: Forecasting) -> Cases:
    """Those without one get the index after the last band."""
    codes = np.searchsorted([last for _, last in forecasting.horizons], steps)
    return replace(cases, parts={**cases.parts, "horizon": codes.astype(np.int8)})


def series_names(schema: Schema, firsts: Rows) -> tuple[str, ...]:
    """From a row of each series."""
    assert schema.forecast
    if not schema.unprinted.isdisjoint(schema.forecast.series):
        return tuple(f"#{number + 1}" for number in range(firsts.count))
    cells = [as_text(firsts[name].values).to_pylist() for name in schema.forecast.series]
    return tuple(" / ".join(parts) for parts in zip(*cells, strict=True))


@frozen
class Backtest:
    """What all the rows of some series, and their past, say of them."""

    known: KnownTruths
    forecasting: Forecasting
    rule: Rule
    scale_season: int

    @classmethod
    def of(cls, schema: Schema, rows: Rows, found: Places, past: Observed | None, options: Options) -> "Backtest":
        assert schema.forecast and schema.time
        own, season, is_dated = observed(schema, rows, found), options.season or 1, schema.time.form is not None
        models = schema.stack.models if schema.stack else [model.name for model in schema.models]
        # The input's own series come first, in order of appearance.
        firsts = rows.only(schema.forecast.series).take(positions_in(own.series, distinct(own.series)))
        forecasting = Forecasting(
            is_dated=is_dated,
            knows_horizon=bool(schema.forecast.cutoff or schema.forecast.horizon),
            season=season,
            series=series_names(schema, firsts),
            has_past=past is not None,
            naive_rivals=tuple(filter(forecast.is_naive, models)),
        )
        plain = cls(KnownTruths.of(own, past, Rule(season), is_dated, season), forecasting, Rule(season), season)
        if options.season:
            return plain
        rule = best_rule(own, past, plain._cutoffs_and_steps(found)[0], plain.known.calendar, is_dated)
        forecasting = replace(forecasting, season=rule.season, cycle=rule.cycle, repeats_mean=rule.repeats_mean)
        return (
            plain
            if rule == plain.rule
            else replace(plain, forecasting=forecasting, rule=rule).for_other_series(own, past)
        )

    def for_other_series(self, own: Observed, past: Observed | None) -> "Backtest":
        """By the same rule and calendar."""
        given = (self.rule, self.forecasting.is_dated, self.scale_season, self.known.calendar)
        return replace(self, known=KnownTruths.of(own, past, *given))

    def _cutoffs_and_steps(self, found: Places) -> tuple[Array | None, Array | None]:
        cutoff, steps = found.cutoff, found.horizon
        if cutoff is not None and steps is None:
            steps = np.maximum(self.known.calendar.steps_between(cutoff, found.time), 1)
        if cutoff is None and steps is not None:
            # Some count the first step that is not known as 0.
            cutoff = self.known.steps_before(found.time, steps + 1 - np.nanmin(steps, initial=1))
        return cutoff, steps

    def timeline(self, found: Places) -> tuple[Timeline, Array | None]:
        """With the steps ahead, if they are known."""
        cutoff, steps = self._cutoffs_and_steps(found)
        naive, scale = self.known.naive_and_scale(found.series, found.time, cutoff)
        return Timeline(found.time, positions_in(self.known.series, found.series), cutoff, naive, scale), steps

    def apply(self, cases: Cases, found: Places) -> tuple[Cases, Forecasting]:
        timeline, steps = self.timeline(found)
        assert timeline.naive is not None
        cases, lacking = replace(cases, timeline=timeline), np.isnan(timeline.naive)
        forecasting = replace(self.forecasting, has_naive=not lacking.all(), all_have_naive=not lacking.any())
        if steps is None:
            return cases, forecasting
        forecasting = replace(forecasting, horizons=horizons(steps))
        return with_horizons(cases, steps, forecasting), forecasting
