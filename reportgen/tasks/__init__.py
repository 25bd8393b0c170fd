"""One folder for each kind of prediction that can be evaluated. Each exports a `PLUGIN`."""

from pathlib import Path
from typing import Any

from reportgen.content.presenter import Presenter
from reportgen.core.data.frozen import frozen
from reportgen.core.task import Task
from reportgen.schema.engine.shape import Shape


@frozen
class Plugin:
    """A task's part in each stage. The interface is provisional: see docs/write-a-task.md."""

    shape: Shape
    task: type[Task]
    presenter: type[Presenter[Any]]
    templates: Path | None = None
    """Its words and sections, laid out as a --templates folder is, unless they are among the built-in ones."""
