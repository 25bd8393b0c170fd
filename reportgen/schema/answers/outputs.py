"""The rules for a model's answers, and for a score that stands in one column."""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from reportgen.errors import InputError, listed
from reportgen.read import vectors
from reportgen.read.names import has_word, is_one_of, words
from reportgen.schema.classes.scores import PARTS_ANSWERS, may_be_an_input, separation
from reportgen.schema.clues import conventions as known
from reportgen.schema.clues import hints, names
from reportgen.schema.clues.names import TruthName
from reportgen.schema.clues.spelling import in_order, label_set
from reportgen.schema.engine import questions
from reportgen.schema.engine.proposals import Proposal, Role, Strength, best
from reportgen.schema.engine.rules import ColumnRule, Group, Search, by_layout, together
from reportgen.schema.engine.survey import Survey
from reportgen.schema.forecasts import bounds, forecast

# Where a model gives several kinds of score, the one that says most is used.
_USEFULNESS = {"probability": 4, "confidence": 3, "logit": 3, "pred": 3, "score": 2, "raw": 1}
# As R². Predicting the mean gives 0, and unrelated numbers with the truth's own mean and spread give -1.
WEAKEST_RIVAL = -0.5
# A column that follows a model's predictions better than their own mean does is on their scale.
CLOSE_RIVAL = 0
# So that a very wide table costs no time.
MOST_RIVALS_FOLLOWED = 10
# What a share loses when it is rounded to a whole percent.
HALF_A_PERCENT = 0.00501


def _is_a_coarse_score(survey: Survey, name: str) -> bool:
    """Such as a decision tree's, which is always 0 or 1, among other models' chances under equally bare names."""
    column = survey.rows[name]
    if column.shape != "whole" or name not in survey.named_for_models or names.role(name) or survey.options.pred:
        return False
    others = [survey.rows[other] for other in survey.named_for_models[:MOST_RIVALS_FOLLOWED] if not names.role(other)]
    chances = [other for other in others if other.shape == "fraction" and hints.is_chance(other)]
    return hints.has_two_classes(survey.truth) and hints.is_chance(column) and len(chances) >= len(others) / 2


def _holds_a_score(survey: Survey, name: str) -> bool:
    """Whether a column that is called a prediction holds a score."""
    column, truth = survey.rows[name], survey.truth
    if column.shape == "vector":
        return not vectors.lists_classes(column)
    if survey.shapes.kind == "number" or survey.shapes.are_ordered or not hints.holds_classes(truth):
        return False
    if column.shape != "fraction":
        return _is_a_coarse_score(survey, name)
    labels = label_set(truth.probe)
    if survey.options.task or truth.shape == "text":
        return not label_set(column.probe) <= labels
    if labels <= {"0", "1"} or labels == {"-1", "1"}:
        return True
    return len(labels) == 2 and hints.within_0_and_1(column.probe.parsed.values)


def _given_preds(survey: Survey) -> tuple[str, ...]:
    return tuple(name for name in survey.options.pred if not _holds_a_score(survey, name))


def given_scores(survey: Survey) -> tuple[str, ...]:
    return survey.options.score or tuple(name for name in survey.options.pred if _holds_a_score(survey, name))


def unclaimed(survey: Survey) -> list[str]:
    """The columns among which an output may be looked for. Beside rivals, nothing says whose it would be."""
    rival_scores = len(given_scores(survey)) > 1 and "class_scores" not in survey.settled
    if rival_scores or len(_given_preds(survey)) > 1:
        return []
    return [name for name in survey.free if survey.rows[name].shape != "empty"]


def _called_scores(survey: Survey) -> list[str]:
    called = [name for name in unclaimed(survey) if survey.called(name) in names.SCORE_ROLES]
    return [name for name in called if survey.rows[name].shape != "text"]


def _only_mentions_a_model(survey: Survey, name: str) -> bool:
    has_more_words = len(words(name)) > 1 and not (names.role(name) or names.is_named_for_model(name))
    return has_more_words and name in survey.named_for_models


def _is_like_a_prediction(survey: Survey, name: str) -> bool:
    """Unlike "xgb_seconds". A weak model may miss the truth, and still follow a rival that does not."""
    truth, column = survey.truth, survey.rows[name]
    least = 0 if hints.holds_classes(column) else WEAKEST_RIVAL
    if hints.follows(truth, column) > least:
        return True
    others = [survey.rows[other] for other in survey.named_for_models[:MOST_RIVALS_FOLLOWED] if other != name]
    alike = (other for other in others if other.shape == column.shape)
    return any(hints.follows(other, column) > CLOSE_RIVAL and hints.follows(truth, other) > least for other in alike)


