"""The best set of labels to give every case, which is what a model has to beat. It differs from metric to metric."""

from collections import Counter
from typing import Any

import numpy as np

from reportgen.core.data.arrays import Array, Sums, ratio
from reportgen.core.data.cases import Cases
from reportgen.core.data.frozen import frozen
from reportgen.tasks.multilabel import label_sets

# Each batch remembers so many of its commonest sets. The commonest of all is among them, unless none is common.
SETS_KEPT = 1000
# Every group has its own, so past this many labels it remembers fewer.
WIDEST_IN_FULL = 1000
# Larger sets count as this large in choosing the best one, whose score is then measured exactly.
LARGEST_SET = 64


def f1_micro_by_size(s: Sums) -> Any:
    """For giving every case the commonest label, the two commonest, and so on."""
    hits = np.cumsum(np.sort(s["actual"])[..., ::-1], axis=-1)
    given = np.multiply.outer(s["n"], np.arange(1, hits.shape[-1] + 1))
    return ratio(2 * hits, given + hits[..., -1:])


def best_for_f1_micro(s: Sums) -> Array:
    return np.argsort(-s["actual"], kind="stable")[: f1_micro_by_size(s).argmax() + 1]


def _sets_kept(width: int) -> int:
    return SETS_KEPT * WIDEST_IN_FULL // max(width, WIDEST_IN_FULL)


def _added_up(codes: Array, weights: Array) -> tuple[Array, Array]:
    totals = np.bincount(codes, weights)
    occurring = np.flatnonzero(totals)
    return occurring, totals[occurring]


@frozen
class TrueSets:
    """What the first pass keeps of the truth."""

    rows: Array
    """For each label."""
    pairs: Array
    """Those that occur of a label and the size of a set with it, each as one number."""
    pair_weights: Array
    empty: float
    commonest: Counter[bytes]

    @classmethod
    def of(cls, cases: Cases, width: int) -> "TrueSets":
        sizes, (places, labels) = label_sets.sizes(cases.truth), label_sets.members(cases.truth)
        pairs = labels * LARGEST_SET + np.minimum(sizes[places], LARGEST_SET) - 1
        distinct, codes = np.unique(cases.truth, return_inverse=True)
        weights = np.bincount(codes, cases.weights)
        kept = np.argsort(-weights, kind="stable")[: _sets_kept(width)]
        commonest = Counter(dict(zip(distinct[kept].tolist(), weights[kept].tolist(), strict=True)))
        return cls(
            np.bincount(labels, minlength=width),
            *_added_up(pairs, cases.weights[places]),
            float(cases.weights @ (sizes == 0)),
            commonest,
        )

    def __add__(self, other: "TrueSets") -> "TrueSets":
        commonest = Counter(dict((self.commonest + other.commonest).most_common(_sets_kept(len(self.rows)))))
        pairs = _added_up(np.append(self.pairs, other.pairs), np.append(self.pair_weights, other.pair_weights))
        return TrueSets(self.rows + other.rows, *pairs, self.empty + other.empty, commonest)

    def best_for_exact_match(self) -> Array:
        """As an array of one set."""
        best = min(self.commonest, key=lambda packed: (-self.commonest[packed], packed))
        return np.frombuffer(best, f"V{len(best)}")

    def best_for_f1_samples(self) -> Array:
        """By the General F-measure Maximizer of Dembczyński and others (2011), NeurIPS 24."""
        width, (labels, others) = len(self.rows), np.divmod(self.pairs, LARGEST_SET)
        best_total, best = self.empty, np.zeros(width, bool)
        for size in range(1, min(width, LARGEST_SET) + 1):
            worth = np.bincount(labels, self.pair_weights * 2 / (size + others + 1), width)
            chosen = np.argsort(-worth, kind="stable")[:size]
            if worth[chosen].sum() > best_total:
                best_total, best = worth[chosen].sum(), np.isin(np.arange(width), chosen)
        return label_sets.of_marks(best[None])
