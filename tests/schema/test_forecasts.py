"""What makes a table a forecast, and which columns are its intervals and quantiles."""

import numpy as np
import pandas as pd
import pytest

import reportgen
from tests.helpers import SAMPLES, document, draw, read, refusal, values, write

HEAD = "unique_id,ds,cutoff,y,yhat\n"


def amounts(rows=60, **shifts):
    table = pd.DataFrame(draw("regression", rows))
    return table.assign(**{name: table["pred"] + shift for name, shift in shifts.items()})


@pytest.mark.parametrize(
    ("low", "high", "key"),
    [
        ("lower_80", "upper_80", "coverage_80"),
        ("lower_bound", "upper_bound", "coverage"),
        ("pred_low", "pred_high", "coverage"),
        ("pred-lo-97.5", "pred-hi-97.5", "coverage_97_5"),
        ("Lower 95%", "Upper 95%", "coverage_95"),
        ("ci90_lower", "ci90_upper", "coverage_90"),
        ("lwr", "upr", "coverage"),
        ("p10", "p90", "coverage_80"),
        ("pred_q0.025", "pred_q0.975", "coverage_95"),
        ("0.1", "0.9", "coverage_80"),
    ],
)
def test_bounds_are_found_by_their_names(low, high, key):
    table = amounts(**{low: -4, high: 3})
    expected = table["truth"].between(table[low], table[high]).mean()
    assert values(document(table))[key] == pytest.approx(expected)


@pytest.mark.parametrize(
    "shifts",
    [{"low": -4, "high": 3}, {"trend_lower": -4, "trend_upper": 3}, {"lower": -4}, {"q10": 3, "q90": -4}],
    ids=str,
)
def test_other_columns_are_no_bounds(shifts):
    assert not [key for key in document(amounts(**shifts))["metrics"] if key.startswith("coverage")]


def test_each_nixtla_model_has_its_own_intervals_and_a_naive_one_is_not_reviewed():
    table = pd.read_csv(SAMPLES / "demand.csv").rename(columns=lambda name: name.replace("ETS", "Home2"))
    table.insert(4, "Naive", table.pop("SeasonalNaive"))
    table = table.assign(**{"Naive-lo-80": 0, "Naive-hi-80": 10_000, "Home2-median": table["Home2"], "price": 2.5})
    report = document(table)
    assert (report["choices"]["pred"], [each["against"] for each in report["comparisons"]]) == ("Home2", ["Naive"])
    assert values(report)["coverage_80"] == table["y"].between(table["Home2-lo-80"], table["Home2-hi-80"]).mean()
    assert values(document(table, model="Naive"))["coverage_80"] == 1


def in_rows(table, level="quantile", value="predicted"):
    shifts = {0.1: -6, 0.5: 0, 0.9: 7}
    parts = [table.assign(**{level: each, value: table["pred"] + shift}) for each, shift in shifts.items()]
    return pd.concat(parts, ignore_index=True).drop(columns="pred")


@pytest.mark.parametrize(
    "long",
    [
        in_rows,
        lambda table: in_rows(table).sample(frac=1, random_state=0).assign(row=np.arange(180)),
        lambda table: in_rows(table, "output_type_id", "value").assign(output_type="quantile"),
        lambda table: in_rows(table).assign(boundary=np.repeat(["lower", "median", "upper"], 60)),
    ],
    ids=["plain", "shuffled and numbered", "hubverse", "with the level in words"],
)
def test_a_row_for_each_quantile_gives_what_a_column_for_each_gives(long):
    report = document(long(amounts()))
    assert report["rows"] == 60
    assert values(report) == pytest.approx(values(document(amounts(q10=-6, q50=0, q90=7))))


def test_a_row_without_a_level_is_the_point_forecast():
    table = amounts()
    point = table.assign(predicted=table["truth"] + 1).drop(columns="pred")
    assert values(document(pd.concat([in_rows(table), point])))["mae"] == pytest.approx(1)


def test_a_quantile_that_only_groups_the_cases_joins_no_rows():
    table = amounts().assign(quantile=np.resize([0.25, 0.5, 0.75], 60))
    assert document(table)["rows"] == 60
    with pytest.raises(reportgen.ReportgenError, match="few rows are alike"):
        document(table, quantile_column="quantile")


