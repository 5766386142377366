"""Competition-style tasks, many of which go to Fast Downward: wayword's time over that of calling it directly."""

from __future__ import annotations

import random
import sys
from collections.abc import Callable, Iterable
from itertools import pairwise, product
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

from benchmarks.speed import peers, races

_DOMAINS = Path(__file__).with_name("domains")
_Fact = tuple[str, ...]
_Cell = tuple[int, int]
_WAYS = ((0, 1), (1, 0), (0, -1), (-1, 0))


class Problem(NamedTuple):
    objects: dict[str, list[str]]  # by type
    facts: list[_Fact]
    goal: list[_Fact]

    def text(self, domain: str) -> str:
        def written(facts: list[_Fact]) -> str:
            return " ".join(f"({' '.join(fact)})" for fact in facts)

        objects = " ".join(f"{' '.join(names)} - {kind}" for kind, names in self.objects.items())
        return (
            f"(define (problem generated) (:domain {domain}) (:objects {objects})\n"
            f"(:init {written(self.facts)})\n(:goal (and {written(self.goal)})))"
        )


def measure(folder: Path, seed: int, cap: float, sizes: int) -> dict[str, Any]:
    """For each domain, the ratio at each size. The domain and the problem are read in both times."""
    ratios: dict[str, list[float]] = {}
    for name in GENERATORS:
        for task in tasks(name, folder, seed)[:sizes]:
            if not ratios:
                races.ours(task)  # imports
            run, result = races.ours(task)
            direct = peers.race("fast-downward", task.domain, task.problem, cap)
            ratios.setdefault(name, []).append(round(run.seconds / direct.seconds, 2))
            print(
                f"{task.problem.name} | {result.status} {run.seconds:.2f} s | {direct.seconds:.2f} s", file=sys.stderr
            )
    every = [ratio for some in ratios.values() for ratio in some]
    return {"ratios": ratios, "mean_ratio": round(geometric_mean(every), 2), "worst_ratio": max(every)}


def tasks(name: str, folder: Path, seed: int) -> list[races.Task]:
    generate, sizes = GENERATORS[name]
    for size in sizes:
        (folder / f"{name}{size}.pddl").write_text(generate(random.Random(f"{seed} {size}"), size).text(name))
    return [races.Task(_DOMAINS / f"{name}.pddl", folder / f"{name}{size}.pddl") for size in sizes]


def _names(stem: str, count: int) -> list[str]:
    return [f"{stem}{n}" for n in range(count)]


