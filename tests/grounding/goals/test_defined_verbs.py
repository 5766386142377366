import io
from pathlib import Path

import pytest

import wayword
from benchmarks.pddl_samples import blocks
from wayword.cli import run_command
from wayword.grounding.translating import has_defined_verb
from wayword.planner.simulation import SimulatedHouse
from wayword.teaching import define
from wayword.worlds.lexicon.vocabulary import lexicon_of

HOUSE = """
rooms: [hall, nursery, kitchen]
passages: [[hall, nursery], [hall, kitchen]]
things:
  box: {in: nursery, open: true}
  chest: {in: hall, open: false, traits: [container]}
  table: {in: kitchen}
  sink: {in: kitchen}
  toy1: {in: nursery}
  toy2: {in: hall}
  book: {on: table}
  mug1: {on: table, color: red, clean: false}
  mug2: {in: hall, color: blue, clean: false}
  Nora: {type: person, in: nursery}
robot: {in: hall}
"""
TIDY = "To tidy up, put the toys in the box and then close it"
DEFINITIONS = [
    TIDY,
    "To stow a thing in a container, open the container, put the thing in it, and then close the container.",
    "To freshen up something, wash it and put it on the table",
    "To clean a room, put the toys that are in the room in the box",
    "To shuffle X with Y, put X in the chest and put Y in the sink",
    "To set the table, put the mugs on the table",
    "To wind down, tidy up and then go to the kitchen",
]


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("verbs") / "house.yaml"
    path.write_text(HOUSE)
    return str(path)


@pytest.fixture(scope="module")
def plain(file):
    return wayword.load_world(file)


@pytest.fixture(scope="module")
def world(plain):
    for definition in DEFINITIONS:
        plain = define(definition, plain)
    return plain


def moves(result):
    assert result.status == "plan", result.message
    return {fact[1]: fact[2] for fact in result.world.facts.of("placed") if fact not in result.start.facts}


@pytest.mark.parametrize(
    ("instruction", "moved"),
    [
        ("tidy up", {"toy1": "box", "toy2": "box"}),
        ("tidy the mugs up", {"mug1": "box", "mug2": "box"}),
        ("tidy up the book into the chest", {"book": "chest"}),
        ("stow the mugs in the chest", {"mug1": "chest", "mug2": "chest"}),
        ("stow a mug in the chest", {"mug2": "chest"}),
        ("pick up the book and stow it in the chest", {"book": "chest"}),
        ("freshen up the blue mug and give it to Nora", {"mug2": "Nora"}),
        ("clean the hall", {"toy2": "box"}),
        ("shuffle the book with toy1", {"book": "chest", "toy1": "sink"}),
        ("set the table", {"mug2": "table"}),
        ("wind down", {"toy1": "box", "toy2": "box"}),
    ],
)
def test_a_defined_verb_does_its_jobs_with_what_it_is_given(world, instruction, moved):
    assert moves(wayword.plan(instruction, world)) == moved


def test_the_order_of_a_definition_is_kept_and_the_first_world_is_unchanged(world, plain):
    assert str(wayword.plan("tidy up", world).steps[-1]) == "close(box)"
    assert wayword.plan("wind down", plain).status == "not_understood"


def test_a_verb_keeps_its_usual_meaning_for_other_kinds_of_thing(world):
    assert wayword.plan("clean the red mug", world).goal == "clean(mug1)"


def test_only_a_text_with_the_whole_verb_is_kept_from_the_learned_parser(world):
    assert has_defined_verb("I'd like you to be tidying things up", lexicon_of(world))
    assert not has_defined_verb("set it down by the sink", lexicon_of(world))


def test_an_unclear_argument_is_asked_about_once(world):
    assert moves(wayword.plan("stow the mug in the chest", world).answer("the red one")) == {"mug1": "chest"}


@pytest.mark.parametrize("instruction", ["never tidy up", "tidy up zorbly", "wind down the book", "freshen up no mugs"])
def test_what_a_definition_does_not_cover_is_refused(world, instruction):
    assert wayword.plan(instruction, world).status == "not_understood"


@pytest.mark.parametrize(
    ("definition", "cause"),
    [
        ("tidy up", "A definition goes"),
        ("To loop, loop", "in terms of itself"),
        ("To frob a thing, zork the thing", '"zork"'),
        ("To open a thing, close it", "own actions"),
        ("To never, go to the hall", "word of grammar"),
        ("To pair a mug with a mug, wash the mug", "Use letters"),
        ("To x, " + "go to the hall and " * 200, "limit of 2,000"),
    ],
)
def test_a_bad_definition_is_refused_with_its_cause(plain, definition, cause):
    with pytest.raises(wayword.InputError, match=cause):
        define(definition, plain)


def test_definitions_that_call_each_other_end_in_a_refusal(plain):
    world = define("To ping, pong", define("To pong, ping", define("To ping, go to the hall", plain)))
    assert "itself" in wayword.plan("ping", world).message


def test_a_verb_can_be_defined_in_a_pddl_world():
    world = blocks(3)[0]
    first, second = list(world.objects)[:2]
    result = wayword.plan(f"perch {first} on {second}", define("To perch X on Y, put X on Y", world))
    assert ("on", first, second) in result.world.facts


@pytest.mark.parametrize("name", ["words.yaml", "words.json"])
def test_the_command_saves_verbs_that_plan_follows(file, tmp_path, capsys, name):
    out = str(tmp_path / name)
    for definition in "To tidy up, go to the hall", TIDY, "To wind down, tidy up":
        assert run_command(["teach", "verb", definition, "--world", file, "--out", out]) == 0
    assert "go to the hall" not in Path(out).read_text()
    assert run_command(["plan", "wind down", "--world", file, "--lexicon", out]) == 0
    assert "close the box" in capsys.readouterr().out


def test_saving_keeps_what_the_user_wrote_and_replaces_no_other_file(plain, file, tmp_path):
    out = tmp_path / "words.yaml"
    out.write_text("# my words\nnames:\n  book: diary  # private\n")
    assert moves(wayword.plan("tidy up the diary", define(TIDY, plain, out=out))) == {"book": "box"}
    assert out.read_text().startswith("# my words\nnames:\n  book: diary  # private\n")
    with pytest.raises(wayword.InputError, match="unknown section"):
        define(TIDY, plain, out=file)
    assert Path(file).read_text() == HOUSE


def test_a_robot_that_must_look_finds_all_that_a_definition_speaks_of(plain):
    robot = SimulatedHouse(plain)
    chat = wayword.Conversation(robot.floor_plan(), robot)
    assert chat.say("To round up, put the mugs in the chest").status == "told"
    assert chat.say("round up").status == "done"
    assert (robot.world.holder("mug1"), robot.world.holder("mug2")) == ("chest", "chest")


def test_chat_takes_definitions_and_corrections_and_saves_them(file, tmp_path, monkeypatch, capsys):
    out = tmp_path / "words.yaml"
    said = "To squirrel a thing away, put it in the chest\nsquirrel the red mug away\nno, the blue one\n"
    monkeypatch.setattr("sys.stdin", io.StringIO(said))
    assert run_command(["chat", "--world", file, "--out", str(out)]) == 0
    assert "Put the blue mug in the chest." in capsys.readouterr().out
    assert moves(wayword.plan("squirrel away the book", wayword.load_world(file, lexicon=out))) == {"book": "chest"}


def test_a_purpose_is_not_a_definition(plain):
    chat = wayword.Conversation(plain)
    for text in "To get the book, go to the kitchen", "To start, go to the kitchen":
        chat.say(text)
    assert chat.world.verbs == ()
