"""What a column's values suggest, whatever it is called."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product

import numpy as np

from reportgen.core.data.arrays import Array, cache_sized
from reportgen.read import vectors
from reportgen.read.columns import Column, Rows
from reportgen.read.names import has_word, words
from reportgen.read.numbers import is_missing
from reportgen.schema.clues import conventions as known
from reportgen.schema.clues import names
from reportgen.schema.clues.spelling import is_mark, label_set, loosely

# A column with far more spellings than twice the classes is not worth comparing with them.
SPARE_SPELLINGS = 5
# With no more classes than this, a model can be expected to predict each of them.
FEW_CLASSES = 20
# Such as 1, 1.0, True, TRUE and their opposites, with a blank or two.
MOST_MARK_SPELLINGS = 10
# Scores are taken as exact once they show more decimals than this.
MOST_DECIMALS = 6
# How far from 1 a row of probabilities may add up: at least what float16 loses, and at most a quarter.
LEAST_SLACK, MOST_SLACK = 0.004, 0.25
# Rounding errors cancel over many rows, but truncation leaves about this much.
MEAN_SLACK = 0.02
# Up to this share of the rows, or one row, may lack a score by accident.
RARE_GAPS = 0.05
# Arithmetic in single precision strays this far past 0 and 1.
ROUNDING = 1e-6
# A column of errors may have been rounded by this share of its typical size.
ROUNDED_ERRORS = 0.01
# So that a very wide table costs no time.
MOST_INPUTS, MOST_ERROR_COLUMNS, MOST_COMPARED_COLUMNS = 2000, 5, 300


def holds_classes(column: Column) -> bool:
    return column.shape in ("text", "whole")


def holds_numbers(column: Column) -> bool:
    return column.shape in ("fraction", "whole")


def has_two_classes(column: Column) -> bool:
    return holds_classes(column) and len(label_set(column.probe)) == 2


def is_polarity(column: Column) -> bool:
    """Whether the cells say POSITIVE and NEGATIVE."""
    return column.shape == "text" and label_set(column.probe) <= known.POLARITY.keys()


def distinct(column: Column) -> int:
    """How many spellings a sample of the column shows."""
    return len(column.probe.spellings.texts)


def sampled(columns: Iterable[Column]) -> Array:
    """A sample of the rows of some columns of numbers, side by side."""
    return np.column_stack([column.probe.parsed.values for column in columns])


def score_matrix(rows: Rows, columns: Sequence[str]) -> Array:
    """A row of scores for each row, from one column of vectors or from a column for each score."""
    if len(columns) > 1:
        return rows.matrix(columns)
    column = rows[columns[0]]
    return vectors.matrix(column) if column.shape == "vector" else column.numbers()[:, None]


def sampled_scores(rows: Rows, columns: Sequence[str]) -> Array:
    probes = {name: rows[name].probe for name in columns}
    return score_matrix(Rows(probes, probes[columns[0]].lines), columns)


def top_scores(values: Array) -> tuple[Array, Array]:
    """The place of each row's highest score, and whether another place has that score too."""
    places, tied = [], []
    # Given it whole, NumPy would copy a matrix that is stored by columns.
    for part in cache_sized(values):
        places.append(part.argmax(axis=1))
        tied.append(np.count_nonzero(part == part.max(axis=1, keepdims=True), axis=1) > 1)
    return np.concatenate(places).astype(np.int32), np.concatenate(tied)


def within_0_and_1(values: Array) -> bool:
    return bool(np.fmin.reduce(values, initial=0) >= -ROUNDING and np.fmax.reduce(values, initial=1) <= 1 + ROUNDING)


def is_chance(column: Column) -> bool:
    return within_0_and_1(column.probe.parsed.values)


def is_chance_of(truth: Column, said: Column) -> bool:
    return said.shape == "fraction" and has_two_classes(truth) and is_chance(said)


def only_0_and_1(values: Array) -> bool:
    are_marks = (((part == 0) | (part == 1) | np.isnan(part)).all() for part in cache_sized(values))
    return all(are_marks) and not np.isnan(values).all()


def is_one_hot(values: Array) -> bool:
    """Whether each row that is filled marks just one of several classes."""
    totals = values.sum(axis=1)
    return values.shape[1] > 1 and only_0_and_1(values) and bool((totals[np.isfinite(totals)] == 1).all())


def scores_only_some(values: Array) -> bool:
    """Whether rows score only their likeliest classes. A rare gap is a fault of that row."""
    scored = np.isfinite(values).sum(axis=1)
    partial = np.count_nonzero((scored > 0) & (scored < values.shape[1]))
    return bool(partial > max(RARE_GAPS * len(values), 1))


def _is_rounded(values: Array, decimals: int) -> bool:
    return all(np.allclose(part, part.round(decimals), rtol=0, atol=ROUNDING / 10) for part in cache_sized(values))


