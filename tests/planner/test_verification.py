import random
from pathlib import Path

import pytest

import wayword
from benchmarks.teaching.lirf_tasks import BLOCKS, JOBS, TOWER, Stacker
from wayword.logic.formulas import Step
from wayword.planner.execution.executor import PATIENCE
from wayword.planner.execution.progress import Done
from wayword.planner.execution.verification import VerifyingExecutor
from wayword.planner.outcomes import Impossible
from wayword.teaching import SimulatedRobot, learn_check, simulated_example
from wayword.worlds.formats.loading import world_from_data
from wayword.worlds.pddl.goal import read_goal
from wayword.worlds.pddl.parser import parse_pddl

LOCKED = ("locked", "gate")


def house(*, locked=False, start="yard", holding=(), rules=()):
    gate = {"between": ["yard", "lane"], "door": "gate", "open": False, "locked": locked, "key": "key"}
    things = {"key": {} if holding else {"in": "kitchen"}, "safe": {"in": "kitchen", "open": False, "key": "key"}}
    data = {"rooms": ["kitchen", "yard", "lane"], "passages": [["kitchen", "yard"], gate], "things": things}
    return world_from_data(data | {"robot": {"in": start, "holding": list(holding)}, "rules": list(rules)}, "h", Path())


@pytest.fixture(scope="module")
def check():
    worlds = [house(locked=locked, holding=held) for locked in (True, False) for held in ((), ("key",))]
    return learn_check(simulated_example(world, "locked(gate)") for world in worlds).check


class Fumbler(SimulatedRobot):
    """Its first turns of a key do nothing."""

    def __init__(self, world, fumbles):
        super().__init__(world, ["locked"])
        self.fumbles = fumbles

    def act(self, step):
        if step.action in ("lock", "unlock") and self.fumbles:
            self.fumbles -= 1
            return True
        return super().act(step)


def finished(robot, known, check, instruction):
    run = wayword.Run(robot, known, checks=[check])
    run.begin(instruction)
    run.finish()
    return run


def test_it_retries_until_the_check_passes_and_only_then_goes_on(check):
    robot = Fumbler(house(), fumbles=2)
    run = finished(robot, house(), check, "lock the gate, then go to the kitchen")
    assert (run.status, run.message) == ("done", "Done.")
    assert LOCKED in robot.world.facts and ("robot_in", "kitchen") in robot.world.facts
    assert [each.worked for each in run.executor.attempts if each.step.action == "lock"] == [False, False, True]
    assert [each.probes for each in run.executor.attempts if each.step.action == "open"] == [LOCKED] * 3


def test_a_lock_that_never_takes_is_given_up(check):
    robot = Fumbler(house(), fumbles=100)
    run = finished(robot, house(), check, "lock the gate")
    assert run.status == "stuck" and robot.fumbles == 100 - PATIENCE


def test_an_unlocking_is_checked_too(check):
    robot = Fumbler(house(locked=True), fumbles=1)
    run = finished(robot, house(locked=True), check, "go to the lane")
    assert run.status == "done" and ("robot_in", "lane") in robot.world.facts


def test_a_belief_that_the_goal_rests_on_is_worth_a_trip(check):
    robot = Fumbler(house(start="kitchen"), fumbles=0)
    run = finished(robot, house(locked=True, start="kitchen"), check, "lock the gate")
    assert run.status == "done" and LOCKED in robot.world.facts


def test_a_belief_that_the_goal_does_not_need_is_left_alone(check):
    world = house(locked=True)
    run = finished(Fumbler(world, 0), world, check, "go to the kitchen")
    assert run.executor.steps == (Step("go", ("kitchen",)),) and len(run.executor.attempts) == 1


def test_a_failed_step_casts_doubt_on_the_belief(check):
    robot = Fumbler(house(locked=True), fumbles=0)
    run = finished(robot, house(), check, "go to the lane")
    assert run.status == "done" and ("robot_in", "lane") in robot.world.facts


def test_a_floor_plan_is_enough(check):
    from wayword.planner.simulation import SimulatedHouse

    robot = Fumbler(house(), fumbles=1)
    run = finished(robot, SimulatedHouse(house()).floor_plan(), check, "lock the gate")
    assert run.status == "done" and LOCKED in robot.world.facts


def test_a_probe_never_breaks_a_rule(check):
    world = house(rules=["never open the gate"])
    run = finished(Fumbler(world, fumbles=1), world, check, "lock the gate")
    assert all(each.step.action != "open" for each in run.executor.attempts)
    assert run.unchecked == (LOCKED,) and run.message == "Done, but I could not check whether the gate is locked."


def test_a_check_is_not_used_outside_its_setting(check):
    run = finished(Fumbler(house(), fumbles=0), house(), check, "lock the safe")
    assert run.unchecked == (("locked", "safe"),)


def blocks(heavy):
    start = " ".join([f"(ontable {name}) (clear {name})" for name in "xyz"] + [f"(heavy {name})" for name in heavy])
    return parse_pddl(BLOCKS, f"(define (problem p) (:domain blocks) (:objects x y z - block) (:init {start}))")


class Steady(random.Random):
    """Only a stack with a light block at the bottom falls, and it always does."""

    def random(self):
        return 0.5


@pytest.fixture(scope="module")
def poking():
    chance = random.Random(0)
    return learn_check([JOBS["stack"].example(chance, n % 2 == 0) for n in range(24)], actions={"poke": 1}).check


@pytest.mark.parametrize("heavy", ["x", "y", "z", ""])
def test_it_restacks_until_the_heavy_block_is_at_the_bottom(poking, heavy):
    robot = Stacker(blocks(heavy), Steady())
    executor, goal = VerifyingExecutor(robot, robot.known(), [poking]), read_goal(TOWER, robot.world)
    executor.begin(goal)
    while executor.step():
        pass
    assert robot.world.holds(goal) == bool(heavy)
    assert executor.outcome == Done() if heavy else isinstance(executor.outcome, Impossible)


def test_checks_must_fit_the_world(check, poking):
    with pytest.raises(wayword.InputError, match="another domain"):
        wayword.Run(Fumbler(house(), 0), house(), checks=[poking])
    with pytest.raises(wayword.InputError, match="no 'lockd' that could be hidden"):
        SimulatedRobot(house(), ["lockd"])


def test_a_check_from_one_house_carries_over_to_another():
    check = learn_check(simulated_example(house(locked=locked), "locked(gate)") for locked in (True, False) * 2).check
    flat = wayword.load_world("flat")
    robot = Fumbler(flat.changed({("locked", "cellar door"): False}), fumbles=1)
    run = finished(robot, robot.known(), check, "lock the cellar door")
    assert (run.status, run.unchecked) == ("done", ()) and ("locked", "cellar door") in robot.world.facts
