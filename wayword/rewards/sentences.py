"""Where an episode's sentence comes from, and its subgoals'."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

from wayword.describing import step_by_step
from wayword.logic.errors import InputError
from wayword.logic.formulas import Step
from wayword.routes.route_words import checked_length, words_of
from wayword.worlds.world import World

Sentence: TypeAlias = str | Callable[[Any], str] | None  # fixed; from the first observation; or its "mission"


def sentence_for(sentence: Sentence, observation: Any) -> str:
    if sentence is not None:
        return checked(sentence(observation) if callable(sentence) else sentence)
    if not (isinstance(observation, Mapping) and "mission" in observation):
        raise InputError("the observation has no 'mission': give a sentence, or shape before wrappers that drop it")
    return checked(observation["mission"])


def as_subgoals(steps: Sequence[Step], world: World) -> list[str]:
    """Each step is said alone, so that none has an "it", and is written as BabyAI writes its missions."""
    lines = (step_by_step([step], world)[0] for step in steps)
    return [line[0].lower() + line[1:].removesuffix(".") for line in lines]


def checked(text: object) -> str:
    if not (isinstance(text, str) and words_of(checked_length(text))):
        raise InputError(f"a sentence is text with at least one word, not {text!r}")
    return text
