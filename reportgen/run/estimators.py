"""The predictions of a model with scikit-learn's methods, as arguments for an evaluation."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np

from reportgen.core.data.arrays import Array
from reportgen.errors import UsageError
from reportgen.read.formats.frames import frame_columns, is_frame
from reportgen.schema.clues.names import is_model
from reportgen.schema.engine.given import ONE_COLUMN, SEVERAL_COLUMNS

FROM_THE_MODEL = ("source", "truth", "pred", "score", "classes")


def _taken(values: Any, rows: Array) -> Any:
    from sklearn.utils import _safe_indexing

    if isinstance(values, Mapping):
        return {name: _taken(each, rows) for name, each in values.items()}
    taken = _safe_indexing(values, rows)
    return taken.reset_index(drop=True) if hasattr(taken, "reset_index") else taken


def _as_inputs(frame: Any, keywords: Mapping[str, Any]) -> Any:
    """An input called "model", such as a car's, must not pass for the names of stacked models."""
    given = [each for value in keywords.values() for each in (value if isinstance(value, list | tuple) else [value])]
    columns = {str(name): values for name, values in frame_columns(frame)}
    doubtful = set(filter(is_model, columns)) - {each for each in given if isinstance(each, str)}
    renamed = {f"input {name}" if name in doubtful else name: values for name, values in columns.items()}
    return renamed if doubtful else frame


def _features(inputs: Any, keywords: Mapping[str, Any]) -> Any:
    """Those of a table. Texts, images and sparse matrices give none."""
    if is_frame(inputs):
        return _as_inputs(inputs, keywords)
    is_table = isinstance(inputs, np.ndarray) and inputs.ndim == 2
    return {f"x{place}": column for place, column in enumerate(inputs.T)} if is_table else None


def _scores(model: Any, inputs: Any, classes: Array) -> Array | None:
    """With a column for each class, or one for two. A class that the model never saw gets the least score."""
    method = next((name for name in ("predict_proba", "decision_function") if hasattr(model, name)), None)
    if method is None:
        return None
    scores = np.asarray(getattr(model, method)(inputs), float)
    if len(model.classes_) == len(classes):
        return scores
    if method != "predict_proba":
        raise UsageError("A fold's training rows lack a class, so its scores cannot be pooled.", "Stratify `cv`.")
    every = np.zeros((len(scores), len(classes)))
    every[:, np.searchsorted(classes, model.classes_)] = scores
    return every


def _outputs(fitted: Sequence[tuple[Any, Any]], truth: Array) -> dict[str, Any]:
    """Of each model on its inputs, one after another."""
    first, pred = fitted[0][0], np.concatenate([np.asarray(model.predict(inputs)) for model, inputs in fitted])
    if truth.ndim > 1:
        both = {"truth": truth, "pred": pred.reshape(truth.shape)}
        return {role: {f"{role} y{n}": each for n, each in enumerate(values.T)} for role, values in both.items()}
    if not hasattr(first, "classes_"):
        return {"truth": truth, "pred": pred.ravel(), "task": "regression"}
    classes = (
        np.asarray(first.classes_) if len(fitted) == 1 else np.unique(np.concatenate([m.classes_ for m, _ in fitted]))
    )
    scores = [each for model, inputs in fitted if (each := _scores(model, inputs, classes)) is not None]
    return {"truth": truth, "pred": pred, "classes": classes, "score": np.concatenate(scores) if scores else None}


def _arrays(keywords: Mapping[str, Any], columns: Collection[str]) -> dict[str, Any]:
    """The keywords that have a value for each row, and do not just name columns."""

    def names_columns(value: Any) -> bool:
        return isinstance(value, str) or (
            isinstance(value, list | tuple) and all(str(each) in columns for each in value)
        )

    given = (name for name in (*ONE_COLUMN, *SEVERAL_COLUMNS) if keywords.get(name) is not None)
    return {name: keywords[name] for name in given if not names_columns(keywords[name])}


def _held_out(model: Any, inputs: Any, truth: Array, cv: Any, keywords: Mapping[str, Any]) -> dict[str, Any]:
    try:
        from sklearn.base import clone, is_classifier
        from sklearn.model_selection import GroupKFold, check_cv
    except ImportError:
        raise UsageError("Cross-validation needs scikit-learn.", "Install it, or leave out `cv`.") from None
    features, cluster = _features(inputs, keywords), keywords.get("cluster")
    columns = {} if features is None else {str(name): values for name, values in frame_columns(features)}
    arrays = _arrays(keywords, columns)
    groups = columns.get(cluster) if isinstance(cluster, str) else cluster
    splitter = check_cv(cv, truth, classifier=is_classifier(model))
    if groups is not None and isinstance(cv, int):
        splitter = GroupKFold(cv)
    splits = list(splitter.split(inputs, truth, None if groups is None else np.asarray(groups)))
    fitted = [(clone(model).fit(_taken(inputs, train), truth[train]), _taken(inputs, test)) for train, test in splits]
    rows = np.concatenate([test for _, test in splits])
    return {
        "source": None if features is None else _taken(features, rows),
        "fold": np.repeat(np.arange(1, len(splits) + 1), [len(test) for _, test in splits]),
        "id": {"row of X": rows},
        **_outputs(fitted, truth[rows]),
        **keywords,
        **{name: _taken(values, rows) for name, values in arrays.items()},
    }


def arguments(model: Any, inputs: Any, truth: Any, cv: Any, keywords: Mapping[str, Any]) -> dict[str, Any]:
    for name in FROM_THE_MODEL:
        if name in keywords:
            raise UsageError("The model, X and y give the predictions.", f"Leave out `{name}`.")
    truth = np.asarray(truth)
    truth = truth[:, 0] if truth.shape[1:] == (1,) else truth
    if cv is not None:
        return _held_out(model, inputs, truth, cv, keywords)
    return {"source": _features(inputs, keywords), **_outputs([(model, inputs)], truth), **keywords}
