"""Skills, people, and buildings with lifts, badges and doors that close themselves."""

import pytest

from tests.worlds.planning import outcome, solved
from wayword.logic.errors import InputError
from wayword.logic.formulas import Step
from wayword.worlds.formats import load_world
from wayword.worlds.formats.writing import world_data

INN = {
    "rooms": {"bar": {"floor": 0}, "cellar": {"floor": 0}, "landing": {"floor": 2, "pose": [1, 2, 0.5]}, "suite": {}},
    "passages": [
        {"between": ["bar", "cellar"], "door": "hatch", "locked": True, "key": "fob"},
        {"between": ["landing", "suite"], "door": "fire door", "self_closing": True},
    ],
    "lifts": {"hoist": {"stops": ["bar", "landing"], "call_seconds": 10, "floor_seconds": 4}},
    "things": {
        "fob": {},
        "Una": {"type": "person", "in": "bar", "aka": ["landlady"]},
        "hat": {"with": "Una"},
        "table": {"in": "bar", "position": [3, 4]},
        "cloth": {"in": "cellar"},
        "glass": {"on": "table", "clean": False, "fragile": True},
        "mug": {"on": "table"},
    },
    "robot": {"in": "bar", "wearing": ["fob"]},
}
WIPE = {"of": ["table"], "with": ["cloth"], "needs": "near(?x) and holding(?y)", "gives": "wiped(?x)"}


def inn(**skills):
    return load_world({**INN, "skills": skills})


def test_plain_houses_share_one_domain_with_no_acts_and_no_numbers():
    domain = load_world("flat").domain
    assert domain is load_world("clinic").domain
    assert not domain.limits and not domain.updated
    assert domain.actions.keys().isdisjoint({"lead", "say", "look_at", "charge", "ride", "push_open"})


def test_only_what_is_stated_unclean_is_dirty():
    assert solved("dirty(glass) and not dirty(mug)", inn()) == []


def test_a_worn_badge_takes_no_hand():
    steps = solved("holding(mug) and robot_in(cellar)", inn())
    assert sorted(steps) == sorted(["go(table)", "pick(mug)", "unlock(hatch, fob)", "open(hatch)", "go(cellar)"])
    assert solved("holding(fob)", inn()) is None


def test_a_lift_is_called_for_each_ride_and_a_sprung_door_opened_for_each_pass():
    assert solved("eventually robot_in(suite) and robot_in(bar)", inn()) == [
        *["call(hoist)", "ride(hoist, landing)", "open(fire door)", "go(suite)"],
        *["open(fire door)", "go(landing)", "call(hoist)", "ride(hoist, bar)"],
    ]


def test_a_sprung_door_is_open_only_until_the_robot_moves():
    assert solved('open("fire door")', inn())[-1] == "open(fire door)"
    assert solved('open("fire door") and robot_in(bar)', inn()) is None
    assert solved('robot_in(suite) and always not open("fire door")', inn()) is None


def test_a_step_that_travels_has_its_pose():
    world = inn()
    assert world.pose(Step("ride", ("hoist", "landing"))) == {"x": 1, "y": 2, "yaw": 0.5, "floor": 2}
    assert world.pose(Step("go", ("table",))) == {"x": 3, "y": 4, "floor": 0}
    assert world.moved("table", "cellar").pose(Step("go", ("table",))) is None


def test_someone_who_is_led_comes_along_with_what_they_have():
    found = outcome("eventually does lead(Una) and in(Una, landing)", inn())
    assert [step.action for step in found.steps] == ["go", "lead", "call", "ride", "leave"]
    assert found.world.holders("hat") == ["Una", "landing"]


def test_someone_still_led_comes_along_on_the_next_plan():
    leading = outcome("leading(Una)", inn()).world
    assert outcome("robot_in(landing)", leading).world.holder("Una") == "landing"


def test_nobody_is_led_unasked_or_through_a_barred_room():
    assert solved("in(Una, landing)", inn()) is None
    assert solved("eventually does lead(Una) and in(Una, suite) and always not in(Una, landing)", inn()) is None


def test_following_is_no_short_cut_and_nothing_comes_after_following_on():
    steps = solved("eventually does follow(Una, landing) and robot_in(suite)", inn())
    assert steps == ["go(Una)", "follow(Una, landing)", "open(fire door)", "go(suite)"]
    found = outcome("following(Una) and holding(mug)", inn())
    assert str(found.steps[-1]) == "follow(Una)"
    assert solved("following(Una)", found.world) == []
    assert load_world(world_data(found.world)) == found.world
    assert solved("robot_in(landing)", found.world) == ["call(hoist)", "ride(hoist, landing)"]


