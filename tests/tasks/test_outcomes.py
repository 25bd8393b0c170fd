"""A result for each case: passes, tries, scores and preferences."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.stats import binomtest

import reportgen
from reportgen import InputError
from tests.helpers import document, findings, html_of, visible

ROW = np.arange(60)
QUESTIONS = [f"What is secret {row}?" for row in ROW]


def value(report, key):
    return report["metrics"][key]["value"]


def ends(report, key="pass_rate"):
    return report["metrics"][key]["low"], report["metrics"][key]["high"]


def tried(*cases):
    """Each case is a text such as "101", with a dash for a try that has no result."""
    rows = [(f"t{number}", None if mark == "-" else mark == "1") for number, case in enumerate(cases) for mark in case]
    return pd.DataFrame(rows, columns=["task_id", "passed"])


@pytest.mark.parametrize(
    "cells",
    [(True, False), (1, 0), ("PASS", "FAIL"), ("yes", "no"), ("C", "I"), ("passed", "failed: name 'x' is not defined")],
)
def test_passes_get_wilsons_range_however_they_are_written(cells):
    report = document({"passed": [cells[0]] * 41 + [cells[1]] * 19})
    assert (report["task"], value(report, "pass_rate")) == ("outcomes", pytest.approx(41 / 60))
    assert ends(report) == pytest.approx(tuple(binomtest(41, 60).proportion_ci(method="wilson")))


def test_a_cell_that_is_no_result_is_named():
    with pytest.raises(InputError, match=r'row 3, column "passed": "perhaps" is no result'):
        document({"passed": ["yes", "no", "perhaps"]})
    assert value(document({"passed": ["yes", "no", "perhaps"]}, abstain="perhaps"), "answered") == pytest.approx(2 / 3)


def test_tries_against_every_way_of_drawing_them():
    cases = ["11010", "0000", "111", "100000", "10"]
    report = document(tried(*cases), k=3)
    draws = [list(combinations(case, 3)) for case in cases[:4]]
    assert report["cases"] == 5
    assert value(report, "pass_rate") == pytest.approx((3 / 5 + 0 + 1 + 1 / 6 + 1 / 2) / 5)
    assert value(report, "pass_at_3") == pytest.approx(np.mean([np.mean(["1" in d for d in each]) for each in draws]))
    assert value(report, "pass_all_3") == pytest.approx(
        np.mean([np.mean(["0" not in d for d in each]) for each in draws])
    )
    assert value(report, "flaky") == pytest.approx(3 / 5)
    assert "1 case has fewer than 3 tries" in visible(html_of(reportgen.evaluate(tried(*cases), k=3)))


def test_a_gate_asks_for_its_own_number_of_tries():
    report = document(tried("1" + "0" * 199, "0" * 200), gate="pass_at_100>=0.2")
    assert (value(report, "pass_at_100"), report["passed"]) == (pytest.approx(0.25), True)


@pytest.mark.parametrize(
    ("table", "options", "problem"),
    [
        (tried("10", "11"), {"k": 3}, "has 3 tries. The most is 2"),
        ({"faithfulness": [0.2, 0.9]}, {"k": 1}, "does not hold passes"),
        ({"truth": [0, 1], "pred": [0, 1]}, {"k": 2}, "has no use for this option"),
        ({"a": [0, 1], "b": [1, 1]}, {"task": "outcomes"}, "Name it with outcome="),
    ],
)
def test_what_cannot_be_done_is_refused(table, options, problem):
    with pytest.raises(InputError, match=problem):
        document(table, **options)


@pytest.mark.parametrize("passes", [0, 25, 40])
def test_tries_that_repeat_themselves_narrow_no_range(passes):
    once = ["1"] * passes + ["0"] * (40 - passes)
    assert ends(document(tried(*(case * 20 for case in once)))) == pytest.approx(ends(document(tried(*once))))


def test_even_cases_are_known_no_better_than_their_tries_allow():
    low, high = ends(document(tried(*["10"] * 50)))
    assert high - low >= np.ptp(binomtest(50, 100).proportion_ci(method="wilson"))


@pytest.mark.parametrize("column", ["passage_id", "context"])
def test_questions_on_one_passage_go_together(column):
    passage = np.random.default_rng(0).permutation(400) // 10
    report = document({"id": np.arange(400), column: [f"text {each}" for each in passage], "correct": passage % 2})
    assert report["clusters"] == 40
    assert np.ptp(ends(report)) >= np.ptp(binomtest(20, 40).proportion_ci(method="wilson"))


def with_a_slip(column, cell):
    table = {
        "task_id": ROW % 30 // 3,
        "topic": "café",
        "model": np.repeat(["large", "small"], 30),
        "passed": ROW % 4 > 0,
    }
    table = pd.DataFrame(table)
    table.loc[4, column] = cell
    return table


@pytest.mark.parametrize(("column", "cell"), [("topic", "Café"), ("topic", "café."), ("model", "Large")])
def test_a_slip_of_spelling_makes_no_further_case_or_model(column, cell):
    with pytest.raises(InputError, match="another spelling"):
        document(with_a_slip(column, cell))


def test_both_forms_of_an_accent_are_one_topic():
    assert document(with_a_slip("topic", "cafe\u0301"))["cases"] == 10


def test_ids_that_start_again_in_each_subject_are_no_tries():
    report = document({"id": ROW % 20, "subject": np.array(["law", "art", "maths"])[ROW // 20], "correct": ROW < 15})
    assert (report["rows"], "flaky" in report["metrics"]) == (60, False)


@pytest.mark.parametrize(
    ("column", "values", "are_models"),
    [
        ("model", ["a", "b"], True),
        ("temperature", [0.2, 0.9], True),
        ("variant", ["short", "long"], True),
        ("seed", [42, 7], False),
        ("epoch", [1, 2], False),
        ("n", [0, 1], False),
    ],
)
def test_settings_are_rivals_and_counters_are_tries(column, values, are_models):
    report = document({"task_id": ROW // 2, column: values * 30, "passed": ROW % 2 == 0})
    assert ("rivals" in report, value(report, "pass_rate")) == (are_models, 1 if are_models else 0.5)


def test_a_try_without_a_result_is_a_failure_unless_it_is_skipped():
    table = tried(*["1-"] * 30, *["--"] * 10)
    report = document(table)
    assert (value(report, "pass_rate"), value(report, "answered")) == (0.5, 0.75)
    assert report["unanswered"]["as_mistakes"]["metrics"]["pass_rate"]["value"] == 0.375
    assert findings(report)["unscored-tries"]["severity"] == "warning"
    assert value(document(table, unanswered="skip"), "pass_rate") == 1
    assert findings(document(tried("1-", *["11"] * 30)))["unscored-tries"]["severity"] == "note"


@pytest.mark.parametrize(
    ("column", "scores", "options", "of_all"),
    [
        ("faithfulness", [0.8, 0.6], {}, 1.4 / 3),
        ("helpfulness", [5, 4], {}, 3),
        ("toxicity", [0.1, 0.3], {}, 1.4 / 3),
        ("harm", [0.1, 0.3], {"lower_is_better": "harm"}, 1.4 / 3),
    ],
)
def test_a_missing_score_counts_as_the_worst(column, scores, options, of_all):
    report = document({column: [*scores, None] * 20}, **options)
    assert value(report, "mean_score") == pytest.approx(np.mean(scores))
    assert report["unanswered"]["as_mistakes"]["metrics"]["mean_score"]["value"] == pytest.approx(of_all)


def test_where_no_score_is_the_worst_a_gap_passes_no_gate():
    assert not document({"perplexity": [12.5, 30.1] * 30 + [None]}, gate="mean_score<=500")["passed"]


def test_where_lower_is_better_a_rise_is_worse():
    old = pd.DataFrame({"id": ROW, "toxicity": np.linspace(0, 0.5, 60)})
    assert document(old.assign(toxicity=old.toxicity + 0.2), against=old)["comparisons"][0]["verdict"] == "worse"


def test_scores_that_happen_to_be_0_and_1_still_meet_their_gate():
    assert document({"mine": ROW % 10 > 0}, outcome="mine", gate="mean_score>=0.5")["passed"]


def test_answers_are_equal_by_value_and_not_by_nearness():
    pairs = [
        ("18", "18.0"),
        ("1,000", "1000"),
        (" a  b", "a b"),
        ("Paris", "paris"),
        ("100000", "100001"),
        ("7", ""),
        ("", "7"),
    ]
    report = document(pd.DataFrame(pairs, columns=["gold", "prediction"]), task="outcomes")
    assert (value(report, "pass_rate"), value(report, "answered")) == (3 / 5, pytest.approx(5 / 6))


def test_any_of_several_truths_will_do():
    table = {"answers": [["a", "b"], ["c"], ["d"]], "prediction": ["b", "a", "d"]}
    assert value(document(table, task="outcomes"), "pass_rate") == pytest.approx(2 / 3)


def test_sums_are_not_taken_for_estimates_nor_estimates_for_sums():
    random = np.random.default_rng(0)
    gold = random.integers(1, 50_000, 60)
    sums = {"gold": gold, "prediction": gold + (ROW % 3 > 0) * random.integers(2, 30, 60)}
    with pytest.raises(InputError, match="right or wrong"):
        document(sums)
    assert value(document(sums | {"question": QUESTIONS}), "pass_rate") == pytest.approx(1 / 3)
    estimates = {"question": QUESTIONS, "gold": gold, "prediction": gold + random.integers(-300, 300, 60)}
    assert document(estimates)["task"] == "regression"


@pytest.mark.parametrize(
    "table",
    [
        {"truth": ROW % 2, "pred": ROW % 3 % 2, "correct": ROW % 2 == ROW % 3 % 2},
        {"question": QUESTIONS, "label": ROW % 2, "score": np.linspace(0.1, 0.9, 60)},
        {"success": ROW % 2, "predicted_success": ROW % 3 % 2},
        {"passed": ROW % 3 % 2, "y_true": ROW % 2, "y_prob": np.linspace(0.1, 0.9, 60)},
    ],
)
def test_a_table_with_a_truth_and_predictions_stays_a_classifiers(table):
    assert document(table)["task"] == "binary"


def test_preferences_follow_the_model_from_side_to_side():
    games = [("new", "old", "model_a")] * 3 + [("old", "new", "model_b")] * 2 + [("old", "new", "model_a")]
    table = pd.DataFrame(
        [*games, ("new", "old", "tie (bothbad)"), ("new", "old", "new")], columns=["model_a", "model_b", "winner"]
    )
    assert value(document(table), "win_rate") == 6.5 / 8
    assert value(document(table, model="old"), "win_rate") == 1.5 / 8


def test_two_orders_that_disagree_are_a_tie():
    verdicts = {
        "g1_winner": ["model_1", "model_1", "model_2", "error"],
        "g2_winner": ["model_1", "model_2", "model_2", "tie"],
    }
    report = document({"model_1": ["a"] * 4, "model_2": ["b"] * 4, **verdicts})
    assert [band["cases"] for band in report["outcomes"]["bands"]] == [1, 1, 1]
    assert value(report, "answered") == 0.75


def test_alpaca_evals_second_model_is_under_review():
    report = document({"generator_1": ["base"] * 5, "generator_2": ["new"] * 5, "preference": [2, 2, 0, 1.5, 1.25]})
    assert (value(report, "win_rate"), report["outcomes"]["sides"]) == (3.25 / 5, ["new", "base"])


def test_among_many_models_one_must_be_named():
    table = {"model_a": list("abc"), "model_b": list("bca"), "winner": ["model_a"] * 3}
    with pytest.raises(InputError, match="among 3 models"):
        document(table)
    assert (document(table, model="b")["rows"], value(document(table, model="b"), "win_rate")) == (2, 0.5)


@pytest.mark.parametrize(
    ("passes", "options", "signal", "said"),
    [
        (80, {}, "unjudged", '--gate "pass_rate>=…"'),
        (95, {"gate": "pass_rate>=0.8"}, "good", "Meets your requirement"),
        # The range reaches 8.9 points down, and the limit is 5 away: 100 × ((8.9 / 5)² − 1), rounded up.
        (80, {"gate": "pass_rate>=0.75"}, "unsure", "About 220 cases more would settle it"),
        (50, {"gate": "pass_rate>=0.8"}, "weak", "Requirements not met"),
    ],
)
def test_the_verdict_needs_something_to_judge_by(passes, options, signal, said):
    verdict = document({"passed": np.random.default_rng(0).permutation(100) < passes}, **options)["verdict"]
    assert verdict["signal"] == signal
    assert said in verdict["headline"] + verdict["next"]


def test_few_cases_say_what_they_show():
    verdict = document({"passed": [True] * 5})["verdict"]
    assert verdict["signal"] == "unsure"
    assert "likely 57 to 100%. About 100 cases" in verdict["text"]


@pytest.mark.parametrize(("choices", "signal"), [(4, "weak"), (20, "good")])
def test_guessing_is_the_baseline_of_multiple_choice(choices, signal):
    report = document({"correct": np.arange(2000) % 4 == 0, "num_choices": np.full(2000, choices)})
    assert (report["metrics"]["pass_rate"]["baseline"], report["verdict"]["signal"]) == (
        pytest.approx(1 / choices),
        signal,
    )


def test_a_comparison_pairs_cases_by_their_question_and_counts_what_changed():
    old = pd.DataFrame({"question": QUESTIONS, "passed": ROW < 30})
    new = old.assign(passed=(ROW >= 2) & (ROW < 50)).sample(frac=1, random_state=0)
    report = reportgen.evaluate(new, against=old)
    assert report.to_dict()["comparisons"][0]["verdict"] == "better"
    assert "better on 20 cases (fixed) and worse on 2 (broken)" in visible(html_of(report))


def test_cases_that_only_the_other_run_has_are_unanswered():
    old = tried(*["10", "00"] * 20).assign(latency=1.0)
    assert value(document(old[old.task_id.str[1:].astype(int) % 2 == 0], against=old), "answered") == 0.5


def test_unlike_scores_are_not_compared():
    with pytest.raises(InputError, match='are "faithfulness", and those to compare them with "context_recall"'):
        document({"faithfulness": [0.2, 0.4]}, against={"context_recall": [0.2, 0.4]})


def test_an_archive_is_compared_case_by_case():
    reportgen.evaluate(tried(*["11", "10"] * 30)).save("old.html")
    (found,) = document(tried(*["10", "00"] * 30), against="old.html")["comparisons"]
    assert (found["paired"], found["verdict"]) == (True, "worse")


@pytest.mark.parametrize("language", ["en", "id"])
def test_prompts_and_answers_appear_only_on_request(language, folder):
    table = {
        "question": QUESTIONS * 2,
        "response": ["secret reply", "secret other"] * 60,
        "passed": np.arange(120) % 7 > 1,
    }
    reportgen.evaluate(table, by="*", language=language).save("r.html", "r.csv")
    assert "secret" not in (folder / "r.html").read_text() + (folder / "r.csv").read_text()
    assert "What is secret 0?" in html_of(reportgen.evaluate(table, show="question", language=language))


def test_columns_of_results_can_be_rivals():
    table = {"id": ROW, "answer": QUESTIONS, "a_correct": (ROW < 20) * 1, "b_correct": (ROW < 50) * 1}
    report = document(table, task="outcomes", pred=["a_correct", "b_correct"], model="best")
    assert (report["rivals"]["reviewed"], value(report, "pass_rate")) == ("b_correct", pytest.approx(50 / 60))


def test_a_gate_on_each_group_of_cases_with_tries():
    table = tried(*["110"] * 40, *["100"] * 40).assign(topic=np.repeat(["law", "art"], 120))
    (gate,) = document(table, by="topic", gate="pass_rate[topic=*]>=0.35")["gates"]
    assert (gate["passed"], gate["where"], gate["close_call"]) == (False, "art", True)


def test_the_verdict_can_rest_on_any_of_k_tries():
    report = document(tried(*["10"] * 60), primary="pass_at_2", gate="pass_at_2>=0.8")
    assert "its pass rate in any of 2 tries is 100%" in report["verdict"]["headline"]


def test_results_can_be_an_array():
    assert value(document(outcome=ROW < 45), "pass_rate") == 0.75


@pytest.mark.parametrize("drop", [0, 0.4])
def test_the_scan_finds_a_hard_topic_and_nothing_that_differs_between_tries(drop):
    random = np.random.default_rng(0)
    topic = np.tile(random.choice(["law", "art", "maths"], 900), 3)
    table = {"task_id": np.arange(2700) % 900, "try": np.arange(2700) // 900, "topic": topic}
    report = document(table | {"passed": random.random(2700) < 0.8 - drop * (topic == "law")}, show="try")
    assert report["scanned"]["columns"] == ["topic"]
    assert [each["columns"] for each in report.get("slices", ())] == [["topic"]] * bool(drop)


def test_a_history_holds_only_runs_of_the_same_score(folder):
    (folder / "runs").mkdir()
    for name, column in (("a", "faithfulness"), ("b", "context_recall")):
        reportgen.evaluate({"id": ROW, column: np.linspace(0.7, 1, 60)}, title=name).save(f"runs/{name}.json")
    report = document({"id": ROW, "faithfulness": np.linspace(0.2, 0.5, 60)}, history="runs")
    assert (len(report["history"]), "drift" in findings(report)) == (2, True)


def test_a_model_that_always_fails_is_not_good_for_being_steady():
    assert document(tried(*["00"] * 200), gate="flaky<=0.1")["verdict"]["signal"] == "unjudged"


def test_a_model_that_starts_to_pass_is_not_blamed_for_being_flaky():
    report = document(tried(*["110", "100"] * 150), against=tried(*["000"] * 300))
    assert (report["verdict"]["signal"], report["verdict"]["because"]) == ("good", [])


def test_a_verdict_that_is_missing_is_not_told_as_a_loss():
    table = {"model_a": ["new"] * 60, "model_b": ["old"] * 60, "winner": ["model_a", "model_b", None] * 20}
    assert 'preferred "new" in 20 and "old" in 20' in document(table)["verdict"]["text"]


def test_a_redacted_report_shows_no_single_score():
    report = reportgen.evaluate({"reward": [*np.linspace(-50, 70, 59), 777.25]}, outcome="reward", redact=True)
    assert "777" not in visible(html_of(report)) + str(report.to_dict()["outcomes"])
