"""English in PDDL domains that have no lexicon."""

from pathlib import Path

import pytest

import wayword
from wayword.logic.text import show
from wayword.worlds.pddl.parser import parse_pddl


def world(domain, objects, facts):
    return parse_pddl(
        f"(define (domain d) (:requirements :typing) {domain})",
        f"(define (problem p) (:domain d) (:objects {objects}) (:init {facts}) (:goal (and)))",
    )


GRIPPER = parse_pddl(
    Path(__file__).with_name("gripper.pddl").read_text(),
    """(define (problem p) (:domain gripper-strips) (:objects rooma roomb ball1 ball2 left right)
    (:init (room rooma) (room roomb) (ball ball1) (ball ball2) (gripper left) (gripper right) (free left) (free right)
           (at-robby rooma) (at ball1 rooma) (at ball2 rooma)) (:goal (and)))""",
)
FREIGHT = world(
    """(:types airplane package - load load airport city)
    (:predicates (at ?x - load ?a - airport) (in ?p - package ?v - airplane) (in-city ?a - airport ?c - city))
    (:action fly-airplane :parameters (?v - airplane ?from ?to - airport) :precondition (at ?v ?from)
      :effect (and (at ?v ?to) (not (at ?v ?from))))
    (:action load :parameters (?p - package ?v - airplane ?a - airport) :precondition (and (at ?p ?a) (at ?v ?a))
      :effect (and (in ?p ?v) (not (at ?p ?a))))
    (:action unload :parameters (?p - package ?v - airplane ?a - airport) :precondition (and (in ?p ?v) (at ?v ?a))
      :effect (and (at ?p ?a) (not (in ?p ?v))))""",
    "apn1 - airplane p1 p2 - package apt1 apt2 - airport cit1 cit2 - city",
    "(at apn1 apt1) (at p1 apt1) (at p2 apt2) (in-city apt1 cit1) (in-city apt2 cit2)",
)
FERRY = world(
    """(:predicates (car ?c) (location ?l) (at-ferry ?l) (at ?c ?l) (on ?c) (empty-ferry))
    (:action sail :parameters (?a ?b) :precondition (and (location ?a) (location ?b) (at-ferry ?a))
      :effect (and (at-ferry ?b) (not (at-ferry ?a))))
    (:action board :parameters (?c ?l) :precondition (and (car ?c) (at ?c ?l) (at-ferry ?l) (empty-ferry))
      :effect (and (on ?c) (not (at ?c ?l)) (not (empty-ferry))))""",
    "l0 l1 c0",
    "(car c0) (location l0) (location l1) (at-ferry l0) (at c0 l1) (empty-ferry)",
)
SURVEY = world(
    """(:types site mode cup drink)
    (:predicates (have_image ?s - site ?m - mode) (communicated_soil_data ?s - site) (contains ?c - cup ?d - drink))
    (:action shoot :parameters (?s - site ?m - mode) :precondition (and) :effect (have_image ?s ?m))
    (:action report :parameters (?s - site) :precondition (and) :effect (communicated_soil_data ?s))
    (:action pour :parameters (?c - cup ?d - drink) :precondition (and) :effect (contains ?c ?d))""",
    "w1 w2 - site colour - mode cup1 - cup gin - drink",
    "",
)


@pytest.mark.parametrize(
    ("where", "text", "expected"),
    [
        (GRIPPER, "pick up ball1 with the left gripper", "carry(ball1, left)"),
        (GRIPPER, "don't move ball2", "always not (does pick(ball2) or does drop(ball2))"),
        (GRIPPER, "never use the left gripper", "always not (does pick(?_, ?_, left) or does drop(?_, ?_, left))"),
        (FREIGHT, "fly the plane to apt2", "at(apn1, apt2)"),
        (FREIGHT, "fly to apt2", "at(apn1, apt2)"),
        (FREIGHT, "send the package in cit1 to cit2", "at(p1, apt2)"),
        (FREIGHT, "load apn1 with package 2", "in(p2, apn1)"),
        (FREIGHT, "never fly", "always not does fly-airplane()"),
        (FERRY, "sail to l1", "at-ferry(l1)"),
        (FERRY, "put c0 on the ferry", "on(c0)"),
        (FERRY, "the ferry should be empty", "empty-ferry()"),
        (SURVEY, "get an image of w1 and w2 in colour mode", "have_image(w1, colour) and have_image(w2, colour)"),
        (SURVEY, "soil data for w1 should be communicated", "communicated_soil_data(w1)"),
        (SURVEY, "put gin in cup1", "contains(cup1, gin)"),
        (SURVEY, "fill cup1 with gin", "contains(cup1, gin)"),
    ],
)
def test_words_are_read_off_the_domain(where, text, expected):
    assert show(wayword.understand(text, where)) == expected


def test_a_step_asked_for_by_name_ends_what_it_undoes():
    result = wayword.plan("load p1 into apn1, then unload p1", FREIGHT)
    assert [step.action for step in result.steps] == ["load", "unload"]


def test_each_member_may_have_a_place_of_its_own():
    assert wayword.plan("every package should be at an airport", FREIGHT).steps == ()


def test_a_role_that_fits_nothing_is_refused():
    with pytest.raises(wayword.InputError, match='"with"'):
        wayword.understand("move ball1 to roomb with the left gripper", GRIPPER)
