"""`wayword train reward`: learn a reward from recorded episodes, or from the planner's."""

from __future__ import annotations

import argparse
import json
from dataclasses import asdict
from pathlib import Path

from wayword.cli.commands.train import show_progress
from wayword.cli.options import add_seed_option, count
from wayword.cli.waiting import waiting
from wayword.logic.errors import InputError

_METHODS = ("learn", "pixl2r", "ella", "vip", "liv")
_USUAL_COUNT = 3000


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("method", choices=_METHODS, help="docs/research/rewards.md compares them")
    source = parser.add_mutually_exclusive_group(required=True)
    source.add_argument("--episodes", metavar="DIR", help="your own: a .npz of sentence, actions and frames for each")
    source.add_argument("--level", metavar="NAME", help="a BabyAI level, in which the planner makes the episodes")
    parser.add_argument("--out", required=True, metavar="FILE", help="the model; run again to resume a stopped run")
    parser.add_argument("--count", type=count, metavar="N", help=f"the planner's episodes; default: {_USUAL_COUNT}")
    parser.add_argument(
        "--instruction",
        action="append",
        default=[],
        metavar="TEXT",
        help="for the planner to do in place of the level's missions; repeat it. For ella: go to, pick up each thing",
    )
    parser.add_argument(
        "--cells", type=count, metavar="N", help="the patches along a frame's side: a grid's own is best"
    )
    parser.add_argument(
        "--pretrained", action="store_true", help="for pixl2r, vip and liv: start from ResNet-18 and MiniLM, downloaded"
    )
    parser.add_argument("--epochs", type=count, metavar="N", help="passes over the episodes; default: 10")
    parser.add_argument("--plot", metavar="FILE", help="draw the potential along the first episode: .png, .svg or .pdf")
    add_seed_option(parser)
    parser.add_argument("--json", action="store_true", help="report as one JSON object on one line")


def run(options: argparse.Namespace) -> int:
    if options.episodes is not None and (options.count or options.instruction):
        raise InputError("--count and --instruction are for the planner's episodes: they need --level")
    from wayword import rewards
    from wayword.learning.saving import check_destination
    from wayword.rewards.models.methods import METHODS
    from wayword.rewards.plots import picture_format

    check_destination(Path(options.out))
    if options.plot:
        picture_format(options.plot)
    with waiting("gathering episodes"):
        if options.level is None:
            episodes = rewards.read_episodes(options.episodes, METHODS[options.method].needs)
        else:
            wanted = options.method, options.level, options.count or _USUAL_COUNT
            episodes = rewards.episodes_for(*wanted, sentences=options.instruction, seed=options.seed)
    chosen = {name: getattr(options, name) for name in ("out", "cells", "pretrained", "epochs", "seed")}
    model, report = rewards.train_reward(options.method, episodes, progress=show_progress, **chosen)
    if options.plot:
        rewards.plot_potential(model, episodes[0], options.plot)
    print(json.dumps({"model": options.out, **asdict(report)}) if options.json else f"{report}\nSaved {options.out}.")
    return 0
