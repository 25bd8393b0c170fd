"""Tables that hold several targets: side by side in pairs of columns, or stacked under a column that names them."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.errors import InputError, quoted
from reportgen.options import Options
from reportgen.read.columns import Column, Rows
from reportgen.read.gathering import read_whole, sampled, stays_remote
from reportgen.read.names import is_one_of, key, keys
from reportgen.read.summary_rows import without_summary_rows
from reportgen.read.table import Table, Wanted, ignore_progress
from reportgen.schema.clues import conventions as known
from reportgen.schema.clues import hints, names, row_words
from reportgen.schema.engine.given import free_columns
from reportgen.schema.groups.cutting import explains
from reportgen.schema.rows import ids

# Each is evaluated in full, and has a row on page one.
MOST_TARGETS = 100
# With two targets, half of the rows repeat a case. Half of that leaves room for gaps.
SHARED_CASES = 0.25
# Groups that account for this share of the truth's variation would flatter R² if they were pooled.
OWN_SCALES = 0.5
_PIECE = re.compile(r"[A-Z]+(?![a-z])\d*|[^\W_][^\W_A-Z]*")


class Target(NamedTuple):
    name: str
    options: Mapping[str, Any]
    """Those that single it out."""


def _subject(column: str) -> str:
    """As the file spells it: "Heat load" of "Actual Heat load"."""
    of_roles = keys(" ".join([*known.WORDS.values(), "y"]))
    pieces = [piece for piece in _PIECE.finditer(column) if key(piece[0]) not in of_roles]
    return column[pieces[0].start() : pieces[-1].end() + column.endswith((")", "]"))] if pieces else ""


def _paired(truths: Sequence[str], preds: Sequence[str], free: Sequence[str]) -> list[Target]:
    """By what their names share. A target may have several predictions, which are rivals, or only scores."""
    found = []
    for truth in truths:
        said = tuple(name for name in preds if key(_subject(name)) == key(_subject(truth)))
        scored = any(names.role(name) in names.SCORE_ROLES and _is_about(name, truth) for name in free)
        if _subject(truth) and (said or scored):
            found.append(Target(_subject(truth), {"truth": (truth,), "pred": said}))
    return found


def _is_about(column: str, truth: str) -> bool:
    return bool(_subject(truth)) and key(_subject(column)) == key(_subject(truth))


def _holds_names(column: Column) -> bool:
    """Such as a team's in "home". It is no truth for a lone "home_score"."""
    return column.shape == "text" and hints.distinct(column) > hints.FEW_CLASSES


def named_pairs(head: Rows, options: Options) -> list[Target]:
    """Those that the columns' names show."""
    free = [name for name in free_columns(options, head) if not names.is_training(name)]
    preds = [name for name in free if names.role(name) == "pred"]
    # Such as "price", beside "predicted_price", unless there is also an "actual_price".
    truths = {key(_subject(name)): name for role in (None, "truth") for name in free if names.role(name) == role}
    found = _paired([name for name in free if name in truths.values()], preds, free)
    return [each for each in found if each.options["pred"] or not _holds_names(head[each.options["truth"][0]])]


def given_pairs(head: Rows, options: Options) -> list[Target]:
    """Several truths of 0 and 1 are the labels of one target, unless the task says otherwise."""
    truths, preds = options.truth, options.pred
    if len(truths) < 2:
        return []
    by_name = _paired(truths, preds or [name for name in head if names.role(name) == "pred"], list(head))
    if len(by_name) == len(truths) or len(preds) != len(truths):
        return by_name if len(by_name) == len(truths) else []
    return [Target(truth, {"truth": (truth,), "pred": (pred,)}) for truth, pred in zip(truths, preds, strict=True)]


def of_other_targets(head: Rows, options: Options) -> set[str]:
    """The columns that are about another target than the one that the options single out."""
    others = [
        each.options["truth"][0] for each in named_pairs(head, Options()) if each.options["truth"] != options.truth
    ]
    asked = {*options.by, *options.protected, *options.show, *options.bands}
    return {name for name in free_columns(options, head) if any(_is_about(name, truth) for truth in others)} - asked


def _called_truths(header: Sequence[str]) -> list[str]:
    return [name for name, rank in names.truth_names(header, []).items() if rank >= names.TruthName.WORDED]


