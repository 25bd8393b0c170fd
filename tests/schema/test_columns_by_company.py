"""Columns whose own names do not say enough, and whose neighbours do."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss, roc_auc_score

from reportgen.schema.clues import names
from tests.helpers import document, read, values
from tests.schema.test_real_files import (
    AMOUNTS,
    ANIMALS,
    CONFIDENCE,
    FLAGGED,
    NOISE,
    RIGHT,
    SCORE,
    THREE,
    TRUTH,
    by_class,
    notes,
    question,
)

SALES, FORECAST = AMOUNTS["truth"], AMOUNTS["pred"]
HOURS = pd.date_range("2024-01-01", periods=121, freq="h").astype(str)
KINDS, ANSWERS = ANIMALS[THREE["truth"]], ANIMALS[THREE["pred"]]


def rivals(report):
    return [comparison["against"] for comparison in report["comparisons"]]


@pytest.mark.parametrize(
    ("table", "truth"),
    [
        (
            {"prediction_time": HOURS[:-1], "target_time": HOURS[1:], "actual_ms": SALES, "rf_pred": FORECAST},
            "actual_ms",
        ),
        ({"target": ["revenue"] * 120, "y": SALES, "yhat": FORECAST}, "y"),
        ({"month": NOISE, "visitors": SALES, "pred": FORECAST, "residual": (SALES - FORECAST).round(3)}, "visitors"),
        (
            {
                "a": NOISE,
                "b": -NOISE,
                "c": SALES + 1,
                "kwh": SALES,
                "pred": FORECAST,
                "abs_error": abs(SALES - FORECAST),
            },
            "kwh",
        ),
        ({"fold": np.arange(120) % 3, "gross": SALES, "XGB_pred": FORECAST, "ARIMA_pred": SALES + 9}, "gross"),
        ({"gross": SALES, "pred": FORECAST, "lower_90": FORECAST - 9, "upper_90": FORECAST + 9}, "gross"),
        ({"oof_xgb": FORECAST, "oof_lgbm": SALES + 9, "career_score": SALES}, "career_score"),
        ({"exam_score": SALES, "hours": NOISE, "predicted_exam_score": FORECAST}, "exam_score"),
    ],
)
def test_the_truth_of_amounts(table, truth):
    report = document(table)
    assert (report["choices"]["truth"], values(report)["mae"]) == (truth, pytest.approx(np.mean(abs(SALES - FORECAST))))
    assert {note["code"] for note in report.get("notes", ())} <= {"guessed-truth"}


@pytest.mark.parametrize(
    "table",
    [
        {"visitors": SALES, "tickets": SALES + 1, "pred": FORECAST, "residual": NOISE},
        {"gross": SALES, "budget": SALES + 1, "XGB_pred": FORECAST, "ARIMA_pred": SALES + 9},
        {"pred": SCORE, "risk_score": SCORE**2},
    ],
)
def test_a_truth_that_nothing_proves_is_a_question(table):
    assert "no column is plainly the truth" in str(question(table))


def test_a_few_predicted_marks_are_amounts():
    table = {"actual_final_score": [45, 50, 56, 74], "predicted_final_score": [46.5, 50.5, 54.0, 74.0]}
    assert values(document(table))["mae"] == 1


def test_chances_beside_an_amount_that_they_miss_are_a_question():
    table = {"disruption_true": abs(NOISE) / 20, "delirium": TRUTH, "oof_pred": SCORE}
    assert question(table).example == {"truth": "delirium"}


def test_the_ends_of_rivals_ranges_are_no_rivals():
    table = {"actual": SALES}
    for model, said in {"MLP": FORECAST, "XGBoost": SALES + 9}.items():
        table |= {f"pred_{model}": said, f"low_{model}": said - 5, f"high_{model}": said + 5}
    report = document(table)
    assert rivals(report) == ["pred_XGBoost"]
    assert report["choices"]["interval"][0]["columns"] == ["low_MLP", "high_MLP"]


def test_weak_rivals_are_compared_and_inputs_are_not():
    table = {"actual": SALES, "Mean baseline": np.full(120, SALES.mean() + 1), "Decision tree": FORECAST}
    table |= {"Random forest": SALES + 1, "Polynomial ridge": SALES + 8 * NOISE, "linear_trend": NOISE}
    assert rivals(document(table)) == ["Random forest", "Polynomial ridge", "Mean baseline"]


def test_the_score_of_a_class_that_is_never_true_is_read_beside_pred():
    scores = np.column_stack([THREE["score"] * 0.9, np.full(120, 0.1)])
    report = document({"label": THREE["truth"], "pred": THREE["pred"], **by_class("p{}", scores, range(4))})
    assert values(report)["log_loss"] == pytest.approx(log_loss(THREE["truth"], scores, labels=range(4)))


@pytest.mark.parametrize("with_answers", [False, True])
def test_rivals_with_a_score_for_each_class(with_answers):
    flatter = THREE["score"] / 2 + 1 / 6
    table = {"actual": KINDS, **by_class("rf_prob_{}", THREE["score"]), **by_class("xgb_prob_{}", flatter)}
    table |= {"xgb_pred": np.roll(ANSWERS, 1), "rf_pred": ANSWERS} if with_answers else {}
    report = document(table)
    change = report["comparisons"][0]["metrics"]["log_loss"]
    assert values(report)["accuracy"] == pytest.approx(RIGHT)
    assert (change["value"], change["other"]) == pytest.approx(
        [log_loss(KINDS, THREE["score"]), log_loss(KINDS, flatter)]
    )
    chosen = document(table, model="xgb_prob_cat")
    assert values(chosen)["log_loss"] == pytest.approx(log_loss(KINDS, flatter))


def test_a_prediction_that_could_be_either_rivals_is_a_question():
    table = {"actual": KINDS, "pred": ANSWERS, **by_class("rf_prob_{}", THREE["score"])}
    assert "the scores could be" in str(question(table | by_class("xgb_prob_{}", THREE["score"] / 2 + 1 / 6)))


def test_a_rivals_score_is_found_though_another_has_none():
    report = document({"y": TRUTH, "pred_lr": FLAGGED, "pred_rf": np.roll(FLAGGED, 1), "p1_lr": SCORE})
    assert (rivals(report), values(report)["roc_auc"]) == (["pred_rf"], pytest.approx(roc_auc_score(TRUTH, SCORE)))


def test_of_several_scores_the_one_that_gave_the_answers_is_used_and_the_other_named():
    report = document({"actual": TRUTH, "xgb_score": np.roll(SCORE, 1), "svm_score": SCORE, "predicted": FLAGGED})
    assert report["choices"]["score"] == ["svm_score"]
    assert notes(report)["passed-over"].startswith('"xgb_score" may also')


def test_the_only_other_column_of_the_true_classes_is_the_prediction():
    table = {"true": KINDS, "colour": np.resize(["red", "grey"], 120), "result": ANSWERS}
    assert values(document(table))["accuracy"] == pytest.approx(RIGHT)
    for unclear in ({"result": KINDS}, {"verdict": np.roll(ANSWERS, 1)}):
        assert "no column is plainly a prediction" in str(question(table | unclear))


@pytest.mark.parametrize(
    "table",
    [
        {"true_label": KINDS, "predicted_label": np.char.add("a ", ANSWERS), "predicted_class": ANSWERS},
        {"label": THREE["truth"], "rev_label": KINDS, "predictions": THREE["pred"], "predicted_classes": ANSWERS},
    ],
)
def test_of_one_prediction_in_two_spellings_the_truths_is_used(table):
    assert values(document(table))["accuracy"] == pytest.approx(RIGHT)


def test_a_loosely_named_score_does_not_stop_a_model_of_three_classes():
    status = np.where(np.arange(120) < 5, "warning", np.array(["normal", "danger"])[TRUTH])
    report = document({"status": status, "predicted_status": status[::-1], "anomaly_score": NOISE})
    assert '"anomaly_score" was not used' in notes(report)["unused"]


def test_of_two_equally_common_classes_the_harmless_one_is_not_positive():
    assert document({"actual": ["ham", "spam"] * 3, "pred": ["ham"] * 5 + ["spam"]})["positive"] == "spam"


def test_an_alert_beside_a_score_is_named():
    report = document({"label": TRUTH, "score": SCORE, "rule_alert": np.roll(FLAGGED, 1)})
    assert notes(report)["passed-over"].startswith('"rule_alert" may also')


def test_of_several_flags_the_one_that_the_prediction_names_is_the_truth():
    table = {"Machine failure": TRUTH, "overheated": np.roll(TRUTH, 1), "predicted_failure": FLAGGED}
    assert document(table)["choices"]["truth"] == "Machine failure"


def test_a_score_and_its_copy_in_percent_are_one():
    table = {
        "actual": TRUTH,
        "confidence_pct": (100 * CONFIDENCE).round(),
        "confidence_0_1": CONFIDENCE,
        "pred": FLAGGED,
    }
    assert document(table)["choices"]["score"] == ["confidence_0_1"]


def test_a_score_goes_to_the_rival_that_it_names_most_fully():
    table = {"y": TRUTH, "pred_svm": np.roll(FLAGGED, 1), "pred_svm_rbf": FLAGGED, "svm_rbf_churn_prob": SCORE}
    table |= {"pred_rf": np.roll(FLAGGED, 2)}
    preds = ["pred_svm", "pred_svm_rbf"]
    assert [names.whose(score, preds) for score in ("svm_rbf_churn_prob", "svm_churn_prob", "p")] == [
        *preds[::-1],
        None,
    ]
    assert "score" not in document(table)["choices"]
    assert document(table | {"svm_churn_prob": np.roll(SCORE, 1)})["choices"]["score"] == ["svm_churn_prob"]


def test_naive_bayes_is_no_yardstick():
    assert rivals(document({"y": TRUTH, "Naive Bayes": FLAGGED, "SVM": np.roll(FLAGGED, 1)})) == ["SVM"]


@pytest.mark.parametrize(
    "second",
    [{"true_yield_strength": NOISE, "pred_yield_strength": -NOISE}, {"true_kind": KINDS, "pred_kind": ANSWERS}],
)
def test_no_tie_break_chooses_among_targets(second):
    assert len(document({"true_strain": SALES, "pred_strain": FORECAST, **second})["targets"]) == 2


def test_a_strong_input_is_not_taken_for_the_score():
    leaning = SCORE + NOISE / NOISE.std() / 8
    assert 0.9 < roc_auc_score(FLAGGED, leaning) < 0.99
    table = {"label": TRUTH, "predicted_label": FLAGGED, "velocity_score": leaning}
    report = document(table)
    assert "roc_auc" not in report["metrics"]
    assert "velocity_score" in str(notes(report))
    assert values(document(table, score="velocity_score"))["roc_auc"] == pytest.approx(roc_auc_score(TRUTH, leaning))


def test_a_loosely_named_score_that_gives_the_answers_is_used():
    report = document({"label": TRUTH, "predicted_label": FLAGGED, "velocity_score": SCORE})
    assert values(report)["roc_auc"] == pytest.approx(roc_auc_score(TRUTH, SCORE))


def test_a_weak_rival_counts_if_it_follows_another():
    sound, weak = SALES + 1.1 * SALES.std(), SALES + 1.4 * SALES.std()
    table = {"actual": SALES, "XGBoost/raw": sound, "Elastic Net/raw": weak, "LSTM seconds": abs(NOISE)}
    assert rivals(document(table)) == ["Elastic Net/raw"]


def test_language_models_are_rivals():
    table = {"gold": KINDS, "Qwen_Thinking": ANSWERS, "Gemma": KINDS, "DeepSeek": ANSWERS}
    assert rivals(document(table)) == ["Gemma", "DeepSeek"]


def test_a_word_in_latin_letters_may_touch_a_chinese_one():
    report = document({"真实值": SALES, "OOF预测": FORECAST, "误差": NOISE})
    assert report["choices"]["pred"] == "OOF预测"


def test_the_correct_answer_is_the_truth_but_a_mark_of_correctness_is_not():
    table = {"query_label": np.where(TRUTH, "q1", "q2"), "correct_animal_label": KINDS, "predicted_animal": ANSWERS}
    assert document(table)["choices"]["truth"] == "correct_animal_label"
    marks = {"predicted": np.where(FLAGGED, "yes", "no"), "correct_answer": np.where(FLAGGED == TRUTH, "yes", "no")}
    assert "no column is plainly the truth" in str(question(marks))


def test_a_further_models_chances_are_not_suggested_as_the_truth():
    table = {"Drafted": TRUTH, "oof_xgb": SCORE, "oof_lgbm": SCORE**2, "oof_selected": SCORE**1.1}
    assert question(table).example == {"truth": "Drafted"}
    assert "oof_selected" in str(document(table, truth="Drafted")["notes"])


@pytest.mark.parametrize(
    ("other", "is_named"), [(SCORE[::-1], True), (SCORE.round(1), False), (1 - SCORE.round(1), False)]
)
def test_a_second_chance_is_named_unless_it_is_a_form_of_the_first(other, is_named):
    report = document({"y_test": TRUTH, "proba": SCORE, "proba_stage_b": other})
    assert ("proba_stage_b" in str(report.get("notes"))) == is_named


def test_algorithms_on_different_cases_are_not_pooled_but_cars_are():
    table = {"actual": SALES, "prediction": FORECAST, "model": ["ridge"] * 90 + ["random_forest"] * 30}
    assert question(table).example == {"model_column": "model"}
    assert document(table, by="model")["rows"] == 120
    for cars in (["Model S", "Model 3", "Model Y"], ["Golf", "Swift", "Prophet"]):
        assert document(table | {"model": np.resize(cars, 120), "make": ["any"] * 120})["rows"] == 120


def test_top_may_be_the_name_of_a_class():
    chances = np.eye(3)[THREE["pred"]] * 0.7 + 0.1
    table = THREE | dict(zip(["P_Bottom", "P_Middle", "P_Top"], chances.T, strict=True))
    assert values(document(table))["log_loss"] == pytest.approx(log_loss(THREE["truth"], chances))


@pytest.mark.parametrize("name", ["pred_threshold_0.4", "predicted_at_0.40", "prediction at threshold 0.4"])
def test_decisions_may_be_named_for_their_threshold(name):
    flagged = (SCORE >= 0.4).astype(int)
    report = document({"actual": TRUTH, "probability": SCORE, name: flagged, "pred_threshold": [0.4] * 120})
    assert (report["choices"]["pred"], values(report)["accuracy"]) == (name, pytest.approx(np.mean(flagged == TRUTH)))


@pytest.mark.parametrize(
    ("truth", "pred"),
    [
        ("真实类别", "预测类别"),
        ("實際標籤", "模型預測"),
        ("标签", "预测结果"),
        ("人工標註", "預測"),
        ("正确答案", "预测"),
    ],
)
@pytest.mark.parametrize("form", ["{}的概率", "機率_{}", "{}置信度"])
def test_chinese_words_need_no_spaces(truth, pred, form):
    classes = np.array(["猫", "牛", "狗"])
    table = {pred: classes[THREE["pred"]], truth: classes[THREE["truth"]], **by_class(form, THREE["score"], classes)}
    report = document(table | {"预测日期": HOURS[1:], "预测是否正确": THREE["pred"] == THREE["truth"]})
    assert (report["choices"]["truth"], report["choices"]["pred"]) == (truth, pred)
    assert values(report)["log_loss"] == pytest.approx(log_loss(THREE["truth"], THREE["score"]))


def test_chinese_errors_bounds_and_earlier_truths_are_no_answers():
    table = {
        "去年实际销量": NOISE,
        "实际销量": SALES,
        "预测销量": FORECAST,
        "预测误差": NOISE,
        "预测上限": FORECAST + 9,
    }
    assert values(document(table))["mae"] == pytest.approx(np.mean(abs(SALES - FORECAST)))


@pytest.mark.parametrize(
    "header", [("topic", "class_name"), ("topic", "class_label"), ("expected", "actual"), ("target", "label")]
)
@pytest.mark.parametrize("step", [1, -1])
def test_which_way_round_two_columns_go_is_never_guessed(header, step):
    table = dict(zip(header[::step], (KINDS, ANSWERS), strict=True))
    assert question(table).example == {}
    assert values(document(table, truth=header[0], pred=header[1]))["accuracy"] == pytest.approx(RIGHT)


@pytest.mark.parametrize(("truth", "pred"), [("gold", "label"), ("target", "result"), ("expected", "output")])
def test_one_sure_name_says_which_way_round(truth, pred):
    assert document({pred: ANSWERS, truth: KINDS})["choices"]["truth"] == truth


def test_a_model_whose_name_sounds_like_an_error_is_named_by_its_values():
    rows = "".join(f"{n}.5,{n}.1,{n}.8,{n}.3,{(-1) ** n * 0.4}\n" for n in range(30))
    (note,) = read("actual,pred_lstm,pred_gru,pred_residual_net,residual\n" + rows)["notes"]
    assert note["text"].startswith('"pred_residual_net" may also come from a model')
