"""The cells of a workbook's sheets, as text."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from reportgen.core.data.frozen import frozen
from reportgen.errors import InputError, quoted
from reportgen.read.formats.files import File, reading
from reportgen.read.formats.sheet_xml import Cell, SheetFacts, column_letters, ods_facts, xlsx_facts

LARGEST_AREA, SPARSEST = 5_000_000, 20
"""Calamine takes 32 bytes for every cell up to the farthest one. A larger sheet must have one cell in twenty filled."""


@frozen
class Sheet:
    rows: dict[int, list[Any]]
    """Those that hold anything, by their index."""
    errors: dict[Cell, str]
    merged: list[tuple[Cell, Cell]]
    """The first and last cell of each range."""


def cell_text(cell: Any) -> str:
    if isinstance(cell, float) and cell.is_integer():
        return str(int(cell))
    return str(cell)


class Book:
    def __init__(self, file: File) -> None:
        from python_calamine import CalamineWorkbook, SheetVisibleEnum

        self.name = file.name
        with file.open() as (stream, _):
            content = stream.read()
        with self._reading():
            is_zip = zipfile.is_zipfile(io.BytesIO(content))
            self._archive = zipfile.ZipFile(io.BytesIO(content)) if is_zip else None
            # Calamine loads every sheet of an OpenDocument file as it opens it.
            self._is_ods = self._archive is not None and "content.xml" in self._archive.namelist()
            ods_sheets = ods_facts(self._archive) if self._archive and self._is_ods else []
            for number, facts in enumerate(ods_sheets, 1):
                self._check_reach(str(number), facts)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        self.sheet_names: list[str] = self._book.sheet_names
        self.hidden = {sheet.name for sheet in self._book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
        self._facts = dict(zip(self.sheet_names, ods_sheets, strict=False))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        from python_calamine import CalamineError

        try:
            with reading(self.name):
                yield
        except CalamineError as error:
            problem = f"Cannot read {self.name} as a workbook: {str(error).rstrip('.')}."
            raise InputError(problem, "Save it again, or as CSV.") from None

    def _check_reach(self, sheet: str, facts: SheetFacts) -> None:
        if facts.rows * facts.columns > max(LARGEST_AREA, SPARSEST * facts.filled):
            raise InputError(
                f"{self.name}, sheet {quoted(sheet)}: a few cells lie far from the rest, out to row {facts.rows} and "
                f"column {column_letters(facts.columns - 1)}.",
                "Delete them (Ctrl+End goes there), or copy the table to a new workbook.",
            )

    def _facts_of(self, name: str) -> SheetFacts:
        if name not in self._facts:
            self._facts[name] = xlsx_facts(self._archive, name) if self._archive else SheetFacts()
        return self._facts[name]

    def sheet(self, name: str, most_rows: int | None = None) -> Sheet:
        from python_calamine import CellError

        with self._reading():
            facts = self._facts_of(name)
            self._check_reach(name, facts)
            loaded = self._book.get_sheet_by_name(name, load_merged_cells=not self._is_ods)
            rows: dict[int, list[Any]] = {}
            errors = dict(facts.errors)
            if loaded.start is not None:
                # The rows start with the sheet's first, but the cells only with the first column in use.
                margin: list[Any] = [""] * loaded.start[1]
                error_rows = {row for row, _ in errors}
                sheet_rows: Iterator[Any] = loaded.iter_rows(preserve_errors=True)
                for index, cells in enumerate(sheet_rows):
                    if cells.count("") < len(cells) or index in error_rows:
                        rows[index] = row = margin + cells
                        if CellError in map(type, row):
                            for column, cell in enumerate(row):
                                if isinstance(cell, CellError):
                                    errors[index, column], row[column] = cell.value, ""
                    if len(rows) == most_rows:
                        break
            return Sheet(rows, errors, facts.merged if self._is_ods else loaded.merged_cell_ranges)
