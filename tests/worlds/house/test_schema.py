import json

import pytest

from wayword.logic.errors import InputError
from wayword.worlds.formats import example_names, load_world

COTTAGE = """\
rooms: [hall, kitchen, guest room 2]
passages:
  - [hall, kitchen]
  - {between: [hall, guest room 2], door: oak door, locked: true, key: brass key, length: 2.5}
things:
  counter: {in: kitchen}
  fridge: {in: kitchen, open: false}
  mug1: {color: red, clean: false, on: counter, next_to: [brass key]}
  brass key: {on: counter}
  me: {in: hall}
robot: {in: hall, hands: 1, holding: []}
rules: [never open the fridge]
"""


@pytest.fixture
def load(tmp_path):
    def load(text, name="world.yaml"):
        (tmp_path / name).write_bytes(text.encode())
        return load_world(tmp_path / name)

    return load


def test_defaults_are_filled_in(load):
    spec = load(COTTAGE).spec()
    mug = spec.things["mug1"]
    assert (mug.entity.type, mug.entity.attributes) == ("mug", {"color": "red"})
    assert (mug.preposition, mug.holder, mug.states) == ("on", "counter", {"clean": False})
    assert spec.things["brass key"].next_to == ("mug1",)
    assert spec.things["fridge"].traits == ("container", "cools")
    assert spec.things["me"].traits == ("person",)
    assert spec.rooms["guest room 2"].type == "guest room"
    assert spec.doors["oak door"].states == {"open": False, "locked": True}
    assert [passage.length for passage in spec.passages] == [1, 2.5]
    assert spec.rules == ("never open the fridge",)


def test_unknown_types_get_traits_from_their_part_in_the_world(load):
    things = {
        "plinth": {"in": "hall"},
        "gizmo": {"on": "plinth"},
        "pod": {"on": "plinth"},
        "sprocket": {"in": "pod"},
        "vault": {"in": "hall", "open": False},
        "widget": {"in": "hall", "owner": "Zoë"},
        "Zoë": {"in": "hall"},
        "Ravi": {"in": "hall"},
        "doodad": {"with": "Ravi"},
        "sofa": {"in": "hall", "traits": ["portable"]},
    }
    spec = load(json.dumps({"rooms": ["hall"], "things": things, "robot": {"in": "hall"}}), "w.json").spec()
    assert {name: " ".join(thing.traits) for name, thing in spec.things.items()} == {
        "plinth": "surface",
        "gizmo": "portable",
        "pod": "portable container",
        "sprocket": "portable",
        "vault": "container",
        "widget": "portable",
        "Zoë": "person",
        "Ravi": "person",
        "doodad": "portable",
        "sofa": "portable",
    }


def test_files_read_as_people_save_them(load):
    assert load("\ufeff" + COTTAGE.replace("\n", "\r\n")) == load(COTTAGE)
    assert load(COTTAGE.replace("me: {in: hall}", "me: {in: hall, aka: , size: , open: , type: ''}")) == load(COTTAGE)
    assert "café" in load(COTTAGE.replace("kitchen", "café")).entities
    assert load("rooms:\n  hall:\npassages:\nthings:\nrules:\nrobot: {in: hall, holding: }").spec().things == {}


def test_names_that_look_like_other_values_stay_as_typed(load):
    world = load("rooms: [101, 007, no, 2026-01-05]\npassages: [[101, 007]]\nrobot: {in: 007}")
    assert list(world.entities) == ["101", "007", "no", "2026-01-05"]
    assert world.spec().robot_in == "007"


def test_anchors_and_merges(load):
    text = COTTAGE.replace("mug1: {", "mug1: &mug {").replace("  me:", "  mug2: {<<: *mug, color: blue}\n  me:")
    mug = load(text).spec().things["mug2"]
    assert (mug.holder, mug.entity.attributes) == ("counter", {"color": "blue"})


