"""Odd cells, tied scores, spare columns and other splits' rows neither help a model nor pass in silence."""

from itertools import permutations

import numpy as np
import pandas as pd
import pytest

from reportgen.read import gathering
from tests.helpers import document, values, write
from tests.schema.test_real_files import (
    AMOUNTS,
    ANIMALS,
    FLAGGED,
    NOISE,
    SCORE,
    THREE,
    TRUTH,
    by_class,
    notes,
    question,
)

SALES, FORECAST = AMOUNTS["truth"], AMOUNTS["pred"]
WORDS = np.array(["no", "yes"])
CODES = np.arange(120) % 3


def slipped(column, cell, rows=(7,)):
    return [str(cell if row in rows else own) for row, own in enumerate(column)]


@pytest.mark.parametrize(
    ("table", "cell"),
    [
        ({"actual": slipped(TRUTH, 0.5), "pred": SCORE}, '"actual": "0.5"'),
        ({"actual": slipped(TRUTH, 0.5, range(7, 40)), "prob": SCORE}, '"actual": "0.5"'),
        ({"actual": slipped(TRUTH, 0.5), "pred": FLAGGED}, '"actual": "0.5"'),
        ({"actual": slipped(TRUTH, 2), "pred": SCORE}, '"actual": "2"'),
        ({"actual": slipped(TRUTH, 2), "pred": FLAGGED}, '"actual": "2"'),
        ({"actual": TRUTH, "pred": slipped(FLAGGED, 2)}, '"pred": "2"'),
        ({"actual": slipped(WORDS[TRUTH], "yse", (7, 9)), "pred": WORDS[FLAGGED]}, '"actual": "yse"'),
        ({"actual": THREE["truth"], "pred": slipped(THREE["pred"], 1.5)}, '"pred": "1.5"'),
        ({"actual": slipped(SALES, "soon"), "pred": FORECAST}, '"actual": "soon"'),
    ],
)
def test_an_odd_cell_is_named(table, cell):
    assert f"row 8, column {cell}" in question(table).problem


@pytest.mark.parametrize(
    ("table", "options", "task"),
    [
        ({"actual": slipped(TRUTH, 2), "pred": slipped(FLAGGED, 2)}, {}, "multiclass"),
        ({"actual": slipped(TRUTH, 2, range(6)), "pred": FLAGGED}, {}, "multiclass"),
        ({"actual": slipped(TRUTH, 2), "pred": FLAGGED}, {"task": "multiclass"}, "multiclass"),
        ({"actual": TRUTH, "pred": slipped(FLAGGED, 2)}, {"abstain": "2"}, "binary"),
        ({"actual": slipped(TRUTH, 2, range(6)), "pred": SCORE}, {}, "regression"),
        ({"actual": slipped(TRUTH, 0.5), "prob": SCORE}, {"task": "regression"}, "regression"),
        ({"actual": slipped(SALES.round(), 20.5), "pred": FORECAST.round()}, {}, "regression"),
    ],
)
def test_a_rare_value_that_is_meant_is_no_question(table, options, task):
    assert document(table, **options)["task"] == task


def test_two_classes_beside_many_numbers_are_a_question():
    table = {"actual": TRUTH, "guess": (SCORE * 12).astype(int)}
    assert '"guess" holds numbers from 0 to 10' in question(table).problem
    assert document(table, score="guess")["task"] == "binary"


# Of 60 rows, 57 are plainly right. The true class shares the top in two, and in one a tie leaves it out.
TIED_TRUTH = np.array([0] * 30 + [1] * 18 + [2] * 9 + [0, 1, 2])
TIED = np.vstack([np.eye(3)[TIED_TRUTH[:57]] * 0.7 + 0.1, [[0.4, 0.4, 0.2], [1 / 3] * 3, [0.5, 0.5, 0]]])


