"""A table with a row for each result, or with a row for each query whose cells list ids or scores."""

import re
from collections.abc import Sequence
from dataclasses import field, replace
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa

from reportgen.cases import regrouping
from reportgen.core.data.answers import WithoutTruth
from reportgen.core.data.arrays import Array, occurrences
from reportgen.core.data.cases import Cases, Output
from reportgen.core.data.frozen import frozen
from reportgen.core.stats.buckets import Clusters
from reportgen.options import Options
from reportgen.read import lists
from reportgen.read.columns import Column, Rows, is_list
from reportgen.read.names import first_called, matching
from reportgen.read.table import Progress, Table, Wanted
from reportgen.read.yes_or_no import as_numbers
from reportgen.schema.answers.models import of_columns
from reportgen.schema.engine.given import with_exact_names
from reportgen.schema.engine.proposals import Proposal, Strength
from reportgen.schema.engine.rules import ColumnRule, Search, by_option
from reportgen.schema.engine.schema import Model, Schema
from reportgen.schema.engine.shape import Shape
from reportgen.schema.engine.survey import Survey
from reportgen.schema.rows import ids
from reportgen.tasks.ranking import columns, joining
from reportgen.tasks.ranking.columns import Columns, ranking_terms
from reportgen.tasks.ranking.scoring import AT_K, Results, scored
from reportgen.tasks.ranking.task import USUAL_K, Depths

# With fewer rows a query than this, most have nothing to be put in order.
FEWEST_RESULTS = 1.5
_K_OF_METRIC = re.compile(rf"\b(?:{'|'.join(AT_K)})_([1-9]\d{{0,3}})\b")


def _ids(column: Column) -> lists.Items:
    """A cell that is no list is one id, and lists within a list are run together."""
    if not (is_list(column.values.type) or pa.types.is_string(column.values.type)):
        column = replace(column, values=column.values.cast(pa.string()))
    found = lists.items(column, lists.BRACKETS)
    if not is_list(found.column.values.type):
        return found
    inner = _ids(found.column)
    return found._replace(column=inner.column, rows=found.rows[inner.rows])


def _of_ids(wanted: lists.Items, said: lists.Items) -> Results:
    items = regrouping.numbered(np.concatenate([ids.hashes([each.column]) for each in (said, wanted)]))
    queries = np.concatenate([said.rows, wanted.rows])
    pairs = queries * len(items) + items
    returned, relevant = np.split(pairs, [len(said.rows)])
    # A relevant id that was returned too is a repeat, and so earns nothing.
    grade = np.append(np.isin(returned, relevant), np.ones(len(relevant)))
    return Results(queries, grade, np.append(-occurrences(said.rows), np.full(len(relevant), np.nan)), items)


def _queries(name: str, rows: Rows) -> dict[str, Any]:
    return {"rows": rows.count, "queries": Clusters.of(ids.hashes([rows[name]]))}


def _has_several_results(table: Table, query: str, has_judgements: bool, progress: Progress) -> bool:
    """Beside a file of judgements, the first rows are enough to show it."""

    def is_shown_by(found: dict[str, Any]) -> bool:
        return bool(found["rows"] >= FEWEST_RESULTS * found["queries"].count)

    if has_judgements and is_shown_by(_queries(query, table.head)):
        return True
    return is_shown_by(table.map_reduce(Wanted([query]), partial(_queries, query), progress))


