"""`wayword mcp`: tools for an LLM agent, on standard input and output."""

from __future__ import annotations

import argparse

from wayword.cli.options import world_from
from wayword.cli.station_options import add_robot_option, add_station_options, robot_from, station_from


def add_options(parser: argparse.ArgumentParser) -> None:
    add_station_options(parser)
    add_robot_option(parser)


def run(options: argparse.Namespace) -> int:
    from wayword.serve.mcp_server import make_server

    world = world_from(options)
    with station_from(options, world, robot_from(options, world)) as station:
        make_server(station).run()
    return 0
