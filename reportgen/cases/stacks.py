"""Stacked models that are too many rows to hold, as a table with a row for each case and columns for each model."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pyarrow as pa

from reportgen.cases.join import positions_in, with_unpredicted
from reportgen.cases.lacking import case_key, without_outputs
from reportgen.core.data.arrays import Array, occurrences, scramble
from reportgen.errors import InputError, listed
from reportgen.read.columns import Column, Rows
from reportgen.read.gathering import JOIN_ELSEWHERE
from reportgen.read.shuffle import Combine, Part, Shuffled, Side
from reportgen.read.table import Table, Wanted
from reportgen.schema.classes.decoded import with_decoded
from reportgen.schema.clues.names import HINTS
from reportgen.schema.engine.schema import Schema
from reportgen.schema.rows import ids
from reportgen.schema.rows.stacked import rows_of_models

# No column's own name has this.
_BETWEEN = "\x1f"
_CASE = f"{_BETWEEN}case"


def column_of(model: str | None, name: str) -> str:
    return name if model is None else f"{model}{_BETWEEN}{name}"


def seen_by(model: str | None, rows: Rows) -> Rows:
    """With one model's columns under their own names."""
    if model is None:
        return rows
    start = column_of(model, "")
    own = {name.removeprefix(start): column for name, column in rows.items() if name.startswith(start)}
    return Rows({**rows, **{name: replace(column, name=name) for name, column in own.items()}}, rows.lines)


def _members(schema: Schema, rows: Rows) -> dict[str, Array]:
    assert schema.stack
    return rows_of_models(rows, schema.stack.columns, schema.stack.is_tuning)


@dataclass
class _Keys:
    """Without ids, a case is known by its place among its model's rows."""

    schema: Schema
    key: Sequence[str]
    seen: Counter[str] = field(default_factory=Counter)

    def __call__(self, rows: Rows) -> tuple[Rows, Array]:
        hashes = ids.hashes([rows[name] for name in self.key]) if self.key else np.zeros(rows.count, np.uint64)
        for model, members in {} if self.key else _members(self.schema, rows).items():
            hashes[members] = self.seen[model] + np.arange(len(members))
            self.seen[model] += len(members)
        return Rows({**rows, **Rows.of({_CASE: pa.array(hashes)}, rows.origin, rows.lines)}, rows.lines), hashes


def _not_the_same_cases(schema: Schema, rows: Rows) -> InputError:
    assert schema.stack
    problem = (
        f"{rows.file}: the models in {listed(schema.stack.columns)} do not have the same cases and truths, and are too "
        "large to be paired here."
    )
    return InputError(problem, JOIN_ELSEWHERE)


def _have_one_truth(schema: Schema, *both: Rows) -> bool:
    truths = np.concatenate([schema.shape.truth(schema, with_decoded(rows, schema.decoded)) for rows in both])
    first, second = np.split(schema.shape.answers.as_numbers(truths), 2)
    return bool(np.allclose(first, second, equal_nan=True))


def _side_by_side(schema: Schema, keys: _Keys, names: Sequence[str], part: Part) -> Rows:
    """One model must have every case. The others have left those that they lack unanswered."""
    assert schema.stack
    rows = keys(part.sides[0])[0] if part.is_all else part.sides[0]
    members = dict.fromkeys(schema.stack.models, np.zeros(0, np.intp)) | _members(schema, rows)
    hashes = rows[_CASE].values.to_numpy()
    # In repeated folds, an id's rows are taken in their order.
    cases = {
        model: scramble(hashes[own]) + occurrences(hashes[own]).astype(np.uint64) for model, own in members.items()
    }
    fullest = max(members, key=lambda model: len(members[model]))
    every = rows.take(members[fullest])
    described = [name for name in without_outputs(schema) if name in rows and name not in schema.measures]
    columns: dict[str, Column] = {}
    for model, own in members.items():
        places = positions_in(cases[model], cases[fullest])
        lacking = np.flatnonzero(places < 0)
        if len(places) - len(lacking) < len(own):
            raise _not_the_same_cases(schema, rows)
        places[lacking] = len(own) + np.arange(len(lacking))
        lined_up = with_unpredicted(rows.take(own), every.only(described).take(lacking)).take(places)
        if not _have_one_truth(schema, lined_up, every):
            raise _not_the_same_cases(schema, rows)
        columns |= {column_of(model, name): column for name, column in lined_up.items()}
    return Rows({**every, **columns}, every.lines).only(names)


class SideBySide(Shuffled):
    """A column under its own name is that of the model with the most cases."""

    def __init__(self, table: Table, read_as: Wanted, schema: Schema, sample: Rows) -> None:
        super().__init__(table)
        assert schema.stack
        self.table, self.read_as, self.schema, key = table, read_as, schema, case_key(schema)
        # The ids may only number the rows.
        self.key = key if key and ids.count_repeats([sample[name] for name in key]) else []
        if self.is_remote and not self.key:
            raise InputError("Spark's rows have no order by which to pair stacked models.", "Name the cases with `id`.")
        own = {column_of(model, name): column for model in schema.stack.models for name, column in table.head.items()}
        self.head = Rows({**table.head, **own}, table.head.lines)
        self.rows_known /= len(schema.stack.models)

    def recipe(self, wanted: Wanted) -> tuple[Sequence[Side], Combine]:
        assert self.schema.stack
        names = {name.rpartition(_BETWEEN)[2] for name in wanted.names}
        names.update(self.key, self.schema.stack.columns, self.schema.sources(self.schema.truth))
        keys = _Keys(self.schema, self.key)
        side = Side(self.table, self.read_as.of([name for name in self.table.names if name in names]), keys, HINTS)
        return [side], partial(_side_by_side, self.schema, keys, wanted.names)