def test_ties_favour_no_name_and_no_order():
    found = []
    for seed, order in enumerate(map(list, permutations(range(3)))):
        table = pd.DataFrame({"actual": ANIMALS[order][TIED_TRUTH], **by_class("p_{}", TIED, ANIMALS[order])})
        found.append(values(document(table.sample(frac=1, random_state=seed).sort_index(axis=1))))
    assert (found[0]["accuracy"], found[0]["top_2_accuracy"]) == pytest.approx((57 / 60, (58 + 2 / 3) / 60))
    assert found[1:] == [pytest.approx(found[0])] * 5


def test_ties_count_alike_in_batches(monkeypatch):
    table = pd.DataFrame({"actual": ANIMALS[TIED_TRUTH], **by_class("p_{}", TIED)})
    pd.concat([table] * 40).sample(frac=1, random_state=0).to_csv("in.csv", index=False)
    monkeypatch.setattr(gathering, "MOST_ROWS", 100)
    report = document("in.csv")
    assert ("streamed" in notes(report), values(report)["accuracy"]) == (True, pytest.approx(57 / 60))
    assert "tied-classes" in notes(report)


def test_many_ties_are_a_question_unless_the_model_says_which_it_chose():
    table = {"actual": ANIMALS[TIED_TRUTH], **by_class("p_{}", np.full((60, 3), 1 / 3))}
    assert "share the highest score" in question(table).problem
    report = document(table | {"pred": ["dog"] * 60}, score=list(table)[1:])
    assert values(report)["accuracy"] == pytest.approx(10 / 60)


def test_a_tie_among_the_likeliest_classes_is_no_answer():
    scores = np.where(np.eye(3)[TIED_TRUTH] == 1, 0.6, np.nan)
    scores[0] = [0.4, 0.4, np.nan]
    assert values(document({"actual": ANIMALS[TIED_TRUTH], **by_class("prob_{}", scores)}))["answered"] == 59 / 60


@pytest.mark.parametrize("classes", [["ant", "bee"], ["bee", "ant"]])
def test_of_two_classes_a_tie_goes_to_the_positive_one_under_any_name(classes):
    chances = np.array([0.5, 0.5, 0.5, 0.9, 0.1, 0.1, 0.1])
    table = {"actual": np.array(classes)[[1, 0, 0, 1, 0, 0, 0]]}
    report = document(table | by_class("p_{}", np.column_stack([1 - chances, chances]), classes))
    assert (report["positive"], values(report)["accuracy"]) == (classes[1], pytest.approx(5 / 7))


def by_split(train, test, form="{}_pred"):
    """The model misses by 1 in training and by 3 in the test."""
    rows = np.arange(120)
    said = {"train": np.where(np.isin(rows, train), SALES + 1, np.nan)}
    said["test"] = np.where(np.isin(rows, test), SALES + 3, np.nan)
    return {"actual": SALES} | {form.format(split): column for split, column in said.items()}


@pytest.mark.parametrize(
    ("train", "test", "answered"),
    [
        (range(80), range(80, 120), 1),
        (range(0, 120, 2), range(1, 120, 2), 1),
        (range(4, 80), range(84, 120), 1),
        (range(4, 80), range(93, 120), 27 / 36),
        (range(80), range(84, 120), 36 / 40),
        (range(80), [*range(80, 90), *range(100, 120)], 30 / 40),
        (range(2, 120, 2), range(1, 120, 2), 60 / 61),
    ],
)
@pytest.mark.parametrize("options", [{}, {"pred": "test_pred"}])
def test_only_another_splits_column_excuses_a_blank(train, test, answered, options):
    pd.DataFrame(by_split(train, test)).to_csv("in.csv", index=False)
    report = document("in.csv", **options)
    found = values(report)
    assert (report["rows"], found["mae"], found.get("answered", 1)) == pytest.approx((len(test), 3, answered))


def test_the_training_column_is_measured_too_and_can_be_asked_for():
    table = by_split(range(80), range(80, 120), "LSTM {}")
    assert [values(split)["mae"] for split in document(table)["splits"]] == pytest.approx([1, 3])
    report = document(table, pred="LSTM train")
    assert (report["rows"], report["rows_dropped"], values(report)["mae"]) == (80, 0, pytest.approx(1))


