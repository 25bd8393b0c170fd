"""A message is an id in templates/words/ and typed arguments. Nothing here is text until a language words it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import field, replace
from typing import TypeAlias

from reportgen.content.quantities import Quantity
from reportgen.core.data.frozen import frozen
from reportgen.core.metrics.metric import Estimate


@frozen
class Name:
    """Of a column, a group, a file or a model."""

    text: str


@frozen
class Label:
    """A class."""

    text: str


@frozen
class Text:
    """The user's own text, or a sign that no language changes."""

    text: str
    longest: int | None = None


@frozen
class Excerpt:
    """The start of the user's free text, on one line."""

    text: str
    longest: int


@frozen
class Between:
    low: "Argument"
    high: "Argument"


@frozen
class Listing:
    """As in "a, b and 3 others"."""

    items: Sequence["Argument"]
    most: int = 4


@frozen
class Joined:
    """Those that are None are left out."""

    items: Sequence["Argument"]
    separator: str = " "


@frozen
class Capitalised:
    text: "Argument"


@frozen
class MidSentence:
    """Without its capital, unless it starts with an abbreviation."""

    text: "Argument"


@frozen
class Message:
    id: str
    arguments: Mapping[str, "Argument"] = field(default_factory=dict)
    optional: bool = False
    fallback: "Argument" = None
    estimate: Estimate | None = None
    """Of the metric that it is about. A user's wording has it as `m`."""

    def or_else(self, fallback: "Argument") -> "Message":
        """For an id that the words need not have."""
        return replace(self, optional=True, fallback=fallback)


Argument: TypeAlias = (
    Quantity | Name | Label | Text | Excerpt | Between | Listing | Joined | Capitalised | MidSentence | Message | None
)

NO_VALUE = Text("–")


def message(id: str, /, **arguments: Argument) -> Message:
    return Message(id, arguments)


def messages(prefix: str, /, **shared: Argument) -> Callable[..., Message]:
    """Gives a `message` for the ids under a prefix. Each gets the shared arguments, beside its own."""
    return lambda part, **own: Message(f"{prefix}.{part}", shared | own)


def sentences(*items: Argument) -> Joined:
    return Joined(items)


def names(texts: Sequence[str], most: int = 4) -> Listing:
    return Listing([Name(text) for text in texts], most)
