"""A table with a set of labels for each case: listed in a cell, or marked in a column for each."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import field, replace

import numpy as np

from reportgen.cases import scores
from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import Cases, Output
from reportgen.core.data.frozen import frozen
from reportgen.options import Options
from reportgen.read.columns import NO_LINE, Column, Rows, line_numbers
from reportgen.schema.answers.truth import TRUTH
from reportgen.schema.engine.proposals import Strength
from reportgen.schema.engine.rules import settle
from reportgen.schema.engine.schema import Model, Schema
from reportgen.schema.engine.shape import Claim, Shape
from reportgen.schema.engine.survey import Survey
from reportgen.tasks.multilabel import label_sets
from reportgen.tasks.multilabel.reading import label_columns, set_models, set_rules
from reportgen.tasks.multilabel.reading.sets import Listed, SetColumns


@frozen
class SeveralLabels(Shape):
    sets: Mapping[str, SetColumns] = field(default_factory=dict)
    """The truth and the predictions by their names, once they are settled."""

    kind = "labels"
    answers = label_sets.ANSWERS
    misfit = ("Only a multi-label task has several labels in a cell.", "Leave out `label_sep` or `task`.")

    def is_implied(self, options: Options) -> bool:
        return bool(options.label_sep)

    def wanted(self, head: Rows, free: Sequence[str], options: Options, truths: Sequence[Column]) -> list[str]:
        return label_columns.worth_reading(head, free, options.truth, truths)

    def truth_columns(self, rows: Rows, names: Iterable[str]) -> list[str]:
        return label_columns.truth_columns(rows, names)

    def claim(self, survey: Survey) -> Claim | None:
        survey = set_rules.with_true_sets(settle(TRUTH, survey))
        return Claim(Strength.HINT, survey) if survey.joint_truth else None

    def settle(self, survey: Survey) -> tuple[Survey, Schema]:
        if not survey.joint_truth:
            survey = set_rules.with_true_sets(settle(TRUTH, survey))
        survey = settle(set_rules.SET_SCORE, settle(set_rules.SET_PRED, survey))
        return survey, set_models.of_sets(survey, lambda sets: replace(self, sets=sets))

    @property
    def joint(self) -> dict[str, tuple[str, ...]]:
        return {name: each.columns for name, each in self.sets.items() if not isinstance(each, Listed)}

    @property
    def separators(self) -> dict[str, str]:
        return {name: each.separator for name, each in self.sets.items() if isinstance(each, Listed)}

    def values(self, schema: Schema, name: str, rows: Rows) -> Array:
        # Between separators a blank cell is an answer, unless its row is not in that file at all.
        is_absent = line_numbers(rows[schema.sources(name)[0]].lines) == NO_LINE
        return label_sets.with_missing(self.sets[name].sets(rows, schema.known_labels), is_absent)

    def output(self, schema: Schema, model: Model, rows: Rows) -> Output:
        """Each score stands by itself, so logits stay as they are."""
        pred = self.values(schema, model.pred, rows) if model.pred else None
        return Output(pred, scores.as_given(model.scores, rows, schema.classes) if model.scores else None)

    def results(self, schema: Schema, rows: Rows) -> list[Array]:
        """The numbers of true, given and wrong labels, and whether any is wrong."""
        truth, said = (
            self.values(schema, name, rows) for name in (schema.truth, schema.models[0].pred or schema.truth)
        )
        wrong = label_sets.sizes(label_sets.differing(truth, said))
        return [label_sets.sizes(truth), label_sets.sizes(said), wrong, wrong > 0]

    def wrong_answers(self, schema: Schema, cases: Cases, mean_truth: float) -> None:
        return None

    def deserves_high_score(self, truth: Array, width: tuple[int, ...]) -> Array:
        return np.asarray(label_sets.marks(truth, *width))