def _stack_candidate(head: Rows, options: Options) -> str | None:
    """A "target" may be the truth itself, and at a forecast hub it names the horizon."""
    free = [name for name in free_columns(options, head) if name not in (*options.by, *options.protected)]
    called = f"{row_words.SCORERS} {row_words.TARGET_COLUMNS} {row_words.TARGETS_OR_INPUTS}"
    for name in (name for name in free if is_one_of(name, called)):
        if head[name].shape != "text" or any(is_one_of(other, known.QUANTILE_LEVELS) for other in head):
            continue
        others = [other for other in free if other != name]
        has_truth = options.truth or _called_truths(others)
        said = [head[other] for other in (*options.pred, *names.outputs(others), *names.model_columns(others))]
        is_answered = any(set(column.spellings.texts) & set(head[name].spellings.texts) for column in said)
        is_of_scores = is_one_of(name, row_words.SCORERS) and not has_truth
        is_named = is_one_of(name, f"{row_words.TARGET_COLUMNS} {row_words.TARGETS_OR_INPUTS}")
        if is_of_scores or (is_named and has_truth and said and not is_answered):
            return name
    return None


def _are_targets(rows: Rows, column: str, counts: Array, truth: str, id_columns: Sequence[str]) -> bool:
    """Unlike kinds of case, targets share their cases, or are equally many, or lie on scales of their own."""
    codes, texts, _ = rows[column].spellings
    truths = ids.quick_hashes([rows[truth]])
    first, *others = (truths[codes == code] for code in range(len(texts)))
    if all(np.array_equal(first, other) for other in others):
        # They are models, as when a column for each was melted into "variable".
        return False
    cases = [rows[name] for name in id_columns]
    if cases and ids.count_repeats(cases) - ids.count_repeats([*cases, rows[column]]) >= SHARED_CASES * rows.count:
        return True
    amounts = rows[truth].parsed.values
    is_known = np.isfinite(amounts) & (not hints.holds_classes(rows[truth]))
    lie_apart = (
        bool(is_known.any() and np.ptp(amounts[is_known]))
        and explains(codes[is_known], amounts[is_known]) >= OWN_SCALES
    )
    are_even = not np.ptp(counts)
    return (are_even or lie_apart) if is_one_of(column, row_words.TARGET_COLUMNS) else (are_even and lie_apart)


def _rows_and_counts(table: Table, wanted: Wanted, column: str) -> tuple[Rows, Array]:
    """All the rows, or a sample of those that must stay remote. With how often each value stands among them all."""
    if stays_remote(table):
        found = sampled(table, wanted, names.HINTS, ignore_progress)
        counts = found.frequencies.get(column)
        return found.rows, np.array(list(counts.values())) if counts else found.rows[column].spellings.counts
    rows, _ = without_summary_rows(read_whole(table, wanted, ignore_progress), names.HINTS)
    return rows, rows[column].spellings.counts


def stacked(table: Table, options: Options) -> list[Target]:
    head = table.head
    column = options.target_column or _stack_candidate(head, options)
    if column is None:
        return []
    truths = [*options.truth, *_called_truths([name for name in head if name != column])][:1]
    id_columns = ids.key(list(head), options.id)
    wanted = [name for name in head if name in (column, *truths, *id_columns)]
    rows, counts = _rows_and_counts(table, Wanted(wanted), column)
    cells = rows[column].mapped(str.strip, object)
    found = list(dict.fromkeys(cells.tolist()))
    if not options.target_column:
        is_few = 1 < hints.distinct(rows[column]) <= min(MOST_TARGETS, rows.count / 2)
        if not is_few or (truths and not _are_targets(rows, column, counts, truths[0], id_columns)):
            return []
    if "" in found:
        raise rows[column].error(int(np.argmax(cells == "")), "names no target", "Fill it in, or delete the row.")
    if len(found) > MOST_TARGETS:
        problem = f"{table.name}: {quoted(column)} names {len(found):,} targets, and the limit is {MOST_TARGETS}."
        raise InputError(problem, "Keep fewer, or correct `target_column`.")
    return [Target(name, {"target_column": column}) for name in found]
