"""What is asked when the rules leave no candidate, or several. Each question names the option that answers it.

An example is given only where the values bear it out, since people run it as it is printed.
"""

import math
from collections.abc import Iterable, Sequence
from itertools import product

from reportgen.errors import InputError, listed, quoted
from reportgen.read.columns import Column, Rows
from reportgen.read.names import has_word, is_one_of, seen
from reportgen.read.numbers import is_number
from reportgen.schema.clues import conventions as known
from reportgen.schema.clues import hints, names, row_words
from reportgen.schema.clues.spelling import is_positive, label_set

# Pairs are tried among no more columns than this, as their number grows with its square.
MOST_PAIRED = 50
# A column that follows another less closely than this is more likely one of the model's inputs.
PLAUSIBLE = 0.15
# Beside more columns than this, a table holds a model's inputs too.
FEW_OTHERS = 3
# In fewer rows, a sound score may part the true classes without a mistake.
FEWEST_DECIDED = 20
_NO_TRUTH = "If each case has only a result, such as pass or fail or a judge's score, name it with `outcome`."
_WHAT = {"truth": "the truth", "pred": "the prediction", "score": "the score"}


class WhichColumn(InputError):
    """It is not plain which column is the truth, the prediction or the score."""


class NoTruth(WhichColumn):
    """No column seems to be the truth. It may be in another file."""


class WhichPositive(InputError):
    """The classes do not show, or do not include, the positive one."""


def worth_suggesting(header: Iterable[str]) -> list[str]:
    """The columns that an example may name as the truth or the prediction."""
    unlikely = (known.BOUNDS, row_words.REPEATS, known.ABOUT, known.DERIVED, known.PAST)
    return [
        name for name in header if not names.is_bookkeeping(name) and not has_word(names.as_listed(name), *unlikely)
    ]


def is_a_result(head: Rows, column: str, score: str) -> bool:
    """Beside a plain "score", which may be a judge's: a category, a grade of relevance, or whether a case passed."""
    is_plain = names.role(score) == "score" and head[score].shape != "vector"
    if not is_plain or hints.distinct(head[column]) > hints.FEW_CLASSES:
        return False
    is_yes_or_no = any(map(is_positive, label_set(head[column].probe))) and hints.has_two_classes(head[column])
    is_ranking = any(has_word(name, known.QUERIES) and hints.distinct(head[name]) <= head.count / 2 for name in head)
    return is_ranking or has_word(column, known.RESULTS) or not is_yes_or_no


def _is_called_an_output(name: str) -> bool:
    return bool(names.outputs([name]) or names.model_columns([name]) or names.possible_preds([name]))


def _unnamed_fit(head: Rows, truth: Column, said: Column, others: int) -> float:
    """Where a name says nothing, the values must show more than that one column goes with the other."""
    is_called_so = _is_called_an_output(said.name)
    if (head.count >= FEWEST_DECIDED and hints.gives(said, truth)) or is_a_result(head, truth.name, said.name):
        return 0.0
    if not hints.holds_classes(truth) or hints.distinct(truth) > hints.FEW_CLASSES:
        return hints.follows(truth, said)
    # Some of a model's inputs follow its answers, and some the truth. Tools save the truth beside the answers.
    header = list(head)
    after = header[header.index(truth.name) + 1 :][:1]
    is_beside = after == [said.name] or (is_called_so and any(map(_is_called_an_output, after)))
    if others > FEW_OTHERS and not is_beside:
        return 0.0
    if is_called_so:
        return hints.follows(truth, said)
    if hints.is_chance_of(truth, said):
        return hints.skill_as_chance(truth, said)
    return hints.follows(truth, said) if said.shape == "text" or (said.shape == "whole" and not others) else 0.0


def _closest(head: Rows, truths: Sequence[str], outputs: Sequence[str]) -> dict[str, str]:
    """As options, the truth and the output that follows it best. Empty if none does so plausibly."""
    named = names.truth_names(truths, outputs)
    spare = {name for name in worth_suggesting(head) if not _is_called_an_output(name)}

    def fit(truth: str, said: str) -> float:
        if truth in named and _is_called_an_output(said):
            return hints.follows(head[truth], head[said])
        return _unnamed_fit(head, head[truth], head[said], len(spare - {truth, said}))

    pairs = product(truths[-MOST_PAIRED:], outputs[-MOST_PAIRED:])
    fits = {(truth, said): fit(truth, said) for truth, said in pairs if truth != said}
    # The best of many pairs fits about this well by chance: the largest of k chi-squares is near 2 ln k.
    by_chance = 2 * math.log(max(len(fits), 1)) / max(head.count, 1)
    plausible = [pair for pair in fits if fits[pair] >= min(PLAUSIBLE + by_chance, 1)]
    if not plausible:
        return {}
    truth, said = max(plausible, key=fits.__getitem__)
    return {"truth": truth, "score" if hints.is_chance_of(head[truth], head[said]) else "pred": said}


def _truth_and_score(head: Rows) -> dict[str, str]:
    """Of two columns that are alike, nothing says which is the truth. Of two classes and a chance, it is plain."""
    rest = worth_suggesting(head)
    chances = [name for name in rest if head[name].shape == "fraction" and hints.is_chance(head[name])]
    return _closest(head, [name for name in rest if hints.has_two_classes(head[name])], chances)


def which(option: str, found: Sequence[str], head: Rows, example: Sequence[str]) -> WhichColumn:
    problem = f"{head.file}: {_WHAT[option]} could be any of {listed(found, 10)}. {seen(list(head))}"
    remedy = f"Choose with `{option}`."
    if option != "truth":
        remedy += " Give it more than once to compare rival models."
    return WhichColumn(problem, remedy, **({option: example[0]} if example else {}))


