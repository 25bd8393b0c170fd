"""A refusal suggests a command only if that command gives a sound report."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn import datasets
from sklearn.metrics import roc_auc_score

from tests.helpers import draw, values
from tests.schema.test_layouts import HUB
from tests.schema.test_real_files import AMOUNTS, ANIMALS, FLAGGED, NOISE, RIGHT, SCORE, THREE, TRUTH, by_class

ROW = np.arange(120)
QUESTIONS = [f"What is {row} and one?" for row in ROW]
SUBJECT = np.array(["algebra", "poetry"])[TRUTH]
INPUTS = {f"input_{name}": np.roll(NOISE, place) for place, name in enumerate("abcd")}
TAGS = draw("multilabel", 120, classes=3)


def flags_among_inputs():
    return {"smoker": TRUTH, "male": (NOISE > 0).astype(int), **INPUTS, "prediction": FLAGGED}


def measured(load, truth):
    return lambda: load(as_frame=True).frame.rename(columns={"target": truth})


NOTHING_TO_EVALUATE = {
    "a judge's scores by category": lambda: {"id": ROW, "category": SUBJECT, "score": SCORE},
    "marks by category": lambda: {"id": ROW, "category": SUBJECT, "score": FLAGGED},
    "passes and scores": lambda: {"id": ROW, "passed": TRUTH == 1, "score": SCORE},
    "a threshold on a measure": lambda: {"question": QUESTIONS, "good": FLAGGED, "similarity": SCORE},
    "predictions among inputs": flags_among_inputs,
    "a flag among few inputs": lambda: {"target": TRUTH, "age": NOISE, "smoker": FLAGGED},
    "a share that only ranks": lambda: {"sick": TRUTH, "share": SCORE / 10},
    "quantiles with no truth": lambda: HUB.drop(columns="oracle_value"),
    "classes in an unknown direction": lambda: {"label": ANIMALS[THREE["truth"]], "topic": ANIMALS[THREE["pred"]]},
    "a score of no direction": lambda: {"truth": SUBJECT, "score": NOISE},
    "codes that are not near": lambda: {"actual": ROW % 12 * 50, "pred": (ROW + 5) % 12 * 50},
    "scores in another order": lambda: {"truth": THREE["truth"], **by_class("prob_{}", THREE["score"][:, ::-1])},
    **{
        f"{load.__name__} with {truth}": measured(load, truth)
        for load in (datasets.load_iris, datasets.load_wine, datasets.load_breast_cancer, datasets.load_diabetes)
        for truth in ("target", "kind")
    },
}


def suggestion(cli, table):
    pd.DataFrame(table).to_csv("in.csv", index=False)
    return shlex.split(cli("in.csv", status=1).stderr.partition("For example:")[2])[1:]


@pytest.mark.parametrize("name", NOTHING_TO_EVALUATE)
def test_no_command_is_suggested_where_none_is_known_to_be_sound(name, cli):
    assert not suggestion(cli, NOTHING_TO_EVALUATE[name]())


@pytest.mark.parametrize("name", ["a judge's scores by category", "quantiles with no truth"])
def test_the_refusal_says_that_the_truth_is_lacking(name, cli):
    pd.DataFrame(NOTHING_TO_EVALUATE[name]()).to_csv("in.csv", index=False)
    assert "no column is plainly the truth" in cli("in.csv", status=1).stderr


AUC, MAE = roc_auc_score(TRUTH, SCORE), np.mean(abs(AMOUNTS["truth"] - AMOUNTS["pred"]))
# The scores stand in the order dog, cat, cow.
TAGGED = {
    "truth": [str(ANIMALS[marks == 1].tolist()) for marks in TAGS["truth"]],
    "scores": [str(row) for row in TAGS["score"][:, [2, 0, 1]].tolist()],
}


@pytest.mark.parametrize(
    ("table", "key", "expected"),
    [
        ({"actual": AMOUNTS["truth"], **INPUTS, "mine": AMOUNTS["pred"]}, "mae", MAE),
        ({"rent": AMOUNTS["truth"], **INPUTS, "prediction": AMOUNTS["pred"]}, "mae", MAE),
        ({"male": NOISE > 0, **INPUTS, "sick": TRUTH, "prediction": FLAGGED}, "accuracy", np.mean(TRUTH == FLAGGED)),
        ({"actual": AMOUNTS["truth"], "train_pred": AMOUNTS["truth"] + 1, "test_pred": AMOUNTS["pred"]}, "mae", MAE),
        ({"sick": TRUTH, "age": NOISE, "score": SCORE}, "roc_auc", AUC),
        ({"risk": SCORE, "sick": TRUTH}, "roc_auc", AUC),
        ({"truth": SUBJECT, "score": SCORE}, "roc_auc", AUC),
        ({"truth": THREE["truth"], **by_class("prob_{}", THREE["score"])}, "accuracy", RIGHT),
        (
            {"model": ["falcon"] * 90 + ["heron"] * 30, "truth": TRUTH, "pred": FLAGGED},
            "accuracy",
            np.mean((TRUTH == FLAGGED)[:90]),
        ),
        ({"actual": [1, 1, 0, 0], "pred": [1, 0, 1, 0], "count": [30, 10, 5, 55]}, "accuracy", 0.85),
        ({"actual": [0, 0, 0, 1], "pred": [0] * 4, "score": [0.9, 0.8, 0.7, 0.6]}, "roc_auc", 1),
        ({"time": [2, 9, 4, 7], "status": [1, 1, 1, 0], "prob": [0.9, 0.1, 0.2, 0.4]}, "c_index", 4 / 5),
        ({"user_id": ROW // 4, "item_id": ROW % 4, "label": ROW % 4 == 1, "score": 1 / (ROW % 4 + 1)}, "mrr", 1 / 2),
        (TAGGED, "hamming_loss", np.mean(TAGS["truth"] != TAGS["pred"])),
    ],
)
def test_a_suggested_command_gives_the_right_result(table, key, expected, cli):
    report = json.loads(cli([*suggestion(cli, table), "--json"]).stdout)
    assert values(report)[key] == pytest.approx(expected)
