"""Classes that are the steps of a scale: their order, and the grade of a prediction that lies between two."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.frozen import frozen
from reportgen.errors import InputError, listed, quoted
from reportgen.read.columns import Column
from reportgen.read.table import Note
from reportgen.schema.classes.labels import Labels, read_labels
from reportgen.schema.clues.hints import holds_numbers
from reportgen.schema.clues.spelling import canonical

# A longer scale is one of amounts, and its confusion matrix would be most of the JSON.
MOST_GRADES = 250
# Grades are whole numbers, or else halves, quarters, fifths or tenths.
PARTS_OF_A_GRADE = (1, 2, 4, 5, 10)
# Grades are compared to this many decimals, which single precision keeps.
DECIMALS = 5


def _spelt(point: float) -> str:
    return f"{point + 0.0:.15g}"


def _too_long(file: str, grades: float) -> InputError:
    problem = f"{file}: the scale would have {grades:,.0f} grades, and the limit is {MOST_GRADES}."
    return InputError(problem, "List the grades with `classes`, or for amounts set `task` to regression.")


def _even_steps(values: Array, file: str) -> Array | None:
    """From the lowest to the highest, with those that nobody got. None if the values lie on no such steps."""
    for parts in PARTS_OF_A_GRADE:
        scaled = (values * parts).round(DECIMALS)
        if (scaled % 1 == 0).all():
            if np.ptp(scaled) >= MOST_GRADES:
                raise _too_long(file, np.ptp(scaled) + 1)
            return np.asarray(np.arange(scaled.min(), scaled.max() + 1) / parts)
    return None


@frozen
class NumberedScale(Labels):
    """Any number counts as the nearest grade."""

    def codes(self, column: Column) -> Array:
        points, values = np.array(self.classes, float), column.numbers()
        rising = np.argsort(points)
        points = points[rising]
        halfway = (points[:-1] + points[1:]) / 2
        # A tie goes to the even grade, so that rounding gives the model no lean.
        halfway = np.where(points[:-1] % 2 == 0, np.nextafter(halfway, np.inf), halfway)
        return np.where(np.isnan(values), -1, rising[np.searchsorted(halfway, values, "right")]).astype(np.int32)

    def including(self, labels: Iterable[str]) -> Labels:
        new = [label for label in labels if self.find(label) is None]
        if not new:
            return self
        points = _even_steps(np.array([*self.classes, *new], float), "The scores") if _are_numbers(new) else None
        if points is None:
            raise InputError(f"{listed(new)} would be no step of the scale.", "List all the grades with `classes`.")
        grades = tuple(map(_spelt, points))
        return replace(self, classes=grades, aliases=_aliases(grades))


def _are_numbers(labels: Iterable[str]) -> bool:
    try:
        return all(math.isfinite(float(label)) for label in labels)
    except ValueError:
        return False


def _aliases(grades: Sequence[str]) -> dict[str, str | None]:
    return {spelling: grade for grade in grades for spelling in (canonical(grade), _spelt(float(grade)))}


def _values(column: Column) -> Array:
    values = np.unique(column.numbers())
    return np.asarray(values[~np.isnan(values)].round(DECIMALS))


def _own_grades(truth: Column, preds: Sequence[Column]) -> tuple[str, ...]:
    """Predictions that are all steps of the truth's scale may also lengthen it."""
    points = _even_steps(_values(truth), truth.origin.file)
    if points is None:
        problem = f"{truth.origin.file}: {quoted(truth.name)} holds numbers that are not the steps of a scale."
        raise InputError(problem, "List the grades with `classes`, or for amounts set `task` to regression.")
    step = points[1] - points[0] if len(points) > 1 else 1
    on_steps = [values for values in map(_values, preds) if ((values / step).round(DECIMALS) % 1 == 0).all()]
    points = _even_steps(np.concatenate([points, *on_steps]), truth.origin.file)
    assert points is not None
    return tuple(map(_spelt, points))


def _numbered(truth: Column, preds: Sequence[Column], given: Sequence[str]) -> NumberedScale:
    grades = tuple(given) or _own_grades(truth, preds)
    points = np.array(grades, float).round(DECIMALS)
    actual = truth.numbers().round(DECIMALS)
    off_scale = ~np.isin(actual, points) & ~np.isnan(actual)
    if off_scale.any():
        raise truth.error(int(off_scale.argmax()), "is not among the grades given", "List every grade in `classes`.")
    sizes = {grade: int(np.count_nonzero(actual == point)) for grade, point in zip(grades, points, strict=True)}
    sizes = {grade: size for grade, size in sizes.items() if size}
    rounded = [pred.name for pred in preds if not np.isin(_values(pred), points).all()]
    notes = (Note("rounded", {"columns": rounded}),) if rounded else ()
    return NumberedScale(grades, _aliases(grades), frozenset(sizes), sizes, notes, grades)


def _counts_into(given: Sequence[str], truth: Column) -> bool:
    """Whether the truth's numbers are places in the list, from 0, and not the grades that it names."""
    return not _are_numbers(given) or not np.isin(_values(truth), np.array(given, float)).any()


def read_scale(truth: Column, preds: Sequence[Column], given: Sequence[str]) -> Labels:
    """The classes come from low to high."""
    given = given or truth.declared_order or next(filter(None, (pred.declared_order for pred in preds)), ())
    if len(given) > MOST_GRADES:
        raise _too_long(truth.origin.file, len(given))
    all_numbers = holds_numbers(truth) and all(pred.shape != "text" for pred in preds)
    if all_numbers and not (given and _counts_into(given, truth)):
        return _numbered(truth, preds, given)
    for pred in preds:
        if pred.shape == "fraction":
            problem = f"{pred.origin.file}: {quoted(pred.name)} holds fractions, but the grades are no numbers."
            raise InputError(problem, "Round them, or give `classes` the grades' numbers.")
    labels = read_labels(truth, preds, given)
    if not given and labels.classes:
        problem = f"{truth.origin.file}: nothing says in which order {listed(labels.classes, 10)} come."
        raise InputError(problem, "List them from low to high with `classes`.")
    return labels
