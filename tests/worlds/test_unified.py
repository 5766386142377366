import pytest
from unified_planning.engines import ValidationResultStatus
from unified_planning.plans import SequentialPlan
from unified_planning.shortcuts import (
    BoolType,
    DurativeAction,
    Exists,
    Fluent,
    InstantaneousAction,
    IntType,
    MinimizeActionCosts,
    Not,
    Object,
    OneshotPlanner,
    PlanValidator,
    Problem,
    StartTiming,
    UserType,
    Variable,
    get_environment,
)

import wayword
from wayword.logic.formulas import Atom
from wayword.planner.replay import replay
from wayword.worlds.pddl.parser import parse_pddl

pytestmark = pytest.mark.filterwarnings("error:We cannot establish")  # that its engine supports the problem

# The quirks of ALFWorld's domain: `object` as one type among others, a stray comma, constants that only the
# problem declares, an ill-typed atom and an empty precondition.
KITCHEN = (
    """(define (domain alfred) (:types agent receptacle object rtype)
      (:predicates (atLocation ?a - agent ?r - receptacle) (checked ?r - receptacle) (isClean ?o - object)
        (receptacleType ?r - receptacle ?t - rtype))
      (:functions (distance ?from ?to) (total-cost) - number)
      (:action inventory :parameters (?a - agent) :precondition () :effect (and (checked ?a)))
      (:action GotoLocation :parameters (?a - agent ?r - receptacle)
        :effect (and (atLocation ?a ?r) (increase (total-cost) 1)))
      (:action CleanObject :parameters (?o - object)
        :precondition (exists (?a - agent, ?r - receptacle) (and (atLocation ?a ?r) (receptacleType ?r SinkBasinType)))
        :effect (isClean ?o)))""",
    """(define (problem p) (:domain alfred)
      (:objects agent1 - agent Sink_bar_1 - receptacle Mug - object SinkBasinType - rtype)
      (:init (receptacleType Sink_bar_1 SinkBasinType)))""",
)


def is_valid(problem, plan):
    with PlanValidator(problem_kind=problem.kind, plan_kind=plan.kind) as validator:
        return validator.validate(problem, plan).status == ValidationResultStatus.VALID


@pytest.fixture
def rover():
    place = UserType("Place")
    dock = UserType("Dock", place)
    at, lit = Fluent("robot at", BoolType(), p=place), Fluent("lit", BoolType(), p=place)
    distance = Fluent("distance", IntType(), a=place, b=place)
    move = InstantaneousAction("Move", a=place, b=place)
    move.add_precondition(at(move.a))
    move.add_effect(at(move.a), False)
    move.add_effect(at(move.b), True)
    # The variable has the name of the parameter, and the effect assigns a formula.
    toggle, other = InstantaneousAction("toggle", p=place), Variable("p", dock)
    toggle.add_precondition(Exists(at(other), other))
    toggle.add_effect(lit(toggle.p), Not(lit(toggle.p)))
    problem = Problem("rover")
    problem.add_fluent(at, default_initial_value=False)
    problem.add_fluent(lit, default_initial_value=True)
    problem.add_fluent(distance, default_initial_value=2)
    problem.add_actions([move, toggle])
    problem.add_objects(
        [start := Object("2nd floor", place), yard := Object("Yard", place), base := Object("base", dock)]
    )
    problem.set_initial_value(at(start), True)
    problem.set_initial_value(distance(start, base), 9)
    problem.add_goal(Not(lit(yard)))
    problem.add_quality_metric(MinimizeActionCosts({move: distance(move.a, move.b) + 1}, default=1))
    return problem


def test_a_problem_is_a_world_whose_plans_it_accepts(rover):
    world = wayword.World.from_problem(rover)
    assert world.holds(Atom("robot at", ("2nd floor",)))
    result = wayword.plan_goal("not lit(Yard)", world)
    assert list(map(str, result.steps)) == ["Move(2nd floor, Yard)", "Move(Yard, base)", "toggle(Yard)"]
    assert result.cost == 7
    assert is_valid(rover, wayword.to_sequential_plan(result, rover))
    assert is_valid(*wayword.to_unified_planning(result))


