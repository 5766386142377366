import random
from collections import deque

import pytest

gymnasium = pytest.importorskip("gymnasium")

from gymnasium.utils.env_checker import check_env  # noqa: E402

from wayword import InputError, arenas  # noqa: E402
from wayword.arenas.observations import observe, state_of  # noqa: E402
from wayword.arenas.random_tasks import ARENAS  # noqa: E402

each_arena = pytest.mark.parametrize("arena", ARENAS.values(), ids=ARENAS)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("anywhere", [False, True])
@pytest.mark.parametrize("name", ["Organiser", "Rearrangement", "Navigation"])
def test_environments_pass_the_checker(name, anywhere):
    check_env(gymnasium.make(f"wayword/{name}-v0", anywhere=anywhere).unwrapped)


@each_arena
def test_a_demonstration_earns_the_reward_once_and_only_at_the_end(arena):
    for seed in range(20):
        task = arenas.random_task(arena, random.Random(seed))
        environment, rewards = arenas.ArenaEnv(task), []
        environment.reset()
        for action in arenas.demonstrate(task).actions:
            _, reward, terminated, truncated, _ = environment.step(arenas.to_gymnasium(arena, action))
            rewards.append(reward)
            if terminated or truncated:
                break
        assert terminated
        assert rewards == [0] * (len(rewards) - 1) + [1]


@each_arena
def test_an_episode_that_goes_nowhere_is_cut_off(arena):
    environment = arenas.ArenaEnv(arenas.random_task(arena, random.Random(0)))
    environment.reset()
    ends = [environment.step(arenas.to_gymnasium(arena, 0))[2:4] for _ in range(arena.horizon)]
    assert ends == [(False, False)] * (arena.horizon - 1) + [(False, True)]


@pytest.mark.parametrize("arena", [arenas.Organiser(2, 2, 3), arenas.Rearrangement(3, 2, 2)], ids=str)
def test_demonstrations_are_as_short_as_blind_search_finds(arena):
    chance = random.Random(1)
    for _ in range(30):
        goal = arena.random_points(chance, arena.movers)
        start = arena.random_state(chance, goal)
        steps, queue = {start: 0}, deque([start])
        while not arena.reached(state := queue.popleft(), goal):
            for after in {arena.step(state, action) for action in range(arena.actions)} - steps.keys():
                steps[after] = steps[state] + 1
                queue.append(after)
        shown = arenas.demonstrate(arenas.Task(arena, tuple("abc")[: arena.movers], start, goal))
        assert arena.steps_to_go(start, goal) <= len(shown.actions) == steps[state]


@each_arena
def test_an_observation_holds_the_whole_state(arena):
    for state in arenas.demonstrate(arenas.random_task(arena, random.Random(2))).states:
        back = state_of(arena, observe(arena, state))
        assert back.points == pytest.approx(state.points, abs=1e-5)
        assert back[1:] == state[1:]


@each_arena
def test_written_states_read_back(arena):
    shown = arenas.demonstrate(arenas.random_task(arena, random.Random(3)))
    read = arenas.read_demonstration(arenas.written_states(shown), arena)
    assert (read.names, read.order()) == (shown.names, shown.order())
    assert read.task.goal == pytest.approx(shown.task.goal, abs=1e-3)


def test_a_thing_is_not_set_down_on_another():
    table, carrying = arenas.Rearrangement(), arenas.State((1 + 0j, 1 + 0j), 1 + 0j, held=0)
    assert table.step(carrying, 5) == carrying
    assert table.step(table.step(carrying, 0), 5) == arenas.State((0j, 1 + 0j), 0j)


@pytest.mark.parametrize(("goal", "cause"), [((9j, 1), "outside"), ((1, 1), "share"), ((1,), "1 points for 2")])
def test_a_goal_that_cannot_be_is_refused(goal, cause):
    with pytest.raises(InputError, match=cause):
        arenas.demonstrate(arenas.Task(arenas.Rearrangement(), ("a", "b"), arenas.State((0j, 1j)), goal))


def test_an_action_outside_the_space_is_refused():
    with pytest.raises(InputError, match="not in Discrete"):
        arenas.ArenaEnv(world="rearrangement").step(-1)


def test_a_picture_shows_a_thing_solid_where_it_ends():
    task = arenas.Task(arenas.Organiser(movers=1), ("red box",), arenas.State((0j,)), (2 + 2j,))
    drawn = arenas.picture(arenas.demonstrate(task))
    assert drawn.getpixel((270, 90)) == (220, 20, 60)
    assert drawn.getpixel((50, 282)) == (255, 255, 255)


TABLE = arenas.Task(arenas.Rearrangement(), ("red box", "red ball"), arenas.State((0j, 1j)), (3 + 2j, 3 + 4j))
ROOM = arenas.Task(arenas.Navigation(), ("robot", "lamp"), arenas.State((0j, 5 + 5j)), (8.1 + 5j, 5 + 5j))
SHELVES = arenas.Task(arenas.Organiser(movers=2), ("mug", "jar"), arenas.State((0j, 1j)), (2 + 0j, 1j))


@pytest.mark.parametrize(
    ("task", "change", "goal"),
    [
        (TABLE, "put the box two units further left", (1 + 2j, 3 + 4j)),
        (TABLE, "move the red ball one unit closer to the red box", (3 + 2j, 3 + 3j)),
        (ROOM, "closer to the lamp", (6.55 + 5j, 5 + 5j)),
        (ROOM, "on the opposite side of the lamp", (1.9 + 5j, 5 + 5j)),
        (SHELVES, "put it on the top centre shelf instead", (1 + 2j, 1j)),
        (SHELVES, "the jar instead", (0j, 2 + 0j)),
    ],
)
def test_the_symbolic_route_reaches_the_changed_goal(task, change, goal):
    result, done = arenas.adapt_episode(change, arenas.demonstrate(task))
    assert result.status == "plan", result.message
    assert task.arena.reached(done.states[-1], goal)


def test_the_symbolic_route_does_not_fill_a_cell_twice():
    result, done = arenas.adapt_episode("put the box two units further up", arenas.demonstrate(TABLE))
    assert (result.status, result.steps, done) == ("impossible", (), None)
