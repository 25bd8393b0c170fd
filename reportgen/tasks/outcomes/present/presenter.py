"""What a report on outcomes says."""

from collections.abc import Mapping
from typing import Any, cast

from reportgen.content.captioned import BarRow, Bars
from reportgen.content.data import Json, counts, present
from reportgen.content.mean_presenter import MeanPresenter
from reportgen.content.message import Argument, Message, MidSentence, Name, Text, message, messages, names, sentences
from reportgen.content.presenter import MetricsShown
from reportgen.content.quantities import Count, Exact, Percent
from reportgen.content.rough import roughly
from reportgen.core.judge.evidence_checks import FEW_CASES
from reportgen.core.metrics.metric import Estimate
from reportgen.tasks.outcomes.details import OutcomeDetails
from reportgen.tasks.outcomes.present.spread import band_names, spread
from reportgen.tasks.outcomes.present.wording import EXPLANATIONS, FINDINGS
from reportgen.tasks.outcomes.scale import Scale

# A share near a half is known to within ten points from this many cases, and to within five from four times as many.
CASES_FOR_TEN_POINTS = 100


class OutcomesPresenter(MeanPresenter):
    findings = FINDINGS
    explanations = EXPLANATIONS
    terms = ("try",)
    stand_in = message("outcomes.stand_in")

    @property
    def details(self) -> OutcomeDetails:
        return cast(OutcomeDetails, self.e.details)

    @property
    def scale(self) -> Scale:
        return self.details.scale

    @property
    def has_tries(self) -> bool:
        return bool(self.e.sums["tried 2"]) and self.scale.tries > 1

    @property
    def hides_ends(self) -> bool:
        """Without a known scale they are two single cases' scores, which a redacted report must not show."""
        return self.options.redact and not self.scale.top

    def _others(self) -> Argument:
        return names(self.scale.sides[1:], 2)

    def subject(self) -> Argument:
        say, tries = messages("outcomes.header"), Count(self.on("answered").e.sums["tries"])
        if self.scale.kind == "preference":
            return say("sides", model=Name(self.scale.sides[0]), others=self._others())
        return say("tries", tries=tries) if self.has_tries else None

    def rival(self) -> Argument:
        return self._others() if self.scale.kind == "preference" and not self.e.baseline_column else super().rival()

    def baseline_heading(self) -> Message | None:
        return message("phrases.to_beat") if self.scale.kind == "preference" else super().baseline_heading()

    def metrics_shown(self) -> MetricsShown:
        sums = self.e.sums
        tried = {int(name.split()[1]): weight for name, weight in sums.items() if name.startswith("tried ")}
        k = max((k for k in tried if f"pass_at_{k}" in self.e.scorecard and tried[k] < sums["n"]), default=None)
        note = message("outcomes.left_out", cases=Count(sums["n"] - tried[k]), k=Count(k)) if k else None
        flaky = message("outcomes.flaky_note") if "flaky" in self.e.scorecard else None
        return MetricsShown(self.e.scorecard, note=sentences(flaky, note))

    def evidence(self) -> Argument:
        if self.counts_unanswered:
            return message("outcomes.among_answered", said=MidSentence(self.on("answered").evidence()))
        if self.scale.kind == "score":
            return self.result("mean_score")
        bad, mixed, good = map(Count, self.details.bands)
        say = messages("outcomes.evidence", cases=Count(self.e.sums["n"]), good=good, mixed=mixed, bad=bad)
        if self.scale.kind == "preference":
            return say("preferred", model=Name(self.scale.sides[0]), others=self._others())
        return say("tries" if self.has_tries else "partly" if mixed.value else "passed")

    def support(self) -> Argument:
        """What the cases can show of the model's true result."""
        key = self.e.primary
        if self.e.units >= FEW_CASES and (self.e.leads or self.judgement.finding("few-cases")):
            return None
        say = messages("outcomes.range", measure=self.called(key), likely=self.span(key))
        if self.span(key) is None:
            return None
        if self.e.units >= FEW_CASES:
            return say("enough")
        more = say("more", cases=Count(CASES_FOR_TEN_POINTS)) if self.e.declared[key].unit == "share" else None
        return say("few", more=more)

    def merit(self) -> Message | None:
        key = self.e.decision_metric
        share, say = self.e.value(key), messages("outcomes.merit")
        if self.e.primary != key:
            return say("other", measure=self.called(self.e.primary), value=self.value(self.e.primary))
        if self.scale.kind == "score":
            return say("score", mean=self.value(key), column=Name(self.about.choices["outcome"]))
        if self.scale.kind == "preference":
            return say("wins", share=Percent(share))
        if not share:
            return say("none")
        return say("tries", share=Percent(share)) if self.has_tries else say("cases", share=roughly(share))

    def usual_step(self) -> Message:
        return message("outcomes.read_failures")

    def picture(self) -> Bars | None:
        if self.hides_ends:
            return None
        view = spread(self.on("answered"))
        rows = [BarRow(band.heading, band.share, Estimate(band.share.share)) for band in view.bands]
        return Bars(message("outcomes.spread.heading"), view.lead, rows, (0.0, 1.0))

    def sections(self) -> Mapping[str, Any]:
        return {} if self.hides_ends else {"mistakes": spread(self.on("answered"))}

    def record(self) -> Mapping[str, Message]:
        scale, choices, say = self.scale, self.about.choices, messages("record.result")
        if "truth" in choices:
            how = say("matched")
        elif scale.kind == "score":
            how = say("lower" if scale.is_lower_better else "higher")
        else:
            how = say("preference" if scale.kind == "preference" else "passes")
        return {
            "result": say(
                "text",
                log=say("log", tool=Text(choices["tool"])) if "tool" in choices else None,
                how=how,
                tries=say("tries") if self.has_tries else None,
            ),
            "stand_in": say("stand_in", worst=Exact(scale.worst)) if scale.has_worst else say("worst_seen"),
        }

    def document(self) -> Json:
        p = self.on("answered")
        bands = [
            {"band": name, "cases": counts(weight)}
            for name, weight in zip(band_names(p.scale), p.details.bands, strict=True)
        ]
        found = present(
            kind=self.scale.kind,
            tries=counts(p.e.sums["tries"]),
            sides=list(self.scale.sides),
            bands=[] if self.hides_ends else bands,
        )
        return {"outcomes": found}
