"""Three or more classes. Scores are a matrix with a column per class, or the confidence in the predicted class."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from reportgen.core.analysis.suspects import Suspicion
from reportgen.core.data.answers import NO_CLASS
from reportgen.core.data.arrays import Array, Sums, code_counts
from reportgen.core.data.cases import Cases, Output
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import MORE_ERRORS, Settings
from reportgen.core.evaluation import ClassResult, Evaluation
from reportgen.core.metrics.calibration import calibration, gap_sums
from reportgen.core.metrics.confusion import cell_numbers, class_results, confusion, worst_first
from reportgen.core.metrics.costs import CLASS_PRICE, Impact, Item, saving
from reportgen.core.metrics.curves import Curve, curve, histogram, mean_curve, span_of_probabilities
from reportgen.core.metrics.score_metrics import log_loss_sums
from reportgen.core.metrics.steps import KAPPA_QUADRATIC, moment_sums, on_scale
from reportgen.core.metrics.symptoms import Symptom
from reportgen.core.metrics.thresholds import Cutoffs, Point
from reportgen.core.stats.contrasts import Readings
from reportgen.core.stats.distribution import Distribution, span_of
from reportgen.core.stats.ranking import Influence, auc_error_bound, rank_influence, rank_metrics
from reportgen.core.stats.spikes import spikes
from reportgen.core.stats.tally import Buckets, Tally
from reportgen.core.task import Plan, Profile, Setup
from reportgen.core.task_protocols import Edges, Mistakes, Variable
from reportgen.tasks.classification import symptoms
from reportgen.tasks.classification.task import Classification, ClassSizes
from reportgen.tasks.multiclass.checks import CHECKS
from reportgen.tasks.multiclass.details import MulticlassDetails
from reportgen.tasks.multiclass.metrics import BRIER, METRICS, TOP_COUNTS
from reportgen.tasks.multiclass.order import are_mistaken_in_order, positions_of

RANK_METRICS = ("roc_auc", "average_precision")
# More lines in one chart cannot be told apart.
CURVES_SHOWN = 4
AUTOMATED_SHARES = np.arange(1, 21) / 20
# A default answer is no better than a guess, and so is mostly wrong.
MOSTLY_WRONG = 0.5
QUARTILES = np.array([0.25, 0.75])


@frozen
class MulticlassPlan(Plan):
    influences: dict[int, Influence]
    """For each class that has cases."""
    policy: int
    """The class that is cheapest to answer every time."""


def _pick(matrix: Array, columns: Array) -> Array:
    return np.asarray(matrix[np.arange(len(matrix)), columns])


@frozen
class Multiclass(Classification[MulticlassPlan]):
    order: tuple[str, ...] = ()

    name = "multiclass"
    declared = METRICS
    checks = CHECKS
    scorecard = ("accuracy", "precision_macro", "recall_macro", "specificity_macro", "f1_macro")
    segment_metrics: ClassVar[tuple[str, ...]] = ("accuracy", "balanced_accuracy", "f1_macro")
    gap_metrics: ClassVar[tuple[str, ...]] = ("accuracy",)

    @classmethod
    def of(cls, setup: Setup) -> Self:
        return replace(super().of(setup), order=setup.order)

    @property
    def positions(self) -> Array | None:
        """Each class's place on a scale, if they may be the steps of one."""
        return positions_of(self.classes, self.order)

    @property
    def knows_its_classes(self) -> bool:
        """Whether each class is a real one even if no case has it. An answer alone may be junk."""
        return self.kind not in (None, "confidence")

    def metrics_to_require(self, cases: Cases, output: Output) -> set[str]:
        positions = self.positions
        is_ordered = positions is not None and are_mistaken_in_order(cases, self.decide(output), positions)
        return {KAPPA_QUADRATIC.key} if is_ordered else set()

    def guard_metrics(self, key: str) -> tuple[str, ...]:
        return (*super().guard_metrics(key), KAPPA_QUADRATIC.key)

    @property
    def prices(self) -> Array:
        """The cost of missing a case of each class."""
        return np.array(
            [self.costs.get(f"{CLASS_PRICE}{label}", self.costs.get("error", 0.0)) for label in self.classes]
        )

    @property
    def cost_kinds(self) -> dict[str, tuple[str, ...]]:
        return {kind: (kind,) for kind in ("error", *(f"{CLASS_PRICE}{label}" for label in self.classes))}

    def offers(self) -> set[str]:
        offers = {"decisions"}
        if self.costs:
            offers.add("costs")
        if self.kind not in (None, "confidence"):
            offers |= {"ranking", "top_2"}
            if len(self.classes) > 5:
                offers.add("top_5")
        if self.kind == "probability":
            offers.add("probabilities")
        if KAPPA_QUADRATIC.key in self.required_metrics and self.positions is not None:
            offers.add("order")
        return offers

    def decide(self, output: Output) -> Array:
        assert output.pred is not None
        return output.pred

    def _confidence(self, output: Output) -> Array | None:
        if output.score is None:
            return None
        return output.score if self.kind == "confidence" else _pick(output.score, self.decide(output))

    def variables(self, cases: Cases, output: Output) -> Iterator[Variable]:
        confidence = self._confidence(output) if self.detailed else None
        if confidence is not None:
            yield Variable("confidence", confidence, self.decide(output) == cases.truth)
        if output.score is not None and self.wants("ranking"):
            for index, score in enumerate(output.score.T):
                # Both rank metrics need only how the other cases fall among the class's own.
                positive = cases.truth == index
                yield Variable(index, score, positive, np.unique(np.append(score.compress(positive), score[0])))

    def plan(self, profile: Profile[ClassSizes]) -> MulticlassPlan:
        exact, influences, policy = {}, {}, 0
        if self.wants("ranking"):
            tables = {index: profile.distributions[index] for index in _present(profile)}
            per_class = [rank_metrics(table) for table in tables.values()]
            for key in RANK_METRICS:
                exact[key] = float(np.mean([found[key] for found in per_class])) if len(tables) > 1 else np.nan
            influences = {index: rank_influence(table, slice(1, 2)) for index, table in tables.items()}
        if self.costs:
            policy = int(np.argmax(profile.notes.weights * self.prices))
            exact["dearest_mistake"] = float(np.abs(self.prices).max())
        if self.wants("order") and self.positions is not None:
            exact |= {"lowest_position": float(self.positions.min()), "highest_position": float(self.positions.max())}
        if self.knows_its_classes and not self.is_of_group:
            exact["known_classes"] = len(self.classes)
        return MulticlassPlan(exact, influences, policy)

    def count(self, truth: Array, said: Array, buckets: Buckets) -> Sums:
        width, wrong = len(self.classes), truth != said
        hits, missed = np.split(buckets.crosstab(np.where(wrong, truth + width, truth), 2 * width), 2, axis=1)
        # The first column is for no class. Right answers go to a spare last one.
        given = buckets.crosstab(np.where(wrong, said, width) - NO_CLASS, width + 2)
        sums = {"n": (hits + missed).sum(-1), "actual": hits + missed, "hits": hits, "missed": missed}
        return sums | {"false": given[:, 1:-1], "no_class": given[:, 0]}

    def tally(self, cases: Cases, output: Output, plan: MulticlassPlan, buckets: Buckets) -> Tally:
        said = self.decide(output)
        sums = self.count(cases.truth, said, buckets)
        if self.wants("order") and self.positions is not None:
            sums |= moment_sums(*on_scale(cases.truth, said, self.positions), buckets)
        if self.costs:
            prices = self.prices
            sums["cost"] = sums["missed"] @ prices
            prices[plan.policy] = 0  # Answering it every time never misses it.
            sums["cost_without_model"] = sums["actual"] @ prices
        if output.score is not None and self.kind != "confidence":
            sums |= self._score_sums(output.score, cases.truth, plan, buckets)
        confidence = self._confidence(output)
        if confidence is not None and self.detailed:
            sums |= gap_sums(confidence, said == cases.truth, buckets.minor)
        totals = {}
        if self.detailed:
            totals["cells"] = Distribution.of(cell_numbers(cases.truth, said, len(self.classes)), cases.weight)
        return Tally(sums, totals, squares=buckets.squares(partial(self.count, cases.truth, said)))

    def _score_sums(self, scores: Array, truth: Array, plan: MulticlassPlan, buckets: Buckets) -> Sums:
        sums: Sums = {}
        of_truth = _pick(scores, truth)
        if plan.influences:
            pull = {key: np.zeros(len(truth)) for key in RANK_METRICS}
            for index, influence in plan.influences.items():
                for key, values in influence.of(scores[:, index], truth == index).items():
                    pull[key] += values
            sums |= {key: buckets.sum(values) / len(plan.influences) for key, values in pull.items()}
        buckets = buckets.minor
        if self.wants("top_2") or self.wants("top_5"):
            above = sum(score > of_truth for score in scores.T)
            tied = sum(score == of_truth for score in scores.T)
            # A tie for the last places earns its share of them, so the order of the classes does not matter.
            for count in TOP_COUNTS:
                sums[f"top_{count}"] = buckets.sum(np.clip((count - above) / tied, 0, 1))
        if self.wants("probabilities"):
            squares = np.einsum("ij,ij->i", scores, scores) - of_truth**2 + (1 - of_truth) ** 2
            # The stand-in for a missing score is sure of every wrong class, which no probabilities can be.
            sums["brier_sum"] = buckets.sum(np.minimum(squares, BRIER.bounds[1]))
            sums |= log_loss_sums(of_truth, buckets)
        return sums

    def mistakes(self, cases: Cases, output: Output, plan: MulticlassPlan) -> Mistakes:
        wrong = np.flatnonzero(self.decide(output) != cases.truth)
        said, sureness = self.decide(output)[wrong], self._confidence(output)
        found = Mistakes(wrong, cell_numbers(cases.truth[wrong], said, len(self.classes)), np.zeros(len(wrong)), said)
        if sureness is None:
            return found
        score = sureness[wrong]
        return found._replace(severity=score, score=score, confidence=None if self.kind == "rank" else score)

    def details(
        self, profile: Profile[ClassSizes], plan: MulticlassPlan, tally: Tally, settings: Settings
    ) -> MulticlassDetails:
        tables, least = profile.distributions, profile.least_weight(settings)
        results = class_results(tally, self.classes, profile.notes.rows, settings.confidence)
        results = [_with_own_score(result, tables.get(index)) for index, result in enumerate(results)]
        shown = [result for result in results if settings.may_show(result.rows, result.weight)]
        details = MulticlassDetails(
            confusion=confusion(tally.totals["cells"], self.classes, shown),
            per_class=tuple(shown),
            withheld=frozenset(self.classes) - {result.label for result in shown},
            only_answer=self.only_answer(tally),
            telling_share=profile.notes.telling_share(settings),
            telling_clusters=self.telling_clusters(tally),
        )
        if self.costs:
            details = replace(details, impact=self._impact(plan, tally, settings))
        if self.wants("ranking"):
            curves = (
                curve(tables[self.classes.index(result.label)], result.label, _point(result, tally), least)
                for result in worst_first(shown)[:CURVES_SHOWN]
            )
            details = replace(details, curves=tuple(filter(None, curves)))
        if "confidence" in tables:
            details = self._with_confidence(details, tables["confidence"], tally, settings, least)
        return details

    def _with_confidence(
        self, details: MulticlassDetails, table: Distribution, tally: Tally, settings: Settings, least: float
    ) -> MulticlassDetails:
        cutoffs = Cutoffs(table, least=least)
        automation = {point.flagged: point for point in map(cutoffs.top, AUTOMATED_SHARES.tolist())}
        details = replace(details, automation=tuple(automation.values()))
        if self.kind == "rank":
            return replace(details, histogram=histogram(table, span_of(table), least))
        return replace(
            details,
            histogram=histogram(table, span_of_probabilities(table), least),
            calibration=calibration(table, tally, settings.confidence, settings.seed, least),
        )

    def _impact(self, plan: MulticlassPlan, tally: Tally, settings: Settings) -> Impact:
        def item(kind: str, amount: float) -> Item:
            price = float(self.costs[kind])
            return Item(kind, price, amount, price * amount / float(tally.total["n"]))

        missed = tally.total["missed"]
        named = np.array([f"{CLASS_PRICE}{label}" in self.costs for label in self.classes])
        items = [item(f"{CLASS_PRICE}{self.classes[index]}", float(missed[index])) for index in np.flatnonzero(named)]
        if "error" in self.costs and not named.all():
            items.append(item("error", float(missed[~named].sum())))
        return Impact(tuple(items), saving(tally, settings.confidence), self.classes[plan.policy])

    def overlay(self, profile: Profile[ClassSizes], settings: Settings) -> Curve | None:
        if not self.wants("ranking"):
            return None
        least = profile.least_weight(settings)
        drawn = (curve(profile.distributions[index], label, None, least) for index, label in enumerate(self.classes))
        curves = list(filter(None, drawn))
        return mean_curve(curves) if curves else None

    def symptoms(self, sample: Cases, is_named: bool) -> Iterator[Symptom]:
        def sureness(cases: Cases) -> Array:
            return np.asarray(self._confidence(cases.outputs[0]))

        def misses(index: int, cases: Cases) -> Readings:
            return Readings(self.is_wrong(cases), counted=cases.truth == index)

        yield symptoms.mistakes(self.is_wrong, sample, len(self.classes))
        if is_named:
            yield from symptoms.missed_classes(misses, code_counts(sample.truth, len(self.classes)), self.classes)
        if self.kind not in (None, "rank"):
            yield symptoms.confidence(self.is_wrong, sureness, sample, is_named)
        elif self.kind and not is_named:
            yield symptoms.unforeseen_mistakes(self.is_wrong, sureness, sample)

    def suspicions(self, e: Evaluation[Any], sample: Cases) -> Iterator[Suspicion]:
        confidence = self._confidence(sample.outputs[0])
        is_wrong = self.decide(sample.outputs[0]) != sample.truth
        for value in spikes(confidence) if confidence is not None else ():
            if is_wrong[confidence == value].mean() > max(MOSTLY_WRONG, MORE_ERRORS * is_wrong.mean()):
                yield Suspicion("default", partial(self._has_confidence, value=value), (value,))

    def _has_confidence(self, cases: Cases, value: float) -> Array:
        return np.asarray(self._confidence(cases.outputs[0]) == value)

    def error_bounds(self, profile: Profile[ClassSizes], edges: Edges) -> dict[str, float]:
        tables = profile.distributions
        bounds = [auc_error_bound(tables[index], edges[index]) for index in _present(profile) if index in edges]
        return {"roc_auc": float(np.mean(bounds))} if bounds else {}


def _present(profile: Profile[ClassSizes]) -> list[int]:
    """The classes that have cases."""
    return [int(index) for index in np.flatnonzero(profile.notes.weights)]


def _with_own_score(result: ClassResult, table: Distribution | None) -> ClassResult:
    if table is None or not result.weight:
        return result
    low, high = Distribution(table.values, table.weights[1:]).quantile(QUARTILES)
    return replace(result, own_score=(float(low), float(high)))


def _point(result: ClassResult, tally: Tally) -> Point:
    alarms = result.predicted - result.hits
    return Point(result.hits, alarms, result.weight - result.hits, float(tally.total["n"]) - result.weight - alarms)
