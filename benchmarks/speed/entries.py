"""Every entry of the library and the command line, at a usual size and at ten times that."""

from __future__ import annotations

import json
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

import wayword
from benchmarks.speed import houses
from benchmarks.speed.peers import cpu_seconds
from wayword.pictures import Picture
from wayword.robot import SimulatedHouse

_THINGS, _RULES, _LOCKED_ROOMS = 100, 5, 3  # the usual sizes
_Work = Callable[[], object]


@dataclass
class _Case:
    """A generated house, and two things with the surfaces that they are to be put on."""

    path: Path
    pairs: list[tuple[str, str]]
    room: str

    @property
    def text(self) -> str:
        return f"put {self.pairs[0][0]} on {self.pairs[0][1]}"


def measure(folder: Path, samples: int, seed: int) -> dict[str, Any]:
    """CPU milliseconds of each entry: the median and the worst, for each of the two sizes."""
    for _, work in _library(_case(random.Random(seed - 1), folder, _THINGS), folder):
        work()  # imports, and what is built once
    figures: dict[str, dict[str, Any]] = {}
    for size, scale in ("usual", 1), ("tenfold", 10):
        spent: dict[str, list[float]] = {}
        for number in range(samples):
            rng = random.Random(f"{seed} {scale} {number}")
            case = _case(rng, folder, _THINGS * scale)
            works = [_library(case, folder), _obstacles(rng, folder, scale)]
            for name, work in (
                entry for group in [*works, *[_commands(case, folder)] * (number < 3)] for entry in group
            ):
                began = cpu_seconds()
                work()
                spent.setdefault(name, []).append(1000 * (cpu_seconds() - began))
        for name, times in spent.items():
            figures.setdefault(name, {})[size] = {"median": round(median(times), 1), "worst": round(max(times), 1)}
    return figures


def table(figures: dict[str, Any]) -> str:
    lines = ["| entry | usual: median (worst) | ten times the size | growth |", "| --- | --- | --- | --- |"]
    for name, row in figures.items():
        cells = [f"{row[size]['median']:,.1f} ms ({row[size]['worst']:,.1f})" for size in ("usual", "tenfold")]
        growth = row["tenfold"]["median"] / max(row["usual"]["median"], 0.1)
        lines.append(f"| {name} | {cells[0]} | {cells[1]} | {growth:.1f} |")
    return "\n".join(lines)


def _case(rng: random.Random, folder: Path, things: int) -> _Case:
    spec = houses.house(rng, rooms=things // 10, things=things)
    (path := folder / "entries.json").write_text(json.dumps(spec))
    return _Case(path, houses.errands(rng, spec, 2), rng.choice(spec["rooms"]))


def _planned(text: str, world: wayword.World, status: str = "plan") -> wayword.Result:
    result = wayword.plan(text, world)
    assert result.status == status, (text, result.message)
    return result


def _library(case: _Case, folder: Path) -> Iterator[tuple[str, _Work]]:
    (item, surface), (other, _) = case.pairs
    yield "load_world", lambda: wayword.load_world(case.path)
    world = wayword.load_world(case.path)
    _planned(f"go to {case.room}", world)  # builds the world's indexes and words
    yield "plan", lambda: _planned(case.text, world)
    result = _planned(case.text, world)
    yield "plan, informal", lambda: wayword.plan(f"erm, would you {case.text} for me, it's in my way", world)
    yield "plan, a question", lambda: _planned(f"where is {item}?", world, "told")
    yield "plan, impossible", lambda: _planned(f"{case.text}, but do not pick up {item}", world, "impossible")
    yield "plan_goal", lambda: wayword.plan_goal(f"placed({item}, {surface})", world)
    yield "plan_many, 10 lines", lambda: list(wayword.plan_many([case.text] * 10, world, jobs=1))
    yield "parse", lambda: wayword.parse(case.text, world)
    yield "understand", lambda: wayword.understand(case.text, world)
    yield "adapt", lambda: wayword.adapt(f"{other} instead of {item}", result)
    yield "describe, a goal", lambda: wayword.describe(result.formula, world)
    yield "describe, a plan", lambda: wayword.describe(list(result.steps), world)
    yield "check_plan", lambda: wayword.check_plan(list(result.steps), world, goal=result.formula)
    yield "Conversation.say", lambda: wayword.Conversation(world).say(case.text)
    yield "Run, exploring", lambda: _explore(case.text, world)
    yield "to_pddl", lambda: wayword.to_pddl(result)
    yield "to_pddl, whole", lambda: wayword.to_pddl(result, whole=True)
    yield "to_timed_plan", lambda: wayword.to_timed_plan(result)
    yield "to_behavior_tree_xml", lambda: wayword.to_behavior_tree_xml(result)
    yield "Picture.svg", lambda: Picture(result).svg()
    yield "World.save", lambda: result.world.save(folder / "saved.json")


def _explore(text: str, world: wayword.World) -> None:
    robot = SimulatedHouse(world)
    run = wayword.Run(robot, robot.floor_plan())
    run.begin(text)
    while run.step():
        pass


def _obstacles(rng: random.Random, folder: Path, scale: int) -> Iterator[tuple[str, _Work]]:
    """Here the rules and the locks grow, in a house of one size."""
    spec = houses.house(rng, rooms=3 * _THINGS // 10, things=3 * _THINGS)
    item, surface = houses.errands(rng, spec, 1)[0]
    houses.add_rules(rng, spec, _RULES * scale, sparing=item)
    (path := folder / "rules.json").write_text(json.dumps(spec))
    yield f"load_world, {_RULES} general rules", lambda: wayword.load_world(path)
    world = wayword.load_world(path)
    _planned(f"go to {spec['rooms'][0]}", world)
    yield f"plan, {_RULES} general rules", lambda: _planned(f"put {item} on {surface}", world)
    spec["rules"] = []
    last = houses.add_locked_rooms(rng, spec, _LOCKED_ROOMS * scale)
    path.write_text(json.dumps(spec))
    locked = wayword.load_world(path)
    yield f"plan, {_LOCKED_ROOMS} locked rooms", lambda: _planned(f"go to {last}", locked)


def _commands(case: _Case, folder: Path) -> Iterator[tuple[str, _Work]]:
    """Each from a cold start."""
    (item, surface), (other, _) = case.pairs
    request = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
    commands = {
        "plan": (["plan", case.text], ""),
        "plan, informal": (["plan", f"erm, would you {case.text} for me, it's in my way"], ""),
        "parse": (["parse", case.text], ""),
        "adapt": (["adapt", f"{other} instead of {item}", "--from", case.text], ""),
        "describe": (["describe", "--goal", f"placed({item}, {surface})"], ""),
        "chat": (["chat"], f"{case.text}\n"),
        "mcp": (["mcp"], f"{json.dumps(request)}\n"),
        "export": (["export", case.text, "--out", str(folder / "task"), "--force"], ""),
        "show": (["show", case.text, "-o", str(folder / "plan.svg"), "--force"], ""),
        "lexicon": (["lexicon"], ""),
        "check, 3 examples": (["check", "--examples", "3", "--seed", "1"], ""),
    }
    for name, (words, given) in commands.items():
        yield f"`wayword {name}`", _command([*words, "--world", str(case.path)], given)


def _command(words: list[str], given: str) -> _Work:
    def run() -> None:
        done = subprocess.run(
            [sys.executable, "-m", "wayword", *words], input=given, capture_output=True, text=True, check=False
        )
        assert done.returncode in (0, 1, 3) and "Traceback" not in done.stderr, (
            words,
            done.stdout[-300:],
            done.stderr[-300:],
        )

    return run
