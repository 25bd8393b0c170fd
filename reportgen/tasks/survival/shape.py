"""A table with a row for each subject: how long it was followed, whether its event came, and a prediction."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from typing import Any

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.core.data.cases import Cases, Output
from reportgen.core.data.frozen import frozen
from reportgen.errors import InputError, quoted
from reportgen.options import Options
from reportgen.read.columns import Column, Rows
from reportgen.schema.answers.models import of_columns
from reportgen.schema.engine.proposals import Proposal, Strength
from reportgen.schema.engine.schema import Model, Schema
from reportgen.schema.engine.shape import Shape
from reportgen.schema.engine.survey import Survey
from reportgen.tasks.survival import columns
from reportgen.tasks.survival.columns import Kind
from reportgen.tasks.survival.task import Horizon

# Their pairs are counted exactly, on one machine, which takes 70 bytes for each. Each further model or column of
# groups counts them again.
MOST_SUBJECTS = 25_000_000


def _are_shares(values: Array) -> Array:
    return np.asarray(~((values < 0) | (values > 1)))


@frozen
class FollowUp(Shape):
    kinds: Mapping[str, Kind] = field(default_factory=dict)
    """Of each model's column."""
    event_mark: float = 1
    horizon: Horizon = field(default_factory=Horizon)

    takes = ("event", "at")
    misfit = ("Only the task survival has events and a horizon.", "Leave out `event` and `at`, or `task`.")

    def is_implied(self, options: Options) -> bool:
        return bool(options.event or options.at)

    def owns(self, head: Rows, options: Options) -> bool:
        return columns.holds_follow_up(head, options)

    def wanted(self, head: Rows, free: Sequence[str], options: Options, truths: Sequence[Column]) -> list[str]:
        if not (self.is_given(options) or self.owns(head, options)):
            return []
        time, event, outputs = columns.settled(head, options)
        return [time, event, *outputs]

    def settle(self, survey: Survey) -> tuple[Survey, Schema]:
        options, rows = survey.options, survey.rows
        time, event, outputs = columns.settled(survey.head, options)
        models = of_columns(outputs, options)
        kinds = {model.name: columns.kind_of(rows[model.name], rows[time], options) for model in models}
        are_shares = all(kind != "time" and _are_shares(rows[name].numbers()).all() for name, kind in kinds.items())
        if options.at and survey.whole and not (rows[time].numbers() > options.at).any():
            problem = f"No case in {survey.file} was followed beyond {options.at:g}."
            raise InputError(problem, f"Give `at` an earlier time, in the unit of {quoted(time)}.")
        most = MOST_SUBJECTS // (len(models) * (1 + len(options.by)))
        if survey.count > most:
            problem = f"{survey.file} has {survey.count:,} subjects, and the limit is {most:,}."
            raise InputError(problem, "Keep a random sample of them, or use fewer models and `by` columns.")
        horizon = Horizon(options.at, bool(options.at) and are_shares and options.score_kind in (None, "probability"))
        survey = survey.after(Proposal("truth", (time,), Strength.NAME, "name"))
        survey = survey.after(Proposal("pred", (event, *outputs), Strength.NAME, "name"))
        shape = replace(self, kinds=kinds, event_mark=columns.event_mark(rows[event]), horizon=horizon)
        return survey, Schema(shape, time, models, named={"event": event})

    def for_task(self, options: Options) -> Horizon:
        return self.horizon

    def choices(self, schema: Schema) -> dict[str, Any]:
        name = schema.models[0].name
        made = {"event": schema.named["event"], "event_mark": int(self.event_mark), "at": self.horizon.time}
        return (
            made
            | {"predicts": self.kinds[name]}
            | ({} if self.kinds[name] == "time" else {"pred": None, "score": [name]})
        )

    def truth(self, schema: Schema, rows: Rows) -> Array:
        times = rows[schema.truth].numbers()
        if (times < 0).any():
            remedy = "Give the time from the start of the follow-up, and mark censoring in a column of its own."
            raise rows[schema.truth].error(int((times < 0).argmax()), "is a negative time", remedy)
        return times

    def named_values(self, name: str, rows: Rows) -> Array:
        return columns.events(rows[name], self.event_mark)

    def output(self, schema: Schema, model: Model, rows: Rows) -> Output:
        """The answer is a risk. The value in the file is kept to be shown."""
        values, has_probability = rows[model.name].numbers(), self.horizon.has_probability
        if has_probability and not (fits := _are_shares(values)).all():
            raise rows[model.name].error(int(fits.argmin()), "is no probability", "Set `score_kind` to rank.")
        return Output(values if self.kinds[model.name] == "risk" else has_probability - values, own=values)

    def wrong_answers(self, schema: Schema, cases: Cases, mean_truth: float) -> float:
        """No one risk is wrong in every pair, so the task goes by which cases are unanswered."""
        return 0.0
