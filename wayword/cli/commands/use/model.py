"""`wayword use model`: get somewhere by what exploring has shown."""

from __future__ import annotations

import argparse
import json
from typing import TYPE_CHECKING, Any

from wayword.cli.trial_options import FAILED, add_environment_options, environment_from, written
from wayword.logic.errors import InputError

if TYPE_CHECKING:
    from wayword.teaching.exploring.by_exploring import Journey


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="FILE", help="made by `wayword teach exploring`")
    parser.add_argument("goal", metavar="GOAL", help="an instruction or, with --env, an observation as JSON")
    add_environment_options(parser)


def run(options: argparse.Namespace) -> int:
    from wayword.teaching.exploring.by_exploring import Journey, load_explored
    from wayword.worlds.world import World

    explored, env = load_explored(options.model), environment_from(options)
    if isinstance(env, World):
        steps = explored.plan(options.goal, env)
        journey = Journey(steps is not None, steps or ())
    else:
        journey = explored.reach(observation_from(options.goal), env, seed=options.seed)
    return report(journey, as_json=options.json)


def report(journey: Journey, *, as_json: bool) -> int:
    if as_json:
        print(json.dumps({"success": journey.arrived, "actions": list(map(written, journey.actions))}))
    elif journey.arrived:
        print(f"Done in {len(journey.actions)} steps: {', '.join(map(str, journey.actions))}")
    else:
        print("What I have explored does not get me there. There may still be a way: explore more.")
    return 0 if journey.arrived else FAILED


def observation_from(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        raise InputError(f"with --env the goal is an observation as JSON, such as [3, 4], not {text[:60]!r}") from None
