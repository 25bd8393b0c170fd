"""The charts of one report as pictures for its page."""

import base64
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from reportgen.content.captioned import Captioned
from reportgen.content.chart import Chart, ChartWords
from reportgen.content.message import Text
from reportgen.render.templates import Templates
from reportgen.render.worker import Job, Worker


class Pictures:
    def __init__(self, templates: Templates, charts: Sequence[Chart], helper: Worker | None) -> None:
        """A helper starts on the charts at once."""
        self._catalogue, self._plain = templates.formatter.catalogue, templates.plain
        self._drawn: dict[Chart, bytes] = {}
        self._marked: list[Chart] = []
        # Random, so that no text of a user's can pass for it.
        self._mark = f"picture:{os.urandom(8).hex()}:"
        self._coming: Iterator[tuple[Chart, bytes]] = iter(())
        if helper:
            self._coming = zip(charts, helper.run([self._job(chart) for chart in charts]), strict=False)

    def _job(self, chart: Chart) -> Job:
        across, up = (self._catalogue.wording(f"charts.{chart.id}.{axis}") or "" for axis in "xy")
        suffixes = {power: self._catalogue.wording(f"charts.suffixes.{power}") or "" for power in (3, 6, 9, 12)}
        worded = replace(chart, x=replace(chart.x, names=[self._plain(Text(name)) for name in chart.x.names]))
        return worded, ChartWords((across, up), suffixes, self._catalogue.language.marks)

    def _drawn_here(self, chart: Chart) -> tuple[Chart, bytes]:
        # Imported here because matplotlib is slow to load, and JSON needs none of it.
        from reportgen.render.charts.drawing import draw

        return chart, draw(*self._job(chart))

    def __call__(self, chart: Chart) -> str:
        """A mark that stands for the picture, so that the page is written while the helper draws."""
        self._marked.append(chart)
        return f"{self._mark}{len(self._marked) - 1}"

    def lines(self, charts: Iterable[Captioned | None]) -> list[tuple[str, list[Captioned]]]:
        """Those not yet on the page, in lines with their layout. Three share a line if that leaves none alone."""
        left = [each for each in charts if each and each.chart not in self._marked]
        across = 3 if len(left) in (3, 5, 6) else 2
        lines = [left[start : start + across] for start in range(0, len(left), across)]
        return [("alone" if len(line) == 1 else "thirds" if across == 3 else "halves", line) for line in lines]

    def placed_in(self, html: str) -> str:
        marked, self._marked = self._marked, []
        return re.sub(rf"{self._mark}(\d+)", lambda mark: self._data_uri(marked[int(mark[1])]), html)

    def _data_uri(self, chart: Chart) -> str:
        while chart not in self._drawn:
            self._drawn.update([next(self._coming, None) or self._drawn_here(chart)])
        return "data:image/svg+xml;base64," + base64.b64encode(self._drawn[chart]).decode()
