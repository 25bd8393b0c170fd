"""Earlier runs: their predictions, or their reports."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from reportgen.core.evaluation import Run
from reportgen.errors import InputError, quoted
from reportgen.load import stored
from reportgen.load.dataset import Dataset, load
from reportgen.load.labels import canonical
from reportgen.load.table import Progress
from reportgen.options import Options

MOST_RUNS = 30


def _same_class(ours: str | None, theirs: str | None) -> bool:
    return canonical(ours or "").casefold() == canonical(theirs or "").casefold()


def _positive(dataset: Dataset) -> str | None:
    meaning = dataset.reading.meaning
    return meaning.labels.classes[1] if meaning.labels and meaning.task == "binary" else None


def _predictions(path: Path, ours: Dataset, options: Options, progress: Progress) -> Dataset:
    reading, model = ours.reading, ours.reading.meaning.models[0]
    same_columns = {
        "truth": options.truth if options.truth_file else reading.truth,
        "pred": (model.pred,) if options.pred and model.pred else options.pred[:1],
        "score": model.scores.columns if options.score and model.scores else (),
        "id": reading.id if options.id else (),
        "weight": options.weight,
        "cluster": options.cluster,
        "model_column": ours.model_column,
    }
    blank = Options()
    unnamed = {option: getattr(blank, option) for option in (*same_columns, "by", "baseline", "model")}
    options = replace(options, **unnamed, task=reading.meaning.task, positive=_positive(ours))
    try:
        theirs = load(path, options, progress, same_columns)
    except InputError as error:
        # The options name this run's columns, so no command could put the other file right.
        about_columns = error.example.keys() & {"truth", "pred", "score"} or "truth_file" in error.remedy
        remedy = f"Give it the same columns as {ours.name.replace('`', '')}, or give `against` its report."
        raise (InputError(error.problem, remedy) if about_columns else error) from None
    return next((other for other in theirs.rivals if other.name == ours.model), theirs)


def _report(path: Path, run: Run, ours: Dataset) -> Run:
    if run.task != ours.reading.meaning.task:
        problem = (
            f"{path.name} reports on a {quoted(run.task)} task, and this one is {quoted(ours.reading.meaning.task)}."
        )
        raise InputError(problem, "Check `against` and `task`.")
    if not _same_class(_positive(ours), run.positive):
        problem = f"The positive class is {quoted(run.positive)} in {path.name}, and {quoted(_positive(ours))} here."
        raise InputError(problem, "Check `against`, or set `positive` to match.", positive=run.positive)
    return run


def load_all(paths: Sequence[Path], ours: Dataset, options: Options, progress: Progress) -> list[Dataset | Run]:
    found: list[Dataset | Run] = []
    called = [ours.name, *(path.name for path in paths)]
    for path in paths:
        name = path.name if called.count(path.name) == 1 else f"{path.resolve().parent.name}/{path.name}"
        if run := stored.read_run(path):
            found.append(replace(_report(path, run, ours), name=name))
        elif path.suffix.lower() in (".html", ".htm", ".pdf", ".md", ".xml"):
            remedy = "Give `against` predictions, or a report's .html or .json. A PDF report has its JSON attached."
            raise InputError(f"{path.name} holds no report data that can be read.", remedy)
        else:
            found.append(replace(_predictions(path, ours, options, progress), name=name))
    return found


def history(place: Path, now: Run) -> list[Run]:
    """The latest comparable runs. One that was saved in several formats counts once."""

    def identity(run: Run) -> tuple[object, ...]:
        return run.created, run.name, run.fingerprint, tuple(estimate.value for estimate in run.metrics.values())

    runs = {}
    for path in sorted(place.rglob("*")) if place.is_dir() else [place]:
        with suppress(InputError):
            if (run := stored.read_run(path)) and run.task == now.task and _same_class(now.positive, run.positive):
                runs[identity(run)] = run
    runs.pop(identity(now), None)
    return sorted(runs.values(), key=lambda run: run.created)[-MOST_RUNS:]
