"""Finds a model's columns once the truth is known: its answers, and its scores."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.errors import InputError, listed, quoted
from reportgen.load import conventions as known
from reportgen.load import names, roles
from reportgen.load.class_columns import Affix, ClassNames, siblings, suggests_scores
from reportgen.load.columns import Column, Rows
from reportgen.load.labels import Labels, label_set, read_labels
from reportgen.options import Options

_SCORE_RANKS = {"probability": 4, "confidence": 3, "logit": 3, "pred": 3, "score": 2, "raw": 1}


@dataclass(frozen=True)
class Outputs:
    preds: tuple[str, ...] = ()
    scores: tuple[str, ...] = ()
    classes: tuple[str, ...] = ()
    """The class of each score column, when they are one model's and not rivals."""
    doubtful: str | None = None
    """The column, "pred" or "score", that may be another model's, and counts only if the two agree."""


def sums_to_one(values: np.ndarray) -> bool:
    """Allowing for the rounding that the values show."""
    values = values[np.isfinite(values).all(axis=1)]
    digits = next((d for d in range(1, 7) if np.allclose(values, values.round(d), rtol=0, atol=1e-7)), 7)
    slack = min(max(values.shape[1] * 0.5 * 10.0**-digits, 0.004), 0.25) + 1e-9
    totals = values.sum(axis=1)
    return bool(
        len(values)
        and values.min() >= -1e-6
        and np.abs(totals - 1).max() <= slack
        and abs(totals.mean() - 1) <= max(slack / 2, 0.02)
    )


def _probe(rows: Rows, columns: Sequence[str]) -> np.ndarray:
    return np.column_stack([rows[name].probe.parsed.values for name in columns])


def _are_probabilities(rows: Rows, columns: Sequence[str]) -> bool:
    values = _probe(rows, columns)
    return sums_to_one(values) or sums_to_one(values / 100)


def class_names(truth: Column, most: int, given: Sequence[str]) -> ClassNames | None:
    """None unless the truth holds classes, and few enough for each to have a column."""
    if not roles.holds_classes(truth) or len(truth.probe.spellings.texts) > 2 * most + 2:
        return None
    try:
        return ClassNames(read_labels(truth, [], given))
    except InputError:
        return None


def _widened(affix: Affix, group: dict[str, str], rows: Rows, numeric: Sequence[str], labels: Labels) -> dict[str, str]:
    """With the columns of classes that the truth happens not to hold."""
    extra = {middle: name for middle, name in siblings(affix, numeric).items() if name not in group.values()}
    if not extra or _are_probabilities(rows, list(group.values())):
        return group
    numbered = all(middle.isdecimal() for middle in (*extra, *labels.classes)) and len(labels.classes) > 2
    return group | extra if numbered or _are_probabilities(rows, [*group.values(), *extra.values()]) else group


def _class_groups(rows: Rows, candidates: Sequence[str], reader: ClassNames, told: bool) -> list[dict[str, str]]:
    numeric = [name for name in candidates if rows[name].shape in ("fraction", "whole")]
    found: dict[frozenset[str], tuple[int, dict[str, str]]] = {}
    for affix, group in reader.groups(numeric).items():
        if not reader.labels.in_truth <= group.keys() or (names.role(" ".join(affix)) == "truth" and not told):
            continue
        group = _widened(affix, group, rows, numeric, reader.labels)
        if told and affix == ("", ""):
            group |= {name: name for name in numeric if name not in group.values()}
        columns = list(group.values())
        fractions = any(rows[name].shape == "fraction" for name in columns)
        summing, worded = _are_probabilities(rows, columns), suggests_scores(affix)
        plainly = worded and names.role(" ".join(affix)) != "pred"
        if len(group) > 1 and (told or plainly or (fractions and (summing or worded))):
            found.setdefault(frozenset(columns), (summing + worded, group))
    top = max((rank for rank, _ in found.values()), default=0)
    return [group for rank, group in found.values() if rank == top]


def _is_score(column: Column, truth: Column, options: Options) -> bool:
    """Whether a column that is called a prediction holds a score."""
    if options.task == "regression" or column.shape != "fraction":
        return column.shape == "vector"
    if not roles.holds_classes(truth):
        return False
    values = column.probe.parsed.values
    within = bool(np.nanmin(values) >= 0 and np.nanmax(values) <= 1)
    if options.task or truth.shape == "text":
        return not label_set(column.probe) <= label_set(truth.probe)
    labels = label_set(truth.probe)
    return labels <= {"0", "1"} or labels == {"-1", "1"} or (within and len(labels) == 2)


