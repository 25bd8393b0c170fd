"""Reading a column's name: its words, the role that they suggest, and the column that a user means."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

from reportgen.errors import InputError, did_you_mean, listed, nearest, quoted
from reportgen.load import conventions as known

_WORD = re.compile(r"[A-Z]+(?![^\W\d_A-Z])|[A-Z]?[^\W\d_A-Z]+|\d+")
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u00ad"))
SCORE_ROLES = ("probability", "logit", "confidence", "score", "raw")


def tidy(text: str) -> str:
    """One spelling for all that differ in spaces or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).translate(_INVISIBLE).split())


@lru_cache(maxsize=1 << 16)
def words(name: str) -> tuple[str, ...]:
    return tuple(word.casefold() for word in _WORD.findall(tidy(name)))


def key(name: str) -> str:
    return "".join(words(name))


@lru_cache
def _keys(names: str) -> frozenset[str]:
    return frozenset(map(key, names.split()))


def is_one_of(name: str, names: str) -> bool:
    return key(name) in _keys(names)


def has_word(name: str, *lists: str) -> bool:
    return any(not _keys(names).isdisjoint(words(name)) for names in lists)


def other_words(name: str, *lists: str) -> tuple[str, ...]:
    return tuple(word for word in words(name) if not any(word in _keys(names) for names in lists))


def stem(name: str) -> str:
    """What a name is about once its role is taken away: "profit" in "Profit Actual"."""
    return "".join(other_words(name, *known.WORDS.values(), known.FILLER))


_PLAIN = {
    key(name): role for tool in known.CONVENTIONS.values() for role, names in tool.items() for name in names.split()
}


def plain_role(name: str) -> str | None:
    # A unit in brackets does not change the role.
    return _PLAIN.get(key(name)) or _PLAIN.get(key(re.sub(r"\s[(\[][^\d]*[)\]]$", "", name)))


def _is_about_truth(name: str) -> bool:
    """Such as "true_positive", "prob_true_class" and "last_year_actual"."""
    of_true_class = any(phrase in key(name) for phrase in _keys(known.OF_TRUE_CLASS))
    return (
        is_one_of(name, known.OUTCOMES)
        or (of_true_class and has_word(name, known.WORDS["probability"], "score confidence"))
        or (has_word(name, known.WORDS["truth"]) and has_word(name, known.PAST))
    )


def role(name: str) -> str | None:
    """The role that a name gives plainly, or suggests by one of its words."""
    if plain := plain_role(name):
        return plain
    if _is_about_truth(name):
        return None
    first, *rest = words(name) or ("",)
    if first in ("actual", "true") and len(rest) == 1 and rest[0] in _keys(known.QUANTITIES):
        return "truth"
    if first in ("predicted", "pred") and rest in (["count"], ["loss"], ["rank"], ["id"], ["match"]):
        return "pred"
    if has_word(name, known.DERIVED, known.ABOUT) and not (
        has_word(name, "match") and has_word(name, "score probability prob")
    ):
        return None
    suggested = [found for found, names in known.WORDS.items() if has_word(name, names)]
    if "truth" in suggested and not other_words(name, *known.WORDS.values(), known.FILLER):
        # In "prob_true" and "pred_true" the word names a class.
        suggested = suggested[1:] or suggested
    return next((found for found in (*SCORE_ROLES[:3], "truth", "score", "pred") if found in suggested), None)


def is_counter(name: str) -> bool:
    return is_one_of(name, known.COUNTERS) or words(name)[:1] == ("unnamed",) or name == "__index_level_0__"


def is_id(name: str) -> bool:
    glued = any(key(name) == f"{subject}id" for subject in known.SUBJECTS.split())
    found = role(name)
    return found == "id" or (not found and (glued or words(name)[-1:] in (("id",), ("uuid",), ("key",))))


def is_subject(name: str) -> bool:
    about = "".join(other_words(name, "id no number nr code key name")).removesuffix("id")
    return about in _keys(known.SUBJECTS)


def is_model(name: str) -> bool:
    return has_word(name, known.MODELS) and not other_words(name, known.MODELS, "name id type version")


def is_telling(name: str) -> bool:
    """Whether a cell with this text is surely a header, not a value."""
    weak = is_one_of(name, known.LIKELY_TRUTH) or is_one_of(name, known.POSSIBLE_TRUTH)
    return key(name) not in ("true", "y") and len(name) < 40 and (weak or plain_role(name) is not None)


def matching(wanted: str, names: Iterable[str]) -> list[str]:
    """The names that a user may mean, by the strictest likeness that finds any."""
    names = list(names)
    for spelling in (str, lambda name: tidy(name).casefold(), key):
        if found := [name for name in names if spelling(name) == spelling(wanted) != ""]:
            return found
    return []


def find(wanted: str, names: Sequence[str], option: str, file: str) -> str:
    found = matching(wanted, names)
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(f"{file}: {quoted(wanted)} could be {listed(found)}.", f"Give `{option}` the exact name.")
    near = nearest(wanted, names)
    raise InputError(
        f"{file} has no column {quoted(wanted)}.{did_you_mean(wanted, names)}\n{seen(names)}",
        f"Correct `{option}`.",
        **({option: near} if near else {}),
    )


def seen(names: Sequence[str]) -> str:
    return f"Its columns are {listed(names, 30)}."


def distinct(header: Iterable[object]) -> list[str]:
    """A name for every column: blanks get one, and repeats are numbered."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header):
        base = str(cell).strip().strip("\ufeff") or f"Unnamed: {position}"
        names[f"{base} (column {position + 1})" if base in names else base] = None
    return list(names)
