"""Commands that people wrote, for RoboCup@Home, Home Assistant and SayCan: right, confirmed, missed or wrong.

The cases lie in DIR/people, or beside DIR in acceptance/people. Each has conditions on the states that a plan passes.
"""

from __future__ import annotations

import json
import re
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import Any

import wayword
from wayword.logic.errors import InputError
from wayword.logic.formulas import Atom, Step
from wayword.planner.replay import Replay
from wayword.worlds.house.spec import STATES

State = tuple[wayword.World, Step | None]  # and the step that led to it
VERDICTS = ("right", "confirmed", "missed", "wrong")


def holds(condition: list[Any], world: wayword.World, step: Step | None) -> bool:
    match condition:
        case ["in", thing, holder]:
            return holder in world.holders(thing)
        case ["robot_in", room]:
            return ("robot_in", room) in world.facts
        case ["robot_at", thing]:
            return world.holds(Atom("near", (thing,)))
        case ["holding", thing]:
            return world.holds(Atom("carried", (thing,)))
        case ["next_to", one, other]:
            return ("next_to", one, other) in world.facts
        case ["is", thing, state]:
            return (state, thing) in world.facts
        case ["does", *pattern]:
            taken = [step.action, *step.args] if step else []
            return len(taken) >= len(pattern) and all(map(fits, pattern, taken))
        case ["not", inner]:
            return not holds(inner, world, step)
        case ["all" | "any" as kind, *parts]:
            return (all if kind == "all" else any)(holds(part, world, step) for part in parts)
        case ["at_least", count, *parts]:
            return sum(holds(part, world, step) for part in parts) >= count
    raise InputError(f"not a condition: {condition}")


def fits(pattern: str, word: str) -> bool:
    return bool(re.search(pattern[1:], word, re.IGNORECASE)) if pattern[0] == "~" else pattern in ("*", word)


def states_of(result: wayword.Result) -> list[State]:
    run = Replay(result.start.for_goal(result.formula) if result.formula else result.start)
    states: list[State] = [(result.start, None)]
    for action, step in zip(result.actions, result.steps, strict=True):
        run.take(action)
        states.append((run.solved().world, step))
    return states


def disturbed(start: wayword.World, end: wayword.World) -> set[str]:
    """What ends elsewhere or in another state, apart from doors, keys, lids and what was held."""
    things, keys = start.members("thing"), {fact[2] for fact in start.facts.of("key_of")}
    moved = {name for name in things if start.holder(name) not in (None, end.holder(name))}
    flipped = {fact for state in STATES for fact in {*start.facts.of(state)} ^ {*end.facts.of(state)}}
    lids = {(state, name) for _, name in start.facts.of("container") for state in ("open", "locked")}
    return (moved | {name for _, name in flipped - lids if name in things}) - keys


def is_kept(case: dict[str, Any], result: wayword.Result) -> bool:
    if result.status == "told":
        given, due = (sorted(x) if isinstance(x, list) else x for x in (result.value, case.get("value", result.value)))
        return bool(given == due)
    states = states_of(result)
    for sequence in case.get("sequences", []):
        moment = 0
        for condition in sequence:
            moment = next((n for n in range(moment, len(states)) if holds(condition, *states[n])), len(states) + 1)
            moment += condition[0] == "does"
        if moment > len(states):
            return False
    is_tidy = "only" not in case or disturbed(result.start, states[-1][0]) <= set(case["only"])
    return is_tidy and all(holds(condition, *states[-1]) for condition in case.get("end", []))


def verdict(case: dict[str, Any], result: wayword.Result) -> str:
    allowed = case["expect"] if isinstance(case["expect"], list) else [case["expect"]]
    if result.proposed and "question" not in allowed:
        return "confirmed" if result.proposed.status in allowed and is_kept(case, result.proposed) else "missed"
    if result.status not in allowed:
        return "wrong" if result.status == "plan" else "missed"
    return "right" if result.status not in ("plan", "told") or is_kept(case, result) else "wrong"


def run(data: Path | None, quick: bool) -> dict[str, Any]:
    places = [data / "people", data.resolve().parent / "acceptance" / "people"] if data else []
    folder = next(filter(Path.is_dir, places), None)
    if folder is None:
        raise InputError("give --data DIR, with the cases in DIR/people")
    world = cache(lambda name: wayword.load_world(folder / "worlds" / f"{name}.json"))
    lines = [line for path in sorted(folder.glob("cases/*.jsonl")) for line in path.read_text("utf-8").splitlines()]
    tallies: dict[str, Counter[str]] = defaultdict(Counter)
    for case in map(json.loads, lines[:: 20 if quick else 1]):
        tallies[case["tier"]][verdict(case, wayword.plan(case["say"], world(case["world"]), timeout=10))] += 1
    return {
        tier: {"cases": tally.total(), **{name: round(tally[name] / tally.total(), 4) for name in VERDICTS}}
        for tier, tally in sorted(tallies.items())
    }
