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


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("give Greta the pie, then heat it, then turn on fan1, then give her the pie", "give pie Greta"),
        ("heat the pie, then turn on fan1, then put the pie on the worktop", "put pie worktop"),
        ("give me the tray, then pick it up, then turn on fan1, then put the tray on the worktop", "put tray worktop"),
    ],
)
def test_a_thing_goes_back_only_in_its_turn(deeds, text, last):
    assert deeds(text)[-2:] in (["switch_on fan1", last], [f"pick {last.split()[1]}", last])
    assert "switch_on fan1" in deeds(text)[:-1]


def test_no_step_is_taken_only_to_be_undone(deeds):
    steps = deeds("give Greta the pie, then wash the black bowl again, then give her the pie, then pick up the pie")
    assert only(steps, "give") == ["give pie Greta"]


def test_a_job_waits_for_a_step_that_is_taken_again(deeds):
    steps = deeds("wash the black bowl, then wash it again, then give it to me, then pick it up")
    assert only(steps, "wash", "give") == ["wash bowl2 basin", "give bowl2 me"]


def test_a_thing_may_be_taken_up_early_if_a_rule_leaves_no_other_way(deeds, ruled):
    text = "put the pie on the bench, then turn on fan1, then put the pie in the basin"
    assert deeds(text)[2:4] == ["switch_on fan1", "pick pie"]
    assert deeds(text, ruled("never pick up the pie while fan1 is on", "never turn off fan1"))[2:4] == [
        "pick pie",
        "switch_on fan1",
    ]


def test_a_load_is_taken_off_a_carrier_that_has_been_moved(deeds):
    steps = deeds("put the pie on the tray, then put the tray on the bench, then take the pie to the galley")
    assert only(steps, "put")[:2] == ["put pie tray", "put tray bench"] and steps[-2] == "pick pie"


def test_a_free_choice_is_not_the_thing_that_a_later_job_names(deeds):
    steps = deeds("put a bowl in the basin, then give me the white bowl")
    assert only(steps, "put", "give") == ["put bowl2 basin", "give bowl1 me"]


def test_only_the_thing_that_was_chosen_comes_early(lodge, deeds):
    text = "heat a bowl, then put it in the basin, then put all the bowls in the basin"
    heating, first, second = only(deeds(text), "heat", "put")
    assert heating.split()[1] == first.split()[1] != second.split()[1]
    assert "With the white bowl chosen: first the white bowl is hot" in wayword.plan(text, lodge).reading


@pytest.mark.parametrize(
    ("rule", "text", "step"),
    [
        ("never carry the white bowl", "go to the galley, then give Greta a bowl", "give(bowl2, Greta)"),
        ("never turn on the oven while it is closed", "turn on the oven and open it", "switch_on(oven)"),
    ],
)
def test_another_choice_is_offered_if_the_likely_one_has_no_plan(ruled, rule, text, step):
    assert str(wayword.plan(text, ruled(rule)).proposed.steps[-1]) == step


def test_a_pair_of_steps_is_counted(deeds):
    assert deeds("switch fan1 on and off twice") == ["switch_on fan1", "switch_off fan1"] * 2


def test_a_later_job_waits_though_another_choice_would_need_no_step(deeds, ruled):
    steps = deeds("give Greta a bowl, then wash it", ruled("never carry the black bowl"))
    assert only(steps, "give", "wash")[:2] == ["give bowl1 Greta", "wash bowl1 basin"]


def test_a_thing_goes_back_only_after_every_step_of_the_turn_before(deeds):
    steps = deeds("give Greta the white bowl, then wash all the bowls again, then give her the white bowl")
    assert only(steps, "wash", "give")[-1] == "give bowl1 Greta" and len(only(steps, "wash")) == 2


def test_one_step_does_not_stand_in_for_its_repeat(deeds):
    text = "wash the white bowl again and give Greta the tray, then wash the white bowl again, then pick up the tray"
    steps = deeds(text)
    assert len(only(steps, "wash")) == 2 and steps[-1] == "pick tray"


def test_a_thing_goes_back_only_after_a_visit_that_follows_all_the_work(deeds):
    steps = deeds("give Greta the bowls, then heat them, then go to the galley, then give her the bowls")
    assert [step.split()[0] for step in only(steps, "heat", "give")[-3:]] == ["heat", "give", "give"]


def test_a_repeat_may_follow_a_job_that_the_first_step_has_met(deeds):
    text = "wash the black bowl again, then wash it, then take it to the den, then wash it again"
    assert len(only(deeds(text), "wash")) == 2


def test_a_door_that_is_opened_on_the_way_is_not_closed_before_its_turn(deeds):
    assert deeds("bring me the jar, then close the locker")[-2:] == ["give jar me", "close locker"]


def test_what_someone_is_to_have_is_a_thing_that_can_be_carried(deeds):
    steps = deeds("turn on fan1 and give Omar the ticket, but leave fan1 off until he has it")
    assert steps[-2:] == ["give ticket Omar", "switch_on fan1"]


def test_no_other_reading_is_offered_that_drops_the_prohibition(lodge):
    assert wayword.plan("never heat anything. Heat all the bowls, then wash them", lodge).status == "impossible"


def test_the_room_that_the_robot_starts_in_counts_as_entered(lodge):
    assert (
        wayword.plan("go to the galley, then go to the den without entering the porch again", lodge).status
        == "impossible"
    )


def test_a_limit_on_the_way_ends_on_arrival(deeds):
    assert deeds("stay out of the den on your way to the galley, then go to Omar") == ["open den door"]


@pytest.mark.parametrize(
    "text",
    [
        "give Greta the ticket without entering the den, then go to Omar",
        "heat the pie and bring it to me without returning to the galley",
    ],
)
def test_a_narrower_limit_is_offered_where_the_whole_one_leaves_no_plan(lodge, text):
    assert wayword.plan(text, lodge).proposed.steps


def test_a_thing_is_picked_up_and_then_set_on_the_floor(deeds):
    assert deeds("pick up the ticket and put it on the floor") == ["pick ticket", "put ticket porch"]


@pytest.mark.parametrize("joint", ["and", "then"])
def test_what_is_cleared_away_is_not_put_back(lodge, joint):
    world = wayword.plan(f"clear the bench {joint} put the pie on it", lodge).world
    assert [name for name in ("pie", "ticket", "bowl2") if world.holder(name) == "bench"] == ["pie"]


def test_first_covers_each_job_after_it(deeds):
    assert deeds("turn on fan1, but first stamp the ticket and open the locker")[-1] == "switch_on fan1"


def test_a_thing_comes_off_a_tray_that_is_taken_away_later(lodge):
    text = "put the pie on the tray, then take the pie to the galley, then pick up the tray"
    world = wayword.plan(text, lodge).world
    assert "galley" in world.holders("pie") and world.holder("pie") != "tray"


def test_a_job_between_two_switchings_keeps_its_place(deeds):
    steps = deeds("start the oven, stop it, stamp the ticket, and start the oven again")
    assert steps == ["switch_on oven", "switch_off oven", "stamp ticket", "switch_on oven"]


def test_what_lies_on_one_floor_is_put_on_another(lodge):
    assert wayword.plan("put the rope on the floor in the galley", lodge).world.holder("rope") == "galley"
