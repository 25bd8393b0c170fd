"""Makes the dataset of a table whose schema is settled: each model's cases, in each split."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from reportgen.cases.convert import convert
from reportgen.cases.dataset import NO_ANSWER, Dataset
from reportgen.cases.forecasts import Backtest, whole_past
from reportgen.cases.imputed_errors import ImputedErrors, with_naive_stand_ins
from reportgen.cases.join import with_unpredicted
from reportgen.cases.lacking import lacking_rows
from reportgen.cases.overlap import with_overlap
from reportgen.cases.repeats import with_repeats
from reportgen.cases.series_parts import WithHistory, described
from reportgen.cases.stacks import SideBySide
from reportgen.cases.streamed import Streamed, columns_of
from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import InMemory
from reportgen.core.data.timeline import Forecasting
from reportgen.errors import InputError
from reportgen.options import Options
from reportgen.read.columns import Rows
from reportgen.read.gathering import Gathered, sampled
from reportgen.read.table import Progress, Table
from reportgen.schema.clues.names import HINTS
from reportgen.schema.engine.schema import Model, Schema
from reportgen.schema.engine.survey import Survey
from reportgen.schema.forecasts.forecast import Places, places
from reportgen.schema.rows import splits
from reportgen.schema.rows.stacked import rows_of_models

_WITHOUT = {"truth": "no truth", "zero_weight": "a weight of zero", "rival": "no value for a rival or the baseline"}


class NoCases(InputError):
    """An error for the judged rows, but nothing unusual in another split."""


def _places(schema: Schema, rows: Rows, kept: Array | None = None) -> Places | None:
    if not (schema.forecast and schema.time):
        return None
    found = places(schema.time, schema.forecast, rows)
    return found if kept is None else found.take(kept)


def _complete(name: str, rows: Rows, schema: Schema) -> Dataset:
    converted = convert(schema, rows, keep_unanswered=True)
    filled = ImputedErrors.of(schema, InMemory(converted.cases))(converted.cases)
    cases, seen = with_repeats(schema, rows, converted._replace(cases=filled))
    _, dropped, kept = converted
    return Dataset(name, schema, InMemory(cases), dropped, kept, seen=seen, places=_places(schema, rows, kept))


def _no_cases(file: str, dropped: Counter[str]) -> NoCases:
    reasons = [f"{count:,} with {_WITHOUT.get(reason, f'no {reason}')}" for reason, count in dropped.items()]
    return NoCases(
        f"{file} has no rows that can be evaluated: {', '.join(reasons)}.", "Check `truth`, `pred` and `score`."
    )


def _converted(name: str, rows: Rows, schema: Schema, unpredicted: Rows | None = None) -> Dataset:
    converted = convert(schema, rows)
    cases, dropped, kept = converted
    if not len(cases):
        raise _no_cases(rows.file, dropped)
    cases, seen = with_repeats(schema, rows, converted)
    found = Dataset(name, schema, InMemory(cases), dropped, kept, seen=seen, places=_places(schema, rows, kept))
    if unpredicted:
        # What another run used on these cases is not ours.
        known = unpredicted.only(column for column in unpredicted if column not in schema.measures)
        complete = _complete(name, with_unpredicted(rows, known), schema)
        return replace(found, complete=complete, unpredicted=unpredicted.count)
    return replace(found, complete=_complete(name, rows, schema)) if found.has_unanswered else found


def _rivals_apart(schema: Schema, cases_of: Callable[[str, Schema], Dataset]) -> Dataset:
    """A gap in a rival's column must not take a case from the model under review."""
    ours, *others = schema.models
    baseline = [others.pop()] if schema.has_baseline else []

    def alone(model: Model, *beside: Model) -> Dataset:
        return cases_of(model.name, replace(schema, models=(model, *beside), has_baseline=bool(beside)))

    return replace(alone(ours, *baseline), model=ours.name if others else None, rivals=list(map(alone, others)))


def _other_splits(schema: Schema) -> dict[str, Schema]:
    """For each split that is not judged, the schema that gives the reviewed model's cases there."""
    split = schema.split
    if split is None or split.judged is None:
        return {}
    alone = replace(schema, models=schema.models[:1], has_baseline=False, cuts=(), crossings=(), folding=None)
    return {
        name: replace(alone, split=replace(split, judged=name, is_further=True))
        for name in split.kinds
        if name != split.judged
    }


def _with_splits(found: Dataset, rows: Rows) -> Dataset:
    """`rows` are one model's, of every split."""
    schema, split = found.schema, found.schema.split
    if split is None or split.judged is None:
        return found
    others = []
    for name, other in _other_splits(schema).items():
        members = splits.judged_rows(other.split, rows)
        if members.count:
            with suppress(NoCases):
                others.append(_converted(name, members, other))
    found = replace(found, other_splits=others)
    training = np.flatnonzero(splits.marked(split, rows[split.column], splits.of_training(split)))
    # In a cross-validation, each case is trained on in the other folds.
    if not len(training) or schema.folding or not (schema.id or schema.subjects or schema.cluster):
        return found
    return with_overlap(found, splits.judged_rows(split, rows), rows.take(training))


