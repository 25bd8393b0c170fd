"""The section on which labels go wrong, and which of the averages to trust."""

from collections.abc import Sequence

from reportgen.content.message import Argument, Joined, Label, Listing, Message, message, messages
from reportgen.content.presenter import TableRow
from reportgen.content.quantities import Count, Exact, Percent
from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import ClassResult
from reportgen.core.metrics.metric import Estimate
from reportgen.tasks.multilabel.checks import labels_a_case
from reportgen.tasks.multilabel.present.wording import Labelling, a_case, totals

# As many as fill a page. The JSON has the rest.
MOST_LABELS_LISTED, MOST_LABELS_KEPT_TOGETHER, MOST_LABELS_NAMED = 30, 8, 6
# Averages of F1 that lie closer than this tell the same story.
ALIKE = 0.05
# From this share of cases that rightly have no labels, the average over cases flatters.
MANY_EMPTY = 0.2


@frozen
class LabelRow:
    result: ClassResult
    weak: bool
    weakest: bool
    never_given: bool
    ranking: Sequence[tuple[str, Estimate]]
    threshold: Argument
    f1_there: Argument


@frozen
class MistakesView:
    lead: Argument
    averages: Sequence[TableRow]
    trust: Argument
    labels_lead: Argument
    labels: Sequence[LabelRow]
    has_scores: bool
    is_short: bool


def _lead(p: Labelling) -> Argument:
    sums, (found, missed, added) = p.e.sums, totals(p)
    if not (missed.value or added.value):
        return message("multiclass.mistakes.none")
    too_many, too_few = Percent(sums["too_many"] / sums["n"]), Percent(sums["too_few"] / sums["n"])
    said = [
        message("multilabel.mistakes.totals", found=found, missed=missed, added=added),
        a_case(labels_a_case(p.e)),
        message("multilabel.mistakes.counts", too_many=too_many, too_few=too_few),
    ]
    never = [Label(result.label) for result in p.e.details.never_given]
    if never:
        said.append(message("multilabel.mistakes.never_given", labels=Listing(never, MOST_LABELS_NAMED)))
    return Joined(said)


def _averages(p: Labelling) -> list[TableRow]:
    say, rows = messages("multilabel"), []
    for kind in ("micro", "macro", "samples"):
        cells = [say(f"counts_equally.{kind}"), p.value(f"f1_{kind}"), p.span(f"f1_{kind}")]
        rows.append(TableRow(say(f"averages.{kind}"), cells))
    return rows


def _trust(p: Labelling) -> Argument:
    micro, macro, samples = (p.e.value(f"f1_{kind}") for kind in ("micro", "macro", "samples"))
    said: list[Message] = [message("multilabel.trust.usual")]
    if micro - macro >= ALIKE:
        said = [message("multilabel.trust.rare_trail")]
    elif macro - micro >= ALIKE:
        said = [message("multilabel.trust.common_trail")]
    empty = p.e.sums["rightly_empty"]
    if samples - micro >= ALIKE and empty >= MANY_EMPTY * p.e.weight:
        said.append(message("multilabel.trust.empty", cases=Count(empty)))
    return Joined(said)


def _listed(results: Sequence[ClassResult], weak: Sequence[str]) -> list[ClassResult]:
    """Of many, the weak ones and those with the most mistakes."""
    if len(results) <= MOST_LABELS_LISTED:
        return list(results)
    worst_first = sorted(
        results, key=lambda each: (each.label not in weak, 2 * each.hits - each.weight - each.predicted)
    )
    return worst_first[:MOST_LABELS_LISTED]


def _row(p: Labelling, result: ClassResult, weak: Sequence[str]) -> LabelRow:
    better = p.e.details.better_thresholds.get(result.label)
    keys = [key for key in ("roc_auc", "average_precision") if key in p.e.metrics]
    return LabelRow(
        result,
        weak=result.label in weak,
        weakest=result.label in weak[:1],
        never_given=bool(result.weight and not result.predicted),
        ranking=[(key, result.metrics.get(key, Estimate(None))) for key in keys],
        threshold=Exact(better.threshold) if better else None,
        f1_there=message("multilabel.labels.f1_there", f1=Percent(better.f1)) if better else None,
    )


def mistakes(p: Labelling) -> MistakesView:
    finding, per_class = p.judgement.finding("weak-class"), p.e.details.per_class
    weak = [result.label for result in finding.facts.classes] if finding else []
    listed, has_scores = _listed(per_class, weak), "roc_auc" in p.e.metrics
    lead = [message("multilabel.labels.lead")]
    if has_scores:
        lead.append(message("multilabel.labels.scores_guide"))
    if len(listed) < len(per_class):
        lead.append(message("multilabel.labels.in_json", listed=Count(len(listed)), labels=Count(len(per_class))))
    if len(per_class) < len(p.e.classes):
        lead.append(message("multilabel.labels.redacted"))
    return MistakesView(
        lead=_lead(p),
        averages=_averages(p),
        trust=_trust(p),
        labels_lead=Joined(lead),
        labels=[_row(p, result, weak) for result in listed],
        has_scores=has_scores,
        is_short=len(listed) <= MOST_LABELS_KEPT_TOGETHER,
    )
