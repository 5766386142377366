"""The ways to name an environment to learn in: a world, a Gymnasium id, or a function that makes one."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import TypeAlias

import gymnasium

from wayword.grounding.goals.limits.standing_rules import standing_rules
from wayword.logic.errors import InputError
from wayword.logic.formulas import all_of
from wayword.planning import understand
from wayword.teaching.functions import named_function
from wayword.teaching.spaces import Environment
from wayword.teaching.world_environment import WorldTasks
from wayword.worlds.crafting import Crafting
from wayword.worlds.world import World

Source: TypeAlias = World | str | Callable[[], Environment]


def world_tasks(world: World, instructions: Iterable[str] = ()) -> WorldTasks:
    goals = {text: understand(text, world) for text in instructions}
    return WorldTasks(world, goals, all_of(standing_rules(world).values()))


def maker(source: Source, tasks: Iterable[str] = ()) -> Callable[[], Environment]:
    """Text is `crafting`, a Gymnasium id or `module:function`. In a world, each task is an instruction."""
    if isinstance(source, World):
        return world_tasks(source, tasks)
    if source == "crafting":
        return Crafting
    if isinstance(source, str):
        # Gymnasium's ids may name a module too, and then end in a version: "minigrid:BabyAI-GoTo-v0".
        is_function = ":" in source and all(map(str.isidentifier, source.rpartition(":")[2].split(".")))
        return partial(_made, named_function(source)) if is_function else partial(_registered, source)
    if not callable(source):
        raise InputError(f"give a world, a Gymnasium id or a function that makes an environment, not {source!r}")
    return partial(_made, source)


def _made(make: Callable[[], object]) -> Environment:
    if not isinstance(env := make(), gymnasium.Env):
        raise InputError(f"the function must make a Gymnasium environment, but it gave a {type(env).__name__}")
    return env


def _registered(name: str) -> Environment:
    try:
        return gymnasium.make(name, disable_env_checker=True)
    except (gymnasium.error.Error, ImportError) as error:
        raise InputError(f"the environment {name!r} cannot be made: {error}") from None
