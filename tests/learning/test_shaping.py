import pytest

pytest.importorskip("gymnasium")

from wayword import InputError, arenas
from wayword.learning.shaping import Memoryless, Shaped

TASK = arenas.Task(arenas.Rearrangement(3, 1, 1), ("box",), arenas.State((1 + 0j,)), (2 + 0j,))
LEFT, RIGHT, GRASP, RELEASE = 0, 1, 4, 5


def height(observation):
    return float(3 + observation.sum())


def shaping_added(actions, discount):
    environment = Shaped(arenas.ArenaEnv(TASK), Memoryless(height), discount=discount)
    first, _ = environment.reset()
    steps = [environment.step(action) for action in actions]
    added = sum(discount**time * (reward - info["unshaped_reward"]) for time, (_, reward, *_, info) in enumerate(steps))
    return added, height(first), steps[-1]


@pytest.mark.parametrize("detour", [[], [LEFT, LEFT], [RIGHT, GRASP, LEFT, RIGHT, RELEASE, LEFT]])
def test_every_way_to_the_end_gains_the_same(detour):
    added, first, (_, _, terminated, _, _) = shaping_added([*detour, RIGHT, GRASP, RIGHT, RELEASE], 0.9)
    assert terminated
    assert added == pytest.approx(-first)


def test_an_episode_that_is_cut_off_keeps_its_potential():
    steps = TASK.arena.horizon
    added, first, (last, _, _, truncated, _) = shaping_added([RIGHT] * steps, 0.9)
    assert truncated
    assert added == pytest.approx(0.9**steps * height(last) - first)


def test_the_discount_is_checked():
    with pytest.raises(InputError, match="discount"):
        Shaped(arenas.ArenaEnv(TASK), Memoryless(height), discount=0)
