"""How survival is measured. A pair needs all the subjects, so the first pass keeps four numbers of each."""

from collections.abc import Iterator, Mapping
from dataclasses import field, replace
from functools import partial
from typing import NamedTuple, Self

import numpy as np

from reportgen.core.data.arrays import Array, Sums, bits, ratio, scramble
from reportgen.core.data.cases import Cases, Output
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import Settings
from reportgen.core.evaluation import Details, Evaluation
from reportgen.core.judge.check import Check, Clear, Concern, Found, NotChecked, Outcome
from reportgen.core.metrics.symptoms import Bands, Symptom, means_by, more_by
from reportgen.core.stats.contrasts import Readings
from reportgen.core.stats.tally import Buckets, Tally
from reportgen.core.task import Plan, Profile, Setup
from reportgen.core.task_protocols import FirstPass, ListsMistakes, Mistakes, Variable
from reportgen.read.joining import release_memory
from reportgen.tasks.survival import estimators, groups, metrics
from reportgen.tasks.survival.cohort import Cohort, Subjects
from reportgen.tasks.survival.estimators import Concordance, Curve
from reportgen.tasks.survival.groups import Calibration, RiskGroups

SCAN_BANDS = 12
# Probabilities are off if luck would seldom explain it, and they miss by five points or by half of what happened.
SELDOM, MATERIAL_GAP, MATERIAL_SHARE = 0.01, 0.05, 0.5
SHOWN_DECIMALS = 2


class Horizon(NamedTuple):
    time: float | None = None
    has_probability: bool = False
    """Whether the risk is the chance of the event by then."""


@frozen
class SurvivalPlan(Plan):
    keys: Array
    """Of the subjects, in rising order. The arrays below have a value for each."""
    influences: Mapping[str, Array]
    misplaced: Array
    """The share of its pairs that are in the wrong order."""
    censoring: Curve
    pairs: float

    def places(self, subjects: Subjects) -> Array:
        keys, places = _keys(subjects), np.empty(len(subjects.time), np.intp)
        # A search is several times faster for keys that are in order.
        order = np.argsort(keys)
        places[order] = np.searchsorted(self.keys, keys[order])
        return places


@frozen
class SurvivalDetails(Details):
    horizon: Horizon = field(default_factory=Horizon)
    pairs: float = 0.0
    groups: RiskGroups | None = None
    calibration: Calibration | None = None


def _subjects(cases: Cases, output: Output) -> Subjects:
    assert output.pred is not None
    risk = output.pred if output.unanswered is None else np.where(output.unanswered, np.nan, output.pred)
    return Subjects(cases.truth, cases.named["event"] > 0, risk, cases.weights)


def _keys(subjects: Subjects) -> Array:
    """Subjects with the same time, event and risk have the same pairs."""
    return scramble(scramble(scramble(bits(subjects.time)) + subjects.event) + bits(subjects.risk))


def _sides(subjects: Subjects, censoring: Curve, horizon: float) -> tuple[Array, Array]:
    """Each stands in for those like it who were censored (Graf and others 1999, Statistics in Medicine 18)."""
    early = (subjects.event & (subjects.time <= horizon)) * estimators.inverse(censoring.at(subjects.time))
    return early, (subjects.time > horizon) * estimators.inverse(censoring.at(horizon))


def _cells(times: Bands, risks: Bands, cases: Cases) -> Array:
    time, event, risk, _ = _subjects(cases, cases.outputs[0])
    return np.asarray((times(time) * 2 + event) * risks.count + risks(risk))


def _misplacement(times: Bands, risks: Bands, by_cell: Array, by_risk: Array, cases: Cases) -> Readings:
    cells = _cells(times, risks, cases)
    return Readings(by_cell[cells], (1.0, by_risk[cells % risks.count]))


def risk_reversed(e: Evaluation[SurvivalDetails]) -> Outcome:
    high = e.metrics[metrics.HARRELL.key].high
    return Found("problem") if high is not None and high < 0.5 else Clear()


def risks_off(e: Evaluation[SurvivalDetails]) -> Outcome:
    found = e.details.calibration
    if found is None:
        return NotChecked("not_computed")
    matters = found.gap >= min(MATERIAL_GAP, MATERIAL_SHARE * found.mean_happened)
    return Found("warning") if matters and found.by_luck < SELDOM else Clear()


