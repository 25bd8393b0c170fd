"""The kinds of number that a message can hold. A language and a unit decide how each is written."""

from typing import TypeAlias

from reportgen.core.data.frozen import frozen


@frozen
class Count:
    """Of cases or rows. A weighted count need not be whole."""

    value: float


@frozen
class Percent:
    share: float
    decimals: int = 0


@frozen
class Number:
    """Rounded to what its margin supports, or else to three digits."""

    value: float
    margin: float | None = None


@frozen
class Fixed:
    value: float
    decimals: int


@frozen
class Exact:
    """A value from the input or the options."""

    value: float
    digits: int = 10


@frozen
class BesideLimit:
    """With as many digits as it takes to show on which side of the limit it lies."""

    value: float
    limit: float
    is_share: bool = False


@frozen
class Figure:
    """A number in a metric's unit: a share, a plain number, the target's unit or money."""

    unit: str
    value: float
    margin: float | None = None


@frozen
class Shift:
    """A difference between two figures. Between shares it is in percentage points."""

    size: Figure
    signed: bool = True


@frozen
class Price:
    """An amount of money as the user gave it."""

    value: float


Quantity: TypeAlias = Count | Percent | Number | Fixed | Exact | BesideLimit | Figure | Shift | Price


def target(value: float, margin: float | None = None) -> Figure:
    """A number in the unit of what is predicted."""
    return Figure("target", value, margin)


def money(value: float, margin: float | None = None) -> Figure:
    return Figure("money", value, margin)
