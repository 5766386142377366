"""What a learned adapter makes of a change to a demonstration."""

from __future__ import annotations

from typing import NamedTuple, Protocol

from wayword.arenas.arena import Episode, Goal


class Guess(NamedTuple):
    goal: Goal
    chance: float


class Guesses(NamedTuple):
    listed: list[Guess]  # likeliest first; some may be goals that the arena does not allow
    doubts: list[str]
    is_sure: bool
    words: list[str]  # of the change, less its mentions of things

    def possible(self, shown: Episode) -> list[Guess]:
        """A change changes something, and asks for what can be."""
        new = (guess for guess in self.listed if guess.goal != shown.task.goal)
        return [guess for guess in new if not shown.arena.fault(guess.goal, shown.names)]


class Guesser(Protocol):
    def guesses(self, shown: Episode, change: str) -> Guesses: ...
