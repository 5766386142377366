"""From a sentence to a shaped environment in one call, and a sentence as a Minigrid level's task."""

from __future__ import annotations

import string
from collections.abc import Callable
from typing import Any

import gymnasium
from gymnasium.utils import RecordConstructorArgs

from wayword.agents.missions import read_mission
from wayword.arenas.environment import ArenaEnv
from wayword.learning.shaping import DISCOUNT, Potential, Shaped
from wayword.logic.errors import InputError
from wayword.logic.formulas import Step
from wayword.rewards.models.ella import Ella
from wayword.rewards.models.reward_model import RewardModel
from wayword.rewards.potentials.in_arenas import ArenaPotential
from wayword.rewards.potentials.in_babyai import LevelPotential, level_in
from wayword.rewards.potentials.in_worlds import WorldPotential
from wayword.rewards.sentences import Sentence, checked
from wayword.routes.route_words import LONGEST_TEXT
from wayword.worlds.world import World

PLANNER_WEIGHT = 0.05
_MOST_DRAWS = 200


def planner_potential(
    env: Any,
    sentence: Sentence = None,
    *,
    world_of: Callable[[Any], World] | None = None,
    step_of: Callable[[Any], Step] | None = None,
) -> Potential:
    """Minus the planner's cost to go, in a Minigrid level or one of wayword's arenas; elsewhere, give `world_of`."""
    if world_of:
        return WorldPotential(world_of, sentence, step_of)
    if isinstance(env.unwrapped, ArenaEnv):
        return ArenaPotential(env.unwrapped, None if sentence is None else checked(sentence))
    return LevelPotential(level_in(env), sentence, warn=isinstance(sentence, str))


def shape(
    env: Any,
    sentence: Sentence = None,
    *,
    model: RewardModel | None = None,
    discount: float = DISCOUNT,
    weight: float | None = None,
    **options: Any,
) -> Shaped:
    """`Shaped` by the model's potential, or else the planner's, at its usual weight. `options` go to the potential."""
    return ShapedBySentence(env, sentence, model=model, discount=discount, weight=weight, **options)


class ShapedBySentence(Shaped, RecordConstructorArgs):
    """It makes its own potential, so that `gymnasium.make(env.spec)` gives one that watches the new environment."""

    def __init__(
        self,
        env: Any,
        sentence: Sentence,
        *,
        model: RewardModel | None,
        discount: float,
        weight: float | None,
        **options: Any,
    ) -> None:
        RecordConstructorArgs.__init__(
            self, _disable_deepcopy=True, sentence=sentence, model=model, discount=discount, weight=weight, **options
        )
        if model is None:
            potential, usual = planner_potential(env, sentence, **options), PLANNER_WEIGHT
        elif isinstance(model, RewardModel):
            options |= {"discount": discount} if isinstance(model, Ella) else {}
            potential, usual = model.potential(env, sentence, **options), model.weight
        else:
            raise InputError(f"the model is a {type(model).__name__}: pass what load_reward or train_reward gives")
        Shaped.__init__(self, env, potential, discount=discount, weight=usual if weight is None else weight)


class Instructed(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """The sentence takes the place of a Minigrid level's mission: doing it pays 1 and ends the episode.

    Layouts in which it cannot be done are drawn again. The level's own success neither pays nor ends anything.
    """

    def __init__(self, env: gymnasium.Env[Any, Any], sentence: str) -> None:
        RecordConstructorArgs.__init__(self, sentence=sentence)
        gymnasium.Wrapper.__init__(self, env)
        read_mission(checked(sentence))
        self._sentence, self._progress = sentence, LevelPotential(level_in(env), sentence)
        if isinstance(spaces := env.observation_space, gymnasium.spaces.Dict):
            mission = gymnasium.spaces.Text(LONGEST_TEXT, charset="".join(sorted({*string.printable, *sentence})))
            self.observation_space = gymnasium.spaces.Dict({**spaces.spaces, "mission": mission})

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        for draw in range(_MOST_DRAWS):
            observation, info = self.env.reset(seed=None if draw else seed, options=options)
            self._progress.reset(observation)
            if self._progress.possible:
                return self._told(observation), info
        raise InputError(f"{self._sentence!r} could not be done in any of {_MOST_DRAWS} layouts of this level")

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        observation, reward, terminated, truncated, info = self.env.step(action)
        self._progress.step(action, observation)
        done, failed = self._progress.done, terminated and not reward
        return self._told(observation), float(done), done or failed, truncated, {**info, "is_success": done}

    def _told(self, observation: Any) -> Any:
        return {**observation, "mission": self._sentence} if isinstance(observation, dict) else observation
