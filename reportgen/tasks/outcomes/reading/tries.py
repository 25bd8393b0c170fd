"""Which rows are tries at one case, and which are other models' answers to it."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
import pyarrow as pa

from reportgen.cases.regrouping import numbered
from reportgen.core.data.arrays import Array, scramble, sorted_distinct
from reportgen.errors import quoted
from reportgen.options import Options
from reportgen.read.columns import Rows, line_numbers
from reportgen.read.items import gathered
from reportgen.read.names import has_word, is_one_of, other_words
from reportgen.schema.clues import hints, names, row_words
from reportgen.schema.clues.spelling import near_twins, with_one_form
from reportgen.schema.engine.given import free_columns
from reportgen.schema.rows import ids
from reportgen.tasks.outcomes.reading import terms
from reportgen.tasks.outcomes.reading.columns import called, texts

# With fewer cases, any column may happen to hold each of its values once for each.
FEWEST_CROSSED = 5
# Two names that differ only in case are both meant, unless one has less than this share of the other's rows.
SLIPS = 0.5


def _varieties(rows: Rows, columns: Sequence[str]) -> int:
    return len(sorted_distinct(ids.hashes([rows[name] for name in columns])))


def _counts_tries(name: str) -> bool:
    return is_one_of("".join(other_words(name, row_words.DRAW_FILLER, "index num")), terms.TRIES)


def named_models(rows: Rows, options: Options) -> list[str]:
    if options.model_column:
        return [options.model_column]
    free = [name for name in free_columns(options, rows) if name not in options.by and not _counts_tries(name)]
    named = [name for name in free if names.is_model(name) or is_one_of(name, terms.MODELS)]
    return [name for name in rows.origin.marked("model") or named if name in free and hints.distinct(rows[name]) > 1]


def id_candidates(head: Rows, options: Options) -> list[str]:
    """Those that may name a case, the likeliest first. Its question does, where nothing else will."""
    if given := options.id or head.origin.marked("id"):
        return list(given)
    free = free_columns(options, head)
    of_others = called(free, terms.PASSAGES, terms.CONVERSATIONS)
    loose = [name for name in ids.candidates(free) if names.is_id(name) and not names.is_subject(name)]
    loose = [name for name in loose if name not in of_others and not _counts_tries(name)]
    return list(dict.fromkeys([*called(free, terms.IDS), *loose, *called(free, terms.QUESTIONS, "task test case")]))


def naming(rows: Rows, options: Options) -> list[str]:
    found = id_candidates(rows, options)
    if options.id or rows.origin.marked("id"):
        return found
    # Only a column that is plainly an id is believed if it has so few values. Another holds kinds of case.
    fewest = {name: 0 if called([name], terms.IDS) else min(FEWEST_CROSSED, rows.count - 1) for name in found}
    found = [name for name in found if hints.distinct(rows[name]) > fewest[name]]
    found = [
        name for name in found if not called([name], "task") or not called(rows, terms.QUESTIONS) or len(found) == 1
    ]
    # A log may give each try an id of its own, beside that of its task.
    plain = [name for name in found if called([name], terms.IDS)]
    if len(plain) > 1 and is_one_of(plain[0], "id") and not ids.count_repeats([rows[plain[0]]]):
        return plain[1:2]
    return found[:1]


def case_key(rows: Rows, options: Options, truth: str | None) -> list[str]:
    """The id, and then any column that shows rows with one id to be different questions."""
    key, models = naming(rows, options), named_models(rows, options)
    if not key:
        return []
    free = free_columns(options, rows)
    questions = [name for name in called(free, terms.QUESTIONS) if not has_word(name, "prompt")]
    telling = [*called(free, terms.CATEGORIES), *questions, *called(free, terms.PASSAGES, "context choices options")]
    telling = (
        [] if options.id or rows.origin.tool else [*telling, *called(free, terms.EXPECTED), *filter(None, [truth])]
    )
    for name in dict.fromkeys([*telling, *(name for name in options.by if name in rows)]):
        if name not in models and _varieties(rows, [*models, *key, name]) > _varieties(rows, [*models, *key]):
            key.append(name)
    return key


def with_kinds_in_one_form(rows: Rows, options: Options) -> Rows:
    """These tell cases and models apart, so an accent must not."""
    kinds = [*called(rows, terms.CATEGORIES), *named_models(rows, options)]
    return Rows({**rows, **{name: with_one_form(rows[name]) for name in kinds}}, rows.lines)


def refuse_slips(rows: Rows, options: Options, key: Sequence[str]) -> None:
    """A rare spelling of a topic would cut a case's tries in two, and that of a model would make a further model."""
    kinds = [rows[name] for name in (*called(key[1:], terms.CATEGORIES), *named_models(rows, options))]
    for column in (column for column in kinds if column.shape == "text"):
        codes, spelt, counts = column.spellings
        for code, usual in near_twins(column):
            if counts[code] < SLIPS * counts[usual]:
                problem = f"may be another spelling of {quoted(spelt[usual])}"
                raise column.error(int(np.argmax(codes == code)), problem, "Spell it in one way.")


