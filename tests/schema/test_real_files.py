"""Files as tools and people write them, which are easily misread."""

import json
import shlex

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import log_loss, roc_auc_score

import reportgen
from reportgen.read import gathering, table
from tests.helpers import document, draw, read, refusal, values, write

BINARY, AMOUNTS, THREE = draw("binary", 120), draw("regression", 120), draw("multiclass", 120, classes=3)
TRUTH, SCORE = BINARY["truth"], BINARY["score"]
FLAGGED = (SCORE >= 0.5).astype(int)
CONFIDENCE, POLARITY = np.maximum(SCORE, 1 - SCORE), np.array(["NEGATIVE", "POSITIVE"])
ANIMALS, ONE_HOT = np.array(["cat", "cow", "dog"]), np.eye(3, dtype=int)
RIGHT = np.mean(THREE["truth"] == THREE["pred"])
NOISE = np.random.default_rng(7).normal(size=120)


def by_class(form, matrix, classes=ANIMALS):
    return {form.format(label): column for label, column in zip(classes, matrix.T, strict=True)}


def notes(report):
    return {note["code"]: note["text"] for note in report["notes"]}


def question(source, **options):
    with pytest.raises(reportgen.InputError) as caught:
        document(source, **options)
    return caught.value


def json_lines(records):
    return write("".join(json.dumps(record) + "\n" for record in records), "in.jsonl")


@pytest.mark.parametrize(
    "table",
    [
        {"gold": TRUTH, "label": POLARITY[FLAGGED], "score": CONFIDENCE},
        {"sentiment": TRUTH, "length": NOISE, "label": POLARITY[FLAGGED], "score": CONFIDENCE},
        {"target": TRUTH == 1, "label": np.array(["neg", "pos"])[FLAGGED], "score": CONFIDENCE},
        {"label": TRUTH, "prediction": POLARITY[FLAGGED], "score": CONFIDENCE},
        {"label": TRUTH, "prob_NEGATIVE": 1 - SCORE, "prob_POSITIVE": SCORE},
        {"y_true": TRUTH, "label": POLARITY[TRUTH], "score": SCORE},
    ],
    ids=",".join,
)
def test_a_pipelines_words_and_confidence(table):
    found = values(document(table))
    assert (found["accuracy"], found["roc_auc"]) == pytest.approx(
        (np.mean(TRUTH == FLAGGED), roc_auc_score(TRUTH, SCORE))
    )


@pytest.mark.parametrize(
    ("table", "words"),
    [
        ({"gold": TRUTH, "label": np.array(["ham", "spam"])[FLAGGED], "score": CONFIDENCE}, "no label in common"),
        ({"label": POLARITY[FLAGGED], "score": CONFIDENCE}, "truth_file"),
        ({"gold": TRUTH, "mood": POLARITY[FLAGGED], "score": CONFIDENCE}, "pred='mood'"),
    ],
)
def test_a_confidence_is_never_taken_for_a_probability(table, words):
    assert words in str(question(table))


@pytest.mark.parametrize(
    "name", ["label_idx", "label_indexed", "labelIndex", "indexedLabel", "indexed_label", "label_encoded"]
)
def test_sparks_prediction_goes_with_the_indexed_label(name):
    table = {"label": (THREE["truth"] + 1) % 3, "colour_idx": THREE["pred"], name: THREE["truth"] * 1.0}
    assert values(document(table | {"prediction": THREE["pred"] * 1.0}))["accuracy"] == pytest.approx(RIGHT)


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ({"truth": TRUTH, "score": FLAGGED}, {}),
        ({"truth": TRUTH, "risk": FLAGGED * 1.0}, {"score": "risk"}),
        ({"truth": np.array(["no", "yes"])[TRUTH], "probability": FLAGGED}, {}),
        ({"truth": TRUTH, "prob_0": 1 - FLAGGED}, {}),
        ({"truth": TRUTH, "prob_0": 1 - FLAGGED, "prob_1": FLAGGED}, {}),
        ({"truth": TRUTH, "pred": FLAGGED, "score": FLAGGED}, {}),
    ],
)
def test_scores_of_only_0_and_1_are_decisions(table, options):
    report = document(table, **options)
    assert values(report)["recall"] == pytest.approx(FLAGGED[TRUTH == 1].mean())
    assert not {"brier", "roc_auc"} & report["metrics"].keys()
    assert "only 0 and 1" in notes(report)["only-0-and-1"]


