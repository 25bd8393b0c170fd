"""Everything that is settled about a table. With it, any batch of rows becomes cases without a further guess."""

from collections.abc import Mapping
from dataclasses import field
from typing import TYPE_CHECKING

from reportgen.core.data.arrays import Array
from reportgen.core.data.frozen import frozen
from reportgen.core.data.inputs import SamplingUnit, Segmentation, SplitKind
from reportgen.core.data.timeline import Bounds
from reportgen.read.table import Note
from reportgen.schema.answers.abstentions import Abstentions
from reportgen.schema.classes.decoded import Decoded
from reportgen.schema.classes.labels import Labels

if TYPE_CHECKING:
    from reportgen.schema.engine.shape import Shape


@frozen
class Scores:
    columns: tuple[str, ...]
    kind: str
    classes: tuple[str, ...] = ()
    """The class of each column or position. A lone score has one if it is known to rise with that class."""
    reason: str | None = None
    """How the classes were told."""
    scale: float = 1.0
    by_difference: bool = False
    """Whether these are two raw scores, of which only the difference counts."""

    @property
    def per_class(self) -> bool:
        return len(self.classes) > 1


@frozen
class Model:
    pred: str | None = None
    scores: Scores | None = None
    bounds: Bounds | None = None
    bound_columns: tuple[str, ...] = ()
    """Those that `bounds` index."""
    stacked: str | None = None
    """Whose columns these are, where a stack's models have been put side by side."""

    @property
    def columns(self) -> tuple[str, ...]:
        scores = self.scores.columns if self.scores else ()
        return (self.pred, *scores) if self.pred else scores

    @property
    def name(self) -> str:
        return self.columns[0]


@frozen
class Weights:
    column: str
    are_counts: bool
    scale: float = 1.0


@frozen
class Cut:
    """How a column is cut into groups. The last two are always the pooled ones and the blanks. Either may be empty."""

    segmentation: Segmentation
    index: Mapping[str, int] = field(default_factory=dict)
    """For categories, the group of each spelling."""
    starts: Array | None = None
    """For numbers and dates, where each group after the first begins."""
    date_format: str | None = None

    @property
    def column(self) -> str:
        return self.segmentation.column


@frozen
class Crossing:
    """The groups that two cuts make together."""

    segmentation: Segmentation
    first: int
    second: int
    """Their places among the cuts."""
    table: Array
    """The group of each pair of their groups."""


@frozen
class Stack:
    """Several models' rows, one below the other."""

    columns: tuple[str, ...]
    models: tuple[str, ...]
    """The one under review comes first."""
    is_tuning: bool = False
    """Whether they are the candidates of a tuning run, and the columns their settings."""


@frozen
class Split:
    column: str
    names: Mapping[str, str]
    """The split that each cell marks."""
    kinds: Mapping[str, SplitKind]
    """Of each split."""
    judged: str | None
    """The split whose rows are the cases. None if all rows are."""
    is_further: bool = False
    """Whether `judged` is only measured to be set beside the split that is."""


@frozen
class Folding:
    columns: tuple[str, ...]
    hashes: Array
    """Of each fold's cells, in rising order."""
    repeats: float
    """In how many folds a case stands on average."""
    are_measured: bool
    """Whether they are few and large enough to have results of their own."""
    is_assumed: bool = False
    """Whether nothing shows the repeats, so that they are only those that such folds usually have."""


@frozen
class Time:
    column: str
    form: str | None
    """How its dates are written. None for numbers."""
    spelt: Mapping[float, str] = field(default_factory=dict)
    """Each moment as the input has it, if either the day or the month could come first."""
    finer: Mapping[str, str] = field(default_factory=dict)
    """The columns that hold its month, day or hour, by their units."""

    @property
    def columns(self) -> list[str]:
        return [self.column, *self.finer.values()]


@frozen
class ForecastColumns:
    series: tuple[str, ...]
    cutoff: Time | None
    horizon: str | None
    horizon_seconds: float | None = None
    """The unit of the horizon, if it is a length of time and no number of steps."""

    def key(self, when: Time) -> list[str]:
        """Those that tell one model's rows apart."""
        origin = self.cutoff.column if self.cutoff else self.horizon
        return [*self.series, *when.columns, *([origin] if origin else [])]


