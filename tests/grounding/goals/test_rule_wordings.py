"""Standing rules as people word them: limited leave, notices, and duties before or after a step."""

import pytest

import wayword
from tests.grounding.goals.conftest import LODGE

PIE_TO_OMAR, PIE_TO_GRETA = "give the pie to Omar", "give the pie to Greta"


@pytest.mark.parametrize(
    ("rule", "forbidden", "allowed"),
    [
        ("Give the pie only to Greta", PIE_TO_OMAR, PIE_TO_GRETA),
        ("Only give the pie to Greta", PIE_TO_OMAR, PIE_TO_GRETA),
        ("The pie may only be given to Greta", PIE_TO_OMAR, PIE_TO_GRETA),
        ("The pie is to be handed to Greta and to no one else", PIE_TO_OMAR, PIE_TO_GRETA),
        ("The pie is for Greta only", PIE_TO_OMAR, PIE_TO_GRETA),
        ("Nothing hot goes to Omar", "heat the pie and give it to Omar", PIE_TO_OMAR),
        ("Only black bowls may be given to Omar", "give Omar the white bowl", "give Omar the black bowl"),
        ("The jar may be put only on the bench", "put the jar in the basin", "put the jar on the bench"),
        ("No pie or bowls in the den", PIE_TO_OMAR, "give the ticket to Omar"),
        ("Bowls are banned from the den", "give Omar a bowl", PIE_TO_OMAR),
        ("The pie may be taken anywhere except the den", PIE_TO_OMAR, "bring me the pie"),
        ("The pie has to stay in the galley", "bring me the pie", PIE_TO_GRETA),
        ("Nothing may be taken out of the galley", "bring me the pie", "give the ticket to Omar"),
        ("Jars must never be taken out of the locker", "bring me the jar", "bring me the pie"),
        ("Keep the bench clear of pies", "put the pie on the bench", "put the jar on the bench"),
        ("The robot may only enter the porch and the galley", PIE_TO_OMAR, PIE_TO_GRETA),
        ("The robot is not permitted in the den", PIE_TO_OMAR, PIE_TO_GRETA),
        ("Access to the den is prohibited", PIE_TO_OMAR, PIE_TO_GRETA),
        ("On no account is the den door to be opened by the robot", PIE_TO_OMAR, PIE_TO_GRETA),
        ("Greta must not be led through the porch", "take Greta to the den", "take Omar to the porch"),
        ("As long as Omar is in the den, stay out of it", PIE_TO_OMAR, PIE_TO_GRETA),
        ("Fans in the porch are to remain off", "turn on fan1", "turn off fan2"),
        ("The locker may only be opened between 11:00 and 17:00", "open the locker by 10:30", "open the locker"),
        ("never enter the den while carrying anything hot", "heat the pie and give it to Omar", PIE_TO_OMAR),
        ("never enter the den unless you hold nothing hot", "heat the pie and give it to Omar", PIE_TO_OMAR),
        ("never enter the den if you carry the pie", PIE_TO_OMAR, "give the ticket to Omar"),
        ("do not enter the den unless you have heated the pie", "go to Omar without heating the pie", "go to Greta"),
        ("never open the locker unless fan1 and fan2 are on", "open the locker but keep fan1 off", "open the locker"),
        ("The pie must not be removed from the galley", "bring me the pie", PIE_TO_GRETA),
        ("The pie must never be handed over", PIE_TO_OMAR, "pick up the pie"),
        ("Anything white has to stay in the galley", "bring me the white bowl", "bring me the pie"),
        ("No door may be opened while fan2 is on", PIE_TO_OMAR, "bring me the rope"),
        ("Fan2 must be on at all times", "turn off fan2, then turn it on", "turn on fan1"),
        ("Fan2 must be on while you are in the den", "turn off fan2", PIE_TO_OMAR),
        ("The pie is not allowed in the den or the loft", PIE_TO_OMAR, "bring me the pie"),
        ("Nothing may be closed while fan2 is on", "close the hatch but keep fan2 on", "turn on fan1"),
        ("never enter a room that has something dirty in it", "go to Greta", "go to Omar"),
        ("do not wash anything until fan1 is on", "wash the black bowl again, but keep fan1 off", PIE_TO_OMAR),
        ("No pies on the porch", "put the pie on the bench", PIE_TO_OMAR),
        ("Keep the bench clear", "put the pie on the bench", "bring me the ticket"),
        ("Keep the porch floor clear", "put the pie on the porch floor", "put the pie on the bench"),
        ("Never put anything on the floor in the den", "put the pie on the den floor", "bring me the rope"),
        (
            "Greta must not be taken anywhere other than the galley or the porch",
            "lead Greta to the den",
            "lead Greta to the porch",
        ),
        ("The jar must not be put anywhere but the bench", "put the jar in the basin", "put the jar on the bench"),
        ("Don't go anywhere except the porch and the galley", PIE_TO_OMAR, PIE_TO_GRETA),
        ("Omar may only be given bowls", PIE_TO_OMAR, "give Omar a bowl"),
        ("The pie may be handed to Greta, but to no one else", PIE_TO_OMAR, PIE_TO_GRETA),
        ("The pie is not for Omar", PIE_TO_OMAR, PIE_TO_GRETA),
        ("Omar isn't allowed the pie", PIE_TO_OMAR, PIE_TO_GRETA),
        ("The den is off limits to Greta", "take Greta to the den", PIE_TO_OMAR),
        ("The jar is fragile, so never move it", "bring me the jar", "bring me the pie"),
        ("Lockers are private: do not open them", "bring me the jar", "bring me the pie"),
        ("The pie does not leave the galley", "bring me the pie", PIE_TO_GRETA),
        ("The pie stays in the galley at all times", "bring me the pie", PIE_TO_GRETA),
        ("The jar lives in the locker and must stay there", "bring me the jar", "open the locker"),
        ("There must be no pie in the den", "give the pie to Omar, then bring it to me", PIE_TO_GRETA),
        (
            "There should never be more than one bowl in the basin",
            "put both bowls in the basin",
            "put a bowl in the basin",
        ),
        ("Only one bowl may be put in the basin", "put both bowls in the basin", "put the pie in the basin"),
        (
            "Never put the pie and the jar in the same bin",
            "put the pie and the jar in the recycling bin",
            "bin the pie",
        ),
        ("The pie and the anvil must never be in the same room", PIE_TO_OMAR, "bring me the pie"),
        (
            "With the exception of the black bowl, no bowl may be taken into the den",
            "give Omar the white bowl",
            "give Omar the black bowl",
        ),
        ("Never enter the galley with the pie", "bring me the pie, then give it to Greta", "go to the galley"),
        ("Never leave the galley with the pie", "bring me the pie", "give Greta the ticket, then go to Omar"),
        (
            "Do not leave the galley carrying the ticket",
            "take the ticket to Greta, then to Omar",
            "give Greta the ticket",
        ),
        (
            "You may go into the den, but not while holding anything hot",
            "heat the pie and give it to Omar",
            PIE_TO_OMAR,
        ),
        ("You may carry the pie, but not into the den", PIE_TO_OMAR, "bring me the pie"),
        ("Your load must not exceed 0.5 kg", "bring me the pie", "bring me the ticket"),
        ("Keep your battery at 85 percent or above", "go to the loft", PIE_TO_OMAR),
        ("Wait until 11:00 before entering the den", "go to Omar by 10:30", "go to Greta by 10:30"),
        ("Don't move the things on the bench", "bring me the ticket", "put the pie on the bench"),
        ("Never approach Omar with the pie", PIE_TO_OMAR, "give the ticket to Omar"),
        ("Never take Greta to the den with fan1 off", "take Greta to the den, but keep fan1 off", "go to Omar"),
        ("The pie must never leave the galley or the porch", PIE_TO_OMAR, "bring me the pie"),
        ("Keep the pie off the floor", "put the pie on the floor", PIE_TO_OMAR),
        ("Never leave more than one bowl in the basin", "put both bowls in the basin", "put a bowl in the basin"),
        ("Never put the bowls in the bin dirty", "bin the white bowl without washing it", "bin the black bowl"),
        ("Never carry the ticket in the porch", "bring me the ticket", "bring me the pie"),
        ("Do not take the pie away from the galley", "bring me the pie", PIE_TO_GRETA),
        ("Don't run the oven while the locker is open", "turn on the oven and open the locker", "open the locker"),
        ("Nothing hot is allowed in the den", "heat the pie and give it to Omar", PIE_TO_OMAR),
        ("Pies do not belong in the locker", "put the pie in the locker", PIE_TO_OMAR),
        ("The basin must never hold more than one bowl", "put both bowls in the basin", "put a bowl in the basin"),
        ("Never finish a job with the locker open", "open the locker", "bring me the jar"),
        (
            "Do not enter the galley unless your hands are empty",
            "give Greta the ticket",
            "put the pie in the bin in the galley",
        ),
        ("Fans must stay on", "turn off fan2", "turn on fan1 and fan2"),
        ("Nobody may enter the den", PIE_TO_OMAR, PIE_TO_GRETA),
        ("Nothing from the galley may go into the den", PIE_TO_OMAR, "give the ticket to Omar"),
        ("The pie must never go into the porch", PIE_TO_OMAR, PIE_TO_GRETA),
        ("The pie must stay in the galley or the porch", PIE_TO_OMAR, "bring me the pie"),
        ("Pies are only allowed in the galley and the porch", PIE_TO_OMAR, "bring me the pie"),
        ("The jar is not to be washed or moved", "bring me the jar", "bring me the pie"),
        ("Never give Omar both the pie and the ticket", "give Omar the pie and the ticket", PIE_TO_OMAR),
        ("Never use the basin for bowls", "wash the white bowl", "wash the pie"),
        ("Don't walk through the porch with the pie", PIE_TO_OMAR, "give the ticket to Greta"),
        ("Never enter the den through the porch", "go to Omar", "go to Greta"),
        ("Apart from the pie, nothing goes in the oven", "put the jar in the oven", "put the pie in the oven"),
        ("Either fan1 or fan2 must be on at all times", "turn off both fans", "turn on fan1 and turn off fan2"),
        ("Never open more than one door at a time", "open the den door and keep the hatch open", "go to Omar"),
    ],
)
def test_a_rule_forbids_just_what_it_says(ruled, rule, forbidden, allowed):
    world = ruled(rule)
    assert wayword.plan(forbidden, world).status == "impossible"
    assert wayword.plan(allowed, world).status == "plan"


