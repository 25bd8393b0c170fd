"""The rules for the truth: by its name, and failing that by what it holds."""

from collections.abc import Sequence
from itertools import product

import numpy as np

from reportgen.errors import InputError, quoted
from reportgen.read.columns import Column
from reportgen.read.names import has_word, is_one_of, words
from reportgen.schema.clues import conventions as known
from reportgen.schema.clues import hints, names, row_words
from reportgen.schema.clues.names import TruthName
from reportgen.schema.clues.spelling import is_positive, label_set
from reportgen.schema.engine import questions
from reportgen.schema.engine.proposals import Proposal, Strength, best
from reportgen.schema.engine.rules import ColumnRule, Group, Search, by_layout, by_option, together
from reportgen.schema.engine.shortlist import MOST_OUTPUTS, possible_amounts
from reportgen.schema.engine.survey import Survey

# In fewer rows, a truth may run 1, 2, 3 by chance.
FEWEST_COUNTED_ROWS = 30
# Fewer rows cannot show which column the predictions follow.
FEWEST_FOLLOWED_ROWS = 20
# A column of which the predictions explain this share is no mere input of the model.
FOLLOWED = 0.3
# So that a very wide table costs no time.
MOST_FOLLOWED_COLUMNS = 300
# Whole numbers with no more values than this are most likely classes, between which there are no distances.
FEW_VALUES = 10


def _outputs(survey: Survey) -> list[Column]:
    given = (*survey.options.pred, *survey.options.score)
    named = [name for name in survey.free if survey.called(name) in ("pred", *names.SCORE_ROLES)]
    return [survey.rows[name] for name in given or named]


def _answers(survey: Survey) -> list[Column]:
    """The outputs that are not called a score."""
    return [output for output in _outputs(survey) if survey.called(output.name) in ("pred", None)]


def _ranks(survey: Survey) -> dict[str, TruthName]:
    free = [name for name in survey.free if name not in survey.date_columns]
    ranks = names.truth_names(free, [output.name for output in _outputs(survey)])
    ranks |= {name: TruthName.PAIRED for name in free if survey.called(name) == "truth" and names.is_score(name)}
    if survey.rows.count < FEWEST_COUNTED_ROWS:
        return ranks
    # SAS calls its row numbers "Obs".
    return {name: rank for name, rank in ranks.items() if not hints.counts_rows(survey.rows[name])} or ranks


def _others(survey: Survey, chosen: Sequence[str] = ()) -> list[Column]:
    """The columns that could be the truth for all that their names say."""
    taken = {*chosen, *(output.name for output in _outputs(survey))}
    subjects = set(map(names.stem, taken))
    return [
        survey.rows[name]
        for name in survey.free
        if name not in taken and not names.is_bookkeeping(name) and survey.called(name) != "pred"
        if not has_word(names.as_listed(name), known.DERIVED) or names.stem(name) in subjects
    ]


def _fits(column: Column, outputs: Sequence[Column]) -> bool:
    """Whether a column holds the kind of thing that the model predicts."""
    if column.shape in ("empty", "vector"):
        return False
    outputs = [output for output in outputs if names.same_subject(column.name, [output.name])] or outputs
    texts = [output for output in outputs if output.shape == "text"]
    if texts:
        return any(label_set(output.probe) & label_set(column.probe) for output in texts)
    if column.shape == "fraction":
        return not any(hints.holds_classes(output) and len(label_set(output.probe)) <= 2 for output in outputs)
    return column.shape == "whole" or not any(output.shape == "whole" for output in outputs)


def _says_what_is_predicted(survey: Survey, name: str) -> bool:
    """Such as a forecast hub's "target", which holds words beside predicted amounts."""
    of_amounts = survey.shapes.kind == "number" or not _is_of_the_answers_kind(survey, name)
    is_one_thing = hints.distinct(survey.rows[name]) == 1 and not _outputs(survey)
    return is_one_of(name, "target") and survey.rows[name].shape == "text" and (of_amounts or is_one_thing)


def _named(survey: Survey) -> list[str]:
    """A plain name counts even where the values do not fit, so that the error is about those values."""
    ranks, outputs = _ranks(survey), _outputs(survey)
    fitting = [name for name in ranks if _fits(survey.rows[name], outputs)]
    plain = [name for name in ranks if ranks[name] >= TruthName.PLAIN]
    return best([name for name in plain if name in fitting] or plain or fitting, ranks.__getitem__)


def _one_hot(survey: Survey) -> list[Group]:
    """Equally well named columns that mark one class in each row."""
    columns = _best_named(survey)
    if len(columns) < 2 or any(survey.rows[name].shape != "whole" for name in columns):
        return []
    values = np.column_stack([survey.rows[name].parsed.values for name in columns])
    return together(columns) if hints.is_one_hot(values) else []


