"""Words that stand for several things, or deny them."""

import pytest

import wayword
from tests.grounding.goals.conftest import LODGE


@pytest.mark.parametrize(
    ("text", "goal"),
    [
        ("enter neither the den nor the loft", "always not robot_in(den) and always not robot_in(loft)"),
        ("make sure that neither fan1 nor fan2 is on", "not switched_on(fan1) and not switched_on(fan2)"),
        ("turn on all the fans except those in the den", "switched_on(fan1)"),
        ("load the tray with the pie and the jar", "placed(pie, tray) and placed(jar, tray)"),
        ("put the pie on the tray along with the jar", "placed(pie, tray) and placed(jar, tray)"),
        ("leave the pie in the den and the jar in the loft", "in(pie, den) and in(jar, loft)"),
        ("replace the ticket with the pie", "placed(pie, bench) and not placed(ticket, bench)"),
    ],
)
def test_goals(lodge, text, goal):
    assert wayword.plan(text, lodge).goal == goal


def test_ways_that_are_ruled_out_are_no_destination(lodge):
    result = wayword.plan("go to the galley using neither the den nor the loft", lodge)
    assert [str(step) for step in result.steps] == ["go(galley)"] and "never" in result.reading


def test_everything_is_what_was_just_unloaded(deeds):
    steps = deeds("unload the locker and put everything on the worktop")
    assert [step for step in steps if step.startswith("put")] == ["put jar worktop"]


def test_the_other_two_are_those_not_yet_named():
    lamps = {name: {"type": "lamp", "in": "hall", "switched_on": False} for name in ("lamp1", "lamp2", "lamp3")}
    world = wayword.load_world({"rooms": ["hall"], "things": lamps, "robot": {"in": "hall"}})
    goal = wayword.plan("turn off lamp2 and turn on the other two", world).goal
    assert goal == "not switched_on(lamp2) and switched_on(lamp1) and switched_on(lamp3)"


def test_both_at_once_allows_either(deeds):
    steps = deeds("turn on fan1 and turn off fan2, but never have both running at the same time")
    assert [step for step in steps if step.startswith("switch")] == ["switch_off fan2", "switch_on fan1"]


def test_two_deeds_share_what_they_are_not_done_to(lodge):
    assert wayword.plan("go to Omar without opening or closing anything", lodge).status == "impossible"


def test_a_general_prohibition_is_not_taken_for_an_exception_unasked(lodge):
    assert wayword.plan("never heat anything white. Heat all the bowls", lodge).proposed.goal.startswith("hot(bowl2)")


def test_the_top_of_a_container_is_refused_and_no_other_place_offered(lodge):
    assert wayword.plan("put the pie on top of the locker", lodge).status == "not_understood"


def test_what_cannot_be_carried_is_said_to_be_so(lodge):
    result = wayword.plan("bring me the bench", lodge)
    assert result.status == "impossible" and "cannot be carried" in result.message


@pytest.mark.parametrize(
    "text",
    [
        "heat the pie and give it to Omar; hot things must be kept out of the den",
        "give Omar the pie; the den must not be used while you are carrying it",
        "give Omar the pie, but do not enter the den unless you are empty-handed",
        "give Omar the jar, opening nothing except the locker",
        "go to Omar; nothing is to be opened",
        "turn on fan1 and keep fan2 on; fan1 and fan2 must not both be on",
        "give Omar the pie, entering neither the den nor the loft",
    ],
)
def test_a_limit_beside_a_job_binds(lodge, text):
    assert wayword.plan(text, lodge).status == "impossible"


def test_what_is_to_be_last_follows_all_the_rest(deeds):
    steps = deeds("turn on fan1 last; first turn on the oven, and then open the locker")
    assert steps == ["switch_on oven", "open locker", "switch_on fan1"]


def test_a_way_that_is_named_afterwards_is_no_destination(lodge):
    result = wayword.plan("go to the galley, but take the den rather than the loft", lodge)
    assert str(result.steps[-1]) == "go(galley)"


def test_a_second_condition_is_about_the_same_thing(deeds):
    assert deeds("if fan1 is off, turn on the oven; if it is on, open the locker") == ["switch_on oven"]


def test_a_place_after_an_exception_is_not_where_the_others_are(deeds):
    steps = deeds("put everything on the bench except the ticket on the worktop")
    assert steps == ["pick bowl2", "put bowl2 worktop"]


