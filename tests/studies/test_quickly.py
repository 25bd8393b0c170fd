"""Short runs of the studies. Their limits leave room for the noise of so few runs."""

import numpy as np
import pytest

from tests.studies import coverage, decisions
from tests.studies.scenarios import SCENARIOS

QUICK = [scenario for scenario in SCENARIOS if scenario.rows <= 400]


@pytest.mark.parametrize("scenario", QUICK, ids=str)
def test_ranges_hold_the_truth(scenario):
    cells = coverage.study(scenario, runs=100, truth_rows=100_000)
    assert min(cell.held_or_warned for cell in cells) >= 0.85
    assert 0.89 <= np.mean([cell.held for cell in cells]) <= 0.99


@pytest.mark.parametrize("name", decisions.FALSE_ALARMS)
def test_false_alarms_are_rare(name):
    assert decisions.rate(decisions.FALSE_ALARMS[name], runs=20) <= 0.15


def test_a_weak_group_is_found():
    assert decisions.rate(decisions.weak_group_found, runs=20) >= 0.9
