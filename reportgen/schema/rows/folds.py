"""The columns that name the folds of a cross-validation."""

import math
import re
from collections.abc import Iterable, Sequence
from itertools import compress

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.read import numbers
from reportgen.read.columns import Column, Rows
from reportgen.read.names import has_word, is_one_of, other_words
from reportgen.schema.clues import hints, names, row_words
from reportgen.schema.clues.spelling import in_order
from reportgen.schema.engine.proposals import Strength
from reportgen.schema.engine.rules import ColumnRule, Search, by_option, together
from reportgen.schema.engine.schema import Folding
from reportgen.schema.engine.survey import Survey
from reportgen.schema.rows import ids, resamples

# Each fold is measured for each model. Past this many, or with fewer rows in each, only the pooled results are given.
MOST_FOLDS, FEWEST_FOLD_ROWS = 500, 3
# More than this are folds of single cases.
MOST_RESAMPLES = 5000
# As caret and rsample name samples that were drawn at random. A bootstrap leaves this share of the cases to test on,
# and their random splits a smaller one, unless told otherwise.
_DRAWN, OUT_OF_BAG = re.compile(r"(?:Resample|Bootstrap)\d+"), 1 / math.e
# Cases are seldom dealt into more folds than this. More of one size are most often repeats or random splits, which
# seldom hold more than this share.
USUAL_FOLDS, USUAL_SHARE = 10, 0.25
# As rsample writes them into "id" and "id2".
_RSAMPLE = re.compile(r"(?:Fold|Repeat|Resample|Bootstrap|Slice)\d+|Apparent")
_REPEAT = re.compile(r"(?i)rep(?:eat)?[ _]?(\d+)")
_NO_FOLD = (*numbers.MISSING, "-1", "-1.0", "apparent")


def _is_rsample_id(column: Column) -> bool:
    return column.name in ("id", "id2") and _RSAMPLE.fullmatch(column.cell(0)) is not None


def _named(rows: Rows, columns: Iterable[str]) -> list[str]:
    """A fold's column, with that of its repeat if there is one."""
    columns = list(columns)
    found = [name for name in columns if _is_rsample_id(rows[name])]
    if not found:
        of_mlr3 = "iteration" if "row_ids" in rows else ""
        found = [name for name in columns if is_one_of(name, f"{row_words.FOLDS} {of_mlr3}")][:1]
    found = [name for name in found if hints.holds_classes(rows[name])]
    repeats = [name for name in columns if is_one_of(name, row_words.FOLD_REPEATS)]
    return [*repeats[:1], *found] if found else []


def _possible_draws(rows: Rows, columns: Iterable[str]) -> list[str]:
    """These mark folds only if the same cases may come again under them."""
    about = {name: "".join(other_words(name, row_words.DRAW_FILLER)) for name in columns}
    return [name for name in about if is_one_of(about[name], row_words.DRAWS) and hints.holds_classes(rows[name])]


def _repeat_named(cells: dict[str, str]) -> str:
    for name, cell in cells.items():
        in_cell = _REPEAT.search(cell)
        if in_cell:
            return in_cell[1]
        if is_one_of(name, row_words.FOLD_REPEATS):
            return cell
    return ""


def _share_their_cases(truths: Array, folds: Array) -> bool:
    """Whether each fold lists the same truths in the same order, as models tried on one test set do."""
    if np.ptp(np.bincount(folds)):
        return False
    first, second = truths[folds == 0], truths[folds == 1]
    return ids.is_irregular(first) and np.array_equal(first, second)


def _shown_repeats(cells: Sequence[dict[str, str]], truths: Array, folds: Array, are_amounts: bool) -> float:
    """`cells` name each fold. `truths` and `folds` are of each row."""
    if _share_their_cases(truths, folds):
        return len(cells)
    labels = [" ".join(each.values()) for each in cells]
    places = {label: place for place, label in enumerate(in_order(labels))}
    numbered = np.array([places[label] for label in labels])[folds]
    named = len(set(map(_repeat_named, cells)))
    # A repeat that is its own only fold may hold any share of the cases.
    repeats = named if 1 < named < len(cells) else resamples.whole_repeats(truths, numbered, are_amounts)
    return resamples.overlap(truths, folds) if repeats == 1 and are_amounts else repeats


