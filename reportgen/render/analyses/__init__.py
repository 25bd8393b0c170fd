"""What a report says of each analysis: its sections, its findings' words and its JSON. `registry` lists them."""

from collections.abc import Callable, Mapping
from dataclasses import field
from typing import Any, Generic, TypeVar

from reportgen.content.data import Json, present, with_range
from reportgen.content.message import Argument
from reportgen.content.presenter import AnyPresenter, Wordings
from reportgen.core.data.frozen import frozen
from reportgen.core.evaluation import Estimates, Key, View
from reportgen.render import phrases

T = TypeVar("T")
Plain = Callable[[Argument], str]


@frozen
class Presentation(Generic[T]):
    """Its functions are given the result under the key, and are not called if that is None or empty."""

    key: Key[T | None] | Key[T]
    data: Callable[[AnyPresenter, T, Plain], Json]
    """Gives its keys of the JSON."""
    sections: Mapping[str, Callable[[AnyPresenter, T], Any]] = field(default_factory=dict)
    """By anchor, which also names the template. Each gives its view, or None."""
    findings: Wordings = field(default_factory=dict)
    sections_on: View = "judged"
    data_on: View = "shown"


def members(record: Any, *names: str) -> Json:
    return {name: getattr(record, name) for name in names}


def metrics_data(estimates: Estimates, plain: Plain) -> Json:
    return {
        key: with_range(m)
        | present(
            baseline=m.baseline,
            baseline_rule=m.baseline_rule,
            undefined=m.undefined and plain(phrases.undefined(m.undefined)),
            optimistic=m.optimistic or None,
        )
        for key, m in estimates.items()
    }
