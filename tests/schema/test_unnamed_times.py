"""Times that only their values show."""

import numpy as np
import pandas as pd
import pytest

from tests.helpers import document, values

DAYS = pd.date_range("2025-01-01", periods=40)


def series(name, times, stores=1):
    """Each store's sales rise by 2 a step, and the model misses by 3."""
    step, store = np.repeat(np.arange(len(times)), stores), np.tile(np.arange(stores), len(times))
    sales = 100.5 * store + 2 * step + 0.5
    return pd.DataFrame({name: np.asarray(times)[step], "store": store, "actual": sales, "predicted": sales + 3})


def shuffled(table):
    return table.sample(frac=1, random_state=0).reset_index(drop=True)


@pytest.mark.parametrize("order", [pd.DataFrame.copy, shuffled, lambda table: table[::-1].reset_index(drop=True)])
@pytest.mark.parametrize(
    ("name", "times", "stores"),
    [
        ("pickup_dt_local", DAYS.strftime("%Y-%m-%d"), 1),
        ("periodo", pd.date_range("2020-01-01", periods=40, freq="MS").strftime("%Y-%m-%d"), 3),
        ("Handelstag", pd.bdate_range("2025-01-01", periods=40).strftime("%d.%m.%Y"), 1),
        ("day", np.arange(28), 1),
        ("day", np.arange(28), 300),
    ],
)
def test_evenly_spaced_times_make_a_forecast_in_any_order(name, times, stores, order):
    report = document(order(series(name, times, stores)), season=1)
    assert (report["choices"]["time"], values(report)["relative_mae"]) == (name, pytest.approx(3 / 2))


def test_uneven_dates_are_the_time_only_if_the_rows_follow_them():
    table = series("sold", DAYS[0] + pd.to_timedelta(np.arange(40) ** 2, "D"))
    assert [document(each)["choices"].get("time") for each in (table, shuffled(table))] == ["sold", None]


@pytest.mark.parametrize(
    "table",
    [
        series("date_of_birth", DAYS),
        series("day", np.random.default_rng(0).integers(1, 366, 200)),
        series("month", np.arange(12), 10),
    ],
    ids=["births", "days of the year", "months"],
)
def test_an_input_is_no_time(table):
    assert "time" not in document(table)["choices"]


@pytest.mark.parametrize(("name", "beside"), [("date", "origin"), ("periodo", "origem"), ("target_date", "h")])
def test_an_origin_or_a_horizon_says_what_was_known(name, beside):
    table = series(name, DAYS)
    table.insert(0, beside, 4 if beside == "h" else DAYS - pd.Timedelta(days=4))
    assert values(document(table, season=1))["relative_mae"] == pytest.approx(3 / 8)