def _assumed_repeats(cells: Sequence[dict[str, str]], truths: Array, folds: Array) -> float:
    """Where the truths are too coarse to show an overlap. Ranges that are too wide do less harm than narrow ones."""
    if all(_DRAWN.fullmatch(" ".join(each.values())) for each in cells):
        return len(cells) * OUT_OF_BAG
    if all(has_word(name, row_words.RERUNS) and not has_word(cell, "fold") for name, cell in cells[0].items()):
        return len(cells) * (1 if resamples.hold_the_same(truths, folds) else USUAL_SHARE)
    are_even = not np.ptp(np.bincount(folds))
    return len(cells) * USUAL_SHARE if are_even and len(cells) > USUAL_FOLDS else 1


def _folding(columns: Sequence[Column], truth: Column, are_amounts: bool) -> Folding | None:
    """None with a single fold."""
    hashes, firsts, folds = np.unique(ids.hashes(columns), return_index=True, return_inverse=True)
    own = tuple(column.name for column in columns)
    if len(hashes) > MOST_RESAMPLES:
        return Folding(own, hashes, 1, False)
    cells = [{column.name: column.cell(row) for column in columns} for row in firsts.tolist()]
    is_fold = np.array([all(cell.strip().lower() not in _NO_FOLD for cell in each.values()) for each in cells])
    count, truths = int(is_fold.sum()), ids.quick_hashes([truth])
    if count < 2:
        return None
    is_large, kept = len(truth) >= FEWEST_FOLD_ROWS * count, is_fold[folds]
    cells, folds = list(compress(cells, is_fold)), (np.cumsum(is_fold) - 1)[folds[kept]]
    truths = truths[kept]
    shown = _shown_repeats(cells, truths, folds, are_amounts)
    is_open = shown == 1 and is_large and (not are_amounts or resamples.are_coarse(truths, folds))
    repeats = max(shown, _assumed_repeats(cells, truths, folds)) if is_open else shown
    return Folding(own, hashes[is_fold], repeats, is_large and count <= MOST_FOLDS, repeats > shown)


def folding_of(survey: Survey) -> Folding | None:
    columns = [survey.rows[name] for name in survey.columns("fold")]
    return _folding(columns, survey.truth, survey.schema.shape.has_amounts) if columns else None


def _overlapping_draws(survey: Survey) -> list[str]:
    for name in _possible_draws(survey.rows, survey.free):
        found = _folding([survey.rows[name]], survey.truth, survey.truth.shape == "fraction")
        if found and found.repeats > 1:
            return [name]
    return []


FOLD = Search(
    "fold",
    rules=(
        by_option("fold"),
        ColumnRule("name", Strength.NAME, lambda survey: together(_named(survey.rows, survey.free))),
        ColumnRule("overlap", Strength.HINT, _overlapping_draws),
    ),
    candidates=lambda head, free, options: _named(head, free) or _possible_draws(head, free),
)


def codes(found: Folding, columns: Sequence[Column]) -> Array:
    """Each row's fold. A row in none gets the index after the last."""
    hashes = ids.hashes(columns)
    places = np.searchsorted(found.hashes, hashes).clip(max=len(found.hashes) - 1)
    return np.where(found.hashes[places] == hashes, places, len(found.hashes)).astype(np.int32)


def tuning_settings(header: Sequence[str]) -> list[str]:
    """The columns that tell a tuning run's candidates apart. In caret's table, that is all but its own."""
    if ".config" in header:
        return [".config"]
    if {"obs", "pred", "rowIndex", "Resample"} <= set(header):
        own = {"obs", "pred", "rowIndex", "Resample", "weights"}
        return [name for name in header if name not in own and not names.is_counter(name)]
    return []
