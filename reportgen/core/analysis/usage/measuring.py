"""Measures what each model used, in passes of its own, and sets that against its quality."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from reportgen.core.analysis import Analysis, Context
from reportgen.core.analysis.compare.results import COMPARISONS
from reportgen.core.analysis.measure.passes import measure
from reportgen.core.analysis.usage.results import MEASURES, Frontier, Measures, Offer, Usage
from reportgen.core.data.arrays import Array, scramble
from reportgen.core.data.cases import Cases, Output, Source, mapped, representative
from reportgen.core.data.frozen import frozen
from reportgen.core.data.settings import Settings
from reportgen.core.evaluation import Evaluation, Key
from reportgen.core.metrics.metric import Estimate
from reportgen.core.metrics.usage import AMOUNT, OF_USAGE, SHARES
from reportgen.core.stats.tally import Buckets, Tally
from reportgen.core.task import Plan, Profile
from reportgen.core.task_protocols import FirstPass, Variable

USERS: Key[Mapping[str, Source]] = Key("users", {})
"""Each model's cases, the one under review first. They hold those without an answer too, which may be the slowest."""


class _Amounts(FirstPass[tuple[()], Plan]):
    """Its cases are tries, whose truth is what they used."""

    name = "usage"
    declared = tuple(OF_USAGE.values())
    checks = ()

    def variables(self, cases: Cases, output: Output) -> Iterator[Variable]:
        yield Variable(AMOUNT, cases.truth)

    def notes(self, cases: Cases, output: Output) -> tuple[()]:
        return ()

    def plan(self, profile: Profile[tuple[()]]) -> Plan:
        return Plan({key: float(profile.distributions[AMOUNT].quantile(share)) for key, share in SHARES.items()})

    def tally(self, cases: Cases, output: Output, plan: Any, buckets: Buckets) -> Tally:
        def sums(into: Buckets) -> dict[str, Array]:
            below = {f"below {key}": into.sum(cases.truth <= value) for key, value in plan.exact.items()}
            return {"n": into.sum(), AMOUNT: into.sum(cases.truth), **below}

        return Tally(sums(buckets), squares=buckets.squares(sums))

    def case_loss(self, cases: Cases, output: Output) -> None:
        return None


def _as_tries(cases: Cases, name: str) -> Cases:
    amounts = cases.used[name]
    rows, tries = np.nonzero(np.isfinite(amounts))
    cluster = cases.cluster
    if cluster is None and amounts.shape[1] > 1:
        cluster = scramble(np.arange(cases.start, cases.start + len(cases), dtype=np.uint64))
    weight, cluster = (None if each is None else each[rows] for each in (cases.weight, cluster))
    return Cases(amounts[rows, tries], (Output(),), weight, cluster, start=cases.start)


def _known_and_missing(cases: Cases, name: str) -> Array:
    amounts = cases.used[name]
    return np.array([cases.weights @ kind(amounts).sum(axis=1) for kind in (np.isfinite, np.isnan)])


def _with_doubt(key: str, estimate: Estimate, tally: Tally, known: float, missing: float) -> Estimate:
    """A try without a value may have used nothing, or any amount."""
    if not missing or estimate.value is None:
        return estimate
    if key not in SHARES:
        return replace(estimate, possible=(estimate.value * known / (known + missing), math.inf))
    highest = SHARES[key] * (known + missing) / known
    low, high = tally.distributions[AMOUNT].quantile(np.clip([highest - missing / known, highest], 0, 1))
    return replace(estimate, possible=(float(low), float(high) if highest < 1 else math.inf))


def usage_of(source: Source, name: str, settings: Settings) -> Usage | None:
    known, missing = source.map_reduce(partial(_known_and_missing, name=name)).tolist()
    if not known:
        return None
    own = Settings(confidence=settings.confidence, seed=settings.seed, counts=settings.counts)
    found = measure(mapped(source, partial(_as_tries, name=name)), [_Amounts(detailed=False)], own).of(0)
    if not settings.may_show(found.profile.rows, known):
        return None
    estimates = {key: metric.estimate(found.tally, settings.confidence) for key, metric in OF_USAGE.items()}
    return Usage(
        name,
        known,
        missing,
        {key: _with_doubt(key, each, found.tally, known, missing) for key, each in estimates.items()},
    )


@frozen
class _Point:
    gain: float
    used: float

    def beats(self, other: "_Point") -> bool:
        return self != other and self.gain >= other.gain and self.used <= other.used


def _frontier(e: Evaluation[Any], users: Mapping[str, Source], name: str, settings: Settings) -> Frontier | None:
    """Of the models that were ranked on the same cases as ours, if they differ in what they used."""
    rivals = e[COMPARISONS].rivals
    if rivals is None or rivals.reviewed not in (tested := {entry.name: entry.test_set for entry in rivals.table}):
        return None
    sign, points = e.declared[rivals.metric].sign, {}
    for entry in rivals.table:
        quality, source = entry.metrics[rivals.metric].value, users.get(entry.name)
        is_alike = entry.test_set == tested[rivals.reviewed] and quality is not None
        usage = (
            usage_of(source, name, settings) if is_alike and source and name in representative(source).used else None
        )
        if usage and quality is not None:
            # Sums of equal amounts differ in their last digits.
            points[entry.name] = _Point(sign * quality, float(f"{usage.metrics['mean'].value:.12g}"))
    if len({point.used for point in points.values()}) < 2:
        return None
    offers = [
        Offer(
            model,
            rivals.rank_of(model),
            sign * point.gain,
            point.used,
            next((other for other in points if points[other].beats(point)), None),
        )
        for model, point in points.items()
    ]
    return Frontier(name, rivals.metric, offers)


def _run(e: Evaluation[Any], context: Context) -> Measures | None:
    users, settings = context[USERS], context.settings
    if not users:
        return None
    ours = next(iter(users.values()))
    found = tuple(filter(None, (usage_of(ours, name, settings) for name in representative(ours).used)))
    frontiers = (_frontier(e, users, usage.name, settings) for usage in found)
    return Measures(found, tuple(filter(None, frontiers))) if found else None


ANALYSIS = Analysis(MEASURES, _run)
