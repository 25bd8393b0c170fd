"""Forecasts against the naive one, by hand and by utilsforecast."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from utilsforecast import losses

import reportgen
from tests.helpers import document, findings, html_of, read, values, visible, write

DAYS = pd.date_range("2024-01-01", periods=400)
HEAD = "unique_id,ds,cutoff,y,yhat\n"


def backtest(series=8, cutoffs=20, ahead=7, noise=1.0, drift=1.0, seed=0):
    """Rising series, and their first 30 days apart. The model knows the rise."""
    random, tests, pasts = np.random.default_rng(seed), [], []
    days = np.arange(30, 30 + cutoffs * ahead)
    cutoff = days - (days - 30) % ahead - 1
    for name in range(series):
        truth = 100 + np.cumsum(random.normal(drift, 1, days[-1] + 1))
        said = truth[cutoff] + drift * (days - cutoff) + random.normal(0, noise, len(days))
        place = {"unique_id": f"s{name}", "ds": DAYS[days], "cutoff": DAYS[cutoff]}
        tests.append(pd.DataFrame(place | {"y": truth[days], "Model": said, "last": truth[cutoff]}))
        pasts.append(pd.DataFrame({"unique_id": f"s{name}", "ds": DAYS[:30], "y": truth[:30]}))
    return pd.concat(tests, ignore_index=True), write(pd.concat(pasts).to_csv(index=False), "past.csv")


def off(table, column):
    return (table[column] - table["y"]).abs()


def test_the_naive_forecast_is_the_last_truth_at_the_cutoff():
    table, past = backtest()
    report = document(table.sample(frac=1, random_state=0), past=past)
    assert report["primary"] == "relative_mae"
    assert values(report)["relative_mae"] == pytest.approx(off(table, "Model").sum() / off(table, "last").sum())
    assert report["metrics"]["mae"]["baseline"] == pytest.approx(off(table, "last").mean())
    assert report["verdict"]["signal"] == "good"


@pytest.mark.parametrize(
    ("errors", "large", "signal"),
    [
        ([0.5] * 16 + [9] * 4, 1, "mixed"),
        # Wilson's range for 14 of 20 starts at 48%.
        ([0.5] * 14 + [9] * 6, 1, "weak"),
        ([0.96] * 16 + [9] * 4, 1, "weak"),
        ([0.5] * 16 + [9] * 4, 10, "weak"),
    ],
)
def test_a_forecast_that_a_few_series_spoil_is_of_use_in_the_others(errors, large, signal):
    """Each series' errors are so many times the naive forecast's, and the last four are so many times as large."""
    table, past = backtest(series=20)
    number = table["unique_id"].str[1:].astype(int)
    scale = np.where(number >= 16, large, 1)
    table["Model"] = table["y"] + (table["last"] - table["y"]) * np.array(errors)[number]
    table[["y", "Model"]] = table[["y", "Model"]].mul(scale, axis=0)
    earlier = pd.read_csv(past)
    earlier["y"] *= np.where(earlier["unique_id"].str[1:].astype(int) >= 16, large, 1)
    earlier.to_csv(past, index=False)
    verdict = document(table.drop(columns="last"), past=past, season=1)["verdict"]
    assert (verdict["signal"], verdict["standing"]) == (signal, "worse")
    assert verdict["next"].startswith("Use it only for the series" if signal == "mixed" else "Use the naive")


def test_without_a_past_the_first_cutoff_has_no_naive_forecast():
    table, _ = backtest()
    later = table[table["cutoff"] > DAYS[29]]
    report = document(table)
    assert values(report)["relative_mae"] == pytest.approx(off(later, "Model").sum() / off(later, "last").sum())
    assert values(report)["mae"] == pytest.approx(off(table, "Model").mean())
    assert "mase" not in report["metrics"]


@pytest.mark.parametrize("season", [1, 7])
def test_mase_agrees_with_utilsforecast(season):
    table, past = backtest()
    earlier = pd.read_csv(past, parse_dates=["ds"])
    expected = losses.mase(table.drop(columns="cutoff"), ["Model"], season, earlier)["Model"].mean()
    assert values(document(table, past=past, season=season))["mase"] == pytest.approx(expected)


def test_truths_after_the_cutoff_reach_neither_the_scale_nor_the_naive_forecast():
    write("unique_id,ds,y\n" + "".join(f"a,{day},{y}\n" for day, y in enumerate([5, 8, 11, 50, 90], 1)), "past.csv")
    found = values(read(HEAD + "a,4,3,50,48.5\na,5,3,90,94.5\n", past="past.csv"))
    assert (found["mase"], found["relative_mae"]) == pytest.approx((3 / 3, 6 / (39 + 79)))


def test_the_seasonal_naive_forecast_goes_back_whole_seasons():
    """With a season of 2 and a cutoff at 4, the times 5 and 7 get the truth at 3, and the time 6 that at 4."""
    write("unique_id,ds,y\na,1,1\na,2,20\na,3,3\na,4,40\n", "past.csv")
    report = read(HEAD + "a,5,4,5,4.5\na,6,4,60,59.5\na,7,4,7,6.5\n", past="past.csv", season=2)
    assert values(report)["relative_mae"] == pytest.approx(1.5 / (2 + 20 + 4))
    assert values(report)["mase"] == pytest.approx(0.5 / ((2 + 20) / 2))


def test_a_series_whose_past_never_changes_is_left_out_of_mase():
    write("unique_id,ds,y\na,1,1\na,2,3\nb,1,7\nb,2,7\n", "past.csv")
    report = reportgen.evaluate(write(HEAD + "a,3,2,5,4.5\nb,3,2,9,1.5\n"), past="past.csv")
    assert report.metrics["mase"].value == pytest.approx(0.25)
    assert "1 series is left out" in visible(html_of(report))


def test_a_horizon_gives_what_its_cutoff_gives():
    table, past = backtest()
    by_horizon = table.assign(horizon=(table["ds"] - table["cutoff"]).dt.days).drop(columns="cutoff")
    expected = values(document(table, past=past))
    assert values(document(by_horizon, past=past)) == pytest.approx(expected)
    assert values(document(by_horizon.assign(horizon=by_horizon["horizon"] - 1), past=past)) == pytest.approx(expected)


@pytest.mark.parametrize("frequency", ["h", "D", "B", "W", "MS", "ME", "QS", "YS"])
def test_steps_and_seasons_follow_the_calendar(frequency):
    times, truth = pd.date_range("1990-01-01", periods=40, freq=frequency), np.arange(40.0) ** 2
    ahead = np.arange(4, 40)
    cutoff = ahead - (ahead - 4) % 3 - 1
    table = pd.DataFrame({"ds": times[ahead], "cutoff": times[cutoff], "y": truth[ahead], "yhat": truth[ahead] + 0.5})
    report = document(table, season=4)
    assert [(each["steps"], each["rows"]) for each in report["horizons"]] == [(1, 12), (2, 12), (3, 12)]
    assert values(report)["relative_mae"] == pytest.approx(0.5 / np.mean(truth[8:] - truth[4:-4]))


def test_each_horizon_has_its_own_errors():
    table, _ = backtest()
    expected = off(table, "Model").groupby((table["ds"] - table["cutoff"]).dt.days).mean()
    assert {each["steps"]: values(each)["mae"] for each in document(table)["horizons"]} == pytest.approx(dict(expected))


def test_very_many_horizons_are_joined():
    horizons = document(backtest(series=2, cutoffs=2, ahead=120)[0])["horizons"]
    assert [(each["steps"], each["last_step"]) for each in horizons] == [(n + 1, n + 10) for n in range(0, 120, 10)]


def test_a_model_that_trails_the_naive_forecast_is_weak_whatever_its_r2():
    table, past = backtest(drift=0, noise=2)
    report = document(table, past=past)
    assert values(report)["r2"] > 0.8
    assert (report["verdict"]["signal"], report["verdict"]["because"]) == ("weak", ["no-better-than-naive"])
    assert report["verdict"]["headline"].startswith(
        "Worse than repeating the last known value. Relative MAE is 1.39, against 1 for"
    )


def test_with_no_horizon_the_naive_forecast_gives_only_a_warning():
    table, _ = backtest(series=1, cutoffs=50)
    report = document(table[["ds", "y", "Model"]].rename(columns={"Model": "forecast"}))
    assert (report["primary"], report["verdict"]["signal"]) == ("rmse", "mixed")
    assert "only for forecasts one step ahead" in findings(report)["no-better-than-naive"]["text"]


@pytest.mark.parametrize(("noise", "signal"), [(0.5, "weak"), (5, "good")])
def test_a_rival_named_as_naive_must_be_beaten_too(noise, signal):
    table, past = backtest()
    table["SeasonalNaive"] = table["y"] + np.random.default_rng(1).normal(0, noise, len(table))
    report = document(table, past=past)
    assert (report["verdict"]["signal"], "no-better-than-naive" in findings(report)) == (signal, signal == "weak")


def test_a_large_series_does_not_hide_the_others():
    table, _ = backtest(noise=8)
    large = backtest(series=1, noise=0.1)[0].assign(unique_id="large")
    large[["y", "Model"]] *= 1000
    report = document(pd.concat([table, large]))
    assert values(report)["relative_mae"] < 0.6
    assert report["forecast"]["series_ahead"] == 1
    assert report["forecast"]["worst_to_best"][-1]["name"] == "large"
    assert "in only 1 of 9 series" in report["verdict"]["headline"]


def test_redaction_names_no_series():
    table, _ = backtest()
    report = reportgen.evaluate(table.assign(unique_id="secret-" + table["unique_id"]), redact=True)
    assert "secret" not in html_of(report)


def test_gates_groups_comparisons_and_history_work_on_a_forecast():
    table, past = backtest()
    worse = backtest(noise=3)[0]
    reportgen.evaluate(worse, past=past).save("runs/old.json")
    gates = ["relative_mae[unique_id=*]<=0.9", "mase<=0.1", "relative_mae.change<=0"]
    shuffled = worse.sample(frac=1, random_state=0)
    report = document(table, past=past, by="unique_id", against=shuffled, history="runs", gate=gates)
    (found,) = report["comparisons"]
    assert [gate["passed"] for gate in report["gates"]] == [True, False, True]
    assert (found["paired"], found["verdict"], found["decided_by"]) == (True, "better", "relative_mae")
    assert found["metrics"]["relative_mae"]["other"] == pytest.approx(
        off(worse, "Model").sum() / off(table, "last").sum()
    )
    assert (report["trend"]["metric"], report["trend"]["standing"]) == ("relative_mae", "better")


@pytest.mark.parametrize("primary", ["relative_mae", "mase", "rmse", "r2"])
def test_the_headline_names_the_baseline_whose_errors_it_counts(primary):
    table, past = backtest()
    power = 2 if primary == "rmse" else 1
    cut = 1 - ((off(table, "Model") ** power).sum() / (off(table, "last") ** power).sum()) ** (1 / power)
    said = document(table, past=past, primary=primary)["verdict"]["headline"]
    assert f"{cut:.0%} smaller" in said
    assert "naive forecast" in said or "repeating the last known value" in said


@pytest.mark.parametrize("prefix", ["", "other "], ids=["paired", "unpaired"])
def test_an_earlier_file_with_several_models_is_compared_on_the_chosen_one(prefix):
    table = backtest()[0].assign(Other=lambda table: table["y"] + 2.5)
    earlier = table.assign(Other=table["y"] + 4.5, Naive=table["last"], unique_id=prefix + table["unique_id"])[1:]
    first, *_ = document(table, model="Other", against=earlier)["comparisons"]
    assert first["metrics"]["mae"]["other"] == pytest.approx(4.5)
    assert document(table, against=earlier)["comparisons"][0]["paired"] == (not prefix)


def test_sales_of_none_or_one_are_amounts():
    table = backtest()[0].assign(y=lambda table: (table.index % 5 == 0) * 1, Model=0.2)
    assert document(table)["task"] == "regression"


@pytest.mark.parametrize(("cutoffs", "shock", "is_found"), [(3, 1.5, True), (3, 0, False), (4, 1.5, False)])
def test_errors_that_the_series_share_are_a_warning_only_with_few_cutoffs(cutoffs, shock, is_found):
    table, past = backtest(series=40, cutoffs=cutoffs)
    table["Model"] += shock * np.sin(table["ds"].dt.day)
    assert ("few-cutoffs" in document(table, past=past)["verdict"]["because"]) == is_found


def test_relative_mae_has_the_degrees_of_freedom_of_unequal_clusters():
    """One cluster holds half of the rows. A ratio's range is Student's of its logarithm."""
    table, past = backtest(series=40, cutoffs=1, ahead=1)
    table["team"] = np.minimum(np.arange(40), 20)
    own, naive = (off(table, column).groupby(table["team"]).sum() for column in ("Model", "last"))
    value, without_each = own.sum() / naive.sum(), (own.sum() - own) / (naive.sum() - naive)
    half = stats.t.ppf(0.975, 40**2 / (20 + 20**2) - 1) * np.sqrt(20 * without_each.var(ddof=0)) / value
    found = document(table, past=past, cluster="team")["metrics"]["relative_mae"]
    assert found["high"] == pytest.approx(value * np.exp(half))


def weekly(truth, said, days=91):
    """Twenty series, a week ahead from the end of each week. Both arguments are functions of the day."""
    random, day = np.random.default_rng(0), np.tile(np.arange(days), 20)
    place = {"unique_id": np.repeat(np.arange(20), days), "ds": DAYS[day + 1], "cutoff": DAYS[day - day % 7]}
    return pd.DataFrame(place | {"y": truth(day, random), "Model": said(day, random)})


def test_a_forecast_must_beat_last_week_if_that_beats_the_last_value():
    week = np.array([-20, -25, -15, -5, 15, 40, 10])
    table = weekly(lambda day, random: random.normal(100 + week[day % 7], 4), lambda day, _: 100 + week[day % 7] / 2)
    report, last_week = document(table), table.groupby("unique_id")["y"].shift(7)
    expected = (table["Model"] - table["y"])[last_week.notna()].abs().sum() / (last_week - table["y"]).abs().sum()
    assert (values(report)["relative_mae"], report["forecast"]["season"]) == (pytest.approx(expected), 7)
    assert report["verdict"]["headline"].startswith("Worse than repeating the last known week")
    assert "capped" not in findings(report)
    assert document(table, season=1)["verdict"]["standing"] == "better"
    # As a spreadsheet saves dates that have lost their format.
    serials = {name: (table[name] - pd.Timestamp("1899-12-30")).dt.days for name in ("ds", "cutoff")}
    assert values(document(table.assign(**serials)))["relative_mae"] == pytest.approx(expected)


def lagging(time, said, days=200):
    """Three random walks, each forecast by its value of three steps before."""
    truth = 100 + np.random.default_rng(0).normal(0, 2, (3, days + 3)).cumsum(axis=1)
    place = {"store": np.repeat(list("abc"), days), time: np.tile(np.arange(1, days + 1), 3)}
    return pd.DataFrame(place | {"actual": truth[:, 3:].ravel(), said: truth[:, :-3].ravel()})


@pytest.mark.parametrize(
    "table",
    [
        lagging("day", "predicted"),
        lagging("step", "predicted").sort_values("step"),
        lagging("week", "forecast", days=40),
        lagging("t", "forecast").sample(frac=1, random_state=0),
    ],
)
def test_numbered_days_are_times(table):
    report, last = document(table), table.sort_values(table.columns[1]).groupby("store")["actual"].shift()
    errors = (table.iloc[:, 3] - table["actual"])[last.notna()].abs().sum(), (last - table["actual"]).abs().sum()
    assert values(report)["relative_mae"] == pytest.approx(errors[0] / errors[1])
    assert report["verdict"]["signal"] != "good"


@pytest.mark.parametrize(
    "table",
    [
        lagging("day", "predicted", days=31)[1:],
        lagging("month", "forecast", days=12),
        lagging("day", "predicted").sample(frac=0.5, random_state=0),
        lagging("age", "forecast"),
    ],
)
def test_a_number_that_may_be_an_input_is_no_time(table):
    assert "relative_mae" not in document(table)["metrics"]


def test_the_scorecard_sets_a_forecast_against_no_lower_bar_than_the_verdict_does():
    scorecard = visible(html_of(reportgen.evaluate(backtest()[0].drop(columns="last")))).partition("Scorecard")[2]
    assert "the naive forecast" in scorecard[:600]
    assert "guessing the" not in scorecard[:900]


@pytest.mark.parametrize(("times", "signal"), [(1, "good"), (0.01, "unsure")])
def test_among_many_zeros_a_forecast_of_next_to_nothing_does_not_win(times, signal):
    def rate(day):
        return np.where(day % 30 < 6, 1.5, 0.15)

    table = weekly(lambda day, random: random.poisson(rate(day)), lambda day, _: times * rate(day))
    report = document(table, task="regression")
    mean = table.groupby("unique_id")["y"].transform(
        lambda y: y.expanding().mean().shift().where(np.arange(91) % 7 == 0).ffill()
    )
    squares = [((said - table["y"])[mean.notna()] ** 2).sum() for said in (table["Model"], mean)]
    assert values(report)["relative_rmse"] == pytest.approx(np.sqrt(squares[0] / squares[1]))
    assert (report["primary"], report["verdict"]["signal"]) == ("relative_rmse", signal)
    assert "capped" not in findings(report)


def test_the_range_of_three_cutoffs_allows_for_how_they_differ():
    table, past = backtest(series=30, cutoffs=3)
    table["Model"] += np.array([-1, 0, 1])[table["cutoff"].factorize()[0]]
    means = (table["Model"] - table["y"]).groupby(table["cutoff"]).mean()
    bias = document(table, past=past)["metrics"]["bias"]
    assert (bias["low"], bias["high"]) == pytest.approx(stats.t.interval(0.95, 2, means.mean(), means.sem()))


@pytest.mark.parametrize(("off", "standing"), [(0, "better"), (5, "unclear")])
def test_a_lead_in_few_periods_is_claimed_only_if_each_shows_it(off, standing):
    table, past = backtest(series=60, cutoffs=3)
    table["Model"] += off * (table["cutoff"] == table["cutoff"].max())
    verdict = document(table, past=past)["verdict"]
    assert verdict["standing"] == standing
    assert "it forecast from only 3 points in time" in verdict["text"]


def test_a_relative_error_is_not_compared_with_a_stored_one_against_another_rule():
    table = weekly(lambda day, random: random.normal(100 + 9 * (day % 7), 4), lambda day, _: 100.0 + 9 * (day % 7))
    reportgen.evaluate(table, season=1).save("old.json")
    (comparison,) = document(table, against="old.json")["comparisons"]
    assert (comparison["verdict"], "relative_mae" in comparison["metrics"]) == ("unclear", False)
