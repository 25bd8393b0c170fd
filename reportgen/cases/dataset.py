"""One model's cases, with those of its rivals and its other splits."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import field, replace

from reportgen.cases.repeats import fold_repeats, named_unit
from reportgen.cases.scannable import Spare, scannable
from reportgen.cases.streamed import Streamed
from reportgen.core.data.arrays import Array
from reportgen.core.data.axes import Scannable
from reportgen.core.data.cases import InMemory, representative
from reportgen.core.data.frozen import frozen
from reportgen.core.data.inputs import Clock, InputFacts
from reportgen.core.data.timeline import Forecasting
from reportgen.options import Options
from reportgen.read.table import Note, Table
from reportgen.schema.engine.schema import Schema
from reportgen.schema.forecasts.forecast import Places

NO_ANSWER = ("prediction", "score", "rival")


@frozen
class Input:
    table: Table
    options: Options
    """Those with which it was read."""
    notes: Sequence[Note]
    spare: Spare

    @property
    def row_noun(self) -> str:
        return next(iter(self.table.head.values())).origin.row_noun


@frozen
class Dataset:
    name: str
    schema: Schema
    source: InMemory | Streamed
    dropped: Counter[str]
    positions: Array | None = None
    """Where each case stood among the rows, unless all rows are cases."""
    loaded: Input | None = None
    """Rivals have it only if each was read from a table of its own."""
    seen: InputFacts = field(default_factory=InputFacts)
    unpredicted: int = 0
    model: str | None = None
    rivals: Sequence["Dataset"] = ()
    """The other models stacked in the same file, or the other runs."""
    complete: "Dataset | None" = None
    """The same cases and those that got no answer, if they are in memory and there are any."""
    other_splits: Sequence["Dataset"] = ()
    """The same model on the rows that are not judged. Each has its split's name."""
    places: Places | None = None
    """Of the cases of a forecast that is held in memory."""
    forecasting: Forecasting | None = None

    @property
    def has_unanswered(self) -> bool:
        """Of any of its models. For an input in batches, it is known only once its cases have been measured."""
        gaps = any(self.dropped[reason] for reason in NO_ANSWER)
        return gaps or self.complete is not None or any(rival.has_unanswered for rival in self.rivals)

    @property
    def input(self) -> Input:
        assert self.loaded
        return self.loaded

    @property
    def fold_repeats(self) -> float:
        return fold_repeats(self.schema, representative(self.source))

    def scannable(self) -> Scannable:
        return scannable(self.input.spare, self.schema, self.source, self.forecasting, self.input.options)

    def facts(self) -> InputFacts:
        """For an input in batches, they are known only once its cases have been measured."""
        time = self.schema.time
        return replace(
            self.seen,
            unit=self.seen.unit or named_unit(self.schema),
            clock=Clock(time.column, time.form is not None, time.spelt) if time else None,
            unread_time=self.schema.unread_time,
            dropped=dict(self.dropped),
            unpredicted=self.unpredicted,
            in_batches=isinstance(self.source, Streamed),
            personal_traits=self.schema.personal_traits,
            has_ids=bool(self.schema.id),
            has_unique_key=self.schema.forecast is not None,
        )


def with_reviewed(dataset: Dataset, model: str) -> Dataset:
    """Of stacked models, with this one under review."""
    first = replace(dataset, name=dataset.model or "", rivals=())
    chosen = next((rival for rival in dataset.rivals if rival.name == model), None)
    if chosen is None:
        return dataset
    rivals = [other for other in (first, *dataset.rivals) if other is not chosen]
    loaded = chosen.loaded or dataset.input
    return replace(chosen, name=loaded.table.name, loaded=loaded, model=model, rivals=rivals)


def counting_unanswered(dataset: Dataset) -> Dataset:
    """With the cases that got no answer too, and a mistake in place of each missing answer. Not for its rivals."""
    dataset = replace(dataset, other_splits=[counting_unanswered(other) for other in dataset.other_splits])
    if isinstance(dataset.source, Streamed):
        source = dataset.source.counting_unanswered()
        return replace(dataset, source=source, dropped=source.dropped)
    if dataset.complete is None:
        return dataset
    kept = {name: getattr(dataset, name) for name in ("name", "loaded", "model", "rivals", "other_splits")}
    return replace(dataset.complete, **kept)
