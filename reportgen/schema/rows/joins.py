"""How a file of predictions and a file of truths belong together."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pyarrow.compute as pc

from reportgen.core.data.frozen import frozen
from reportgen.errors import InputError, quoted
from reportgen.options import Options
from reportgen.read.columns import Column, Rows, as_text
from reportgen.read.gathering import read_whole
from reportgen.read.generated_labels import term
from reportgen.read.names import find, key
from reportgen.read.numbers import is_number
from reportgen.read.table import Table, Wanted, ignore_progress
from reportgen.schema.clues import hints, names
from reportgen.schema.engine import questions
from reportgen.schema.engine.proposals import best
from reportgen.schema.engine.shape import Shape
from reportgen.schema.rows import ids

# Two columns hold the same ids if more than this share of one is found in the other.
SAME_IDS = 0.9
# Each costs memory, and a few are enough to show that the rows are in another order.
MOST_COMPARED = 4
# With this many cases on either side, a label is common.
COMMON_LABEL = 50
_FOLDER_OR_SUFFIX = r"^.*[/\\]|\.[A-Za-z]\w*$"


@frozen
class Join:
    """Each mapping is from a column's name in the joined table to its name in the truth's file."""

    keys: Mapping[str, str]
    """Empty where the rows pair in order."""
    borrowed: Mapping[str, str]
    compared: Mapping[str, str]
    """Columns in both files, which show whether rows that pair in order are in the same order."""
    truth: tuple[str, ...]
    pred: tuple[str, ...]
    score: tuple[str, ...]

    def applied_to(self, options: Options) -> Options:
        """The options for the joined table, in which these roles are no longer open."""
        return replace(options, truth=self.truth, id=tuple(self.keys), pred=self.pred, score=self.score)


def _shared(ours: Table, theirs: Table) -> dict[str, str]:
    by_key = {key(name): name for name in theirs.names}
    return {name: by_key[key(name)] for name in ours.names if key(name) in by_key}


def _is_unique(table: Table, name: str) -> bool:
    return table.head[name].shape != "fraction" and len(table.head[name].spellings.texts) == table.head.count


def _may_lead_with_an_id(table: Table) -> bool:
    name = table.names[0]
    has_a_meaning = names.is_counter(name) or names.role(name) not in (None, "id") or names.is_header_name(name)
    return len(table.names) > 1 and not has_a_meaning and _is_unique(table, name)


def _leading_column(table: Table) -> Column:
    name = table.names[0]
    return read_whole(table, Wanted([name]), ignore_progress)[name]


def _same_id(ours: Column, theirs: Column) -> bool:
    if np.isin(ids.hashes([ours]), ids.hashes([theirs])).mean() > SAME_IDS:
        return True
    own, other = (
        ids.hashes([replace(column, values=pc.replace_substring_regex(as_text(column.values), _FOLDER_OR_SUFFIX, ""))])
        for column in (ours, theirs)
    )
    if np.isin(own, other).mean() > SAME_IDS and not np.array_equal(own, other):
        both = " and ".join(f"{quoted(column.name)} in {column.origin.file}" for column in (ours, theirs))
        problem = f"{both} seem to be ids, in another order and spelt differently."
        raise InputError(problem, "Spell them alike, or put the rows in the same order.")
    return False


def _keys(ours: Table, theirs: Table, options: Options) -> dict[str, str]:
    if options.id or options.no_header:
        return {find(n, ours.names, "id", ours.name): find(n, theirs.names, "id", theirs.name) for n in options.id}
    shared, first = _shared(ours, theirs), ours.names[0]
    called_id = list(filter(names.is_id, shared))
    candidates = [*called_id, first] if first in shared and _may_lead_with_an_id(ours) else called_id
    unique = [name for name in candidates if _is_unique(ours, name) and _is_unique(theirs, shared[name])]
    if unique or called_id:
        return {name: shared[name] for name in unique[:1] or called_id}
    own, other = ([n for n in table.names if names.is_id(n) and _is_unique(table, n)] for table in (ours, theirs))
    if len(own) == len(other) == 1:
        return {own[0]: other[0]}
    # "image" and "filename" are one id if they hold the same values.
    both_may = _may_lead_with_an_id(ours) and _may_lead_with_an_id(theirs)
    return {first: theirs.names[0]} if both_may and _same_id(_leading_column(ours), _leading_column(theirs)) else {}


def _is_an_input(ours: Column, theirs: Column) -> bool:
    """No model gets a common label right in every one of the first rows."""
    counts = theirs.spellings.counts
    return len(counts) > 1 and counts.min() >= COMMON_LABEL and ours.values.equals(theirs.values)


def _free(table: Table, keys: Collection[str]) -> list[str]:
    return [name for name in table.names if name not in keys and not names.is_bookkeeping(name)]


def _labels(ours: Table, theirs: Table, keys: Mapping[str, str], shapes: Sequence[Shape]) -> list[str]:
    """The truth's columns, if it has one for each label and no column is called the truth."""
    free = _free(theirs, keys.values())
    own = _free(ours, keys)
    marks = [name for name in free if hints.holds_marks(theirs.head[name])]
    if any(names.plain_role(name) or names.is_header_name(name) for name in free):
        return []
    shared = {name: other for name, other in _shared(ours, theirs).items() if name in own and other in marks}
    if len(shared) > 1 and not names.outputs(name for name in own if name not in shared):
        has_inputs = any(_is_an_input(ours.head[name], theirs.head[other]) for name, other in shared.items())
        return [] if has_inputs else list(shared.values())
    both = Rows({**ours.head, **theirs.head}, ours.head.lines)
    found = max((shape.truth_columns(both, [*free, *own]) for shape in shapes), key=len)
    return found if set(found) <= set(free) else []


