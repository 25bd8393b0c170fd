"""Times that stand in several columns: a date and an hour, or a year, a month and perhaps more."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.timeline import SECONDS_A_DAY
from reportgen.read import dates, times
from reportgen.read.columns import Column, Rows
from reportgen.read.names import first_called, is_one_of
from reportgen.schema.clues import row_words

LIMITS = {"year": (1000, 9999), "month": (1, 12), "day": (1, 31), "hour": (0, 24)}
_CLOCK = re.compile(r"(?i)\d\d?:\d\d(?::\d\d)?(?: ?[AP]M)?")
_PAST_MIDNIGHT = re.compile(r"[T ](?!00?:00(?::00)?(?![:\d]))\d\d?:")


def _holds(column: Column, unit: str) -> bool:
    if column.shape == "text":
        return unit == "hour" and all(map(_CLOCK.fullmatch, filter(None, column.probe.spellings.texts)))
    least, most = LIMITS[unit]
    values = column.probe.parsed.values
    return column.shape == "whole" and bool(least <= np.nanmin(values) and np.nanmax(values) <= most)


def finer_columns(rows: Rows, name: str, free: Sequence[str]) -> dict[str, str]:
    """For each unit that goes on where this column stops, its column."""
    column, units = rows[name], []
    if is_one_of(name, row_words.DATE_PARTS["year"]) and _holds(column, "year"):
        units = ["month", "day", "hour"]
    elif dates.is_date(column) and not any(map(_PAST_MIDNIGHT.search, column.probe.spellings.texts)):
        units = ["hour"]
    found = {}
    for unit in units:
        part = first_called(free, row_words.DATE_PARTS[unit])
        if part is None or not _holds(rows[part], unit):
            break
        found[unit] = part
    return found


def moments(rows: Rows, name: str, form: str, finer: Mapping[str, str]) -> Array:
    """Seconds since 1970."""
    parts = {unit: rows[column] for unit, column in finer.items()}
    if "month" in parts:
        days = dates.first_days(rows[name].numbers(), parts["month"].numbers())
        found = (days + (parts["day"].numbers() - 1 if "day" in parts else 0)) * SECONDS_A_DAY
    else:
        found = times.seconds(rows[name], form)
    return np.asarray(found + times.of_day(parts["hour"]) if "hour" in parts else found)
