"""Times, waits, hours and levels. The lodge's clock starts at 10:00."""

import pytest

import wayword

TEN = 10 * 3600


def start_of(action, result):
    """In seconds from the start."""
    assert result.status == "plan", result.message
    return next(start - TEN for step, start in zip(result.steps, result.starts, strict=True) if step.action == action)


@pytest.mark.parametrize(
    ("text", "action", "seconds"),
    [
        ("turn on the oven at 10:30", "switch_on", 1800),
        ("at 2 turn on the oven", "switch_on", 4 * 3600),
        ("turn on the oven at 1 am", "switch_on", 15 * 3600),
        ("bring me the pie in five minutes", "give", 300),
        ("lead Greta to the porch at 11:00", "lead", 3600),
    ],
)
def test_the_act_itself_is_done_at_its_time(lodge, text, action, seconds):
    assert seconds <= start_of(action, wayword.plan(text, lodge)) <= seconds + 30


def test_a_state_is_held_for_its_time_and_then_undone(deeds):
    assert deeds("turn on the oven for two minutes") == ["switch_on oven", "wait 120", "switch_off oven"]


def test_a_delay_counts_from_the_job_before(deeds):
    assert deeds("turn on the oven, then beep in 40 seconds") == ["switch_on oven", "wait 40", "beep"]


def test_a_deadline_that_is_missed_says_by_how_much(lodge):
    result = wayword.plan("bring me the rope within 30 seconds", lodge)
    assert result.status == "impossible" and "14 seconds after 10:00:30" in result.message


def test_a_load_that_is_too_heavy_says_by_how_much(lodge):
    assert "30 kg too heavy" in wayword.plan("bring me the anvil", lodge).message


def test_hours_are_waited_out_and_come_round_every_day(ruled):
    world = ruled("never enter the galley between 22:00 and 06:00")
    assert all(step.action != "wait" for step in wayword.plan("go to the galley", world).steps)
    late = wayword.plan("go to the galley", world.with_now("23:00"))
    assert late.world.clock >= 30 * 3600


def test_a_vague_time_is_asked_about(lodge):
    assert wayword.plan("turn on the oven later", lodge).status == "question"


def test_the_battery_is_tested_and_kept_up(deeds):
    assert deeds("if the battery is low, charge; otherwise beep") == ["beep"]
    assert "charge dock" in deeds("bring me the rope, but keep the battery above 55%")
