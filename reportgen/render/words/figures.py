"""Numbers as a reader should see them: with the digits that their uncertainty supports, and never a false 0 or 100%."""

import math
from collections.abc import Mapping
from dataclasses import field

from reportgen.content.chart import Marks
from reportgen.core.data.frozen import frozen

MINUS = "−"
NO_BREAK = "\u00a0"
# Outside these limits a number is written with an exponent.
SMALLEST_PLAIN, LARGEST_PLAIN = 1e-6, 1e15
# A float holds some 15 digits, and sums lose a few of them.
MOST_DIGITS = 12
SYMBOLS_BEFORE = (*"$£€¥₹₩₺₽₪₫฿", "Rp")
# A share gets no decimal from the first margin, and two below the second.
ROUGH_SHARE, PRECISE_SHARE = 0.15, 0.001
# A number without a unit gets two decimals from the first margin, and four below the second.
ROUGH_SCORE, PRECISE_SCORE = 0.05, 0.001


def _decimals_for(size: float, digits: int) -> int:
    return digits - 1 - math.floor(math.log10(abs(size))) if size else 0


def _clamped(value: int, least: int, most: int) -> int:
    return min(max(value, least), most)


def _short_of(limits: tuple[float, ...], value: float, decimals: int) -> int:
    """Enough decimals that a value is not rounded onto a limit that it does not reach."""
    unreached = [limit for limit in limits if abs(value - limit) > 10**-MOST_DIGITS]
    while decimals < MOST_DIGITS and round(value, decimals) in unreached:
        decimals += 1
    return decimals


def _with_unit(shown: str, unit: str | None) -> str:
    if not unit:
        return shown
    if not unit.endswith(SYMBOLS_BEFORE):
        return f"{shown}{NO_BREAK}{unit}"
    return f"{MINUS}{unit}{shown[1:]}" if shown.startswith(MINUS) else unit + shown


@frozen
class Figures:
    large: Mapping[int, str]
    """The word for each of some powers of ten."""
    unit: str | None = None
    currency: str | None = None
    marks: Marks = field(default_factory=Marks)

    def fixed(self, value: float, decimals: int) -> str:
        rounded = round(value, decimals)
        if not rounded:
            return self.marks(f"{0:.{decimals}f}") if 0 < decimals < 5 else "0"
        if not SMALLEST_PLAIN <= abs(rounded) < LARGEST_PLAIN:
            mantissa, exponent = f"{value:.{_clamped(decimals - _decimals_for(value, 1), 0, 8)}e}".split("e")
            return self.marks(f"{mantissa}e{int(exponent)}").replace("-", MINUS)
        for power in sorted(self.large, reverse=True):
            if abs(rounded) >= 10**power and decimals <= -3:
                return self.fixed(rounded / 10**power, max(decimals + power, 0)) + NO_BREAK + self.large[power]
        return self.marks(f"{rounded:,.{max(decimals, 0)}f}").replace("-", MINUS)

    def percent(self, share: float, decimals: int = 0) -> str:
        value = share * 100
        if abs(value - round(value)) < 1e-9:
            return self.fixed(value, 0) + "%"
        if abs(value) >= 1000:
            return self.fixed(value, _decimals_for(value, 3)) + "%"
        if abs(value) < 1:
            decimals = max(decimals, _decimals_for(float(f"{value:.0e}"), 1))
        return self.fixed(value, _short_of((0, 100), value, decimals)) + "%"

    def number(self, value: float, margin: float | None = None) -> str:
        """To two digits of the margin, or else to three of its own."""
        value = float(value)
        if not value:
            return "0"
        if margin:
            decimals = _clamped(_decimals_for(margin, 2), _decimals_for(value, 2), _decimals_for(value, MOST_DIGITS))
            return self.fixed(value, decimals)
        if abs(value) >= 1e6:
            return self.fixed(value, _decimals_for(value, 4))
        shown = self.fixed(value, max(_decimals_for(value, 3), 0))
        point = self.marks.decimal
        return shown.rstrip("0").rstrip(point) if point in shown and "e" not in shown else shown

    def exact(self, value: float, digits: int = 10) -> str:
        shown = self.marks(f"{value:,.{digits}g}")
        return shown.replace("-", MINUS).replace("e+", "e").replace(f"e{MINUS}0", f"e{MINUS}")

    def beside_limit(self, value: float, limit: float) -> str:
        if value == limit:
            return self.exact(value)
        digits = max(3, len(f"{abs(value):.0f}"))
        while digits < MOST_DIGITS + 2 and (float(f"{value:.{digits}g}") - limit) * (value - limit) <= 0:
            digits += 1
        return self.exact(value, digits)

    def count(self, value: float) -> str:
        is_whole = abs(value - round(value)) < 1e-9 * min(abs(value), 1)
        if is_whole or 100 <= value < LARGEST_PLAIN:
            return self.marks(f"{round(value):,}").replace("-", MINUS)
        return self.number(value)

    def target(self, value: float, margin: float | None = None) -> str:
        return _with_unit(self.number(value, margin), self.unit)

    def money(self, value: float, margin: float | None = None) -> str:
        return self._in_currency(value, self.number(value, margin))

    def price(self, value: float) -> str:
        return self._in_currency(value, self.exact(value))

    def _in_currency(self, value: float, shown: str) -> str:
        # Money has whole units or cents, never tenths.
        return _with_unit(self.fixed(value, 2) if shown[-2:-1] == self.marks.decimal else shown, self.currency)

    def _share(self, value: float, margin: float | None) -> str:
        if margin is not None and margin >= ROUGH_SHARE:
            return self.percent(value)
        if margin is not None and margin < PRECISE_SHARE:
            return self.percent(value, 2)
        return self.percent(value, 1)

    def _score(self, value: float, margin: float | None) -> str:
        """A number without a unit, such as a correlation."""
        if abs(value) >= 100:
            return self.number(value, margin)
        if value in (0, 1):
            return self.fixed(value, 0)
        decimals = 3
        if margin is not None and margin >= ROUGH_SCORE:
            decimals = 2
        elif margin is not None and margin < PRECISE_SCORE:
            decimals = 4
        return self.fixed(value, _short_of((-1, 0, 1), value, decimals))

    def in_unit(self, unit: str, value: float, margin: float | None) -> str:
        forms = {"share": self._share, "number": self._score, "target": self.target, "money": self.money}
        return forms[unit](value, margin)
