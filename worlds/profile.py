"""What a world's predicates mean to language: position, holding, containment, people and tidiness."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from wayword.logic.formulas import Formula
    from wayword.worlds.world import World


@dataclass(frozen=True, slots=True)
class Profile:
    """The default promises nothing: a predicate means what is said here only if the domain has one of that name."""

    robot_in: str = "robot_in"  # (place)
    robot_at: str = "robot_at"  # (thing), which the robot stands at
    near: str = "near"  # (thing), which it stands at or carries
    holding: str = "holding"  # (thing)
    carried: str = "carried"  # (thing), held or inside what is held
    placed: str = "placed"  # (thing, holder), directly
    inside: str = "in"  # (thing, holder), at any depth
    next_to: str = "next_to"  # (thing, thing)
    portable: str = "portable"  # (thing)
    person: str = "person"  # (thing)
    speaker: str = "me"  # the object that stands for whoever gives the instruction

    has_rooms: bool = False  # the robot is in a room, and rooms are joined by passages and doors
    has_holders: bool = False  # a thing is `placed` in one holder at most, and `inside` follows from that
    has_hands: bool = False  # a thing is handled only while it is held, and only so many can be held
    has_house_words: bool = False  # otherwise its words are derived from the names in its domain
    tidiness: Callable[[World, Formula, Collection[str]], list[Formula]] | None = None

    @property
    def containment(self) -> tuple[str, str]:
        return self.inside, self.placed