def test_scores_of_only_0_and_1_stay_scores_when_told():
    found = values(document(truth=TRUTH, score=FLAGGED, score_kind="probability"))
    assert found["brier"] == pytest.approx(np.mean(TRUTH != FLAGGED))


@pytest.mark.parametrize(
    "name", ["pred_upper", "yhat_lower", "forecast_hi_95", "pred_q90", "prediction_max", "forecast_p90"]
)
def test_an_end_of_a_range_is_no_prediction(name):
    asked = question({"actual": AMOUNTS["truth"], name: AMOUNTS["pred"]})
    assert ("`pred`" in asked.remedy, asked.example) == (True, {})
    assert document({"actual": AMOUNTS["truth"], name: AMOUNTS["pred"]}, pred=name)["rows"] == 120


@pytest.mark.parametrize(
    "header",
    [
        "actual_high,predicted_high",
        "actual,predicted_max_speed",
        "Aktual,Prediksi",
        "Nilai Aktual,Hasil Prediksi",
        "harga_asli,harga_prediksi",
        "Valor real,Valor predicho",
        "precio_real,precio_estimado",
        "Real,Prediccion",
        "Realizado,Previsão",
        "Valeur réelle,Valeur prédite",
        "Observé,Prévu",
        "Tatsächlicher Wert,Vorhergesagter Wert",
        "Valores Reais,Valores Previstos",
        "Valeurs réelles,Valeurs prédites",
        "Umsatz Ist,Umsatz Prognose",
    ],
)
def test_everyday_names_for_truth_and_prediction(header):
    choices = read(f"real_estate,{header}\n7.5,1.5,1.2\n8.5,2.5,2.9\n")["choices"]
    assert [choices["truth"], choices["pred"]] == header.split(",")


@pytest.mark.parametrize(
    ("yes", "no"),
    [
        ("Ya", "Tidak"),
        ("Sí", "No"),
        ("sim", "não"),
        ("oui", "non"),
        ("VRAI", "FAUX"),
        ("WAHR", "FALSCH"),
        ("Lulus", "Tidak Lulus"),
        ("spam", "not spam"),
    ],
)
def test_yes_is_positive_though_it_is_commoner(yes, no):
    assert document(truth=[yes, yes, yes, no], pred=[yes, no, yes, no])["positive"] == yes


@pytest.mark.parametrize(
    "table",
    [
        by_class("true_{}", ONE_HOT[THREE["truth"]]) | by_class("pred_{}", THREE["score"]),
        by_class("{}_actual", 1.0 * ONE_HOT[THREE["truth"]]) | by_class("{}_prob", THREE["score"]),
        by_class("y_true_{}", ONE_HOT[THREE["truth"]], "012") | by_class("y_pred_{}", THREE["score"], "012"),
        by_class("label_{}", ONE_HOT[THREE["truth"]] == 1) | by_class("p_{}", THREE["score"]),
        {"truth": ONE_HOT[THREE["truth"]], "pred": THREE["score"]},
        {"label": list(map(str, ONE_HOT[THREE["truth"]].tolist())), "probs": THREE["score"]},
    ],
    ids=",".join,
)
def test_a_one_hot_truth(table):
    found = values(document(table, by={"g": NOISE > 0}))
    assert (found["accuracy"], found["log_loss"]) == pytest.approx((RIGHT, log_loss(THREE["truth"], THREE["score"])))


def test_one_hot_predictions_must_mark_one_class():
    truth, marks = by_class("true_{}", ONE_HOT[THREE["truth"]]), ONE_HOT[THREE["pred"]]
    assert values(document(truth | by_class("pred_{}", marks), by="*"))["accuracy"] == pytest.approx(RIGHT)
    marks[5] = 1
    assert "just one class" in question(truth | by_class("pred_{}", marks)).problem


def top_two():
    return np.where(THREE["score"] == THREE["score"].min(axis=1, keepdims=True), np.nan, THREE["score"])


