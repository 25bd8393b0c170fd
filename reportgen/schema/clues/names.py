"""What a column's name suggests."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import takewhile

from reportgen.read.names import has_word, is_one_of, key, keys, other_words, words
from reportgen.read.settings import NameHints
from reportgen.schema.clues import conventions as known
from reportgen.schema.clues import row_words
from reportgen.schema.engine.proposals import best

SCORE_ROLES = ("probability", "logit", "confidence", "score", "raw")
# A longer cell is a sentence, though it may be spelt like a name once its punctuation is gone.
LONGEST_NAME = 40
# As in "hist gradient boosting".
MOST_MODEL_WORDS = 3
_UNIT = re.compile(r"\s[(\[][^\d(\[]*[)\]]$")
_NUMBERED_MODEL = re.compile(r"(?:model |v |model v )\d+|model [a-z]")
_AT_A_THRESHOLD = re.compile(r"(?:at[ _])?(?:threshold|(?<![a-z])at)[ _=]?0?[._]?\d+", re.IGNORECASE)
_QUANTILE = re.compile(r"(?:^|[^a-z])(?:q|p|quantile|percentile)[ _]?(?:0?\.)?\d\d?(?!\d)|^0\.\d\d?$", re.IGNORECASE)
_IN_ENGLISH = {word: english for english, chinese in known.CHINESE.items() for word in chinese.split()}
_CHINESE = re.compile("|".join(sorted(_IN_ENGLISH, key=len, reverse=True)))


def as_listed(name: str) -> str:
    """Spelt as the lists of words are: without accents, and with English for the Chinese words that they know."""
    if name.isascii():
        return name
    name = _CHINESE.sub(lambda found: f" {_IN_ENGLISH[found[0]]} ", name)
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name)))


_PLAIN = {
    key(as_listed(name)): role
    for tool in known.CONVENTIONS.values()
    for role, names in tool.items()
    for name in names.split()
}


@lru_cache(maxsize=1 << 16)
def _subject_words(name: str) -> tuple[str, ...]:
    return other_words(as_listed(name), *known.WORDS.values(), known.FILLER)


def stem(name: str) -> str:
    """What a name is about once its role is taken away: "profit" in "Profit Actual"."""
    return "".join(_subject_words(name))


def shared_start(names: Sequence[Sequence[str]]) -> list[str]:
    """The letters or words with which all begin."""
    return [parts[0] for parts in takewhile(lambda parts: len(set(parts)) == 1, zip(*names, strict=False))]


def same_subject(name: str, others: Iterable[str]) -> bool:
    return stem(name) != "" and stem(name) in map(stem, others)


def is_of_another_subject(output: str, texts: Iterable[str]) -> bool:
    """Whether an output's name says what is predicted, in words that the texts lack."""
    own, others = _subject_words(output), {word for text in texts for word in words(as_listed(text))}
    is_covered = all(any(word in other for other in others) for word in own if word not in keys(known.MODEL_FILLER))
    return bool(_model_words(output)) and not is_covered and not mentions_a_model(output)


def plain_role(name: str) -> str | None:
    """The role of a name that is in common use for just that. A unit in brackets changes nothing."""
    name = as_listed(name)
    return _PLAIN.get(key(name)) or _PLAIN.get(key(_UNIT.sub("", name)))


def _is_about_truth(name: str) -> bool:
    """Such as "true_positive", "prob_true_class" and "last_year_actual"."""
    of_true_class = any(phrase in key(name) for phrase in keys(known.OF_TRUE_CLASS))
    return (
        is_one_of(name, known.OUTCOMES)
        or (of_true_class and has_word(name, known.WORDS["probability"], "score confidence"))
        or (has_word(name, known.WORDS["truth"]) and has_word(name, known.PAST))
    )


def is_class_number(name: str) -> bool:
    """Such as "true_label_id", which is the id of a class and not of a case."""
    return words(as_listed(name))[-2:] in (("label", "id"), ("class", "id"))


