"""The part of a stored report that is about the same target as this run."""

from typing import Any

from reportgen.core.data.frozen import frozen
from reportgen.options import Options
from reportgen.read.names import key
from reportgen.schema.engine.schema import Schema

# What a target's part lacks, as it is the same for all.
SHARED = ("format", "created", "title", "confidence")


@frozen
class Subject:
    target: str | None
    """Its name, if it is one of several."""
    column: str
    """Of its truth, or of its results."""
    is_named_by_column: bool
    """Whether results in a column of another name are another thing, as two scores are."""

    @classmethod
    def of(cls, schema: Schema, options: Options) -> "Subject":
        choices = schema.shape.choices(schema)
        column = "" if options.target_column else choices.get("outcome") or schema.truth
        return cls(options.target, column, schema.shape.is_named_by_column)

    def _is(self, stored: dict[str, Any]) -> bool:
        choices = stored.get("choices", {})
        if self.target and "target" in choices:
            return key(choices["target"]) == key(self.target)
        theirs = "" if "target_column" in choices else choices.get("outcome") or choices.get("truth", "")
        return bool(self.column) and key(theirs) == key(self.column)

    def part_of(self, document: dict[str, Any]) -> dict[str, Any] | None:
        """None if the report is about something else."""
        if "targets" in document:
            shared = {name: document[name] for name in SHARED if name in document}
            return next((shared | part for part in document["targets"] if self._is(part)), None)
        must_match = (self.target or self.is_named_by_column) and "choices" in document
        return document if not must_match or self._is(document) else None