def test_where_things_go_is_not_moved_to_clear_their_place(deeds):
    assert "pick tray" not in deeds("clear the bench, putting everything on it onto the tray")


def test_what_must_not_be_so_of_both_is_ended(deeds):
    assert deeds("fan1 and the oven should not both be off") == ["switch_on fan1"]


def test_what_is_taken_along_is_taken_by_the_way_that_is_named(deeds, lodge):
    steps = [str(step) for step in wayword.plan("go to the den with the ticket via the galley", lodge).steps]
    assert steps.index("pick(ticket)") < steps.index("go(galley)")


def test_it_is_the_one_thing_that_is_allowed(deeds):
    assert deeds("pick up nothing but the pie, and put it in the basin") == ["pick pie", "put pie basin"]


def test_only_the_stairs_leaves_the_corridors():
    passages = [["hall", "passage"], ["passage", "stairs"], ["stairs", "attic"], ["hall", "lift"], ["lift", "attic"]]
    rooms = ["hall", "passage", "stairs", "lift", "attic"]
    world = wayword.load_world({"rooms": rooms, "passages": passages, "robot": {"in": "hall"}})
    steps = wayword.plan("go to the attic using only the stairs", world).steps
    assert [step.args[0] for step in steps] == ["passage", "stairs", "attic"]


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("turn off fan2 and turn on fan1, making sure that one of them is always on", ["on fan1", "off fan2"]),
        ("turn on fan1, but never have both fans on at once", ["off fan2", "on fan1"]),
        ("turn on fan1 and turn off fan2, but the two must never be on together", ["off fan2", "on fan1"]),
        ("turn on fan1 and turn off fan2, but never have both fans on at once", ["off fan2", "on fan1"]),
    ],
)
def test_a_limit_on_two_sets_their_order(deeds, text, steps):
    assert [step.removeprefix("switch_") for step in deeds(text) if step.startswith("switch")] == steps


def test_nothing_after_a_job_allows_it_before(deeds):
    steps = deeds("turn on fan1 and bring me the pie. Nothing should be picked up after fan1 has been switched on")
    assert steps.index("pick pie") < steps.index("switch_on fan1")


def test_an_exception_among_what_a_room_holds(lodge):
    limit = ", but avoid any room that has a person other than Greta in it"
    assert wayword.plan("turn off fan2" + limit, lodge).status == "impossible"
    assert wayword.plan("turn on the oven" + limit, lodge).status == "plan"


def test_a_room_is_described_by_the_state_of_what_it_has(lodge):
    assert wayword.plan("go to Omar, but never enter a room whose fan is on", lodge).status == "impossible"


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("give Greta the pie, and the tray too if fan1 is on", ["pick pie", "give pie Greta"]),
        ("leave only fan1 on", ["open den door", "switch_on fan1", "switch_off fan2"]),
        ("clear the bench, except for the ticket", ["pick bowl2"]),
        ("move the ticket off the bench and into the bin in the galley", ["pick ticket", "put ticket bin"]),
        ("leave Greta in the porch", ["lead Greta", "leave Greta"]),
        ("leave the porch with the ticket", ["pick ticket"]),
        ("turn on fan1 and the oven, the oven first", ["switch_on oven", "switch_on fan1"]),
        ("turn on fan1 and the oven, fan1 last", ["switch_on oven", "switch_on fan1"]),
        ("get the rope from the loft and leave the ticket there", ["pick ticket", "put ticket loft", "pick rope"]),
    ],
)
def test_no_part_of_a_list_is_lost(deeds, text, steps):
    assert deeds(text) == steps


@pytest.mark.parametrize(
    "text",
    [
        "give the pie to Omar, not Greta, and give her the ticket",
        "wash every other bowl",
        "bring me the pie hot and the jar whole",
    ],
)
def test_a_doubtful_list_is_not_acted_on(lodge, text):
    assert wayword.plan(text, lodge).status in ("question", "not_understood")


def test_an_exception_may_be_counted_off(lodge):
    assert wayword.plan("turn off all the fans but the second", lodge).proposed.steps == ()


def test_a_limit_on_a_count_does_not_shrink_the_group():
    things = {**LODGE["things"], "bowl3": {"on": "bench", "traits": ["portable"]}}
    world = wayword.load_world({**LODGE, "things": things})
    result = wayword.plan("never carry more than one bowl. Put them in the basin", world)
    assert [result.world.holder(f"bowl{number}") for number in (1, 2, 3)] == ["basin"] * 3
