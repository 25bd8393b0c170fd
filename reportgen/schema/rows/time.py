"""The column that says when each case happened."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.errors import InputError, quoted
from reportgen.options import Options
from reportgen.read import dates, numbers, times
from reportgen.read.columns import Column, Rows
from reportgen.read.names import has_word, is_one_of, key, other_words, words
from reportgen.schema.clues import hints, names, row_words
from reportgen.schema.engine.proposals import Strength
from reportgen.schema.engine.rules import ColumnRule, Search, by_option
from reportgen.schema.engine.schema import Schema, Time
from reportgen.schema.engine.survey import Survey
from reportgen.schema.rows import split_times, time_signs

# So that a very wide table costs no time.
MOST_LOOKED_AT, MOST_READ = 200, 3


def _is_time_of(name: str, events: str) -> bool:
    others = other_words(name, events, row_words.TIME_WORDS, row_words.TIME_FILLER)
    return has_word(name, events) and has_word(name, row_words.TIME_WORDS) and not others


def is_target(name: str) -> bool:
    """Such as "valid_time": the time that is forecast."""
    return _is_time_of(name, row_words.TARGETS)


def is_of_issue(name: str) -> bool:
    """Such as "forecast_issued_at". An "issue_date" may as well be a loan's."""
    return _is_time_of(name, f"{row_words.ISSUES} forecast") or is_one_of(name, row_words.ORIGINS)


def named(head: Rows, columns: Iterable[str]) -> list[str]:
    """Those called a date that hold dates, the plainest first."""
    plain = [key(name) for name in row_words.TIMES.split()]
    found = []
    for name in columns:
        is_called_so = key(name) in plain or is_target(name) or _is_time_of(name, row_words.EVENTS)
        counts_steps = is_one_of(name, row_words.STEPS) and head[name].shape == "whole"
        if counts_steps or (is_called_so and dates.is_date(head[name])):
            found.append(name)
    found.sort(key=lambda name: plain.index(key(name)) if key(name) in plain else len(plain))
    return sorted(found, key=lambda name: not (is_target(name) or is_one_of(name, row_words.STEPS)))


def horizon_names(head: Rows) -> str:
    """Unless the time is called a target or has another date beside it, "h" may be the hour."""
    is_ahead = "h" in head and (any(map(is_target, head)) or sum(map(dates.is_date, head.values())) > 1)
    return f"{row_words.HORIZONS} h" if is_ahead else row_words.HORIZONS


def _is_backtest(head: Rows) -> bool:
    called = f"{horizon_names(head)} {row_words.CUTOFFS}"
    return any(is_one_of(name, called) or has_word(name, "horizon") for name in head)


def _counts_time(head: Rows, name: str) -> bool:
    """Such as "day" and "d_num". Outside a backtest, "target_idx" may be the number of a class."""
    about = "".join(other_words(name, row_words.COUNT_FILLER))
    is_of_target = not about and has_word(name, "target") and len(words(name)) > 1 and _is_backtest(head)
    return (is_of_target or is_one_of(about, row_words.COUNTED_TIMES)) and head[name].shape == "whole"


def _last_moment(column: Column) -> float:
    return max((float(each.max(initial=-np.inf)) for each in time_signs.readings(column)), default=-np.inf)


def _unnamed(head: Rows, columns: Sequence[str]) -> list[str]:
    """Dates under any name, and whole numbers such as "day". A date of birth says nothing of when a case arose.

    The latest dates come first, since a forecast is made before its time.
    """
    texts = [name for name in columns[:MOST_LOOKED_AT] if head[name].shape == "text" and not names.is_id(name)]
    dated = [name for name in texts if not has_word(name, row_words.OTHER_DATES) and dates.is_date(head[name])]
    counted = [name for name in columns if _counts_time(head, name)]
    counted.sort(key=lambda name: not split_times.finer_columns(head, name, columns))
    dated.sort(key=lambda name: (is_of_issue(name), -_last_moment(head[name])))
    return [*dated, *(counted if time_signs.predicted_amounts(head) else ())][:MOST_READ]