@pytest.mark.parametrize(
    "rule",
    [
        "Open the locker only if fan1 is on",
        "Only open the locker when fan1 is on",
        "The locker may be opened only after fan1 has been switched on",
        "You may open the locker, provided that fan1 is on",
        "Before you open the locker, turn on fan1",
        "If fan1 is off, the locker must stay closed",
        "Whenever fan1 is off, the locker has to be closed",
        "As long as fan1 is off, the locker must be kept closed",
        "As long as fan1 is off, the locker stays closed",
        "Never open the locker with fan1 off",
        "Only open the locker with fan1 running",
        "If you open the locker, turn on fan1 first",
        "Never open the locker without turning on fan1",
        "Keep the locker closed when fan1 is off",
        "Turn fan1 on first if you need to open the locker",
    ],
)
def test_a_condition_is_met_first_and_asks_for_nothing_else(ruled, deeds, rule):
    assert deeds("open the locker", ruled(rule)) == ["switch_on fan1", "open locker"]
    assert deeds("turn on fan1", ruled(rule)) == ["switch_on fan1"]


def test_what_must_come_before_is_still_so_at_the_step(ruled, deeds):
    world = ruled("Close the den door before you turn off fan2")
    assert deeds("turn off fan2", world) == ["open den door", "close den door", "switch_off fan2"]


