"""Random skills, weights, batteries, buildings and deadlines, judged by a house that is searched whole."""

import os

from hypothesis import HealthCheck, event, given, settings
from hypothesis import strategies as st

from tests.worlds.house.slow_house import SlowHouse
from tests.worlds.planning import outcome
from wayword.planner.outcomes import Solved
from wayword.testing.house_strategies import workplace_files
from wayword.worlds.formats import load_world
from wayword.worlds.formats.writing import world_data

EXAMPLES = int(os.environ.get("WAYWORD_EXAMPLES", "100"))
SETTINGS = settings(max_examples=EXAMPLES, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


@st.composite
def tasks(draw):
    data = draw(workplace_files())
    portable = [name for name, thing in data["things"].items() if "weight" in thing]
    facts = [("robot_in", room) for room in data["rooms"]]
    facts += [("in", thing, place) for thing in portable for place in [*data["rooms"], "table1"]]
    for skill in data["skills"].values():
        facts += [(skill["gives"].split("(")[0], name) for name in data["things"] if name[:-1] in skill["of"]] * 3
    limits = {
        "seconds": draw(st.none() | st.integers(2, 25)),
        "battery": draw(st.none() | st.sampled_from([10, 25])) if "battery" in data["robot"] else None,
        "load": draw(st.none() | st.none() | st.integers(1, 5)),
    }
    return data, draw(st.lists(st.sampled_from(facts), min_size=1, max_size=3, unique=True)), limits


@SETTINGS
@given(tasks())
def test_plans_keep_to_the_rules_and_impossible_means_that_there_is_none(task):
    data, facts, limits = task
    world, slow = load_world(data), SlowHouse(data)
    seconds, battery, load = limits.values()
    parts = [f"{name}({', '.join(args)})" for name, *args in facts]
    parts += [f"clock() <= {world.clock + seconds}"] if seconds else []
    parts += [f"always battery() >= {battery}"] if battery else []
    parts += [f"always load() <= {load}"] if load else []

    def is_goal(state):
        return all(slow.holds(state, *fact) for fact in facts)

    def is_allowed(state):
        return state.battery >= (battery or 0) and slow.load(state) <= (load or 1e9)

    found = outcome(" and ".join(parts), world)
    event(type(found).__name__)
    if not isinstance(found, Solved):
        assert not slow.can_reach(is_goal, is_allowed, seconds or 1e9)
        return
    state, taken = slow.start, 0
    for step in found.steps:
        more, state = {each: rest for each, *rest in slow.steps(state)}[step.action, *step.args]
        taken += more
        assert is_allowed(state)
    assert is_goal(state)
    assert taken == found.world.clock - world.clock <= (seconds or taken)
    assert load_world(world_data(found.world)) == found.world
