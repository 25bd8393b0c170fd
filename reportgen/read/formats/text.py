"""CSV and its relatives. Arrow reads regular blocks fast; the csv module reads the rest and says what is wrong."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from reportgen.core.data.arrays import Array
from reportgen.core.data.threads import threaded
from reportgen.errors import InputError, quoted
from reportgen.read import names
from reportgen.read.columns import Origin, Rows, as_text
from reportgen.read.formats.decoding import line_ends, read_blocks
from reportgen.read.formats.dialect import is_one_column, sniff, unquoted_lines
from reportgen.read.formats.fields import BadQuote, records, with_doubled_quotes
from reportgen.read.formats.files import File
from reportgen.read.formats.layout import extent, usual_decimal
from reportgen.read.settings import ReadSettings
from reportgen.read.table import Progress, Table, Wanted, check_width, ignore_progress, no_rows

BLOCK = 1 << 22
"""In characters. Larger blocks cost memory for unused columns; smaller ones slow a file read in batches."""
WIDE, WIDE_BLOCK = 100, 4 * BLOCK
"""Each block has a cost for each column, so with more columns than this the blocks are larger."""
HEAD_CHARACTERS = 1 << 20
FEW_DISTINCT = 100
"""With no more different cells than this in its head, a column is stored as codes."""
MARKDOWN_FENCES = ("```", "~~~")
_LABELS = pa.dictionary(pa.int32(), pa.string())
_NULLS = ["", "NA", "NaN", "nan", "null", "NULL", "None", "?"]


class TextTable(Table):
    def __init__(self, file: File, settings: ReadSettings) -> None:
        self.file, self.encoding = file, settings.encoding
        self.name, self.files = file.name, [file.content]
        _, top = next(read_blocks(file, settings.encoding, ignore_progress, HEAD_CHARACTERS), (1, ""))
        self.is_one_column = is_one_column(top)
        dialect = sniff(unquoted_lines(top) if self.is_one_column else top, settings)
        if dialect is None or not dialect.sample:
            raise no_rows(file.name)
        check_width(len(dialect.layout.header), file.name)
        self.dialect, self.notes = dialect, dialect.layout.notes
        self.header = names.distinct(dialect.layout.header)
        self.targets = [self.header[place] for place in dialect.layout.targets]
        mark = usual_decimal(self.header, dialect.sample, settings.hints)
        self.origin = Origin(file.name, "line", settings.decimal, mark, dialect.sep == ";")
        self.head = self._irregular(*self._data(1, top), Wanted(self.header), len(dialect.sample))

    def _data(self, line: int, block: str) -> tuple[int, str]:
        """Without whatever lies above the first row of data."""
        block = unquoted_lines(block) if self.is_one_column else block
        above = self.dialect.first_line - line
        if above <= 0:
            return line, block
        return line + above, "".join(block.split("\n", above)[above:])

    def batches(self, wanted: Wanted, progress: Progress) -> Iterator[Rows]:
        texts = {name: self._text_type(name) for name in wanted.names if name not in wanted.numeric}
        typed = dict.fromkeys(wanted.numeric, pa.float64()) | texts

        has_blank_cases = wanted.has_blank_cases(self.header)

        def read(numbered: tuple[int, str]) -> Rows:
            line, block = self._data(*numbered)
            rows = self._regular(line, block, typed, has_blank_cases)
            if rows is None and wanted.numeric:
                rows = self._regular(line, block, dict.fromkeys(wanted.numeric, pa.string()) | texts, has_blank_cases)
            return (rows or self._irregular(line, block, wanted)).only(wanted.names)

        size = WIDE_BLOCK if len(wanted.names) > WIDE else BLOCK
        blocks = read_blocks(self.file, self.encoding, progress, size)
        return (rows for rows in threaded(read, blocks) if rows.count)

    def _text_type(self, name: str) -> Any:
        return _LABELS if len(self.head[name].spellings.texts) <= FEW_DISTINCT else pa.string()

    def _regular(self, line: int, block: str, types: dict[str, Any], has_blank_cases: bool) -> Rows | None:
        """None unless every line is one record with the usual number of fields."""
        trailing = [f"\0{index}" for index in range(len(self.dialect.sample[0]) - len(self.header))]
        types = types | dict.fromkeys(trailing, pa.null())
        sep = self.dialect.sep
        if sep == " " and ("  " in block or "\n " in block or " \n" in block):
            return None
        reading = pyarrow.csv.ReadOptions(
            column_names=self.header + trailing, block_size=4 * len(block) + 1, use_threads=False
        )
        has_quotes = '"' in block
        parsing = pyarrow.csv.ParseOptions(
            delimiter=sep, quote_char=has_quotes and '"', newlines_in_values=has_quotes, ignore_empty_lines=False
        )
        content = block.encode()
        converting = pyarrow.csv.ConvertOptions(column_types=types, include_columns=list(types), null_values=_NULLS)
        try:
            table = pyarrow.csv.read_csv(pa.py_buffer(content), reading, parsing, converting)
        except pa.ArrowInvalid:
            return None
        last_line = block[block.rfind("\n", 0, -1) + 1 :]
        line_count = line_ends(content) + (not block.endswith("\n"))
        if len(table) != line_count or last_line.count('"') % 2:
            return None
        rows = Rows.of(dict(zip(types, table.columns, strict=True)), self.origin, range(line, line + len(table)))
        suspects = _all_blank(table)
        lines = block.split("\n") if len(suspects) else []
        nothing = "" if has_blank_cases else f'{sep} \t"'
        return rows.without(np.array([row for row in suspects if not lines[row].strip(nothing)], np.intp))

    def _irregular(self, line: int, block: str, wanted: Wanted, most: int | None = None) -> Rows:
        try:
            return self._by_record(line, block, wanted, most)
        except InputError as error:
            if '\\"' not in block:
                raise
            try:
                return self._by_record(line, with_doubled_quotes(block), wanted, most)
            except InputError:
                raise error from None

    def _by_record(self, line: int, block: str, wanted: Wanted, most: int | None) -> Rows:
        position = {name: index for index, name in enumerate(self.header)}
        positions, width = [position[name] for name in wanted.names], len(self.header)
        lines: list[int] = []
        kept: list[list[str]] = []
        try:
            for number, row in records(block, self.dialect.sep, line, strict=most is None, width=width):
                filled = extent(row)
                if not filled and not (wanted.has_blank_cases(self.header) and len(row) >= width):
                    continue
                if not filled <= width <= len(row):
                    raise self._ragged(number, row)
                lines.append(number)
                kept.append([row[index] for index in positions])
                if len(kept) == most:
                    break
        except BadQuote as error:
            problem = f"{self.name}, line {error.line}: a quotation mark is not closed, or text follows it."
            raise InputError(problem, 'Correct the line. Inside quotes, write a quotation mark twice: "".') from None
        cells = zip(*kept, strict=True) if kept else [[]] * len(positions)
        arrays = {name: pa.array(column, pa.string()) for name, column in zip(wanted.names, cells, strict=True)}
        return Rows.of(arrays, self.origin, np.array(lines, np.intp))

    def _ragged(self, line: int, row: list[str]) -> InputError:
        place = f"{self.name}, line {line}"
        if row[0].startswith(MARKDOWN_FENCES):
            problem = f"{place}: {quoted(row[0])} is the fence of a Markdown code block."
            return InputError(problem, "Keep only the lines between the fences.")
        fields = "1 field" if len(row) == 1 else f"{len(row)} fields"
        # The line is not quoted, since any of its cells may be private.
        problem = f"{place}: it has {fields}, but the header has {len(self.header)}."
        if len(row) < len(self.header):
            return InputError(problem, "The file may be cut off. Correct or remove the line.")
        return InputError(
            problem, "Put quotes around a value that holds the separator, or name the right one with `sep`."
        )


def _is_blank(values: Any) -> Array:
    if pa.types.is_floating(values.type):
        return np.asarray(values.is_null())
    return np.asarray(pc.equal(pc.utf8_trim_whitespace(as_text(values)), ""))


def _all_blank(table: Any) -> Array:
    """The rows in which every column is empty. Numbers come first, being the quickest to check."""
    first, *others = sorted(table.columns, key=lambda column: not pa.types.is_floating(column.type))
    rows = np.flatnonzero(_is_blank(first))
    for values in others:
        if not len(rows):
            break
        rows = rows[_is_blank(values.take(rows))]
    return rows
