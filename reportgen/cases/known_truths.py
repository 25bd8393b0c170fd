"""The truths of each series over time, from which the naive forecast and MASE's scale follow."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.cases.join import positions_in
from reportgen.core.data.arrays import Array
from reportgen.core.data.frozen import frozen
from reportgen.core.data.timeline import Cycle
from reportgen.read.calendar import Calendar


class Observed(NamedTuple):
    series: Array
    """A hash."""
    time: Array
    truth: Array

    def take(self, rows: Array) -> "Observed":
        return Observed(*(values[rows] for values in self))


class Rule(NamedTuple):
    """How the naive forecast is made. By default it repeats the last known value."""

    season: int = 1
    cycle: Cycle | None = None
    repeats_mean: bool = False


def distinct(values: Array) -> Array:
    """In order of first appearance, which needs no sort."""
    return np.asarray(pc.unique(pa.array(values)))


@frozen
class _Sequences:
    """Values in groups, each in order of time."""

    keys: Array
    """The group times `span`, plus the rank of the time."""
    values: Array
    span: int

    @classmethod
    def of(cls, groups: Array, ranks: Array, values: Array, span: int) -> "_Sequences":
        """Of several values for one group and time, the first is kept."""
        keys = groups * span + ranks
        # Rows are mostly in order already, which a stable sort finds out at once.
        order = np.argsort(keys, kind="stable")
        firsts = order[np.diff(keys[order], prepend=-1) != 0]
        return cls(keys[firsts], values[firsts], span)

    def latest(self, groups: Array, ranks: Array) -> Array:
        """The last value at or before each time, or NaN."""
        if not len(self.keys):
            return np.full(len(groups), np.nan)
        places = np.searchsorted(self.keys, groups * self.span + ranks, "right") - 1
        return np.where((places >= 0) & (self.keys[places] >= groups * self.span), self.values[places], np.nan)

    @property
    def continues(self) -> Array:
        """For each value but the first, whether the one before is in its group."""
        return np.asarray(np.diff(self.keys // self.span) == 0)

    def running_means(self) -> "_Sequences":
        if not len(self.keys):
            return self
        # Each group is added up alone, so that a huge one costs a tiny one no digits.
        groups = np.split(self.values, np.flatnonzero(~self.continues) + 1)
        means = [np.cumsum(values) / np.arange(1, len(values) + 1) for values in groups]
        return _Sequences(self.keys, np.concatenate(means), self.span)


def _mean_changes(by_phase: _Sequences, season: int) -> _Sequences:
    """For each series and time, the mean absolute change over a season until then."""
    span, continues = by_phase.span, by_phase.continues
    groups, ranks = np.divmod(by_phase.keys[1:][continues], span)
    return _Sequences.of(groups // season, ranks, np.abs(np.diff(by_phase.values))[continues], span).running_means()


@frozen
class KnownTruths:
    series: Array
    """Their hashes."""
    times: Array
    """All that occur, in order."""
    calendar: Calendar
    season: int
    by_phase: _Sequences
    """What the naive forecast repeats, grouped by series and by place in the season."""
    scales: _Sequences | None

    @classmethod
    def of(
        cls,
        own: Observed,
        past: Observed | None,
        rule: Rule,
        is_dated: bool,
        scale_season: int | None = None,
        calendar: Calendar | None = None,
    ) -> "KnownTruths":
        """Where both have a time, the input's own truth counts. `scale_season` is MASE's, if that is wanted."""
        both = Observed(*map(np.concatenate, zip(own, past, strict=True))) if past else own
        series, times = distinct(both.series), np.sort(distinct(both.time[~np.isnan(both.time)]))
        codes, ranks = positions_in(series, both.series), positions_in(times, both.time)
        is_known = (ranks >= 0) & ~np.isnan(both.truth)
        in_order = _Sequences.of(codes[is_known], ranks[is_known], both.truth[is_known], len(times))
        if calendar is None:
            moments, continues = times[in_order.keys % len(times)], in_order.continues
            calendar = Calendar.of(times, moments[:-1][continues], moments[1:][continues], is_dated)
        places = calendar.places(times)

        def by_phase(rows: Array, season: int) -> _Sequences:
            groups = codes * season + (places % season).astype(np.intp)[ranks]
            return _Sequences.of(groups[rows], ranks[rows], both.truth[rows], len(times))

        scales = None
        if past and scale_season:
            of_past = is_known & (np.arange(len(ranks)) >= len(own.time))
            scales = _mean_changes(by_phase(of_past, scale_season), scale_season)
        repeated = in_order if rule.season == 1 else by_phase(is_known, rule.season)
        return cls(
            series, times, calendar, rule.season, repeated.running_means() if rule.repeats_mean else repeated, scales
        )

    def steps_before(self, time: Array, steps: Array) -> Array:
        """The times that lie so many steps earlier."""
        known, firsts = np.unique(self.calendar.places(self.times)[::-1], return_index=True)
        latest, wanted = self.times[::-1][firsts], self.calendar.places(time) - steps
        step = np.ptp(latest) / np.ptp(known) if len(known) > 1 else self.calendar.step
        return np.asarray(np.interp(wanted, known, latest) + np.minimum(wanted - known[0], 0) * step)

    def naive_and_scale(self, series: Array, time: Array, cutoff: Array | None) -> tuple[Array, Array | None]:
        """From the truths up to the cutoff, and never the case's own. Without a cutoff, from all the earlier ones."""
        codes, ranks = positions_in(self.series, series), positions_in(self.times, time)
        last_known = ranks - 1
        if cutoff is not None:
            up_to_cutoff = np.searchsorted(self.times, np.nan_to_num(cutoff, nan=-np.inf), "right") - 1
            last_known = np.minimum(last_known, up_to_cutoff)
        last_known = np.maximum(last_known, -1)
        phases = (self.calendar.places(self.times) % self.season).astype(np.intp)[ranks]
        naive = self.by_phase.latest(codes * self.season + phases, last_known)
        if self.scales is None:
            return naive, None
        scale = self.scales.latest(codes, last_known)
        return naive, np.where(scale > 0, scale, np.nan)
