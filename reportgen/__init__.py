"""Turn a model's predictions into a report that anyone can understand."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from reportgen.errors import InputError, OutputError, ReportgenError, UsageError
from reportgen.version import VERSION as __version__

if TYPE_CHECKING:
    from reportgen.api import evaluate
    from reportgen.report import Report

__all__ = ["InputError", "OutputError", "Report", "ReportgenError", "UsageError", "__version__", "evaluate"]

# Loaded on first use, so that --help needs no numerical library.
_LAZY = {"evaluate": "reportgen.api", "Report": "reportgen.report"}


def __getattr__(name: str) -> Any:
    if name not in _LAZY:
        raise AttributeError(f"module 'reportgen' has no attribute {name!r}")
    return getattr(import_module(_LAZY[name]), name)
