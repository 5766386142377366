import json
from functools import cache

import pytest

pytest.importorskip("minigrid")
pytest.importorskip("torch")

import gymnasium
import numpy as np

from wayword import InputError, rewards
from wayword.cli import run_command
from wayword.learning import saving
from wayword.rewards.models.methods import METHODS
from wayword.rewards.models.reward_model import FORMAT

LEVEL, SIDE = "BabyAI-GoToObjS4-v0", 5
SENTENCES = "go left", "go right"


class Corridor(gymnasium.Env):
    """A dot starts in the middle of the top row, and the mission says at which end it should stop."""

    render_mode, action_space = "rgb_array", gymnasium.spaces.Discrete(2)

    def reset(self, *, seed=None, options=None):
        self.way, self.at, self.time = seed % 2, SIDE // 2, 0
        return {"mission": SENTENCES[self.way]}, {}

    def step(self, action):
        self.at, self.time = min(max(self.at + 2 * int(action) - 1, 0), SIDE - 1), self.time + 1
        done = self.at == self.way * (SIDE - 1)
        return {"mission": SENTENCES[self.way]}, float(done), done, self.time == 8, {}

    def render(self):
        frame = np.zeros((4 * SIDE, 4 * SIDE, 3), np.uint8)
        frame[:4, 4 * self.at : 4 * self.at + 4] = 255
        return frame


def shown(seed):
    return rewards.record(Corridor(), lambda seen: SENTENCES.index(seen["mission"]), seed=seed)


EPISODES = [shown(seed) for seed in range(8)]


@cache
def trained(method):
    return rewards.train_reward(method, EPISODES, epochs=3)[0]


def goal_for(method, way):
    return EPISODES[way].frames[-1] if method == "vip" else SENTENCES[way]


@pytest.mark.parametrize("method", METHODS)
def test_the_right_way_has_the_higher_potential_after_loading(method, tmp_path):
    trained(method).save(tmp_path / "model")
    model, env = rewards.load_reward(tmp_path / "model"), Corridor()
    if method == "ella":
        for _ in range(3):
            shaped = rewards.shape(env, model=model)
            shaped.reset(seed=1)
            assert [shaped.step(1)[2] for _ in range(2)] == [False, True]
        assert model.relevant("go right") == ["go right"]
    potential = model.potential(env, **({"goal": goal_for(method, 1)} if method == "vip" else {}))
    wrong, right = (rewards.potential_along(env, potential, [way, way], seed=1) for way in (0, 1))
    assert right[-1] > max(right[0], wrong[-1])
    assert right == pytest.approx(model.along(EPISODES[1]), abs=1e-3)


@pytest.mark.parametrize("method", ["vip", "liv", "pixl2r"])
def test_a_reward_on_pretrained_encoders_prefers_the_right_way_after_loading(method, tmp_path):
    rewards.train_reward(method, EPISODES, out=tmp_path / "model", pretrained=True, epochs=2)
    model, env = rewards.load_reward(tmp_path / "model"), Corridor()
    assert model.layout.pretrained
    for way in 0, 1:
        potential = model.potential(env, **({"goal": goal_for(method, way)} if method == "vip" else {}))
        right, wrong = (rewards.potential_along(env, potential, [each] * 2, seed=way) for each in (way, 1 - way))
        assert right[-1] > max(right[0], wrong[-1])


def test_a_file_whose_layout_does_not_say_pretrained_opens(tmp_path):
    trained("liv").save(tmp_path / "model")
    tensors, details = saving.load(tmp_path / "model", FORMAT)
    del details["layout"]["pretrained"]
    saving.save(tmp_path / "model", FORMAT, tensors, details)
    assert rewards.load_reward(tmp_path / "model").along(EPISODES[0]) == trained("liv").along(EPISODES[0])


def test_learn_prefers_the_mix_shown_to_one_of_its_actions_repeated():
    mixes = {"go left": [0, 0, 0, 1], "go right": [2, 2, 2, 3]}
    model = rewards.train_reward("learn", [rewards.Recording(*each) for each in mixes.items()] * 16)[0]
    shown, repeated, other = (
        model.along(rewards.Recording("go left", actions * 20))[-1]
        for actions in (mixes["go left"], [0] * 4, mixes["go right"])
    )
    assert shown > max(repeated, other) + 0.2


@pytest.mark.parametrize("method", ["vip", "liv"])
def test_trajectory_optimisation_finds_the_goal_and_leaves_the_environment_alone(method):
    env = Corridor()
    for way in 0, 1:
        env.reset(seed=way)
        assert rewards.optimise_actions(trained(method), env, goal_for(method, way), horizon=3, samples=16) == [way] * 2
        assert env.time == 0


