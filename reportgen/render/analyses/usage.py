"""What the answers used, and which rivals are worth their price."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from reportgen.content.captioned import Captioned
from reportgen.content.chart import Axis, Chart, Dot, Layer, Line, Strip, Tags
from reportgen.content.data import Json, counts, present
from reportgen.content.message import Argument, Between, Joined, Message, Name, message, messages, names
from reportgen.content.presenter import AnyPresenter
from reportgen.content.quantities import Count, Number
from reportgen.core.analysis.usage.results import MEASURES, Frontier, Measures, Usage
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.metric import Estimate
from reportgen.core.metrics.usage import OF_USAGE
from reportgen.render.analyses import Plain, Presentation, metrics_data

# More charts would say the same again.
MOST_FRONTIERS = 3
# Beside the dearest model, for its number.
ROOM_ACROSS = 1.12
BILLED_TRIES = 1000


class UsageRow(NamedTuple):
    name: Name
    cells: Sequence[tuple[Argument, Argument]]
    """Each metric's value and range."""


class Explained(NamedTuple):
    title: Message
    question: Message
    result: Message
    formula: Message
    use: Message
    watch: Message


class OfferRow(NamedTuple):
    rank: Count
    model: Name
    quality: Argument
    used: Number
    standing: Message
    is_unbeaten: bool


@frozen
class FrontierView:
    chart: Captioned
    metric: Message
    measure: Name
    rows: Sequence[OfferRow]


@frozen
class UsageView:
    rows: Sequence[UsageRow]
    explained: Sequence[Explained]
    footnote: Argument
    frontiers: Sequence[FrontierView]


def _span(estimate: Estimate) -> Between | None:
    return (
        None if estimate.low is None or estimate.high is None else Between(Number(estimate.low), Number(estimate.high))
    )


def _value(usage: Usage, key: str) -> Number:
    return Number(usage.metrics[key].value or 0.0)


def _explained(usage: Usage, key: str) -> Explained:
    bill = Number((usage.metrics["mean"].value or 0.0) * BILLED_TRIES)
    result = message(f"metrics.{key}.result", v=_value(usage, key), column=Name(usage.name), bill=bill)
    title, question, formula, use, watch = (
        message(f"metrics.{key}.{part}") for part in ("name", "question", "formula", "use", "watch")
    )
    return Explained(title, question, result, formula, use, watch)


def _chart(p: AnyPresenter, found: Frontier) -> Captioned:
    used, quality = np.array([(offer.used, offer.quality) for offer in found.offers]).T
    unbeaten = sorted((offer for offer in found.offers if not offer.beaten_by), key=lambda offer: offer.used)
    steps = Line([offer.used for offer in unbeaten], [offer.quality for offer in unbeaten], 1, "post", thin=True)
    layers: list[Layer] = [steps, Strip(used, quality), *(Dot(offer.used, offer.quality, 1) for offer in unbeaten)]
    room = (np.ptp(quality) or abs(quality[0]) or 1) * (ROOM_ACROSS - 1)
    up = Axis(
        "share" if p.e.declared[found.metric].unit == "share" else "amount",
        (quality.min() - room, quality.max() + room),
    )
    tags = Tags(used, quality, [offer.rank for offer in found.offers])
    chart = Chart("frontier", Axis(limits=(0, used.max() * ROOM_ACROSS)), up, [*layers, tags])
    say = messages("usage.frontier", quality=p.title(found.metric), measure=Name(found.measure))
    return Captioned(chart, say("title"), say("guide"), say("point", models=names([offer.model for offer in unbeaten])))


def _frontier(p: AnyPresenter, found: Frontier) -> FrontierView:
    rows = [
        OfferRow(
            Count(offer.rank),
            Name(offer.model),
            p.figure(found.metric, offer.quality),
            Number(offer.used),
            message("usage.beaten", by=Name(offer.beaten_by)) if offer.beaten_by else message("usage.unbeaten"),
            not offer.beaten_by,
        )
        for offer in found.offers
    ]
    return FrontierView(_chart(p, found), p.title(found.metric), Name(found.measure), rows)


def _section(p: AnyPresenter, found: Measures) -> UsageView:
    rows = [
        UsageRow(Name(each.name), [(_value(each, key), _span(each.metrics[key])) for key in OF_USAGE])
        for each in found.ours
    ]
    gaps = [
        message("usage.missing", column=Name(each.name), tries=Count(each.missing))
        for each in found.ours
        if each.missing
    ]
    is_unsure = any(each.metrics["p95"].low is None and each.metrics["mean"].low is not None for each in found.ours)
    return UsageView(
        rows,
        [_explained(found.ours[0], key) for key in OF_USAGE],
        Joined([message("usage.ranges"), message("usage.no_range") if is_unsure else None, *gaps]),
        [_frontier(p, each) for each in found.frontiers[:MOST_FRONTIERS]],
    )


def in_brief(found: Measures) -> Argument:
    """For the record, which the terminal shows too."""
    said = [
        message(
            "usage.brief",
            column=Name(each.name),
            mean=_value(each, "mean"),
            p50=_value(each, "p50"),
            p95=_value(each, "p95"),
        )
        for each in found.ours
    ]
    return Joined(said)


def _data(p: AnyPresenter, found: Measures, plain: Plain) -> Json:
    def measure(usage: Usage) -> Json:
        offers = [offer for each in found.frontiers if each.measure == usage.name for offer in each.offers]
        return {"name": usage.name, **{key: each.value for key, each in usage.metrics.items()}} | present(
            tries=counts(usage.tries),
            missing=counts(usage.missing) or None,
            metrics=metrics_data(usage.metrics, plain),
            rivals=[{"name": offer.model, "mean": offer.used, "unbeaten": not offer.beaten_by} for offer in offers],
        )

    return {"measures": list(map(measure, found.ours))}


PRESENTATION = Presentation(MEASURES, _data, {"usage": _section}, sections_on="shown")
