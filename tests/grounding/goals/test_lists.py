"""Words that stand for several things, or deny them."""

import pytest

import wayword


@pytest.mark.parametrize(
    ("text", "goal"),
    [
        ("enter neither the den nor the loft", "always not robot_in(den) and always not robot_in(loft)"),
        ("make sure that neither fan1 nor fan2 is on", "not switched_on(fan1) and not switched_on(fan2)"),
        ("turn on all the fans except those in the den", "switched_on(fan1)"),
        ("load the tray with the pie and the jar", "placed(pie, tray) and placed(jar, tray)"),
        ("put the pie on the tray along with the jar", "placed(pie, tray) and placed(jar, tray)"),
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
