"""Which rows are totals, and which only sound like them."""

import numpy as np
import pandas as pd
import pytest

from reportgen.read import totals
from reportgen.read.formats import open_table
from reportgen.read.settings import ReadSettings
from reportgen.read.summary_rows import without_summary_rows
from reportgen.schema.clues.names import HINTS
from tests.helpers import document, read, refusal, values, write

AMOUNTS = "item,actual,predicted\na,10.5,11\nb,20.5,19\nc,30,32.5\nd,7,6\n"
BINARY = "name,truth,pred\na,1,1\nb,0,1\nc,0,0\nd,1,1\ne,0,0\nf,1,1\n"
CLASSES = "truth,pred\ncat,cat\ndog,cat\ndog,dog\ncat,cat\n"


def skipped(text):
    _, notes = without_summary_rows(open_table(write(text), ReadSettings(HINTS)).head, HINTS)
    facts = next((note.facts for note in notes if note.code == "totals-row"), {"lines": [], "labels": []})
    return dict(zip(facts["lines"], facts["labels"], strict=True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (AMOUNTS + "Total,68,68.5\n", {6: "Total"}),
        (AMOUNTS + "Average,17,17.1\nMax,30,32.5\n", {6: "Average", 7: "Max"}),
        (AMOUNTS + "Total Recall,2,1.5\nTOTAL:,70,70\n", {7: "TOTAL:"}),
        (AMOUNTS + "Total,900,950\n", {6: "Total"}),
        (AMOUNTS + "RMSE,,1.56\n", {6: "RMSE"}),
        (AMOUNTS + ",68,68.5\n", {6: ""}),
        (AMOUNTS + "Subtotal,68,68.5\nTotal,9,9.5\ne,7,7.5\nf,1,1.5\n", {6: "Subtotal"}),
        (
            AMOUNTS + "East Total,68,68.5\ne,1,2\nf,3,5\nWest Total,4,7\nGrand Total,72,75.5\n",
            {6: "East Total", 9: "West Total", 10: "Grand Total"},
        ),
        (
            "item,actual,predicted\nTotal A,4,5\na,1.5,2\nb,2.5,3\nTotal B,9,8\nc,2,1\nd,7,7\n",
            {2: "Total A", 5: "Total B"},
        ),
        (BINARY + "Total,3,4\n", {8: "Total"}),
        (BINARY + "Mean,0.5,0.67\n", {8: "Mean"}),
        (BINARY + "Accuracy,0.83,0.83\n", {8: "Accuracy"}),
        (CLASSES + "Accuracy,0.75\n", {6: "Accuracy"}),
        (CLASSES + "Total,4\n", {6: "Total"}),
        ("id,truth,pred\n1,cat,cat\n2,dog,cat\n3,dog,dog\nTotal,,\n", {5: "Total"}),
        ("actual,predicted\n1.5,1\n2.5,3\n4,4\nMean,2.67\n", {5: "Mean"}),
    ],
)
def test_totals_go_and_are_named(text, expected):
    assert skipped(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        AMOUNTS + "Total Recall,8,7.5\nMean Girls,7,7.5\n",
        AMOUNTS + "Total Recall,17,17.1\n",
        AMOUNTS + "Total Recall,900,950\n",
        AMOUNTS + "Max,30,32.5\n",
        AMOUNTS + "Average,17,17.1\ne,1,2\n",
        BINARY + "Average,1,1\n",
        BINARY + "Max,1,1\n",
        BINARY + "All,1,0\nOverall,0,0\nTotal,1,1\n",
        CLASSES + "Average,cat\n",
        CLASSES + "Total,Total\n",
        CLASSES + "dog,Average\nAverage,\n",
    ],
)
def test_cases_stay_whatever_they_are_called(text):
    assert skipped(text) == {}


