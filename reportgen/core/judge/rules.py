"""The grammar of gates. Rules are matched against a pattern, never run as code."""

import math
import operator
import re
from collections.abc import Callable
from dataclasses import replace

from reportgen.core.data.frozen import frozen

EVERY = "*"
COUNTS = ("rows", "rows_dropped")
OPERATORS: dict[str, Callable[[float, float], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    ">": operator.gt,
    "<": operator.lt,
}

OF_MEASURES = ("mean", "p50", "p95")
SHORT_NAMES = {"median": "p50", "fpr": "false_alarm_rate", "fnr": "miss_rate"}
GAPS = ("gap", "ratio")
_SUFFIX = r"(?:\.change|\.gap|\.ratio)?(?:\.low|\.high)?"
_TARGET = re.compile(r"\[\s*target\s*=((?:[^][]|\[[^][]*\])*+)\]", re.IGNORECASE)
_RULE = re.compile(
    rf"(?P<key>\w+)(?P<before>{_SUFFIX})\s*+(?:\[(?P<column>[^=]+)(?:=(?P<value>.*))?\])?(?P<after>{_SUFFIX})\s*+"
    r"(?P<operator>[<>]=?)\s*+(?P<limit>[-+]?(?:\d++\.?\d*+|\.\d+)(?:[eE][-+]?\d{1,2})?)\s*+(?P<percent>%?)"
)


@frozen
class Gate:
    text: str
    key: str
    operator: str
    limit: float
    of_change: bool
    end: str | None
    column: str | None
    value: str | None
    subject: str
    """The text before the operator."""
    in_percent: bool
    of_gap: str | None = None
    """One of GAPS, for a rule on how far apart the groups of `column` lie."""
    target: str | None = None
    """The one of several that it is for, or EVERY."""

    @classmethod
    def parse(cls, text: str) -> "Gate | None":
        of_target = _TARGET.search(text)
        found = _RULE.fullmatch(
            _TARGET.sub("", text, 1).strip().replace("≥", ">=").replace("≤", "<=").replace("−", "-")
        )
        if not found or not re.fullmatch(_SUFFIX, found["before"] + found["after"]):
            return None
        parts = (found["before"] + found["after"]).split(".")
        of_gap = next((part for part in parts if part in GAPS), None)
        key, column = found["key"].lower(), found["column"] and found["column"].strip()
        key = SHORT_NAMES.get(key, key)
        # A gap or a measure is of a whole column, and any other rule in brackets is of one of its values.
        if bool(of_gap) + (key in OF_MEASURES) != (column is not None and found["value"] is None):
            return None
        if ("change" in parts and column) or (key in COUNTS and (parts != [""] or (column and key != "rows"))):
            return None
        limit = float(found["limit"]) / (100 if found["percent"] else 1)
        end = parts[-1] if parts[-1] in ("low", "high") else None
        value = found["value"] and found["value"].strip()
        subject = found.string[: found.start("operator")].strip()
        return cls(
            text.strip(),
            key,
            found["operator"],
            limit,
            "change" in parts,
            end,
            column,
            value,
            subject,
            bool(found["percent"]),
            of_gap,
            of_target[1].strip() if of_target else None,
        )

    @property
    def without_target(self) -> str:
        return _TARGET.sub("", self.text, 1)

    def in_one_target(self) -> "Gate":
        """Where there is only one, "target" is a column like any other."""
        if self.target is None or self.column is not None:
            return self
        return replace(self, column="target", value=self.target, target=None)

    @property
    def of_measure(self) -> bool:
        """Whether it limits what the answers used, by the amounts in `column`."""
        return self.key in OF_MEASURES

    @property
    def is_floor(self) -> bool:
        return self.operator.startswith(">")

    def holds(self, value: float) -> bool:
        # A value that equals the limit on paper must not fail on the last bit of a float.
        level = math.isclose(value, self.limit, rel_tol=1e-14)
        return OPERATORS[self.operator](self.limit if level else value, self.limit)