@pytest.mark.parametrize("pred", [{}, {"pred": ANIMALS[THREE["pred"]]}])
def test_scores_for_the_likeliest_classes_drop_no_row(pred):
    truth = np.append(ANIMALS[THREE["truth"]][:-1], "never scored")
    report = document({"truth": truth, **pred, **by_class("score_{}", top_two())})
    assert (report["rows"], "roc_auc" in report["metrics"]) == (120, False)
    assert values(report)["accuracy"] == pytest.approx(np.mean(truth == ANIMALS[THREE["pred"]]))
    assert "only some classes" in notes(report)["top-classes"]


def test_one_missing_score_costs_only_its_row():
    scores = THREE["score"].copy()
    scores[3, 1] = np.nan
    report = document({"truth": ANIMALS[THREE["truth"]], **by_class("p_{}", scores)})
    assert (report["rows"], "log_loss" in report["metrics"]) == (119, True)


def test_decoded_columns_in_batches(monkeypatch):
    monkeypatch.setattr(gathering, "MOST_ROWS", 2000)
    monkeypatch.setattr(table, "BATCH_ROWS", 1000)
    frame = pd.DataFrame(by_class("true_{}", ONE_HOT[THREE["truth"]]) | by_class("prob_{}", top_two()))
    pd.concat([frame] * 25).sample(frac=1, random_state=0).to_parquet("in.parquet", index=False)
    report = document("in.parquet")
    assert "streamed" in notes(report)
    assert (report["rows"], values(report)["accuracy"]) == (3000, pytest.approx(RIGHT))


@pytest.mark.parametrize(
    "record",
    [
        lambda truth, said, scores: {
            "instance": {"age": 3.5, "species": truth},
            "prediction": {"displayNames": list(ANIMALS), "confidences": scores},
        },
        lambda truth, said, scores: {
            "species": truth,
            "predicted_species": {"classes": list(ANIMALS), "scores": scores},
        },
        lambda truth, said, scores: {"age": 3.5, "species": truth, **by_class("species_{}_scores", np.array(scores))},
        lambda truth, said, scores: {
            "species": truth,
            "SageMakerOutput": {"predicted_label": said, "probability": max(scores), "probabilities": scores},
        },
    ],
)
def test_batch_outputs_of_vertex_and_sagemaker(record):
    cases = zip(ANIMALS[THREE["truth"]], ANIMALS[THREE["pred"]], THREE["score"].tolist(), strict=True)
    found = values(document(json_lines(record(*case) for case in cases)))
    assert (found["accuracy"], found["log_loss"]) == pytest.approx((RIGHT, log_loss(THREE["truth"], THREE["score"])))


def test_ml_nets_best_score_is_its_confidence():
    ranked = np.sort(THREE["score"])[:, ::-1]
    table = {"Label": THREE["truth"], "Assigned": THREE["pred"], **by_class("#{} Score", ranked, "123")}
    report = document(table | by_class("#{} Class", np.argsort(-THREE["score"]), "123"))
    assert (values(report)["accuracy"], report["choices"]["score_kind"]) == (pytest.approx(RIGHT), "confidence")


@pytest.mark.parametrize(
    ("truth", "models", "reviewed"),
    [
        ("Actual", ["RandomForest", "XGBoost", "pred_lstm"], 0),
        ("price", ["Linear Regression", "rf", "SVR"], 0),
        ("sales", ["sales_pred_arima", "sales_pred_prophet", "sales_pred_mine"], 0),
        ("y_true", ["model_a", "model_b", "model_c"], 0),
        ("Actual", ["Huber", "SGDRegressor", "KernelRidgeRegressor"], 0),
        ("actual_kg", ["linear_prediction_kg", "mlp_prediction_kg"], 0),
        ("true_life", ["Lasso, few inputs", "Lasso, all inputs", "Random Forest, all inputs"], 0),
        ("actual_load", ["BaselinePredKWh", "PredictedKWh"], 1),
        ("y", ["baseline", "LightGBM", "CatBoost"], 1),
    ],
)
def test_columns_named_for_models_are_rivals(truth, models, reviewed):
    signs = np.resize([1, -1], len(AMOUNTS["truth"]))
    table = {truth: AMOUNTS["truth"], **{name: AMOUNTS["truth"] + signs * miss for miss, name in enumerate(models, 1)}}
    report = document(table)
    assert values(report)["mae"] == pytest.approx(reviewed + 1)
    assert {found["against"] for found in report["comparisons"]} == set(models) - {models[reviewed]}


