"""ALFWorld's human goals (Shridhar et al. 2021): does the plan meet the gold goal in the official domain?

Unlike ALFWorld's agents, we see the whole state. A plan that washes, heats, cools or slices unasked fails.
Without `guess`, a speaker who knows the goal answers each question, and says yes to a proposal only if it is right.
"""

from __future__ import annotations

import re
import statistics
from collections import Counter
from pathlib import Path
from typing import Any

import wayword
from wayword.worlds.pddl.goal import read_goal

MOST_QUESTIONS, MOST_OPTIONS = 2, 6
_TREATMENTS = {"cleanobject": "isClean", "heatobject": "isHot", "coolobject": "isCool", "sliceobject": "isSliced"}


def run(data: Path | None, quick: bool) -> dict[str, Any]:
    if data is None:
        raise wayword.InputError("give --data, a folder that holds alfworld")
    games = sorted((data / "alfworld" / "valid_seen").iterdir())[:: 20 if quick else 1]
    verdicts: Counter[str] = Counter()
    unguessed: Counter[str] = Counter()
    seconds = []
    for game in games:
        world = wayword.load_world(game / "problem.pddl", domain=data / "alfworld" / "domain.pddl", lexicon="alfworld")
        for text in filter(str.strip, (game / "goals.txt").read_text("utf-8").splitlines()):
            result = wayword.plan(text, world, guess=True, timeout=10)
            verdicts[_verdict(result, gold := gold_goal(game / "problem.pddl"))] += 1
            unguessed[_answered(wayword.plan(text, world, timeout=10), gold)] += 1
            seconds.append(result.seconds)
    return {
        "goals": len(seconds),
        "success": round(verdicts["right"] / len(seconds), 4),
        "verdicts": dict(verdicts),
        "success_without_guess": round((unguessed["right"] + unguessed["confirmed"]) / len(seconds), 4),
        "verdicts_without_guess": dict(unguessed),
        "median_ms": round(1000 * statistics.median(seconds), 1),
    }


def gold_goal(problem: Path) -> str:
    text, depth = problem.read_text("utf-8").partition("(:goal")[2], 0
    for bracket in re.finditer(r"[()]", text):
        depth += 1 if bracket[0] == "(" else -1
        if not depth:
            return text[: bracket.end()]
    raise wayword.InputError(f"{problem}: it has no goal")


def _answered(result: wayword.Result, gold: str, questions: int = MOST_QUESTIONS) -> str:
    if result.proposed:
        return "confirmed" if _verdict(result.proposed, gold) == "right" else "declined"
    if result.status != "question" or not questions:
        return _verdict(result, gold)
    verdicts = (_answered(result.answer(option.id), gold, questions - 1) for option in result.options[:MOST_OPTIONS])
    return next((verdict for verdict in verdicts if verdict in ("right", "confirmed")), "no option is right")


def _verdict(result: wayword.Result, gold: str) -> str:
    if result.status != "plan":
        return result.status
    if not result.world.holds(read_goal(gold, result.start)):
        return "another goal"
    unasked = any(_TREATMENTS.get(step.action.lower(), "") not in gold for step in result.steps)
    return "did more than asked" if unasked else "right"
