"""The results on the training, validation and test rows, side by side, and what the model had seen."""

from collections.abc import Sequence

from reportgen.content.data import Json
from reportgen.content.message import Argument, Joined, Name, message, messages, names
from reportgen.content.presenter import AnyPresenter, FindingWords, Wordings
from reportgen.content.quantities import Count, Percent
from reportgen.content.second_looks import with_and_without
from reportgen.core.analysis.splits import SPLITS, Overfit, SplitResult
from reportgen.core.analysis.suspects import suspects_of
from reportgen.core.data.frozen import frozen
from reportgen.core.data.inputs import SeenInTraining, TrainingRows
from reportgen.render.analyses import Plain, Presentation, metrics_data

# As many as fit across a page.
MOST_METRICS = 5


@frozen
class SplitsView:
    lead: Argument
    metrics: Sequence[str]
    splits: Sequence[tuple[Name, SplitResult]]


def _section(p: AnyPresenter, found: tuple[SplitResult, ...]) -> SplitsView:
    judged = next(split for split in found if split.is_judged)
    lead = [message("sections.splits.judged", split=Name(judged.name), column=Name(p.about.choices["split"]))]
    if any(split.kind == "train" for split in found):
        lead.append(message("sections.splits.training"))
    if judged.kind == "validation":
        lead.append(message("sections.splits.validation"))
    keys = [key for key in dict.fromkeys([p.e.primary, *p.e.scorecard]) if all(key in each.metrics for each in found)]
    return SplitsView(Joined(lead), keys[:MOST_METRICS], [(Name(split.name), split) for split in found])


def _training_rows(p: AnyPresenter, facts: TrainingRows) -> FindingWords:
    say = messages("findings.training-rows", share=Percent(facts.rows / p.e.rows))
    text = say("text", split=Name(facts.column), marked=Count(facts.rows))
    return FindingWords(say("title"), text, say("next"), "method-units", say("caveat"))


def _split_overlap(p: AnyPresenter, facts: SeenInTraining) -> FindingWords:
    say = messages("findings.split-overlap", rows=Count(facts.rows), columns=names(facts.columns))
    answered = p.on("answered")
    suspects = suspects_of(answered.e, "seen")
    both = with_and_without(answered, suspects) if suspects else None
    if facts.rows >= p.e.rows:
        both = say("none_left")
    if facts.is_same_case:
        example = Joined([say("example", one=Name(facts.example)) if facts.example else None, both])
        return FindingWords(
            say("title.cases"), say("text.cases", example=example), say("next"), "splits", say("caveat")
        )
    text = say("text.tells_truth" if facts.tells_truth else "text.subjects", both=both)
    step = say("split_by_subject") if p.judgement.is_alarm("split-overlap") else None
    return FindingWords(
        say("title.subjects"), text, step, "splits", say("met_subjects", share=Percent(facts.rows / p.e.rows))
    )


def _overfit(p: AnyPresenter, facts: Overfit) -> FindingWords:
    key = facts.metric
    say = messages("findings.overfit", trained=p.value(key, facts.training.metrics[key]), judged=p.value(key))
    text, caveat = say("text", measure=p.title(key)), say("caveat", measure=p.called(key))
    return FindingWords(say("title"), text, say("next"), "splits", caveat)


def _split(split: SplitResult, plain: Plain) -> Json:
    facts = {"name": split.name, "kind": split.kind, "judged": split.is_judged, "rows": split.rows}
    return facts | {"metrics": metrics_data(split.metrics, plain)}


def _data(p: AnyPresenter, found: tuple[SplitResult, ...], plain: Plain) -> Json:
    return {"splits": [_split(split, plain) for split in found]}


FINDINGS: Wordings = {"training-rows": _training_rows, "split-overlap": _split_overlap, "overfit": _overfit}
PRESENTATION = Presentation(SPLITS, _data, {"splits": _section}, FINDINGS)
