"""Spark DataFrames, against the same rows in memory."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import reportgen
from reportgen.read.formats import spark as reader
from tests.cases.layouts import LAYOUTS, answer
from tests.cases.roads import assert_same_answer, is_streamed, random_input, running_on
from tests.helpers import TASKS, document, draw, values

# All on one worker, which starts Spark once.
pytestmark = [pytest.mark.filterwarnings("ignore::FutureWarning"), pytest.mark.xdist_group("spark")]
IN_ORDER = {"truths_in_order": "no order by which to pair", "sentences_named_once": "its sentence and its place"}


def in_spark(spark, frame, partitions=2):
    frame.to_parquet(path := Path("frame.parquet").absolute(), index=False, row_group_size=-(-len(frame) // partitions))
    return spark.read.parquet(str(path)).repartition(partitions)


@pytest.mark.parametrize(
    ("any_spark", "seed", "task"),
    [("connect" if seed % 2 else "classic", seed, task) for seed, task in enumerate(TASKS)],
    indirect=["any_spark"],
)
@pytest.mark.slow
def test_spark_gives_the_answer_in_memory(any_spark, task, seed, small_memory):
    frame, options = random_input(task, seed)
    with small_memory():
        found = document(in_spark(any_spark, frame), **options)
    assert is_streamed(found)
    assert_same_answer(found, document(frame, **options))


@pytest.mark.slow
def test_the_number_of_jobs_does_not_grow_with_the_partitions(spark, small_memory, monkeypatch):
    """With two rounds of adding up, and partitions that are empty."""
    monkeypatch.setattr(reader, "FAN_IN", 4)
    frame = pd.DataFrame(draw("regression", 3000))
    parts = in_spark(spark, frame, 11).localCheckpoint()
    parts = parts.union(spark.createDataFrame(spark.sparkContext.parallelize([], 2), parts.schema))
    spark.sparkContext.setJobGroup("counted", "")
    with small_memory():
        report = reportgen.evaluate(parts)
    assert 0 < len(spark.sparkContext.statusTracker().getJobIdsForGroup("counted")) <= 12
    report.save("mistakes.csv")
    errors = np.sort((frame["pred"] - frame["truth"]).abs())[::-1]
    assert pd.read_csv("mistakes.csv")["error"].abs().to_numpy() == pytest.approx(errors)


@pytest.mark.slow
@pytest.mark.parametrize("persistence", [0, 0.9])
def test_errors_that_run_on_within_the_partitions_widen_the_ranges(spark, persistence, small_memory):
    frame, width = running_on(persistence)
    with small_memory():
        found = document(spark.createDataFrame(frame))
    assert is_streamed(found)
    assert found["metrics"]["bias"]["high"] - found["metrics"]["bias"]["low"] == pytest.approx(width, rel=0.3)


@pytest.mark.slow
@pytest.mark.parametrize("rows", [200, 1500])
def test_stacked_targets_are_judged_apart(spark, rows, small_memory):
    own = pd.DataFrame(draw("regression", rows))
    frame = pd.concat([own.assign(variable="heat"), (own[::-1] * 40).assign(variable="cooling")])
    with small_memory():
        found = document(in_spark(spark, frame))
    mae = (own["pred"] - own["truth"]).abs().mean()
    assert {each["name"]: values(each)["mae"] for each in found["targets"]} == pytest.approx(
        {"heat": mae, "cooling": 40 * mae}
    )


def test_a_small_frame_gets_every_check(spark):
    frame = pd.DataFrame(draw("binary", 600)).assign(id=np.arange(600) // 2)
    found = document(in_spark(spark, frame))
    assert (is_streamed(found), found["checks"]) == (False, document(frame)["checks"])


def test_sparse_vectors(spark):
    from pyspark.ml.linalg import Vectors

    rows = [
        (0, Vectors.dense(0.7, 0.2, 0.1)),
        (2, Vectors.sparse(3, [2], [1.0])),
        (1, Vectors.sparse(3, [1, 2], [0.6, 0.4])),
    ]
    found = values(document(spark.createDataFrame(rows, ["label", "probability"])))
    assert (found["accuracy"], found["log_loss"]) == pytest.approx((1, -np.log(0.7 * 0.6) / 3))


def test_faults_become_this_programs_errors(any_spark, small_memory):
    parts = in_spark(any_spark, pd.DataFrame(draw("regression", 3000)))
    with small_memory(), pytest.raises(reportgen.InputError, match="negative weight"):
        document(parts.selectExpr("*", "-truth as w"), weight="w")
    with pytest.raises(reportgen.InputError, match=r"Spark could not read.*no such luck"):
        document(parts.selectExpr("truth", "cast(raise_error('no such luck') as double) as pred"))


@pytest.mark.parametrize(
    ("any_spark", "name"),
    [*(("connect", name) for name in LAYOUTS if name not in IN_ORDER), ("classic", "truths_by_id")],
    indirect=["any_spark"],
)
@pytest.mark.slow
def test_spark_brings_rows_together_as_memory_does(any_spark, name, small_memory):
    frame, options = LAYOUTS[name]()
    with small_memory():
        found = document(in_spark(any_spark, frame), **options)
    assert answer(found) == answer(document(frame, **options))


@pytest.mark.parametrize("name", IN_ORDER)
@pytest.mark.slow
def test_what_rests_on_the_order_of_the_rows_is_refused(spark, name):
    frame, options = LAYOUTS[name]()
    with pytest.raises(reportgen.InputError, match=IN_ORDER[name]):
        document(in_spark(spark, frame), **options)
