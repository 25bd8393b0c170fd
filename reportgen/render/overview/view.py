"""The table and the trends of each task's reports, in messages."""

import os
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from urllib.parse import quote

from reportgen.content.archive import Archive, Archived, Shelf
from reportgen.content.captioned import Captioned, trend
from reportgen.content.chart import Axis, Upright
from reportgen.content.message import (
    NO_VALUE,
    Argument,
    Between,
    Capitalised,
    Joined,
    Label,
    Listing,
    Message,
    MidSentence,
    Name,
    Text,
    message,
    messages,
)
from reportgen.content.quantities import Count, Exact, Figure, Shift
from reportgen.core.analysis.compare.results import Trend
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.metric import Estimate, Metric, percent_in

TONES = {"good": "good", "mixed": "warning", "unsure": "warning", "unjudged": "note", "weak": "problem"}
# The facts that most runs have get columns of their own, to sort by. The others share one.
MOST_FACT_COLUMNS = 3
LONGEST_NAME, LONGEST_FACT = 48, 32
MOST_CHARTS, NUMBERS_ON_AXIS = 3, 6
# More dashed lines than this would hide the chart.
MOST_CHANGES_MARKED = 12
# The format that a run's name links to, if it was saved in several.
PREFERRED = (".html", ".htm", ".pdf", ".json")


@frozen
class Cell:
    text: Argument
    order: float | str | None
    """What it is sorted by. Cells without come last."""
    detail: Argument = None
    tone: str | None = None
    """Of a badge."""


@frozen
class Link:
    text: Text
    address: str


@frozen
class Row:
    number: int
    link: Link
    files: Sequence[Link]
    remarks: Argument
    cells: Sequence[Cell]
    figures: Sequence[Cell]


@frozen
class ShelfView:
    heading: Argument
    lead: Argument
    charts: Sequence[Captioned]
    titles: Sequence[Argument]
    metric_titles: Sequence[Argument]
    rows: Sequence[Row]
    """The latest first."""
    footnote: Argument


def address(path: str, folder: Path) -> str:
    """From the page's folder, so that the page and the reports can be moved together."""
    try:
        return quote(os.fsencode(Path(os.path.relpath(path, folder)).as_posix()))
    except ValueError:  # On Windows, no relative path leads to another drive.
        return Path(path).absolute().as_uri()


def _promised(metric: Metric) -> Exact | None:
    percent = percent_in(metric.key)
    return None if percent is None else Exact(percent)


def _title(metric: Metric) -> Message:
    return message(f"metrics.{metric.family}.name", promised=_promised(metric)).or_else(Text(metric.key))


def _called(metric: Metric) -> Message:
    return message(f"metrics.{metric.family}.called", promised=_promised(metric)).or_else(MidSentence(_title(metric)))


def _figure(metric: Metric, estimate: Estimate | None) -> Cell:
    if estimate is None or estimate.value is None:
        return Cell(NO_VALUE, None)
    margin, span = estimate.margin or None, None
    if estimate.low is not None and estimate.high is not None:
        span = Between(Figure(metric.unit, estimate.low, margin), Figure(metric.unit, estimate.high, margin))
    return Cell(Figure(metric.unit, estimate.value, margin), estimate.value, span)


def _signal(report: Archived) -> Cell:
    if report.signal not in TONES:
        return Cell(Text(report.signal, LONGEST_FACT) if report.signal else message("overview.not_recorded"), None)
    return Cell(
        message(f"overview.signals.{report.signal}"), list(TONES).index(report.signal), tone=TONES[report.signal]
    )


def _gates(report: Archived) -> Cell:
    say, outcomes = messages("overview.gates"), Counter(gate.passed for gate in report.gates)
    if not report.passed:
        failed = [Text(gate.rule, LONGEST_FACT) for gate in report.gates if gate.passed is False]
        return Cell(message("sections.gates.failed"), 0, Listing(failed, 3), "problem")
    if not report.gates:
        return Cell(say("none"), None)
    if not outcomes[True]:
        return Cell(message("sections.gates.skipped"), 1, tone="note")
    tally = say("tally", passed=Count(outcomes[True]), gates=Count(len(report.gates)))
    return Cell(message("sections.gates.passed"), 2, tally, "good")


def _test_set(report: Archived, archive: Archive) -> Cell:
    number, rows = (
        archive.test_sets.get(report.run.fingerprint or ""),
        message("overview.rows", rows=Count(report.run.rows)),
    )
    return Cell(Count(number) if number else message("overview.not_recorded"), number, rows)


def _remarks(report: Archived, shelf: Shelf) -> Argument:
    say, run, latest, remarks = messages("overview.remarks"), report.run, shelf.latest.run, []
    if report.picked and (metric := shelf.metrics.get(report.picked.metric)):
        expected = _figure(metric, report.picked.after_selection).text
        remarks.append(say("picked", models=Count(report.picked.among), measure=_called(metric), expected=expected))
    if report.counts_unanswered:
        remarks.append(say("unanswered"))
    if run.confidence != latest.confidence:
        remarks.append(say("level", level=Exact(100 * run.confidence)))
    if run.prevalence != latest.prevalence or (run.costs and latest.costs and run.costs != latest.costs):
        remarks.append(say("other_terms"))
    return Joined(remarks, "; ") if remarks else None


