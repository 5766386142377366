"""From a sentence to a shaped environment in one call."""

from __future__ import annotations

import copy
from dataclasses import dataclass
from typing import Any

import gymnasium
from gymnasium.utils import RecordConstructorArgs

from wayword.learning import shaping
from wayword.learning.shaping import DISCOUNT, Potential
from wayword.logic.errors import InputError
from wayword.rewards.models.ella import Ella
from wayword.rewards.models.reward_model import RewardModel
from wayword.rewards.potentials.choosing import planner_potential
from wayword.rewards.sentences import Sentence

PLANNER_WEIGHT = 0.05


class Shaped(shaping.Shaped, RecordConstructorArgs):
    """Adds `weight * (discount * potential after - potential before)` to each reward.

    `gymnasium.make(env.spec)` copies the potential, and turns its references to this environment to the new one.
    A function is never copied, so one that closes over the environment goes on watching the old one.
    """

    def __init__(self, env: Any, potential: Potential, *, discount: float, weight: float = 1.0) -> None:
        if isinstance(potential, _Original):
            potential = potential.copied_to(env)
        original = _Original(potential, env)
        RecordConstructorArgs.__init__(
            self, _disable_deepcopy=True, potential=original, discount=discount, weight=weight
        )
        shaping.Shaped.__init__(self, env, potential, discount=discount, weight=weight)


@dataclass(frozen=True, slots=True, eq=False)
class _Original:
    """A potential, with the environment that it was made for."""

    potential: Potential
    env: Any

    def __deepcopy__(self, memo: Any) -> _Original:
        return self  # Gymnasium copies a spec whenever it reads one.

    def copied_to(self, env: Any) -> Potential:
        pairs = zip(_layers(self.env), _layers(env), strict=False)
        return copy.deepcopy(
            self.potential, {id(old): new for old, new in pairs} | {id(self.env.unwrapped): env.unwrapped}
        )


def _layers(env: Any) -> list[Any]:
    return [env, *_layers(env.env)] if isinstance(env, gymnasium.Wrapper) else []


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


class ShapedBySentence(Shaped):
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
        potential: Potential
        if model is None:
            potential, usual = planner_potential(env, sentence, **options), PLANNER_WEIGHT
        elif isinstance(model, RewardModel):
            options |= {"discount": discount} if isinstance(model, Ella) else {}
            potential, usual = model.potential(env, sentence, **options), model.weight
        else:
            raise InputError(f"the model is a {type(model).__name__}: pass what load_reward or train_reward gives")
        Shaped.__init__(self, env, potential, discount=discount, weight=usual if weight is None else weight)
