"""The columns that any rule may want to see, so that the others cost no memory."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from reportgen.options import Options
from reportgen.read.columns import Column, Rows
from reportgen.read.gathering import Gathered
from reportgen.read.names import has_word, is_one_of
from reportgen.read.summary_labels import LONGEST_LABEL, labelled_rows
from reportgen.read.table import Wanted
from reportgen.schema.classes.class_columns import BARE, class_names, siblings, suggests_scores
from reportgen.schema.clues import conventions as known
from reportgen.schema.clues import hints, layouts, names, row_words
from reportgen.schema.clues.hints import MOST_INPUTS
from reportgen.schema.clues.spelling import label_set
from reportgen.schema.engine.given import free_columns
from reportgen.schema.engine.resolver import SEARCHES
from reportgen.schema.engine.shape import Shapes
from reportgen.schema.forecasts import bounds, forecast
from reportgen.schema.rows import ids, time
from reportgen.schema.rows.stacked import MOST_STACK_COLUMNS

# Limits on what is looked at, so that a very wide table costs no time.
MOST_OUTPUTS, MOST_TRUTHS = 5, 10
# The first rows may show only some of the classes that a model answers with.
UNSEEN_CLASSES = 20
# How far from 1, or from 100, rounded probabilities add up in most rows.
SLACK, PERCENT_SLACK = 0.1, 2
# A "Total" below the first rows is expected in one of the leading columns. Among them, it is looked for in more.
LEADING_COLUMNS, SHEET_COLUMNS = 3, 30
# Past this many rows it takes too long to look for repeated ids before they are needed.
MOST_HASHED_ROWS = 2_000_000
# Two blocks that start with this many equal truths hold the same cases.
BLOCK_START = 60
_PLAIN_NUMBERS = re.compile(r"(?:(?> ?[-+]?\d*+\.?\d*+(?:[eE][-+]?\d+)?\n)|NA\n|NaN\n|nan\n)*+", re.ASCII)
_SURE_POINT = re.compile(r"(?<!\d)0?\.\d|\.(?:\d\d?|\d{4,})(?!\d)|\d{4}\.")


def is_float(column: Column) -> bool:
    """Whether a column of text is plainly written numbers whose point is a decimal point."""
    if column.values.type != pa.string() or column.origin.decimal == "comma":
        return False
    cells = "".join(f"{cell or ''}\n" for cell in column.values.to_pylist())
    return bool(_PLAIN_NUMBERS.fullmatch(cells) and _SURE_POINT.search(cells))


def possible_amounts(columns: Sequence[Column]) -> list[Column]:
    """The numbers that are not those of folds, nor the ends of a range."""
    ends = bounds.candidates(column.name for column in columns)
    numeric = filter(hints.holds_numbers, columns)
    return [column for column in numeric if column.name not in ends and not is_one_of(column.name, row_words.FOLDS)]


def _truths_by_values(head: Rows, free: Sequence[str], outputs: Sequence[str]) -> list[str]:
    """Those like a model's answers, and enough others to show that none is the only one."""
    others = [head[name] for name in free[:MOST_INPUTS] if name not in outputs and not names.is_bookkeeping(name)]
    found = [*possible_amounts(others)[:2], *others[:2]]
    found += [head[name] for said in outputs[:MOST_OUTPUTS] for name in hints.behind_errors(head, said)]
    for said in filter(hints.holds_classes, (head[name] for name in outputs[:MOST_OUTPUTS])):
        most = 2 * len(label_set(said)) + UNSEEN_CLASSES
        shapes = ("text", "whole") if hints.is_polarity(said) else (said.shape,)
        found += [column for column in others if column.shape in shapes and hints.distinct(column) <= most]
    found += [column for column in others if hints.named_in(column, outputs)]
    return [column.name for column in found]


def _truths(head: Rows, free: Sequence[str], outputs: Sequence[str], options: Options) -> list[str]:
    if options.truth:
        return list(options.truth)
    ranks = names.truth_names(free, outputs)
    answered = options.pred or any(names.role(name) == "pred" for name in outputs)

    def in_doubt(name: str) -> bool:
        if ranks[name] > names.TruthName.POSSIBLE:
            return False
        return (
            hints.has_other_classes(head[name], map(head.__getitem__, outputs))
            if answered
            else is_one_of(name, "label")
        )

    if all(map(in_doubt, ranks)):
        return [*ranks, *_truths_by_values(head, free, [*outputs, *names.possible_preds(free)])]
    return list(ranks)


def _mostly_add_up(head: Rows, columns: Sequence[str]) -> bool:
    total = np.zeros(head.count)
    for name in columns:
        values = head[name].parsed.values
        total += np.where(values < -SLACK, np.inf, values)
        # Thousands of numbered inputs, such as pixels, need not all be parsed to show that they do not.
        if np.mean(total < 100 + PERCENT_SLACK) <= 0.5:
            return False
    return bool(np.mean((np.abs(total - 1) < SLACK) | (np.abs(total - 100) < PERCENT_SLACK)) > 0.5)


def _class_columns(head: Rows, truth: Column, free: Sequence[str], options: Options) -> list[str]:
    reader = class_names(truth, len(head), options.classes)
    if reader is None:
        return []
    found: list[str] = []
    for affix, group in reader.groups(free).items():
        may_be_top_k = len(group) > 1 and suggests_scores(affix)
        if not (affix == BARE or may_be_top_k or reader.labels.in_truth <= group.keys()):
            continue
        for columns in (list(group.values()), list(siblings(affix, free).values())):
            # Without a word like "prob" these may be features, unless they add up like probabilities.
            if affix == BARE or suggests_scores(affix) or _mostly_add_up(head, columns):
                found += columns
    return found


