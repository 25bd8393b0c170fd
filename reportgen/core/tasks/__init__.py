"""The kinds of prediction that can be evaluated."""

from reportgen.core.tasks.binary import Binary
from reportgen.core.tasks.multiclass import Multiclass
from reportgen.core.tasks.regression import Regression
from reportgen.core.tasks.task import ScoreKind, Task

__all__ = ["TASKS", "Binary", "Multiclass", "Regression", "ScoreKind", "Task"]

TASKS: dict[str, type[Task]] = {"regression": Regression, "binary": Binary, "multiclass": Multiclass}