def _label_columns(survey: Survey) -> list[Group]:
    """Not beside a better truth: a model's inputs may be named for its classes too."""
    usable, ranks = [*survey.free, *survey.options.pred, *survey.options.score], _ranks(survey)
    columns = max((shape.truth_columns(survey.rows, usable) for shape in survey.shapes.open), key=len)
    others = [rank for name, rank in ranks.items() if name not in columns]
    own = max((ranks.get(name, TruthName.PAIRED) for name in columns), default=TruthName.NONE)
    is_outranked = any(rank > own or (rank >= TruthName.POSSIBLE and own == TruthName.PAIRED) for rank in others)
    return [] if is_outranked or not set(columns) <= set(survey.free) else together(columns)


def _best_named(survey: Survey) -> list[str]:
    ranks = _ranks(survey)
    return best(ranks, ranks.__getitem__)


def _is_the_correct_one(name: str) -> bool:
    return words(name)[:1] == ("correct",) and not names.role(" ".join(words(name)[1:]))


def _holds_the_predicted_classes(survey: Survey, chosen: Sequence[str] = ()) -> list[str]:
    said = list(filter(hints.holds_classes, _answers(survey)))
    if not said:
        return []
    others = _others(survey, chosen)
    # In "correct_answer" the word marks no hit or miss, if the column holds the answers themselves.
    says_no_more_than_yes = any(map(is_positive, label_set(said[0].probe)))
    if said[0].shape == "text" and not says_no_more_than_yes:
        others += [survey.rows[name] for name in survey.free if name not in chosen and _is_the_correct_one(name)]
    found = list(dict.fromkeys(hints.same_classes(said[0], others)))
    if found or not hints.is_polarity(said[0]):
        return found
    return [other.name for other in others if other.shape == "whole" and label_set(other.probe) == {"0", "1"}]


def _names_the_scores(survey: Survey) -> list[str]:
    """Such as "species", beside "scores.setosa" and "scores.virginica"."""
    outputs = [output.name for output in _outputs(survey)]
    return [other.name for other in _others(survey) if hints.named_in(other, outputs)]


def _only_other_number(survey: Survey, chosen: Sequence[str] = ()) -> list[str]:
    """If the predictions lie within its range."""
    said = _answers(survey)
    scores = [output for output in _outputs(survey) if survey.called(output.name) in names.SCORE_ROLES]
    numeric = possible_amounts([*_others(survey, chosen), *scores])
    if not (said and len(numeric) == 1 and all(map(hints.holds_numbers, said))):
        return []
    # Beside predicted amounts, "exam_score" is no model's score.
    if scores and (names.plain_role(scores[0].name) or said[0].shape != "fraction" or hints.is_chance(said[0])):
        return []
    return [numeric[0].name] if hints.lies_within(said[0], numeric[0]) else []


def _behind_the_errors(survey: Survey) -> list[str]:
    said = [answer.name for answer in _answers(survey) if answer.name in survey.head][:MOST_OUTPUTS]
    found = {name for answer in said for name in hints.behind_errors(survey.head, answer)}
    return [name for name in survey.free if name in found and survey.called(name) != "pred"]


def _only_other_column(survey: Survey) -> list[str]:
    """If it holds about as many classes as there are scores."""
    outputs, others = {output.name for output in _outputs(survey)}, _others(survey)
    unused = [name for name in survey.header if name not in outputs and not names.is_bookkeeping(name)]
    if not outputs or len(others) != 1 or unused != [others[0].name] or not hints.holds_classes(others[0]):
        return []
    if len(outputs) == 1 and questions.is_a_result(survey.rows, unused[0], *outputs):
        return []
    # One more spelling may be the blank.
    return unused if hints.distinct(others[0]) <= max(len(outputs), 2) + 1 else []


def _is_not_of_other_classes(survey: Survey, name: str) -> bool:
    """Tells "label" from "class", which may each be an input. Between surer names the values decide nothing."""
    return not (is_one_of(name, known.POSSIBLE_TRUTH) and hints.has_other_classes(survey.rows[name], _outputs(survey)))


def _is_of_the_answers_kind(survey: Survey, name: str) -> bool:
    """A model that answers with amounts does not predict words."""
    amounts = [answer for answer in _answers(survey) if answer.shape == "fraction" and not hints.is_chance(answer)]
    has_its_own = names.same_subject(name, (output.name for output in _outputs(survey)))
    return not amounts or has_its_own or hints.holds_numbers(survey.rows[name])


def _is_named_in_an_output(survey: Survey, name: str) -> bool:
    """As "Machine failure" is in "predicted_failure". But "llm_raw" may be a copy of "llm_pred"."""
    outputs = _outputs(survey)
    subjects = {names.stem(output.name) for output in outputs} - {""}
    is_a_copy = any(hints.gives(output, survey.rows[name]) for output in _answers(survey))
    return len(subjects) == 1 and subjects <= set(words(name)) and not is_a_copy