def _is_no_prediction(survey: Survey, name: str) -> bool:
    """An end of a range, a constant that is no class, or a column named like a model that holds something else."""
    column, truth = survey.rows[name], survey.truth
    if _holds_a_score(survey, name):
        return not names.role(name) and column.shape == "fraction" and not hints.is_chance(column)
    is_end = names.is_bound(name, truth.name) or name in bounds.ends(survey.named_for_models, truth.name)
    if hints.holds_numbers(column) and is_end:
        return True
    if _only_mentions_a_model(survey, name) and not _is_like_a_prediction(survey, name):
        return True
    constant = hints.distinct(column) == 1 < hints.distinct(truth)
    if (names.role(name) and not constant) or survey.options.classes or hints.is_polarity(column):
        return False
    if truth.shape == "text" or (truth.shape == "whole" and hints.distinct(truth) <= hints.FEW_CLASSES):
        return hints.holds_classes(column) and label_set(column).isdisjoint(label_set(truth))
    return column.shape == "text"


def _called_predictions(survey: Survey) -> list[str]:
    """Beside a plainer truth and no plainer prediction, `label` is one, unless it is the truth again."""
    free, truth = unclaimed(survey), survey.truth
    called = [name for name in free if survey.called(name) == "pred" and not _is_no_prediction(survey, name)]
    if called or _given_preds(survey) or survey.columns("pred"):
        return called
    scored = "class_scores" in survey.settled or given_scores(survey) or _called_scores(survey)
    possible = [survey.rows[name] for name in names.possible_preds(free)]
    return [
        column.name
        for column in possible
        if column.shape == "fraction" or label_set(column.probe) & label_set(truth.probe)
        if not (scored and column.values.equals(truth.values))
    ]


def answers(survey: Survey) -> list[str]:
    """The candidates for the prediction. A baseline's answers are not those of a model that gives only scores."""
    called = _called_predictions(survey)
    found = [name for name in called if not _holds_a_score(survey, name)]
    has_a_model = not all(map(names.is_baseline, [*called, *_called_scores(survey)]))
    is_plain = [names.is_plain_baseline(name, survey.truth.name) for name in found]
    return [] if has_a_model and all(is_plain) else found


def scores(survey: Survey) -> list[str]:
    """The candidates for a score."""
    found = _called_scores(survey) + [name for name in _called_predictions(survey) if _holds_a_score(survey, name)]
    if survey.class_names:
        called_as_class = filter(survey.class_names.labels.find, unclaimed(survey))
        found += [name for name in called_as_class if survey.rows[name].shape == "fraction"]
    return list(dict.fromkeys(found))


def _answers_about_the_truth(survey: Survey) -> list[str]:
    return [name for name in answers(survey) if names.same_subject(name, [survey.truth.name])]


def _rivals(survey: Survey, candidates: Sequence[str]) -> list[Group]:
    """Columns that are named for models, and any others beside two of those or beside a baseline."""
    if survey.truth.shape == "fraction":
        candidates = [name for name in candidates if not hints.has_two_classes(survey.rows[name])]
    named = [name for name in candidates if name in survey.named_for_models]
    if len(candidates) < 2 or (len(named) < 2 and not any(map(names.is_baseline, named))):
        return []
    # The same models may have predicted other things too.
    subject = names.stem(survey.truth.name)
    about_the_truth = [name for name in candidates if subject in names.stem(name)]
    candidates = about_the_truth if len(about_the_truth) > 1 else candidates
    return together(sorted(candidates, key=names.is_baseline))


def _rival_answers(survey: Survey) -> list[Group]:
    """Not beside one model's scores, since nothing would say whose those are."""
    return [] if survey.options.score or "class_scores" in survey.settled else _rivals(survey, answers(survey))


def answers_of(models: Sequence[str], candidates: Sequence[str]) -> list[str]:
    """The one that is named for each model. Empty unless all have one."""
    partners = [[name for name in candidates if names.same_subject(name, [model])] for model in models]
    return [own[0] for own in partners] if all(len(own) == 1 for own in partners) else []


def _answers_of_scored_rivals(survey: Survey) -> list[Group]:
    models = [names.shared_subject(found.columns) for found in survey.class_scores]
    return together(answers_of(models, answers(survey))) if len(models) > 1 else []


