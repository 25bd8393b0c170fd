"""Gives the scan its cases, with the level of each in the spare columns."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TypeVar

import numpy as np

from reportgen.cases.provenance import InInput
from reportgen.cases.streamed import Streamed
from reportgen.core.data.arrays import Array
from reportgen.core.data.axes import Axis, Scannable, range_levels
from reportgen.core.data.cases import Cases, InMemory, Mapped, Source, representative
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import FEWEST_GROUP_ROWS
from reportgen.core.data.threads import threaded
from reportgen.core.data.timeline import Forecasting
from reportgen.options import Options
from reportgen.read.aside import SAMPLE_ROWS, Aside, is_drawn, places_of
from reportgen.read.columns import NO_LINE, Rows, as_text, line_numbers
from reportgen.read.gathering import read_whole
from reportgen.read.table import Table, Wanted, ignore_progress
from reportgen.schema.clues import hints
from reportgen.schema.engine.schema import Schema
from reportgen.schema.engine.survey import Survey
from reportgen.schema.groups import spare
from reportgen.schema.groups.derived import Results
from reportgen.schema.groups.spare import SpareCut
from reportgen.schema.rows import folds

T = TypeVar("T")
# A column that explains this share of the truth as it stands is another model's answer, or a part of the truth.
LIKE_A_MODEL = 0.5


@frozen
class Spare:
    """What is kept of a survey. The columns are cut only for the model that comes to be reviewed."""

    table: Table
    wanted: Wanted
    aside: Aside
    unread: Mapping[str, str | None]
    results: Results
    beside: Rows
    """The truth and the folds, in the rows of the results."""

    @classmethod
    def of(cls, survey: Survey, schema: Schema) -> "Spare":
        aside = survey.aside
        drawn = np.flatnonzero(is_drawn(survey.rows.lines, aside.share * SAMPLE_ROWS / max(aside.count, SAMPLE_ROWS)))
        results = Results.of(replace(survey, draft=schema), drawn)
        kept = [schema.truth, *(schema.folding.columns if schema.folding else ())]
        beside = survey.rows.only(name for name in kept if name in survey.rows).take(results.places)
        # Whichever model is reviewed, these are not scanned. They were read before their roles were known.
        used = dict.fromkeys(survey.unread.keys() & set(schema.results), "model")
        return cls(survey.table, survey.wanted, aside.without(used), {**survey.unread, **used}, results, beside)


def _without_role(found: Spare, schema: Schema) -> dict[str, str | None]:
    """Groups, shown columns and weights have a use, and are scanned all the same."""
    weights = schema.weights if schema.weights and schema.weights.are_counts else None
    used = {
        *replace(schema, cuts=(), shown=(), weights=weights).accounted_for,
        *(schema.stack.columns if schema.stack else ()),
    }
    used.update(filter(None, [schema.quantile_column]))
    reasons = {name: reason for name, reason in found.unread.items() if name not in used}
    known = dict.fromkeys(schema.subjects, "id") | dict.fromkeys(schema.passed_over, "model")
    return reasons | {name: reason for name, reason in known.items() if name in reasons}


def _from_results(found: Spare, schema: Schema, rows: Rows) -> dict[str, str]:
    if not rows or not len(found.results.places):
        return {}
    columns = list(rows.take(places_of(rows.lines, line_numbers(found.beside.lines))).values())
    reasons = {column.name: "derived" for column in columns if found.results.are_restated_by(column)}
    reasons |= dict.fromkeys(
        found.results.given_by_pairs([each for each in columns if each.name not in reasons]), "pair"
    )
    truth = found.beside.get(schema.truth)
    others = [column for column in columns if truth and column.name not in reasons]
    return reasons | {
        column.name: "model" for column in others if truth and hints.follows(truth, column) >= LIKE_A_MODEL
    }


def _cuts(found: Spare, schema: Schema, sample: Aside, options: Options) -> tuple[list[SpareCut], Rows, dict[str, str]]:
    """With the sample's rows, and why each other column is left out."""
    reasons = _without_role(found, schema)
    read = [name for name, reason in reasons.items() if reason is None]
    rows = sample.rows(read) if read else Rows({}, range(0))
    reasons |= {name: spare.why_not_cut(column) for name, column in rows.items()}
    reasons |= _from_results(found, schema, rows.only(name for name in rows if reasons[name] is None))
    cuts = {name: spare.cut(column, options.date_order) for name, column in rows.items() if reasons[name] is None}
    reasons |= {name: "ambiguous" for name, cut in cuts.items() if cut is None}
    return list(filter(None, cuts.values())), rows, {name: reason for name, reason in reasons.items() if reason}


def _with_lines(cases: Cases) -> Cases:
    """A case that only a truth file has gets a negative line of its own."""
    assert isinstance(cases.provenance, InInput)
    lines = cases.provenance.lines_of(np.arange(len(cases)))
    lines = np.where(lines == NO_LINE, -1 - np.arange(len(cases)), lines)
    return replace(cases, outputs=cases.outputs[:1], line=lines, id_hashes=None)