@pytest.mark.parametrize(
    "columns",
    [
        {"XGBoost": SCORE, "RandomForest": SCORE[::-1]},
        {"prob_xgb": SCORE, "prob_rf": SCORE[::-1], "credit_score": NOISE},
        {"xgb_pred": FLAGGED, "rf_pred": FLAGGED[::-1], "rf_prob": SCORE[::-1], "xgb_prob": SCORE},
    ],
)
def test_rivals_keep_their_own_scores(columns):
    (comparison,) = document({"y_true": TRUTH, **columns})["comparisons"]
    auc = comparison["metrics"]["roc_auc"]
    assert (auc["value"], auc["other"]) == pytest.approx([roc_auc_score(TRUTH, s) for s in (SCORE, SCORE[::-1])])


@pytest.mark.parametrize(
    "decoy",
    [{"tree": TRUTH[::-1]}, {"lr": SCORE[::-1]}, {"prediction_target": ["Default"] * 120}, {"pred_horizon": [7] * 120}],
)
def test_an_input_or_a_constant_is_no_model(decoy):
    report = document({**decoy, "label": TRUTH, "risk_prob": SCORE})
    assert (values(report)["accuracy"], "comparisons" in report) == (pytest.approx(np.mean(TRUTH == FLAGGED)), False)


def test_of_label_and_class_the_one_with_the_predicted_classes_is_the_truth():
    assert document({"class": THREE["truth"], "label": TRUTH, "pred": FLAGGED})["choices"]["truth"] == "label"


def test_a_column_that_stands_twice_must_be_the_same():
    assert values(read("truth,pred,truth,pred\n1,1,1,1\n0,1,0,1\n"))["accuracy"] == 0.5
    assert values(read("risk,sick,risk\n9,1,9\n7,0,7\n", truth="sick", score="risk"))["roc_auc"] == 1
    assert "more than one column" in refusal("risk,sick,risk\n9,1,9\n7,0,8\n", truth="sick", score="risk")


MATRIX = ["0,0,50", "0,1,5", "1,0,10", "1,1,35"]


@pytest.mark.parametrize(
    "text",
    [
        "actual,predicted,Count\n" + "\n".join(MATRIX[:3]),
        "site,actual,predicted,Count\n" + "\n".join(f"{site},{cell}" for site in "abc" for cell in MATRIX),
        "actual,predicted,Count,share\n" + "\n".join(f"{cell},0.{n + 1}" for n, cell in enumerate(MATRIX)),
        "actual,predicted,Count\na,a,9\na,b,2\nb,b,7\nb,c,1\nc,a,3\nc,c,8",
        "actual,score,Count\n0,.2,50\n1,.2,5\n0,.7,10\n1,.7,35\n0,.9,1\n",
    ],
)
def test_rows_with_a_count_are_not_cases(text):
    assert question(write(text + "\n")).example == {"weight": "Count", "weight_kind": "count"}


def test_an_input_called_count_is_left_alone():
    assert document({"truth": TRUTH, "pred": FLAGGED, "count": np.arange(120) % 7})["rows"] == 120
    assert document({"truth": TRUTH, "score": SCORE + NOISE / 1e4, "n": np.arange(120) % 7})["rows"] == 120


@pytest.mark.parametrize("theirs", [["0,0,11", "0,1,44", "1,0,36", "1,1,9"], ["0,0,20", "0,1,35", "1,0,45"]])
def test_each_model_is_measured_with_its_own_counts(theirs):
    counts = {"weight": "n", "weight_kind": "count"}
    stacked = "\n".join(["model,actual,predicted,n", *(f"a,{c}" for c in MATRIX), *(f"b,{c}" for c in theirs)])
    ours, old = ("\n".join(["actual,predicted,n", *cells]) + "\n" for cells in (MATRIX, theirs))
    for report in (read(stacked + "\n", **counts), read(ours, against=write(old, "old.csv"), **counts)):
        (comparison,) = report["comparisons"]
        accuracy = comparison["metrics"]["accuracy"]
        assert (accuracy["value"], accuracy["other"]) == pytest.approx((0.85, 0.2))
        assert (comparison["paired"], comparison["verdict"], comparison["data_changed"]) == (False, "better", False)
    more = write(old.replace("0,0,", "0,0,1"), "old.csv")
    assert read(ours, against=more, **counts)["comparisons"][0]["data_changed"]


