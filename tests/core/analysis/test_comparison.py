import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import average_precision_score, roc_auc_score

import reportgen
from reportgen.core.metrics.curves import curve, mean_curve
from reportgen.core.stats.distribution import Distribution
from tests.helpers import document, draw, findings, read, refusal, write


def saved(frame, name="old.csv"):
    frame.to_csv(name, index=False)
    return name


@pytest.fixture
def new():
    return pd.DataFrame({"id": np.arange(400) + 7000, **draw("binary", 400)})


def test_mid_p_mcnemar_reference():
    truth = np.arange(100) % 2
    ours, theirs = truth ^ (np.arange(100) < 6), truth ^ (np.arange(100) >= 84)
    (comparison,) = document(truth=truth, pred={"ours": ours, "theirs": theirs})["comparisons"]
    assert (comparison["fixed"], comparison["broken"]) == (16, 6)
    assert comparison["mcnemar_p"] == pytest.approx(0.03469, abs=1e-5)


@pytest.mark.parametrize("seed", range(3))
def test_paired_auc_interval_agrees_with_delong(seed):
    random = np.random.default_rng(seed)
    truth = random.random(1000) < 0.3
    ours = 1.5 * truth + random.normal(size=1000)
    theirs = ours + random.normal(0, 0.7, 1000)
    ahead = [1.0 * (score[truth][:, None] > score[~truth]) for score in (ours, theirs)]
    gain = ahead[0] - ahead[1]
    half = 1.96 * np.sqrt(gain.mean(1).var(ddof=1) / truth.sum() + gain.mean(0).var(ddof=1) / (~truth).sum())
    auc = document(truth=truth, score={"ours": ours, "theirs": theirs})["comparisons"][0]["metrics"]["roc_auc"]
    assert (auc["low"], auc["high"]) == pytest.approx((gain.mean() - half, gain.mean() + half), abs=0.1 * half)


def test_pairs_by_id_in_any_order(new):
    (comparison,) = document(new, against=saved(new[::-1]))["comparisons"]
    assert (comparison["paired"], comparison["verdict"], comparison["data_changed"]) == (True, "unclear", False)
    assert comparison["fixed"] == comparison["broken"] == 0


def test_without_ids_pairs_only_identical_truths(new):
    new = new.drop(columns="id")
    assert document(new, against=saved(new))["comparisons"][0]["paired"]
    assert not document(new, against=saved(new[::-1]))["comparisons"][0]["paired"]


def test_compares_on_the_shared_rows(new):
    report = document(new, against=saved(new[100:]))
    assert (report["rows"], report["comparisons"][0]["rows"]) == (400, 300)
    assert report["comparisons"][0]["metrics"]["accuracy"]["value"] == pytest.approx(
        (new.truth == new.pred)[100:].mean()
    )
    assert "300 cases" in findings(report)["data-changed"]["text"]


def test_late_labels_judge_both_on_the_newer_truth(new):
    (comparison,) = document(new, against=saved(new.assign(truth=new.truth ^ (new.index < 9))))["comparisons"]
    assert (comparison["relabelled"], comparison["metrics"]["accuracy"]["change"]) == (9, 0)
    with pytest.raises(reportgen.InputError, match="not the same cases"):
        document(new, against=saved(new.assign(truth=new.truth.to_numpy()[::-1])))


def test_good_ranking_does_not_hide_worse_decisions(new):
    report = document(new.assign(pred=0), against=saved(new))
    assert (report["comparisons"][0]["decided_by"], report["comparisons"][0]["verdict"]) == (
        "balanced_accuracy",
        "worse",
    )


def test_names_the_segments_that_got_worse():
    old = pd.DataFrame(draw("regression", 900)).assign(shop=list("abc") * 300)
    report = document(old.assign(pred=old.pred + 20 * (old.shop == "b")), against=saved(old), by="shop")
    assert [segment["value"] for segment in report["comparisons"][0]["worse_segments"]] == ["b"]


def test_the_other_model_may_predict_another_class():
    write("truth,pred\na,d\nb,b\nc,c\n", "old.csv")
    assert read("truth,pred\na,a\nb,b\nc,c\n", against="old.csv")["comparisons"][0]["fixed"] == 1


@pytest.mark.parametrize("name", ["old.json", "old.html"])
def test_compares_with_a_saved_report(new, name):
    reportgen.evaluate(new.assign(score=new.score.to_numpy()[::-1])).save(name)
    (comparison,) = document(new, against=name)["comparisons"]
    assert (comparison["paired"], comparison["verdict"], comparison["data_changed"]) == (True, "better", False)
    assert "data-changed" in findings(document(new[:200], against=name))
    assert "positive" in refusal(new.to_csv(index=False), against=name, positive=0)


STACKED = "model,actual,predicted\nridge,1.5,2.5\nridge,3.5,4.5\nridge,6,5\ntree,1.5,4.5\ntree,3.5,0.5\ntree,6,9\n"


@pytest.mark.parametrize(("model", "mae", "change"), [(None, 1, -2), ("tree", 3, 2)])
def test_stacked_models_are_never_pooled(model, mae, change):
    report = read(STACKED, model=model)
    assert (report["rows"], report["metrics"]["mae"]["value"]) == (3, mae)
    assert report["comparisons"][0]["metrics"]["mae"]["change"] == change


def test_stacked_models_under_any_name_are_told_by_their_ids():
    text = "id,attempt,actual,predicted\n1,a,1.5,2\n2,a,2.5,2\n2,b,2.5,4\n1,b,1.5,4\n"
    assert read(text)["choices"]["model_column"] == "attempt"