def _either(survey: Survey, truth: str, candidates: Sequence[str]) -> InputError | None:
    """Asks, unless the other candidates only repeat the truth."""
    values = survey.rows[truth].values
    found = [name for name in candidates if name == truth or not survey.rows[name].values.equals(values)]
    outputs = [output.name for output in _outputs(survey)]
    return questions.which_truth(found, outputs, survey.head) if len(found) > 1 else None


def _label_may_be_the_prediction(survey: Survey, truth: str) -> InputError | None:
    """With no prediction in sight, another column with the classes of `label` may be the truth."""
    outputs = _outputs(survey)
    if not is_one_of(truth, "label") or survey.options.pred or any(survey.called(o.name) == "pred" for o in outputs):
        return None
    label = survey.rows[truth]
    twins = hints.same_classes(label, _others(survey, [truth]))
    return _either(survey, truth, [*twins, truth]) if twins and hints.could_follow_from(label, outputs) else None


def _another_holds_the_predicted_classes(survey: Survey, truth: str) -> InputError | None:
    """Such as "Survived", beside the "Class" in which a passenger travelled."""
    rank = _ranks(survey).get(truth)
    if not rank or rank > TruthName.POSSIBLE or not hints.has_other_classes(survey.rows[truth], _outputs(survey)):
        return None
    others = _holds_the_predicted_classes(survey, [truth]) or _only_other_number(survey, [truth])
    return _either(survey, truth, [truth, *others])


def _predictions_follow_another(survey: Survey, truth: str) -> InputError | None:
    """Such as "sales", beside the "target" that was set for them."""
    if names.plain_role(truth) and has_word(truth, known.SURE_TRUTH_WORDS):
        return None
    candidates = [output.name for output in _answers(survey)]
    candidates = candidates or [name for name in names.possible_preds(survey.free) if name != truth]
    # ML.NET calls a predicted amount "Score".
    candidates = candidates or [output.name for output in _outputs(survey) if names.role(output.name) == "score"]
    if not candidates or names.same_subject(truth, candidates):
        return None
    head, said = survey.head, max(candidates, key=lambda name: names.plain_role(name) is not None)
    amounts = head[truth].shape == "fraction" or hints.distinct(head[truth]) > FEW_VALUES
    if not amounts or head.count < FEWEST_FOLLOWED_ROWS or survey.shapes.kind == "class":
        return None
    predicted = head[said].parsed.values
    if not hints.explained(head[truth].parsed.values, predicted) < 0:
        return None
    free, flags = set(survey.free) - {truth, said}, []
    for name in questions.worth_suggesting(survey.header[:MOST_FOLLOWED_COLUMNS]):
        if (name in survey.rows and name not in free) or survey.called(name) == "pred":
            continue
        if hints.explained(head[name].parsed.values, predicted) > FOLLOWED:
            problem = f"{quoted(truth)} sounds like the truth, but {quoted(said)} is closer to {quoted(name)}."
            return questions.WhichColumn(f"{survey.file}: {problem}", "Choose with `truth`.", truth=name)
        if head[name].shape == "whole" and hints.is_chance_of(head[name], head[said]):
            flags.append(name)
    # Predictions between 0 and 1 that miss the amounts may be the chances of a yes or a no.
    return questions.which_truth([truth, *flags], [said], head) if flags else None


def _predictions_follow_a_recoding(survey: Survey, truth: str) -> InputError | None:
    """Such as Spark's numbering of the classes by how common they are, under a name that no layout knows."""
    head, said = survey.head, [output.name for output in _answers(survey) if hints.holds_classes(output)]
    answers_in_numbers = any(head[name].shape == "whole" for name in said)
    if not answers_in_numbers or truth not in head or has_word(truth, known.SURE_TRUTH_WORDS):
        return None

    def closeness(column: Column) -> float:
        return max(hints.follows(column, head[name]) for name in said)

    others = [head[name] for name in survey.header[:MOST_FOLLOWED_COLUMNS] if name not in said]
    recoded = [other for other in others if hints.is_recoding(other, head[truth])]
    closer = [other.name for other in recoded if closeness(other) > closeness(head[truth])]
    return questions.which_truth([truth, *closer], said, head) if closer else None


def _a_plain_prediction_is_of_another(survey: Survey, truth: str) -> InputError | None:
    """Such as "label" and "pred_label", beside "risk" and "pred_risk"."""
    ranks, head = _ranks(survey), survey.head
    if ranks.get(truth) != TruthName.PAIRED or survey.options.pred or survey.options.score:
        return None
    plain = [output for output in _answers(survey) if names.plain_role(output.name)]
    for said, other in product(plain, ranks):
        is_its_pair = ranks[other] >= TruthName.POSSIBLE and _fits(survey.rows[other], [said])
        if is_its_pair and hints.follows(head[other], head[said.name]) > hints.follows(head[truth], head[said.name]):
            return questions.several_targets([other, truth], said.name, head)
    return None


