"""What the commands that keep a robot at work share."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from contextlib import closing, contextmanager

from wayword.cli.options import add_model_option, add_timeout_option, add_world_options
from wayword.logic.errors import InputError
from wayword.serve.station import Station
from wayword.session.conversation import Conversation
from wayword.teaching.functions import named_function
from wayword.worlds.live.robot import Robot
from wayword.worlds.world import World


def add_station_options(parser: argparse.ArgumentParser) -> None:
    add_world_options(parser)
    add_model_option(parser)
    add_timeout_option(parser)
    parser.add_argument("--state", metavar="FILE", help="keep jobs, rules and beliefs in this file, and go on from it")


def add_robot_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--robot", metavar="MODULE:FACTORY", help="makes your robot from the world; default: simulate")


def robot_from(options: argparse.Namespace, world: World) -> Robot | None:
    if options.robot is None:
        return None
    robot: Robot = named_function(options.robot)(world)
    if not all(callable(getattr(robot, method, None)) for method in ("observe", "act")):
        raise InputError(f"{options.robot} must return a robot with observe() and act(step), not {robot!r:.60}")
    return robot


@contextmanager
def station_from(options: argparse.Namespace, world: World, robot: Robot | None, pace: float = 0) -> Iterator[Station]:
    chat = Conversation(world, robot, timeout=options.timeout, state=options.state)
    with closing(Station(chat, timeout=options.timeout, pace=pace)) as station:
        yield station
