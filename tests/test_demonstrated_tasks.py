import pytest

import wayword

SHUT = {"in": "scullery", "open": False}
HOUSE = wayword.load_world(
    {
        "rooms": ["scullery"],
        "things": {
            **{name: {"in": "scullery"} for name in ("counter", "sink", "shelf", "microwave")},
            **{name: {"on": "counter"} for name in ("bowl", "plate", "cup")},
            **{"fridge": SHUT, "window": SHUT},
        },
        "robot": {"in": "scullery"},
    }
)
TAKE, SHELVE = "go counter, pick bowl", "go shelf, put bowl shelf"


def adapted(shown, *, as_states=False):
    demonstration = wayword.demonstration([step.split() for step in shown.split(", ")], HOUSE)
    if as_states:
        demonstration = wayword.demonstration(demonstration.states[1:], HOUSE)
    return wayword.adapt("the plate instead of the bowl", demonstration)


def deeds(steps):
    return [step for step in steps if not step.startswith(("go", "pick"))]


@pytest.mark.parametrize("as_states", [False, True])
@pytest.mark.parametrize(
    "shown",
    [
        f"go window, open window, {TAKE}, {SHELVE}, go window, close window",
        f"{TAKE}, go microwave, heat bowl microwave, go fridge, cool bowl fridge, {SHELVE}",
        f"{TAKE}, go sink, put bowl sink, go counter, pick cup, go shelf, put cup shelf, go sink, pick bowl, {SHELVE}",
    ],
)
def test_temporary_steps_are_kept_in_their_order(shown, as_states):
    result = adapted(shown, as_states=as_states)
    assert result.status == "plan"
    done = [" ".join([step.action, *step.args]) for step in result.steps]
    assert deeds(done) == deeds(shown.replace("bowl", "plate").split(", "))


def test_what_cannot_be_kept_is_said_and_confirmed():
    chill = "go fridge, open fridge, put bowl fridge, close fridge, wait 600, open fridge, pick bowl, close fridge"
    result = adapted(f"{TAKE}, {chill}, {SHELVE}")
    assert result.status == "question"
    assert "Left out of the demonstration: open the fridge and close the fridge." in result.message