def _told_scores(
    rows: Rows, truth: Column, scores: tuple[str, ...], options: Options
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    reader = class_names(truth, len(scores), options.classes) if len(scores) > 1 else None
    groups = _class_groups(rows, scores, reader, told=True) if reader else []
    if group := next((group for group in groups if len(group) == len(scores)), None):
        return tuple(group.values()), tuple(group)
    return scores, options.classes if len(scores) > 1 and len(options.classes) == len(scores) else ()


def _one(found: Sequence[str], option: str, rows: Rows, header: Sequence[str]) -> tuple[str, ...]:
    if len(found := roles.unique(found, rows)) <= 1:
        return tuple(found)
    if all(rows[name].shape == "fraction" for name in found) and _are_probabilities(rows, found):
        raise unbound(found, rows.file)
    raise roles.ask(found, option, "the prediction" if option == "pred" else "the score", header, rows.file)


def unbound(columns: Sequence[str], file: str) -> InputError:
    shared = min(len(names.words(name)) for name in columns) - 1
    guess = ",".join("_".join(names.words(name)[shared:]) for name in columns)
    return InputError(
        f"{file}: {listed(columns)} look like one score for each class, but their names do not match the labels.",
        "List the classes in the columns' order with `classes`. Whole-number labels count into that list from 0.",
        classes=guess,
        score=list(columns),
    )


def _pred_rank(name: str, truth: str) -> int:
    if names.stem(name) == names.stem(truth) != "":
        return 4
    return 3 if names.plain_role(name) else 1 if names.has_word(name, known.BOUNDS) else 2


def _score_rank(name: str, reader: ClassNames | None) -> int:
    named = bool(reader and reader.owner(name))
    return _SCORE_RANKS.get(names.role(name) or "", 0) + 10 * bool(
        names.plain_role(name) or (named and names.role(name))
    )


def _label_as_pred(rows: Rows, free: Sequence[str], truth: Column, scored: bool) -> list[str]:
    """Beside a plainer truth, `label` is the prediction, unless it is the truth again."""
    return [
        name
        for name in free
        if names.is_one_of(name, known.POSSIBLE_PRED)
        and (rows[name].shape == "fraction" or label_set(rows[name].probe) & label_set(truth.probe))
        and not (scored and rows[name].values.equals(truth.values))
    ]


def find_outputs(rows: Rows, header: Sequence[str], truth: Column, options: Options) -> Outputs:
    free = [name for name in roles.free_columns(options, rows) if name != truth.name and rows[name].shape != "empty"]
    preds = tuple(name for name in options.pred if not _is_score(rows[name], truth, options))
    scores, classes = _told_scores(
        rows, truth, options.score or tuple(n for n in options.pred if n not in preds), options
    )
    if max(len(options.pred), 0 if classes else len(scores)) > 1 or (preds and scores):
        return Outputs(preds, scores, classes)

    reader = class_names(truth, len(header), options.classes) if options.task != "regression" else None
    if not scores and reader and (groups := _class_groups(rows, free, reader, told=False)):
        if len(groups) > 1:
            raise roles.ask(
                [next(iter(group.values())) for group in groups], "score", "the first score", header, rows.file
            )
        scores, classes = tuple(groups[0].values()), tuple(groups[0])
    free = [name for name in free if name not in scores]
    said = [name for name in free if names.role(name) == "pred"]
    scored = [name for name in free if names.role(name) in names.SCORE_ROLES and rows[name].shape != "text"]
    if not said and not preds:
        said = _label_as_pred(rows, free, truth, bool(scores or scored))
    scored += [name for name in said if _is_score(rows[name], truth, options)]
    said = [name for name in said if name not in scored]
    if reader:
        scored += [
            name for name in free if reader.labels.find(name) and rows[name].shape == "fraction" and name not in scored
        ]

    doubtful = None
    if not preds:
        found = roles.best(said, lambda name: _pred_rank(name, truth.name))
        preds = () if options.score and len(found) > 1 else _one(found, "pred", rows, header)
        doubtful = "pred" if options.score and (scored or len(said) > 1) else None
    if not scores and (not preds or roles.holds_classes(truth)):
        found = roles.best(scored, lambda name: _score_rank(name, reader))
        sure = bool(found) and _score_rank(found[0], reader) >= 10
        summing = len(found) > 1 and all(rows[n].shape == "fraction" for n in found) and _are_probabilities(rows, found)
        scores = () if preds and len(found) > 1 and not (sure or summing) else _one(found, "score", rows, header)
        doubtful = "score" if not sure or (options.pred and said) else None
    if not (preds or scores):
        raise _no_output(truth, header)
    return Outputs(preds, scores, classes, doubtful if preds and scores else None)


def _no_output(truth: Column, header: Sequence[str]) -> InputError:
    if len(quantiles := roles.quantile_columns(header)) > 1:
        return roles.ask(quantiles, "pred", "the prediction", header, truth.origin.file)
    rest = [name for name in header if name != truth.name and not (names.is_id(name) or names.is_counter(name))]
    return InputError(
        f"{truth.origin.file}: {quoted(truth.name)} is the truth, but no column is plainly a prediction. "
        f"{names.seen(header)}",
        "Name it with `pred`, or name scores with `score`.",
        **({"pred": rest[-1]} if rest else {}),
    )
