"""The options that several commands share."""

from __future__ import annotations

import argparse
import math
from typing import TYPE_CHECKING, TypedDict

from wayword.cli.waiting import waiting
from wayword.logic.errors import InputError
from wayword.planning import DEFAULT_TIMEOUT, load_world, plan, plan_goal

if TYPE_CHECKING:
    from wayword.planner.engines.registry import Engine
    from wayword.results import Result
    from wayword.worlds.world import World


class Planning(TypedDict):
    guess: bool
    timeout: float
    engine: Engine | None


def add_world_options(parser: argparse.ArgumentParser, *, required: bool = True) -> None:
    group = parser.add_argument_group("the world")
    group.add_argument("--world", required=required, metavar="FILE", help="a world file, or an example: flat, clinic")
    group.add_argument("--domain", metavar="DOMAIN.pddl", help="makes --world a PDDL problem, whose goal is not read")
    group.add_argument("--lexicon", metavar="FILE", help="more words for the world: a file, or a bundled name")
    group.add_argument("--labels", metavar="FILE", help="the label table of a Spark-DSG scene graph")
    group.add_argument("--speaker", metavar="NAME", help='the person who is "me"')
    group.add_argument("--now", metavar="HH:MM", help="the time of day; default: the world's, or else this machine's")


def world_from(options: argparse.Namespace) -> World:
    model = getattr(options, "parser_model", None)
    with waiting("loading the world"):
        return load_world(
            options.world,
            domain=options.domain,
            lexicon=options.lexicon,
            labels=options.labels,
            model=model,
            speaker=options.speaker,
            now=options.now,
        )


def add_model_option(parser: argparse.ArgumentParser | argparse._ArgumentGroup) -> None:
    parser.add_argument("--model", dest="parser_model", metavar="DIR", help="a parser made by `wayword train parser`")


def add_timeout_option(parser: argparse.ArgumentParser | argparse._ArgumentGroup) -> None:
    parser.add_argument(
        "--timeout",
        type=seconds,
        default=DEFAULT_TIMEOUT,
        metavar="S",
        help="seconds for each answer; default: %(default)g",
    )


def add_seed_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="of the random choices; default: %(default)s")


def add_planning_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("planning")
    group.add_argument("--guess", action="store_true", help="take the likeliest reading instead of asking")
    add_model_option(group)
    add_timeout_option(group)
    group.add_argument(
        "--engine",
        metavar="NAME",
        help="fast-downward, fast-downward-opt, a planner of unified-planning, or your own as module:function",
    )


def planning_from(options: argparse.Namespace) -> Planning:
    """Keyword arguments for `wayword.plan`. An unknown engine is refused here, before any clock starts."""
    engine = None
    if options.engine is not None:
        from wayword.planner.engines.registry import find_engine

        engine = find_engine(options.engine)
    return {"guess": options.guess, "timeout": options.timeout, "engine": engine}


def add_task_options(parser: argparse.ArgumentParser) -> None:
    """An instruction or a goal, its world, and how to plan it."""
    parser.add_argument("instruction", nargs="?", help="in English, within quotes")
    parser.add_argument("--goal", metavar="FORMULA", help="a logical form or a PDDL goal, in place of the instruction")
    parser.add_argument(
        "--answer",
        action="append",
        default=[],
        metavar="ID",
        help="an option's id, or English; repeat for the next question",
    )
    parser.add_argument("--reader", metavar="FILE", help="a trained model that reads what the grammar cannot")
    add_world_options(parser)
    add_planning_options(parser)


def result_from(options: argparse.Namespace) -> Result:
    """Plan what `add_task_options` asked for."""
    if (options.instruction is None) == (options.goal is None):
        raise InputError("give an instruction or --goal" + ", not both" * (options.goal is not None))
    if options.goal is not None and options.answer:
        raise InputError("--answer does not go with --goal: a logical form raises no question")
    if options.goal is not None and options.reader is not None:
        raise InputError("--reader does not go with --goal: a logical form needs no reading")
    planning, world = planning_from(options), world_from(options)
    with waiting(f"planning, for at most {options.timeout:g} s"):
        if options.goal is not None:
            return plan_goal(options.goal, world, timeout=planning["timeout"], engine=planning["engine"])
        return plan(options.instruction, world, answers=tuple(options.answer), reader=options.reader, **planning)


def seconds(text: str) -> float:
    try:
        if 0 < (value := float(text)) < math.inf:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"expected a number of seconds above 0, but found {text!r}")


def count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10 and int(text) > 0):
        raise argparse.ArgumentTypeError(f"expected a whole number above 0, but found {text!r}")
    return int(text)
