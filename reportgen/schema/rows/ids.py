"""Ids, compared as text through 64-bit hashes."""

from collections.abc import Iterable, Sequence
from functools import cache, reduce
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.arrays import Array, bits, scramble
from reportgen.core.data.threads import threaded
from reportgen.read.columns import PROBE_ROWS, Column, as_text, is_text
from reportgen.schema.clues import names, row_words

# Each is read in full, so a table with many ids of other things must not cost them all.
MOST_CANDIDATES = 3
# No report can compare more models than the first. Up to the second, a stack under any name is known and refused.
MOST_MODELS, MOST_RECOGNISED = 50, 2000
# A sorted or alternating sequence shows fewer different runs of four than this, within its first rows.
FEWEST_PATTERNS, PATTERN_ROWS = 10, 300
# A whole number of so many digits fits in 64 bits.
MOST_DIGITS = 18
LARGEST_INTEGER = 10**MOST_DIGITS
# An integer is one id whether it was saved as 7, "7" or 7.0. "007" is other text.
_INTEGER = rf"(?:0|-?[1-9]\d{{0,{MOST_DIGITS - 1}}})"
# On fewer cells, threads cost more than they save.
THREADED_CELLS = 100_000
# With a smaller share of different texts among a column's first rows, it pays to look each one up.
RECURRING = 0.9
BLANK = np.uint64(0)
# Keeps the id 0 apart from a blank.
_OFFSET = np.uint64(0x9E3779B97F4A7C15)


def _hash_integers(values: Any) -> Array:
    return scramble(np.asarray(values, np.int64).view(np.uint64) + _OFFSET)


def _are_plain_digits(texts: pa.Array) -> bool:
    """As ids mostly are, which spares them the slower pattern."""
    if not pc.all(pc.ascii_is_decimal(texts)).as_py():
        return False
    lengths = pc.binary_length(texts)
    is_padded = pc.and_(pc.starts_with(texts, "0"), pc.greater(lengths, 1))
    return bool(pc.max(lengths).as_py() <= MOST_DIGITS and not pc.any(is_padded).as_py())


def _hash_texts(texts: pa.Array) -> Array:
    if _are_plain_digits(texts):
        return _hash_integers(texts.cast(pa.int64()))
    texts = pc.utf8_trim_whitespace(texts)
    whole = pc.match_substring_regex(texts, rf"^{_INTEGER}(?:\.0+)?$")
    digits = texts.filter(whole)
    if pc.any(pc.match_substring(digits, ".")).as_py():
        digits = pc.replace_substring_regex(digits, r"\.0+$", "")
    hashes, whole = np.empty(len(texts), np.uint64), np.asarray(whole)
    hashes[whole] = _hash_integers(digits.cast(pa.int64()))
    if not whole.all():
        # Stored reports hold fingerprints made with this hash.
        from pandas.util import hash_array

        others = texts.filter(pa.array(~whole))
        found = hash_array(np.asarray(others, dtype=object), categorize=False)
        hashes[~whole] = np.where(np.asarray(pc.equal(others, "")), BLANK, found)
    return hashes


def _recurs(texts: pa.Array) -> bool:
    return len(texts) > PROBE_ROWS and len(texts[:PROBE_ROWS].unique()) < RECURRING * PROBE_ROWS


def _hash_chunk(chunk: pa.Array) -> Array:
    """A text that stands in many rows is hashed once."""
    if pa.types.is_string(chunk.type) and _recurs(chunk):
        chunk = chunk.dictionary_encode()
    if pa.types.is_dictionary(chunk.type) and is_text(chunk.type) and len(chunk.dictionary) < len(chunk):
        codes = np.asarray(chunk.indices.cast(pa.int32()).fill_null(-1))
        return np.append(_hash_texts(chunk.dictionary.fill_null("")), BLANK).take(codes)
    if pa.types.is_floating(chunk.type):
        whole = pc.and_(pc.equal(pc.floor(chunk), chunk), pc.less(pc.abs(chunk), float(LARGEST_INTEGER)))
        if pc.all(whole).as_py():
            chunk = chunk.cast(pa.int64(), safe=False)
    if pa.types.is_signed_integer(chunk.type) and not chunk.null_count:
        values = np.asarray(chunk, np.int64)
        if (np.abs(values) < LARGEST_INTEGER).all():
            return _hash_integers(values)
    return _hash_texts(as_text(pa.chunked_array([chunk])).combine_chunks())


