"""Text files as people and spreadsheets save them."""

import csv
import io

import numpy as np
import pytest

from tests.helpers import findings, read, refusal, values


def saved_at_random(random, table):
    def pick(*choices):
        return choices[random.integers(len(choices))]

    sep, marks = pick(",", ";", "\t", "|"), pick(",.", ".,", " ,", "'.")
    grouped, trailing = pick(",", ""), pick([], [""])
    rows = [[f"{x:{grouped}.2f}".translate(str.maketrans(",.", marks)) for x in row] for row in table]
    rows = [[pick("Actual", " y_true ", "TRUTH", "Ｏｂｓ"), pick("Predicted", "yPred", "y pred")], *rows]
    if pick(True, False):
        rows = [["" if not i else f'é "{i}"{sep}\nmore', *row] for i, row in enumerate(rows)]
    for extra in ([], [""] * len(rows[0]), rows[0]):
        if pick(True, False):
            rows.insert(random.integers(2, len(rows)), extra)
    text = io.StringIO()
    writer = csv.writer(text, delimiter=sep, quoting=pick(csv.QUOTE_ALL, csv.QUOTE_MINIMAL), lineterminator="\r\n")
    writer.writerows(pick([], [["Results, third quarter"], []]) + [row + trailing for row in rows])
    return (pick("", "\ufeff") + pick("", f"sep={sep}\r\n") + text.getvalue()).replace("\r\n", pick("\n", "\r\n", "\r"))


@pytest.mark.parametrize("seed", range(150))
def test_random_tables_in_random_dialects_read_back_equal(seed):
    random = np.random.default_rng(seed)
    table = random.normal(0, 3000, (random.integers(3, 40), 2)).round(2)
    report = read(saved_at_random(random, table))
    assert (report["rows"], report["rows_dropped"]) == (len(table), 0)
    assert values(report)["bias"] == pytest.approx(np.diff(table).mean())


@pytest.mark.parametrize(
    "text",
    [
        "actual,predicted\n10%,60%\n200%,150%\n",
        "actual,predicted\n$1.00,$1.50\n(2.50),−3\n",
        "actual predicted\n  1.5   1\n 2.5 3\n",
        '"obs" "pred"\n"1" 1.5 1\n"2" 2.5 3\n',
        "# y_true y_pred\n1.5e+00 1.0e+00\n2.5e+00 3.0e+00\n",
        "actual,predicted\nkg,kg\n1.5,1\n2.5,3\n",
        "actual,predicted\n1.5,1,\n2.5,3,\n",
        "item,actual,predicted\na,1.5,1\nb,2.5,3\nTotal,4,4\n",
        "item,actual,predicted\na,1.5,1\nb,2.5,3\nMean,2,2\nMax,2.5,3\n",
        "item,actual,predicted\na,1.5,1\nMax,2.5,3\n",
        "item,actual,predicted\nTotal,4,4\na,1.5,1\nb,2.5,3\n",
        "actual,predicted\ntensor(1.5),tensor([1.])\n[2.5],np.float64(3.0)\n",
    ],
)
def test_two_cases_each_off_by_a_half(text):
    report = read(text, task="regression")
    assert (report["rows"], report["rows_dropped"], values(report)["mae"]) == (2, 0, pytest.approx(0.5))


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("truth,pred\n1,1\n\n0\n", "line 4"),
        ("truth,pred\n1,1\n0,0\n0,1,1\n1,1\n", "line 4"),
        ('truth,pred,text\n1,1,"a\nb"\n0,1\n1,1,c\n', "line 4"),
        ('truth,pred,text\n1,1,a\n0,1,"b\n1,1,c\n', "line 3"),
        ("truth,pred\n1,5,2,5\n3,5,4,5\n", "line 2"),
        ("truth,pred\n1.5,1\n2.5,inf\n", 'line 3, column "pred": "inf"'),
        ("truth,pred\n1.5,1\n2.5,about 3\n4,4.5\n", 'line 3, column "pred": "about 3"'),
        ("truth,pred\n" + "1.5,1.25\n" * 2000 + "2.5,oops\n", "line 2002"),
        ("truth,pred\n" + "1,1\n0,0\n" * 50 + "1,error\n", "line 102"),
        ('truth,pred\n"1,234","1,250"\n"2,100","2,345"\n', "decimal="),
        ("truth;pred\n1.234;1.250\n2.100;2.345\n", "decimal="),
        ("truth;pred\n1,5;1,0\n2.5;3,0\n3,5;3,0\n", "line 3"),
        ("truth,pred,pred\n1,1,0\n0,0,1\n", "more than one column"),
        ("1,0\n0,0\n1,1\n", "no_header="),
        ("```csv\ntruth,pred\n1,1\n0,1\n```\n", 'line 5: "```" is the fence of a Markdown code block'),
        ("truth,pred\n1,1\n0,\x001\n", "line 3 holds a NUL byte"),
        ("truth,pred\n1,1\n" + "\0" * 50, "line 3 holds a NUL byte"),
        ("truth,pred\n", "no rows"),
        ("", "no rows"),
        ("truth,pred\ncafé,thé\n".encode("cp1252"), "encoding="),
        ("truth,pred\n1,1\n".encode("utf-16-le"), "encoding="),
    ],
)
def test_a_fault_is_named(text, words):
    assert words in refusal(text)


