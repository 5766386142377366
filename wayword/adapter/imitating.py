"""A demonstration and a change in, a replayed plan out: or a question, when the adapter is not sure."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from time import perf_counter
from typing import Any, Literal

from wayword.adapter.change_mentions import MENTION, tokens_of
from wayword.adapter.trained import Adapter, Guess, is_new_goal
from wayword.arenas.arena import Episode, Goal, pair, show
from wayword.arenas.demonstrating import plan_task
from wayword.arenas.triples import read_demonstration
from wayword.grammar.generate.from_trees import listing
from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.errors import InputError
from wayword.logic.formulas import Step
from wayword.planning import DEFAULT_TIMEOUT
from wayword.results import Option
from wayword.routes.route_words import checked_length

SURE = 0.9  # the chance from which the likeliest goal is taken without asking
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
    source = demonstration if isinstance(demonstration, Episode) else read_demonstration(demonstration, adapter.arena)
    if source.arena != adapter.arena:
        raise InputError(f"the adapter was trained for {adapter.arena}, but the demonstration is in {source.arena}")
    outcome = _choose(checked_length(change), source, adapter, "1" if guess and answer is None else answer)
    result = outcome if isinstance(outcome, Imitated) else _planned(outcome, source, adapter, timeout)
    return replace(result, seconds=perf_counter() - began)


def _choose(change: str, source: Episode, adapter: Adapter, answer: str | None) -> Guess | Imitated:
    tokens = tokens_of(change, source.names)
    words = [token.word for token in tokens if token.word not in (MENTION, ",")]
    unfamiliar = [word for word in words if word not in adapter.reader.vocabulary]
    doubts = [f'I was not taught the word "{word}".' for word in list(dict.fromkeys(unfamiliar))[:5]]
    if not words or (2 * len(unfamiliar) > len(words) and answer is None):
        return Imitated("not_understood", " ".join(doubts) or "That does not say what should change.", source)
    for meant in dict.fromkeys(token.things for token in tokens if len(token.things) > 1):
        doubts.append(f"One name fits {listing([f'the {source.names[thing]}' for thing in meant])}.")
    (guesses,) = adapter.reader.guesses([(source, change)])
    best, sure = guesses[0], guesses[0].chance >= SURE and not doubts
    if sure and (fault := source.arena.fault(best.goal, source.names)):
        return Imitated("impossible", f"That cannot be: {fault}.", source, chance=best.chance)
    possible = [one for one in guesses if is_new_goal(source, one.goal)][:MOST_OPTIONS]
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
