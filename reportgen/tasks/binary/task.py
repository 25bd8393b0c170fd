"""Two classes. Index 1 is the positive one, and scores rise with it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
from scipy.special import expit, logit

from reportgen.core.analysis.repairs import Fit
from reportgen.core.analysis.suspects import Suspicion
from reportgen.core.data.arrays import Array, Sums, defined, ratio
from reportgen.core.data.cases import Cases, Output
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import Settings
from reportgen.core.evaluation import Evaluation
from reportgen.core.metrics import thresholds
from reportgen.core.metrics.calibration import calibration, gap_sums
from reportgen.core.metrics.confusion import cell_numbers, class_results, confusion
from reportgen.core.metrics.costs import CLASS_PRICE
from reportgen.core.metrics.counts import POSITIVE, binary_cells, binary_sums
from reportgen.core.metrics.curves import Curve, curve, histogram, span_of_probabilities
from reportgen.core.metrics.metric import Estimate, Metric
from reportgen.core.metrics.recalibration import Recalibration, log_odds
from reportgen.core.metrics.score_metrics import log_loss_sums
from reportgen.core.metrics.symptoms import Symptom
from reportgen.core.metrics.thresholds import Cutoffs, Point, Thresholds
from reportgen.core.stats.distribution import Distribution, bin_of, span_of
from reportgen.core.stats.ranking import Influence, auc_error_bound, rank_influence, rank_metrics
from reportgen.core.stats.tally import Buckets, Tally
from reportgen.core.task import Cutoff, Plan, Profile, ScoreKind, Setup
from reportgen.core.task_protocols import Edges, HasBaseRate, Mistakes, Variable
from reportgen.tasks.binary import costs, suspects, symptoms
from reportgen.tasks.binary.checks import CHECKS
from reportgen.tasks.binary.details import BinaryDetails
from reportgen.tasks.binary.metrics import BASE_RATE, METRICS
from reportgen.tasks.binary.repairs import best_threshold
from reportgen.tasks.binary.two_rates import TwoRates
from reportgen.tasks.binary.within_gates import ON_DECISIONS
from reportgen.tasks.classification import symptoms as of_classes
from reportgen.tasks.classification.task import Classification, ClassSizes

# Below this share of positives, AUC looks good even when nearly every alarm is false (Saito and Rehmsmeier 2015,
# PLoS ONE 10), so average precision decides.
RARE = 0.05
# For each class. Cross-fitting keeps a sum for each of them in each bucket.
CANDIDATE_THRESHOLDS = 200
# In the order of costs.OUTCOMES.
CELL_NUMBERS = cell_numbers(np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1]), 2)
EVEN_ODDS = {"probability": 0.5, "logit": 0.0}


@frozen
class BinaryPlan(Plan):
    influence: Influence | None
    recalibration: Recalibration | None
    policy: int
    """The class that is cheapest to answer every time."""
    candidates: Array | None
    """The thresholds among which one is chosen on some cases, to be tried on the others."""
    undecided: float
    """The score that leans to neither class."""


def _on_scale(asked: Cutoff, scale: ScoreKind) -> float | None:
    """The threshold that was asked for, or None if it has no equal on this scale."""
    if asked.threshold is None or asked.scale == scale:
        return asked.threshold
    if (asked.scale, scale) == ("probability", "logit"):
        return float(logit(asked.threshold))
    if (asked.scale, scale) == ("logit", "probability"):
        return float(expit(asked.threshold))
    return None


def _score(cases: Cases) -> Array:
    assert cases.outputs[0].score is not None
    return cases.outputs[0].score


def _is_positive(cases: Cases) -> Array:
    return np.asarray(cases.truth == POSITIVE)


@frozen
class Binary(Classification[BinaryPlan], HasBaseRate):
    threshold: float | None = None
    flag_top: float | None = None
    reweighted: bool = False
    has_default_threshold: bool = False

    name = "binary"
    declared = METRICS
    checks = CHECKS
    segment_metrics = ("roc_auc", "recall", "precision", "specificity", "accuracy")
    gap_metrics = ("flagged", "recall", "specificity", "precision")

    @classmethod
    def of(cls, setup: Setup) -> Self:
        task = replace(super().of(setup), reweighted=setup.reweighted)
        if setup.kind is None:
            return task
        threshold, flag_top = _on_scale(setup.asked, setup.kind), setup.asked.flag_top
        if threshold is None and flag_top is None and not setup.has_pred:
            threshold = 0.0 if setup.by_difference else EVEN_ODDS.get(setup.kind)
            task = replace(task, has_default_threshold=threshold is not None)
        return replace(task, threshold=threshold, flag_top=flag_top)

    @property
    def all_metrics(self) -> dict[str, Metric]:
        found = super().all_metrics
        if not self.reweighted:
            return found
        prices = tuple(self.costs.get(outcome, 0.0) for outcome in costs.OUTCOMES)
        for key, metric in found.items():
            if metric.needs in ("decisions", "costs"):
                found[key] = replace(metric, method=TwoRates(metric.method, prices, shares_vary=self.is_of_group))
        return found

    @property
    def cutoff(self) -> Cutoff:
        return Cutoff(self.classes[POSITIVE], self.kind, self.threshold, self.flag_top)

    @property
    def scorecard(self) -> tuple[str, ...]:
        if "decisions" in self.offers():
            return ("recall", "precision", "specificity", "accuracy", "f1")
        return ("roc_auc", "average_precision")

    @property
    def prices(self) -> Array | None:
        if not self.costs:
            return None
        return np.array([self.costs.get(outcome, 0.0) for outcome in costs.OUTCOMES])

    @property
    def cost_kinds(self) -> dict[str, tuple[str, ...]]:
        negative, positive = self.classes
        kinds: dict[str, tuple[str, ...]] = {kind: (kind,) for kind in ("fp", "fn", "tp", "tn")}
        return kinds | {"error": ("fp", "fn"), f"{CLASS_PRICE}{negative}": ("fp",), f"{CLASS_PRICE}{positive}": ("fn",)}

    @property
    def _may_be_gated(self) -> bool:
        """Whether a gate may ask for another threshold."""
        return any(metric.needs in ON_DECISIONS for key, metric in self.metrics.items() if key in self.required_metrics)

    def offers(self) -> set[str]:
        offers = set()
        if self.kind:
            offers.add("ranking")
        if self.kind in ("probability", "logit"):
            offers |= {"probabilities", "calibration"}
        if self.has_pred or self.threshold is not None or self.flag_top is not None:
            offers.add("decisions")
            if self.costs:
                offers.add("costs")
        return offers

    def primaries(self, tally: Tally) -> tuple[str, ...]:
        rare = 0 < tally.total["actual"][POSITIVE] < RARE * tally.total["n"]
        return ("cost", "average_precision" if rare else "roc_auc", self.decision_metric)

    def decide(self, output: Output) -> Array | None:
        if self.threshold is None or output.score is None:
            return output.pred
        return output.score >= self.threshold

    def _probability(self, score: Array) -> Array:
        return expit(score) if self.kind == "logit" else score

    def _log_odds(self, score: Array) -> Array:
        return score if self.kind == "logit" else log_odds(score)

    def variables(self, cases: Cases, output: Output) -> Iterator[Variable]:
        if output.score is not None and (self.wants("ranking") or self.wants("calibration") or self.only is None):
            yield Variable("score", output.score, cases.truth == POSITIVE)

    def settled(self, profile: Profile[ClassSizes]) -> Self:
        if self.flag_top is None or self.threshold is not None:
            return self
        return replace(self, threshold=Cutoffs(profile.distributions["score"]).top(self.flag_top).threshold)

    def plan(self, profile: Profile[ClassSizes]) -> BinaryPlan:
        table, prices = profile.distributions.get("score"), self.prices
        exact: dict[str, float] = {}
        influence = recalibration = candidates = None
        policy = 0
        if table and self.wants("ranking"):
            exact |= rank_metrics(table)
            influence = rank_influence(table)
        if table and self.wants("calibration"):
            recalibration = Recalibration.fit(Distribution(self._log_odds(table.values), table.weights))
            exact |= recalibration.values
        if prices is not None:
            by_truth_and_answer = prices.reshape(2, 2)
            policy = int(np.argmin(profile.notes.weights @ by_truth_and_answer))
            exact["dearest_mistake"] = float(np.abs(np.diff(by_truth_and_answer)).max())
        if table and self.detailed and (prices is not None or self._may_be_gated):
            candidates = table.edges(CANDIDATE_THRESHOLDS)
        undecided = EVEN_ODDS.get(self.kind or "", self.threshold)
        if undecided is None:
            undecided = float(table.quantile(0.5)) if table else 0.0
        return BinaryPlan(exact, influence, recalibration, policy, candidates, undecided)

    def count(self, truth: Array, said: Array | None, buckets: Buckets) -> Sums:
        if said is not None:
            return binary_sums(buckets.crosstab(2 * truth + said, 4))
        actual = buckets.crosstab(truth, 2)
        return {"n": actual.sum(-1), "actual": actual}

    def tally(self, cases: Cases, output: Output, plan: BinaryPlan, buckets: Buckets) -> Tally:
        said, prices = self.decide(output), self.prices
        sums = self.count(cases.truth, said, buckets)
        if output.unanswered is not None:
            sums["unanswered_by_class"] = buckets.crosstab(cases.truth, 2, output.unanswered)
        if prices is not None and self.wants("costs"):
            sums["cost"] = binary_cells(sums) @ prices
            sums["cost_without_model"] = sums["actual"] @ prices.reshape(2, 2)[:, plan.policy]
        if output.score is not None:
            positive = cases.truth == POSITIVE
            sums |= self._score_sums(output.score, positive, plan, buckets)
            if self.is_of_group and "probabilities" in self.offers():
                is_answered = True if output.unanswered is None else ~output.unanswered
                sums["chances"] = buckets.sum(self._probability(output.score) * is_answered)
        return Tally(sums, squares=buckets.squares(partial(self.count, cases.truth, said)))

    def _score_sums(self, score: Array, positive: Array, plan: BinaryPlan, buckets: Buckets) -> Sums:
        influence = plan.influence.of(score, positive) if plan.influence else {}
        sums = {key: buckets.sum(values) for key, values in influence.items()}
        buckets = buckets.minor
        if plan.recalibration:
            influence = plan.recalibration.influence(self._log_odds(score), positive)
            sums |= {key: buckets.sum(values) for key, values in influence.items()}
        if self.wants("probabilities"):
            probability = self._probability(score)
            complement = expit(-score) if self.kind == "logit" else 1 - score
            sums |= gap_sums(probability, positive, buckets)
            sums |= log_loss_sums(np.where(positive, probability, complement), buckets)
            sums["brier_sum"] = sums["gap_squared"]
        if plan.candidates is not None:
            count = len(plan.candidates)
            sums["by_score"] = buckets.crosstab(bin_of(plan.candidates, score) + positive * count, 2 * count)
        return sums

    def mistakes(self, cases: Cases, output: Output, plan: BinaryPlan) -> Mistakes | None:
        said = self.decide(output)
        if said is None:
            return None
        wrong = np.flatnonzero(said != cases.truth)
        truth = cases.truth[wrong]
        found = Mistakes(wrong, truth, np.zeros(len(wrong)), 1 - truth)
        if output.score is None:
            return found
        score, towards_wrong = output.score[wrong], np.where(truth == POSITIVE, -1, 1)
        found = found._replace(score=score, severity=towards_wrong * (score - plan.undecided))
        if "probabilities" not in self.offers():
            return found
        return found._replace(confidence=np.abs(self._probability(score) - truth))

    def details(
        self, profile: Profile[ClassSizes], plan: BinaryPlan, tally: Tally, settings: Settings
    ) -> BinaryDetails:
        sizes = profile.notes.weights if settings.counts else profile.notes.rows
        details = BinaryDetails(
            only_answer=self.only_answer(tally),
            has_default_threshold=self.has_default_threshold,
            telling_share=profile.notes.telling_share(settings),
            telling_clusters=self.telling_clusters(tally),
            rarer_class=self.classes[int(sizes.argmin())],
        )
        if self.wants("decisions"):
            details = self._with_decisions(details, profile, plan, tally, settings)
        if "score" in profile.distributions:
            details = self._with_scores(details, profile, tally, settings)
        return details

    def _with_decisions(
        self, details: BinaryDetails, profile: Profile[ClassSizes], plan: BinaryPlan, tally: Tally, settings: Settings
    ) -> BinaryDetails:
        cells, prices = binary_cells(tally.total), self.prices
        left_alone, alarms, missed, caught = cells.tolist()
        counts = Point(caught, alarms, missed, left_alone, self.threshold, role="now")
        if prices is None:
            impact = costs.unpriced(counts)
        else:
            counts = replace(counts, cost=float(cells @ prices / cells.sum()))
            impact = costs.priced(cells, prices, self.classes[plan.policy], tally, settings.confidence)
        results = class_results(tally, self.classes, profile.notes.rows, settings.confidence)
        return replace(
            details,
            counts=counts,
            confusion=confusion(Distribution(CELL_NUMBERS, cells[None]), self.classes, results),
            per_class=tuple(result for result in results if settings.may_show(result.rows, result.weight)),
            impact=impact,
        )

    def _with_scores(
        self, details: BinaryDetails, profile: Profile[ClassSizes], tally: Tally, settings: Settings
    ) -> BinaryDetails:
        table, least, prices = profile.distributions["score"], profile.least_weight(settings), self.prices
        pairs = table.weights.sum(axis=1).prod()
        details = replace(details, tied_pairs=float(table.weights[0] @ table.weights[1] / pairs) if pairs else 0.0)
        if table.weights.sum(axis=1).min() < least:
            return details
        span = span_of_probabilities(table) if self.kind == "probability" else span_of(table)
        details = replace(details, histogram=histogram(table, span, least))
        drawn = curve(table, self.classes[POSITIVE], details.counts, least)
        if drawn is None:
            return details
        cutoffs = Cutoffs(table, prices, least)
        net_benefit = None
        if self.wants("probabilities"):
            probabilities = Distribution(self._probability(table.values), table.weights)
            found = calibration(probabilities, tally, settings.confidence, settings.seed, least)
            details = replace(details, calibration=found)
            if not least:
                net_benefit = thresholds.decision_curve(probabilities)
        if details.impact and prices is not None:
            impact = costs.with_cheapest(details.impact, cutoffs.cheapest(), prices, tally, settings.confidence)
            details = replace(details, impact=impact)
        points = thresholds.alternatives(cutoffs, details.counts)
        # Pooled scores answer only for the thresholds between the pools.
        sweep = thresholds.sweep(cutoffs, None if least else span, list(points))
        known = Thresholds(points, sweep, net_benefit, is_pooled=bool(least))
        if self._may_be_gated and "by_score" in tally.buckets:
            can_hold_out = not (least or tally.one_cluster)
            known = replace(known, fine=cutoffs.fine(), by_fold=costs.outcomes_by_fold(tally) if can_hold_out else None)
        return replace(details, curves=(drawn,), thresholds=known)

    def overlay(self, profile: Profile[ClassSizes], settings: Settings) -> Curve | None:
        table = profile.distributions.get("score")
        if table is None:
            return None
        return curve(table, self.classes[POSITIVE], None, profile.least_weight(settings))

    def symptoms(self, sample: Cases, is_named: bool) -> Iterator[Symptom]:
        def chance(cases: Cases) -> Array:
            return self._probability(_score(cases))

        def favours_wrong(cases: Cases) -> Array:
            return np.asarray((chance(cases) >= EVEN_ODDS["probability"]) != _is_positive(cases))

        offers = self.offers()
        if "decisions" in offers:
            yield from symptoms.errors_of_each_class(self.is_wrong, sample) if is_named else ()
            yield of_classes.mistakes(self.is_wrong, sample, 2)
        if "ranking" in offers:
            yield symptoms.ranking(_score, sample)
        if "probabilities" in offers:
            yield of_classes.chances(_is_positive, chance, sample, is_named)
            yield of_classes.confidence(favours_wrong, lambda cases: 0.5 + abs(chance(cases) - 0.5), sample, is_named)
        if "ranking" in offers and not is_named:
            yield symptoms.unforeseen_ranking(_score, sample)

    def changes(self, e: Evaluation[Any]) -> dict[str, Fit]:
        """With prices the cheapest threshold is the one to seek, and a share to flag is the user's own choice."""
        is_free = self.kind is not None and not self.costs and self.flag_top is None
        return super().changes(e) | ({"threshold": best_threshold} if is_free else {})

    def suspicions(self, e: Evaluation[Any], sample: Cases) -> Iterator[Suspicion]:
        output = sample.outputs[0]
        yield from suspects.defaults(sample)
        if output.score is not None and "probabilities" in self.offers():
            yield from suspects.late_outcomes(sample, self._probability(output.score))
        elif (said := self.decide(output)) is not None:
            yield from suspects.late_outcomes(sample, said)

    def base_rate(self, tally: Tally, confidence: float) -> Estimate:
        return BASE_RATE.estimate(tally, confidence)

    def mean_chance(self, tally: Tally) -> float | None:
        if "chances" not in tally.total or self.why_unjudgeable(tally):
            return None
        return defined(ratio(tally.total["chances"], tally.total["n"] - tally.total["unanswered"]))

    def error_bounds(self, profile: Profile[ClassSizes], edges: Edges) -> dict[str, float]:
        if "score" not in edges:
            return {}
        return {"roc_auc": auc_error_bound(profile.distributions["score"], edges["score"])}
