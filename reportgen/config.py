"""Options from a configuration file, under those given directly."""

import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from reportgen.errors import UsageError
from reportgen.options import SPECS, Options, checked

# Giving one of a pair directly sets aside the other in the file.
ALTERNATIVES = {"threshold": "flag_top", "flag_top": "threshold"}


_KEYS = {*SPECS, *(name.replace("_", "-") for name in SPECS)}


def _table(file: Path) -> dict[str, Any]:
    try:
        document = tomllib.loads(file.read_text("utf-8-sig"))
    except OSError as error:
        raise UsageError(f"Cannot read {file}: {error.strerror}.", "Correct `config`.") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{file} is not valid TOML in UTF-8: {error}.") from None
    if file.name != "pyproject.toml" and not (
        isinstance(document.get("tool"), dict) and document.keys().isdisjoint(_KEYS)
    ):
        return document
    table = tools.get("reportgen", {}) if isinstance(tools := document.get("tool", {}), dict) else None
    if not isinstance(table, dict):
        raise UsageError(f"{file}: [tool.reportgen] must be a table.")
    return table


def _from_file(file: Path) -> dict[str, Any]:
    table = {key.replace("-", "_"): value for key, value in _table(file).items()}
    if "config" in table:
        raise UsageError(f"{file}: one configuration file cannot name another.")
    if isinstance(classes := table.get("classes"), str) and classes.startswith("@"):
        table["classes"] = f"@{file.parent / classes[1:]}"
    options = checked(table, f"{file}: ")
    for name, value in options.items():
        if SPECS[name].is_path:
            options[name] = tuple(file.parent / p for p in value) if isinstance(value, tuple) else file.parent / value
    return options


def discover(folder: Path) -> Path | None:
    if (own := folder / "reportgen.toml").is_file():
        return own
    project = folder / "pyproject.toml"
    # Another tool's mistake in a file that never mentions this one is no reason to stop.
    return project if project.is_file() and b"reportgen" in project.read_bytes() and _table(project) else None


def resolve(given: Mapping[str, Any]) -> Options:
    direct = checked(given)
    stored = _from_file(direct["config"]) if "config" in direct else {}
    stored = {name: value for name, value in stored.items() if ALTERNATIVES.get(name) not in direct}
    merged = {name: stored[name] | direct[name] for name in ("meta", "cost") if name in stored and name in direct}
    return Options(**stored | direct | merged)
