"""Whether errors run on from row to row, so that the order of the rows must stand in for a time."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen.core.data.arrays import TINY, Array, sorted_distinct
from reportgen.core.data.cases import Cases
from reportgen.core.data.timeline import Timeline
from reportgen.read.columns import Rows, line_numbers
from reportgen.schema.clues import hints, names
from reportgen.schema.engine.schema import Schema

# Neighbours are compared within stretches this short, so that a file in a few unlike groups shows next to nothing.
STRETCH = 10
# Of the lag-1 correlation in such a stretch of independent normal values. Its mean is -1/STRETCH for any values.
SPREAD = (STRETCH - 2) / (STRETCH * math.sqrt(STRETCH - 1))
# In standard deviations: about one in ten thousand by chance. A correlation under the second changes no range much.
CLEAR, NOTICEABLE = 3.7, 0.1
# Slower errors show in the means of 4, 16 and more rows, for as long as there are so many means.
COARSER, FEWEST_MEANS = 4, 200
# Errors that change less often than this are too few to judge.
FEWEST_CHANGES = 30
# Rows are sorted by a value, perhaps within groups, if this share of its steps go the same way.
SORTED = 0.9
# Independent errors turn from rising to falling, or back, in 2 rows of 3. Smooth ones do so in under this share.
SMOOTH = 0.4
# Of a larger file, so many rows from its middle are looked at.
MOST_ROWS = 200_000


def _steps(values: Array) -> Array:
    """True for each rise, and False for each fall."""
    steps = np.diff(values)
    return np.asarray(steps[steps != 0] > 0)


def _is_sorted(values: Array) -> bool:
    rises = _steps(values)
    return bool(len(rises) and max(rises.mean(), 1 - rises.mean()) >= SORTED)


def _is_correlated(values: Array) -> bool:
    stretches = values[: len(values) // STRETCH * STRETCH].reshape(-1, STRETCH)
    stretches = stretches[np.ptp(stretches, axis=1) > 0]
    if not len(stretches):
        return False
    centred = stretches - stretches.mean(axis=1, keepdims=True)
    centred /= np.abs(centred).max(axis=1, keepdims=True)
    excess = np.mean((centred[:, 1:] * centred[:, :-1]).sum(axis=1) / (centred**2).sum(axis=1)) + 1 / STRETCH
    return bool(excess > max(CLEAR * SPREAD / math.sqrt(len(stretches)), NOTICEABLE))


def _scales(values: Array) -> Iterator[Array]:
    yield values
    while len(values) >= COARSER * FEWEST_MEANS:
        values = values[: len(values) // COARSER * COARSER].reshape(-1, COARSER).mean(axis=1)
        yield values


def _runs_on(errors: Array) -> bool:
    return len(_steps(errors)) >= FEWEST_CHANGES and any(map(_is_correlated, _scales(errors)))


def _amounts_run_on(truth: Array, pred: Array) -> bool:
    errors = pred - truth
    sizes = np.abs(errors)
    if not (_runs_on(errors) or _runs_on(sizes)):
        return False
    if any(map(_is_sorted, (errors, sizes, sizes / np.maximum(np.abs(truth), TINY)))):
        return False
    if not (_is_sorted(truth) or _is_sorted(pred)):
        return True
    # A series may rise throughout. Sorting gives the errors a trend, but leaves them as jagged as they were.
    rises = _steps(errors)
    has_ties = not (np.diff(truth).all() and np.diff(pred).all())
    return not has_ties and bool(np.mean(rises[1:] != rises[:-1]) < SMOOTH)


def _within(classes: Array, values: Array) -> Array:
    """Less each class's mean, if the class changes under half as often as it would by chance."""
    _, codes, counts = np.unique(classes, return_inverse=True, return_counts=True)
    if len(_steps(codes)) > (len(codes) - counts @ counts / len(codes)) / 2:
        return values
    return np.asarray(values - (np.bincount(codes, values) / counts)[codes])


def _classes_run_on(cases: Cases) -> bool:
    """Classes differ in how hard they are, so rows that stand class by class must show more than that."""
    output, truth = cases.outputs[0], cases.answers.as_numbers(cases.truth)
    keys, divisions = [], [truth]
    if output.score is not None and output.score.ndim == 1:
        errors = output.score - truth
        keys = [output.score, np.abs(output.score - 0.5), np.abs(errors)]
    elif output.score is not None:
        errors = output.score.max(axis=1)
        keys = [errors, *([output.score[np.arange(len(truth)), truth]] if truth is cases.truth else [])]
    if output.pred is not None:
        truth, said = np.split(cases.answers.as_numbers(np.concatenate([cases.truth, output.pred])), 2)
        errors = (truth != said).astype(float)
        divisions.append(said)
        # A confusion matrix may have been written out cell by cell.
        cells = truth.astype(np.int64) * (said.max() + 1) + said
        if len(_steps(cells)) < len(sorted_distinct(cells)):
            return False
    if not _runs_on(errors) or any(map(_is_sorted, keys)):
        return False
    return all(_runs_on(_within(classes, errors)) for classes in divisions)


def may_matter(schema: Schema, cases: Cases) -> bool:
    """Only if nothing else says how the rows go together."""
    return not (cases.timeline or cases.cluster is not None or (schema.weights and schema.weights.are_counts))


def counter_of(schema: Schema, rows: Rows) -> str | None:
    """A column that numbers the rows in another order than they stand in, such as the index of a shuffled test set."""
    counters = [name for name in schema.id if names.is_counter(name) and hints.holds_numbers(rows[name])]
    if not counters:
        return None
    as_they_stand = rows[counters[0]].parsed.values[np.argsort(line_numbers(rows.lines), kind="stable")]
    return None if (np.diff(as_they_stand) >= 0).all() else counters[0]


def in_order(cases: Cases, places: Array) -> Cases:
    return replace(cases, timeline=Timeline(places, is_row_order=True))


def errors_run_on(schema: Schema, cases: Cases, places: Array | None = None) -> bool:
    """Along these places, or else as the cases stand."""
    first = max(len(cases) - MOST_ROWS, 0) // 2
    rows = slice(first, first + MOST_ROWS)
    alone = Cases(cases.truth, cases.outputs[:1], answers=cases.answers)
    part = alone.take(rows if places is None else np.argsort(places, kind="stable")[rows])
    pred = part.outputs[0].pred
    return _amounts_run_on(part.truth, pred) if schema.shape.has_amounts and pred is not None else _classes_run_on(part)