def _facts(report: Archived, columns: Sequence[str], has_others: bool) -> list[Cell]:
    cells = [Cell(Text(fact, LONGEST_FACT) if fact else NO_VALUE, fact) for fact in map(report.meta.get, columns)]
    others = [
        Joined([Text(key, LONGEST_FACT), Text(fact, LONGEST_FACT)], ": ")
        for key, fact in report.meta.items()
        if key not in columns
    ]
    return [*cells, Cell(None, None, Joined(others, " · "))] if has_others else cells


def _trend(found: Trend, metric: Metric) -> Message:
    measure = _called(metric)
    if found.direction == "unclear" or found.change is None:
        return message("sections.history.trend.unclear", measure=measure)
    size = Shift(Figure(metric.unit, abs(found.change), abs(found.change) / 2), signed=False)
    meaning = message(f"sections.history.meaning.{found.standing}")
    return message(f"sections.history.trend.{found.direction}", measure=measure, size=size, meaning=meaning)


def _charts(shelf: Shelf) -> list[Captioned]:
    across = Axis(names=list(map(str, shelf.series)), most_names=NUMBERS_ON_AXIS)
    changes = [Upright(place - 0.5, dashed=True) for place, run in enumerate(shelf.series.values()) if run.data_changed]
    charts = []
    for found in shelf.trends[:MOST_CHARTS]:
        metric = shelf.metrics[found.metric]
        estimates = [run.metrics.get(metric.key, Estimate(None)) for run in shelf.series.values()]
        chart = trend("history", across, metric, estimates, changes if len(changes) <= MOST_CHANGES_MARKED else ())
        charts.append(Captioned(chart, _title(metric), Joined([]), _trend(found, metric)))
    return charts


def _heading(shelf: Shelf) -> Argument:
    latest = shelf.latest
    task = message(f"phrases.task.{latest.run.task}") if shelf.lineage else Text(latest.run.task, LONGEST_NAME)
    positive = message("overview.positive", label=Label(latest.run.positive)) if latest.run.positive else None
    units = [Text(each, LONGEST_FACT) for each in (latest.unit, latest.currency) if each]
    return Joined([Capitalised(task), positive, *units], " · ")


def _lead(shelf: Shelf) -> Argument:
    say, latest = messages("overview"), shelf.latest
    sets = len({row[0].run.fingerprint for row in shelf.rows})
    is_known = all(row[0].run.fingerprint for row in shelf.rows)
    runs = say("one_test_set" if sets == 1 and is_known else "test_sets", runs=Count(len(shelf.rows)))
    said = say("latest", run=Name(latest.run.name), headline=Text(latest.headline)) if latest.headline else None
    return Joined([runs if len(shelf.rows) > 1 else None, said])


def _footnote(shelf: Shelf) -> Argument:
    changes = sum(run.data_changed for run in shelf.series.values())
    lower = [_called(metric) for metric in shelf.metrics.values() if metric.better == "lower"]
    return Joined(
        [
            message("overview.footnote", level=Exact(100 * shelf.latest.run.confidence)),
            message("sections.summary.lower", measures=Listing(lower)) if lower else None,
            message("sections.history.ranges") if shelf.trends else None,
            message("sections.history.data_changed") if shelf.trends and 0 < changes <= MOST_CHANGES_MARKED else None,
        ]
    )


def shelf_view(shelf: Shelf, archive: Archive, folder: Path) -> ShelfView:
    """`folder` is where the page will lie."""
    keys = Counter(key for saved in shelf.rows for key in saved[0].meta)
    columns, has_others = [key for key, _ in keys.most_common(MOST_FACT_COLUMNS)], len(keys) > MOST_FACT_COLUMNS
    rows = []
    for number, saved in enumerate(shelf.rows, 1):
        report, *others = sorted(saved, key=lambda each: PREFERRED.index(Path(each.path).suffix.lower()))
        files = [Link(Text(report.path, LONGEST_NAME), address(report.path, folder))]
        files += [Link(Text(Path(each.path).suffix), address(each.path, folder)) for each in others]
        date = Cell(Text(f"{report.created:%Y-%m-%d}"), report.created.timestamp(), Text(f"{report.created:%H:%M}"))
        cells = [
            date,
            _signal(report),
            _gates(report),
            _test_set(report, archive),
            *_facts(report, columns, has_others),
        ]
        figures = [_figure(metric, report.run.metrics.get(key)) for key, metric in shelf.metrics.items()]
        link = Link(Text(report.run.name, LONGEST_NAME), files[0].address)
        rows.append(Row(number, link, files, _remarks(report, shelf), cells, figures))
    say = messages("overview.columns")
    titles: list[Argument] = [message("sections.history.date"), say("signal"), say("gates"), say("test_set")]
    titles += [*(Text(key, LONGEST_FACT) for key in columns), *([say("facts")] if has_others else [])]
    return ShelfView(
        heading=_heading(shelf),
        lead=_lead(shelf),
        charts=_charts(shelf),
        titles=titles,
        metric_titles=list(map(_title, shelf.metrics.values())),
        rows=rows[::-1],
        footnote=_footnote(shelf),
    )