@frozen
class Survival(FirstPass[Cohort, SurvivalPlan], ListsMistakes):
    horizon: Horizon = field(default_factory=Horizon)

    name = "survival"
    declared = metrics.DECLARED
    checks = (
        Check("risk-reversed", Concern.WIRING, risk_reversed, on="answered", may_overturn=True),
        Check("risks-off", Concern.ERRORS, risks_off, on="answered", trade_off=("brier",)),
    )

    @classmethod
    def of(cls, setup: Setup) -> Self:
        return cls(horizon=setup.own or Horizon())

    def offers(self) -> set[str]:
        lacking = {"horizon": self.horizon.time is None, "probability": not self.horizon.has_probability}
        return {need for need in super().offers() if not lacking.get(need)}

    @property
    def segment_metrics(self) -> tuple[str, ...]:
        return metrics.HARRELL.key, metrics.AUC.key, metrics.BRIER.key

    def variables(self, cases: Cases, output: Output) -> Iterator[Variable]:
        return iter(())

    def notes(self, cases: Cases, output: Output) -> Cohort:
        time, event, risk, weight = _subjects(cases, output)
        # Copies, which hold on to none of the batch.
        return Cohort(
            Subjects(time.copy(), event, risk.copy(), weight.astype(np.uint8 if cases.weight is None else float))
        )

    def _concordances(self, subjects: Subjects, censoring: Curve) -> Iterator[tuple[str, Concordance]]:
        """Harrell's comes last."""
        ranks, of = estimators.ranks_of(subjects.risk), partial(estimators.concordance, subjects)
        if self.horizon.time is not None:
            sides = partial(_sides, censoring=censoring, horizon=self.horizon.time)
            yield metrics.AUC.key, of(estimators.pairs_across(subjects, ranks, sides))
        pairs = partial(estimators.pairs, subjects, ranks, estimators.outlasting(subjects, ranks))
        if self.wants(metrics.UNO.needs):
            yield metrics.UNO.key, of(pairs(lambda times: estimators.inverse(censoring.at(times)) ** 2))
        yield metrics.HARRELL.key, of(pairs())

    def plan(self, profile: Profile[Cohort]) -> SurvivalPlan:
        subjects = profile.notes.in_turn
        censoring, exact, influences = Curve.of(subjects, of_censoring=True), {}, {}
        for key, found in self._concordances(subjects, censoring):
            exact[key], influences[key] = found.value, found.influence
        release_memory()
        keys = np.empty(profile.rows, np.uint64)
        for part in subjects.stretches:
            keys[part] = _keys(subjects.take(part))
        order = np.argsort(keys)
        keys.sort()
        for each in (*influences.values(), found.misplaced):
            each[:] = each[order]
        return SurvivalPlan(exact, keys, influences, found.misplaced, censoring, found.pairs)

    def tally(self, cases: Cases, output: Output, plan: SurvivalPlan, buckets: Buckets) -> Tally:
        subjects = _subjects(cases, output)
        places = plan.places(subjects)
        values = {
            "events": subjects.event,
            **{key: each[places].astype(float) for key, each in plan.influences.items()},
        }
        if self.horizon.time is not None:
            early, late = _sides(subjects, plan.censoring, self.horizon.time)
            values |= {"early": early, "late": late, "seen early": early > 0, "seen late": late > 0}
            if self.horizon.has_probability:
                gaps = np.nan_to_num(np.where(early > 0, 1 - subjects.risk, subjects.risk), nan=1)
                values["squared gaps"] = (early + late) * gaps**2

        def sums(of: Buckets) -> Sums:
            return {"n": of.sum(), **{name: of.sum(each) for name, each in values.items()}}

        return Tally(sums(buckets), squares=buckets.squares(sums))

    def why_unjudgeable(self, tally: Tally) -> str | None:
        return "no_pairs" if np.isnan(tally.total[metrics.HARRELL.key]) else None

    def case_loss(self, cases: Cases, output: Output) -> None:
        """A subject is right or wrong only beside another."""

    def symptoms(self, sample: Cases, is_named: bool) -> list[Symptom]:
        """Any model misplaces middling risks often, so a slice must exceed what its risks explain."""
        subjects = _subjects(sample, sample.outputs[0])
        order = np.argsort(subjects.turns)
        in_turn = subjects.take(order)
        ranks = estimators.ranks_of(in_turn.risk)
        found = estimators.pairs(in_turn, ranks, estimators.outlasting(in_turn, ranks))
        right, known = map(np.concatenate, zip(*found, strict=True))
        misplaced = np.nan_to_num(1 - ratio(right, known), nan=0.5)[np.argsort(order)]
        times, risks = (Bands.of(each[~np.isnan(each)], SCAN_BANDS) for each in (subjects.time, subjects.risk))
        cells = _cells(times, risks, sample)
        by_cell = means_by(cells, misplaced, sample.weights, 2 * times.count * risks.count)
        by_risk = means_by(cells % risks.count, by_cell[cells], sample.weights, risks.count)
        read = partial(_misplacement, times, risks, by_cell, by_risk)
        return [Symptom(self.decision_metric, self.decision_metric, read, more_by(0), least_fall=0.0)]

    def mistakes(self, cases: Cases, output: Output, plan: SurvivalPlan) -> Mistakes:
        """Those whose event was seen, and who are in the wrong order in most of their pairs."""
        assert output.own is not None
        subjects = _subjects(cases, output)
        misplaced = plan.misplaced[plan.places(subjects)].astype(float)
        wrong = np.flatnonzero(subjects.event & (misplaced > 0.5))
        shares = misplaced[wrong]
        return Mistakes(
            wrong, np.zeros(len(wrong), np.intp), shares, output.own[wrong], error=shares.round(SHOWN_DECIMALS)
        )

    def details(
        self, profile: Profile[Cohort], plan: SurvivalPlan, tally: Tally, settings: Settings
    ) -> SurvivalDetails:
        subjects, (horizon, has_probability) = profile.notes.in_turn, self.horizon
        answered = subjects._replace(weight=subjects.weight * ~np.isnan(subjects.risk))
        unit = float(tally.total["n"] / tally.effective(lambda s: s["n"]))
        found = SurvivalDetails(horizon=self.horizon, pairs=plan.pairs)
        if answered.weight.sum() / unit < groups.FEWEST_IN_CURVE:
            return found
        found = replace(found, groups=groups.risk_groups(answered, unit, horizon, settings.redact))
        if horizon is None or not has_probability:
            return found
        return replace(found, calibration=groups.calibration(answered, unit, horizon, settings.confidence))