def test_a_bounded_counter_limits_how_often_a_step_is_taken(rover):
    uses = rover.add_fluent("uses", IntType(0, 1), default_initial_value=1)
    rover.action("toggle").add_increase_effect(uses, 1)
    assert wayword.plan_goal("not lit(Yard)", wayword.World.from_problem(rover)).status == "impossible"
    rover.set_initial_value(uses, 0)
    assert wayword.plan_goal("not lit(Yard)", wayword.World.from_problem(rover)).status == "plan"


def test_what_cannot_be_planned_is_refused_by_name(rover):
    flash = DurativeAction("flash")
    flash.set_fixed_duration(5)
    flash.add_effect(StartTiming(2), rover.fluent("lit")(rover.object("Yard")), True)
    rover.add_action(flash)
    with pytest.raises(wayword.InputError, match="in the middle of an action"):
        wayword.World.from_problem(rover)


def test_a_negative_cost_is_refused_but_not_a_negative_number_that_costs_nothing(rover):
    rover.add_fluent("altitude", IntType(), default_initial_value=-3)
    assert wayword.plan_goal("not lit(Yard)", wayword.World.from_problem(rover)).cost == 7
    rover.set_initial_value(rover.fluent("distance")(rover.object("Yard"), rover.object("base")), -5)
    with pytest.raises(wayword.InputError, match=r"0 or more, but distance\(Yard, base\) is -5"):
        wayword.World.from_problem(rover)


def test_the_validator_accepts_a_house_plan_and_rejects_one_that_breaks_the_words():
    flat = wayword.load_world("flat")
    result = wayword.plan("wash the red mug in the sink, but stay out of the study", flat)
    problem, plan = wayword.to_unified_planning(result)
    assert len(plan.actions) == len(result.steps)
    assert is_valid(problem, plan)
    _, through_the_study = wayword.to_unified_planning(wayword.plan("wash the red mug in the sink", flat), whole=False)
    steps = [problem.action(step.action.name)(*step.actual_parameters) for step in through_the_study.actions]
    assert not is_valid(problem, SequentialPlan(steps))


def test_a_domain_that_its_reader_rejects_is_handed_over_clean():
    result = wayword.plan_goal("(and (isClean Mug) (checked agent1))", parse_pddl(*KITCHEN))
    assert is_valid(*wayword.to_unified_planning(result))


def test_its_planner_solves_the_export_and_the_plan_reads_back(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # It writes output.sas where it is run.
    monkeypatch.setattr(get_environment(), "credits_stream", None)  # It may hold another test's captured output.
    result = wayword.plan("go to the bathroom, then open the fridge", wayword.load_world("flat"))
    problem, _ = wayword.to_unified_planning(result, whole=False)
    with OneshotPlanner(name="fast-downward") as planner:
        planner.skip_checks = True  # It takes every cost function for a real-valued one.
        steps = planner.solve(problem).plan.actions
    text = "\n".join(f"({step.action.name} {' '.join(map(str, step.actual_parameters))})" for step in steps)
    assert replay(wayword.to_pddl(result).read_plan(text), result.formula, result.start).steps


def test_a_recursive_derived_predicate_is_refused_by_name():
    world = parse_pddl(
        """(define (domain d) (:predicates (on ?x ?y)) (:action stack :parameters (?x ?y) :effect (on ?x ?y))
          (:derived (above ?x ?y) (or (on ?x ?y) (exists (?z) (and (on ?x ?z) (above ?z ?y))))))""",
        "(define (problem p) (:domain d) (:objects a b))",
    )
    with pytest.raises(wayword.InputError, match="recursive: above"):
        wayword.to_unified_planning(wayword.plan_goal("above(a, b)", world))
