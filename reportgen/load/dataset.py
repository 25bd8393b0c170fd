"""Loading from start to end: a source and options in, validated cases and every choice made out."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from reportgen.core.arrays import Array
from reportgen.core.cases import InMemory
from reportgen.core.evaluation import Finding, Severity
from reportgen.errors import InputError, quoted
from reportgen.load import ids, names, roles, scan, stacked
from reportgen.load.columns import Rows
from reportgen.load.formats import open_table
from reportgen.load.furniture import without_furniture
from reportgen.load.join import Joined
from reportgen.load.models import Model
from reportgen.load.reading import Reading, interpret
from reportgen.load.repeats import refuse_table_of_counts, repeats, training_rows
from reportgen.load.second_thoughts import refuse_unlikely_truth
from reportgen.load.shortlist import shortlist
from reportgen.load.streamed import Streamed
from reportgen.load.survey import gather
from reportgen.load.table import Note, Progress, Table, Wanted
from reportgen.options import Options

MANY_DROPPED = 0.05
_WITHOUT = {"truth": "no truth", "zero_weight": "a weight of zero", "rival": "no value for a rival or the baseline"}


@dataclass(frozen=True)
class Dataset:
    name: str
    reading: Reading
    source: InMemory | Streamed
    dropped: Counter[str]
    positions: Array | None = None
    """Where each case stood among the rows, unless all rows are cases."""
    files: Sequence[Path | bytes] = ()
    place: str = "row"
    notes: Sequence[Note] = ()
    oddities: Sequence[Finding] = ()
    unpredicted: int = 0
    model_column: str | None = None
    model: str | None = None
    rivals: Sequence["Dataset"] = ()
    """The other models stacked in the same file."""
    suggested_by: Sequence[str] = ()
    table: Table | None = None

    @property
    def unchecked(self) -> tuple[str, ...]:
        """The findings that could not be looked for."""
        if isinstance(self.source, Streamed):
            return "duplicate-ids", "repeated-subjects", "training-rows"
        return () if self.reading.id else ("duplicate-ids",)

    def findings(self, rows: int) -> list[Finding]:
        found = []
        if count := self.dropped.total():
            unintended = count - self.dropped["zero_weight"]
            facts = {"n": count, "of": rows + count, "reasons": dict(self.dropped)}
            found.append(
                Finding("rows-dropped", "problem" if unintended > MANY_DROPPED * (rows + count) else "note", facts)
            )
        if self.unpredicted:
            total = rows + count + self.unpredicted
            severity: Severity = "problem" if self.unpredicted > MANY_DROPPED * total else "warning"
            found.append(Finding("missing-predictions", severity, {"n": self.unpredicted, "of": total}))
        return [*found, *self.oddities]


def _converted(name: str, rows: Rows, reading: Reading) -> Dataset:
    cases, dropped, kept = reading.convert(rows)
    if not len(cases):
        reasons = ", ".join(
            f"{count:,} with {_WITHOUT.get(reason, f'no {reason}')}" for reason, count in dropped.items()
        )
        remedy = "Check `truth`, `pred` and `score`."
        if dropped["score"] and (scores := reading.meaning.models[0].scores) and scores.per_class:
            remedy = "Save a score for every class in each row, or only the predicted class and its score."
        raise InputError(f"{rows.file} has no rows that can be evaluated: {reasons}.", remedy)
    oddities = [*repeats(rows, reading, cases, kept), *training_rows(rows, kept)]
    return Dataset(name, reading, InMemory(cases), dropped, kept, oddities=oddities)


def _rivals_apart(rows: Rows, reading: Reading, options: Options) -> Dataset:
    """A gap in a rival's column must not take a case from the model under review."""
    ours, *others = reading.meaning.models
    rule = [others.pop()] if options.baseline else []

    def alone(*models: Model) -> Dataset:
        return _converted(models[0].name, rows, replace(reading, meaning=replace(reading.meaning, models=models)))

    return replace(alone(ours, *rule), model=ours.name if others else None, rivals=[alone(model) for model in others])


def _in_memory(rows: Rows, header: Sequence[str], options: Options) -> Dataset:
    rows, notes = without_furniture(rows)
    reading = interpret(rows, header, options)
    used = set(replace(reading, id=(), cuts=()).columns)
    unused = [name for name in rows if name not in used]
    refuse_table_of_counts(rows, reading, unused)
    column = stacked.model_column(rows, reading.truth, unused, options)
    if column is None:
        if options.model and len(reading.meaning.models) == 1:
            raise InputError(
                f"{rows.file} holds one model, so {quoted(options.model)} cannot be chosen.",
                "Leave out `model`, or add `model_column`.",
            )
        found = _converted(rows.file, rows, reading)
        return replace(_rivals_apart(rows, reading, options) if found.dropped["rival"] else found, notes=notes)
    parts = stacked.split(rows, column, options.model)
    first, cuts = next(iter(parts.values())), tuple(cut for cut in reading.cuts if cut.segmentation.column != column)
    reading = replace(
        reading, id=options.id or ids.infer(first, [name for name in unused if name != column]), cuts=cuts
    )
    ours, *rivals = (_converted(name, part, reading) for name, part in parts.items())
    return replace(ours, notes=notes, model_column=column, model=ours.name, rivals=rivals)


def _streamed(table: Table, survey: Rows, wanted: Wanted, options: Options, progress: Progress) -> Dataset:
    for name in filter(names.is_model, roles.free_columns(options, survey)):
        if name not in options.by and len(survey[name].spellings.texts) > 1:
            problem = (
                f"{table.name} is too large to check whether {quoted(name)} marks stacked models, which must not be "
                "pooled."
            )
            raise InputError(problem, "If it does, keep one model's rows. If it does not, name it with `by`.", by=name)
    reading = interpret(survey, table.names, options)
    sample = _converted(table.name, survey, reading).source
    assert isinstance(sample, InMemory)
    needed = Wanted(reading.columns, set(reading.columns) & set(wanted.numeric))
    source = Streamed(table, needed, reading, sample.cases, progress)
    return Dataset(table.name, reading, source, source.dropped, notes=[Note("streamed")])


def load(source: Any, options: Options, progress: Progress) -> Dataset:
    table = open_table(source, options)
    if options.truth_file:
        table = Joined(table, open_table(options.truth_file, replace(options, sheet=None)), options)
        options = table.options
    options = roles.with_exact_names(options, table.names, table.name)

    wanted = shortlist(table.head, options)
    rows, whole = gather(table, wanted, progress, whole=bool(options.model_column))
    again = shortlist(table.head, options, rows) if rows.count > table.head.count else wanted
    if more := {*again.names, *stacked.worth_reading(table.head, rows, options)} - set(wanted.names):
        wanted = Wanted(
            [name for name in table.names if name in more or name in rows], {*wanted.numeric, *again.numeric}
        )
        rows, whole = gather(table, wanted, progress, whole=bool(options.model_column))

    found = _in_memory(rows, table.names, options) if whole else _streamed(table, rows, wanted, options, progress)
    if not options.truth:
        refuse_unlikely_truth(table.head, found.reading)
    labels = found.reading.meaning.labels
    return replace(
        found,
        name=table.name,
        table=table,
        files=table.files,
        place=next(iter(table.head.values())).origin.unit,
        notes=[*table.notes, *found.notes, *(labels.notes if labels else ())],
        unpredicted=table.unpredicted if isinstance(table, Joined) else 0,
        suggested_by=[]
        if options.by
        else scan.suggestions(table.head, [*found.reading.columns, found.model_column or ""]),
    )
