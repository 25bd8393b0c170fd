"""What the model's mistakes cost."""

from collections.abc import Sequence

from reportgen.content.message import Argument, Between, Label, Message, message
from reportgen.content.metric_text import THOUSAND, per_thousand
from reportgen.content.presenter import AnyPresenter
from reportgen.content.presenter_protocols import AdvisesOnThreshold
from reportgen.content.quantities import Count, Number, Price, money
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.costs import CLASS_PRICE
from reportgen.render import phrases

MOST_ITEMS = 15


@frozen
class Bill:
    saving: Message
    not_worth_it: bool
    items: Sequence[tuple[Message, Sequence[Argument]]]
    """For each kind of outcome: its price, and its amount and cost in a thousand cases."""
    total: Argument
    likely: Argument
    baseline_rule: Message
    baseline: Argument
    footnotes: Sequence[Message]


@frozen
class ImpactView:
    bill: Bill | None
    """None when no prices were given."""
    advice: Argument


def _item(kind: str, is_alone: bool) -> Message:
    if kind.startswith(CLASS_PRICE):
        return message("sections.cost_items.missing", missed=Label(kind.removeprefix(CLASS_PRICE)))
    if kind == "error":
        return message("sections.cost_items.mistakes" if is_alone else "sections.cost_items.other_mistakes")
    return message(f"sections.cost_items.{kind}")


def _bill(p: AnyPresenter) -> Bill:
    impact, cost = p.e.details.impact, p.e.metrics["cost"]
    items = []
    for item in sorted(impact.items, key=lambda item: -item.cost)[:MOST_ITEMS]:
        amounts: list[Argument] = [
            Price(item.price),
            Number(THOUSAND * item.amount / p.e.weight),
            money(THOUSAND * item.cost),
        ]
        items.append((_item(item.kind, is_alone=len(impact.items) == 1), amounts))
    likely = None
    if cost.low is not None and cost.high is not None:
        ends = Between(per_thousand(cost.low, cost), per_thousand(cost.high, cost))
        likely = message("verdict.costs.likely", ends=ends)
    footnotes = []
    if len(impact.items) > MOST_ITEMS:
        footnotes.append(message("sections.impact.dearest", listed=Count(MOST_ITEMS)))
    if any(item.price < 0 for item in impact.items):
        footnotes.append(message("sections.impact.gains"))
    kind = "sections.impact.with_rule" if cost.baseline_rule == "column" else "sections.impact.without_model"
    return Bill(
        saving=phrases.saving(p),
        not_worth_it=impact.saving.value <= 0,
        items=items,
        total=money(THOUSAND * p.e.value("cost")),
        likely=likely,
        baseline_rule=message(kind, rule=p.baseline("cost")),
        baseline=money(THOUSAND * (cost.baseline or 0)),
        footnotes=footnotes,
    )


def impact(p: AnyPresenter) -> ImpactView | None:
    if p.e.details.impact is None:
        return None
    advice = p.cost_advice() if isinstance(p, AdvisesOnThreshold) else None
    return ImpactView(_bill(p) if "cost" in p.e.metrics else None, advice)
