import pytest

import wayword


@pytest.mark.parametrize("words", ["a room that contains something hot", "a room with a hot thing in it"])
def test_a_ban_follows_the_state_of_what_a_room_holds(words):
    flat = wayword.load_world("flat")
    ban = f"but never enter {words}"
    assert wayword.plan(f"put the soup on the desk, {ban}", flat).status == "plan"
    hot_soup = wayword.plan("heat the soup, put it on the desk and go to the hall", flat).world
    route = wayword.plan(f"go to the kitchen, {ban}", hot_soup).steps
    assert [step.args[0] for step in route] == ["living room", "kitchen"]
    assert "hot(" in wayword.plan(f"go to the kitchen, {ban}", flat).goal