def _truth(ours: Table, theirs: Table, keys: Mapping[str, str]) -> str:
    free = _free(theirs, keys.values())
    outputs = names.outputs(ours.names)
    ranks = names.truth_names(free, outputs)
    shared = [name for name in _shared(ours, theirs).values() if name in free]
    # In a Kaggle submission the prediction has the truth's own name.
    if len(shared) == 1 and not outputs and max(ranks.values(), default=0) < names.TruthName.PLAIN:
        return shared[0]
    found = best(ranks, ranks.__getitem__) or shared or free
    if len(found) != 1:
        raise questions.which("truth", found or theirs.names, theirs.head, [])
    return found[0]


def _pred(ours: Table, keys: Mapping[str, str], namesakes: list[str], options: Options) -> tuple[str, ...]:
    """A column with the truth's name, or the only one, unless another is called the prediction."""
    own = _free(ours, keys)
    implied = [name for name in own if name in namesakes or len(own) == 1]
    called = [name for name in names.outputs(own) if names.role(name) == "pred" or name in implied]
    return options.pred if options.pred or called or set(implied) & set(options.score) else tuple(implied)


def _refuse_missing_header(table: Table) -> None:
    first = table.names[0]
    names_a_class = len(table.names) == 1 and first in table.head[first].spellings.texts
    if names_a_class or (all(map(is_number, table.names)) and table.names != ["0"]):
        remedy = "Set `no_header`. If that row is the header, name the truth's column with `truth`."
        raise InputError(f"{table.name} seems to have no header.", remedy, no_header=True)


def plan(ours: Table, theirs: Table, options: Options, shapes: Sequence[Shape], truth_only: bool = False) -> Join:
    if not (options.no_header or options.truth):
        _refuse_missing_header(ours)
        _refuse_missing_header(theirs)
    keys, shared = _keys(ours, theirs, options), _shared(ours, theirs)
    truths = [find(name, theirs.names, "truth", theirs.name) for name in options.truth]
    truths = truths or _labels(ours, theirs, keys, shapes) or [_truth(ours, theirs, keys)]
    namesakes = [name for name in shared if shared[name] in truths]
    called = {term("part_of_file", part=truth, file=theirs.name) if namesakes else truth: truth for truth in truths}
    # The truth file's other columns may be weights or segments, but never this model's output.
    left_out = {*shared.values(), *keys.values(), *names.outputs(theirs.names)}
    borrowed = {name: name for name in theirs.names if not truth_only and name not in left_out} | called
    in_both = [] if keys or options.no_header else [name for name in shared if name not in namesakes]
    compared = {name: shared[name] for name in in_both[:MOST_COMPARED]}
    if len(truths) == 1:
        return Join(keys, borrowed, compared, tuple(called), _pred(ours, keys, namesakes, options), options.score)
    # As scores, they are one model's. Those of only 0 and 1 are then taken for its decisions.
    outputs = options.score or (() if options.pred else tuple(namesakes))
    return Join(keys, borrowed, compared, tuple(called), options.pred, outputs)