def test_classes_and_scores_may_have_a_column_for_each_split():
    table, is_test = {"actual": WORDS[TRUTH]}, np.arange(120) % 3 == 0
    for split, own in (("val", ~is_test), ("test", is_test)):
        table |= {f"pred_{split}": np.where(own, WORDS[FLAGGED], None), f"prob_{split}": np.where(own, SCORE, np.nan)}
    found = values(document(table))
    assert (found["accuracy"], found["brier"]) == pytest.approx(
        (np.mean((TRUTH == FLAGGED)[is_test]), np.mean((SCORE - TRUTH)[is_test] ** 2))
    )


def test_a_column_of_splits_outranks_the_blanks():
    table = by_split(range(70), range(80, 120)) | {"split": ["train"] * 80 + ["test"] * 40}
    report = document(table)
    assert (report["choices"]["split"], report["rows"], report["rows_dropped"]) == ("split", 40, 0)


def test_the_training_rows_never_stand_in_for_a_blank_test_column():
    assert "40 with no prediction" in question(by_split(range(80), [])).problem


def test_columns_that_share_rows_are_no_splits():
    assert "could be any of" in question(by_split(range(90), range(80, 120))).problem


@pytest.mark.parametrize(
    ("spare", "is_named"),
    [
        (SALES + NOISE, True),
        ((SALES + 5 * NOISE).round(), True),
        (SALES + 12 * NOISE, False),
        (3 * SALES + NOISE, False),
        (FORECAST.round(), False),
        (SALES.round(), False),
    ],
)
def test_a_spare_column_is_named_if_it_is_about_as_close_as_the_model(spare, is_named):
    assert ('"zephyr"' in str(document({**AMOUNTS, "zephyr": spare}).get("notes"))) == is_named


@pytest.mark.parametrize(("spread", "is_named"), [(0.7, True), (1.3, False)])
def test_a_spare_column_is_named_if_it_beats_a_poor_model(spread, is_named):
    misses = NOISE / NOISE.std() * SALES.std()
    table = {"actual": SALES, "lstm": SALES + 1.1 * misses, "media7": SALES + 1.3 * spread * misses[::-1]}
    assert ('"media7"' in str(document(table).get("notes"))) == is_named


def test_an_average_of_the_past_is_named_though_it_changes_with_a_naive_forecast():
    last = np.repeat(np.arange(30) * 7 + 100, 4)
    table = {"actual": last + NOISE, "random_forest": last + SCORE, "naive": last, "mean_last_4_weeks": last + 0.25}
    assert notes(document(table))["passed-over"].startswith('"mean_last_4_weeks" may')


def test_an_algorithms_name_is_named_in_however_few_rows():
    table = {"actual": [8.5, 12.5, 9.5], "forecast": [7.5, 10.5, 9.0], "sarimax": [7.0, 10.0, 9.9]}
    assert notes(document(table))["passed-over"].startswith('"sarimax" may')


def test_configurations_on_different_rows_are_not_pooled():
    assert question({"config": np.repeat(["p-01", "p-02"], 60), **AMOUNTS}).example == {"model_column": "config"}


def test_a_trees_chances_of_0_and_1_do_not_put_out_the_other_models():
    report = document({"y_true": TRUTH, "LogReg": SCORE, "DecisionTree": FLAGGED * 1.0, "RandomForest": SCORE**2})
    assert (report["choices"]["score"], set(rivals(report))) == (["LogReg"], {"DecisionTree", "RandomForest"})


def test_a_weak_rule_with_the_truths_classes_is_named():
    table = {"actual": ANIMALS[CODES], "predicted": ANIMALS[CODES], "rule_category": np.roll(ANIMALS[CODES], 1)}
    assert notes(document(table))["passed-over"].startswith('"rule_category" may')


@pytest.mark.parametrize(("name", "marks"), [("correct", TRUTH == FLAGGED), ("is_error", (TRUTH != FLAGGED) * 1)])
def test_a_column_of_hits_shows_which_flag_is_the_truth(name, marks):
    report = document({"rural": np.roll(TRUTH, 1), "at_risk": TRUTH, "predicted": FLAGGED, name: marks})
    assert (report["task"], report["choices"]["truth"]) == ("binary", "at_risk")


