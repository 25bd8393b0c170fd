"""The metrics of entities. The sums "true", "given" and "right" have a value for each type."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from reportgen.core.data.arrays import Sums, ratio
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.counts import mean_over, present, size_of_mean
from reportgen.core.metrics.metric import ANSWERED, Baseline, Metric, as_counted
from reportgen.core.stats.intervals import Evidence, Formula, Range, Share, Spread, critical, wilson

UNTAGGED = Baseline("untagged", 0.0)
# Mistakes come in bunches, so a range allows for one more sentence, all wrong and this many times as long.
UNSEEN_SENTENCE = 3


@frozen
class _BySentence(Share):
    """Wilson's interval, on the number of independent entities that would vary as much as these sentences do."""

    def range(self, evidence: Evidence) -> Range | None:
        tally, share = evidence.tally, float(self.to_share(evidence.value))
        entities, sentences = tally.effective(self.size), tally.effective(lambda s: s["n"])
        if not entities > 0:
            return None
        spread = Spread.of(share, self.to_share(evidence.formula(tally.left_out)), tally.degrees)
        units = min(entities, sentences, spread.buckets if tally.clustered else sentences)
        size = units
        if spread.variance and 0 < share < 1:
            unseen = UNSEEN_SENTENCE * max(share, 1 - share) / sentences
            size = share * (1 - share) / (spread.variance + unseen**2)
            size = min(max(size, min(units, share * (1 - share) / spread.variance)), entities)
        low, high, _ = wilson(share, size, critical(evidence.confidence, spread.freedom))
        return Range(self.from_share(low), self.from_share(high))


def _with_most_invented(s: Sums) -> Sums:
    """Each token of an unanswered sentence could have been a wrong entity, of any type."""
    return s | {"given": s["given"] + np.expand_dims(s["open"], -1), "strict_both": s["strict_both"] + s["open"]}


def _total(name: str) -> Formula:
    return lambda s: s[name].sum(-1)


true, given, right = map(_total, ("true", "given", "right"))


def _involved(s: Sums) -> Any:
    return s["true"] + s["given"] - s["right"]


def _share(key: str, formula: Formula, method: Share, undefined: str) -> Metric:
    return Metric(key, formula, method, UNTAGGED, "entities", undefined, worst_case=_with_most_invented)


def _f1(key: str, hits: Formula, both: Formula) -> Metric:
    """Its range is that of the hits' share of all the entities on either side, of which F1 is a function."""
    from_share: Callable[[float], float] = lambda share: 2 * share / (1 + share)  # noqa: E731
    method = _BySentence(lambda s: both(s) - hits(s), to_share=lambda f1: f1 / (2 - f1), from_share=from_share)
    return _share(key, lambda s: ratio(2 * hits(s), both(s)), method, "no_entities")


def _macro(s: Sums) -> Any:
    return mean_over(ratio(2 * s["right"], s["true"] + s["given"]), present(_involved(s)))


F1 = _f1("f1_micro", right, lambda s: true(s) + given(s))
PRECISION = replace(
    _share("precision_micro", lambda s: ratio(right(s), given(s)), _BySentence(given), "none_tagged"),
    baseline=None,
    one_sided=True,
)
RECALL = replace(
    _share("recall_micro", lambda s: ratio(right(s), true(s)), _BySentence(true), "no_entities"),
    worst_case=as_counted,
    one_sided=True,
)
MACRO = _share(
    "f1_macro", _macro, _BySentence(lambda s: size_of_mean(_involved(s), present(_involved(s)))), "no_entities"
)
STRICT = _f1("f1_strict", lambda s: s["strict_right"], lambda s: s["strict_both"])
DECLARED = (F1, PRECISION, RECALL, MACRO, STRICT, ANSWERED)
OF_A_TYPE = {"recall": RECALL, "precision": PRECISION, "f1": F1}


def of_type(s: Sums, index: int) -> Sums:
    return s | {name: s[name][..., index : index + 1] for name in ("true", "given", "right")}
