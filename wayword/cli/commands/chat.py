"""`wayword chat`: a conversation, one turn a line."""

from __future__ import annotations

import argparse
import json
import sys
from dataclasses import replace

from wayword.cli.answers import HEADINGS
from wayword.cli.commands.plan import standard_input
from wayword.cli.options import add_timeout_option, add_world_options, count, world_from
from wayword.cli.waiting import waiting
from wayword.planner.simulation import SimulatedHouse
from wayword.session.conversation import Conversation
from wayword.session.replies import Reply
from wayword.teaching.words.by_definition import save_verbs
from wayword.teaching.words.lexicon_files import continued
from wayword.worlds.world import World

_LEAVING = ("quit", "exit", "bye", "goodbye")


def add_options(parser: argparse.ArgumentParser) -> None:
    add_world_options(parser)
    parser.add_argument("--steps", type=count, metavar="N", help="listen again after N steps; an empty line goes on")
    parser.add_argument("--explore", action="store_true", help="the robot knows only a house's floor plan at first")
    parser.add_argument("--guess", action="store_true", help="take the likeliest reading instead of asking")
    add_timeout_option(parser)
    parser.add_argument("--out", metavar="FILE", help="a lexicon file that keeps the verbs and words you teach")
    parser.add_argument("--state", metavar="FILE", help="keep jobs, rules and beliefs in this file, and go on from it")
    parser.add_argument("--json", action="store_true", help="answer each line with one JSON object on one line")


def run(options: argparse.Namespace) -> int:
    world = continued(world_from(options), options.out) if options.out else world_from(options)
    robot = SimulatedHouse(world) if options.explore else None
    known = robot.floor_plan() if robot else world
    with Conversation(known, robot, guess=options.guess, timeout=options.timeout, state=options.state) as chat:
        _converse(chat, world, options)
    return 0


def _converse(chat: Conversation, world: World, options: argparse.Namespace) -> None:
    lines = standard_input()
    _prompt()
    for line in map(str.strip, lines):
        if line.lower() in _LEAVING:
            break
        with waiting("working"):
            reply = chat.say(line, steps=options.steps) if line else chat.resume(options.steps)
        if options.out and chat.world.verbs != world.verbs:
            save_verbs(world := replace(world, verbs=chat.world.verbs), options.out)
        if options.out:
            chat.save_words(options.out)
        print(json.dumps(reply.to_json()) if options.json else _as_text(reply), flush=True)
        _prompt()


def _prompt() -> None:
    if sys.stdin.isatty():
        print("> ", end="", file=sys.stderr, flush=True)


def _as_text(reply: Reply) -> str:
    lines = [*(f"Changed: {change}" for change in reply.changes), *(f"  {text}" for text in reply.step_texts)]
    lines.append(HEADINGS.get(reply.status, "") + reply.message)
    return "\n".join([*lines, *(f"  {option.id}  {option.text}" for option in reply.options)])
