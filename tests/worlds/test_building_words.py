"""Words that a building's own attributes and a domain's own names give, with no lexicon file."""

import json

import pytest

import wayword
from wayword.logic.text import show

CENTRE = {
    "rooms": {
        "lobby": {"floor": 1},
        "changing room 1": {"floor": 1, "for": "women"},
        "changing room 2": {"floor": 1, "for": "men"},
        "gym": {"floor": 2},
        "room 101": {"floor": 1},
    },
    "passages": [["lobby", room] for room in ("changing room 1", "changing room 2", "gym")],
    "things": {
        "treadmill": {"in": "gym", "switched_on": True},
        "fan": {"in": "lobby", "switched_on": True},
        "water1": {"type": "water bottle", "in": "gym"},
        "goggles": {"in": "lobby"},
    },
    "robot": {"in": "lobby"},
}
SNACKS = """(define (domain snacks) (:requirements :typing) (:types child bread filling sandwich place)
(:predicates (made ?s - sandwich) (allergic_gluten ?c - child) (served ?c - child) (waiting ?c - child ?p - place)
  (used_bread ?b - bread) (used_filling ?f - filling) (_ ?p - place))
(:action make_sandwich :parameters (?s - sandwich ?b - bread ?f - filling)
  :effect (and (made ?s) (used_bread ?b) (used_filling ?f)))
(:action serve_sandwich :parameters (?s - sandwich ?c - child ?p - place)
  :precondition (and (made ?s) (waiting ?c ?p)) :effect (and (not (made ?s)) (served ?c)))
(:action _ :parameters (?p - place) :effect (_ ?p)))"""
LUNCH = """(define (problem lunch) (:domain snacks)
(:objects child1 child2 - child bread1 - bread ham - filling sandw1 - sandwich table1 table2 - place)
(:init (allergic_gluten child1) (waiting child1 table1) (waiting child2 table2)) (:goal (and)))"""


@pytest.fixture(scope="module")
def centre(tmp_path_factory):
    path = tmp_path_factory.mktemp("centre") / "centre.json"
    path.write_text(json.dumps(CENTRE))
    return wayword.load_world(path)


@pytest.fixture(scope="module")
def lunch(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lunch")
    (folder / "domain.pddl").write_text(SNACKS)
    (folder / "problem.pddl").write_text(LUNCH)
    return wayword.load_world(folder / "problem.pddl", domain=folder / "domain.pddl")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("switch off everything on the second floor", "not switched_on(treadmill)"),
        ("switch off everything on floor 1", "not switched_on(fan)"),
        ("switch off everything upstairs", "not switched_on(treadmill)"),
        ("don't go upstairs", "always not robot_in(gym)"),
        ("stay on the first floor", "always not robot_in(gym)"),
        ("go to the men's changing room", 'robot_in("changing room 2")'),
        ("pick up a bottle of water", "holding(water1)"),
        ("go to room one oh one", 'robot_in("room 101")'),
    ],
)
def test_in_a_building(centre, text, expected):
    assert show(wayword.understand(text, centre)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("serve the children at table2", "served(child2)"),
        ("serve the children waiting at table 2", "served(child2)"),
        ("serve the child who is allergic to gluten", "served(child1)"),
        ("serve the allergic child", "served(child1)"),
        ("make sandw1 with bread1 and ham", "eventually does make_sandwich(sandw1, bread1, ham)"),
    ],
)
def test_in_a_domain(lunch, text, expected):
    assert show(wayword.understand(text, lunch)) == expected


def test_readings_agree_in_number(centre):
    assert wayword.plan("take the goggles to the gym", centre).reading == "In the end the goggles are in the gym."
