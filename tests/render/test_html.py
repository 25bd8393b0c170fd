import hashlib
import json
import re
from pathlib import Path

import matplotlib
import pytest

import reportgen
from tests.awkward import AWKWARD, HOSTILE
from tests.helpers import SAMPLES, TASKS, draw, html_of, outcomes, visible, write


@pytest.mark.parametrize("name", AWKWARD)
@pytest.mark.slow
def test_awkward_cases_give_a_small_sound_page(name):
    report = reportgen.evaluate(**AWKWARD[name]())
    html = html_of(report)
    text = visible(html)
    assert len(html.encode()) <= 475_000
    assert not re.findall(r"\b(?:nan|None|inf)\b|\{\{| ,|\.\.", text)
    assert not re.findall(r"(?<![\d.,])(?<!class |grade )1 (?:cases|rows|times|mistakes|false alarms)\b", text)
    assert not re.findall(r"[a-z%)]\.[A-Z][a-z]", text)
    assert set(re.findall(r'href="#([^"]+)"', html)) <= set(re.findall(r'id="([^"]+)"', html))
    in_the_table = {"coverage_50", "width_50", "interval_score_50"}
    only_when_required = {"answered", "miss_rate", "false_alarm_rate"}
    assert all(f'id="metric-{key}"' in html for key in report.metrics.keys() - only_when_required - in_the_table)
    assert not re.findall(r'(?:src|href)="(?!data:|#)', html)


def test_a_card_explains_with_this_runs_numbers():
    text = visible(html_of(reportgen.evaluate(**outcomes(tp=44, fp=15, fn=4, tn=37))))
    assert "caught ÷ (caught + false alarms) = 44 ÷ (44 + 15) = 74.6%" in text
    assert "It was right in 81 of 100 cases and wrong in 19." in text


def test_users_text_stays_text():
    report = reportgen.evaluate(**AWKWARD["hostile text"]())
    html = html_of(report)
    assert "<img src=x" not in html
    assert html.count("</script>") == html.count("<script")
    assert HOSTILE in visible(html)
    assert "\x1b" not in html + str(report)


def test_the_page_carries_its_json():
    report = reportgen.evaluate(**AWKWARD["hostile text"]())
    assert json.loads(re.search(r'id="reportgen-data">(.*?)</script>', html_of(report))[1]) == report.to_dict()


def test_redaction_reaches_every_output():
    rows = "".join(f"secret{i},{i % 17}.5,{i % 13},{'tiny' if i < 9 else 'big'}\n" for i in range(200))
    write("id,actual,predicted,site\n" + rows + "secret1,98765.5,1,big\n")
    names = ["r.html", "r.json", "r.md", "r.xml"]

    def leaks(**options):
        report = reportgen.evaluate("in.csv", by="site", gate="mae[site=*]<1e9", **options)
        report.save(*names)
        everything = str(report) + re.sub(
            r"base64,[^\"]*", "", "".join(Path(name).read_text("utf-8") for name in names)
        )
        return set(re.findall(r'secret|tiny|98,?765\b|"line"', everything))

    assert leaks() >= {"secret", "tiny", "98765", '"line"'}
    assert leaks(redact=True) == set()


@pytest.mark.parametrize("task", TASKS)
def test_a_notebook_gets_a_frame_and_keeps_its_settings(task):
    report = reportgen.evaluate(**draw(task, 50))
    expected = report._repr_html_()
    with matplotlib.rc_context({"lines.linewidth": 9, "axes.facecolor": "red", "text.usetex": True}):
        before = matplotlib.rcParams.copy()
        again = reportgen.Report(report._result)._repr_html_()
        assert dict.items(matplotlib.rcParams) == dict.items(before)
    assert again == expected
    assert re.fullmatch("<iframe [^<>]*></iframe>", expected)


def test_redaction_withholds_the_name_of_a_small_class():
    labels = ["a", "b", "c"] * 20
    report = reportgen.evaluate(truth=[*labels, "secret"], pred=["secret", *labels[1:], "a"], redact=True)
    assert "secret" not in html_of(report)


def test_the_last_section_records_the_input():
    text = visible(html_of(reportgen.evaluate(SAMPLES / "churn.csv")))
    assert hashlib.sha256((SAMPLES / "churn.csv").read_bytes()).hexdigest() in text
    assert "Truth actual; prediction predicted; score prob_churn; id customer_id" in text
