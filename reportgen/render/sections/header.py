"""What stands above the verdict."""

from reportgen.content.message import Argument, Joined, Message, Name, Text, message
from reportgen.content.presenter import AnyPresenter
from reportgen.content.quantities import Count
from reportgen.core.analysis.folds import FOLDS
from reportgen.core.analysis.splits import SPLITS
from reportgen.core.data.frozen import frozen
from reportgen.render.phrases import units

# What does not fit these limits goes to the last section in full, so that page one stays one page.
LONGEST_TITLE, LONGEST_NOTE = 120, 400
MOST_FACTS, LONGEST_KEY, LONGEST_FACT = 6, 36, 44


@frozen
class Header:
    title: Argument
    heading: Argument
    kicker: Message
    cases: Message
    note: Argument
    facts: Argument


def _cases(p: AnyPresenter) -> Message:
    e, choices = p.e, p.about.choices
    parts: list[Argument] = [message("phrases.header.cases", cases=Count(e.rows))]
    if e.weighting == "count":
        parts = [message("phrases.header.counted", cases=Count(e.weight), rows=Count(e.rows))]
    if e.clusters and e.inputs.unit and e.inputs.unit.kind != "told":
        kind = "rows_taken_as" if e.inputs.unit.kind == "assumed" else "rows_of"
        parts = [message(f"phrases.header.{kind}", rows=Count(e.rows), units=units(p, e.clusters))]
    elif e.clusters:
        parts.append(message("phrases.header.clusters", clusters=Count(e.clusters), column=Name(choices["cluster"])))
    if folds := e[FOLDS]:
        parts.append(message("phrases.header.folds", folds=Count(folds.count)))
    for split in e[SPLITS]:
        if split.is_judged:
            parts.append(message("phrases.header.split", split=Name(split.name)))
    if e.weighting == "sampling" and "weight" in choices:
        parts.append(message("phrases.header.weighted", column=Name(choices["weight"])))
    parts.append(p.subject())
    if p.about.model:
        parts.append(message("phrases.header.model", model=Name(p.about.model)))
    return message("phrases.cases", parts=Joined(parts))


def header(p: AnyPresenter) -> Header:
    title, created, options = p.about.title, p.about.created, p.options
    month = message(f"phrases.months.{created.month}")
    date = message("phrases.date", day=Count(created.day), month=month, year=Text(str(created.year)))
    facts = [Joined([Text(key, LONGEST_KEY), Text(fact, LONGEST_FACT)], ": ") for key, fact in options.meta.items()]
    return Header(
        title=Text(title) if title else message("phrases.untitled"),
        heading=Text(title, LONGEST_TITLE) if title else message("phrases.untitled"),
        kicker=message("phrases.header.kicker", date=date) if title else date,
        cases=_cases(p),
        note=Text(options.note, LONGEST_NOTE) if options.note else None,
        facts=Joined(facts[:MOST_FACTS], " · ") if facts else None,
    )
