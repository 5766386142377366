"""Where an episode's sentence comes from."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from wayword.logic.errors import InputError
from wayword.routes.route_words import checked_length, words_of

Sentence: TypeAlias = str | Callable[[Any], str] | None  # fixed; from the first observation; or its "mission"


def sentence_for(sentence: Sentence, observation: Any) -> str:
    if sentence is not None:
        return checked(sentence(observation) if callable(sentence) else sentence)
    if not (isinstance(observation, Mapping) and "mission" in observation):
        raise InputError("the observation has no 'mission': give a sentence, or shape before wrappers that drop it")
    return checked(observation["mission"])


def checked(text: object) -> str:
    if not (isinstance(text, str) and words_of(checked_length(text))):
        raise InputError(f"a sentence is text with at least one word, not {text!r}")
    return text
