"""The report of one page, to sign. What does not fit is counted, and never left out in silence."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from reportgen.content.message import Argument, Listing, Text, message, messages
from reportgen.content.presenter import AnyPresenter
from reportgen.content.quantities import Count
from reportgen.core.data.frozen import frozen
from reportgen.render.sections.metrics import Card
from reportgen.render.sections.summary import FindingRow, failed_first
from reportgen.render.verdict.gates import GateRow


class Room(NamedTuple):
    rows: int
    """In each list: of findings, of requirements and of targets."""
    in_full: int
    """The findings that have more than a title."""
    points: float
    """The size of the type on paper."""


# A PDF tries these in turn, until it has one page.
ROOMS = (Room(8, 4, 8.6), Room(8, 2, 8.0), Room(6, 1, 7.4), Room(4, 0, 6.6))
# A browser cannot try, so it goes one room further for each so many rows.
ROWS_A_ROOM = 5


@frozen
class Brief:
    room: Room
    findings: Sequence[tuple[Sequence[FindingRow], bool]]
    """In blocks, each with whether it gives only their titles."""
    gates: Sequence[GateRow]
    targets: Sequence[Any]
    left_out: Argument
    meanings: Mapping[str, Argument]
    """This result in plain words, by the anchor of each metric."""
    input: Argument


def room_in_browser(rows: int) -> int:
    return min(rows // ROWS_A_ROOM, len(ROOMS) - 1)


def _input(p: AnyPresenter) -> Argument:
    kind = "sections.brief.of_file" if p.about.sha256 else "sections.brief.of_cases"
    return message(kind, file=Text(p.about.name, 80), digest=Text(p.about.sha256 or p.e.fingerprint))


def brief(
    p: AnyPresenter,
    findings: Sequence[FindingRow],
    gates: Sequence[GateRow],
    targets: Sequence[Any],
    cards: Sequence[Card],
    room: Room,
) -> Brief:
    say, rest = messages("sections.summary"), []
    if findings[room.rows :]:
        rest.append(say("more_findings", findings=Count(len(findings) - room.rows)))
    if gates[room.rows :]:
        rest.append(say("more_gates", gates=Count(len(gates) - room.rows)))
    if targets[room.rows :]:
        rest.append(say("more_targets", targets=Count(len(targets) - room.rows)))
    blocks = [(findings[: room.in_full], False), (findings[room.in_full : room.rows], True)]
    return Brief(
        room=room,
        findings=[block for block in blocks if block[0]],
        gates=failed_first(gates)[: room.rows],
        targets=targets[: room.rows],
        left_out=message("sections.brief.left_out", rest=Listing(rest)) if rest else None,
        meanings={f"metric-{card.key}": card.result for card in cards if card.value},
        input=_input(p),
    )
