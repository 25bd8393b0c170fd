"""Rows of totals. A word such as "Total" only makes a row a suspect: it may be a firm, a film or a class.

The row goes if its numbers add up, or if it ends the table with cells that do not fit their columns. If they nearly
add up, or it ends the table under a label of its own, it may be a total that is out of date, and it is in doubt.
"""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.frozen import frozen
from reportgen.read import dates, names, numbers
from reportgen.read.columns import Column, Rows
from reportgen.read.settings import NameHints
from reportgen.read.summary_labels import GROUP_TOTAL, TOTAL, Kind, SummaryLabel, labelled_rows, unnamed_ends

SEARCHED_ROWS = 50_000
"""Labels are looked for in the first row and the last so many. Only subtotals there call for more."""
MOST_AMOUNTS = 20
"""So many columns of numbers are evidence enough."""
LONGEST_SUMMARY = 10
"""In rows. pandas' describe() gives eight."""
ROUNDING = 5e-3
"""The most by which a whole number may differ from what it sums up, as a share of it."""
MOST_DECIMALS = 6
FAR_BEYOND = 10
"""So many times the largest of a column is no case of it, even if the sum is out of date."""
FEWEST_AMOUNTS = 5
"""With fewer different values a column holds codes, whose sums can match by chance."""
OUT_OF_DATE = 0.25
"""A sum may be off by this share after rows were added or deleted."""
FEWEST_SUMMED = 3
"""Many a case is near the sum of fewer rows."""

STATISTICS: dict[str, Callable[[Array], Any]] = {
    "sum": np.sum,
    "count": len,
    "mean": np.mean,
    "min": np.min,
    "max": np.max,
    "median": np.median,
    "lower quartile": partial(np.quantile, q=0.25),
    "upper quartile": partial(np.quantile, q=0.75),
    "sd": partial(np.std, ddof=1),
    "population sd": np.std,
}


def _agrees(claimed: Array, actual: Any) -> Array:
    """Whether `actual` gives `claimed` when it is rounded as far as that was."""
    slack = np.full(np.shape(claimed), 0.5 / 10**MOST_DECIMALS)
    for decimals in range(MOST_DECIMALS - 1, 0, -1):
        slack = np.where(np.round(claimed, decimals) == claimed, 0.5 / 10**decimals, slack)
    slack = np.where(np.round(claimed) == claimed, np.minimum(0.5, ROUNDING * np.abs(claimed)), slack)
    # The parts may have been rounded too, after they were summed.
    return np.asarray(np.abs(claimed - actual) <= np.maximum(slack * (1 + 1e-9), 1e-4 * np.abs(claimed)))


def _enough(agreeing: Array, filled: Array) -> Array:
    """Along the first axis, which is the columns. Other cells of the row may hold a ratio, a year or a code."""
    count, needed = agreeing.sum(axis=0), filled.sum(axis=0)
    return np.asarray((count > 0) & (count >= np.minimum(needed, 2)) & (count >= needed / 2))


@frozen
class _Suspects:
    """The table as it is read from one end, so that totals above their rows are found like those below."""

    rows: Rows
    hints: NameHints
    amounts: list[Array]
    labels: Mapping[int, SummaryLabel]
    from_below: bool = False
    roughly: bool = False
    """Whether sums may be out of date."""

    def flipped(self) -> "_Suspects":
        last = self.rows.count - 1
        labels = {last - row: label for row, label in self.labels.items()}
        return replace(self, amounts=[values[::-1] for values in self.amounts], labels=labels, from_below=True)

    def in_table(self, row: Any) -> Any:
        return self.rows.count - 1 - row if self.from_below else row

    def mask(self, rows: Any) -> Array:
        chosen = np.zeros(self.rows.count, bool)
        chosen[np.fromiter(rows, np.intp)] = True
        return chosen

    def cells(self, rows: Any) -> Array:
        """The amounts of these rows, a column of the table in each row of the result."""
        return np.array([values[rows] for values in self.amounts]).reshape(len(self.amounts), *np.shape(rows))

    def are_unlike_cases(self, rows: Array, cases: Array) -> Array:
        """Whether each row has a number that no case has. Among 0s and 1s, many a case is the mean of those before."""
        unlike = np.zeros(len(rows), bool)
        for values in self.amounts:
            unlike |= np.isfinite(values[rows]) & ~np.isin(values[rows], values[cases])
        return unlike


