"""A report on several targets: a row and a summary for each, and the weakest in full."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple

from reportgen.content.captioned import Bars, Captioned
from reportgen.content.data import Json, present
from reportgen.content.message import Argument, Joined, Message, Name, Text, message, messages, names
from reportgen.content.quantities import Count
from reportgen.content.run_record import Result, TargetGate, Targets
from reportgen.core.data.frozen import frozen
from reportgen.core.judge.gates import GateResult
from reportgen.core.judge.judgement import Judgement
from reportgen.core.metrics.metric import Estimate
from reportgen.render.analyses import metrics_data
from reportgen.render.formats.document import gate_data
from reportgen.render.outline import Outline
from reportgen.render.renderer import Renderer
from reportgen.render.sections.header import Header
from reportgen.render.sections.summary import FindingRow, ScoreRow
from reportgen.render.verdict.gates import GateRow, failure, gate_row
from reportgen.render.verdict.requirements import after_met, in_doubt
from reportgen.render.verdict.summary import VerdictWords, is_in_question, verdict_words
from reportgen.render.worker import Worker

BADGES = {"weak": "problem", "unsure": "warning", "mixed": "warning", "unjudged": "note", "good": "good"}
# The keys of the JSON that are the same for every target, and those that a target keeps.
OF_THE_RUN = (
    *("format", "version", "created", "title", "note", "meta", "input", "task", "rows", "rows_dropped", "cases"),
    *("confidence", "seed", "unit", "currency", "redacted", "measures"),
)
OF_A_TARGET = (
    *("task", "input", "rows", "rows_dropped", "cases", "clusters", "blocks", "degrees_of_freedom", "classes"),
    *("positive", "primary", "costs", "passed", "verdict", "choices", "notes", "metrics", "findings", "per_class"),
    *("segments", "slices", "scanned", "unanswered", "comparisons", "rivals", "replicates", "trend"),
)


class Score(NamedTuple):
    title: Argument
    value: Argument
    likely: Argument
    baseline: Argument
    rule: Argument
    estimate: Estimate
    along: tuple[float, float]


@frozen
class TargetRow:
    name: Name
    anchor: str
    badge: str
    signal: Message
    main: Score
    scores: Sequence[Score]
    headline: Argument
    text: Argument
    findings: Sequence[FindingRow]


@frozen
class TargetsView:
    rows: Sequence[TargetRow]
    footnote: Message


class _Speaker:
    """Each target is worded by its own task, with its own classes, before it joins the page."""

    def __init__(self, result: Result) -> None:
        self.renderer = Renderer(result)
        self.presenter = self.renderer.outline.presenter

    def __call__(self, said: Argument) -> Argument:
        return Text(self.renderer.templates.plain(said)) if said else None

    def score(self, row: ScoreRow) -> Score:
        words = (row.title, row.value, row.undefined or row.likely, row.baseline, row.rule)
        title, value, likely, baseline, rule = map(self, words)
        return Score(title, value, likely, baseline, rule, row.estimate, row.along)

    def finding(self, row: FindingRow) -> FindingRow:
        title, text = (message("targets.worded", text=self(said)) for said in (row.words.title, row.words.text))
        return replace(row, words=replace(row.words, title=title, text=text, section=None))

    def row(self, name: str, number: int) -> TargetRow:
        outline, signal = self.renderer.outline, self.presenter.judgement.verdict.signal
        rows = outline.scorecard.rows
        main = next((row for row in rows if row.anchor == f"metric-{self.presenter.e.primary}"), rows[0])
        has_failed = not self.presenter.judgement.passed
        return TargetRow(
            Name(name),
            f"targets-{number}",
            "problem" if has_failed else BADGES[signal],
            message("targets.failed") if has_failed else message(f"targets.signals.{signal}"),
            self.score(main),
            list(map(self.score, rows)),
            self(outline.verdict.headline),
            self(outline.verdict.text),
            list(map(self.finding, outline.findings)),
        )


class _OfSeveral(Outline):
    def __init__(self, result: Result, found: Targets) -> None:
        self._whole, self._found = result, found
        self.speakers = {name: _Speaker(each) for name, each in found.results.items()}
        self._own = self.speakers[found.deciding].renderer.outline
        super().__init__(self._own.presenter)

    @property
    def judgement(self) -> Judgement:
        return self._whole.judgement

    @cached_property
    def targets(self) -> TargetsView:
        rows = [speaker.row(name, number) for number, (name, speaker) in enumerate(self.speakers.items(), 1)]
        return TargetsView(rows, message("targets.footnote", target=Name(self._found.deciding)))

    @cached_property
    def header(self) -> Header:
        count = message(
            "targets.header",
            targets=Count(len(self.speakers)),
            target=Name(self._found.deciding),
            cases=self._own.header.cases,
        )
        return replace(self._own.header, cases=count)

    def speaker_of(self, gate: TargetGate) -> _Speaker:
        return self.speakers[gate.target or self._found.deciding]

    @cached_property
    def gates(self) -> list[GateRow]:
        rows = []
        for each in self._found.gates:
            speaker = self.speaker_of(each)
            row = gate_row(speaker.presenter.on("judged"), each.gate)
            where = (
                message("targets.in_target", target=Name(each.target)) if each.target else message("targets.on_mean")
            )
            result = message("targets.worded", text=Joined([speaker(row.result), where]))
            rows.append(replace(row, result=result, in_words=speaker(row.in_words), remarks=speaker(row.remarks)))
        return rows

    def _others(self) -> Argument:
        signals: dict[str, list[str]] = {signal: [] for signal in BADGES}
        for name, result in self._found.results.items():
            if name != self._found.deciding and result.judgement.passed:
                signals[result.judgement.verdict.signal].append(name)
        return Joined(
            [message(f"targets.others.{signal}", which=names(which)) for signal, which in signals.items() if which]
        )

    @cached_property
    def verdict(self) -> VerdictWords:
        own, found, gates = verdict_words(self.presenter, with_met=False), self._found, self.judgement.gates
        say = messages("targets.headline", target=Name(found.deciding), targets=Count(len(self.speakers)))
        headline = say("weakest" if found.is_weakest else "one", said=own.headline)
        text = message("verdict.text", sentences=Joined([own.text, self._others()]))
        doubt = in_doubt(gates, self._clause)
        if doubt is None:
            return replace(own, headline=after_met(gates, headline, is_in_question(self.presenter)), text=text)
        if self.presenter.judgement.requirements != self.judgement.requirements:
            text = message("verdict.text", sentences=Joined([headline, text]))
        elif found.is_weakest:
            text = message("verdict.text", sentences=Joined([say("weakest", said=None), text]))
        if self.judgement.passed:
            return replace(own, tone="problem" if own.tone == "problem" else "warning", headline=doubt, text=text)
        step = message("verdict.steps.hold_back")
        is_only_here = all(each.judgement.passed for name, each in found.results.items() if name != found.deciding)
        is_told = is_only_here and not self.presenter.judgement.passed
        return replace(own, tone="problem", headline=doubt, text=text, next=own.next if is_told else step)

    def _clause(self, gate: GateResult) -> Argument:
        speaker = self.speaker_of(next(each for each in self._found.gates if each.gate is gate))
        return speaker(failure(speaker.presenter.on("judged"), gate))

    def _targets_by_urgency(self) -> list[Any]:
        deciding, order = Name(self._found.deciding), list(dict.fromkeys(BADGES.values()))
        return sorted(self.targets.rows, key=lambda row: (row.name != deciding, order.index(row.badge)))

    @cached_property
    def picture(self) -> Captioned | Bars | None:
        return self._own.picture

    @cached_property
    def sections(self) -> dict[str, Any]:
        return {"targets": self.targets, **self._own.sections}


class _RendererOfSeveral(Renderer):
    def __init__(self, result: Result, found: Targets, drawer: Worker | None, typesetter: Worker | None) -> None:
        # The page is the deciding target's, so its words must be that task's.
        super().__init__(replace(result, evaluation=found.results[found.deciding].evaluation), drawer, typesetter)
        self._whole, self._found = result, found
        self.outline = self._several = _OfSeveral(result, found)

    def document(self) -> Json:
        parts = {name: speaker.renderer.document() for name, speaker in self._several.speakers.items()}
        first, plain, words = next(iter(parts.values())), self.templates.plain, self.outline.verdict
        top, judgement = self._whole.evaluation, self._whole.judgement
        if self._found.is_averaged:
            first = {key: first[key] for key in OF_THE_RUN if key in first}
            first |= {"primary": top.primary, "metrics": metrics_data(top.metrics, plain)}
            if self.result.about.options.target_column:
                first |= {key: sum(part[key] for part in parts.values()) for key in ("rows", "rows_dropped", "cases")}
        said = {part: plain(getattr(words, part)) for part in ("headline", "text", "next")}
        gates = [
            gate_data(each.gate, self._several.speaker_of(each).renderer.templates.plain) | present(target=each.target)
            for each in self._found.gates
        ]
        deciding = self._found.deciding
        said |= present(requirements=judgement.requirements)
        in_order = [deciding, *(name for name in parts if name != deciding)]
        return (
            {key: value for key, value in first.items() if key != "gates"}
            | present(
                passed=judgement.passed,
                verdict=parts[deciding]["verdict"] | said | {"signal": judgement.verdict.signal, "target": deciding},
                checks=parts[deciding]["checks"],
                gates=gates,
                targets=[
                    {"name": name} | {key: part[key] for key in OF_A_TARGET if key in part}
                    for name, part in parts.items()
                ],
            )
            | {"findings": [each | {"target": name} for name in in_order for each in parts[name]["findings"]]}
        )


def renderer_for(result: Result, drawer: Worker | None = None, typesetter: Worker | None = None) -> Renderer:
    if result.targets is None:
        return Renderer(result, drawer, typesetter)
    return _RendererOfSeveral(result, result.targets, drawer, typesetter)
