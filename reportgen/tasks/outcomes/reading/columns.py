"""Which columns hold the results, and whether the table is one of outcomes at all."""

import re
from collections.abc import Iterable, Sequence

import numpy as np

from reportgen.core.data.frozen import frozen
from reportgen.errors import InputError, listed
from reportgen.options import Options
from reportgen.read.columns import Column, Rows
from reportgen.read.items import Items
from reportgen.read.names import has_word, is_one_of, seen
from reportgen.schema.answers.task import DENSE, MANY_VALUES, STRANGELY_EXACT
from reportgen.schema.clues import hints, names
from reportgen.schema.engine.given import free_columns
from reportgen.schema.engine.questions import WhichColumn
from reportgen.schema.engine.shortlist import MOST_OUTPUTS
from reportgen.tasks.outcomes.reading import cells, preferences, terms

# A truth with a larger share of different values than this is a free answer, and no class.
MOSTLY_DIFFERENT = 0.5
# In fewer rows, classes may all differ too.
FEWEST_TO_TELL = 20
_MODE = re.compile(r"\(mode=\w+\)$")


@frozen
class Sources:
    """The columns from which the results come."""

    results: tuple[str, ...]
    truth: str | None = None
    """If the results are answers that must equal it."""
    are_rivals: bool = False
    """Whether each column is another model's, and not another outcome of one."""

    def tries(self, rows: Rows, name: str, abstain: Sequence[str]) -> Items:
        return cells.matches(rows[self.truth], rows[name], abstain) if self.truth else cells.marks(rows[name], abstain)


def called(columns: Iterable[str], *lists: str) -> list[str]:
    """By a whole name, or by its last part, as in "doc.question"."""
    return [name for name in columns if is_one_of(_MODE.sub("", name).rpartition(".")[2], " ".join(lists))]


def _holds_results(column: Column) -> bool:
    return cells.is_worded(column) or cells.tries_in(column).cells.shape in ("whole", "fraction", "empty")


def _holds_text(head: Rows, *lists: str) -> bool:
    return any(head[name].shape == "text" for name in called(head, *lists))


def _judged_loosely(head: Rows, free: Sequence[str]) -> bool:
    """Whether a "score" is a judge's. Beside a column of yes and no it is a model's, and that may be its truth."""
    if not (
        _holds_text(head, terms.QUESTIONS, terms.RESPONSES) or (called(head, terms.TASK_IDS) and called(free, "reward"))
    ):
        return False
    others = [head[name] for name in free[: hints.MOST_INPUTS] if not called([name], terms.LOOSE_SCORES, terms.TRIES)]
    truths = names.truth_names([column.name for column in others], [])
    may_be_truth = (
        (each.shape == "whole" and hints.distinct(each) <= 2) or (each.name in truths and not _is_written_freely(each))
        for each in others
    )
    return not any(may_be_truth)


def _named_results(head: Rows, free: Sequence[str], is_sure: bool) -> list[str]:
    """Passes first. A loosely named column counts only where there is no other."""
    for lists in ((terms.PASSES, terms.SCORES), (terms.LOOSE_SCORES,)):
        found = [name for each in lists for name in called(free, each) if _holds_results(head[name])]
        # The judge may have failed on every one of the first cases, but then they say nothing of the table.
        if any(head[name].shape != "empty" for name in found):
            return found if is_sure or terms.PASSES in lists or _judged_loosely(head, free) else []
    return []


def _answers(free: Sequence[str], options: Options) -> Sources | None:
    """A truth, and answers to set beside it."""
    plain = [name for name in free if names.role(name) == "pred"]
    said = list(options.pred) or plain or called(free, terms.RESPONSES)
    if len(said) > 1 and not options.pred and not plain:
        # Beside "response", "answer" is what was expected. Beside "final_answer", "response" is the way there.
        said = [name for name in said if not is_one_of(name, "answer")]
        said = [name for name in said if has_word(name, "answer")] or said
    rest = [name for name in free if name not in said]
    truths = list(options.truth) or called(rest, terms.EXPECTED) or called(rest, "answer")
    truths = truths or list(names.truth_names(rest, said))
    return Sources(tuple(said), truths[0], are_rivals=True) if said and len(truths) == 1 else None


def _is_written_freely(column: Column) -> bool:
    return column.shape == "text" and hints.distinct(column) > MOSTLY_DIFFERENT * len(column)


def _are_free_answers(head: Rows, found: Sources) -> bool:
    """And not classes, nor estimates of an amount, which are seldom exact."""
    truth = head[found.truth or ""]
    if len(truth) < FEWEST_TO_TELL:
        return False
    if truth.shape != "whole":
        return _is_written_freely(truth)
    exact = np.mean(found.tries(head, found.results[0], ()).cells.numbers() == 1)
    return bool(hints.distinct(truth) > MANY_VALUES and exact >= STRANGELY_EXACT and not _are_numbered(truth))