def test_predicted_classes_beside_bare_results_are_named():
    report = document({"code": CODES + 7, "pred": ANIMALS[np.roll(CODES, 1)], "correct": TRUTH == FLAGGED})
    assert (report["task"], notes(report)["passed-over"][:6]) == ("outcomes", '"pred"')


def test_teams_beside_their_scores_are_neither_targets_nor_suggested():
    teams = [f"team {letter}" for letter in "abcdefghijklmnopqrstuvwx"] * 5
    goals = {"home_score": CODES, "away_score": CODES[::-1]}
    asked = question({"home": teams, "away": teams[::-1], **goals, "home_win": TRUTH, "p_home": SCORE})
    assert ("target" in asked.problem, asked.example) == (False, {})


def test_another_models_chances_are_not_suggested_as_the_truth_beside_a_flag():
    table = {"left": TRUTH[::-1], "rural": np.roll(TRUTH, 3), "xgboost": SCORE, "zephyr": SCORE**1.1}
    assert question(table).example == {}


def test_a_tab_within_a_quoted_name_is_no_separator():
    text = '"True (eV)\t","Predicted (eV)\t",Error\n-6.5,-7.0,~0.5\n-7.25,-7.0,~0.25\n-7.5,-6.75,~0.75\n'
    assert values(document(write(text)))["mae"] == 0.5


def test_a_spare_flag_is_named_unless_a_threshold_on_the_score_gives_it():
    table = {"actual": TRUTH, "pred": FLAGGED, "prob": SCORE, "cautious": (SCORE >= 0.45).astype(int)}
    report = document(table | {"zephyr": np.where(np.arange(120) < 9, 1 - TRUTH, TRUTH)})
    assert notes(report)["passed-over"].startswith('"zephyr" may')


def test_rows_that_the_model_looked_back_on_are_named():
    assert notes(document(by_split(range(4, 80), range(84, 120))))["looked-back"].startswith("8 rows")


def test_test_rows_that_only_an_earlier_run_has_are_unanswered():
    old = pd.DataFrame(by_split(range(80), range(80, 120)) | {"id": np.arange(120) + 500})
    old.to_csv("old.csv", index=False)
    assert values(document(old[:110], against="old.csv"))["answered"] == 30 / 40


def rivals(report):
    return [each["against"] for each in report.get("comparisons", [])]


@pytest.mark.parametrize("name", ["baseline", "baseline_ma3", "naive_7d", "Seasonal naive", "baseline_last_week"])
def test_a_plain_baseline_is_the_baseline(name):
    report = document({**AMOUNTS, name: SALES + 2})
    assert (report["choices"]["baseline"], report["metrics"]["rmse"]["baseline"]) == (name, pytest.approx(2))
    assert (rivals(report), report.get("notes")) == ([], None)


@pytest.mark.parametrize(
    "table",
    [
        {**AMOUNTS, "baseline": SALES + 1.1 * SALES.std()},
        {**AMOUNTS, "baseline": np.append([np.nan] * 3, SALES[3:] + 2)},
        {**AMOUNTS, "baseline": SALES + 2, "date": pd.date_range("2024-01-01", periods=120)},
        {"truth": TRUTH, "pred": FLAGGED, "baseline": np.zeros(120, int)},
    ],
    ids=["worse than the mean", "with gaps", "of a forecast", "of classes"],
)
def test_a_baseline_that_could_flatter_the_model_is_only_a_rival(table):
    report = document(table)
    assert (report["rows"], report["choices"].get("baseline"), rivals(report)) == (120, None, ["baseline"])


def test_a_found_baseline_takes_no_unanswered_case_with_it():
    table = pd.DataFrame({"id": np.arange(120) + 500, **AMOUNTS})
    table.to_csv("old.csv", index=False)
    assert values(document(table.assign(baseline=SALES + 2)[:90], against="old.csv"))["answered"] == 0.75


