"""The rules for a column that names several models, whose rows stand one below the other."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from reportgen.core.data.arrays import Array, sorted_distinct
from reportgen.errors import InputError, listed, quoted
from reportgen.read.columns import Column, Rows
from reportgen.read.names import has_word, is_one_of, matching
from reportgen.schema.answers.models import asks_for_best
from reportgen.schema.clues import hints, names, row_words
from reportgen.schema.clues.spelling import label_set
from reportgen.schema.engine.proposals import Strength
from reportgen.schema.engine.rules import ColumnRule, Group, Search, by_option, together
from reportgen.schema.engine.schema import Schema, Stack
from reportgen.schema.engine.survey import Survey
from reportgen.schema.forecasts import forecast
from reportgen.schema.groups.cutting import members
from reportgen.schema.rows import folds, ids, private, time
from reportgen.schema.rows.ids import MOST_MODELS, MOST_RECOGNISED

# So that a very wide table costs no time.
MOST_STACK_COLUMNS = 20
# In fewer rows, two groups may well hold each of two classes equally often.
FEWEST_UNORDERED_ROWS = 50
# Models that were tried on partly different cases still start or end with this many of the same.
END_ROWS = 30
# Ids that repeat in more than this share of the rows are no slip.
MANY_REPEATS = 0.25
_STACK_OR_GROUPS = "If it does, say so with `model_column`. To pool its rows, as groups of cases, name it with `by`."
_VERSION = re.compile(r"(?i)(?:.*[ _-])?v(?:ersion)?[ _]?\d[\d.]*")


def _all_alike(values: Array, groups: Sequence[Array], in_any_order: bool = False) -> bool:
    parts = (np.sort(values[rows]) if in_any_order else values[rows] for rows in groups)
    return all(np.array_equal(*pair) for pair in pairwise(parts))


def _is_it_a_stack(column: Column, why: str) -> InputError:
    problem = f"{column.origin.file}: {quoted(column.name)} may name stacked models, {why}."
    return InputError(problem, _STACK_OR_GROUPS, model_column=column.name)


def _key(survey: Survey) -> Sequence[str]:
    return ids.key(survey.free, survey.options.id)


def _candidates(survey: Survey, columns: Iterable[str]) -> list[Column]:
    found = [survey.rows[name] for name in columns if survey.whole and survey.rows[name].shape != "vector"]
    return [column for column in found if 1 < len(column.spellings.texts) <= len(column) / 2]


def _hashes(survey: Survey) -> tuple[Array, Array | None]:
    """Of the truths, and of the ids if any of them repeat."""
    truths, key = ids.quick_hashes([survey.truth]), _key(survey)
    cases = ids.hashes([survey.rows[name] for name in key]) if key else None
    return truths, cases if cases is not None and len(ids.repeated(cases)) else None


def _same_weight_of_each_truth(survey: Survey, truths: Array, groups: Sequence[Array]) -> bool:
    """As in confusion matrices of the same cases, which may each lack other cells."""
    if not survey.options.weight or not hints.holds_classes(survey.truth):
        return False
    kinds, codes = np.unique(truths, return_inverse=True)
    weights = np.nan_to_num(survey.rows[survey.options.weight].numbers())
    first, *others = (np.bincount(codes[rows], weights[rows], len(kinds)) for rows in groups)
    return all(np.allclose(first, totals) for totals in others)


def _called_models(survey: Survey) -> list[str]:
    """A car's model is no stack, so its groups must also hold the same cases."""
    for column in _candidates(survey, filter(names.is_model, survey.free)):
        groups, (truths, cases) = list(members(column).values()), _hashes(survey)
        first = truths[groups[0]]
        variety = len(sorted_distinct(first))
        if cases is not None and _all_alike(cases, groups, in_any_order=True):
            return [column.name]
        if variety > 1 and _all_alike(truths, groups, variety > 2 or len(first) >= FEWEST_UNORDERED_ROWS):
            return [column.name]
        if variety > 1 and _same_weight_of_each_truth(survey, truths, groups):
            return [column.name]
        if survey.options.model and matching(survey.options.model, column.spellings.texts):
            return [column.name]
        if column.name in survey.options.by:
            continue
        if survey.options.weight_kind == "count":
            raise _is_it_a_stack(column, "though their counts add up to different cases")
        alike_at_an_end = any(
            ids.is_irregular(first[end]) and _all_alike(truths, [rows[end] for rows in groups])
            for end in (slice(END_ROWS), slice(-END_ROWS, None))
        )
        many_repeats = cases is not None and len(ids.repeated(cases)) > MANY_REPEATS * len(cases)
        if alike_at_an_end or many_repeats:
            raise _is_it_a_stack(column, "though they were tried on partly different cases")
    return []


