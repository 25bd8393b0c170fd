"""The one conversion of rows into cases, for a whole table or for any batch of it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from reportgen.cases.provenance import InInput
from reportgen.cases.stacks import seen_by
from reportgen.core.data.answers import WithoutTruth, is_missing
from reportgen.core.data.arrays import Array, scramble
from reportgen.core.data.cases import Cases
from reportgen.core.data.timeline import Timeline
from reportgen.read import numbers
from reportgen.read.columns import Rows, lines_of
from reportgen.read.items import items_of
from reportgen.schema.classes.decoded import with_decoded
from reportgen.schema.engine.schema import Schema, Weights
from reportgen.schema.groups import cutting
from reportgen.schema.rows import folds, ids, time

# Past this, a float no longer holds every whole number.
LARGEST_COUNT = 2**53


class Converted(NamedTuple):
    cases: Cases
    dropped: Counter[str]
    kept: Array | None
    """The rows that became cases, unless all did."""


def _weights(weights: Weights, rows: Rows) -> Array:
    column = rows[weights.column]
    values = column.numbers()
    negative = values < 0
    if negative.any():
        raise column.error(int(negative.argmax()), "is a negative weight", "Correct it, or `weight`.")
    if weights.are_counts:
        uncountable = (values > np.floor(values)) | (values > LARGEST_COUNT)
        if uncountable.any():
            raise column.error(int(uncountable.argmax()), "is not a count of cases", "Correct it, or `weight_kind`.")
    return values * weights.scale


def _groups(schema: Schema, rows: Rows) -> tuple[Array, ...]:
    by_cut = [cutting.codes(cut, rows[cut.column]) for cut in schema.cuts]
    return (*by_cut, *(each.table[by_cut[each.first], by_cut[each.second]] for each in schema.crossings))


def _clusters(schema: Schema, rows: Rows) -> Array | None:
    if schema.cluster:
        return ids.hashes([rows[schema.cluster]])
    if schema.sampling_unit is None:
        return None
    # The user did not ask for this column, so a gap in it costs no row. That row stands alone.
    found = ids.known_hashes([rows[name] for name in schema.sampling_unit.columns])
    alone = np.flatnonzero(found == ids.BLANK)
    found[alone] = scramble(lines_of(rows.lines, alone).astype(np.uint64))
    return found


def _folds(schema: Schema, rows: Rows) -> dict[str, Array]:
    if schema.folding is None or not schema.folding.are_measured:
        return {}
    return {"fold": folds.codes(schema.folding, [rows[name] for name in schema.folding.columns])}


def _gaps(schema: Schema, cases: Cases, rows: Rows, keep_unanswered: bool) -> Iterator[tuple[str, Array]]:
    """Each reason to leave a row out, with the rows that it holds for."""
    yield "truth", cases.answers.is_missing(cases.truth)
    yield from (("truth", is_missing(values)) for values in cases.named.values())
    # A case without an answer must count against the model, whatever else its row lacks.
    may_go = np.ones(rows.count, bool)
    for index, output in enumerate(cases.outputs):
        is_baseline = schema.has_baseline and index == len(cases.outputs) - 1
        parts = (("prediction", output.pred, cases.answers.is_missing), ("score", output.score, is_missing))
        for reason, values, lacks in parts:
            if values is not None and keep_unanswered and not is_baseline:
                may_go &= ~lacks(values)
            elif values is not None:
                yield "rival" if index else reason, lacks(values) & may_go
    if cases.weight is not None:
        yield "weight", is_missing(cases.weight) & may_go
        yield "zero_weight", cases.weight == 0
    if schema.cluster:
        codes, texts, _ = rows[schema.cluster].spellings
        yield "cluster", np.array([text.strip().lower() in numbers.MISSING for text in texts], bool)[codes] & may_go


def _prepared(schema: Schema, rows: Rows) -> Rows:
    return with_decoded(schema.abstentions.emptied(rows) if schema.abstentions else rows, schema.decoded)


def convert(schema: Schema, rows: Rows, keep_unanswered: bool = False) -> Converted:
    """Cases that are kept without an answer have gaps in their outputs, for `imputed_errors` to fill."""
    seen = {name: _prepared(schema, seen_by(name, rows)) for name in {model.stacked for model in schema.models}}
    rows, shape = seen[schema.models[0].stacked], schema.shape
    cases = Cases(
        truth=shape.truth(schema, rows),
        outputs=tuple(shape.output(schema, model, seen[model.stacked]) for model in schema.models),
        weight=_weights(schema.weights, rows) if schema.weights else None,
        cluster=_clusters(schema, rows),
        parts=_folds(schema, rows),
        groups=_groups(schema, rows),
        timeline=Timeline(time.values(schema.time, rows)) if schema.time else None,
        named={role: shape.named_values(name, rows) for role, name in schema.named.items()},
        answers=shape.answers if schema.truth else WithoutTruth(),
        used={name: items_of(rows[name]).side_by_side(rows.count) for name in schema.measures},
    )
    gone, dropped = np.zeros(rows.count, bool), Counter[str]()
    for reason, missing in _gaps(schema, cases, rows, keep_unanswered):
        if missing.any():
            dropped[reason] += int(np.count_nonzero(missing & ~gone))
            gone |= missing
    hashes, kept = ids.hashes([rows[name] for name in schema.id]) if schema.id else None, None
    if dropped:
        kept = np.flatnonzero(~gone)
        cases, hashes = cases.take(kept), None if hashes is None else hashes[kept]
    # Side by side, a case has the line of only one model's row.
    is_numbered = bool(rows[schema.results[0]].origin.row_noun) and schema.models[0].stacked is None
    # Copies, which hold on to none of what was worked out from these columns.
    names_case = [replace(rows[name]) for name in schema.printed_key]
    provenance = InInput(names_case, [replace(rows[name]) for name in schema.shown], rows.lines, is_numbered, kept)
    return Converted(replace(cases, id_hashes=hashes, provenance=provenance), +dropped, kept)
