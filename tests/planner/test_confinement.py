"""What a house's laws rule out, against a search of every state by the domain as it is written."""

import random
from contextlib import suppress
from itertools import combinations, islice
from pathlib import Path

import pytest

import wayword
from wayword.logic.errors import InputError
from wayword.logic.formulas import And, Atom, Does, Not, all_of
from wayword.logic.truth import Trace
from wayword.planner.replay import InvalidPlan, Replay
from wayword.planner.simulation import possible_facts
from wayword.worlds.domain import WAIT, GroundAction
from wayword.worlds.formats.loading import world_from_data

TRAITS = [["portable"], ["portable", "container"], ["portable", "surface"], ["container"], ["person"], []]
TOOLS = ["washes", "heats", "cools", "cuts", "sliceable"]
GIFTS = ["open(?x)", "not locked(?x)", "not open(?x)", "locked(?x)", "hot(?x)", "clean(?x)", "sliced(?x)", "wiped(?x)"]


def random_house(rng):
    rooms, things = ["hall", "den", "loft"][: rng.choice([2, 3, 3])], {}
    robot = {"in": rng.choice(rooms), "hands": rng.choice([1, 1, 2])}
    for name in "a1", "b1", "c1":
        traits = rng.choice(TRAITS) + rng.sample(TOOLS, rng.choice([0, 1, 2]))
        ways = {"container": "in", "surface": "on", "person": "with"}
        places = [{ways[t]: other} for other, thing in things.items() for t in thing["traits"] if t in ways]
        things[name] = {"traits": traits, "weight": rng.randrange(4)}
        if "portable" in traits and not {"holding", "wearing"} & robot.keys() and rng.random() < 0.2:
            robot[rng.choice(["holding", "wearing"])] = [name]
        else:
            things[name] |= rng.choice(2 * places + [{"in": room} for room in rooms])
        if "container" in traits and rng.random() < 0.4:
            things[name]["open"] = False
    robot |= {"payload": rng.randint(1, 5)} if rng.random() < 0.3 else {}
    passages = []
    for number, pair in enumerate(pair for pair in combinations(rooms, 2) if rng.random() < 0.8):
        lock = {"locked": True, "key": rng.choice(list(things))}
        door = rng.choice([{}, {}, {"open": True}, {"open": False}, lock, lock])
        door = (
            door | {"self_closing": rng.random() < 0.3 and not door.get("open"), "door": f"door{number}"}
            if door
            else {}
        )
        passages.append({"between": rng.sample(pair, 2), "one_way": rng.random() < 0.2, **door})
    skill = {
        "of": [rng.choice(["thing", "door"])],
        "needs": rng.choice(["near(?x)", "true"]),
        "gives": rng.choice(GIFTS),
    }
    data = {"rooms": rooms, "passages": passages, "things": things, "robot": robot}
    data |= {"skills": {"zap": skill}} if rng.random() < 0.4 else {}
    data |= {"lifts": {"lift1": {"stops": rng.sample(rooms, 2)}}} if rng.random() < 0.15 else {}
    return world_from_data(data, "house", Path())


def random_bans(rng, world):
    def ban():
        thing, room = (rng.choice(list(world.members(kind))) for kind in ("thing", "room"))
        door = rng.choice([*world.members("door"), thing])
        atoms = [Atom("robot_in", (room,)), Atom("carried", (thing,)), Atom("holding", (thing,)), Atom("open", (door,))]
        steps = [Does("pick", (thing,)), Does("open", (door,))]
        boxes = [Atom("open", (name,)) for name in world.holders(thing) if world.objects[name] == "thing"]
        whiles = [And((atoms[1], other)) for other in (atoms[0], atoms[0], *boxes, *boxes)]
        return Not(rng.choice([*atoms, *steps, *whiles]))

    return [*(each for each in (ban() for _ in range(rng.randint(1, 3))) if world.holds(each)), *world.domain.limits]


def reachable(world, kept):
    """Each state that some steps lead to, with all that is kept true on the way."""
    fluent = possible_facts(world)
    seen, pending = set(), [world]
    for state in pending:
        yield state
        trace = Trace(state)
        for action in (action for action in world.domain.actions.values() if action.name != WAIT.name):
            for values in trace.solutions(action.parameters, action.precondition, {}):
                run = Replay(state)
                with suppress(InvalidPlan):
                    run.take(GroundAction(action.name, tuple(values[var.name] for var, _ in action.parameters)))
                    step, after = run.solved().steps[0], run.solved().world
                    is_banned = Not(Does(step.action, step.args)) in kept
                    key = frozenset(fact for fact in fluent if fact in after.facts)
                    if not is_banned and key not in seen and after.holds(all_of(kept)):
                        seen.add(key)
                        pending.append(after)


def compare(seed, most_states):
    """The numbers of states seen and of values ruled out."""
    rng, world = random.Random(seed), None
    while world is None:
        with suppress(InputError):  # as when a key cannot be carried
            world = random_house(rng)
    kept = random_bans(rng, world)
    allows = world.confined(kept)
    facts = [*possible_facts(world), *(("carried", name) for name in world.members("thing"))]
    ruled_out = [(fact, value) for fact in facts for value in (True, False) if not allows(fact, value)]
    states = list(islice(reachable(world, kept), most_states))
    for state in states:
        trace = Trace(state)
        assert not [fact for fact, value in ruled_out if trace.holds(Atom(fact[0], fact[1:])) == value], seed
    return len(states), len(ruled_out)


def test_nothing_that_is_ruled_out_can_come_about():
    assert sum(compare(seed, 60)[1] for seed in range(25)) > 100


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("bring me the milk, but never carry anything through the living room", "impossible"),
        ("bring me the milk, but never carry anything through the bathroom", "plan"),
        ("put the soup on the desk, but never hold the soup while the fridge is open", "impossible"),
        ("put the bread on the desk, but never hold the bread while the fridge is open", "plan"),
    ],
)
def test_a_ban_on_carrying_is_blamed_only_if_it_bars_the_way(text, status):
    assert wayword.plan(text, wayword.load_world("flat")).status == status
