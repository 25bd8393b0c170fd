"""How a text file separates its fields."""

import re
from dataclasses import replace
from itertools import islice

from reportgen.core.data.frozen import frozen
from reportgen.read.formats.fields import records
from reportgen.read.formats.layout import Grid, SheetLayout, extent, find_layout
from reportgen.read.settings import ReadSettings
from reportgen.read.table import HEAD_ROWS

# Commas come late because they are also decimal marks.
SEPARATORS = ("\t", ";", "|", ",", " ")
SNIFFED_ROWS = 120
"""Each separator is tried on this many rows: a long title, and enough data below it."""
_DECLARED = re.compile(r'"?sep=(.)"?[,;\t]*\n', re.IGNORECASE)
"""Excel's way to name the separator, on a first line of its own."""
_ONE_CELL = re.compile(r'^"((?:[^"\n]|"")*+)"$', re.MULTILINE)


@frozen
class Dialect:
    sep: str
    layout: SheetLayout
    first_line: int
    sample: Grid
    """The first rows of data."""

    @property
    def agreement(self) -> float:
        """The share of rows that have as many fields as the header."""
        width = len(self.layout.header)
        if width < 2:
            return 0.0
        if not self.sample:
            return 1.0
        return sum(extent(row) <= width <= len(row) for row in self.sample) / len(self.sample)

    @property
    def merit(self) -> tuple[bool, int, bool, float]:
        """Spaces also part the words of a title, so known names do not speak for them."""
        known_names = 0 if self.sep == " " else self.layout.telling
        return self.agreement >= 0.5, known_names, bool(self.sample), self.agreement


def _has_row_names(sample: Grid, width: int, sep: str, first_row: str) -> bool:
    """R and pandas print row names without a heading. Between commas only R does, and it quotes them."""
    one_more = all(len(row) == width + 1 for row in sample) and any(row[-1] for row in sample)
    all_different = len({row[0] for row in sample}) == len(sample)
    return one_more and all_different and (sep in " \t" or first_row.startswith('"'))


def _dialect(text: str, sep: str, first_line: int, settings: ReadSettings, rows: int) -> Dialect | None:
    top = list(islice(records(text, sep, first_line), rows))
    layout = find_layout([row for _, row in top], settings)
    if layout is None:
        return None
    if layout.first >= len(top):
        return Dialect(sep, layout, top[-1][0] + 1, [])
    start = top[layout.first][0]
    sample = [row for _, row in top[layout.first :] if extent(row)]
    header = layout.header
    if header[0] == "#" and sep == " ":
        header = header[1:]  # NumPy writes its header as a comment.
    elif _has_row_names(sample, len(header), sep, text.split("\n", start - first_line)[-1]):
        header = ["", *header]
    return Dialect(sep, replace(layout, header=header), start, sample)


def _likeliest_separator(text: str, first_line: int, settings: ReadSettings) -> str:
    likely = []
    for sep in SEPARATORS:
        dialect = _dialect(text, sep, first_line, settings, SNIFFED_ROWS) if sep in text else None
        if dialect is None:
            continue
        most_rows_fit, known_names, *_ = dialect.merit
        if most_rows_fit or known_names > 1:
            likely.append(dialect)
    return max(likely, key=lambda dialect: dialect.merit).sep if likely else ","


def is_one_column(text: str) -> bool:
    """Whether whole lines are quoted, as a spreadsheet saves a file that it did not split into columns."""
    header = _ONE_CELL.match(text)
    return header is not None and any(sep in header[1] for sep in ",;\t") and not _ONE_CELL.sub("", text).strip()


def unquoted_lines(text: str) -> str:
    return _ONE_CELL.sub(lambda line: line[1].replace('""', '"'), text)


def sniff(text: str, settings: ReadSettings) -> Dialect | None:
    """From the top of a file. None if there is nothing in it."""
    sep, first_line = settings.sep, 1
    declared = _DECLARED.match(text)
    if declared:
        sep, text, first_line = sep or declared[1], text[declared.end() :], 2
    sep = sep or _likeliest_separator(text, first_line, settings)
    return _dialect(text, sep, first_line, settings, HEAD_ROWS)
