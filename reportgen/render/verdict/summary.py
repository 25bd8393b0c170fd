"""The verdict, in messages: a headline, the evidence for it, and what to do next."""

from functools import partial

from reportgen.content.message import Argument, Capitalised, Joined, Message, MidSentence, message, messages
from reportgen.content.metric_text import per_thousand
from reportgen.content.presenter import AnyPresenter
from reportgen.content.quantities import Count, Percent
from reportgen.content.second_looks import with_and_without
from reportgen.core.analysis.compare.results import COMPARISONS
from reportgen.core.data.frozen import frozen
from reportgen.core.judge.without_baseline import requirements
from reportgen.render import phrases
from reportgen.render.analyses.comparison.phrases import best_of_rivals
from reportgen.render.sections.steps import steps
from reportgen.render.verdict.gates import failure
from reportgen.render.verdict.headline import against_baseline, has_ground, overriding_headline, standing, with_ground
from reportgen.render.verdict.requirements import after_met, in_doubt

# With fewer rows for the average case, a count of rows is nearly one of cases.
SEVERAL_ROWS = 1.1
TONES = {"good": "good", "mixed": "warning", "unsure": "warning", "unjudged": "neutral", "weak": "problem"}


@frozen
class VerdictWords:
    tone: str
    headline: Message
    text: Message
    next: Message
    unchecked: Message | None


def _support(p: AnyPresenter) -> Argument:
    """How large the lead is."""
    e = p.e
    if e.why_unjudgeable:
        return None
    if "cost" in e.metrics and p.judgement.verdict.reason_code == "pays_otherwise":
        saving = e.details.impact.cheapest_over_policy
        return Joined([phrases.saving(p), message("verdict.costs.at_best", amount=per_thousand(saving.value, saving))])
    if "cost" in e.metrics:
        return phrases.saving(p)
    if p.support() or e.standing != "better" or has_ground(p):
        return p.support()
    return against_baseline(p)


def _unanswered(p: AnyPresenter) -> Argument:
    """Both figures, and which of them counts."""
    if p.e.unanswered is None:
        return None
    answered, key = p.on("answered"), "accuracy" if "accuracy" in p.e.metrics else p.e.primary
    say = messages("verdict", measure=p.title(key), of_answered=answered.value(key), of_all=p.on("all").value(key))
    share: Argument = Percent(1 - p.e.value("answered"))
    if p.e.weighting == "sampling":
        share = say("by_weight", share=share)
    lacks_only_scores = "score" in answered.e.inputs.dropped and "pred" in p.about.choices
    what = say("lacks.answer_or_score" if lacks_only_scores else "lacks.answer")
    gap = say("no_answer", what=what, cases=Count(p.e.unanswered.cases), share=share, stand_in=p.stand_in)
    by_default = "in_verdict" if p.e.unanswered.has_worst else "no_worst"
    return say(f"unanswered.{p.e.treatment or by_default}", gap=gap)


def _counted_by_row(p: AnyPresenter) -> Message | None:
    """The sentences call each row a case, which needs saying where one case has several."""
    unit, cases = p.e.inputs.unit, p.e.clusters
    if not (unit and cases) or unit.kind in ("told", "subject") or p.e.rows < SEVERAL_ROWS * cases:
        return None
    kind = "by_row_assumed" if unit.kind == "assumed" else "by_row"
    return message(f"verdict.evidence.{kind}", rows=Count(p.e.rows), cases=Count(cases))


def _tone(p: AnyPresenter) -> str:
    if not p.judgement.passed or any(finding.severity == "problem" for finding in p.judgement.findings):
        return "problem"
    tone = TONES[p.judgement.verdict.signal]
    return "warning" if p.judgement.requirements == "close" and tone != "problem" else tone


def _opening(p: AnyPresenter, with_met: bool) -> tuple[Message, list[Argument]]:
    """The headline, and what it has pushed into the text."""
    gates, code = p.judgement.gates, p.judgement.verdict.reason_code
    on_its_own, worse = with_ground(p, standing(p)), overriding_headline(p)
    pushed: list[Argument] = [message("verdict.evidence.on_its_own", standing=MidSentence(on_its_own))]
    if headline := in_doubt(gates, partial(failure, p)):
        remedy = None if p.judgement.passed else p.remedy()
        is_repeat = code == "meets" or (code == "near_limit" and p.judgement.passed)
        return headline, [remedy and remedy.text, *([] if is_repeat else pushed)]
    headline = worse or message("verdict.headline.standing", standing=on_its_own)
    # Without a baseline, the model's own standing already is that it meets them.
    says_so = not worse and code in ("meets", "with_care") and requirements(p.e, gates)
    if with_met and not says_so:
        headline = after_met(gates, headline, is_in_question(p) or bool(worse))
    return headline, pushed if worse else []


def is_in_question(p: AnyPresenter) -> bool:
    """Whether there is a reason not to use the model, whatever its requirements."""
    return _tone(p) == "problem" or p.judgement.verdict.signal == "unsure"


def verdict_words(whole: AnyPresenter, with_met: bool = True) -> VerdictWords:
    """Without `with_met` the headline leaves it to the caller to say that the requirements are met."""
    p = whole.on("judged")
    headline, text = _opening(p, with_met)
    if p.e.why_unjudgeable:
        text.append(message("verdict.evidence.obstacle", why=Capitalised(phrases.undefined(p.e.why_unjudgeable))))
    if p.judgement.verdict.reason and p.judgement.verdict.reason_code == "doubted":
        both = with_and_without(p.on("answered"), p.judgement.verdict.reason.facts)
        text.append(message("verdict.evidence.doubted", both=both))
    text += [_unanswered(whole), p.evidence(), _counted_by_row(p), _support(p), p.limitation(), best_of_rivals(p)]
    if (
        p.e[COMPARISONS].rivals
        and p.e.leads
        and p.e.standing != "better"
        and p.judgement.verdict.reason_code != "unanswered"
    ):
        text.append(message("phrases.rivals.allowance"))
    to_do = steps(p)
    first_steps = [step.text for step in to_do.first]
    return VerdictWords(
        _tone(p),
        headline,
        message("verdict.text", sentences=Joined(text)),
        message("verdict.next", steps=Joined(first_steps)),
        message("verdict.unchecked.line", items=Joined(to_do.unchecked, "; ")) if to_do.unchecked else None,
    )
