"""Numbers or classes? Whole numbers can be either. The answer picks a task by its traits."""

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.errors import InputError, quoted
from reportgen.read.answers import differ_in_having_a_unit, refuse_different_units, refuse_unread_amounts
from reportgen.read.columns import Column
from reportgen.read.names import has_word
from reportgen.schema.answers import odd_values, outputs
from reportgen.schema.clues import conventions as known
from reportgen.schema.clues import hints, names
from reportgen.schema.clues.spelling import label_set
from reportgen.schema.engine import questions
from reportgen.schema.engine.survey import Survey

# Enough rows to see each of thousands of classes several times.
JUDGED_ROWS = 200_000
# Up to the first count, dense whole numbers are classes. Past the second, they may well be amounts.
FEW_CLASSES, MANY_VALUES = 5, 10
# Numbers of classes fill at least this share of their range. Prices and counts leave gaps.
DENSE = 0.5
# The mean share of each value's cases that are predicted exactly: high only for classes, and low for amounts.
OFTEN_EXACT, SELDOM_EXACT, HARDLY_EXACT = 0.5, 0.3, 0.2
# Misses of amounts fall within this share of the distance that shuffled predictions give, judged on enough misses.
NEAR, FEWEST_MISSES = 0.6, 5
# Estimates of amounts do not hit this share of their values, and so many times as often as they miss by one.
STRANGELY_EXACT, EXACT_PER_NEAR = 0.1, 3
# A class has several cases, while an amount may never recur.
CASES_PER_CLASS = 3
# A classifier's wrong answers are mostly other classes of the truth.
KNOWN_ANSWERS = 0.5


def _refuse_several_values(column: Column) -> None:
    """Where the truth is no set of labels."""
    texts = column.probe.spellings.texts
    listing = any(text.startswith(("['", '["', "{'")) and "," in text for text in texts)
    parts = [text.replace(";", "|").split("|") for text in texts]
    combined = sum(len(labels) > 1 and all(label.strip() in texts for label in labels) for labels in parts)
    if column.shape == "vector" or listing or combined > 1:
        raise InputError(
            f"{column.origin.file}: {quoted(column.name)} holds several values for one case.",
            "If they are labels that a case has all at once, set `task` to multilabel. Save a list of the likeliest "
            "classes as one class, and give several targets a column each.",
        )


def _whole_numbers_are(truth: Array, said: Array, called_classes: bool) -> str | None:
    """Gives "class" or "number", or None if they could be either."""
    values, codes = np.unique(truth, return_inverse=True)
    every = np.union1d(values, said)
    if len(every) <= 2:
        return "class"
    wrong = truth != said
    # By class, so that a count which is mostly zero does not pass for an accurate classifier.
    exact = float(np.mean(np.bincount(codes, ~wrong) / np.bincount(codes)))
    by_chance = np.abs(truth - np.random.default_rng(0).permutation(said)).mean()
    misses_are_near = wrong.sum() >= FEWEST_MISSES and np.abs(truth - said)[wrong].mean() < NEAR * by_chance
    like_classes = called_classes or len(truth) >= CASES_PER_CLASS * len(values)
    if len(every) < DENSE * (np.ptp(every) + 1):
        known_answers = not wrong.any() or np.isin(said[wrong], values).mean() >= KNOWN_ANSWERS
        if exact >= OFTEN_EXACT:
            return "class" if known_answers and like_classes else None
        return "number" if misses_are_near or not known_answers else None
    if len(every) <= FEW_CLASSES or (exact >= OFTEN_EXACT and like_classes):
        return "class"
    if misses_are_near:
        return "number" if len(every) > MANY_VALUES and exact < SELDOM_EXACT and not called_classes else None
    numbered_from_the_start = len(every) <= MANY_VALUES and every[0] in (0, 1)
    return "class" if called_classes or exact >= HARDLY_EXACT or numbered_from_the_start else None


def _are_right_or_wrong(truth: Array, said: Array) -> bool:
    """As the answers to sums are. An estimate of an amount is off by one about as often as it is exact."""
    values, codes = np.unique(truth, return_inverse=True)
    exact, off_by_one = np.count_nonzero(truth == said), np.count_nonzero(np.abs(truth - said) == 1)
    is_sparse = MANY_VALUES < len(values) < DENSE * np.ptp(values)
    by_value = np.mean(np.bincount(codes, truth == said) / np.bincount(codes))
    return bool(is_sparse and by_value >= STRANGELY_EXACT and exact > EXACT_PER_NEAR * off_by_one + FEWEST_MISSES)


def _by_whole_numbers(survey: Survey, truth: Column, said: Column) -> str:
    called_classes = has_word(truth.name, known.CLASSES) or has_word(said.name, known.CLASSES)
    if len(truth) >= JUDGED_ROWS:
        spread = np.arange(0, len(truth), 1 + len(truth) // JUDGED_ROWS)
        truth, said = truth.take(spread), said.take(spread)
    both = np.isfinite(truth.parsed.values) & np.isfinite(said.parsed.values)
    actual, predicted = truth.parsed.values[both], said.parsed.values[both]
    found = _whole_numbers_are(actual.round(), predicted.round(), called_classes)
    if found != "class" and _are_right_or_wrong(actual, predicted):
        raise InputError(
            f"{said.origin.file}: {quoted(said.name)} equals {quoted(truth.name)} exactly in "
            f"{np.mean(actual == predicted):.0%} of the rows, so these may be answers that are right or wrong.",
            "Set `task` to outcomes if a near miss is as wrong as any other, or to regression for amounts.",
            **({"task": "outcomes"} if np.mean(actual == predicted) >= SELDOM_EXACT else {}),
        )
    if found is None:
        are_near = hints.explained(actual, predicted) >= questions.PLAUSIBLE
        raise InputError(
            f"{said.origin.file}: {quoted(truth.name)} holds whole numbers from {actual.min():.0f} to "
            f"{actual.max():.0f}, which could be amounts or the numbers of classes.",
            "Set `task` to regression for amounts, or to multiclass for classes.",
            **({"task": survey.shapes.usual("number").task} if are_near else {}),
        )
    return found


def kind_of_answers(survey: Survey) -> str:
    """Whether the model answers with a "number" or a "class"."""
    options, truth, preds = survey.options, survey.truth, survey.columns("pred")
    for column in (truth, *(survey.rows[name] for name in preds)):
        if column.shape == "vector" or (column.shape == "text" and not options.task):
            _refuse_several_values(column)
    given, columns = survey.shapes.kind, [truth, *(survey.rows[name] for name in preds)]
    refuse_different_units(columns)
    if given:
        return given
    refuse_unread_amounts(columns)
    if options.classes or options.positive:
        return "class"
    if "class_scores" in survey.settled or survey.decoded_truth:
        return "class"
    said = survey.rows[(preds or survey.columns("score"))[0]]
    if truth.shape == "text" or said.shape in ("text", "vector"):
        return "class"
    odd_values.refuse_among_0_and_1(truth, said)
    if not preds:
        values = len(label_set(truth.probe))
        # ML.NET calls a predicted amount "Score".
        many = names.role(said.name) in ("score", None) and values > MANY_VALUES
        return "number" if many or (truth.shape == "fraction" and values > 2) else "class"
    if any(map(odd_values.holds_fractions, (truth, said))) or differ_in_having_a_unit(truth, said):
        return "number"
    odd_values.refuse_other_numbers(truth, said)
    if "score" in survey.settled and not outputs.in_doubt(survey):
        return "class"
    return _by_whole_numbers(survey, truth, said)
