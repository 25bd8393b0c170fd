"""Columns that look like a model's but were given no role, so that the report can name them."""

from itertools import product

import numpy as np

from reportgen.read.columns import Column
from reportgen.read.names import has_word, is_one_of
from reportgen.schema.answers.outputs import CLOSE_RIVAL, MOST_RIVALS_FOLLOWED
from reportgen.schema.clues import conventions as known
from reportgen.schema.clues import hints, names
from reportgen.schema.clues.spelling import label_set
from reportgen.schema.engine import questions
from reportgen.schema.engine.schema import Schema
from reportgen.schema.engine.survey import Survey

# So that a very wide table costs no time.
MOST_LOOKED_AT = 300
# A further model may be weaker than those in use, so it need only follow the truth this share as well as their worst.
SHARE_OF_WORST = 0.5
# Beside a lone model, a column must explain this much of the truth as it stands, and miss at most twice as much.
CLOSE, FURTHER_OFF = 0.5, 2
# Or it does as well as a model, and better than unrelated amounts with the truth's mean and spread, which have this R².
UNRELATED = -1
# Predictions are seldom off by this factor on the whole.
OTHER_SIZE = 1.5
# In fewer rows, an input may do so by chance.
FEWEST_ROWS = 20
# A plain "score" is left out, since it is as often an input of the model.
SURE_SCORES = ("probability", "logit", "confidence")


def _says_the_same(schema: Schema, column: Column, other: Column) -> bool:
    """Such as a class's name beside its number."""
    is_recoded = hints.is_recoding(column, other) or hints.is_recoding(other, column)
    return column.values.equals(other.values) or (is_recoded and not schema.shape.has_amounts)


def _holds_the_classes(survey: Survey, schema: Schema, name: str) -> bool:
    column = survey.head[name]
    return bool(schema.labels and hints.holds_classes(column) and all(map(schema.labels.find, label_set(column))))


def _other_chances(survey: Survey, schema: Schema, unused: list[str]) -> list[str]:
    """Those that order the cases otherwise than the lone score in use, and so are no form of it."""
    head, scores = survey.head, schema.models[0].scores
    if survey.layout.tool or not scores or scores.per_class or scores.kind == "confidence":
        return []
    used = [head[name] for name in scores.columns if name in head and hints.holds_numbers(head[name])]
    called_so = [name for name in unused if names.role(name) == "probability" and head[name].shape == "fraction"]
    return [name for name in called_so if used and not hints.ranks_alike(head[name], used[0])]


def _named(survey: Survey, schema: Schema, unused: list[str]) -> list[str]:
    """A tool's layout has further forms of the same output, and so do most models that have a score."""
    if survey.layout.tool:
        return []
    lacks_scores = schema.labels is not None and any(model.scores is None for model in schema.models)
    roles = ("pred", *SURE_SCORES) if lacks_scores else ("pred",)
    found = [name for name in unused if names.role(name) in roles]
    if schema.labels:
        owners = [name for model in schema.models if model.scores for name in model.scores.columns]
        scored = [name for name in unused if names.is_score(name) and names.mentions_a_model(name)]
        found += [name for name in scored if not names.whose(name, owners)]
    found += [name for name in unused if has_word(name, known.DECISIONS) and _holds_the_classes(survey, schema, name)]
    truth = survey.head.get(schema.truth)
    of_models = [name for name in unused if has_word(name, known.ALGORITHMS, known.MAYBE_MODELS, "rule")]
    found += [name for name in of_models if truth and hints.answers_alike(truth, survey.head[name])]
    found += [
        name for name in unused if names.is_plain_baseline(name, schema.truth) or is_one_of(name, known.ALGORITHMS)
    ]
    if len(schema.models) > 1:
        found += of_models
    return found


def _does_as_well(truth: Column, column: Column, worst: float) -> bool:
    """As a poor model. Beside a few huge truths any small numbers would, so they must be of the truth's size."""
    if _is_about_others(column.name) or names.role(column.name) == "truth":
        return False
    own, true = (np.nanmean(np.abs(each.probe.parsed.values)) for each in (column, truth))
    return true / OTHER_SIZE < own < true * OTHER_SIZE and hints.follows(truth, column) >= max(worst, UNRELATED)