@pytest.mark.parametrize(
    ("old", "new", "line", "words"),
    [
        ("on: counter, next", "on: conter, next", 8, "things > mug1 > on: there is no room or thing called 'conter'"),
        ("[hall, kitchen]", "[hall, kichen]", 3, "did you mean 'kitchen'?"),
        ("key: brass key", "key: bras key", 4, "did you mean 'brass key'?"),
        ("counter: {in: kitchen}", "counter: {on: mug1}", 6, "cycle: 'counter' is held by 'mug1' is held by"),
        ("counter: {in: kitchen}", "counter: {on: counter}", 6, "cycle"),
        ("  me:", "  fridge:", 10, "'fridge' appears twice (first on line 7)"),
        ("  me:", "  hall:", 10, "'hall' is used twice: it is already a room"),
        ("oak door", "fridge", 4, "'fridge' is used twice"),
        ("things:", "thigns:", 5, "no such section; did you mean 'things'?"),
        ("open: false", "open: maybe", 7, "expected true or false, found 'maybe'"),
        ("open: false", "opne: false", 7, "did you mean 'open'?"),
        ("open: false", "traits: [contaner]", 7, "did you mean 'container'?"),
        ("length: 2.5", "length: -1", 4, "a number above 0"),
        ("length: 2.5", "length: .nan", 4, "expected a number"),
        ("length: 2.5", "lenght: 2", 4, "did you mean 'length'?"),
        ("door: oak door, ", "", 4, "only a door has 'locked'"),
        ("[hall, kitchen]", "[hall, guest room 2]", 4, "already a passage"),
        ("[hall, kitchen]", "[hall, hall]", 3, "two different rooms"),
        ("[hall, kitchen]", "[hall]", 3, "expected two rooms"),
        ("[hall, kitchen]", "[hall, fridge]", 3, "'fridge' is a thing"),
        ("me: {in: hall}", "me: {}", 10, "say where it is"),
        ("me: {in: hall}", "me: hall", 10, "expected a mapping"),
        ("me: {in: hall}", "me: {in: hall, on: counter}", 10, "in 'hall' and on 'counter'"),
        ("brass key: {on:", "brass key: {with:", 9, "'counter' is not a person"),
        ("color: red", "color: {r: 1}", 8, "found a mapping"),
        ("[brass key]", "[mug1]", 8, "next to itself"),
        ("holding: []", "holding: [mug1]", 8, "on 'counter' and held by the robot"),
        ("holding: []", "holding: [mug1, brass key]", 11, "holds 2 things but 'hands' is 1"),
        ("hands: 1", "hands: two", 11, "a whole number"),
        ("hands: 1", "hand: 1", 11, "did you mean 'hands'?"),
        ("hands: 1", "at: counter", 11, "does not stand directly in 'hall'"),
        ("robot: {in: hall,", "robot: {", 11, "say which room"),
        ("[never open the fridge]", "[3]", 12, "rules > item 1: expected text"),
        ("[never open the fridge]", "[]\nversion: 2", 13, "the format that this release"),
        ("[hall, kitchen, guest room 2]", "[hall, 1.10]", 1, "a name in quotes"),
        ("[hall, kitchen, guest room 2]", "[]", 1, "at least one room"),
        ("open: false}", "open: false", 8, "not valid YAML"),
    ],
)
def test_a_fault_names_the_file_the_line_and_the_cause(load, old, new, line, words):
    assert old in COTTAGE
    with pytest.raises(InputError) as error:
        load(COTTAGE.replace(old, new, 1))
    assert f"world.yaml, line {line}" in str(error.value)
    assert words in str(error.value)


@pytest.mark.parametrize(
    ("things", "words"),
    [
        ('"a}": {"in": "hall"},\n"cup": {\n"in": "hal"}', "line 5: things > cup > in"),
        (
            '"cup": {"in": "hall"},\n"c\\u0075p": {"in": "hall"}',
            "line 4: the key 'cup' appears twice (first on line 3)",
        ),
        ('"cup": {"in": "hall"},\n', "not valid JSON"),
        ('"cup": {"in": "hall", "weight": NaN}', "line 3: things > cup > weight: expected a number"),
        ('"\\ud800": {"in": "hall"}', "control character"),
    ],
)
def test_json_faults_have_lines_too(load, things, words):
    with pytest.raises(InputError, match=r"world\.json") as error:
        load('{"rooms": ["hall"], "robot": {"in": "hall"},\n"things": {\n' + things + "}}", "world.json")
    assert words in str(error.value)


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}, *a{n}]\n" for n in range(40))
NESTED_BOXES = {f"box{n}": {"in": f"box{n + 1}" if n < 40 else "hall"} for n in range(41)}


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("w.yaml", " \n", "the file is empty"),
        ("w.yaml", "# nothing\n", "the file is empty"),
        ("w.json", "[1]", "expected a world"),
        ("w.json", "[" * 100_000, "nested more than 64"),
        ("w.yaml", "[" * 100, "nested more than 64"),
        ("w.yaml", "rooms: &loop [*loop]", "more than 64"),
        ("w.yaml", BOMB, "over 500,000 values"),
        ("w.yaml", "#" * 2_000_001, "write it as JSON"),
        ("w.yaml", "a: 1\n---\nb: 2", "not valid YAML"),
        ("w.json", json.dumps({"rooms": ["hall"], "things": NESTED_BOXES, "robot": {"in": "hall"}}), "32 holders"),
        ("w.pddl", "; blocks\n(define (domain d))", "this is a PDDL domain"),
        ("w.pddl", "(DEFINE (PROBLEM p))", "give its domain too"),
    ],
    ids=lambda value: value[:16],
)
def test_files_that_are_no_world_or_past_a_limit(load, name, text, words):
    with pytest.raises(InputError, match=words):
        load(text, name)


def test_brackets_in_text_are_not_nesting(load):
    note = '\\"[{' * 100
    text = json.dumps({"rooms": {"hall": {"note": note}}, "robot": {"in": "hall"}})
    assert load(text, "no-ending").entities["hall"].attributes["note"] == note


def test_examples_by_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "flat").mkdir()
    assert [load_world(name).name for name in example_names()] == ["clinic", "flat", "hospital"]
    with pytest.raises(InputError, match="did you mean 'flat'"):
        load_world("flatt")
    with pytest.raises(InputError, match=r"flat\.yaml: no such file"):
        load_world("flat.yaml")
