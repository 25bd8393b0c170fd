"""A column has one role, and a column of models is never pooled by mistake."""

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.helpers import document, values

ROWS = 120
NAMES = "subject user_id id index fold iteration split is_test model date ds horizon cutoff store series age"
ROLES = ("truth", "pred", "weight", "id", "cluster", "fold", "split", "time", "series", "cutoff", "horizon", "by")


@pytest.mark.parametrize("name", NAMES.split())
@pytest.mark.parametrize("role", ["truth", "pred", "weight", "time"])
def test_a_column_that_has_a_role_gets_no_other_whatever_its_name(name, role):
    random = np.random.default_rng(0)
    table = pd.DataFrame({each: random.integers(1, 30, ROWS) for each in ("truth", "pred", "weight")})
    table["time"] = np.arange(ROWS) // 2
    told = {each: each for each in table} | {"task": "regression", "by": () if role == "time" else "*"}
    report = document(table.rename(columns={role: name}), **told | {role: name})
    held = [each for each in (*ROLES, "model_column") if name in np.ravel(report["choices"].get(each, []))]
    assert held == [role]
    assert report["metrics"] == document(table, **told)["metrics"]


def two_models(first, second, rows=(90, 30), mingled=False, wrong=(10, 2), **columns):
    """The first is wrong in every tenth row, and the second in every other."""
    truth = np.random.default_rng(0).integers(2, size=max(rows))
    parts = [
        pd.DataFrame(
            {"model": name, "y_true": truth[-count:], "y_pred": truth[-count:] ^ (np.arange(count) % step == 0)}
        )
        for name, count, step in zip((first, second), rows, wrong, strict=True)
    ]
    table = pd.concat(parts, ignore_index=True).assign(**columns)
    return table.sample(frac=1, random_state=0) if mingled else table


@pytest.mark.parametrize("first", ["baseline", "DummyClassifier", "Naive", "snaive", "old"])
def test_a_stack_does_not_review_its_baseline(first):
    table = two_models(first, "mine", (60, 60))
    assert values(document(table))["accuracy"] == 0.5
    assert values(document(table, model=first))["accuracy"] == 0.9


def test_naive_bayes_is_no_baseline():
    assert document(two_models("naive_bayes", "mine", (60, 60)))["choices"]["model"] == "naive_bayes"


@pytest.mark.parametrize("names", [("v1", "v2"), ("falcon", "heron"), (7, 8)])
@pytest.mark.parametrize("mingled", [False, True])
def test_models_on_different_rows_are_a_question_with_three_answers(names, mingled):
    table = two_models(*names, (100, 20), mingled)
    with pytest.raises(reportgen.ReportgenError, match="may name stacked models"):
        document(table)
    assert values(document(table, by="model"))["accuracy"] == pytest.approx(100 / 120)
    assert document(table, model_column="model")["rows"] in (100, 20)
    assert values(document(table, model=str(names[1])))["accuracy"] == 0.5


@pytest.mark.parametrize(
    "table",
    [
        two_models("Golf", "Polo", (100, 20), make="VW"),
        two_models("card", "cash", (100, 20), mingled=True).rename(columns={"model": "method"}),
        two_models("", "", (100, 20), model=np.arange(ROWS) % 55),
        two_models("rf_0", "rf_1", (100, 20), fold=np.arange(ROWS) // 100),
        two_models("rf", "", (100, 20)),
    ],
    ids=["beside a make", "payments", "many and mingled", "one a fold", "one and blanks"],
)
def test_a_column_that_holds_no_rival_models_costs_no_question(table):
    assert document(table)["rows"] == ROWS


@pytest.mark.parametrize(
    "table",
    [
        two_models("falcon", "heron", (100, 20), mingled=True, wrong=(10, 10)),
        two_models("", "", (100, 20), model=np.resize(list("abcdefgh"), ROWS)),
        two_models("card", "cash", (100, 20)).rename(columns={"model": "method"}),
    ],
    ids=["equally good", "eight", "methods one below the other"],
)
def test_nothing_in_their_results_excuses_pooling_models(table):
    with pytest.raises(reportgen.ReportgenError, match="may name stacked models"):
        document(table)