def _are_numbered(truth: Column) -> bool:
    """As classes and grades are, with few gaps."""
    return bool(hints.distinct(truth) >= DENSE * (np.nanmax(truth.parsed.values) - np.nanmin(truth.parsed.values)))


def _decides(score: Column, result: Column) -> bool:
    """Whether a cut through the scores gives the passes, as when a judge's score has a pass mark."""
    if not hints.holds_numbers(score) or result.shape == "vector":
        return False
    passed, values = cells.marks(result).cells.numbers(), score.parsed.values
    above, below = (values[(passed == mark) & ~np.isnan(values)] for mark in (1, 0))
    return bool(above.min(initial=np.inf) > below.max(initial=-np.inf))


def _predicts(head: Rows, name: str, result: str) -> bool:
    """Whether a column that is named like a model's output could be a prediction of the result."""
    if names.role(name) in (None, "pred"):
        return cells.is_worded(head[name]) or (hints.holds_numbers(head[name]) and not called([result], terms.CHECKED))
    is_judges = is_one_of(name, "score") and (_holds_text(head, terms.QUESTIONS) or _decides(head[name], head[result]))
    return not (is_judges or called([result], terms.CHECKED))


def _unasked(head: Rows, options: Options) -> Sources | None:
    """A table with a truth and predictions of classes or amounts is another task's, whatever else it holds."""
    free = free_columns(options, head)
    results = _named_results(head, free, is_sure=bool(options.target_column))
    if not (results or _holds_text(head, terms.QUESTIONS)):
        return None
    rest = [name for name in free if name not in results]
    said = [*names.outputs(rest), *names.model_columns(rest)]
    answers, is_asked = _answers(rest, options), _holds_text(head, terms.QUESTIONS)
    if answers and _are_free_answers(head, answers):
        checked = called(results, terms.CHECKED)
        if is_asked or checked:
            return Sources(tuple(results)) if checked or (results and is_asked) else answers
    has_truth = bool(names.truth_names(rest, said) or names.truth_names(results, said))
    has_truth = has_truth or (not is_asked and any(hints.behind_errors(head, name) for name in said[:MOST_OUTPUTS]))
    if not results or (said and has_truth) or any(_predicts(head, name, results[0]) for name in said):
        return None
    is_only_an_input = has_truth and not (is_asked or called(rest, terms.RESPONSES) or called(results, terms.CHECKED))
    return None if is_only_an_input else Sources(tuple(results))


def sources(head: Rows, options: Options, is_given: bool) -> Sources | None:
    """None if the table is another task's. `is_given` says that the options name or imply this one."""
    if options.outcome:
        return Sources(options.outcome)
    names_answers = bool(options.truth or options.pred or options.score)
    if names_answers and not is_given:
        return None
    if marked := head.origin.marked("outcome"):
        return Sources(marked)
    if sides := preferences.layout_of(head):
        return Sources(sides.verdicts[:1])
    if not is_given:
        return None if options.positive or options.classes else _unasked(head, options)
    free = free_columns(options, head)
    named = [*_named_results(head, options.pred or free, is_sure=not options.truth), *options.lower_is_better]
    found = Sources(tuple(dict.fromkeys(named))) if named else _answers(free, options)
    are_marks = all(cells.is_worded(head[name]) or has_word(name, terms.PASSES, "score") for name in options.pred)
    if options.pred and not options.truth and (named or are_marks or found is None):
        found = Sources(options.pred, are_rivals=True)
    if found is None:
        raise WhichColumn(
            f"{head.file} has no column that plainly holds each case's result.\n{seen(list(head))}",
            "Name it with `outcome`. To count answers that equal a truth, give `truth` and `pred`.",
        )
    if options.score:
        raise InputError(f"Outcomes have no scores such as {listed(options.score)}.", "Give it to `outcome` instead.")
    return found


def measures(head: Rows, options: Options, results: Sequence[str]) -> tuple[str, ...]:
    """The columns that say what a case used."""
    if head.origin.tool:
        return tuple(dict.fromkeys([*options.measure, *head.origin.marked("measure")]))
    free = [name for name in free_columns(options, head) if name not in (*results, *options.by)]
    named = [name for name in free if has_word(name, terms.MEASURES) and not has_word(name, terms.LIMITS)]
    items = {name: cells.tries_in(head[name]).cells for name in named}
    return *options.measure, *(
        name for name in named if hints.holds_numbers(items[name]) and not items[name].parsed.stray.any()
    )


def texts(head: Rows) -> list[str]:
    """The columns that hold prompts, answers and verdicts, and so describe no kind of case."""
    lists = (terms.QUESTIONS, terms.EXPECTED, terms.RESPONSES, terms.REMARKS, terms.CONTEXTS, "passage article story")
    of_results = called(head, terms.PASSES, terms.SCORES, terms.LOOSE_SCORES)
    return [*called(head, *lists), *of_results, *names.outputs(head), *head.origin.marked("text")]
