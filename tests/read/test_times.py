"""Dates and clocks become the moments that Python's datetime gives."""

from datetime import UTC, date, datetime

import numpy as np
import pyarrow as pa
import pytest

from reportgen.errors import InputError
from reportgen.read.columns import Origin, Rows
from reportgen.schema.rows import time


def column(cells):
    return Rows.of({"date": pa.array(cells)}, Origin("in.csv"), range(2, len(cells) + 2))["date"]


def moments(cells, order=None):
    return time.values(time.read_as_time(column(cells), order), {column(cells).name: column(cells)}).tolist()


def at(*fields):
    return datetime(*fields, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("2024-03-31", at(2024, 3, 31)),
        ("2024-03", at(2024, 3, 1)),
        ("2024Q3", at(2024, 7, 1)),
        ("2024-03-31 14:05:09.5", at(2024, 3, 31, 14, 5, 9) + 0.5),
        ("2024-03-31T14:05:00Z", at(2024, 3, 31, 14, 5)),
        ("2024-03-31T01:05:00+05:30", at(2024, 3, 30, 19, 35)),
        ("2024-03-31 22:00:00-0400", at(2024, 4, 1, 2)),
        ("31/03/2024 12:10 AM", at(2024, 3, 31, 0, 10)),
        ("3/31/24 1:10 pm", at(2024, 3, 31, 13, 10)),
        ("31 Mar 2024", at(2024, 3, 31)),
        (20240331, at(2024, 3, 31)),
        (date(2024, 3, 31), at(2024, 3, 31)),
        (datetime.fromisoformat("2024-03-31T07:00:00+07:00"), at(2024, 3, 31)),
        (17, 17),
    ],
)
def test_a_cell_is_its_moment(cell, expected):
    assert moments([cell]) == [expected]


def test_a_blank_has_no_moment():
    first, blank = moments(["2024-03-31", None])
    assert first == at(2024, 3, 31) and np.isnan(blank)


def test_dates_that_read_two_ways_are_a_question_if_their_order_differs():
    with pytest.raises(InputError, match="day or the month first"):
        moments(["01/02/2024", "02/01/2024"])
    assert moments(["01/02/2024", "02/01/2024"], "mdy") == [at(2024, 1, 2), at(2024, 2, 1)]


@pytest.mark.parametrize("cells", [["01/02/2024", "01/03/2024"], ["02/01/2024", "03/01/2024"]])
def test_the_field_that_never_changes_is_the_day(cells):
    assert moments(cells) == [at(2024, 2, 1), at(2024, 3, 1)]
    assert list(time.read_as_time(column(cells), None).spelt.values()) == cells


def test_a_cell_that_is_no_date_is_named():
    with pytest.raises(InputError, match=r"row 3.*soon"):
        moments(["2024-03-31", "soon"])
