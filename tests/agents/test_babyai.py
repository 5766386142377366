import json
from collections import Counter

import pytest

from wayword import InputError
from wayword.agents import BabyAIAgent
from wayword.agents.episodes import level_names, make_level
from wayword.agents.minigrid.grid import Motion
from wayword.agents.minigrid.situations import kinds
from wayword.agents.missions import next_jobs, read_mission
from wayword.cli import run_command
from wayword.logic.formulas import TRUE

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


def stages(instruction):
    """The verifier's own tree: its jobs in groups, earliest first."""
    kind = type(instruction).__name__
    if kind in ("BeforeInstr", "AfterInstr"):
        return (stages(instruction.instr_a) + stages(instruction.instr_b))[:: 1 if kind == "BeforeInstr" else -1]
    return [[instruction.instr_a, instruction.instr_b] if kind == "AndInstr" else [instruction]]


def matches(description):
    bearing = {"left": "on_left", "right": "on_right", "front": "in_front"}.get(description.loc, description.loc)
    return frozenset(
        kind
        for kind in kinds().values()
        if kind.type == description.type
        and description.color in (None, kind.color)
        and bearing in (None, *kind.bearings)
    )


def test_missions_mean_what_the_verifier_means():
    level = make_level("BabyAI-MiniBossLevel-v0")
    actions = {"GoToInstr": "go_to", "PickupInstr": "pick", "OpenInstr": "open", "PutNextInstr": "put_next_to"}
    for seed in range(300):
        text = level.reset(seed=seed)[0]["mission"]
        mission = read_mission(text)
        left = mission.goal
        for stage in stages(level.unwrapped.instrs):
            expected = [
                (actions[type(job).__name__], *(matches(v) for name, v in vars(job).items() if name.startswith("desc")))
                for job in stage
            ]
            jobs = next_jobs(left)
            assert Counter((job.action, *map(mission.roles.get, job.args)) for job in jobs) == Counter(expected), text
            for job in jobs:
                left = next_jobs(left)[job]
        assert left == TRUE, text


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
