"""Descriptions in rules and prohibitions hold of each moment."""

import pytest

import wayword
from wayword.grounding.goals.limits.standing_rules import standing_rules
from wayword.logic.formulas import ForAll, walk


@pytest.mark.parametrize(
    ("rule", "forbidden", "allowed"),
    [
        ("never give Omar anything hot", "heat the pie and give it to Omar", "give the pie to Omar"),
        ("never put a dirty bowl on the bench", None, "put the white bowl on the bench"),
        ("never wash a dirty bowl", "wash the white bowl", "wash the black bowl again"),
        ("never wash the black bowl", "wash the black bowl again", "wash the white bowl"),
        ("never turn off a fan while fan2 is on", "turn off fan2", "turn on fan1"),
        ("never carry anything while holding the pie", None, "bring me the pie"),
        ("never carry the pie in the porch", "give the pie to Omar", "give the pie to Greta"),
        ("never open the oven unless Greta is with you", None, "open the oven"),
        ("never open the oven unless Omar is with you", "open the oven", "open the locker"),
        ("always wash a bowl before you give it to Omar", None, "give the white bowl to Omar"),
        ("never wash bowls in the galley", "wash the white bowl", "pick up the white bowl"),
        ("never put anything in the oven while it is on", None, "put the pie in the oven and turn it on"),
        ("Omar is not allowed in the galley", "take Omar to the galley", "take Omar to the porch"),
        ("Omar must never get the pie", "give Omar the pie", "give Greta the pie"),
        ("never go from the porch to the loft", "bring me the rope", "bring me the pie"),
        ("don't put white things or the pie in the basin", "put the pie in the basin", "put the jar in the basin"),
        ("don't open anything", "go to Omar", "go to Greta"),
        ("do not touch anything on the bench", "stamp the ticket", "pick up the pie"),
        ("never carry more than 5 kg", "pick up the anvil", "pick up the pie"),
    ],
)
def test_a_rule_forbids_just_what_it_says(ruled, rule, forbidden, allowed):
    world = ruled(rule)
    assert wayword.plan(allowed, world).status == "plan"
    assert forbidden is None or wayword.plan(forbidden, world).status == "impossible"


def test_the_rule_that_stands_in_the_way_is_quoted(ruled):
    world = ruled("never enter the loft", "never give Omar anything hot")
    message = wayword.plan("heat the pie and give it to Omar", world).message
    assert '"never give Omar anything hot"' in message and "loft" not in message


def test_a_plan_makes_a_thing_fit_for_a_rule(ruled, deeds):
    steps = deeds("put the white bowl on the bench", ruled("never put a dirty bowl on the bench"))
    assert steps[-2:] == ["wash bowl1 basin", "put bowl1 bench"]


def test_a_deed_is_ruled_out_only_at_the_moment_that_is_named(ruled, deeds):
    steps = deeds("give the ticket to Omar", ruled("never open anything while holding the ticket"))
    assert steps == ["open den door", "pick ticket", "give ticket Omar"]


def test_what_is_in_a_place_is_tested_at_each_moment(deeds, ruled):
    world = ruled("never enter a room with the pie in it")
    assert wayword.plan("go to the galley", world).status == "impossible"
    moved = world.updated(
        {("placed", "pie", "worktop"): False, ("in", "pie", "worktop"): False, ("in", "pie", "galley"): False}
    )
    assert wayword.plan(
        "go to the galley", moved.updated({("placed", "pie", "loft"): True, ("in", "pie", "loft"): True})
    ).steps


def test_a_member_of_a_group_that_is_ruled_out_is_spared(deeds):
    assert deeds("bring me the bowls, but don't touch the white one") == ["pick bowl2", "give bowl2 me"]


def test_a_rule_about_the_last_state_minds_only_what_the_robot_has_done(ruled, deeds):
    assert deeds("beep", ruled("never leave a door open")) == ["beep"]
    assert deeds("go to Omar", ruled("never leave a door open"))[-1] == "close den door"


def test_a_rule_about_two_kinds_is_one_formula():
    things = {
        f"{kind}{n}": {"in": "yard", "traits": [trait]}
        for n in range(40)
        for kind, trait in (("peg", "portable"), ("crate", "container"))
    }
    world = wayword.load_world(
        {"rooms": ["yard"], "things": things, "robot": {"in": "yard"}, "rules": ["never put a peg in a crate"]}
    )
    (formula,) = standing_rules(world).values()
    assert isinstance(formula, ForAll) and len(list(walk(formula))) < 10
    assert wayword.plan("put peg7 in crate31", world).status == "impossible"


def test_a_rule_that_names_what_is_not_there_is_an_error(ruled):
    with pytest.raises(wayword.InputError, match="cellar"):
        ruled("never enter the cellar")


def test_a_general_rule_that_covers_nothing_is_warned_of(ruled):
    with pytest.warns(UserWarning, match="knife"):
        ruled("never pick up a knife")


def test_a_thing_that_has_left_a_place_is_no_longer_from_it(ruled, deeds):
    world = ruled("never pick up anything that is on the bench while the locker is open")
    steps = deeds("put the pie on the bench, then put it in the locker, then give it to me", world)
    assert steps.count("pick pie") == 3


def test_not_to_enter_is_not_yet_to_stay_out(ruled, deeds):
    assert deeds("turn on the oven", ruled("never enter the galley while the oven is on")) == ["switch_on oven"]
    assert wayword.plan("turn on the oven", ruled("stay out of the galley while the oven is on")).status == "impossible"


def test_a_state_that_must_not_come_about_is_said_back_plainly(lodge):
    reading = wayword.plan("never put anything hot on the bench while fan1 is on", lodge).reading
    assert reading.startswith("It never comes about that") and reading.endswith("while fan1 is switched on.")
