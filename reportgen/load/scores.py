"""What a model's scores are, whose they are, and how to turn them into what the core expects."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from reportgen.core.arrays import Array
from reportgen.core.distribution import Distribution
from reportgen.core.ranking import rank_metrics
from reportgen.errors import InputError, listed, quoted
from reportgen.load import names, vectors
from reportgen.load.class_columns import ClassNames
from reportgen.load.columns import Column, Rows
from reportgen.load.labels import Labels, canonical, in_order, is_integer
from reportgen.load.outputs import sums_to_one

ROUNDING = 1e-6
AGREES = 0.9
JUDGED_ROWS = 100_000
LOWEST = -1e50


def _values(rows: Rows, columns: Sequence[str]) -> Array:
    if rows[columns[0]].shape == "vector" and len(columns) == 1:
        return vectors.matrix(rows[columns[0]])
    return (
        rows[columns[0]].numbers()[:, None] if len(columns) == 1 else np.array([rows[n].numbers() for n in columns]).T
    )


@dataclass(frozen=True)
class Scores:
    columns: tuple[str, ...]
    kind: str
    classes: tuple[str, ...] = ()
    """The class of each column or position. A lone score has one if it is known to rise with that class."""
    reason: str | None = None
    """How the classes were told."""
    scale: float = 1.0

    @property
    def per_class(self) -> bool:
        return len(self.classes) > 1

    def kind_for(self, binary: bool) -> Any:
        """The kind of what `read` gives."""
        return "probability" if self.kind == ("confidence" if binary else "logit") else self.kind

    def read(self, rows: Rows, classes: Sequence[str], binary: bool, pred: Array | None) -> Array:
        """For two classes, one score that rises with the second."""
        values = _values(rows, self.columns)
        if np.isnan(values[:, 0]).all():
            values = np.full((rows.count, max(len(self.classes), 1)), np.nan)
        if values.shape[1] != max(len(self.classes), 1):
            raise rows[self.columns[0]].error(
                0, f"does not hold {len(self.classes)} scores", "Give one for each class."
            )
        if self.kind in ("probability", "confidence"):
            values = self._as_probabilities(values / self.scale if self.scale != 1 else values, rows)
        if self.per_class:
            return self._of_classes(values, classes, binary)
        score = values[:, 0]
        if binary and self.kind == "confidence":
            return np.where(pred == 1, score, 1 - score)
        if binary and self.classes == (classes[0],):
            return 1 - score if self.kind == "probability" else -score
        return score

    def _as_probabilities(self, values: Array, rows: Rows) -> Array:
        low, high = np.fmin.reduce(values, None, initial=0), np.fmax.reduce(values, None, initial=1)
        if low < -ROUNDING or high > 1 + ROUNDING:
            row, position = np.argwhere((values < -ROUNDING) | (values > 1 + ROUNDING))[0]
            column = rows[self.columns[min(position, len(self.columns) - 1)]]
            raise column.error(
                int(row), "is not a probability from 0 to 1", "Correct it, or set `score_kind` to logit or rank."
            )
        return values if (low, high) == (0, 1) else values.clip(0, 1)

    def _of_classes(self, values: Array, classes: Sequence[str], binary: bool) -> Array:
        position = {label: index for index, label in enumerate(self.classes)}
        if binary:
            positive, negative = (values[:, position[label]] for label in classes[::-1])
            return positive - negative if self.kind == "logit" else np.where(np.isnan(negative), np.nan, positive)
        if self.kind == "logit":
            values = np.exp(values - values.max(axis=1, keepdims=True))
            values /= values.sum(axis=1, keepdims=True)
        if self.classes == tuple(classes):
            return values
        ordered = np.full((len(values), len(classes)), LOWEST if self.kind == "rank" else 0.0, order="F")
        for index, label in enumerate(classes):
            if label in position:
                ordered[:, index] = values[:, position[label]]
        return ordered


def _judged(rows: Rows, width: int) -> Array:
    return np.arange(0, rows.count, 1 + rows.count * max(width // 20, 1) // JUDGED_ROWS)


def _separation(score: Array, flagged: Array) -> float:
    """1 if every flagged case scores above every other, 0 if below; NaN if all or none are flagged."""
    return rank_metrics(Distribution.of(score, None, flagged))["roc_auc"] if len(score) else np.nan


def _is_confidence(column: Column, score: Array, flagged: Array) -> bool:
    """Whether this is the probability of whichever class was predicted."""
    plain, folded = _separation(score, flagged), _separation(np.where(flagged, score, 1 - score), flagged)
    called_so = names.role(column.name) == "confidence"
    if np.isnan(plain) or plain in (0, 1):
        return called_so and bool(len(score)) and score.min() >= 0.5 - ROUNDING
    return folded >= 0.995 and (called_so or 0.01 < plain < 0.99)


def lone_binary(column: Column, labels: Labels, pred: Column | None, kind: str | None) -> Scores:
    """The direction comes from the name or from the predicted labels. The truth is never consulted."""
    values = vectors.matrix(column)[:, 0] if column.shape == "vector" else column.numbers()
    within = np.fmin.reduce(values, initial=0) >= -ROUNDING and np.fmax.reduce(values, initial=1) <= 1 + ROUNDING
    called_logit = names.role(column.name) == "logit" or names.has_word(column.name, "logit logits")
    unbounded = names.is_one_of(column.name, "decision_function margin")
    found = Scores(
        (column.name,), kind or ("logit" if called_logit else "probability" if within and not unbounded else "rank")
    )
    owner = ClassNames(labels).owner(column.name)
    if pred is None:
        if kind == "confidence" or (
            not kind and names.role(column.name) == "confidence" and within and np.nanmin(values) >= 0.5
        ):
            problem = (
                f"{column.origin.file}: {quoted(column.name)} looks like the confidence in a prediction, but there is "
                "none."
            )
            raise InputError(problem, "Name the predicted classes with `pred`, or set `score_kind` to probability.")
        return replace(found, classes=(owner,), reason="name") if owner else found
    rows = np.arange(0, len(values), 1 + len(values) // JUDGED_ROWS)
    score, said = values[rows], labels.codes(pred)[rows]
    score, flagged = (part[np.isfinite(score) & (said >= 0)] for part in (score, said == 1))
    if kind == "confidence" or (not kind and not owner and within and _is_confidence(column, score, flagged)):
        return replace(found, kind="confidence", reason="agreement")
    if owner:
        return replace(found, classes=(owner,), reason="name")
    separation = _separation(score, flagged)
    if separation >= AGREES or separation <= 1 - AGREES:
        return replace(found, classes=(labels.classes[int(separation > 0.5)],), reason="agreement")
    if np.isnan(separation) and not kind and within and len(score) and score.min() > 0.5 and not flagged[0]:
        problem = (
            f"{column.origin.file}: {quoted(column.name)} is always above 0.5, though every prediction is "
            f"{quoted(labels.classes[0])}."
        )
        raise InputError(problem, "Set `score_kind` to confidence or to probability.", score_kind="confidence")
    return found if np.isnan(separation) else replace(found, reason="disagreement")


def lone_confidence(column: Column, kind: str | None) -> Scores | None:
    """Among many classes, one number can only be the confidence in the predicted class."""
    values = column.numbers()
    within = np.fmin.reduce(values, initial=0) >= 0 and np.fmax.reduce(values, initial=1) <= 1 + ROUNDING
    return (
        Scores((column.name,), "confidence") if kind in ("confidence", "probability") or (within and not kind) else None
    )


def _vector_order(values: Array, said: Array | None, labels: Labels, column: Column) -> tuple[tuple[str, ...], str]:
    width, spelt = values.shape[1], {canonical(label): label for label in labels.classes}
    order: list[str | None] = [None] * width
    if said is not None and len(labels.classes) == width:
        top, votes = values.argmax(axis=1), np.zeros((width, width))
        np.add.at(votes, (top[said >= 0], said[said >= 0]), 1)
        if votes.max(axis=1).sum() >= AGREES * votes.sum():
            order = [labels.classes[row.argmax()] if row.any() else None for row in votes]
        if len(rest := [label for label in labels.classes if label not in order]) == 1 == order.count(None):
            order[order.index(None)] = rest[0]
    agreed = tuple(label for label in order if label)
    if all(is_integer(spelling) and 0 <= int(spelling) < width for spelling in spelt):
        counted = tuple(spelt.get(str(index), str(index)) for index in range(width))
        return (agreed, "agreement") if len(set(agreed)) == width and agreed != counted else (counted, "integers")
    if len(set(agreed)) == width:
        return agreed, "agreement"
    if len(spelt) == width and all(map(is_integer, spelt)):
        return tuple(spelt[spelling] for spelling in in_order(spelt)), "integers"
    raise InputError(
        f"{column.origin.file}: {quoted(column.name)} holds {width} scores for each case, and nothing says which is "
        "for "
        f"which class. The labels are {listed(labels.classes, 10)}.",
        "List the classes in the scores' order with `classes`.",
        classes=",".join(labels.classes[:100]),
    )


def per_class(
    rows: Rows,
    columns: tuple[str, ...],
    classes: tuple[str, ...],
    labels: Labels,
    pred: Column | None,
    kind: str | None,
) -> Scores:
    """From a column for each class, or one of vectors. `classes` is empty where their order is not yet known."""
    judged = _judged(rows, len(columns))
    values = _values(rows.only(columns).take(judged) if len(judged) < rows.count else rows, columns)
    complete = np.isfinite(values).all(axis=1)
    values, reason = values[complete], "name" if len(columns) > 1 else "given"
    if not classes:
        said = None if pred is None else labels.codes(pred)[judged][complete]
        classes, reason = _vector_order(values, said, labels, rows[columns[0]])
    if kind == "confidence":
        raise InputError("There is a score for each class, so they are not one confidence.", "Correct `score_kind`.")
    scale = 100.0 if kind in (None, "probability") and sums_to_one(values / 100) else 1.0
    if kind is None:
        logarithms = len(values) and values.max() <= 0 and sums_to_one(np.exp(values))
        called_logits = all(names.has_word(name, "logit logits") for name in columns)
        kind = "probability" if sums_to_one(values / scale) else "logit" if logarithms or called_logits else "rank"
    return Scores(columns, kind, classes, reason, scale)


def agrees(scores: Scores, rows: Rows, labels: Labels, pred: Column) -> bool:
    """Whether these scores and these predictions can be one model's."""
    if not scores.per_class:
        return scores.reason == "agreement" or (
            names.role(scores.columns[0]) in ("confidence", "probability") and scores.reason != "disagreement"
        )
    judged = _judged(rows, len(scores.columns))
    top = _values(rows.only(scores.columns).take(judged), scores.columns).argmax(axis=1)
    codes = np.array([labels.classes.index(label) for label in scores.classes])
    return bool(np.mean(codes[top] == labels.codes(pred)[judged]) >= AGREES)
