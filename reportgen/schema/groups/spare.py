"""The columns that have no role: which of them the scan may look at, and where they are cut."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.axes import Axis, Form, range_levels
from reportgen.core.data.cases import Cases
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import FEWEST_GROUP_ROWS
from reportgen.core.data.timeline import SECONDS_A_DAY
from reportgen.errors import InputError
from reportgen.options import Options
from reportgen.read import dates
from reportgen.read.columns import LARGEST_NUMBER, Column, Rows
from reportgen.schema.clues import hints, names
from reportgen.schema.groups import cutting
from reportgen.schema.rows import private

# So that a very wide table costs little time.
MOST_COLUMNS = 200
# Numbers are cut at these shares from either end: finely in the tails, where a model has seen the least.
TAILS = np.array([0.01, 0.025, 0.05, 0.1, 0.16, 0.25, 0.37])
# No name of a category has more words, and one with this sign is an address.
MOST_WORDS, ADDRESS = 8, "@"
OUTPUT_ROLES = ("pred", "probability", "logit", "confidence")


def _is_free_text(column: Column) -> bool:
    texts = column.probe.spellings.texts
    is_remark = [len(text.split()) > MOST_WORDS or ADDRESS in text.strip(ADDRESS) for text in texts]
    return bool(np.average(is_remark, weights=column.probe.spellings.counts) > hints.RARE_GAPS)


def _why_not_read(column: Column, options: Options) -> str | None:
    """By its name and its first rows, which in a sorted table may all be alike."""
    name = column.name
    if private.is_private(name):
        return "private"
    if names.is_counter(name) or names.is_subject(name) or (options.redact and names.is_id(name)):
        return "id"
    if column.shape == "vector":
        return "lists"
    if names.role(name) in OUTPUT_ROLES and not dates.is_date(column):
        return "model"
    return "text" if column.shape == "text" and _is_free_text(column) else None


def unread(head: Rows, options: Options) -> dict[str, str | None]:
    """For each column, why it is not worth reading for the scan, if it is not."""
    reasons: dict[str, str | None] = {}
    room = MOST_COLUMNS
    for name, column in head.items():
        reasons[name] = _why_not_read(column, options) if room else "too_many"
        room -= reasons[name] is None
    return reasons


def why_not_cut(column: Column) -> str | None:
    """By a sample of all its rows."""
    if column.shape == "vector":
        return "lists"
    if column.shape == "fraction":
        return None
    if column.shape == "empty" or (hints.distinct(column) < 2 and len(column.spellings.texts) < 2):
        return "constant"
    if column.shape == "text" and _is_free_text(column):
        return "text"
    if column.shape == "text" or names.is_id(column.name):
        return None if cutting.makes_groups(column) or hints.distinct(column) < 2 else "id"
    return "id" if hints.counts_rows(column) else None


def _numbers(column: Column) -> Array:
    values = column.parsed.values
    return np.where(np.abs(values) > LARGEST_NUMBER, np.nan, values)


def starts_of(values: Array, whole: bool) -> list[float]:
    """Round numbers that cut these values into ranges."""
    values = values[np.isfinite(values)]
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) <= 2 * len(TAILS):
        return [float(value) for value in distinct[1:][counts[1:] >= FEWEST_GROUP_ROWS / 2]]
    tails = TAILS[TAILS * len(values) >= FEWEST_GROUP_ROWS]
    starts = cutting.round_cuts(values, whole, np.array([0, *tails, 0.5, *(1 - tails[::-1]), 1]))
    # A common lowest value, such as 0, gets a range of its own.
    just_above = distinct[0] + (1 if whole else 10 ** np.floor(np.log10(distinct[1] - distinct[0])))
    return sorted({*starts, float(f"{just_above:.12g}")}) if counts[0] >= FEWEST_GROUP_ROWS else starts


def _levels_of(name: str, cases: Cases) -> Array:
    return cases.spare[name]


@frozen
class SpareCut:
    axis: Axis
    index: Mapping[str, int]
    """For categories, the level of each spelling."""
    date_format: str | None = None

    def levels(self, column: Column) -> Array:
        unnamed = self.axis.blank + 1
        if not self.axis.is_ordered:
            return column.mapped(lambda text: self.index.get(cutting.spelling(text), unnamed), np.int16)
        if self.date_format:
            return range_levels(self.axis.starts, dates.days(column, self.date_format) * SECONDS_A_DAY, True)
        levels = range_levels(self.axis.starts, _numbers(column), True)
        levels[np.abs(column.parsed.values) > LARGEST_NUMBER] = unnamed
        if len(column.parsed.stray):
            levels[column.parsed.stray] = unnamed
        return levels


def _ordered(name: str, form: Form, starts: Sequence[float], date_format: str | None = None) -> SpareCut:
    return SpareCut(Axis("columns", name, partial(_levels_of, name), form, starts=starts), {}, date_format)


def cut(column: Column, date_order: str | None) -> SpareCut | None:
    """None if its dates or numbers could be read in two ways."""
    name = column.name
    try:
        date_format = dates.date_format(column, date_order)
    except InputError:
        return None
    if date_format:
        starts = cutting.periods(column, date_format).starts
        return _ordered(name, "days", [] if starts is None else list(starts * SECONDS_A_DAY), date_format)
    if hints.holds_numbers(column) and not column.declared_order and not cutting.is_code(column):
        values, whole = _numbers(column), column.shape == "whole"
        if column.parsed.doubtful is not None:
            return None
        if np.any((values > np.fmin.reduce(values)) & (values < np.fmax.reduce(values))):
            return _ordered(name, "whole" if whole else "numbers", starts_of(values, whole))
    found = cutting.categories(column, None)
    groups = found.segmentation.names[:-2]
    index = {text: min(level, len(groups)) for text, level in found.index.items()}
    return SpareCut(Axis("columns", name, partial(_levels_of, name), names=groups), index)
