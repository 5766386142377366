"""Route commands, each beside a plain way of saying the same. The sentences are model-written."""

import json

import pytest

import wayword
from wayword.grammar.parsing import NotUnderstood, parse
from wayword.logic.formulas import conjuncts
from wayword.planning import understand
from wayword.worlds.lexicon.vocabulary import lexicon_of

ROOMS = ["red room", "blue room", "green room", "Main Street", "second floor"]


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    rooms = {"hall": {}} | {name: {"type": "room", "color": name.split()[0]} for name in ROOMS[:3]}
    rooms |= {name: {} for name in ROOMS[3:]}
    path = tmp_path_factory.mktemp("town") / "town.json"
    path.write_text(json.dumps({"rooms": rooms, "passages": [["hall", r] for r in ROOMS], "robot": {"in": "hall"}}))
    return wayword.load_world(path)


VIA = "go to the blue room via the red room"
AVOIDING = "go to the blue room and never enter the red room"
STRICTLY = "go to the red room, then the blue room. Don't enter the blue room until you have visited the red room"
CHAIN = "go to the red room, then the green room, then the blue room"


@pytest.mark.parametrize(
    ("said", "plainly"),
    [
        ("go through the red room to reach the blue room", VIA),
        ("to get to the blue room, go through the red room", VIA),
        ("enter the blue room by first entering the red room", VIA),
        ("take the red room to the blue room", VIA),
        ("go past the red room to the blue room", VIA),
        ("go to blue via red", VIA),
        ("go to the blue room and pass through the red room", VIA),
        ("you'll need to go to the blue room through the red room", VIA),
        ("the robot should go to the blue room through the red room", VIA),
        ("go to the blue room through rooms that are not red", AVOIDING),
        ("go to the blue room through any room but the red room", AVOIDING),
        ("get to the blue room without touching the red room", AVOIDING),
        ("avoid the red room when moving to the blue room", AVOIDING),
        ("find a way to the blue room that does not go through the red room", AVOIDING),
        ("without entering the red room go to the blue room", AVOIDING),
        ("go to the red room and only then go to the blue room", STRICTLY),
        ("visit the red room and the blue room in that exact order", STRICTLY),
        ("go to the blue room only after the red room", STRICTLY),
        ("visit the blue room, but not until you visit the red room first", STRICTLY),
        ("go to the red room while avoiding the blue room, then go to the blue room", STRICTLY),
        ("go from the red room to the green room to the blue room", CHAIN),
        ("visit the red room the green room and the blue room in that order", CHAIN),
        ("go to the blue room after the green room, and go to the green room after the red room", CHAIN),
        (
            "go to the green room after you have visited the red room and go to the blue room after you have "
            "visited the green room",
            CHAIN,
        ),
        ("don't enter the blue room before the red room", "avoid the blue room until you reach the red room"),
        (
            "avoid the blue room until you have visited the red room and the green room",
            "avoid the blue room until you reach the red room. Avoid the blue room until you reach the green room",
        ),
        (
            "go to blue, staying away from red and green",
            "go to the blue room, avoiding the red room and the green room",
        ),
        ("go to floor 2", "go to the second floor"),
    ],
)
def test_means_the_same(town, said, plainly):
    assert set(conjuncts(understand(said, town))) == set(conjuncts(understand(plainly, town)))


def rooms_entered(text, world):
    result = wayword.plan(text, world)
    assert result.status == "plan", result.message
    return [step.args[0] for step in result.steps if step.args[0] != "hall"]


def test_a_return_is_not_taken_for_a_second_mention(town):
    route = rooms_entered("go to the red room, then the blue room, then the red room", town)
    assert route == ["red room", "blue room", "red room"]


def test_never_again_allows_the_visits_that_were_asked_for(town):
    assert rooms_entered("visit the red room twice and never visit it again", town) == ["red room"] * 2


def test_only_the_rooms_named_may_be_passed(town):
    assert rooms_entered("go to the blue room using only the red room", town) == ["blue room"]
    assert wayword.plan("go to the green room via Main Street using only the red room", town).status == "impossible"


def test_a_thing_carried_through_a_room_is_set_down_at_the_end():
    result = wayword.plan("move the umbrella through the study to the kitchen", wayword.load_world("flat"))
    assert result.world.holder("umbrella") in ("kitchen", "counter")


def test_a_purpose_that_is_no_visit_is_not_taken_for_an_order():
    with pytest.raises(NotUnderstood):
        next(parse("open the fridge to cool the apple", lexicon_of(wayword.load_world("flat"))))


@pytest.mark.parametrize("until", ["before you get there", "until you arrive"])
def test_a_ban_does_not_wait_for_the_banned_place(until):
    flat = wayword.load_world("flat")
    meant = "go to the kitchen and do not enter the study until you are in the kitchen"
    assert wayword.understand(f"go to the kitchen and do not enter the study {until}", flat) == wayword.understand(
        meant, flat
    )


@pytest.mark.parametrize(
    ("said", "meant"),
    [
        ("go via the study or the bathroom to the kitchen", "go to the study or the bathroom, then to the kitchen"),
        (
            "get to the kitchen by going through the study and then the bathroom",
            "visit the study, then the bathroom, then the kitchen",
        ),
    ],
)
def test_a_journey_ends_at_its_destination_once(said, meant):
    flat = wayword.load_world("flat")
    assert wayword.plan(said, flat).steps == wayword.plan(meant, flat).steps