@lru_cache(maxsize=1 << 16)
def role(name: str) -> str | None:
    """The role that a name gives plainly, or suggests by one of its words."""
    name = as_listed(name)
    if plain_role(name) or _is_about_truth(name):
        return plain_role(name)
    if is_class_number(name):
        return role(" ".join(words(name)[:-1]))
    first, *rest = words(name) or ("",)
    if first in ("actual", "true", "observed") and len(rest) == 1 and rest[0] in keys(known.QUANTITIES):
        return "truth"
    if first in ("predicted", "pred") and len(rest) == 1 and rest[0] in keys(known.PREDICTED_QUANTITIES):
        return "pred"
    chance_of_a_match = has_word(name, "match") and has_word(name, "score probability prob")
    # "pred_threshold" is about the predictions, and "pred_threshold_0.4" holds them.
    subject = _AT_A_THRESHOLD.sub("", name) if has_word(name, known.WORDS["pred"]) else name
    if has_word(subject, known.DERIVED, known.ABOUT) and not chance_of_a_match:
        return None
    suggested = [found for found in known.PRECEDENCE.split() if has_word(name, known.WORDS[found])]
    if len(suggested) > 1 and "truth" in suggested and not stem(name):
        # In "prob_true" and "pred_true" the word names a class.
        suggested.remove("truth")
    return suggested[0] if suggested else None


def outputs(header: Iterable[str]) -> list[str]:
    """The columns that are called a prediction or a score."""
    return [name for name in header if role(name) in ("pred", *SCORE_ROLES)]


def predicted_scores(header: Sequence[str]) -> dict[str, str]:
    """Where a score is what is predicted, as in "exam_score" and "predicted_exam_score", the role of each."""
    called_so = [name for name in header if has_word(name, known.WORDS["score"]) and not plain_role(name)]
    said = {other_words(name, known.WORDS["pred"]): name for name in called_so if has_word(name, known.WORDS["pred"])}
    roles: dict[str, str] = {}
    for name in called_so:
        partner = said.get(other_words(name, known.WORDS["truth"]))
        if partner and partner != name:
            roles |= {name: "truth", partner: "pred"}
    return roles


def possible_preds(header: Iterable[str]) -> list[str]:
    """The columns that hold the prediction if another is plainly the truth."""
    return [name for name in header if is_one_of(name, known.POSSIBLE_PRED)]


def is_counter(name: str) -> bool:
    return is_one_of(name, row_words.COUNTERS) or words(name)[:1] == ("unnamed",) or name == "__index_level_0__"


def is_id(name: str) -> bool:
    if role(name):
        return role(name) == "id"
    glued = key(name).endswith("id") and key(name).removesuffix("id") in keys(row_words.SUBJECTS)
    return glued or words(name)[-1:] in (("id",), ("uuid",), ("key",))


def is_bookkeeping(name: str) -> bool:
    return is_id(name) or is_counter(name)


def subject_of(name: str) -> str | None:
    """Such as "patient", of "PatientNo"."""
    about = "".join(other_words(name, row_words.SUBJECT_FILLER)).removesuffix("id")
    return about if about in keys(row_words.SUBJECTS) else None


def is_subject(name: str) -> bool:
    return subject_of(name) is not None


def is_model(name: str) -> bool:
    return has_word(name, row_words.MODELS) and not other_words(name, row_words.MODELS, row_words.MODEL_FILLER)


def is_quantile(name: str) -> bool:
    return _QUANTILE.search(name) is not None


def is_by_rank(name: str) -> bool:
    """Whether a number in this name is a place, as in "top1_prob" and "#1 Score", and not a class."""
    return has_word(name, known.RANKS) or "#" in name


def is_median(name: str) -> bool:
    return re.search(r"(?<![\d.])(?:50|0?\.50?)(?!\d)", name) is not None


def is_bound(name: str, truth: str) -> bool:
    """Whether a name is that of an end of a range, and not of a prediction of this truth."""
    own = [word for word in _subject_words(name) if word not in words(truth) and not word.isdecimal()]
    quantile = is_quantile(name) and not is_median(name) and not same_subject(name, [truth])
    return quantile or has_word(" ".join(own), known.SURE_BOUNDS) or (len(own) == 1 and is_one_of(own[0], known.BOUNDS))


