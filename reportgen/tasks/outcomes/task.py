"""How outcomes are measured."""

from collections.abc import Mapping
from dataclasses import field, replace
from typing import Any, Self

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import Cases, Output
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import Settings
from reportgen.core.mean_task import MeanTask
from reportgen.core.metrics.metric import ANSWERED, Metric, family_of, percent_in
from reportgen.core.stats.tally import Buckets, Tally
from reportgen.core.task import SCORECARD_METRICS, Profile, Setup, Task
from reportgen.core.task_protocols import ListsMistakes, Mistakes
from reportgen.errors import InputError, listed, quoted
from reportgen.read.names import matching
from reportgen.tasks.outcomes import metrics
from reportgen.tasks.outcomes.checks import CHECKS
from reportgen.tasks.outcomes.details import OutcomeDetails
from reportgen.tasks.outcomes.scale import PASSES, TRIES, UNSCORED, Scale

MAIN_METRICS = {"pass": "pass_rate", "score": "mean_score", "preference": "win_rate"}


@frozen
class Outcomes(MeanTask, ListsMistakes):
    scale: Scale = field(default_factory=Scale)

    name = "outcomes"
    declared = metrics.DECLARED
    checks = CHECKS

    @classmethod
    def of(cls, setup: Setup) -> Self:
        return cls(scale=setup.own or Scale())

    def like(self, reviewed: Task) -> Self:
        assert isinstance(reviewed, Outcomes)
        ours, theirs = reviewed.scale, self.scale
        if set(ours.sides[1:]) != set(theirs.sides[1:]):
            met = [listed(scale.sides[1:]) or "no other model" for scale in (ours, theirs)]
            problem = f"This model was set against {met[0]}, and the one to compare it with against {met[1]}."
            raise InputError(problem, "Check `against`. In both files, the model under review should stand first.")
        if (ours.is_named or theirs.is_named) and not matching(ours.column, [theirs.column]):
            problem = (
                f"The results here are {quoted(ours.column)}, and those to compare them with {quoted(theirs.column)}."
            )
            raise InputError(problem, "Check `against`. If they measure the same, give both columns one name.")
        if ours.top == 1 and theirs.top != 1:
            problem = (
                f"The results here lie from 0 to 1, and those to compare them with reach {max(theirs.seen, key=abs):g}."
            )
            raise InputError(problem, "Check `against` and `outcome`.")
        return replace(self, scale=replace(ours, knows_chance=False))

    @property
    def decision_metric(self) -> str:
        return MAIN_METRICS[self.scale.kind]

    @property
    def ks(self) -> list[int]:
        """Those that were asked for, or else as many as the cases have. A gate or an earlier run may add others."""
        if self.scale.kind != "pass":
            return []
        usual = self.scale.ks or [self.scale.tries] * (self.scale.tries > 1)
        named = [key for key in self.required_metrics if family_of(key) in ("pass_at_N", "pass_all_N")]
        return list(dict.fromkeys([*usual, *sorted(int(k) for k in map(percent_in, named) if k)]))

    @property
    def all_metrics(self) -> dict[str, Metric]:
        scale, found = self.scale, [metrics.WIN_RATE]
        if scale.kind == "score":
            found = [metrics.mean_score(scale)]
        elif scale.kind == "pass":
            found = [replace(metrics.PASS_RATE, baseline=metrics.BY_CHANCE if scale.knows_chance else None)]
            found += [metric for k in self.ks for metric in metrics.of_tries(k)]
            found += [metrics.FLAKY] * (scale.tries > 1)
            # A run whose scores happen to be all 0 or 1 must still meet the gates and the history of its kind.
            found += [metrics.MEAN_SCORE] * (metrics.MEAN_SCORE.key in self.required_metrics)
        return {metric.key: metric for metric in (*found, ANSWERED)}

    @property
    def scorecard(self) -> tuple[str, ...]:
        return tuple(key for key in self.all_metrics if key != ANSWERED.key)[:SCORECARD_METRICS]

    @property
    def segment_metrics(self) -> tuple[str, ...]:
        return self.scorecard[:3]

    def _of_tries(self, output: Output) -> dict[str, Array]:
        assert output.own is not None
        tries, passes, unscored = (output.own[:, part] for part in (TRIES, PASSES, UNSCORED))
        found = {"tries": np.maximum(tries, 1), "unscored": unscored}
        if output.unanswered is not None:
            # It has failed as many tries as any metric asks about.
            tries = np.where(output.unanswered, max([2, *self.ks]), tries)
        for k in self.ks:
            found[f"tried {k}"] = tries >= k
            found[f"pass_at_{k}"] = (tries >= k) * (1 - metrics.chance_of_only(tries - passes, tries, k))
            found[f"pass_all_{k}"] = metrics.chance_of_only(passes, tries, k)
        return found | {"tried 2": tries >= 2, "flaky": (passes > 0) & (passes < tries)}

    def values(self, cases: Cases, output: Output) -> Mapping[str, Array]:
        assert output.pred is not None
        found = self._of_tries(output) | dict.fromkeys({self.decision_metric, "mean_score"}, output.pred)
        if self.scale.knows_chance:
            found["chance"] = 1 / cases.named["choices"]
        keys = [key for key in self.all_metrics if key in found]
        return found | {f"{key} between": (found[key] > 0) & (found[key] < 1) for key in keys}

    def tally(self, cases: Cases, output: Output, plan: Any, buckets: Buckets) -> Tally:
        assert output.pred is not None
        bands, count = self.scale.bands(output.pred)
        return replace(
            super().tally(cases, output, plan, buckets), totals={"bands": np.bincount(bands, cases.weights, count)}
        )

    def case_loss(self, cases: Cases, output: Output) -> Array:
        """How far a result is from the best on the scale."""
        assert output.pred is not None
        least, most = self.scale.ends
        return output.pred - least if self.scale.is_lower_better else most - output.pred

    def mistakes(self, cases: Cases, output: Output, plan: Any) -> Mistakes:
        """Every case that falls short of the best result that was seen."""
        assert output.pred is not None
        scale = self.scale
        best = scale.seen[not scale.is_lower_better] if scale.kind == "score" else 1.0
        short = np.flatnonzero(output.pred != best)
        said = output.pred[short]
        return Mistakes(short, np.zeros(len(short), np.intp), np.abs(best - said), said)

    def details(self, profile: Profile[Any], plan: Any, tally: Tally, settings: Settings) -> OutcomeDetails:
        return OutcomeDetails(scale=self.scale, bands=tuple(tally.totals["bands"].tolist()))