@frozen
class RankedLists(Shape):
    found: Columns = field(default_factory=lambda: Columns("", ()))
    depths: Depths = field(default_factory=Depths)

    answers = WithoutTruth()
    takes = ("query", "item", "k")
    misfit = ("Only the task ranking has queries and items.", "Leave out `query` and `item`, or `task`.")

    def is_implied(self, options: Options) -> bool:
        return bool(options.query or options.item)

    def regrouped(
        self, table: Table, truths: Table | None, options: Options, progress: Progress
    ) -> tuple[Table, Options] | None:
        is_given = self.is_given(options)
        if table.head.origin.tool:
            return None
        if not (is_given or first_called(table.names, ranking_terms.QUERIES, ranking_terms.ASKERS)):
            return None
        if truths and not (is_given or first_called(truths.names, ranking_terms.ITEMS)):
            return None
        own_truth = tuple(name for name in options.truth if not truths or matching(name, table.names))
        exact = (
            with_exact_names(replace(options, truth=own_truth), table.names, table.name)
            if is_given or not truths
            else options
        )
        exact = replace(exact, truth=options.truth) if truths else exact
        if not set(exact.score + exact.pred) <= set(table.names):
            return None
        proposed = columns.of_results(table.head, truths.head if truths else None, exact, is_given)
        if proposed is None:
            return None
        found, question = proposed
        assert found.query
        if not (is_given or _has_several_results(table, found.query, bool(truths), progress)):
            return None
        if question:
            raise question
        return joining.by_query(table, truths, found, replace(exact, task=self.task), progress)

    def owns(self, head: Rows, options: Options) -> bool:
        return columns.holds_lists(head, options)

    def wanted(self, head: Rows, free: Sequence[str], options: Options, truths: Sequence[Column]) -> list[str]:
        if not (self.is_given(options) or self.owns(head, options)):
            return []
        found = columns.of_lists(head, options)
        return [found.truth, *found.outputs, *filter(None, [found.query, found.item])]

    def settle(self, survey: Survey) -> tuple[Survey, Schema]:
        options, found = survey.options, columns.of_lists(survey.head, survey.options)
        models = of_columns(found.outputs, options)
        named = map(int, _K_OF_METRIC.findall(" ".join([*options.gate, options.primary or ""])))
        is_pooled = bool(options.truth_file)
        depths = Depths(options.k or (USUAL_K,), tuple(named), shuffles=not (found.lists_ids or is_pooled))
        survey = survey.after(Proposal("pred", (found.truth, *found.outputs), Strength.NAME, "name"))
        texts = frozenset(filter(None, [first_called(survey.head, "query question"), found.item])) - {found.query}
        return survey, Schema(replace(self, found=found, depths=depths), found.truth, models, unscanned=texts)

    def adapted(self, search: Search) -> Search:
        if search.role == "id" and (query := self.found.query):
            return replace(search, rules=(by_option("id"), ColumnRule("name", Strength.NAME, lambda survey: [query])))
        return search

    def further_columns(self, schema: Schema) -> list[str]:
        return [self.found.item] if self.found.item else []

    def for_task(self, options: Options) -> Depths:
        return self.depths

    def choices(self, schema: Schema) -> dict[str, Any]:
        name, made = (
            schema.models[0].name,
            {"query": self.found.query, "item": self.found.item, "k": list(self.depths.asked)},
        )
        return (
            made
            if self.found.lists_ids
            else made | {"pred": None, "score": [name], "lower_first": not columns.rises(name) or None}
        )

    def truth(self, schema: Schema, rows: Rows) -> Array:
        """How much there is to find. It only tells that another run's query with the same id is the same case."""
        return np.concatenate(list(regrouping.in_runs(rows, [schema.truth], self._to_find)))

    def _to_find(self, rows: Rows) -> Array:
        if self.found.lists_ids:
            wanted = _ids(rows[self.found.truth])
            return np.where(wanted.missing, np.nan, np.bincount(wanted.rows, minlength=rows.count))
        listed = lists.items(rows[self.found.truth], lists.BRACKETS)
        grades = as_numbers(listed.column).numbers()
        is_judged = np.bincount(listed.rows, ~np.isnan(grades), rows.count) > 0
        return np.where(is_judged, np.bincount(listed.rows, np.fmax(grades, 0), rows.count), np.nan)

    def _of_scores(self, rows: Rows, name: str) -> tuple[Results, Array]:
        """With the queries for which the model returned nothing."""
        graded, said = (lists.items(rows[each], lists.BRACKETS) for each in (self.found.truth, name))
        is_whole = ~(graded.missing | said.missing)
        if (unlike := is_whole & (graded.sizes != said.sizes)).any():
            raise rows[name].error(int(unlike.argmax()), "does not have a score for each grade", "Correct the cell.")
        scores = np.full(len(graded.rows), np.nan)
        scores[is_whole[graded.rows]] = said.column.numbers()[is_whole[said.rows]] * (1 if columns.rises(name) else -1)
        items = None
        if self.found.item and self.found.item in rows:
            codes = lists.items(rows[self.found.item], lists.BRACKETS).column.numbers()
            unnamed = np.nanmax(codes, initial=0) + 1 + np.arange(len(codes))
            items = np.where(np.isnan(codes), unnamed, codes).astype(np.int64)
        results = Results(graded.rows, as_numbers(graded.column).numbers(), scores, items)
        return results, np.bincount(graded.rows, ~np.isnan(scores), rows.count) == 0

    def values(self, schema: Schema, name: str, rows: Rows) -> Array:
        return np.asarray(self.output(schema, Model(name), rows).pred)

    def _scored(self, name: str, rows: Rows) -> tuple[Array, Array]:
        if self.found.lists_ids:
            said = _ids(rows[name])
            results, unanswered = _of_ids(_ids(rows[self.found.truth]), said), said.missing
        else:
            results, unanswered = self._of_scores(rows, name)
        return scored(results, rows.count, self.depths.every, self.depths.shuffles), unanswered

    def output(self, schema: Schema, model: Model, rows: Rows) -> Output:
        names = [name for name in (schema.truth, model.name, self.found.item) if name and name in rows]
        found = regrouping.in_runs(rows, names, partial(self._scored, model.name))
        own, unanswered = map(np.concatenate, zip(*found, strict=True))
        return Output(np.where(unanswered, np.nan, own[f"ndcg_{self.depths.asked[0]}"]), own=own)

    def wrong_answers(self, schema: Schema, cases: Cases, mean_truth: float) -> float:
        return 0.0
