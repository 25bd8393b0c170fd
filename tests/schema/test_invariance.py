"""What the classes are called, which other columns there are and the order of the rows change no result."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, f1_score, log_loss, mean_absolute_error

from tests.helpers import TASKS, as_table, document, draw, values

ROWS = 90
# Many of these mean something in a column's name, in a totals row or in another cell.
PLAIN_WORDS = """total average sum all mean count true actual predicted label score error id model class prob y x other
high low upper top best rank train test date None NA old baseline lstm yes tidak positive real"""
WORDS = [*PLAIN_WORDS.split(), "Total Recall", "not sure", "a, b", "café", "猫", "1st", "10%", "C++", "x.y", "<5"]
OTHER_COLUMNS = {
    "age": lambda random: random.integers(18, 90, ROWS),
    "income": lambda random: random.lognormal(10, 1, ROWS).round(2),
    "smoker": lambda random: random.integers(2, size=ROWS),
    "credit_score": lambda random: random.integers(300, 850, ROWS),
    "credit": lambda random: random.choice(["Poor", "Average", "Good"], ROWS),
    "floor": lambda random: random.integers(1, 4, ROWS),
    "target_market": lambda random: random.choice(["EU", "US"], ROWS),
    "method": lambda random: random.choice(["card", "cash", "loan"], ROWS),
    "count": lambda random: random.integers(1, 9, ROWS),
    "lr": lambda random: random.random(ROWS),
    "error": lambda random: random.normal(size=ROWS),
    "prediction_date": lambda random: ["2026-03-01"] * ROWS,
    "prediction_target": lambda random: ["Default"] * ROWS,
    "pred_upper": lambda random: random.normal(50, 5, ROWS),
    "id": lambda random: random.permutation(ROWS) + 100,
    "remark": lambda random: [f"case {n}, seen" for n in range(ROWS)],
    "empty": lambda random: [None] * ROWS,
}


def disguised(columns, random):
    """As a file, with other columns among these and the rows in another order."""
    added = {name: OTHER_COLUMNS[name](random) for name in random.choice(list(OTHER_COLUMNS), 5, replace=False)}
    frame = pd.DataFrame(columns | added)
    frame.iloc[random.permutation(ROWS), random.permutation(frame.shape[1])].to_csv("in.csv", index=False)
    return "in.csv"


@pytest.mark.parametrize("seed", range(30))
def test_classes_may_have_any_names(seed):
    random = np.random.default_rng(seed)
    data = draw("multiclass", ROWS, seed, classes=int(random.integers(3, 6)))
    words = random.choice(WORDS, data["score"].shape[1], replace=False)
    form = random.choice(["prob_{}", "{}_score", ".pred_{}", "p({})"])
    scores = {form.format(word): column for word, column in zip(words, data["score"].T, strict=True)}
    report = document(disguised({"y_true": words[data["truth"]], "y_pred": words[data["pred"]], **scores}, random))
    found = values(report)
    assert report["rows"] == ROWS
    assert found["accuracy"] == pytest.approx(accuracy_score(data["truth"], data["pred"]))
    assert found["f1_macro"] == pytest.approx(f1_score(data["truth"], data["pred"], average="macro"))
    assert found["log_loss"] == pytest.approx(log_loss(data["truth"], data["score"]))


@pytest.mark.parametrize("seed", range(10))
def test_two_classes_may_have_any_names(seed):
    random, data = np.random.default_rng(seed), draw("binary", ROWS, seed)
    words = random.choice(WORDS, 2, replace=False)
    renamed = data | {"truth": words[data["truth"]], "pred": words[data["pred"]]}
    report = document(disguised(renamed, random), positive=words[1])
    assert (report["rows"], values(report)) == (ROWS, pytest.approx(values(document(**data))))


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("seed", range(5))
def test_other_columns_and_the_order_of_rows_change_nothing(task, seed):
    random, data = np.random.default_rng(seed), draw(task, ROWS, seed)
    names = {"truth": random.choice(["actual", "label", "y_test"]), "pred": random.choice(["predicted", "y_hat"])}
    table = as_table(data)
    report = document(disguised({name: table[role].to_numpy() for role, name in names.items()}, random))
    plain = document(truth=data["truth"], pred=data["pred"])
    assert (report["rows"], values(report)) == (ROWS, pytest.approx(values(plain)))
    key, oracle = ("mae", mean_absolute_error) if task == "regression" else ("accuracy", accuracy_score)
    key = "exact_match" if task == "multilabel" else key
    assert values(report)[key] == pytest.approx(oracle(data["truth"], data["pred"]))
