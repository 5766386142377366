"""`wayword serve`: the HTTP interface and the operator's console."""

from __future__ import annotations

import argparse
import os
import socket
import sys

from wayword.cli.options import seconds, world_from
from wayword.cli.station_options import add_robot_option, add_station_options, robot_from, station_from
from wayword.logic.errors import InputError

TOKEN = "WAYWORD_TOKEN"  # not an option, as any user of the machine can read those
_SHORTEST_TOKEN = 16


def add_options(parser: argparse.ArgumentParser) -> None:
    add_station_options(parser)
    add_robot_option(parser)
    parser.add_argument("--host", default="127.0.0.1", help=f"any but a loopback address needs a token in ${TOKEN}")
    parser.add_argument("--port", type=int, default=8000, metavar="P", help="0 takes a free one; default: %(default)s")
    parser.add_argument("--pace", type=seconds, default=0.4, metavar="S", help="for each simulated step")


def run(options: argparse.Namespace) -> int:
    import uvicorn

    from wayword.serve.guard import is_loopback
    from wayword.serve.http_app import make_app

    token = os.environ.get(TOKEN) or None
    if token is None and not is_loopback(options.host):
        raise InputError(f"--host {options.host} lets others move the robot: first set {TOKEN} to a secret")
    if token is not None and not (len(token) >= _SHORTEST_TOKEN and token.isascii() and token.isprintable()):
        raise InputError(f"{TOKEN} must have at least {_SHORTEST_TOKEN} characters, all of them ASCII")
    world, is_six = world_from(options), ":" in options.host
    try:
        listening = socket.create_server(
            (options.host, options.port), family=socket.AF_INET6 if is_six else socket.AF_INET
        )
    except (OSError, OverflowError) as error:
        raise InputError(f"cannot listen on {options.host}, port {options.port}: {error}") from None
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    sys.setswitchinterval(0.001)  # a thread that plans soon gives way to one that stops the robot
    robot = robot_from(options, world)
    with listening, station_from(options, world, robot, 0 if robot else options.pace) as station:
        config = uvicorn.Config(make_app(station, token=token), log_level="warning", timeout_graceful_shutdown=1)
        host = f"[{options.host}]" if is_six else options.host
        print(f"The console is at http://{host}:{listening.getsockname()[1]}/", file=sys.stderr, flush=True)

        class Server(uvicorn.Server):
            async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
                station.close()  # first, as nobody can stop the robot once the port is shut
                await super().shutdown(sockets)

        Server(config).run([listening])
    return 0
