"""Several models' predictions, one below the other in one file."""

from collections.abc import Sequence

import numpy as np

from reportgen.core.arrays import Array
from reportgen.errors import InputError, listed, quoted
from reportgen.load import conventions as known
from reportgen.load import ids, names
from reportgen.load.columns import Column, Rows
from reportgen.options import Options

MOST_MODELS = 50


def _members(column: Column) -> dict[str, Array]:
    """The rows of each value, in order of first appearance."""
    codes, texts, _ = column.spellings
    found = sorted((np.flatnonzero(codes == code) for code in range(len(texts))), key=lambda rows: rows[0])
    return {texts[codes[rows[0]]].strip() or "(blank)": rows for rows in found}


def _all_alike(values: Array, members: Sequence[Array], in_any_order: bool) -> bool:
    parts = [np.sort(values[rows]) if in_any_order else values[rows] for rows in members]
    return all(np.array_equal(parts[0], part) for part in parts[1:])


def _marks_models(rows: Rows, column: Column, truth: str, key: Sequence[str]) -> bool:
    members, called_model = list(_members(column).values()), names.is_model(column.name)
    truths = ids.hashes([rows[truth]])
    hashes = ids.hashes([rows[name] for name in key]) if key else None
    varied = len(np.unique(truths[members[0]]))
    if hashes is not None and len(again := ids.repeated(hashes)):
        if _all_alike(hashes if called_model else hashes + truths, members, in_any_order=True):
            return varied > 1 or called_model
        if (
            called_model
            and len(again) > rows.count / 4
            and not any(len(ids.repeated(hashes[part])) for part in members)
        ):
            problem = (
                f"{rows.file}: {quoted(column.name)} seems to name models that were tried on partly different cases."
            )
            raise InputError(problem, "Say so with `model_column`.", model_column=column.name)
    if not called_model:
        return varied >= 10 and _all_alike(truths, members, in_any_order=False)
    return varied > 1 and _all_alike(truths, members, in_any_order=varied > 2 or len(members[0]) >= 50)


def model_column(rows: Rows, truth: str, unused: Sequence[str], options: Options) -> str | None:
    if options.model_column:
        return options.model_column
    key = options.id or [name for name in ids.candidates(unused) if names.is_id(name)][:1]
    for name in sorted(unused, key=lambda name: not names.is_model(name)):
        column = rows[name]
        possible = names.is_model(name) or (column.shape == "text" and not names.has_word(name, known.REPEATS))
        if possible and 1 < len(column.probe.spellings.texts) <= MOST_MODELS:
            counts = column.spellings.counts
            if (
                (names.is_model(name) or not np.ptp(counts))
                and len(counts) <= MOST_MODELS
                and _marks_models(rows, column, truth, key)
            ):
                return name
    return None


def split(rows: Rows, column: str, wanted: str | None) -> dict[str, Rows]:
    """Each model's rows, with the one under review first."""
    if (count := len(rows[column].spellings.texts)) > MOST_MODELS:
        raise InputError(
            f"{rows.file}: {quoted(column)} names {count:,} models, and the limit is {MOST_MODELS}.",
            "Check `model_column`.",
        )
    members = _members(rows[column])
    first = list(members)[:1] if wanted is None else names.matching(wanted, members)
    if not first:
        raise InputError(
            f"{rows.file} has no model {quoted(wanted)}. Its models are {listed(members, 20)}.", "Correct `model`."
        )
    return {name: rows.take(members[name]) for name in dict.fromkeys([first[0], *members])}
