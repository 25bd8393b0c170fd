"""Ranked results: values against ir_measures, the layouts, and what is and is not taken for a ranking."""

import json
from itertools import permutations
from pathlib import Path

import ir_measures
import numpy as np
import pandas as pd
import pytest
from ir_measures import AP, RR, P, R, Success, nDCG

import reportgen
from tests.helpers import document, findings, values, write
from tests.studies import ranking as study

MEASURES = {"ndcg_5": nDCG @ 5, "mrr": RR, "map": AP, "precision_5": P @ 5, "recall_5": R @ 5, "hit_5": Success @ 5}


def results(queries=40, skill=1.0, seed=0):
    random = np.random.default_rng(seed)
    query = np.repeat(np.arange(queries), random.integers(2, 15, queries))
    grade = random.choice(4, len(query), p=[0.7, 0.15, 0.1, 0.05])
    score = skill * grade + random.normal(size=len(query))
    table = pd.DataFrame({"query_id": query, "doc_id": np.arange(len(query)), "relevance": grade, "score": score})
    return table.astype({"query_id": str, "doc_id": str})


def reference(judged, run):
    found = ir_measures.calc_aggregate(MEASURES.values(), judged[["query_id", "doc_id", "relevance"]], run)
    return pytest.approx({key: found[measure] for key, measure in MEASURES.items()})


def ours(source, **options):
    found = values(document(source, k=5, **options))
    return {key: found[key] for key in MEASURES}


def trec(run, judged, tag="mine"):
    lines = [f"{row.query_id}\tQ0\t{row.doc_id}\t0\t  {row.score}\t{tag}\n" for row in run.itertuples()]
    qrels = [f"{row.query_id} 0 {row.doc_id} {row.relevance}\n" for row in judged.itertuples()]
    return write("".join(lines), f"{tag}.txt"), write("".join(qrels), "qrels.txt")


def test_a_row_a_result_in_any_order_agrees_with_ir_measures():
    table = results()
    assert ours(table.sample(frac=1, random_state=0)) == reference(table, table)


def test_a_column_that_differs_within_a_query_is_named():
    table = results()
    (note,) = document(table.assign(length=table.index, language="id"))["notes"]
    assert note["text"] == 'Left out, since they differ between the rows of one case: "length".'


def test_ranks_and_distances_put_the_lowest_first():
    table = results()
    for name in ("rank", "distance"):
        turned = table.assign(**{name: table.groupby("query_id")["score"].rank(ascending=False)})
        assert ours(turned.drop(columns="score")) == reference(table, table)


def test_a_trec_run_with_gaps_on_both_sides_agrees_with_ir_measures():
    table = results()
    run = table[table["query_id"] != "3"].sample(frac=0.8, random_state=1)
    judged = table[table["query_id"] != "7"].sample(frac=0.8, random_state=2)
    path, qrels = trec(run, judged)
    assert ours(path, truth_file=qrels, unanswered="wrong") == reference(judged, run)
    report = document(path, truth_file=qrels, k=5)
    top = run[run["query_id"].isin(judged["query_id"])].sort_values("score").groupby("query_id").tail(5)
    assert report["ranking"]["unjudged"] == (~top["doc_id"].isin(judged["doc_id"])).sum() > 0
    assert report["metrics"]["answered"]["value"] < 1
    assert report["metrics"]["ndcg_5"].get("baseline") is None


def test_runs_stacked_by_their_tags_are_rivals():
    good, poor = results(skill=3), results(skill=0)
    (first, qrels), (second, _) = trec(good, good, "good"), trec(poor[poor["query_id"] != "3"], good, "poor")
    both = write(Path(first).read_text() + Path(second).read_text(), "both.txt")
    assert ours(both, truth_file=qrels, model="good") == reference(good, good)
    assert document(first, truth_file=qrels, against=second)["comparisons"][0]["verdict"] == "better"


@pytest.mark.parametrize("cell", [list, json.dumps, str])
def test_lists_of_ids_agree_with_ir_measures(cell):
    table = results().sort_values("score", ascending=False)
    table["relevance"] = table["relevance"].clip(upper=1)
    run = table.groupby("query_id").head(6)
    rows = [
        {
            "question": query,
            "retrieved_ids": cell(run["doc_id"][run["query_id"] == query].tolist()),
            "relevant_ids": cell(own["doc_id"][own["relevance"] > 0].tolist()),
        }
        for query, own in table.groupby("query_id")
    ]
    assert ours(pd.DataFrame(rows)) == reference(table, run)


def test_ties_and_the_baseline_are_means_over_every_order():
    grades, scores = np.array([0, 2, 0, 1, 0, 3]), np.array([3, 2, 2, 2, 1, 1])
    orders = np.array(list(permutations(range(6))))

    def mean_over(chosen):
        every = {"query_id": np.arange(len(chosen)).repeat(6), "doc_id": np.tile(range(6), len(chosen))}
        table = (
            pd.DataFrame(every).astype(str).assign(relevance=np.tile(grades, len(chosen)), score=chosen.ravel() * 1.0)
        )
        return reference(table, table)

    report = document({"query": ["q"] * 6, "relevance": grades, "score": scores}, k=5)["metrics"]
    assert {key: report[key]["value"] for key in MEASURES} == mean_over(orders + 10 * scores)
    assert {key: report[key]["baseline"] for key in MEASURES} == mean_over(orders)


