import pytest

import wayword


def done(text, world):
    result = wayword.plan(text, world)
    assert result.status == "plan", result.message
    return [str(step) for step in result.steps if step.action not in ("go", "pick")]


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("polish desk1", ["polish(desk1, rag)"]),
        ("buff desk2 with the rag", ["polish(desk2, rag)"]),
        ("make sure that desk3 is shiny", ["polish(desk3, rag)"]),
        ("take the weight of the green crate", ["weigh(crate1)"]),
        ("bring me a stamped black crate", ["stamp(crate3)", "give(crate3, me)"]),
        ("beep", ["beep()"]),
    ],
)
def test_a_skill_is_a_verb(hostel, text, steps):
    assert sorted(done(text, hostel)) == sorted(steps)


def test_its_result_is_an_adjective_and_an_event_is_done_each_time(hostel):
    world = wayword.plan("stamp crate1 and weigh crate1", hostel).world
    assert sorted(done("stamp the unstamped crates", world)) == ["stamp(crate2)", "stamp(crate3)"]
    assert done("stamp crate1", world) == []
    assert done("restamp crate1", world) == ["stamp(crate1)"]
    assert done("weigh the stamped crate", world) == ["weigh(crate1)"]


def test_it_can_be_ruled_out_and_keeps_to_its_types(hostel):
    assert wayword.plan("make desk1 shiny, but never polish anything", hostel).status == "impossible"
    assert "cannot be polished" in wayword.plan("polish the freezer", hostel).message
