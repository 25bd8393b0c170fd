"""`frozen` against the standard library's dataclass."""

from dataclasses import FrozenInstanceError, dataclass, field, replace

import pytest

from reportgen.core.data.frozen import frozen


@pytest.mark.parametrize("declared", [frozen, dataclass(frozen=True)])
def test_it_compares_hashes_shows_and_refuses_change_as_a_frozen_dataclass_does(declared):
    @declared
    class Point:
        x: int
        remark: str = field(default="", compare=False, repr=False)

    @declared
    class Other(Point):
        pass

    assert Point(1) == Point(1, "other") != Point(2)
    assert (Point(1) != Other(1), len({Point(1), replace(Point(2), x=1)})) == (True, 1)
    assert repr(Point(1)).endswith("Point(x=1)")
    with pytest.raises(FrozenInstanceError):
        Point(1).x = 2
