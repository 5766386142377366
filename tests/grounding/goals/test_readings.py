"""A reading is short enough to check at a glance."""

import pytest

import wayword


@pytest.mark.parametrize(
    ("text", "reading"),
    [
        (
            "open the oven, then close it, then beep, then open it",
            "First the oven is open, then the oven is closed, then the robot beeps, then the oven is open.",
        ),
        ("put the bowls in the basin", "In the end the white bowl and the black bowl are in the basin."),
        ("turn on the oven at 11:15", "The oven is switched on at 11:15."),
        ("take Greta to the loft", "The robot leads Greta to the loft."),
        ("never carry more than 2 kg", "The load is never over 2 kg."),
        ("never open the oven while fan1 is on", "The robot never opens the oven while fan1 is switched on."),
    ],
)
def test_a_reading_says_each_thing_once(lodge, text, reading):
    assert wayword.plan(text, lodge).reading == reading


@pytest.mark.parametrize(
    "text",
    [
        "open the oven, then close it, then beep, then open it",
        "turn on the oven at 11:15",
        "wash the black bowl again",
        "take Greta to the loft",
        "never give Omar anything hot",
        "never open anything while holding the ticket",
        "keep the battery above 30%",
    ],
)
def test_its_goal_is_described_exactly(lodge, text):
    assert wayword.describe(wayword.plan(text, lodge).goal, lodge).exact


def test_a_demonstration_keeps_a_run_of_a_machine(lodge):
    shown = wayword.plan(
        "put the pie in the oven, then close it, then turn it on, then turn it off, then fetch the pie", lodge
    )
    steps = wayword.plan(wayword.describe(shown.steps, lodge), lodge).steps
    assert [step.action for step in steps if "oven" in step.args and step.action != "go"][:5] == [
        "open", "put", "close", "switch_on", "switch_off",
    ]  # fmt: skip
