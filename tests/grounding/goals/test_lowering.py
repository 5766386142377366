"""What words mean, seen in the formulas that they lower to."""

import json

import pytest

import wayword
from wayword.logic.text import show


@pytest.fixture(scope="module")
def house():
    return wayword.load_world("flat")


def goal(text, world):
    return show(wayword.understand(text, world))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("bring me a book", "exists ?x1 in {book1, book2}: placed(?x1, me)"),
        ("bring me the books", "placed(book1, me) and placed(book2, me)"),
        ("fetch Nora's book", "placed(book2, me)"),
        ("bring me the book that is not in the study", "placed(book1, me)"),
        ("put the mug next to the laptop in the sink", "placed(mug2, sink)"),
        ("put the red mug in the bin and the other one on the bed", "placed(mug1, bin) and placed(mug2, bed)"),
        ("put all the mugs in the sink except the blue one", "placed(mug1, sink)"),
        ("move everything but the laptop from the desk to the bed", "placed(mug2, bed) and placed(book2, bed)"),
        ("put the apple on the bed or the sofa", "exists ?x1 in {bed, sofa}: placed(apple, ?x1)"),
        ("turn off the lamps in the bedroom and the living room", "not switched_on(lamp2) and not switched_on(lamp1)"),
        ("open the door between the hall and the bedroom", 'open("bedroom door")'),
        ("put the umbrella on the kitchen floor", "placed(umbrella, kitchen)"),
    ],
)
def test_descriptions_pick_things_out(house, text, expected):
    assert goal(text, house) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("turn off the lamp", "not switched_on(lamp1)"),
        ("turn on the lamp", "switched_on(lamp2)"),
        ("wash the mug", "clean(mug1)"),
        ("put the knife in the drawer and leave it open", "placed(knife, drawer) and open(drawer)"),
        ("put a hot soup on the desk", "placed(soup, desk) and hot(soup)"),
    ],
)
def test_sense_narrows_and_adds(house, text, expected):
    assert goal(text, house) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("go to the study, then the kitchen", "robot_in(kitchen) and eventually robot_in(study)"),
        ("open the fridge and close it", "not open(fridge) and eventually open(fridge)"),
        (
            "fetch the knife and put it in the sink",
            "placed(knife, sink)",
        ),
        ("pick up the knife and go to the study", "holding(knife) and robot_in(study)"),
        ("go to the study and pick up the umbrella on the way", "holding(umbrella) and robot_in(study)"),
        (
            "open the fridge before you turn on the kettle",
            "open(fridge) and switched_on(kettle) and not switched_on(kettle) until open(fridge)",
        ),
    ],
)
def test_order_and_what_lasts(house, text, expected):
    assert goal(text, house) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("stay out of the study", "always not robot_in(study)"),
        ("the study must be avoided", "always not robot_in(study)"),
        ("stay out of the study until you have the knife", "not robot_in(study) unless holding(knife)"),
        ("do not enter the hall", "robot_in(hall) unless always not robot_in(hall)"),
        ("pick up no book", "always not holding(book1) and always not holding(book2)"),
        ("never enter the study while holding the knife", "always not (robot_in(study) and carried(knife))"),
        ("if the fridge is open, wash the glass; otherwise slice the bread", "sliced(bread)"),
        ("turn off the television unless Nora is in the bedroom", "true"),
        ("if there is a book on the desk, bring it to me", "placed(book2, me)"),
        ("if the lamp in the bedroom is off, turn it on and open the drawer", "switched_on(lamp2) and open(drawer)"),
        ("open the drawer if the fridge is open, and slice the bread", "sliced(bread)"),
        ("if the fridge is open, close it, and if the kettle is off, turn it on", "switched_on(kettle)"),
        ("if any lamps are on, turn them off", "not switched_on(lamp1)"),
        ("put the apple in the fridge if the fridge is open, otherwise on the bed", "placed(apple, bed)"),
        ("bring me the banana if there is one", "true"),
    ],
)
def test_prohibitions_and_conditions(house, text, expected):
    assert goal(text, house) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The knife is on the counter. Bring it to me.", "placed(knife, me)"),
        ("The lamp is on, so turn it off", "not switched_on(lamp1)"),
        ("Fetch the knife. It is on the counter.", "placed(knife, me)"),
        ("put the apple in the bin and the bread too", "placed(apple, bin) and placed(bread, bin)"),
        ("put the apple in the bin and do the same with the bread", "placed(apple, bin) and placed(bread, bin)"),
        ("put the apple on the bed and the knife next to it", "placed(apple, bed) and next_to(knife, apple)"),
        ("take the soup, hot, to Nora", "hot(soup) and placed(soup, Nora)"),
        ("bring the soup hot", "hot(soup) and placed(soup, me)"),
        ("put another book on the sofa", "placed(book2, sofa)"),
        ("put every mug in the sink unless it is clean", "placed(mug1, sink)"),
        ("bring me the books but the green one", "placed(book2, me)"),
        ("take the knife to Nora if the kettle is on, and to me otherwise", "placed(knife, me)"),
        ("take the knife to Nora if the kettle is on, or to me if it is off", "placed(knife, me)"),
        ("if the kettle is on, turn it off, but open the drawer in any case", "open(drawer)"),
        ("if there is a knife on the counter and a book on the sofa, open the drawer", "open(drawer)"),
        ("if there is more than one book on the desk, open the drawer", "true"),
        ("make sure that at most one lamp is on", "not (switched_on(lamp1) and switched_on(lamp2))"),
        ("never carry more than one book", "always not (carried(book1) and carried(book2))"),
        ("never hold the knife and the apple at the same time", "always not (carried(knife) and carried(apple))"),
        ("do not let Nora have the knife", "always not in(knife, Nora)"),
        ("do not wash or slice the apple", "always not clean(apple) and always not sliced(apple)"),
        ("the knife stays in the kitchen", "always (in(knife, kitchen) or carried(knife) and robot_in(kitchen))"),
        ("go to the kitchen, not the study", "robot_in(kitchen) and always not robot_in(study)"),
        ("go to one of the study and the bathroom", "exists ?x1 in {study, bathroom}: robot_in(?x1)"),
        ("open the door to the bedroom and go in", 'open("bedroom door") and robot_in(bedroom)'),
        ("have the kettle and the laptop both switched on", "switched_on(kettle) and switched_on(laptop)"),
        ("using the cellar key, unlock the cellar door", 'not locked("cellar door")'),
        ("unlock the cellar", 'not locked("cellar door")'),
    ],
)
def test_no_word_is_dropped(house, text, expected):
    assert goal(text, house) == expected


