"""The whole reader on sentences that training never saw: is what it acts on what was meant?

Each held-out group of model-written sentences gets a world made of its own nouns, and counts if the grammar reads its
plain instruction there. With --data, a fifth of CLINC's requests to a voice assistant are said in the bundled flat.
"""

from __future__ import annotations

import argparse
import re
import statistics
import time
from collections import Counter
from functools import partial
from pathlib import Path
from typing import Any

import wayword
from wayword.grounding.decide import Interpretation
from wayword.grounding.goals.lowering import ground
from wayword.grounding.interpret import interpret
from wayword.grounding.outcomes import Grounded
from wayword.learning.parser.listener.corruptions import THING
from wayword.learning.parser.listener.from_people import assistant_requests
from wayword.learning.parser.listener.lessons import unmarked
from wayword.learning.parser.listener.sentences import NO_REQUEST, Group, held_out_groups
from wayword.logic.formulas import TRUE, Formula, conjuncts
from wayword.worlds.house.catalogue import ENTRIES
from wayword.worlds.lexicon.spelling import singulars

_KINDS = {"R": "same_meaning", "X": "near_misses"} | dict.fromkeys(NO_REQUEST, "no_request")
_ANYTHING = {"traits": ["portable", "surface", "container", "sliceable"], "open": False, "switched_on": False}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--split", default="test", choices=("test", "calibration"), help="half of the held-out groups")
    parser.add_argument("--misses", action="store_true", help="print every sentence that is acted on wrongly")


def run(data: Path | None, quick: bool, split: str = "test", misses: bool = False) -> dict[str, Any]:
    step = 10 if quick else 1
    verdicts: dict[str, Counter[str]] = {kind: Counter() for kind in _KINDS.values()}
    seconds = []
    for group in held_out_groups()[split == "test"][::step]:
        world = world_for(group)
        meant = world and _read(group.plain, world)
        if not world or not meant or meant.speech_acts or meant.decision != "act" or not _goal(meant):
            continue
        for code, line in (each for each in group.lines if each[0] in _KINDS):
            began = time.process_time()
            found = _read(unmarked(line), world)
            seconds += [time.process_time() - began] if found.speech_acts else []
            verdicts[_KINDS[code]][verdict := judged(code, found, meant)] += 1
            if misses and verdict == "wrong":
                print(f"{code} {line}\n    = {group.plain}")
    figures: dict[str, Any] = {kind: dict(counts.most_common()) for kind, counts in verdicts.items()}
    if data is not None:
        flat, requests = wayword.load_world("flat"), assistant_requests(data / "clinc", for_testing=True)[::step]
        results = (wayword.plan(request.text, flat, timeout=3) for request in requests)
        figures["voice_assistant"] = dict(Counter(result.status for result in results).most_common())
    return figures | {"median_ms_with_networks": round(1000 * statistics.median(seconds or [0]), 1)}


def judged(code: str, found: Interpretation, meant: Interpretation) -> str:
    """A request that is acted on with another goal is only "different": the two may well come to the same."""
    goal = _goal(found)
    if not goal:
        return "no goal"
    if found.decision != "act":
        return "confirmed" if code == "R" and goal == _goal(meant) else "asked"
    if code in NO_REQUEST or (code == "X" and goal == _goal(meant)):
        return "wrong"
    return "right" if goal == _goal(meant) else "different"


def world_for(group: Group) -> wayword.World | None:
    rooms, things = ["start room"], {"me": {"type": "person", "in": "start room"}}
    for name in re.findall(r"(?<=\w )[A-Z][a-z]+(?: [A-Z][a-z]+)?", group.plain):
        things[name] = {"type": "person", "in": "start room"}
    for phrase in THING.findall(group.plain):
        noun = phrase.partition(" ")[2]
        noun = next((each for each in singulars(noun) if each.split()[-1] in ENTRIES), noun)
        entry = ENTRIES.get(noun) or ENTRIES.get(noun.split()[-1])
        if entry and "room" in entry.kind_of:
            rooms += [noun] * (noun not in rooms)
        elif entry and "person" in entry.traits:
            things[noun] = {"type": noun, "traits": ["person"], "in": "start room"}
        else:
            things[noun] = {"in": "start room", **_ANYTHING}
    passages = [["start room", room] for room in rooms[1:]]
    try:
        return wayword.load_world({"rooms": rooms, "passages": passages, "things": things, "robot": {"in": rooms[0]}})
    except wayword.InputError:
        return None


def _read(text: str, world: wayword.World) -> Interpretation:
    return interpret(text, world, partial(ground, world=world))


def _goal(found: Interpretation) -> frozenset[Formula] | None:
    outcome = found.reading.outcome
    return frozenset(conjuncts(outcome.goal)) if isinstance(outcome, Grounded) and outcome.goal != TRUE else None
