"""What a report on survival says."""

from collections.abc import Mapping, Sequence
from typing import Any

from reportgen.content.captioned import Captioned
from reportgen.content.chart import DIAGONAL, SHARE_UP, Axis, Band, Chart, Layer, Line, Upright
from reportgen.content.data import Json, counts, present
from reportgen.content.message import NO_VALUE, Argument, Message, Name, message, messages, sentences
from reportgen.content.presenter import Explanation, FindingWords, Presenter, TableRow, explained
from reportgen.content.quantities import Count, Exact, Number, Percent
from reportgen.core.data.frozen import frozen
from reportgen.tasks.survival.groups import Calibration, RiskGroups
from reportgen.tasks.survival.task import SurvivalDetails

# By the number of groups.
GROUP_NAMES = (("all",), ("low", "high"), ("low", "middle", "high"))
# Room beyond the highest probability in its chart.
HEADROOM = 1.05


@frozen
class FollowUpView:
    lead: Argument
    charts: Sequence[Captioned | None]
    by_then: Argument
    rows: Sequence[TableRow]
    hint: Argument


def _concordance(p: "SurvivalPresenter", key: str) -> Explanation:
    pairs, value = p.e.details.pairs, p.e.value(key)
    return explained(key, pairs=Count(round(pairs)), right=Count(round(pairs * value)), share=Percent(value))


def _auc(p: "SurvivalPresenter", key: str) -> Explanation:
    pairs, value = p.e.sums["seen early"] * p.e.sums["seen late"], p.e.value(key)
    say = messages("survival.auc", among=Count(round(pairs)), total=Count(round(pairs * value)))
    return Explanation(say("result", at=p.at, share=Percent(value)), say("worked"))


def _brier(p: "SurvivalPresenter", key: str) -> Explanation:
    worked = message("metrics.brier.worked", total=Number(p.e.sums["squared gaps"], 1), cases=Count(p.e.sums["n"]))
    return Explanation(message("survival.brier.result", at=p.at, v=p.value(key)), worked)


def _risk_reversed(p: "SurvivalPresenter", facts: None) -> FindingWords:
    say = messages("findings.risk-reversed", column=p.column, turned=p.figure("c_index", 1 - p.e.value("c_index")))
    return FindingWords(say("title"), say("text"), say("next"), "mistakes", say("caveat"))


def _risks_off(p: "SurvivalPresenter", facts: None) -> FindingWords:
    found = p.e.details.calibration
    assert found
    say = messages("findings.risks-off", at=p.at)
    return FindingWords(say("title"), p.gaps(found), say("next"), "mistakes", say("caveat"))


class SurvivalPresenter(Presenter[SurvivalDetails]):
    findings = {"risk-reversed": _risk_reversed, "risks-off": _risks_off}  # noqa: RUF012
    explanations = {"c_index": _concordance, "c_index_uno": _concordance, "roc_auc": _auc, "brier": _brier}  # noqa: RUF012
    terms = ("censored",)
    error_heading = message("survival.misplaced")
    stand_in = message("survival.stand_in")

    @property
    def at(self) -> Exact:
        return Exact(self.e.details.horizon.time or 0)

    @property
    def column(self) -> Name:
        return Name(self.about.choices.get("pred") or self.about.choices["score"][0])

    def _follow_up(self) -> Message:
        cases, events = self.e.sums["n"], self.e.sums["events"]
        return message(
            "survival.follow_up", cases=Count(cases), events=Count(events), censored=Count(max(cases - events, 0))
        )

    def gaps(self, found: Calibration) -> Message:
        said, happened, points = (
            Percent(found.mean_said, 1),
            Percent(found.mean_happened, 1),
            Number(found.gap * 100, 1),
        )
        return message("survival.gaps", at=self.at, said=said, happened=happened, points=points)

    def evidence(self) -> Argument:
        return self._follow_up()

    def merit(self) -> Message | None:
        value = self.e.metrics["c_index"].value
        return message("survival.merit", share=self.roughly(value)) if value else None

    def limitation(self) -> Argument:
        return None if self.e.details.horizon.has_probability else message("survival.order_only")

    def usual_step(self) -> Message:
        return message("survival.read_curves")

    def _names(self, found: RiskGroups) -> list[Message]:
        return [message(f"survival.groups.{name}") for name in GROUP_NAMES[len(found.groups) - 1]]

    def _curves(self, found: RiskGroups) -> Captioned:
        say = messages("survival.curves", time=Exact(found.compared_at), column=Name(self.about.choices["truth"]))
        layers: list[Layer] = [
            Line(found.times, group.lasting, series, steps="post") for series, group in enumerate(found.groups)
        ]
        chart = Chart("lasting", Axis(limits=(0, None)), SHARE_UP, [*layers, Upright(found.compared_at, dashed=True)])
        low, high, point = found.groups[0].by_then, found.groups[-1].by_then, say("no_point")
        if low is not None and high is not None and len(found.groups) > 1:
            point = say("point", low=Percent(low), high=Percent(high))
        return Captioned(chart, say("title"), say("guide"), point, self._names(found))

    def _calibration(self, found: Calibration) -> Captioned:
        say = messages("survival.calibration", at=self.at)
        axis = Axis("share", (0, HEADROOM * max(found.said.max(), found.high.max())))
        layers: list[Layer] = [
            Band(found.said, found.low, found.high),
            DIAGONAL,
            Line(found.said, found.happened, marked=True),
        ]
        return Captioned(Chart("by_horizon", axis, axis, layers), say("title"), say("guide"), self.gaps(found))

    def sections(self) -> Mapping[str, Any]:
        p = self.on("answered")
        found, calibration = p.e.details.groups, p.e.details.calibration
        if found is None:
            return {}
        rows = [
            TableRow(
                name,
                [Count(each.subjects), Count(each.events), NO_VALUE if each.by_then is None else Percent(each.by_then)],
            )
            for name, each in zip(p._names(found), found.groups, strict=True)
        ]
        view = FollowUpView(
            lead=sentences(p._follow_up(), message("survival.table.lead")),
            charts=[p._curves(found), p._calibration(calibration) if calibration else None],
            by_then=message("survival.table.by_then", time=Exact(found.compared_at)),
            rows=rows,
            hint=None if p.e.details.horizon.has_probability else message("survival.table.hint"),
        )
        return {"mistakes": view}

    def record(self) -> Mapping[str, Message]:
        choices, say = self.about.choices, messages("record.follow_up", column=self.column, at=self.at)
        means = say("early") if choices["predicts"] == "risk" else say("late")
        if self.e.details.horizon.has_probability:
            means = say("by_then") if choices["predicts"] == "risk" else say("beyond")
        return {"follow_up": say("text", event=Name(choices["event"]), mark=Exact(choices["event_mark"]), means=means)}

    def document(self) -> Json:
        e = self.on("answered").e
        found, calibration = e.details.groups, e.details.calibration
        groups = [
            {"cases": counts(round(each.subjects, 6)), "events": counts(round(each.events, 6)), "by_then": each.by_then}
            for each in (found.groups if found else ())
        ]
        bands = zip(calibration.said.tolist(), calibration.happened.tolist(), strict=True) if calibration else ()
        return {
            "survival": present(
                events=counts(e.sums["events"]),
                censored=counts(e.sums["n"] - e.sums["events"]),
                compared_at=found and found.compared_at,
                risk_groups=groups,
                calibration=[{"said": said, "happened": happened} for said, happened in bands],
            )
        }