def _adding_up(suspects: _Suspects, rows: Array, starts: Array, counted: Array, statistics: tuple[str, ...]) -> Array:
    """Whether each row sums up the counted rows from its start on. Running sums keep this linear."""
    agreeing = np.zeros((len(suspects.amounts), len(rows)), bool)
    for column, values in enumerate(suspects.amounts):
        present = counted & np.isfinite(values)
        sums = np.concatenate([[0], np.cumsum(np.where(present, values, 0))])
        counts = np.concatenate([[0], np.cumsum(present)])
        total, count = sums[rows] - sums[starts], counts[rows] - counts[starts]
        actual = {"sum": total, "count": count, "mean": total / count}
        for statistic in actual.keys() & statistics:
            agreeing[column] |= (count > 0) & _agrees(values[rows], actual[statistic])
        # Where gains and losses cancel, many a case is near the sum.
        if suspects.roughly and "sum" in statistics and abs(sums[-1]) > np.abs(values[present]).sum() / 2:
            agreeing[column] |= (count >= FEWEST_SUMMED) & (np.abs(values[rows] - total) < OUT_OF_DATE * np.abs(total))
    return _enough(agreeing, np.isfinite(suspects.cells(rows)))


def _alike(labels: Mapping[int, SummaryLabel]) -> list[tuple[Kind, Array]]:
    """The rows with each label, in order. "East total" and "West total" count as one label."""
    by_label: dict[SummaryLabel, list[int]] = defaultdict(list)
    for row, label in labels.items():
        by_label[label].append(row)
    by_word: dict[tuple[Kind, str], list[int]] = defaultdict(list)
    for label, rows in by_label.items():
        word = "" if label.kind is GROUP_TOTAL else names.key(label.text)
        by_word[label.kind, word] += rows
    return [(kind, np.sort(rows)) for (kind, _), rows in by_word.items()]


def _subtotals(suspects: _Suspects) -> set[int]:
    """Rows with one label stand or fall together: if most do not add up, the label is a name."""
    unlabelled = ~suspects.mask(suspects.labels)
    # Where the run of unlabelled rows starts that each row belongs to, or follows.
    run_begins = unlabelled & ~np.append(False, unlabelled[:-1])
    run_starts = np.maximum.accumulate(np.where(run_begins, np.arange(len(unlabelled)), 0))
    found: set[int] = set()
    for kind, rows in _alike(suspects.labels):
        # One row in the midst of a table can equal a mean by chance, but hardly a sum.
        statistics = kind.statistics if len(rows) > 1 else tuple({"sum"} & set(kind.statistics))
        if suspects.roughly and len(rows) == 1 and kind.may_be_a_name and rows[0] < suspects.rows.count - 1:
            continue
        adding = _adding_up(suspects, rows, run_starts[rows], unlabelled, statistics)
        if len(rows) < len(suspects.labels):
            # A case with another suspect name may be among those that are summed.
            adding |= _adding_up(suspects, rows, np.append(0, rows[:-1] + 1), ~suspects.mask(rows), statistics)
        if adding.mean() > 0.5 and suspects.are_unlike_cases(rows[adding], unlabelled).any():
            found.update(rows[adding].tolist())
    return found


def _is_class_column(column: Column, hints: NameHints) -> bool:
    return column.shape == "text" and hints.has_role(column.name) and not hints.is_id(column.name)


def _cells_do_not_fit(suspects: _Suspects, row: int, cases: Array, is_new_label: bool) -> bool:
    label, place = suspects.labels[row], suspects.in_table(row)
    if label.kind is GROUP_TOTAL:
        return False
    filled = [(values[row], values[cases & np.isfinite(values)]) for values in suspects.amounts]
    filled = [(cell, others) for cell, others in filled if np.isfinite(cell) and len(others) > 1]
    if any(cell % 1 and len(others) >= FEWEST_AMOUNTS and np.isin(others, (0, 1)).all() for cell, others in filled):
        return True
    far_beyond = [abs(cell) > FAR_BEYOND * np.abs(others).max() for cell, others in filled]
    if not label.kind.may_be_a_name and sum(far_beyond) > len(filled) / 2:
        return True
    if not is_new_label:
        return False
    own = suspects.rows[label.column]
    if own.parsed.stray.sum() <= LONGEST_SUMMARY and np.isfinite(own.parsed.values).sum() == cases.sum():
        return True  # A word in a column of numbers.
    if dates.is_date(own.take(np.sort(suspects.in_table(np.flatnonzero(cases))))):
        return True
    for column in suspects.rows.values():
        if column is own or not suspects.hints.has_role(column.name):
            continue
        if not label.kind.may_be_a_name and numbers.is_missing(column.cell(place)):
            return True
        if _is_class_column(column, suspects.hints) and np.isfinite(column.parsed.values[place]):
            return bool(np.isfinite(column.parsed.values).sum() <= LONGEST_SUMMARY)
    return False


def _holds_statistic(suspects: _Suspects, row: int, cases: Array, statistics: tuple[str, ...]) -> bool:
    agreeing = np.zeros(len(suspects.amounts), bool)
    for column, values in enumerate(suspects.amounts):
        parts = values[cases & np.isfinite(values)]
        if len(parts) > 1:
            agreeing[column] = any(_agrees(values[row], STATISTICS[name](parts)) for name in statistics)
    return bool(_enough(agreeing, np.isfinite(suspects.cells(row))))


