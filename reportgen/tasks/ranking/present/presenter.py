"""What a report on a ranking says."""

from collections.abc import Mapping, Sequence
from typing import Any

from reportgen.content.captioned import Captioned
from reportgen.content.chart import SHARE_UP, Axis, Chart, Line
from reportgen.content.data import Json, counts, present
from reportgen.content.message import Argument, Message, MidSentence, Name, message, messages, sentences
from reportgen.content.presenter import Explanation, FindingWords, Presenter, TableRow, explained
from reportgen.content.quantities import Count, Fixed, Number, Percent
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.metric import family_of
from reportgen.tasks.ranking.scoring import AT_K, SHUFFLED
from reportgen.tasks.ranking.task import RankingDetails

NDCG_DECIMALS = 2


@frozen
class DepthsView:
    charts: Sequence[Captioned]
    rows: Sequence[TableRow]
    unjudged: Argument


def _mean(p: "RankingPresenter", key: str) -> Explanation:
    total = p.e.sums[key]
    return explained(
        family_of(key), total=Count(total) if total % 1 == 0 else Number(total, 1), queries=Count(p.e.sums["n"])
    )


def _nothing_relevant(p: "RankingPresenter", facts: None) -> FindingWords:
    sums, key = p.e.sums, p.e.decision_metric
    say = messages("findings.nothing-relevant", hopeless=Count(sums["hopeless"]), queries=Count(sums["n"]))
    without = p.figure(key, sums[key] / (sums["n"] - sums["hopeless"]))
    return FindingWords(say("title"), say("text", measure=p.called(key), value=p.value(key), without=without))


def _unjudged_results(p: "RankingPresenter", facts: None) -> FindingWords:
    sums = p.e.sums
    say = messages("findings.unjudged-results", share=Percent(sums["unjudged"] / sums["top"]), k=Count(p.k))
    return FindingWords(say("title"), say("text"), section="mistakes")


class RankingPresenter(Presenter[RankingDetails]):
    findings = {"nothing-relevant": _nothing_relevant, "unjudged-results": _unjudged_results}  # noqa: RUF012
    explanations = dict.fromkeys(["mrr", "map", *(f"{name}_N" for name in AT_K)], _mean)
    terms = ("relevant",)
    stand_in = message("ranking.stand_in")

    @property
    def k(self) -> int:
        return self.e.details.depths.asked[0]

    @property
    def shuffles(self) -> bool:
        return self.e.details.depths.shuffles

    def _share(self, key: str) -> Percent:
        return Percent(self.e.details.means[key])

    def rival(self) -> Argument:
        return super().rival() if self.e.baseline_column else message("phrases.baseline.shuffled")

    def evidence(self) -> Argument:
        if self.counts_unanswered:
            return message("ranking.among_answered", said=MidSentence(self.on("answered").evidence()))
        say = messages("ranking.evidence", queries=Count(self.e.sums["n"]), first=self._share("hit_1"), k=Count(self.k))
        return sentences(
            say("top", top=self._share(f"hit_{self.k}")) if self.k > 1 else say("first"),
            say("shuffled", shuffled=self._share(f"{SHUFFLED}hit_1")) if self.shuffles else None,
        )

    def merit(self) -> Message | None:
        """Among a few candidates even a shuffled order has a relevant one near the top, so the first place tells."""
        k = 1 if self.shuffles else self.k
        share, say = self.e.details.means[f"hit_{k}"], messages("ranking.merit", k=Count(k))
        return say("first" if k == 1 else "top", share=self.roughly(share)) if share else say("none")

    def usual_step(self) -> Message:
        return message("ranking.read_worst")

    def _chart(self, ks: Sequence[int]) -> Captioned:
        means, say = self.e.details.means, messages("ranking.chart")
        curves = {"hit": "hit", "recall": "recall"} | ({"shuffled": f"{SHUFFLED}hit"} if self.shuffles else {})
        lines = [
            Line(range(len(ks)), [means[f"{name}_{k}"] for k in ks], series, marked=True)
            for series, name in enumerate(curves.values())
        ]
        chart = Chart("depths", Axis(names=list(map(str, ks)), most_names=len(ks)), SHARE_UP, lines)
        point = say("point", first=self._share("hit_1"), last=self._share(f"hit_{ks[-1]}"), k=Count(ks[-1]))
        return Captioned(
            chart, say("title"), say("guide"), point, [message(f"ranking.curves.{name}") for name in curves]
        )

    def sections(self) -> Mapping[str, Any]:
        p = self.on("answered")
        ks, means, sums = sorted(p.e.details.depths.every), p.e.details.means, p.e.sums
        rows = [
            TableRow(
                Count(k),
                [
                    *(p._share(f"{name}_{k}") for name in ("hit", "recall", "precision")),
                    Fixed(means[f"ndcg_{k}"], NDCG_DECIMALS),
                ],
            )
            for k in ks
        ]
        say = messages(
            "ranking.unjudged", unjudged=Count(round(sums["unjudged"])), top=Count(sums["top"]), k=Count(p.k)
        )
        unjudged = say("some") if sums["unjudged"] else say("none") if "score" in p.about.choices else say("unknown")
        return {"mistakes": DepthsView([p._chart(ks)], rows, unjudged)}

    def record(self) -> Mapping[str, Message]:
        choices, say = self.about.choices, messages("record.order")
        if "score" in choices:
            how = say("lower" if "lower_first" in choices else "higher", column=Name(choices["score"][0]))
        else:
            how = say("listed")
        return {"order": say("text", how=how)}

    def document(self) -> Json:
        e = self.on("answered").e
        by_k = [
            {"k": k, **{name: e.details.means[f"{name}_{k}"] for name in AT_K}} for k in sorted(e.details.depths.every)
        ]
        found = {"top_results": "top", "unjudged": "unjudged", "nothing_relevant": "hopeless"}
        return {"ranking": present(by_k=by_k, **{name: counts(e.sums[key]) for name, key in found.items()})}