def test_a_measurement_at_baseline_is_an_input():
    report = document({**AMOUNTS, "baseline_age": SALES + 9})
    assert (report["choices"].get("baseline"), rivals(report), report.get("notes")) == (None, [], None)


@pytest.mark.parametrize(
    "table",
    [
        {"has_garden": TRUTH[::-1], "prediction": FLAGGED},
        {"has_garden": WORDS[TRUTH[::-1]], "prediction": WORDS[FLAGGED]},
        {"has_garden": TRUTH[::-1], "probability": SCORE},
        {"sex": TRUTH, "prediction": FLAGGED},
        {"area": SALES[::-1], "prediction": FORECAST},
        {"area": SALES, "predicted_price": FORECAST},
        {"last_price": SALES, "prediction": FORECAST},
        {"sales_2025": SALES, "predicted_sales_2026": FORECAST},
        {"hours": SALES, "prediction": 0.9 * SALES + 0.1 * SALES.mean()},
        {"has_contract": TRUTH, "churn_probability": SCORE},
        {"previous_pet": ANIMALS[TRUTH], "prediction": ANIMALS[FLAGGED]},
    ],
)
def test_a_lone_input_beside_predictions_is_not_taken_for_the_truth(table):
    asked = question(table)
    assert ("no column is plainly the truth" in asked.problem, asked.example) == (True, {})


@pytest.mark.parametrize(
    ("table", "is_a_guess"),
    [
        ({"left": TRUTH, "prediction": FLAGGED}, True),
        ({"price": SALES, "prediction": FORECAST}, True),
        ({"SalePrice": SALES, "predicted_price": FORECAST}, True),
        ({"strength": SALES, "xgb_pred": FORECAST}, True),
        ({"price": SALES, "predicted_price": FORECAST}, False),
        ({"pet": ANIMALS[TRUTH], "prediction": ANIMALS[FLAGGED]}, False),
    ],
)
def test_a_lone_column_that_the_predictions_follow_is_the_truth(table, is_a_guess):
    report = document(table)
    assert report["choices"]["truth"] == next(iter(table))
    assert ("values alone" in str(report.get("notes"))) == is_a_guess


@pytest.mark.parametrize("has_its_truth", [True, False])
def test_a_predicted_spread_is_named_if_it_has_a_truth_of_its_own(has_its_truth):
    table = {**AMOUNTS, "pred_var": FORECAST[::-1]} | ({"actual_variance": SALES[::-1]} if has_its_truth else {})
    assert ("pred_var" in str(document(table).get("notes"))) == has_its_truth


def test_a_baselines_answers_are_not_reviewed_in_place_of_a_models_scores():
    report = document({"target": TRUTH, "baseline": np.zeros(120, int), "random_forest": SCORE})
    assert (report["choices"]["score"], rivals(report)) == (["random_forest"], ["baseline"])


@pytest.mark.parametrize(
    ("columns", "is_named"),
    [
        ({"ridge_pred": FORECAST, "zephyr": SALES[::-1], "xgboost": FORECAST + NOISE}, True),
        ({"ridge_pred": FORECAST, "xgboost": FORECAST + NOISE, "zephyr": SALES[::-1]}, False),
        ({"xgboost": SALES[::-1], "zephyr": SALES[::-1] + NOISE}, True),
    ],
    ids=["between two models", "after them", "close to a model"],
)
def test_a_poor_model_with_an_unknown_name_is_named_by_its_company(columns, is_named):
    assert ('"zephyr"' in str(document({"actual": SALES} | columns).get("notes"))) == is_named


@pytest.mark.parametrize("name", ["pH", "pKa", "pIC50", "logP"])
def test_a_quantity_with_a_p_is_no_probability(name):
    choices = document({name: SALES, f"predicted_{name}": FORECAST})["choices"]
    assert (choices["task"], choices["truth"], choices["pred"]) == ("regression", name, f"predicted_{name}")


