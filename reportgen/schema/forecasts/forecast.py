"""Whether dated amounts are a forecast, and the columns that say of what and from when."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from reportgen.core.data.arrays import Array, bits, scramble, sorted_distinct
from reportgen.errors import InputError, listed, quoted
from reportgen.options import Options
from reportgen.read import dates
from reportgen.read.calendar import Calendar
from reportgen.read.columns import Column, Rows, lines_of
from reportgen.read.names import has_word, is_one_of, other_words
from reportgen.schema.clues import conventions as known
from reportgen.schema.clues import hints, names, row_words
from reportgen.schema.clues.spelling import near_twins, with_one_form
from reportgen.schema.engine.given import says_forecast
from reportgen.schema.engine.proposals import Strength
from reportgen.schema.engine.rules import ColumnRule, Group, Search, by_option, together
from reportgen.schema.engine.schema import ForecastColumns, Model, Schema, Time
from reportgen.schema.engine.survey import Survey
from reportgen.schema.forecasts import bounds
from reportgen.schema.rows import ids, time

# Each is read in full, and few tables need more to name a series.
MOST_SERIES_COLUMNS = 6
# With nothing else to go by, rows are a forecast if this share of their times lie one step apart, and the average
# series has so many of them. Sales of single houses have neither.
REGULAR, FEWEST_TIMES = 0.6, 3
# A column of unknown name that tells fewer of the rows apart than this share may only mark some corrected ones.
MANY_ALIKE = 0.1
# With so many series, a sample of a few in a hundred rows meets most times.
MANY_SERIES = 100
# So that a very wide table costs no time.
MOST_LOOKED_AT = 200
# A longer cell is a remark.
LONGEST_NAME = 80


class Places(NamedTuple):
    """For each row, what it forecasts and from when. NaN where that is missing."""

    series: Array
    """A hash."""
    time: Array
    cutoff: Array | None = None
    horizon: Array | None = None

    def take(self, rows: Array) -> "Places":
        cutoff, horizon = (None if values is None else values[rows] for values in (self.cutoff, self.horizon))
        return Places(self.series[rows], self.time[rows], cutoff, horizon)

    def hashes(self) -> Array:
        """Alike in any format of file. BLANK without a time."""
        total = self.series
        for values in (self.time, self.horizon if self.cutoff is None else self.cutoff):
            if values is not None:
                total = scramble(scramble(total) + bits(values))
        return np.where(np.isnan(self.time), ids.BLANK, total)


def series_hashes(columns: Sequence[Column], count: int) -> Array:
    return ids.hashes(list(map(with_one_form, columns))) if columns else np.zeros(count, np.uint64)


def places(when: Time, columns: ForecastColumns, rows: Rows) -> Places:
    series, times = (
        series_hashes([rows[name] for name in columns.series], rows.count),
        time.values(when, rows),
    )
    horizon = rows[columns.horizon].numbers() if columns.horizon else None
    if horizon is not None and columns.horizon_seconds:
        return Places(series, times, times - horizon * columns.horizon_seconds)
    cutoff = time.values(columns.cutoff, rows) if columns.cutoff else None
    return Places(series, times, cutoff, horizon)


def is_naive(name: str) -> bool:
    return (has_word(name, row_words.NAIVE) and not has_word(name, "bayes")) or is_one_of(name, row_words.NAIVE_RULES)


def nixtla_models(head: Rows, free: Iterable[str]) -> list[str]:
    """There a model's column is named after its class, whatever that is. Beside a plain "pred" it is another table."""
    if not {"unique_id", "ds", "y"} <= head.keys() or any(map(names.plain_role, names.outputs(head))):
        return []
    others = [name for name in free if name not in ("unique_id", "ds", "y") and not names.is_bookkeeping(name)]
    of_others = {*bounds.candidates(others), *(f"{name}-median" for name in others)}
    by_name = {*names.model_columns(others), *(name for name in others if names.role(name) == "pred")}
    found = [name for name in others if name[:1].isupper() or name in by_name or is_naive(name)]
    found = [name for name in found if name not in of_others and hints.holds_numbers(head[name])]
    return sorted(found, key=lambda name: has_word(name, known.YARDSTICKS, row_words.NAIVE))


