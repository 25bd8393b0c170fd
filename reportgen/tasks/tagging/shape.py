"""A table with a row for each token, or with a row for each sentence whose cells list its tags."""

from collections.abc import Sequence
from dataclasses import field, replace
from functools import partial
from typing import Any

import numpy as np

from reportgen.cases import regrouping
from reportgen.core.data.answers import WithoutTruth
from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import Cases, Output
from reportgen.core.data.frozen import frozen
from reportgen.errors import InputError, quoted
from reportgen.options import Options
from reportgen.read import lists
from reportgen.read.columns import Column, Rows
from reportgen.read.names import first_called
from reportgen.read.table import Progress, Table
from reportgen.schema.answers.models import of_columns
from reportgen.schema.engine.given import with_exact_names
from reportgen.schema.engine.proposals import Proposal, Strength
from reportgen.schema.engine.rules import ColumnRule, Search, by_option
from reportgen.schema.engine.schema import Model, Schema
from reportgen.schema.engine.shape import Shape
from reportgen.schema.engine.survey import Survey
from reportgen.tasks.tagging import reading
from reportgen.tasks.tagging.entities import IGNORED, MISTAKES, OUTSIDE, Tags, counted, entities, scheme_of
from reportgen.tasks.tagging.reading import tagging_terms
from reportgen.tasks.tagging.task import TagSet

# Each sentence has counts for each type, and more would not fit in memory.
MOST_TYPES = 500
# So many show which prefixes the tags have.
SCHEME_SENTENCES = 100_000


def _types(classes: Sequence[str], rows: Rows) -> set[str]:
    return set().union(*(reading.types_in(column, classes) for column in rows.values()))