def test_a_baseline_column_replaces_the_no_model_rule():
    mae = read("actual,predicted,last_week\n1.5,2.5,3.5\n5,6,3\n9,8,7\n", baseline="last_week")["metrics"]["mae"]
    assert (mae["value"], mae["baseline"], mae["baseline_rule"]) == (1, 2, "column")


@pytest.mark.parametrize(("column", "marks"), [("clf", ["rf", "lr"]), ("attempt", ["a", "b"]), ("mtry", [2, 4])])
def test_stacked_binary_models_without_ids_are_split_or_asked_about(new, column, marks):
    both = pd.concat([new.drop(columns="id").assign(**{column: mark}) for mark in marks])
    if column == "mtry":
        assert "model_column='mtry'" in refusal(both.to_csv(index=False))
    else:
        assert read(both.to_csv(index=False))["rows"] == 400
    if column == "clf":
        assert "model_column='clf'" in refusal(both[1:].to_csv(index=False))


def test_a_change_in_a_share_stays_within_one():
    change = document(truth=[0, 1, 1], pred={"a": [0, 1, 0], "b": [1, 1, 1]})["comparisons"][0]["metrics"]["accuracy"]
    assert (change["low"], change["high"]) == (-1, 1)


def test_the_curve_over_all_classes_has_their_mean_areas():
    data = draw("multiclass", 900)
    own = np.eye(6, dtype=bool)[data["truth"]]
    tables = [Distribution.of(data["score"][:, index], None, own[:, index]) for index in range(6)]
    mean = mean_curve([curve(table, "", None, 0) for table in tables])
    missed = 1 - mean.alarm_rate[:-1]
    assert missed.mean() == pytest.approx(roc_auc_score(own, data["score"]), abs=0.01)
    assert mean.precision[:-1].mean() == pytest.approx(average_precision_score(own, data["score"]), abs=0.02)


def test_a_missing_file_beside_a_real_one_is_no_first_run(new):
    report = document(new, against=[saved(new), "absent.csv"], first_run_ok=True)
    assert findings(report)["first-run"]["text"] == 'One comparison is missing. "absent.csv" does not exist.'


def test_a_threshold_is_converted_to_the_other_models_scale(new):
    old = new[["id", "truth"]].assign(logit=np.log(new["score"] / (1 - new["score"])))
    (comparison,) = document(new, against=saved(old), threshold=0.305)["comparisons"]
    assert (comparison["fixed"], comparison["broken"]) == (0, 0)


def test_unrelated_cases_with_a_rare_class_are_not_late_labels():
    ours, theirs = (
        pd.DataFrame({"id": np.arange(1000), "truth": np.arange(1000) % 20 == n, "pred": np.arange(1000) % 10 == n})
        for n in (0, 1)
    )
    with pytest.raises(reportgen.InputError, match="not the same cases"):
        document(ours, against=saved(theirs))


def test_an_earlier_file_can_borrow_the_truth(new):
    (comparison,) = document(new, against=saved(new.drop(columns="truth")[::-1]))["comparisons"]
    assert (comparison["paired"], comparison["metrics"]["roc_auc"]["change"]) == (True, 0)


def test_against_takes_tables_and_reports(new):
    comparisons = document(new, against=[new, reportgen.evaluate(new)])["comparisons"]
    assert [comparison["paired"] for comparison in comparisons] == [True, True]


def test_a_rivals_gaps_take_no_rows_from_the_reviewed_model(new):
    table = new.assign(other=new["score"].mask(new.index < 100)).drop(columns="pred")
    report = document(table, score=["score", "other"])
    assert report["metrics"]["roc_auc"]["value"] == pytest.approx(roc_auc_score(new["truth"], new["score"]))


def test_other_weights_are_other_data(new):
    reportgen.evaluate(new.assign(w=new["truth"] + 1), weight="w").save("old.json")
    assert "data-changed" in findings(document(new, against="old.json"))


@pytest.mark.parametrize(("factor", "decided_by"), [(2.2, "r2"), (1, "rmse")])
@pytest.mark.parametrize("is_stored", [False, True])
def test_a_larger_unit_is_no_gain(factor, decided_by, is_stored):
    """The new model errs by 6 kilograms. The old one erred by 4 on other cases, and may have been saved in pounds."""
    random = np.random.default_rng(0)
    (now, before), noise = random.normal(50, 10, (2, 400)), random.normal(size=400)
    old = pd.DataFrame({"truth": before, "pred": before + 4 * noise}) * factor
    (found,) = document(truth=now, pred=now + 6 * noise, against=document(old) if is_stored else old)["comparisons"]
    assert (found["verdict"], found["decided_by"]) == ("worse", decided_by)


@pytest.mark.parametrize(
    ("spread", "error", "verdict", "decided_by"),
    [
        (10_000, 3000, "unclear", "r2"),  # Grams, and a better model.
        (10_000, 9000, "worse", "r2"),
        (30, 6.3, "unclear", "r2"),  # The same model on more varied cases.
        (30, 3, "better", "rmse"),
        (12, 9, "worse", "rmse"),
    ],
)
def test_a_smaller_unit_is_no_loss_and_more_varied_cases_are_no_gain(spread, error, verdict, decided_by):
    """The old model erred by 6 kilograms, on cases that vary by 10."""
    truths, errors = np.random.default_rng(0).normal(size=(2, 2, 400))
    old = pd.DataFrame({"truth": 10 * truths[0], "pred": 10 * truths[0] + 6 * errors[0]})
    report = document(truth=spread * truths[1], pred=spread * truths[1] + error * errors[1], against=old)
    assert [(found["verdict"], found["decided_by"]) for found in report["comparisons"]] == [(verdict, decided_by)]
    assert ("both use one unit" in str(report["findings"])) == (verdict == "unclear")
