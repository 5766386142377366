import pytest

import wayword
from benchmarks.changes import STATUSES, cases
from wayword.grounding.describe.demands import comparable, demands_of
from wayword.grounding.reference.scene import Scene
from wayword.logic.text import show

WORLDS = {name: wayword.load_world(name, now="08:00") for name in ("flat", "hospital")}


def means_the_same(result, instruction, world):
    goals, scene = (result.formula, wayword.understand(instruction, world)), Scene(world)
    first, second = (comparable(demands_of(goal, scene), scene) for goal in goals)
    return first == second or show(goals[0]) == show(goals[1])


@pytest.mark.parametrize(("name", "source", "change", "expected"), list(cases()))
def test_a_change_means_what_the_changed_instruction_means(name, source, change, expected):
    world = WORLDS[name]
    result = wayword.adapt(change, source, world)
    if expected == "unchanged":
        assert result.status != "impossible", result.message
        assert result.status != "plan" or means_the_same(result, source, world), result.changes
    elif expected == "doubt":
        assert result.status in ("not_understood", "question"), result.changes
    elif expected in STATUSES:
        assert result.status == expected, result.changes
    else:
        assert result.status == "plan", result.message
        assert means_the_same(result, expected, world), result.changes
