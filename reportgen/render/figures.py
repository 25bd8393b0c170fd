"""Numbers as a reader should see them: with the digits that their uncertainty supports, and never a false 0 or 100%."""

import math
from dataclasses import dataclass

MINUS = "−"
NO_BREAK = "\u00a0"
LARGE = ((12, "trillion"), (9, "billion"), (6, "million"))


def _decimals_for(size: float, digits: int) -> int:
    return digits - 1 - math.floor(math.log10(abs(size))) if size else 0


def _fixed(value: float, decimals: int) -> str:
    rounded = round(value, decimals) + 0.0
    if not rounded:
        return f"{0:.{decimals}f}" if 0 < decimals < 5 else "0"
    if not 1e-6 <= abs(rounded) < 1e15:
        mantissa, exponent = f"{value:.{min(max(decimals - _decimals_for(value, 1), 0), 8)}e}".split("e")
        return f"{mantissa}e{int(exponent)}".replace("-", MINUS)
    for power, word in LARGE:
        if abs(rounded) >= 10**power and decimals <= -3:
            return _fixed(rounded / 10**power, max(decimals + power, 0)) + NO_BREAK + word
    return f"{rounded:,.{max(decimals, 0)}f}".replace("-", MINUS)


def _short_of(limits: tuple[float, ...], value: float, decimals: int) -> int:
    """Enough decimals that a value is not rounded onto a limit that it does not reach."""
    while decimals < 12 and any(round(value, decimals) == limit and abs(value - limit) > 1e-12 for limit in limits):
        decimals += 1
    return decimals


def percent(share: float, decimals: int = 0) -> str:
    value = share * 100
    if abs(value - round(value)) < 1e-9:
        return _fixed(value, 0) + "%"
    if abs(value) < 1:
        decimals = max(decimals, _decimals_for(float(f"{value:.0e}"), 1))
    return _fixed(value, _short_of((0, 100), value, decimals) if abs(value) < 1000 else _decimals_for(value, 3)) + "%"


def number(value: float, margin: float | None = None) -> str:
    """To two digits of the margin, or else to three of its own."""
    value = float(value)
    if not value:
        return "0"
    if margin:
        return _fixed(
            value,
            max(min(_decimals_for(margin, 2), _decimals_for(value, 12)), _decimals_for(value, 2)),
        )
    shown = _fixed(value, max(_decimals_for(value, 3), 0) if abs(value) < 1e6 else _decimals_for(value, 4))
    return shown.rstrip("0").rstrip(".") if "." in shown and "e" not in shown and NO_BREAK not in shown else shown


def exact(value: float, digits: int = 10) -> str:
    """A value from the input or the options."""
    return f"{value:,.{digits}g}".replace("-", MINUS).replace("e+", "e").replace(f"e{MINUS}0", f"e{MINUS}")


def beside_limit(value: float, limit: float) -> str:
    """With as many digits as it takes to show on which side of the limit it lies."""
    digits = max(3, len(f"{abs(value):.0f}"))
    while digits < 14 and (float(f"{value:.{digits}g}") - limit) * (value - limit) <= 0:
        digits += 1
    return exact(value, digits)


def count(value: float) -> str:
    """Weighted counts need not be whole."""
    return (
        f"{round(value):,}"
        if 100 <= value < 1e15 or abs(value - round(value)) < 1e-9 * min(abs(value), 1)
        else number(value)
    )


def counted(value: float, one: str, many: str | None = None) -> str:
    shown = count(value)
    return f"{shown} {one if shown == '1' else many or one + 's'}"


def in_ten(share: float) -> str:
    """A rough, memorable form of a share between 0 and 1, such as "4 in 10"."""
    if share < 0.15:
        return f"1 in {_fixed(1 / share, min(_decimals_for(1 / share, 2), 0))}"
    return f"{round(share * 10)} in 10" if share < 0.93 else percent(share) + " of"


@dataclass(frozen=True)
class Units:
    unit: str | None = None
    currency: str | None = None

    def target(self, value: float, margin: float | None = None) -> str:
        return _with_unit(number(value, margin), self.unit)

    def money(self, value: float, margin: float | None = None) -> str:
        return self._in_currency(value, number(value, margin))

    def price(self, value: float) -> str:
        return self._in_currency(value, exact(value))

    def _in_currency(self, value: float, shown: str) -> str:
        # Money has whole units or cents, never tenths.
        return _with_unit(_fixed(value, 2) if shown[-2:-1] == "." else shown, self.currency)

    def of_kind(self, kind: str, value: float, margin: float | None) -> str:
        if kind == "share":
            return percent(value, 1 if margin is None else 0 if margin >= 0.15 else 1 if margin >= 0.001 else 2)
        if kind == "number" and abs(value) < 100:
            decimals = 3 if margin is None else min(max(_decimals_for(margin * 2, 2), 2), 4)
            return _fixed(value, 0 if value in (0, 1) else _short_of((-1, 0, 1), value, decimals))
        return {"target": self.target, "money": self.money}.get(kind, number)(value, margin)


def _with_unit(shown: str, unit: str | None) -> str:
    if not unit:
        return shown
    if unit[-1] in "$£€¥₹₩₺₽₪₫฿":
        return f"{MINUS}{unit}{shown[1:]}" if shown.startswith(MINUS) else unit + shown
    return f"{shown}{NO_BREAK}{unit}"
