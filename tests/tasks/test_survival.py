"""Survival: values against scikit-survival, the direction of a score, and what is taken for follow-up."""

import numpy as np
import pandas as pd
import pytest
from sksurv import metrics
from sksurv.nonparametric import kaplan_meier_estimator
from sksurv.util import Surv

import reportgen
from reportgen.tasks.survival import cohort, shape
from tests.helpers import document, findings, values
from tests.studies import survival as study

AT = 12


def followed(count=400, seed=0):
    """The true chance of the event by the horizon. Times and risks both have ties."""
    random = np.random.default_rng(seed)
    rate = np.exp(random.normal(size=count).round(1)) / 24
    lasted, end = np.ceil(random.exponential(1 / rate)), np.ceil(random.uniform(0, 36, count))
    end[0], lasted[0] = 40, 99
    return pd.DataFrame({"time": np.minimum(lasted, end), "event": (lasted <= end) * 1, "risk": 1 - np.exp(-AT * rate)})


def harrell(table):
    return pytest.approx(metrics.concordance_index_censored(table["event"] == 1, table["time"], table["risk"])[0])


@pytest.mark.parametrize("stretch", [10, 1000])
def test_values_agree_with_scikit_survival(stretch, monkeypatch):
    monkeypatch.setattr(cohort, "SHORTEST_STRETCH", stretch)
    table = followed()
    truth, report = Surv.from_arrays(table["event"], table["time"]), document(table, at=AT)
    times, lasting = kaplan_meier_estimator(table["event"] == 1, table["time"])
    one_risk = np.full(len(table), lasting[times == AT][0])
    assert values(report)["c_index"] == harrell(table)
    assert [values(report)[key] for key in ("c_index_uno", "roc_auc", "brier")] == pytest.approx(
        [
            metrics.concordance_index_ipcw(truth, truth, table["risk"])[0],
            metrics.cumulative_dynamic_auc(truth, truth, table["risk"], AT)[0][0],
            metrics.brier_score(truth, truth, 1 - table["risk"], AT)[1][0],
        ]
    )
    assert report["metrics"]["brier"]["baseline"] == pytest.approx(
        metrics.brier_score(truth, truth, one_risk, AT)[1][0], rel=1e-3
    )
    lowest = table.nsmallest(report["survival"]["risk_groups"][0]["cases"], "risk")
    times, lasting = kaplan_meier_estimator(lowest["event"] == 1, lowest["time"])
    assert report["survival"]["risk_groups"][0]["by_then"] == pytest.approx(1 - lasting[times <= AT][-1])
    assert report["survival"]["censored"] == (table["event"] == 0).sum()


@pytest.mark.parametrize(
    ("name", "sign", "options"),
    [
        ("predicted_time", -1, {}),
        ("survival_prob", -1, {}),
        ("prediction", -1, {}),
        ("riskScore", 1, {}),
        ("score", 1, {}),
        ("x", 1, {"score": "x"}),
        ("x", -1, {"pred": "x"}),
        ("12", -1, {"at": 12}),
    ],
)
def test_the_direction_comes_from_the_name_or_the_option(name, sign, options):
    table = followed()
    turned = table.drop(columns="risk").assign(**{name: 9 + sign * table["risk"]})
    assert values(document(turned, **options))["c_index"] == harrell(table)


def test_and_never_from_how_well_it_does():
    table = followed().assign(risk=lambda table: -table["risk"])
    report = document(table)
    assert values(report)["c_index"] == harrell(table)
    assert report["verdict"]["signal"] == "weak"
    assert "risk-reversed" in findings(report)


def test_a_chance_to_last_is_the_other_side_of_a_risk():
    table = followed()
    lasting = table.drop(columns="risk").assign(surv_prob=1 - table["risk"])
    assert values(document(lasting, at=AT)) == pytest.approx(values(document(table, at=AT)))


