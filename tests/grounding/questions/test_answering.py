from pathlib import Path

import pytest

import wayword
from wayword.grounding.questions import answer
from wayword.logic.instructions import Be, Description, Inquiry, Property


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("where is the sorbet?", ["freezer"]),
        ("where are the crates?", ["dorm", "crate1", "crate2"]),
        ("where is the loft door?", ["dorm", "loft"]),
        ("where is the banana?", []),
        ("where are you?", ["foyer"]),
        ("which room is the crayon in?", ["canteen"]),
        ("which floor is light3 on?", 2),
        ("is the dorm door open?", True),
        ("is the loft door closed?", True),
        ("is the loft locked?", True),
        ("is the sorbet on the freezer?", False),
        ("is the heater on?", False),
        ("are the lights on?", True),
        ("are all the doors open?", False),
        ("are any blinds open?", False),
        ("is there a fruit on the hatch?", True),
        ("is anyone in the loft?", False),
        ("is the green crate the heaviest?", True),
        ("is there a crate that is heavier than the green one?", False),
        ("are you holding anything?", False),
        ("how many lights are on upstairs?", 1),
        ("how many people are in the canteen?", 2),
        ("how many bananas are there?", 0),
        ("which doors are locked?", ["loft door"]),
        ("which are the two tallest desks?", ["desk2", "desk3"]),
        ("which rooms have a light on?", ["foyer", "dorm", "loft"]),
        ("how many sockets are on downstairs?", 0),
        ("which room has the most blinds?", ["canteen"]),
        ("what is open?", ["dorm door"]),
        ("what is in the freezer?", ["sorbet"]),
        ("what is on the green crate?", ["crate2"]),
        ("who is not on my floor?", ["Dr. Lena Voss", "Mr Idris", "Kit"]),
        ("which desk is left of the fern?", ["desk2"]),
        ("what is under the black crate?", ["crate2"]),
        ("who is with Kit?", ["Mr Idris"]),
        ("how many floors are there?", 3),
        ("who has the crayon?", ["Kit"]),
        ("who is older, Kit or Mr Idris?", ["Mr Idris"]),
        ("what colour is the top crate?", ["black"]),
        ("how heavy is the yellow crate?", 2),
        ("whose is the notepad?", ["Kit"]),
    ],
)
def test_values(hostel, text, value):
    result = wayword.plan(text, hostel)
    assert (result.status, result.value) == ("told", value), result.message
    assert type(result.value) is type(value) and not result.steps


def test_the_english_names_things_and_addresses_the_speaker(hostel):
    assert wayword.plan("where is the sorbet?", hostel).message == "The sorbet is in the freezer in the canteen."
    assert wayword.plan("is the dorm door closed?", hostel).message == "No, the dorm door is not closed."
    assert wayword.plan("who is in the dorm?", hostel).message == "You."


def test_which_is_asked_only_where_the_answers_differ(hostel):
    question = wayword.plan("is the door open?", hostel)
    assert {option.id for option in question.options} == {"dorm door", "loft door"}
    assert question.answer("loft door").value is False


@pytest.mark.parametrize("text", ["is the rag blue?", "how many women are there?", "how heavy is the fork?"])
def test_what_the_world_does_not_record_gets_no_value(hostel, text):
    assert wayword.plan(text, hostel).status == "not_understood"


def test_an_answer_from_a_belief_says_when_more_may_be_found(hostel):
    count = answer(Inquiry("count", Be(Description("crate", "all"))), hostel, is_complete=False)
    state = answer(Inquiry("whether", Be(Description("freezer"), (Property("open"),))), hostel, is_complete=False)
    assert count.value == 3 and not count.is_settled and "not seen" in count.text
    assert state.is_settled and "not seen" not in state.text


DOMAIN = """(define (domain yard) (:requirements :typing) (:types drum bay)
(:predicates (at ?d - drum ?b - bay) (full ?d - drum))
(:action roll :parameters (?d - drum ?a ?b - bay) :precondition (at ?d ?a) :effect (and (not (at ?d ?a)) (at ?d ?b)))
(:action fill :parameters (?d - drum) :effect (full ?d)))"""
PROBLEM = """(define (problem p) (:domain yard) (:objects drum1 drum2 - drum bay1 bay2 - bay)
(:init (at drum1 bay1) (at drum2 bay2) (full drum2)))"""


def test_in_a_pddl_world(tmp_path: Path):
    (tmp_path / "domain.pddl").write_text(DOMAIN)
    (tmp_path / "problem.pddl").write_text(PROBLEM)
    world = wayword.load_world(tmp_path / "problem.pddl", domain=tmp_path / "domain.pddl")
    values = {
        "where is drum1?": ["bay1"],
        "is drum1 full?": False,
        "which drums are full?": ["drum2"],
        "how many drums are in bay2?": 1,
    }
    assert {text: wayword.plan(text, world).value for text in values} == values
