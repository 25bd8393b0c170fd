"""How rankings are measured. Each query counts once, however many results it has."""

from collections.abc import Mapping
from dataclasses import field, replace
from typing import Any, Self

import numpy as np

from reportgen.core.data.arrays import Array, ratio
from reportgen.core.data.cases import Cases, Output
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import Settings
from reportgen.core.evaluation import Details, Evaluation
from reportgen.core.judge.check import Check, Clear, Concern, Found, Outcome
from reportgen.core.mean_task import MeanTask, mean_of
from reportgen.core.metrics.metric import ANSWERED, Baseline, Metric, as_counted, family_of
from reportgen.core.stats.on_scale import OnScaleToItsEnds
from reportgen.core.stats.tally import Buckets, Tally
from reportgen.core.task import Profile, Setup
from reportgen.core.task_protocols import ListsMistakes, Mistakes
from reportgen.tasks.ranking.scoring import AT_K, SHUFFLED

USUAL_K = 10
CHARTED_KS = (1, 2, 3, 5, 10, 20)
SHOWN_DECIMALS = 3


@frozen
class Depths:
    """The numbers of top places at which lists are judged."""

    asked: tuple[int, ...] = (USUAL_K,)
    named: tuple[int, ...] = ()
    """By a gate, or as the primary metric."""
    shuffles: bool = False
    """Whether the input holds each query's candidates, so that a shuffled order has a known result."""

    @property
    def every(self) -> list[int]:
        return list(dict.fromkeys([*self.asked, *self.named, *CHARTED_KS]))


@frozen
class RankingDetails(Details):
    depths: Depths = field(default_factory=Depths)
    means: Mapping[str, float] = field(default_factory=dict)
    """Of each figure at every depth, and of those of a shuffled order."""


def _metric(key: str, shuffles: bool = True) -> Metric:
    baseline = Baseline("shuffled", lambda s: ratio(s.get(SHUFFLED + key, np.nan), s["n"])) if shuffles else None
    is_share = family_of(key) not in ("ndcg_N", "mrr", "map")
    metric = mean_of(key, baseline=baseline, worst_case=as_counted, unit="share" if is_share else "number")
    return replace(metric, method=OnScaleToItsEnds(key))


def _keys(k: int | str) -> list[str]:
    return [f"ndcg_{k}", "mrr", "map", f"precision_{k}", f"recall_{k}", f"hit_{k}"]


def nothing_relevant(e: Evaluation[RankingDetails]) -> Outcome:
    return Found("note") if 0 < e.sums["hopeless"] < e.sums["n"] else Clear()


def unjudged_results(e: Evaluation[RankingDetails]) -> Outcome:
    """They can only lower the figures, so they call for no alarm."""
    return Found("note") if e.sums["unjudged"] else Clear()


@frozen
class Ranking(MeanTask, ListsMistakes):
    depths: Depths = field(default_factory=Depths)

    name = "ranking"
    declared = (*map(_metric, _keys("N")), ANSWERED)
    checks = (
        Check("nothing-relevant", Concern.INPUT, nothing_relevant, on="answered"),
        Check("unjudged-results", Concern.INPUT, unjudged_results, on="answered"),
    )

    @classmethod
    def of(cls, setup: Setup) -> Self:
        return cls(depths=setup.own or Depths())

    @property
    def decision_metric(self) -> str:
        return f"ndcg_{self.depths.asked[0]}"

    @property
    def all_metrics(self) -> dict[str, Metric]:
        """A gate or an earlier run may add some at other depths."""
        keys = [key for k in self.depths.asked for key in _keys(k)]
        keys += [f"{name}_{k}" for k in self.depths.every for name in AT_K if f"{name}_{k}" in self.required_metrics]
        return {key: _metric(key, self.depths.shuffles) for key in keys} | {ANSWERED.key: ANSWERED}

    @property
    def scorecard(self) -> tuple[str, ...]:
        k = self.depths.asked[0]
        return f"ndcg_{k}", f"hit_{k}", f"recall_{k}", f"precision_{k}", "mrr"

    @property
    def segment_metrics(self) -> tuple[str, ...]:
        return self.scorecard[:3]

    def values(self, cases: Cases, output: Output) -> Mapping[str, Array]:
        own = output.own
        assert own is not None
        found = {key: own[key] for key in self.all_metrics if key != ANSWERED.key}
        between = {f"{key} between": (each > 0) & (each < 1) for key, each in found.items()}
        shuffled = {SHUFFLED + key: own[SHUFFLED + key] for key in found if self.depths.shuffles}
        counts = {"top": own["top"], "unjudged": own["unjudged"], "hopeless": cases.truth == 0}
        return found | between | shuffled | counts

    def tally(self, cases: Cases, output: Output, plan: Any, buckets: Buckets) -> Tally:
        own = output.own
        assert own is not None and own.dtype.names
        totals = {name: cases.weights @ own[name] for name in own.dtype.names if self.detailed}
        return replace(super().tally(cases, output, plan, buckets), totals={"figures": totals})

    def why_unjudgeable(self, tally: Tally) -> str | None:
        return "nothing_relevant" if tally.total["hopeless"] >= tally.total["n"] else None

    def case_loss(self, cases: Cases, output: Output) -> Array:
        """No model could do better on a query with nothing to find."""
        assert output.pred is not None
        return np.where(cases.truth > 0, 1 - output.pred, np.nan)

    def mistakes(self, cases: Cases, output: Output, plan: Any) -> Mistakes:
        assert output.pred is not None
        loss = self.case_loss(cases, output)
        short = np.flatnonzero(loss > 0)
        return Mistakes(short, np.zeros(len(short), np.intp), loss[short], output.pred[short].round(SHOWN_DECIMALS))

    def details(self, profile: Profile[Any], plan: Any, tally: Tally, settings: Settings) -> RankingDetails:
        means = {name: float(total / tally.total["n"]) for name, total in tally.totals["figures"].items()}
        return RankingDetails(depths=self.depths, means=means)