def test_trajectory_optimisation_takes_continuous_actions():
    class Steered(Corridor):
        action_space = gymnasium.spaces.Box(-1, 1, (1,))

        def step(self, action):
            return super().step(action[0] > 0)

    (env := Steered()).reset(seed=0)
    actions = rewards.optimise_actions(trained("liv"), env, "go left", horizon=3, samples=16)
    assert [action[0] <= 0 for action in actions] == [True, True]


def test_a_cloned_policy_follows_the_sentence_after_loading(tmp_path):
    rewards.clone(trained("liv"), EPISODES, epochs=40).save(tmp_path / "policy")
    policy = rewards.load_policy(tmp_path / "policy")
    assert [policy.act(EPISODES[0].frames[0], sentence) for sentence in SENTENCES] == [0, 1]


def test_weighting_by_reward_outvotes_a_bad_teacher():
    start, *rest = EPISODES[1].frames
    episodes = [rewards.Recording("go right", [0, 0, 0, 1, 1], [start] * 4 + rest)]  # action 0 gets nowhere
    plain, weighted = (rewards.clone(trained("liv"), episodes, sharpness=each, epochs=60) for each in (0, 3))
    assert [policy.act(EPISODES[0].frames[0], "go right") for policy in (plain, weighted)] == [0, 1]


def test_the_command_trains_on_recorded_episodes_and_plots(tmp_path, capsys):
    rewards.write_episodes(tmp_path / "mine", EPISODES)
    rewards.write_episodes(tmp_path / "mine", EPISODES * 2)
    files = ["--episodes", tmp_path / "mine", "--out", tmp_path / "model", "--plot", tmp_path / "plot.svg"]
    assert run_command(["train", "reward", "learn", *map(str, files), "--epochs", "1", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["episodes"], report["held_out"]) == (22, 2)
    assert "go left" in (tmp_path / "plot.svg").read_text()
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine", "model", "plot.svg"]


def test_the_planner_makes_low_level_episodes():
    episodes = rewards.episodes_for("ella", LEVEL, 12)
    assert {episode.sentence.split()[0] for episode in episodes} == {"go", "pick"}
    assert all((episode.actions[-1] == 3) == episode.sentence.startswith("pick") for episode in episodes)


@pytest.mark.parametrize(
    ("arrays", "cause"),
    [
        ({"sentence": "go", "frames": np.zeros((3, 8, 8, 3))}, "uint8"),
        ({"sentence": "go", "frames": EPISODES[0].frames, "actions": [1]}, "need 2 frames"),
        ({"sentence": "go", "actions": [1]}, "no 'frames'"),
        ({"sentence": " ", "frames": EPISODES[0].frames}, "at least one word"),
        ({"sentence": np.array({"go": 1}), "frames": EPISODES[0].frames}, "plain arrays"),
    ],
)
def test_a_bad_episode_is_named(arrays, cause, tmp_path):
    np.savez(tmp_path / "one.npz", **arrays)
    with pytest.raises(InputError, match=f"one.npz: .*{cause}"):
        rewards.train_reward("liv", tmp_path)


def test_misuse_is_named(tmp_path):
    (tmp_path / "text").write_text("hello")
    for cause, misuse in {
        "no episodes": lambda: rewards.train_reward("vip", tmp_path),
        "not a .npz": lambda: rewards.train_reward("vip", tmp_path / "text"),
        "not a reward model": lambda: rewards.load_reward(tmp_path / "text"),
        "telling sentences apart": lambda: rewards.train_reward("learn", EPISODES[:1]),
        "picture": lambda: rewards.shape(Corridor(), model=trained("vip")),
        "never trained on the word 'never'": lambda: rewards.shape(
            Corridor(), "never go left", model=trained("liv")
        ).reset(seed=0),
        "rgb_array": lambda: rewards.shape(gymnasium.make(LEVEL), "go left", model=trained("liv")).reset(),
        "these can: pixl2r": lambda: rewards.train_reward("learn", EPISODES, pretrained=True),
        "VIP or LIV": lambda: rewards.clone(trained("learn"), EPISODES),
    }.items():
        with pytest.raises(InputError, match=cause):
            misuse()


def test_the_quick_view_is_minigrids_own_picture():
    level = rewards.filmed_level("BabyAI-ActionObjDoor-v0")
    level.reset(seed=0)
    for action in np.random.default_rng(0).integers(6, size=150):
        level.step(action)
        assert (level.render() == level.unwrapped.render()).all()
