"""`wayword run`: one episode of a BabyAI level, played from observations alone."""

from __future__ import annotations

import argparse
import json
from pathlib import Path

from wayword.cli.waiting import waiting
from wayword.logic.errors import InputError

FAILED = 1


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--env", required=True, metavar="ID", help="a BabyAI level, such as BabyAI-BossLevel-v0")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="default: %(default)s")
    parser.add_argument("--gif", type=Path, metavar="FILE", help="save the episode as an animation")
    parser.add_argument("--json", action="store_true", help="answer with one JSON object on one line")


def run(options: argparse.Namespace) -> int:
    from wayword.agents.episodes import play

    if options.seed < 0:
        raise InputError(f"--seed must be 0 or more, not {options.seed}")
    if options.gif and options.gif.suffix.lower() != ".gif":
        raise InputError(f"--gif {options.gif}: the file's name must end in .gif")
    with waiting("playing"):
        episode = play(options.env, options.seed, options.gif)
    actions, won = [motion.name.lower() for motion in episode.motions], episode.reward > 0
    if options.json:
        print(json.dumps({"mission": episode.mission, "success": won, "reward": episode.reward, "actions": actions}))
    else:
        print(f"Mission: {episode.mission}")
        print(f"{'Done in' if won else 'Failed after'} {len(actions)} steps: {' '.join(actions)}")
    return 0 if won else FAILED
