"""Classes that are written as numbers: a column or a position for each class, or one column of 0 and 1."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa

from reportgen.core.data.arrays import Array
from reportgen.core.data.frozen import frozen
from reportgen.read.columns import Column, Rows
from reportgen.schema.clues.hints import score_matrix, top_scores
from reportgen.schema.clues.names import shared_start


def joint_name(columns: Sequence[str]) -> str:
    return columns[0] if len(columns) == 1 else f"{columns[0]} … {columns[-1]}"


@frozen
class Decoded:
    """A column of classes that is worked out from others: in each row, the one class with the highest number."""

    columns: tuple[str, ...]
    classes: tuple[str, ...]
    """Of each column or position. For a lone column, those that 0 and 1 stand for."""
    one_hot: bool
    """Whether the numbers must be 0 or 1, with at most one 1 in a row."""

    @property
    def name(self) -> str:
        return joint_name(self.columns)

    def _refuse_other_than_one_hot(self, values: Array, first: Column) -> None:
        wrong = ((values > 0) & (values != 1)).any(axis=1) | (values < 0).any(axis=1) | (np.nansum(values, axis=1) > 1)
        if wrong.any():
            remedy = "Give each row a 1 for one class and 0 for the others. For several, set `task` to multilabel."
            raise first.error(int(wrong.argmax()), "stands in a row that does not mark just one class", remedy)

    def column(self, rows: Rows) -> Column:
        first, values = rows[self.columns[0]], score_matrix(rows, self.columns)
        if values.shape[1] == 1:
            values = np.column_stack([1 - values, values])
        if values.shape[1] != len(self.classes):
            raise first.error(0, f"does not hold {len(self.classes)} values", "Give one for each class.")
        if self.one_hot:
            self._refuse_other_than_one_hot(values, first)
        given = values == 1 if self.one_hot else np.isfinite(values)
        places, tied = top_scores(np.where(given, values, -np.inf))
        highest = pa.array(places, mask=tied | ~given.any(axis=1))
        labels = pa.DictionaryArray.from_arrays(highest, pa.array(self.classes, pa.string()))
        return Column(self.name, pa.chunked_array([labels]), first.origin, first.lines)


def with_decoded(rows: Rows, decoded: Iterable[Decoded]) -> Rows:
    return Rows({**rows, **{each.name: each.column(rows) for each in decoded}}, rows.lines)


def classes_in(columns: Sequence[str]) -> tuple[str, ...]:
    """What is left of each name without the words that all share: "cat" and "cow" of "true_cat" and "true_cow"."""
    before = "".join(shared_start(columns)).rstrip("0123456789")
    if not all(name.removeprefix(before)[:1].isdigit() for name in columns):
        before = re.sub(r"[^\W_]+$", "", before)
    rests = [name.removeprefix(before) for name in columns]
    after = re.sub(r"^[^\W_]+", "", "".join(shared_start([rest[::-1] for rest in rests]))[::-1])
    return tuple(rest.removesuffix(after) or rest for rest in rests)
