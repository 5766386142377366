"""Tasks for the `adaptation` benchmark: a planner-made demonstration, an edit in words, and the goal it leads to."""

from __future__ import annotations

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

from wayword.adapter.training.generating import spelt
from wayword.arenas.arena import Arena, Episode, Goal, Point, Task
from wayword.arenas.demonstrating import plan_task, replayed
from wayword.arenas.grids import DIRECTIONS, Organiser
from wayword.arenas.random_tasks import COLOURS, NAMES, NOUNS, random_task
from wayword.arenas.triples import Triple
from wayword.logic.deadline import Deadline

SPLITS = ("training", "validation", "test")
UNFRAMED = ("line up", "mirror", "between", "level")  # no fixed offset from one thing leads to their goals
SMALLEST_EDIT = 0.15  # in Navigation, as a share of the room's width
_HELD_OUT = ((0, 0), (0, 1), (1, 1), (1, 2), (2, 2), (2, 0))  # so that names in one scene share colours and nouns
PAIRS = {
    split: tuple(f"{COLOURS[colour + by]} {NOUNS[noun + by]}" for colour, noun in _HELD_OUT)
    for split, by in (("validation", 3), ("test", 0))
}
PAIRS["training"] = tuple(name for name in NAMES if name not in PAIRS["validation"] + PAIRS["test"])
_NUMBERS, _ORDINALS = ("one", "two", "three"), ("first", "second", "third")
# The first wording of each is the templates'.
_ROWS = (("bottom", "lower"), ("middle",), ("top", "upper"))
_COLUMNS = (("left", "left-hand"), ("centre", "center"), ("right", "right-hand"))
_TOWARD = {
    "left": ("left", "to the left", "west", "leftward"),
    "right": ("right", "to the right", "east", "rightward"),
    "up": ("up", "higher", "north", "upward"),
    "down": ("down", "lower", "south", "downward"),
}
_BESIDE = {"left": "to the left of", "right": "to the right of", "up": "above", "down": "below"}


@dataclass(frozen=True, slots=True)
class Case:
    edit: str
    source: Episode
    goal: Goal
    template: str
    paraphrase: str

    def triple(self, *, paraphrased: bool) -> Triple:
        return Triple(self.source, self.paraphrase if paraphrased else self.template, self.goal)


@dataclass(frozen=True, slots=True)
class _Edit:
    """The goals that move, and what a sentence may mention."""

    moved: dict[int, Point]
    thing: int = 0
    other: int = 0
    place: Point = 0j
    units: int = 1
    way: str = "left"


def edits_of(arena: Arena) -> list[str]:
    return list(_sentences()[arena.name])


def patterns(arena: Arena, edit: str, split: str) -> list[str]:
    listed = list(_sentences()[arena.name][edit]["paraphrases"])
    random.Random(f"{arena.name} {edit}").shuffle(listed)
    fifth = len(listed) // 5
    return {"test": listed[:fifth], "validation": listed[fifth : 2 * fifth], "training": listed[2 * fifth :]}[split]


def cases(arena: Arena, split: str, count: int, wordings: dict[str, list[str]] | None = None) -> list[Case]:
    """`count` for each edit, the edits in turn. `wordings` are patterns to use in place of the split's own."""
    chance, edits = random.Random(f"{arena.name} {split}"), edits_of(arena)
    wordings = wordings or {edit: patterns(arena, edit, split) for edit in edits}
    return [_case(arena, edit, PAIRS[split], wordings[edit], chance) for _ in range(count) for edit in edits]


def _shelf(place: Point, choose: Callable[[tuple[str, ...]], str]) -> str:
    return f"{choose(_ROWS[int(place.imag)])} {choose(_COLUMNS[int(place.real)])} {choose(('shelf', 'spot', 'slot'))}"


@cache
def _sentences() -> Any:
    return YAML(typ="safe").load(Path(__file__).with_name("sentences.yaml"))


def _case(arena: Arena, edit: str, names: tuple[str, ...], paraphrases: list[str], chance: random.Random) -> Case:
    """The amount and the direction are drawn first, so that those that often leave the world are no rarer."""
    units, way = (
        chance.randint(2 if not arena.actions else 1, 3 if edit == "shift" else 2),
        chance.choice([*DIRECTIONS]),
    )
    while True:
        task = random_task(arena, chance, names)
        drawn = _EDITS[arena.name](task, edit, _Edit({}, units=units, way=way), chance)
        goal = tuple(drawn.moved.get(thing, point) for thing, point in enumerate(task.goal))
        distance = max(abs(new - old) for new, old in zip(goal, task.goal, strict=True))
        if distance >= SMALLEST_EDIT * arena.width and not arena.fault(goal, task.names):
            break
    source = _demonstration(task, chance)
    template = chance.choice(_sentences()[arena.name][edit]["templates"])
    said = _said(template, source, drawn, lambda wordings: wordings[0])
    return Case(edit, source, goal, said, _said(chance.choice(paraphrases), source, drawn, chance.choice))


