"""The words that a newcomer may not know. A page keeps those that it uses: see links.py."""

from reportgen.content.message import Message, message
from reportgen.content.presenter import AnyPresenter
from reportgen.core.data.frozen import frozen

OF_EVERY_TASK = ("case", "likely_range", "baseline", "gate", "points", "median", "cluster", "fold")


@frozen
class Entry:
    anchor: str
    name: Message
    forms: Message
    """As they stand in sentences, with commas between them."""
    meaning: Message


def glossary(p: AnyPresenter) -> list[Entry]:
    return [
        Entry(f"term-{key}", *(message(f"glossary.{key}.{part}") for part in ("name", "forms", "meaning")))
        for key in (*p.terms, *OF_EVERY_TASK)
        if key not in p.e.metrics
    ]