def _is_crossed(rows: Rows, name: str, key: Sequence[str]) -> bool:
    """Whether every case stands under each of a few values, which do not just count its tries."""
    column, cases = rows[name], _varieties(rows, key)
    count = len(column.spellings.texts) if column.shape != "vector" else 0
    if not 1 < count <= ids.MOST_MODELS or cases < FEWEST_CROSSED:
        return False
    counts_up = column.shape == "whole" and np.nanmin(column.parsed.values) in (0, 1)
    if counts_up and np.nanmax(column.parsed.values) - np.nanmin(column.parsed.values) == count - 1:
        return False
    return _varieties(rows, [*key, name]) == cases * count


def with_one_model_column(
    rows: Rows, options: Options, key: Sequence[str], used: Collection[str]
) -> tuple[Rows, Options]:
    """Settings such as a temperature tell models apart too, and must not be pooled as tries."""
    models = named_models(rows, options)
    if key and not rows.origin.tool:
        written = set(texts(rows)) - set(called(rows, "prompt"))
        for name in free_columns(options, rows):
            is_open = name not in (*key, *models, *used, *written) and not _counts_tries(name)
            if is_open and _is_crossed(rows, name, [*key, *models]):
                models.append(name)
    if len(models) < 2:
        return rows, replace(options, model_column=next(iter(models), None))
    name, parts = " / ".join(models), zip(*(rows[each].mapped(str, object) for each in models), strict=True)
    joined = replace(rows[models[0]], name=name, values=pa.chunked_array([list(map(" / ".join, parts))]))
    kept = {each: column for each, column in rows.items() if each not in models or each in options.show}
    return Rows({**kept, name: joined}, rows.lines), replace(options, model_column=name)


def _cases(rows: Rows, key: Sequence[str], model_column: str | None) -> Array:
    """Each row's case, numbered as they first stand. A row without an id is a case of its own."""
    own = ids.hashes([rows[name] for name in key])
    own = np.where(own == ids.BLANK, scramble(line_numbers(rows.lines).astype(np.uint64)), own)
    if model_column:
        own = scramble(own) + ids.hashes([rows[model_column]])
    return numbered(own)


def one_row_a_case(rows: Rows, options: Options, key: Sequence[str], listed: Collection[str], merit: Array) -> Rows:
    """The `listed` columns list a case's tries. Any other that differs between them describes no case, and goes.

    A column that is to be shown has the cell of the try with the least `merit`.
    """
    cases = _cases(rows, key, options.model_column)
    sizes = np.bincount(cases)
    if len(sizes) == rows.count:
        return rows
    order, starts = np.lexsort((merit, cases)), np.cumsum(sizes) - sizes
    # A case stands where its first try does. Its worst try's place would tell of its result.
    firsts = np.argsort(cases, kind="stable")[starts]
    first, columns, free = rows.take(firsts), {}, free_columns(options, rows)
    for name, column in rows.items():
        if name in listed:
            columns[name] = replace(first[name], values=gathered(column, order, sizes))
            continue
        cells = ids.quick_hashes([column])
        differs = cells != cells[firsts][cases]
        if not differs.any():
            columns[name] = first[name]
        elif name in options.show:
            columns[name] = replace(first[name], values=column.take(order[starts]).values)
        elif name not in free:
            problem = f"differs from another try with the same {quoted(key[0])}"
            raise column.error(int(differs.argmax()), problem, "If they are two cases, tell them apart with `id`.")
    return Rows(columns, first.lines)