def sums_to_one(values: Array) -> bool:
    """Allowing for the rounding that the values show."""
    values = values[np.isfinite(values).all(axis=1)]
    if not len(values) or values.min() < -ROUNDING:
        return False
    shown = (decimals for decimals in range(1, MOST_DECIMALS + 1) if _is_rounded(values, decimals))
    half_step = 0.5 * 10.0 ** -next(shown, MOST_DECIMALS + 1)
    slack = np.clip(values.shape[1] * half_step, LEAST_SLACK, MOST_SLACK) + 1e-9
    totals = values.sum(axis=1)
    return bool(np.abs(totals - 1).max() <= slack and abs(totals.mean() - 1) <= max(slack / 2, MEAN_SLACK))


def are_probabilities(rows: Rows, columns: Iterable[str]) -> bool:
    """Whether the columns add up to 1, or to 100 percent."""
    values = sampled(rows[name] for name in columns)
    return sums_to_one(values) or sums_to_one(values / 100)


def counts_rows(column: Column) -> bool:
    """Whether a column only numbers the rows, and so says nothing of which case each is."""
    if column.shape != "whole" or distinct(column) < len(column.probe):
        return False
    values = column.parsed.values
    return values[0] in (0, 1) and bool((np.diff(values) == 1).all())


def same_classes(said: Column, others: Iterable[Column]) -> list[str]:
    """The columns that hold just the classes that a model answers with."""
    if not holds_classes(said):
        return []
    labels = label_set(said)
    most = 2 * len(labels) + SPARE_SPELLINGS
    held = {other.name: label_set(other) for other in others if holds_classes(other) and distinct(other) <= most}
    same = [name for name, found in held.items() if found == labels]
    if same or said.shape != "text":
        return same
    # A model need not predict every class. Among numbers that proves nothing: many columns hold 0 and 1.
    return [name for name, found in held.items() if found >= labels]


def is_recoding(column: Column, other: Column) -> bool:
    """Whether two columns put the rows into the same few classes, under whatever numbers."""
    if column.shape != "whole" or not 1 < distinct(column) == distinct(other) <= len(column.probe) / 2:
        return False
    return len(set(zip(column.probe.spellings.codes, other.probe.spellings.codes, strict=True))) == distinct(column)


def ranks_alike(column: Column, other: Column) -> bool:
    """Whether one rises or falls with the other, as a rounded copy does, or the chance of the other class."""
    values = sampled([column, other])
    values = values[np.isfinite(values).all(axis=1)]
    ours, theirs = values.T
    return any((np.diff(turned[np.lexsort((turned, theirs))]) >= 0).all() for turned in (ours, -ours))


def named_in(column: Column, outputs: Sequence[str]) -> bool:
    """Whether most of a column's classes stand in the names of the model's columns."""
    if column.shape != "text" or len(outputs) < 2:
        return False
    used, labels = {word for name in outputs for word in words(name)}, label_set(column.probe)
    named = [label for label in labels if words(label) and used.issuperset(words(label))]
    return len(named) > max(len(labels) / 2, 1)


def lies_within(said: Column, truth: Column) -> bool:
    """Whether a column's usual number is among the truth's, as one on another scale is not."""
    if not (holds_numbers(said) and holds_numbers(truth)):
        return False
    values = truth.probe.parsed.values
    return bool(np.nanmin(values) <= np.nanmedian(said.probe.parsed.values) <= np.nanmax(values))


def explained(actual: Array, said: Array) -> float:
    """R², or NaN where it says nothing."""
    both = np.isfinite(actual) & np.isfinite(said)
    with np.errstate(all="ignore"):
        return float(1 - np.mean((actual[both] - said[both]) ** 2) / actual[both].var()) if both.any() else np.nan


def _behind_hits(head: Rows, said: Column) -> list[str]:
    others = [head[name] for name in list(head)[:MOST_COMPARED_COLUMNS] if name != said.name]
    marks = [each for each in others if has_word(each.name, known.DERIVED) and has_two_classes(each)]
    hits = [each.mapped(is_mark, object) for each in filter(holds_marks, marks[:MOST_ERROR_COLUMNS])]
    if not hits:
        return []
    alike = [each for each in others if each.shape == said.shape and not has_word(each.name, known.DERIVED)]
    answers = said.mapped(loosely, object)
    agreeing = {each.name: each.mapped(loosely, object) == answers for each in alike}
    return [name for name, same in agreeing.items() if any(np.all(own == same) or np.all(own == ~same) for own in hits)]