def test_a_models_raw_answers_do_not_pass_for_the_truth():
    asked = question({"sentiment": ANIMALS[TRUTH], "llm_raw": ANIMALS[FLAGGED], "llm_pred": ANIMALS[FLAGGED]})
    assert ("could be any of" in asked.problem, asked.example) == (True, {"truth": "sentiment"})


def test_whether_a_case_was_predicted_correctly_is_no_prediction():
    choices = document({"actual": TRUTH, "prob": SCORE, "predicted_correctly": TRUTH == FLAGGED})["choices"]
    assert (choices["score"], choices.get("pred")) == (["prob"], None)


def test_the_year_that_is_forecast_is_no_truth():
    table = {"target_year": np.arange(120) + 1900, "observed_count": SALES.round(), "forecast": FORECAST}
    assert [document(table)["choices"][role] for role in ("truth", "time")] == ["observed_count", "target_year"]


@pytest.mark.parametrize("table", [{"spend": SALES, "prediction": FORECAST}, {"smoker": TRUTH, "prediction": FLAGGED}])
def test_among_other_inputs_a_column_that_nothing_names_is_only_suggested(table):
    assert question({"plan": ANIMALS[CODES], **table}).example == {"truth": next(iter(table))}
    dates = pd.date_range("2024-01-01", periods=120)
    report = document({"id": np.arange(120) + 500, "date": dates, "fold": CODES, **table})
    assert report["choices"]["truth"] == next(iter(table))


def test_among_amounts_a_column_of_0_and_1_is_a_rival_like_the_others():
    table = {"y_true": TRUTH, "LogReg": SCORE, "DecisionTree": FLAGGED * 1.0, "RandomForest": SCORE**2}
    assert set(rivals(document(table, task="regression"))) == {"DecisionTree", "RandomForest"}


def test_the_protein_that_a_drug_targets_is_no_truth():
    asked = question({"target": ["ALK"] * 120, "pIC50": SALES, "fingerprints": FORECAST})
    assert "no column is plainly the truth" in asked.problem


def test_a_weakly_named_truth_must_be_followed_by_the_predictions():
    assert "no column is plainly the truth" in question({"target_dose": SALES[::-1], "pred": FORECAST}).problem


@pytest.mark.parametrize(("factor", "expected"), [(1, ["price_naive"]), (1000, [])])
def test_a_naive_forecast_on_another_scale_is_no_rival(factor, expected):
    table = {**AMOUNTS, "date": pd.date_range("2024-01-01", periods=120), "price_naive": np.roll(SALES, 1) * factor}
    assert rivals(document(table)) == expected


def test_beside_named_models_any_column_of_the_classes_is_named():
    table = {"actual": ANIMALS[TRUTH], "xgboost": ANIMALS[FLAGGED], "svm": ANIMALS[1 - FLAGGED]}
    assert '"zephyr"' in notes(document(table | {"zephyr": ANIMALS[TRUTH[::-1]]}))["passed-over"]


def test_what_was_measured_is_the_truth_beside_its_prediction():
    table = {"measured_mass": NOISE, "measured_density": SALES, "predicted_density": FORECAST}
    assert document(table)["choices"]["truth"] == "measured_density"


def test_stacked_targets_are_found_beside_columns_that_are_named_for_models():
    target, shift = np.resize(["mass", "length"], 120), np.resize([0, 500], 120)
    table = {"target": target, "measured": SALES + shift, "lstm": FORECAST + shift, "xgboost": FORECAST + shift + 1}
    assert len(document(table)["targets"]) == 2


def test_a_column_between_the_truth_and_the_models_is_named():
    table = {"actual": SALES, "zephyr": SALES[::-1], "xgboost": FORECAST, "lstm": FORECAST + NOISE}
    assert '"zephyr"' in notes(document(table))["passed-over"]


def test_neither_a_baseline_nor_another_model_is_suggested_in_the_wrong_role():
    assert question({"actual": SALES, "naive": SALES + 0.5, "mine": SALES + 1}).example == {"pred": "mine"}
    table = {"rent": SALES, "age": NOISE, "score": FORECAST, "zephyr": FORECAST + 0.1}
    assert question(table).example == {}
