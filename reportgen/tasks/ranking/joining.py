"""From a row a result, and perhaps a file of judgements, to a row a query whose cells list its results."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.cases import regrouping
from reportgen.cases.join import positions_in
from reportgen.core.data.arrays import Array, scramble
from reportgen.errors import InputError, listed
from reportgen.options import Options
from reportgen.read.columns import NO_LINE, Column, Rows, as_text, line_numbers, lines_of
from reportgen.read.names import first_called, matching, seen
from reportgen.read.shuffle import Part, Side
from reportgen.read.table import Progress, Table, Wanted
from reportgen.read.yes_or_no import as_numbers
from reportgen.schema.clues.names import HINTS
from reportgen.schema.engine.shortlist import is_float
from reportgen.schema.rows import ids
from reportgen.tasks.ranking import columns
from reportgen.tasks.ranking.columns import Columns, ranking_terms

RELEVANCE = "relevance"


def _known(column: Column, hashes: Array | None = None) -> Array:
    hashes = ids.hashes([column]) if hashes is None else hashes
    if (hashes == ids.BLANK).any():
        raise column.error(int((hashes == ids.BLANK).argmax()), "is an empty id", "Give every row one.")
    return hashes


class Judgements(NamedTuple):
    """The columns of a file of them. One without grades lists what is relevant."""

    query: str
    item: str
    grade: str | None

    @classmethod
    def of(cls, head: Rows, found: Columns, options: Options) -> "Judgements":
        query, item = (
            next(iter(matching(ours or "", head)), None) or first_called(head, usual)
            for ours, usual in (
                (found.query, f"{ranking_terms.QUERIES} {ranking_terms.ASKERS}"),
                (found.item, ranking_terms.ITEMS),
            )
        )
        rest = [name for name in head if name not in (query, item)]
        named = replace(options, truth=tuple(name for each in options.truth for name in matching(each, rest)))
        grade = columns.relevance_column(head, rest, named) or first_called(rest, "score")
        if not (query and item) or (rest and not grade) or len(named.truth) < len(options.truth):
            problem = f"{head.file} does not plainly hold queries, results and their relevance.\n{seen(list(head))}"
            raise InputError(problem, "Name the first two as in the run, and the relevance with `truth`.")
        return cls(query, item, grade)


class _Graded(NamedTuple):
    cells: dict[str, Any]
    """With a row for each query that a model lacks."""
    lines: Array
    """Of those rows."""
    grades: Array
    """Of each result."""
    left_cases: Array
    left_grades: Array
    """Of each judgement that no result has."""


def _graded(
    rows: Rows,
    found: Columns,
    cases: Array,
    cells: dict[str, Any],
    models: Sequence[str],
    judged: Rows,
    names: Judgements,
) -> _Graded:
    assert found.query and found.item
    asked, firsts, queries = _known(rows[found.query]), regrouping.first_rows(cases), _known(judged[names.query])
    grades = as_numbers(judged[names.grade]).numbers() if names.grade else np.ones(judged.count)
    items = rows[found.item], judged[names.item]
    own_items, judged_items = map(_known, items, ids.lookup_keys(*items))
    pairs, own_pairs = scramble(queries) + judged_items, scramble(asked) + own_items
    distinct = regrouping.numbered(pairs)
    first_judged = regrouping.first_rows(distinct)[distinct]
    if (clash := np.abs(grades - grades[first_judged]) > 0).any():
        problem = "has another grade for the same query above"
        raise judged[names.item].error(int(clash.argmax()), problem, "Keep one of them.")
    if rows.count and judged.count and (positions_in(queries, asked[firsts]) < 0).all():
        raise InputError(
            f"No query of {rows.file} stands in {listed([judged.file])}.",
            "Check that the files belong together, and that the ids are spelt alike: 007 is not 7.",
        )
    positions = positions_in(pairs, own_pairs)
    model_of = ids.hashes([rows[name] for name in models])[firsts] if models else np.zeros(len(firsts), np.uint64)
    left_cases, left_rows = [], []
    # For each query that a model lacks, one of its judgements, and another query of that model.
    absent: list[int] = []
    like: list[int | None] = []
    for model in np.unique(model_of) if rows.count else [0]:
        is_own = model_of == model
        is_left = first_judged == np.arange(len(pairs))
        is_left[positions[is_own[cases] & (positions >= 0)]] = False
        left, own = np.flatnonzero(is_left), np.flatnonzero(is_own)
        place = positions_in(asked[firsts[own]], queries[left])
        new = regrouping.numbered(queries[left[place < 0]])
        case = np.append(own, -1)[place]
        case[place < 0] = len(firsts) + len(absent) + new
        absent += left[place < 0][regrouping.first_rows(new)].tolist()
        like += [own[0] if len(own) else None] * (len(absent) - len(like))
        left_cases.append(case)
        left_rows.append(left)
    lacking = judged[names.query].take(np.array(absent, np.intp))
    cells = {
        name: values.take(
            pa.array([*range(len(firsts)), *(like if name in models else [None] * len(like))], pa.int64())
        )
        for name, values in cells.items()
    } | {
        found.query: pa.chunked_array(
            [*as_text(cells[found.query]).chunks, *as_text(lacking.values).chunks], pa.string()
        )
    }
    own_grades, left = np.append(grades, np.nan)[positions], np.concatenate(left_rows)
    return _Graded(cells, NO_LINE - line_numbers(lacking.lines), own_grades, np.concatenate(left_cases), grades[left])


def _used(found: Columns, options: Options) -> list[str]:
    return [found.truth, *found.outputs, *filter(None, [options.baseline, found.item])]


def _by_query(
    found: Columns, models: Sequence[str], judgements: Judgements | None, options: Options, part: Part
) -> Rows:
    """A judgement of an item that the model did not return joins the list, without a score."""
    assert found.query
    rows, truth = part.sides[0], found.truth or RELEVANCE
    _known(rows[found.query])
    key = [found.query, *models, *([] if judgements else regrouping.occasions(rows, options))]
    cases = regrouping.numbered(ids.hashes([rows[name] for name in key]))
    cells = regrouping.described(rows, cases, replace(options, id=()), _used(found, options))
    lines = lines_of(rows.lines, regrouping.first_rows(cases))
    values = {name: rows[name].numbers() for name in (*found.outputs, *filter(None, [options.baseline]))}
    graded = _graded(rows, found, cases, cells, models, part.sides[1], judgements) if judgements else None
    grades = graded.grades if graded else as_numbers(rows[truth]).numbers()
    if found.item:
        # Only a relevant result can be a repeat that matters.
        earning, values[found.item] = np.flatnonzero(grades > 0), np.full(rows.count, np.nan)
        codes, texts = rows[found.item].take(earning).distinct_texts
        values[found.item][earning] = np.where(codes == pc.index(texts, "").as_py(), np.nan, codes)
    if graded:
        values = {name: np.append(each, np.full(len(graded.left_cases), np.nan)) for name, each in values.items()}
        grades, cases = np.append(grades, graded.left_grades), np.append(cases, graded.left_cases)
        cells, lines = graded.cells, np.append(lines, graded.lines)
    order = np.argsort(cases, kind="stable")
    lists = {name: regrouping.as_lists(each[order], cases[order]) for name, each in (values | {truth: grades}).items()}
    return regrouping.rows_of(rows, cells, lists, lines)


def _keyed(query: str, rows: Rows) -> tuple[Rows, Array]:
    return rows, ids.hashes([rows[query]])


def by_query(
    table: Table, truths: Table | None, found: Columns, options: Options, progress: Progress
) -> tuple[Table, Options]:
    assert found.query
    used, judgements = _used(found, options), Judgements.of(truths.head, found, options) if truths else None
    models = regrouping.model_columns(table.head, options, [found.query, *used])
    numeric = {name for name in found.outputs if is_float(table.head[name])}
    sides = [Side(table, Wanted(table.names, numeric), partial(_keyed, found.query), HINTS)]
    if truths and judgements:
        sides.append(Side(truths, Wanted(list(filter(None, judgements))), partial(_keyed, judgements.query), HINTS))
    join = partial(_by_query, found, models, judgements, options)
    joined, model_column = regrouping.table_of(lambda: sides, join, used, models, progress)
    named: dict[str, Any] = {"query": found.query, "item": found.item, "id": (), "pred": (), "score": found.outputs}
    return joined, replace(
        options, truth=(found.truth or RELEVANCE,), model_column=options.model_column or model_column, **named
    )
