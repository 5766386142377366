"""Who "you" is in a PDDL world, and where its verbs of motion lead."""

from dataclasses import replace

import pytest

import wayword
from wayword import testing
from wayword.worlds.lexicon.robots import addressed
from wayword.worlds.pddl.parser import parse_pddl

STOPS = "dock aisle office yard"
LINKS = "(link dock aisle) (link aisle dock) (link aisle office) (link office aisle) (link dock yard) (link yard dock)"


def depot(action="move", kind="robot", position="at", robots="(at r1 dock)", names="r1", more=""):
    return parse_pddl(
        f"""(define (domain depot) (:types {kind} stop)
          (:predicates ({position} ?r - {kind} ?s - stop) (link ?a ?b - stop))
          (:action {action} :parameters (?a - stop ?r - {kind} ?b - stop)
            :precondition (and ({position} ?r ?a) (link ?a ?b))
            :effect (and (not ({position} ?r ?a)) ({position} ?r ?b))) {more})""",
        f"""(define (problem p) (:domain depot) (:objects {names} - {kind} {STOPS} - stop)
          (:init {robots.replace("(at ", f"({position} ")} {LINKS}))""",
    )


def arrivals(result):
    assert result.status == "plan", result.message
    return [step.args[1:] for step in result.steps]


@pytest.mark.parametrize("action", ["goto", "go-to", "move_to", "drive_to_stop", "navigate"])
def test_a_destination_is_the_place_that_is_reached(action):
    world = depot(action)
    assert arrivals(wayword.plan("go to the office", world)) == [("r1", "aisle"), ("r1", "office")]
    assert wayword.plan("go to the office, but never go to the aisle", world).status == "impossible"
    assert testing.every_move_arrives(world) > 0


def test_the_check_finds_a_verb_that_names_the_place_that_is_left(tmp_path):
    (tmp_path / "words.yaml").write_text("verbs: {scoot: {'to ?x': 'stop(?x) and does goto(?x)'}}")
    world = replace(depot("goto"), lexicon_source=str(tmp_path / "words.yaml"))
    with pytest.raises(testing.Counterexample, match="nothing has come to"):
        testing.every_move_arrives(world)


@pytest.mark.parametrize(("kind", "position"), [("tug", "parked"), ("mobile_robot", "occupies")])
def test_the_only_thing_that_goes_anywhere_is_the_robot(kind, position):
    assert arrivals(wayword.plan("visit the yard", depot(kind=kind, position=position))) == [("r1", "yard")]


def fleet():
    return depot(robots="(at r1 dock) (at r2 office)", names="r1 r2")


def test_the_nearer_robot_goes_unless_another_is_addressed():
    world = fleet()
    assert arrivals(wayword.plan("go to the yard", world)) == [("r1", "yard")]
    assert {robot for robot, _ in arrivals(wayword.plan("r2, go to the dock", world))} == {"r2"}
    goal = addressed(wayword.understand("go to the dock", world), world, "r2")
    assert arrivals(wayword.plan_goal(goal, world)) == [("r2", "aisle"), ("r2", "dock")]


def shelves(predicate):
    return parse_pddl(
        f"""(define (domain d) (:predicates ({predicate} ?a ?b))
          (:action a :parameters (?a ?b) :effect ({predicate} ?a ?b)))""",
        "(define (problem p) (:domain d) (:objects jar fridge1 desk) (:init))",
    )


@pytest.mark.parametrize(
    ("predicate", "text", "is_planned"),
    [
        ("inside", "put the jar in fridge1", True),
        ("inside", "put the jar on fridge1", False),
        ("ontop", "put the jar on the desk", True),
    ],
)
def test_on_is_not_in(predicate, text, is_planned):
    assert (wayword.plan(text, shelves(predicate)).status == "plan") == is_planned


def test_a_type_called_object_may_have_a_parent():
    world = parse_pddl(
        """(define (domain d) (:types object zone - target) (:predicates (seen ?t - target) (held ?o - object))
          (:action view :parameters (?t - target) :effect (seen ?t))
          (:action hoist :parameters (?o - object) :effect (held ?o)))""",
        "(define (problem p) (:domain d) (:objects box - object bay - zone) (:init))",
    )
    assert wayword.plan_goal("seen(box) and seen(bay)", world).status == "plan"
    assert wayword.plan_goal("held(bay)", world).status == "impossible"


def test_a_problem_for_another_domain_is_warned_of():
    with pytest.warns(UserWarning, match="'trams', not 'buses'"):
        parse_pddl("(define (domain buses))", "(define (problem p) (:domain trams))")
