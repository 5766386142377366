"""Shaping changes how fast a task is learned, and not what is best."""

import pytest

pytest.importorskip("torch")
pytest.importorskip("gymnasium")

import gymnasium
import numpy as np
import torch
from hypothesis import given, settings
from hypothesis import strategies as st

from wayword import InputError
from wayword.rewards import Memoryless, Shaped
from wayword.rewards.models.ella import MOST_INTEREST, Ledger
from wayword.rewards.models.ella_relevance import Relevance
from wayword.rewards.models.reward_model import rank_correlation
from wayword.rewards.models.vip_liv import value_loss

STATES, ACTIONS = 6, 3
SEEDED = settings(max_examples=30, deadline=None, derandomize=True, database=None)


class Tabular(gymnasium.Env):
    """A random small world. Some steps terminate, and some are cut off."""

    def __init__(self, seed):
        chance = np.random.default_rng(seed)
        self.to, self.pays = chance.integers(STATES, size=(STATES, ACTIONS)), chance.normal(size=(STATES, ACTIONS))
        self.ends, self.cuts = chance.random((2, STATES, ACTIONS)) < 0.25

    def reset(self, *, seed=None, options=None):
        self.state = options["state"]
        return self.state, {}

    def step(self, action):
        at = self.state, action
        self.state = self.to[at]
        return self.state, self.pays[at], self.ends[at], self.cuts[at], {}


def action_values(env, discount):
    """Value iteration on what the environment itself returns. As in PPO, a step that is cut off is bootstrapped."""

    def tried(state, action):
        env.reset(options={"state": state})
        return env.step(action)[:3]

    table = np.array([[tried(state, action) for action in range(ACTIONS)] for state in range(STATES)])
    to, pays, ends, values = table[..., 0].astype(int), table[..., 1], table[..., 2], np.zeros((STATES, ACTIONS))
    for _ in range(400):
        values = pays + discount * (1 - ends) * values.max(1)[to]
    return values


@SEEDED
@given(st.integers(0, 10**6), st.floats(0.3, 0.9), st.floats(0, 5))
def test_shaping_leaves_the_optimal_policy_unchanged(seed, discount, weight):
    potential = np.random.default_rng(seed + 1).normal(size=STATES) * 10
    shaped = Shaped(Tabular(seed), Memoryless(potential.__getitem__), discount=discount, weight=weight)
    before, after = action_values(Tabular(seed), discount), action_values(shaped, discount)
    assert (before.argmax(1) == after.argmax(1)).all()
    assert after == pytest.approx(before - weight * potential[:, None], abs=1e-6)


class Scripted(gymnasium.Env):
    """Each observation says which low-level instructions are done. The last step succeeds."""

    def __init__(self, script):
        self.script = script

    def reset(self, *, seed=None, options=None):
        self.left = list(self.script)
        return None, {}

    def step(self, action):
        return torch.tensor(self.left.pop(0)), float(not self.left), not self.left, False, {}


def ella_rewards(script, relevant, discount):
    ledger = Ledger(torch.tensor(relevant), discount)
    potential = Memoryless(lambda done: 0.0 if done is None else ledger.owed_after(done))
    env = Shaped(Scripted(script), potential, discount=discount, weight=0.1)
    env.reset()
    return [env.step(0)[1] for _ in script]


FLAGS = st.lists(st.booleans(), min_size=3, max_size=3)


@SEEDED
@given(st.lists(FLAGS, min_size=1, max_size=40), FLAGS, st.floats(0.5, 1))
def test_ella_leaves_the_discounted_return_of_a_success_unchanged(script, relevant, discount):
    paid = ella_rewards(script, relevant, discount)
    returned = sum(discount**time * reward for time, reward in enumerate(paid))
    assert returned == pytest.approx(discount ** (len(script) - 1))


def test_ella_pays_once_for_each_relevant_instruction_and_takes_it_back():
    script = [[False, False], [True, False], [False, True], [True, False], [False, False]]
    assert ella_rewards(script, [True, False], 0.9) == pytest.approx([0, 0.1, 0, 0, 1 - 0.1 / 0.9**3])


def test_a_late_success_is_still_worth_having():
    assert ella_rewards([[True]] * 500, [True], 0.99)[-1] == pytest.approx(1 - 0.1 * MOST_INTEREST / 0.99)


def test_relevance_accepts_all_at_first_and_carries_over_to_new_tasks():
    things = [f"{colour} {kind}" for colour in ("red", "blue", "grey") for kind in ("key", "ball", "box")]
    relevance = Relevance([f"pick up the {thing}" for thing in things])
    assert relevance.relevant("fetch the red key").all()
    for time in range(24):
        wanted, stray = time % 8, time * 5 % 9
        relevance.note_success(
            f"fetch the {things[wanted]}", torch.isin(torch.arange(9), torch.tensor([wanted, stray]))
        )
    assert relevance.relevant("fetch the red key").tolist() == [True] + [False] * 8
    assert relevance(["fetch the grey box"]).argmax() == 8


def test_vips_loss_orders_a_chain():
    distances = torch.zeros(5, requires_grad=True)
    optimiser = torch.optim.SGD([distances], lr=2)
    for _ in range(200):
        chain = torch.cat([distances, torch.zeros(1)])
        optimiser.zero_grad()
        value_loss(chain[:1], chain[:-1], chain[1:]).backward()
        optimiser.step()
    assert (chain.diff() < -1).all()


def test_tied_values_share_a_rank():
    assert rank_correlation(torch.tensor([1.0, 5, 5, 90]), torch.arange(4)) == pytest.approx(0.9**0.5)
    assert rank_correlation(torch.ones(3), torch.arange(3)) == 0


def test_the_reward_before_all_shaping_is_kept():
    env = Scripted([[True]])
    for _ in range(2):
        env = Shaped(env, Memoryless(lambda _: -3.0), discount=0.9)
    env.reset()
    _, reward, *_, info = env.step(0)
    assert (reward, info["unshaped_reward"]) == (7, 1)


def test_a_potential_must_be_finite():
    env = Shaped(Scripted([[True]] * 2), Memoryless(lambda _: float("nan")), discount=0.9)
    env.reset()
    with pytest.raises(InputError, match="finite"):
        env.step(0)