def test_a_repeated_item_earns_once_and_keeps_its_place():
    rows = {"query": ["q"] * 3, "doc": list("aab"), "relevance": [1, 1, 1], "score": [3, 2, 1]}
    listed = pd.DataFrame({"retrieved": [list("aab")], "relevant": [list("ab")]})
    for source in (rows, listed):
        assert ours(source)["map"] == pytest.approx((1 + 2 / 3) / 2)


def test_queries_with_nothing_relevant_score_0_and_the_figure_without_them_is_given():
    report = document({"query": list("aabb"), "relevance": [1, 0, 0, 0], "score": [2, 1, 2, 1]})
    assert report["metrics"]["ndcg_10"]["value"] == 0.5
    assert "would be 1" in findings(report)["nothing-relevant"]["text"]


@pytest.mark.parametrize(("skill", "signals"), [(0, {"weak", "unsure"}), (2, {"good"})])
def test_the_verdict_rests_on_the_order_within_each_query(skill, signals):
    assert document(results(400, skill))["verdict"]["signal"] in signals


def test_a_gate_may_name_any_depth():
    table = results()
    (gate,) = document(table, gate="recall_7>=0.5")["gates"]
    assert gate["value"] == pytest.approx(ir_measures.calc_aggregate([R @ 7], table, table)[R @ 7])


def test_the_scan_finds_where_the_order_is_random():
    good, poor = results(600, 3), results(600, 0)
    is_long = good["query_id"].astype(int) % 4 == 0
    table = good.assign(score=good["score"].mask(is_long, poor["score"]), kind=np.where(is_long, "long", "short"))
    assert [(each["columns"], each["weak"]) for each in document(table)["slices"]] == [(["kind"], True)]


def test_a_classifier_with_users_stays_one_and_a_doubtful_table_is_a_question():
    table = results().rename(columns={"query_id": "user_id", "doc_id": "item_id", "relevance": "label"})
    table["label"] = table["label"].clip(upper=1)
    assert document(table.drop(columns="item_id"))["task"] == "binary"
    assert document(table.rename(columns={"user_id": "query_id"}).assign(query_id=table.index))["task"] == "binary"
    tops = pd.DataFrame({"gold": [[f"d{n}"] for n in range(30)], "preds": [[f"d{n}", f"e{n}", "f"] for n in range(30)]})
    for doubtful in (table, tops):
        with pytest.raises(reportgen.InputError, match="may hold ranked results"):
            document(doubtful)
        assert document(doubtful, task="ranking")["task"] == "ranking"


def test_judgements_of_other_queries_are_refused():
    table = results()
    path, qrels = trec(table, table.assign(query_id="x" + table["query_id"]))
    with pytest.raises(reportgen.InputError, match="No query of"):
        document(path, truth_file=qrels)


@pytest.mark.slow
def test_the_ranges_hold():
    assert min(study.coverage("strong", 50, 150).values()) > 0.88


def test_a_row_of_totals_is_no_query():
    table = results()
    total = f"Total,,{table['relevance'].sum()},{table['score'].sum()}\n"
    assert ours(write(table.to_csv(index=False) + total)) == reference(table, table)


def test_a_weak_slice_counts_the_queries_that_its_figure_is_of():
    table = results(400, skill=2)
    is_weak = table["query_id"].astype(int) % 4 == 0
    table = table.assign(
        kind=np.where(is_weak, "product", "brand"), score=table["score"].mask(is_weak, -table["score"])
    )
    assert (table[is_weak].groupby("query_id")["relevance"].max() == 0).any()
    found = document(table, k=5)["slices"][0]
    assert (found["rule"], found["rows"]) == ("kind is product", 100)
    weak = table[is_weak]
    assert found["value"] == pytest.approx(
        ir_measures.calc_aggregate([nDCG @ 5], weak.drop(columns="score"), weak)[nDCG @ 5]
    )


@pytest.mark.parametrize(("slips", "is_scanned"), [(20, True), (21, False)])
def test_a_few_mistyped_cells_do_not_hide_where_it_fails(slips, is_scanned):
    table = results(400, skill=2)
    query = table["query_id"].astype(int)
    table["kind"] = np.where(query % 3, "brand", "product")
    table.loc[query % 3 == 0, "score"] *= -1
    table.loc[table.groupby(query).tail(1).index[:slips], "kind"] = "brnad"
    assert ("weak-segment" in findings(document(table))) == is_scanned


@pytest.mark.parametrize("other", ["d9", "9"])
def test_a_document_is_found_among_the_judgements_however_its_number_is_saved(other):
    """The second result is the relevant one: 007 is not 7, but 7.0 is."""
    run = f"query,doc,score\nq,007,3\nq, 7.0,2\nq,{other},1\n" + "".join(f"r,x{n},{n}\n" for n in range(200))
    judged = "query,doc,relevance\nq,7,1\n" + "".join(f"q,y{n},0\n" for n in range(200))
    assert values(document(write(run), truth_file=write(judged, "judged.csv")))["mrr"] == 1 / 2
