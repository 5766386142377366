import pytest
from unified_planning.io import PDDLReader

from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError
from wayword.logic.formulas import TRUE, Atom, all_of
from wayword.logic.text import read
from wayword.planner.engines.classical_task import export
from wayword.planner.engines.registry import run_engine
from wayword.planner.replay import replay
from wayword.worlds.formats import load_world
from wayword.worlds.formats.loading import world_from_data
from wayword.worlds.pddl.names import safe_names
from wayword.worlds.pddl.parser import parse_pddl
from wayword.worlds.pddl.writer import world_as_pddl

# `either`, an object of two types, an undeclared constant, an ill-typed atom, a sum of costs, a cost left out.
UNRULY = (
    """(define (domain Unruly) (:types Cat dog - pet place)
      (:predicates (At ?x - (either cat dog) ?p - place) (fed ?x - cat) (seen ?p - place))
      (:functions (toll ?a ?b) (weight ?x) (total-cost))
      (:derived (home ?x) (at ?x Base))
      (:action Carry :parameters (?x - (either cat dog) ?a ?b - place)
        :precondition (at ?x ?a)
        :effect (and (not (at ?x ?a)) (at ?x ?b) (increase (total-cost) (+ (toll ?a ?b) (weight ?x)))))
      (:action feed :parameters (?x - dog) :precondition (home ?x) :effect (and (fed ?x) (seen ?x))))""",
    """(define (problem p) (:domain unruly) (:objects Tom - cat Rex - dog Rex - cat Base far mid - place)
      (:init (at tom far) (at rex far) (= (toll far mid) 0.25) (= (toll mid base) 1)
        (= (weight tom) 1) (= (weight rex) 2))
      (:metric minimize (total-cost)))""",
)
TOWER = (
    """(define (domain tower) (:predicates (on ?x ?y))
      (:derived (above ?x ?y) (or (on ?x ?y) (exists (?z) (and (on ?x ?z) (above ?z ?y)))))
      (:action stack :parameters (?x ?y) :precondition (not (= ?x ?y)) :effect (on ?x ?y)))""",
    "(define (problem p) (:domain tower) (:objects a b c) (:init (on b c)))",
)


def solve(goal, world):
    return replay(run_engine("fast-downward-opt", goal, world, None, Deadline(60)), goal, world)


def test_names_that_pddl_folds_or_forbids_are_mapped_there_and_back(tmp_path):
    names = ["Mug", "mug", "and", "open", "pick", "thing", "café", "杯子", "碗", "a) (b ; c\nd", "?x", "-"]
    data = {
        "rooms": ["room|4", "2nd floor", "room"],
        "passages": [["room|4", "2nd floor"], ["2nd floor", "room"]],
        "things": {name: {"type": "lamp", "in": "room", "switched_on": False, "traits": []} for name in names[:9]},
        "robot": {"in": "room|4"},
    }
    world = world_from_data(data, "odd", tmp_path)
    goal = all_of(Atom("switched_on", (name,)) for name in names[:9])
    steps = replay(run_engine("fast-downward", goal, world, None, Deadline(60)), goal, world).steps
    assert {step.args[0] for step in steps if step.action == "switch_on"} == set(names[:9])
    task = export(goal, world)
    assert len(PDDLReader().parse_problem_string(task.domain, task.problem).all_objects) == len(world.objects)
    safe = safe_names({"object": names})["object"]
    assert safe["mug"] == "mug"
    assert len(set(safe.values())) == len(names)
    assert all(name.replace("-", "").isalnum() and name.isascii() for name in safe.values())


def test_an_unruly_domain_is_tamed_for_other_planners():
    world, goal = parse_pddl(*UNRULY), read("fed(Rex)")
    task = export(goal, world)
    assert "either" not in task.domain
    assert ":derived" not in task.domain
    assert task.cost_scale == 100
    assert PDDLReader().parse_problem_string(task.domain, task.problem).quality_metrics
    assert solve(goal, world).cost == 5.25  # by way of mid: the direct road has no toll given
    assert run_engine("fast-downward", read("fed(Tom)"), world, None, Deadline(60)) is None


def test_a_recursive_predicate_is_kept_only_where_it_is_needed():
    world = parse_pddl(*TOWER)
    assert export(read("on(a, b)"), world).recursive == ()
    goal = read("above(a, c) and not on(a, c)")
    assert [str(step) for step in solve(goal, world).steps] == ["stack(a, b)"]
    with pytest.raises(InputError, match="recursive: above"):
        export(goal, world).refuse_recursion()


@pytest.mark.parametrize("texts", [UNRULY, TOWER])
def test_a_world_is_written_as_it_was_read(texts):
    world = parse_pddl(*texts)
    again = parse_pddl(*world_as_pddl(world))
    assert (again.objects, again.facts, again.functions) == (world.objects, world.facts, world.functions)
    assert (again.domain.actions, again.domain.derived) == (world.domain.actions, world.domain.derived)
    assert {kind: {*up} for kind, up in again.domain.types.items()} == {
        k: {*up} for k, up in world.domain.types.items()
    }


@pytest.mark.parametrize(
    ("plan", "cause"),
    [("(fly hall)", "line 1: .* 'fly'"), ("\n(open moon)", "line 2: .* 'moon'"), ("Done!", "expected")],
)
def test_a_plan_that_is_not_of_the_task_is_refused(plan, cause):
    with pytest.raises(InputError, match=cause):
        export(TRUE, load_world("flat")).read_plan(plan)


def test_a_saved_world_keeps_its_numbers_and_durations():
    world = parse_pddl(
        """(define (domain ferry) (:predicates (at ?p)) (:functions (fuel) (miles ?a ?b))
          (:durative-action sail :parameters (?a ?b) :duration (= ?duration (* 2 (miles ?a ?b)))
            :condition (and (at start (at ?a)) (at start (>= (fuel) (miles ?a ?b))))
            :effect (and (at start (not (at ?a))) (at end (at ?b)) (at end (decrease (fuel) (miles ?a ?b))))))""",
        "(define (problem p) (:domain ferry) (:objects a b) (:init (at a) (= (fuel) 5) (= (miles a b) 0.00003)))",
    )
    again = parse_pddl(*world_as_pddl(world))
    assert again.numbers == world.numbers
    ours, theirs = again.domain.actions["sail"], world.domain.actions["sail"]
    assert (ours.duration, ours.precondition) == (theirs.duration, theirs.precondition)
    assert [u for e in ours.effects for u in e.updates] == [u for e in theirs.effects for u in e.updates]
