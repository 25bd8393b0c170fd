"""The one chart that best shows the result, for page one. A task may choose it, and any task gets one."""

from collections.abc import Sequence

from reportgen.content.captioned import BarRow, Bars, Captioned
from reportgen.content.message import Capitalised, Label, Name, message, messages
from reportgen.content.presenter import AnyPresenter
from reportgen.content.quantities import Count, Percent
from reportgen.core.analysis.compare.results import COMPARISONS
from reportgen.core.metrics.confusion import worst_first
from reportgen.core.metrics.metric import Estimate
from reportgen.render.charts import bars

# More bars than this are taller than a drawn chart.
MOST_BARS = 6


def _by_class(p: AnyPresenter) -> Bars | None:
    classes = [each for each in p.e.details.per_class if each.metrics.get("recall", Estimate(None)).value is not None]
    if len(classes) < 2:
        return None
    rows = [
        BarRow(Label(each.label), Percent(each.metrics["recall"].value or 0), each.metrics["recall"])
        for each in worst_first(classes)[:MOST_BARS]
    ]
    rows.sort(key=lambda row: row.estimate.value or 0)
    say = messages("sections.picture.classes", shown=Count(len(rows)), classes=Count(len(classes)))
    return Bars(say("title"), say("all" if len(rows) == len(classes) else "some"), rows, (0.0, 1.0))


def _against_others(p: AnyPresenter) -> Bars | None:
    key = p.e.primary
    ours = p.e.metrics[key]
    if ours.value is None:
        return None
    others = [
        (Name(other.against), other.metrics[key].other) for other in p.e[COMPARISONS].others if key in other.metrics
    ]
    rows = [BarRow(message("sections.comparison.this_model"), p.value(key), ours)]
    rows += [BarRow(name, p.figure(key, value), Estimate(value)) for name, value in others[: MOST_BARS - 2]]
    if ours.baseline is not None:
        rows.append(BarRow(Capitalised(p.baseline(key)), p.baseline_value(key), Estimate(ours.baseline)))
    along = bars.scale(p.e.declared[key], [row.estimate for row in rows], baseline=False)
    return Bars(p.title(key), p.metric(key, "question"), rows, along)


def picture(p: AnyPresenter, own: Sequence[Captioned]) -> Captioned | Bars | None:
    """`own` are the charts in the task's sections. Among many classes, which of them it fails says more than those."""
    of_many = _by_class(p) if len(p.e.details.per_class) > 2 else None
    return p.picture() or of_many or next(iter(own), None) or _by_class(p) or _against_others(p)