def _with_levels(cases: Cases, cuts: Sequence[SpareCut], rows: Rows) -> Cases:
    if not cuts or not len(cases):
        return cases
    assert cases.line is not None
    places = places_of(rows.lines, cases.line)

    def of(cut: SpareCut) -> tuple[str, Array]:
        return cut.axis.column, np.append(cut.levels(rows[cut.axis.column]), np.int16(cut.axis.blank + 1))[places]

    return replace(cases, spare=dict(threaded(of, cuts, len(cases) > SAMPLE_ROWS / 2)))


def _of_batch(cases: Cases, cuts: Sequence[SpareCut]) -> Cases:
    assert isinstance(cases.provenance, InInput)
    shown = Rows({column.name: column for column in cases.provenance.shown}, cases.provenance.lines)
    return _with_levels(_with_lines(cases), cuts, shown)


@frozen
class _InBatches:
    batches: Source
    sample: Cases

    def map_reduce(self, summarise: Callable[[Cases], T]) -> T:
        return self.batches.map_reduce(summarise)


def _with_columns(
    found: Spare, source: InMemory | Streamed, sample: Cases, every: Sequence[SpareCut], names: Sequence[str]
) -> Source:
    cuts = [cut for cut in every if cut.axis.column in names]
    if isinstance(source, Streamed):
        # They come with each batch, as the columns that are shown beside a mistake do.
        beside = source.of_models(replace(source.schema, shown=tuple(names)))
        return _InBatches(Mapped(beside, partial(_of_batch, cuts=cuts)), sample)
    rows = Rows({}, range(0))
    if names and found.aside.share == 1:
        rows = found.aside.rows(names)
    elif names:
        rows = read_whole(found.table, found.wanted.of(names), ignore_progress)
    return InMemory(_with_levels(_with_lines(source.cases), cuts, rows))


def _fold_levels(count: int, cases: Cases) -> Array:
    return np.where(cases.parts["fold"] < count, cases.parts["fold"], count + 1)


def _series_levels(cases: Cases) -> Array:
    assert cases.timeline and cases.timeline.series is not None
    return cases.timeline.series


def _prediction_levels(starts: Sequence[float], cases: Cases) -> Array:
    output = cases.outputs[0]
    assert output.pred is not None
    return range_levels(
        starts, output.pred if output.unanswered is None else np.where(output.unanswered, np.nan, output.pred)
    )


def _other_axes(found: Spare, schema: Schema, sample: Cases, series: Sequence[str]) -> Iterator[Axis]:
    if schema.folding and "fold" in sample.parts:
        columns = [found.beside[name] for name in schema.folding.columns]
        cells = zip(*(as_text(column.values).to_pylist() for column in columns), strict=True)
        named = dict(zip(folds.codes(schema.folding, columns).tolist(), cells, strict=True))
        names = [" / ".join(named.get(fold, [f"#{fold + 1}"])) for fold in range(len(schema.folding.hashes))]
        yield Axis("fold", " / ".join(schema.folding.columns), partial(_fold_levels, len(names)), names=names)
    if schema.forecast and len(series) > 1:
        yield Axis("series", " / ".join(schema.forecast.series), _series_levels, names=series)
    pred = sample.outputs[0].pred
    if schema.truth and schema.shape.has_amounts and pred is not None and len(sample) >= FEWEST_GROUP_ROWS:
        starts = spare.starts_of(pred, whole=False)
        yield Axis("prediction", schema.models[0].name, partial(_prediction_levels, starts), "numbers", starts=starts)


def scannable(
    found: Spare, schema: Schema, source: InMemory | Streamed, forecasting: Forecasting | None, options: Options
) -> Scannable:
    drawn, held = found.aside.sampled(), representative(source)
    assert isinstance(held.provenance, InInput)
    is_numbered, cases = held.provenance.is_numbered, _with_lines(held)
    assert cases.line is not None
    share = min(drawn.share, SAMPLE_ROWS / len(cases))
    sample = cases if share >= 1 else cases.take(np.flatnonzero(is_drawn(cases.line, share)))
    cuts, rows, left_out = _cuts(found, schema, drawn, options)
    sample = _with_levels(sample, cuts, rows)
    series = forecasting.series if forecasting and not options.redact else ()
    when = schema.forecast.cutoff if schema.forecast and schema.forecast.cutoff else schema.time
    return Scannable(
        sample=sample,
        share=min(share, 1),
        with_columns=partial(_with_columns, found, source, sample, cuts),
        axes=[*(cut.axis for cut in cuts), *_other_axes(found, schema, sample, series)],
        left_out=left_out,
        has_row_order=is_numbered and not schema.forecast,
        time_column=when.column if when else "",
        is_dated=bool(when and when.form),
    )
