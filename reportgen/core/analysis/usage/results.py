"""What is known of each measure, and which rivals are worth their price."""

from collections.abc import Sequence

from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import Estimates, Key


@frozen
class Usage:
    """Of one model, over every try that has a value."""

    name: str
    tries: float
    missing: float
    """The tries that have none."""
    metrics: Estimates


@frozen
class Offer:
    """A model's quality, and the mean of what it used."""

    model: str
    rank: int
    quality: float
    used: float
    beaten_by: str | None
    """The best of the models that are no worse in either, and better in one."""


@frozen
class Frontier:
    measure: str
    metric: str
    offers: Sequence[Offer]
    """The best first."""


@frozen
class Measures:
    ours: tuple[Usage, ...]
    frontiers: tuple[Frontier, ...] = ()


MEASURES: Key[Measures | None] = Key("measures", None)
