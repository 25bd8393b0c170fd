"""The results in the folds of a cross-validation."""

from collections.abc import Sequence

import numpy as np

from reportgen.content.captioned import Captioned
from reportgen.content.chart import SHARE_UP, Axis, Chart, Layer, Line, Ranges, Strip
from reportgen.content.data import Json, counts
from reportgen.content.message import NO_VALUE, Argument, Joined, Listing, message
from reportgen.content.presenter import AnyPresenter, TableRow
from reportgen.content.quantities import Count, Number
from reportgen.core.analysis.folds import FOLDS, Folds, OverFolds
from reportgen.core.data.frozen import frozen
from reportgen.render.analyses import Plain, Presentation

MOST_CHARTS = 3
# The dots of a strip fill this much on each side of its middle, and the line of their mean a little more.
DOTS_REACH, MEAN_REACH = 0.25, 0.35


@frozen
class FoldsView:
    lead: Argument
    rows: Sequence[TableRow]
    footnote: Argument
    charts: Sequence[Captioned]


def _row(p: AnyPresenter, key: str, found: OverFolds) -> TableRow:
    sd = NO_VALUE if found.sd is None else p.shift(key, found.sd, found.mean, signed=False)
    return TableRow(p.title(key), [p.value(key), p.value(key, found.mean), sd, p.span(key, found.mean) or NO_VALUE])


def _strip(p: AnyPresenter, key: str, found: OverFolds) -> Captioned:
    values, mean = np.array([value for value in found.values if value is not None]), found.mean
    layers: list[Layer] = [
        Ranges([mean.low], [mean.high]),
        Line([-MEAN_REACH, MEAN_REACH], [mean.value, mean.value], series=1),
        Strip(np.linspace(-DOTS_REACH, DOTS_REACH, len(values)), values),
    ]
    of_shares = SHARE_UP if set(values) <= {0, 1} else Axis("share")
    up = of_shares if p.e.declared[key].unit == "share" else Axis("amount")
    lowest, highest = (p.figure(key, float(value), mean) for value in (values.min(), values.max()))
    point = message("sections.folds.point", lowest=lowest, highest=highest)
    return Captioned(Chart("folds", Axis(names=[""], most_names=1), up, layers), p.title(key), Joined([]), point)


def _lead(p: AnyPresenter, folds: Folds) -> Argument:
    kind = "repeated" if folds.repeats > 1 else "once"
    if p.e.inputs.unit and p.e.inputs.unit.kind == "assumed":
        kind = "assumed"
    return message(f"sections.folds.{kind}", folds=Count(folds.count), repeats=Number(folds.repeats))


def _footnote(p: AnyPresenter, shown: dict[str, OverFolds]) -> Argument:
    has_ranges = any(found.mean.low is not None for found in shown.values())
    said: list[Argument] = [message("sections.folds.terms"), message("sections.folds.ranges") if has_ranges else None]
    for count in sorted({found.left_out for found in shown.values()} - {0}):
        measures = Listing([p.called(key) for key, found in shown.items() if found.left_out == count])
        said.append(message("sections.folds.left_out", folds=Count(count), measures=measures))
    return Joined(said)


def _section(p: AnyPresenter, folds: Folds) -> FoldsView:
    shown = {key: folds.metrics[key] for key in p.e.scorecard if key in folds.metrics}
    drawn = sorted((key for key, found in shown.items() if found.sd is not None), key=lambda key: key != p.e.primary)
    return FoldsView(
        lead=_lead(p, folds),
        rows=[_row(p, key, found) for key, found in shown.items()],
        footnote=_footnote(p, shown),
        charts=[_strip(p, key, shown[key]) for key in drawn[:MOST_CHARTS]],
    )


def _data(p: AnyPresenter, folds: Folds, plain: Plain) -> Json:
    metrics = {
        key: {"mean": found.mean.value, "sd": found.sd, "low": found.mean.low, "high": found.mean.high}
        | {"values": found.values, "left_out": found.left_out}
        for key, found in folds.metrics.items()
    }
    return {"folds": {"count": folds.count, "repeats": counts(folds.repeats), "metrics": metrics}}


PRESENTATION = Presentation(FOLDS, _data, {"folds": _section}, sections_on="shown")