@frozen
class TaggedSentences(Shape):
    tag_set: TagSet = field(default_factory=TagSet)
    classes: tuple[str, ...] = ()
    """The tags that numbers stand for."""
    listed: tuple[tuple[str, str], ...] = ()
    """Where a sample could lack a type, each column of tags with what stands between them."""

    answers = WithoutTruth()
    takes = ("sequence",)
    misfit = ("Only the task tagging has sequences of tokens.", "Leave out `sequence`, or `task`.")

    def is_implied(self, options: Options) -> bool:
        return bool(options.sequence)

    def owns(self, head: Rows, options: Options) -> bool:
        return reading.holds_tags(head, options)

    def regrouped(
        self, table: Table, truths: Table | None, options: Options, progress: Progress
    ) -> tuple[Table, Options] | None:
        if truths:
            return None
        options = with_exact_names(options, table.names, table.name)
        if not (self.is_given(options) or self.owns(table.head, options)):
            return None
        found = reading.columns(table.head, options)
        if reading.is_listed(table.head[found.truth]):
            return None
        return reading.by_sentence(table, found, replace(options, task=self.task), progress)

    def wanted(self, head: Rows, free: Sequence[str], options: Options, truths: Sequence[Column]) -> list[str]:
        if not (self.is_given(options) or self.owns(head, options)):
            return []
        found = reading.columns(head, options)
        return [found.truth, *found.outputs]

    @property
    def separators(self) -> dict[str, str]:
        return dict(self.listed)

    def settle(self, survey: Survey) -> tuple[Survey, Schema]:
        options, rows = survey.options, survey.rows
        found = reading.columns(survey.head, options)
        if not reading.is_listed(rows[found.truth]):
            problem = f"{quoted(found.truth)} holds one tag a row, and those rows cannot be made into sentences here."
            raise InputError(
                problem, "Save the true and the predicted tags in one file, or list each sentence's in a cell."
            )
        models = of_columns(found.outputs, options)
        columns = [found.truth, *(model.name for model in models)]
        types = tuple(sorted(set().union(*regrouping.in_runs(rows, columns, partial(_types, options.classes)))))
        if len(types) > MOST_TYPES:
            problem = f"{survey.file} has {len(types):,} types of entity, and the limit is {MOST_TYPES}."
            raise InputError(problem, "Merge the rarest types.")
        truth = reading.tags(reading.cells(next(rows.chunks(SCHEME_SENTENCES))[found.truth]), options.classes, types)
        tag_set = TagSet(types, scheme_of(truth.take(truth.prefix != IGNORED)))
        survey = survey.after(Proposal("pred", tuple(columns), Strength.NAME, "name"))
        texts = frozenset(
            filter(None, [first_called(survey.head, each) for each in (tagging_terms.TOKENS, "text sentence")])
        )
        listed = tuple((name, lists.BRACKETS if lists.is_bracketed(rows[name]) else " ") for name in columns)
        shape = replace(self, tag_set=tag_set, classes=tuple(options.classes), listed=() if survey.whole else listed)
        return survey, Schema(shape, found.truth, models, unscanned=texts)

    def adapted(self, search: Search) -> Search:
        named = ColumnRule("given", Strength.LAYOUT, lambda survey: filter(None, [survey.options.sequence]))
        return replace(search, rules=(by_option("id"), named, *search.rules)) if search.role == "id" else search

    def for_task(self, options: Options) -> TagSet:
        return self.tag_set

    def choices(self, schema: Schema) -> dict[str, Any]:
        return {"scheme": self.tag_set.scheme}

    def _tags(self, column: Column) -> Tags:
        return reading.tags(reading.cells(column), self.classes, self.tag_set.types)

    def truth(self, schema: Schema, rows: Rows) -> Array:
        """The number of entities. It only tells that another run's sentence is the same case."""
        return np.concatenate(list(regrouping.in_runs(rows, [schema.truth], self._entity_counts)))

    def _entity_counts(self, rows: Rows) -> Array:
        tags = self._tags(*rows.values())
        tags = tags.take(tags.prefix != IGNORED)
        has_tokens = np.bincount(tags.sentence, minlength=rows.count) > 0
        return np.where(has_tokens, np.bincount(entities(tags).sentence, minlength=rows.count), np.nan)

    def _aligned(self, truth: Tags, column: Column) -> Tags:
        """A tag for each token that counts. A model may have tagged the ignored pieces too, or left them out."""
        said, is_kept = self._tags(column), truth.prefix != IGNORED
        every, kept, given = (
            np.bincount(each, minlength=len(column))
            for each in (truth.sentence, truth.sentence[is_kept], said.sentence)
        )
        fits = (given == every) | (given == kept)
        if (unlike := ~fits & (given > 0) & (kept > 0)).any():
            row = int(unlike.argmax())
            raise column.error(row, f"has {given[row]} tags for {kept[row]} tokens", "Give each token one tag.")
        counts = fits[said.sentence]
        counts[(given == every)[said.sentence]] = is_kept[(given == every)[truth.sentence]]
        sentence = truth.sentence[is_kept]
        prefix, kind = np.full(len(sentence), IGNORED), np.full(len(sentence), -1)
        prefix[fits[sentence]], kind[fits[sentence]] = said.prefix[counts], said.type[counts]
        return Tags(sentence, prefix, kind)

    def values(self, schema: Schema, name: str, rows: Rows) -> Array:
        return np.asarray(self.output(schema, Model(name), rows).pred)

    def _counted(self, names: Sequence[str], rows: Rows) -> tuple[Array, Array]:
        truth = self._tags(rows[names[0]])
        said = self._aligned(truth, rows[names[1]])
        unanswered = np.bincount(said.sentence, said.prefix == IGNORED, rows.count) > 0
        said = said._replace(prefix=np.where(unanswered[said.sentence], OUTSIDE, said.prefix))
        return counted(truth.take(truth.prefix != IGNORED), said, rows.count, *self.tag_set), unanswered

    def output(self, schema: Schema, model: Model, rows: Rows) -> Output:
        """The answer is the number of mistakes. A sentence in which any token lacks its tag has none."""
        names = [schema.truth, model.name]
        found = regrouping.in_runs(rows, names, partial(self._counted, names))
        own, unanswered = map(np.concatenate, zip(*found, strict=True))
        return Output(np.where(unanswered, np.nan, sum(own[kind].sum(axis=1) for kind in MISTAKES)), own=own)

    def wrong_answers(self, schema: Schema, cases: Cases, mean_truth: float) -> Array:
        return cases.truth
