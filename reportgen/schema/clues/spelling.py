"""How one label is spelt, and how labels sort."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace
from decimal import Decimal
from functools import lru_cache

import numpy as np
import pyarrow as pa

from reportgen.read import names as name_text
from reportgen.read import numbers
from reportgen.read.columns import Column
from reportgen.schema.clues import conventions as known

_INTEGER = re.compile(r"[-+]?(?:0|[1-9]\d{0,30})(?:\.0*|,00?)?|[-+]?\d(?:\.\d+)?[eE][-+]\d\d", re.ASCII)
BOOLEANS = {"true": "1", "false": "0"}


def unwrapped(text: str) -> str:
    text = re.sub(r"""^"(.+)"$|^b'(.+)'$|^__label__(.+)$""", r"\1\2\3", name_text.tidy(text))
    inner = re.sub(numbers.WRAPPED, r"\1\2", text)
    return inner if inner.lower() in BOOLEANS or _INTEGER.fullmatch(inner) else text


@lru_cache(maxsize=1 << 16)
def canonical(text: str) -> str:
    """One spelling for 1, 1.0, True, tensor(1) and LABEL_1."""
    text = unwrapped(text).removeprefix("LABEL_") or text.strip()
    signed = text.replace("−", "-")
    if _INTEGER.fullmatch(signed):
        value = Decimal(signed.replace(",", "."))
        if value == int(value):
            return str(int(value))
    return "" if text in ("nan", "NaN") else BOOLEANS.get(text.lower(), text)


def loosely(text: str) -> str:
    return canonical(text).casefold()


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text.strip())


def _composed_column(column: Column) -> Column:
    codes, texts, _ = column.spellings
    values = pa.DictionaryArray.from_arrays(codes, list(map(_composed, texts)))
    return replace(column, values=pa.chunked_array([values]))


def with_one_form(column: Column) -> Column:
    """An accent may be part of its letter, or stand after it. Both look the same."""
    is_plain = column.shape != "text" or all(map(str.isascii, column.spellings.texts))
    return column if is_plain else column.remembered(_composed_column)


def near_twins(column: Column) -> Iterator[tuple[int, int]]:
    """The code of each spelling that differs from a commoner one only in case, width or a full stop, and that one's."""
    _, texts, counts = column.spellings
    usual: dict[str, int] = {}
    for code in sorted(range(len(texts)), key=lambda code: -counts[code]):
        first = usual.setdefault(loosely(texts[code]).removesuffix("."), code)
        if _composed(texts[first]) != _composed(texts[code]):
            yield code, first


def is_integer(label: str) -> bool:
    return re.fullmatch(r"0|-?[1-9]\d{0,30}", label, re.ASCII) is not None


def is_positive(label: str) -> bool:
    return loosely(label) in known.POSITIVE.split()


def is_negative(label: str) -> bool:
    return loosely(label) in known.NEGATIVE.split()


def is_mark(text: str) -> bool | None:
    """Whether a cell says that a case has a label. None if it says neither: -1 often means "unsure"."""
    if is_positive(text):
        return True
    return False if is_negative(text) and canonical(text) not in ("-1", "-") else None


def positive_last(label: str) -> tuple[bool, bool]:
    """A key to sort by."""
    return is_positive(label), not is_negative(label)


def as_option(labels: Iterable[str]) -> str:
    """As `classes` takes them on the command line."""
    line = io.StringIO()
    csv.writer(line, lineterminator="").writerow(labels)
    return line.getvalue()


def in_order(labels: Iterable[str]) -> list[str]:
    """As people sort: "class 2" before "class 10"."""

    def parts(label: str) -> list[tuple[float, str]]:
        found = re.findall(r"(^-?[0-9]{1,30}|[0-9]{1,30})|([^0-9]+)", label.casefold())
        return [(int(digits), "") if digits else (np.inf, text) for digits, text in found]

    return sorted(labels, key=lambda label: (parts(label), label))


def label_set(column: Column) -> set[str]:
    """The labels of a column, loosely: for comparing columns before their classes are settled."""
    return set(map(loosely, column.spellings.texts)) - set(numbers.MISSING)
