"""Any number of labels a case. Answers are `label_sets`, and scores a matrix with a column per label."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Self, cast

import numpy as np

from reportgen.core.data.arrays import ROUNDING, Array, Sums
from reportgen.core.data.cases import Cases, Output
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import Settings
from reportgen.core.evaluation import ClassResult
from reportgen.core.metrics.confusion import class_results
from reportgen.core.metrics.counts import predicted
from reportgen.core.metrics.symptoms import Symptom
from reportgen.core.stats.ranking import Influence, auc_error_bound, rank_influence, rank_metrics
from reportgen.core.stats.tally import Buckets, Tally
from reportgen.core.task import Cutoff, Plan, Profile, ScoreKind, Setup
from reportgen.core.task_protocols import Edges, FirstPass, ListsMistakes, Mistakes, Variable
from reportgen.tasks.multilabel import label_sets, thresholds
from reportgen.tasks.multilabel.checks import CHECKS
from reportgen.tasks.multilabel.constant_sets import TrueSets, best_for_f1_micro
from reportgen.tasks.multilabel.details import MultilabelDetails
from reportgen.tasks.multilabel.metrics import METRICS, RANKING, prevalences, varying
from reportgen.tasks.multilabel.symptoms import symptoms

# A label is given when it is likelier than not.
USUAL_THRESHOLDS: dict[ScoreKind | None, float] = {"probability": 0.5, "logit": 0.0}
RANK_METRICS = tuple(metric.key for metric in RANKING)


@frozen
class RankedLabel:
    values: dict[str, float]
    influence: Influence
    thresholds: Array


@frozen
class MultilabelPlan(Plan):
    constants: dict[str, Array]
    """For each metric of single cases, the best constant set."""
    ranked: dict[int, RankedLabel]
    """The labels that some cases have and some lack, if there are scores."""


def _f1_of_cases(truth: Array, said: Array) -> Array:
    """A case that rightly gets no labels scores 1."""
    both = label_sets.sizes(truth) + label_sets.sizes(said)
    hits = label_sets.sizes(label_sets.shared(truth, said))
    return np.asarray(np.where(both > 0, 2 * hits / np.maximum(both, 1), truth == said))


def _of_label(s: Sums, index: int, column: int) -> Sums:
    """What its rank metrics need. `column` is its place among the ranked labels."""
    own = {key: s[f"{key}_by_label"][..., column] for key in RANK_METRICS if f"{key}_by_label" in s}
    return {"n": s["n"], "actual": s["actual"][..., [index]], "unanswered": s.get("unanswered", 0 * s["n"]), **own}


@frozen
class Multilabel(FirstPass[TrueSets, MultilabelPlan], ListsMistakes):
    kind: ScoreKind | None = None
    threshold: float | None = None
    """If the labels are given by their scores."""
    has_default_threshold: bool = False

    name = "multilabel"
    declared = METRICS
    checks = CHECKS
    scorecard = ("f1_micro", "precision_micro", "recall_micro", "f1_macro", "exact_match")
    segment_metrics = ("f1_micro", "precision_micro", "recall_micro", "exact_match")
    decision_metric = "f1_micro"
    gap_metrics = ("f1_micro", "recall_micro")

    @classmethod
    def of(cls, setup: Setup) -> Self:
        threshold = setup.asked.threshold if setup.kind and setup.kind == setup.asked.scale else None
        if threshold is None and not setup.has_pred:
            threshold = USUAL_THRESHOLDS.get(setup.kind, setup.asked.threshold)
            return cls(
                setup.classes,
                kind=setup.kind,
                threshold=threshold,
                has_default_threshold=setup.kind in USUAL_THRESHOLDS,
            )
        return cls(setup.classes, kind=setup.kind, threshold=threshold)

    @property
    def cutoff(self) -> Cutoff:
        return Cutoff(scale=self.kind, threshold=self.threshold)

    def offers(self) -> set[str]:
        return {"decisions", "ranking"} if self.kind else {"decisions"}

    def primaries(self, tally: Tally) -> tuple[str, ...]:
        return ("roc_auc" if self.has_default_threshold else self.decision_metric, self.decision_metric)

    def judges_scores(self, key: str) -> bool:
        return key in RANK_METRICS

    def guard_metrics(self, key: str) -> tuple[str, ...]:
        """A model can lose its rare labels while its figures over all labels hardly move."""
        return (*super().guard_metrics(key), "f1_macro")

    def why_unjudgeable(self, tally: Tally) -> str | None:
        return None if varying(tally.total).any() else "one_set"

    def decide(self, output: Output) -> Array:
        if self.threshold is None or output.score is None:
            assert output.pred is not None
            return output.pred
        said = label_sets.of_marks(output.score >= self.threshold)
        return said if output.unanswered is None else label_sets.with_missing(said, output.unanswered)

    def variables(self, cases: Cases, output: Output) -> Iterator[Variable]:
        if output.score is not None and self.wants("ranking"):
            for index, score in enumerate(output.score.T):
                # Both rank metrics need only how the other cases fall among the label's own.
                has_label = label_sets.has(cases.truth, index)
                yield Variable(index, score, has_label, np.unique(np.append(score[has_label], score[0])))

    def notes(self, cases: Cases, output: Output) -> TrueSets:
        return TrueSets.of(cases, len(self.classes))

    def plan(self, profile: Profile[TrueSets]) -> MultilabelPlan:
        ranked = {
            int(index): RankedLabel(
                rank_metrics(table), rank_influence(table, slice(1, 2)), thresholds.candidates(table)
            )
            for index, table in profile.distributions.items()
            if table.weights.any(axis=1).all()
        }
        exact = {}
        for key in RANK_METRICS if self.wants("ranking") else ():
            exact[key] = float(np.mean([label.values[key] for label in ranked.values()])) if ranked else np.nan
        truths = profile.notes
        constants = {"exact_match": truths.best_for_exact_match(), "f1_samples": truths.best_for_f1_samples()}
        return MultilabelPlan(exact, constants, ranked)

    def _counts(self, truth: Array, said: Array, buckets: Buckets) -> Sums:
        kinds = {
            "hits": label_sets.shared(truth, said),
            "missed": label_sets.without(truth, said),
            "false": label_sets.without(said, truth),
        }
        sums = {"n": buckets.sum()}
        for name, sets in kinds.items():
            cases, labels = label_sets.members(sets)
            sums[name] = buckets.take(cases).crosstab(labels, len(self.classes))
        return sums | {"actual": sums["hits"] + sums["missed"]}

    def _case_sums(self, truth: Array, said: Array, plan: MultilabelPlan, buckets: Buckets) -> Sums:
        true_sizes, sizes = label_sets.sizes(truth), label_sets.sizes(said)
        per_case = {
            "exact_match_sum": truth == said,
            "exact_match_of_constant": truth == plan.constants["exact_match"],
            "f1_samples_sum": _f1_of_cases(truth, said),
            "f1_samples_of_constant": _f1_of_cases(truth, plan.constants["f1_samples"]),
            "too_many": sizes > true_sizes,
            "too_few": sizes < true_sizes,
            "rightly_empty": (truth == said) & (sizes == 0),
        }
        return {name: buckets.sum(values) for name, values in per_case.items()}

    def tally(self, cases: Cases, output: Output, plan: MultilabelPlan, buckets: Buckets) -> Tally:
        truth, said = cases.truth, self.decide(output)
        sums = self._counts(truth, said, buckets) | self._case_sums(truth, said, plan, buckets)
        sums["no_class"] = buckets.sum(label_sets.is_missing(said))
        squares, totals = buckets.squares(partial(self._counts, truth, said)), Sums()
        if plan.ranked and output.score is not None:
            of_scores, totals = self._score_sums(output.score, truth, plan, buckets.minor)
            sums |= of_scores
        return Tally(sums, totals, squares=squares)

    def _score_sums(self, scores: Array, truth: Array, plan: MultilabelPlan, buckets: Buckets) -> tuple[Sums, Sums]:
        """The sums by bucket, and the totals from which thresholds are chosen."""
        pulls: dict[str, list[Array]] = {key: [] for key in RANK_METRICS}
        totals = {}
        for index, label in plan.ranked.items():
            score, has_label = scores[:, index], label_sets.has(truth, index)
            for key, values in label.influence.of(score, has_label).items():
                pulls[key].append(buckets.sum(values))
            if self.detailed:
                totals[f"thresholds_{index}"] = thresholds.weight_by_threshold(
                    score, has_label, label.thresholds, buckets
                )
        sums = {key: np.mean(columns, axis=0) for key, columns in pulls.items()}
        if self.detailed:
            sums |= {f"{key}_by_label": np.column_stack(columns) for key, columns in pulls.items()}
        return sums, totals

    def case_loss(self, cases: Cases, output: Output) -> Array:
        """The labels that are wrong. A missing answer is never right."""
        truth, said = cases.truth, self.decide(output)
        return np.asarray(np.maximum(label_sets.sizes(label_sets.differing(truth, said)), truth != said))

    def mistakes(self, cases: Cases, output: Output, plan: MultilabelPlan) -> Mistakes:
        """Of three kinds: labels missed, labels added, and both."""
        said = self.decide(output)
        wrong = np.flatnonzero(cases.truth != said)
        truth, said = cases.truth[wrong], said[wrong]
        missed, added = (label_sets.sizes(label_sets.without(*pair)) for pair in ((truth, said), (said, truth)))
        errors = (missed + added).astype(float)
        return Mistakes(wrong, (missed > 0) + 2 * (added > 0), errors, said, error=errors)

    def _label_results(
        self, profile: Profile[TrueSets], plan: MultilabelPlan, tally: Tally, level: float
    ) -> list[ClassResult]:
        results = class_results(tally, self.classes, profile.notes.rows, level)
        for column, (index, label) in enumerate(plan.ranked.items()):
            own = replace(tally.mapped(partial(_of_label, index=index, column=column)), exact=label.values)
            ranking = {metric.key: metric.estimate(own, level) for metric in RANKING}
            results[index] = replace(results[index], metrics={**results[index].metrics, **ranking})
        return results

    def _names(self, labels: Array) -> tuple[str, ...]:
        return tuple(self.classes[index] for index in labels)

    def _best_sets(self, plan: MultilabelPlan, total: Sums) -> dict[str, tuple[str, ...]]:
        of_cases = {
            key: label_sets.ANSWERS.named(constant, self.classes)[0] for key, constant in plan.constants.items()
        }
        return cast(dict[str, tuple[str, ...]], of_cases) | {
            "f1_micro": self._names(best_for_f1_micro(total)),
            "hamming_loss": self._names(np.flatnonzero(prevalences(total) > 1 / 2)),
        }

    def _only_answer(self, total: Sums) -> tuple[str, ...] | None:
        given = predicted(total) / total["n"]
        is_constant = ((given == 0) | (given > 1 - ROUNDING)).all()
        return self._names(np.flatnonzero(given)) if is_constant else None

    def details(
        self, profile: Profile[TrueSets], plan: MultilabelPlan, tally: Tally, settings: Settings
    ) -> MultilabelDetails:
        results = self._label_results(profile, plan, tally, settings.confidence)
        shown = {index: each for index, each in enumerate(results) if settings.may_show(each.rows, each.weight)}
        better = {}
        for index in plan.ranked.keys() & shown.keys():
            result, weights = results[index], tally.totals[f"thresholds_{index}"]
            cases = settings.size(result.rows, result.weight)
            better[result.label] = thresholds.better_threshold(weights, plan.ranked[index].thresholds, result, cases)
        telling = tally.buckets["n"] - tally.buckets["exact_match_of_constant"]
        return MultilabelDetails(
            per_class=tuple(shown.values()),
            withheld=frozenset(self.classes) - {result.label for result in shown.values()},
            only_answer=self._only_answer(tally.total),
            has_default_threshold=self.has_default_threshold,
            telling_share=float(telling.sum() / tally.total["n"]),
            telling_clusters=int(np.count_nonzero(telling > ROUNDING * tally.buckets["n"]))
            if tally.clustered
            else math.inf,
            best_sets=self._best_sets(plan, tally.total),
            better_thresholds={label: found for label, found in better.items() if found},
        )

    def symptoms(self, sample: Cases, is_named: bool) -> Iterator[Symptom]:
        def loss(cases: Cases) -> Array:
            return self.case_loss(cases, cases.outputs[0])

        return symptoms(lambda cases: self.decide(cases.outputs[0]), loss, sample, self.classes, is_named)

    def error_bounds(self, profile: Profile[TrueSets], edges: Edges) -> dict[str, float]:
        tables = {index: table for index, table in profile.distributions.items() if table.weights.any(axis=1).all()}
        bounds = [auc_error_bound(table, edges[index]) for index, table in tables.items()]
        return {"roc_auc": float(np.mean(bounds))} if bounds else {}
