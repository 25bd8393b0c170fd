"""What page one and the summaries show of other models."""

from collections.abc import Mapping

from reportgen.content.message import Argument, Joined, Name, message
from reportgen.content.presenter import AnyPresenter
from reportgen.core.analysis.compare.results import COMPARISONS
from reportgen.core.data.frozen import frozen
from reportgen.render.analyses.comparison import phrases
from reportgen.render.analyses.comparison.findings import best_first
from reportgen.render.analyses.comparison.league import League, top_of_league


@frozen
class Rivalry:
    league: League | None
    heading: Argument
    """Names the model that the verdict speaks of first."""
    changes: Mapping[str, Argument]
    """Against that one, by the anchor of each metric."""


def rivalry(p: AnyPresenter) -> Rivalry:
    others = p.e[COMPARISONS].others
    if not others:
        return Rivalry(None, None, {})
    first = (best_first(p, [each for each in others if each.verdict == "worse"]) or others)[0]
    changes: dict[str, Argument] = {}
    for key, change in first.metrics.items():
        standing = message(f"phrases.standing.{phrases.standing_in(first, key)}")
        changes[f"metric-{key}"] = Joined([p.shift(key, change.change, change), standing], ", ")
    return Rivalry(top_of_league(p), message("outputs.markdown.against", other=Name(first.against)), changes)
