"""How the results are spread over the cases."""

from collections.abc import Sequence
from itertools import pairwise
from typing import TYPE_CHECKING, NamedTuple

from reportgen.content.message import Argument, Between, Message, message, messages
from reportgen.content.quantities import Count, Exact, Percent
from reportgen.core.data.frozen import frozen
from reportgen.tasks.outcomes.scale import Scale

if TYPE_CHECKING:
    from reportgen.tasks.outcomes.present.presenter import OutcomesPresenter

NAMES = {"pass": ("failed", "partly", "passed"), "preference": ("lost", "tied", "won")}
EDGE_DIGITS = 3


class Band(NamedTuple):
    heading: Argument
    cases: Count
    share: Percent
    width: float
    """Of its bar, in percent."""


@frozen
class SpreadView:
    lead: Message
    bands: Sequence[Band]


def band_names(scale: Scale) -> list[str]:
    """For the JSON."""
    if scale.kind in NAMES:
        return list(NAMES[scale.kind])
    return [f"{low + 0.5:g}" if scale.has_steps else f"{low:g} to {high:g}" for low, high in pairwise(scale.edges)]


def _headings(p: "OutcomesPresenter") -> list[Argument]:
    scale = p.scale
    if scale.kind == "pass" and p.has_tries:
        return [message(f"outcomes.bands_of_tries.{name}") for name in NAMES[scale.kind]]
    if scale.kind in NAMES:
        return [message(f"outcomes.bands.{name}") for name in NAMES[scale.kind]]
    if scale.has_steps:
        return [Exact(low + 0.5) for low in scale.edges[:-1]]
    return [Between(Exact(low, EDGE_DIGITS), Exact(high, EDGE_DIGITS)) for low, high in pairwise(scale.edges)]


def spread(p: "OutcomesPresenter") -> SpreadView:
    weights, say = p.details.bands, messages("outcomes.spread")
    bands = [
        Band(heading, Count(weight), Percent(weight / sum(weights)), round(100 * weight / sum(weights), 1))
        for heading, weight in zip(_headings(p), weights, strict=True)
    ]
    if p.scale.kind == "score":
        return SpreadView(say("scores"), bands if p.scale.is_lower_better else bands[::-1])
    if p.scale.kind == "preference":
        return SpreadView(say("preferences"), bands[::-1])
    if p.has_tries:
        return SpreadView(say("tries"), bands[::-1])
    return SpreadView(say("passes"), bands[::-1] if weights[1] else bands[::-2])
