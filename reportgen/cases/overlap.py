"""Finds the judged rows whose id or subject the model has met in training."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.cases.dataset import Dataset
from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import InMemory
from reportgen.core.data.inputs import SeenInTraining
from reportgen.core.data.marks import SEEN_IN_TRAINING
from reportgen.read.columns import Rows
from reportgen.schema.engine.schema import Schema
from reportgen.schema.rows import ids, time

# A split by time may cut each subject at its own date, so the two sets can overlap a little.
MOST = 0.75


def _places(judged: Rows, training: Rows, columns: Sequence[str]) -> tuple[Array, Array]:
    """The judged rows whose value stands among the training rows, and one such training row for each."""
    ours, theirs = (ids.known_hashes([rows[name] for name in columns]) for rows in (judged, training))
    known, firsts = np.unique(theirs, return_index=True)
    places = np.searchsorted(known, ours).clip(max=len(known) - 1)
    shared = np.flatnonzero((known[places] == ours) & (ours != ids.BLANK))
    return shared, firsts[places[shared]]


def _are_same_cases(ours: Array, theirs: Array, all_truths: Array) -> bool:
    """Ids that start again in each split have the same truths only by chance."""
    shares = np.unique(all_truths, return_counts=True)[1] / len(all_truths)
    return bool(np.mean(ours == theirs) > (1 + shares @ shares) / 2)


def _tells_truth(schema: Schema, judged: Rows, training: Rows, shared: Array, places: Array) -> bool:
    """Whether another row of a subject gets more than halfway from chance to the truth."""
    columns = schema.sources(schema.truth) if schema.truth else ()
    if len(columns) == 1 and not schema.classes:
        ours, theirs = judged[columns[0]].numbers()[shared], training[columns[0]].numbers()[places]
        known = ~np.isnan(ours + theirs)
        return bool(known.any() and np.mean((ours - theirs)[known] ** 2) < np.var(ours[known]))
    if not columns:
        return False
    ours, theirs = (ids.hashes([rows[name] for name in columns]) for rows in (judged, training))
    return _are_same_cases(ours[shared], theirs[places], ours)


def _seen(schema: Schema, judged: Rows, training: Rows) -> tuple[SeenInTraining, Array] | None:
    """With dates, an id that comes back is a subject at a later time, whose past a model may fairly know."""
    ids_are_subjects = (
        schema.sampling_unit is not None
        and schema.sampling_unit.kind == "subject"
        and schema.sampling_unit.columns == schema.id
    )
    if schema.id and schema.truth and schema.time is None and not ids_are_subjects:
        shared, places = _places(judged, training, schema.id)
        ours, theirs = (
            ids.hashes([rows[name] for name in schema.sources(schema.truth)]) for rows in (judged, training)
        )
        if len(shared) and _are_same_cases(ours[shared], theirs[places], ours):
            example = ", ".join(judged[name].cell(int(shared[0])) for name in schema.id)
            return SeenInTraining(schema.id, len(shared), True, None if schema.unprinted else example), shared
    for name in [schema.cluster] if schema.cluster else schema.subjects:
        shared, places = _places(judged, training, [name])
        if len(shared):
            tells_truth = not _comes_later(schema, judged, training) and _tells_truth(
                schema, judged, training, shared, places
            )
            return SeenInTraining((name,), len(shared), False, None, tells_truth), shared
    return None


def _comes_later(schema: Schema, judged: Rows, training: Rows) -> bool:
    """Whether most of the judged rows are from after most of the training rows."""
    if schema.time is None:
        return False
    ours, theirs = (time.values(schema.time, rows) for rows in (judged, training))
    ours, theirs = ours[~np.isnan(ours)], theirs[~np.isnan(theirs)]
    return bool(len(ours) and len(theirs) and np.median(ours) > np.quantile(theirs, MOST))


def with_overlap(dataset: Dataset, judged: Rows, training: Rows) -> Dataset:
    """Its cases are of the `judged` rows. Those that the model has met are marked."""
    facts, shared = _seen(dataset.schema, judged, training) or (None, np.zeros(0, np.intp))

    def marked(own: Dataset) -> Dataset:
        assert isinstance(own.source, InMemory)
        cases = own.source.cases
        is_seen = np.isin(np.arange(len(cases)) if own.positions is None else own.positions, shared)
        source = InMemory(replace(cases, named={**cases.named, SEEN_IN_TRAINING: is_seen}))
        return replace(own, source=source, seen=replace(own.seen, seen_in_training=facts, can_match_splits=True))

    return replace(marked(dataset), complete=dataset.complete and marked(dataset.complete))
