"""All that one report says, part by part. A part is composed when a template first asks for it."""

from collections.abc import Mapping
from functools import cached_property
from itertools import takewhile
from typing import Any

from reportgen.content.captioned import Bars, Captioned
from reportgen.content.message import Argument, Joined, Message, Name, Text, message
from reportgen.content.presenter import AnyPresenter
from reportgen.content.quantities import Count
from reportgen.core.evaluation import View
from reportgen.core.judge.judgement import Judgement
from reportgen.render import phrases
from reportgen.render.analyses.registry import sections_of_analyses
from reportgen.render.parts import parts_of
from reportgen.render.sections import brief, summary
from reportgen.render.sections.glossary import glossary
from reportgen.render.sections.header import Header, header
from reportgen.render.sections.impact import impact
from reportgen.render.sections.method import method
from reportgen.render.sections.metrics import metrics
from reportgen.render.sections.picture import picture
from reportgen.render.sections.record import RecordRow, record
from reportgen.render.sections.steps import steps
from reportgen.render.verdict.gates import GateRow, gate_row
from reportgen.render.verdict.summary import VerdictWords, verdict_words


class Outline:
    def __init__(self, presenter: AnyPresenter) -> None:
        self.presenter = presenter

    @property
    def judgement(self) -> Judgement:
        return self.presenter.judgement

    @cached_property
    def targets(self) -> Any:
        """Their rows, in a report on several."""
        return None

    @cached_property
    def header(self) -> Header:
        return header(self.presenter)

    @cached_property
    def verdict(self) -> VerdictWords:
        return verdict_words(self.presenter)

    @cached_property
    def findings(self) -> list[summary.FindingRow]:
        return summary.finding_rows(self.presenter)

    @cached_property
    def gates(self) -> list[GateRow]:
        return [gate_row(self.presenter.on("judged"), gate) for gate in self.presenter.judgement.gates]

    @cached_property
    def scorecard(self) -> summary.Scorecard:
        return summary.scorecard(self.presenter)

    @cached_property
    def record(self) -> list[RecordRow]:
        return record(self.presenter)

    def page_one(self, squeeze: int) -> summary.PageOne:
        return summary.page_one(self.findings, self.gates, summary.SQUEEZES[squeeze])

    def _targets_by_urgency(self) -> list[Any]:
        return []

    def brief(self, squeeze: int) -> brief.Brief:
        targets, cards = self._targets_by_urgency(), self.sections["metrics"].main
        return brief.brief(self.presenter, self.findings, self.gates, targets, cards, brief.ROOMS[squeeze])

    @cached_property
    def _own_sections(self) -> Mapping[str, Any]:
        return self.presenter.sections()

    @cached_property
    def picture(self) -> Captioned | Bars | None:
        return picture(self.presenter, list(parts_of(self._own_sections, Captioned)))

    @cached_property
    def sections(self) -> dict[str, Any]:
        """The view of each section after page one, by anchor, in the order of a reader's questions."""
        p, judged = self.presenter, self.presenter.on("judged")
        own = self._own_sections
        leading = [*takewhile(lambda anchor: anchor != "mistakes", own), "mistakes"]
        in_counts = {anchor: own.get(anchor) for anchor in leading}
        in_counts["impact"] = impact(judged)
        explained = {"metrics": metrics(p), "glossary": glossary(p), "steps": steps(judged), "method": method(p)}
        views = {**in_counts, **sections_of_analyses(p), **own, **explained}
        return {anchor: view for anchor, view in views.items() if view}

    def scope(self, view: View) -> Message | None:
        return phrases.scope(self.presenter, view)

    @property
    def contents(self) -> dict[str, Message]:
        return {anchor: message(f"sections.contents.{anchor}") for anchor in self.sections}

    @property
    def input(self) -> Message:
        return message("outputs.terminal.rows", file=Text(self.presenter.about.name), rows=Count(self.presenter.e.rows))

    @property
    def suggestion(self) -> Argument:
        """Columns that could be compared by group."""
        columns: list[Argument] = [Name(column) for column in self.presenter.about.suggested_by]
        while len(columns) > 1:
            columns[:2] = [message("phrases.either", first=columns[0], last=columns[1])]
        return message("outputs.terminal.try_by", columns=Joined(columns)) if columns else None

    def everything(self) -> list[Any]:
        return [self.verdict, self.header, self.findings, self.gates, self.scorecard, self.picture, self.sections]
