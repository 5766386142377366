"""A demonstration and a change in, a replayed plan out: or a question, when the adapter is not sure."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from time import perf_counter
from typing import Any, Literal

from wayword.adapter.trained import Adapter
from wayword.arenas.arena import Episode, Goal, pair, show
from wayword.arenas.demonstrating import plan_task
from wayword.arenas.guesses import Guess
from wayword.arenas.triples import read_demonstration
from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.errors import InputError
from wayword.logic.formulas import Step
from wayword.planning import DEFAULT_TIMEOUT
from wayword.results import Option
from wayword.routes.route_words import checked_length

MOST_OPTIONS, _SLIGHTEST_OPTION = 4, 0.02


@dataclass(frozen=True)
class Imitated:
    """The statuses are those of `wayword.plan`. `chance` is the adapter's belief in the goal."""

    status: Literal["plan", "question", "impossible", "not_understood", "timeout"]
    message: str
    source: Episode = field(repr=False)
    reading: str = ""
    chance: float = 0.0
    episode: Episode | None = field(default=None, repr=False)  # the plan, state by state
    options: tuple[Option, ...] = ()
    seconds: float = 0.0

    @property
    def steps(self) -> tuple[Step, ...]:
        if not (done := self.episode):
            return ()
        taken = zip(done.actions, done.states, strict=False)
        return tuple(Step(*done.arena.describe(action, state, done.names)) for action, state in taken)

    def to_json(self) -> dict[str, Any]:
        answer = {"status": self.status, "message": self.message, "seconds": self.seconds}
        if self.options:
            answer["options"] = [asdict(option) for option in self.options]
        if self.episode:
            answer["goal"] = dict(zip(self.episode.names, map(pair, self.episode.task.goal), strict=True))
            answer |= {"reading": self.reading, "chance": self.chance, "steps": [asdict(step) for step in self.steps]}
        return answer

    def __str__(self) -> str:
        if not self.episode:
            return "\n".join([self.message, *(f"  {option.id}  {option.text}" for option in self.options)])
        return "\n".join([f"Reading: {self.reading}", *(f"{n:4}. {step}" for n, step in enumerate(self.steps, 1))])


def imitate(
    change: str,
    demonstration: Episode | str | os.PathLike[str] | Sequence[Mapping[str, Any]],
    adapter: Adapter,
    *,
    guess: bool = False,
    answer: str | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
) -> Imitated:
    """Plans, under the learned potential, the demonstrated task with the change. `answer` is an option's id."""
    began = perf_counter()
    arena, _ = adapter.in_arena()
    source = demonstration if isinstance(demonstration, Episode) else read_demonstration(demonstration, arena)
    outcome = _choose(checked_length(change), source, adapter, "1" if guess and answer is None else answer)
    result = outcome if isinstance(outcome, Imitated) else _planned(outcome, source, adapter, timeout)
    return replace(result, seconds=perf_counter() - began)


def _choose(change: str, source: Episode, adapter: Adapter, answer: str | None) -> Guess | Imitated:
    guesses = adapter.guesses(source, change)
    (best, *_), doubts, sure, said = guesses
    words = [word for word in said if word.isalnum() and word != "the"]
    unfamiliar = [word for word in words if word not in adapter.reader.vocabulary]
    if not words:
        return Imitated("not_understood", "That does not say what should change.", source)
    if 2 * len(unfamiliar) > len(words) and answer is None:
        return Imitated("not_understood", " ".join(doubts), source)
    possible = guesses.possible(source)[:MOST_OPTIONS]
    has_no_rival = all(one.chance < _SLIGHTEST_OPTION for one in possible)
    if (sure or has_no_rival) and (fault := source.arena.fault(best.goal, source.names)):
        if sure or answer is not None:
            return Imitated("impossible", f"That cannot be: {fault}.", source, chance=best.chance)
        return Imitated("not_understood", " ".join([*doubts, f"By my best reading, {fault}."]), source)
    if not possible or (answer is None and best.goal == source.task.goal):
        return Imitated("not_understood", " ".join([*doubts, "I see no change in that."]), source)
    possible[1:] = [one for one in possible[1:] if one.chance >= _SLIGHTEST_OPTION]
    offered = {str(number): one for number, one in enumerate(possible, 1)}
    if answer is not None and answer not in offered:
        raise InputError(f"the answer {answer!r} is none of the options: {', '.join(offered)}")
    if answer is not None or (sure and possible[0] == best):
        return offered[answer or "1"]
    options = tuple(Option(key, f"{_reading(source, one.goal)} ({one.chance:.0%})") for key, one in offered.items())
    question = "Which do you mean?" if len(options) > 1 else "Is this what you mean?"
    return Imitated("question", " ".join([*doubts, question]), source, options=options)


def _planned(chosen: Guess, source: Episode, adapter: Adapter, timeout: float | None) -> Imitated:
    read = Imitated("plan", "", source, _reading(source, chosen.goal), chosen.chance)
    try:
        episode = plan_task(replace(source.task, goal=chosen.goal), Deadline(timeout), adapter.steps_to_go)
    except OutOfTime:
        return replace(read, status="timeout", message=f"No plan within {timeout:g} seconds.")
    count = len(episode.actions)
    return replace(read, episode=episode, message=f"A plan of {count} step{'s' * (count != 1)}.")


def _reading(source: Episode, goal: Goal) -> str:
    ends = zip(source.names, source.states[-1].points, goal, strict=True)
    return "; ".join(f"the {name} ends at {show(new)}, not {show(old)}" for name, old, new in ends if new != old)
