"""Which column is the truth, and which hold a model's output. Equally good candidates are a question."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from reportgen.errors import InputError, listed, quoted
from reportgen.load import conventions as known
from reportgen.load import names
from reportgen.load.columns import Column, Rows
from reportgen.load.formats.layout import is_number
from reportgen.load.labels import label_set
from reportgen.options import Options

PLAIN, PAIRED, WORDED, LIKELY, HINTED, POSSIBLE = range(6, 0, -1)
_QUANTILE = re.compile(r"(?:^|[^a-z])(?:q|p|quantile|percentile)[ _]?(?:0?\.)?\d\d?(?!\d)|^0\.\d\d?$", re.IGNORECASE)
SINGLE, SEVERAL = ("truth", "weight", "cluster", "baseline", "model_column"), ("pred", "score", "id", "by")


def with_exact_names(options: Options, header: Sequence[str], file: str) -> Options:
    """The options with each column spelt as the file spells it."""
    exact: dict[str, Any] = {
        o: names.find(name, header, o, file) for o in SINGLE if (name := getattr(options, o)) is not None
    }
    for option in SEVERAL:
        found = (
            name if (option, name) == ("by", "*") else names.find(name, header, option, file)
            for name in getattr(options, option)
        )
        exact[option] = tuple(dict.fromkeys(found))
    options = replace(options, **exact)
    if options.truth in (*options.pred, *options.score, options.baseline or ""):
        problem = f"{quoted(options.truth)} is named both as the truth and as a prediction."
        raise InputError(problem, "Give `truth` a column of its own.")
    return options


def named_columns(options: Options) -> list[str]:
    given = [
        *(getattr(options, option) for option in SINGLE),
        *(n for option in SEVERAL for n in getattr(options, option)),
    ]
    return [name for name in given if name not in (None, "*")]


def free_columns(options: Options, header: Iterable[str]) -> list[str]:
    taken = set(named_columns(replace(options, by=())))
    return [name for name in header if name not in taken]


def outputs_by_name(header: Iterable[str]) -> list[str]:
    return [name for name in header if names.role(name) in ("pred", *names.SCORE_ROLES)]


def truth_ranks(header: Sequence[str], outputs: Sequence[str]) -> dict[str, int]:
    stems = {names.stem(name) for name in outputs} - {""}

    def rank(name: str) -> int:
        role = names.role(name)
        if role == "truth":
            return PLAIN if names.plain_role(name) else PAIRED if names.stem(name) in stems else WORDED
        if role or names.is_id(name):
            return 0
        if names.stem(name) in stems and not name[-1].isdigit():
            return PAIRED
        if names.is_one_of(name, known.LIKELY_TRUTH):
            return LIKELY
        if names.is_one_of(name, known.POSSIBLE_TRUTH):
            return POSSIBLE + 1
        return POSSIBLE * (names.has_word(name, known.WEAK_TRUTH_WORDS) and not names.has_word(name, known.DERIVED))

    return {name: found for name in header if (found := rank(name))}


def best(candidates: Iterable[str], rank: Callable[[str], float]) -> list[str]:
    ranked = {name: rank(name) for name in candidates}
    top = max(ranked.values(), default=0)
    return [name for name, value in ranked.items() if value == top]


def unique(candidates: Sequence[str], rows: Rows) -> list[str]:
    """Without the columns that merely repeat the first."""
    return [
        name
        for index, name in enumerate(candidates)
        if not index or not rows[name].values.equals(rows[candidates[0]].values)
    ]


def holds_classes(column: Column) -> bool:
    return column.shape in ("text", "whole")


def _could_be_truth(column: Column, outputs: Sequence[Column]) -> bool:
    if column.shape in ("empty", "vector"):
        return False
    said = [output for output in outputs if output.shape == "text"]
    if said:
        return any(label_set(output.probe) & label_set(column.probe) for output in said)
    if column.shape == "fraction":
        return not any(holds_classes(o) and len(label_set(o.probe)) <= 2 for o in outputs)
    return column.shape == "whole" or not any(output.shape == "whole" for output in outputs)


def _holding_same_classes(said: Column, others: Iterable[Column]) -> list[str]:
    labels = label_set(said)
    held = {
        c.name: label_set(c) for c in others if holds_classes(c) and len(c.probe.spellings.texts) <= 2 * len(labels) + 5
    }
    # A model need not predict every class. Among numbers that proves nothing: many columns hold 0 and 1.
    covering = [name for name, found in held.items() if found >= labels and said.shape == "text"]
    return [name for name, found in held.items() if found == labels] or covering


def _by_values(outputs: Sequence[Column], others: Sequence[Column]) -> list[str]:
    said = [output for output in outputs if holds_classes(output) and names.role(output.name) in ("pred", None)]
    if said and (found := _holding_same_classes(said[0], others)):
        return found
    if (
        len(outputs) == 1
        and names.role(outputs[0].name) in ("pred", None)
        and outputs[0].shape in ("fraction", "whole")
    ):
        numeric = [column for column in others if column.shape in ("fraction", "whole")]
        middle = np.nanmedian(outputs[0].probe.parsed.values)
        if len(numeric) == 1 and np.nanmin(values := numeric[0].probe.parsed.values) <= middle <= np.nanmax(values):
            return [numeric[0].name]
    return []


def _beside_label(label: Column, scores: Sequence[Column], others: Sequence[Column]) -> list[str]:
    """With no prediction in sight, `label` may be one: Hugging Face pipelines and PyCaret 2 write it with `score`."""
    if not holds_classes(label) or not (twins := _holding_same_classes(label, others)):
        return [label.name]
    lone = scores[0] if len(scores) == 1 and scores[0].shape == "fraction" else None
    if label.shape == "whole" and scores:
        score, value = (lone or label).probe.parsed.values, label.probe.parsed.values
        known_rows = np.isfinite(score) & np.isfinite(value)
        from_label = (
            len(label_set(label)) > 2 or np.nanmin(score) >= 0.5 or ((score >= 0.5) == (value > 0))[known_rows].all()
        )
        if not (lone and from_label):
            return [label.name]
    written_by_a_tool = lone and (lone.name == "Score" or (lone.name == "score" and label.shape == "text"))
    return twins if written_by_a_tool else [*twins, label.name]


def find_truth(rows: Rows, header: Sequence[str], options: Options) -> str:
    if options.truth is not None:
        return options.truth
    free = free_columns(options, rows)
    outputs = [rows[name] for name in (*options.pred, *options.score) or outputs_by_name(free)]
    ranks = truth_ranks(free, [output.name for output in outputs])
    fitting = [name for name in ranks if _could_be_truth(rows[name], outputs)]
    plain = [name for name in ranks if ranks[name] == PLAIN]
    found = best([name for name in plain if name in fitting] or plain or fitting, ranks.__getitem__)
    taken = {*found, *(output.name for output in outputs)}
    others = [
        rows[n]
        for n in free
        if n not in taken and not (names.is_id(n) or names.is_counter(n) or names.has_word(n, known.DERIVED))
    ]
    said = options.pred or any(names.role(output.name) == "pred" for output in outputs)
    if len(found) == 1 and names.is_one_of(found[0], "label") and not said:
        found = _beside_label(rows[found[0]], outputs, others)
    found = found or _by_values(outputs, others) or best(ranks, ranks.__getitem__)
    if not found and outputs and len(others) == 1 == len([n for n in header if n not in taken and not names.is_id(n)]):
        found = (
            [others[0].name]
            if holds_classes(others[0]) and len(others[0].probe.spellings.texts) <= max(len(outputs), 2) + 1
            else []
        )
    if len(found := unique(found, rows)) == 1:
        return found[0]
    raise _which_truth(found, rows, header, [output.name for output in outputs])


def _which_truth(found: Sequence[str], rows: Rows, header: Sequence[str], outputs: Sequence[str]) -> InputError:
    file = rows.file
    if found:
        return ask(found, "truth", "the truth", header, file, len(outputs) > 1)
    if sum(is_number(name.partition(" (column ")[0]) for name in header) > len(header) / 2:
        problem = f"{file} seems to have no header: its first row is {listed(header)}."
        return InputError(
            problem, "Set `no_header` and give the columns by number.", no_header=True, truth="1", pred="2"
        )
    rest = [name for name in header if name not in outputs and not (names.is_id(name) or names.is_counter(name))]
    problem = f"{file}: no column is plainly the truth. {names.seen(header)}"
    if not rest:
        return InputError(problem, "If the truth is in another file, name that with `truth_file`.")
    guess = {"truth": rest[-1]} if outputs or len(rest) < 2 else {"truth": rest[-2], "pred": rest[-1]}
    also = "" if outputs else " and the predictions with `pred` or `score`"
    return InputError(problem, f"Name it with `truth`{also}, or name another file with `truth_file`.", **guess)


def ask(
    found: Sequence[str], option: str, what: str, header: Sequence[str], file: str, paired: bool = False
) -> InputError:
    problem = f"{file}: {what} could be any of {listed(found, 10)}. {names.seen(header)}"
    remedy = f"Choose with `{option}`." + " Give it more than once to compare rival models." * (option != "truth")
    if sum(bool(_QUANTILE.search(name)) for name in found) > 1:
        remedy = (
            "Quantile forecasts are not supported. To evaluate one column, such as the median, name it with `pred`."
        )
        return InputError(problem, remedy, pred=found[len(found) // 2])
    if paired:
        remedy = (
            "Multi-label and multi-target files are not supported. To evaluate one column, name it with `truth`, and "
            "its prediction with `pred` or `score`."
        )
    return InputError(problem, remedy, **{option: found[0]})


def quantile_columns(header: Iterable[str]) -> list[str]:
    return [name for name in header if _QUANTILE.search(name)]
