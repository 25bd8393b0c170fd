"""What a reader of any format offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import field
from functools import partial, reduce
from pathlib import Path
from typing import Any, Protocol, TypeVar

from reportgen.core.data.cases import add
from reportgen.core.data.frozen import frozen
from reportgen.errors import InputError
from reportgen.read.columns import Rows
from reportgen.read.joining import concatenated

T = TypeVar("T")
HEAD_ROWS = 500
"""The rows that are read with every column, to choose those worth reading in full."""
MOST_COLUMNS = 30_000
"""Room for a score for each class of the largest common label sets."""
BATCH_ROWS, BATCH_CELLS = 1 << 18, 1 << 24
"""A batch takes about a hundred megabytes at most, however wide it is."""
FEWEST_BATCH_ROWS = 1000
Progress = Callable[[float], None]
Numbered = tuple[int, Any]
Work = Callable[[int, Iterator[Rows]], Iterable[Numbered]]
"""What another machine does with a partition, given its number and its batches."""


@frozen
class Wanted:
    names: Sequence[str]
    numeric: Collection[str] = ()
    """Those that a reader of text may parse as it goes."""
    listed: Mapping[str, str] = field(default_factory=dict)
    """Those whose cells are known to list labels, each with its separator."""

    def has_blank_cases(self, header: Iterable[str]) -> bool:
        """Whether a row of blank cells is a case with no labels. Beside an id or a score, it would be a gap."""
        return all(self.listed.get(name) for name in header)

    def of(self, names: Sequence[str]) -> "Wanted":
        """Other columns, to be read in the same way."""
        listed = {name: separator for name, separator in self.listed.items() if name in names}
        return Wanted(names, set(names) & set(self.numeric), listed)

    @property
    def batch_rows(self) -> int:
        return max(FEWEST_BATCH_ROWS, min(BATCH_ROWS, BATCH_CELLS // max(len(self.names), 1)))


@frozen
class Note:
    """Something done to the input that the user should know of. Its sentence is in templates/."""

    code: str
    facts: dict[str, object] = field(default_factory=dict)


class NoRows(InputError):
    """An error for a file, but nothing unusual in one part of a folder."""


class Spread(Protocol):
    """Numbered values on other machines. They are worked out only when their total is asked for."""

    def beside(self, more: Iterable[Numbered]) -> "Spread": ...

    def by_number(self, work: Callable[[int, list[Any]], Iterable[Numbered]], count: int) -> "Spread":
        """The work gets all the values that share one of `count` numbers."""

    def total(self) -> Any:
        """Added up in the order of their numbers."""


def _summed(summarise: Callable[[Rows], Any], number: int, batches: Iterator[Rows]) -> Iterator[Numbered]:
    for first in batches:
        yield number, reduce(add, map(summarise, batches), summarise(first))


class Table(ABC):
    name: str
    head: Rows
    """The first rows, with every column."""
    files: Sequence[Path | bytes] = ()
    """What was read: paths, or the bytes of a pipe."""
    notes: Sequence[Note] = ()
    targets: Sequence[str] = ()
    """The columns that the file itself marks as what a model predicts."""
    labelled: Sequence[str] = ()
    """The columns that come with every batch, since they hold the labels of totals."""
    rows_known: float = 0
    """The number of rows, where it is known without reading them."""
    in_memory: bool = False
    is_remote: bool = False
    """Whether its rows lie on other machines, so that it can only be folded."""
    is_shuffled: bool = False
    """Whether its batches may come out of the order of their lines."""

    @property
    def names(self) -> list[str]:
        return list(self.head)

    @abstractmethod
    def batches(self, wanted: Wanted, progress: Progress) -> Iterator[Rows]: ...

    def map_reduce(self, wanted: Wanted, summarise: Callable[[Rows], T], progress: Progress) -> T:
        if self.is_remote:
            total: T = self.spread(wanted, partial(_summed, summarise)).total()
            return total
        return reduce(add, map(summarise, regrouped(self.batches(wanted, progress), wanted.batch_rows)))

    def spread(self, wanted: Wanted, work: Work) -> Spread:
        """Only a remote table has this."""
        raise NotImplementedError


def ignore_progress(share: float) -> None:
    pass


def regrouped(pieces: Iterable[Rows], least: int) -> Iterator[Rows]:
    """Small pieces joined into batches, as each batch has a fixed cost. All but the last have `least` rows or more."""
    held: list[Rows] = []
    count = 0
    for piece in pieces:
        held.append(piece)
        count += piece.count
        if count >= least:
            yield concatenated(held)
            held, count = [], 0
    if held:
        yield concatenated(held)


def check_width(count: int, file: str) -> None:
    if count > MOST_COLUMNS:
        raise InputError(f"{file} has {count:,} columns, and the limit is {MOST_COLUMNS:,}.", "Save only those needed.")


def no_rows(file: str) -> InputError:
    return NoRows(f"{file} has no rows of data.", "Check the step that writes it.")
