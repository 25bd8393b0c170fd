"""Moments in time, as seconds since 1970."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.arrays import Array
from reportgen.core.data.timeline import SECONDS_A_DAY
from reportgen.read import dates
from reportgen.read.columns import Column, as_text

_CLOCK = (
    r"(?i)(?:^|[T ])(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d(?:\.\d+)?))?\s*(?P<half>[AP]M)?"
    r"\s*(?:UTC|GMT)?(?:(?P<sign>[-+])(?P<zone_hour>\d\d):?(?P<zone_minute>\d\d)?)?"
)
MICROSECONDS, SECONDS_AN_HOUR = 1e6, 3600


def _of_typed(values: pa.ChunkedArray) -> Array:
    zone = values.type.tz if pa.types.is_timestamp(values.type) else None
    ticks = values.cast(pa.timestamp("us", zone), safe=False).cast(pa.int64())
    return np.asarray(np.asarray(ticks.cast(pa.float64(), safe=False)) / MICROSECONDS)


def _since_midnight(texts: pa.ChunkedArray) -> Array:
    """In UTC, where a cell names its zone. 0 without a clock."""
    found = pc.extract_regex(texts, _CLOCK)

    def number(name: str) -> Array:
        digits = pc.struct_field(found, name)
        return np.asarray(pc.if_else(pc.equal(digits, ""), None, digits).cast(pa.float64()).fill_null(0))

    def says(name: str, text: str) -> Array:
        return np.asarray(pc.equal(pc.utf8_lower(pc.struct_field(found, name)), text).fill_null(False))

    hour, is_afternoon = number("hour"), says("half", "pm")
    hour = np.where(is_afternoon | says("half", "am"), hour % 12 + 12 * is_afternoon, hour)
    ahead = (number("zone_hour") * 60 + number("zone_minute")) * np.where(says("sign", "-"), -1, 1)
    return np.asarray((hour * 60 + number("minute") - ahead) * 60 + number("second"))


def of_day(column: Column) -> Array:
    """Seconds since midnight, of hours or of times such as 14:30."""
    return _since_midnight(as_text(column.values)) if column.shape == "text" else column.numbers() * SECONDS_AN_HOUR


def _of_texts(column: Column, form: str) -> Array:
    if form == "ymd":
        # Arrow reads plain ISO 8601 many times faster than the patterns do.
        with suppress(pa.ArrowInvalid):
            return _of_typed(column.values.cast(pa.timestamp("us")))
    return np.asarray(dates.days(column, form) * SECONDS_A_DAY + _since_midnight(column.values))


def seconds(column: Column, form: str) -> Array:
    """NaN where a cell is no date. `form` is one that `dates` knows."""
    if pa.types.is_timestamp(column.values.type) or pa.types.is_date(column.values.type):
        return _of_typed(column.values)
    if not len(column):
        return np.zeros(0)
    if pa.types.is_dictionary(column.values.type):
        codes, texts = column.spellings.codes, pa.array(column.spellings.texts, pa.string())
    else:
        codes, texts = column.distinct_texts
    return np.asarray(_of_texts(replace(column, values=pa.chunked_array([texts])), form)[codes])
