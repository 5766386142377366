"""Durative actions and numeric fluents. unified-planning's validator judges the timed plans on the files as written."""

from fractions import Fraction

import pytest
from unified_planning.engines import ValidationResultStatus
from unified_planning.engines.plan_validator import TimeTriggeredPlanValidator
from unified_planning.io import PDDLReader

import wayword
from wayword.worlds.pddl.parser import parse_pddl

DOMAIN = """(define (domain ward) (:requirements :typing :durative-actions :numeric-fluents :negative-preconditions)
  (:types robot room tray)
  (:predicates (robot_at ?r - robot ?p - room) (tray_at ?t - tray ?p - room) (holding ?r - robot ?t - tray)
    (way ?p ?q - room) (busy ?r - robot) (dock ?p - room))
  (:functions (energy ?r - robot) (metres ?p ?q - room) (speed ?r - robot))
  (:durative-action move :parameters (?r - robot ?p ?q - room)
    :duration (= ?duration (/ (metres ?p ?q) (speed ?r)))
    :condition (and (at start (robot_at ?r ?p)) (at start (not (busy ?r))) (over all (way ?p ?q))
                    (at start (>= (energy ?r) (metres ?p ?q))) (at end (busy ?r)))
    :effect (and (at start (not (robot_at ?r ?p))) (at start (busy ?r)) (at end (not (busy ?r)))
                 (at end (robot_at ?r ?q)) (at start (decrease (energy ?r) (metres ?p ?q)))))
  (:durative-action recharge :parameters (?r - robot ?p - room) :duration (= ?duration 60)
    :condition (and (over all (robot_at ?r ?p)) (at start (dock ?p))) :effect (at end (assign (energy ?r) 50)))
  (:durative-action lift :parameters (?r - robot ?t - tray ?p - room) :duration (= ?duration 2)
    :condition (and (at start (tray_at ?t ?p)) (over all (robot_at ?r ?p)))
    :effect (and (at start (not (tray_at ?t ?p))) (at end (holding ?r ?t))))
  (:durative-action lower :parameters (?r - robot ?t - tray ?p - room) :duration (= ?duration 2)
    :condition (and (at start (holding ?r ?t)) (over all (robot_at ?r ?p)))
    :effect (and (at start (not (holding ?r ?t))) (at end (tray_at ?t ?p)))))"""
WAYS = {("store", "hall"): 10, ("hall", "bay"): 10, ("store", "bay"): 30}


def problem(energy=100, metric=""):
    rooms = ("store", "hall", "bay")
    both = WAYS | {pair[::-1]: metres for pair, metres in WAYS.items()}
    ways = " ".join(f"(way {a} {b})" for a, b in both)
    metres = " ".join(f"(= (metres {a} {b}) {both.get((a, b), 0)})" for a in rooms for b in rooms)
    return f"""(define (problem p) (:domain ward) (:objects r1 - robot store hall bay - room tray1 - tray)
      (:init (robot_at r1 store) (tray_at tray1 store) (dock hall) (= (energy r1) {energy}) (= (speed r1) 0.5)
        {ways} {metres})
      (:goal (tray_at tray1 bay)) {metric})"""


def is_valid(result, problem_text):
    reader = PDDLReader()
    task = reader.parse_problem_string(DOMAIN, problem_text)
    plan = reader.parse_plan_string(task, wayword.to_timed_plan(result))
    assert all(isinstance(start, Fraction) for start, _, _ in plan.timed_actions)
    return TimeTriggeredPlanValidator().validate(task, plan).status == ValidationResultStatus.VALID


@pytest.mark.parametrize(
    ("energy", "metric", "actions"),
    [
        (100, "", ["lift", "move", "lower"]),
        (100, "(:metric minimize (total-time))", ["lift", "move", "move", "lower"]),
        (15, "", ["lift", "move", "recharge", "move", "lower"]),
    ],
)
def test_a_timed_plan_is_valid(energy, metric, actions):
    result = wayword.plan("take the tray to the bay", parse_pddl(DOMAIN, problem(energy, metric)))
    assert [step.action for step in result.steps] == actions
    assert is_valid(result, problem(energy, metric))


def test_the_validator_rejects_a_plan_for_a_fuller_battery():
    assert not is_valid(wayword.plan("take the tray to the bay", parse_pddl(DOMAIN, problem())), problem(15))


def test_too_little_energy_is_impossible():
    assert wayword.plan("go to the bay", parse_pddl(DOMAIN, problem(5))).status == "impossible"


def test_a_durative_problem_of_unified_planning_gives_the_same_plan():
    text = problem(15, "(:metric minimize (total-time))")
    world = wayword.World.from_problem(PDDLReader().parse_problem_string(DOMAIN, text))
    result = wayword.plan_goal("tray_at(tray1, bay)", world)
    assert result.cost == 104 and is_valid(result, text)


def test_what_the_start_deletes_is_gone_for_an_argument_that_is_the_same():
    world = parse_pddl(
        """(define (domain d) (:predicates (lit ?x) (copied ?x ?y))
          (:durative-action copy :parameters (?x ?y) :duration (= ?duration 1)
            :condition (over all (lit ?y)) :effect (and (at start (not (lit ?x))) (at end (copied ?x ?y)))))""",
        "(define (problem p) (:domain d) (:objects a b) (:init (lit a)))",
    )
    assert wayword.plan_goal("copied(b, a)", world).status == "plan"
    assert wayword.plan_goal("copied(a, a)", world).status == "impossible"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(at start (dock ?p))", "(over all (busy ?r))", "recharge needs busy, which holds only while move runs"),
        ("(at end (busy ?r)))", "(at end (robot_at ?r ?p)))", "line 6: .* at the same time"),
        ("(at end (assign (energy ?r) 50))", "(increase (energy ?r) (* #t 2))", "continuous effects"),
        ("(at start (dock ?p))", "(dock ?p)", "expected `at start`, `over all` or `at end`"),
        (":duration (= ?duration 60)", "", "recharge has no :duration|expected a :duration"),
    ],
)
def test_what_needs_more_than_a_sequence_is_refused_by_name(old, new, message):
    with pytest.raises(wayword.InputError, match=message):
        parse_pddl(DOMAIN.replace(old, new), problem())


def test_a_tally_that_only_the_metric_reads_is_a_cost():
    world = parse_pddl(
        """(define (domain d) (:predicates (done)) (:functions (fuel-used) (noise))
          (:action loud :effect (and (done) (increase (fuel-used) 1) (increase (noise) 5)))
          (:action quiet :effect (and (done) (increase (fuel-used) 4))))""",
        "(define (problem p) (:domain d) (:metric minimize (+ (* 2 (fuel-used)) (* 3 (noise)))))",
    )
    result = wayword.plan_goal("(done)", world)
    assert (result.steps[0].action, result.cost, bool(world.domain.updated)) == ("quiet", 8, False)
