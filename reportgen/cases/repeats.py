"""Counts the rows that are not one new, independent case."""

from dataclasses import replace

import numpy as np

from reportgen.cases import copies, row_order
from reportgen.cases.convert import Converted
from reportgen.core.data.arrays import Array, scramble, sorted_distinct
from reportgen.core.data.cases import Cases
from reportgen.core.data.inputs import (
    Copies,
    DuplicateIds,
    InputFacts,
    RepeatedSubjects,
    SamplingUnit,
    TrainingRows,
    UnitKind,
)
from reportgen.read.columns import Rows
from reportgen.schema.engine.schema import Schema
from reportgen.schema.rows import ids, splits


def _of_cases(values: Array, kept: Array | None) -> Array:
    return values if kept is None else values[kept]


def _repeated_subjects(schema: Schema, rows: Rows, kept: Array | None) -> RepeatedSubjects | None:
    for name in (
        schema.sampling_unit.columns
        if schema.sampling_unit and schema.sampling_unit.kind == "subject"
        else schema.subjects
    ):
        hashes = _of_cases(ids.known_hashes([rows[name]]), kept)
        again = len(ids.repeated(hashes))
        if again:
            return RepeatedSubjects(name, len(hashes) - again)
    return None


def _duplicate_ids(schema: Schema, rows: Rows, converted: Converted) -> DuplicateIds | None:
    """An id may stand once in each fold, and once at each time."""
    cases, hashes = converted.cases, converted.cases.id_hashes
    if hashes is None or not len(ids.repeated(hashes)):
        return None
    occasion = [*(schema.folding.columns if schema.folding else ()), *(schema.time.columns if schema.time else ())]
    occasion += schema.forecast_key
    if occasion:
        occasions = _of_cases(ids.hashes([rows[name] for name in occasion]), converted.kept)
        hashes = np.where(hashes == ids.BLANK, ids.BLANK, scramble(hashes) + occasions)
    again = ids.repeated(hashes)
    if not len(again):
        return None
    return DuplicateIds(len(again), schema.id, cases.identify(int(np.argmax(hashes == again.min()))).id)


def _training_rows(schema: Schema, rows: Rows, kept: Array | None) -> TrainingRows | None:
    if schema.split is None:
        return None
    is_training = splits.marked(schema.split, rows[schema.split.column], splits.of_training(schema.split))
    count = int(_of_cases(is_training, kept).sum())
    return TrainingRows(schema.split.column, count) if count else None


def fold_repeats(schema: Schema, cases: Cases) -> float:
    """In how many folds a case stands, on average."""
    if schema.folding is None or "fold" not in cases.parts:
        return 1.0
    if cases.id_hashes is None or not cases.id_hashes.all():
        return float(schema.folding.repeats)
    in_folds = scramble(cases.id_hashes) + cases.parts["fold"].astype(np.uint64)
    return len(sorted_distinct(in_folds)) / len(sorted_distinct(cases.id_hashes))


def named_unit(schema: Schema) -> SamplingUnit | None:
    return SamplingUnit("told", (schema.cluster,)) if schema.cluster else schema.sampling_unit


def _with_unit(schema: Schema, cases: Cases) -> tuple[Cases, InputFacts]:
    """The cases with their clusters, if only their values can show them."""
    unit, are_counts = named_unit(schema), bool(schema.weights and schema.weights.are_counts)
    if are_counts or schema.forecast:
        # No two rows of a forecast have the same series, time and cutoff.
        return cases, InputFacts(unit=unit, can_show_copies=not are_counts)
    if not unit and schema.folding and schema.folding.repeats > 1 and cases.id_hashes is None:
        kind: UnitKind = "assumed" if schema.folding.is_assumed else "repeats"
        matched = copies.matched_across_folds(cases, schema.folding.repeats)
        return replace(cases, cluster=matched), InputFacts(unit=SamplingUnit(kind))
    outputs = copies.fine_output(cases)
    # Without a truth, nothing shows that two equal results are of one case.
    if outputs is None or not cases.answers.has_truth:
        return cases, InputFacts(unit=unit)
    # One subject's rows, or one case's in several folds, may well be equal.
    is_explained = unit is not None and (unit.kind != "id" or schema.folding is not None or schema.time is not None)
    copied = None if is_explained else copies.copied_cases(outputs, cases.answers.as_numbers(cases.truth))
    if copied is None:
        return cases, InputFacts(unit=unit, can_show_copies=True)
    facts = InputFacts(
        unit=unit or SamplingUnit("copies"), copies=Copies(len(ids.repeated(copied))), can_show_copies=True
    )
    return cases if unit else replace(cases, cluster=copied), facts


def _with_order(schema: Schema, rows: Rows, cases: Cases, kept: Array | None) -> Cases:
    if not row_order.may_matter(schema, cases):
        return cases
    if counter := row_order.counter_of(schema, rows):
        places = _of_cases(rows[counter].parsed.values, kept)
        if row_order.errors_run_on(schema, cases, places):
            return row_order.in_order(cases, places)
    runs_on = row_order.errors_run_on(schema, cases)
    return row_order.in_order(cases, np.arange(len(cases), dtype=float)) if runs_on else cases


def with_repeats(schema: Schema, rows: Rows, converted: Converted) -> tuple[Cases, InputFacts]:
    subjects = _repeated_subjects(schema, rows, converted.kept)
    ids_are_subjects = subjects is not None and (subjects.column,) == schema.id
    cases, facts = _with_unit(schema, converted.cases)
    return _with_order(schema, rows, cases, converted.kept), replace(
        facts,
        duplicate_ids=None if ids_are_subjects else _duplicate_ids(schema, rows, converted),
        repeated_subjects=subjects,
        training_rows=_training_rows(schema, rows, converted.kept),
    )
