"""What a reader is told: how the file was saved, and which names are worth looking for."""

from collections.abc import Callable

from reportgen.core.data.frozen import frozen


@frozen
class NameHints:
    """Questions about a name that help to find a header or a sheet. Whoever knows what names mean answers them."""

    is_header: Callable[[str], bool]
    """Whether a cell with this text is surely a column's name, not a value."""
    has_role: Callable[[str], bool]
    is_score: Callable[[str], bool]
    is_id: Callable[[str], bool]
    is_counter: Callable[[str], bool]
    """Whether the column only numbers the rows."""
    is_training: Callable[[str], bool]


@frozen
class ReadSettings:
    hints: NameHints
    named: tuple[str, ...] = ()
    """Columns that the user named, and that the header therefore holds."""
    no_header: bool = False
    sep: str | None = None
    decimal: str | None = None
    encoding: str | None = None
    sheet: str | None = None
