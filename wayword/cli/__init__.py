"""The `wayword` command. Each subcommand is a module of `commands`."""

from __future__ import annotations

import argparse
import gc
import importlib
import io
import os
import re
import signal
import sys
import warnings
from collections.abc import Sequence
from typing import Any, NoReturn, TextIO

from wayword.logic.errors import InputError

COMMANDS = {
    "plan": "turn an instruction into a checked plan",
    "parse": "show how an instruction is understood, without planning",
    "adapt": "plan an instruction, a goal or a demonstration again, with a change",
    "describe": "say a goal, a plan or a route as an instruction",
    "chat": "talk with a robot: instructions, questions, rules and corrections",
    "serve": "serve a conversation over HTTP, with a console for the operator",
    "mcp": "offer planning and the robot to an LLM agent, as MCP tools",
    "ros": "run a ROS 2 node that takes text and drives the robot",
    "show": "draw a world and a plan's route, as SVG or as a page that steps through it",
    "export": "write an instruction's task as PDDL for another planner",
    "lexicon": "write a starter lexicon for a world, and list what has no words yet",
    "check": "test a world, its lexicon and an engine on generated instructions",
    "run": "play an episode of BabyAI, and save it as a GIF",
    "follow": "follow route directions with a trained follower",
    "imitate": "do a demonstrated task again with a change, as a trained adapter reads it",
    "train": "train a model on your own data",
    "teach": "teach words and skills by describing, showing, defining or letting the robot try",
    "use": "use the skills, checks and models that were learned by trial",
}
BAD_INPUT = 2
INTERRUPTED = 130
BROKEN_PIPE = 141
_CONTROL = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_EXTRAS = {
    **dict.fromkeys(["torch", "safetensors", "onnx", "gymnasium", "PIL"], "learn"),
    "stable_baselines3": "rl",
    "minigrid": "babyai",
    **dict.fromkeys(["fastapi", "starlette", "uvicorn"], "serve"),
    **dict.fromkeys(["mcp", "anyio"], "mcp"),
}


class _Terminated(KeyboardInterrupt):
    """Unlike SystemExit, Hypothesis does not take this for a failing case."""


def _terminate(number: int, _: object) -> NoReturn:
    raise _Terminated(number)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        """One message, like every other bad input, and not the whole usage."""
        raise InputError(f"{message} (see `{self.prog} --help`)")


class _ShowVersion(argparse.Action):
    """argparse's own wants the version beforehand, and looking it up would slow every command."""

    def __call__(self, parser: argparse.ArgumentParser, *_: Any, **__: Any) -> None:
        from importlib.metadata import version

        print("wayword", version("wayword"))
        parser.exit()


def _run(arguments: Sequence[str]) -> int:
    parser = _Parser(
        prog="wayword",
        description="English in, a checked robot plan out.",
        epilog='try: wayword plan "bring me the milk" --world flat',
        allow_abbrev=False,
    )
    parser.add_argument("--version", action=_ShowVersion, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary, allow_abbrev=False)
        if arguments and arguments[0] == name:  # Only the chosen command pays for its imports.
            module = importlib.import_module(f"{__name__}.commands.{name}")
            module.add_options(command)
            command.set_defaults(run=getattr(module, "run", None))  # a group's members have their own
    options = parser.parse_args(arguments or ["--help"])
    exit_code: int = options.run(options)
    sys.stdout.flush()
    return exit_code


def run_command(arguments: Sequence[str]) -> int:
    """The exit code of `wayword ARGUMENTS`. What a user can cause ends in a message, never a traceback."""
    try:
        return _run(arguments)
    except InputError as error:
        print(f"wayword: {error}", file=sys.stderr)
        return BAD_INPUT
    except _Terminated as stop:
        return 128 + int(stop.args[0])
    except KeyboardInterrupt:
        print("\nwayword: interrupted", file=sys.stderr)
        return INTERRUPTED
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes once more as it exits.
        return BROKEN_PIPE
    except ModuleNotFoundError as error:
        if error.name not in _EXTRAS:
            raise
        remedy = f"in the checkout, run `pip install '.[{_EXTRAS[error.name]}]'`"
        print(f"wayword: this needs {error.name}: {remedy}", file=sys.stderr)
        return BAD_INPUT
    except MemoryError:
        print("wayword: out of memory", file=sys.stderr)
        return BAD_INPUT
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"wayword: {place}{error.strerror or error}", file=sys.stderr)
        return BAD_INPUT


class _Harmless(io.TextIOWrapper):
    """Shows the control codes in users' files and words, which a terminal would obey, as text."""

    def write(self, text: str) -> int:
        return super().write(_CONTROL.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


def _harmless(stream: TextIO) -> TextIO:
    if not isinstance(stream, io.TextIOWrapper):
        return stream
    flushing = {"line_buffering": stream.line_buffering, "write_through": stream.write_through}
    return _Harmless(stream.buffer, stream.encoding, "backslashreplace", None, **flushing)


def main() -> int:
    sys.stdout, sys.stderr = _harmless(sys.stdout), _harmless(sys.stderr)
    # Unwind when told to stop, so that engines' processes and files are cleared away.
    for stop in signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM):
        if signal.getsignal(stop) != signal.SIG_IGN:  # as under nohup
            signal.signal(stop, _terminate)
    warnings.formatwarning = lambda message, *_, **__: f"wayword: {message}\n"
    gc.set_threshold(50_000)  # Loading makes many objects that last, and little garbage.
    exit_code = run_command(sys.argv[1:])
    gc.freeze()  # spares a last collection on the way out
    return exit_code