def _is_summary(suspects: _Suspects, block: range, subtotals: set[int]) -> bool:
    """Whether each of the last rows sums up the cases above them, and that is no mere chance."""
    cases = ~suspects.mask([*block, *subtotals])
    labels_of_cases = {label.text for row, label in suspects.labels.items() if cases[row]}
    is_sure = False
    for row in block:
        label = suspects.labels[row]
        is_new_label = label.text not in labels_of_cases
        statistics = label.kind.statistics if is_new_label else tuple({"sum"} & set(label.kind.statistics))
        if row in subtotals or _cells_do_not_fit(suspects, row, cases, is_new_label):
            is_sure = True
        elif _holds_statistic(suspects, row, cases, statistics):
            is_sure = is_sure or len(block) > 1 or bool(suspects.are_unlike_cases(np.array([row]), cases)[0])
        else:
            return False
    return is_sure


def _closing_summary(suspects: _Suspects, subtotals: set[int]) -> range:
    end = start = suspects.rows.count
    while start > 1 and start - 1 in suspects.labels and end - start < LONGEST_SUMMARY:
        start -= 1
    blocks = (range(first, end) for first in range(start, end))
    return next((block for block in blocks if _is_summary(suspects, block, subtotals)), range(0))


def _labelled_totals(suspects: _Suspects) -> set[int]:
    flipped, last = suspects.flipped(), suspects.rows.count - 1
    found = _subtotals(suspects) or {last - row for row in _subtotals(flipped)}
    found.update(_closing_summary(suspects, found))
    opening = _closing_summary(flipped, {last - row for row in found})
    return found | {last - row for row in opening}


def _unlabelled_total(amounts: list[Array]) -> int | None:
    """A last or first row that is the sum of all the others, in two or more columns."""
    for row in (-1, 0):
        # A large total may have been rounded to a whole number.
        summed = [
            values
            for values in amounts
            if np.isclose(values[row], np.nansum(values) - values[row], rtol=1e-5, atol=0.5 * (abs(values[row]) > 100))
        ]
        if sum(len(np.unique(values[np.isfinite(values)])) >= FEWEST_AMOUNTS for values in summed) > 1:
            return row % len(summed[0])
    return None


def _amounts(rows: Rows, hints: NameHints) -> list[Array]:
    columns = [column for column in rows.values() if not (hints.is_id(column.name) or hints.is_counter(column.name))]
    columns.sort(key=lambda column: not hints.has_role(column.name))
    return [column.parsed.values for column in columns[:MOST_AMOUNTS] if column.shape in ("fraction", "whole")]


def _without_cases(labels: dict[int, SummaryLabel], rows: Rows, hints: NameHints) -> dict[int, SummaryLabel]:
    """A row with a class beside its label is a case, whatever its numbers."""
    for column in rows.values():
        if labels and _is_class_column(column, hints):
            has_class = column.parsed.stray
            labels = {row: label for row, label in labels.items() if label.column == column.name or not has_class[row]}
    return labels


def _may_sum_up(suspects: _Suspects, row: int) -> bool:
    """Whether a label such as "Total" or "Average" stands once, with a number that no case has."""
    label = suspects.labels[row]
    if "mean" not in label.kind.statistics or list(suspects.labels.values()).count(label) > 1:
        return False
    return bool(suspects.are_unlike_cases(np.array([row]), ~suspects.mask(suspects.labels))[0])


def _doubtful_totals(suspects: _Suspects) -> set[int]:
    ends = suspects.labels.keys() & {0, suspects.rows.count - 1}
    return _labelled_totals(replace(suspects, roughly=True)) | {row for row in ends if _may_sum_up(suspects, row)}


class Totals(NamedTuple):
    sure: dict[int, SummaryLabel]
    """In order. The label of a row that has none is empty."""
    doubtful: dict[int, SummaryLabel]


def _totals(rows: Rows, hints: NameHints, start: int) -> Totals:
    searched = np.r_[: min(1, rows.count), start : rows.count]
    part = rows.take(searched) if len(searched) < rows.count else rows
    in_part = _without_cases(unnamed_ends(part) | labelled_rows(part), part, hints)
    labels = {int(searched[row]): label for row, label in in_part.items()}
    sure, doubtful = set[int](), set[int]()
    with np.errstate(all="ignore"):
        if labels:
            suspects = _Suspects(rows, hints, _amounts(rows, hints), labels)
            sure = _labelled_totals(suspects)
            doubtful = _doubtful_totals(suspects) - sure
        if not sure and part is rows and (row := _unlabelled_total(_amounts(rows, hints))) is not None:
            return Totals({row: SummaryLabel("", "", TOTAL)}, {})
    return Totals(*({row: labels[row] for row in sorted(found)} for found in (sure, doubtful)))


def find_totals(rows: Rows, hints: NameHints) -> Totals:
    start = max(rows.count - SEARCHED_ROWS, 1)
    found = _totals(rows, hints, start)
    has_subtotals = any(0 < row < rows.count - LONGEST_SUMMARY for row in found.sure | found.doubtful)
    return _totals(rows, hints, 1) if start > 1 and has_subtotals else found
