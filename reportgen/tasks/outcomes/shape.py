"""A table with a result for each case, or for each try at one."""

from collections.abc import Sequence
from dataclasses import field, replace
from functools import partial
from typing import Any

import numpy as np

from reportgen.core.data.answers import WithoutTruth
from reportgen.core.data.arrays import Array, ratio
from reportgen.core.data.cases import Cases, Output
from reportgen.core.data.frozen import frozen
from reportgen.core.data.inputs import SamplingUnit
from reportgen.errors import InputError, quoted
from reportgen.options import Options
from reportgen.read.columns import Column, Rows
from reportgen.read.table import Note
from reportgen.schema.answers.models import of_columns
from reportgen.schema.answers.targets import Target
from reportgen.schema.clues import hints, names
from reportgen.schema.engine.proposals import Proposal, Strength
from reportgen.schema.engine.rules import ColumnRule, Search, by_option, together
from reportgen.schema.engine.schema import Model, Schema
from reportgen.schema.engine.shape import Claim, RowJoiner, Shape
from reportgen.schema.engine.survey import Survey
from reportgen.schema.rows import ids
from reportgen.schema.rows.row_identity import FEW_KINDS
from reportgen.tasks.outcomes.reading import cells, columns, preferences, terms, tries
from reportgen.tasks.outcomes.reading.columns import Sources, called
from reportgen.tasks.outcomes.scale import Kind, Scale

# A float holds this many bits of a hash exactly.
_SPARE_BITS = np.uint64(64 - 53)


def _is_lower_better(head: Rows, name: str, options: Options) -> bool:
    if options.target_column and called([options.target or ""], terms.LOWER_SCORES):
        return not cells.is_worded(head[name])
    if name in (*options.lower_is_better, *head.origin.marked("lower")):
        return True
    return bool(called([name], terms.LOWER_SCORES)) and not cells.is_worded(head[name])


def _may_be_passes(head: Rows, name: str) -> bool:
    return bool(cells.is_worded(head[name]) or called([name], terms.PASSES))


def _joined(found: Sources, rows: Rows, options: Options) -> tuple[Rows, Options]:
    sides = preferences.layout_of(rows)
    if sides and found.results[0] in sides.verdicts:
        rows, options = preferences.for_one_model(rows, sides, options.model), replace(options, model=None)
    measures = columns.measures(rows, options, found.results)
    of_tries = [*found.results, *measures, *filter(None, [options.baseline])]
    rows = tries.with_kinds_in_one_form(rows, options)
    key = tries.case_key(rows, options, found.truth)
    tries.refuse_slips(rows, options, key)
    of_sides = [sides.first, sides.second, *sides.verdicts] if sides else []
    rows, options = tries.with_one_model_column(rows, options, key, [*of_tries, *of_sides])
    if key:
        first = found.tries(rows, found.results[0], options.abstain)
        sign = -1 if _is_lower_better(rows, found.results[0], options) else 1
        merit = np.bincount(first.rows, sign * np.nan_to_num(first.cells.numbers()), rows.count)
        rows = tries.one_row_a_case(rows, options, key, [*of_tries, *of_sides[1:]], merit)
    named: dict[str, Any] = {"outcome": found.results}
    if found.are_rivals:
        named = {"task": Results.NAME, "truth": tuple(filter(None, [found.truth])), "pred": found.results}
    return rows, replace(options, measure=measures, **named)


def _kind(survey: Survey, found: Sources, results: Array) -> Kind:
    name, sides = found.results[0], preferences.layout_of(survey.head)
    if sides and name in sides.verdicts:
        return "preference"
    if found.truth:
        return "pass"
    is_worded = cells.is_worded(survey.rows[name])
    if _is_lower_better(survey.head, name, survey.options) or (called([name], terms.SCORES) and not is_worded):
        return "score"
    may_be_partial = _may_be_passes(survey.rows, name)
    return "pass" if np.isin(results, (0, 0.5, 1) if may_be_partial else (0, 1)).all() else "score"


def _choices_column(survey: Survey) -> str | None:
    """The number of answers to choose from, if every case has one. Guessing then has a known result."""
    for name in survey.head.origin.marked("choices") or called(survey.rows, terms.CHOICES):
        if name in survey.rows and survey.rows[name].shape == "whole" and (survey.rows[name].parsed.values > 1).all():
            return name
    return None