def _demonstration(task: Task, chance: random.Random) -> Episode:
    shown = plan_task(task, Deadline())
    if isinstance(task.arena, Organiser):  # Any order is as short, and the planner's would follow the things'.
        return replayed(task, chance.sample(shown.actions, len(shown.actions)))
    return shown


def _organiser_edit(task: Task, edit: str, drawn: _Edit, chance: random.Random) -> _Edit:
    start, goal = task.start.points, task.goal
    thing, second = chance.sample([thing for thing, point in enumerate(start) if point != goal[thing]], 2)
    idle = chance.choice([thing for thing, point in enumerate(start) if point == goal[thing]])
    place = chance.choice([cell for cell in Organiser().cells() if cell not in start + goal])
    swapped = {thing: goal[second], second: goal[thing]}
    moved = {
        "change object": {thing: start[thing], idle: goal[thing]},
        "change place": {thing: place},
        "swap objects": swapped,
        "swap places": swapped,
        "delete step": {thing: start[thing]},
        "insert step": {idle: place},
    }[edit]
    return _Edit(moved, thing, second if moved is swapped else idle, place)


def _rearrangement_edit(task: Task, edit: str, drawn: _Edit, chance: random.Random) -> _Edit:
    thing, other = chance.sample(range(2), 2)
    own, between = task.goal[thing], task.goal[other] - task.goal[thing]
    if edit == "swap":
        moved = {thing: task.goal[other], other: own}
    elif edit == "shift":
        moved = {thing: own + drawn.units * DIRECTIONS[drawn.way]}
    elif edit == "line up":
        moved = {thing: complex(task.goal[other].real, own.imag)}
    elif edit == "mirror":
        moved = {thing: complex(task.arena.corner.real - own.real, own.imag)}
    elif between.real * between.imag or (edit == "closer" and abs(between) <= drawn.units):
        moved = {}  # Only along a row or a column is the new cell beyond doubt.
    else:
        moved = {thing: own + (1 if edit == "closer" else -1) * drawn.units * between / abs(between)}
    return replace(drawn, moved=moved, thing=thing, other=other)


def _navigation_edit(task: Task, edit: str, drawn: _Edit, chance: random.Random) -> _Edit:
    other, second = chance.sample(range(1, len(task.names)), 2)
    own, landmark = task.goal[0], task.goal[other]
    if edit == "shift":
        return replace(drawn, moved={0: own + drawn.units * DIRECTIONS[drawn.way]})
    if edit == "between":
        return _Edit({0: (landmark + task.goal[second]) / 2}, thing=second, other=other)
    if edit == "level":
        return _Edit({0: complex(own.real, landmark.imag)}, other=other)
    return _Edit({0: landmark + {"closer": 0.5, "farther": 1.5, "opposite": -1}[edit] * (own - landmark)}, other=other)


_EDITS = {"organiser": _organiser_edit, "rearrangement": _rearrangement_edit, "navigation": _navigation_edit}


def _said(pattern: str, source: Episode, edit: _Edit, choose: Callable[[tuple[str, ...]], str]) -> str:
    order = source.order()
    unit = choose(("unit", "step", "cell", "square") if source.arena.actions else ("unit", "metre", "meter"))
    slots = {
        "thing": source.names[edit.thing],
        "other": source.names[edit.other],
        "units": f"{choose((_NUMBERS[edit.units - 1], str(edit.units)))} {unit}{'s' * (edit.units > 1)}",
        "way": edit.way,
        "toward": choose(_TOWARD[edit.way]),
        "beside": _BESIDE[edit.way],
    }
    if isinstance(source.arena, Organiser):
        slots |= {"place": _shelf(edit.place, choose), "old": _shelf(source.task.goal[edit.thing], choose)}
        for letter, thing in ("i", edit.thing), ("j", edit.other):
            if thing in order:
                slots |= {letter: _NUMBERS[order.index(thing)], f"{letter}th": _ORDINALS[order.index(thing)]}
    return spelt(pattern, choose, slots)
