"""Signs that a row is not one new, independent case."""

from collections.abc import Sequence

import numpy as np

from reportgen.core.arrays import Array
from reportgen.core.cases import Cases
from reportgen.core.evaluation import Finding
from reportgen.errors import InputError, quoted
from reportgen.load import conventions as known
from reportgen.load import ids, names
from reportgen.load.columns import Rows
from reportgen.load.labels import canonical
from reportgen.load.reading import Reading, names_subjects


def repeats(rows: Rows, reading: Reading, cases: Cases, kept: Array | None) -> list[Finding]:
    found = []
    subjects = [] if reading.cluster or reading.counts else [name for name in rows if names.is_subject(name)]
    for name in subjects:
        hashes = ids.hashes([rows[name]])
        again = ids.repeated(hashes if kept is None else hashes[kept])
        if len(again) and (names_subjects(rows[name]) or len(cases) < 30):
            found.append(Finding("repeated-subjects", "warning", {"column": name, "subjects": len(cases) - len(again)}))
            break
    explained = [finding.facts["column"] for finding in found] == list(reading.id)
    if cases.id_hashes is not None and cases.identify and not explained and len(again := ids.repeated(cases.id_hashes)):
        example = cases.identify(int(np.argmax(cases.id_hashes == again.min())))[0]
        found.append(Finding("duplicate-ids", "warning", {"n": len(again), "columns": reading.id, "example": example}))
    return found


def training_rows(rows: Rows, kept: Array | None) -> list[Finding]:
    for name in (name for name in rows if names.is_one_of(name, known.SPLITS)):
        codes, texts, _ = rows[name].spellings
        by_flag = names.has_word(name, known.TRAINING)
        marks = [canonical(text) == "1" if by_flag else names.is_one_of(text, known.TRAINING) for text in texts]
        if (trained := np.array(marks)[codes if kept is None else codes[kept]]).any():
            return [Finding("training-rows", "problem", {"column": name, "n": int(trained.sum()), "of": len(trained)})]
    return []


def refuse_table_of_counts(rows: Rows, reading: Reading, unused: Sequence[str]) -> None:
    labels, pred = reading.meaning.labels, reading.meaning.models[0].pred
    if not (labels and pred) or reading.weight or rows.count > len(labels.classes) ** 2:
        return
    whole_matrix = len(unused) == 1 and rows.count == len(labels.classes) ** 2 and not reading.id
    for name in (name for name in unused if rows[name].shape == "whole" and not ids.counts_rows(rows[name])):
        called_so = names.is_one_of(name, known.FREQUENCIES)
        if (called_so or whole_matrix) and not len(ids.repeated(ids.hashes([rows[reading.truth], rows[pred]]))):
            problem = (
                f"{rows.file} has one row for each pair of classes, and {quoted(name)} seems to count their cases."
            )
            raise InputError(problem, "Say so with `weight` and `weight_kind`.", weight=name, weight_kind="count")