def _cutoffs(head: Rows, free: Iterable[str]) -> list[str]:
    return [name for name in free if is_one_of(name, row_words.CUTOFFS) and head[name].shape != "fraction"]


def _horizons(head: Rows, free: Iterable[str]) -> list[str]:
    called = time.horizon_names(head)
    return [name for name in free if is_one_of(name, called) and head[name].shape == "whole"]


def _names_a_subject(name: str) -> bool:
    """Such as "store" and "sku_id"."""
    return is_one_of("".join(other_words(name, row_words.SERIES_FILLER)), row_words.FORECAST_SUBJECTS)


def _series(head: Rows, free: Sequence[str], is_declared: bool) -> list[str]:
    """The likeliest first. In what is surely a forecast, any text may name the series."""
    found = [name for name in free if is_one_of(name, row_words.SERIES)]
    found += filter(_names_a_subject, free)
    if is_declared:
        found += [name for name in free if names.is_id(name) or head[name].shape == "text"]
    usable = (name for name in dict.fromkeys(found) if head[name].shape in ("text", "whole"))
    return [name for name in usable if not (names.is_model(name) or dates.is_date(head[name]))][:MOST_SERIES_COLUMNS]


def _other_series(head: Rows, free: Sequence[str]) -> list[str]:
    """Under any name: texts and ids first, and those with few values. A subject's rows are a cluster."""
    unknown = [name for name in free[:MOST_LOOKED_AT] if not has_word(name, row_words.WITHIN_DATES, known.DERIVED)]
    unknown = [name for name in unknown if not (names.is_model(name) or names.is_subject(name))]
    found = [name for name in unknown if names.role(name) in (None, "id") and hints.holds_classes(head[name])]
    found = [name for name in found if len(head[name].cell(0)) < LONGEST_NAME and not dates.is_date(head[name])]
    found.sort(key=lambda name: hints.distinct(head[name]))
    return sorted(found, key=lambda name: head[name].shape != "text" and not names.is_id(name))


def _lead_seconds(name: str) -> int | None:
    """The unit of a name such as "lead_time_hours"."""
    for unit, seconds in row_words.SECONDS_IN.items():
        others = other_words(name, unit, row_words.LEADS, "time forecast in")
        if has_word(name, unit) and has_word(name, row_words.LEADS) and not others:
            return seconds
    return None


def _possible_origins(head: Rows, free: Sequence[str], when: str) -> list[str]:
    """Times of issue, and then lead times. Orders and bookings have those too, so some name must tell of a forecast."""
    is_target = time.is_target(when)
    issues = [name for name in free if time.is_of_issue(name) and dates.is_date(head[name])]
    issues += time.named(head, free) if is_target else []
    leads = [name for name in free if _lead_seconds(name) and hints.holds_numbers(head[name])]
    found = dict.fromkeys([*issues, *leads])
    return [
        name
        for name in found
        if name != when
        and (is_target or has_word(name, "forecast horizon ahead") or is_one_of(name, row_words.ORIGINS))
    ]


def _predicts_amounts(head: Rows, free: Sequence[str], options: Options) -> bool:
    said = options.pred or [*(name for name in free if names.role(name) == "pred"), *names.model_columns(free)]
    numbers = [head[name] for name in said if hints.holds_numbers(head[name])]
    return any(column.shape == "fraction" or hints.distinct(column) > 2 for column in numbers)


def _candidates(head: Rows, free: Sequence[str], options: Options) -> list[str]:
    """For the cutoff and the horizon too, since each of the three makes the others likelier."""
    when = next(iter(time.candidates(head, free, options)), None)
    if when is None:
        return []
    of_origin = [*_cutoffs(head, free), *_horizons(head, free)]
    found = [*of_origin, *_series(head, free, bool(of_origin) or says_forecast(options)), *filter(is_naive, free)]
    if of_origin or _predicts_amounts(head, free, options):
        found += [*_possible_origins(head, free, when), *_other_series(head, free)[:MOST_SERIES_COLUMNS]]
    return found


