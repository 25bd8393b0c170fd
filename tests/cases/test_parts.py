"""Rows that are brought together on disk, against the same rows in memory."""

import gc
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.cases.sources import open_source
from reportgen.options import Options
from reportgen.read import scratch, shuffle
from reportgen.read.formats.text import TextTable
from reportgen.run import entry
from tests.cases.layouts import LAYOUTS, answer, tokens
from tests.cases.roads import ROWS, is_streamed
from tests.helpers import document, draw, values, write


def saved(frame, name="in.csv"):
    frame.to_csv(name, index=False)
    return name


@pytest.fixture
def parts_on_disk(monkeypatch):
    """Counts them."""
    counted, through_disk = [], shuffle._through_disk
    monkeypatch.setattr(
        shuffle, "_through_disk", lambda *given: (counted.append(1) or part for part in through_disk(*given))
    )
    return counted


@pytest.mark.parametrize("name", LAYOUTS)
def test_parts_give_the_answer_of_the_whole(name, small_memory, parts_on_disk):
    frame, options = LAYOUTS[name]()
    whole = document(saved(frame), **options)
    assert not parts_on_disk
    with small_memory():
        found = document("in.csv", **options)
    assert answer(found) == answer(whole)
    assert is_streamed(found) if name in ("subjects", "listed_tags") else len(parts_on_disk) > 1


@pytest.mark.parametrize("name", ["results_of_queries", "tokens_in_any_order", "stacked_models", "several_tries"])
def test_a_header_that_stands_again_is_no_case_in_parts(name, small_memory):
    frame, options = LAYOUTS[name]()
    expected = answer(document(saved(frame), **options))
    twice = write(frame[:2000].to_csv(index=False) + frame[2000:].to_csv(index=False))
    with small_memory():
        assert answer(document(twice, **options)) == expected


def test_a_row_of_totals_is_no_query_in_parts(small_memory):
    frame, options = LAYOUTS["results_of_queries"]()
    expected = answer(document(saved(frame), **options))
    with_total = write(frame.to_csv(index=False) + f"Total,,{frame['relevance'].sum()},{frame['score'].sum()},,\n")
    with small_memory():
        assert answer(document(with_total, **options)) == expected


def test_a_forecast_in_parts_names_the_same_series(small_memory):
    frame, options = LAYOUTS["backtest_with_a_past"]()
    whole = document(saved(frame), **options)
    with small_memory():
        found = document("in.csv", **options)
    assert whole["forecast"]["season"] == 7
    ours, expected = (
        pd.json_normalize(each["forecast"]).filter(regex=r"(?<!\.low)(?<!\.high)$") for each in (found, whole)
    )
    assert ours.to_json(double_precision=7) == expected.to_json(double_precision=7)
    assert [each for each in found["checks"] if each["code"] == "few-cutoffs"] == [
        each for each in whole["checks"] if each["code"] == "few-cutoffs"
    ]


def test_trec_and_conll_files_in_parts(small_memory, parts_on_disk):
    run = LAYOUTS["results_with_judgements"]()[0]
    write(
        "".join(f"{q} Q0 d{d} 1 {score} {system}\n" for q, d, score, system in run.itertuples(index=False)), "run.txt"
    )
    write(
        "".join(f"{q} 0 d{d} {grade}\n" for q, d, grade in pd.read_csv("qrels.csv").itertuples(index=False)),
        "qrels.txt",
    )
    lines = tokens().groupby("sentence_id").apply(lambda own: "\n".join("w " + own["gold"] + " " + own["pred"]))
    write("\n\n".join(lines), "tags.conll")
    for name, options in (("run.txt", {"truth_file": "qrels.txt"}), ("tags.conll", {})):
        whole, before = document(name, **options), len(parts_on_disk)
        with small_memory():
            assert answer(document(name, **options)) == answer(whole)
        assert len(parts_on_disk) > before + 1


def test_a_truth_with_no_prediction_counts_though_it_has_no_split(small_memory):
    frame = pd.DataFrame({"id": range(ROWS), "truth": ["a", "b", "c"] * (ROWS // 3)})
    said = frame.rename(columns={"truth": "pred"}).assign(split=np.where(frame["id"] % 2, "train", "test"))[:-1000]
    with small_memory():
        report = document(saved(said), truth_file=saved(frame, "truth.csv"))
    assert values(report)["answered"] == 1000 / 2000


def _with_first_row_again(frame):
    return pd.concat([frame, frame[:1]])


@pytest.mark.parametrize(
    ("name", "spoil", "problem"),
    [
        ("truths_by_id", _with_first_row_again, 'repeats an earlier id in 1 or more rows, such as "40"'),
        ("truths_by_id", lambda frame: frame.replace({"id": {77: -1}}), "no row in truth.csv: 1 or more"),
        ("truths_in_order", lambda frame: frame[1:], "differ in their number of rows"),
        ("stacked_models", lambda frame: frame[200:], "do not have the same cases and truths"),
        ("stacked_models", lambda frame: frame.assign(truth=np.roll(frame["truth"], 1)), "same cases and truths"),
        ("backtest_with_a_past", _with_first_row_again, "line 3082 repeats the .* of line 2"),
    ],
)
def test_what_cannot_be_paired_is_refused_in_parts_too(name, spoil, problem, small_memory):
    frame, options = LAYOUTS[name]()
    with small_memory(), pytest.raises(reportgen.InputError, match=problem):
        document(saved(spoil(frame)), **options)


def test_a_large_text_is_parsed_once_or_again_if_the_disk_is_full(small_memory, monkeypatch):
    readings, batches = [], TextTable.batches
    monkeypatch.setattr(TextTable, "batches", lambda *given: readings.append(1) or batches(*given))
    name = saved(pd.DataFrame(draw("regression", ROWS)))
    with small_memory():
        with_copy = document(name)
        assert len(readings) == 1
        monkeypatch.setattr(scratch, "LEFT_FREE", 1 << 62)
        assert document(name)["metrics"] == with_copy["metrics"]
        assert len(readings) > 3
        frame, options = LAYOUTS["truths_by_id"]()
        with pytest.raises(reportgen.InputError, match="no room to sort it"):
            document(saved(frame), **options)


def test_no_rows_are_left_on_disk(small_memory, monkeypatch, tmp_path_factory):
    monkeypatch.setattr(tempfile, "tempdir", str(folder := tmp_path_factory.mktemp("scratch")))
    frame, options = LAYOUTS["truths_by_id"]()
    with small_memory():
        report = reportgen.evaluate(saved(frame), **options)
    assert {each.stat().st_mode & 0o077 for each in folder.iterdir()} == {0}
    del report
    gc.collect()
    assert list(folder.iterdir()) == []


def test_sorting_and_reading_the_parts_show_their_progress(small_memory, parts_on_disk):
    frame, options = LAYOUTS["truths_by_id"]()
    told = []
    with small_memory():
        asked = Options(truth_file=Path(options["truth_file"]))
        entry.run(open_source(saved(frame), asked), asked, lambda share: told.append((len(parts_on_disk), share)))
    after_each_part = dict(reversed(told))
    shares = [after_each_part[count] for count in range(1, len(parts_on_disk) + 1)]
    assert shares == sorted(set(shares))
    assert shares[-1] == 1
    assert [share for count, share in told if count == len(parts_on_disk)].count(1) > 2
