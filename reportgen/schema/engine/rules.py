"""How the search for a role is declared: the rules that propose columns, and what narrows their proposals."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from reportgen.core.data.frozen import frozen
from reportgen.errors import InputError
from reportgen.options import Options
from reportgen.read.answers import refuse_objects
from reportgen.read.columns import Rows
from reportgen.schema.engine.given import named_by
from reportgen.schema.engine.proposals import Proposal, Role, Strength, best
from reportgen.schema.engine.schema import Schema
from reportgen.schema.engine.survey import Survey


class Group(NamedTuple):
    """Columns that take a role together."""

    columns: tuple[str, ...]
    classes: tuple[str, ...] = ()


class ColumnRule(NamedTuple):
    reason: str
    strength: Strength
    find: Callable[[Survey], Iterable[str | Group]]
    """Gives every candidate that it sees. To choose among them is for the resolver."""


@frozen
class Search:
    role: Role
    rules: Sequence[ColumnRule]
    """Of two rules with the same strength, the earlier is trusted more."""
    vetoes: Sequence[Callable[[Survey, str], bool]] = ()
    """Each says whether a column cannot have the role. None holds against an option."""
    tie_breaks: Sequence[Callable[[Survey, str], float]] = ()
    """In turn, each keeps the candidates that it ranks highest."""
    doubts: Sequence[Callable[[Survey, str], InputError | None]] = ()
    """Each may question a winner that no option or layout backs."""
    question: Callable[[Survey, Sequence[Proposal]], InputError | None] = lambda survey, finalists: None
    """What to ask when not just one candidate is left. None leaves the role empty."""
    candidates: Callable[[Rows, Sequence[str], Options], Iterable[str]] = lambda head, free, options: ()
    """By the first rows, the free columns that its rules may want to see. They see no others."""
    is_exclusive: bool = True
    """Whether its columns can have no further role."""
    applies: Callable[[Survey], bool] = lambda survey: True
    record: Callable[[Survey], Schema] = lambda survey: survey.schema
    """The schema with what follows from the role, whether it was filled or not."""
    narrow: Callable[[Survey], Survey] = lambda survey: survey
    """To the rows that later searches are to see."""


def together(columns: Iterable[str]) -> list[Group]:
    """The columns as one candidate, if there are any."""
    group = Group(tuple(columns))
    return [group] if group.columns else []


def by_option(role: Role) -> ColumnRule:
    """The rule for the option that is named after a role."""
    return ColumnRule("given", Strength.GIVEN, lambda survey: together(named_by(survey.options, role)))


def by_layout(role: Role) -> ColumnRule:
    return ColumnRule("layout", Strength.LAYOUT, lambda survey: survey.layout.columns_for(role))


def _proposals(search: Search, survey: Survey) -> list[Proposal]:
    """Those of the strongest rule that has any left after the vetoes. Weaker rules need not run."""
    for rule in sorted(search.rules, key=lambda rule: -rule.strength):
        vetoes = () if rule.strength == Strength.GIVEN else search.vetoes
        groups = [Group((found,)) if isinstance(found, str) else found for found in rule.find(survey)]
        proposals = [
            Proposal(search.role, columns, rule.strength, rule.reason, classes, search.is_exclusive)
            for columns, classes in groups
            if not any(veto(survey, name) for veto in vetoes for name in columns)
        ]
        if proposals:
            return proposals
    return []


def _finalists(search: Search, survey: Survey) -> list[Proposal]:
    found = _proposals(search, survey)
    if len(found) < 2:
        return found
    for rank in search.tie_breaks:
        found = best(found, lambda proposal: rank(survey, proposal.columns[0]))  # noqa: B023 - used at once
    # Columns that only repeat the first leave nothing to ask about.
    cells = [[survey.rows[name].values for name in proposal.columns] for proposal in found]
    return [found[0], *(proposal for proposal, own in zip(found, cells, strict=True) if own != cells[0])]


def settle(search: Search, survey: Survey) -> Survey:
    """The survey with one more role filled, if there is a column for it. Equally good candidates are a question."""
    finalists = _finalists(search, survey)
    if len(finalists) != 1:
        if question := search.question(survey, finalists):
            raise question
        return survey
    (winner,) = finalists
    if winner.role in ("truth", "pred"):
        refuse_objects(survey.rows[winner.columns[0]])
    if winner.strength < Strength.LAYOUT:
        for doubt in search.doubts:
            if question := doubt(survey, winner.columns[0]):
                raise question
    return survey.after(winner)