def _piles(rng: random.Random, names: list[str]) -> list[list[str]]:
    """Each from the top down."""
    order = rng.sample(names, len(names))
    cuts = sorted(rng.sample(range(1, len(names)), len(names) // 5))
    return [order[start:end] for start, end in pairwise([0, *cuts, len(names)])]


def _stacked(predicate: str, piles: list[list[str]]) -> list[_Fact]:
    return [(predicate, *pair) for pile in piles for pair in pairwise(pile)]


def _blocks(rng: random.Random, size: int) -> Problem:
    piles = _piles(rng, names := _names("b", size))
    ends = [fact for pile in piles for fact in (("clear", pile[0]), ("ontable", pile[-1]))]
    return Problem(
        {"object": names}, [("handempty",), *ends, *_stacked("on", piles)], _stacked("on", _piles(rng, names))
    )


def _towers(rng: random.Random, size: int) -> Problem:
    piles = _piles(rng, names := _names("b", size))
    facts = [*(("ontable", pile[-1]) for pile in piles), *_stacked("on", piles)]
    return Problem({"object": names}, facts, _stacked("above", _piles(rng, names)))


def _freight(rng: random.Random, size: int) -> Problem:
    cities, airports, depots, trucks = (_names(stem, size // 3) for stem in ("city", "airport", "depot", "truck"))
    parcels, planes = _names("parcel", size), _names("plane", 2)
    facts: list[_Fact] = [
        ("part_of", *pair) for places in (airports, depots) for pair in zip(places, cities, strict=True)
    ]
    facts += [("at", *pair) for pair in zip(trucks, depots, strict=True)]
    facts += [("at", plane, rng.choice(airports)) for plane in planes]
    start, end = ([("at", parcel, rng.choice(airports + depots)) for parcel in parcels] for _ in range(2))
    objects = {"city": cities, "airport": airports, "place": depots, "truck": trucks, "plane": planes}
    return Problem({**objects, "parcel": parcels}, facts + start, end)


def _gripper(rng: random.Random, size: int) -> Problem:
    balls, hands, rooms = _names("ball", size), _names("hand", 2), _names("room", 4)
    start, end = ([("at", ball, rng.choice(rooms)) for ball in balls] for _ in range(2))
    facts = [("here", rooms[0]), *(("free", hand) for hand in hands), *start]
    return Problem({"ball": balls, "hand": hands, "room": rooms}, facts, end)


def _lift(rng: random.Random, size: int) -> Problem:
    riders, floors = _names("rider", size), _names("floor", 2 * size)
    trips = [
        (name, rider, floor)
        for rider in riders
        for name, floor in zip(("origin", "bound"), rng.sample(floors, 2), strict=True)
    ]
    return Problem({"rider": riders, "floor": floors}, [("cabin", floors[0]), *trips], [("served", r) for r in riders])


def _grid(side: int) -> dict[_Cell, str]:
    return {(x, y): f"c{x}_{y}" for x, y in product(range(side), repeat=2)}


def _lines(grid: dict[_Cell, str], length: int) -> Iterable[list[str]]:
    lines = ([grid.get((x + n * dx, y + n * dy), "") for n in range(length)] for x, y in grid for dx, dy in _WAYS)
    return filter(all, lines)


def _tour(rng: random.Random, side: int) -> Problem:
    cells = list((grid := _grid(side)).values())
    facts = [("here", start := rng.choice(cells)), ("visited", start), *(("beside", *pair) for pair in _lines(grid, 2))]
    return Problem({"cell": cells}, facts, [("visited", cell) for cell in cells])


def _tiles(rng: random.Random, side: int) -> Problem:
    empty, *cells = (grid := _grid(side)).values()
    tiles, pairs = _names("tile", len(cells)), list(_lines(grid, 2))
    board = dict(zip(cells, tiles, strict=True))
    goal: list[_Fact] = [("at", tile, cell) for cell, tile in board.items()]
    for _ in range(20 * len(cells)):
        source = rng.choice([first for first, second in pairs if second == empty])
        board[empty], empty = board.pop(source), source
    facts = [("empty", empty), *(("at", tile, cell) for cell, tile in board.items())]
    return Problem({"tile": tiles, "cell": list(grid.values())}, facts + [("beside", *pair) for pair in pairs], goal)


def _crates(rng: random.Random, side: int) -> Problem:
    """The goal is where some random steps leave the crates."""
    grid = {cell: name for cell, name in _grid(side).items() if rng.random() > 0.1}
    pusher, *crates = rng.sample([name for cell, name in grid.items() if 0 < min(cell) <= max(cell) < side - 1], side)
    pairs, lines = list(_lines(grid, 2)), list(_lines(grid, 3))
    facts: list[_Fact] = [
        ("pusher", pusher),
        *(("crate" if name in crates else "free", name) for name in grid.values()),
    ]
    facts += [*(("beside", *pair) for pair in pairs), *(("in_line", *line) for line in lines)]
    for _ in range(30 * side):
        walks = [(to, "") for source, to in pairs if source == pusher and to not in crates]
        pushes = [
            (to, beyond) for source, to, beyond in lines if source == pusher and to in crates and beyond not in crates
        ]
        pusher, beyond = rng.choice(walks + pushes or [(pusher, "")])
        crates = [beyond if crate == pusher else crate for crate in crates]
    return Problem({"cell": list(grid.values())}, facts, [("crate", crate) for crate in crates])


def _spanners(rng: random.Random, size: int) -> Problem:
    """The way leads in one direction only, and each spanner serves once."""
    places, spanners, nuts = (_names(stem, size) for stem in ("place", "spanner", "nut"))
    facts: list[_Fact] = [("here", places[0]), *(("leads", *pair) for pair in pairwise(places))]
    facts += [fact for name in spanners for fact in (("lies", name, rng.choice(places[:-1])), ("unused", name))]
    facts += [fact for name in nuts for fact in (("fixed", name, places[-1]), ("loose", name))]
    return Problem({"place": places, "spanner": spanners, "nut": nuts}, facts, [("tight", name) for name in nuts])


def _locks(rng: random.Random, side: int) -> Problem:
    """The first row is open, and holds the keys."""
    cells, keys = list((grid := _grid(side)).values()), _names("key", side)
    locked = rng.sample(cells[side:], len(cells) // 3)
    facts: list[_Fact] = [("here", cells[0]), ("handempty",), *(("beside", *pair) for pair in _lines(grid, 2))]
    facts += [("fits", rng.choice(keys), cell) if cell in locked else ("open", cell) for cell in cells]
    facts += [("lies", key, rng.choice(cells[:side])) for key in keys]
    return Problem({"cell": cells, "key": keys}, facts, [("lies", key, rng.choice(cells)) for key in keys[::2]])


GENERATORS: dict[str, tuple[Callable[[random.Random, int], Problem], tuple[int, ...]]] = {
    "blocks": (_blocks, (10, 16, 30)),
    "towers": (_towers, (4, 5, 9)),
    "freight": (_freight, (9, 21, 45)),
    "gripper": (_gripper, (10, 30, 80)),
    "lift": (_lift, (6, 15, 30)),
    "spanners": (_spanners, (4, 6, 8)),
    "locks": (_locks, (5, 8, 12)),
    "tour": (_tour, (5, 10, 20)),
    "tiles": (_tiles, (3, 4, 5)),
    "crates": (_crates, (5, 6, 7)),
}