def _model_words(name: str) -> list[str]:
    return [word for word in _subject_words(name) if word not in keys(known.MODEL_FILLER) and not word.isdecimal()]


def whose(score: str, preds: Sequence[str]) -> str | None:
    """The prediction that a score's name repeats, as "p1_lr" and "lr_spam_prob" do "pred_lr". The longest wins."""
    named = [pred for pred in preds if set() < set(_subject_words(pred)) <= set(_subject_words(score))]
    named = [pred for pred in preds if same_subject(score, [pred])] or best(named, lambda pred: len(stem(pred)))
    return named[0] if len(named) == 1 else None


def _models_mentioned(name: str) -> frozenset[str]:
    """Such as "randomforest" in "Random Forest, all inputs", but not in "random_forest_error"."""
    own = [] if has_word(name, known.DERIVED, known.ABOUT) else _model_words(name)
    runs = {
        "".join(own[start : start + count]) for start in range(len(own)) for count in range(1, MOST_MODEL_WORDS + 1)
    }
    return keys(known.ALGORITHMS) & runs or (keys(known.MAYBE_MODELS) & runs if role(name) else frozenset())


def shared_subject(columns: Sequence[str]) -> str:
    """Such as "k nn", of "kNN (yes)" and "kNN (no)"."""
    first, *others = map(_subject_words, columns)
    return " ".join(word for word in dict.fromkeys(first) if all(word in other for other in others))


def mentions_an_algorithm(name: str) -> bool:
    """Of a name that is known to be about some model."""
    return bool(_models_mentioned(f"pred {name}"))


def mentions_a_model(name: str) -> bool:
    """Of a column that is known to be some model's output."""
    return mentions_an_algorithm(name) or bool(_NUMBERED_MODEL.fullmatch(" ".join(_subject_words(name))))


def _is_a_kind(name: str, kinds: str) -> bool:
    """In "sales_pred_lstm", the first word is what is predicted."""
    own = _model_words(name)
    # In "LogReg", the last word is no filler.
    spellings = ["".join(own), stem(name), *(["".join(own[1:])] if role(name) else [])]
    return not keys(kinds).isdisjoint(spellings)


def is_named_for_model(name: str) -> bool:
    """Whether a name is a model's, and says nothing else."""
    if _NUMBERED_MODEL.fullmatch(" ".join(_subject_words(name))) or _is_a_kind(name, known.MAYBE_MODELS):
        return has_role(name) or has_word(name, "model", known.ESTIMATORS)
    return _is_a_kind(name, known.ALGORITHMS) or (len(words(name)) > 1 and words(name)[-1] in keys(known.ESTIMATORS))


def is_baseline(name: str) -> bool:
    return has_word(name, known.YARDSTICKS) and not has_word(name, "bayes")


def is_plain_baseline(name: str, truth: str) -> bool:
    """Such as "baseline_ma3", and unlike "baseline_age"."""
    own = other_words(" ".join(_subject_words(name)), known.BASELINES, known.BASELINE_METHODS)
    is_plain = all(word.isdecimal() or word in words(truth) for word in own)
    return has_word(name, known.BASELINES) and role(name) in ("pred", None) and is_plain


def model_columns(header: Sequence[str]) -> list[str]:
    """The columns that are named for a model, such as "RandomForest" and "pred_lstm". None beside a plain "pred"."""
    if any(map(plain_role, outputs(header))):
        return []
    mentions = {name: _models_mentioned(name) for name in header if role(name) not in ("truth", "id")}
    # Orange writes "Tree", and then "Tree (cat)" and "Tree (dog)".
    scored = Counter(name.rpartition(" (")[0] for name in header if name not in repeated([name]))
    found = {name for name in mentions if is_named_for_model(name) or (name and scored[name] > 1)}
    found.update(name for name in mentions if role(name) == "pred" and is_baseline(name))
    if len(set(mentions.values()) - {frozenset()}) > 1:
        # Beside "AutoTFT", "AutoTFT-median" is no further model.
        taken = {frozenset(), *(mentions[name] for name in found)}
        found.update(name for name in mentions if mentions[name] not in taken)
        undecided = [name for name in mentions if not mentions[name] and not has_word(name, known.DERIVED, known.ABOUT)]
        found.update(name for name in undecided if has_word(name, known.LIKELY_MODELS) and not role(name))
    return [name for name in mentions if name in found or (found and _is_a_kind(name, known.MAYBE_MODELS))]