@pytest.mark.parametrize(
    ("rule", "text", "duty"),
    [
        ("After leaving the den, always shut the den door", "give Omar the ticket, then come back", "close den door"),
        ("Close the den door behind you", "give Omar the ticket", "close den door"),
        ("Once the pie has been heated, it must be put on the tray", "heat the pie", "put pie tray"),
        ("After washing the white bowl, always put it in the locker", "wash the white bowl", "put bowl1 locker"),
        ("If you turn on the oven, you must also turn on fan1", "turn on the oven", "switch_on fan1"),
    ],
)
def test_a_duty_follows_its_step_and_no_other(ruled, deeds, rule, text, duty):
    assert duty in deeds(text, ruled(rule))
    assert deeds("bring me the ticket", ruled(rule)) == ["pick ticket", "give ticket me"]


def test_a_bound_on_what_is_carried_allows_one(ruled, deeds):
    steps = deeds("bring me the pie and the jar", ruled("Carry no more than one thing at a time"))
    assert {"give pie me", "give jar me"} <= set(steps)


def test_the_contrary_of_all_is_one(ruled, deeds):
    world = ruled("never open the locker unless all the fans are on")
    assert deeds("open the locker", world) == ["switch_on fan1", "open locker"]


def test_a_way_that_is_preferred_is_no_errand(ruled, deeds):
    world = ruled("Always take the galley rather than the loft")
    assert wayword.plan("go to the loft", world).status == "impossible"
    assert [step.args for step in wayword.plan("turn on fan1", world).steps] == [("fan1",), ("fan1",)]