def _refuse_impossible(found: Places, columns: ForecastColumns, when: Time, rows: Rows) -> None:
    if columns.cutoff and found.cutoff is not None:
        late = found.cutoff > found.time
        if late.any():
            row = int(late.argmax())
            problem = f"is after the time that is forecast, {quoted(rows[when.column].cell(row))}"
            raise rows[columns.cutoff.column].error(row, problem, "Remove such rows, or correct `cutoff` or `time`.")
    if columns.horizon and found.horizon is not None:
        broken = found.horizon % 1 > 0
        if broken.any():
            raise rows[columns.horizon].error(int(broken.argmax()), "is no whole number of steps", "Correct `horizon`.")


def refuse_unsound(found: Places, columns: ForecastColumns, when: Time, rows: Rows) -> None:
    """These may be only some of the rows, so nothing is counted."""
    _refuse_impossible(found, columns, when, rows)
    hashes = found.hashes()
    again = ids.repeated(hashes)
    if not len(again):
        return
    first, second = lines_of(rows.lines, np.flatnonzero(hashes == hashes[np.isin(hashes, again).argmax()])[:2])
    noun = rows[when.column].origin.row_noun or "row"
    problem = f"{rows.file}: {noun} {second} repeats the {listed(columns.key(when))} of {noun} {first}."
    remedy = "Remove the repeats. If they differ, name what tells them apart with `series`, `cutoff` or `model_column`."
    raise InputError(problem, remedy)


def _refuse_two_spellings(found: Places, series: Sequence[str], rows: Rows) -> None:
    """A series would be cut in two. Names such as "a" and "A" are two only if they are forecast for one time."""
    for column in (rows[name] for name in series if rows[name].shape == "text"):
        twins = list(islice(near_twins(column), MOST_LOOKED_AT))
        if not twins:
            continue
        codes, texts, _ = column.spellings
        others = series_hashes([rows[name] for name in series if name != column.name], rows.count)
        hashes = found._replace(series=others).hashes()
        for code, usual in twins:
            if not np.isin(hashes[codes == code], hashes[codes == usual]).any():
                problem = f"may be another spelling of the series {quoted(texts[usual])}"
                raise column.error(int(np.argmax(codes == code)), problem, "Spell each series in one way.")


def _is_regular(found: Places, when: Time, is_whole: bool) -> bool:
    times = np.unique(found.time[~np.isnan(found.time)])
    if len(times) < FEWEST_TIMES or (is_whole and len(found.time) < FEWEST_TIMES * len(sorted_distinct(found.series))):
        return False
    calendar = Calendar.of(times, times[:-1], times[1:], when.form is not None)
    return bool(np.mean(np.diff(calendar.places(times)) == 1) >= REGULAR)


def _repeats(found: Places, rows: Rows, series: Sequence[str]) -> int:
    return len(ids.repeated(found._replace(series=series_hashes([rows[name] for name in series], rows.count)).hashes()))


def _telling_apart(found: Places, rows: Rows, series: list[str], possible: Sequence[str]) -> tuple[list[str], int]:
    """`series` and as few of the possible columns as tell the most rows apart, with the rows that are still alike."""
    taken: list[str] = []
    repeats = _repeats(found, rows, series)
    for name in possible:
        # An id of each row would tell copies apart too.
        if repeats and len(rows[name].spellings.texts) < rows.count:
            fewer = _repeats(found, rows, [*series, *taken, name])
            if fewer < repeats:
                taken, repeats = [*taken, name], fewer
    for name in taken[-2::-1]:
        rest = [other for other in taken if other != name]
        taken = rest if _repeats(found, rows, [*series, *rest]) == repeats else taken
    return [*series, *taken], repeats


def _is_panel(series: Array, times: Array) -> bool:
    """Whether each series has most of the table's times, from its first to its last."""
    codes, places = (np.unique(values, return_inverse=True)[1] for values in (series, times))
    cells = sorted_distinct(codes * (2 * len(times)) + places)
    return bool(len(cells) >= FEWEST_TIMES * (codes.max() + 1) and np.mean(np.diff(cells) == 1) >= REGULAR)


