"""Which spellings are one class, and which mean that the value is missing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import MOST_CLASSES
from reportgen.core.data.frozen import frozen
from reportgen.errors import InputError, listed, quoted
from reportgen.read import numbers
from reportgen.read.columns import Column
from reportgen.read.table import Note
from reportgen.schema.clues import conventions as known
from reportgen.schema.clues.spelling import (
    BOOLEANS,
    as_option,
    canonical,
    in_order,
    is_integer,
    is_negative,
    is_positive,
    positive_last,
    unwrapped,
)

_YES_OR_NO = {"yes", "no", "y", "n", "t", "f"}
_DASHES = {"-", "--", "–", "—"}
_WEKA_MISSING = "1:?"
_NEVER_A_CLASS = {"", "nan", "<na>", "#n/a", "\\n"}
_SHEET_ERRORS = {"#VALUE!", "#DIV/0!", "#REF!", "#NUM!", "#NAME?"}
_USUALLY_A_CLASS = {"na", "none"}
# PyTorch and Hugging Face mark the cases to ignore with this.
_IGNORED = "-100"
# Words among whole numbers are slips if they fill no more than this share of the cells, or just one of this many.
STRAY_SHARE, FEWEST_CELLS = 0.02, 6
# With this many rows, or this many for each of several classes, a class does not go missing by chance.
ENOUGH_ROWS = 10


@frozen
class Labels:
    classes: tuple[str, ...]
    aliases: Mapping[str, str | None]
    """The class of each canonical spelling; None if it means missing."""
    in_truth: frozenset[str]
    sizes: Mapping[str, int]
    notes: tuple[Note, ...] = ()
    order: tuple[str, ...] = ()
    """The classes from low to high, if they were listed or are an ordered categorical."""

    @cached_property
    def _folded(self) -> dict[str, str | None]:
        return {spelling.casefold(): label for spelling, label in self.aliases.items()}

    def find(self, text: str) -> str | None:
        spelling = canonical(text)
        return self.aliases[spelling] if spelling in self.aliases else self._folded.get(spelling.casefold())

    def knows(self, text: str) -> bool:
        """As a class, or as a way to say that the value is missing."""
        return canonical(text).casefold() in self._folded

    def codes(self, column: Column) -> Array:
        """The index of each row's class, or -1."""
        index = {label: position for position, label in enumerate(self.classes)}
        return column.mapped(lambda text: index.get(self.find(text) or "", -1), np.int8 if len(index) < 3 else np.int32)

    def including(self, labels: Iterable[str]) -> "Labels":
        new = {canonical(label): label for label in labels if self.find(label) is None}
        return replace(self, classes=(*self.classes, *new.values()), aliases={**self.aliases, **new})


def _counted(column: Column) -> Counter[str]:
    _, texts, counts = column.spellings
    if len(texts) > MOST_CLASSES:
        raise InputError(
            f"{column.origin.file}: {quoted(column.name)} has {len(texts):,} different values, and the limit is "
            f"{MOST_CLASSES:,} classes. It may hold ids, free text or numbers.",
            "Check `truth` and `pred`. For numbers, set `task` to regression.",
        )
    counted: Counter[str] = Counter()
    for text, count in zip(texts, counts.tolist(), strict=True):
        counted[canonical(text)] += count
    return counted


def _missing(used: Sequence[Counter[str]]) -> set[str]:
    everything = {spelling for column in used for spelling in column}
    maybe = {spelling for spelling in everything if spelling.lower() in (*numbers.MISSING, _WEKA_MISSING)}
    rest = everything - maybe - _DASHES
    if all(is_integer(spelling) for spelling in rest) or {spelling.lower() for spelling in rest} <= _YES_OR_NO:
        negatives = {spelling for spelling in rest if spelling.startswith("-")}
        if negatives == {_IGNORED} and not any(_IGNORED in column for column in used[1:]):
            maybe.add(_IGNORED)
        return maybe | (everything & _DASHES)
    answered = {spelling for spelling in maybe if spelling.lower() in _USUALLY_A_CLASS}
    if len(used) > 1:
        answered |= maybe.intersection(*used)
    return {spelling for spelling in maybe if spelling not in answered or spelling.lower() in _NEVER_A_CLASS}


