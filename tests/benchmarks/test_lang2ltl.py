import pytest

from benchmarks.lang2ltl import _equivalent, _gold
from wayword.logic.text import read

ROOMS = {"a": "attic", "b": "barn"}


@pytest.mark.parametrize(
    ("goal", "gold", "same"),
    [
        ("robot_in(barn) and eventually robot_in(attic)", "F & a F b", True),
        ("robot_in(barn) and eventually robot_in(attic)", "F & b F a", False),
        ("robot_in(barn) and eventually robot_in(attic)", "& U ! b a F b", False),
        ("robot_in(barn)", "& F a F b", False),
        ("always not robot_in(attic)", "G ! a", True),
        ("not robot_in(attic) unless robot_in(barn)", "U ! a b", False),
        ("robot_in(attic) and always not robot_in(attic)", "G ! a", False),
    ],
)
def test_formulas_are_compared_by_meaning(goal, gold, same):
    assert _equivalent(read(goal), _gold(iter(gold.split()), ROOMS, weak=False), list(ROOMS.values())) == same
