"""Single mistakes."""

from collections.abc import Sequence

from reportgen.content.data import Json, present
from reportgen.content.message import Argument, Excerpt, Joined, Message, Text, message
from reportgen.content.presenter import AnyPresenter
from reportgen.content.quantities import Exact
from reportgen.core.analysis.examples import EXAMPLES, Examples, Mistake
from reportgen.core.data.answers import Answer
from reportgen.core.data.frozen import frozen
from reportgen.render.analyses import Plain, Presentation, members

LONGEST_HEADING, LONGEST_ID = 36, 48
# The shown columns share about two lines of text. The JSON and the list of all mistakes have more.
SHOWN_CHARACTERS, FEWEST_CHARACTERS, MOST_SHOWN = 160, 24, 5
# A page of text, in the JSON. The list of all mistakes has every cell whole.
LONGEST_CELL = 2000
# Values stand as in the file. The last digits of an error are rounding, and those of a score say nothing more.
VALUE_DIGITS, ERROR_DIGITS, SCORE_DIGITS = 15, 8, 6


@frozen
class Cell:
    content: Argument
    is_number: bool = False


@frozen
class Row:
    cells: Sequence[Cell]
    worth_checking: bool
    heading: Argument
    """Of its kind of mistake, on the first row of each."""


@frozen
class ExamplesView:
    lead: Message
    headings: Sequence[Cell]
    rows: Sequence[Row]
    footnote: Argument
    options: Argument
    """For the engineer."""


def _answer(p: AnyPresenter, value: Answer) -> Cell:
    return Cell(Exact(value, VALUE_DIGITS), is_number=True) if isinstance(value, float) else Cell(p.answer(value))


def _columns(p: AnyPresenter, mistakes: Sequence[Mistake]) -> list[tuple[Argument, list[Cell]]]:
    choices = p.about.choices
    columns: list[tuple[Argument, list[Cell]]] = []
    if any(each.case.id for each in mistakes):
        heading = Text(" / ".join(choices.get("id") or choices["key"]), LONGEST_HEADING)
        columns.append((heading, [Cell(Text(each.case.id or "", LONGEST_ID)) for each in mistakes]))
    if any(each.case.line is not None for each in mistakes):
        lines = [Cell(Text(str(each.case.line or ""))) for each in mistakes]
        columns.append((message(f"phrases.place.{p.about.place}"), lines))
    if truths := [_answer(p, each.truth) for each in mistakes if each.truth is not None]:
        columns.append((message("sections.examples.truth"), truths))
    columns.append((message("sections.examples.prediction"), [_answer(p, each.prediction) for each in mistakes]))
    if mistakes[0].score is not None:
        columns.append((p.score_heading, [Cell(Exact(each.score or 0, SCORE_DIGITS), True) for each in mistakes]))
    if mistakes[0].error is not None:
        errors = [Cell(Exact(each.error or 0, ERROR_DIGITS), True) for each in mistakes]
        columns.append((p.error_heading, errors))
    shown = choices.get("show", ())[:MOST_SHOWN]
    for place, name in enumerate(shown):
        room = max(SHOWN_CHARACTERS // len(shown), FEWEST_CHARACTERS)
        columns.append(
            (Text(name, LONGEST_HEADING), [Cell(Excerpt(each.case.shown[place], room)) for each in mistakes])
        )
    return columns


def _section(p: AnyPresenter, found: Examples) -> ExamplesView | None:
    kinds = list(dict.fromkeys(mistake.kind for mistake in found.mistakes))
    blocks = list(map(p.kind_of_mistake, found.mistakes))
    mistakes = sorted(found.mistakes, key=lambda each: (blocks.index(p.kind_of_mistake(each)), kinds.index(each.kind)))
    if not mistakes:
        return None
    columns = _columns(p, mistakes)
    headings = [p.kind_of_mistake(each) if len(kinds) > 1 else None for each in mistakes]
    rows = [
        Row([cells[place] for _, cells in columns], each.worth_checking, None if heading == before else heading)
        for place, (each, heading, before) in enumerate(zip(mistakes, headings, [None, *headings], strict=False))
    ]
    is_any_sure = any(row.worth_checking for row in rows)
    show = None if "show" in p.about.choices else message("sections.examples.show")
    is_ranked = mistakes[0].score is not None or mistakes[0].error is not None
    return ExamplesView(
        lead=message(f"sections.example_leads.{p.e.task}") if is_ranked else message("sections.examples.unranked"),
        headings=[Cell(heading, cells[0].is_number) for heading, cells in columns],
        rows=rows,
        footnote=message("sections.examples.worth_checking_means") if is_any_sure else None,
        options=Joined([message("sections.examples.all"), show]),
    )


def _mistake(mistake: Mistake, columns: Sequence[str]) -> Json:
    case = mistake.case
    return present(
        line=case.line,
        id=case.id,
        **members(mistake, "truth", "prediction", "score", "error"),
        worth_checking=mistake.worth_checking or None,
        shown={name: cell[:LONGEST_CELL] for name, cell in zip(columns, case.shown, strict=True)},
    )


def _data(p: AnyPresenter, found: Examples, plain: Plain) -> Json:
    return {"mistakes": [_mistake(mistake, p.about.choices.get("show", ())) for mistake in found.mistakes]}


PRESENTATION = Presentation(EXAMPLES, _data, {"examples": _section}, sections_on="shown")