def repeated(header: Iterable[str]) -> dict[str, str]:
    """For each column whose name stood earlier in the header too, that name."""
    return {name: name.rpartition(" (column ")[0] for name in header if " (column " in name}


def is_header_name(name: str) -> bool:
    """Whether a cell with this text is surely a header, not a value."""
    if key(name) in ("true", "y") or len(name) >= LONGEST_NAME:
        return False
    return is_one_of(name, known.LIKELY_TRUTH) or is_one_of(name, known.POSSIBLE_TRUTH) or plain_role(name) is not None


class TruthName(IntEnum):
    """How surely a name is the truth's."""

    NONE = 0
    HINTED = 1
    """Such as "target_name"."""
    POSSIBLE = 2
    LIKELY = 3
    WORDED = 4
    """Such as "actual_price"."""
    PAIRED = 5
    """Such as "price", beside "predicted_price"."""
    PLAIN = 6
    MATCHED = 7
    """Such as "actual_log" beside "pred_log", unless there is also a plain "pred" for a plain "actual"."""


def truth_names(header: Sequence[str], said: Sequence[str]) -> dict[str, TruthName]:
    """The columns that may be the truth by their names, where `said` are the model's."""
    stems = {stem(name) for name in said} - {""}
    # "P_BAD0" and "P_BAD1" are about "BAD", and "churn_yes_scores" and "churn_no_scores" about "churn".
    numbered = Counter(subject.rstrip("0123456789") for subject in stems)
    stems |= {subject for subject, count in numbered.items() if count > 1}
    stems = (stems | {"".join(shared_start(list(map(_subject_words, said))))}) - {""}
    parents = Counter(name.rpartition(".")[0] for name in header)
    true_is_a_class = {"true", "false"} <= set(map(key, header))
    matched = TruthName.PAIRED if any(map(plain_role, said)) else TruthName.MATCHED

    def rank(name: str) -> TruthName:
        if role(name) not in ("truth", None) or is_id(name) or (true_is_a_class and key(name) == "true"):
            return TruthName.NONE
        if plain_role(name):
            return TruthName.PLAIN
        if role(name):
            return matched if stem(name) in stems else TruthName.WORDED
        if has_word(name, known.SOFT_TRUTH_WORDS) and not has_word(name, known.PAST):
            subject = "".join(other_words(" ".join(_subject_words(name)), known.SOFT_TRUTH_WORDS))
            if subject in stems or (not subject and not has_word(name, "is")):
                return matched if subject else TruthName.WORDED
        if stem(name) in stems and not name[-1].isdigit():
            # Beside "kNN (yes)", "kNN" is the model's answer.
            return TruthName.NONE if is_named_for_model(name) else TruthName.PAIRED
        if is_one_of(name, known.LIKELY_TRUTH):
            return TruthName.LIKELY
        if is_one_of(name, known.POSSIBLE_TRUTH):
            return TruthName.POSSIBLE
        hinted = has_word(name, known.WEAK_TRUTH_WORDS) or parents[name] > 1
        return (
            TruthName.HINTED if hinted and not has_word(name, known.DERIVED, row_words.TIME_WORDS) else TruthName.NONE
        )

    ranks = dict.fromkeys(header, TruthName.NONE)
    ranks |= {name: rank(name) for name in ranks.keys() - set(said)}
    return {name: found for name, found in ranks.items() if found}


def has_role(name: str) -> bool:
    return role(name) is not None


def is_score(name: str) -> bool:
    return role(name) in SCORE_ROLES


def is_training(name: str) -> bool:
    return has_word(name, row_words.TRAINING)


HINTS = NameHints(is_header_name, has_role, is_score, is_id, is_counter, is_training)
