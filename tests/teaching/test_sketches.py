import json
import random

import gymnasium
import pytest
import torch

from wayword import InputError
from wayword.cli import run_command
from wayword.teaching import learn_sketches, load_skills
from wayword.teaching.sketches.actor_critic import Curriculum
from wayword.worlds.crafting import FURTHER_SKETCHES, RECIPES, SKETCHES, Crafting, Recipe

TUNES = {"ab": "a, b", "bc": "b, c", "ca": "c, a", "ba": "b, a", "cb": "c, b"}


class Bells(gymnasium.Env):
    """Ringing the bells in the order of the task's letters pays. It shows only whether one has just been rung."""

    observation_space, action_space = gymnasium.spaces.Discrete(2), gymnasium.spaces.Discrete(4)

    def reset(self, *, seed=None, options=None):
        self.tune, self.rung = (options or {}).get("task", ""), ""
        return 0, {}

    def step(self, action):
        self.rung += "abc"[action : action + 1]
        is_won = self.rung == self.tune
        return int(action < 3), float(is_won), is_won or not self.tune.startswith(self.rung), False, {}


@pytest.fixture(scope="module")
def skills():
    return learn_sketches(TUNES, Bells, episodes=10_000, symbol_steps=3)


def test_symbols_are_learned_from_the_final_reward_and_make_new_sketches(skills):
    assert min(skills.success(Bells).values()) > 0.7
    assert min(skills.success(Bells, {"ac": "a, c", "abca": "a, b, c, a"}).values()) > 0.6


def test_a_symbol_stops_when_its_part_is_done(skills):
    performances = [skills.perform(Bells, "cab", ["c", "a", "b"], seed=seed) for seed in range(10)]
    rung = [[(symbol, set(actions) - {3}) for symbol, actions in each.parts] for each in performances]
    assert rung.count([("c", {2}), ("a", {0}), ("b", {1})]) >= 4


def test_saved_skills_act_alike(skills, tmp_path):
    skills.save(tmp_path / "bells.safetensors")
    assert load_skills(tmp_path / "bells.safetensors").success(Bells) == skills.success(Bells)


@pytest.mark.parametrize("sharing", ["independent", "joint"])
def test_the_baselines_can_learn(sharing):
    trained = learn_sketches({"a": "a", "b": "b"}, Bells, episodes=3000, symbol_steps=3, sharing=sharing)
    assert min(trained.success(Bells).values()) > 0.8


def test_a_seed_gives_one_policy():
    first, second = (learn_sketches(TUNES, Bells, episodes=200, seed=5).policy for _ in range(2))
    assert torch.equal(first.output, second.output)


def test_the_curriculum_goes_from_short_to_long_and_favours_what_fails():
    curriculum, chance = Curriculum({"short": "a", "other": "b", "long": "ab"}), random.Random(0)
    assert "long" not in curriculum.draw(200, 0, chance)
    curriculum.record(["short", "other"] * 200, [True] * 400)
    assert curriculum.draw(200, 0, chance).count("long") > 120


@pytest.mark.parametrize(("task", "sketch"), (SKETCHES | FURTHER_SKETCHES).items())
def test_each_crafting_sketch_makes_its_product_and_only_the_end_pays(task, sketch):
    places = list(dict.fromkeys(recipe.place for recipe in RECIPES))
    sources = {"wood": "tree", "grass": "meadow", "iron": "mine", "bridge": "river", "axe": "rock"}
    env, rewards = Crafting(), []
    seen, _ = env.reset(seed=0, options={"task": task})
    for word in (symbol.split()[1] for symbol in sketch):
        action = None
        while action != 4:
            action = int(seen[5 * places.index(sources.get(word, word)) :][:5].argmax())
            seen, reward, ended, _, _ = env.step(action)
            rewards.append(reward)
    assert ended and rewards[-1] == sum(rewards) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda skills: skills.perform(Bells, "ad", "a, d"), "'d' was never learned"),
        (lambda skills: skills.perform(Bells, "abc"), "needs a sketch"),
        (lambda skills: skills.perform("crafting", "ab"), "no recipe makes|another environment"),
        (lambda _: learn_sketches({"plnk": "get wood"}, "crafting"), "plank"),
        (lambda _: learn_sketches({"ab": []}, Bells), "ab: expected a list of 1 to 50 symbols"),
        (lambda _: learn_sketches({}, Bells), "a mapping"),
        (lambda _: learn_sketches(TUNES, Bells, episodes=0), "1 or more"),
        (lambda _: learn_sketches(TUNES, lambda one=Bells(): one), "a new environment each time"),  # noqa: B008
        (lambda _: Crafting([Recipe("cake", "oven", ("flour",))]), "needs 'flour'"),
    ],
)
def test_bad_input_is_refused(skills, call, message):
    with pytest.raises(InputError, match=message):
        call(skills)


def test_the_commands_teach_and_use_skills_in_a_world(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "home.yaml").write_text("rooms: [hall, study]\npassages: [[hall, study]]\nrobot: {in: hall}\n")
    (tmp_path / "bad.yaml").write_text("go to the study: [leave]\ngo to the hall: [leave, 3]\n")
    (tmp_path / "good.yaml").write_text("go to the study: [leave]\n")
    options = ["--world", "home.yaml", "--json"]
    assert run_command(["teach", "sketches", "bad.yaml", "--out", "skills", *options]) == 2
    assert "bad.yaml, line 2" in capsys.readouterr().err
    assert run_command(["teach", "sketches", "good.yaml", "--episodes", "300", "--out", "skills", *options]) == 0
    assert json.loads(capsys.readouterr().out)["success"]["go to the study"] > 0.9
    assert run_command(["use", "skills", "skills", "go to the study", *options]) == 0
    assert json.loads(capsys.readouterr().out)["parts"][0]["actions"][-1] == {"action": "go", "args": ["study"]}