def _nixtla_models(survey: Survey) -> list[Group]:
    free = [name for name in survey.free if name not in survey.options.by]
    return [] if survey.options.score else together(forecast.nixtla_models(survey.rows, free))


def _point_forecasts(survey: Survey) -> list[str]:
    of_amounts = survey.shapes.kind == "number" or not (survey.class_names or survey.options.score)
    return bounds.point_forecasts(survey.rows, survey.free, survey.options) if of_amounts else []


def _holds_the_true_classes(survey: Survey) -> list[str]:
    """Where no column is called an output, the only one that could be."""
    if given_scores(survey) or scores(survey) or "class_scores" in survey.settled:
        return []
    found = [name for name in unclaimed(survey) if hints.answers_alike(survey.truth, survey.rows[name])]
    return found if len(found) == 1 else []


def _plainness(survey: Survey, name: str) -> int:
    if names.plain_role(name):
        return 2
    return 0 if has_word(name, known.BOUNDS) else 1


def _spelt_like_the_truth(survey: Survey, name: str) -> bool:
    """Spark writes both the predicted index and its label."""
    return (survey.rows[name].shape == "text") == (survey.truth.shape == "text")


def _shares_a_class(survey: Survey, name: str) -> bool:
    column, truth = survey.rows[name], survey.truth
    if truth.shape != "text" or survey.options.classes:
        return True
    return not label_set(column.probe).isdisjoint(label_set(truth.probe))


def _which_pred(survey: Survey, finalists: Sequence[Proposal]) -> InputError | None:
    if not finalists or survey.options.score:
        return None
    return questions.which_output("pred", [found.columns[0] for found in finalists], survey.truth.name, survey.head)


def _may_be_the_other_way_round(survey: Survey, pred: str) -> InputError | None:
    """Unless a name or a score marks the prediction, the truth's name must be sure, and far surer than the other."""
    truth = survey.truth.name
    is_marked = survey.called(pred) == "pred" or is_one_of(pred, known.ANSWERS) or pred in _point_forecasts(survey)
    if is_marked or survey.settled["truth"].strength >= Strength.LAYOUT or given_scores(survey) or scores(survey):
        return None
    ranks = names.truth_names([truth, pred], [])
    ours, theirs = (ranks.get(name, TruthName.NONE) for name in (truth, pred))
    is_sure = ours > TruthName.LIKELY > theirs or (ours == TruthName.LIKELY and not theirs)
    return None if is_sure or "class_scores" in survey.settled else questions.which_way_round(truth, pred, survey.file)


PRED = Search(
    "pred",
    rules=(
        ColumnRule("given", Strength.GIVEN, lambda survey: together(_given_preds(survey))),
        by_layout("pred"),
        ColumnRule("layout", Strength.LAYOUT, _nixtla_models),
        ColumnRule("models", Strength.NAME, _answers_of_scored_rivals),
        ColumnRule("same-subject", Strength.NAME, _answers_about_the_truth),
        ColumnRule("models", Strength.NAME, _rival_answers),
        ColumnRule("name", Strength.NAME, answers),
        ColumnRule("median", Strength.HINT, _point_forecasts),
        ColumnRule("same-classes", Strength.HINT, _holds_the_true_classes),
    ),
    vetoes=(_holds_a_score,),
    tie_breaks=(_shares_a_class, _plainness, _spelt_like_the_truth),
    doubts=(_may_be_the_other_way_round,),
    question=_which_pred,
)


def _is_surely_a_score(survey: Survey, name: str) -> bool:
    """Unlike "credit_score", which may be one of the model's inputs."""
    if names.plain_role(name) or survey.rows[name].shape == "vector":
        return True
    return bool(names.role(name) and survey.class_names and survey.class_names.owner(name))


def _scores_about_the_truth(survey: Survey) -> list[str]:
    partners = [survey.truth.name, *survey.columns("pred")]
    return [name for name in _lone_scores(survey) if names.same_subject(name, partners)]


def _rival_scores(survey: Survey) -> list[Group]:
    """Beside rival predictions, the score of each by name, up to the first that has none."""
    preds, found = survey.columns("pred"), scores(survey)
    if not preds:
        return _rivals(survey, [name for name in found if not may_be_an_input(survey, name)])
    owned = [[name for name in found if names.whose(name, preds) == pred] for pred in preds]
    partners = [best(own, lambda name: -len(names.stem(name))) for own in owned]
    return together(own[0] for own in takewhile(lambda own: len(own) == 1, partners)) if len(preds) > 1 else []


