"""The record of the data and the method."""

from collections.abc import Sequence

from reportgen.content.message import Argument, Joined, Message, Text, message
from reportgen.content.presenter import AnyPresenter
from reportgen.content.quantities import Count
from reportgen.content.run_record import timestamp
from reportgen.core.data.frozen import frozen
from reportgen.render import phrases
from reportgen.render.sections import header
from reportgen.render.sections.record import RecordRow, record, settings
from reportgen.version import VERSION

# Some pages of text. More would only make the report slow.
LONGEST_NOTE, LONGEST_FACT = 20_000, 2000


@frozen
class MethodView:
    input: Message
    rows: Sequence[RecordRow]
    text: Argument


def _cut_from_page_one(p: AnyPresenter) -> list[RecordRow]:
    note, meta = p.options.note, p.options.meta
    rows: list[RecordRow] = []
    if note and len(note) > header.LONGEST_NOTE:
        rows.append(RecordRow(message("sections.method.note"), Text(note[:LONGEST_NOTE])))
    for key, fact in meta.items():
        if len(meta) > header.MOST_FACTS or len(fact) > header.LONGEST_FACT or len(key) > header.LONGEST_KEY:
            rows.append(RecordRow(Text(key, header.LONGEST_KEY), Text(fact[:LONGEST_FACT])))
    return rows


def method(p: AnyPresenter) -> MethodView:
    e, about = p.e, p.about
    kind = "sections.method.some_rows" if about.dropped else "sections.method.all_rows"
    made = message("sections.method.made", release=Text(VERSION), moment=Text(timestamp(about.created)))
    rows = [*record(p), settings(p), *_cut_from_page_one(p), RecordRow(message("sections.method.made_by"), made)]
    lacks_range = any(
        estimate.value is not None and estimate.low is None and e.declared[key].has_range
        for key, estimate in e.metrics.items()
    )
    no_range = message("sections.method.no_range") if lacks_range else None
    hint = None if "score" in about.choices else p.with_scores
    return MethodView(
        input=message(kind, file=Text(about.name), rows=Count(e.rows), why=phrases.dropped(about.dropped)),
        rows=rows,
        text=Joined([message("sections.method.ranges", level=p.level), no_range, hint]),
    )
