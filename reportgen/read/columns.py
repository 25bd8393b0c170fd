"""Columns as every format delivers them, each knowing where its cells came from."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from reportgen.core.data.arrays import Array, code_counts
from reportgen.core.data.frozen import frozen
from reportgen.errors import InputError, quoted
from reportgen.read import floats, numbers

T = TypeVar("T")
PROBE_ROWS = 5000
"""Enough rows to tell what kind of column this is, and few enough to cost nothing."""
NO_LINE = -1
"""The line of a cell that stands for what a file lacks. A whole row of that kind may have any line below 0."""
LARGEST_NUMBER = 1e50
"""Its fourth power, summed over any number of rows, is still finite."""
Shape = Literal["empty", "vector", "fraction", "whole", "text"]
WRAPPED_ITEM = r"(?:(?:np|numpy)\.\w+|tensor)\(([-+.\w]+)\)"
"""A number in a list as NumPy or PyTorch prints it."""
_ITEM = rf'(?:"?[-+.\d][-+.\deE]*"?|nan|NaN|{WRAPPED_ITEM})'
_NUMBERS = rf"\s*{_ITEM}(?:[\s,;]+{_ITEM})+[\s,]*"
# The brackets must match: "(0, 10]" is the name of a class. Weka has none, and stars the highest.
_VECTOR = rf"^\s*(?:(?:[\w.]+\()?\[?\[{_NUMBERS}\]|\({_NUMBERS}\)|(?:[-.\dE]+,)*\*[-.\dE]+(?:,[-.\dE]+)*$)"


@frozen
class Origin:
    """Where cells came from, and how numbers are written there."""

    file: str
    row_noun: str = "row"
    """What `lines` count: "line", "row" or "record". Empty where rows have no numbers."""
    decimal: str | None = None
    """The decimal mark that the user named."""
    usual_decimal: str | None = None
    """The one that the file's other columns show."""
    semicolons: bool = False
    tool: str | None = None
    """The one whose log this is, if that is known."""
    roles: tuple[tuple[str, str], ...] = ()
    """Each that the tool's layout gives, with its column."""

    def marked(self, role: str) -> tuple[str, ...]:
        return tuple(column for each, column in self.roles if each == role)


class Spellings(NamedTuple):
    codes: Array
    """For each row, its place in `texts`."""
    texts: list[str]
    counts: Array


def is_list(kind: Any) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind))


def is_text(kind: Any) -> bool:
    if pa.types.is_dictionary(kind):
        kind = kind.value_type
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))


def as_text(values: Any) -> Any:
    """A missing cell becomes the empty text."""
    try:
        return values.cast(pa.string()).fill_null("")
    except (pa.ArrowNotImplementedError, pa.ArrowInvalid):
        return pa.chunked_array([["" if cell is None else str(cell) for cell in values.to_pylist()]], pa.string())


def is_number(kind: Any) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind))


def as_floats(values: Any) -> Array:
    """Of typed numbers or booleans. A missing cell becomes NaN."""
    kind = values.type
    if pa.types.is_decimal(kind):
        values = values.cast(pa.string())  # Arrow's direct cast can miss the nearest float.
    if pa.types.is_float16(kind) or pa.types.is_float32(kind):
        return floats.raised(np.asarray(values))
    wide = np.asarray(values.cast(pa.float64(), safe=False))
    return floats.raised_if_widened(wide) if pa.types.is_float64(kind) else wide


def with_one_dictionary(values: Any) -> Any:
    """Chunks whose own codes are a byte wide may have more different texts than that between them."""
    return values.cast(pa.dictionary(pa.int32(), values.type.value_type, values.type.ordered)).unify_dictionaries()


def _take(values: Any, rows: Array) -> Any:
    if values.num_chunks < 2 or len(rows) > PROBE_ROWS or (np.diff(rows) < 0).any():
        return values.take(rows)
    # Arrow would join all the chunks in order to pick a few rows.
    starts = np.cumsum([0, *map(len, values.chunks)])
    parts = np.split(rows, np.searchsorted(rows, starts[1:-1]))
    taken = [chunk.take(part - start) for chunk, part, start in zip(values.chunks, parts, starts, strict=False)]
    return pa.chunked_array(taken)


def lines_of(lines: Array | range, rows: Array) -> Array:
    return rows + lines.start if isinstance(lines, range) else lines[rows]


