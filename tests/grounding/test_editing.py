import pytest

import wayword
from benchmarks.changes import STATUSES, cases
from wayword.grounding.describe.demands import comparable, demands_of
from wayword.grounding.reference.scene import Scene

FLAT = wayword.load_world("flat")


def meaning(goal):
    return comparable(demands_of(goal, Scene(FLAT)), Scene(FLAT))


@pytest.mark.parametrize(("source", "change", "expected"), list(cases()))
def test_a_change_means_what_the_changed_instruction_means(source, change, expected):
    result = wayword.adapt(change, source, FLAT)
    if expected in STATUSES:
        assert result.status == expected, result.changes
    else:
        assert result.status == "plan", result.message
        assert meaning(result.formula) == meaning(wayword.understand(expected, FLAT)), result.changes
