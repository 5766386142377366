"""What a denial, an exception or a short change applies to. The sentences are model-written."""

import pytest

import wayword

HOSTEL = wayword.load_world(
    {
        "rooms": ["hall", "room 1", "room 2"],
        "passages": [["hall", "room 1"], ["hall", "room 2"]],
        "things": {
            "me": {"type": "person", "in": "hall"},
            "shelf": {"in": "hall"},
            "bed1": {"in": "room 1"},
            "bed2": {"in": "room 2"},
            "hall light": {"type": "light", "in": "hall", "switched_on": True},
            "night light": {"type": "light", "in": "room 1", "switched_on": True},
            "locker 1": {"type": "locker", "in": "hall", "open": False},
            "locker 2": {"type": "locker", "in": "hall", "open": False},
            "towel1": {"on": "shelf", "color": "red", "size": "small"},
            "towel2": {"on": "shelf", "color": "blue", "size": "large"},
            "book": {"on": "shelf", "color": "green"},
        },
        "robot": {"in": "hall"},
    }
)


def acted_on(result):
    assert result.status == "plan", result.message
    return {step.args[0] for step in result.steps if step.action != "go"}


@pytest.mark.parametrize(
    ("said", "things"),
    [
        ("bring me everything on the shelf that isn't a towel", {"book"}),
        ("bring me all the towels on the shelf which are not red", {"towel2"}),
        ("turn off all the lights, but the night light stays on", {"hall light"}),
        ("turn off every light but leave the hall light on", {"night light"}),
        ("put all the towels on bed1, but keep the blue one on the shelf", {"towel1"}),
    ],
)
def test_an_exception_leaves_things_out(said, things):
    assert acted_on(wayword.plan(said, HOSTEL)) == things


def test_to_keep_the_only_thing_as_it_is_stays_a_contradiction():
    assert wayword.plan("turn off the hall light, but keep it on", HOSTEL).status != "plan"


def test_nothing_but_one_thing_offers_that_thing():
    asked = wayword.plan("bring me nothing but the book", HOSTEL)
    assert acted_on(asked.answer("yes")) == {"book"}


@pytest.mark.parametrize(
    "said", ["don't just pick up the book, put it on bed1 as well", "not the red towel, bring me the green one"]
)
def test_words_that_were_needed_are_not_passed_over(said):
    assert wayword.plan(said, HOSTEL).status in ("question", "not_understood")


@pytest.mark.parametrize(
    ("source", "change", "things"),
    [
        ("open locker 1", "and 2", {"locker 1", "locker 2"}),
        ("turn off the hall light", "all of them", {"hall light", "night light"}),
        ("bring me the red towel", "all of them", {"towel1", "towel2"}),
        ("bring me the small towel", "the bigger one", {"towel2"}),
    ],
)
def test_a_short_change_reaches_other_things(source, change, things):
    assert acted_on(wayword.adapt(change, source, HOSTEL)) == things


def test_a_number_may_be_in_the_name_of_a_landmark():
    assert wayword.adapt("2 not 1", "put the book on the bed in room 1", HOSTEL).world.holder("book") == "bed2"


def test_there_may_be_no_bigger_one():
    assert wayword.adapt("the bigger one", "bring me the large towel", HOSTEL).status == "not_understood"


def test_a_change_names_a_numbered_thing_by_its_number():
    assert wayword.adapt("locker 2 too", "open locker 1", HOSTEL).changes == ('added "open locker 2"',)


FARM = wayword.load_world(
    {
        "rooms": {"kitchen": {"floor": 0}, "loft": {"floor": 1}, "nursery": {"floor": 1}},
        "passages": [["kitchen", "loft"], ["loft", "nursery"]],
        "things": {
            "me": {"type": "person", "in": "kitchen"},
            "Ann": {"type": "person", "in": "loft"},
            "pen": {"with": "Ann"},
            "table": {"in": "kitchen"},
            "bench 1": {"type": "table", "in": "loft"},
            "bench 2": {"type": "table", "in": "nursery"},
            "bin": {"in": "kitchen"},
            "bucket": {"in": "kitchen", "traits": ["portable", "container"]},
            "book": {"on": "table"},
            "coat1": {"on": "table", "owner": "Ann", "color": "red"},
            "coat2": {"on": "table", "color": "green"},
            "fan": {"in": "loft", "switched_on": True},
            "radio": {"in": "nursery", "switched_on": True},
            "lamp": {"in": "kitchen", "switched_on": True},
        },
        "robot": {"in": "kitchen"},
    }
)


