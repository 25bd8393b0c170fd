"""Finds the header and the first case among the top rows of a typed or exported sheet."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import takewhile

import pyarrow as pa

from reportgen.core.data.frozen import frozen
from reportgen.read import names, numbers
from reportgen.read.numbers import is_number
from reportgen.read.settings import NameHints, ReadSettings
from reportgen.read.table import Note

TITLE_ROWS = 40
"""The header is looked for among this many rows that hold anything."""
SEARCHED_NAMES = 500
"""Of a very wide row, only the first cells are compared with known names."""
ROWS_UNDER_UNITS = 50
MOSTLY = 0.8
"""The share of numbers that makes a column one of numbers."""
ORANGE_HEADER_ROWS = 3
DECIMAL_COLUMNS = 30
"""So many columns show a file's decimal mark, if any do."""
Grid = Sequence[Sequence[str]]
_UNIT = re.compile(r"\s*([(\[]\D*[)\]]|%)\s*")
_ORANGE_TYPES = {"continuous", "numeric", "discrete", "categorical", "string", "text", "time", "c", "n", "d", "s", "t"}
_ORANGE_FLAGS = re.compile(r"(?:class|meta|weight|ignore|[cmwi])(?: .*)?|[^\s=]+=.*")
_WEKA_HEADER = ["inst#", "actual", "predicted", "error", "distribution"]
_LEVEL = re.compile(r"0\.\d+", re.ASCII)
_WRAPPED_NUMBER = re.compile(r"\d\W*\)")


@frozen
class SheetLayout:
    header: list[str]
    first: int
    """The index of the first row of data."""
    telling: int = 0
    """How many of the header's names are well known, or were given by the user."""
    notes: tuple[Note, ...] = ()
    targets: tuple[int, ...] = ()
    """The places of the columns that the header marks as what a model predicts."""


def extent(row: Sequence[str]) -> int:
    """The number of cells up to the last that holds anything."""
    return next((index for index in range(len(row), 0, -1) if row[index - 1].strip()), 0)


def _holds_numbers(rows: Grid, index: int) -> bool:
    cells = [row[index] for row in rows if index < len(row) and row[index].strip()]
    return sum(map(is_number, cells)) > len(cells) * MOSTLY


def _is_units(row: Sequence[str], below: Grid) -> bool:
    """Whether a row has words, such as "kg", where the rows below have numbers."""
    if len(below) < 2 or any(map(is_number, row)):
        return False
    filled = [index for index, cell in enumerate(row) if not numbers.is_missing(cell)]
    units = [row[index] for index in filled if _holds_numbers(below, index)]
    for unit in units:
        is_value = unit.strip().lower() in ("true", "false") or _WRAPPED_NUMBER.search(unit)
        if is_value or any(unit in other for other in below):
            return False
    return len(units) > 1 or "".join(row).strip() == "-" or any(map(_UNIT.fullmatch, units))


def _are_orange_rows(rows: Grid) -> bool:
    """Under the names, Orange writes each column's type or its classes, and then its flags (Orange/data/io_base.py)."""
    if len(rows) < 2:
        return False
    types, flags = ([cell.strip() for cell in row if cell.strip()] for row in rows)
    if not all(cell in _ORANGE_TYPES or " " in cell for cell in types) or not all(map(_ORANGE_FLAGS.fullmatch, flags)):
        return False
    # Its other words could as well be classes.
    return not {"continuous", "discrete"}.isdisjoint(types) or not {"class", "meta"}.isdisjoint(flags)


def _with_weka_names(header: list[str]) -> list[str]:
    """Weka writes "distribution" above the first class's probability, and nothing above the others."""
    if header[: len(_WEKA_HEADER)] != _WEKA_HEADER:
        return header
    rest = header[len(_WEKA_HEADER) :]
    others = len(list(takewhile(lambda name: not name, rest)))
    scores = [f"distribution.prob {number + 1}" for number in range(others + 1)]
    return [*_WEKA_HEADER[:-1], *scores, *rest[others:]] if others else header


def _with_levels(header: Sequence[str], below: Grid) -> tuple[list[str], int] | None:
    """sktime repeats a name over a row of levels, and for intervals a row of "lower" and "upper".

    Gives a name for each column, and the number of those rows.
    """
    levels, sides, *_ = ({place: cell for place, cell in enumerate(row) if cell} for row in [*below, [], []])
    names_above = {header[place] if place < len(header) else "" for place in levels}
    if len(levels) < 2 or len(names_above) > 1 or max(levels) >= len(header) or len(levels) == len(header):
        return None
    if not all(map(_LEVEL.fullmatch, levels.values())):
        return None
    has_sides = sides.keys() == levels.keys() and set(sides.values()) == {"lower", "upper"}
    named = list(header)
    for place, level in levels.items():
        named[place] = f"{sides[place]}_{100 * float(level):g}" if has_sides else f"quantile_{level}"
    count = 1 + has_sides
    # pandas gives the name of the index a row of its own.
    if len(below) > count and not header[0] and extent(below[count]) == 1:
        named[0], count = below[count][0], count + 1
    return named, count


