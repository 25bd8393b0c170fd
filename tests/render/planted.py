"""Inputs that between them raise every finding and every note, with a marker in all that redaction withholds.

A situation writes any files that it needs, and gives the arguments of `evaluate`.
"""

import numpy as np
import pandas as pd
from scipy.special import expit, logit, softmax

import reportgen
from tests.helpers import draw, write

MARKER, LONE_DATE, ROWS = "zqx", "2024-03-17", 600
SITUATIONS = {}
"""By name: the situation, and the codes that it must raise."""


def raises(*codes):
    return lambda situation: SITUATIONS.setdefault(situation.__name__, (situation, set(codes)))[0]


def planted(columns, **options):
    """With ids, a shown column, a group of 8 rows, and a date that only one row has."""
    table = pd.DataFrame(columns).reset_index(drop=True)
    row = np.arange(len(table))
    marks = {
        "id": [f"{MARKER}id{number}" for number in row],
        "remark": f"{MARKER} remark",
        "region": np.where(row % 2, "east", "west"),
        "date": pd.date_range("2024-01-01", periods=24, freq="SMS").astype(str)[row * 24 // len(table)],
    }
    table = table.assign(**{name: cells for name, cells in marks.items() if name not in table})
    table.loc[row[1 :: len(table) // 8][:8], "region"] = f"{MARKER}isle"
    # The fourth of twelve periods would start with it.
    table.loc[len(table) // 4, "date"] = LONE_DATE
    return {"source": table, "by": "region", "show": "remark"} | options


def noise(spread=1.0, seed=1):
    return np.random.default_rng(seed).normal(0, spread, ROWS)


def amounts(errors):
    truth = 50 + noise(10, seed=2)
    return pd.DataFrame({"truth": truth, "pred": truth + errors})


def scored():
    return pd.DataFrame(draw("binary", ROWS)).drop(columns="pred")


def animals():
    """Four in five are right. Six rows are of a rare class."""
    names = np.array(["ant", "bee", "cat", "dog"])
    truth = np.random.default_rng(3).integers(4, size=ROWS)
    table = pd.DataFrame({"truth": names[truth], "pred": names[np.where(noise() < 0.85, truth, (truth + 2) % 4)]})
    table.loc[::100, "truth"] = table.loc[::200, "pred"] = f"{MARKER}rare"
    return table


def as_file(arguments, edit=str, name="in.csv"):
    return arguments | {"source": write(edit(arguments["source"].to_csv(index=False)), name)}


@raises("rows-dropped", "duplicate-ids", "first-run", "biased", "title-lines", "repeated-header")
def untidy_file():
    arguments = planted(amounts(noise() + 2), against="absent.json", first_run_ok=True)
    table = arguments["source"]
    table.loc[5, "id"], table.loc[20:60, "truth"] = table.loc[4, "id"], None
    return as_file(arguments, lambda text: f"Export for {MARKER}\n\n{text}{text.splitlines()[0]}\n")


@raises("totals-row", "units-row", "sheet")
def workbook():
    table = planted(amounts(noise()).round(2))["source"]
    units = {"truth": "kg", "pred": "kg"}
    total = {"id": "Total", "remark": f"{MARKER} checked", **table[["truth", "pred"]].sum()}
    with pd.ExcelWriter("in.xlsx") as book:
        pd.DataFrame({"about": [MARKER]}).to_excel(book, sheet_name="Cover", index=False)
        pd.DataFrame([units, *table.to_dict("records"), total]).to_excel(book, sheet_name="Results", index=False)
    return {"source": "in.xlsx", "by": "region", "show": "remark"}


@raises("files-not-read", "outliers", "optimistic-range")
def folder_of_parts():
    arguments = planted(amounts(noise() + 500 * (np.arange(ROWS) == 7)))
    as_file(arguments, name="parts/part-0.csv")
    write("{}", f"parts/{MARKER}.json")
    return arguments | {"source": "parts"}


@raises("missing-predictions", "joined", "case-merged", "only-predicted", "invalid-answers", "missing-as-class")
def answers_of_a_language_model():
    arguments = planted(animals().replace("dog", "None"), truth_file="truth.csv")
    table = arguments["source"]
    table.loc[3:6, "pred"], table.loc[7, "pred"] = f"Sorry, {MARKER}, I cannot say which it is.", f"{MARKER}RARE"
    table[["id", "truth"]].to_csv("truth.csv", index=False)
    return as_file(arguments | {"source": table.drop(columns="truth")[:-30]})


@raises("split-overlap", "overfit")
def seen_in_training():
    is_trained = np.arange(ROWS) % 3 == 0
    arguments = planted(amounts(noise(4) * np.where(is_trained, 0.05, 1)))
    table = arguments["source"].drop(columns="date").assign(split=np.where(is_trained, "train", "test"))
    for column in ("id", "truth", "pred"):
        table.loc[1:90:3, column] = table.loc[0:89:3, column].to_numpy()
    return arguments | {"source": table}


@raises("training-rows", "repeated-subjects", "capped")
def patients():
    table = amounts(noise()).assign(split=np.where(np.arange(ROWS) % 3, "test", "train"))
    table["patient_id"], table["pred"] = [f"{MARKER}p{row // 3}" for row in range(ROWS)], table["pred"].clip(upper=58)
    return planted(table, by=["region", "split"])


@raises("repeated-rows")
def copies():
    table = planted(amounts(noise()))["source"].drop(columns="id")
    return {"source": pd.concat([table, table[table["region"] == "west"]]), "by": "region", "show": "remark"}


@raises("looked-back")
def a_column_for_each_split():
    table, row = amounts(noise()), np.arange(ROWS)
    pred = table.pop("pred")
    return planted(table.assign(train_pred=pred[(row >= 4) & (row < 200)], test_pred=pred[row >= 204]))


@raises("wrong-scale", "no-better-than-baseline")
def in_other_units():
    return planted(amounts(noise()).eval("pred = pred / 1000"))


@raises("repairable")
def squeezed():
    table = amounts(noise())
    return planted(table.assign(pred=50 + 0.6 * (table["pred"] - 50)))


@raises("repairable")
def swapped_labels():
    table = animals()
    return planted(table.assign(pred=table["pred"].replace({"ant": "bee", "bee": "ant"})))


@raises("suspect-rows")
def coded_truths():
    table = amounts(noise())
    return planted(table.assign(truth=table["truth"].mask(np.arange(ROWS) % 100 == 7, -999)))


@raises("slight-gain")
def hardly_better():
    table = amounts(0)
    return planted(table.assign(pred=50 + 0.045 * (table["truth"] - 50)))


@raises("declining")
def growing_errors():
    return planted(amounts(noise() * np.linspace(0.5, 4, ROWS)))


@raises("lingering-errors")
def slow_errors():
    arguments = planted(amounts(np.sin(np.linspace(0, 6, ROWS))))
    arguments["source"]["date"] = pd.date_range("2024-01-01", periods=ROWS).astype(str)
    return arguments


@raises("weak-segment", "group-gap", "worse-than-previous", "data-changed")
def worse_in_the_east():
    arguments = planted(amounts(noise() * np.where(np.arange(ROWS) % 2, 4, 1)), protected="region")
    gates = ["mae[region=*]<=0", "mae.gap[region]<=0"]
    return arguments | {"against": planted(amounts(noise()))["source"][:-20], "gate": gates, "fail_on": "weak-segment"}


@raises("better-than-previous", "worse-in-segment")
def better_but_in_the_west():
    earlier = amounts(noise() * np.where(np.arange(ROWS) % 2, 6, 1))
    return planted(amounts(noise(2)), against=planted(earlier)["source"])


@raises("worse-in-part")
def closer_but_biased():
    return planted(amounts(2 + noise()), against=planted(amounts(noise(4)))["source"])


@raises("no-clear-change", "drift")
def after_better_runs():
    write("", "runs/.keep")
    for number, spread in enumerate((1, 1.5, 2)):
        reportgen.evaluate(**planted(amounts(noise(spread)))).save(f"runs/{number}.json")
    return planted(amounts(noise(2.5)), history="runs", against=planted(amounts(-noise(2.5)))["source"])


@raises("best-candidate")
def tuning():
    as_caret_saves = {"rowIndex": np.arange(ROWS) + 1, "Resample": [f"Fold{row % 5 + 1}" for row in range(ROWS)]}
    tables = [amounts(noise(mtry)).assign(**as_caret_saves, mtry=mtry) for mtry in (1, 2)]
    table = pd.concat(tables).rename(columns={"truth": "obs"})
    return {"source": table.assign(remark=MARKER), "show": "remark"}


@raises("hard-cases")
def noisier_in_the_east():
    return planted(amounts(noise() * np.where(np.arange(ROWS) % 2, 4, 1)), by=())


@raises("only-between-groups")
def knows_only_the_region():
    arguments = planted({"truth": noise(3), "pred": noise(0.1, seed=2)})
    table = arguments["source"]
    table.loc[table["region"] == "east", ["truth", "pred"]] += 40
    return arguments


@raises("intervals-missing", "intervals-crossed", "intervals-too-narrow", "intervals-too-wide")
def intervals():
    table = amounts(noise())
    for level, reach in ((50, 1.5), (95, 1.52)):
        table[f"pred-lo-{level}"], table[f"pred-hi-{level}"] = table["pred"] - reach, table["pred"] + reach
    table.loc[::20, "pred-lo-95"] += 9
    table.loc[3::25, "pred-hi-95"] = None
    return planted(table)


@raises("no-better-than-naive", "few-cutoffs")
def forecasts():
    """All 30 series miss alike on each day."""
    days = pd.date_range("2024-01-01", periods=20)
    table = pd.MultiIndex.from_product([[f"{MARKER}shop{n}" for n in range(30)], days], names=["unique_id", "ds"])
    table = table.to_frame(index=False).assign(y=100 + noise())
    past, table = table[table["ds"] <= days[9]], table[table["ds"] > days[9]]
    table = table.assign(cutoff=days[9], Model=table["y"] + 6 * np.sin(table["ds"].dt.day))
    return {"source": table, "past": write(past.to_csv(index=False), "past.csv")}


@raises("score-reversed")
def reversed_scores():
    return planted(scored().eval("score = 1 - score"))


@raises("tied-scores", "miscalibrated")
def coarse_scores():
    table = scored()
    return planted(table.assign(score=np.where(table["score"] > 0.4, 0.95, 0.05)), flag_top=0.1)


@raises("guessed-truth")
def unnamed_truth():
    table = scored()
    return planted({"left_us": table["truth"], "predicted_left": (table["score"] > 0.5) * 1})


@raises("cheaper-threshold", "passed-over")
def dear_misses():
    return planted(scored().assign(rule_alert=(noise() > 1) * 1), cost={"fp": 1, "fn": 20})


@raises("varying")
def results_of_queries():
    table = scored().rename(columns={"truth": "relevance"})
    table = table.assign(
        query_id=[f"{MARKER}q{row // 10}" for row in range(ROWS)], passage=[f"{MARKER}{row}" for row in range(ROWS)]
    )
    return {"source": table, "query": "query_id"}


@raises("poor-threshold")
def timid_scores():
    table = scored()
    return planted(table.assign(score=expit(logit(table["score"]) - 2.5)), threshold=0.5)


@raises("mostly-false-alarms", "recall-misleading", "single-prediction")
def flags_everyone():
    return planted({"truth": (np.arange(ROWS) % 29 == 0) * 1, "pred": np.ones(ROWS, int)})


@raises("accuracy-misleading", "few-cases")
def rare_positives():
    row = np.arange(ROWS)
    return planted({"truth": (row % 37 == 0) * 1, "pred": (row % 111 == 0) * 1})


@raises("too-good", "balanced-sample", "only-0-and-1")
def perfect():
    truth = np.random.default_rng(0).permutation(ROWS) % 2
    return planted({"truth": truth, "probability": truth * 1.0})


@raises("words-as-numbers")
def words_against_numbers():
    table = pd.DataFrame(draw("binary", ROWS)).drop(columns="score")
    return planted(table.assign(pred=np.where(table["pred"], "POSITIVE", "NEGATIVE")))


@raises("weak-class", "unused")
def one_class_is_missed():
    table = animals().assign(anomaly_score=noise(seed=4))
    table.loc[(table["truth"] == "cat") & (noise(seed=5) < 0.5), "pred"] = f"{MARKER}rare"
    return planted(table, cost={"error": 1}, gate=["recall[class=*]>=1", "precision[class=*]>=1"])


def _with_scores(scores):
    table = animals()
    return table.drop(columns="pred").join(scores(pd.get_dummies(table["truth"], dtype=float)).add_prefix("prob_"))


@raises("tied-classes")
def tied_scores_of_classes():
    def scores(truth):
        votes = truth + np.eye(5)[np.arange(ROWS) % 4] * np.where(np.arange(ROWS) < 4, 1, noise(0.2) ** 2)[:, None]
        return votes.div(votes.sum(axis=1), axis=0)

    return planted(_with_scores(scores))


@raises("top-classes")
def scores_of_the_top_classes():
    def scores(truth):
        found = pd.DataFrame(softmax(2 * truth + np.random.default_rng(0).normal(size=truth.shape), axis=1))
        return found.where(found.rank(axis=1) > 3).set_axis(truth.columns, axis=1)

    return planted(_with_scores(scores))


@raises("ordered-classes")
def near_misses():
    truth = np.random.default_rng(0).integers(1, 7, ROWS)
    return planted({"truth": truth, "pred": (truth + noise(0.6)).round().clip(1, 6).astype(int)}, task="multiclass")


@raises("leans", "avoids-ends", "rounded")
def cautious_grades():
    truth = np.random.default_rng(0).integers(1, 6, ROWS)
    return planted({"truth": truth, "pred": 2.6 + 0.35 * truth + noise(0.2)}, task="ordinal")


@raises("leans")
def a_rare_grade():
    grades, truth = np.array(["low", "mid", "high", f"{MARKER}top"]), np.random.default_rng(0).integers(3, size=ROWS)
    truth[::100] = 3
    said = np.minimum(truth + (noise() > 0), 3)
    return planted({"truth": grades[truth], "pred": grades[said]}, task="ordinal", classes=list(grades))


@raises("label-count")
def too_many_labels():
    truth = [[label, "pet"][: 1 + row % 2] for row, label in enumerate(animals()["truth"])]
    return planted({"truth": truth, "pred": [sorted({*labels, "ant", f"{MARKER}rare"}) for labels in truth]})


@raises("unscored-tries")
def tries_without_a_result():
    table = planted({"passed": noise() > 0, "latency": np.exp(noise())})["source"].assign(question=lambda t: t["id"])
    return {"source": pd.concat([table, table.assign(passed=None)]), "by": "region", "show": "remark"}


@raises("nothing-relevant", "unjudged-results")
def results_that_nobody_judged():
    table = planted({"relevance": (noise() > 0) * 1.0, "score": noise(seed=2)})["source"].rename(
        columns={"id": "query"}
    )
    return {"source": pd.concat([table, table.assign(relevance=None, score=0.0)]), "by": "region", "show": "remark"}


@raises("mostly-wrong")
def names_cut_short():
    return planted({"truth": ["B-PER I-PER O"] * ROWS, "pred": "B-PER O O"})


@raises("weak-type")
def a_type_that_is_never_found():
    truth = [f"B-PER O B-PER B-{'LOC' if row % 100 else MARKER}" for row in range(ROWS)]
    return planted({"truth": truth, "pred": "B-PER O B-PER O"})


@raises("risk-reversed", "risks-off")
def chances_to_last_called_risks():
    return planted({"time": np.exp(noise()), "event": noise(seed=2) > -1, "risk": expit(noise() + noise(seed=3))}, at=1)


@raises("streamed")
def in_batches():
    """The test makes the limit of rows low for it."""
    return as_file(planted(pd.concat([animals()] + [animals().replace(f"{MARKER}rare", "ant")] * 4)))
