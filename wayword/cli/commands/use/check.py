"""`wayword use check`: carry out an instruction, probe what cannot be seen, and do again what is not done."""

from __future__ import annotations

import argparse
import json

from wayword.cli.options import add_world_options, world_from
from wayword.cli.trial_options import FAILED, add_run_options, written


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("checks", nargs="+", metavar="FILE", help="made by `wayword teach probing`")
    parser.add_argument("instruction", help="in English, within quotes")
    parser.add_argument("--answer", action="append", default=[], metavar="ID", help="answers a question; repeatable")
    parser.add_argument("--robot", metavar="MODULE:FUNCTION", help="gives your robot; else the world is simulated")
    parser.add_argument("--slip", type=float, default=0, metavar="P", help="of a simulated step on a hidden fact")
    add_world_options(parser)
    add_run_options(parser)


def run(options: argparse.Namespace) -> int:
    from wayword.session.run import Run
    from wayword.teaching.functions import named_function
    from wayword.teaching.probing.by_probing import SimulatedRobot, load_check

    checks, known = list(map(load_check, options.checks)), world_from(options)
    if options.robot:
        robot = named_function(options.robot)()
    else:
        robot = SimulatedRobot(known, [check.fact.predicate for check in checks], slip=options.slip, seed=options.seed)
        known = robot.known()
    job, answers = Run(robot, known, checks=checks), list(options.answer)
    job.begin(options.instruction)
    while job.finish() == "question" and answers:
        job.answer(answers.pop(0))
    attempts = job.executor.attempts
    if options.json:
        steps = [{**written(each.step), "worked": each.worked, "probe": each.probes is not None} for each in attempts]
        unchecked = [list(fact) for fact in job.unchecked]
        print(json.dumps({"status": job.status, "message": job.message, "steps": steps, "unchecked": unchecked}))
    else:
        for attempt in attempts:
            print(
                f"{'check: ' * bool(attempt.probes)}{job.step_text(attempt.step)}{' (failed)' * (not attempt.worked)}"
            )
        print(job.message)
    return 0 if job.status == "done" and not job.unchecked else FAILED
