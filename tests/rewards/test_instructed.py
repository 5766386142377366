"""A sentence as the task."""

import pytest

from tests.rewards.test_wrappers import BAN, hops, world_of
from wayword import InputError, arenas, rewards
from wayword.agents.episodes import make_level
from wayword.teaching import learn_sketches

LAB, AISLE, YARD, STORE = 1, 2, 3, 4
WAIT = 6


def played(env, actions, **options):
    env.reset(seed=0, options=options)
    return [env.step(action)[1:3] for action in actions]


def test_it_pays_for_the_sentence_and_not_for_the_environments_own_task():
    env = rewards.Instructed(hops(), "go to the yard, then go to the aisle", world_of=world_of)
    assert played(env, [AISLE, YARD, AISLE]) == [(0, False), (0, False), (1, True)]
    assert played(env, [LAB, STORE]) == [(0, False), (0, True)]
    assert played(env, [LAB], task="go to the lab") == [(1, True)]
    assert played(env, [LAB]) == [(0, False)]


def test_a_violation_ends_the_episode_and_shaping_favours_the_planners_way():
    plain, shaped = (rewards.Instructed(hops(), BAN, world_of=world_of, weight=each, discount=1) for each in (0, 0.1))
    assert played(plain, [LAB]) == [(-1, True)]
    assert [paid for paid, _ in played(shaped, [AISLE, 0, AISLE, YARD, STORE])] == pytest.approx(
        [0.1, -0.1, 0.1, 0.1, 1.1]
    )


@pytest.mark.parametrize(
    ("sentence", "cause"),
    [("never enter the lab", "nothing to do"), (f"{BAN}, and never enter the yard", "could not be done")],
)
def test_a_sentence_that_is_no_task_is_refused(sentence, cause):
    with pytest.raises(InputError, match=cause):
        rewards.Instructed(hops(), sentence, world_of=world_of).reset()


def test_subgoals_are_what_is_left_and_serve_as_a_sketch():
    def make():
        return rewards.Instructed(hops(), BAN, world_of=world_of)

    (env := make()).reset()
    sketch = env.subgoals()
    assert sketch == ["go to the aisle", "go to the yard", "go to the store"]
    env.step(AISLE)
    assert env.subgoals() == sketch[1:]
    skills = learn_sketches({sketch[1]: sketch[:2]}, make, episodes=100, symbol_steps=4)
    tries = [skills.perform(make, sketch[1], seed=seed) for seed in range(30)]
    assert {one.parts[-1][1][-1] for one in tries if one.won} == {YARD}


def test_in_a_level_subgoals_name_the_things_and_what_the_sentence_left_out():
    env = rewards.Instructed(make_level("BabyAI-UnlockLocal-v0"), "open the door, then go to the door")
    env.reset(seed=0)
    before = str(env.unwrapped)
    colour = next(thing.color for thing in env.unwrapped.grid.grid if thing and thing.type == "key")
    assert env.subgoals() == [f"pick up the {colour} key", f"open the {colour} door"]
    assert str(env.unwrapped) == before
    level = make_level("BabyAI-PutNextLocalS6N4-v0")
    mission = level.reset(seed=1)[0]["mission"]
    (env := rewards.Instructed(level, mission)).reset(seed=1)
    assert env.subgoals() == [mission.replace("put", "pick up").partition(" next")[0], mission]


def test_ella_pays_for_planned_subgoals_only():
    level = rewards.filmed_level("BabyAI-GoToObjS4-v0")
    colour, kind = level.reset(seed=0)[0]["mission"].split()[-2:]
    picking, going = f"pick up the {colour} {kind}", f"go to the {colour} {kind}"
    episodes = rewards.planner_episodes(level, 30, sentences=[picking, going])
    ella = rewards.train_reward("ella", episodes, epochs=4)[0]
    task, actions = rewards.Instructed(level, picking), []
    planner = rewards.planner_potential(task, picking)
    planner.reset(task.reset(seed=0)[0])
    while not planner.done:
        actions.append(planner.best_action())
        planner.step(actions[-1], task.step(actions[-1])[0])
    actions.insert(-1, WAIT)
    planned, learned = (
        rewards.potential_along(task, ella.potential(task, planned=each), actions, seed=0) for each in (True, False)
    )
    assert planned[-2] == 0 < planned[-1] and learned[-2] > 0
    with pytest.raises(InputError, match="Instructed"):
        rewards.shape(level, model=ella, planned=True)


def test_in_an_arena_the_sentence_is_the_goal_and_a_ban_is_refused():
    table = arenas.Task(arenas.Rearrangement(4, 2, 2), ("box", "ball"), arenas.State((0j, 3 + 0j)), (1 + 0j, 3 + 0j))
    jobs = ["put the box on cell 1 0", "put the ball on cell 3 1"]
    env = rewards.Instructed(arenas.ArenaEnv(table), ", then ".join(jobs))
    _, right, up, _, grasp, release = range(6)
    paid = played(env, [grasp, right, release])
    assert paid == [(0, False)] * 3  # though that was the arena's own goal
    assert env.subgoals() == jobs[1:]
    assert [env.step(action)[1:3] for action in (right, right, grasp, up, release)][-2:] == [(0, False), (1, True)]
    with pytest.raises(InputError, match="prohibition"):
        rewards.shape(arenas.ArenaEnv(table), f"{jobs[0]}, but never pick up the ball")
