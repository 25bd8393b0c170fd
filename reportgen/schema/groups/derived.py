"""Tells by its values whether a column was worked out from the truth or the predictions."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.frozen import frozen
from reportgen.read.columns import PROBE_ROWS, Column
from reportgen.schema.classes.decoded import with_decoded
from reportgen.schema.clues import hints
from reportgen.schema.engine.survey import Survey
from reportgen.schema.groups import cutting

# A number whose squared rank correlation with a result reaches this restates that result.
SAME_NUMBER = 0.95
# So do groups that account for this share of its variation.
SAME_GROUPS = 0.999
# With fewer rows in each, groups may follow the order of a result by chance.
ROWS_PER_BAND = 5
# Two columns that give a result in so many rows, but for rounding of this share, do so by no chance.
ROWS_COMPARED, ROUNDED = 60, 0.01


def _ranks(values: Array) -> Array:
    _, codes, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray((np.cumsum(counts) - counts / 2)[codes])


@frozen
class Results:
    """The truths, answers and errors of some rows that lack none of them."""

    places: Array
    """Of those rows, among the survey's."""
    values: Sequence[Array]
    """Of each result that varies."""

    @classmethod
    def of(cls, survey: Survey, among: Array | None = None) -> "Results":
        schema, among = survey.schema, np.arange(survey.rows.count) if among is None else among
        spread = among[np.unique(np.linspace(0, len(among) - 1, min(PROBE_ROWS, len(among))).astype(np.intp))]
        # The survey holds the truth decoded already.
        of_outputs = [each for each in schema.decoded if each != survey.decoded_truth]
        sample = survey.rows.only(name for name in (*schema.columns, schema.truth) if name in survey.rows).take(spread)
        if schema.abstentions:
            sample = schema.abstentions.emptied(sample)
        results = np.array(schema.shape.results(schema, with_decoded(sample, of_outputs)), float)
        complete = np.isfinite(results).all(axis=0)
        return cls(spread[complete], [result for result in results[:, complete] if len(result) and np.ptp(result)])

    @cached_property
    def ranks(self) -> list[Array]:
        return list(map(_ranks, self.values))

    @cached_property
    def _orders(self) -> list[tuple[Array, int]]:
        """Each result's rows in rising order, and its number of values."""
        return [(np.argsort(result, kind="stable"), len(np.unique(result))) for result in self.ranks]

    @cached_property
    def _cells(self) -> Array | None:
        """Of the confusion matrix, or whatever else the results with few values make together."""
        most = len(self.places) / ROWS_PER_BAND
        coarse = [result for result, (_, count) in zip(self.ranks, self._orders, strict=True) if count**2 <= most]
        return np.unique(coarse, axis=1, return_inverse=True)[1].ravel() if coarse else None

    def are_restated_by(self, column: Column) -> bool:
        """Whether a column, of the same rows, says the same as a result, is a banding of it, or follows from them."""
        if hints.holds_numbers(column) and len(np.unique(column.parsed.values)) > cutting.FEW_GROUPS:
            own = _ranks(np.nan_to_num(column.parsed.values))
            return any(np.corrcoef(own, result)[0, 1] ** 2 >= SAME_NUMBER for result in self.ranks)
        codes, texts, _ = column.spellings
        if len(texts) < 2:
            return False
        if self._cells is not None and len(np.unique(self._cells * len(texts) + codes)) == self._cells.max() + 1:
            return True
        for result, (order, count) in zip(self.ranks, self._orders, strict=True):
            is_coarse = len(texts) * ROWS_PER_BAND < len(codes) and count > 2 * len(texts)
            if is_coarse and np.count_nonzero(np.diff(codes[order])) == len(texts) - 1:
                return True
            if cutting.explains(codes, result) >= SAME_GROUPS:
                return True
        return False

    def given_by_pairs(self, columns: Sequence[Column]) -> set[str]:
        """Such as an area and a price for each unit of it. Their values cannot tell which of the two is an input."""
        numeric = [column for column in columns if hints.holds_numbers(column)]
        if len(numeric) < 2:
            return set()
        rows = np.unique(np.linspace(0, len(self.places) - 1, ROWS_COMPARED).astype(np.intp))
        first = np.array([column.parsed.values[rows] for column in numeric])[:, None]
        second, found = first.swapaxes(0, 1), np.zeros((len(numeric),) * 2, bool)
        with np.errstate(all="ignore"):
            for made in (first + second, first - second, first * second, first / second):
                for result in (each[rows] for each in self.values if len(np.unique(each[rows])) > cutting.FEW_GROUPS):
                    found |= (np.abs(made - result) <= ROUNDED * result.std()).mean(axis=2) > 1 - hints.RARE_GAPS
        return {numeric[index].name for index in np.flatnonzero((found | found.T).any(axis=0))}