@pytest.mark.parametrize(
    "text",
    [
        "The knife is in the sink. Bring it to me.",
        "make the knife round",
        "open the fridge, but the cupboard first",
        "take the glass to Nora without the apple",
        "heat the soup for Nora",
        "put each book on a different surface",
        "if you find a book, put it on the bed",
        "if the lamps are not both on, open the drawer",
        "go to the bedroom and close every door you pass",
        "do not open more than one door",
        "keep going between the hall and the study",
    ],
)
def test_what_is_not_certain_is_refused(house, text):
    with pytest.raises(wayword.InputError):
        wayword.understand(text, house)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("open the drawer first, and turn off the television second", ["open drawer", "switch_off television"]),
        ("turn off the television last, and open the drawer", ["open drawer", "switch_off television"]),
        (
            "turn off the television, open the drawer, then turn the television on",
            ["open drawer", "switch_on television"],
        ),
        (
            "keep the television on until the kettle is on, then turn it off",
            ["switch_on kettle", "switch_off television"],
        ),
        ("turn off the television while holding the knife", ["pick knife", "switch_off television"]),
        ("visit the study twice", ["go study", "go study"]),
        ("go to the study, then the bathroom, and never return to the study", ["go study", "go bathroom"]),
        ("take the knife out of the kitchen", ["pick knife", "go study"]),
    ],
)
def test_steps_come_in_the_order_said(house, text, expected):
    steps = iter(f"{step.action} {step.args[0]}" for step in wayword.plan(text, house).steps)
    assert all(step in steps for step in expected)


def test_a_number_is_met_and_not_passed(house):
    result = wayword.plan("put one mug on the bed and the other in the bin", house)
    assert {result.world.holder("mug1"), result.world.holder("mug2")} == {"bed", "bin"}
    result = wayword.plan("put a book on the bed", house)
    assert [result.world.holder(book) for book in ("book1", "book2")].count("bed") == 1


def test_a_step_with_a_tool_uses_that_tool(house):
    steps = wayword.plan("wash the towel in the sink", house).steps
    assert ("wash", ("towel", "sink")) in [(step.action, step.args) for step in steps]


def test_nearest_is_the_cheapest_to_reach(house):
    assert goal("bring me the nearest mug", house) == "placed(mug1, me)"