@pytest.mark.parametrize(
    ("said", "things"),
    [
        ("turn off everything upstairs except the radio", {"fan"}),
        ("turn off the fan unless Ann is in there", set()),
        ("turn off the radio unless Ann is in there", {"radio"}),
        ("give the book to the one who is holding the pen", {"book"}),
        ("bring me whichever of the two coats isn't Ann's", {"coat2"}),
        ("take the book up to Ann", {"book"}),
        ("put the book in the bin, no, the bucket", {"book"}),
    ],
)
def test_a_phrase_is_about_what_makes_sense(said, things):
    assert acted_on(wayword.plan(said, FARM)) == things


@pytest.mark.parametrize(
    "said",
    [
        "turn the fan and the lamp on and off respectively",
        "Ann and me should get the book and the bucket, respectively",
        "upstairs, turn off everything that is on",
    ],
)
def test_what_could_go_two_ways_is_not_acted_on(said):
    result = wayword.plan(said, FARM)
    assert result.status in ("question", "not_understood") or acted_on(result) == {"fan", "radio"}


@pytest.mark.parametrize(
    "said",
    [
        "Ann can turn off the fan herself. Bring me the book.",
        "Ann is going to get the bucket, so you just bring me the book",
    ],
)
def test_the_robots_share_of_the_work_is_offered(said):
    result = wayword.plan(said, FARM)
    assert acted_on(result.proposed or result) == {"book"}


@pytest.mark.parametrize(
    ("source", "change", "ends"),
    [
        ("give me both coats", "the red one is for Ann", {"coat1": "Ann", "coat2": "me"}),
        ("bin coat1, then give me the book", "scratch the book and make it coat2", {"coat2": "me", "book": "table"}),
        ("put the book on bench 1", "the book should go on 2 instead", {"book": "bench 2"}),
        (
            "give me the book and bin the red coat",
            "only the book, never mind the rest",
            {"book": "me", "coat1": "table"},
        ),
        (
            "give me the book and bin coat1",
            "only give me the book if the fan is off",
            {"book": "table", "coat1": "bin"},
        ),
        ("give me the book", "and wait in the loft when you're done", {"book": "me"}),
    ],
)
def test_a_change_keeps_what_it_leaves_alone(source, change, ends):
    world = wayword.adapt(change, source, FARM).world
    assert {name: world.holder(name) for name in ends} == ends


@pytest.mark.parametrize(
    ("source", "change", "things"),
    [
        ("open all the lockers", "except 2", {"locker 1"}),
        ("turn off the light in room 1", "in the hall too", {"night light", "hall light"}),
        ("turn off the light in room 1", "and in the hall", {"night light", "hall light"}),
        ("bring me the book", "the red towel, then", {"towel1"}),
        ("bring me the book", "then the red towel", {"book", "towel1"}),
    ],
)
def test_a_fragment_adds_or_replaces_as_its_small_words_say(source, change, things):
    assert acted_on(wayword.adapt(change, source, HOSTEL)) == things


@pytest.mark.parametrize(
    ("source", "change"),
    [("bring me all the towels", "skip that towel"), ("turn off the light in room 1", "I meant turn on the one in 1")],
)
def test_a_change_that_picks_out_nothing_is_refused(source, change):
    assert wayword.adapt(change, source, HOSTEL).status in ("not_understood", "question")


def test_anything_said_first_is_all_of_them():
    assert acted_on(wayword.plan("anything on the shelf, put it on bed1", HOSTEL)) == {"towel1", "towel2", "book"}


def test_what_is_left_so_the_whole_time_is_never_changed():
    flat = wayword.load_world("flat")
    assert wayword.adapt("leave the fridge closed the whole time", "bring me the milk", flat).status == "impossible"


def test_numbers_of_rooms_are_no_times():
    result = wayword.plan("put the book in room 1, then take it from 1 to 2", HOSTEL)
    assert result.status != "plan" or result.world.holders("book")[-1:] == ["room 2"]
