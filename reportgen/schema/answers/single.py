"""Tables whose truth and predictions are one number or one class. Their values say which task it is."""

from dataclasses import replace

from reportgen.errors import InputError, listed
from reportgen.read import vectors
from reportgen.read.table import Note
from reportgen.schema.answers import abstentions, models, task
from reportgen.schema.answers.baselines import with_baselines
from reportgen.schema.answers.outputs import PRED, SCORE
from reportgen.schema.answers.passed_over import passed_over
from reportgen.schema.answers.truth import TRUTH, is_a_guess
from reportgen.schema.classes.class_columns import class_names
from reportgen.schema.classes.class_scores import CLASS_SCORES
from reportgen.schema.classes.decoded import Decoded, classes_in, with_decoded
from reportgen.schema.clues import hints
from reportgen.schema.engine.rules import settle
from reportgen.schema.engine.schema import Schema
from reportgen.schema.engine.shape import Shape
from reportgen.schema.engine.survey import Survey


def _with_truth_decoded(survey: Survey) -> Survey:
    """A one-hot truth becomes a column of classes like any other."""
    columns = survey.columns("truth")
    if len(columns) > 1 and survey.shapes.kind == "number":
        raise InputError(f"A regression has one truth, and not {listed(columns)}.", "Give `truth` one column.")
    classes = classes_in(columns) if len(columns) > 1 else ()
    if survey.truth.shape == "vector" and not vectors.lists_classes(survey.truth):
        marks = vectors.matrix(survey.truth.probe)
        classes = tuple(map(str, range(marks.shape[1]))) if hints.is_one_hot(marks) else ()
    if not classes:
        return survey
    decoded = Decoded(columns, classes, one_hot=True)
    return replace(survey, rows=with_decoded(survey.rows, [decoded]), joint_truth=decoded)


def _with_predictions(survey: Survey) -> Survey:
    if survey.shapes.kind != "number":
        survey = replace(survey, class_names=class_names(survey.truth, len(survey.head), survey.options.classes))
    survey = settle(PRED, settle(CLASS_SCORES, survey))
    return survey if "class_scores" in survey.settled else settle(SCORE, survey)


def _with_models(survey: Survey) -> Schema:
    abstaining = None
    if survey.options.abstain:
        abstaining = abstentions.among_anything(survey.truth, survey.columns("pred"), survey.options)
        survey = replace(survey, rows=abstaining.emptied(survey.rows))
    kind = task.kind_of_answers(survey)
    if abstaining and kind == "class":
        abstaining = abstentions.among_classes(abstaining, survey.truth, survey.options)
        survey = replace(survey, rows=abstaining.emptied(survey.rows))
    return replace(models.of_numbers(survey) if kind == "number" else models.of_classes(survey), abstentions=abstaining)


class SingleAnswer(Shape):
    def settle(self, survey: Survey) -> tuple[Survey, Schema]:
        survey = _with_predictions(_with_truth_decoded(settle(TRUTH, survey)))
        return survey, _with_models(survey)

    def finished(self, schema: Schema, survey: Survey) -> Schema:
        schema = with_baselines(schema, survey)
        if is_a_guess(survey, schema.truth):
            schema = replace(schema, notes=(*schema.notes, Note("guessed-truth", {"columns": [schema.truth]})))
        columns = passed_over(survey, schema)
        if not columns:
            return schema
        groups = tuple(name for name in schema.suggested_by if name not in columns)
        notes = (*schema.notes, Note("passed-over", {"columns": columns}))
        return replace(schema, notes=notes, suggested_by=groups, passed_over=tuple(columns))