def test_models_are_paired_only_where_their_weights_agree():
    ours = pd.DataFrame({"id": np.arange(120) + 9, **AMOUNTS, "w": np.exp(NOISE)})
    errors = (ours.pred - ours.truth).abs()
    for weights, paired in ((ours.w * 3, True), (ours.w.to_numpy()[::-1], False)):
        (comparison,) = document(ours, against=ours.assign(w=weights), weight="w")["comparisons"]
        assert comparison["paired"] == paired
        assert comparison["metrics"]["mae"]["other"] == pytest.approx(np.average(errors, weights=weights))


@pytest.mark.parametrize(("column", "count"), [("model", 51), ("model", 300), ("modelo", 2100), ("attempt", 70)])
def test_too_many_stacked_models_are_refused(column, count):
    frame = pd.concat([pd.DataFrame(AMOUNTS)[:20].assign(**{column: f"m{n}"}) for n in range(count)])
    assert f"names {count:,} models" in refusal(frame.to_csv(index=False))


def test_many_models_of_car_are_no_stack():
    assert document({**AMOUNTS, "model": [f"m{n % 60}" for n in range(120)]})["rows"] == 120


@pytest.mark.parametrize(
    ("table", "example"),
    [
        ({"actual": AMOUNTS["truth"], "mine": AMOUNTS["pred"], "age": NOISE}, "--pred mine"),
        ({"mpg": AMOUNTS["truth"], "age": NOISE + 22, "prediction": AMOUNTS["pred"]}, "--truth mpg"),
        ({"risk": SCORE, "sick": TRUTH, "male": NOISE > 0}, "--truth sick --score risk"),
        ({"male": NOISE > 0, "sick": TRUTH, "prediction": FLAGGED}, "--truth sick"),
        ({"truth": np.array(["a, b", "c"])[1 - TRUTH], "score": SCORE}, "--positive 'a, b'"),
        ({"actual": AMOUNTS["truth"], **{f"q{q}": AMOUNTS["pred"] + q for q in (10, 50, 80)}}, "--pred q50"),
        ({"scan": FLAGGED, "biopsy": TRUTH}, None),
        ({"male": NOISE > 0, "smoker": TRUTH, "age": NOISE[::-1]}, None),
        ({"actual": AMOUNTS["truth"], "age": NOISE}, None),
        ({"truth": np.array(["dog", "cat"])[TRUTH], "pred": FLAGGED}, None),
    ],
)
def test_a_command_is_suggested_only_where_plausible_and_runs_as_printed(table, example, cli):
    pd.DataFrame(table).to_csv("in.csv", index=False)
    _, _, command = cli("in.csv", status=1).stderr.partition("For example:")
    assert command.strip() == (f"reportgen in.csv {example}" if example else "")
    if example:
        cli([*shlex.split(command)[1:], "--json"])


def test_the_first_case_is_never_suggested_as_the_header():
    asked = question(write("cat,dog\ncat,cat\ndog,dog\ndog,cat\n"))
    assert ("no header" in asked.problem, asked.example) == (True, {})
    pd.DataFrame({"score": SCORE, "truth": TRUTH}).to_csv("in.csv", index=False, header=False)
    assert question("in.csv").example == {"no_header": True, "truth": "2", "score": "1"}


def test_a_matrix_with_empty_cells_is_known_under_any_name_for_its_counts():
    assert question(write("truth,pred,k\na,a,9\na,b,2\nb,b,7\nb,c,1\nc,a,3\nc,c,8\n")).example["weight"] == "k"
    assert read("truth,pred,k\na,a,9\na,b,2\nb,b,7\nc,c,8\n")["rows"] == 4


def test_other_facts_about_a_model_are_no_rivals():
    truth = AMOUNTS["truth"]
    others = {
        "xgb_seconds": NOISE,
        "lstm_seconds": NOISE[::-1],
        "svr_error": truth + 3,
        "Lasso median": truth + 4,
        "predicted_spike": FLAGGED,
    }
    report = document({"actual": truth, **others, "Lasso": truth + 1, "ARIMA": truth + 2})
    assert (report["choices"]["pred"], [found["against"] for found in report["comparisons"]]) == ("Lasso", ["ARIMA"])


