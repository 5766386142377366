"""`wayword teach rewards`: try instructions, and keep the one that a person or a function scores best."""

from __future__ import annotations

import argparse
import math
import sys
from contextlib import suppress
from typing import TYPE_CHECKING

from wayword.cli.commands.plan import standard_input
from wayword.cli.options import count
from wayword.cli.word_options import (
    add_inferring_options,
    add_worlds_options,
    ask_about,
    read_world,
    report_inferred,
    target_from,
)
from wayword.teaching.functions import named_function

if TYPE_CHECKING:
    from wayword.results import Result
    from wayword.teaching.words.by_rewards import Reward


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--reward", metavar="MODULE:FUNCTION", help="scores each episode; default: you")
    parser.add_argument("--episodes", type=count, metavar="N", help="at most; default: 3000")
    parser.add_argument("--enough", type=float, default=1.0, metavar="R", help="stop at this mean reward; default: 1")
    add_worlds_options(parser)
    add_inferring_options(parser)


def run(options: argparse.Namespace) -> int:
    from wayword.teaching.words.by_rewards import EPISODES, teach_by_rewards

    target = target_from(options)
    found = teach_by_rewards(
        named_function(options.reward) if options.reward else _person(),
        [read_world(source, options) for source in options.world],
        episodes=options.episodes or EPISODES,
        enough=options.enough,
        seed=options.seed,
    )
    return report_inferred(found, target, options)


def _person() -> Reward:
    lines = iter(standard_input())

    def score(result: Result) -> float:
        while True:
            with suppress(ValueError):
                if math.isfinite(reward := float(ask_about(result, "Reward?", lines) or 0)):
                    return reward
            print("Give a number, an empty line for 0, or quit.", file=sys.stderr)

    return score
