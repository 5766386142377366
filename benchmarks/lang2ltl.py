"""Lang2LTL's human route commands (Liu et al. 2023): is our goal equivalent to the gold formula?

The places get room names, in a house whose robot starts elsewhere. Two formulas are compared exactly, on all finite
traces with the robot in at most one of the places at a time. Where the robot ends is left out: if our goal has it
end in a place, only traces that end there are compared. The gold formula's "next" may be weak or strong.
"""

from __future__ import annotations

import argparse
import json
import random
import statistics
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import wayword
from wayword.learning.parser.lang2ltl import PLACE, Utterance, read_utterances
from wayword.logic.formulas import (
    Always,
    And,
    Atom,
    Eventually,
    Formula,
    Next,
    Not,
    Or,
    Until,
    all_of,
    any_of,
    conjuncts,
    implies,
    is_temporal,
    walk,
)

ROOMS = (
    "kitchen",
    "garage",
    "music room",
    "greenhouse",
    "boiler room",
    "library",
    "dock",
    "annex",
    "gym",
    "print shop",
)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--split", default="test", choices=("test", "development", "train"))
    parser.add_argument("--misses", action="store_true", help="print each miss")


def run(data: Path | None, quick: bool, split: str = "test", misses: bool = False) -> dict[str, Any]:
    if data is None:
        raise wayword.InputError("give --data, a folder that holds lang2ltl")
    utterances = read_utterances(data / "lang2ltl" / ("test.csv" if split == "test" else "train.csv"))
    utterances = [each for each in utterances if split == "test" or each.for_development == (split == "development")]
    world, chance, step = _house(), random.Random(0), 8 if quick else 1
    right: dict[str, list[bool]] = defaultdict(list)
    statuses, seconds = [], []
    for utterance in utterances[::step]:
        result, rooms = _asked(utterance, world, chance)
        golds = (_gold(iter(utterance.formula.split()), rooms, weak=weak) for weak in (False, True))
        ours = result.formula
        hit = ours is not None and any(_equivalent(ours, gold, list(rooms.values())) for gold in golds)
        right[utterance.pattern].append(hit)
        statuses.append("right" if hit else "refused" if ours is None else "wrong")
        seconds.append(result.seconds)
        if misses and not hit:
            print(f"{utterance.pattern}: {utterance.text}\n    {result.goal or result.message}")
    patrols = [_asked(each, world, chance)[0] for each in read_utterances(data / "lang2ltl" / "patrols.csv")[::step]]
    return {
        "split": split,
        "sentences": len(statuses),
        "accuracy": round(statuses.count("right") / len(statuses), 4),
        "refused": round(statuses.count("refused") / len(statuses), 4),
        "by_pattern": {pattern: round(statistics.mean(hits), 2) for pattern, hits in sorted(right.items())},
        "patrols_refused": round(statistics.mean(result.status == "not_understood" for result in patrols), 4),
        "median_ms": round(1000 * statistics.median(seconds), 1),
    }


def _house() -> wayword.World:
    house = {"rooms": ["foyer", *ROOMS], "passages": [["foyer", room] for room in ROOMS], "robot": {"in": "foyer"}}
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "house.json").write_text(json.dumps(house), "utf-8")
        return wayword.load_world(Path(folder, "house.json"))


def _asked(utterance: Utterance, world: wayword.World, chance: random.Random) -> tuple[wayword.Result, dict[str, str]]:
    rooms = dict(zip("abcdh", chance.sample(ROOMS, 5), strict=True))
    return wayword.plan(PLACE.sub(lambda found: f"the {rooms[found[0]]}", utterance.text), world, timeout=1), rooms


def _gold(symbols: Iterator[str], rooms: dict[str, str], *, weak: bool) -> Formula:
    """Reads prefix notation."""
    symbol = next(symbols)
    if symbol in rooms:
        return Atom("robot_in", (rooms[symbol],))
    first = _gold(symbols, rooms, weak=weak)
    if symbol in "!FGX":
        following = Not(Next(Not(first))) if weak else Next(first)
        return {"!": Not(first), "F": Eventually(first), "G": Always(first), "X": following}[symbol]
    second = _gold(symbols, rooms, weak=weak)
    return {
        "&": all_of([first, second]),
        "|": any_of([first, second]),
        "i": implies(first, second),
        "e": all_of([implies(first, second), implies(second, first)]),
        "U": Until(first, second),
        "M": Until(second, all_of([first, second])),
    }[symbol]


def _equivalent(goal: Formula, gold: Formula, rooms: list[str]) -> bool:
    """On every finite trace that ends where the goal has the robot end, of which some must meet both.

    Traces are built from the back: all that matters of one is which subformulas hold at its start.
    """
    endings = [part for part in conjuncts(goal) if not is_temporal(part)]
    rest = all_of(part for part in conjuncts(goal) if is_temporal(part))
    formulas = list(dict.fromkeys([*walk(rest), *walk(gold)]))

    def truths(room: str, later: frozenset[Formula] | None) -> frozenset[Formula]:
        return frozenset(formula for formula in formulas if _holds(formula, room, later))

    places = ["", *rooms]
    reached = list({truths(room, None) for room in places if _holds(all_of(endings), room, None)})
    for later in reached:
        if (rest in later) != (gold in later):
            return False
        reached += {truths(room, later) for room in places}.difference(reached)
    return any(gold in each for each in reached)


def _holds(formula: Formula, room: str, later: frozenset[Formula] | None) -> bool:
    """At the start of a trace, given what holds from its second state on, if it has one."""
    match formula:
        case And(parts) | Or(parts):
            return (all if isinstance(formula, And) else any)(_holds(part, room, later) for part in parts)
        case Not(body):
            return not _holds(body, room, later)
        case Next(body):
            return body in (later or ())
        case Eventually(body):
            return _holds(body, room, later) or formula in (later or ())
        case Always(body):
            return _holds(body, room, later) and (later is None or formula in later)
        case Until(hold, release, weak):
            return _holds(release, room, later) or (
                _holds(hold, room, later) and (weak if later is None else formula in later)
            )
    return formula == Atom("robot_in", (room,))
