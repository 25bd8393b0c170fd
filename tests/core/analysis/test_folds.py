"""Cross-validation: results over the folds, repeats, and tuning candidates."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import mean_absolute_error, roc_auc_score
from sklearn.model_selection import RepeatedKFold, RepeatedStratifiedKFold, ShuffleSplit, StratifiedShuffleSplit

import reportgen
from tests.helpers import document, findings, html_of, visible


def cross_validation(rows=120, folds=4, repeats=1, noise=1.0, seed=0):
    """As caret saves it."""
    random = np.random.default_rng(seed)
    truth, own = random.normal(50, 5, rows), random.normal(size=rows)
    parts = []
    for repeat in range(repeats):
        fold = random.permutation(rows) % folds + 1
        resample = [f"Fold{each}.Rep{repeat + 1}" if repeats > 1 else f"Fold{each}" for each in fold]
        pred = truth + noise * own + random.normal(0, 0.1, rows)
        parts.append(pd.DataFrame({"pred": pred, "obs": truth, "rowIndex": np.arange(rows) + 1, "Resample": resample}))
    return pd.concat(parts, ignore_index=True)


def maes(table):
    return np.array([mean_absolute_error(fold["obs"], fold["pred"]) for _, fold in table.groupby("Resample")])


@pytest.mark.parametrize("repeats", [1, 3])
def test_the_mean_over_folds_has_the_corrected_range(repeats):
    table = cross_validation(repeats=repeats)
    report, each = document(table), maes(table)
    half = stats.t.ppf(0.975, len(each) - 1) * each.std(ddof=1) * np.sqrt(1 / len(each) + 30 / 90)
    found = report["folds"]["metrics"]["mae"]
    assert (report["rows"], report["cases"], report["folds"]["count"]) == (120 * repeats, 120, 4 * repeats)
    assert [found[part] for part in ("mean", "sd", "low", "high")] == pytest.approx(
        [each.mean(), each.std(ddof=1), each.mean() - half, each.mean() + half]
    )
    assert report["metrics"]["mae"]["value"] == pytest.approx(mean_absolute_error(table["obs"], table["pred"]))
    assert "duplicate-ids" not in findings(report)


@pytest.mark.parametrize("dropped", [[], ["rowIndex"]], ids=["with ids", "without ids"])
def test_repeats_do_not_narrow_the_pooled_range(dropped):
    once, often = (document(cross_validation(repeats=n).drop(columns=dropped))["metrics"]["mae"] for n in (1, 9))
    assert often["high"] - often["low"] == pytest.approx(once["high"] - once["low"], rel=0.15)


@pytest.mark.parametrize(
    "marks",
    [
        {"fold": "{fold}"},
        {"kfold": "{fold}"},
        {"id": "Fold{fold}", ".row": "{row}"},
        {"iteration": "{fold}", "row_ids": "{row}"},
    ],
    ids=["fold", "kfold", "tidymodels", "mlr3"],
)
def test_each_tools_folds_are_found(marks):
    table = cross_validation()
    named = table[["obs", "pred"]].assign(
        **{
            column: [form.format(fold=name[-1], row=row) for row, name in enumerate(table["Resample"], 1)]
            for column, form in marks.items()
        }
    )
    assert document(named)["folds"]["metrics"]["mae"]["mean"] == pytest.approx(maes(table).mean())


def test_any_columns_can_be_named_as_repeat_and_fold():
    table = cross_validation(repeats=2)
    named = table.assign(part=table["Resample"].str[4], go=table["Resample"].str[-1]).drop(columns="Resample")
    folds = document(named, fold=["go", "part"])["folds"]
    assert (folds["count"], folds["repeats"]) == (8, 2)
    assert folds["metrics"]["mae"]["sd"] == pytest.approx(maes(table).std(ddof=1))


def test_a_fold_with_one_class_is_left_out_of_the_mean_auc_and_the_page_says_so():
    random = np.random.default_rng(1)
    table = pd.DataFrame({"fold": np.arange(200) % 4, "y_true": random.integers(2, size=200)})
    table.loc[table["fold"] == 3, "y_true"] = 0
    table["y_score"] = (table["y_true"] + random.random(200) * 3) / 4
    aucs = [roc_auc_score(fold["y_true"], fold["y_score"]) for name, fold in table.groupby("fold") if name != 3]
    report = reportgen.evaluate(table)
    found = report.to_dict()["folds"]["metrics"]["roc_auc"]
    assert (found["mean"], found["left_out"]) == (pytest.approx(np.mean(aucs)), 1)
    assert "1 fold" in visible(html_of(report))


def tuning():
    return pd.concat([cross_validation(noise=noise).assign(mtry=mtry) for mtry, noise in ((2, 3), (4, 1), (6, 2))])


def test_of_tuning_candidates_the_best_is_reviewed_and_called_optimistic():
    report = document(tuning())
    assert (report["rows"], report["choices"]["model"]) == (120, "mtry=4")
    assert report["folds"]["metrics"]["mae"]["mean"] == pytest.approx(maes(cross_validation()).mean())
    assert [each["against"] for each in report["comparisons"]] == ["mtry=6", "mtry=2"]
    assert "best of 3 candidates" in findings(report)["best-candidate"]["text"]


def test_another_candidate_can_be_reviewed_and_is_not_called_the_best():
    report = document(tuning(), model="6")
    assert report["choices"]["model"] == "mtry=6"
    assert "best-candidate" not in findings(report)


def test_a_lead_that_rests_on_one_fold_is_not_clear():
    ours = cross_validation(rows=2000)
    theirs = ours.assign(pred=ours["pred"] + 3 * (ours["Resample"] == "Fold1"))
    (by_fold,) = document(ours, against=theirs)["comparisons"]
    (by_case,) = document(ours.drop(columns="Resample"), against=theirs.drop(columns="Resample"))["comparisons"]
    assert (by_fold["verdict"], by_case["verdict"]) == ("unclear", "better")


def test_a_lead_in_every_fold_is_clear():
    (found,) = document(cross_validation(), against=cross_validation(noise=3))["comparisons"]
    assert (found["paired"], found["verdict"]) == (True, "better")


def test_leave_one_out_gives_only_pooled_results():
    report = document(cross_validation(folds=120))
    assert "folds" not in report
    assert report["cases"] == 120


def test_redaction_hides_the_results_of_tiny_folds():
    table = cross_validation(rows=20)
    assert "folds" in document(table)
    assert "folds" not in document(table, redact=True)


def test_the_verdict_says_when_its_counts_hold_each_case_several_times():
    once, twice = (document(cross_validation(repeats=n))["verdict"]["text"] for n in (1, 2))
    assert "Counts are of all 240 rows, which hold only 120 different cases." in twice
    assert "Counts are" not in once


def resampled(kind, rows=300, draws=25):
    random = np.random.default_rng(0)
    cases, parts = cross_validation(rows).drop(columns="Resample"), []
    for number in range(draws):
        held = random.permutation(rows)[: rows // 4]
        if kind == "bootstrap":
            held = np.setdiff1d(np.arange(rows), random.integers(rows, size=rows))
        parts.append(cases.iloc[held].assign(Resample=number))
    table = pd.concat(parts, ignore_index=True)
    return table.assign(pred=table["pred"] + random.normal(0, 0.1, len(table)))


def widths(report):
    return [each["mae"]["high"] - each["mae"]["low"] for each in (report["metrics"], report["folds"]["metrics"])]


@pytest.mark.parametrize("kind", ["bootstrap", "random split"])
@pytest.mark.parametrize(("decimals", "slack"), [(9, 0.02), (1, 0.25)])
@pytest.mark.parametrize("column", ["Resample", "iteration"])
def test_overlapping_resamples_get_the_ranges_that_ids_give(kind, decimals, slack, column):
    table = resampled(kind).round({"obs": decimals})
    report = document(table.drop(columns="rowIndex").rename(columns={"Resample": column}))
    assert widths(report) == pytest.approx(widths(document(table)), rel=slack)


def test_bootstraps_of_classes_are_known_by_their_names():
    table = resampled("bootstrap")
    table = table.assign(obs=table["obs"] > 50, pred=table["pred"] > 50)
    table["Resample"] = table["Resample"].map("Bootstrap{:02}".format)
    assert document(table.drop(columns="rowIndex"))["cases"] == pytest.approx(300, rel=0.03)


def numbered(splitter, truth, strata):
    held = [rows for _, rows in splitter.split(truth, strata)]
    rows, fold = np.concatenate(held), np.repeat(np.arange(len(held)), list(map(len, held)))
    pred = truth[np.where(np.arange(len(truth)) % 7, np.arange(len(truth)), 0)]
    table = pd.DataFrame({"fold": fold, "y_true": truth[rows], "y_pred": pred[rows]})
    return table.sample(frac=1, random_state=0)


AMOUNTS = np.random.default_rng(0).normal(50, 9, 403)
TRUTHS = {"amounts": AMOUNTS, "rounded": AMOUNTS.round() + 0.5, "classes": (AMOUNTS > 55).astype(int)}


@pytest.mark.parametrize("truth", TRUTHS)
@pytest.mark.parametrize("splitter", [RepeatedKFold, RepeatedStratifiedKFold])
@pytest.mark.parametrize(("folds", "repeats"), [(5, 3), (10, 10), (5, 1), (10, 1), (20, 1)])
def test_repeats_of_folds_that_are_numbered_straight_through_are_counted(truth, splitter, folds, repeats):
    table = numbered(splitter(n_splits=folds, n_repeats=repeats, random_state=0), TRUTHS[truth], TRUTHS["classes"])
    report = document(table)
    assert (report["folds"]["repeats"], report["cases"]) == (repeats, 403)


@pytest.mark.parametrize("bands", [10, 40])
def test_folds_that_are_stratified_by_the_amount_do_not_overlap(bands):
    truth = np.random.default_rng(0).integers(40, size=1000)
    table = numbered(RepeatedStratifiedKFold(n_repeats=1, random_state=0), truth, truth * bands // 40)
    assert document(table, task="regression")["folds"]["repeats"] == 1


def test_a_seed_under_which_no_case_comes_again_marks_no_folds():
    assert "folds" not in document(cross_validation().drop(columns="rowIndex").rename(columns={"Resample": "seed"}))


def drawn(splitter, name, rows=400):
    return numbered(splitter, TRUTHS["classes"][:rows], TRUTHS["classes"][:rows]).rename(columns={"fold": name})


@pytest.mark.parametrize(
    ("table", "repeats"),
    [
        (drawn(ShuffleSplit(25, test_size=0.25, random_state=0), "fold"), 6.25),
        (drawn(StratifiedShuffleSplit(25, test_size=0.25, random_state=0), "fold"), 6.25),
        (drawn(ShuffleSplit(10, test_size=0.25, random_state=0), "seed"), 2.5),
        (pd.concat([drawn(RepeatedKFold(n_repeats=1, random_state=n), "seed").assign(seed=n) for n in range(3)]), 3),
    ],
    ids=["random splits", "stratified splits", "seeds", "seeds on one test set"],
)
def test_draws_of_classes_without_ids_are_taken_to_overlap_and_the_page_says_so(table, repeats):
    report = reportgen.evaluate(table.sample(frac=1, random_state=1).reset_index(drop=True))
    found = report.to_dict()
    assert (found["folds"]["repeats"], found["cases"]) == (repeats, pytest.approx(400, abs=2))
    page = visible(html_of(report))
    assert "rows, taken as" in page and "nothing shows whether they share cases" in page


@pytest.mark.parametrize("name", ["fold", "Resample"])
def test_ten_folds_of_classes_are_taken_to_share_no_case(name):
    table = drawn(RepeatedKFold(n_splits=10, n_repeats=1, random_state=0), name)
    assert document(table.assign(**{name: table[name].map("Fold{:02}".format)}))["cases"] == 400


def test_ids_outrank_what_is_usual():
    table = drawn(RepeatedKFold(n_splits=20, n_repeats=1, random_state=0), "fold")
    assert document(table.assign(id=np.arange(400) * 7))["folds"]["repeats"] == 1