def _possible_marks(survey: Survey) -> list[str]:
    """Under any name. Folds, clusters and one patient's visits repeat cases by design, and are no models."""
    key = _key(survey)
    if survey.options.cluster or any(map(names.is_subject, key)):
        return []
    others = [name for name in survey.free if name not in (*key, *survey.options.by) and not names.is_model(name)]
    # One time is forecast from several cutoffs.
    of_time = f"{row_words.CUTOFFS} {row_words.HORIZONS} {row_words.STEPS}"
    others = [
        name for name in others if not (is_one_of(name, of_time) or time.is_of_issue(name) or private.is_private(name))
    ]
    few = [name for name in others if hints.distinct(survey.rows[name]) <= MOST_RECOGNISED]
    return [name for name in few if not has_word(name, row_words.REPEATS, row_words.LEADS)]


def _same_cases_in_each_group(survey: Survey) -> list[str]:
    for column in _candidates(survey, _possible_marks(survey)):
        if np.ptp(column.spellings.counts):
            continue
        groups, (truths, cases) = list(members(column).values()), _hashes(survey)
        first = truths[groups[0]]
        same_ids = cases is not None and len(sorted_distinct(first)) > 1 and _all_alike(cases + truths, groups, True)
        if same_ids or (ids.is_irregular(first) and _all_alike(truths, groups)):
            return [column.name]
    return []


def _tuning_candidates(survey: Survey) -> list[Group]:
    """A setting has few values, and each case is predicted under each of them."""
    settings = [name for name in folds.tuning_settings(survey.header) if name in survey.free]
    varying = [column for column in _candidates(survey, settings) if len(column.spellings.texts) <= MOST_RECOGNISED]
    cases = [survey.rows[name] for name in (*_key(survey), *survey.columns("fold"))]
    if not cases or "fold" not in survey.settled:
        return []
    repeats = ids.count_repeats(cases)
    # A column that a user has added to the table, such as a region, has one value for each case.
    return together(column.name for column in varying if ids.count_repeats([*cases, column]) < repeats)


def _may_be_a_setting(survey: Survey, name: str) -> InputError | None:
    """Numbers may be a model's settings, but also horizons or repeats."""
    if names.is_model(name) or survey.rows[name].shape == "text":
        return None
    return _is_it_a_stack(survey.rows[name], "as each of its values has the same truths")


def _marks_in_sample(survey: Survey) -> list[str]:
    """Those whose values stand equally often among all the rows, as if each model had a row for every case."""
    if not survey.may_be_stacked:
        return []
    marks = [*filter(names.is_model, survey.free), *_possible_marks(survey)]
    counted = {name: survey.frequencies.get(name, Counter[str]()) for name in marks if name not in survey.options.by}
    return [name for name, counts in counted.items() if len(counts) > 1 and len(set(counts.values())) == 1]


def _even_in_sample(survey: Survey) -> list[str]:
    """It is checked when the models' rows are brought together."""
    found = _marks_in_sample(survey)
    return list(filter(names.is_model, found))[:1] or (found if len(found) == 1 else [])


def _too_large_to_tell(survey: Survey, finalists: object) -> InputError | None:
    marks = [name for name in survey.free if names.is_model(name) or name == ".config"]
    for name in [] if survey.whole else [*marks, *_marks_in_sample(survey)]:
        if name not in survey.options.by and len(survey.rows[name].spellings.texts) > 1:
            problem = f"is too large to check whether {quoted(name)} marks stacked models, which must not be pooled."
            return InputError(f"{survey.file} {problem}", _STACK_OR_GROUPS, model_column=name)
    return None


def rows_of_models(rows: Rows, columns: Sequence[str], is_tuning: bool) -> dict[str, Array]:
    """In order of first appearance. Settings are named with their values, as in "mtry=2"."""
    if not is_tuning or list(columns) == [".config"]:
        return members(rows[columns[0]])
    _, firsts, codes = np.unique(ids.hashes([rows[name] for name in columns]), return_index=True, return_inverse=True)
    return {
        ", ".join(f"{name}={rows[name].cell(first)}" for name in columns): np.flatnonzero(codes == codes[first])
        for first in np.sort(firsts).tolist()
    }


