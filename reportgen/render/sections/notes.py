"""Notes on what was done to the input in reading it. Each item of a private list of facts may be None."""

from collections.abc import Callable, Mapping
from typing import Any

from reportgen.content.message import Joined, Listing, Message, Name, Text, message, names
from reportgen.content.quantities import Count

Facts = Mapping[str, Any]
MERGES_SHOWN = 3


def _named_row(unit: str, line: int, label: str) -> Message:
    kind = "phrases.named_row.line" if unit == "line" else "phrases.named_row.row"
    place = message(kind, number=Text(str(line)))
    return message("phrases.named_row.labelled", place=place, label=Name(label)) if label else place


def _totals_row(facts: Facts) -> Message:
    rows = Count(facts["n"])
    if None in facts["lines"]:
        return message("phrases.notes.totals-row", rows=rows)
    named = [_named_row(facts["unit"], *row) for row in zip(facts["lines"], facts["labels"], strict=True)]
    return message("phrases.notes.totals-named", rows=rows, which=Listing(named))


def _files_not_read(facts: Facts) -> Message:
    others = Count(len(facts["files"]))
    if None in facts["files"]:
        return message("phrases.notes.files-not-read.redacted", others=others)
    return message("phrases.notes.files-not-read.named", others=others, which=names(facts["files"]))


def _joined(facts: Facts) -> Message:
    if facts["by"]:
        return message("phrases.notes.joined.by_id", source=Name(facts["file"]), ids=names(facts["by"]))
    return message("phrases.notes.joined.by_order", source=Name(facts["file"]))


def _case_merged(facts: Facts) -> Message:
    if None in facts["pairs"]:
        return message("phrases.notes.case-merged.redacted")
    merges = [message("phrases.merge", spelling=Name(spelling), into=Name(into)) for spelling, into in facts["pairs"]]
    kind = "phrases.notes.case-merged.some" if len(merges) > MERGES_SHOWN else "phrases.notes.case-merged.all"
    return message(kind, merges=Joined(merges[:MERGES_SHOWN], ", "))


def _only_predicted(facts: Facts) -> Message:
    classes = Count(len(facts["labels"]))
    if None in facts["labels"]:
        return message("phrases.notes.only-predicted.redacted", classes=classes)
    return message("phrases.notes.only-predicted.named", classes=classes, which=names(facts["labels"]))


def _words_as_numbers(facts: Facts) -> Message:
    words, numbers = zip(*facts["pairs"], strict=True)
    return message("phrases.notes.words-as-numbers", which=names(words), numbers=names(numbers))


NOTES: dict[str, Callable[[Facts], Message]] = {
    "title-lines": lambda facts: message("phrases.notes.title-lines", lines=Count(facts["n"])),
    "units-row": lambda facts: message("phrases.notes.units-row"),
    "totals-row": _totals_row,
    "files-not-read": _files_not_read,
    "repeated-header": lambda facts: message("phrases.notes.repeated-header", repeats=Count(facts["n"])),
    "sheet": lambda facts: message("phrases.notes.sheet", chosen=Name(facts["sheet"])),
    "joined": _joined,
    "case-merged": _case_merged,
    "only-predicted": _only_predicted,
    "unused": lambda facts: message("phrases.notes.unused", which=names(facts["columns"])),
    "varying": lambda facts: message("phrases.notes.varying", which=names(facts["columns"])),
    "guessed-truth": lambda facts: message("phrases.notes.guessed-truth", which=names(facts["columns"])),
    "passed-over": lambda facts: message("phrases.notes.passed-over", which=names(facts["columns"])),
    "missing-as-class": lambda facts: message("phrases.notes.missing-as-class", which=names(facts["labels"])),
    "words-as-numbers": _words_as_numbers,
    "only-0-and-1": lambda facts: message("phrases.notes.only-0-and-1", which=names(facts["columns"])),
    "top-classes": lambda facts: message("phrases.notes.top-classes"),
    "tied-classes": lambda facts: message("phrases.notes.tied-classes"),
    "looked-back": lambda facts: message("phrases.notes.looked-back", rows=Count(facts["n"])),
    "rounded": lambda facts: message("phrases.notes.rounded", which=names(facts["columns"])),
    "streamed": lambda facts: message("phrases.notes.streamed"),
}
