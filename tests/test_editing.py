from pathlib import Path

import pytest

import wayword
from wayword.grounding.describing.demands import comparable, demands_of
from wayword.grounding.scene import Scene

FLAT = wayword.load_world("flat")
STATUSES = ("question", "impossible", "not_understood")


def cases():
    source = None
    for line in (Path(__file__).parent / "data" / "changes.txt").read_text("utf-8").splitlines():
        if line.startswith(">"):
            source = line[2:]
        elif line and not line.startswith("#"):
            yield source, *line.split(" = ")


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
