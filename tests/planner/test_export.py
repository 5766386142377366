from dataclasses import replace
from unittest.mock import patch

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.planner.depot import depots
from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.errors import InputError
from wayword.logic.formulas import TRUE, Atom, Exists, Var, all_of
from wayword.logic.text import read
from wayword.planner.engines.classical_task import export
from wayword.planner.outcomes import Solved
from wayword.planner.replay import InvalidPlan, replay
from wayword.planner.solve import solve
from wayword.testing import formulas, houses, walks, witnessed_goals
from wayword.worlds.domain import GroundAction
from wayword.worlds.formats import load_world
from wayword.worlds.pddl.goal import read_goal
from wayword.worlds.pddl.parser import parse_pddl


def cost_in_export(actions, goal, world):
    """What the steps cost in the exported text, read afresh; None if they are no plan there."""
    task = export(goal, world, steps=actions)
    exported = parse_pddl(task.domain, task.problem)
    exported_goal = read_goal(task.problem[task.problem.index("(:goal") : task.problem.index("(:metric")], exported)
    try:
        steps = [GroundAction(name, tuple(args)) for name, *args in map(task.words, actions)]
        return replay(steps, exported_goal, exported).cost / task.cost_scale
    except (InvalidPlan, KeyError):  # A step that is never allowed has no action there.
        return None


def cost_in_world(actions, goal, world):
    try:
        return replay(actions, goal, world).cost
    except InvalidPlan:
        return None


@settings(max_examples=2 * settings.default.max_examples)
@given(st.data())
def test_steps_are_a_plan_of_the_export_exactly_when_they_meet_the_goal(data):
    world = data.draw(houses(max_rooms=3, max_things=3))
    actions, goal = data.draw(walks(world, max_steps=5)).actions, data.draw(formulas(world))
    assert cost_in_export(actions, goal, world) == cost_in_world(actions, goal, world)


@given(st.data())
def test_a_plan_keeps_its_cost_in_the_export(data):
    world = data.draw(houses())
    goal, walk = data.draw(witnessed_goals(world))
    assert cost_in_export(walk.actions, goal, world) == walk.cost


def test_a_goal_with_no_temporal_part_adds_nothing_to_the_domain():
    world = load_world("flat")
    assert export(read("exists ?x in thing: clean(?x) and hot(?x)"), world).domain == export(TRUE, world).domain


def test_a_slice_holds_only_its_objects_and_those_that_the_goal_names():
    task = export(read("placed(mug1, sink) and (exists ?x in {apple, bread}: hot(?x))"), load_world("flat"), ["apple"])
    assert set(task.names["object"]) == {"apple", "mug1", "sink"}


def test_a_count_among_many_stays_small_and_one_too_large_is_refused():
    names = [f"o{n}" for n in range(200)]
    world = parse_pddl(
        "(define (domain d) (:predicates (done ?x)) (:action do :parameters (?x) :effect (done ?x)))",
        f"(define (problem p) (:domain d) (:objects {' '.join(names)}))",
    )
    done = Atom("done", (Var("x"),))
    assert export(Exists(Var("x"), "object", done, 3), world).problem.count("(done ") < 20_000  # of 1.3 million subsets
    with pytest.raises(InputError, match="at least 100' of 200"):
        export(Exists(Var("x"), "object", done, 100), world)


def test_tidiness_becomes_preconditions_and_goals_with_no_automaton():
    world, goal = load_world("flat"), read("placed(milk, counter)")
    task = export(all_of([goal, *world.tidiness(goal, world.objects)]), world)
    assert "(never-put milk cupboard)" in task.problem
    assert "(not (open-holds fridge))" in task.problem
    assert "demand-" not in task.domain


def test_the_goal_action_is_no_step_of_the_plan():
    task = export(read("robot_in(study)"), load_world("flat"), goal_action=True)
    assert task.read_plan("(GO_TO_ROOM study hall)\n(finish )\n; cost = 1") == [
        GroundAction("go_to_room", ("study", "hall"))
    ]


def test_the_deadline_holds():
    with pytest.raises(OutOfTime):
        export(read("robot_in(study)"), load_world("flat"), deadline=Deadline(-1))


@settings(max_examples=settings.default.max_examples // 2)
@given(st.data())
def test_a_rule_kept_lifted_means_what_it_does_spelt_out(data):
    world = data.draw(houses(max_rooms=2, max_things=3))
    walk = data.draw(walks(world, max_steps=5))
    some = st.lists(st.sampled_from(list(world.entities)), min_size=1, max_size=4, unique=True).map(tuple)
    bodies = ["not in(?x, ?y)", "not does put(?x, ?y)", "not does go(?y)", "not (near(?x) and robot_in(?y))"]
    rule = read(f"forall ?x in thing: forall ?y in thing: always {data.draw(st.sampled_from(bodies))}")
    goal = replace(rule, scope=data.draw(some), body=replace(rule.body, scope=data.draw(some)))
    with patch("wayword.planner.engines.classical_task.MOST_SPELT_OUT", 0):
        assert cost_in_export(walk.actions, goal, world) == cost_in_world(walk.actions, goal, world)


@settings(max_examples=settings.default.max_examples // 3)
@given(depots())
def test_the_export_has_the_load_the_battery_and_the_clock(depot):
    """A plan for the job alone is one of the export just when it keeps to the numbers too."""
    world, goal = depot.world(), depot.goal()
    easier = replace(depot, payload=9, battery=100, floor=None, light_room=None, shut_room=None, by=None)
    solved = solve(easier.goal(), easier.world(), Deadline(60))
    assume(isinstance(solved, Solved))
    assert cost_in_export(solved.actions, goal, world) == cost_in_world(solved.actions, goal, world)
