"""Making episodes to learn from: any policy's in any environment, or the planner's in a BabyAI level."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np

from wayword.agents.episodes import make_level
from wayword.agents.minigrid.grid import Motion
from wayword.agents.minigrid.situations import COLORS, TYPES
from wayword.logic.errors import InputError
from wayword.rewards.episode_files import Recording
from wayword.rewards.filming import filmed_level
from wayword.rewards.models.ella import Ella
from wayword.rewards.models.encoders import rendered
from wayword.rewards.models.methods import method_named
from wayword.rewards.potentials.in_babyai import LevelPotential, level_in
from wayword.rewards.sentences import Sentence, sentence_for

LONGEST_EPISODE = 10_000
_MOST_FAILURES = 200  # in a row
_USUAL_WANDER = 15
_WANDERING = [Motion.LEFT, Motion.RIGHT, Motion.FORWARD, Motion.FORWARD, Motion.PICK, Motion.DROP]


def record(env: Any, policy: Callable[[Any], Any], sentence: Sentence = None, *, seed: int | None = None) -> Recording:
    """One episode of `policy(observation)`. It has frames if the environment renders arrays."""
    observation, _ = env.reset(seed=seed)
    has_words = sentence is not None or (isinstance(observation, dict) and "mission" in observation)
    said = sentence_for(sentence, observation) if has_words else None
    actions: list[Any] = []
    frames = [rendered(env).copy()] if env.render_mode == "rgb_array" else []
    while len(actions) < LONGEST_EPISODE:
        actions.append(policy(observation))
        observation, _, terminated, truncated, _ = env.step(actions[-1])
        frames += [rendered(env).copy()] if frames else []
        if terminated or truncated:
            return Recording(said, np.array(actions), np.stack(frames) if frames else None)
    raise InputError(f"the episode did not end in {LONGEST_EPISODE:,} steps: wrap the environment in a TimeLimit")


def planner_episodes(
    level: Any, count: int, *, sentences: Sequence[str] = (), wander: int = 0, seed: int = 0
) -> list[Recording]:
    """The planner's way of doing the level's missions; or any of `sentences` that can be done there, in their place.

    Up to `wander` random motions come before each, unrecorded, so that episodes start where a learner may find itself.
    """
    level_in(level)
    return list(islice(_episodes(level, sentences, wander, random.Random(seed)), count))


def episodes_for(
    method: str, level: str, count: int, *, sentences: Sequence[str] = (), seed: int = 0
) -> list[Recording]:
    """The planner's episodes in a BabyAI level, made as suits the method."""
    kind = method_named(method)
    env = filmed_level(level, first_person=kind.first_person) if "frames" in kind.needs else make_level(level)
    if kind is Ella and not sentences:
        sentences = _low_level_instructions([env.reset(seed=draw)[0]["mission"] for draw in range(20)])
    wander = _USUAL_WANDER if kind.first_person and "frames" in kind.needs else 0
    return planner_episodes(env, count, sentences=sentences, wander=wander, seed=seed)


def _low_level_instructions(missions: Sequence[str]) -> list[str]:
    """They name colours only if the missions do: else no one of them would serve every success of a mission."""
    coloured = any(color in mission.split() for mission in missions for color in COLORS)
    things = [
        f"{which} {kind}"
        for which in ([f"the {color}" for color in COLORS] if coloured else ["a"])
        for kind in TYPES.values()
    ]
    return [f"go to {thing}" for thing in things] + [f"pick up {thing}" for thing in things if "door" not in thing]


def _episodes(level: Any, sentences: Sequence[str], wander: int, chance: random.Random) -> Iterator[Recording]:
    failures = 0
    while failures < _MOST_FAILURES:
        episode = _episode(level, sentences, wander, chance)
        failures = 0 if episode else failures + 1
        yield from [episode] if episode else []
    what = "any of the sentences" if sentences else "the mission"
    raise InputError(
        f"the planner could not do {what} in {_MOST_FAILURES} tries in a row: are its things in the level?"
    )


def _episode(level: Any, sentences: Sequence[str], wander: int, chance: random.Random) -> Recording | None:
    observation, _ = level.reset(seed=chance.getrandbits(62))
    for motion in chance.choices(_WANDERING, k=chance.randint(0, wander)):
        observation, _, terminated, truncated, _ = level.step(motion)
        if terminated or truncated:
            return None
    for sentence in chance.sample(sentences, len(sentences)) or [observation["mission"]]:
        planner = LevelPotential(level.unwrapped, sentence)
        planner.reset(observation)
        if planner.possible:
            return _followed(level, planner, sentence, own_mission=not sentences)
    return None


def _followed(level: Any, planner: LevelPotential, sentence: str, *, own_mission: bool) -> Recording | None:
    """None unless it gets done; and if it is the level's own mission, unless the level agrees."""
    filming = level.render_mode == "rgb_array"
    actions, frames, reward, over = [], [level.render()] if filming else [], 0, False
    while planner.possible and not (planner.done or over):
        actions.append(planner.best_action())
        observation, reward, terminated, truncated, _ = level.step(actions[-1])
        planner.step(actions[-1], observation)
        frames += [level.render()] if filming else []
        over = truncated or (terminated and own_mission)
    if not (reward > 0 if own_mission else planner.done) or actions == [Motion.DONE]:
        return None
    return Recording(sentence, np.array(actions), np.stack(frames) if filming else None)