def test_rivals_predict_the_same_thing():
    sales = AMOUNTS["truth"]
    table = {"sales": sales, "cost_pred_xgb": NOISE, "sales_pred_xgb": sales + 1, "sales_pred_rf": sales + 2}
    report = document(table, truth="sales")
    assert (values(report)["mae"], len(report["comparisons"])) == (pytest.approx(1), 1)


def test_orange_names_its_scores_after_the_model():
    said = {"My tree": ANIMALS[THREE["pred"]], **by_class("My tree ({})", THREE["score"])}
    found = values(document({"species": ANIMALS[THREE["truth"]], "Fold": np.arange(120) % 5, **said}))
    assert (found["accuracy"], found["log_loss"]) == pytest.approx((RIGHT, log_loss(THREE["truth"], THREE["score"])))


def test_predictions_that_follow_another_numbering_of_the_truth_are_a_question():
    table = {"target": (THREE["truth"] + 1) % 3, "label": THREE["truth"], "prediction": THREE["pred"]}
    assert question(table).example == {"truth": "label"}
    assert document(table | {"target": THREE["truth"], "label": table["target"]})["choices"]["truth"] == "target"


@pytest.mark.parametrize(
    ("table", "role", "chosen"),
    [
        ({"fraud": TRUTH, "score": SCORE}, "truth", "fraud"),
        ({"actual_rain": NOISE, "pred_wind": SCORE, "pred_rain": NOISE + 1}, "pred", "pred_rain"),
        (
            {"truth": POLARITY[TRUTH], "prediction": FLAGGED, "predictedLabel": POLARITY[FLAGGED]},
            "pred",
            "predictedLabel",
        ),
        ({"truth": THREE["truth"], "prob": THREE["score"].max(axis=1), "probs": THREE["score"]}, "score", ["probs"]),
        ({"id": np.arange(120) % 5, ".row": np.arange(120) + 7, "truth": TRUTH, "pred": FLAGGED}, "id", [".row"]),
    ],
)
def test_what_parts_columns_with_equally_good_names(table, role, chosen):
    assert document(table)["choices"][role] == chosen


def test_wekas_distribution_runs_on_under_blank_names():
    lines = ["inst#,actual,predicted,error,distribution,,"]
    for row, (truth, said, scores) in enumerate(zip(THREE["truth"], THREE["pred"], THREE["score"], strict=True)):
        labels = [f"{code + 1}:{ANIMALS[code]}" for code in (truth, said)]
        starred = [f"{'*' * (code == int(said))}{score:.9f}" for code, score in enumerate(scores)]
        lines.append(",".join([str(row + 1), *labels, "" if truth == said else "+", *starred]))
    found = values(read("\n".join(lines)))
    assert (found["accuracy"], found["log_loss"]) == pytest.approx((RIGHT, log_loss(THREE["truth"], THREE["score"])))


@pytest.mark.parametrize("form", ["Rp {},5 jt", "R$ {}k", "XAF {}.25"])
def test_amounts_after_a_currencys_letters_are_no_classes(form):
    amounts = [form.format(number) for number in range(10, 40)]
    assert "plain numbers" in question({"truth": amounts, "pred": amounts[::-1]}).remedy


def test_a_class_without_its_column_of_scores_is_named():
    four = draw("multiclass", 120, classes=4)
    table = {"truth": four["truth"], "pred": four["pred"], **by_class("prob_{}", four["score"][:, :3], "012")}
    assert 'each class but "3"' in question(table).problem


def test_oranges_class_flag_names_the_truth():
    rows = "".join(f"{truth}\t{1 - truth}\t{said}\n" for truth, said in zip(TRUTH, FLAGGED, strict=True))
    path = write(f"churn\ttarget\tpred\ndiscrete\tdiscrete\tdiscrete\nclass\t\tmeta\n{rows}", "in.tab")
    assert values(document(path))["accuracy"] == pytest.approx(np.mean(TRUTH == FLAGGED))
    assert document(path, truth="target")["choices"]["truth"] == "target"


def test_choosing_one_models_scores_does_not_make_its_answers_the_truth():
    said = {"Naive Bayes": ANIMALS[THREE["pred"]], **by_class("Naive Bayes ({})", THREE["score"])}
    said |= {"kNN": np.roll(said["Naive Bayes"], 1), **by_class("kNN ({})", np.roll(THREE["score"], 1, axis=0))}
    table = {"species": ANIMALS[THREE["truth"]], **said}
    report = document(table, score=list(by_class("Naive Bayes ({})", THREE["score"])))
    assert (report["choices"]["truth"], values(report)["accuracy"]) == ("species", pytest.approx(RIGHT))


