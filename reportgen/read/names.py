"""A name as text: its words, and the name that a user means by another spelling."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from reportgen.errors import InputError, did_you_mean, listed, nearest, quoted

# Chinese, Japanese and Korean set no space before a word in Latin letters.
_EAST_ASIAN = "\u3041-\u30fa\u30fc-\u9fff\uac00-\ud7a3"
_SMALL = rf"[^\W\d_A-Z{_EAST_ASIAN}]"
# In these the "p" is no word of its own, and so no probability.
_QUANTITY = r"(?<![A-Za-z])(?:pH|pK[abdi]|p[IE]C|c?[lL]ogP)(?![a-z])"
_WORD = re.compile(rf"{_QUANTITY}|[A-Z]+(?!{_SMALL})|[A-Z]?{_SMALL}+|\d+|[{_EAST_ASIAN}]+")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u00ad"))


def tidy(text: str) -> str:
    """One spelling for all that differ in spaces or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_INVISIBLE).split())


@lru_cache(maxsize=1 << 16)
def words(name: str) -> tuple[str, ...]:
    return tuple(word.casefold() for word in _WORD.findall(tidy(name)))


def key(name: str) -> str:
    return "".join(words(name))


@lru_cache
def keys(names: str) -> frozenset[str]:
    return frozenset(map(key, names.split()))


def is_one_of(name: str, names: str) -> bool:
    return key(name) in keys(names)


def first_called(names: Iterable[str], *lists: str) -> str | None:
    """The name that stands earliest in these lists."""
    by_key = {key(name): name for name in reversed(list(names))}
    return next((by_key[each] for each in map(key, " ".join(lists).split()) if each in by_key), None)


def has_word(name: str, *lists: str) -> bool:
    return any(not keys(names).isdisjoint(words(name)) for names in lists)


def other_words(name: str, *lists: str) -> tuple[str, ...]:
    listed_words = keys(" ".join(lists))
    return tuple(word for word in words(name) if word not in listed_words)


def _folded(name: str) -> str:
    return tidy(name).casefold()


def matching(wanted: str, names: Iterable[str]) -> list[str]:
    """The names that a user may mean, by the strictest likeness that finds any."""
    names = list(names)
    for spelling in (str, _folded, key):
        spelt = spelling(wanted)
        found = [name for name in names if spelling(name) == spelt]
        if spelt and found:
            return found
    return []


def find(wanted: str, names: Sequence[str], option: str, file: str) -> str:
    found = matching(wanted, names)
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(f"{file}: {quoted(wanted)} could be {listed(found)}.", f"Give `{option}` the exact name.")
    near = nearest(wanted, names)
    example = {option: near} if near else {}
    problem = f"{file} has no column {quoted(wanted)}.{did_you_mean(wanted, names)}\n{seen(names)}"
    raise InputError(problem, f"Correct `{option}`.", **example)


def seen(names: Sequence[str]) -> str:
    return f"Its columns are {listed(names, 30)}."


def distinct(header: Iterable[object]) -> list[str]:
    """A name for every column: blanks get one, and repeats are numbered."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header):
        name = str(cell).strip().strip("\ufeff") or f"Unnamed: {position}"
        if name in names:
            name = f"{name} (column {position + 1})"
        names[name] = None
    return list(names)
