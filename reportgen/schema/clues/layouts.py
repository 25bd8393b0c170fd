"""The tables that tools write. A layout outranks what its columns' names would suggest one by one."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import field

import numpy as np

from reportgen.core.data.frozen import frozen
from reportgen.options import Options
from reportgen.read.columns import Rows
from reportgen.read.names import has_word, is_one_of
from reportgen.read.word_lists import read_toml
from reportgen.schema.clues import conventions as known
from reportgen.schema.clues import hints, names
from reportgen.schema.clues.spelling import label_set
from reportgen.schema.engine.given import free_columns

# Among more classes than this, any probability may stay above one in so many.
FEW_CLASSES = 3


@frozen
class ToolLayout:
    """An entry of layouts.toml."""

    tool: str
    pred: str
    truth: str = ""
    score: str = ""
    score_holds: str = "score"
    also: str = ""
    pred_shape: str = ""


LAYOUTS = [ToolLayout(tool, **entry) for tool, entry in read_toml(__file__, "layouts").items()]


@frozen
class Match:
    """A layout as it stands in one table. An empty match stands for none."""

    tool: str = ""
    pred_shape: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)
    """By role."""
    holds: Mapping[str, str] = field(default_factory=dict)
    """By column, in the terms of `names.role`."""

    def columns_for(self, role: str) -> list[str]:
        return [self.columns[role]] if role in self.columns else []


def by_names(header: Iterable[str]) -> Iterator[Match]:
    """Every layout whose columns are all in a header, each just once."""
    header = list(header)
    for layout in LAYOUTS:
        patterns = {"pred": layout.pred, "truth": layout.truth, "score": layout.score, "also": layout.also}
        columns = {}
        for role, pattern in patterns.items():
            if not pattern:
                continue
            found = list(filter(re.compile(pattern).fullmatch, header))
            if not found or (len(found) > 1 and role != "also"):
                break
            columns[role] = found[0]
        else:
            meanings = {"truth": "truth", "pred": "pred", "score": layout.score_holds}
            holds = {name: meanings[role] for role, name in columns.items() if role in meanings}
            yield Match(layout.tool, layout.pred_shape, columns, holds)


def _overruled(match: Match, options: Options) -> bool:
    """Whether the options pick other columns, or use these for something else."""
    given = {"truth": options.truth, "pred": options.pred, "score": options.score}
    for role, columns in given.items():
        ours = match.columns_for(role)
        if columns and list(columns) != ours and (ours or role != "truth"):
            return True
        if not columns and free_columns(options, ours) != ours:
            return True
    return False


def _label_is_an_answer(rows: Rows, pred: str) -> bool:
    """`label` is more often the truth. It is an answer if a score is the confidence in it, or it has a twin."""
    if any(names.role(name) == "pred" for name in rows):
        return False
    label = rows[pred]
    scores = [rows[name] for name in names.outputs(rows)]
    others = [rows[name] for name in rows if name != pred and not names.is_bookkeeping(name)]
    others = [other for other in others if not has_word(other.name, known.DERIVED)]
    twins, classes = hints.same_classes(label, others), max(len(label_set(label.probe)), 2)
    if len(scores) == 1 and scores[0].shape == "fraction" and hints.is_chance(scores[0]):
        confident = np.nanmin(scores[0].probe.parsed.values) >= 1 / classes - hints.ROUNDING
        if confident and (twins or (label.shape == "text" and classes <= FEW_CLASSES)):
            return True
    differing = [name for name in twins if not rows[name].values.equals(label.values)]
    return bool(differing) and hints.could_follow_from(label, scores)


def match(rows: Rows, options: Options) -> Match:
    """The first layout that neither the options nor the values speak against."""
    for found in by_names(rows):
        pred = found.columns["pred"]
        if _overruled(found, options) or found.pred_shape not in ("", rows[pred].shape):
            continue
        if not is_one_of(pred, "label") or _label_is_an_answer(rows, pred):
            return found
    return Match()