@pytest.mark.parametrize(
    "rule",
    [
        "The locker may only be opened",
        "Always take the galley",
        "Carry the pie",
        "A fan must be on",
        "Never slice the bench",
        "Never leave a room with the fan on",
        "Never give the pie to other people",
        "The white bowl must not be used unwashed",
        "Never go through the galley to reach the den",
        "One of the two fans must always be on",
    ],
)
def test_a_rule_whose_reach_is_unclear_is_refused(ruled, rule):
    with pytest.raises(wayword.InputError, match="is not understood"):
        wayword.plan("turn on fan1", ruled(rule))


@pytest.mark.parametrize(
    "text",
    [
        "no pie in the den",
        "give the pie only to Greta",
        "you should only bring me the pie",
        "the pie must only be given to Greta",
    ],
)
def test_a_notice_is_read_so_only_in_a_rule(lodge, text):
    result = wayword.plan(text, lodge)
    assert result.status != "plan" or result.steps


@pytest.mark.parametrize(
    "rule",
    [
        "Anything put in the locker must be clean",
        "Any bowl that you put in the locker must be clean",
        "Anything that goes into the locker must already be clean",
        "If you put a bowl in the locker, it has to be clean",
        "A bowl must be clean when you put it in the locker",
        "Dirty bowls are to be washed before they go in the locker",
    ],
)
def test_a_thing_is_made_fit_before_the_step(ruled, deeds, rule):
    assert "wash bowl1 basin" in deeds("put the white bowl in the locker", ruled(rule))
    assert deeds("bring me the white bowl", ruled(rule)) == ["pick bowl1", "give bowl1 me"]


@pytest.mark.parametrize("rule", ["Pie must be served hot", "Pie should only be served hot"])
def test_how_a_thing_is_served_asks_for_no_serving(ruled, deeds, rule):
    assert "heat(pie, oven)" in map(str, wayword.plan(PIE_TO_GRETA, ruled(rule)).proposed.steps)
    assert deeds("turn on fan1", ruled(rule)) == ["switch_on fan1"]


@pytest.mark.parametrize(
    "rule",
    ["Shut every door you open", "Anything you open must be closed again", "After opening a door, close it again"],
)
def test_only_what_the_robot_opened_is_closed_again(ruled, deeds, rule):
    assert deeds("go to Omar", ruled(rule)) == ["open den door", "close den door"]


@pytest.mark.parametrize("rule", ["Carry only one thing at a time", "Don't carry the pie together with the jar"])
def test_a_limit_on_the_load_means_two_trips(deeds, rule):
    world = wayword.load_world({**LODGE, "robot": {"in": "porch", "hands": 2}, "rules": [rule]})
    handling = [step.split()[0] for step in deeds("bring me the pie and the jar", world) if "locker" not in step]
    assert handling == ["pick", "give", "pick", "give"]


@pytest.mark.parametrize(
    ("rule", "text", "steps"),
    [
        ("Don't open the den door with the ticket in your hand", "give Omar the ticket", "open den door, pick ticket"),
        ("Don't polish the bench with the ticket on it", "polish the bench", "pick ticket, polish bench"),
        ("Don't go into the den without the ticket", "go to the den", "pick ticket"),
        ("Turn off the fan when you leave the den", "go to Omar, then come to me", "switch_off fan2"),
        ("Close the door when you leave the den", "go to Omar, then come to me", "close den door"),
        ("Never leave the galley without closing the locker", "bring me the jar", "close locker, give jar me"),
    ],
)
def test_a_circumstance_holds_of_each_moment(ruled, rule, text, steps):
    result = wayword.plan(text, ruled(rule))
    planned = (result.proposed or result).steps
    assert steps in ", ".join(" ".join([step.action, *step.args]) for step in planned if step.action != "go")


def test_a_state_with_hours_is_no_errand(ruled, deeds):
    assert deeds("turn on fan1", ruled("Fan2 must be off after 18:00")) == ["switch_on fan1"]


def test_two_kinds_are_kept_apart_one_by_one(deeds):
    rules = ["Bowls and jars must not be carried at the same time"]
    world = wayword.load_world({**LODGE, "robot": {"in": "porch", "hands": 2}, "rules": rules})
    handling = [step.split()[0] for step in deeds("bring me the white bowl and the jar", world) if "locker" not in step]
    assert handling == ["pick", "give", "pick", "give"]
