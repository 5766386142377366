import io
import json
import random

import pytest

import wayword
from benchmarks.pddl_samples import blocks
from benchmarks.teaching import houses
from wayword.cli import run_command
from wayword.teaching import teach_by_examples, teach_by_rewards


@pytest.fixture(scope="module")
def flat():
    return wayword.load_world("flat")


@pytest.fixture(scope="module")
def homes():
    chance = random.Random(3)
    return [houses.house(chance, 15) for _ in range(4)]


def shown(instruction, worlds):
    return [(world, wayword.plan(instruction, world).world) for world in worlds]


@pytest.mark.parametrize(
    "instruction",
    [
        "put all the red things on the desk",
        "give all the books to Ann",
        "slice all the apples and put them in the sink",
        "go to the study",
        "put a toy in the sink",
    ],
)
def test_three_examples_give_the_instruction(homes, instruction):
    found = teach_by_examples(shown(instruction, homes[:3]))
    assert found.instruction == instruction
    assert found.apply(homes[3]).goal == wayword.plan(instruction, homes[3]).goal


def test_what_was_only_a_means_is_left_out(flat):
    assert teach_by_examples(shown("bring me the wine", [flat])).instruction == "bring the wine to me"


def test_rivals_that_would_act_differently_are_a_question_and_are_not_saved(flat, tmp_path):
    found = teach_by_examples(shown("put the red mug in the sink", [flat]))
    other = flat.changed({("clean", "mug1"): True, ("clean", "mug2"): False})
    question = found.apply(other)
    dirty = next(option for option in found.options if "dirty" in option.text)
    assert question.status == "question" and question.answer(dirty.id).goal == "placed(mug2, sink)"
    with pytest.raises(wayword.InputError, match="could also be"):
        found.save("soak", tmp_path / "words.yaml")
    found.choose(dirty.id).save("unclutter", tmp_path / "words.yaml")
    world = wayword.load_world("flat", lexicon=tmp_path / "words.yaml")
    assert wayword.plan("unclutter", world).goal == "placed(mug1, sink)"


def test_examples_that_teach_nothing_are_refused(flat, homes):
    clashing = shown("put the apple in the sink", [flat]) + shown("put the apple on the desk", [flat])
    clashing += shown("turn off the television", [flat])
    for pairs, cause in ([(flat, flat)], "no example"), ([(flat, homes[0])], "only in"), (clashing, "no instruction"):
        with pytest.raises(wayword.InputError, match=cause):
            teach_by_examples(pairs)


def test_examples_work_in_a_pddl_world():
    world = blocks(3)[0]
    pair = next((a, b) for a in world.objects for b in world.objects if a != b and ("on", a, b) not in world.facts)
    found = teach_by_examples([(world, wayword.plan_goal("on({}, {})".format(*pair), world).world)])
    assert ("on", *pair) in found.apply(world, guess=True).world.facts


def test_the_command_reads_edited_files_and_saves_a_verb(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    house = "rooms: [den]\nthings: {box: {in: den}, desk: {in: den}, book: {on: desk}, %s}\nrobot: {in: den}"
    for name, place in ("before", "on: desk"), ("after", "in: box"):
        (tmp_path / f"{name}.yaml").write_text(house % f"toy1: {{{place}}}, toy2: {{{place}}}")
    arguments = "teach examples --pair before.yaml after.yaml --apply before.yaml --verb pack --out w.yaml --json"
    assert run_command(arguments.split()) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["instruction"], answer["status"], answer["saved"]) == ("put all the toys in the box", "plan", True)
    assert wayword.plan("pack", wayword.load_world("before.yaml", lexicon="w.yaml")).goal == answer["goal"]


@pytest.fixture(scope="module")
def den(tmp_path_factory):
    things = {"box": {"in": "den"}, "desk": {"in": "den"}, "lamp": {"in": "den", "switched_on": True}}
    things |= {"toy1": {"on": "desk", "color": "red"}, "toy2": {"on": "desk", "color": "blue"}}
    path = tmp_path_factory.mktemp("den") / "den.json"
    path.write_text(json.dumps({"rooms": ["den"], "things": things, "robot": {"in": "den"}}))
    return str(path)


def test_partial_rewards_lead_to_an_instruction_of_several_jobs(den):
    def reward(result):
        wanted = [("placed", "toy1", "box"), ("placed", "toy2", "box")]
        return (
            sum(fact in result.world.facts for fact in wanted) + (("switched_on", "lamp") not in result.world.facts)
        ) / 3

    found = teach_by_rewards(reward, wayword.load_world(den))
    assert (found.instruction, found.reward) == ("put all the toys in the box and turn off the lamp", 1)


def test_an_instruction_does_no_more_than_is_paid_for(den):
    found = teach_by_rewards(lambda result: result.world.holder("toy2") == "box", wayword.load_world(den))
    assert found.instruction == "put the blue toy in the box"


@pytest.mark.parametrize(
    ("reward", "cause"), [(0.0, "in 9 episodes, no instruction"), (float("nan"), "finite"), ("1", "finite")]
)
def test_useless_rewards_are_refused(den, reward, cause):
    with pytest.raises(wayword.InputError, match=cause):
        teach_by_rewards(lambda _: reward, wayword.load_world(den), episodes=9)


def test_a_person_gives_rewards_at_the_terminal(den, monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.StringIO("0\nmuch\n\n1\nquit\n"))
    assert run_command(["teach", "rewards", "--world", den]) == 0
    out, err = capsys.readouterr()
    assert "It earned 1, after 3 episodes." in out and "Give a number" in err
