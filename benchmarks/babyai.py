"""BabyAI, every registered level: wayword from observations alone, beside Minigrid's bot on the same seeds."""

from __future__ import annotations

import argparse
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from time import thread_time
from typing import Any

from wayword.agents import BabyAIAgent
from wayword.agents.episodes import level_names, make_level
from wayword.logic.errors import InputError

_MOST_SECONDS = 3.0  # of CPU time for an episode: on some levels the bot loops without ever acting
_MAZE = 4  # rooms: a level with this many is a maze, if its episodes are not confined to one of them
_ONE_ROOM = (
    "GoToDoor",
    "GoToObjDoor",
    "ActionObjDoor",
    "OpenDoor",
    "OpenTwo",
    "OpenRedBlue",
    "UnlockLocal",
    "KeyInBox",
)

Policy = Callable[[Any], int]


@dataclass(frozen=True, slots=True)
class Episode:
    won: bool
    steps: int
    seconds: float


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seeds", type=int, default=100, help="episodes of each level; default: %(default)s")
    parser.add_argument("--first-seed", type=int, default=1_000_000, help="default: %(default)s")
    parser.add_argument("--levels", default="", metavar="TEXT", help="only those whose name contains this")


def wayword(_: Any) -> Policy:
    agent = BabyAIAgent()
    return lambda seen: agent.act({key: seen[key] for key in ("image", "direction", "mission")})


def bot(level: Any) -> Policy:
    from minigrid.utils.baby_ai_bot import BabyAIBot

    expert = BabyAIBot(level)
    return lambda _: int(expert.replan())


@contextmanager
def time_limit() -> Iterator[None]:
    def stop(*_: Any) -> None:
        raise TimeoutError

    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, _MOST_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def play(level: Any, seed: int, player: Callable[[Any], Policy]) -> Episode:
    """Only the player's own work is timed. The level ends the episode at its step limit."""
    seen, _ = level.reset(seed=seed)
    steps, seconds, reward, over, policy = 0, 0.0, 0, False, None
    try:
        with time_limit():
            while not over:
                began = thread_time()
                policy = policy or player(level)
                action = policy(seen)
                seconds += thread_time() - began
                seen, reward, ended, cut_short, _ = level.step(action)
                steps, over = steps + 1, ended or cut_short
    except Exception as error:  # the bot gives up by failing an assertion
        if player is wayword:
            print(f"{level.spec.id}, seed {seed}: {error!r}", file=sys.stderr)
    return Episode(reward > 0, steps, seconds)


def compared(pairs: list[tuple[Episode, Episode]]) -> dict[str, Any]:
    """Steps and time are means over the episodes that both won, so that a failure flatters neither."""
    figures: dict[str, Any] = {"episodes": len(pairs)}
    both = [pair for pair in pairs if pair[0].won and pair[1].won]
    for index, prefix in enumerate(["", "bot_"]):
        figures[f"{prefix}success"] = round(sum(pair[index].won for pair in pairs) / len(pairs), 4)
        if both:
            figures[f"{prefix}steps"] = round(sum(pair[index].steps for pair in both) / len(both), 2)
            figures[f"{prefix}ms"] = round(1000 * sum(pair[index].seconds for pair in both) / len(both), 3)
    if both:
        figures["steps_ratio"] = round(figures["steps"] / figures["bot_steps"], 3)
        figures["time_ratio"] = round(figures["ms"] / figures["bot_ms"], 3)
    return figures


def run(
    data: Path | None, quick: bool, seeds: int = 100, first_seed: int = 1_000_000, levels: str = ""
) -> dict[str, Any]:
    names = [name for name in level_names() if levels in name]
    if not names or seeds < 1:
        raise InputError(f"nothing to run: {len(names)} levels have {levels!r} in their name, with {seeds} seeds each")
    played, mazes = {}, []
    for name in names:
        level = make_level(name)
        chosen = range(first_seed, first_seed + (min(seeds, 2) if quick else seeds))
        played[name] = [(play(level, seed, wayword), play(level, seed, bot)) for seed in chosen]
        rooms = level.unwrapped.num_rows * level.unwrapped.num_cols
        if rooms >= _MAZE and not name.removeprefix("BabyAI-").startswith(_ONE_ROOM):
            mazes += played[name]
        print(name, compared(played[name]), file=sys.stderr)
    by_level = {name: compared(pairs) for name, pairs in played.items()}
    worst = min(by_level, key=lambda name: by_level[name]["success"])
    return {
        **compared([pair for pairs in played.values() for pair in pairs]),
        "worst_level": worst,
        "worst_success": by_level[worst]["success"],
        "mazes": compared(mazes) if mazes else None,
        "levels": by_level,
    }