def line_numbers(lines: Array | range) -> Array:
    return np.arange(lines.start, lines.stop) if isinstance(lines, range) else lines


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    values: Any
    """An Arrow chunked array."""
    origin: Origin
    lines: Array | range
    only_for_totals: bool = False
    """Whether nobody asked for it, and it was read for the labels of totals in it."""

    def __len__(self) -> int:
        return len(self.values)

    def take(self, rows: Array) -> "Column":
        return replace(self, values=_take(self.values, rows), lines=lines_of(self.lines, rows))

    @cached_property
    def _remembered(self) -> dict[Callable[["Column"], Any], Any]:
        return {}

    def remembered(self, work: Callable[["Column"], T]) -> T:
        """For what a later stage works out from a column, and needs several times."""
        if work not in self._remembered:
            self._remembered[work] = work(self)
        found: T = self._remembered[work]
        return found

    def cell(self, row: int) -> str:
        return str(as_text(self.values.slice(row, 1))[0].as_py())

    def error(self, row: int, problem: str, remedy: str, /, **example: Any) -> InputError:
        place = f"{self.origin.file}, {self.origin.row_noun} {self.lines[row]}, column {quoted(self.name)}"
        return InputError(f"{place}: {quoted(self.cell(row))} {problem}.", remedy, **example)

    @property
    def is_typed_number(self) -> bool:
        return is_number(self.values.type)

    @property
    def declared_order(self) -> list[str] | None:
        """The values of an ordered categorical."""
        kind = self.values.type
        if not (pa.types.is_dictionary(kind) and kind.ordered and self.values.num_chunks):
            return None
        return list(as_text(pa.chunked_array([with_one_dictionary(self.values).chunk(0).dictionary])).to_pylist())

    @cached_property
    def probe(self) -> "Column":
        """Evenly spaced rows: enough to tell what kind of column this is."""
        if len(self) <= PROBE_ROWS:
            return self
        return self.take(np.linspace(0, len(self) - 1, PROBE_ROWS).astype(np.intp))

    @cached_property
    def spellings(self) -> Spellings:
        """Each distinct cell as text, and which of them each row holds. A missing cell is the empty text."""
        values = self.values
        if not pa.types.is_dictionary(values.type):
            values = (values if self.is_typed_number else as_text(values)).dictionary_encode()
        values = with_one_dictionary(values)
        if not len(values):
            return Spellings(np.zeros(0, np.int32), [], np.zeros(0, np.intp))
        texts = [*as_text(pa.chunked_array([values.chunk(0).dictionary])).to_pylist(), ""]
        places = pa.chunked_array([chunk.indices for chunk in values.chunks])
        codes = np.asarray(places.fill_null(len(texts) - 1) if places.null_count else places)
        counts = code_counts(codes, len(texts))
        used = np.flatnonzero(counts)
        if used[-1] >= len(used):
            # Some entries of the dictionary are in no row, so the codes close ranks.
            codes = (np.cumsum(counts > 0, dtype=np.int32) - 1)[codes]
        return Spellings(codes, [texts[index] for index in used], counts[used])

    def mapped(self, meaning: Callable[[str], Any], dtype: Any = bool) -> Array:
        """What each row's cell means. Each distinct text is asked about once."""
        return np.asarray(np.array(list(map(meaning, self.spellings.texts)), dtype)[self.spellings.codes])

    @cached_property
    def distinct_texts(self) -> tuple[Array, Any]:
        """As `spellings`, but the texts stay an Arrow array, which suits a million different ones."""
        coded = as_text(self.values).combine_chunks().dictionary_encode()
        return np.asarray(coded.indices), coded.dictionary

    @cached_property
    def parsed(self) -> numbers.Parsed:
        if self.is_typed_number or pa.types.is_boolean(self.values.type):
            return numbers.Parsed(as_floats(self.values), np.zeros(0, bool))
        style = (self.origin.decimal, self.origin.usual_decimal, self.origin.semicolons)
        if not pa.types.is_dictionary(self.values.type):
            return numbers.parse(as_text(self.values), *style)
        codes, texts, _ = self.spellings
        values, stray, doubtful, units = numbers.parse(pa.array(texts, pa.string()), *style)
        if doubtful is not None:
            doubtful = int(np.argmax(codes == doubtful))
        return numbers.Parsed(values[codes], stray[codes], doubtful, units)

    def numbers(self) -> Array:
        """NaN where a value is missing."""
        values, stray, doubtful, _ = self.parsed
        remedy = "Correct it, or empty the cell to leave the row out."
        if stray.any():
            raise self.error(int(stray.argmax()), self.parsed.problem, remedy)
        if doubtful is not None:
            problem = "could have a decimal mark or a thousands separator"
            likelier = "comma" if "." in self.cell(doubtful) else "point"
            raise self.error(doubtful, problem, "Name the decimal mark with `decimal`.", decimal=likelier)
        largest = max(np.fmax.reduce(values, initial=0), -np.fmin.reduce(values, initial=0))
        if largest > LARGEST_NUMBER:
            row = int(np.argmax(np.abs(values) > LARGEST_NUMBER))
            raise self.error(row, f"is infinite or beyond {LARGEST_NUMBER:g}", remedy)
        return values

    @cached_property
    def shape(self) -> Shape:
        """What most of the cells hold. A few stray ones do not make a column of numbers text."""
        if is_list(self.values.type):
            return "vector"
        values, stray, *_ = self.probe.parsed
        present = values[np.isfinite(values)]
        if stray.any():
            vectors = np.asarray(pc.match_substring_regex(as_text(self.probe.values), _VECTOR))
            if vectors.sum() > stray.sum() / 2:
                return "vector"
            if stray.sum() >= len(present):
                return "text"
        if not len(present):
            return "empty" if self.probe is self else self._shape_of_sparse()
        if pa.types.is_floating(self.values.type) and not _has_fraction(present):
            present = self.parsed.values
        return "fraction" if _has_fraction(present) else "whole"

    def _shape_of_sparse(self) -> Shape:
        """Where the probe met only missing cells."""
        filled = np.flatnonzero(self.mapped(lambda text: text.lower() not in numbers.MISSING))
        return self.take(filled[:PROBE_ROWS]).shape if len(filled) else "empty"


