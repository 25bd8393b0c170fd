"""The columns that hold a set of labels for each case, and how they become `label_sets`."""

from dataclasses import replace
from functools import partial
from typing import TypeAlias

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.cases.regrouping import in_runs
from reportgen.core.data.arrays import Array
from reportgen.core.data.frozen import frozen
from reportgen.read import lists, numbers
from reportgen.read.columns import Column, Rows, as_text
from reportgen.read.joining import concatenated
from reportgen.schema.classes.decoded import joint_name
from reportgen.schema.classes.labels import Labels
from reportgen.schema.clues.spelling import canonical, is_mark
from reportgen.tasks.multilabel import label_sets

NO, YES, BLANK, OTHER = range(4)
# Stands in for a separator that is part of a label's own name.
_KEPT = "\x1e"


@frozen
class Listed:
    """One column whose cells name the labels."""

    name: str
    separator: str
    whole_names: tuple[str, ...] = ()
    """The labels that hold the separator themselves."""
    abstentions: frozenset[str] = frozenset()
    """The answers that mean no answer, in lower case."""

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.name,)

    def _split(self, column: Column) -> lists.Items:
        if not self.whole_names:
            return lists.items(column, self.separator)
        texts = as_text(column.values)
        for name in sorted(self.whole_names, key=len, reverse=True):
            texts = pc.replace_substring(texts, name, name.replace(self.separator, _KEPT))
        found = lists.items(replace(column, values=texts), self.separator)
        restored = pc.replace_substring(found.column.values, _KEPT, self.separator)
        return found._replace(column=replace(found.column, values=restored))

    def items(self, rows: Rows) -> lists.Items:
        found = self._split(rows[self.name])
        if not self.abstentions:
            return found
        codes, texts, _ = found.column.spellings
        abstains = np.array([canonical(text).casefold() in self.abstentions for text in texts], bool)[codes]
        missing = found.missing | np.isin(np.arange(len(found.missing)), found.rows[abstains])
        kept = np.flatnonzero(~missing[found.rows])
        return lists.Items(found.column.take(kept), found.rows[kept], np.where(missing, 0, found.sizes), missing)

    def labels(self, rows: Rows) -> Column:
        """As codes, which take little room."""
        parts = list(in_runs(rows, self.columns, self._coded))
        return concatenated(parts)[self.name]

    def _coded(self, rows: Rows) -> Rows:
        column = self.items(rows).column
        codes, texts, _ = column.spellings
        coded = pa.DictionaryArray.from_arrays(codes.astype(np.int32), pa.array(texts, pa.string()))
        return Rows.of({self.name: coded}, column.origin, column.lines)

    def sets(self, rows: Rows, labels: Labels) -> Array:
        return np.concatenate(list(in_runs(rows, self.columns, partial(self._sets, labels))))

    def _sets(self, labels: Labels, rows: Rows) -> Array:
        found = self.items(rows)
        codes = labels.codes(found.column).astype(np.intp)
        members = label_sets.Members(found.rows[codes >= 0], codes[codes >= 0])
        return label_sets.with_missing(label_sets.of_members(members, rows.count, len(labels.classes)), found.missing)


def _marks(column: Column) -> Array:
    """NO, YES or BLANK for each cell."""

    def kind(text: str) -> int:
        return BLANK if text.strip().lower() in numbers.MISSING else {True: YES, False: NO, None: OTHER}[is_mark(text)]

    # A copy keeps none of what is worked out here, which for a hundred columns would double the memory.
    codes, texts, _ = replace(column).spellings
    marks = np.array([kind(text) for text in texts], np.int8)[codes]
    if (marks == OTHER).any():
        remedy = "Write 1 where a case has the label and 0 where it has not, or empty the cell to leave the row out."
        raise column.error(int(np.argmax(marks == OTHER)), "is neither 0 nor 1", remedy)
    return np.asarray(marks)


@frozen
class Marked:
    """A 0 or a 1 for each label: in a column for each, or in one column of lists."""

    columns: tuple[str, ...]
    classes: tuple[str, ...]
    """The label of each column or position."""

    @property
    def name(self) -> str:
        return joint_name(self.columns)

    def _unpacked(self, column: Column) -> Array:
        found, width = lists.items(column, lists.BRACKETS), len(self.classes)
        uneven = (found.sizes != width) & ~found.missing
        if uneven.any():
            row = int(uneven.argmax())
            raise column.error(row, f"has {found.sizes[row]} values, not {width}", "Give a 0 or a 1 for each label.")
        marks = np.full((len(column), width), BLANK, np.int8)
        marks[~found.missing] = _marks(found.column).reshape(-1, width)
        return marks

    def marks(self, rows: Rows) -> Array:
        if len(self.columns) > 1:
            return np.array([_marks(rows[name]) for name in self.columns]).T
        return np.concatenate(list(in_runs(rows, self.columns, lambda part: self._unpacked(part[self.name]))))

    def labels(self, rows: Rows) -> Column:
        """A cell for each."""
        names = pa.chunked_array([pa.array(self.classes, pa.string())])
        return Column(self.name, names, rows[self.columns[0]].origin, np.ones(len(self.classes), np.intp))

    def sets(self, rows: Rows, labels: Labels) -> Array:
        marks, index = self.marks(rows), {label: place for place, label in enumerate(labels.classes)}
        has_label = np.zeros((rows.count, len(index)), bool)
        has_label[:, [index[labels.find(label) or label] for label in self.classes]] = marks == YES
        return label_sets.with_missing(label_sets.of_marks(has_label), (marks == BLANK).any(axis=1))


SetColumns: TypeAlias = Listed | Marked
