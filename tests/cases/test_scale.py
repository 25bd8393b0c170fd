"""Inputs that are read in batches, against the same ones read whole."""

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.cases.sources import open_source
from reportgen.core.stats import tally
from reportgen.options import Options
from reportgen.read import gathering
from reportgen.run import plan, registry
from reportgen.schema.engine.shape import Shapes
from reportgen.schema.engine.shortlist import shortlist
from tests.cases.roads import ROWS, assert_same_answer, is_streamed, random_input, running_on
from tests.helpers import TASKS, document, draw, values, write


def saved(frame, name="in.parquet"):
    frame.to_parquet(name, row_group_size=500) if name.endswith(".parquet") else frame.to_csv(name, index=False)
    return name


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("seed", range(6))
@pytest.mark.slow
def test_batches_give_the_answer_of_the_whole(task, seed, small_memory):
    frame, options = random_input(task, seed)
    with small_memory():
        found = document(saved(frame, "in.csv" if seed % 2 else "in.parquet"), **options)
    assert is_streamed(found)
    assert_same_answer(found, document(frame, **options))


def test_a_class_in_one_late_row_is_not_lost(small_memory):
    with small_memory():
        assert document(saved(pd.DataFrame({"truth": ["a", "b", "c"] * 2000 + ["z"], "pred": "a"})))["classes"] == list(
            "abcz"
        )


@pytest.mark.parametrize("rarer", ["cat", "dog"])
def test_the_rarer_class_is_that_of_all_the_rows(rarer, small_memory):
    truth = np.random.default_rng(0).permutation(["cat", "dog"] * 2000 + ["dog" if rarer == "cat" else "cat"])
    with small_memory():
        assert document(saved(pd.DataFrame({"truth": truth, "pred": truth[::-1]})))["positive"] == rarer


def stacked(column, task, with_ids):
    frame = pd.DataFrame(draw(task, ROWS))[["truth", "pred"]]
    frame = frame.assign(id=np.arange(ROWS)) if with_ids else frame
    return pd.concat(
        [frame.assign(**{column: "new"}), frame.assign(pred=frame["pred"][::-1].to_numpy(), **{column: "old"})]
    )


@pytest.mark.parametrize("column", ["model", "variant"])
@pytest.mark.parametrize("task", ["binary", "regression"])
@pytest.mark.parametrize("with_ids", [False, True])
def test_stacked_models_are_never_pooled(column, task, with_ids, small_memory):
    name = saved(stacked(column, task, with_ids), "in.csv")
    whole = document(name)
    assert whole["rows"] == ROWS
    for room in (True, False):
        with small_memory(room):
            found = document(name)
        assert is_streamed(found) is not room
        assert_same_answer(found, whole)


@pytest.fixture
def two_runs():
    ours = pd.DataFrame(draw("binary", ROWS)).assign(id=np.arange(ROWS))
    noise = np.random.default_rng(1).normal(0, 0.12, ROWS)
    return ours, ours.assign(score=(ours["score"] + noise).clip(0, 1)).sample(frac=1, random_state=0)


@pytest.mark.parametrize("room", [False, True])
def test_another_file_of_the_same_cases_stays_paired(two_runs, room, small_memory):
    ours, theirs = saved(two_runs[0]), saved(two_runs[1], "old.parquet")
    (expected,) = document(ours, against=theirs)["comparisons"]
    with small_memory(room):
        (found,) = document(ours, against=theirs)["comparisons"]
    assert (found["paired"], found["verdict"], "fixed" in found) == (True, "better", room)
    assert found["metrics"]["roc_auc"]["low"] == pytest.approx(expected["metrics"]["roc_auc"]["low"], abs=0.003)


def test_runs_on_partly_the_same_cases_that_outgrow_memory_are_refused_with_advice(two_runs, small_memory):
    ours, theirs = saved(two_runs[0]), saved(two_runs[1][100:], "old.parquet")
    with small_memory(), pytest.raises(reportgen.InputError, match="DuckDB"):
        document(ours, against=theirs)
    with small_memory():
        others = saved(two_runs[1][100:].assign(id=lambda frame: frame["id"] + ROWS), "other.parquet")
        assert not document(ours, against=others)["comparisons"][0]["paired"]


def test_repeated_ids_are_found_if_they_fit_and_else_are_not_checked(two_runs, small_memory):
    name = saved(pd.concat([two_runs[0], two_runs[0][::2]]))
    for room, status in ((True, "found"), (False, "not-checked")):
        with small_memory(room):
            assert {check["code"]: check["status"] for check in document(name)["checks"]}["duplicate-ids"] == status


def test_unused_columns_are_not_read():
    unused = np.random.default_rng(0).random((50, 200)).round(1)
    frame = pd.concat([pd.DataFrame(draw("binary", 50)), pd.DataFrame(unused).add_prefix("x")], axis=1)
    head = open_source(write(frame.to_csv(index=False)), Options()).head
    assert shortlist(head, Options(), Shapes(registry.shapes(), None)).names == ["truth", "pred", "score"]