def _of_totals(head: Rows) -> list[str]:
    """The columns in which a row of totals may have its label."""
    leading = [head[name] for name in list(head)[:LEADING_COLUMNS] if head[name].shape in ("text", "empty")]
    labels = [column.name for column in leading if len(column.cell(0)) < LONGEST_LABEL]
    return [*labels[:1], *(label.column for label in labelled_rows(head.only(list(head)[:SHEET_COLUMNS])).values())]


def shortlist(head: Rows, options: Options, shapes: Shapes, read: Rows | None = None) -> Wanted:
    """By the first rows, or once some columns are `read` in full, by all their labels."""
    free = free_columns(options, head)
    called_outputs = [] if options.pred and options.score else names.outputs(free)
    if not options.pred:
        called_outputs = list(dict.fromkeys([*called_outputs, *names.model_columns(free)]))
        called_outputs += [name for name in forecast.nixtla_models(head, free) if name not in called_outputs]
    outputs = [*options.pred, *options.score] or called_outputs
    truths = _truths(head, free, outputs, options)
    chosen = (head.keys() - free) | {*truths, *options.show, *called_outputs, *names.possible_preds(free)}
    chosen.update(_of_totals(head), *(search.candidates(head, free, options) for search in SEARCHES))
    baselines = [name for name in free if has_word(name, known.BASELINES)]
    chosen.update(name for name in baselines for truth in truths[:MOST_TRUTHS] if names.is_plain_baseline(name, truth))
    chosen.update(name for found in layouts.by_names(head) for name in found.columns.values())
    likely_truths = [read[name] if read and name in read else head[name] for name in truths[:MOST_TRUTHS]]
    if not options.score and shapes.kind != "number":
        for truth in likely_truths:
            chosen.update(_class_columns(head, truth, free, options))
    if not outputs:
        chosen.update(
            name
            for name in free[:MOST_INPUTS]
            for truth in truths[:MOST_TRUTHS]
            if hints.answers_alike(head[truth], head[name])
        )
    chosen.update(name for shape in shapes.open for name in shape.wanted(head, free, options, likely_truths))
    chosen.update(again for again, name in names.repeated(head).items() if name in chosen)

    textual = {*options.id, *options.series, *options.by, *options.show, options.cluster, options.model_column}
    textual.update(ids.candidates(free))
    if options.classes or shapes.kind in ("class", "labels"):
        textual |= {*truths, *options.pred, *(name for name in outputs if names.plain_role(name) == "pred")}
    textual |= {again for again, name in names.repeated(head).items() if name in textual}
    in_order = [name for name in head if name in chosen] or list(head)[:2]
    return Wanted(in_order, {name for name in in_order if name not in textual and is_float(head[name])})


def _repeats_itself(column: Column) -> bool:
    """Whether the rows fall into equal blocks that start alike."""
    for size in (len(column) // count for count in range(2, ids.MOST_RECOGNISED + 1) if not len(column) % count):
        first, second = (column.values.slice(start, min(size, BLOCK_START)) for start in (0, size))
        if first.equals(second) and ids.is_irregular(replace(column, values=first).spellings.codes):
            return True
    return False


def opening_runs(head: Rows, options: Options) -> list[Column]:
    """Two runs of the first truths. If stacked models repeat them, a batch can end within one of them at most."""
    runs = [
        head[name].take(np.arange(start, min(start + BLOCK_START, len(head[name]))))
        for name in _named_truths(head, options)
        for start in (0, BLOCK_START)
    ]
    return [run for run in runs if run.shape != "vector" and ids.is_irregular(run.spellings.codes)]


def _named_truths(rows: Rows, options: Options) -> list[str]:
    return list(options.truth or names.truth_names(list(rows), []))[:MOST_TRUTHS]


def seems_stacked(found: Gathered, options: Options) -> bool:
    rows = found.rows
    key = options.id or list(filter(names.plain_role, ids.key(list(rows), ())))
    if key and rows.count <= MOST_HASHED_ROWS and ids.count_repeats([rows[name] for name in key]):
        return True
    return any(_repeats_itself(rows[name]) for name in _named_truths(rows, options)) if found.whole else found.recurs


def compares_rows(found: Gathered, options: Options, shapes: Shapes) -> bool:
    """Whether a sample shows signs of stacked models, repeated cases or a forecast, which all the rows show best."""
    rows, free = found.rows, free_columns(options, found.rows)
    has_models = any(names.is_model(name) or name == ".config" for name in free)
    of_amounts = shapes.kind == "number" or any(rows[name].shape == "fraction" for name in _named_truths(rows, options))
    is_dated = of_amounts and bool(options.time or options.past or options.season or time.is_among(rows, free))
    return (
        has_models
        or bool(options.model_column)
        or seems_stacked(found, options)
        or (is_dated and not forecast.has_many_series(rows, options))
    )


def overlooked(head: Rows, found: Gathered, options: Options, shapes: Shapes, wanted: Wanted) -> Wanted | None:
    """A longer shortlist, if all the rows call for columns that the first rows did not."""
    rows = found.rows
    again = shortlist(head, options, shapes, rows) if rows.count > head.count else wanted
    more = set(again.names) - set(rows)
    if seems_stacked(found, options):
        variety = {name: hints.distinct(head[name]) for name in head if name not in rows}
        few = [name for name in variety if variety[name] <= max(ids.MOST_MODELS, head.count / 2)]
        more.update(sorted(few, key=variety.__getitem__)[:MOST_STACK_COLUMNS])
    if not more:
        return None
    return Wanted(
        [name for name in head if name in more or name in rows], {*wanted.numeric, *again.numeric}, wanted.listed
    )