def _has_runs_of_subjects(column: Column) -> bool:
    """Such as one product's rows after another's. They are two series, even if their times do not overlap."""
    if not _names_a_subject(column.name):
        return False
    codes, texts, _ = column.spellings
    runs = 1 + int(np.count_nonzero(np.diff(codes)))
    return 1 < len(texts) == runs <= len(codes) / FEWEST_TIMES


def _found_series(found: Places, rows: Rows, free: Sequence[str], is_declared: bool) -> list[str]:
    """By their names, or failing that by what tells the rows of one time apart."""
    possible = _series(rows, free, is_declared)
    sure = [name for name in possible[:1] if is_one_of(name, row_words.SERIES) or _has_runs_of_subjects(rows[name])]
    series, repeats = _telling_apart(found, rows, sure, possible[len(sure) :])
    if repeats < MANY_ALIKE * rows.count:
        return series
    others = [name for name in _other_series(rows, free) if name not in possible][:MOST_SERIES_COLUMNS]
    wider, repeats = _telling_apart(found, rows, sure, [*series[len(sure) :], *others])
    hashes = series_hashes([rows[name] for name in wider], rows.count)
    return wider if not repeats and _is_panel(hashes, found.time) else series


def _free(survey: Survey) -> list[str]:
    return [name for name in survey.free if name not in survey.schema.results]


def _when(survey: Survey) -> Time:
    assert survey.schema.time
    return survey.schema.time


def _has_dated_amounts(survey: Survey) -> bool:
    return survey.schema.shape.has_amounts and survey.schema.time is not None


def _is_declared(survey: Survey) -> bool:
    """Whether an option or a plain name says that this is a forecast."""
    origins = [survey.settled[role] for role in ("cutoff", "horizon") if role in survey.settled]
    return says_forecast(survey.options) or any(found.strength > Strength.HINT for found in origins)


def _as_cutoff(survey: Survey, name: str) -> Time | None:
    """None if one of it and the time holds dates, and the other numbers."""
    found = time.read_beside(_when(survey), survey.reviewed.rows[name], survey.options.date_order, "cutoff")
    return found if (found.form is None) == (_when(survey).form is None) else None


def _named_cutoff(survey: Survey) -> Iterable[str]:
    rows = survey.reviewed.rows
    usable = (
        name for name in _cutoffs(rows, _free(survey)) if dates.is_date(rows[name]) or hints.holds_numbers(rows[name])
    )
    return islice((name for name in usable if _as_cutoff(survey, name)), 1)


def _named_horizon(survey: Survey) -> list[str]:
    return [] if "cutoff" in survey.settled else _horizons(survey.reviewed.rows, _free(survey))[:1]


def _loose_origin(survey: Survey, is_lead: bool) -> list[str]:
    """The first time of issue, or lead time, that puts no forecast after its time, and most before it."""
    rows, when = survey.reviewed.rows, _when(survey)
    has_origin = "cutoff" in survey.settled or survey.options.horizon or _named_horizon(survey)
    if has_origin or not when.form or not _is_seen_enough(survey):
        return []
    for name in _possible_origins(rows, _free(survey), when.column):
        seconds = _lead_seconds(name)
        if is_lead == bool(seconds):
            with suppress(InputError):
                cutoff = None if is_lead else _as_cutoff(survey, name)
                found = places(when, ForecastColumns((), cutoff, name if is_lead else None, seconds), rows)
                if found.cutoff is None or (found.cutoff > found.time).any():
                    continue
                if np.mean(found.cutoff < found.time) > 0.5:
                    return [name]
    return []


def _columns(survey: Survey) -> ForecastColumns:
    """As far as they are settled."""
    name, horizon = survey.column("cutoff"), survey.column("horizon")
    cutoff = _as_cutoff(survey, name) if name else None
    if name and not cutoff:
        both = f"{quoted(_when(survey).column)} and {quoted(name)}"
        remedy = "Correct `cutoff`. For a number of steps ahead, use `horizon`."
        raise InputError(f"{survey.file}: of {both}, one holds dates and one numbers.", remedy)
    seconds = _lead_seconds(horizon) if horizon and survey.settled["horizon"].reason == "lead-time" else None
    return ForecastColumns(survey.columns("series"), cutoff, horizon, seconds)


