"""Signs that a row is not one independent case."""

from collections.abc import Sequence

import numpy as np

from reportgen.core.arrays import Array
from reportgen.core.cases import Cases
from reportgen.core.evaluation import Finding
from reportgen.errors import InputError, quoted
from reportgen.load import conventions as known
from reportgen.load import ids, names
from reportgen.load.columns import Rows
from reportgen.load.reading import Reading


def repeats(rows: Rows, reading: Reading, cases: Cases, kept: Array | None) -> list[Finding]:
    found = []
    subjects = [] if reading.cluster or reading.counts else [name for name in rows if names.is_subject(name)]
    for name in subjects:
        hashes = ids.hashes([rows[name]])
        again = ids.repeated(hashes if kept is None else hashes[kept])
        # A column with a handful of values is a kind of customer, not a customer.
        if len(again) and (len(cases) - len(again) > 5 or names.is_id(name) or len(cases) < 30):
            found.append(Finding("repeated-subjects", "warning", {"column": name, "subjects": len(cases) - len(again)}))
            break
    explained = [finding.facts["column"] for finding in found] == list(reading.id)
    if cases.id_hashes is not None and cases.identify and not explained and len(again := ids.repeated(cases.id_hashes)):
        example = cases.identify(int(np.argmax(cases.id_hashes == again.min())))[0]
        found.append(Finding("duplicate-ids", "warning", {"n": len(again), "columns": reading.id, "example": example}))
    return found


def refuse_table_of_counts(rows: Rows, reading: Reading, unused: Sequence[str]) -> None:
    pred = reading.meaning.models[0].pred
    for name in (name for name in unused if names.is_one_of(name, known.FREQUENCIES) and rows[name].shape == "whole"):
        if (
            reading.meaning.labels
            and pred
            and not reading.weight
            and not len(ids.repeated(ids.hashes([rows[reading.truth], rows[pred]])))
        ):
            problem = (
                f"{rows.file} has one row for each pair of classes, and {quoted(name)} seems to count their cases."
            )
            raise InputError(problem, "Say so with `weight` and `weight_kind`.", weight=name, weight_kind="count")
