import pytest

from tests.helpers import document, write


@pytest.fixture(autouse=True)
def predictions(folder):
    write("truth,score\n1,.9\n1,.4\n0,.2\n0,.1\n")


@pytest.mark.parametrize(("name", "heading"), [("reportgen.toml", ""), ("pyproject.toml", "[tool.reportgen]\n")])
def test_a_file_is_found_and_named_and_flags_win(cli_json, name, heading):
    write(f'{heading}flag-top = "50%"\ntitle = "Stored"\ncost = {{ fp = 1, fn = 9 }}\n', name)
    stored, flagged = cli_json("in.csv"), cli_json("in.csv --title Given --threshold 0.8 --cost fn=2")
    assert (stored["title"], stored["choices"]["threshold"], stored["choices"]["config"]) == ("Stored", 0.4, name)
    assert (flagged["title"], flagged["choices"]["threshold"], flagged["costs"]) == ("Given", 0.8, {"fp": 1, "fn": 2})


def test_paths_are_relative_to_the_file(cli, folder):
    write("no\nyes\n", "ci/classes.txt")
    write('output = "out.json"\nclasses = "@classes.txt"\n', "ci/settings.toml")
    cli("in.csv --config ci/settings.toml")
    assert '"positive": "yes"' in (folder / "ci/out.json").read_text("utf-8")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("treshold = 0.4", '"threshold"'),
        ("seed = 2.7", "whole number"),
        ('redact = "no"', "true or false"),
        ("by = [", "TOML"),
    ],
)
def test_a_mistake_is_a_usage_error(cli, text, words):
    write(text, "reportgen.toml")
    assert words in cli("in.csv", 2).stderr


def test_python_reads_only_a_file_that_it_is_given():
    write('title = "Stored"', "reportgen.toml")
    assert ("title" in document("in.csv"), document("in.csv", config="reportgen.toml")["title"]) == (False, "Stored")