def _scale(survey: Survey, found: Sources, models: Sequence[Model]) -> Scale:
    options, rows = survey.options, survey.rows
    every = [found.tries(rows, model.name, options.abstain) for model in models]
    results = np.concatenate([each.cells.numbers() for each in every])
    results = results[~np.isnan(results)]
    kind = _kind(survey, found, results)
    is_lower_better = kind == "score" and _is_lower_better(survey.head, found.results[0], options)
    counts = np.bincount(every[0].rows)
    if options.k and kind != "pass":
        raise InputError(f"{quoted(found.results[0])} does not hold passes and failures.", "Leave out `k`.")
    if max(options.k, default=0) > counts.max(initial=1):
        raise InputError(
            f"No case in {survey.file} has {max(options.k)} tries. The most is {counts.max(initial=1)}.",
            "Correct `k`. Tries are rows with the same `id`.",
        )
    contestants: tuple[str, ...] = ()
    if kind == "preference" and (sides := preferences.layout_of(survey.head)):
        contestants = (rows[sides.first].cell(0), *cells.tries_in(rows[sides.second]).cells.spellings.texts)
    return replace(
        Scale.of(kind, results, is_lower_better),
        tries=int(min(counts[counts > 1], default=1)),
        ks=options.k,
        column=found.results[0],
        is_named=not found.are_rivals and not options.target_column and (kind == "score" or len(found.results) > 1),
        knows_chance=kind == "pass" and _choices_column(survey) is not None,
        sides=contestants,
    )


def _unscanned(survey: Survey, found: Sources, scale: Scale) -> frozenset[str]:
    """What differs between a case's tries says nothing of the case. Such a column is gone, unless it is to be shown."""
    of_tries = [*(name for name in survey.unread if name not in survey.head), *survey.options.show * (scale.tries > 1)]
    sides = preferences.layout_of(survey.head)
    of_sides = [sides.first, sides.second, *sides.verdicts] if sides else []
    return frozenset([*columns.texts(survey.head), *found.results, *of_tries, *of_sides])


def _unit(survey: Survey) -> SamplingUnit | None:
    """Questions on one passage are alike, and so may be those that share an id."""
    rows, key = survey.reviewed.rows, survey.schema.id
    candidates = [
        *((name, "passage", 1) for name in called(rows, terms.PASSAGES)),
        *((name, "conversation", 1) for name in called(rows, terms.CONVERSATIONS)),
        *((name, "passage", FEW_KINDS) for name in called(rows, terms.CONTEXTS)),
        *((name, "cluster", 1) for name in key[:1] if len(key) > 1 and not (survey.options.id or rows.origin.tool)),
    ]
    for name, noun, fewest in candidates:
        repeats = len(ids.repeated(ids.known_hashes([rows[name]])))
        if repeats and hints.distinct(rows[name]) > fewest and name not in survey.options.by:
            return SamplingUnit("subject", (name,), noun)
    return None


def _unused_classes(survey: Survey, schema: Schema) -> list[str]:
    """With their truth, predicted classes would say more than whether each case passed."""
    if schema.truth or survey.options.outcome or survey.options.task or survey.head.origin.tool:
        return []
    said = [survey.head[name] for name in survey.head if names.plain_role(name) == "pred"]
    most = min(hints.FEW_CLASSES, survey.head.count / 2)
    return [column.name for column in said if hints.holds_classes(column) and hints.distinct(column) <= most]


