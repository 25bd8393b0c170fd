"""The section on which classes are mixed up."""

from collections.abc import Sequence

from reportgen.content.message import Argument, Joined, Label, Text, message, sentences
from reportgen.content.quantities import Count
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.confusion import Confusion, Mixup
from reportgen.tasks.multiclass.present.classes_section import ClassesView, classes
from reportgen.tasks.multiclass.present.explanations import Choosing

# Past this many characters across, the matrix numbers its columns instead of naming them.
WIDEST_HEADING = 60
LONGEST_COLUMN_NAME = 36
# In a matrix of this many columns, a count this large is shown in thousands.
CROWDED_COLUMNS, LARGE_COUNT = 8, 100_000
# A cell is dark from these shares of its row.
MOSTLY_RIGHT, OFTEN_WRONG = 0.5, 0.1
MIXUPS_BESIDE_FULL_MATRIX = 5


@frozen
class Cell:
    count: Argument
    kind: str
    """right, wrong or none."""
    dark: bool


@frozen
class MistakesView:
    lead: Argument
    columns: Sequence[Argument]
    matrix: Sequence[tuple[Argument, Sequence[Cell]]]
    mixups: Sequence[Mixup]
    classes: ClassesView
    is_whole: bool
    """Whether the matrix has every class, so that the list of mix-ups only repeats it."""


def _is_scattered(p: Choosing, confusion: Confusion) -> bool:
    return len(confusion.mixups) > 1 and confusion.mixups[0].weight == 1 and not p.e.weighting


def _commonest_mistake(p: Choosing, confusion: Confusion) -> Argument:
    made = message("multiclass.mistakes.made", mistakes=Count(confusion.mistakes))
    if confusion.no_class:
        return sentences(made, message("multiclass.mistakes.unanswered", cases=Count(confusion.no_class)))
    if not confusion.mixups:
        return None if confusion.mistakes else message("multiclass.mistakes.none")
    top = confusion.mixups[0]
    if _is_scattered(p, confusion):
        return sentences(made, message("multiclass.mistakes.scattered"))
    times = None if top.weight == 1 else message("multiclass.mistakes.times", times=Count(top.weight))
    kind = "multiclass.mistakes.commonest" if len(confusion.mixups) > 1 else "multiclass.mistakes.only_kind"
    return sentences(made, message(kind, actual=Label(top.actual), predicted=Label(top.predicted), times=times))


def _lead(p: Choosing, confusion: Confusion) -> Argument:
    shown, said = len(confusion.shown), [_commonest_mistake(p, confusion)]
    if shown:
        said.append(message("multiclass.matrix.guide"))
    if shown < len(p.e.details.per_class):
        said.append(message("multiclass.matrix.weakest", shown=Count(shown), rest=Count(len(p.e.classes) - shown)))
    elif shown < len(p.e.classes):
        said.append(message("multiclass.matrix.redacted"))
    return Joined(said)


def cell_count(weight: float, columns: int) -> Argument:
    if weight >= LARGE_COUNT and columns >= CROWDED_COLUMNS:
        return message("multiclass.matrix.thousands", thousands=Count(round(weight / 1000)))
    return Count(weight)


def _cell(weight: float, of_class: float, on_diagonal: bool, columns: int) -> Cell:
    count, share = cell_count(weight, columns), weight / of_class if weight else 0
    if on_diagonal:
        return Cell(count, "right", share >= MOSTLY_RIGHT)
    return Cell(count, "wrong" if weight else "none", share >= OFTEN_WRONG)


def mistakes(p: Choosing) -> MistakesView:
    confusion = p.e.details.confusion
    assert confusion
    shown, is_partial = confusion.shown, len(confusion.shown) < len(p.e.classes)
    numbered = max((len(result.label) for result in shown), default=0) * len(shown) > WIDEST_HEADING
    numbers = [Text(f"[{number}]") if numbered else None for number in range(1, len(shown) + 1)]
    columns: list[Argument] = [
        number or Text(result.label, LONGEST_COLUMN_NAME) for result, number in zip(shown, numbers, strict=True)
    ]
    if is_partial:
        columns.append(message("multiclass.matrix.other_or_none" if confusion.no_class else "multiclass.matrix.other"))
    elif confusion.no_class:
        columns.append(message("multiclass.matrix.no_answer"))
    matrix = []
    for row, result in enumerate(shown):
        weights = enumerate(confusion.shown_matrix[row][: len(columns)])
        cells = [_cell(weight, result.weight, column == row, len(shown)) for column, weight in weights]
        matrix.append((Joined([Label(result.label), numbers[row]]), cells))

    mixups = confusion.mixups if is_partial else confusion.mixups[:MIXUPS_BESIDE_FULL_MATRIX]
    if len(mixups) < 2 or (is_partial and _is_scattered(p, confusion)):
        mixups = ()

    return MistakesView(_lead(p, confusion), columns, matrix, mixups, classes(p), not is_partial)