def _as_good_as_a_model(survey: Survey, schema: Schema, unused: list[str]) -> list[str]:
    """An input may follow the truth too, but seldom in its words, or about as closely as a model does."""
    head = survey.head
    answers = [model.name for model in schema.models if model.pred or len(model.columns) == 1]
    answers = [name for name in answers if name in head and head[name].shape != "vector"]
    if schema.truth not in head or not answers:
        return []
    truth = head[schema.truth]
    worst = min((hints.follows(truth, head[name]) for name in answers), default=0)
    shapes = {truth.shape, *(head[name].shape for name in answers)}
    shapes |= set() if schema.labels else {"whole", "fraction"}
    alike = [name for name in unused if head[name].shape in shapes]
    level = [] if schema.labels else [name for name in alike if _does_as_well(truth, head[name], worst)]
    if len(answers) > 1 or truth.shape == "text":
        least = max(worst * SHARE_OF_WORST, questions.PLAUSIBLE)
        return [name for name in alike if name in level or hints.follows(truth, head[name]) >= least]
    if head.count < FEWEST_ROWS:
        return []
    least = max(1 - FURTHER_OFF * (1 - worst), CLOSE)
    close = [name for name in alike if name in level or hints.follows(truth, head[name]) >= least]
    used = [head[name] for name in (schema.truth, *schema.models[0].columns) if name in head]
    used = list(filter(hints.holds_numbers, used))
    return [name for name in close if not any(hints.ranks_alike(head[name], each) for each in used)]


def _is_about_others(name: str) -> bool:
    """Such as "rf_error" and "lag_7". A "lag_model" is a model."""
    is_a_lag = has_word(name, known.PAST) and any(map(str.isdecimal, name))
    return is_a_lag or has_word(name, known.DERIVED, known.ABOUT)


def _beside_named_models(survey: Survey, schema: Schema, unused: list[str]) -> list[str]:
    """Beside columns that are named for models, those that stand among them and the truth, or are close to any."""
    head, header = survey.head, survey.header
    named = [name for name in header if name in schema.columns and name in survey.named_for_models]
    if not named:
        return []
    ends = [header.index(name) for name in (*named, schema.truth) if name in head and len(named) > 1] or [0]
    shapes, among = {head[name].shape for name in named}, header[min(ends) : max(ends)]
    models = [head[name].parsed.values for name in named if head[name].shape == "fraction"][:MOST_RIVALS_FOLLOWED]

    def is_close(column: Column) -> bool:
        if column.shape == "text":
            return len(named) > 1 and _holds_the_classes(survey, schema, column.name)
        return column.shape == "fraction" and any(
            hints.explained(own, column.parsed.values) > CLOSE_RIVAL for own in models
        )

    return [name for name in unused if head[name].shape in shapes and (name in among or is_close(head[name]))]


def _of_another_truth(survey: Survey, unused: list[str]) -> list[str]:
    """Beside "actual_variance", "pred_var" is a prediction, and not the spread of one."""
    truths, preds = ([name for name in unused if has_word(name, known.WORDS[role])] for role in ("truth", "pred"))
    pairs = product(*([survey.head[name] for name in side[:MOST_RIVALS_FOLLOWED]] for side in (truths, preds)))
    return [
        pred.name for truth, pred in pairs if truth is not pred and hints.follows(truth, pred) >= questions.PLAUSIBLE
    ]


def passed_over(survey: Survey, schema: Schema) -> list[str]:
    """None where the user chose the model's columns."""
    if survey.options.pred or survey.options.score:
        return []
    head = survey.head
    settled = {*schema.accounted_for, *survey.date_columns, *survey.taken}
    rest = [name for name in survey.header[:MOST_LOOKED_AT] if name not in settled and not names.is_bookkeeping(name)]
    varied = [name for name in rest if head[name].shape != "vector" and hints.distinct(head[name]) > 1]
    unused = [name for name in varied if schema.labels or not names.is_bound(name, schema.truth)]
    by_name = list(questions.worth_suggesting(unused))
    found = {*_named(survey, schema, by_name), *_other_chances(survey, schema, by_name)}
    found.update(_of_another_truth(survey, unused))
    found.update(_beside_named_models(survey, schema, [name for name in unused if not _is_about_others(name)]))
    # Values speak whatever the name, which may be that of a residual network, or of the mean of the last weeks.
    doubtful = [name for name in unused if has_word(name, known.DERIVED, known.AVERAGES) and name not in by_name]
    found.update(_as_good_as_a_model(survey, schema, [*by_name, *doubtful]))
    in_use = [head[name] for name in (schema.truth, *(model.pred for model in schema.models)) if name and name in head]
    named = [name for name in unused if name in found]
    return [name for name in named if not any(_says_the_same(schema, head[name], each) for each in in_use)]