def _holds_words(column: Column) -> bool:
    """Words for classes say more than 0 and 1 or an amount, which many an input has too."""
    return column.shape == "text" and not hints.holds_marks(column)


def is_a_guess(survey: Survey, truth: str) -> bool:
    """Whether nothing speaks for it but values that an input could have as well."""
    is_by_values = survey.settled["truth"].reason in ("same-classes", "only-number", "only-column")
    return is_by_values and truth in survey.head and not _holds_words(survey.head[truth])


def _sounds_like_an_input(column: Column, outputs: Sequence[Column], rank: TruthName) -> bool:
    """Such as "last_price", or "area" beside "predicted_price"."""
    if has_word(names.as_listed(column.name), known.INPUTS):
        return True
    if _holds_words(column):
        return False
    if hints.holds_marks(column) and has_word(column.name, row_words.PERSONAL_TRAITS, "male female"):
        return True
    known_words = [column.name, *(label_set(column.probe) if hints.holds_classes(column) else ())]
    return not rank and bool(outputs) and all(names.is_of_another_subject(each.name, known_words) for each in outputs)


def _behaves_like_an_input(column: Column, outputs: Sequence[Column]) -> bool:
    """The predictions do not follow it, or were worked out from nothing else."""
    if _holds_words(column) or any(output.shape == "vector" or hints.is_polarity(output) for output in outputs):
        return False
    followers = [output for output in outputs if hints.follows(column, output) >= questions.PLAUSIBLE]
    return all(not hints.holds_classes(column) and hints.ranks_alike(column, output) for output in followers)


def _stands_among_inputs(survey: Survey, truth: str, outputs: Sequence[Column]) -> bool:
    """One column alone is seldom all that is saved of a model's inputs. A tool saves them beside its truth."""
    known_roles = {truth, *(output.name for output in outputs), *survey.date_columns}
    others = [name for name in questions.worth_suggesting(survey.header) if name not in known_roles]
    return not survey.layout.tool and any(survey.called(name) is None for name in others)


def _may_be_an_input(survey: Survey, truth: str) -> InputError | None:
    """A file of new predictions has no truth, and one of its inputs may have the right kind of values."""
    column, outputs, rank = survey.rows[truth], _outputs(survey), _ranks(survey).get(truth, TruthName.NONE)
    if rank > TruthName.HINTED or truth in _behind_the_errors(survey):
        return None
    said, is_testable = [output.name for output in outputs], len(column) >= FEWEST_FOLLOWED_ROWS
    if _sounds_like_an_input(column, outputs, rank) or (is_testable and _behaves_like_an_input(column, outputs)):
        return questions.no_truth(survey.head, said, survey.options.no_header, [truth])
    is_named = rank or _holds_words(column) or _is_named_in_an_output(survey, truth)
    if not is_named and _stands_among_inputs(survey, truth, outputs):
        return questions.no_truth(survey.head, said, survey.options.no_header)
    return None


def _question(survey: Survey, finalists: Sequence[Proposal]) -> InputError:
    outputs = [output.name for output in _outputs(survey)]
    if not finalists:
        return questions.no_truth(survey.head, outputs, survey.options.no_header)
    return questions.which_truth([found.columns[0] for found in finalists], outputs, survey.head)


TRUTH = Search(
    "truth",
    rules=(
        by_option("truth"),
        by_layout("truth"),
        ColumnRule("one-hot", Strength.NAME, _one_hot),
        ColumnRule("labels", Strength.NAME, _label_columns),
        ColumnRule("name", Strength.NAME, _named),
        ColumnRule("errors", Strength.HINT, _behind_the_errors),
        ColumnRule("same-classes", Strength.HINT, _holds_the_predicted_classes),
        ColumnRule("named-classes", Strength.HINT, _names_the_scores),
        ColumnRule("only-number", Strength.HINT, _only_other_number),
        ColumnRule("loose-name", Strength.HINT, _best_named),
        ColumnRule("only-column", Strength.HINT, _only_other_column),
    ),
    vetoes=(_says_what_is_predicted,),
    tie_breaks=(
        _is_of_the_answers_kind,
        _is_not_of_other_classes,
        _is_named_in_an_output,
        lambda survey, name: not names.is_class_number(name),
    ),
    doubts=(
        _label_may_be_the_prediction,
        _another_holds_the_predicted_classes,
        _predictions_follow_another,
        _predictions_follow_a_recoding,
        _a_plain_prediction_is_of_another,
        _may_be_an_input,
    ),
    question=_question,
)
