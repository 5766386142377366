"""Everyday verbs are not bent into their neighbours."""

import pytest

import wayword


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("throw away everything on the bench", {"ticket": "bin", "bowl2": "bin"}),
        ("recycle the jar", {"jar": "recycling bin"}),
        ("put the bowls away", {"bowl1": "locker", "bowl2": "locker"}),
        ("put away the bowl on the bench", {"bowl2": "locker", "bowl1": "worktop"}),
        ("put the black bowl back", {"bowl2": "locker"}),
        ("unload the locker onto the bench", {"jar": "bench"}),
        ("I want the jar from the locker", {"jar": "me"}),
    ],
)
def test_things_end_where_the_verb_means(lodge, text, places):
    world = wayword.plan(text, lodge).world
    assert {name: world.holder(name) for name in places} == places


def test_a_thing_with_no_home_is_asked_about(lodge):
    assert wayword.plan("put the pie away", lodge).answer("locker").world.holder("pie") == "locker"


def test_unloading_empties(lodge):
    assert wayword.plan("unload the locker", lodge).world.holder("jar") != "locker"


def test_on_is_not_in(lodge):
    with pytest.raises(wayword.InputError, match="in the oven, but not on it"):
        wayword.understand("put the pie on the oven", lodge)
    assert wayword.plan("put the pie in the bench", lodge).status == "question"
    assert wayword.plan("put the pie in the oven, but never put it on the oven", lodge).status == "plan"


def test_only_what_is_stated_to_be_unclean_is_dirty(deeds):
    assert deeds("wash everything that is dirty") == ["pick bowl1", "wash bowl1 basin"]


def test_what_is_not_held_needs_no_letting_go(deeds):
    assert deeds("let go of the pie") == []
    assert deeds("pick up the pie, then let go of it")[-1].startswith("put pie")


def test_restarting_is_off_and_on(deeds):
    assert deeds("restart fan2")[-2:] == ["switch_off fan2", "switch_on fan2"]