def _has_gaps_beside_rivals(schema: Schema, dropped: Counter[str]) -> bool:
    has_rivals = len(schema.models) - schema.has_baseline > 1
    return has_rivals and any(dropped[reason] for reason in NO_ANSWER)


def in_memory(rows: Rows, schema: Schema, unpredicted: Rows | None, beside: Sequence[Rows]) -> Dataset:
    """`beside` are the rows of earlier runs, under our names."""
    if schema.stack is None:
        judged = splits.judged_rows(schema.split, rows)
        unpredicted = unpredicted or lacking_rows(schema, judged, beside)
        if unpredicted and schema.truth in unpredicted:
            schema = schema.shape.with_truths(schema, unpredicted[schema.truth])
        found = _converted(rows.file, judged, schema, unpredicted)
        if _has_gaps_beside_rivals(schema, found.dropped):
            found = _rivals_apart(schema, lambda name, own: _converted(name, judged, own, unpredicted))
        return _with_splits(found, rows)
    parts, models = rows_of_models(rows, schema.stack.columns, schema.stack.is_tuning), []
    of_model = {name: rows.take(parts[name]) for name in schema.stack.models}
    judged_of = {name: splits.judged_rows(schema.split, own) for name, own in of_model.items()}
    for name, own in of_model.items():
        lacking = unpredicted or lacking_rows(schema, judged_of[name], [*judged_of.values(), *beside])
        models.append(_with_splits(_converted(name, judged_of[name], schema, lacking), own))
    return replace(models[0], model=models[0].name, rivals=models[1:])


def _in_backtest(dataset: Dataset, backtest: Backtest) -> Dataset:
    assert isinstance(dataset.source, InMemory) and dataset.places
    cases, forecasting = backtest.apply(dataset.source.cases, dataset.places)
    return replace(
        dataset,
        source=InMemory(cases if dataset.schema.has_baseline else with_naive_stand_ins(cases)),
        forecasting=forecasting,
        complete=dataset.complete and _in_backtest(dataset.complete, backtest),
        rivals=[_in_backtest(rival, backtest) for rival in dataset.rivals],
        other_splits=[_in_backtest(other, backtest) for other in dataset.other_splits],
    )


def as_forecast(found: Dataset, rows: Rows, options: Options, progress: Progress) -> Dataset:
    """Every row's truth is known to later forecasts, even if it is no case."""
    is_every_row = found.places is not None and len(found.places.time) == rows.count
    of_rows = found.places if is_every_row else _places(found.schema, rows)
    if of_rows is None:
        return found
    past = whole_past(found.schema, rows, of_rows, options, progress)
    return _in_backtest(found, Backtest.of(found.schema, rows, of_rows, past, options))


def _of_model(schema: Schema, model: str) -> Schema:
    return replace(schema, models=tuple(replace(each, stacked=model) for each in schema.models))


def _with_a_row_a_case(
    surveyed: Survey, schema: Schema, progress: Progress
) -> tuple[Table, Gathered, Forecasting | None]:
    """A table in which no row needs any other to become a case, and a sample of it."""
    table, wanted, forecasting = surveyed.table, surveyed.wanted, None
    if not (schema.stack or schema.forecast):
        return table, Gathered(surveyed.rows, surveyed.count, whole=False), None
    every, count = [schema], surveyed.count
    if schema.stack:
        table = SideBySide(table, wanted, schema, surveyed.rows)
        every, count = [_of_model(schema, name) for name in schema.stack.models], count // len(schema.stack.models)
    if schema.forecast:
        table = WithHistory(table, wanted, schema, surveyed.rows, count, surveyed.options, progress)
        forecasting = table.forecasting
    names = list(dict.fromkeys(name for each in every for name in columns_of(each)))
    found = sampled(table, wanted.of(names), HINTS, progress)
    return found.copy or table, found, forecasting


def in_batches(surveyed: Survey, schema: Schema, progress: Progress) -> Dataset:
    table, sample, forecasting = _with_a_row_a_case(surveyed, schema, progress)

    def streamed(name: str, own: Schema) -> Dataset:
        source = Streamed(table, surveyed.wanted, own, sample.rows, progress, forecasting)
        if not len(source.sample):
            raise _no_cases(table.name, source.in_sample.dropped)
        source = source.with_order(sample.count)
        if forecasting:
            source = replace(source, forecasting=described(forecasting, replace(source, keeps_unanswered=True)))
        return Dataset(name, own, source, source.dropped, forecasting=source.forecasting)

    def with_splits(found: Dataset, own: Schema) -> Dataset:
        others = []
        for name, other in _other_splits(own).items():
            with suppress(NoCases):
                others.append(streamed(name, other))
        return replace(found, other_splits=others)

    if schema.stack:
        of_models = {name: _of_model(schema, name) for name in schema.stack.models}
        first, *rivals = (with_splits(streamed(name, own), own) for name, own in of_models.items())
        return replace(first, model=first.name, rivals=rivals)
    has_rival_gaps = len(schema.models) > 1 and _has_gaps_beside_rivals(schema, convert(schema, sample.rows).dropped)
    return with_splits(_rivals_apart(schema, streamed) if has_rival_gaps else streamed(table.name, schema), schema)
