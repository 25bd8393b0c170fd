"""What to do next, and what was not checked. Page one has the first of the steps."""

from collections.abc import Sequence

from reportgen.content.message import Listing, Message, Name, message, names
from reportgen.content.presenter import AnyPresenter, FindingWords
from reportgen.core.analysis.groups.results import GROUPS, unjudged_groups
from reportgen.core.data.frozen import frozen
from reportgen.core.judge.without_baseline import requirements
from reportgen.render import phrases
from reportgen.render.findings.general import finding_words
from reportgen.render.verdict.without_baseline import first_step

SAME_ANSWER = ("none_flagged", "all_flagged", "one_answer")
MOST_GROUPS_NAMED = 4
# A reader does the first things on a list, and page one has little room. A failed gate adds one more.
MOST_STEPS = 2


@frozen
class Step:
    text: Message
    cause: FindingWords | None = None


@frozen
class StepsView:
    first: Sequence[Step]
    """Those that the verdict gives."""
    further: Sequence[Step]
    unchecked: Sequence[Message]


def _obstacle_step(why_unjudgeable: str) -> Message:
    if why_unjudgeable in SAME_ANSWER:
        return message("verdict.steps.same_answer")
    return message("verdict.steps.other_measure" if why_unjudgeable == "zero_truth" else "verdict.steps.varied_truth")


def _to_pass(p: AnyPresenter) -> list[Step]:
    remedy, hold_back = p.remedy(), Step(message("verdict.steps.hold_back"))
    if remedy is None or remedy.step is None:
        return [hold_back]
    return [Step(remedy.step)] if remedy.is_enough else [hold_back, Step(remedy.step)]


def _usual(p: AnyPresenter) -> Message:
    if "cost" in p.e.metrics:
        return message("verdict.steps.check_costs")
    is_decided = p.judgement.requirements == "met" and requirements(p.e, p.judgement.gates)
    return message("verdict.steps.check_cases" if is_decided else "verdict.steps.decide")


def _steps(p: AnyPresenter) -> list[Step]:
    found = [] if p.judgement.passed else _to_pass(p)
    if p.e.why_unjudgeable:
        found.append(Step(_obstacle_step(p.e.why_unjudgeable)))
    if p.judgement.verdict.reason_code == "unanswered" or any(
        gate.reason == "unanswered" for gate in p.judgement.gates
    ):
        found.append(Step(message("verdict.steps.answer_all")))
    if step := first_step(p):
        found.append(Step(step))
    for finding in p.judgement.verdict.to_act_on:
        words = finding_words(p, finding)
        if words.next and all(words.next != step.text for step in found):
            found.append(Step(words.next, words))
    usual = _usual(p)
    if p.judgement.threshold_is_open and p.judgement.verdict.signal == "good":
        return [Step(p.usual_step() or usual), *found]
    return found or [Step(p.usual_step() or usual)]


def _unchecked(p: AnyPresenter) -> list[Message]:
    items = []
    for code, reason in p.judgement.unchecked:
        remedy = message(f"verdict.flags.{reason}").or_else(phrases.why_not_checked(reason))
        items.append(message("verdict.unchecked.item", what=message(f"verdict.checks.{code}"), remedy=remedy))
    small = unjudged_groups(p.e)
    if small and any(segment.tested or segment.weakness for segment in p.e[GROUPS].segments):
        groups = [message("phrases.group", column=Name(each.column), group=Name(each.value)) for each in small]
        items.append(message("verdict.unchecked.small_groups", groups=Listing(groups, MOST_GROUPS_NAMED)))
    if p.e.inputs.unread_time:
        items.append(message("verdict.unchecked.date_order", column=Name(p.e.inputs.unread_time)))
    if p.e.inputs.personal_traits:
        items.append(message("verdict.unchecked.traits", columns=names(p.e.inputs.personal_traits)))
    return items


def steps(p: AnyPresenter) -> StepsView:
    found, most = _steps(p), MOST_STEPS + (not p.judgement.passed)
    return StepsView(found[:most], found[most:], _unchecked(p))