def _merged_case(used: Sequence[Counter[str]], total: Counter[str]) -> dict[str, str]:
    """The commonest spelling, for each that differs from it only in case or a full stop, and is not meant to."""
    alike: defaultdict[str, list[str]] = defaultdict(list)
    for spelling, _ in total.most_common():
        alike[spelling.casefold().removesuffix(".")].append(spelling)
    groups = [group for group in alike.values() if len(group) > 1]
    careless = [group for group in groups if any(sum(s in column for s in group) < 2 for column in used)]
    if len(used) == 1 and len(alike) <= 2:
        careless = groups
    elif len(careless) < len(groups) / 2:
        careless = []
    return {spelling: group[0] for group in careless for spelling in group[1:]}


def _merged_polarity(used: Sequence[Counter[str]], missing: set[str]) -> dict[str, str]:
    """The truth's 1 and 0 for a pipeline's POSITIVE and NEGATIVE."""
    actual = used[0].keys() - missing
    said = {spelling for column in used[1:] for spelling in column} - missing - {"0", "1"}
    if actual <= {"0", "1"} and all(spelling.casefold() in known.POLARITY for spelling in said):
        return {spelling: known.POLARITY[spelling.casefold()] for spelling in said}
    return {}


def _refuse_strays(columns: Sequence[Column], total: Counter[str]) -> None:
    """A rare word or fraction among whole numbers is a slip, not a class."""
    odd = {spelling for spelling in total if not re.fullmatch(r"-?\d+", spelling)}
    strays, cells = sum(total[spelling] for spelling in odd), total.total()
    if not (0 < strays <= STRAY_SHARE * cells or (strays == 1 and cells >= FEWEST_CELLS)):
        return
    if len(columns) > 1 and all(odd <= _counted(column).keys() for column in columns):
        return
    column = next(column for column in columns if odd & _counted(column).keys())
    remedy = "Correct it or empty the cell. If it is a class, list all the classes with `classes`."
    problem = "stands among labels that are whole numbers or true and false"
    raise column.error(_first_row_with(column, odd), problem, remedy)


def _first_row_with(column: Column, spellings: set[str]) -> int:
    return int(column.mapped(lambda text: canonical(text) in spellings).argmax())


def _without_places(spellings: Sequence[str]) -> dict[str, str]:
    """Weka writes a class's place before it, from 1: "2:yes" and "2:1". Empty for other labels, such as "16:9"."""
    parts = [found for spelling in spellings if (found := re.fullmatch(r"([1-9]\d{0,4}):(?!0\d)(.+)", spelling))]
    places, labels = {int(found[1]) for found in parts}, {found[2] for found in parts}
    # A test set may lack some of the classes, though hardly most.
    are_places = max(places, default=0) <= 2 * len(places) or not any(label[0].isdigit() for label in labels)
    return (
        {found[0]: found[2] for found in parts} if are_places and len(places) == len(labels) == len(spellings) else {}
    )


def _display_names(columns: Sequence[Column], total: Counter[str]) -> dict[str, str]:
    """True and False keep their words unless the file also writes them as numbers."""
    shown = {spelling: spelling for spelling in total}
    spelt = [unwrapped(text) for column in columns for text in column.spellings.texts if canonical(text) in ("0", "1")]
    if all(text.lower() in BOOLEANS for text in spelt):
        shown |= {canonical(text): text.capitalize() if len(total) <= 2 else text for text in spelt}
    return _without_places(list(total)) or shown


def _named(shown: Mapping[str, str], given: Sequence[str], file: str) -> dict[str, str]:
    """The user's name for each spelling. Integers that are not in the list count into it from zero."""
    exact = {canonical(label): label for label in given}
    by_name = {spelling.casefold(): label for spelling, label in exact.items()} | exact
    counts_in = not any(spelling in exact for spelling in shown if is_integer(spelling))
    by_position = {str(index): label for index, label in enumerate(given)} if counts_in else {}
    found = {
        s: by_name.get(canonical(name)) or by_name.get(name.casefold()) or by_position.get(s)
        for s, name in shown.items()
    }
    unknown = [shown[spelling] for spelling, label in found.items() if label is None]
    if unknown:
        problem = f"{file} has labels that are not among the classes given: {listed(unknown)}."
        raise InputError(problem, "List every class in `classes`. Whole numbers count into that list from 0.")
    return by_position | exact | {spelling: label for spelling, label in found.items() if label}


def _mismatch(actual: set[str], said: set[str], rows: int) -> str | None:
    """How two columns seem to spell the same classes differently, if they do."""
    ours, theirs = ({canonical(label) for label in labels} for labels in (actual, said))
    if actual and said and said.isdisjoint(actual) and not ours | theirs <= {"0", "1"}:
        return "They have no label in common."
    if len(ours) == len(theirs) == 2 and ours != theirs and all(map(is_integer, ours | theirs)) and rows >= ENOUGH_ROWS:
        return "They have only one label in common."
    from_0, from_1 = ({str(start + n) for n in range(len(ours))} for start in (0, 1))
    if len(ours) > 2 and rows >= ENOUGH_ROWS * len(ours) and (ours, theirs) in ((from_0, from_1), (from_1, from_0)):
        return "One seems to count from 0, and the other from 1."
    return None


