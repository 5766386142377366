import json
import random
from contextlib import suppress

import pytest

import wayword
from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Always, And, Atom, Does, Eventually, Next, Not, Or, Until, all_of, negate
from wayword.logic.text import read
from wayword.planner.attempts import Attempts
from wayword.planner.instantiate.grounder import Grounder
from wayword.planner.proofs import mutexes, projection, reachability
from wayword.planner.replay import InvalidPlan, Replay
from wayword.planner.slice.relevance import slices, whole
from wayword.planner.slice.subworld import Slice, Summary

HOUSE = {
    "rooms": ["hall", "study", "den", "yard"],
    "passages": [{"between": ["hall", "study"], "door": "door", "key": "key"}, ["hall", "den"], ["den", "yard"]],
    "things": {
        "desk": {"in": "study"},
        "safe": {"in": "hall", "traits": ["container"], "open": False, "key": "key"},
        "bag": {"in": "hall", "traits": ["container", "portable"]},
        "key": {"in": "bag"},
        "pen": {"on": "desk"},
    },
    "robot": {"in": "hall", "hands": 2},
}


def load(tmp_path, house):
    (tmp_path / "house.json").write_text(json.dumps(house))
    return wayword.load_world(tmp_path / "house.json")


@pytest.fixture
def world(tmp_path):
    return load(tmp_path, HOUSE)


@pytest.mark.parametrize(
    "goal",
    [
        "placed(key, desk) and locked(door) and not robot_in(study)",
        "in(key, study) and locked(door) and robot_in(yard)",
        "placed(key, safe) and locked(safe)",
        "eventually (locked(door) and robot_in(study)) and robot_in(den) and always not does unlock()",
    ],
)
def test_errands_that_undo_each_other_are_impossible_in_a_house_too_large_to_search(tmp_path, goal):
    clutter = {f"cup{n}": {"in": HOUSE["rooms"][n % 4]} for n in range(60)}
    world = load(tmp_path, HOUSE | {"things": HOUSE["things"] | clutter})
    assert wayword.plan_goal(goal, world, timeout=20).status == "impossible"


def test_the_projection_needs_no_law_of_the_house_and_names_only_what_conflicts(world):
    conflict = "placed(key, desk) and locked(door) and robot_in(den)"
    goal = read(f"holding(pen) and {conflict}")
    found = Attempts(Deadline(), None).settle(goal, next(slices(goal, world, Deadline())), [])
    assert all_of(found.demands) == read(conflict)


def test_a_key_that_began_behind_its_lock_may_stay_there(tmp_path):
    passages = [HOUSE["passages"][0] | {"locked": True}, *HOUSE["passages"][1:]]
    world = load(tmp_path, HOUSE | {"passages": passages, "things": HOUSE["things"] | {"key": {"on": "desk"}}})
    assert wayword.plan_goal("in(key, study) and locked(door) and robot_in(den)", world).status == "plan"


def wandering(world, chance, length):
    """The steps and states of a random legal plan, in which every kind of action is as likely."""
    everything = read("eventually next true")  # any step could serve it
    by_name = {}
    for operator in Grounder(everything, whole(world), Deadline()).task().operators:
        by_name.setdefault(operator.action.name, {})[operator.action] = None
    run, states = Replay(world), [world]
    while len(states) <= length:
        actions = list(by_name[chance.choice(list(by_name))])
        for action in chance.sample(actions, min(len(actions), 20)):
            with suppress(InvalidPlan):
                run.take(action)
                states.append(run.solved().world)
                break
    return run, states


def goals_met_by(run, states, chance):
    facts = sorted({fact for state in states for fact in state.facts if fact[0] in state.domain.fluents})
    atoms = [Atom(fact[0], fact[1:]) for fact in facts if fact[0] != "hands_free"]
    events = [Does(step.action, step.args) for step in run.solved().steps]
    while True:
        first, second = chance.choice(atoms + events), chance.choice(atoms)
        timed = [Eventually(And((first, Next(second)))), Always(Or((Not(first), second))), Until(Not(first), second)]
        parts = [*chance.sample(atoms, 4), chance.choice(timed)]
        yield all_of(part if run.trace.holds(part) else negate(part) for part in parts)


def test_what_a_plan_has_done_is_never_called_impossible(world, seeds=range(2), goals=6):
    for seed in seeds:
        chance = random.Random(seed)
        run, states = wandering(world, chance, 40)
        for goal, _ in zip(goals_met_by(run, states, chance), range(goals), strict=False):
            kept = {*chance.sample(list(world.objects), 6), *world.members("count")}
            regions = {name: chance.randrange(2) + 1 for name in chance.sample(list(world.objects), 3)}
            part = Summary(Slice(world, {name: kind for name, kind in world.objects.items() if name in kept}), regions)
            for proof in mutexes, reachability:
                assert not proof.refute(goal, part, Deadline()), proof.__name__
            assert not projection.has_conflict(goal, part, Deadline()), goal
