"""Predictions that mean "no answer". They are emptied, and from then on count as blank ones do."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.arrays import Array
from reportgen.core.data.frozen import frozen
from reportgen.errors import InputError, quoted
from reportgen.options import Options
from reportgen.options.validators import ANY_OTHER
from reportgen.read import numbers
from reportgen.read.columns import Column, Rows, as_text
from reportgen.schema.clues import conventions as known
from reportgen.schema.clues.spelling import canonical, is_integer, label_set


def _loosely(text: str) -> str:
    return canonical(text.strip().removesuffix(".")).casefold()


@frozen
class Abstentions:
    columns: tuple[str, ...]
    labels: frozenset[str]
    answers: frozenset[str] | None = None
    """If given, any other text is no answer either."""
    numbers_are_answers: bool = True
    """Whether that leaves every number alone."""

    def _rows_in(self, column: Column) -> Array:
        if column.is_typed_number and self.numbers_are_answers:
            labels = numbers.parse(pa.array(sorted(self.labels), pa.string()), "point", None, False).values
            return np.isin(column.parsed.values, labels)
        abstains, answers = column.mapped(lambda text: _loosely(text) in self.labels), self.answers
        if answers is None:
            return abstains
        is_other = column.mapped(lambda text: _loosely(text) not in answers)
        if self.numbers_are_answers:
            # True and LABEL_1 are whole numbers too.
            is_other &= np.isnan(column.parsed.values) & column.mapped(lambda text: not is_integer(_loosely(text)))
        return np.asarray(abstains | is_other)

    def _emptied(self, column: Column) -> Column:
        values = column.values if column.is_typed_number else as_text(column.values)
        return replace(column, values=pc.if_else(self._rows_in(column), None, values))

    def emptied(self, rows: Rows) -> Rows:
        return Rows({**rows, **{name: self._emptied(rows[name]) for name in self.columns if name in rows}}, rows.lines)


def among_anything(truth: Column, preds: tuple[str, ...], options: Options) -> Abstentions:
    """Those that can be told before it is known whether the answers are numbers or classes."""
    if not preds:
        problem = f"{truth.origin.file} has no predicted classes or numbers."
        raise InputError(problem, "Name a `pred`, or leave out `abstain`.")
    labels = frozenset(_loosely(label) for label in options.abstain if label != ANY_OTHER)
    if ANY_OTHER not in options.abstain:
        return Abstentions(preds, labels)
    if truth.shape == "text" or (truth.shape == "whole" and len(label_set(truth)) == 2):
        return among_classes(Abstentions(preds, labels), truth, options)
    return Abstentions(preds, labels, frozenset({*known.POLARITY, *map(_loosely, options.classes)}))


def among_classes(found: Abstentions, truth: Column, options: Options) -> Abstentions:
    classes = {_loosely(text) for text in (*truth.spellings.texts, *options.classes)} - {""}
    for label in options.abstain:
        if label != ANY_OTHER and _loosely(label) in classes:
            problem = f"{quoted(label)} is a true class in {truth.origin.file}, so it cannot stand for no answer."
            raise InputError(problem, "Correct `abstain`.")
    if ANY_OTHER not in options.abstain:
        return found
    # A prediction may also give a class's place in `classes`, or POSITIVE for 1.
    answers = classes | {str(place) for place in range(len(options.classes))}
    if classes <= {"0", "1"}:
        answers |= known.POLARITY.keys()
    return replace(found, answers=frozenset(answers), numbers_are_answers=False)
