"""Each job is met in its own turn."""

import pytest

import wayword


def only(steps, *actions):
    return [step for step in steps if step.split()[0] in actions]


def test_a_repeated_job_is_not_met_by_an_earlier_state(deeds):
    steps = deeds("start the oven, then stop it, then wash the white bowl, then start the oven, then stop it")
    wanted = ["switch_on oven", "switch_off oven", "wash bowl1 basin", "switch_on oven", "switch_off oven"]
    assert only(steps, "switch_on", "switch_off", "wash") == wanted


def test_a_result_that_holds_in_its_turn_needs_no_step(deeds):
    steps = deeds("turn on fan1, then bring me the ticket, then turn on fan1")
    assert steps == ["switch_on fan1", "pick ticket", "give ticket me"]


@pytest.mark.parametrize(
    ("text", "opened"),
    [("go to the den, then open the den door", "den door"), ("fetch the jar, then open the locker", "locker")],
)
def test_an_earlier_job_may_need_a_later_one(deeds, text, opened):
    assert only(deeds(text), "open", "close") == [f"open {opened}"]


def test_a_carrier_is_loaded_before_it_is_brought(deeds):
    steps = deeds("put the bowls on the tray and bring it to me")
    assert steps[-1] == "give tray me" and {"put bowl1 tray", "put bowl2 tray"} <= set(steps)


def test_a_thing_stays_where_it_was_put_until_it_is_moved_on(deeds):
    steps = deeds("put the pie in the oven, then turn the oven on, then turn it off, then give the pie to Greta")
    assert only(steps, "put", "pick", "switch_off")[-3:] == ["put pie oven", "switch_off oven", "pick pie"]


def test_a_thing_that_was_moved_is_picked_up_again_in_its_turn(deeds):
    steps = deeds("put the tray on the bench, then put the black bowl on the tray, then pick up the tray")
    assert steps[-2:] == ["put bowl2 tray", "pick tray"]


def test_one_of_a_group_may_be_undone(lodge):
    result = wayword.plan("turn on all the fans, then turn off a fan", lodge)
    assert len(result.world.facts.of("switched_on")) == 1 and "switch_on(fan1)" in map(str, result.steps)


@pytest.mark.parametrize(
    ("text", "action", "times"),
    [
        ("beep three times", "beep", 3),
        ("wait 70 seconds, then beep twice", "beep", 2),
        ("beep in the galley, then beep in the den", "beep", 2),
        ("lead Greta to the porch, then lead her to the loft", "leave", 2),
        ("stamp the ticket, then beep, then stamp the ticket", "stamp", 2),
        ("wash the white bowl, then wash it again", "wash", 2),
        ("wash the black bowl again", "wash", 1),
        ("wash the black bowl", "wash", 0),
        ("polish the bench twice", "polish", 2),
    ],
)
def test_a_step_is_taken_as_often_as_it_is_asked_for(deeds, text, action, times):
    assert len(only(deeds(text), action)) == times


def test_what_is_only_to_be_stamped_is_not_carried_along(deeds):
    assert not only(deeds("turn off fan2, then stamp the ticket"), "pick")


def test_the_door_behind_the_robot_is_the_one_that_it_came_through(lodge):
    result = wayword.plan("give Omar the ticket and shut the door behind you", lodge)
    assert [str(step) for step in result.steps[-2:]] == ["go(porch)", "close(den door)"]
    assert ("open", "hatch") in result.world.facts
