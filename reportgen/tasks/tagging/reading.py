"""Which columns hold tags, what each tag means, and which rows make a sentence."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow.compute as pc

from reportgen.cases import regrouping
from reportgen.core.data.arrays import Array, scramble
from reportgen.errors import InputError, quoted
from reportgen.options import Options
from reportgen.read import lists, numbers
from reportgen.read.columns import Column, Rows, as_text, line_numbers, lines_of
from reportgen.read.names import first_called, has_word, seen
from reportgen.read.shuffle import Part, Side
from reportgen.read.table import Progress, Table, Wanted
from reportgen.read.word_lists import WordLists
from reportgen.schema.clues import hints, names
from reportgen.schema.clues.names import HINTS
from reportgen.schema.engine.given import free_columns
from reportgen.schema.engine.questions import WhichColumn
from reportgen.schema.rows import ids
from reportgen.tasks.tagging.entities import BEGIN, END, IGNORED, INSIDE, OUTSIDE, SINGLE, Tags

tagging_terms = WordLists(__file__, "tagging_terms")

# PyTorch's losses skip a word piece with this label.
IGNORED_PIECE = "-100"
# More tokens than this with no break between them are not one sentence.
LONGEST_SENTENCE = 100
LISTS_TRIED = 100
# The type of tags that name none.
ANY_TYPE = "entity"
# L and U are BILOU's, and M is BMES's.
_PREFIXES = {"B": BEGIN, "I": INSIDE, "M": INSIDE, "E": END, "L": END, "S": SINGLE, "U": SINGLE}
_TAG = re.compile(r"([BIMELSU])(?:[-_](.+))?")


class Columns(NamedTuple):
    truth: str
    outputs: tuple[str, ...]


def meaning(text: str, classes: Sequence[str]) -> tuple[int, str] | None:
    """The prefix and the type. A number is a place among the `classes`."""
    text = text.strip()
    if text.isdecimal() and int(text) < len(classes):
        text = classes[int(text)]
    if text == IGNORED_PIECE or text.lower() in numbers.MISSING:
        return IGNORED, ""
    if found := _TAG.fullmatch(text):
        return _PREFIXES[found[1]], found[2] or ANY_TYPE
    return (OUTSIDE, "") if text == "O" else None


def is_listed(column: Column) -> bool:
    """In brackets, or between spaces."""
    return lists.is_bracketed(column) or (
        column.shape == "text" and any(" " in text.strip() for text in column.probe.spellings.texts)
    )


def cells(column: Column) -> lists.Items:
    if lists.is_bracketed(column):
        return lists.items(column, lists.BRACKETS)
    texts = pc.utf8_trim_whitespace(as_text(column.values))
    split = pc.if_else(pc.equal(texts, ""), None, pc.utf8_split_whitespace(texts))
    return lists.items(replace(column, values=split), lists.BRACKETS)


def tags(found: lists.Items, classes: Sequence[str], types: Sequence[str]) -> Tags:
    codes, texts, _ = found.column.spellings
    meanings = [meaning(text, classes) for text in texts]
    if None in meanings:
        row, remedy = (
            int(np.argmax(codes == meanings.index(None))),
            "If tags are numbered, name them in order with `classes`.",
        )
        raise found.column.error(row, "is no tag such as B-PER, I-PER or O", remedy)
    unknown = [each is not None and bool(each[1]) and each[1] not in types for each in meanings]
    if any(unknown):
        problem = "has a type that was not met when the input was first read"
        raise found.column.error(int(np.argmax(codes == unknown.index(True))), problem, "Put one space between tags.")
    known = [(prefix, types.index(kind) if kind in types else -1) for prefix, kind in filter(None, meanings)]
    prefixes, kinds = np.array(known, np.intp).reshape(-1, 2).T
    return Tags(found.rows, prefixes[codes], kinds[codes])


def types_in(column: Column, classes: Sequence[str]) -> set[str]:
    meanings = (meaning(text, classes) for text in cells(column).column.spellings.texts)
    return {kind for _, kind in filter(None, meanings) if kind}


def _spellings(column: Column, classes: Sequence[str]) -> list[str]:
    if column.shape == "text" and not is_listed(column):
        return column.spellings.texts
    may_be_numbered = column.shape == "whole" and "O" in classes
    if not (may_be_numbered or column.shape in ("text", "vector")):
        return []
    if column.shape == "vector":
        # A cell may list thousands of scores.
        column = column.take(np.arange(min(len(column), LISTS_TRIED)))
    try:
        return cells(column).column.spellings.texts
    except InputError:
        return []


def _tag_columns(head: Rows, options: Options) -> tuple[list[str], bool]:
    """Those that hold nothing but tags, and whether they are plainly tags, and no classes called "B" or "O"."""
    named = [*options.truth, *options.pred]
    found, spelt = [], set[tuple[int, str]]()
    for name in dict.fromkeys([*named, *free_columns(options, head)[: hints.MOST_INPUTS]]):
        texts = _spellings(head[name], options.classes)
        meanings = [meaning(text, options.classes) for text in texts]
        # A few strays among typed tags are an error to report, and no sign of another task.
        typed = sum(each is not None and each[1] not in ("", ANY_TYPE) for each in meanings)
        if meanings.count(None) <= typed and any(each and each[0] != IGNORED for each in meanings):
            found.append(name)
            spelt.update(filter(None, meanings))
    prefixes, kinds = {prefix for prefix, _ in spelt}, {kind for _, kind in spelt} - {"", ANY_TYPE}
    has_tokens = first_called(head, tagging_terms.TOKENS, tagging_terms.SENTENCES) is not None
    is_typed = bool(kinds) and bool(prefixes & {BEGIN, INSIDE, SINGLE})
    is_plain = (is_typed and OUTSIDE in prefixes) or {BEGIN, INSIDE, OUTSIDE} == prefixes - {IGNORED}
    return found, len(found) > 1 and set(named) <= set(found) and (
        is_plain or (has_tokens and (is_typed or OUTSIDE in prefixes))
    )


def _lists_numbered_pieces(column: Column) -> bool:
    texts = _spellings(column, ()) if lists.is_bracketed(column) else []
    return IGNORED_PIECE in texts and all(text.isdecimal() for text in texts if text != IGNORED_PIECE)


def _unmarked_tags(head: Rows, options: Options) -> str | None:
    """A truth of bare types among "O", or one that lists as many values as there are tokens."""
    tokens = first_called(head, tagging_terms.TOKENS)
    for name in (options.truth or names.truth_names(list(head), [])) if tokens else ():
        if lists.is_bracketed(head[name]) and lists.is_bracketed(head[tokens or ""]):
            if np.array_equal(cells(head[name]).sizes, cells(head[tokens or ""]).sizes):
                return name
        elif first_called(head, tagging_terms.SENTENCES) and "O" in head[name].spellings.texts:
            return name
    return None


def holds_tags(head: Rows, options: Options) -> bool:
    if options.positive or options.score or options.label_sep:
        return False
    for name in options.truth or names.truth_names(list(head), []):
        if not options.classes and _lists_numbered_pieces(head[name]):
            problem = f"{head.file}: {quoted(name)} seems to list the numbers of tags."
            raise InputError(problem, "Name the tags in their order with `classes`, as in O,B-PER,I-PER.")
    if _tag_columns(head, options)[1]:
        return True
    if unmarked := _unmarked_tags(head, options):
        raise InputError(
            f"{head.file}: {quoted(unmarked)} seems to hold a tag for each token, but none that starts with B- or I-.",
            "To judge entities, write I- before each type. To judge single tokens, give each a row and set `task` to "
            "multiclass.",
        )
    return False


def columns(head: Rows, options: Options) -> Columns:
    found = _tag_columns(head, options)[0]
    said = list(options.pred) or [
        name
        for name in found
        if name not in options.truth and (has_word(name, "pred predicted") or names.outputs([name]))
    ]
    rest = [name for name in found if name not in said]
    truths = list(options.truth) or list(names.truth_names(rest, said)) or (rest if said else [])
    said = said or [name for name in rest if name not in truths]
    if len(truths) != 1 or not said:
        option = "pred" if len(truths) == 1 else "truth"
        problem = (
            f"It is not clear which columns of {head.file} hold the true and the predicted tags.\n{seen(list(head))}"
        )
        raise WhichColumn(
            problem, f"Name them with `{option}`." if option == "pred" else "Name them with `truth` and `pred`."
        )
    return Columns(truths[0], tuple(said))


def _filled_down(hashes: Array) -> Array:
    """Some files name a sentence only at its first token."""
    return np.asarray(hashes[np.maximum.accumulate(np.where(hashes == ids.BLANK, 0, np.arange(len(hashes))))])


def _between_blank_lines(rows: Rows) -> Array:
    gaps = np.diff(line_numbers(rows.lines), prepend=rows.lines[0] - 1) != 1
    if not gaps.any() and rows.count > LONGEST_SENTENCE:
        problem = f"{rows.file} holds tags, but nothing says which tokens make a sentence."
        raise InputError(
            problem, "Name that column with `sequence`. To judge each row by itself, set `task` to multiclass."
        )
    return np.asarray(np.cumsum(gaps))


class _Tokens(NamedTuple):
    """The columns of a table with a row for each."""

    tagged: list[str]
    sentence: str | None
    document: str | None
    place: str | None
    models: list[str]

    @property
    def key(self) -> list[str]:
        return list(filter(None, [self.document, self.sentence])) if self.sentence else []


@dataclass
class _Keys:
    """A sentence may go on from the batch before."""

    sentence: str | None
    last_hash: Array = field(default_factory=lambda: np.zeros(1, np.uint64))
    last_line: int = 0

    def __call__(self, rows: Rows) -> tuple[Rows, Array]:
        lines = line_numbers(rows.lines)
        if self.sentence:
            named = ids.hashes([rows[self.sentence]])
        else:
            named = np.where(np.diff(lines, prepend=self.last_line) == 1, 0, lines).astype(np.uint64)
        hashes = _filled_down(np.append(self.last_hash, named))[1:]
        self.last_hash, self.last_line = hashes[-1:], lines[-1]
        return rows, hashes


def _by_sentence(tokens: _Tokens, options: Options, part: Part) -> Rows:
    (rows,), key, place = part.sides, tokens.key, tokens.place
    if tokens.sentence:
        others = [
            rows[name] for name in filter(None, [tokens.document, *tokens.models, *regrouping.occasions(rows, options)])
        ]
        named = _filled_down(ids.hashes([rows[tokens.sentence]]))
        cases = regrouping.numbered(scramble(named) + ids.hashes(others) if others else named)
    else:
        cases = _between_blank_lines(rows)
    firsts = regrouping.first_rows(cases)
    described = regrouping.described(
        rows, cases, replace(options, id=()), [*tokens.tagged, *key, *filter(None, [place])]
    )
    described |= {name: rows[name].values.take(firsts) for name in key}
    order = np.lexsort((rows[place].parsed.values, cases)) if place and key else np.argsort(cases, kind="stable")
    joined = {name: regrouping.as_lists(as_text(rows[name].values).take(order), cases[order]) for name in tokens.tagged}
    return regrouping.rows_of(rows, described, joined, lines_of(rows.lines, firsts))


def by_sentence(table: Table, found: Columns, options: Options, progress: Progress) -> tuple[Table, Options]:
    """From a row a token."""
    head, tagged = table.head, [found.truth, *found.outputs, *filter(None, [options.baseline])]
    place = first_called([name for name in head if head[name].shape == "whole"], tagging_terms.PLACES)
    free = free_columns(options, head)
    sentence = (
        options.sequence
        or first_called(free, tagging_terms.SENTENCES)
        or first_called(free, tagging_terms.DOCUMENTS)
        or next(iter(options.id), None)
    )
    if table.is_remote and not (sentence and place and ids.hashes([head[sentence]]).all()):
        problem = "Spark's rows have no order, so each token must name its sentence and its place there."
        raise InputError(
            problem, "Add the columns sentence_id and token_index, or list each sentence's tags in a cell."
        )
    document = first_called([name for name in head if name != sentence], tagging_terms.DOCUMENTS)
    tokens = _Tokens(
        tagged, sentence, document, place, regrouping.model_columns(head, options, [document, sentence, *tagged])
    )
    joined, models = regrouping.table_of(
        lambda: [Side(table, Wanted(table.names), _Keys(sentence), HINTS)],
        partial(_by_sentence, tokens, options),
        [place],
        tokens.models,
        progress,
    )
    models = options.model_column or models
    return joined, replace(
        options, truth=(found.truth,), pred=found.outputs, model_column=models, id=tuple(tokens.key), sequence=sentence
    )