def _lone_scores(survey: Survey) -> list[str]:
    return scores(survey) if len(survey.columns("pred")) < 2 else []


def _sure_scores(survey: Survey) -> list[str]:
    return [name for name in _lone_scores(survey) if _is_surely_a_score(survey, name)]


def _cannot_be_a_score(survey: Survey, name: str) -> bool:
    of_classes = hints.holds_classes(survey.truth) or survey.options.classes or survey.options.positive
    # Of amounts, "forecast_p90" is no probability.
    unneeded = "pred" in survey.settled or names.is_bound(name, survey.truth.name)
    return (unneeded and not of_classes) or survey.rows[name].shape in ("text", "empty")


def _usefulness(survey: Survey, name: str) -> int:
    if names.role(name) == "pred" and not hints.is_chance(survey.rows[name]):
        return _USEFULNESS["raw"]
    return _USEFULNESS.get(names.role(name) or "", 0)


def _scores_every_class(survey: Survey, name: str) -> bool:
    return survey.rows[name].shape == "vector"


def _is_not_in_percent(survey: Survey, name: str) -> bool:
    """Of a score that stands twice, the copy in percent has fewer digits."""
    if not hints.holds_numbers(survey.rows[name]):
        return True
    shares = survey.rows[name].probe.parsed.values / 100
    others = [survey.rows[other] for other in scores(survey) if other != name]
    copies = (np.allclose(shares, other.probe.parsed.values, rtol=0, atol=HALF_A_PERCENT) for other in others)
    return hints.is_chance(survey.rows[name]) or not any(copies)


def _gave_the_answers(survey: Survey, name: str) -> bool:
    """Whether some threshold on a score gives just the predicted classes."""
    score, said = survey.rows[name], [survey.rows[pred] for pred in survey.columns("pred")]
    if not (said and hints.has_two_classes(said[0]) and hints.holds_numbers(score)):
        return False
    values, answered = score.probe.parsed.values, said[0].probe.spellings.codes
    parted = separation(values[np.isfinite(values)], answered[np.isfinite(values)] == 0)
    return max(parted, 1 - parted) >= PARTS_ANSWERS


def _which_score(survey: Survey, finalists: Sequence[Proposal]) -> InputError | None:
    if "pred" in survey.settled and all(found.strength == Strength.HINT for found in finalists):
        return None
    if not finalists:
        called = [name for name in survey.free if survey.called(name) in ("pred", *names.SCORE_ROLES)]
        empty = [name for name in called if survey.rows[name].shape == "empty"]
        if empty:
            return questions.empty_output(empty, survey.file)
        return questions.no_output(survey.truth.name, survey.head)
    columns = [found.columns[0] for found in finalists]
    owners = set(map(survey.class_names.owner, columns)) if survey.class_names else {None}
    if survey.class_names and None not in owners and len(owners) == len(columns) > 2:
        unscored = in_order(survey.class_names.labels.in_truth - owners)
        if unscored:
            problem = f"{survey.file} has a score for each class but {listed(unscored)}."
            return InputError(problem, "Save the scores of every class, or of none.")
    return questions.which_output("score", columns, survey.truth.name, survey.head)


SCORE = Search(
    "score",
    rules=(
        ColumnRule("given", Strength.GIVEN, lambda survey: together(given_scores(survey))),
        by_layout("score"),
        ColumnRule("same-subject", Strength.NAME, _scores_about_the_truth),
        ColumnRule("models", Strength.NAME, _rival_scores),
        ColumnRule("name", Strength.NAME, _sure_scores),
        ColumnRule("loose-name", Strength.HINT, _lone_scores),
    ),
    vetoes=(_cannot_be_a_score,),
    tie_breaks=(_usefulness, _scores_every_class, _is_not_in_percent, _gave_the_answers),
    question=_which_score,
)


def in_doubt(survey: Survey) -> Role | None:
    """Of the prediction and the scores, the one that may be another model's, and counts only if the two agree."""
    pred, score = survey.settled.get("pred"), survey.settled.get("score")
    if pred is None:
        return None
    if survey.options.score and pred.strength < Strength.LAYOUT and (scores(survey) or answers(survey)):
        return "pred"
    if score is None or score.strength >= Strength.LAYOUT:
        return None
    other_models = survey.options.pred and answers(survey) and score.reason != "same-subject"
    return "score" if other_models or score.strength == Strength.HINT else None
