import re
from dataclasses import replace
from pathlib import Path

import pytest

import wayword
from wayword import InputError
from wayword.logic.text import show
from wayword.worlds.lexicon.file_format import FOLDER, read_lexicon
from wayword.worlds.lexicon.spelling import key_of, name_parts, singulars
from wayword.worlds.lexicon.starter import starter_lexicon
from wayword.worlds.pddl.parser import parse_pddl

GRIPPER = parse_pddl(
    Path(__file__).with_name("gripper.pddl").read_text(),
    """(define (problem p) (:domain gripper-strips) (:objects rooma room5 ball1 ball2 left)
    (:init (room rooma) (room room5) (ball ball1) (ball ball2) (gripper left) (free left) (at-robby rooma)
           (at ball1 rooma) (at ball2 rooma)) (:goal (and)))""",
)
SCENE = parse_pddl(
    """(define (domain scene) (:requirements :typing) (:types item receptacle iclass)
    (:predicates (inreceptacle ?i - item ?r - receptacle) (itemclass ?i - item ?c - iclass)
                 (receptacleopened ?r - receptacle) (balancedbetween ?i - item ?a ?b - receptacle))
    (:action shift :parameters (?i - item ?a ?b - receptacle) :precondition (inreceptacle ?i ?a)
      :effect (and (inreceptacle ?i ?b) (not (inreceptacle ?i ?a))))
    (:action uncover :parameters (?r - receptacle) :precondition (and) :effect (receptacleopened ?r)))""",
    """(define (problem p) (:domain scene)
    (:objects item44_tv_largeitem i2 - item receptacle1_chair receptacle2_dining_table - receptacle vase - iclass)
    (:init (inreceptacle item44_tv_largeitem receptacle2_dining_table) (inreceptacle i2 receptacle1_chair)
           (itemclass i2 vase)) (:goal (and)))""",
)
BLOCKS = parse_pddl(
    """(define (domain blocksworld) (:predicates (on ?x ?y) (ontable ?x) (clear ?x) (holding ?x) (handempty))
    (:action stack :parameters (?x ?y) :precondition (holding ?x) :effect (and (on ?x ?y) (handempty)))
    (:action lift :parameters (?x) :precondition (clear ?x) :effect (and (holding ?x) (not (ontable ?x)))))""",
    "(define (problem p) (:domain blocksworld) (:objects a b c) (:init (clear a)) (:goal (and)))",
)


def goal(text, world):
    return show(wayword.understand(text, world))


def with_lexicon(world, text, folder):
    (path := folder / "words.yaml").write_text(text, encoding="utf-8")
    return replace(world, lexicon_source=str(path))


def test_spellings_of_one_phrase_share_a_key():
    assert key_of("Counter Top") == key_of("counter_top") == key_of("CounterTop")
    assert key_of("café") == key_of("cafe")
    assert key_of("l1-10") != key_of("l11-0")
    assert name_parts("item44_tvStand") == ["item", "44", "tv", "stand"]
    assert "bottle of water" in singulars("bottles of water")


@pytest.mark.parametrize(
    ("world", "text", "expected"),
    [
        (GRIPPER, "ball1 should be in room5", "at(ball1, room5)"),
        (GRIPPER, "move all the balls to room 5", "at(ball1, room5) and at(ball2, room5)"),
        (GRIPPER, "ball2 should be in the left gripper", "carry(ball2, left)"),
        (GRIPPER, "go to room5 without picking up ball1", "at-robby(room5) and always not does pick(ball1)"),
        (SCENE, "move the tv to a chair", "inreceptacle(item44_tv_largeitem, receptacle1_chair)"),
        (SCENE, "put the vase on the table", "inreceptacle(i2, receptacle2_dining_table)"),
        (SCENE, "open receptacle1_chair", "receptacleopened(receptacle1_chair)"),
        (BLOCKS, "put a on top of b and b on c", "on(a, b) and on(b, c)"),
        (BLOCKS, "put block a on the table", "ontable(a)"),
        (BLOCKS, "make sure that the hand is empty", "handempty()"),
    ],
)
def test_a_domain_needs_no_lexicon(world, text, expected):
    assert goal(text, world) == expected


def test_a_bundled_lexicon_adds_names():
    world = replace(BLOCKS, lexicon_source="blocksworld")
    assert goal("My goal is to have that the red block is on top of the blue block.", world) == "on(a, b)"
    assert goal("put the orange block under a", world) == "on(a, c)"


def test_a_lexicon_file_adds_names_nouns_relations_and_verbs(tmp_path):
    text = """
version: 1
names: {room5: store, "ball#": "sphere_#"}
nouns: {toy: ball}
relations: {stored in: "at(?x, ?y)"}
verbs:
  stash: at(?x, room5)
  roll: {"?x towards|to ?y": "at(?x, ?y)"}
"""
    world = with_lexicon(GRIPPER, text, tmp_path)
    assert goal("stash every toy", world) == "at(ball1, room5) and at(ball2, room5)"
    assert goal("roll sphere 2 to the store", world) == "at(ball2, room5)"
    assert goal("ball1 should be stored in the store", world) == "at(ball1, room5)"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("version: 2", "line 1: version: expected 1"),
        ("verb: {}", "did you mean 'verbs'"),
        ("names: {bal1: x}", "did you mean 'ball1'"),
        ("names:\n  ball1: 3", "line 2: names > ball1: expected text"),
        ("verbs:\n  stash: att(?x, room5)", "line 2: verbs > stash"),
        ("verbs:\n  stash: at(?x, ?y)", "?y"),
        ("verbs:\n  stash: at(?x,", "cannot be read"),
        ("verbs:\n  stash: {'?x ?x': 'free(?x)'}", "a frame is"),
        ("say: {att: x}", "no predicate 'att'"),
        ("[1]", "expected a mapping"),
    ],
)
def test_a_bad_lexicon_names_the_place_and_the_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        wayword.plan("go to room5", with_lexicon(GRIPPER, text, tmp_path))


def test_an_unknown_bundled_name_lists_the_choices():
    with pytest.raises(InputError, match="alfworld, blocksworld, logistics"):
        wayword.load_world("flat", lexicon="blocks")


def test_every_formula_of_the_house_lexicon_fits_the_domain():
    entries = read_lexicon(str(FOLDER / "house.json"), wayword.load_world("flat"))
    assert entries.verbs.of("pick up")[0].needs


def test_a_starter_loads_even_with_its_lines_in_use(tmp_path):
    text, wordless = starter_lexicon(SCENE)
    assert wordless == ["balancedbetween"]
    assert wayword.plan("open the chair", with_lexicon(SCENE, text, tmp_path)).status == "plan"
    in_use = with_lexicon(SCENE, text.replace("\n  # ", "\n  "), tmp_path)
    assert starter_lexicon(in_use)[1] == []