@pytest.mark.parametrize("seed", range(60))
def test_a_group_or_class_named_like_a_total_stays_wherever_it_stands(seed):
    random = np.random.default_rng(seed)
    name, size = random.choice(["Average", "Total", "All", "Max", "Total Recall"]), random.integers(8, 200)
    groups = random.choice([name, "Good", "Poor"], size, p=[0.3, 0.35, 0.35])
    groups[:2] = name
    draws = {
        "bits": random.integers(0, 2, (2, size)),
        "grades": random.integers(1, 6, (2, size)),
        "amounts": random.normal(7, 1, (2, size)).round(1),
        "classes": random.choice([name, "Good", "Poor"], (2, size)),
    }
    for truth, pred in draws.values():
        frame = pd.DataFrame({"credit": groups, "truth": truth, "pred": pred})
        for order in (frame, frame.sort_values("credit"), frame.sort_values("credit", ascending=False)):
            assert skipped(order.to_csv(index=False)) == {}


def test_the_report_names_the_row_unless_it_is_redacted():
    (note,) = read(AMOUNTS + "Total,68,68.5\n")["notes"]
    assert (note["code"], '"Total" in line 6' in note["text"]) == ("totals-row", True)
    (note,) = read(AMOUNTS + "Total,68,68.5\n", redact=True)["notes"]
    assert (note["code"], "Total" in note["text"], "6" in note["text"]) == ("totals-row", False, False)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (AMOUNTS + "Total,75,74\n", 'line 6: "Total"'),
        (AMOUNTS + "Total,130,140\n", 'line 6: "Total"'),
        (AMOUNTS + "Total,25,24\n", 'line 6: "Total"'),
        (AMOUNTS + "Average,12,13\n", 'line 6: "Average"'),
        (AMOUNTS + "Total sales,75,74\n", 'line 6: "Total sales"'),
        (AMOUNTS + "Average,17.5,16\n", 'line 6: "Average"'),
        (AMOUNTS + ",75,74\n", 'line 6: the row with no "item"'),
        (AMOUNTS.replace("\n", "\nTotal,75,74\n", 1), 'line 2: "Total"'),
        (AMOUNTS + "Subtotal,75,74\ne,1,2\nf,3,5\ng,4,4\nSubtotal,8,11\n", 'line 6: "Subtotal"'),
    ],
)
def test_a_total_that_may_be_out_of_date_is_a_question(text, words):
    assert words in refusal(text)


def test_the_question_can_be_answered_either_way():
    assert read(AMOUNTS + "Total,68,68.5\n")["rows"] == 4
    assert read(AMOUNTS + "TotalEnergies,75,74\n")["rows"] == 5


def test_the_rows_of_describe_go():
    frame = pd.DataFrame(np.random.default_rng(0).normal(50, 9, (30, 2)), columns=["actual", "predicted"])
    report = read(pd.concat([frame, frame.describe()]).to_csv(index_label="item"))
    assert (report["rows"], values(report)["bias"]) == (30, pytest.approx((frame.predicted - frame.actual).mean()))


def test_a_total_is_checked_against_rows_above_those_searched(monkeypatch):
    monkeypatch.setattr(totals, "SEARCHED_ROWS", 2)
    assert document(write(AMOUNTS + "Total,68,68.5\n"))["rows"] == 4


def test_subtotals_are_found_in_a_later_column():
    lines = ["year,month,owner,region,shop,actual,predicted"]
    for region, (first, second) in {"east": (11, 24), "west": (37, 42), "north": (58, 63)}.items():
        shops = {
            "a": (first, first + 1.5),
            "b": (second, second + 1.5),
            "Subtotal": (first + second, first + second + 3),
        }
        lines += [f"2026,3,Kim,{region},{shop},{actual},{said}" for shop, (actual, said) in shops.items()]
    report = read("\n".join(lines))
    assert (report["rows"], report["metrics"]["mae"]["value"]) == (6, 1.5)


def test_subtotals_among_the_rows_searched_lead_to_the_others(monkeypatch):
    monkeypatch.setattr(totals, "SEARCHED_ROWS", 30)
    groups = [f"a,{n}.5,{n}\nb,{n},1.5\nc,1,2\nSubtotal,{2 * n + 1.5},{n + 3.5}\n" for n in range(20, 40)]
    assert read("item,actual,predicted\n" + "".join(groups))["rows"] == 60
