"""ALFRED's human goals (Shridhar et al. 2020): task type, object, destination, carrier and "sliced", all right.

The world is ALFWorld's domain with the scene's object types and nothing else: every type may be carried, cleaned,
heated, cooled, sliced, switched on and filled. The fields are read off the instruction tree.
"""

from __future__ import annotations

import argparse
import statistics
import tempfile
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

import wayword
from wayword.grammar.refusal import NotUnderstood
from wayword.learning.parser.corpus.alfred import Goal, read_goals
from wayword.logic.instructions import OBJECT, Description, Do, nodes
from wayword.worlds.lexicon.spelling import key_of

_ABILITIES = ("pickupable", "cleanable", "heatable", "coolable", "sliceable", "toggleable")
_APPLIANCES = frozenset({"SinkBasin", "Microwave", "Fridge", "Knife", "ButterKnife"})  # the domain names their types
_TASKS = {"clean": "clean", "hot": "heat", "cold": "cool"}

Fields = tuple[str, bool, tuple[str, ...]]


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--split", default="valid_seen", metavar="NAME", help='or "development", carved out of train')


def run(data: Path | None, quick: bool, split: str = "valid_seen") -> dict[str, Any]:
    if data is None:
        raise wayword.InputError("give --data, a folder that holds alfred and alfworld")
    training = read_goals(data / "alfred", "train")
    goals = (
        [each for each in training if each.for_development]
        if split == "development"
        else read_goals(data / "alfred", split)
    )
    goals = goals[:: 20 if quick else 1]
    seen = {key_of(goal.text) for goal in training if not goal.for_development}
    every_type = frozenset().union(*(goal.scene for goal in training))
    domain = data / "alfworld" / "domain.pddl"
    right = [_fields(goal.text, _world(goal.scene, domain)) == _gold(goal) for goal in goals]
    blind = [_fields(goal.text, _world(every_type, domain)) == _gold(goal) for goal in goals]
    novel = [hit for hit, goal in zip(right, goals, strict=True) if key_of(goal.text) not in seen]
    return {
        "split": split,
        "sentences": len(goals),
        "accuracy": _rate(right),
        "novel_sentences": len(novel),
        "novel_accuracy": _rate(novel),
        "accuracy_without_world": _rate(blind),
    }


def _rate(hits: Iterable[bool]) -> float:
    return round(statistics.mean(list(hits) or [0]), 4)


@cache
def _world(types: frozenset[str], domain: Path) -> wayword.World:
    objects = ["agent1 - agent spot - location", *(f"{kind}Type - otype" for kind in sorted(types | _APPLIANCES))]
    facts = ["(atLocation agent1 spot)"]
    for kind in sorted(types):
        objects.append(f"{kind}_1 {kind}_2 - object {kind}_3 - receptacle")
        facts += [f"(receptacleType {kind}_3 {kind}Type)", f"(receptacleAtLocation {kind}_3 spot)"]
        facts += [f"({ability} {kind}_{n})" for ability in _ABILITIES for n in (1, 2)]
        facts += [f"(objectType {kind}_{n} {kind}Type)" for n in (1, 2)]
        facts += [f"(canContain {kind}Type {other}Type)" for other in sorted(types)]
    sections = f"(:objects {' '.join(objects)}) (:init {' '.join(facts)}) (:goal (and))"
    problem = f"(define (problem scene) (:domain alfred) {sections})"
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "scene.pddl").write_text(problem, "utf-8")
        return wayword.load_world(Path(folder, "scene.pddl"), domain=domain, lexicon="alfworld")


def _gold(goal: Goal) -> Fields:
    return goal.chore, goal.sliced, tuple(map(key_of, goal.kinds))


def _fields(text: str, world: wayword.World) -> Fields | None:
    """None unless the tree is one job with a thing and a place, or two with a carrier between them."""
    try:
        jobs = [node for node in nodes(wayword.parse(text, world, guess=True)) if isinstance(node, Do)]
    except NotUnderstood:
        return None
    named = [role.filler for job in jobs for role in sorted(job.roles, key=lambda role: role.word != OBJECT)]
    things = [each for each in named if isinstance(each, Description)]
    if len(jobs) not in (1, 2) or len(things) != 2 * len(jobs) or (jobs[1:] and things[1].noun != things[2].noun):
        return None
    states = [each.word for each in things[0].properties]
    task = next(
        (_TASKS[state] for state in states if state in _TASKS), "place two" if things[0].count == 2 else "place"
    )
    task = "carry in" if jobs[1:] else "examine" if jobs[0].verb == "examine" else task
    return (
        task,
        "sliced" in states,
        (key_of(things[0].noun), key_of(things[-1].noun), key_of(things[1].noun) if jobs[1:] else ""),
    )
