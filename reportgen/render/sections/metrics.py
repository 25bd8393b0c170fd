"""Each metric explained."""

from collections.abc import Sequence

from reportgen.content.message import Argument, Joined, Message, message
from reportgen.content.presenter import AnyPresenter, Explanation, explained
from reportgen.content.quantities import Count, Exact, Percent, Price, money
from reportgen.core.data.frozen import frozen
from reportgen.render import phrases

DOTS, DOTS_ACROSS = 100, 20
# A longer sum does not fit a line.
MOST_COST_TERMS = 3


@frozen
class Dots:
    """A share drawn as a hundred dots. Only a metric that has words for its two sides gets them."""

    words: Message
    rows: Sequence[tuple[int, int]]
    """How many are filled, and how many are empty."""
    share: Percent
    rest: Percent


@frozen
class Card:
    key: str
    decides: bool
    title: Message
    called: Message
    value: Argument
    also: Message
    direction: Message
    is_turned: bool
    """Whether its direction needs saying, since higher is not better."""
    question: Message
    result: Argument
    span: Argument
    likely: Message | None
    is_optimistic: bool
    baseline: Argument
    against: Message | None
    formula: Message
    worked: Argument
    use: Message
    watch: Message
    dots: Dots | None


@frozen
class MetricsView:
    main: Sequence[Card]
    further: Sequence[Card]

    @property
    def has_baselines(self) -> bool:
        return any(card.baseline for card in self.further)


def _cost(p: AnyPresenter) -> Explanation:
    cost, items = p.e.value("cost"), p.e.details.impact.items
    result = message("metrics.cost.result.costs")
    if cost < 0:
        result = message("metrics.cost.result.gains", gain=p.figure("cost", -cost))
    total: Argument = money(p.e.sums["cost"])
    if 0 < len(items) <= MOST_COST_TERMS:
        total = Joined([Joined([Price(item.price), Count(item.amount)], " × ") for item in items], " + ")
    return Explanation(result, message("metrics.cost.worked", total=total, among=Count(p.e.sums["n"])))


def _answered(p: AnyPresenter) -> Explanation:
    sums = p.on("all").e.sums
    return explained("answered", given=Count(sums["n"] - sums["unanswered"]), cases=Count(sums["n"]))


OF_EVERY_TASK = {"cost": _cost, "answered": _answered}


def _dots(p: AnyPresenter, key: str) -> Dots | None:
    share = p.e.value(key)
    if not 0 <= share <= 1:
        return None
    filled = round(share * DOTS)
    if 0 < share < 1:
        # Rounding must not show none or all.
        filled = min(max(filled, 1), DOTS - 1)
    across = [min(max(filled - start, 0), DOTS_ACROSS) for start in range(0, DOTS, DOTS_ACROSS)]
    rows = [(count, DOTS_ACROSS - count) for count in across]
    return Dots(p.metric(key, "dots").or_else(None), rows, Percent(share), Percent(1 - share))


def _likely(p: AnyPresenter, key: str) -> Message | None:
    estimate = p.e.metrics[key]
    kind = "sections.metrics.optimistic" if estimate.optimistic else "sections.metrics.likely"
    return None if estimate.low is None else message(kind, likely=p.span(key))


def _against(p: AnyPresenter, key: str) -> Message | None:
    estimate = p.e.metrics[key]
    if not p.shows_baseline(key):
        return None
    who = message(f"phrases.sets_baseline.{estimate.baseline_rule}").or_else(
        message("phrases.to_beat" if estimate.baseline_rule == "column" else "phrases.no_model")
    )
    return message("sections.metrics.baseline", who=who, rule=p.baseline(key), theirs=p.baseline_value(key))


def _card(p: AnyPresenter, key: str) -> Card:
    estimate, metric = p.e.metrics[key], p.e.declared[key]
    worked = None
    if estimate.undefined:
        result = message("sections.metrics.no_value", why=phrases.undefined(estimate.undefined))
    else:
        explanation = OF_EVERY_TASK[key](p) if key in OF_EVERY_TASK else p.explain(key)
        result = p.about_metric(key, explanation.result)
        worked = explanation.worked and p.about_metric(key, explanation.worked)
    best = Count(metric.ideal) if metric.level is None else message("intervals.level", level=Exact(metric.level * 100))
    return Card(
        key=key,
        decides=key == p.e.primary,
        title=p.title(key),
        called=p.called(key),
        value=None if estimate.undefined else p.value(key),
        also=p.metric(key, "also").or_else(None),
        direction=message(f"phrases.direction.{metric.better}", best=best),
        is_turned=metric.better in ("lower", "nearer"),
        question=p.metric(key, "question"),
        result=result,
        span=p.span(key),
        likely=_likely(p, key),
        is_optimistic=estimate.optimistic,
        baseline=p.baseline_value(key) if p.shows_baseline(key) else None,
        against=_against(p, key),
        formula=p.metric(key, "formula"),
        worked=worked,
        use=p.metric(key, "use"),
        watch=p.metric(key, "watch"),
        dots=_dots(p, key),
    )


def metrics(p: AnyPresenter) -> MetricsView:
    # The share answered is on the scorecard, unless it is all.
    main = p.on_scorecard()
    further = [key for key in p.e.metrics if p.is_listed(key) and key not in (*main, "answered")]
    return MetricsView([_card(p, key) for key in main], [_card(p, key) for key in further])