def test_the_speaker_and_the_clock_are_replaced():
    world = inn().with_speaker("Landlady").with_now("7:05")
    assert (world.profile.speaker, world.at_present().clock) == ("Una", 7 * 3600 + 300)
    with pytest.raises(InputError, match="'table' is not a person"):
        world.with_speaker("table")
    with pytest.raises(InputError, match="HH:MM"):
        world.with_now("24:00")


def test_a_skill_fetches_its_tool_and_keeps_to_its_types():
    assert solved("wiped(table)", inn(wipe=WIPE))[-3:] == ["go(bar)", "go(table)", "wipe(table, cloth)"]
    assert solved("wiped(mug)", inn(wipe=WIPE)) is None


def test_skills_need_each_other_rooms_and_attributes():
    world = inn(
        air={"of": ["room"], "gives": "aired(?x)"},
        wrap={"of": ["thing"], "needs": "holding(?x) and fragile(?x) and aired(cellar)", "gives": "wrapped(?x)"},
    )
    assert "air(cellar)" in solved("wrapped(glass)", world)
    assert solved("wrapped(mug)", world) is None


def test_a_skill_that_leaves_a_mark_is_no_short_cut():
    world = inn(force={"of": ["door"], "gives": "open(?x) and forced(?x)"})
    assert solved("robot_in(cellar)", world) == ["unlock(hatch, fob)", "open(hatch)", "go(cellar)"]
    assert solved("forced(hatch)", world) == ["force(hatch)"]


def test_a_skill_may_have_the_name_of_a_step_that_the_house_has_no_use_for():
    call = {"call": {"of": ["person"], "gives": "called(?x)"}}
    things = {"Ivo": {"type": "nurse", "in": "gym"}}
    world = load_world({"rooms": ["gym"], "things": things, "robot": {"in": "gym"}, "skills": call})
    assert solved("called(Ivo)", world) == ["go(Ivo)", "call(Ivo)"]
    with pytest.raises(InputError, match="'call' is a built-in step"):
        inn(**call)


def test_what_the_built_in_actions_cannot_do_is_not_proved_impossible_of_a_skill():
    assert solved("hot(mug) and cold(mug)", inn(bake={"of": ["mug"], "gives": "hot(?x) and cold(?x)"}))
    force = {"of": ["door"], "gives": "open(?x)"}
    assert solved("open(hatch) and locked(hatch)", inn(force=force)) == ["force(hatch)"]


@pytest.mark.parametrize(
    ("skill", "words"),
    [
        ("pick: {of: [mug]}", "built-in step"),
        ("'rub!': {}", "made of words"),
        ("rub: {off: [mug]}", "no such key; did you mean 'of'"),
        ("rub: {of: [mugs]}", "nothing has the type 'mugs'; did you mean 'mug'"),
        ("rub: {with: [mug]}", "needs 'of'"),
        ("rub: {of: [mug], needs: holding(?y)}", r"\?y stands for nothing"),
        ("rub: {of: [mug], needs: naer(?x)}", "did you mean 'near'"),
        ("rub: {of: [mug], needs: near(x)}", r"did you mean \?x"),
        ("rub: {of: [mug], needs: in(?x)}", "in takes 2 arguments"),
        ("rub: {of: [mug], needs: in(?x, bar)}", "put quotes round"),
        ("rub: {of: [mug], needs: eventually near(?x)}", "about one moment"),
        ("rub: {of: [room], needs: near(?x)}", r"write robot_in\(\?x\)"),
        ("rub: {of: [mug], gives: holding(?x)}", "cannot change 'holding'"),
        ("rub: {of: [mug], gives: hot(?x) or cold(?x)}", "joined by and"),
        ("rub: {of: [mug], gives: hot(?x) and not hot(?x)}", "its opposite"),
        ("rub: {of: [mug], seconds: 0}", "above 0"),
    ],
)
def test_a_bad_skill_is_refused_with_its_line_and_cause(tmp_path, skill, words):
    path = tmp_path / "inn.yaml"
    path.write_text(f"rooms: [bar]\nthings: {{mug: {{in: bar}}}}\nrobot: {{in: bar}}\nskills:\n  {skill}\n")
    with pytest.raises(InputError, match=f"line 5: skills > .*{words}"):
        load_world(path)