def _classes_example(actual: set[str], said: set[str]) -> dict[str, str]:
    for digits, words in ((actual, said), (said, actual)):
        if set(map(canonical, digits)) == {"0", "1"} and len(words) == 2 and not any(map(is_integer, words)):
            # Other words may have been numbered by the alphabet, or by how common they are.
            if not (any(map(is_positive, words)) or any(map(is_negative, words))):
                return {}
            return {"classes": as_option(sorted(in_order(words), key=positive_last))}
    return {}


def _refuse_other_coding(truth: Column, actual: set[str], pred: Column, said: set[str]) -> None:
    mismatch = _mismatch(actual, said, len(truth))
    if mismatch:
        raise InputError(
            f"{pred.origin.file}: {quoted(truth.name)} holds {listed(in_order(actual))} and {quoted(pred.name)} "
            f"holds {listed(in_order(said))}. {mismatch}",
            "Check `truth` and `pred`. If one holds the numbers 0, 1, ..., name them in order with `classes`.",
            **_classes_example(actual, said),
        )
    if actual == {"-1", "0", "1"} and said == {"0", "1"}:
        remedy = "If it stands for no label, empty those cells. If it is a class, list all three with `classes`."
        raise truth.error(_first_row_with(truth, {"-1"}), "is never predicted, and may not be a class", remedy)


def _notes(
    merged: Mapping[str, str], numbered: Mapping[str, str], never_true: Iterable[str], spellings: Iterable[str]
) -> tuple[Note, ...]:
    found: dict[tuple[str, str], Sequence[object]] = {
        ("case-merged", "pairs"): sorted(merged.items()),
        ("words-as-numbers", "pairs"): sorted(numbered.items()),
        ("only-predicted", "labels"): in_order(never_true),
        ("missing-as-class", "labels"): sorted(text for text in spellings if text.lower() in numbers.MISSING),
    }
    return tuple(Note(code, {fact: items}) for (code, fact), items in found.items() if items)


def read_labels(truth: Column, preds: Sequence[Column], given: Sequence[str]) -> Labels:
    columns = [truth, *preds]
    used = [_counted(column) for column in columns]
    for column, counted in zip(columns, used, strict=True):
        if _SHEET_ERRORS & counted.keys():
            remedy = "Correct it, or empty the cell to leave the row out."
            raise column.error(_first_row_with(column, _SHEET_ERRORS), "is a spreadsheet's error", remedy)
    missing = _missing(used) - set(map(canonical, given))
    total = Counter({spelling: count for spelling, count in sum(used, Counter()).items() if spelling not in missing})
    merged = {s: into for s, into in _merged_case(used, total).items() if s not in given or into not in given}
    numbered = {} if given else _merged_polarity(used, missing)
    merged = {spelling: into for spelling, into in merged.items() if spelling not in numbered}
    total.update(numbered.values())
    renamed = merged | numbered
    total = Counter({spelling: count for spelling, count in total.items() if spelling not in renamed})
    shown = _display_names(columns, total)
    if given:
        shown = _named(shown, given, truth.origin.file)
    else:
        _refuse_strays(columns, total)
    aliases = {canonical(label): label for label in shown.values()} | shown
    aliases |= {spelling: shown[into] for spelling, into in renamed.items()}

    sizes: Counter[str] = Counter()
    for spelling in used[0].keys() - missing:
        sizes[aliases[spelling]] += used[0][spelling]
    answers = [{aliases[spelling] for spelling in counted.keys() - missing} for counted in used[1:]]
    if not given:
        for column, said in zip(preds, answers, strict=True):
            _refuse_other_coding(truth, set(sizes), column, said)
    classes = tuple(given or in_order(set(shown.values())))
    if len(classes) > MOST_CLASSES:
        problem = f"There are {len(classes):,} classes, and the limit is {MOST_CLASSES:,}."
        raise InputError(problem, "Check `truth` and `pred`.")
    never_true = answers[0] - sizes.keys() if answers and len(shown) > 2 else set()
    notes = _notes(merged, numbered, never_true, total)
    order = given or [aliases.get(canonical(text), text) for text in truth.declared_order or ()]
    return Labels(classes, aliases | dict.fromkeys(missing), frozenset(sizes), sizes, notes, tuple(order))