def daily(**columns):
    return amounts().assign(date=pd.Timestamp("2025-01-01") + pd.to_timedelta(columns.pop("day"), "D"), **columns)


@pytest.mark.parametrize(
    ("table", "key"),
    [
        (daily(day=np.arange(60)), ["date"]),
        (
            daily(day=np.arange(60) // 4, store=np.arange(60) % 2, item_id=np.arange(60) // 2 % 2),
            ["store", "item_id", "date"],
        ),
        (daily(day=np.arange(60) // 2, horizon=1, depot=np.resize(["a", "b"], 60)), ["depot", "date", "horizon"]),
        (daily(day=np.arange(60) // 2, horizon=np.arange(60) % 2 + 1), ["date", "horizon"]),
        (daily(day=np.arange(60) // 4), None),
        (daily(day=np.arange(60) ** 2), None),
        (daily(day=np.arange(60) // 4, product=np.arange(60) % 50), None),
    ],
    ids=["one series", "two columns", "any text", "two horizons", "several a day", "irregular", "hardly repeated"],
)
def test_which_dated_tables_are_forecasts(table, key):
    assert document(table)["choices"].get("key") == key


def panel(name, series=6, days=120):
    """More rows of the first series than the first look at a file sees."""
    random, rows = np.random.default_rng(0), series * days
    inputs = {"promo": random.integers(2, size=rows), "weather": random.choice(["sun", "rain"], rows)}
    marks = {name: np.arange(rows) // days + 11, "date": np.tile(pd.date_range("2025-01-01", periods=days), series)}
    return amounts(rows).assign(**inputs, stock=random.integers(500, size=rows), **marks)


@pytest.mark.parametrize("name", ["id", "gudang", "meter_point"])
@pytest.mark.parametrize(("series", "days"), [(6, 120), (2, 600), (600, 5)])
@pytest.mark.parametrize("by_date", [False, True])
def test_a_series_is_what_tells_the_rows_of_a_date_apart(name, series, days, by_date):
    table = panel(name, series, days)
    report = read((table.sort_values("date") if by_date else table).to_csv(index=False), season=1)
    naive = table.groupby(name)["truth"].diff().abs().dropna()
    assert (report["choices"]["key"], report["choices"].get("id")) == ([name, "date"], None)
    expected = (table["pred"] - table["truth"]).abs()[naive.index].mean() / naive.mean()
    assert values(report)["relative_mae"] == pytest.approx(expected)


@pytest.mark.parametrize("name", ["patient_id", "hour"])
def test_a_subject_or_an_hour_is_no_series(name):
    assert "series" not in document(panel(name))["choices"]


def test_inputs_that_happen_to_tell_sales_apart_are_no_series():
    assert "key" not in document(daily(day=np.arange(60) // 2, rooms=np.arange(60) * 3 % 11))["choices"]


def issued(time, **origins):
    """Every six hours, from six and from twelve hours before."""
    times, hours = pd.date_range("2025-01-01", periods=30, freq="6h").repeat(2), np.resize([6, 12], 60)
    table = amounts().assign(truth=np.arange(60) // 2 + 0.5, **{time: times})
    made = {"time": times - pd.to_timedelta(hours, "h"), "lead": hours}
    return table.assign(**{name: made[kind] for name, kind in origins.items()})


@pytest.mark.parametrize(
    ("time", "origins"),
    [
        ("valid_time", {"init_time": "time", "lead_hours": "lead"}),
        ("target_datetime", {"timestamp": "time"}),
        ("timestamp", {"forecast_created_at": "time"}),
        ("target_time", {"lead_time_hours": "lead"}),
    ],
)
def test_a_time_of_issue_or_a_lead_time_gives_the_cutoff(time, origins):
    report = read(issued(time, **origins).to_csv(index=False))
    assert report["choices"]["time"] == time
    assert values(report) == values(document(issued("ds", cutoff="time")))


def test_the_dates_of_loans_and_the_lead_times_of_bookings_are_no_cutoffs():
    assert "key" not in document(issued("date", issue_date="time", lead_time_hours="lead"))["choices"]


def test_a_naive_column_beside_a_plain_forecast_is_a_rival():
    table = daily(day=np.arange(60)).assign(naive=20.5)
    assert [each["against"] for each in document(table)["comparisons"]] == ["naive"]


def test_a_series_is_no_cluster_and_its_id_no_duplicate():
    report = document(pd.read_csv(SAMPLES / "demand.csv").rename(columns={"unique_id": "id"}), pred="ETS")
    assert (report["cases"], report["choices"]["series"]) == (report["rows"], ["id"])
    assert "duplicate-ids" not in report["verdict"]["because"]


@pytest.mark.parametrize(
    ("text", "options", "said"),
    [
        (
            HEAD + "a,5,4,1,1.5\na,6,4,2,2.5\na,5,4,1,1.7\n",
            {},
            'line 4 repeats the "unique_id", "ds", "cutoff" of line 2',
        ),
        (
            HEAD + "a,5,4,1,1.5\na,6,7,2,2.5\n",
            {},
            'line 3, column "cutoff": "7" is after the time that is forecast, "6"',
        ),
        (HEAD + "a,2025-01-05,4,1,1.5\n", {"cutoff": "cutoff"}, "one holds dates and one numbers"),
        (HEAD + "a,01/02/2025,01/01/2025,1,1.5\na,02/01/2025,01/01/2025,2,1.5\n", {}, "date_order"),
        ("ds,h,y,yhat\n1,0.5,1,1.5\n", {"horizon": "h"}, "no whole number of steps"),
        ("y,yhat\n1,1.5\n", {"season": 7}, "needs the time of each row"),
        ("y,yhat,a,b\n1,1,0,2\n", {"interval": "a,b", "task": "binary"}, "are for amounts"),
        ("y,yhat,a,b\n1,1.5,0,2\n", {"interval": ["a,b", "b,a"]}, "same level"),
        ("y,yhat,a,b\n1,1.5,x,2\n", {"interval": "a,b"}, '"x" is not a number'),
        ("y,yhat,q\n1,1.5,10\n1,2.5,90\n", {"quantile_column": "q"}, "no level between 0 and 1"),
        ("y,yhat,quantile\n1,1.5,0.1\n1,2.5,0.9\n", {}, "neither a median nor a point forecast"),
    ],
)
def test_what_cannot_be_right_is_refused(text, options, said):
    assert said in refusal(text, **options)


@pytest.mark.parametrize(
    ("past", "said"),
    [
        ("item,ds,y\na,1,1\n", 'no column "unique_id"'),
        ("unique_id,ds,y\nb,1,1\n", "none of the series"),
        ("unique_id,ds,y\na,2025-01-01,1\n", "dates in one file and numbers in the other"),
        ("unique_id,ds,y\na,1,1\na,1,2\n", "not the truth that an earlier row gives"),
    ],
)
def test_a_past_that_does_not_fit_is_refused(past, said):
    assert said in refusal(HEAD + "a,5,4,1,1.5\n", past=write(past, "past.csv"))


def test_the_past_may_be_saved_in_another_way():
    pd.DataFrame({"Unique_ID": [7, 7], "DS": pd.to_datetime(["2025-01-13", "2025-01-14"]), "Y": [1, 3]}).to_parquet(
        "p.parquet"
    )
    assert values(read(HEAD + "7,15/01/2025,14/01/2025,7,6\n", past="p.parquet"))["mase"] == 0.5


@pytest.mark.parametrize("slip", ["NORTH", "North.", "Ｎｏｒｔｈ"])
def test_a_series_that_is_spelt_in_two_ways_is_a_question(slip):
    table = panel("store", series=2).assign(store=["North"] * 120 + ["South"] * 120)
    table.loc[7, "store"] = slip
    with pytest.raises(reportgen.ReportgenError, match=r'row 8.*another spelling of the series "North"'):
        document(table)


def test_names_that_differ_in_case_are_two_series_if_they_share_their_times():
    assert document(panel("store", series=2).assign(store=["a"] * 120 + ["A"] * 120))["choices"]["series"] == ["store"]


def test_an_accent_that_stands_apart_makes_no_other_series():
    table = panel("store", series=2).assign(store=["Caf\u00e9"] * 120 + ["Bar"] * 120)
    expected = values(document(table))
    table.loc[7, "store"] = "Cafe\u0301"
    assert values(document(table)) == expected