@frozen
class Schema:
    # The truth and the models, as a shape settles them.
    shape: "Shape"
    truth: str
    """Empty where the task has none."""
    models: tuple[Model, ...]
    """The model under review, its rivals, and last the baseline column if there is one."""
    labels: Labels | None = None
    """Where there is a positive class, it comes last."""
    decoded: tuple[Decoded, ...] = ()
    """The truth or predictions that are no column of the table, but are worked out from some."""
    named: Mapping[str, str] = field(default_factory=dict)
    """For each further number that the task needs of a case, its column. They become `Cases.named`."""
    measures: tuple[str, ...] = ()
    """The columns that say what each answer used: time, money or tokens."""
    unscanned: frozenset[str] = frozenset()
    """Spare columns that hold prompts, answers or verdicts. They describe no kind of case, and are not printed."""
    abstentions: Abstentions | None = None
    has_baseline: bool = False
    stack: Stack | None = None

    # What a row is, and which rows go together.
    id: tuple[str, ...] = ()
    weights: Weights | None = None
    split: Split | None = None
    folding: Folding | None = None
    cluster: str | None = None
    subjects: tuple[str, ...] = ()
    """Columns that name a patient, user or the like, who may have several rows."""
    sampling_unit: SamplingUnit | None = None
    """The columns that were found to mark rows that go together, if no cluster was named."""

    # When it happened, and what was forecast.
    time: Time | None = None
    unread_time: str | None = None
    """A column of dates that was left alone, since their order depends on whether the day or the month comes first."""
    forecast: ForecastColumns | None = None
    quantile_column: str | None = None
    """The column of levels by which the input's rows were joined into cases."""

    # Groups to compare.
    cuts: tuple[Cut, ...] = ()
    crossings: tuple[Crossing, ...] = ()
    suggested_by: tuple[str, ...] = ()
    passed_over: tuple[str, ...] = ()
    """Columns that look like a model's, and so make no groups unasked."""
    personal_traits: tuple[str, ...] = ()
    """Columns such as sex or age that were not named as protected."""

    # What the report shows and says of the table.
    shown: tuple[str, ...] = ()
    """Columns to show beside single mistakes."""
    unprinted: frozenset[str] = frozenset()
    """The private columns among those that name cases or series."""
    reasons: Mapping[str, str] = field(default_factory=dict)
    """For each role that is filled, and for "positive", the code of the rule that settled it."""
    notes: tuple[Note, ...] = ()

    @property
    def task(self) -> str:
        return self.shape.task

    @property
    def known_labels(self) -> Labels:
        """For a shape that has classes."""
        assert self.labels
        return self.labels

    @property
    def classes(self) -> tuple[str, ...]:
        return self.labels.classes if self.labels else ()

    @property
    def segmentations(self) -> tuple[Segmentation, ...]:
        parts: list[Cut | Crossing] = [*self.cuts, *self.crossings]
        return tuple(part.segmentation for part in parts)

    @property
    def positive(self) -> str | None:
        return self.classes[1] if self.shape.has_positive else None

    @property
    def forecast_key(self) -> list[str]:
        return self.forecast.key(self.time) if self.forecast and self.time else []

    @property
    def printed_key(self) -> list[str]:
        """The columns by which an output may name a case."""
        texts = self.unscanned - set(self.shown)
        return [name for name in self.id or self.forecast_key if name not in (*self.unprinted, *texts)]

    @property
    def results(self) -> list[str]:
        """The columns of the truth, and of all that the models say."""
        outputs = [name for model in self.models for name in (*model.columns, *model.bound_columns)]
        return [source for name in (self.truth, *self.named.values(), *outputs) for source in self.sources(name)]

    @property
    def columns(self) -> list[str]:
        """Those that it takes to make cases."""
        weight = self.weights.column if self.weights else None
        used = [
            *self.results,
            *self.id,
            *self.shown,
            *self.measures,
            weight,
            self.cluster,
            *(cut.column for cut in self.cuts),
        ]
        used += self.shape.further_columns(self)
        used += [*(self.time.columns if self.time else ()), *([self.split.column] if self.split else ())]
        used += [*self.forecast_key, self.forecast.horizon if self.forecast else None]
        used += [name for each in (self.folding, self.sampling_unit) if each for name in each.columns]
        return list(dict.fromkeys(source for name in used if name for source in self.sources(name)))

    @property
    def accounted_for(self) -> set[str]:
        """Its columns, and the medians that Nixtla writes beside a model's forecast."""
        return {*self.columns, *self.unscanned, *(f"{model.name}-median" for model in self.models)}

    @property
    def joint(self) -> dict[str, tuple[str, ...]]:
        """For each truth or prediction that is worked out from columns of the table, those columns."""
        return {**{each.name: each.columns for each in self.decoded}, **self.shape.joint}

    def sources(self, name: str) -> tuple[str, ...]:
        return self.joint.get(name, (name,)) if name else ()
