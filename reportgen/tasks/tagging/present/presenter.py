"""What a report on tagging says."""

from collections.abc import Mapping, Sequence
from typing import Any

from reportgen.content.data import Json, counts
from reportgen.content.message import Argument, Label, Listing, Message, MidSentence, Text, message, messages
from reportgen.content.presenter import Explanation, FindingWords, Presenter, TableRow, explained
from reportgen.content.quantities import Count, Number, Percent
from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import ClassResult
from reportgen.tasks.tagging.entities import MISTAKES
from reportgen.tasks.tagging.task import TaggingDetails


@frozen
class TypeRow:
    result: ClassResult
    is_weak: bool
    mistakes: Sequence[Count]


@frozen
class MistakesView:
    lead: Argument
    kinds: Sequence[TableRow]
    types: Sequence[TypeRow]
    hidden: Argument


def _of_counts(p: "TaggingPresenter", key: str) -> Explanation:
    actual, given, right = p.counts
    return explained(key, actual=actual, given=given, right=right)


def _f1(p: "TaggingPresenter", key: str) -> Explanation:
    actual, given, right = p.counts
    say = messages("tagging.f1", actual=actual, given=given, right=right)
    return Explanation(say("result"), say("worked"))


def _macro(p: "TaggingPresenter", key: str) -> Explanation:
    types = len(p.e.details.per_class) + p.e.details.hidden
    return explained(key, types=Count(types), total=Number(p.e.value(key) * types, 0.01))


def _strict(p: "TaggingPresenter", key: str) -> Explanation:
    sums = p.e.sums
    dropped = sums["true"].sum() + sums["given"].sum() - sums["strict_both"]
    return explained(
        key,
        scheme=p.scheme,
        dropped=Count(abs(dropped)),
        right=Count(sums["strict_right"]),
        both=Count(sums["strict_both"]),
    )


def _mostly_wrong(p: "TaggingPresenter", facts: None) -> FindingWords:
    actual, given, right = p.counts
    say = messages("findings.mostly-wrong", actual=actual, given=given, right=right)
    return FindingWords(say("title"), say("text"), say("next"), "mistakes", say("caveat"))


def _weak_type(p: "TaggingPresenter", facts: None) -> FindingWords:
    failing = p.e.details.failing
    first = next(each for each in p.e.details.per_class if each.label == failing[0])
    say = messages("findings.weak-type", types=Listing([Label(each) for each in failing]))
    text = say(
        "text",
        type=Label(first.label),
        right=Count(first.hits),
        actual=Count(first.weight),
        given=Count(first.predicted),
    )
    return FindingWords(say("title"), text, say("next"), "classes", say("caveat"))


class TaggingPresenter(Presenter[TaggingDetails]):
    findings = {"mostly-wrong": _mostly_wrong, "weak-type": _weak_type}  # noqa: RUF012
    explanations = dict.fromkeys(["precision_micro", "recall_micro"], _of_counts) | {
        "f1_micro": _f1,
        "f1_macro": _macro,
        "f1_strict": _strict,
    }
    terms = ("entity",)
    stand_in = message("tagging.stand_in")

    @property
    def counts(self) -> list[Count]:
        """The entities that are true, that it marked, and that are both."""
        return [Count(float(self.e.sums[name].sum())) for name in ("true", "given", "right")]

    @property
    def scheme(self) -> Text:
        return Text(self.about.choices["scheme"])

    def subject(self) -> Argument:
        return message("tagging.header", tokens=Count(self.e.sums["tokens"]))

    def rival(self) -> Argument:
        return super().rival() if self.e.baseline_column else message("phrases.baseline.untagged")

    def evidence(self) -> Argument:
        if self.counts_unanswered:
            return message("tagging.among_answered", said=MidSentence(self.on("answered").evidence()))
        actual, given, right = self.counts
        return message("tagging.evidence", actual=actual, right=right, wrong=Count(given.value - right.value))

    def merit(self) -> Message | None:
        recall, precision = (self.e.metrics[key].value for key in ("recall_micro", "precision_micro"))
        if not (recall and precision):
            return message("tagging.merit.none")
        return message("tagging.merit.some", recall=self.roughly(recall), precision=Percent(precision))

    def usual_step(self) -> Message:
        return message("tagging.read_worst")

    def sections(self) -> Mapping[str, Any]:
        p = self.on("answered")
        details, say = p.e.details, messages("tagging.mistakes")
        whole = details.mistakes[""]
        total = sum(whole.values())
        kinds = [
            TableRow(say(f"{kind}.name"), [say(f"{kind}.means"), Count(count), Percent(count / total)])
            for kind, count in whole.items()
            if total
        ]
        types = [
            TypeRow(
                each, each.label in details.failing, [Count(details.mistakes[each.label][kind]) for kind in MISTAKES]
            )
            for each in details.per_class
        ]
        hidden = say("hidden", types=Count(details.hidden)) if details.hidden else None
        return {"mistakes": MistakesView(say("lead") if total else say("none"), kinds, types, hidden)}

    def record(self) -> Mapping[str, Message]:
        return {"tags": message("record.tags.text", scheme=self.scheme)}

    def document(self) -> Json:
        e = self.on("answered").e
        kinds = {label: {kind: counts(n) for kind, n in each.items()} for label, each in e.details.mistakes.items()}
        whole = {"tokens": counts(e.sums["tokens"]), "entities": counts(e.sums["true"].sum()), **kinds.pop("")}
        return {"tagging": whole | {"by_type": [{"class": label, **each} for label, each in kinds.items()]}}
