import json

import pytest

from wayword import InputError
from wayword.agents import BabyAIAgent
from wayword.agents.episodes import level_names, make_level
from wayword.agents.missions import next_jobs, read_mission
from wayword.cli import run_command
from wayword.worlds.live.babyai.boards import ORIGIN, WIDTH
from wayword.worlds.live.babyai.grid import Grid, Motion

pytest.importorskip("minigrid")


def won(level, seed):
    agent, (seen, _) = BabyAIAgent(), level.reset(seed=seed)
    while True:
        seen, reward, ended, cut_short, _ = level.step(agent.act(seen))
        if ended or cut_short:
            return reward > 0


def test_every_level_is_won():
    assert [name for name in level_names() if not won(make_level(name), 0)] == []


@pytest.mark.parametrize("name", ["SynthS5R2-v0", "MiniBossLevel-v0", "KeyInBox-v0", "OpenDoorsOrderN4Debug-v1"])
def test_crowded_and_strict_levels_are_won(name):
    level = make_level(f"BabyAI-{name}")
    assert [seed for seed in range(170, 190) if not won(level, seed)] == []


def test_layouts_that_break_the_guesses_about_rooms_are_still_searched():
    level = make_level("BabyAI-GoToObjMazeS4-v0", num_rows=5, num_cols=5, max_steps=2000)
    assert [seed for seed in range(10) if not won(level, seed)] == []


def test_missions_mean_what_the_verifier_means():
    level = make_level("BabyAI-BossLevel-v0")
    for seed in range(40):
        seen, _ = level.reset(seed=seed)
        world, mission = level.unwrapped, read_mission(seen["mission"])
        grid, (column, row) = Grid(), world.agent_pos
        grid.see(seen["image"], seen["direction"], None)
        instruction = world.instrs
        first = getattr(
            instruction,
            {"BeforeInstr": "instr_a", "AfterInstr": "instr_b"}.get(type(instruction).__name__, ""),
            instruction,
        )
        parts = [first.instr_a, first.instr_b] if type(first).__name__ == "AndInstr" else [first]
        descriptions = [
            getattr(part, name) for part in parts for name in ("desc", "desc_move", "desc_fixed") if hasattr(part, name)
        ]
        roles = [role for job in next_jobs(mission.goal) for role in job.args]
        assert len(roles) == len(descriptions)
        expected = [
            {ORIGIN + int(x - column + (y - row) * WIDTH) for x, y in each.obj_poss} & grid.things.keys()
            for each in descriptions
        ]
        found = [{cell for cell, thing in grid.things.items() if thing.kind in mission.roles[role]} for role in roles]
        assert sorted(map(sorted, found)) == sorted(map(sorted, expected)), seen["mission"]


def test_what_is_behind_is_not_dropped():
    (kinds,) = read_mission("go to the red key behind you").roles.values()
    assert {(kind.type, kind.color, "behind" in kind.bearings) for kind in kinds} == {("key", "red", True)}


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"mission": "get to the green goal square"}, "not one of BabyAI's"),
        ({"mission": "pick up all the keys"}, "not one of BabyAI's"),
        ({"mission": "go to a key but never open a door"}, "not one of BabyAI's"),
        ({"image": [[0]]}, "must be Minigrid's own"),
        ({"direction": None}, "'direction'"),
        ({"direction": 7}, "'direction'"),
    ],
)
def test_bad_observations_are_refused(change, cause):
    seen, _ = make_level("BabyAI-GoToObj-v0").reset(seed=0)
    with pytest.raises(InputError, match=cause):
        BabyAIAgent().act(seen | change)


def test_an_agent_serves_one_episode():
    agent, (seen, _) = BabyAIAgent(), make_level("BabyAI-GoToObj-v0").reset(seed=0)
    assert agent.act(seen) in list(Motion)
    with pytest.raises(InputError, match="new BabyAIAgent"):
        agent.act(seen | {"mission": "open a door"})


def test_the_command_saves_a_gif(tmp_path, capsys):
    from PIL import Image

    assert run_command(["run", "--env", "BabyAI-UnlockPickup-v1", "--gif", str(tmp_path / "a.gif"), "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert answer["success"]
    assert Image.open(tmp_path / "a.gif").n_frames == len(answer["actions"]) + 1


def test_a_mistyped_level_gets_a_suggestion(capsys):
    assert run_command(["run", "--env", "BabyAI-BosLevel-v0"]) == 2
    assert "did you mean" in capsys.readouterr().err.lower()
