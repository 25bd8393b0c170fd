"""What a report on predicted numbers says."""

from collections.abc import Callable, Mapping, Sequence
from types import MappingProxyType
from typing import Any

from reportgen.content.captioned import Captioned
from reportgen.content.data import Json, present
from reportgen.content.message import Argument, Joined, Message, Name, message
from reportgen.content.presenter import MetricsShown, Presenter
from reportgen.content.presenter_protocols import DrawsOverlays, TellsCosts
from reportgen.content.quantities import Count, Percent, Shift, target
from reportgen.core.evaluation import Weakness
from reportgen.tasks.regression.details import RegressionDetails
from reportgen.tasks.regression.forecasts.metrics import NAIVE_RULES
from reportgen.tasks.regression.present import charts
from reportgen.tasks.regression.present import forecast_wording as forecasts
from reportgen.tasks.regression.present import interval_wording as intervals
from reportgen.tasks.regression.present.data import forecast_data, promises_data
from reportgen.tasks.regression.present.explanations import EXPLANATIONS
from reportgen.tasks.regression.present.forecast_section import forecast_section
from reportgen.tasks.regression.present.interval_section import intervals_section
from reportgen.tasks.regression.present.sections import mistakes
from reportgen.tasks.regression.present.wording import FINDINGS
from reportgen.tasks.regression.residuals import Tolerance

MEAN_ERRORS = ("rmse", "mae", "relative_mae", "relative_rmse")
# The baselines that give every case the same answer, or the same interval.
FIXED_GUESSES = ("mean", "median", "spread")