def _is_same_memory(one: Array, other: Array) -> bool:
    return one.ctypes.data == other.ctypes.data


def _has_fraction(values: Array) -> bool:
    return bool((values > np.floor(values)).any())


@dataclass(frozen=True, eq=False)
class Rows(Mapping[str, Column]):
    """Some columns of some rows."""

    columns: Mapping[str, Column]
    lines: Array | range

    @classmethod
    def of(cls, arrays: Mapping[str, Any], origin: Origin, lines: Array | range) -> "Rows":
        columns = {}
        for name, values in arrays.items():
            chunked = values if isinstance(values, pa.ChunkedArray) else pa.chunked_array([values])
            columns[name] = Column(name, chunked, origin, lines)
        return cls(columns, lines)

    def __getitem__(self, name: str) -> Column:
        return self.columns[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.columns)

    def __len__(self) -> int:
        return len(self.columns)

    @property
    def count(self) -> int:
        return len(self.lines)

    @property
    def origin(self) -> Origin:
        return next(iter(self.values())).origin

    @property
    def file(self) -> str:
        return self.origin.file

    def matrix(self, names: Sequence[str]) -> Array:
        """The numbers of these columns side by side. It is no copy if they already lie one after another."""
        columns = [self[name].numbers() for name in names]
        first = self[names[0]].values
        if first.num_chunks == 1 and first.type == pa.float64() and not first.null_count:
            buffer, size = first.chunk(0).buffers()[1], len(names) * self.count
            stored = np.frombuffer(buffer, np.float64, buffer.size // 8)[first.chunk(0).offset :][:size]
            if len(stored) == size and all(map(_is_same_memory, columns, stored.reshape(len(names), -1))):
                return stored.reshape(len(names), -1).T
        return np.array(columns).T

    def take(self, rows: Array) -> "Rows":
        lines = lines_of(self.lines, rows)

        def taken(column: Column) -> Column:
            own = lines if column.lines is self.lines else lines_of(column.lines, rows)
            return replace(column, values=_take(column.values, rows), lines=own)

        return Rows({name: taken(column) for name, column in self.items()}, lines)

    def chunks(self, size: int) -> Iterator["Rows"]:
        """At least one. They share the memory of these rows."""
        for start in range(0, max(self.count, 1), size):
            part = slice(start, start + size)
            columns = {
                name: replace(each, values=each.values[part], lines=each.lines[part]) for name, each in self.items()
            }
            yield Rows(columns, self.lines[part])

    def take_first(self, count: int) -> "Rows":
        return self.take(np.arange(count)) if count < self.count else self

    def without(self, rows: Array) -> "Rows":
        return self.take(np.delete(np.arange(self.count), rows)) if len(rows) else self

    def only(self, names: Iterable[str]) -> "Rows":
        return Rows({name: self[name] for name in names}, self.lines)