def which_output(option: str, found: Sequence[str], truth: str, head: Rows) -> WhichColumn:
    plausible = [name for name in found if truth not in head or _closest(head, [truth], [name])]
    return which(option, found, head, [name for name in plausible if not names.is_training(name)])


def several_targets(found: Sequence[str], pred_of_first: str, head: Rows) -> WhichColumn:
    remedy = "Several targets are paired by their names. Or give `truth` and `pred` once for each, in the same order."
    return WhichColumn(which("truth", found, head, []).problem, remedy, truth=found[0], pred=pred_of_first)


def which_truth(found: Sequence[str], outputs: Sequence[str], head: Rows) -> WhichColumn:
    found = sorted(found, key=names.is_training)
    partners = [name for name in outputs if names.same_subject(name, found[:1])]
    partners = [name for name in partners if head[name].shape == "text" or head[found[0]].shape != "text"]
    if len(set(map(names.stem, outputs))) > 1 and partners:
        return several_targets(found, partners[0], head)
    said = [name for name in found if is_one_of(name, known.ANSWERS) and not outputs]
    if len(found) == 2 and names.possible_preds(found) and not (outputs or said):
        return which_way_round(found[0], found[1], head.file)
    closest = _closest(head, [name for name in found if name not in said], outputs or said)
    return which("truth", found, head, [closest["truth"]] if closest else [])


def which_way_round(one: str, other: str, file: str) -> WhichColumn:
    """Values cannot show it, so there is no example."""
    problem = f"{file}: of {quoted(one)} and {quoted(other)}, nothing says which is the truth and which the prediction."
    return WhichColumn(problem, "Name them with `truth` and `pred`.")


def _lacks_header(head: Rows) -> bool:
    """Whether most names are numbers, or are found again among the cells below them."""
    cells = {name: name for name in head} | names.repeated(head)
    values = [name for name, cell in cells.items() if is_number(cell) or cell in head[name].probe.spellings.texts]
    return len(values) > len(head) / 2


def no_truth(head: Rows, outputs: Sequence[str], no_header: bool, unlikely: Sequence[str] = ()) -> InputError:
    header = list(head)
    if not no_header and _lacks_header(head):
        numbered = {option: str(header.index(name) + 1) for option, name in _truth_and_score(head).items()}
        return WhichColumn(
            f"{head.file} seems to have no header: its first row is {listed(header)}.",
            "Set `no_header`, and give `truth` and `pred` or `score` their columns' numbers.",
            **({"no_header": True, **numbered} if numbered else {}),
        )
    problem = f"{head.file}: no column is plainly the truth. {seen(header)}"
    rest = [name for name in header if name not in outputs and not names.is_bookkeeping(name)]
    needs = "" if any(names.role(name) not in ("score", None) for name in outputs) else f" {_NO_TRUTH}"
    if not rest:
        return NoTruth(problem, f"If the truth is in another file, name that with `truth_file`.{needs}")
    if not outputs:
        remedy = "Name it with `truth` and the predictions with `pred` or `score`"
        return NoTruth(problem, f"{remedy}, or name another file with `truth_file`.{needs}", **_truth_and_score(head))
    rest = [name for name in worth_suggesting(rest) if name not in unlikely]
    closest = _closest(head, rest, outputs)
    if closest and head[closest["truth"]].shape == "fraction" and hints.is_chance(head[closest["truth"]]):
        # Chances follow a further model's more closely than they do the yes or no that they are about.
        flags = [name for name in rest if hints.has_two_classes(head[name])]
        has_marks = any(hints.holds_marks(head[name]) for name in flags)
        closest = _closest(head, flags, outputs) or ({} if has_marks else closest)
    elif closest and head[closest["truth"]].shape == "fraction":
        # Of several amounts that are all close, the closest is most likely another model's.
        closest = {} if _closest(head, [name for name in rest if name != closest["truth"]], outputs) else closest
    example = {"truth": closest["truth"]} if closest else {}
    return NoTruth(problem, f"Name it with `truth`, or name another file with `truth_file`.{needs}", **example)


def empty_output(columns: Sequence[str], file: str) -> InputError:
    problem = f"{file}: every cell of {listed(columns)} is empty or missing."
    return InputError(problem, "Save the model's output there, or name another column with `pred` or `score`.")


def no_output(truth: str, head: Rows) -> WhichColumn:
    header = list(head)
    problem = (
        f"{head.file}: {quoted(truth)} seems to be the truth, but no column is plainly a prediction. {seen(header)}"
    )
    quantiles = list(filter(names.is_quantile, header))
    if len(quantiles) > 1:
        remedy = "Quantiles need a point forecast, such as the median. Name its column with `pred`."
        medians = [("pred", name) for name in quantiles if names.is_median(name)]
        return WhichColumn(problem, remedy, **dict(medians[:1]))
    rest = worth_suggesting(name for name in header if name != truth and name not in quantiles)
    # PyCaret 2 adds its prediction last, as "Label".
    example = _closest(head, rest, [truth]) if header[-1] == truth == "Label" else {}
    if example:
        problem = f"{head.file}: {quoted(truth)} could be the truth or the prediction. {seen(header)}"
        return WhichColumn(problem, "Name them with `truth` and `pred`.", **example)
    example = _closest(head, [truth] if truth in head else [], [name for name in rest if not names.is_baseline(name)])
    example.pop("truth", None)
    remedy = "Name it with `pred`, or name scores with `score`. If the file has none, add the model's output to it."
    return WhichColumn(problem, remedy, **example)
