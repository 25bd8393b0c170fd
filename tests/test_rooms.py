"""What each room may import. docs/architecture.md says why."""

import ast
import re
import sys

import pytest

from reportgen.core.task_names import TASK_NAMES
from reportgen.core.tasks import TASKS
from tests.helpers import ROOT

PACKAGE = ROOT / "reportgen"
BASICS = "errors terms values version"
RESULTS = "core.evaluation core.inputs core.settings core.cases core.answers core.label_sets core.timeline"
# A module is in the room with the longest name that it starts with. Each may also import its own modules.
MAY_IMPORT = {
    "read": f"numpy pyarrow python_calamine pyspark py4j {BASICS} {RESULTS} core.stats",
    "schema": f"numpy pandas.util pyarrow {BASICS} {RESULTS} core.stats core.task_names core.tasks options read",
    "cases": f"numpy pyarrow {BASICS} {RESULTS} core.stats core.tasks options read schema",
    "core": f"numpy {RESULTS} core.stats",
    "core.stats": "numpy scipy core.cases",
    "core.judge": f"{RESULTS} core.stats",
    "core.analysis": f"numpy scipy {RESULTS} core.stats core.tasks.task",
    "core.tasks": f"numpy scipy {RESULTS} core.task_names core.stats core.judge content",
    "content": f"numpy {RESULTS} core.stats core.judge.rules about",
    "typesetting": "weasyprint errors",
    "plots": "numpy matplotlib content.chart core.stats.arrays",
    "render": f"numpy pyarrow babel jinja2 markupsafe helper typesetting {BASICS} {RESULTS} core.stats core.judge "
    "core.task_names core.tasks content plots about",
}
MUST_NOT_IMPORT = {
    "schema": "read.formats core.stats.metric",
    **{
        room: " ".join(f"core.tasks.{task}" for task in (*TASK_NAMES, "classification")) for room in ("cases", "render")
    },
}


def is_within(module, room):
    return f"{module}.".startswith(f"{room}.")


def modules_in(room):
    for path in PACKAGE.rglob("*.py"):
        module = ".".join(path.relative_to(PACKAGE).with_suffix("").parts)
        if max((other for other in MAY_IMPORT if is_within(module, other)), key=len, default=None) == room:
            yield module, ast.parse(path.read_text("utf-8"))


def imports_of(tree):
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}".removeprefix("reportgen.") for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


@pytest.mark.parametrize("room", MAY_IMPORT)
def test_a_room_imports_only_what_it_may(room):
    allowed = [*sys.stdlib_module_names, "frozen", *MAY_IMPORT[room].split(), *([room] if room != "core" else [])]
    forbidden = MUST_NOT_IMPORT.get(room, "").split()
    used = [(module, name) for module, tree in modules_in(room) for name in imports_of(tree)]
    assert used
    assert [(module, name) for module, name in used if not any(is_within(name, other) for other in allowed)] == []
    assert [(module, name) for module, name in used if any(is_within(name, other) for other in forbidden)] == []


def lineage_of(module):
    package = module.split(".")[2]
    return TASKS[package].lineage() if package in TASK_NAMES else ()


def test_a_task_imports_only_those_that_it_extends():
    crossings = [
        (module, name)
        for module, tree in modules_in("core.tasks")
        for name in imports_of(tree)
        for task in TASK_NAMES
        if is_within(name, f"core.tasks.{task}") and task not in lineage_of(module)
    ]
    assert crossings == []


def test_nothing_outside_a_task_asks_which_task_it_is():
    asking = []
    for path in PACKAGE.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Compare | ast.MatchValue) and re.search(
                "|".join(f"'{name}'" for name in TASK_NAMES), ast.unparse(node)
            ):
                asking.append(f"{path.name}: {ast.unparse(node)}")
    assert asking == []
