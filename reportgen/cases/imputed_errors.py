"""The mistakes that stand in for missing answers, as bad as an answer can be where there is a worst.

An amount has none. Its stand-in is what one would use without the model, and the claims that rest on it are withheld.
"""

from dataclasses import replace

import numpy as np

from reportgen.cases.scores import LOWEST
from reportgen.core.data.answers import is_missing
from reportgen.core.data.arrays import Array, ratio
from reportgen.core.data.cases import Cases, Output, Source
from reportgen.core.data.frozen import frozen
from reportgen.schema.engine.schema import Model, Schema

# Log odds beyond this are a probability of exactly 0 or 1.
CERTAIN_LOG_ODDS = 745.0
SCORE_LIMITS = {"logit": (-CERTAIN_LOG_ODDS, CERTAIN_LOG_ODDS), "rank": (LOWEST, -LOWEST)}


def with_naive_stand_ins(cases: Cases) -> Cases:
    """A missing forecast gets the naive one, or else the mean truth of its own series."""
    timeline = cases.timeline
    if timeline is None or timeline.series is None or timeline.naive is None or cases.outputs[0].unanswered is None:
        return cases
    means = ratio(np.bincount(timeline.series, cases.truth), np.bincount(timeline.series))
    fallback = np.where(np.isnan(timeline.naive), means[timeline.series], timeline.naive)

    def filled(output: Output) -> Output:
        assert output.unanswered is not None and output.pred is not None
        return replace(output, pred=np.where(output.unanswered, fallback, output.pred))

    return replace(cases, outputs=tuple(map(filled, cases.outputs)))


def _with_usual_weights(weight: Array | None) -> Array | None:
    """A case that only another run has a row for may have no weight."""
    if weight is None or not np.isnan(weight).any():
        return weight
    known = weight[~np.isnan(weight)]
    return np.nan_to_num(weight, nan=float(np.quantile(known, 0.5, method="lower")) if len(known) else 1.0)


def _truth_sums(cases: Cases) -> Array:
    weights = np.nan_to_num(cases.weights)
    return np.array([cases.truth @ weights, weights.sum()])


@frozen
class ImputedErrors:
    schema: Schema
    mean_truth: float

    @classmethod
    def of(cls, schema: Schema, source: Source) -> "ImputedErrors":
        # The mean of several series says nothing of one. A forecast's backtest has better to put in place of this 0.
        has_mean = schema.shape.has_amounts and schema.forecast is None
        total, weight = source.map_reduce(_truth_sums) if has_mean else (0.0, 1.0)
        return cls(schema, float(total / weight))

    def __call__(self, cases: Cases) -> Cases:
        models = zip(self.schema.models, cases.outputs, strict=True)
        outputs = tuple(self._filled(model, output, cases) for model, output in models)
        return replace(cases, outputs=outputs, weight=_with_usual_weights(cases.weight))

    def _filled(self, model: Model, output: Output, cases: Cases) -> Output:
        """A case with no prediction loses its scores too. One with no score keeps its prediction."""
        shape, pred, score = self.schema.shape, output.pred, output.score
        unanswered = np.zeros(len(cases), bool)
        if pred is not None:
            # Without a column of predictions, they were read off the scores.
            unanswered = (
                is_missing(score) if model.pred is None and score is not None else shape.answers.is_missing(pred)
            )
            wrong = shape.wrong_answers(self.schema, cases, self.mean_truth)
            pred = pred if wrong is None else np.where(unanswered, wrong, pred)
        if score is not None and model.scores:
            unanswered, score = unanswered | is_missing(score), score.copy()
            lowest, highest = SCORE_LIMITS.get(shape.score_kind(model.scores), (0.0, 1.0))
            deserved = shape.deserves_high_score(cases.truth[unanswered], score.shape[1:])
            score[unanswered] = np.where(deserved, lowest, highest)
        return replace(output, pred=pred, score=score, unanswered=unanswered)