def behind_errors(head: Rows, said: str) -> list[str]:
    """The columns from which a prediction differs just as a column such as "residual" or "correct" says."""
    if holds_classes(head[said]) and (found := _behind_hits(head, head[said])):
        return found
    numeric = [name for name in list(head)[:MOST_COMPARED_COLUMNS] if name != said and holds_numbers(head[name])]
    errors = [name for name in numeric if has_word(name, known.DERIVED)][:MOST_ERROR_COLUMNS]
    found = []
    for name, error in product(numeric, errors):
        sizes = np.abs(head[error].parsed.values)
        gaps = np.abs(np.abs(head[name].parsed.values - head[said].parsed.values) - sizes)
        both = np.isfinite(gaps)
        if name not in errors and both.any() and gaps[both].max() < ROUNDED_ERRORS * sizes[both].mean():
            found.append(name)
    return list(dict.fromkeys(found))


def answers_alike(truth: Column, other: Column) -> bool:
    """Whether a column holds most of a truth's classes in words, and is no copy of it."""
    if not truth.shape == other.shape == "text" or distinct(other) > 2 * distinct(truth) + SPARE_SPELLINGS:
        return False
    classes = label_set(truth.probe)
    return len(classes & label_set(other.probe)) > max(len(classes) / 2, 1) and not other.values.equals(truth.values)


def follows(truth: Column, said: Column) -> float:
    """How closely a column follows another, as a prediction would: near 0 by chance, and 1 at most."""
    if len(truth) != len(said) or distinct(truth) < 2:
        return 0.0
    if is_chance_of(truth, said):
        # The squared correlation: the share of the scores' variation that lies between the two classes.
        scores, codes = said.probe.parsed.values, truth.probe.spellings.codes
        return explained(scores, (np.bincount(codes, np.nan_to_num(scores)) / np.maximum(np.bincount(codes), 1))[codes])
    if holds_classes(truth) and holds_classes(said) and (truth.shape == "text" or distinct(truth) <= FEW_CLASSES):
        # Cohen's kappa.
        actual, answers = (each.probe.mapped(loosely, object) for each in (truth, said))
        ours, theirs = Counter(actual), Counter(answers)
        by_chance = sum(ours[label] * theirs[label] for label in ours) / len(actual) ** 2
        return float((np.mean(actual == answers) - by_chance) / (1 - by_chance)) if by_chance < 1 else 0.0
    return explained(truth.probe.parsed.values, said.probe.parsed.values)


def gives(said: Column, column: Column) -> bool:
    """Whether a column is a copy of another, or what a threshold on it decides."""
    if not (has_two_classes(column) and holds_numbers(said)) or len(column) != len(said):
        return bool(column.values.equals(said.values))
    values = said.probe.parsed.values
    known_rows = np.isfinite(values)
    in_order = column.probe.spellings.codes[known_rows][np.argsort(values[known_rows])]
    return bool(np.count_nonzero(np.diff(in_order)) == 1)


def skill_as_chance(truth: Column, said: Column) -> float:
    """Brier's skill score, for whichever class it is higher. An input from 0 to 1 may rank well, but seldom has any."""
    codes, chances = truth.probe.spellings.codes, said.probe.parsed.values
    return max(explained((codes == code).astype(float), chances) for code in np.unique(codes))


def has_other_classes(column: Column, outputs: Iterable[Column]) -> bool:
    """Whether a column's labels are not the few that a model answers with."""
    said = [output for output in outputs if names.role(output.name) == "pred" and holds_classes(output)]
    if not said or distinct(said[0]) > FEW_CLASSES:
        return False
    alike = [output for output in said if output.shape == column.shape] or said
    return label_set(alike[0].probe) != label_set(column.probe)


def could_follow_from(label: Column, scores: Sequence[Column]) -> bool:
    """Whether a column of classes could have been worked out from these scores, if there are any."""
    if any(score.shape != "fraction" for score in scores):
        return False
    if not scores:
        return True
    if label.shape == "text":
        # Of several scores, only PyCaret's come with a label.
        return len(scores) == 1 or all(score.name.startswith("Score") for score in scores)
    values, classes = sampled(scores), label.probe.parsed.values
    complete = np.isfinite(values.sum(axis=1) + classes)
    values, classes = values[complete], classes[complete]
    if len(scores) > 1:
        chosen = values.argmax(axis=1)
    elif len(label_set(label)) > 2 or values.min(initial=1) >= 0.5:
        # This may be the confidence in any answer.
        return True
    else:
        chosen = values[:, 0] >= 0.5
    return len(set(zip(chosen.tolist(), classes.tolist(), strict=True))) == len(set(chosen.tolist()))


def holds_marks(column: Column) -> bool:
    """Whether its cells say yes or no."""
    if column.shape not in ("whole", "text") or len(column.probe.spellings.texts) > MOST_MARK_SPELLINGS:
        return False
    return all(is_mark(text) is not None for text in column.probe.spellings.texts if not is_missing(text))