@frozen
class Results(Shape):
    sources: Sources = field(default_factory=lambda: Sources(()))
    scale: Scale = field(default_factory=Scale)
    tool: str | None = None
    abstain: tuple[str, ...] = ()
    skips_unscored: bool = False
    """Whether a try without a result is left out, and not counted as the worst."""

    NAME = "outcomes"
    answers = WithoutTruth()
    takes = ("outcome", "lower_is_better", "k")
    misfit = (
        "Only the task outcomes has a result for each case.",
        "Leave out `outcome` and `lower_is_better`, or `task`.",
    )

    def is_implied(self, options: Options) -> bool:
        return bool(options.outcome or options.lower_is_better)

    def _sources(self, head: Rows, options: Options) -> Sources | None:
        return columns.sources(head, options, self.is_given(options))

    def wanted(self, head: Rows, free: Sequence[str], options: Options, truths: Sequence[Column]) -> list[str]:
        found = self._sources(head, options)
        if found is None:
            return []
        beside = called(free, terms.PASSAGES, terms.CONVERSATIONS, terms.CONTEXTS, terms.CHOICES, terms.MODELS)
        return [*found.results, *filter(None, [found.truth]), *columns.measures(head, options, found.results), *beside]

    def targets(self, head: Rows, options: Options) -> list[Target]:
        """Each still names the others, so that none is taken for a kind of case."""
        found = self._sources(head, options)
        if found is None or found.are_rivals:
            return []
        passes = [name for name in found.results if _may_be_passes(head, name)]
        return [
            Target(
                name,
                {"outcome": (name, *(other for other in found.results if other != name))}
                | ({"k": ()} if passes and name not in passes else {}),
            )
            for name in found.results
        ]

    def row_joiner(self, head: Rows, options: Options) -> RowJoiner | None:
        """A table with nothing to name its cases needs none, and so can be read in batches."""
        found = self._sources(head, options)
        sides = preferences.layout_of(head)
        if not (found and (tries.id_candidates(head, options) or sides or tries.named_models(head, options))):
            return None
        return RowJoiner(partial(_joined, found), () if sides else tuple(tries.naming(head, options)))

    def claim(self, survey: Survey) -> Claim | None:
        return Claim(Strength.NAME, survey) if self._sources(survey.head, survey.options) else None

    def settle(self, survey: Survey) -> tuple[Survey, Schema]:
        options, found = survey.options, self._sources(survey.head, survey.options)
        assert found
        named = found.results if found.are_rivals else found.results[:1]
        models = of_columns(named, options)
        scale = _scale(survey, found, models)
        truth = found.truth or next((name for name in survey.head.origin.marked("expected") if name in survey.rows), "")
        survey = survey.after(Proposal("pred", found.results, Strength.NAME, "name"))
        return survey, Schema(
            replace(
                self,
                sources=found,
                tool=survey.head.origin.tool,
                scale=scale,
                abstain=options.abstain,
                skips_unscored=options.unanswered == "skip",
            ),
            truth,
            models,
            named={"choices": _choices_column(survey) or ""} if scale.knows_chance else {},
            measures=columns.measures(survey.head, options, found.results),
            unscanned=_unscanned(survey, found, scale),
        )

    def adapted(self, search: Search) -> Search:
        """The usual rules lean on the truth, and take a "subject" for a person."""
        if search.role == "model_column":
            return replace(search, rules=(by_option("model_column"),), question=lambda survey, finalists: None)
        if search.role == "id":
            rule = ColumnRule(
                "name", Strength.NAME, lambda s: together(tries.case_key(s.rows, s.options, self.sources.truth))
            )
            return replace(search, rules=(rule,))
        if search.role == "subject":
            return replace(search, vetoes=(lambda survey, name: bool(called([name], terms.CATEGORIES)),))
        return search

    def finished(self, schema: Schema, survey: Survey) -> Schema:
        if classes := _unused_classes(survey, schema):
            schema = replace(schema, notes=(*schema.notes, Note("passed-over", {"columns": classes})))
        is_open = not (schema.cluster or (schema.weights and schema.weights.are_counts))
        return replace(schema, sampling_unit=_unit(survey) or schema.sampling_unit) if is_open else schema

    def for_task(self, options: Options) -> Scale:
        return self.scale

    @property
    def is_named_by_column(self) -> bool:
        return self.scale.is_named

    def choices(self, schema: Schema) -> dict[str, Any]:
        name = schema.models[0].name
        if self.sources.truth:
            return {}
        lower = [name] if self.scale.is_lower_better else []
        return {"truth": None, "pred": None, "outcome": name, "lower_is_better": lower, "tool": self.tool}

    def truth(self, schema: Schema, rows: Rows) -> Array:
        """Only to tell that another run's case with the same id is the same question."""
        if not schema.truth:
            return np.zeros(rows.count)
        column = rows[schema.truth]
        hashed = (ids.hashes([column]) >> _SPARE_BITS).astype(float)
        return np.where(cells.is_blank(column), np.nan, hashed) if self.sources.truth else hashed

    def values(self, schema: Schema, name: str, rows: Rows) -> Array:
        return np.asarray(self.output(schema, Model(name), rows).pred)

    def output(self, schema: Schema, model: Model, rows: Rows) -> Output:
        found = self.sources.tries(rows, model.name, self.abstain)
        results = found.cells.numbers()
        by_case = partial(np.bincount, found.rows, minlength=rows.count)
        scored, total = by_case(~np.isnan(results)), by_case(np.nan_to_num(results))
        unscored = np.zeros(rows.count) if self.skips_unscored else by_case(np.isnan(results))
        mean = np.where(scored > 0, ratio(total + unscored * self.scale.worst, scored + unscored), np.nan)
        return Output(mean, own=np.column_stack([scored + unscored, by_case(results >= 1), unscored]))

    def wrong_answers(self, schema: Schema, cases: Cases, mean_truth: float) -> float:
        return self.scale.worst