def test_another_numbering_is_noticed_behind_the_fields_of_a_spark_vector():
    table = {"target": 1 - TRUTH, "label": TRUTH, "rawPrediction.type": np.ones(120, int), "prediction": FLAGGED}
    assert question(table).example == {"truth": "label"}


def test_a_second_target_beside_a_plain_prediction_is_judged_too():
    table = {
        "label": TRUTH,
        "pred_label": FLAGGED,
        "risk": ANIMALS[THREE["truth"]],
        "pred_risk": ANIMALS[THREE["pred"]],
    }
    assert [each["name"] for each in document(table)["targets"]] == ["label", "risk"]


def test_class_ids_are_read_unless_the_names_stand_beside_them():
    table = {"true_label_id": THREE["truth"], "pred_label_id": THREE["pred"]}
    assert values(document(table))["accuracy"] == pytest.approx(RIGHT)
    report = document(table | {"true_name": ANIMALS[THREE["truth"]], "pred_name": ANIMALS[THREE["pred"]]})
    assert (report["choices"]["truth"], report["choices"]["pred"]) == ("true_name", "pred_name")
    assert "notes" not in report


@pytest.mark.parametrize("in_one_cell", [False, True])
def test_the_suggested_order_of_classes_follows_the_scores(in_one_cell):
    scores = (THREE["score"] + ONE_HOT[THREE["truth"]])[:, [2, 0, 1]] / 2
    columns = {"probs": list(scores)} if in_one_cell else by_class("prob_{}", scores, ["home", "draw", "away"])
    assert question({"actual": ANIMALS[THREE["truth"]], **columns}).example == {"classes": "dog,cat,cow"}


def test_no_command_is_suggested_for_the_luckiest_pair_of_inputs():
    random = np.random.default_rng(3)
    table = {f"flag_{name}": random.integers(0, 2, 10) for name in "abcde"}
    assert not question(table | {f"share_{name}": random.random(10) for name in "abcde"}).example


def test_neither_of_two_equally_common_classes_is_called_the_rarer():
    table = {"actual": ["cat", "dog"] * 3, "pred": ["cat"] * 5 + ["dog"]}
    assert document(table)["choices"]["positive_reason"] == "first"
    assert document({name: cells[1:] for name, cells in table.items()})["choices"]["positive_reason"] == "rarer"


SALES = AMOUNTS["truth"]
RIVALS = {"actual": SALES, "XGBoost": SALES + 1, "LSTM": SALES - 1}
LABELLED = {"actual": ANIMALS[THREE["truth"]], "pred": ANIMALS[THREE["pred"]]}


@pytest.mark.parametrize(
    ("table", "left_out"),
    [
        (RIVALS | {"Zephyr": SALES + NOISE / 10, "humidity": NOISE}, '"Zephyr"'),
        (RIVALS | {"RF_basic": NOISE}, '"RF_basic"'),
        ({"y_true": SALES, "y_pred": SALES + 1, "price_true": NOISE, "price_pred": NOISE + 1}, '"price_pred"'),
        (LABELLED | {"choice": np.append(LABELLED["actual"][:-9], ["cat"] * 9)}, '"choice"'),
        ({"y": TRUTH, "pred_lr": FLAGGED, "pred_rf": np.roll(FLAGGED, 1), "p_final": SCORE}, '"p_final"'),
    ],
)
def test_a_models_column_that_is_not_used_is_named(table, left_out):
    assert notes(document(table))["passed-over"].startswith(f"{left_out} may also come from a model")


@pytest.mark.parametrize(
    ("table", "options"),
    [
        (RIVALS | {"lag_1": SALES + 0.5, "humidity": NOISE}, {}),
        (RIVALS, {"pred": "LSTM"}),
        (LABELLED | {"pred_index": THREE["pred"], "species": LABELLED["actual"]}, {}),
        ({"actual": SALES, "pred": SALES + 1, "list_price": SALES + 2}, {}),
    ],
)
def test_inputs_and_copies_are_not_named_as_a_models(table, options):
    assert "notes" not in document(table, **options)