def _with_stack(survey: Survey) -> Schema:
    schema, wanted, file = survey.schema, survey.options.model, survey.file
    if "model_column" not in survey.settled:
        if wanted and not asks_for_best(wanted) and len(schema.models) == 1:
            problem = f"{file} holds one model, so {quoted(wanted)} cannot be chosen."
            raise InputError(problem, "Leave out `model`, or add `model_column`.")
        return schema
    columns = survey.columns("model_column")
    count = len(sorted_distinct(ids.hashes([survey.rows[name] for name in columns])))
    if count > MOST_MODELS:
        problem = f"{file}: {listed(columns)} names {count:,} models, and the limit is {MOST_MODELS}."
        remedy = "Keep the rows of fewer models. If these are no models, correct `model_column`."
        raise InputError(problem, remedy)
    is_tuning = survey.settled["model_column"].reason == "tuning"
    models = list(rows_of_models(survey.rows, columns, is_tuning))
    reviewed = sorted(models, key=lambda name: names.is_baseline(name) or forecast.is_naive(name))
    if wanted is not None:
        named = matching(wanted, models) or [name for name in models if name == f"{columns[0]}={wanted}"]
        reviewed = named or (reviewed if asks_for_best(wanted) else [])
    if not reviewed:
        problem = f"{file} has no model {quoted(wanted)}. Its models are {listed(models, 20)}."
        raise InputError(problem, "Correct `model`.")
    return replace(schema, stack=Stack(columns, tuple(dict.fromkeys([reviewed[0], *models])), is_tuning))


def _names_models(column: Column) -> bool:
    """Such as "ridge" and "v2". One such name among a dozen may be a car's."""
    cells = column.spellings.texts[:MOST_RECOGNISED]
    named = [cell for cell in cells if names.mentions_an_algorithm(cell) or _VERSION.fullmatch(cell)]
    return has_word(column.name, "version") or len(named) >= len(cells) / 2


def _mingles(column: Column) -> bool:
    """Whether the value changes from row to row at least half as often as it would by chance."""
    codes, _, counts = column.spellings
    return bool(np.mean(codes[1:] != codes[:-1]) >= (1 - np.sum((counts / len(codes)) ** 2)) / 2)


def _is_an_input(survey: Survey, column: Column) -> bool:
    """Such as the model of a car, or a method of payment."""
    if _names_models(column):
        return False
    if any(has_word(name, row_words.MAKERS) for name in survey.header):
        return True
    may_be_one = has_word(column.name, row_words.MODELS_OR_INPUTS) or len(column.spellings.texts) > MOST_MODELS
    return may_be_one and _mingles(column)


def _refuse_pooling(survey: Survey) -> None:
    """Of models on different rows. Each fold has a model of its own by design."""
    marks = [survey.rows[name] for name in survey.columns("fold")]
    for column in _candidates(survey, filter(names.is_model, survey.free)):
        is_of_folds = marks and ids.count_repeats([*marks, column]) == ids.count_repeats(marks)
        is_one = len(label_set(column)) < 2
        if not (column.name in survey.options.by or is_one or is_of_folds or _is_an_input(survey, column)):
            raise _is_it_a_stack(column, "though their rows do not hold the same cases")


def _with_reviewed_rows(survey: Survey) -> Survey:
    """In a stack, an id is unique only among one model's rows."""
    if stack := survey.schema.stack:
        rows = rows_of_models(survey.rows, stack.columns, stack.is_tuning)[stack.models[0]]
        survey = replace(survey, reviewed_rows=survey.rows.take(rows))
    _refuse_pooling(survey.reviewed)
    return survey


MODEL_COLUMN = Search(
    "model_column",
    rules=(
        by_option("model_column"),
        ColumnRule("tuning", Strength.LAYOUT, _tuning_candidates),
        ColumnRule("name", Strength.NAME, _called_models),
        ColumnRule("same-cases", Strength.HINT, _same_cases_in_each_group),
        ColumnRule("same-cases", Strength.HINT, _even_in_sample),
    ),
    doubts=(_may_be_a_setting,),
    question=_too_large_to_tell,
    candidates=lambda head, free, options: [
        *filter(names.is_model, free),
        *folds.tuning_settings(list(head))[:MOST_STACK_COLUMNS],
    ],
    record=_with_stack,
    narrow=_with_reviewed_rows,
)
