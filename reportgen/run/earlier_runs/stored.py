"""Reads back the JSON that a report was saved as, or that an HTML or PDF report carries."""

import json
import math
import re
from collections.abc import Callable, Iterable
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from reportgen.core.analysis.compare.results import Replicates, Run
from reportgen.core.data.settings import FEWEST_TO_CONVICT
from reportgen.core.evaluation import Estimates
from reportgen.core.metrics.metric import Estimate
from reportgen.core.stats.buckets import CELLS
from reportgen.errors import InputError, printable
from reportgen.read.formats.files import reading
from reportgen.read.pdf_attachment import attachments
from reportgen.run.targets.archives import Subject
from reportgen.version import FORMAT

T = TypeVar("T")
SUFFIXES = (".json", ".html", ".htm", ".pdf")
LARGEST_REPORT = 100_000_000
LARGEST_METRIC = 1e150
"""Beyond what any input can give, and small enough to be squared."""
MOST_ROWS = 2**63
LOWEST_CONFIDENCE, HIGHEST_CONFIDENCE = 0.5, 0.9999
"""The levels at which a report can be made."""
DAMAGE = (KeyError, TypeError, ValueError, AttributeError, OverflowError)
"""What reading a field raises if someone has edited it."""
_EMBEDDED = re.compile(rb'<script[^<>]* id="reportgen-data"[^<>]*+>')


def _carried(content: bytes, suffix: str) -> Iterable[bytes]:
    """The parts of a file that may be a report's JSON."""
    if suffix == ".json":
        return [content]
    if suffix == ".pdf":
        return attachments(content, LARGEST_REPORT)
    tag = _EMBEDDED.search(content)
    return [content[tag.end() :].partition(b"</script>")[0]] if tag else []


def _parsed(content: bytes) -> Any:
    # A large file of predictions is not worth parsing. The zero bytes are those of UTF-16.
    if b'"metrics"' not in content.replace(b"\0", b""):
        return None
    try:
        return json.loads(content)
    except (ValueError, RecursionError):
        return None


def document_in(path: Path) -> dict[str, Any] | None:
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES or not path.is_file() or path.stat().st_size > LARGEST_REPORT:
        return None
    with reading(str(path)):
        content = path.read_bytes()
    return next(filter(is_report, map(_parsed, _carried(content, suffix))), None)


def is_report(document: Any) -> bool:
    return isinstance(document, dict) and {"format", "task", "metrics"} <= document.keys()


def _number(value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= LARGEST_METRIC:
        raise ValueError("not a number that a report holds")
    return float(value)


def text(value: Any) -> str:
    if not isinstance(value, str):
        raise ValueError("not text")
    return printable(value)


def optional(check: Callable[[Any], T], value: Any) -> T | None:
    return None if value is None else check(value)


def estimate(metric: dict[str, Any]) -> Estimate:
    value = optional(_number, metric["value"])
    low, high = optional(_number, metric.get("low")), optional(_number, metric.get("high"))
    baseline, rule = optional(_number, metric.get("baseline")), optional(text, metric.get("baseline_rule"))
    if value is None or low is None or high is None:
        return Estimate(value, baseline=baseline, baseline_rule=rule)
    if low > high:
        raise ValueError("a range whose ends are crossed")
    return Estimate(value, low, high, baseline, rule)


def _replicates(stored: dict[str, Any]) -> Replicates:
    layout = tuple(stored["layout"])
    if not all(type(cells) is int and cells > 0 for cells in layout) or sum(layout) != CELLS:
        raise ValueError("not a layout of the cells")
    shifts = {key: tuple(map(_number, values)) for key, values in stored["shifts"].items()}
    if any(len(values) != len(layout) for values in shifts.values()):
        raise ValueError("not a shift for each block")
    return Replicates(text(stored["key"]), layout, shifts)


def _as_judged(document: dict[str, Any]) -> Any:
    """The rows, metrics and fingerprint behind its verdict, which may count unanswered cases as mistakes."""
    if "unanswered" in document:
        return document["unanswered"][document["unanswered"]["judged"]]
    return document | {"fingerprint": document["input"].get("fingerprint")}


def _degrees(document: dict[str, Any]) -> float:
    """Earlier releases stored only the number of clusters or blocks, which allows at most one degree fewer."""
    if "degrees_of_freedom" in document:
        return _number(document["degrees_of_freedom"])
    groups = document.get("blocks", {}).get("count") or document.get("clusters")
    return math.inf if groups is None else _number(groups) - 1


def _per_class(document: dict[str, Any]) -> dict[str, Estimates]:
    """With missing answers, those that are stored may not be of the cases that were judged."""
    if "unanswered" in document:
        return {}
    return {
        text(each["class"]): {key: estimate(metric) for key, metric in each["metrics"].items()}
        for each in document.get("per_class", ())
        if _number(each["rows"]) >= FEWEST_TO_CONVICT
    }


def _run(document: dict[str, Any]) -> Run:
    """Someone may have edited the report, so each field is checked here and trusted from then on."""
    datetime.fromisoformat(document["created"])
    confidence = _number(document.get("confidence", 0.95))
    if not LOWEST_CONFIDENCE <= confidence <= HIGHEST_CONFIDENCE:
        raise ValueError("not a confidence level")
    judged = _as_judged(document)
    rows = _number(judged["rows"])
    if not 1 <= rows <= MOST_ROWS:
        raise ValueError("not a number of rows")
    return Run(
        name=text(str(document.get("title") or document["input"]["name"])),
        created=text(document["created"]),
        task=text(document["task"]),
        rows=int(rows),
        metrics={key: estimate(metric) for key, metric in judged["metrics"].items()},
        confidence=confidence,
        fingerprint=optional(text, judged.get("fingerprint")),
        positive=optional(str, document.get("positive")),
        costs={kind: _number(amount) for kind, amount in document.get("costs", {}).items()},
        replicates=optional(_replicates, document.get("replicates")),
        prevalence=optional(_number, document.get("choices", {}).get("prevalence")),
        degrees=_degrees(document),
        per_class=_per_class(document),
    )


def run_about(subject: Subject, document: dict[str, Any], name: str) -> Run | None:
    """None if the report is about another target."""
    try:
        part = subject.part_of(document)
    except DAMAGE:
        raise InputError(f"{name} is a damaged report.", "Make it again from its predictions.") from None
    return None if part is None else as_run(part, name)


def as_run(document: dict[str, Any], name: str) -> Run:
    if document["format"] != FORMAT:
        raise InputError(f"{name} has a report format that this version does not know.", "Upgrade reportgen.")
    try:
        return _run(document)
    except DAMAGE:
        raise InputError(f"{name} is a damaged report.", "Make it again from its predictions.") from None
