"""The choices behind a report, as its last section and the terminal list them."""

from reportgen.content.message import Argument, Capitalised, Joined, Message, Name, Text, message, messages, names
from reportgen.content.presenter import AnyPresenter
from reportgen.content.quantities import Count, Exact
from reportgen.core.analysis.usage.results import MEASURES
from reportgen.core.data.frozen import frozen
from reportgen.options.validators import ANY_OTHER
from reportgen.render import phrases
from reportgen.render.analyses.usage import in_brief
from reportgen.render.sections.notes import NOTES

ROLES = (
    "truth",
    "pred",
    "outcome",
    "baseline",
    "model_column",
    "score",
    "id",
    "split",
    "fold",
    "time",
    "by",
    "protected",
)
COLUMNS_NAMED = 6
# A bound is rounded to two digits, and must not be rounded down.
ROUNDING_ROOM = 1.05


@frozen
class RecordRow:
    heading: Argument
    text: Argument
    anchor: str | None = None


def _columns(p: AnyPresenter) -> Message:
    choices, roles = p.about.choices, []
    for role in (role for role in ROLES if role in choices):
        columns = [choices[role]] if isinstance(choices[role], str) else choices[role]
        roles.append(message(f"record.roles.{role}", columns=names(columns, COLUMNS_NAMED)))
    return message("record.columns.text", roles=Capitalised(Joined(roles, "; ")))


def _how_rows_go_together(p: AnyPresenter) -> Message | None:
    unit = p.e.inputs.unit
    if not (unit and p.e.clusters):
        return None
    if unit.kind == "told":
        return message("record.weights.clusters", column=names(unit.columns), clusters=Count(p.e.clusters))
    return message(f"record.units.{unit.kind}", columns=names(unit.columns), units=phrases.units(p, p.e.clusters))


def _blocks(p: AnyPresenter) -> Message | None:
    found = p.e.dependence
    if found is None:
        return None
    return message(f"record.blocks.{found.axis if p.e.inputs.clock else 'rows'}", blocks=Count(found.blocks))


def _weights(p: AnyPresenter) -> RecordRow | None:
    e, choices = p.e, p.about.choices
    said = []
    if "weight" in choices:
        kind = "record.weights.scaled" if "weight_scale" in choices or e.prevalence else "record.weights.as_given"
        taken = message(f"record.weight_kinds.{e.weighting}")
        said.append(message(kind, column=Name(choices["weight"]), total=Count(e.weight), taken=taken))
    said += filter(None, [_how_rows_go_together(p), _blocks(p)])
    heading = message("record.weights.heading.weights" if "weight" in choices else "record.weights.heading.clusters")
    return RecordRow(heading, message("record.weights.text", sentences=Joined(said)), "method-units") if said else None


def _unanswered(p: AnyPresenter) -> RecordRow | None:
    labels = [label for label in p.options.abstain if label != ANY_OTHER]
    said = []
    if labels:
        said.append(message("record.unanswered.labels", which=names(labels)))
    if ANY_OTHER in p.options.abstain:
        said.append(message("record.unanswered.any_other"))
    if p.e.unanswered and p.e.treatment != "skip":
        said.append(p.record().get("stand_in") or message(f"record.stand_in.{p.e.task}"))
    text = message("record.unanswered.text", sentences=Joined(said))
    return RecordRow(message("record.unanswered.heading"), text) if said else None


def _notes(p: AnyPresenter) -> RecordRow | None:
    say = messages("record.notes", notes=Joined([NOTES[code](facts) for code, facts in p.about.notes]))
    return RecordRow(say("heading"), say("text")) if p.about.notes else None


def _approximation(p: AnyPresenter) -> RecordRow | None:
    bounds = [
        message("record.approximation.bound", measure=p.title(key), bound=Exact(bound * ROUNDING_ROOM, 2))
        for key, bound in p.e.error_bounds.items()
        if key in p.e.metrics
    ]
    text = message("record.approximation.text", bounds=Joined(bounds))
    return RecordRow(message("record.approximation.heading"), text) if bounds else None


def settings(p: AnyPresenter) -> RecordRow:
    say = messages("record.settings", measure=p.called(p.e.primary), level=p.level, seed=Text(str(p.options.seed)))
    config = say("config", file=Name(p.options.config.name)) if p.options.config else None
    return RecordRow(say("heading"), say("text", more=Joined([p.notice(say("redacted")), config])))


def record(p: AnyPresenter) -> list[RecordRow]:
    task = message("record.task.text", kind=Capitalised(message(f"phrases.task.{p.e.task}")))
    parts = {"task": task, "columns": _columns(p), **p.record()}
    if measures := p.e[MEASURES]:
        parts["usage"] = message("record.usage.text", said=in_brief(measures))
    rows = [RecordRow(message(f"record.{part}.heading"), text) for part, text in parts.items() if part != "stand_in"]
    return rows + [row for row in (_weights(p), _unanswered(p), _notes(p), _approximation(p)) if row]