def has_many_series(rows: Rows, options: Options) -> bool:
    """Plainly named ones. Then a sample shows the steps of time, and some series can be held while others are not."""
    named = options.series or [name for name in rows if is_one_of(name, row_words.SERIES)][:1]
    return any(hints.distinct(rows[name]) >= MANY_SERIES for name in named)


def _is_seen_enough(survey: Survey) -> bool:
    return survey.whole or says_forecast(survey.options) or has_many_series(survey.rows, survey.options)


def _may_be_a_forecast(survey: Survey) -> bool:
    return survey.schema.time is not None and (_is_seen_enough(survey) or _is_declared(survey))


def _series_in_table(survey: Survey) -> list[Group]:
    if not _may_be_a_forecast(survey):
        return []
    rows, when, columns = survey.reviewed.rows, _when(survey), _columns(survey)
    free = [name for name in _free(survey) if name not in columns.key(when)]
    return together(_found_series(places(when, columns, rows), rows, free, _is_declared(survey)))


def _refuse_undated(survey: Survey) -> None:
    rows, free, options = survey.rows, survey.free, survey.options
    if survey.schema.unread_time and (says_forecast(options) or _cutoffs(rows, free) or _horizons(rows, free)):
        # It asks whether the day or the month comes first.
        time.read_as_time(rows[survey.schema.unread_time], options.date_order)
    if says_forecast(options):
        raise InputError(f"{rows.file}: a forecast needs the time of each row.", "Name its column with `time`.")


def _is_a_forecast(survey: Survey, columns: ForecastColumns) -> bool:
    rows, when, is_declared = survey.reviewed.rows, _when(survey), _is_declared(survey)
    found = places(when, columns, rows)
    if is_declared:
        refuse_unsound(found, columns, when, rows)
        is_forecast = not np.isnan(found.time).all()
    else:
        _refuse_impossible(found, columns, when, rows)
        is_forecast = not len(ids.repeated(found.hashes())) and _is_regular(found, when, survey.whole)
    if is_forecast and survey.whole:
        _refuse_two_spellings(found, columns.series, rows)
    return is_forecast


def _with_forecast(survey: Survey) -> Schema:
    """A series is no cluster: the question is how these series will be forecast, and not how others would be."""
    schema, options = survey.schema, survey.options
    if schema.time is None:
        _refuse_undated(survey)
    if not (_may_be_a_forecast(survey) and _is_a_forecast(survey, columns := _columns(survey))):
        return schema
    unnamed = [] if options.pred or schema.stack else [name for name in survey.free if name not in schema.columns]
    naive = [Model(name) for name in unnamed if is_naive(name) and hints.lies_within(survey.rows[name], survey.truth)]
    last = len(schema.models) - schema.has_baseline
    return replace(
        schema,
        forecast=columns,
        models=(*schema.models[:last], *naive, *schema.models[last:]),
        id=() if not options.id and set(schema.id) <= set(columns.series) else schema.id,
        subjects=tuple(name for name in schema.subjects if name not in columns.series),
    )


# None of the three is exclusive, since the rows may turn out to be no forecast.
CUTOFF = Search(
    "cutoff",
    rules=(
        by_option("cutoff"),
        ColumnRule("name", Strength.NAME, _named_cutoff),
        ColumnRule("time-of-issue", Strength.HINT, partial(_loose_origin, is_lead=False)),
    ),
    is_exclusive=False,
    applies=_has_dated_amounts,
)
HORIZON = Search(
    "horizon",
    rules=(
        by_option("horizon"),
        ColumnRule("name", Strength.NAME, _named_horizon),
        ColumnRule("lead-time", Strength.HINT, partial(_loose_origin, is_lead=True)),
    ),
    is_exclusive=False,
    applies=_has_dated_amounts,
)
SERIES = Search(
    "series",
    rules=(by_option("series"), ColumnRule("tells-apart", Strength.HINT, _series_in_table)),
    candidates=_candidates,
    is_exclusive=False,
    applies=lambda survey: survey.schema.shape.has_amounts,
    record=_with_forecast,
)