def _hash_column(column: Column) -> Array:
    found = threaded(_hash_chunk, column.values.chunks, len(column) > THREADED_CELLS and column.values.num_chunks > 1)
    hashes = np.concatenate([np.zeros(0, np.uint64), *found])
    hashes.flags.writeable = False
    return hashes


def _joined(parts: Iterable[Array]) -> Array:
    return reduce(lambda total, own: scramble(total) + own, parts)


def hashes(columns: Sequence[Column]) -> Array:
    return _joined(column.remembered(_hash_column) for column in columns)


def _spelt_alike(column: Column) -> Any:
    texts = pc.utf8_trim_whitespace(as_text(column.values))
    has_points = pc.any(pc.match_substring(texts, ".")).as_py()
    return pc.replace_substring_regex(texts, rf"^({_INTEGER})\.0+$", r"\1") if has_points else texts


def lookup_keys(ours: Column, theirs: Column) -> tuple[Array, Array]:
    """As hashes, but only for finding our ids among theirs. For texts that seldom recur, that is far quicker."""
    if not ours.values.type == theirs.values.type == pa.string():
        return hashes([ours]), hashes([theirs])
    own, known = _spelt_alike(ours), pa.chunked_array([[""], *_spelt_alike(theirs).chunks])
    keys = pc.index_in(pa.chunked_array([*own.chunks, *known.chunks[1:]], pa.string()), known).fill_null(len(known))
    found = np.asarray(keys).astype(np.uint64)
    return found[: len(own)], found[len(own) :]


def quick_hashes(columns: Sequence[Column]) -> Array:
    """Only for comparing rows of the same columns: floats are not first turned into text."""

    def of(column: Column) -> Array:
        if not pa.types.is_floating(column.values.type):
            return column.remembered(_hash_column)
        values = column.parsed.values
        return np.where(np.isnan(values), BLANK, scramble(bits(values) + _OFFSET))

    return _joined(map(of, columns))


@cache
def _nobody() -> Array:
    return _hash_texts(pa.array(["", *row_words.NOBODY.split()]))


def known_hashes(columns: Sequence[Column]) -> Array:
    """BLANK also for "NA" and the like."""
    found = hashes(columns)
    return np.where(np.isin(found, _nobody()), BLANK, found)


def repeated(found: Array) -> Array:
    """The hashes that occur more than once, once for each further time."""
    ordered = np.sort(found)
    again = ordered[1:][ordered[1:] == ordered[:-1]]
    return np.asarray(again[again != BLANK])


def count_repeats(columns: Sequence[Column]) -> int:
    """The rows that repeat an earlier one in all these columns."""
    return len(repeated(quick_hashes(columns)))


def candidates(header: Sequence[str]) -> list[str]:
    """The columns that are called an id, the plainest first, or else a leading index."""
    found = [name for name in header if names.is_id(name) and not names.is_model(name)]
    found.sort(key=lambda name: names.plain_role(name) is None)
    return found[:MOST_CANDIDATES] or [name for name in header[:1] if names.is_counter(name)]


def key(header: Sequence[str], given: Sequence[str]) -> Sequence[str]:
    """The likeliest id, before it is known whether models are stacked."""
    return given or list(filter(names.is_id, candidates(header)))[:1]


def is_irregular(sequence: Array) -> bool:
    """Whether two groups would hardly hold this sequence by chance or by design."""
    start = sequence[:PATTERN_ROWS].tolist()
    return len(set(zip(start, start[1:], start[2:], start[3:], strict=False))) >= FEWEST_PATTERNS
