"""Dates as people and programs write them."""

import re

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.arrays import Array
from reportgen.errors import InputError
from reportgen.read import numbers
from reportgen.read.columns import Column, as_text

_TIME = r"(?:[T ].*)?$"
_YEAR_FIRST = r"^\s*(?P<y>\d{4})[-/.](?P<a>\d\d?)(?:[-/.](?P<b>\d\d?))?" + _TIME
_YEAR_LAST = r"^\s*(?P<a>\d\d?)[-/.](?P<b>\d\d?)[-/.](?P<y>\d{4}|\d\d)" + _TIME
_COMPACT = r"^\s*(?P<y>(?:19|20)\d\d)(?P<a>0[1-9]|1[012])(?P<b>[012]\d|3[01])\s*$"
_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_NAMED = (
    rf"(?i)^\s*(?:(?P<a>\d\d?)[- ])?(?P<m>{'|'.join(_MONTHS)})[a-z]*\.?[- ](?:(?P<b>\d\d?),? )?(?P<y>\d{{4}})" + _TIME
)
_QUARTER = r"^\s*(?P<y>\d{4})[- ]?Q(?P<a>[1-4])\s*$"
_PATTERNS = {
    "ymd": _YEAR_FIRST,
    "dmy": _YEAR_LAST,
    "mdy": _YEAR_LAST,
    "named": _NAMED,
    "compact": _COMPACT,
    "quarter": _QUARTER,
}
_FORMS_BY_SHAPE = {"text": ("ymd", "dmy", "named", "quarter"), "whole": ("compact",)}
FIRST_OF_LAST_CENTURY = 69
"""Two-digit years from this one on are in the 1900s, as in POSIX strptime."""


def _form(column: Column) -> str | None:
    """The form that fits every cell of the probe. "dmy" here stands for either order of day and month."""
    if column.shape not in _FORMS_BY_SHAPE:
        return None
    texts = [text for text in column.probe.spellings.texts if not numbers.is_missing(text)]
    for form in _FORMS_BY_SHAPE[column.shape]:
        if texts and all(re.match(_PATTERNS[form], text, re.ASCII) for text in texts):
            return form
    return None


def _fields(column: Column, pattern: str) -> dict[str, Array]:
    """0 where a field is absent."""
    found = pc.extract_regex(as_text(column.values), pattern)
    fields = {}
    for field in found.type:
        texts = pc.struct_field(found, field.name)
        if field.name == "m":
            texts = pc.add(pc.index_in(pc.utf8_lower(texts), pa.array(_MONTHS)), 1).cast(pa.string())
        fields[field.name] = np.asarray(pc.if_else(pc.equal(texts, ""), None, texts).cast(pa.int32()).fill_null(0))
    return fields


class WhichOrder(InputError):
    """Each date could have the day or the month first."""


def _day_and_month_order(column: Column, given: str | None) -> str | None:
    fields = _fields(column, _YEAR_LAST)
    no_month = {"dmy": fields["b"] > 12, "mdy": fields["a"] > 12}
    if given:
        if no_month[given].any():
            row = int(no_month[given].argmax())
            raise column.error(row, "has no month where one is expected", "Correct it, or `date_order`.")
        return given
    possible = [order for order, rows in no_month.items() if not rows.any()]
    order_matters = fields["a"] != fields["b"]
    if len(possible) == 2 and order_matters.any():
        row, remedy = int(order_matters.argmax()), "Set `date_order` to dmy or mdy."
        problem = column.error(row, "could have the day or the month first", remedy).problem
        raise WhichOrder(problem, remedy, date_order="dmy")
    return possible[0] if possible else None


def date_format(column: Column, order: str | None) -> str | None:
    """None if these are not dates."""
    form = _form(column)
    return _day_and_month_order(column, order) if form == "dmy" else form


def first_days(year: Array, month: Array) -> Array:
    """Of these months, in days since 1970. NaN where there is no such month."""
    months = np.nan_to_num((year - 1970) * 12 + month - 1).astype(np.int64)
    first = months.astype("datetime64[M]").astype("datetime64[D]").astype(float)
    return np.where((month >= 1) & (month <= 12) & np.isfinite(year), first, np.nan)


def days(column: Column, form: str) -> Array:
    """Days since 1970, or NaN. A date without a day is the first of its month."""
    fields = _fields(column, _PATTERNS[form])
    if form == "named":
        month, day = fields["m"], np.maximum(fields["a"], fields["b"])
    elif form == "dmy":
        month, day = fields["b"], fields["a"]
    elif form == "quarter":
        month, day = 3 * fields["a"] - 2, np.ones_like(fields["a"])
    else:
        month, day = fields["a"], fields["b"]
    year = fields["y"]
    year = year + np.select([year < FIRST_OF_LAST_CENTURY, year < 100], [2000, 1900])
    return np.where(day <= 31, first_days(year, month) + np.maximum(day, 1) - 1, np.nan)


def is_date(column: Column) -> bool:
    return _form(column) is not None
