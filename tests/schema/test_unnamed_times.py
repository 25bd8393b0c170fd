"""Times that only their values show."""

import numpy as np
import pandas as pd
import pytest
from scipy.signal import lfilter

from tests.helpers import document, findings, values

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
        ("week_start", DAYS[::7].strftime("%Y-%m-%d"), 8),
        ("day", np.arange(28), 1),
        ("day", np.arange(28), 300),
        ("year", np.arange(2000, 2020), 3),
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
        series("target_idx", np.arange(28), 3),
    ],
    ids=["births", "days of the year", "months", "outputs"],
)
def test_an_input_is_no_time(table):
    assert "time" not in document(table)["choices"]


@pytest.mark.parametrize(
    ("name", "beside"),
    [("date", "origin"), ("periodo", "origem"), ("target_week", "origin_week"), ("target_date", "h")],
)
def test_an_origin_or_a_horizon_says_what_was_known(name, beside):
    table = series(name, DAYS)
    table.insert(0, beside, 4 if beside == "h" else DAYS - pd.Timedelta(days=4))
    assert values(document(table, season=1))["relative_mae"] == pytest.approx(3 / 8)


def undated(lag, seed=0, noise=1.0):
    """A random walk with steps of 1, and predictions of it that lag by so many rows."""
    random = np.random.default_rng(seed)
    walk = 100 + random.normal(size=301).cumsum()
    return pd.DataFrame({"actual": walk[1:], "predicted": walk[1 - lag : 301 - lag] + random.normal(0, noise, 300)})


@pytest.mark.parametrize("order", [1, -1])
def test_undated_predictions_that_lag_behind_the_truth_get_no_all_clear(order):
    table = undated(1)[::order].reset_index(drop=True)
    report, times = (
        document(table),
        (table.predicted - table.actual)[1:].abs().mean() / table.actual.diff().abs().mean(),
    )
    assert report["verdict"]["signal"] != "good"
    assert f"{times:.2f} times" in findings(report)["no-better-than-naive"]["text"]


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("order", [pd.DataFrame.copy, shuffled, lambda table: table.sort_values("actual")])
def test_predictions_that_move_with_the_truth_are_no_forecast(order, seed):
    assert "no-better-than-naive" not in findings(document(order(undated(0, seed, 2)).reset_index(drop=True)))


def test_a_lagging_model_that_beats_the_last_value_gets_no_warning():
    truth = 100 + lfilter([1], [1, 0.6], np.random.default_rng(0).normal(size=301))
    assert "no-better-than-naive" not in findings(document(truth=truth[1:], pred=100 + 0.01 * (truth[:-1] - 100)))


@pytest.mark.parametrize("name", ["target", "target_idx"])
def test_beside_a_horizon_the_times_may_come_in_any_pattern(name):
    table = series(name, DAYS if name == "target" else np.arange(40))
    table = shuffled(pd.concat([table.assign(horizon=1), table[5:].assign(horizon=3)]))
    assert document(table)["choices"]["key"] == [name, "horizon"]


HOURS = pd.date_range("2025-01-30", periods=96, freq="h")
MONTHS = pd.date_range("2019-06-01", periods=96, freq="MS")


@pytest.mark.parametrize("order", [pd.DataFrame.copy, shuffled])
@pytest.mark.parametrize(
    ("times", "parts"),
    [
        (HOURS, {"date": HOURS.strftime("%Y-%m-%d"), "hour": HOURS.hour}),
        (HOURS, {"date": HOURS.normalize(), "hour_ending": HOURS.hour + 1}),
        (HOURS, {"Date": HOURS.strftime("%d/%m/%Y"), "Time": HOURS.strftime("%H:%M:%S")}),
        (HOURS, {"year": HOURS.year, "month": HOURS.month, "day": HOURS.day, "hour": HOURS.hour}),
        (MONTHS, {"Tahun": MONTHS.year, "Bulan": MONTHS.month}),
    ],
)
def test_a_time_in_several_columns_gives_what_one_column_does(times, parts, order):
    whole = series("timestamp", times).drop(columns="store")
    split = whole.drop(columns="timestamp").assign(**parts)
    split[:24].to_csv("past.csv", index=False)
    report = document(order(split[24:]), past="past.csv", season=1, time=next(iter(parts)))
    assert report["choices"]["key"] == list(parts)
    assert (values(report)["relative_mae"], values(report)["mase"]) == pytest.approx((3 / 2, 3 / 2))
    assert document(order(split))["choices"]["key"] == list(parts)


def test_an_hour_beside_a_full_time_is_not_added_to_it():
    assert document(series("timestamp", HOURS).assign(hour=HOURS.hour))["choices"]["key"] == ["timestamp"]


def test_the_year_and_month_of_a_random_sample_are_inputs():
    drawn = MONTHS[np.random.default_rng(0).integers(96, size=200)]
    assert "time" not in document(series("year", drawn.year).assign(month=drawn.month))["choices"]


def test_of_two_dates_with_unknown_names_the_later_is_the_time():
    table = series("kapan", DAYS).assign(h=4)
    table.insert(0, "terakhir", DAYS - pd.Timedelta(days=4))
    assert values(document(table, season=1))["relative_mae"] == pytest.approx(3 / 8)


def test_a_random_walk_is_a_naive_rival():
    table = series("date", DAYS)
    report = document(table.assign(**{"Random walk": table["actual"] - 2}))
    assert "Random walk" in findings(report)["no-better-than-naive"]["text"]


@pytest.mark.parametrize(
    ("name", "times"), [("year", np.arange(2002, 2010)), ("timestamp", 9300 + 300 * np.arange(14))]
)
def test_a_few_years_or_counted_seconds_make_a_forecast(name, times):
    assert values(document(series(name, times), season=1))["relative_mae"] == pytest.approx(3 / 2)


def test_the_start_of_a_week_is_the_time_though_some_series_lack_a_week():
    table = series("WeekStart", DAYS[::7].strftime("%Y-%m-%d"), 9)[2:].sort_values("store", kind="stable")
    assert values(document(table, season=1))["relative_mae"] == pytest.approx(3 / 2)


def test_a_naive_forecast_does_not_run_from_one_product_into_the_next():
    table = series("date", DAYS).drop(columns="store").assign(sku_id=np.repeat(["a", "b"], 20))
    table.loc[20:, ["actual", "predicted"]] += 1000
    assert values(document(table, season=1))["relative_mae"] == pytest.approx(3 / 2)