@pytest.mark.parametrize(
    ("time", "event", "marks"),
    [("futime", "fustat", (0, 1)), ("time", "status", (1, 2)), ("ttcancer", "cancer", ("FALSE", "TRUE")),
     ("duration", "censored", (True, False)), ("os_months", "vital_status", ("Alive", "Dead"))],
)  # fmt: skip
def test_events_as_they_are_saved(time, event, marks):
    table = followed()
    saved = {time: table["time"], event: np.array(marks)[table["event"]], "risk": table["risk"]}
    assert values(document(saved))["c_index"] == harrell(table)


@pytest.mark.parametrize(("times", "is_off"), [(1, False), (0.5, True)])
def test_probabilities_are_checked_at_the_horizon(times, is_off):
    report = document(followed(3000).assign(risk=lambda table: times * table["risk"]), at=AT)
    assert ("risks-off" in findings(report)) == is_off
    assert (report["verdict"]["signal"] == "good") != is_off


def test_the_scan_finds_where_the_risks_are_random_and_not_where_they_are_alike():
    table = followed(4000).assign(site=lambda table: np.where(table.index % 4, "old", "new"))
    table["stage"] = pd.qcut(table["risk"] + np.random.default_rng(1).normal(0, 0.05, 4000), 4, list("abcd")).astype(
        str
    )
    assert [each for each in document(table).get("slices", ()) if each["weak"]] == []
    table.loc[table["site"] == "new", "risk"] = followed(1000, seed=1)["risk"].to_numpy()
    assert [(each["columns"], each["weak"]) for each in document(table.drop(columns="stage"))["slices"]] == [
        (["site"], True)
    ]


def test_rivals_are_compared_on_the_same_subjects():
    table = followed(1000)
    (found,) = document(table, against=[table.assign(risk=followed(1000, seed=1)["risk"])])["comparisons"]
    assert (found["paired"], found["verdict"]) == (True, "better")


def test_a_classifier_with_a_time_stays_one():
    table = followed().rename(columns={"risk": "score"})
    for classifier in (table.rename(columns={"event": "label"}), table.assign(y_true=table["event"][::-1].to_numpy())):
        assert document(classifier)["task"] == "binary"
    assert document(table, truth="event", score="score")["task"] == "binary"


@pytest.mark.parametrize(
    ("change", "options", "said"),
    [
        (lambda table: table.rename(columns={"event": "died", "risk": "prob"}), {}, "how long each case was followed"),
        (lambda table: table.rename(columns={"risk": "prediction"}), {}, "an early event or a late one"),
        (lambda table: table.assign(event=table.index % 3), {}, "whether the event was seen"),
        (lambda table: table.rename(columns={"event": "status", "risk": "predicted_time"}), {}, "how long each case"),
        (lambda table: table, {"at": 365}, "followed beyond 365"),
    ],
)
def test_what_is_in_doubt_is_a_question(change, options, said):
    with pytest.raises(reportgen.InputError, match=said):
        document(change(followed()), **options)


def test_too_many_subjects_are_refused(monkeypatch):
    monkeypatch.setattr(shape, "MOST_SUBJECTS", 400)
    assert document(followed(400))["task"] == "survival"
    with pytest.raises(reportgen.InputError, match="has 401 subjects, and the limit is 400"):
        document(followed(401))
    with pytest.raises(reportgen.InputError, match="has 400 subjects, and the limit is 200"):
        document(followed(400).assign(ward=["a", "b"] * 200), by="ward")


def test_without_an_event_nothing_is_judged():
    report = document(followed().assign(event=0))
    assert values(report)["c_index"] is None
    assert report["verdict"]["signal"] != "good"


@pytest.mark.slow
def test_the_ranges_hold():
    assert min(study.coverage("half cut short", 100, 150).values()) > 0.88


def test_an_infinite_time_is_named():
    table = followed()
    table.loc[7, "time"] = np.inf
    with pytest.raises(reportgen.ReportgenError, match='row 8, column "time"'):
        document(table)