@pytest.mark.parametrize(("decimal", "mae"), [("point", 16), ("comma", 0.016)])
def test_the_decimal_mark_can_be_named(decimal, mae):
    text = "truth;pred\n1,234;1,250\n2,100;2,116\n"
    assert values(read(text, decimal=decimal, task="regression"))["mae"] == pytest.approx(mae)


def test_other_reading_options():
    report = read("é:é\nt:é\n".encode("utf-16"), encoding="utf-16", sep=":", no_header=True, truth=1, pred=2)
    assert values(report)["accuracy"] == 0.5


@pytest.mark.parametrize("sep", ["\t", "|"])
@pytest.mark.parametrize("place", [0, 2])
@pytest.mark.parametrize(
    "texts",
    [
        ['"Best buy', "ok", "fine", 'a 5" screen'],
        ['"Best buy', "ok", "fine", 'he said"'],
        ["ok", '"Best" buy', "fine", '"never closed'],
        ['"never closed', "ok", "fine", "good"],
        ["ok", '"two\nlines"', '"and ""three""\n\nlines"', "good"],
    ],
)
def test_a_stray_quote_swallows_no_row(sep, place, texts):
    rows = [["truth", "pred"], ["1", "1"], ["0", "1"], ["0", "0"], ["1", "1"]]
    for row, text in zip(rows, ["text", *texts], strict=True):
        row.insert(place, text)
    report = read("".join(sep.join(row) + "\n" for row in rows))
    assert (report["rows"], values(report)["accuracy"]) == (4, 0.75)


def test_stray_quotes_far_below_the_head():
    report = read("text\ttruth\tpred\n" + "ok\t1\t1\n" * 996 + '"a\t0\t1\nb\t0\t1\nc\t0\t1\nd"\t0\t0\n')
    assert (report["rows"], values(report)["accuracy"]) == (1000, 0.997)


def test_quotes_escaped_as_spark_writes_them():
    report = read('text,truth,pred\n"say \\"a, b\\" now",1,1\nok,0,1\n"5\\", or so",0,0\nfine,1,1\n')
    assert (report["rows"], values(report)["accuracy"]) == (4, 0.75)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("actual\tpredicted\ncontinuous\tcontinuous\nclass\tmeta\n1\t1\n0\t1\n0\t0\n1\t1\n", {}),
        ("actual,predicted\ndiscrete,discrete\n,\n1,1\n0,1\n0,0\n1,1\n", {}),
        (
            "iris\tTree\nno yes\tno yes\nclass\tmeta\nno\tno\nno\tyes\nyes\tyes\nno\tno\n",
            {"truth": "iris", "pred": "Tree"},
        ),
        ("actual,predicted\nc,d\nc,c\nd,d\nd,d\n", {}),
    ],
    ids=["types", "no flags", "listed classes", "classes that only look like types"],
)
def test_the_three_header_rows_of_orange(text, options):
    report = read(text, **options)
    assert (report["rows"], values(report)["accuracy"]) == (4, 0.75)


def test_missing_values_are_counted_by_reason():
    report = read("id,truth,pred,score\n1,1,1,.9\n2,NA,1,.8\n3,0,?,.2\n4,0,0,\n5,0,0,.1\n6,,,\n")
    assert (report["rows"], report["choices"]["dropped"]) == (2, {"truth": 2, "prediction": 1, "score": 1})
    assert findings(report)["rows-dropped"]["severity"] == "problem"


def test_largest_errors_name_their_id_and_line():
    worst = read("Title\nid,actual,predicted\n007,1.5,1\n\n008,,3\n009,2.5,9\n")["largest_errors"][0]
    assert (worst["id"], worst["line"]) == ("009", 6)


@pytest.mark.parametrize("title", ["", "Songs of the year\n"])
def test_a_cell_that_sounds_like_a_columns_name_makes_no_row_the_header(title):
    report = read(f"{title}song,actual_genre,predicted_genre\nBlue,pop,pop\nGold,rock,pop\nTarget,rock,rock\n")
    assert (report["rows"], values(report)["accuracy"]) == (3, pytest.approx(2 / 3))


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_lines_that_a_spreadsheet_saved_as_one_column_are_split(end):
    lines = ['"name,actual,predicted"', '"""Lee, Jo"",1.5,4.5"', '"Max,4,3"', ""]
    report = read(end.join(lines), show="name")
    assert (values(report)["mae"], report["mistakes"][0]["shown"]) == (2, {"name": "Lee, Jo"})