class RegressionPresenter(Presenter[RegressionDetails], DrawsOverlays, TellsCosts):
    findings = MappingProxyType({**FINDINGS, **forecasts.FINDINGS, **intervals.FINDINGS})
    explanations = MappingProxyType({**EXPLANATIONS, **forecasts.EXPLANATIONS, **intervals.EXPLANATIONS})
    terms = ("naive", "series", "cutoff", "interval", "quantile")
    stand_in = message("verdict.stand_in.baseline")

    def metrics_shown(self) -> MetricsShown:
        """The other levels are in the table of intervals."""
        promises = self.e.details.promises
        main = promises.main.level if promises and promises.main else None
        unlisted = [key for key, metric in self.e.declared.items() if metric.level not in (None, main)]
        return MetricsShown(self.e.scorecard, note=forecasts.scorecard_note(self), unlisted=unlisted)

    def shows_baseline(self, key: str) -> bool:
        """Beside the naive forecast, a fixed guess would pass for the same rival, and is a far lower bar."""
        is_other_rule = self.e.metrics[key].baseline_rule in FIXED_GUESSES and forecasts.is_judged_against_naive(self)
        return super().shows_baseline(key) and not is_other_rule

    def subject(self) -> Argument:
        truth, forecast = self.about.choices["truth"], self.e.details.forecast
        if forecast and forecast.series > 1:
            return message("forecast.header_series", truth=Name(truth), series=Count(forecast.series))
        if forecast:
            return message("forecast.header", truth=Name(truth))
        # An array from Python is called after its keyword, which says nothing of what is predicted.
        return None if truth == "truth" else message("regression.header.predicting", truth=Name(truth))

    def policy(self) -> Message:
        assert self.e.details.impact
        return message("phrases.policy.one_number", always=self.answer(self.e.details.impact.policy))

    def evidence(self) -> Argument:
        if not self.e.value("mae"):
            return message("regression.evidence.perfect")
        mae = self.value("mae")
        if self.e.why_unjudgeable:
            return message("regression.evidence.off", mae=mae)
        if forecasts.is_judged_against_naive(self) and self.e.sums.get("with_naive"):
            return forecasts.against_naive(self)
        if self.e.primary == "deviance_explained":
            predicted, actual = (
                target(total) for total in (self.e.sums["amount"] + self.e.sums["error"], self.e.sums["amount"])
            )
            return message("regression.evidence.totals", predicted=predicted, actual=actual)
        other, rule = self.baseline_value("mae"), self.baseline("mae")
        return message("regression.evidence.off_against", mae=mae, other=other, rule=rule)

    def support(self) -> Argument:
        if self.e.details.forecast and self.e.primary in MEAN_ERRORS:
            return Joined([forecasts.support(self)])
        if self.e.primary == "deviance_explained":
            return Joined([self.result(self.e.primary), message("regression.evidence.mostly_luck")])
        if self.e.primary == "rmse" and self.e.value("r2") > 0 and self.e.value("mae"):
            return self.result("r2")
        # The evidence has already set the size of the errors against the baseline.
        return Joined([]) if self.e.primary in ("rmse", "mae") else None

    def limitation(self) -> Argument:
        return Joined([intervals.evidence(self), forecasts.limitation(self), forecasts.short_test(self)])

    def rival(self) -> Argument:
        judges_bounds = self.e.declared[self.e.primary].needs == "bounds"
        rule = self.e.metrics[self.e.primary].baseline_rule
        usual = self.baseline(self.e.primary) if judges_bounds and rule not in (None, "column") else super().rival()
        return forecasts.rival(self) or usual

    def shortcoming(self) -> Message | None:
        return forecasts.shortcoming(self)

    def usual_step(self) -> Message | None:
        return forecasts.usual_step(self)

    @property
    def _error_key(self) -> str:
        """The primary metric, or else the mean error whose baseline is nearest to its."""
        if self.e.primary in MEAN_ERRORS:
            return self.e.primary
        by_naive = self.e.primary == "relative_mae" or forecasts.is_judged_against_naive(self)
        return "relative_mae" if by_naive and "relative_mae" in self.e.metrics else "mae"

    def _cut_in_error(self) -> Percent | None:
        mae = self.e.metrics[self._error_key]
        if self.e.primary == "deviance_explained" or mae.value is None or not mae.baseline or mae.value >= mae.baseline:
            return None
        return Percent(1 - mae.value / mae.baseline)

    def merit(self) -> Message | None:
        cut = self._cut_in_error()
        if cut is None:
            return None
        rival = self.rival() if self.e.baseline_column else message("verdict.rival.a_guess")
        if self.e.metrics[self._error_key].baseline_rule in NAIVE_RULES:
            rival = self.baseline(self._error_key)
        return message("verdict.merits.smaller_than", cut=cut, rival=rival)

    def track_record(self) -> Message | None:
        levels = self.e.details.residuals.level_by_third
        if self.e.primary == "deviance_explained" and levels and levels[0] < levels[1]:
            return message("verdict.merits.sorts", lowest=target(levels[0]), highest=target(levels[1]))
        cut, is_of_naive = self._cut_in_error(), self.e.metrics[self._error_key].baseline_rule in NAIVE_RULES
        if cut and is_of_naive != forecasts.is_judged_against_naive(self):
            return self.merit()
        return message("verdict.merits.smaller", cut=cut) if cut else None

    def weakness(self, found: Weakness) -> Message:
        if found.measure == "coverage":
            return message(
                "findings.weak-segment.text.coverage", here=Percent(found.here), elsewhere=Percent(found.elsewhere)
            )
        if found.measure == "naive":
            return message(
                "findings.weak-segment.text.naive", here=target(found.here), naive=target(found.expected or 0)
            )
        if found.measure == "bias":
            kind = "findings.weak-segment.text.too_high" if found.here > 0 else "findings.weak-segment.text.too_low"
            return message(
                kind, here=target(abs(found.here)), elsewhere=Shift(target(found.elsewhere, abs(found.here) / 20))
            )
        return message("findings.weak-segment.text.mae", here=target(found.here), elsewhere=target(found.elsewhere))

    def sections(self) -> Mapping[str, Any]:
        return {
            "forecast": forecast_section(self),
            "intervals": intervals_section(self.on("answered")),
            "mistakes": mistakes(self),
        }

    def record(self) -> Mapping[str, Message]:
        rows = {}
        if self.e.details.forecast:
            rows = {"forecast": forecasts.record(self), "stand_in": message("record.stand_in.forecast")}
        return rows | ({"intervals": intervals.record(self)} if self.e.details.promises else {})

    def overlays(self, curves: Sequence[Tolerance], point: Callable[[str], Argument]) -> list[Captioned]:
        title, guide = message("regression.within.title"), message("regression.within.guide_compared")
        return [Captioned(charts.within("within_compared", curves), title, guide, point("mae"))]

    def document(self) -> Json:
        largest = [
            present(id=miss.id, line=miss.line, actual=miss.actual, predicted=miss.predicted, error=miss.error)
            for miss in self.e.details.residuals.largest
        ]
        forecast, promises = self.e.details.forecast, self.on("answered").e.details.promises
        found = present(
            largest_errors=largest, forecast=forecast and forecast_data(forecast, self.e.sums.get("with_naive", 0))
        )
        return found | (promises_data(promises) if promises else {})
