"""Whether the values of a column show that it is the time, where its name does not."""

import numpy as np

from reportgen.core.data.arrays import Array, sorted_distinct
from reportgen.read import dates, times
from reportgen.read.columns import Column, Rows
from reportgen.read.names import has_word
from reportgen.schema.clues import hints, names
from reportgen.schema.rows import split_times

# More than the weeks of a year, so that the column is no place in a cycle, such as the day of the month.
MANY_STEPS, MONTHS = 60, 12
# Numbers between these are years, which are no place in a cycle.
YEARS = (1800, 2200)
# Fewer dates may be evenly spaced by chance.
FEWEST_DATES = 4
# Where series follow one another, the time falls back at the start of each.
MOST_FALLS = 0.1
# Times are evenly spaced if this share of the gaps are within that share of the usual one, as months and workdays are.
USUAL_GAPS, GAP_SLACK = 0.6, 0.15


def predicted_amounts(rows: Rows) -> list[str]:
    said = [name for name in rows if names.role(name) == "pred" and hints.holds_numbers(rows[name])]
    return [name for name in said if rows[name].shape == "fraction" or hints.distinct(rows[name]) > MONTHS]


def _runs_on(moments: Array) -> bool:
    """Whether the rows stand in their order, or that of the latest first, perhaps series by series."""
    steps = np.diff(moments)
    falls = min(np.count_nonzero(steps < 0), np.count_nonzero(steps > 0))
    is_long = len(sorted_distinct(moments)) > MONTHS
    return bool(steps.any() and (not falls or (is_long and falls <= MOST_FALLS * np.count_nonzero(steps))))


def _is_a_grid(moments: Array, fewest: int) -> bool:
    """Whether evenly spaced times each stand equally often, as no input of a random sample does."""
    distinct, counts = np.unique(moments, return_counts=True)
    if len(distinct) < fewest or np.ptp(counts):
        return False
    gaps = np.diff(distinct)
    return bool(np.mean(np.abs(gaps / np.median(gaps) - 1) < GAP_SLACK) >= USUAL_GAPS)


def readings(column: Column) -> list[Array]:
    """The moments of a column of dates, in each way that they can be read."""
    try:
        forms = [dates.date_format(column, None)]
    except dates.WhichOrder:
        forms = ["dmy", "mdy"]
    found = [times.seconds(column, form) for form in forms if form]
    return [moments[np.isfinite(moments)] for moments in found]


def shows_time(rows: Rows, name: str) -> bool:
    """By its values. Numbers that only rise take a second sign, as "month" may also be an input."""
    if rows[name].shape == "text":
        return any(_runs_on(moments) or _is_a_grid(moments, FEWEST_DATES) for moments in readings(rows[name]))
    finer = split_times.finer_columns(rows, name, list(rows))
    steps = split_times.moments(rows, name, "ymd", finer) if finer else rows[name].parsed.values
    steps = steps[np.isfinite(steps)]
    if finer:
        return _runs_on(steps) or _is_a_grid(steps, FEWEST_DATES)
    is_forecast = any(has_word(other, "forecast") for other in predicted_amounts(rows))
    signs = [_runs_on(steps), len(sorted_distinct(steps)) >= MANY_STEPS, is_forecast]
    are_years = steps.min(initial=np.inf) >= YEARS[0] and steps.max(initial=0) <= YEARS[1]
    return _is_a_grid(steps, FEWEST_DATES if are_years else MONTHS + 1) or sum(signs) > 1