def test_with_two_people_named_a_pronoun_is_asked_about(tmp_path):
    people = {name: {"type": "person", "in": "hall"} for name in ("Ann", "Bob")}
    things = {"pen": {"in": "hall"}, "cup": {"in": "hall"}, "book": {"in": "hall", "owner": "Ann"}, **people}
    (tmp_path / "house.json").write_text(json.dumps({"rooms": ["hall"], "things": things, "robot": {"in": "hall"}}))
    world = wayword.load_world(tmp_path / "house.json")
    for ending, wanted in ("give her the book", "placed(book, Ann)"), ("pick up her book", "holding(book)"):
        question = wayword.plan(f"Give the pen to Ann. Give the cup to Bob. Then {ending}.", world)
        assert {option.id for option in question.options} == {"Ann", "Bob"}
        assert wanted in question.answer("Ann").goal


def test_a_forbidden_state_that_holds_now_is_ended(house):
    assert str(wayword.plan("the television must not be on", house).steps[-1]) == "switch_off(television)"


@pytest.mark.parametrize(
    ("text", "plainly"),
    [
        ("walk to where Nora is sitting", "go to Nora"),
        ("open the drawer but do not go where the knife is", "open the drawer but do not go to the counter"),
        ("fetch the towel or else the knife", "fetch the towel or the knife"),
        ("put the towel on the desk or else in the bin", "put the towel on the desk or in the bin"),
        ("neither the study nor the cellar may be visited", "never visit the study or the cellar"),
        ("neither the fridge nor the drawer is to be opened", "never open the fridge or the drawer"),
        ("Nora is to get a hot soup", "a hot soup should be with Nora"),
        ("fetch all that is on the desk, apart from the laptop", "fetch everything on the desk but the laptop"),
        ("if Nora has the towel, open the bin; if she doesn't, fetch the knife", "fetch the knife"),
        ("if the drawer is open, shut it; if it isn't, fetch the knife", "fetch the knife"),
        ("search the desk for a book", "find a book that is on the desk"),
        ("look in the drawer for the key", "find the key"),
        ("lay the coffee table with a clean glass", "put a clean glass on the coffee table"),
        ("exhibit the apple on the shelf", "put the apple on the shelf"),
        ("fetch the mug closest to the laptop", "fetch the blue mug"),
    ],
)
def test_other_wordings_mean_the_same(house, text, plainly):
    assert goal(text, house) == goal(plainly, house)


@pytest.mark.parametrize(("words", "count"), [("half a dozen", 6), ("a dozen", 12), ("at least two dozen", 24)])
def test_dozens_are_numbers(house, words, count):
    assert f"asks for {count}," in wayword.plan(f"fetch {words} books", house).message


def test_there_is_the_place_of_what_was_gone_to(house):
    result = wayword.plan("go to where the red mug is and put the umbrella there", house)
    assert ("placed", "umbrella", "shelf") in result.world.facts


def test_taking_everything_out_is_not_holding_it_all(house):
    result = wayword.plan("take everything off the counter", house)
    assert not [fact for fact in result.world.facts.of("placed") if fact[2] == "counter"]
    assert "holding" not in result.goal
    moved = wayword.plan("take everything out of the fridge and put it on the desk", house)
    assert all(("placed", name, "desk") in moved.world.facts for name in ("milk", "soup"))
    back = wayword.plan("take everything out of the fridge, then put them back", house)
    assert all(("placed", name, "fridge") in back.world.facts for name in ("milk", "soup"))


@pytest.mark.parametrize(
    "text",
    [
        "go to where Nora is not",
        "if the bin is open, put the towel on the desk or else on the sofa",
    ],
)
def test_what_could_be_misread_is_not_understood(house, text):
    with pytest.raises(wayword.InputError):
        wayword.understand(text, house)


def test_a_job_may_be_asked_for_again_once_it_is_undone(house):
    result = wayword.plan("open the fridge, then close it, then open it, then close it", house)
    assert [step.action for step in result.steps if step.action != "go"] == ["open", "close"] * 2


@pytest.mark.parametrize(
    ("text", "plainly"),
    [
        ("bring me anything that is on the desk", "bring me everything on the desk"),
        ("bring me anything red", "bring me something red"),
        ("bring me the mug thats red", "bring me the red mug"),
        ("put the apple in the garbage", "put the apple in the bin"),
        ("kill the telly", "switch off the television"),
    ],
)
def test_everyday_wordings(house, text, plainly):
    assert goal(text, house) == goal(plainly, house)


def test_an_owner_is_taken_on_trust_only_where_no_owner_is_known(house):
    result = wayword.plan("bring me my umbrella", house)
    assert result.goal == "placed(umbrella, me)" and "No umbrella has a known owner" in result.reading
    with pytest.raises(wayword.InputError, match="laptop"):
        goal("bring me my laptop", house)


def test_leaving_a_thing_is_not_read_as_leaving_a_room(house):
    with pytest.raises(wayword.InputError, match="cannot tell"):
        goal("wash the mugs but leave the red one", house)
