"""The section on how far off the answers are, and which way."""

from collections.abc import Sequence

from reportgen.content.message import Argument, Joined, Text, message
from reportgen.content.quantities import Count, Percent
from reportgen.core.data.frozen import frozen
from reportgen.tasks.multiclass.present.classes_section import ClassesView, classes
from reportgen.tasks.multiclass.present.mistakes_section import LONGEST_COLUMN_NAME, WIDEST_HEADING, cell_count
from reportgen.tasks.ordinal.checks import ends_of
from reportgen.tasks.ordinal.details import FARTHEST_APART
from reportgen.tasks.ordinal.present.wording import Grading, lean, use_of


@frozen
class Cell:
    count: Argument
    shade: str
    """none, or apart-0 to apart-3."""


@frozen
class StepColumn:
    heading: Argument
    share: Argument
    cell: Cell


@frozen
class MistakesView:
    lead: Argument
    steps: Sequence[StepColumn]
    guide: Argument
    columns: Sequence[Argument]
    matrix: Sequence[tuple[Argument, Sequence[Cell]]]
    classes: ClassesView


def _cell(weight: float, distance: int, columns: int) -> Cell:
    return Cell(cell_count(weight, columns), f"apart-{min(abs(distance), FARTHEST_APART)}" if weight else "none")


def _lead(p: Grading) -> Argument:
    bias, said = p.e.metrics["bias"], list[Argument]()
    if not p.e.value("mae"):
        return message("multiclass.mistakes.none")
    if bias.may_be_zero:
        said.append(message("ordinal.mistakes.no_clear_lean"))
    elif bias.value:
        said.append(message("ordinal.mistakes.leans", lean=lean(p)))
    ends = ends_of(p.e)
    if len(ends) > 1:
        said.append(message("ordinal.mistakes.ends", uses=Joined([use_of(end) for end in ends])))
    return Joined(said)


def _step_heading(steps: int, grades: int) -> Argument:
    if not steps:
        return message("ordinal.steps.exact")
    size: Argument = Count(abs(steps))
    if abs(steps) == FARTHEST_APART < grades - 1:
        size = message("ordinal.steps.or_more", steps=size)
    return message("ordinal.steps.too_high" if steps > 0 else "ordinal.steps.too_low", steps=size)


def _steps(p: Grading) -> list[StepColumn]:
    by_steps = p.e.details.by_steps
    return [
        StepColumn(_step_heading(steps, len(p.e.classes)), Percent(weight / p.e.weight), _cell(weight, steps, 1))
        for steps, weight in by_steps.items()
    ]


def _band_names(p: Grading) -> list[str]:
    return [first if first == last else f"{first}–{last}" for first, last in p.e.details.grid.bands]


def mistakes(p: Grading) -> MistakesView:
    grid, names = p.e.details.grid, _band_names(p)
    numbered = sum(map(len, names)) > WIDEST_HEADING
    numbers = [Text(f"[{number}]") if numbered else None for number in range(1, len(names) + 1)]
    columns: list[Argument] = [number or Text(name) for name, number in zip(names, numbers, strict=True)]
    if any(row[-1] for row in grid.rows.values()):
        columns.append(message("multiclass.matrix.no_answer"))
    matrix = []
    for band, row in grid.rows.items():
        distances = [*(column - band for column in range(len(names))), FARTHEST_APART]
        cells = [_cell(row[column], distances[column], len(columns)) for column in range(len(columns))]
        matrix.append((Joined([Text(names[band], LONGEST_COLUMN_NAME), numbers[band]]), cells))
    guide = [message("ordinal.matrix.guide" if len(names) == len(p.e.classes) else "ordinal.matrix.guide_to_bands")]
    if len(grid.rows) < len(names):
        guide.append(message("multiclass.matrix.redacted"))
    answered = p.on("answered")
    return MistakesView(_lead(answered), _steps(answered), Joined(guide), columns, matrix, classes(p))