def candidates(head: Rows, columns: Sequence[str], options: Options) -> list[str]:
    """The likeliest first."""
    found = [options.time] if options.time else named(head, columns)[:1] or _unnamed(head, columns)
    return [*found, *(part for name in found for part in split_times.finer_columns(head, name, columns).values())]


def _by_values(survey: Survey) -> list[str]:
    """Beside a horizon or a cutoff, some column must be the time."""
    possible, rows = _unnamed(survey.head, survey.free), survey.reviewed.rows
    return [name for name in possible if _is_backtest(survey.head) or time_signs.shows_time(rows, name)][:1]


def is_among(rows: Rows, columns: Sequence[str]) -> bool:
    return bool(named(rows, columns)) or any(time_signs.shows_time(rows, name) for name in _unnamed(rows, columns))


def _either_way(column: Column) -> Time | None:
    """None if it changes the order of the rows whether the day or the month comes first."""
    readings = {form: times.seconds(column, form) for form in ("dmy", "mdy")}
    dated = np.flatnonzero(np.isfinite(readings["dmy"]))
    day_first, month_first = (np.unique(values[dated], return_inverse=True)[1] for values in readings.values())
    if not np.array_equal(day_first, month_first):
        return None
    # A field that never changes is the day, as in the first of each month.
    form = max(readings, key=lambda form: np.ptp(readings[form][dated]))
    moments, firsts = np.unique(readings[form][dated], return_index=True)
    spelt = {moment: column.cell(row) for moment, row in zip(moments.tolist(), dated[firsts].tolist(), strict=True)}
    return Time(column.name, form, spelt)


def values(time: Time, rows: Rows) -> Array:
    """Seconds since 1970, or the column's own numbers. NaN where a cell has none."""
    return split_times.moments(rows, time.column, time.form, time.finer) if time.form else rows[time.column].numbers()


def with_finer(time: Time, finer: Mapping[str, str]) -> Time:
    """Years with their months are dates."""
    return replace(time, form=time.form or "ymd", finer=finer) if finer else time


def _why_no_time(column: Column, option: str) -> InputError:
    codes, texts, _ = column.probe.spellings
    for code, text in enumerate(texts):
        row = int(np.argmax(codes == code))
        if not numbers.is_missing(text) and not dates.is_date(column.probe.take(np.array([row]))):
            return column.probe.error(row, "is neither a date nor a number", f"Correct it, or `{option}`.")
    problem = f"{column.origin.file}: {quoted(column.name)} holds no dates that are all written in one way."
    return InputError(problem, f"Write them as 2024-03-31, or correct `{option}`.")


def read_as_time(column: Column, order: str | None, option: str = "time") -> Time:
    """Raises `dates.WhichOrder` if the order of the rows depends on whether the day or the month comes first."""
    try:
        form = dates.date_format(column, order)
    except dates.WhichOrder:
        found = _either_way(column)
        if found is None:
            raise
        return found
    if form is None and (dates.is_date(column) or not hints.holds_numbers(column)):
        raise _why_no_time(column, option)
    return Time(column.name, form)


def read_beside(first: Time, column: Column, order: str | None, option: str) -> Time:
    """Another column of the same input has the day and the month in the same order."""
    return read_as_time(column, first.form if first.form in ("dmy", "mdy") else order, option)


def _with_time(survey: Survey) -> Schema:
    """Dates that nobody asked for may be unreadable."""
    name = survey.column("time")
    if name is None:
        return survey.schema
    try:
        found = read_as_time(survey.rows[name], survey.options.date_order)
    except InputError as error:
        if survey.options.time:
            raise
        # Only in a forecast does a metric's value depend on their order. Otherwise page one asks.
        return replace(survey.schema, unread_time=name if isinstance(error, dates.WhichOrder) else None)
    may_be_split = survey.schema.shape.has_amounts and not found.spelt
    finer = split_times.finer_columns(survey.rows, name, survey.free) if may_be_split else {}
    return replace(survey.schema, time=with_finer(found, finer))


TIME = Search(
    "time",
    rules=(
        by_option("time"),
        ColumnRule("name", Strength.NAME, lambda survey: named(survey.head, survey.free)[:1]),
        ColumnRule("values", Strength.HINT, _by_values),
    ),
    candidates=candidates,
    record=_with_time,
)