def test_splits_and_folds_in_batches_give_the_result_of_the_whole(small_memory):
    """The first batches hold no judged row."""
    frame = pd.DataFrame(draw("regression", ROWS)).assign(split=np.repeat(["train", "test"], ROWS // 2))
    frame["fold"] = np.arange(ROWS) % 5
    frame.to_parquet("in.parquet")
    with small_memory():
        batched, whole = document("in.parquet"), document(frame)
    assert "streamed" in [note["code"] for note in batched["notes"]]
    assert [values(split)["mae"] for split in batched["splits"]] == pytest.approx(
        list((frame["pred"] - frame["truth"]).abs().groupby(frame["split"], sort=False).mean())
    )
    assert batched["folds"]["metrics"]["mae"]["sd"] == pytest.approx(whole["folds"]["metrics"]["mae"]["sd"])


def test_one_long_series_is_held_whole_or_else_refused(small_memory, monkeypatch):
    day = np.arange(ROWS)
    name = saved(pd.DataFrame(draw("regression", ROWS)).assign(ds=day + 1, cutoff=day // 5 * 5))
    expected = values(document(name))["relative_mae"]
    with small_memory():
        assert values(document(name))["relative_mae"] == pytest.approx(expected)
        monkeypatch.setattr(gathering, "_memory", lambda: 10_000)
        with pytest.raises(reportgen.InputError, match="would have to be held whole"):
            document(name)


def many_classes(rows=1500, classes=40):
    random = np.random.default_rng(0)
    truth, other = random.integers(classes, size=(2, rows)).astype(str)
    said = [np.where(random.random(rows) < share, truth, other) for share in (0.8, 0.7)]
    named = {name: np.char.add("c", each) for name, each in zip(("truth", "new", "old"), (truth, *said), strict=True)}
    return pd.DataFrame(named | {"region": random.choice(list("abc"), rows), "fold": np.arange(rows) % 3})


def test_packing_the_sums_of_groups_changes_no_figure(monkeypatch):
    options = {"pred": ["new", "old"], "by": "region", "truth": "truth"}
    packed = document(many_classes(), **options)
    monkeypatch.setattr(tally, "MANY_CLASSES", 41)
    assert document(many_classes(), **options) | {"created": None} == packed | {"created": None}


@pytest.mark.parametrize(("limit", "most"), [("MOST_SLICES", 14), ("MOST_CLASS_SLICES", 14 * 40)])
def test_models_times_groups_and_folds_times_classes_have_a_limit(limit, most, monkeypatch):
    """Two models, each on all the cases, in three regions and in three folds."""
    options = {"pred": ["new", "old"], "by": "region", "truth": "truth"}
    monkeypatch.setattr(plan, limit, most)
    assert document(many_classes(), **options)["comparisons"]
    monkeypatch.setattr(plan, limit, most - 1)
    with pytest.raises(reportgen.InputError, match=r"has 14 results to work out.* is 13\."):
        document(many_classes(), **options)


@pytest.mark.parametrize("persistence", [0, 0.9])
@pytest.mark.parametrize("name", ["in.csv", "in.parquet"])
@pytest.mark.parametrize("layout", ["plain", "after training", "shuffled with its index", "joined", "stacked"])
def test_errors_that_run_on_along_the_rows_widen_the_ranges_in_batches_too(persistence, name, layout, small_memory):
    frame, width = running_on(persistence)
    options = {}
    if layout == "after training":
        frame = pd.concat([running_on(0)[0].assign(split="train"), frame.assign(split="test")])
    elif layout == "shuffled with its index":
        frame = frame.reset_index().sample(frac=1, random_state=0)
    elif layout == "joined":
        frame = frame.assign(id=np.random.default_rng(1).permutation(len(frame)))
        options = {"truth_file": saved(frame[["id", "actual"]].sort_values("id"), "truth.csv")}
        frame = frame[["id", "predicted"]]
    elif layout == "stacked":
        frame = pd.concat([frame.assign(model="a"), frame.assign(model="b", predicted=50.5)])
        options = {"model": "a"}
    with small_memory():
        report = document(saved(frame, name), **options)
    bias = report["metrics"]["bias"]
    assert is_streamed(report)
    assert bias["high"] - bias["low"] == pytest.approx(width, rel=0.3)


def test_parts_in_different_units_are_refused_in_batches_too(small_memory):
    for number, unit in enumerate(["kg", "kg", "lb"]):
        cells = "".join(f"{row}.5 {unit},{row + 1}.5 {unit}\n" for row in range(1000))
        write(f"actual,predicted\n{cells}", f"parts/part-{number}.csv")
    with small_memory(), pytest.raises(reportgen.ReportgenError, match="different units"):
        document("parts")