def _known_names(cells: Sequence[str], settings: ReadSettings) -> int:
    given = {names.key(name) for name in settings.named} - {""}
    words = {cell for cell in cells[:SEARCHED_NAMES] if cell[0] not in "-0123456789"}
    return sum(settings.hints.is_header(word) or names.key(word) in given for word in words)


def _full_rows(grid: Grid, top: Mapping[int, Sequence[str]], width: int) -> list[int]:
    """Those that fill the table's width, or all but one cell of it, as a title does not."""
    widest = min(width, max(map(len, top.values())))
    least = max(widest - 1, min(widest, 2))
    full = []
    for index, cells in top.items():
        count = len(cells)
        if not grid[index][0].strip() and extent(grid[index]) == width:
            count += 1  # An index column has no name.
        if count >= least:
            full.append(index)
    return full


def _ends_the_titles(cells: Sequence[str], hints: NameHints) -> bool:
    """Of a full row: one of numbers is a case, and one with names such as "actual_genre" is the header."""
    return sum(map(is_number, cells)) > len(cells) / 2 or sum(map(hints.has_role, cells[:SEARCHED_NAMES])) > 1


def _header_row(grid: Grid, filled: Sequence[int], width: int, settings: ReadSettings) -> tuple[int, int]:
    """Its index, and how many known names it has."""
    top = {index: [cell for cell in grid[index] if cell.strip()] for index in filled[:TITLE_ROWS]}
    known = {index: _known_names(cells, settings) for index, cells in top.items()}
    full = _full_rows(grid, top, width)
    lowest = next((index for index in full if _ends_the_titles(top[index], settings.hints)), filled[-1])
    likely = [index for index in top if known[index] > 1] + [index for index in full if known[index]]
    likely = [index for index in likely if index <= lowest]
    at = (likely or full or filled)[0]
    return at, known[at]


def find_layout(grid: Grid, settings: ReadSettings) -> SheetLayout | None:
    """None if the grid is empty."""
    filled = [index for index, row in enumerate(grid) if extent(row)]
    if not filled:
        return None
    if settings.no_header:
        count = max(extent(grid[index]) for index in filled if len(grid[index]) == len(grid[filled[0]]))
        return SheetLayout([str(number + 1) for number in range(count)], filled[0])
    if _are_orange_rows(grid[1:ORANGE_HEADER_ROWS]):
        header, _, flags = grid[:ORANGE_HEADER_ROWS]
        width = extent(header)
        targets = tuple(place for place, cell in enumerate(flags[:width]) if cell.split()[:1] in (["class"], ["c"]))
        return SheetLayout(list(header[:width]), ORANGE_HEADER_ROWS, ORANGE_HEADER_ROWS, targets=targets)

    widths = Counter(extent(grid[index]) for index in filled)
    usual_width = max(widths, key=lambda count: (widths[count], count))
    at, known = _header_row(grid, filled, usual_width, settings)
    below = [index for index in filled if index > at]
    first, notes = at + 1, []
    if at != filled[0]:
        notes.append(Note("title-lines", {"n": filled.index(at)}))
    if levelled := _with_levels(grid[at], [grid[index] for index in below[:3]]):
        return SheetLayout(levelled[0], below[levelled[1] - 1] + 1, known, tuple(notes))
    if below and _is_units(grid[below[0]], [grid[index] for index in below[1:ROWS_UNDER_UNITS]]):
        first = below[0] + 1
        notes.append(Note("units-row"))

    width = extent(grid[at])
    if max((extent(grid[index]) for index in below), default=0) == usual_width:
        width = max(width, usual_width)  # The last columns may have no name.
    return SheetLayout(_with_weka_names(list(grid[at][:width])), first, known, tuple(notes))


def usual_decimal(header: Sequence[str], rows: Grid, hints: NameHints) -> str | None:
    """The decimal mark of the columns that matter most and show one."""
    if not rows:
        return None
    with_roles = [index for index, name in enumerate(header) if hints.has_role(name)]
    for chosen in (with_roles, range(len(header))):
        columns = ([row[index] if index < len(row) else "" for row in rows] for index in chosen[:DECIMAL_COLUMNS])
        if mark := numbers.mark_shown(pa.array(cells, pa.string()) for cells in columns):
            return mark
    return None
