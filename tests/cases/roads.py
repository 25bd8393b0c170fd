"""Random inputs of every task, and what it means for two reports of one input to give the same answer."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from tests.helpers import as_table, draw, priced, values

ROWS = 3000
# These come from histograms when the rows are not held.
APPROXIMATE = {"roc_auc", "average_precision", "median_ae", "calibration_slope", "calibration_intercept"}
# A sample of a real input has tens of thousands of rows. Here it has a thousand, and may miss a slight finding.
SOUGHT_IN_A_SAMPLE = {"hard-cases", "repairable"}
GATES = {"binary": "recall", "multiclass": "accuracy", "ordinal": "within_one", "multilabel": "f1_micro"}


def random_input(task, seed):
    """A table and its options. Each feature is there in about half of them."""
    random = np.random.default_rng([seed, len(task)])
    frame = as_table(draw(task, ROWS, seed))
    scores = list(frame.columns[2:])
    # Two large groups, fifteen that are just large enough to judge, and some that are not.
    sizes = [*[35] * 15, *[4] * 5]
    shops = np.concatenate([np.repeat(np.arange(20), sizes), 20 + np.arange(ROWS - sum(sizes)) % 2])
    frame["shop"] = [f"shop {number}" for number in random.permutation(shops)]
    gate = "mae[shop=*]<=5.5" if task == "regression" else f"{GATES[task]}[shop=*]>=0.45"
    options = {"task": task, "pred": ["pred"], "score": scores, "by": "shop", "gate": gate} | priced(task)

    def has():
        return random.random() < 0.5

    if has():
        frame["w"], options["weight"] = random.lognormal(0, 0.5, ROWS), "w"
        frame.loc[random.choice(ROWS, 2), "w"] = None
    if has():
        frame["ward"], options["cluster"] = random.integers(ROWS // 4, size=ROWS), "ward"
    if has():
        frame["rival"] = frame["pred"].where(
            random.random(ROWS) < 0.6, frame["pred"].sample(frac=1, random_state=seed).to_numpy()
        )
        options["pred"].append("rival")
        frame["rival"] = frame["rival"].mask(frame.index.isin(random.choice(ROWS, 3 * has())))
    if has():
        frame["pred"] = frame["pred"].mask(frame.index.isin(random.choice(ROWS, 40)))
    return frame, options


def _counts(report):
    return {
        "rows": [
            report.get(key) for key in ("task", "rows", "rows_dropped", "cases", "clusters", "classes", "positive")
        ],
        "groups": [(each["value"], each["rows"], each["undersized"]) for each in report.get("segments", ())],
        "classes": [(each["class"], each["rows"]) for each in report.get("per_class", ())],
        "others": [(each["rows"], each["paired"], each["verdict"]) for each in report.get("comparisons", ())],
        "gates": [(each["passed"], each.get("where"), each.get("left_out")) for each in report.get("gates", ())],
        "signal": report["verdict"]["signal"],
    }


def assert_same_answer(found, whole):
    assert _counts(found) == _counts(whole)
    for key, expected in whole["metrics"].items():
        if expected["value"] is None:
            assert values(found)[key] is None
            continue
        tolerance = 0.02 if key in APPROXIMATE else 1e-9
        assert values(found)[key] == pytest.approx(expected["value"], rel=tolerance, abs=tolerance / 10), key
        if expected["low"] is not None:
            # Rows fall into other buckets, as they would with another seed.
            width = expected["high"] - expected["low"]
            assert found["metrics"][key]["low"] == pytest.approx(expected["low"], abs=width / 5), key
    for key, bound in found.get("error_bounds", {}).items():
        assert abs(values(found)[key] - values(whole)[key]) <= bound + 1e-12
    for ours, expected in zip(found.get("comparisons", ()), whole.get("comparisons", ()), strict=True):
        assert ours["fixed"] == pytest.approx(expected["fixed"])
    for check, expected in zip(found["checks"], whole["checks"], strict=True):
        is_too_large = check["status"] == "not-checked" and "too large" in check["reason"]
        assert check == expected or is_too_large or check["code"] in SOUGHT_IN_A_SAMPLE, check


def is_streamed(report):
    return "streamed" in [note["code"] for note in report.get("notes", ())]


def running_on(persistence, rows=6000):
    """With the width of the bias's range. The mean of an AR(1) process has the error 1 / ((1 - persistence) √n)."""
    random = np.random.default_rng(0)
    truth, errors = random.normal(50, 9, rows), lfilter([1], [1, -persistence], random.normal(size=rows))
    return pd.DataFrame({"actual": truth, "predicted": truth + errors}), 2 * 1.96 / (1 - persistence) / rows**0.5
